// Subroutines: functions that share the registers, the SIMD width and the stack frame of their kernel.

// Each is a variable of the kernel, with a dword for each lane.
foreach number = 0...63 in {
  def "ARG" # number : Register<i32>;
  def "RESULT" # number : Register<i32>;
}

class InDwords<string prefix> {
  list<CCAction> Actions = [
    CCIfType<[f16], CCBitConvertToType<i16>>,
    CCIfType<[i1, i8, i16], CCPromoteToType<i32>>,
    CCSplitToType<i32>,
    CCAssignToReg<!foreach(number, !range(64), !cast<Register>(prefix # number))>,
  ];
}

def : CallingConv<InDwords<"ARG">.Actions, InDwords<"RESULT">.Actions> {
  let Requires = [Gen8];
  let For = ["subroutine"];
}

let Requires = [Gen8] in
  def CALL : Jump<(ins), (call_direct), "call (M1, {lanes}) {callee}">;

def : Pat<(call_direct), (CALL)>;
