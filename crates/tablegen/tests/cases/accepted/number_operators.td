def Arithmetic {
  list<int> Add = [!add(1, 2), !add(1, 2, 3), !add(0b11, true), !add(0x7FFFFFFFFFFFFFFF, 1)];
  list<int> Sub = [!sub(1, 3)];
  list<int> Mul = [!mul(2, -3, 4), !mul(0x100000000, 0x100000000)];
  list<int> Div = [!div(7, 2), !div(-7, 2)];
  list<int> LogTwo = [!logtwo(1), !logtwo(9), !logtwo(0x7FFFFFFFFFFFFFFF)];
}

def Logic {
  list<int> And = [!and(12, 10), !and(7, 6, 3)];
  list<int> Or = [!or(12, 10), !or(1, 2, 4)];
  list<int> Xor = [!xor(12, 10), !xor(1, 3, 7)];
  list<int> Not = [!not(0), !not(5), !not(0b00)];
}

def Shifts {
  list<int> Shl = [!shl(1, 4), !shl(1, 63)];
  list<int> Sra = [!sra(-16, 2), !sra(16, 63)];
  list<int> Srl = [!srl(-16, 60), !srl(16, 0)];
}

def a; def b;
def Comparisons {
  list<bit> Eq = [!eq(1, 1), !eq(0b10, 2), !eq("a", "b"), !eq("a", [{a}]), !eq(a, a), !eq(a, b)];
  list<bit> Ne = [!ne(1, 1), !ne("a", "b"), !ne(a, b)];
  list<bit> Lt = [!lt(-1, 0), !lt(1, 1), !lt("B", "a")];
  list<bit> Le = [!le(1, 1), !le("ab", "a")];
  list<bit> Gt = [!gt(2, 1), !gt("a", "a")];
  list<bit> Ge = [!ge(1, 2), !ge("a", "")];
}

class Sign<int n> {
  string If = !if(n, "nonzero", "zero");
  string Cond = !cond(!lt(n, 0): "negative", !eq(n, 0): "zero", true: "positive");
  list<int> Empty = !if(n, [], [1]);
  int Unset = !if(n, ?, 1);
}
def Negative : Sign<-1>;
def Zero : Sign<0>;

// What cannot change the result is not evaluated.
class Lazy<int n> {
  int If = !if(n, !div(1, n), 0);
  int And = !and(n, !div(1, n));
  int Or = !or(!sub(n, 1), !div(1, n));
}
def A : Lazy<0>;
