def Lists {
  list<int> Concat = !listconcat([1], [], [2, 3]);
  list<string> Splat = !listsplat("a", 2);
  list<int> NoSplat = !listsplat(1, 0);
  list<int> Remove = !listremove([1, 2, 1, 3], [1, 4]);
  list<int> Flatten = !listflatten([[1], []<int>, [2, 3]]);
  list<int> AlreadyFlat = !listflatten([1, 2]);
  list<list<int>> OneLevel = !listflatten([[[1]], [[2]]]);
  int Head = !head([1, 2]);
  list<int> Tail = !tail([1, 2]);
  list<int> Size = [!size([1, 2]), !empty([]<int>), !empty([1])];
}

def Ranges {
  list<int> End = !range(3);
  list<int> Between = !range(1, 3);
  list<int> Step = !range(0, 7, 3);
  list<int> Down = !range(3, 0, -2);
  list<int> Empty = !range(3, 1);
  list<int> Negative = !range(-1);
  list<int> Indices = !range(["a", "b"]);
}

class C<list<int> l, int n> {
  list<string> Foreach = !foreach(x, l, "v" # !add(x, n));
  list<int> Filter = !filter(x, l, !gt(x, n));
  int Foldl = !foldl(0, l, sum, x, !add(!mul(sum, 10), x));
  list<int> Reversed = !foldl([]<int>, l, rest, x, [x] # rest);
  list<list<int>> Nested = !foreach(x, l, !foreach(y, l, !mul(x, y)));
}
def Some : C<[1, 2, 3], 1>;
def None : C<[], 0>;

// An operator's variable hides a parameter.
class C<int x> { list<int> L = !foreach(x, [x, 2], !add(x, 1)); }
def A : C<10>;

class C<int n> { int N = n; }
def a : C<1>; def b : C<2>;
def Records {
  list<int> Fields = !foreach(c, [a, b], c.N);
  list<C> Instances = !foreach(n, [3, 4], C<n>);
  list<C> Remove = !listremove([a, b], [a]);
}
