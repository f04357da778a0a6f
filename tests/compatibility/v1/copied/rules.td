// A small target that uses most of the pattern language.
include "dagsel.td"

def : Target<"features">;
def Wide : Feature<"wide">;
def : Processor<"old", []>;
def : Processor<"new", [Wide]>;
def : Pass<"simplify", [4]>;
def : Pass<"split-accesses", [0, 4]>;

def GPR  : RegisterClass<[i32, f32, i1]>;
def Zero : Register<i32, (i32 0)>;
def Negate : OperandWithDefaultOps<i1, (ops 0)>;
def small  : ImmLeaf<i32, (setult $imm, 256)>;

def Address : ComplexPattern<i32, (outs GPR:$base, i32imm:$offset), (add $base, $offset)> {
  let Listing = (spell "[", $base, (spell_by (seteq $offset, 0), (spell " + ", $offset)), "]");
}
def : Alternative<Address, (add i32:$base, small:$offset), (outs $base, $offset)>;
def : Alternative<Address, (i32 $base), (outs $base, 0)>;

class Inst<dag operands, dag meaning, ValueType type = i32> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Semantics = [(set type:$dst, meaning)];
}

def LI   : Inst<(ins i32imm:$value), (i32 $value)>;
def ADD  : Inst<(ins GPR:$a, GPR:$b, Negate:$minus), (select $minus, (sub $a, $b), (add $a, $b))>;
def SHL  : Inst<(ins GPR:$a, RegisterOrImmediate<GPR>:$by), (shl $a, (and $by, 31))>;
def LESS : Inst<(ins GPR:$a, GPR:$b), (setult i32:$a, $b), i1>;
def LOAD : Inst<(ins Address:$address), (With<load, [Global]> $address)>;
let Requires = [Wide], Cost = 2 in
def MAD  : Inst<(ins GPR:$a, GPR:$b, GPR:$c), (add (mul $a, $b), $c)>;

def ADDC : Instruction {
  let OutOperandList = (outs GPR:$sum, GPR:$carry);
  let InOperandList = (ins GPR:$a, GPR:$b);
  let Semantics = [(set i32:$sum, (uaddo:$both $a, $b)), (set i1:$carry, (result1 $both))];
}
def STORE : Instruction {
  let InOperandList = (ins GPR:$value, Address:$address);
  let Semantics = [(With<store, [Global]> i32:$value, $address)];
  let Guard = (setult $address_offset, 128);
}

def twice : SDNode<"twice", SDTFixed<1, [i32, i32]>> {
  let Operands = (ops $x);
  let Semantics = (add $x, $x);
}

def : Pat<(i32 0), (results Zero)>;
def : Pat<(i32 imm:$value), (LI $value)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def : Pat<(sub i32:$a, $b), (ADD $a, $b, 1:$minus)>;
def : Pat<(shl i32:$a, $b), (SHL $a, $b)>;
def : Pat<(setult i32:$a, $b), (LESS $a, $b)>;
def : Pat<(twice $x), (ADD $x, $x)>;
def : Pat<(uaddo i32:$a, $b), (ADDC $a, $b)>;
def : Pat<(mul i32:$a, $b), (MAD $a, $b, Zero)>;
def : Pat<(add (With<mul, [one_use]> i32:$a, $b), $c), (MAD $a, $b, $c)>;
def : Pat<(i32 (With<load, [Global]> i32:$address)), (LOAD $address)>;
def : Pat<(With<store, [Global, Aligned<4>]> i32:$value, i32:$address), (STORE $value, $address)>;

def : Combine<(shl i32:$x, 1), (twice $x)>;
def : Combine<(mul i32:$x, imm:$c), (shl $x, (cttz $c))> { let Guard = (seteq (ctpop $c), 1); }
def : Combine<(or i32:$x, $y), (add $x, $y)> { let Guard = (seteq (or (known_zeros $x), (known_zeros $y)), -1); }
def : Expand<(xor i32:$x, -1), (sub -1, $x)>;
