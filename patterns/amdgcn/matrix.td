// One shape of each matrix product: D = A * B + C, where A and B have 16 x 16 `f16`, and C and D are `f32`.
//
// AMD leaves open the order and the rounding of the sums. The `Semantics` pick one way.

// `$sum`, plus the products of the halves of two words, which the lanes `$row` and `$column` hold.
def half_in  : Of2<(widened (half_of_word (srl $x, $y)))>;
def products : PatFrag<(ops $sum, $x, $row, $y, $column),
  (seq (shuffle $x, $row):$left, (shuffle $y, $column):$right,
       (fma (half_in $left, 16), (half_in $right, 16), (fma (half_in $left, 0), (half_in $right, 0), $sum)))>;

// Lane l holds elements of the column l % 16 of B, C and D, and of the row l % 16 of A. The lanes form groups of 16.
// A lane's `words` registers of A and B each have two elements, and `groups` groups hold all of a row together.
// Register r of C and D in group g is the row `r * row_step + g * group_step`.
multiclass Matrix<Feature feature, string opcode, string rest, int words, int groups, int sums, int row_step, int group_step> {
  defvar factors = !cast<ValueType>("v" # words # "i32");
  defvar results = !cast<ValueType>("v" # sums # "f32");
  defvar meaning = !dag(build_vector, !foreach(r, !range(sums),
      !foldl((extractelt results:$c, r), !range(!mul(groups, words)), sum, k,
             (products sum, (extractelt factors:$a, !sub(k, !mul(words, !div(k, words)))),
                            (add (mul (srl (lane_id), 4), group_step), !add(!mul(r, row_step), !mul(16, !div(k, words)))),
                            (extractelt factors:$b, !sub(k, !mul(words, !div(k, words)))),
                            (add (and (lane_id), 15), !mul(16, !div(k, words)))))), ?);

  def NAME # _op : SDNode<NAME, SDTFixed<1, [results, factors, factors, results]>, [SDNPHasChain, SDNPMayLoad]> {
    let Operands = (ops $a, $b, $c);
    let Semantics = meaning;
  }
  defvar sum = InRegister<results, !cast<RegisterClass>("VReg" # !mul(32, sums)), rest>;
  defvar factor = InRegister<factors, !cast<RegisterClass>("VReg" # !mul(32, words)), !if(!eq(sums, 8), "8, {@}", "{@}")>;
  let Requires = [feature] in
    defm NAME : Selects<opcode, sum, [factor, factor, sum], "", meaning, [(!cast<SDNode>(NAME # "_op") $a, $b, $c)]>;
}

// No register class holds the intrinsics' vectors of `f16`, so they come as a `build_vector`.
multiclass MatrixIntrinsic<string name, SDNode step, int words, ValueType results, dag options = (ops)> {
  defvar count = !mul(2, words);
  defvar halves = !cast<ValueType>("v" # count # "f16");
  defvar factors = !cast<ValueType>("v" # words # "i32");
  defvar op = Convergent<name, [results, halves, halves, results] # !listsplat(i32, !size(options)), !con((ops $a, $b, $c), options),
                         (step (bitconvert $a), (bitconvert $b), $c)>;
  defvar given = !foreach(x, ["a", "b"], !dag(build_vector, ?, !foreach(n, !range(count), x # n)));
  defvar repacked = !foreach(x, ["a", "b"], (factors !dag(build_vector, !foreach(n, !range(words),
      (i32 (bitconvert (v2f16 !dag(build_vector, ?, [x # !mul(2, n), x # !add(!mul(2, n), 1)]))))), ?)));
  def : Expand<!con((op (halves given[0]), (halves given[1]), $c), !dag(op, !listsplat(0, !size(options)), ?)),
               (step repacked[0], repacked[1], $c)>;
}

defm V_WMMA_F32_16X16X16_F16 : Matrix<RDNA3, "V_WMMA_F32_16X16X16_F16_twoaddr_w32", "8, {@}, 0, 0{InLanes}", 8, 1, 8, 2, 1>;
defm : MatrixIntrinsic<"wmma.f32.16x16x16.f16.v8f32.v16f16", V_WMMA_F32_16X16X16_F16_op, 8, v8f32>;

defm V_WMMA_F32_16X16X16_F16_GFX12 : Matrix<RDNA4, "V_WMMA_F32_16X16X16_F16_w32_twoaddr", "8, {@}, 0, 0{InLanes}", 4, 2, 8, 1, 8>;
defm : MatrixIntrinsic<"wmma.f32.16x16x16.f16.v8f32.v8f16", V_WMMA_F32_16X16X16_F16_GFX12_op, 4, v8f32>;

defm V_MFMA_F32_16X16X16_F16 : Matrix<CDNA, "V_MFMA_F32_16X16X16F16_vgprcd_e64", "{@}, 0, 0, 0{Rounded}", 2, 4, 4, 1, 4>;
defm : MatrixIntrinsic<"mfma.f32.16x16x16f16", V_MFMA_F32_16X16X16_F16_op, 2, v4f32, (ops $cbsz, $abid, $blgp)>;
