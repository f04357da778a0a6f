// A target with only what the shared rules require, so that every expansion has to fire.
include "generic/masks.td"
include "generic/subword.td"

def Minimal : Target<"minimal"> {
  let TrueIsAllOnes = true;
}
def : Processor<"minimal", []>;

def GPR : RegisterClass<[i32, f32, i1]>;

class Inst<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Pattern = [(set $dst, meaning)];
}
class Inst1<dag meaning> : Inst<(ins GPR:$a), meaning>;
class Inst2<dag meaning> : Inst<(ins GPR:$a, GPR:$b), meaning>;

def CONST : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = (ins i32imm:$value);
  let Semantics = [(set i32:$dst, (i32 $value))];
}
def : Pat<(i32 imm:$c), (CONST $c)>;
def : Pat<(f32 imm:$c), (CONST (bits_of $c))>;
def : Pat<(i1 imm:$c),  (CONST (sext $c))>;

def : Pat<(bits_of $x),  (results $x)>;
def : Pat<(float_of $x), (results $x)>;

foreach op = [add, sub, mul, and, or, xor, shl, srl, sra] in
  def !toupper(op.Opcode) : Inst2<(i32 (op $a, $b))>;
def : Pat<(and i1:$a, $b), (AND $a, $b)>;
def : Pat<(or i1:$a, $b),  (OR $a, $b)>;
def : Pat<(xor i1:$a, $b), (XOR $a, $b)>;

foreach op = [seteq, setne, setgt, setge, setugt, setuge] in
  def !toupper(op.Opcode) : Inst2<(i1 (op i32:$a, $b))>;
foreach op = [setoeq, setune, setogt, setoge] in
  def !toupper(op.Opcode) : Inst2<(i1 (op f32:$a, $b))>;

def SELECT : Inst<(ins GPR:$c, GPR:$a, GPR:$b), (i32 (select i1:$c, $a, $b))>;

def FADD  : Inst2<(f32 (fadd $a, $b))>;
def FMUL  : Inst2<(f32 (fmul $a, $b))>;
def FRCP  : Inst1<(f32 (reciprocal $a))>;
def FSQRT : Inst1<(f32 (With<fsqrt, [relaxed]> $a))>;

def STOF : Inst1<(f32 (sint_to_fp i32:$a))>;
def UTOF : Inst1<(f32 (uint_to_fp i32:$a))>;
def FTOS : Inst1<(i32 (fp_to_sint f32:$a))>;
def FTOU : Inst1<(i32 (fp_to_uint f32:$a))>;

def GROUP : Inst<(ins), (i32 (group_id 0))>;

foreach space = [Global, Private] in {
  def LOAD_ # !toupper(space.Name) : Inst1<(i32 (With<load, [space]> i32:$a))>;
  def STORE_ # !toupper(space.Name) : Instruction {
    let InOperandList = (ins GPR:$value, GPR:$address);
    let Pattern = [(With<store, [space]> i32:$value, i32:$address)];
  }
}
