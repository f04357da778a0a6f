// Loads and stores of illegal types, and atomics in terms of other atomics.

// These rules never split an access, so they can also match volatile and atomic ones.
class Any<SDNode access> : With<access, [maybe_volatile]>;

multiclass NarrowAccess<ValueType type, SDNode zextload, SDNode sextload, SDNode truncstore> {
  def : Expand<(type (Any<load> Pointer:$p)),    (trunc (i32 (zextload $p)))>;
  def : Expand<(i32 (Any<sextload> Pointer:$p)), (sext (type (trunc (i32 (zextload $p)))))>;
  def : Expand<(Any<store> type:$x, Pointer:$p), (truncstore (any32 $x), $p)>;
}

// A target with legal `i8` and `i16` expands in the opposite direction, which would loop with these rules.
#ifndef GENERIC_NARROW_ACCESSES
defm : NarrowAccess<i8,  zextloadi8,  sextloadi8,  truncstorei8>;
defm : NarrowAccess<i16, zextloadi16, sextloadi16, truncstorei16>;
#endif

multiclass AccessAsInteger<ValueType type, ValueType integer> {
  def : Expand<(type (Any<load> Pointer:$p)),    (bitconvert (integer (load $p)))>;
  def : Expand<(Any<store> type:$x, Pointer:$p), (store (integer (bitconvert $x)), $p)>;
}

defm : AccessAsInteger<f16, i16>;
defm : AccessAsInteger<f32, i32>;

//===- Atomics --------------------------------------------------------------------------------===//

def : Expand<(Any<atomic_load_sub> Pointer:$p, Wide:$x),   (atomic_load_add $p, (ineg $x))>;
def : Expand<(Any<atomic_load_fsub> Pointer:$p, Float:$x), (atomic_load_fadd $p, (fneg $x))>;
def : Expand<(Any<atomic_swap> Pointer:$p, f32:$x),        (float_of (atomic_swap $p, (bits_of $x)))>;

// With a limit of all ones, these atomics wrap like an ordinary addition.
def : Expand<(Wide (Any<atomic_load_uinc_wrap> Pointer:$p, -1)), (atomic_load_add $p, 1)>;
def : Expand<(Wide (Any<atomic_load_udec_wrap> Pointer:$p, -1)), (atomic_load_add $p, -1)>;
