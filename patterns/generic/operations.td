// Operations that the shared rules make, and that a target may select.
#ifndef GENERIC_OPERATIONS_TD
#define GENERIC_OPERATIONS_TD

// Converts the `f16` in the low 16 bits to `f32`.
def fp16_to_fp : SDNode<"fp16_to_fp", SDTypeProfile<1, 1, [SDTCisVT<0, f32>, SDTCisVT<1, i32>]>> {
  let Operands = (ops $x);
  let Semantics = (fpextend (f16 (bitconvert (i16 (trunc $x)))));
}

// Rounds to `f16`. The result is in the low 16 bits, with zeros above.
def fp_to_fp16 : SDNode<"fp_to_fp16", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, f32>]>> {
  let Operands = (ops $x);
  let Semantics = (zext (i16 (bitconvert (f16 (fpround $x)))));
}

#endif
