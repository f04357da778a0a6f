defvar x = !strconcat("a", 1);

defvar x = !strconcat("a");

def A { string S = !tolower(1); }

def A { string S = !toupper([1]); }

defvar x = !size(1);

defvar x = !empty(1);

defvar x = !substr(1, 0);

def A { string X = !substr("abc", 4); }

def A { string X = !substr("abc", -1); }

def A { string X = !substr("abc", 0, -1); }

defvar x = !find("abc", 1);

def A { int X = !find("abc", "a", 4); }

defvar x = !subst("a", "b");

def A { int X = !subst(1, 2, 1); }

defvar x = !interleave("a", ",");

defvar x = !interleave([[1]], ",");

defvar x = !interleave([1], 2);

defvar x = !match(1, "a");

defvar x = !match("a", "(");

defvar x = !match("a", "[a");

defvar x = !match("a", "");

defvar x = !repr(1, 2);

defvar x = !match("a", "a*?");

defvar x = !match("a", "(?i)A");

defvar x = !match("a", "a|");

defvar x = !match("a", "a{256}");
