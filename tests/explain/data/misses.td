// Beside plain rules, one for each check that a rule can fail.
include "dagsel.td"

def Misses : Target<"misses">;
def FeatureWide : Feature<"wide">;
def : Processor<"small", []>;
def : Processor<"wide", [FeatureWide]>;

def GPR : RegisterClass<[i32]>;

class Inst<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Semantics = [(set i32:$dst, meaning)];
}
class Plain<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Pattern = [(set i32:$dst, meaning)];
}

def word : PatFrag<(ops i32:$p), (i32 (With<load, [Global, Aligned<4>]> $p))>;

def MOVI : Inst<(ins i32imm:$c), (i32 $c)>;
def : Pat<(i32 imm:$c), (MOVI $c)>;

def ADD  : Plain<(ins GPR:$a, GPR:$b), (add $a, $b)>;
def MUL  : Plain<(ins GPR:$a, GPR:$b), (mul $a, $b)>;
def SRL  : Plain<(ins GPR:$a, GPR:$b), (srl $a, $b)>;
def LOAD : Plain<(ins GPR:$p), (word $p)>;
def ADDM : Plain<(ins GPR:$a, GPR:$p), (add $a, (word $p))>;
def MAD  : Plain<(ins GPR:$a, GPR:$b, GPR:$c), (add (With<mul, [one_use]> $a, $b), $c)>;
def DIV  : Plain<(ins GPR:$a, GPR:$b), (udiv $a, $b)> { let Requires = [FeatureWide]; }

def STORE : Instruction {
  let InOperandList = (ins GPR:$value, GPR:$p);
  let Pattern = [(With<store, [Global]> i32:$value, i32:$p)];
}

def Scaled : ComplexPattern<i32, (outs GPR:$value, i32imm:$shift), (shl $value, $shift)>;
def : Alternative<Scaled, (shl i32:$x, imm:$n), (outs $x, $n)>;
def : Alternative<Scaled, (i32 $x), (outs $x, 0)>;

def XOR : Inst<(ins Scaled:$a, Scaled:$b), (xor $a, $b)> { let Guard = (setne $a_shift, $b_shift); }
def : Pat<(xor i32:$a, $b), (XOR $a, $b)>;

def Halve : Combine<(With<sdiv, [exact]> i32:$x, 2), (srl $x, 1)> { let Guard = (setlt (known_zeros $x), 0); }
def Shift : Combine<(udiv i32:$x, imm:$c), (srl $x, (cttz $c))> { let Guard = (seteq (ctpop $c), 1); }
def Cancel : Combine<(sub (add i32:$x, $y), $y), (results $x)>;
def Minus : Expand<(sub i32:$x, $y), (add $x, (mul $y, -1))>;

def READ : Inst<(ins GPR:$p), (With<load, [Private]> $p)>;
def : Pat<(i32 (With<load, [Private, maybe_volatile, not_atomic]> i32:$p)), (READ $p)>;
