// Branches, jump tables, calls and returns.

def J : Inst<"PseudoBR", (outs), (ins brtarget:$target), [(br $target)]> { let Format = "j {target}"; }
def : Pat<(br bb:$target), (J $target)>;

def RET : Inst<"PseudoRET", (outs), (ins), [(ret)]> { let Format = "ret"; }
def : Pat<(ret), (RET)>;

def trap : SDNode<"trap", SDTNone, [SDNPHasChain]> { let Symbol = "llvm.trap"; }
def UNIMP : Inst<"UNIMP", (outs), (ins), [(trap)]>;
def : Pat<(trap), (UNIMP)>;

def : SwitchLowering { let MinJumpTableEntries = 5; }

foreach base = Bases in {
  defvar N = base.Bits;
  defvar XLen = base.Type;

  foreach entry = [["BEQ", "seteq"], ["BNE", "setne"], ["BLT", "setlt"], ["BGE", "setge"],
                   ["BLTU", "setult"], ["BGEU", "setuge"]] in
    def entry[0] # N : Inst<entry[0], (outs), (ins base.GPR:$rs1, base.GPR:$rs2, brtarget:$target),
                            [(br_if (!cast<SDNode>(entry[1]) $rs1, $rs2), $target)]>;

  // Each entry has a condition, the branch that tests it, and that branch's operands.
  foreach entry = [(ops (seteq XLen:$a, $b),  "BEQ",  (ops $a, $b)), (ops (setne XLen:$a, $b),  "BNE",  (ops $a, $b)),
                   (ops (setgt XLen:$a, $b),  "BLT",  (ops $b, $a)), (ops (setge XLen:$a, $b),  "BGE",  (ops $a, $b)),
                   (ops (setugt XLen:$a, $b), "BLTU", (ops $b, $a)), (ops (setuge XLen:$a, $b), "BGEU", (ops $a, $b)),
                   (ops (i1 $a), "BNE", (ops $a, base.Zero)), (ops (not i1:$a), "BEQ", (ops $a, base.Zero))] in {
    defvar branch = Of<!getdagarg<string>(entry, 1), base>.I;
    def : Pat<(brcond !getdagarg<dag>(entry, 0), bb:$taken, bb:$other),
              (seq !setdagop(!con(!getdagarg<dag>(entry, 2), (ops $taken)), branch), (J $other))>;
  }

  // x1 and x5 hint at a return, so a jump through a register uses neither.
  def JumpRegister#N : RegisterClass<[XLen], !foreach(n, !range(6, 32), base.X[n])> {
    let Requires = base.Requires;
    let Unless = base.Unless;
    let Bank = IntegerBank;
    let AsmName = "gprjalr";
  }
  defvar JumpRegister = !cast<RegisterClass>("JumpRegister" # N);
  defvar RA = base.X[1];
  defvar SP = base.X[2];

  def JR#N : Inst<"PseudoBRIND", (outs), (ins JumpRegister:$address), [(brind $address)]> {
    let Format = "jr {address}";
    let MirFormat = "{address}, 0";
  }
  def TABLE#N : Computes<"PseudoMovAddr", base.GPR, (ins i32imm:$table), (jump_table $table)> {
    let Format = "lla {rd}, .LJTI{function_number}_{table}";
    let MirFormat = "target-flags(riscv-hi) %jump-table.{table}, target-flags(riscv-lo) %jump-table.{table}";
    let Cost = 2;
  }

  // llc replaces these two when it lays out the frame.
  let Requires = base.Requires, Unless = base.Unless, Defs = [SP], Uses = [SP], MirFormat = "{bytes}, 0" in {
    def ADJCALLSTACKDOWN#N : Inst<"ADJCALLSTACKDOWN", (outs), (ins i32imm:$bytes), [(callseq_start $bytes)]>;
    def ADJCALLSTACKUP#N : Inst<"ADJCALLSTACKUP", (outs), (ins i32imm:$bytes), [(callseq_end $bytes)]>;
  }

  // In MIR, a mask lists the registers that a call preserves.
  let Requires = base.Requires, Unless = base.Unless, Defs = [RA], Uses = [SP] in {
    def CALL#N : Inst<"PseudoCALL", (outs), (ins), [(call_direct)]> {
      let Format = "call {callee:asm}";
      let MirFormat = "target-flags(riscv-call) @{callee:llvm}, csr_{convention}";
    }
    def JALR#N : Inst<"PseudoCALLIndirect", (outs), (ins JumpRegister:$address), [(call_indirect $address)]> {
      let Format = "jalr {address}";
      let MirFormat = "{address}, csr_{convention}";
    }
  }

  def : Pat<(brind XLen:$address),          (Of<"JR", base>.I $address)>;
  def : Pat<(XLen (jump_table imm:$table)), (Of<"TABLE", base>.I $table)>;
  def : Pat<(callseq_start imm:$bytes),     (Of<"ADJCALLSTACKDOWN", base>.I $bytes)>;
  def : Pat<(callseq_end imm:$bytes),       (Of<"ADJCALLSTACKUP", base>.I $bytes)>;
  def : Pat<(call_direct),                  (Of<"CALL", base>.I)>;
  def : Pat<(call_indirect XLen:$address),  (Of<"JALR", base>.I $address)>;
}
