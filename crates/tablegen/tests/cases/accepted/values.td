def Conversions {
  bit FromInt = 1;
  bit FromBits = 0b1;
  int FromBit = FromInt;
  bits<1> OneBit = FromInt;
  bits<4> Unsigned = 15;
  bits<4> Signed = -8;
  int Widened = Signed;
  list<bits<2>> Elements = [1, 2];
  string FromCode = [{c}];
  code FromString = "s";
  bits<0> Nothing = 0;
}

def Wide { bits<66> Negative = -2; bits<66> Positive = 3; }

def Bits {
  bits<2> Low = 0b01;
  bits<6> Joined = { 1, Low, ?, 0b10 };
  bits<3> Down = Joined{5...3};
  bits<3> Up = Joined{3...5};
  bits<3> Hyphen = Joined{5-3};
  bits<3> Picked = Joined{0, 5, 1};
  bit One = Joined{1};
  bits<4> OfInt = 0xA5{7...4};
}

// An encoding refers to the bits of operands that are still unset.
class Inst {
  bits<2> dst;
  bits<2> src;
  bits<6> Encoding;
  let Encoding{5...4} = 0b10;
  let Encoding{3-2} = dst;
  let Encoding{0, 1} = src;
}
def Open : Inst;
def Fixed : Inst { let src = 1; }

class C<int n> { bits<4> B = n; bits<2> High = B{3...2}; }
def A : C<9>;

defvar l = [10, 11, 12, 13];
def Slices {
  int One = l[1];
  list<int> OneAsList = l[1,];
  list<int> Up = l[1...3];
  list<int> Down = l[3...1];
  list<int> Hyphen = l[0-1];
  list<int> Pieces = l[3, 0...1, 3];
  list<int> ByList = l[[2, 0]];
  int Computed = l[!add(1, 1)];
  int Twice = l[2...3][1];
}

class C<list<int> l, int i> { int X = l[i]; list<int> Y = l[0...i]; }
def A : C<[5, 6, 7], 1>;

class Base; class A : Base; class B : Base;
def a : A; def b : B;
def Lists {
  list<Base> Common = [a, b];
  list<int> Trailing = [1, 2,];
  list<int> Holes = [1, ?];
  list<int> Typed = []<int>;
  list<list<int>> Nested = [[], [1]];
  list<int> Mixed = [1, 0b11];
}

def op;
class With<int n> { int N = n; }
def Dags {
  dag Empty = (op);
  dag Names = (op:$root 1:$a, $b, "s", ?);
  dag Nested = (op (op 0b10, [1, 2]):$inner, [{code}]);
  dag UnsetOperator = (? 1);
  dag Instances = (With<1> With<2>:$x);
  dag Cast = (!cast<With>("anonymous_0") 1);
}

def d;
defvar global = "value";
def Pastes {
  int N = 4;
  string Text = "a" # "b";
  string Number = "n" # N # 0b11;
  string Record = d # "!";
  string Word = "a" # undefined;
  string GlobalOnTheLeft = global # "!";
  string GlobalOnTheRight = "!" # global;
  string Trailing = N #;
  list<int> Lists = [1] # [2, 3] # [];
}

defvar suffix = "_s";
def A # suffix;
foreach i = [1] in def B # i # _ # !add(i, 1) #;
def !strconcat("C", "D");

def A { bit flag; bits<0x2> Refers = { flag, 1 }; }
