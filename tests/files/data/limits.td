// Each macro takes a rule or a declaration past one limit.
include "toy.td"

class Before<string name, int n> { PatFrag Fragment = !cast<PatFrag>(name # !sub(n, 1)); }

def chain0 : PatFrag<(ops $x), (not $x)>;
def tree0 : PatFrag<(ops $x), (not $x)>;
foreach n = 1...40 in {
  defvar half = Before<"tree", n>.Fragment;
  def tree#n : PatFrag<(ops $x), (sub (half $x), (half $x))>;
}

#ifdef DEEP_TERM
foreach n = 1...1001 in def chain#n : PatFrag<(ops $x), (Before<"chain", n>.Fragment $x)>;
def : Pat<(chain1001 i32:$x), (XOR_ri $x, -1)>;
#endif

#ifdef LARGE_LEFT_SIDE
def : Pat<(tree10 i32:$x), (MOVI 0)>;
#endif

#ifdef LARGE_RIGHT_SIDE
def : Combine<(mul i32:$x, 3), (tree40 $x)>;
#endif

#ifdef MANY_INSTANCES
def either : PatFrags<(ops $x), [(ctpop $x), (cttz $x)]>;
def : Pat<!foldl((i32 $x), !range(40), inner, _, (either inner)), (MOVI 0)>;
#endif

#ifdef MANY_INSTRUCTIONS
def : Pat<(mul i32:$x, 3), !foldl((MOVI 0), !range(200), inner, n, (ADD_rr inner, (MOVI n)))>;
#endif

#ifdef MANY_TYPES
foreach n = 0...255 in def opaque#n : OpaqueType<n>;
#endif

#ifdef MANY_RESULTS
def many : SDNode<"many", SDTypeProfile<256, 0, []>>;
#endif

#ifdef MANY_OUTPUTS
def MANY : Instruction {
  let OutOperandList = !dag(outs, !listsplat(GPR, 256), !foreach(n, !range(256), "r" # n));
}
#endif

#ifdef LONG_LISTING
def Long : ComplexPattern<i32, (outs GPR:$x), (i32 $x)> {
  let Listing = !dag(spell, !listsplat("a", 256), ?);
}
#endif

#ifdef LONG_RUST_BLOCK
def : Pat<(mul i32:$x, $y), (MOVI 0)> {
  let Guard = (rust !interleave(!listsplat("true", 2000), "&&"));
}
#endif

// Forty operands have two forms each, and the guard accepts no choice of them.
#ifdef MANY_FORMS
def Offset : ComplexPattern<i32, (outs GPR:$x, i32imm:$n), (add $x, $n)>;
def : Alternative<Offset, (add i32:$x, imm:$n), (outs $x, $n)>;
def : Alternative<Offset, (i32 $x), (outs $x, 0)>;

defvar names = !foreach(n, !range(40), "a" # n);
def WIDE : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = !dag(ins, !listsplat(Offset, 40), names);
  let Guard = (seteq (add $a0_n, $a39_n), 99);
}
def wide : SDNode<"wide", SDTFixed<1, !listsplat(i32, 41)>>;
def : Pat<!dag(wide, ?, names), !dag(WIDE, ?, names)>;
#endif
