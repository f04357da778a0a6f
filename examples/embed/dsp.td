// A fixed-point signal processor. The second generation has a multiply-accumulate unit.
include "dagsel.td"

def : Target<"dsp">;

def Accumulator : Feature<"accumulator">;
def : Processor<"dsp1", []>;
def : Processor<"dsp2", [Accumulator]>;

def GPR : RegisterClass<[i32]>;

// An operation that only this host has: the sample that arrived so many ticks ago.
def sample : SDNode<"sample", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>>;

class Inst<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Semantics = [(set i32:$dst, meaning)];
}

def LI  : Inst<(ins i32imm:$value),       (i32 $value)>;
def IN  : Inst<(ins i32imm:$age),         (sample $age)>;
def ADD : Inst<(ins GPR:$a, GPR:$b),      (add $a, $b)>;
def MUL : Inst<(ins GPR:$a, GPR:$b),      (mul $a, $b)>;
def SHL : Inst<(ins GPR:$a, i32imm:$by),  (shl $a, $by)>;
let Requires = [Accumulator] in
def MAC : Inst<(ins GPR:$a, GPR:$b, GPR:$c), (add (mul $a, $b), $c)>;

def : Pat<(i32 imm:$value),           (LI $value)>;
def : Pat<(sample imm:$age),          (IN $age)>;
def : Pat<(add i32:$a, $b),           (ADD $a, $b)>;
def : Pat<(mul i32:$a, $b),           (MUL $a, $b)>;
def : Pat<(add (mul i32:$a, $b), $c), (MAC $a, $b, $c)>;

// Neither generation subtracts.
def : Expand<(sub i32:$a, $b), (add $a, (mul $b, -1))>;

def : Combine<(mul i32:$a, 1), (results $a)>;

// A term could say this too, and the prover could then read it.
def : Pat<(mul i32:$a, imm:$c), (SHL $a, (cttz $c))> {
  let Guard = (rust [{ c.is_power_of_two() }], $c);
}
