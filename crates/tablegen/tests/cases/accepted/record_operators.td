class C; def r : C;
def Casts {
  C Record = !cast<C>("r");
  list<string> Strings = [!cast<string>(r), !cast<string>(-3), !cast<string>(0b11), !cast<string>("s")];
  int Int = !cast<int>(0b101);
  bits<3> Bits = !cast<bits<3>>(5);
  bit Bit = !cast<bit>(1);
  list<bit> List = !cast<list<bit>>([0, 1]);
}

class Base; class Derived : Base { int X = 1; }
class Down<Base b> { int X = !if(!isa<Derived>(b), !cast<Derived>(b).X, 0); }
def base : Base; def derived : Derived;
def A : Down<base>;
def B : Down<derived>;

// The name is looked up when the def is finished.
class C; class Ref { C Target = !cast<C>("later"); }
def later : C;
def A : Ref;

class C; class D; def r : C;
def Tests {
  list<int> IsA = [!isa<C>(r), !isa<D>(r), !isa<int>(1), !isa<string>(1), !isa<list<int>>([1])];
  list<int> Exists = [!exists<C>("r"), !exists<D>("r"), !exists<C>("none")];
  list<int> Initialized = [!initialized(?), !initialized(1), !initialized([1, ?])];
}

class C { bit FindsItself = !exists<C>(NAME); }
def A : C;

class C { int X; bit HasX = !initialized(X); }
def Set : C { let X = 1; }

class C; def R10 : C; def R9 : C; def Q : C; def Other;
def Instances { list<C> All = !instances<C>(); list<C> Some = !instances<C>("^R"); }
foreach c = !instances<C>("Q") in def Saw # c;

def a; def b; def c;
def Subst { dag D = (a !subst(a, b, a), !subst(a, b, c)); }
