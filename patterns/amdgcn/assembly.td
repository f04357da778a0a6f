// Inline assembly, as LLVM's `INLINEASM`. Its temporaries are virtual registers such as `%asm3`.
include "prelude/assembly.td"

def asm_vector_input  : AsmInput;
def asm_vector_output : AsmOutput;
def asm_scalar_input  : AsmInput;
def asm_scalar_output : AsmOutput;

class VectorRegister<string letters, string name> : AsmRegister<letters, name, 32, asm_vector_input, asm_vector_output>;
class ScalarRegister<string letters, string name = letters, int width = 32> : AsmRegister<letters, name, width, asm_scalar_input, asm_scalar_output>;

def : AsmConstraint<"v", "vgpr", asm_vector_input, asm_vector_output>;
def : VectorRegister<"v", "vgpr">;

let Requires = [CDNA] in {
  def : AsmConstraint<"a", "agpr", asm_vector_input, asm_vector_output>;
  def : VectorRegister<"a", "agpr">;
}

foreach letter = ["s", "r"] in
  def : AsmConstraint<letter, "sgpr", asm_scalar_input, asm_scalar_output>;
def : ScalarRegister<"s", "sgpr">;
def : ScalarRegister<"vcc", "vcc", 64>;
foreach name = ["m0", "vcc_lo", "vcc_hi"] in
  def : ScalarRegister<name>;

foreach name = ["scc", "cc"] in
  def : AsmClobber<name, "scc">;
foreach name = ["exec", "exec_lo", "exec_hi"] in
  def : AsmClobber<name, name>;

//===- Into and out of the temporaries ---------------------------------------------------------===//

class HandOver<AsmInput input, RegisterClass registers, string mir = "%asm{n}:" # registers.AsmName # " = COPY {a}">
    : Gcn<(outs), (ins i32imm:$n, registers:$a), mir, []> {
  let Pattern = [(input imm:$n, $a)];
}
class Fetch<AsmOutput output, RegisterClass registers> : Gcn<(outs registers:$d), (ins i32imm:$n), "{d:def} = COPY %asm{n}", []> {
  let Pattern = [(set $d, (output imm:$n))];
}

foreach width = [32, 64, 96, 128, 256] in {
  defvar vectors = !cast<RegisterClass>("VReg" # width);
  def ASM_IN_V # width  : HandOver<asm_vector_input, vectors, "%asm{n}:" # vectors.AsmName # !if(!eq(width, 32), "", "{Aligned}") # " = COPY {a}">;
  def ASM_OUT_V # width : Fetch<asm_vector_output, vectors>;
}

// The constraint promises that the value is the same in all lanes, even if it is in vector registers.
foreach width = [32, 64, 128] in {
  let AddedComplexity = PreferScalar in
    def ASM_IN_S # width : HandOver<asm_scalar_input, !cast<RegisterClass>("SReg" # width)>;
  def ASM_IN_FIRST_LANE # width : HandOver<asm_scalar_input, !cast<RegisterClass>("VReg" # width), FirstLanes<!div(width, 32), "%asm{n}">.Text>;
}

def ASM_OUT_S32 : Fetch<asm_scalar_output, SReg32>;

// `mask-branches` keeps a scalar result past a divergent loop only word by word.
def asm_scalar_word : SDNode<"asm_scalar_word", SDTFixed<1, [i32, i32, i32]>, [SDNPHasChain]>;
def ASM_OUT_WORD : Gcn<(outs SReg32:$d), (ins i32imm:$n, i32imm:$word), "{d:def} = COPY %asm{n}.sub{word}", []> {
  let Pattern = [(set $d, (asm_scalar_word imm:$n, imm:$word))];
}

class AsmWords<SDNode join, int count> {
  dag Value = !dag(join, !foreach(word, !range(count), (asm_scalar_word $n, word)), ?);
}
def : Expand<(i64 (asm_scalar_output $n)),   AsmWords<build_pair, 2>.Value>;
def : Expand<(v4i32 (asm_scalar_output $n)), AsmWords<build_vector, 4>.Value>;

def : Unsupported<"a scalar operand of inline assembly has 32, 64 or 128 bits"> {
  let Operations = [asm_scalar_input, asm_scalar_output];
}

//===- The statement ---------------------------------------------------------------------------===//

// `mir.td` has the templates for its operands.
def INLINEASM : Gcn<(outs), (ins i32imm:$n),
                    "{assembly n*{constraints*{kind=input?{AsmLoad}}{kind=tied?{AsmLoad}}}"
                    "INLINEASM &{text:llvm}, {AsmEffects}{constraints*, {AsmOperand}}"
                    "{constraints*{kind=output?{is_fixed?{Then}%asm{number}:{AsmClass} = COPY {AsmFixed}}}}}", []> {
  let Pattern = [(inline_asm imm:$n)];
  let Defs = [SCC];
}
