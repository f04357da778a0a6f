// A thread's architecture registers, which the hardware updates. They cannot be simulated.

class ThreadOp<string name, list<ValueType> outputs, list<ValueType> inputs = []>
    : IntelOp<name, outputs, inputs, [SDNPHasChain]>;

def read_state : ThreadOp<"read_state", [i32], [i32]>; // one of the four dwords of `sr0`
def timestamp  : ThreadOp<"timestamp", [i32]>;         // the low dword of the cycle count
def wait       : ThreadOp<"wait", []>;                 // waits for the threads that this one depends on

// Raises the software exception.
def trap : IntelOp<"trap", [], [], [SDNPHasChain, SDNPPerLane]> { let Symbol = "llvm.trap"; }

def TRAP : Instruction {
  let Pattern = [(trap)];
  let Format = "or {exec scalar} %cr0(0,1)<1> %cr0(0,1)<0;1,0> 0x20000000:ud";
}

def READ_STATE : Instruction {
  let OutOperandList = (outs Dword:$dst);
  let InOperandList = (ins i32imm:$index);
  let Semantics = [(set $dst, (read_state $index))];
  let Format = "mov {exec} {dst:ud} %sr0(0,{index})<0;1,0>";
}
def : PatIf<(read_state imm:$index), (READ_STATE $index), (setult $index, 4)>;

def TIMESTAMP : Instruction {
  let OutOperandList = (outs Dword:$dst);
  let Pattern = [(set $dst, (timestamp))];
  let Format = "mov {exec} {dst:ud} %tsc(0,0)<0;1,0>";
}

def WAIT : Instruction {
  let Pattern = [(wait)];
  let Format = "wait 0x0:ub";
}
