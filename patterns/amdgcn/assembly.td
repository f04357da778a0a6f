// Inline assembly, as LLVM's `INLINEASM`. Its temporaries are virtual registers such as `%asm3`.
include "prelude/assembly.td"

def asm_vector_input  : AsmInput;
def asm_vector_output : AsmOutput;
def asm_scalar_input  : AsmInput;
def asm_scalar_output : AsmOutput;

class VectorRegisters<string letter, string name> : AsmRegister<letter, name, 32, 256, asm_vector_input, asm_vector_output>;
class SpecialRegister<string name, int width> : AsmRegister<name, name, width, 0, asm_scalar_input, asm_scalar_output>;

foreach letter = ["s", "r"] in
  def : AsmConstraint<letter, "sgpr", asm_scalar_input, asm_scalar_output>;
def : AsmRegister<"s", "sgpr", 32, 106, asm_scalar_input, asm_scalar_output>;

let Requires = [CDNA] in {
  def : AsmConstraint<"a", "agpr", asm_vector_input, asm_vector_output>;
  def : VectorRegisters<"a", "agpr">;
}

// This comes last, because an operand that offers `v` beside `s` may differ between lanes.
def : AsmConstraint<"v", "vgpr", asm_vector_input, asm_vector_output>;
def : VectorRegisters<"v", "vgpr">;

def : SpecialRegister<"m0", 32>;
foreach mask = ["vcc", "exec"] in {
  def : SpecialRegister<mask, 64>;
  foreach half = ["_lo", "_hi"] in
    def : SpecialRegister<mask # half, 32>;
}
foreach name = ["scc", "cc"] in
  def : AsmClobber<name, "scc">;

//===- Into and out of the temporaries ---------------------------------------------------------===//

class HandOver<AsmInput input, RegisterClass registers, string mir> : Gcn<(outs), (ins i32imm:$n, registers:$a), mir, []> {
  let Pattern = [(input imm:$n, $a)];
}
class Fetch<AsmOutput output, RegisterClass registers> : Gcn<(outs registers:$d), (ins i32imm:$n), "{d:def} = COPY %asm{n}", []> {
  let Pattern = [(set $d, (output imm:$n))];
}

foreach count = [1, 2, 3, 4, 8] in {
  defvar vectors = VectorsOf<count>;
  def ASM_IN_V # count  : HandOver<asm_vector_input, vectors.Registers, "%asm{n}:" # vectors.Class # " = COPY {a}">;
  def ASM_OUT_V # count : Fetch<asm_vector_output, vectors.Registers>;
}

foreach count = [1, 2, 4] in {
  defvar scalars = !cast<RegisterClass>("SReg" # !mul(32, count));
  let AddedComplexity = PreferScalar in
    def ASM_IN_S # count : HandOver<asm_scalar_input, scalars, "%asm{n}:" # scalars.AsmName # " = COPY {a}">;
  def ASM_OUT_S # count : Fetch<asm_scalar_output, scalars>;

  // The constraint promises that the value is the same in all lanes, even if it is in vector registers.
  def ASM_IN_FIRST_LANE # count : HandOver<asm_scalar_input, VectorsOf<count>.Registers, FirstLanes<count, "%asm{n}">.Text>;
}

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
