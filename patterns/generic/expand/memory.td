// Loads and stores of illegal types, and atomics in terms of other atomics.

// These rules never split an access, so they can also match volatile and atomic ones.
class Any<SDNode access> : With<access, [maybe_volatile]>;

multiclass NarrowAccess<ValueType type, SDNode zextload, SDNode sextload, SDNode truncstore, ValueType wide = i32> {
  def : Expand<(type (Any<load> Pointer:$p)),     (trunc (wide (zextload $p)))>;
  def : Expand<(wide (Any<sextload> Pointer:$p)), (sext (type (trunc (wide (zextload $p)))))>;
  def : Expand<(Any<store> type:$x, Pointer:$p),  (truncstore (wide (anyext $x)), $p)>;
}

// A target with legal `i8` and `i16` expands in the opposite direction, which would loop with these rules.
#ifndef GENERIC_NARROW_ACCESSES
foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defm : NarrowAccess<i8,  zextloadi8,  sextloadi8,  truncstorei8,  word.Type>;
  defm : NarrowAccess<i16, zextloadi16, sextloadi16, truncstorei16, word.Type>;
}
#endif

// Combines and inputs have these accesses at `i32`.
let IfLegal = [i64], IfIllegal = [i32] in {
  foreach extload = [zextloadi8, zextloadi16, sextloadi8, sextloadi16] in
    def : Expand<(i32 (Any<extload> Pointer:$p)), (trunc (i64 (extload $p)))>;
  foreach truncstore = [truncstorei8, truncstorei16] in
    def : Expand<(Any<truncstore> i32:$x, Pointer:$p), (truncstore (i64 (anyext $x)), $p)>;
}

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
