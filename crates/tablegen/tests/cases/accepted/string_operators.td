def Strings {
  string Concat = !strconcat("a", "b", "c");
  list<string> Case = [!tolower("aB1É"), !toupper("aB1é")];
  list<int> Size = [!size(""), !size("abc"), !size("é"), !empty(""), !empty("a")];
  list<string> Substr = [!substr("abcd", 1), !substr("abcd", 1, 2), !substr("ab", 2), !substr("ab", 1, 9)];
  list<int> Find = [!find("abab", "b"), !find("abab", "b", 2), !find("ab", "c"), !find("ab", "", 2)];
  list<string> Subst = [!subst("a", "aa", "banana"), !subst("x", "y", "abc")];
}

def Interleave {
  string Strings = !interleave(["a", "b"], ", ");
  string Numbers = !interleave([1, -2], "");
  string Bits = !interleave([0b10, 0b11], "+");
  string Empty = !interleave([]<string>, ",");
}

def Code {
  code Concat = !strconcat("a", [{b}]);
  code Substr = !substr([{abc}], 1);
  code Interleave = !interleave(["a", [{b}]], " ");
  string FirstIsCode = !repr(!interleave([[{a}], "b"], " "));
  dag Shown = (? Concat, Substr, Interleave);
}

def Match {
  list<bit> Anchors = [!match("abc", "b"), !match("abc", "^b"), !match("abc", "^a.c$")];
  list<bit> Repeats = [!match("aab", "^a{2}b?c*$"), !match("ab", "^(a|b)+$"), !match("a{", "a{")];
  list<bit> Classes = [!match("R7", "[[:upper:]][0-9]"), !match("]", "[]]"), !match("a", "[^a]")];
  list<bit> Backslash = [!match("d", "\\d"), !match("a", "\\."), !match("\\", "[\\]")];
}

class C { int X = 1; code Text = [{t}]; }
def r : C;
def Repr {
  list<string> Values = [!repr(1), !repr("s"), !repr(0b10), !repr([r]), !repr((r 1:$a)), !repr(?)];
  string Record = !repr(r);
}
