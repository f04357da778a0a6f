// Calls that the pass `inline` leaves, in LLVM's convention: each word of an argument has a vector register,
// and so has each element of a vector of bytes or of bits.

defvar AsWords = [CCIfType<[v2i1, v3i1, v4i1, v8i1, v16i1], CCSplitToType<i1>>, CCIfType<[v2i8, v3i8, v4i8, v8i8, v16i8], CCSplitToType<i8>>,
                  CCIfType<[f16, bf16], CCBitConvertToType<i16>>, CCIfType<[i1, i8, i16], CCPromoteToType<i32>>,
                  CCSplitToType<i32>, CCIfArgFixed<CCAssignToReg<ArgumentRegisters>>];

def : CallingConv<AsWords # [CCIfArgFixed<CCAssignToStack<4, 4>>], AsWords> { let StackPointer = SGPR32; let StackAlignment = 4; }

let Defs = [SCC] in {
  def ADJCALLSTACKUP   : Gcn<(outs), (ins i32imm:$bytes), "ADJCALLSTACKUP 0, 0{ClobbersSCC}", [(callseq_start $bytes)]>;
  def ADJCALLSTACKDOWN : Gcn<(outs), (ins i32imm:$bytes), "ADJCALLSTACKDOWN 0, {bytes}{ClobbersSCC}", [(callseq_end $bytes)]>;
}

def : Pat<(callseq_start imm:$bytes), (ADJCALLSTACKUP $bytes)>;
def : Pat<(callseq_end imm:$bytes),   (ADJCALLSTACKDOWN $bytes)>;

// A callee gets the inputs of its caller too.
class Call<string callee, dag term>
    : Gcn<(outs), (ins SReg64:$a, SReg64:$dispatch, SReg64:$hidden, VReg32:$ids, SReg32:$x, SReg32:$y, SReg32:$z), "", [term]> {
  let MirFormat = "$sgpr4_sgpr5 = COPY {dispatch}{Then}$sgpr8_sgpr9 = COPY {hidden}{Then}$vgpr31 = COPY {ids}{Then}"
                  "{Architected?|$sgpr12 = COPY {x}{Then}$sgpr13 = COPY {y}{Then}$sgpr14 = COPY {z}{Then}}"
                  "SI_CALL_ISEL {a}, " # callee # ", {Preserved}, implicit $sgpr4_sgpr5, implicit $sgpr8_sgpr9, implicit $vgpr31"
                  "{Architected?|, implicit $sgpr12, implicit $sgpr13, implicit $sgpr14}"
                  "{call*{arguments*, implicit ${register:lower}}{returns*, implicit-def ${register:lower}}}";
}

let Defs = [SCC] in {
  def CALLEE_ADDRESS : Gcn<(outs SReg64:$d), (ins), "{d:def} = " # PcRelative<"@{callee:llvm}">.Text, [(set $d, (i64 0))]>;
  def PASSED_HIDDEN  : Gcn<(outs SReg64:$d), (ins SReg64:$a), "{d:def} = S_ADD_U64_PSEUDO {a}, {implicit_args}{ClobbersSCC}",
                           [(set $d, $a)]>;

  def SI_CALL          : Call<"@{callee:llvm}", (call_direct)>;
  def SI_CALL_INDIRECT : Call<"0", (call_indirect i64:$a)>;
}

multiclass Calls<dag groups> {
  defvar inputs = !con((ops DISPATCH, (PASSED_HIDDEN KERNARGS), LOCAL_IDS), groups);
  def : Pat<(call_direct),          !setdagop(!con((ops (CALLEE_ADDRESS)), inputs), SI_CALL)>;
  def : Pat<(call_indirect i64:$a), !setdagop(!con((ops $a), inputs), SI_CALL_INDIRECT)>;
}

let Unless = [RDNA4] in   defm : Calls<(ops GROUP_X, GROUP_Y, GROUP_Z)>;
let Requires = [RDNA4] in defm : Calls<(ops GROUP_X, GROUP_YZ, GROUP_YZ)>;

def : Unsupported<"the callee of an indirect call must be in scalar registers, and this one may differ between lanes"> {
  let Operations = [call_indirect];
}
def : Unsupported<"images are not supported, and this is `{operation}`"> {
  let Callees = ["dagsel.image.", "llvm.amdgcn.image.", "__ockl_image_"];
}
def : Unsupported<"OpenCL's `printf` is not supported, since the code object would lack its format strings"> {
  let Callees = ["__printf_alloc"];
}
def : Unsupported<"{cpu} has 32-bit pointers to private memory; compile the program for `amdgcn-amd-amdhsa`"> {
  let Operations = [frame_address];
}
