// Each rule named `Awkward...` needs more than its left side with parameters for its variables.
include "dagsel.td"
include "generic/common.td"

def : Target<"awkward">;
def : Processor<"awkward", []>;
def GPR : RegisterClass<[i32, f32, i1]>;

class Inst<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Semantics = [(set $dst, meaning)];
}
class Jump<dag operands, dag meaning> : Instruction {
  let InOperandList = operands;
  let Semantics = [meaning];
}

// Only a right side gives this form a constant.
def Bits : ComplexPattern<i32, (outs i32imm:$value), (i32 $value)>;
def AwkwardComputed : Alternative<Bits, (i32 imm:$c), (outs $c)>;
def MOVI : Inst<(ins Bits:$a), (i32 $a)>;
def : Pat<(i32 imm:$c), (MOVI (xor $c, 0))>;

// No function has a `br_if`.
#ifdef WRONG_JUMP
def JUMP_IF : Jump<(ins GPR:$c, brtarget:$target), (br_if (not i1:$c), $target)>;
#else
def JUMP_IF : Jump<(ins GPR:$c, brtarget:$target), (br_if i1:$c, $target)>;
#endif
def AwkwardJump : Pat<(br_if $c, bb:$target), (JUMP_IF $c, $target)>;

// This has no result.
def RETURN : Jump<(ins), (ret)>;
def AwkwardEnd : Pat<(unreachable), (RETURN)>;

// The mask must be a constant.
def AwkwardMask : Combine<(is_fpclass (fabs (fabs f32:$x)), $mask), (is_fpclass (fabs $x), $mask)>;

// The first operand must be known to be the greater.
def AwkwardRange : CombineIf<(setgt i32:$a, $b), (results 1), (setgt (signed_min $a), (signed_max $b))> {
  let AddedComplexity = 2;
}

// What is known of the `sext` decides the comparison for every constant but -1.
def : CombineIf<(setgt i32:$a, $b), (results 0), (setge (signed_min $b), (signed_max $a))> {
  let AddedComplexity = 2;
}
def AwkwardEdge : Combine<(setgt (i32 (sext i1:$c)), imm:$k), (select $c, (setgt -1, $k), (setgt 0, $k))>;

// Both operands must be uniform.
def SHUFFLE : Inst<(ins GPR:$a, GPR:$lane), (i32 (shuffle $a, $lane))>;
def SUB     : Inst<(ins GPR:$a, GPR:$b), (i32 (sub $a, $b))>;
def : Pat<(shuffle i32:$a, $lane), (SHUFFLE $a, $lane)>;
def AwkwardUniform : Pat<(sub i32:$a, $b), (SUB $a, $b)> {
  let Guard = (and (is_uniform $a), (is_uniform $b));
}
