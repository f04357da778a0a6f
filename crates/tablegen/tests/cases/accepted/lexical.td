def Numbers {
  list<int> Decimal = [0, +7, -7, 007, 9223372036854775807, -9223372036854775808];
  int Unsigned = 18446744073709551615;
  list<int> Hex = [0x1f, 0xFF, 0xFFFFFFFFFFFFFFFF];
  bits<4> Binary = 0b0110;
  list<int> Truth = [true, false];
}

def Strings {
  string Escapes = "\\ \' \" \t \n";
  string Adjacent = "a" "b"
                    "c";
  string NotAComment = "// /* #ifdef";
  string Accented = "é→";
  code Code = [{ "quoted" // kept
    { ] } \n }];
}

// A name may start with digits, or with a keyword.
def 3DNow; def 0xg; def 0b2; def _; def define; def included; def in_; def bits8;
def Uses { dag All = (3DNow 0xg, 0b2, _, define, included, in_, bits8); }

/* outer /* inner */ still a comment */ def/**/A; // def B;

def op;
def Labels { dag D = (op $def, $include, ?:$in); }

class Tight<list<list<int>>x=[[1]]>{list<list<int>>X=x;}def:Tight<>;

// Nothing but a comment.
