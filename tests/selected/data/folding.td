// A machine whose arithmetic can read memory, so that every fold of a load is a choice.
include "dagsel.td"

def Cisc : Target<"cisc">;
def : Processor<"cisc", []>;

def GPR : RegisterClass<[i32, i1]>;
def VR  : RegisterClass<[v4i32, v2i32]>;

class Inst<RegisterClass result, dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs result:$dst);
  let InOperandList = operands;
  let Pattern = [(set $dst, meaning)];
}

def word : PatFrag<(ops i32:$p), (i32 (With<load, [Global]> $p))>;

def ADD_rr : Inst<GPR, (ins GPR:$a, GPR:$b), (i32 (add $a, $b))>;
def ADD_rm : Inst<GPR, (ins GPR:$a, GPR:$p), (add $a, (word $p))>;
def CMP_rr : Inst<GPR, (ins GPR:$a, GPR:$b), (i1 (seteq i32:$a, $b))>;
def CMP_rm : Inst<GPR, (ins GPR:$a, GPR:$p), (i1 (seteq $a, (word $p)))>;
def SEL_rr : Inst<GPR, (ins GPR:$c, GPR:$t, GPR:$f), (i32 (select i1:$c, $t, $f))>;
def SEL_rm : Inst<GPR, (ins GPR:$a, GPR:$p, GPR:$t, GPR:$f), (i32 (select (seteq $a, (word $p)), $t, $f))>;

def LOAD : Inst<GPR, (ins GPR:$p), (word $p)>;
def : Pat<(i32 (With<load, [Global, maybe_volatile]> i32:$p)), (LOAD $p)>;

def LOAD_byte : Inst<GPR, (ins GPR:$p), (i32 (With<zextloadi8, [Global]> i32:$p))>;
def : Combine<(i32 (zext (i8 (load i32:$p)))), (zextloadi8 $p)>;

def STORE : Instruction {
  let InOperandList = (ins GPR:$value, GPR:$p);
  let Pattern = [(With<store, [Global]> i32:$value, i32:$p)];
}

// It reads and writes memory in one go.
def ADD_mr : Instruction {
  let InOperandList = (ins GPR:$p, GPR:$a);
  let Pattern = [(With<store, [Global]> (add (word $p), $a), $p)];
}

// The memory operand has 16 bytes, whatever part of the register is wanted.
def VADD_rr : Inst<VR, (ins VR:$a, VR:$b), (v4i32 (add $a, $b))>;
def VADD_rm : Inst<VR, (ins VR:$a, GPR:$p), (v4i32 (add $a, (With<load, [Global]> i32:$p)))>;
def : Pat<(v2i32 (add $a, $b)), (VADD_rr $a, $b)>;

def VLOAD_half : Instruction {
  let OutOperandList = (outs VR:$dst);
  let InOperandList = (ins GPR:$p);
  let Pattern = [(set v2i32:$dst, (With<load, [Global]> i32:$p))];
}
