// Pairs of 16-bit values in one register.

def Pair : TypeSet<[v2i16, v2f16, v2bf16]>;

//===- Packing and unpacking. An element is the low half of a word. ---------------------------===//

def pack      : Step<[v2i16, i32, i32], (ops $x, $y), (build_vector (i16 (trunc $x)), (trunc $y))>;
def low_word  : Step<[i32, v2i16], (ops $x), (anyext (i16 (extractelt $x, 0)))>;
def high_word : Step<[i32, v2i16], (ops $x), (zext (i16 (extractelt $x, 1)))>;

defm S_PACK_LL_B32_B16 : ScalarOp<[S32, S32], (or (and i32:$a, 0xffff), (shl $b, 16)), [], false>;

def : Pat<(pack $x, $y),               (V_PERM_B32 $y, $x, (S_MOV_B32 0x05040100))>;
def : ScalarPat<(pack $x, $y),         (S_PACK_LL_B32_B16 $x, $y)>;
def : Pat<(pack imm:$x, imm:$y),       (S_MOV_B32 (or (and $x, 0xffff), (shl $y, 16)))> { let AddedComplexity = 30; }
def : Pat<(low_word $v),               (results $v)>;
def : Pat<(high_word $v),              (V_LSHRREV_B32 16, $v)>;
def : ScalarPat<(high_word $v),        (S_LSHR_B32 $v, 16)>;

// `as_shorts` and `of_shorts` convert the pair, and the other two an element.
multiclass PairOf<ValueType pair, PatFrag as_shorts, PatFrag of_shorts, PatFrag to_word, PatFrag of_word> {
  def : Expand<(pair (build_vector $x, $y)), (of_shorts (pack (to_word $x), (to_word $y)))>;
  def : Expand<(extractelt pair:$v, 0),      (of_word (low_word (as_shorts $v)))>;
  def : Expand<(extractelt pair:$v, 1),      (of_word (high_word (as_shorts $v)))>;
}

def recast : Of1<(bitconvert $x)>;

defm : PairOf<v2i16,  Of1<(v2i16 $x)>, Of1<(v2i16 $x)>, any32, Of1<(i16 (trunc $x))>>;
defm : PairOf<v2f16,  recast, recast, Of1<(word_of_half $x)>, Of1<(half_of_word $x)>>;
defm : PairOf<v2bf16, recast, recast, Of1<(word_of_half (bitconvert (bf16 $x)))>, Of1<(bf16 (bitconvert (half_of_word $x)))>>;

// A wider access packs and unpacks its words element by element.
def : Combine<(pack $x, (srl $x, 16)),                                    (bitconvert $x)>;
def : Combine<(pack (low_word $v), (high_word $v)),                       (results $v)>;
def : Combine<(or (and (low_word $v), 0xffff), (shl (high_word $v), 16)), (bitconvert $v)>;
def : Combine<(and (high_word:$word $_v), 0xffff),                        (results $word)>;
def : Combine<(low_word (bitconvert i32:$x)),                             (results $x)>;
def : Combine<(high_word (bitconvert i32:$x)),                            (srl $x, 16)>;
foreach pair = [v2f16, v2bf16] in
  def : Combine<(v2i16 (bitconvert (pair (bitconvert v2i16:$v)))), (results $v)>;

//===- Arithmetic ------------------------------------------------------------------------------===//

def PF16 : Kind<v2f16, VReg32, PSrc16, "{@_mods}, {@_value}", false>;
def PI16 : Kind<v2i16, VReg32, RegisterOrImmediate<VReg32>, Paired # ", {@}", false>;

// After `clamp` come four operands that the modifiers repeat.
multiclass PackedOp<Kind kind, dag meaning, list<dag> lefts = [meaning], int count = 2, bit clamp = false, string opcode = NAME> {
  defvar is_float = !eq(kind, PF16);
  defm NAME : Selects<!if(is_float, "nofpexcept ", "") # opcode, kind, !listsplat(kind, count),
                      ", " # !if(clamp, "1", "0") # ", 0, 0, 0, 0" # !if(is_float, "{Rounded}", "{InLanes}"), meaning, lefts>;
}

defm V_PK_ADD_F16 : PackedOp<PF16, (fadd $a, $b)>;
defm V_PK_MUL_F16 : PackedOp<PF16, (fmul $a, $b)>;
defm V_PK_FMA_F16 : PackedOp<PF16, (fma $a, $b, $c), [(fused $a, $b, $c), (With<fadd, [contract]> (loose_product $a, $b), $c)], 3>;
def : Expand<(fsub v2f16:$a, $b), (With<fadd, [same_flags]> $a, (fneg $b))>;

defm V_PK_ADD_U16    : PackedOp<PI16, (add $a, $b)>;
defm V_PK_SUB_U16    : PackedOp<PI16, (sub $a, $b)>;
defm V_PK_MUL_LO_U16 : PackedOp<PI16, (mul $a, $b)>;
defm V_PK_MIN_I16    : PackedOp<PI16, (smin $a, $b)>;
defm V_PK_MIN_U16    : PackedOp<PI16, (umin $a, $b)>;
defm V_PK_MAX_I16    : PackedOp<PI16, (smax $a, $b)>;
defm V_PK_MAX_U16    : PackedOp<PI16, (umax $a, $b)>;

def short_amounts : Of1<(and (v2i16 $x), (build_vector (i16 15), (i16 15)))>;

defm V_PK_LSHLREV_B16 : PackedOp<PI16, (shl $b, (short_amounts $a)), [(shl $b, $a)]>;
defm V_PK_LSHRREV_B16 : PackedOp<PI16, (srl $b, (short_amounts $a)), [(srl $b, $a)]>;
defm V_PK_ASHRREV_I16 : PackedOp<PI16, (sra $b, (short_amounts $a)), [(sra $b, $a)]>;

foreach entry = [(ops uaddsat, "V_PK_ADD_U16"), (ops usubsat, "V_PK_SUB_U16"),
                 (ops saddsat, "V_PK_ADD_I16"), (ops ssubsat, "V_PK_SUB_I16")] in {
  defvar name = !getdagarg<string>(entry, 1);
  defvar op = !getdagarg<SDNode>(entry, 0);
  defm name # _CLAMP : PackedOp<PI16, (op $a, $b), clamp = true, opcode = name>;
}

foreach op = [and, or, xor] in
  def : Pat<(op v2i16:$a, $b), (!cast<Instruction>("V_" # !toupper(op.Opcode) # "_B32") $a, $b)>;

//===- Dot products ----------------------------------------------------------------------------===//

// AMD's manual gives these two roundings, and leaves open what becomes of denormals.
multiclass Dot2<ValueType pair, string intrinsic> {
  defvar meaning = !foldl((f32 $c), [0, 1], sum, n,
                          (fadd sum, (fmul (fpextend (extractelt pair:$a, n)), (fpextend (extractelt pair:$b, n)))));
  defvar factor = Kind<pair, VReg32, RegisterOrImmediate<VReg32>, Paired # ", {@}", false>;
  defvar op = Intrinsic<intrinsic, [f32, pair, pair, f32, i1], (ops $a, $b, $c, $clamp),
                        (seq meaning:$sum, (select $clamp, (clamp_f32 $sum), $sum))>;
  defm NAME : Selects<"nofpexcept " # NAME, F32, [factor, factor, Kind<f32, VReg32, RegisterOrImmediate<VReg32>, Paired # ", {@}", false>],
                      ", 0, 0, 0, 0, 0{Rounded}", meaning, [(op $a, $b, $c, 0)]>;
}

defm V_DOT2_F32_F16 : Dot2<v2f16, "fdot2">;
let Requires = [RDNA] in
  defm V_DOT2_F32_BF16 : Dot2<v2bf16, "fdot2.f32.bf16">;
