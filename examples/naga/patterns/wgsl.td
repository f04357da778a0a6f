// What WGSL defines and LLVM IR leaves undefined or lacks. No target is named here.

// Declares an operation, which becomes its meaning wherever no `Pat` selects it.
multiclass Builtin<list<ValueType> types, dag operands, dag meaning> {
  def "" : SDNode<NAME, SDTFixed<1, types>> {
    let Operands = operands;
    let Semantics = meaning;
  }
  def : Expand<!setdagop(operands, !cast<SDNode>(NAME)), meaning>;
}

//===- Division, which never traps ------------------------------------------------------------===//

def unsigned_divisor : PatFrag<(ops i32:$b), (umax $b, 1)>;
def signed_divisor   : PatFrag<(ops i32:$a, i32:$b),
                               (select (or (seteq $b, 0), (and (seteq $a, 0x80000000), (seteq $b, -1))), 1, $b)>;

defm total_udiv : Builtin<[i32, i32, i32], (ops $a, $b), (udiv $a, (unsigned_divisor $b))>;
defm total_urem : Builtin<[i32, i32, i32], (ops $a, $b), (urem $a, (unsigned_divisor $b))>;
defm total_sdiv : Builtin<[i32, i32, i32], (ops $a, $b), (sdiv $a, (signed_divisor $a, $b))>;
defm total_srem : Builtin<[i32, i32, i32], (ops $a, $b), (srem $a, (signed_divisor $a, $b))>;

defm float_remainder : Builtin<[f32, f32, f32], (ops $a, $b),
                               (fsub $a, (fmul $b, (ftrunc (With<fdiv, [relaxed]> $a, $b))))>;

// The predicate searches the graph to a depth that no one left side could spell out.
let Guard = (rust [{ crate::predicates::is_never_zero(graph, b) }], $b) in {
  def : Combine<(total_udiv $a, $b), (udiv $a, $b)>;
  def : Combine<(total_urem $a, $b), (urem $a, $b)>;
}

//===- Bit fields, which end at the top of the word -------------------------------------------===//

// The lowest `$n` bits, which may be all 32.
def low_bits : PatFrag<(ops i32:$n), (select (setult $n, 32), (sub (shl 1, $n), 1), -1)>;

class Extraction<SDNode shift>
    : PatFrag<(ops i32:$x, i32:$offset, i32:$count),
              (seq (umin $offset, 32):$start, (umin $count, (sub 32, $start)):$width,
                   (select (seteq $width, 0), 0,
                           (shift (shl $x, (sub (sub 32, $start), $width)), (sub 32, $width))))>;

defm extract_unsigned : Builtin<[i32, i32, i32, i32], (ops $x, $offset, $count), (Extraction<srl> $x, $offset, $count)>;
defm extract_signed   : Builtin<[i32, i32, i32, i32], (ops $x, $offset, $count), (Extraction<sra> $x, $offset, $count)>;

defm insert_bits : Builtin<[i32, i32, i32, i32, i32], (ops $x, $new, $offset, $count),
                           (select (setult $offset, 32),
                                   (xor $x, (and (shl (low_bits $count), $offset), (xor $x, (shl $new, $offset)))),
                                   $x)>;

defm first_trailing_bit : Builtin<[i32, i32], (ops $x), (select (seteq $x, 0), -1, (cttz $x))>;

//===- Conversions, which stop at the last integer that a float can hold ----------------------===//

defm to_signed   : Builtin<[i32, f32], (ops $x), (fp_to_sint (fminnum (fmaxnum $x, "-2147483648.0"), "2147483520.0"))>;
defm to_unsigned : Builtin<[i32, f32], (ops $x), (fp_to_uint (fminnum (fmaxnum $x, "0.0"), "4294967040.0"))>;
