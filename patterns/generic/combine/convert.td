// Extensions, truncations and bitcasts.

def : Combine<(f32 (bitconvert (i32 (bitconvert f32:$x)))), (results $x)>;
def : Combine<(i32 (bitconvert (f32 (bitconvert i32:$x)))), (results $x)>;
def : Combine<(i64 (bitconvert (f64 (bitconvert i64:$x)))), (results $x)>;

foreach extend = [anyext, zext, sext] in
  def : Combine<(SubWord (trunc (i32 (extend SubWord:$x)))), (results $x)>;

def : Combine<(i1 (trunc (Sole<srl> i32:$x, imm:$n))), (setne (and $x, (shl 1, $n)), 0)>;

def : CombineIf<(i32 (zext (setne i32:$x, 0))), (results $x), (known_at_most $x, 1)>;
def : CombineIf<(i32 (sext (setne i32:$x, 0))), (results $x), (seteq (sign_bits $x), 32)>;
def : Combine<(i32 (zext (is_negative i32:$x))), (srl $x, 31)>;

def : CombineIf<(f32 (uint_to_fp i32:$x)), (sint_to_fp $x), (known_nonnegative $x)>;

//===- Extending loads and truncating stores --------------------------------------------------===//

multiclass NarrowMemory<ValueType type, SDNode sextload, SDNode truncstore, int spare, ValueType wide = i32> {
  def : Combine<(wide (sext (type (Sole<load> Pointer:$p)))), (sextload $p)>;

  def : CombineIf<(truncstore (and wide:$x, imm:$m), Pointer:$p), (truncstore $x, $p), (is_subset (srl -1, spare), $m)>;
  def : CombineIf<(truncstore (sra (shl wide:$x, imm:$n), $n), Pointer:$p), (truncstore $x, $p), (setule $n, spare)>;
}

defm : NarrowMemory<i8,  sextloadi8,  truncstorei8,  24>;
defm : NarrowMemory<i16, sextloadi16, truncstorei16, 16>;
