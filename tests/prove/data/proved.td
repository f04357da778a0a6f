// Right rules, each close to a wrong one of `refuted.td`.
include "machine.td"

def Exact         : Combine<(With<sdiv, [exact]> i32:$x, 2), (sra $x, 1)>;
def FreezesPoison : Combine<(select $c, i1:$x, 0), (and $c, (freeze $x))>;
def DropsFlag     : Combine<(With<sub, [nsw]> i32:$x, (sub 0, $y)), (add $x, $y)>;
def PicksAnyext   : Combine<(i32 (anyext i8:$x)), (sext $x)>;
def RightFact     : CombineIf<(and i32:$x, 255), (results $x), (setult (not (known_zeros $x)), 256)>;
def RightCarry    : Combine<(uaddo i32:$a, $b), (results (add $a, $b), (setult (add $a, $b), $a))>;
def PowerOfTwo    : CombineIf<(udiv i32:$x, imm:$d), (srl $x, (cttz $d)), (seteq (ctpop $d), 1)>;
def PoisonShift   : Pat<(shl i32:$x, $n), (SHL $x, $n)>;

def NegativeZero : Combine<(fadd f32:$x, "-0.0"), (results $x)>;
def NoSignedZero : Combine<(With<fadd, [nsz]> f32:$x, "0.0"), (results $x)>;
def NoNaN        : Combine<(With<setoeq, [nnan]> f32:$x, $x), (results 1)>;
def Contracts    : Combine<(With<fadd, [contract]> (With<fmul, [contract]> f32:$a, $b), $c), (fma $a, $b, $c)>;
def ContractsNegated : Combine<(With<fsub, [contract]> (fneg (With<fmul, [contract]> f32:$a, $b)), $c),
                               (fma (fneg $a), $b, (fneg $c))>;
def NegatesFactor : Combine<(fneg (fmul f32:$a, $b)), (fmul $a, (fneg $b))>;

def Offset : Pat<(i32 (With<load, [Global]> (sub i32:$p, -4))), (LOAD (ADD $p, (MOVI 4)))>;

def Address : ComplexPattern<i32, (outs GPR:$base, i32imm:$offset), (add $base, $offset)>;
def Disjoint : Alternative<Address, (With<or, [disjoint]> i32:$base, imm:$offset), (outs $base, $offset)>;

def KeepsTruth  : Pat<(i1 (With<trunc, [nuw]> i32:$x)), (BFE_UINT $x, (MOVI 0), (MOVI 1))>;
def SoleAnyext  : Combine<(add (i32 (With<anyext, [one_use]> i8:$x)), $y), (add (sext $x), $y)>;
def OneVolatile : Pat<(any_store i32:$x, (sub i32:$p, -4)), (STORE $x, (ADD $p, (MOVI 4)))>;
def OnlyReads   : Pat<(shl (With<atomic_load_add, [Global]>:$old i32:$_p, i32:$_x), 1), (ADD $old, $old)>;

// No alternative of this form computes its value again.
def Either : ComplexPattern<i32, (outs GPR:$x), (i32 $x)>;
def ADD_EITHER : Inst<(ins GPR:$a, Either:$b), (add $a, $b)>;
def PICK : Inst<(ins GPR:$c, GPR:$a, GPR:$b), (select i1:$c, (sub $a, $b), 0)>;
def ReadsTwice : Pat<(select $c, i32:$a, $b), (ADD_EITHER (PICK $c, $a, $b), $b)>;

def ByReciprocal : Combine<(With<fdiv, [arcp]> f32:$x, $y), (fmul $x, (fdiv "1.0", $y))>;
