// Enough of RV32I to run sum.c. docs/new-target.md builds this file step by step.
include "dagsel-machine.td"

def RV32 : Target<"rv32">;
def : Processor<"rv32i", []>;

// x0 always reads as zero.
def X0 : Register<i32, (i32 0)>;
foreach n = 1...31 in
  def X#n : Register<i32>;

defvar X = !foreach(n, !range(32), !cast<Register>("X" # n));
def GPR : RegisterClass<[i32], X>;

class Inst<dag outputs, dag inputs, dag meaning> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Semantics = [meaning];
  string MirFormat = "";
}

// An immediate has 12 bits, and is sign-extended.
def low12  : PatFrag<(ops $x), (sra (shl $x, 20), 20)>;
def simm12 : ImmLeaf<i32, (seteq $imm, (low12 $imm))>;

def ADD  : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),    (set $rd, (add $rs1, $rs2))>;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$rs1, i32imm:$imm), (set $rd, (add $rs1, (low12 $imm)))>;
def LUI  : Inst<(outs GPR:$rd), (ins i32imm:$imm),           (set $rd, (shl $imm, 12))>;

def : Pat<(add i32:$a, $b),        (ADD $a, $b)>;
def : Pat<(add i32:$a, simm12:$c), (ADDI $a, $c)>;
def : Pat<(i32 simm12:$c),         (ADDI X0, $c)>;
def : Pat<(i32 imm:$c),            (ADDI (LUI (srl (add $c, 0x800), 12)), (low12 $c))>;

def : Memory<Generic> {
  let Includes = [Global, Constant, Private];
  let Pointer = i32;
  let Number = 0;
}

def LW : Inst<(outs GPR:$rd), (ins GPR:$rs1, i32imm:$imm),
              (set $rd, (With<load, [Generic]> (add $rs1, (low12 $imm))))>;
def : Pat<(i32 (With<load, [Generic]> i32:$p)), (LW $p, 0)>;

// llc expands this into a `lui` and an `addi`, each with half of the address.
def PseudoMovAddr : Inst<(outs GPR:$rd), (ins i32imm:$symbol), (set $rd, $symbol)> {
  let Format = "la {rd}, {symbol}";
  let MirFormat = "target-flags(riscv-hi) {symbol}, target-flags(riscv-lo) {symbol}";
}
def : Pat<(i32 global_address:$g), (PseudoMovAddr $g)>;

def PseudoBR : Inst<(outs), (ins brtarget:$target), (br $target)> { let Format = "j {target}"; }
def BEQ : Inst<(outs), (ins GPR:$rs1, GPR:$rs2, brtarget:$target), (br_if (seteq $rs1, $rs2), $target)>;

def : Pat<(br bb:$target), (PseudoBR $target)>;
def : Pat<(brcond (seteq i32:$a, $b), bb:$taken, bb:$other), (seq (BEQ $a, $b, $taken), (PseudoBR $other))>;

def : CallingConv<[CCIfType<[i32], CCAssignToReg<X[10...17]>>],
                  [CCIfType<[i32], CCAssignToReg<X[10...11]>>]> {
  let StackPointer = X2;
  let CalleeSaved = X[8, 9, 18...27];
}

def PseudoRET : Inst<(outs), (ins), (ret)> { let Format = "ret"; }
def : Pat<(ret), (PseudoRET)>;

// llc replaces these two when it lays out the frame.
let Defs = [X2], Uses = [X2], MirFormat = "{bytes}, 0" in {
  def ADJCALLSTACKDOWN : Inst<(outs), (ins i32imm:$bytes), (callseq_start $bytes)>;
  def ADJCALLSTACKUP   : Inst<(outs), (ins i32imm:$bytes), (callseq_end $bytes)>;
}

// The return address goes into x1. The mask names the registers that the callee preserves.
let Defs = [X1], Uses = [X2] in
  def PseudoCALL : Inst<(outs), (ins), (call_direct)> {
    let Format = "call {callee}";
    let MirFormat = "target-flags(riscv-call) @{callee:llvm}, csr_ilp32_lp64";
  }

def : Pat<(callseq_start imm:$bytes), (ADJCALLSTACKDOWN $bytes)>;
def : Pat<(callseq_end imm:$bytes),   (ADJCALLSTACKUP $bytes)>;
def : Pat<(call_direct),              (PseudoCALL)>;

def : MirSyntax<"riscv32">;

def : Covers<[imm, add], [i32]>;
