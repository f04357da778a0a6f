defvar x = !listconcat([1], ["s"]);

defvar x = !listconcat([1], 2);

defvar x = !listsplat(1, "s");

defvar x = !listsplat(1, -1);

defvar x = !listremove([1], ["s"]);

defvar x = !listflatten(1);

defvar x = !head([]<int>);

defvar x = !head(1);

defvar x = !tail([]<int>);

defvar x = !tail("s");

def A { list<int> X = !range(0, 4, 0); }

defvar x = !range("s");

defvar x = !range([1], 2);

defvar x = !range(1, 2, 3, 4);

defvar x = !foreach(1, [1], 2);

defvar x = !foreach(i, 1, i);

def A { int i; list<int> L = !foreach(i, [1], i); }

defvar x = !filter(i, (? 1), 1);

def A { list<int> L = !filter(i, [1], "s"); }

defvar x = !foldl(0, [1], sum, i, "s");

defvar x = !foldl(0, 1, sum, i, sum);

defvar x = !foreach(i, [1], !foreach(i, [2], i));

defvar x = !listflatten([]<list<int>>);

defvar x = !head([?]<int>);

class C<list<int> l> { int X = !head(l); } def A : C<[]>;

def A { int X = !filter(i, [1], 1)[0]; }
