// What shaders do: export, sample, discard, and the two instructions that take a whole group.

// An intrinsic that works on state outside the program, of which nothing is known.
class External<string name, int results, list<ValueType> types, list<SDNodeProperty> properties = []>
    : SDNode<!subst(".", "_", name), SDTFixed<results, types>, properties> {
  let Symbol = "llvm.r600." # name;
}

//===- Exports and images ---------------------------------------------------------------------===//

def store_swizzle       : External<"store.swizzle", 0, [v4f32, i32, i32], SDNPWrites>;
def store_stream_output : External<"store.stream.output", 0, [v4f32, i32, i32, i32], SDNPWrites>;
def rat_store_typed     : External<"rat.store.typed", 0, [v4i32, v4i32, i32], SDNPWrites>;

def stream_number : ImmLeaf<i32, (setult $imm, 4)>;

// An export takes each channel from its own lane, or else is told to write 0.0 (4) or 1.0 (5).
def swizzled : PatFrag<(ops $vector, $lane, $choice),
                       (select (seteq (i32 $choice), 4), "0.0", (select (seteq $choice, 5), "1.0", (f32 (extractelt $vector, $lane))))>;

def IMPLICIT_DEF : Subregisters<"IMPLICIT_DEF", (outs R600_Reg32:$dst), (ins), "", (any_word)>;

defvar Channels = ["x", "y", "z", "w"];

// A constant channel needs no register, and so no `MOV`. The reader makes 0.0 of poison.
class ExportConstants<Instruction export, list<int> choices> : Pat<
    (store_swizzle !foldl((build_vector), !range(4), lanes, n,
                          !con(lanes, !cond(!eq(choices[n], 4): (build_vector "0.0"), !eq(choices[n], 5): (build_vector "1.0"),
                                            true: !dag(build_vector, ?, [Channels[n]])))), imm:$base, imm:$type),
    (export !foldl((BUILD_XYZW), !range(4), lanes, n,
                   !con(lanes, !if(!ge(choices[n], 4), (BUILD_XYZW (IMPLICIT_DEF)), !dag(BUILD_XYZW, ?, [Channels[n]])))),
            $type, $base, choices[0], choices[1], choices[2], choices[3])>;

// MIR holds the opcodes. Each stream has its own, and so has the last export of a type.
multiclass Exports<Encoding encoding, int export_opcode, int stream_opcode> {
  let Requires = encoding.Requires, Unless = encoding.Unless in {
    def _ExportSwz : Instruction {
      let InOperandList = (ins R600_Reg128:$value, i32imm:$type, i32imm:$base, i32imm:$x, i32imm:$y, i32imm:$z, i32imm:$w);
      let Semantics = [(store_swizzle (build_vector (swizzled v4f32:$value, 0, $x), (swizzled $value, 1, $y),
                                                    (swizzled $value, 2, $z), (swizzled $value, 3, $w)), $base, $type)];
      let Format = "{value}, {type}, {base}, {x}, {y}, {z}, {w}, {export " # export_opcode # "}, 0";
    }
    def _ExportBuf : Instruction {
      let InOperandList = (ins R600_Reg128:$value, i32imm:$base, i32imm:$mask, i32imm:$opcode);
      let Semantics = [(store_stream_output v4f32:$value, $base, (sub $opcode, stream_opcode), $mask)];
      let Format = "{value}, 0, {base}, 4095, {mask}, {opcode}, 0";
    }
  }

  defvar export = !cast<Instruction>(NAME # "_ExportSwz");
  def : Pat<(store_swizzle $value, imm:$base, imm:$type), (export $value, $type, $base, 0, 1, 2, 3)>;
  foreach x = [0, 4] in foreach y = [1, 4] in foreach z = [2, 4] in foreach w = [3, 4, 5] in
    if !ge(!or(x, y, z, w), 4) then
      def : ExportConstants<export, [x, y, z, w]> { let MayTie = true; }
  def : Pat<(store_stream_output $value, imm:$base, stream_number:$stream, imm:$mask),
            (!cast<Instruction>(NAME # "_ExportBuf") $value, $base, $mask, (add $stream, stream_opcode))>;
}

defm R600 : Exports<BeforeEvergreen, 39, 32>;
defm EG   : Exports<SinceEvergreen, 83, 64>;

foreach encoding = [UntilCayman, OnCayman] in {
  def RAT_STORE_TYPED # encoding.Suffix : Instruction {
    let Requires = encoding.Requires;
    let Unless = encoding.Unless;
    let InOperandList = (ins R600_Reg128:$data, R600_Reg128:$coordinates, i32imm:$image);
    let Semantics = [(rat_store_typed $data, $coordinates, $image)];
    let Format = "{data}, {coordinates}, {image}, 0";
  }
  def : Pat<(rat_store_typed $data, $coordinates, imm:$image),
            (!cast<Instruction>("RAT_STORE_TYPED" # encoding.Suffix) $data, $coordinates, $image)>;
}

//===- Textures -------------------------------------------------------------------------------===//

// Texel offsets, what to sample, and whether each coordinate is normalized.
defvar SettingNames = ["dx", "dy", "dz", "resource", "sampler", "nx", "ny", "nz", "nw"];

class Settings<SDPatternOperator kind> {
  dag Operands = !dag(ops, !listsplat(kind, !size(SettingNames)), SettingNames);
}

multiclass Texture<string intrinsic, ValueType type> {
  def _intrinsic : External<intrinsic, 1, !listconcat([type, type], !listsplat(i32, !size(SettingNames)))>;
  defvar op = !cast<SDNode>(NAME # "_intrinsic");
  defvar operands = !con((ops type:$at), Settings<i32>.Operands);

  def NAME : Instruction {
    let OutOperandList = (outs R600_Reg128:$dst);
    let InOperandList = !con((ins R600_Reg128:$at), !dag(ins, !listsplat(i32imm, !size(SettingNames)), SettingNames));
    let Semantics = [(set type:$dst, !setdagop(operands, op))];
    let Format = "{at}, 0, 1, 2, 3, {dx}, {dy}, {dz}, 0, 1, 2, 3, {resource}, {sampler}, {nx}, {ny}, {nz}, {nw}";
  }

  def : Pat<!setdagop(!con((ops $at), Settings<imm>.Operands), op), !setdagop(operands, !cast<Instruction>(NAME))>;
}

defm TEX_SAMPLE              : Texture<"tex",  v4f32>;
defm TEX_SAMPLE_C            : Texture<"texc", v4f32>;
defm TEX_SAMPLE_L            : Texture<"txl",  v4f32>;
defm TEX_SAMPLE_C_L          : Texture<"txlc", v4f32>;
defm TEX_SAMPLE_LB           : Texture<"txb",  v4f32>;
defm TEX_SAMPLE_C_LB         : Texture<"txbc", v4f32>;
defm TEX_LD                  : Texture<"txf",  v4i32>;
defm TEX_GET_TEXTURE_RESINFO : Texture<"txq",  v4i32>;
defm TEX_GET_GRADIENTS_H     : Texture<"ddx",  v4f32>;
defm TEX_GET_GRADIENTS_V     : Texture<"ddy",  v4f32>;

//===- Discarding a pixel ---------------------------------------------------------------------===//

def discard_if : SDNode<"discard_if", SDTypeProfile<0, 1, [SDTCisVT<0, i1>]>, [SDNPHasChain]>;

def kill : External<"kill", 0, [f32], [SDNPHasChain]> {
  let Operands = (ops $x);
  let Semantics = (discard_if (setolt $x, "0.0"));
}

// Its write is masked.
def KILLGT : Alu<2, NegAbsSource, i32, (any_word)> {
  let Semantics = [(discard_if (setogt $a, $b)), (set i32:$dst, (any_word))];
  let Format = AluFormat<2, NegAbsSource, "0", write = "0">.Text;
}

def : Pat<(kill $x), (KILLGT (f32 "0.0"), $x)>;

//===- Dot products ---------------------------------------------------------------------------===//

def sum_of_products : PatFrag<(ops $ax, $bx, $ay, $by, $az, $bz, $aw, $bw),
                              (fadd (fadd (fadd (legacy_product $aw, $bw), (legacy_product $az, $bz)),
                                          (legacy_product $ay, $by)),
                                    (legacy_product $ax, $bx))>;

// Each slot multiplies its own channel.
def DOT_4 : Instruction {
  let OutOperandList = (outs R600_Reg32:$dst);
  let InOperandList = (ins R600_TReg32_X:$ax, R600_TReg32_X:$bx, R600_TReg32_Y:$ay, R600_TReg32_Y:$by,
                           R600_TReg32_Z:$az, R600_TReg32_Z:$bz, R600_TReg32_W:$aw, R600_TReg32_W:$bw);
  let Semantics = [(set f32:$dst, (sum_of_products f32:$ax, f32:$bx, f32:$ay, f32:$by,
                                                   f32:$az, f32:$bz, f32:$aw, f32:$bw))];
  let Format = !interleave(!foreach(channel, ["x", "y", "z", "w"],
                                    "0, 0, 1, 0, 0, 0, {a" # channel # "}, 0, 0, 0, -1, {b" # channel
                                    # "}, 0, 0, 0, -1, $pred_sel_off, "), "") # "0, 0";
}

class Interleaved<SDPatternOperator op> : PatFrag<(ops v4f32:$a, v4f32:$b),
    (op (extractelt $a, 0), (extractelt $b, 0), (extractelt $a, 1), (extractelt $b, 1),
        (extractelt $a, 2), (extractelt $b, 2), (extractelt $a, 3), (extractelt $b, 3))>;

def dot4 : Intrinsic<"dot4", "llvm.r600.dot4", [f32, v4f32, v4f32], (Interleaved<sum_of_products> $a, $b)>;

def dot4_lanes : SDNode<"dot4_lanes", SDTypeProfile<1, 8, !foreach(n, !range(9), SDTCisVT<n, f32>)>> {
  let Operands = (ops $ax, $bx, $ay, $by, $az, $bz, $aw, $bw);
  let Semantics = (sum_of_products $ax, $bx, $ay, $by, $az, $bz, $aw, $bw);
}

def : Expand<(dot4 $a, $b), (Interleaved<dot4_lanes> $a, $b)>;
def : Pat<(dot4_lanes $ax, $bx, $ay, $by, $az, $bz, $aw, $bw), (DOT_4 $ax, $bx, $ay, $by, $az, $bz, $aw, $bw)>;

//===- Cube maps ------------------------------------------------------------------------------===//

// The coordinates t and s on the face, twice the major axis, and the number of the face.
def cube_face : PatFrag<(ops f32:$major, $t, $s, $positive_face),
                        (v4f32 (build_vector $t, $s, (fadd $major, $major),
                                             (select (setolt $major, "0.0"), (fadd $positive_face, "1.0"),
                                                                             $positive_face)))>;

def cube_map : PatFrag<(ops v4f32:$direction),
    (seq (extractelt $direction, 0):$x, (extractelt $direction, 1):$y, (extractelt $direction, 2):$z,
         (select (and (setoge (fabs $z), (fabs $x)), (setoge (fabs $z), (fabs $y))),
                 (cube_face $z, (fneg $y), (negated_if (setolt $z, "0.0"), $x), "4.0"),
         (select (setoge (fabs $y), (fabs $x)),
                 (cube_face $y, (negated_if (setolt $y, "0.0"), $z), $x, "2.0"),
                 (cube_face $x, (fneg $y), (negated_if (setolt $x, "0.0"), (fneg $z)), "0.0"))))>;

def cube : Intrinsic<"cube", "llvm.r600.cube", [v4f32, v4f32], (cube_map $a)>;

foreach encoding = Renumbered in
  def CUBE # encoding.Suffix # _pseudo : Instruction {
    let Requires = encoding.Requires;
    let Unless = encoding.Unless;
    let OutOperandList = (outs R600_Reg128:$dst);
    let InOperandList = (ins R600_Reg128:$direction);
    let Semantics = [(set v4f32:$dst, (cube_map v4f32:$direction))];
    let Format = "{direction}";
  }

defm : Unary<cube, v4f32, [CUBE_r600_pseudo, CUBE_eg_pseudo]>;
