// What the rules of each test are written for.
include "dagsel.td"

def : Target<"test">;

def Modern : Feature<"modern">;
def Fast : Feature<"fast">;
def : Processor<"gen1", []>;
def : Processor<"gen2", [Modern]>;
def : Processor<"gen3", [Modern, Fast]>;

def GPR : RegisterClass<[i32, i16, i8, i1, f32]>;

class Inst<dag operands> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
}

let MayBeUnused = true in {
  def MOVI : Inst<(ins i32imm:$value)>;
  foreach name = ["MOVE", "INC"] in
    def !toupper(name) : Inst<(ins GPR:$a)>;
  foreach name = ["ADD", "ADD2", "SUB", "SHL"] in
    def !toupper(name) : Inst<(ins GPR:$a, GPR:$b)>;
  def ADDI : Inst<(ins GPR:$a, i32imm:$b)>;
  def MAD  : Inst<(ins GPR:$a, GPR:$b, GPR:$c)>;
}
