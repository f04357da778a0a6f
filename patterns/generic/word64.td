// For a processor whose integer registers hold `i64` but not `i32`: the operations by which an `i32`
// reaches memory and floats. `generic.td` has its arithmetic.
#ifndef GENERIC_WORD64_TD
#define GENERIC_WORD64_TD

include "generic/generic.td"

// Makes an `SDNode` stand for a generic operation that the prelude does not name.
class SDNodeBeyondPrelude;

// Read 32 bits, and extend them with zeros or with their sign; write the low 32 bits.
def zextloadi32   : SDNode<"zextloadi32", SDTExtLoad, SDNPReads>, SDNodeBeyondPrelude;
def sextloadi32   : SDNode<"sextloadi32", SDTExtLoad, SDNPReads>, SDNodeBeyondPrelude;
def truncstorei32 : SDNode<"truncstorei32", SDTTruncStore, SDNPWrites>, SDNodeBeyondPrelude;

// The `f32` in the low 32 bits.
def bits_to_f32 : SDNode<"bits_to_f32", SDTFixed<1, [f32, i64]>> {
  let Operands = (ops $x);
  let Semantics = (float_of (trunc $x));
}

// The bits of an `f32`, extended with their sign.
def f32_to_bits : SDNode<"f32_to_bits", SDTFixed<1, [i64, f32]>> {
  let Operands = (ops $x);
  let Semantics = (sext (bits_of $x));
}

let IfLegal = [i64], IfIllegal = [i32] in {
  defm : NarrowAccess<i32, zextloadi32, sextloadi32, truncstorei32, i64>;

  defm : NarrowMemory<i8,  sextloadi8,  truncstorei8,  56, i64>;
  defm : NarrowMemory<i16, sextloadi16, truncstorei16, 48, i64>;
  defm : NarrowMemory<i32, sextloadi32, truncstorei32, 32, i64>;

  // A value that is already extended.
  def : CombineIf<(sra (shl i64:$x, imm:$n), $n), (results $x), (setugt (zext (sign_bits $x)), $n)>;
}

let IfLegal = [i64, f32], IfIllegal = [i32] in {
  def : Expand<(float_of $x), (bits_to_f32 (anyext $x))>;
  def : Expand<(bits_of $x),  (trunc (f32_to_bits $x))>;

  def : Combine<(bits_to_f32 (f32_to_bits $x)), (results $x)>;
}

#endif
