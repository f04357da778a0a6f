// A machine with two banks, a tied and a pinned operand, a flag, and pairs.
include "dagsel-machine.td"

def : Target<"t">;
def : Processor<"t", []>;

foreach n = 0...3 in
  def R#n : Register<i32>;
def CF : Register<i1>;

def Other : RegisterBank;
def GPR  : RegisterClass<[i32], [R0, R1, R2, R3]>;
def ACC  : RegisterClass<[i32]> { let Bank = Other; }
def InR1 : RegisterClass<[i32], [R1]>;
def Pair : RegisterTuples<GPR, [sub0, sub1], [i64]>;

class Inst<dag outputs, dag inputs, list<dag> semantics> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Semantics = semantics;
}

def TO_ACC   : Inst<(outs ACC:$d), (ins GPR:$a), [(set $d, $a)]>;
def FROM_ACC : Inst<(outs GPR:$d), (ins ACC:$a), [(set $d, $a)]>;
def : Copy<GPR, ACC, TO_ACC>;
def : Copy<ACC, GPR, FROM_ACC>;

def MUL : Inst<(outs ACC:$d), (ins ACC:$a, GPR:$b), [(set $d, (mul $a, $b))]>;
let Constraints = "$d = $a" in
  def SHL : Inst<(outs GPR:$d), (ins GPR:$a, InR1:$n), [(set $d, (shl $a, (and $n, 31)))]>;
let Defs = [CF] in {
  def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), [(set CF, (setult $a, $b))]>;
  def SUB : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set $d, (sub $a, $b))]>;
}
let Uses = [CF] in
  def CMOV : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set $d, (select CF, $a, $b))]>;

def : Pat<(mul i32:$a, $b),        (MUL $a, $b)>;
def : Pat<(shl i32:$a, $n),        (SHL $a, $n)>;
def : Pat<(setult i32:$a, $b),     (CMP $a, $b)>;
def : Pat<(sub i32:$a, $b),        (SUB $a, $b)>;
def : Pat<(select $c, i32:$a, $b), (CMOV $a, $b, $c)>;

def : Pat<(i32 (trunc i64:$x)),               (EXTRACT_SUBREG<Pair, sub0> $x)>;
def : Pat<(i32 (high_half i64:$x)),           (EXTRACT_SUBREG<Pair, sub1> $x)>;
def : Pat<(i64 (build_pair i32:$low, $high)), (REG_SEQUENCE<Pair> $low, $high)>;
def : Pat<(i64 (build_pair (i32 (trunc i64:$x)), $high)), (INSERT_SUBREG<Pair, sub1> $x, $high)>;
