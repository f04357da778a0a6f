// A load-store machine without one rule.
include "dagsel.td"

def : Target<"bare">;
def : Processor<"bare1", []>;

def ZERO : Register<i32, (i32 0)>;
def GPR : RegisterClass<[i32, i1]>;

class Inst<dag inputs, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = inputs;
  let Semantics = [(set i32:$d, meaning)];
}
class Effect<dag inputs, dag effect> : Instruction {
  let InOperandList = inputs;
  let Semantics = [effect];
}

def low16  : PatFrag<(ops $x), (sra (shl $x, 16), 16)>;
def simm16 : ImmLeaf<i32, (seteq $imm, (low16 $imm))>;

def ADD  : Inst<(ins GPR:$a, GPR:$b), (add $a, $b)>;
def ADDI : Inst<(ins GPR:$a, i32imm:$k), (add $a, (low16 $k))>;
def ORI  : Inst<(ins GPR:$a, i32imm:$k), (or $a, (and $k, 0xffff))>;
def LUI  : Inst<(ins i32imm:$k), (shl $k, 16)>;
def NOR  : Inst<(ins GPR:$a, GPR:$b), (not (or $a, $b))>;
def SLTU : Inst<(ins GPR:$a, GPR:$b), (zext (setult $a, $b))>;

// An offset counts words.
def LW : Inst<(ins GPR:$base, i32imm:$words), (With<load, [Global]> (add $base, (shl (low16 $words), 2)))>;
def SB : Effect<(ins GPR:$value, GPR:$base), (With<truncstorei8, [Global]> $value, $base)>;

def J   : Effect<(ins brtarget:$target), (br $target)>;
def BNE : Effect<(ins GPR:$a, GPR:$b, brtarget:$target), (br_if (setne $a, $b), $target)>;

def : Covers<[imm, add, sub, and, or, setugt, setuge, umax], [i32]>;
