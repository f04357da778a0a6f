// The shared rules on a target that lacks half of the comparisons. Their combines then lead from
// a `select` to operations without a rule, in more ways than `check` can follow.
include "generic/generic.td"

def : Target<"incomplete">;
def : Processor<"incomplete1", []>;
def GPR : RegisterClass<[i32, i1]>;

class Inst<dag inputs> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = inputs;
}
def LOAD : Inst<(ins i32imm:$k)>;
def ANY  : Inst<(ins GPR:$a, GPR:$b)>;

def : Pat<(i32 imm:$c), (LOAD $c)>;
def : Pat<(i1 imm:$c), (LOAD (zext $c))>;
foreach op = [add, sub, shl, srl, sra, setgt, setugt] in def : Pat<(op i32:$a, $b), (ANY $a, $b)>;
foreach op = [and, or, xor] in def : Pat<(op GPR:$a, $b), (ANY $a, $b)>;
foreach op = [zext, sext, anyext] in def : Pat<(i32 (op i1:$a)), (ANY $a, $a)>;
def : Pat<(i1 (trunc i32:$a)), (ANY $a, $a)>;
def : Pat<(select $c, i32:$a, $b), (ANY $c, (ANY $a, $b))>;

def : Covers<[select], [i32]>;
