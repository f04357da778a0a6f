include "dagsel.td"

def : Target<"chip">;
def Fused : Feature<"fused">;
def : Processor<"chip1", []>;
def : Processor<"chip2", [Fused]>;

def GPR : RegisterClass<[i32, i16]>;
def AnyInt : TypeSet<[i16, i32]>;

class Inst<dag operands> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
}

// Wraps around.
def ADD : Inst<(ins GPR:$a, GPR:$b)>;
let Requires = [Fused] in
def MAD : Inst<(ins GPR:$a, GPR:$b, GPR:$c)>;

include "rules/sums.td"
