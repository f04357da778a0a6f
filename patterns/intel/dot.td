// Dot products of bytes.

multiclass DotProduct<bit signed, bit second_signed = signed> {
  defvar onto_a = (DotOnto<signed, second_signed> $a, $b, $c);
  defvar alone = (DotAlone<signed, second_signed> $b, $c);
  defvar sum = !if(signed, "d", "ud");

  def NAME : Alu<"dp4a", [sum], Dword, [Dword, Dword, Dword], onto_a> {
    let Requires = [HasDp4a];
    let Format = "dp4a {exec} {dst:" # sum # "} {a:" # sum # "} {b:" # sum # "} {c:" # !if(second_signed, "d", "ud") # "}";
  }
  defvar instruction = !cast<Instruction>(NAME);

  def : Pat<onto_a,          (instruction $a, $b, $c)>;
  def : Pat<(add alone, $a), (instruction $a, $b, $c)>;
  def : Pat<alone,           (instruction (MOV (i32 0)), $b, $c)>;
}

defm DP4A_D    : DotProduct<true>;
defm DP4A_UD   : DotProduct<false>;
defm DP4A_D_UD : DotProduct<true, false>;

//===- A row of a matrix product ---------------------------------------------------------------===//

// Each lane adds to `$a` the dot product of a row of 32 bytes and its own column `$b`. The row
// consists of the `$c` dwords of lanes 0 to 7.
multiclass Systolic<string name, string precision, bit signed> {
  def _op : IntelOp<name, [i32], [i32, v8i32, i32], SDNPReads> {
    let Operands = (ops $a, $b, $c);
    let Semantics = !foldl((i32 $a), !range(8), sum, k, (DotOnto<signed> sum, (extractelt $b, k), (shuffle $c, k)));
  }
  defvar op = !cast<SDNode>(NAME # "_op");

  // The systolic array has one lane for each dword of a register: 8, or 16 with 64-byte registers.
  foreach lanes = [8, 16] in
    def _ # lanes : Instruction {
      let Requires = !if(!eq(lanes, 8), [HasDpas], [HasDpas, HasWideRegisters]);
      let Unless = !if(!eq(lanes, 8), [HasWideRegisters], []<Feature>);
      let OutOperandList = (outs Dword:$dst);
      let InOperandList = (ins Dword:$a, Dwords8:$b, Dword:$c);
      let Pattern = [(set $dst, (op $a, $b, $c))];
      let Format = "dpas." # precision # "." # precision # ".8.1 {exec " # lanes # "} "
                   "{dst:raw d} {a:raw d} {b:raw d} {c:all d}(0,0)";
    }
}

defm DPAS_D  : Systolic<"sdpas", "s8", true>;
defm DPAS_UD : Systolic<"udpas", "u8", false>;
