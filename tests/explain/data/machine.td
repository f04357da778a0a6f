// A machine with a uniform bank, a flag, a select that branches, and a library call.
include "dagsel-machine.td"

def : Target<"machine">;
def : Processor<"machine", []>;

def Scalars : RegisterBank { let Uniform = true; }
def Vectors : RegisterBank;

foreach name = ["V0", "V1", "SP"] in
  def name : Register<i32>;
def FLAG : Register<i1>;
def VGPR : RegisterClass<[i32]> { let Bank = Vectors; }
def SGPR : RegisterClass<[i32]> { let Bank = Scalars; }
def CCR  : RegisterClass<[i1], [FLAG]>;

class Selects<dag outputs, dag inputs, dag pattern> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Pattern = [pattern];
}
class Computes<RegisterClass result, dag inputs, dag meaning>
    : Selects<(outs result:$dst), inputs, (set $dst, meaning)>;

def S_MOV : Computes<SGPR, (ins i32imm:$c), (i32 imm:$c)>;
def S_XOR : Computes<SGPR, (ins SGPR:$a, SGPR:$b), (xor $a, $b)> { let AddedComplexity = 1; }
def V_XOR : Computes<VGPR, (ins VGPR:$a, VGPR:$b), (xor $a, $b)> { let Defs = [FLAG]; }
def V_CMP : Computes<CCR, (ins VGPR:$a, VGPR:$b), (setult $a, $b)>;
def V_SEL : Computes<VGPR, (ins CCR:$c, VGPR:$a, VGPR:$b), (select $c, $a, $b)> { let ExpandsToBranch = true; }
def V_BIT : Computes<VGPR, (ins CCR:$c), (zext $c)>;
def V_MOV : Instruction {
  let OutOperandList = (outs VGPR:$dst);
  let InOperandList = (ins SGPR:$x);
  let Semantics = [(set $dst, $x)];
}
def V_READ : Instruction {
  let OutOperandList = (outs SGPR:$dst);
  let InOperandList = (ins VGPR:$x);
  let Semantics = [(set $dst, $x)];
}
def : Copy<SGPR, VGPR, V_MOV>;
def : Copy<VGPR, SGPR, V_READ>;

def BEGIN : Selects<(outs), (ins i32imm:$bytes), (callseq_start imm:$bytes)>;
def END   : Selects<(outs), (ins i32imm:$bytes), (callseq_end imm:$bytes)>;
def CALL  : Selects<(outs), (ins), (call_direct)>;

def : CallingConv<[CCPromoteToType<i32>, CCAssignToReg<[V0, V1]>], [CCAssignToReg<[V0]>]> { let StackPointer = SP; }

// The second rule applies only once the call has been lowered, which widens the operand.
def Mask : LibraryCall<"mask", [i32, i1], (ops $x), (sub 0, (zext $x))>;
def : Expand<(i32 (sext i1:$x)), (Mask $x)>;
def : Expand<(i32 (anyext i1:$x)), (zext $x)>;
