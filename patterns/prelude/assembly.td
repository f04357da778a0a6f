// Inline assembly. A statement becomes an `AsmInput` for each value that it reads, `inline_asm`, and an
// `AsmOutput` for each value that it gives. The values wait in temporaries, which each function numbers.
#ifndef DAGSEL_ASSEMBLY_TD
#define DAGSEL_ASSEMBLY_TD

include "dagsel-machine.td"

// `(input imm:$temporary, $value)` and `(output imm:$temporary)`. Define a pair for each register bank.
// A value is an `i32`, an `i64` or a vector of `i32`, whatever type the statement gives it.
class AsmInput  : SDNode<NAME, SDTypeProfile<0, 2, [SDTCisVT<0, i32>]>, [SDNPHasChain]>;
class AsmOutput : SDNode<NAME, SDTypeProfile<1, 1, [SDTCisVT<1, i32>]>, [SDNPHasChain]>;

// `(inline_asm imm:$n)`. A template finds the statement as `{assembly n}`.
def inline_asm : SDNode<"inline_asm", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>, [SDNPHasChain]> {
  let Symbol = "dagsel.inline_asm";
}

// A letter that asks for any register of some kind. Templates call that kind `name`.
// If an operand offers several letters, the one whose record comes last wins.
class AsmConstraint<string letters, string name, AsmInput input, AsmOutput output> : MachineProperty {
  string Code = letters;
  string Name = name;
  AsmInput Input = input;
  AsmOutput Output = output;
}

// `count` registers of `width` bits each, written as `{v7}` or `{v[4:7]}`, where `letters` is the part before the
// numbers. With a `count` of 0, one register without a number, such as `{vcc}`.
class AsmRegister<string letters, string name, int width, int count, AsmInput input, AsmOutput output>
    : AsmConstraint<letters, name, input, output> {
  int RegisterBits = width;
  int RegisterCount = count;
}

// A register that a statement can only clobber.
class AsmClobber<string letters, string name> : AsmRegister<letters, name, 0, 0, ?, ?>;

#endif
