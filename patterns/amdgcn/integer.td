// Integer arithmetic on the vector unit. The shared rules promote `i8` and `i16` to words.

// An addition, and the same with the `clamp` bit, which saturates it.
multiclass Clamped<SDNode wrapping, SDNode saturating, bit is_plain> {
  def NAME : Gcn<(outs VReg32:$d), (ins VSrc32:$a, VSrc32:$b, OperandWithDefaultOps<i1, (ops 0)>:$clamp),
                 "{d:def} = " # NAME # "_e64 {a_value}, {b_value}, {clamp?1|0}{InLanes}",
                 [(set $d, (select $clamp, (saturating i32:$a, $b), (wrapping $a, $b)))]> {
    let Guard = Sources<[B32, B32]>.Fit;
  }
  defvar instruction = !cast<Instruction>(NAME);
  def : Pat<(saturating i32:$a, $b), (instruction $a, $b, 1:$clamp)>;
  if is_plain then
    def : Pat<(wrapping i32:$a, $b), (instruction $a, $b)>;
}

defm V_ADD_U32 : Clamped<add, uaddsat, true>;
defm V_SUB_U32 : Clamped<sub, usubsat, true>;
defm V_ADD_I32 : Clamped<add, saddsat, false>;
defm V_SUB_I32 : Clamped<sub, ssubsat, false>;

// Two operations in one instruction, if nothing else needs the first.
multiclass Chained<SDNode outer, SDNode inner> {
  defm NAME : VectorOp<[B32, B32, B32], (outer (inner i32:$a, $b), $c), [(outer (Sole<inner> i32:$a, $b), $c)]>;
}

defm V_ADD3_U32 : Chained<add, add>;
let MayTie = true in
  defm V_XAD_U32 : Chained<add, xor>;

//===- Extrema ---------------------------------------------------------------------------------===//

multiclass Extrema32<SDNode lesser, SDNode greater, SDNode in_order> {
  defm V_MIN_ # NAME  : VectorBinary<lesser>;
  defm V_MAX_ # NAME  : VectorBinary<greater>;
  defm V_MIN3_ # NAME : Chained<lesser, lesser>;
  defm V_MAX3_ # NAME : Chained<greater, greater>;

  defm V_MED3_ # NAME : VectorOp<[B32, B32, B32], (greater (lesser i32:$a, $b), (lesser (greater $a, $b), $c)), []>;
  defvar median = (!cast<Instruction>("V_MED3_" # NAME) $x, $low, $high);
  def : PatIf<(lesser (Sole<greater> i32:$x, imm:$low), imm:$high), median, (in_order $low, $high)>;
  def : PatIf<(greater (Sole<lesser> i32:$x, imm:$high), imm:$low), median, (in_order $low, $high)>;
}

defm I32 : Extrema32<smin, smax, setle>;
defm U32 : Extrema32<umin, umax, setule>;

//===- Products --------------------------------------------------------------------------------===//

defm V_MUL_LO_U32 : VectorBinary<mul>;
defm V_MUL_HI_U32 : VectorBinary<mulhu>;
defm V_MUL_HI_I32 : VectorBinary<mulhs>;

// A product of 24-bit factors takes a quarter of the time.
multiclass Product24<PatFrag factor, PatFrag fits> {
  defvar product = (mul (factor $a), (factor $b));
  defm V_MUL_ # NAME : VectorOp<[B32, B32], product, [product], "{NoClamp}">;
  defm V_MAD_ # NAME : VectorOp<[B32, B32, B32], (add product, $c), [(add product, $c)], "{NoClamp}">;

  let Guard = (and (fits $a), (fits $b)), MayTie = true in {
    def : Pat<(mul i32:$a, $b),                 (!cast<Instruction>("V_MUL_" # NAME) $a, $b)>;
    def : Pat<(add (Sole<mul> i32:$a, $b), $c), (!cast<Instruction>("V_MAD_" # NAME) $a, $b, $c)>;
  }
}

defm U32_U24 : Product24<Of1<(and (i32 $x), 0xffffff)>, Of1<(known_at_most $x, 0xffffff)>>;
defm I32_I24 : Product24<Of1<(sra (shl (i32 $x), 8), 8)>, Of1<(setugt (sign_bits $x), 8)>>;

//===- Dot products of bytes -------------------------------------------------------------------===//

// `mods` are those of the two factors. RDNA has one instruction for all signs, and they say which.
multiclass Dot4<bit signed, string opcode, int mods> {
  defvar factor = Kind<i32, VReg32, VSrc32, mods # ", {@_value}">;
  defvar onto_c = (DotOnto<signed> $c, $a, $b);
  defm NAME : Selects<opcode, B32, [factor, factor, Kind<i32, VReg32, VSrc32, Paired # ", {@_value}">], ", 0, 0, 0{InLanes}",
                      onto_c, [onto_c, (add (DotAlone<signed> $a, $b), $c)]>;
}

defm V_DOT4_U32_U8 : Dot4<false, "V_DOT4_U32_U8", Paired>;
let Requires = [CDNA] in defm V_DOT4_I32_I8  : Dot4<true, "V_DOT4_I32_I8", Paired>;
let Requires = [RDNA] in defm V_DOT4_I32_IU8 : Dot4<true, "V_DOT4_I32_IU8", !or(Paired, Neg)>;

// The intrinsics, with and without saturation.
foreach signed = [false, true] in {
  defvar sum = (DotOnto<signed> 0, $a, $b);
  defvar saturating = !if(signed, saddsat, uaddsat);
  defvar meaning = (select $clamp, (saturating sum, $c), (DotOnto<signed> $c, $a, $b));
  defvar op = Intrinsic<!if(signed, "sdot4", "udot4"), [i32, i32, i32, i32, i1], (ops $a, $b, $c, $clamp), meaning>;
  def : Expand<(op $a, $b, $c, $clamp), meaning>;
}
