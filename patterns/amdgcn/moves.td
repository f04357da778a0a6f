// Constants, copies between the register files, and tuples.

def S_MOV_B32 : Gcn<(outs SReg32:$d), (ins i32imm:$a), "{d:def} = S_MOV_B32 {a}", [(set $d, $a)]>;
def S_MOV_B64 : Gcn<(outs SReg64:$d), (ins i64imm:$a), "{d:def} = S_MOV_B64_IMM_PSEUDO {a}", [(set $d, $a)]>;
def V_MOV_B32 : Gcn<(outs VReg32:$d), (ins i32imm:$a), "{d:def} = V_MOV_B32_e32 {a}{InLanes}", [(set $d, $a)]>;
def MASK_MOV  : Gcn<(outs Mask:$d), (ins i1imm:$a), "{d:def} = S_MOV_{Wave} {a?-1|0}", [(set $d, $a)]>;

def Short : TypeSet<[f16, bf16]>;
def short_bits : Of1<(zext32 (i16 (bitconvert $x)))>;

def : Pat<(i1 imm:$c),    (MASK_MOV $c)>;
def : Pat<(i32 imm:$c),   (S_MOV_B32 $c)>;
def : Pat<(f32 imm:$c),   (S_MOV_B32 (bitconvert $c))>;
def : Pat<(Short imm:$c), (S_MOV_B32 (short_bits $c))>;
def : Pat<(i64 imm:$c),   (S_MOV_B64 $c)>;
def : Pat<(f64 imm:$c),   (S_MOV_B64 (bitconvert $c))>;

foreach registers = [VReg32, VReg64, VReg128, VReg256] in
  def : Pat<(registers (bitconvert registers:$x)), (results $x)>;

def Held : TypeSet<[i1, v3i32, v8i32, v8f32] # WordTypes # LongTypes # QuadTypes>;
def : Pat<(freeze Held:$x), (results $x)>;

foreach registers = [MergedMask, SReg32, SReg64, VReg96, SReg128, VReg256] in
  foreach type = registers.RegTypes in
    def IMPLICIT_DEF_ # type.Name : Gcn<(outs registers:$d), (ins), "{d:def} = IMPLICIT_DEF", []> {
      let Pattern = [(set type:$d, (any_value))];
    }

//===- Between the files -----------------------------------------------------------------------===//

class Move<RegisterClass from, RegisterClass to, string mir> : Gcn<(outs to:$d), (ins from:$a), mir, [(set $d, $a)]>;

// The class of so many vector registers, and its name in MIR.
class VectorsOf<int count> {
  RegisterClass Registers = !cast<RegisterClass>("VReg" # !mul(32, count));
  string Class = Registers.AsmName # !if(!eq(count, 1), "", "{Aligned}");
}

// Lines that apply `opcode` to each word of `source`. `result` gets the class `whole`, and its words the class `word`.
class WordByWord<int count, string result, string whole, string word, string opcode, string source, string rest> {
  defvar parts = !range(count);
  string Text = !if(!eq(count, 1), result # ":" # word # " = " # opcode # " " # source # rest,
      !interleave(!foreach(n, parts, result # "_" # n # ":" # word # " = " # opcode # " " # source # ".sub" # n # rest # "{Then}"), "") #
      result # ":" # whole # " = REG_SEQUENCE " # !interleave(!foreach(n, parts, result # "_" # n # ", %subreg.sub" # n), ", "));
}

// A uniform value is the same in the first active lane as in any other.
class FirstLanes<int count, string result = "{d}">
    : WordByWord<count, result, "sgpr_" # !mul(32, count), "sgpr_32", "V_READFIRSTLANE_B32", "{a}", "{InLanes}">;

foreach count = [1, 2, 4] in {
  defvar width = !mul(32, count);
  defvar scalars = !cast<RegisterClass>("SReg" # width);
  defvar vectors = !cast<RegisterClass>("VReg" # width);
  def BROADCAST_B # width : Move<scalars, vectors, "{d:def} = COPY {a}">;
  def FIRST_LANE_B # width : Move<vectors, scalars, FirstLanes<count>.Text>;
  def : Copy<scalars, vectors, !cast<Instruction>("BROADCAST_B" # width)>;
  def : Copy<vectors, scalars, !cast<Instruction>("FIRST_LANE_B" # width)>;
}

// The bits of inactive lanes in a mask are unspecified.
def MASK_OF_SCC : Move<InSCC, Mask, "{d:def} = S_CSELECT_{Wave} -1, 0, implicit $scc">;
def SCC_OF_MASK : Move<Mask, InSCC, "dead {Vcc} = S_AND_{Wave} {a}, {Exec}, implicit-def $scc">;
def : Copy<InSCC, Mask, MASK_OF_SCC>;
def : Copy<Mask, InSCC, SCC_OF_MASK>;

//===- Tuples ----------------------------------------------------------------------------------===//

// The scalar unit wins wherever a rule's operands are in its registers.
defvar PreferScalar = 20;

multiclass Lanes<RegisterTuples tuple, Types vector> {
  defvar names = !foreach(n, !range(tuple.Indices), "x" # n);
  def : Pat<(vector !dag(build_vector, ?, names)), !dag(REG_SEQUENCE<tuple>, ?, names)>;
  foreach n = !range(tuple.Indices) in
    def : Pat<(extractelt vector:$v, n), (EXTRACT_SUBREG<tuple, !cast<SubRegIndex>("sub" # n)> $v)>;
}

multiclass Halves<RegisterTuples tuple> : Lanes<tuple, v2i32> {
  def : Pat<(build_pair i32:$low, $high), (REG_SEQUENCE<tuple> $low, $high)>;
  def : Pat<(lo32 i64:$x),                (EXTRACT_SUBREG<tuple, sub0> $x)>;
  def : Pat<(hi32 i64:$x),                (EXTRACT_SUBREG<tuple, sub1> $x)>;
}

defm : Halves<VReg64>, Lanes<VReg96, v3i32>, Lanes<VReg128, Quad>, Lanes<VReg256, TypeSet<[v8i32, v8f32]>>;
let AddedComplexity = PreferScalar in
  defm : Halves<SReg64>, Lanes<SReg128, Quad>;

def : Combine<(lo32 (bitconvert (v2i32 (build_vector $low, $_high)))), (results $low)>;
def : Combine<(hi32 (bitconvert (v2i32 (build_vector $_low, $high)))), (results $high)>;

//===- 16-bit floats: no register holds an `i16` -----------------------------------------------===//

def half_of_word : Step<[f16, i32], (ops $x), (bitconvert (i16 (trunc $x)))>;
def word_of_half : Step<[i32, f16], (ops $x), (anyext (half_bits $x))>;

def : Pat<(half_of_word $x), (results $x)>;
def : Pat<(word_of_half $x), (results $x)>;

def : Expand<(f16 (bitconvert i16:$x)),  (half_of_word (any32 $x))>;
def : Expand<(bf16 (bitconvert i16:$x)), (bitconvert (half_of_word (any32 $x)))>;
def : Expand<(half_bits $x),             (trunc (word_of_half $x))>;
def : Expand<(bfloat_bits $x),           (trunc (word_of_half (bitconvert $x)))>;

def : Combine<(word_of_half (half_of_word $x)),               (results $x)>;
def : Combine<(half_of_word (word_of_half $x)),               (results $x)>;
def : Combine<(half_of_word (and $x, 0xffff)),                (half_of_word $x)>;
def : Combine<(f16 (bitconvert (bf16 (bitconvert f16:$x)))),  (results $x)>;
def : Combine<(bf16 (bitconvert (f16 (bitconvert bf16:$x)))), (results $x)>;
