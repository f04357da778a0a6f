// Where a work-item is in its launch. A kernel's arguments are followed by HSA's hidden ones.

def : CallingConv<[CCAssignToParam]> { let For = ["kernel"]; let ImplicitAlignment = 8; }

// An instruction that answers `query` from one of the function's inputs.
multiclass Answer<dag query, RegisterClass result, RegisterClass source, Register input, string mir, list<Register> defs = []> {
  def NAME : Gcn<(outs result:$d), (ins source:$a), mir, [(set $d, query)]> { let Defs = defs; }
  def : Pat<query, (!cast<Instruction>(NAME) input)>;
}

// A word at `offset`, or the half of one that `shift` and `mask` take.
class Field<string offset, string half = ""> {
  string Text = !if(!empty(half), "{d:def}", "{d}_word:sgpr_32") # " = S_LOAD_DWORD_IMM {a}, " # offset #
                ", 0 :: (dereferenceable invariant load (s32), addrspace 4)" #
                !cond(!eq(half, "low"): "{Then}{d:def} = S_AND_B32 {d}_word, 65535{ClobbersSCC}",
                      !eq(half, "high"): "{Then}{d:def} = S_LSHR_B32 {d}_word, 16{ClobbersSCC}", true: "");
}
class Hidden<int offset, string half = ""> : Field<"{implicit_args:+" # offset # "}", half>;

foreach n = 0...2 in {
  defvar axis = !substr("XYZ", n, 1);

  defm LOCAL_ID_ # axis : Answer<(i32 (local_id n)), VReg32, VReg32, LOCAL_IDS,
                                 "{d:def} = " # !if(n, "V_BFE_U32_e64 {a}, " # !mul(10, n) # ", 10", "V_AND_B32_e32 1023, {a}") # "{InLanes}">;

  defm LOCAL_SIZE_ # axis    : Answer<(i32 (local_size n)), SReg32, SReg64, DISPATCH,
                                      Field<!if(!eq(n, 2), "8", "4"), !if(!eq(n, 1), "high", "low")>.Text, [SCC]>;
  defm GLOBAL_SIZE_ # axis   : Answer<(i32 (global_size n)), SReg32, SReg64, DISPATCH, Field<!cast<string>(!add(12, !mul(4, n)))>.Text>;
  defm NUM_GROUPS_ # axis    : Answer<(i32 (num_groups n)), SReg32, SReg64, KERNARGS, Hidden<!mul(4, n)>.Text>;
  defm GLOBAL_OFFSET_ # axis : Answer<(i32 (global_offset n)), SReg32, SReg64, KERNARGS, Hidden<!add(40, !mul(8, n))>.Text>;
}

defm WORK_DIM : Answer<(work_dim), SReg32, SReg64, KERNARGS, Hidden<64, "low">.Text, [SCC]>;

def : Pat<(i32 (group_id 0)), (results GROUP_X)>;
let Unless = [RDNA4] in {
  def : Pat<(i32 (group_id 1)), (results GROUP_Y)>;
  def : Pat<(i32 (group_id 2)), (results GROUP_Z)>;
}
let Requires = [RDNA4] in {
  defm GROUP_ID_Y : Answer<(i32 (group_id 1)), SReg32, SReg32, GROUP_YZ, "{d:def} = S_AND_B32 {a}, 65535{ClobbersSCC}", [SCC]>;
  defm GROUP_ID_Z : Answer<(i32 (group_id 2)), SReg32, SReg32, GROUP_YZ, "{d:def} = S_LSHR_B32 {a}, 16{ClobbersSCC}", [SCC]>;
}

//===- The blocks as memory --------------------------------------------------------------------===//

// A function that is no kernel has `KERNARGS` point at the hidden arguments.
def HIDDEN_OFFSET : Gcn<(outs SReg32:$d), (ins), "{d:def} = S_MOV_B32 {implicit_args}", []> {
  let Pattern = [(set $d, (i32 (implicit_args)))];
}

// The address of an argument in global memory. The simulator has the arguments at the high word 3.
def argument_address : Step<[i64, i32], (ops $x), (build_pair $x, (i32 3))> { let Symbol = "dagsel.flat.param"; }

let Defs = [SCC] in
  def ARGUMENT_ADDRESS : Gcn<(outs SReg64:$d), (ins SReg64:$kernargs, i32imm:$at),
                             "{d:def} = S_ADD_U64_PSEUDO {kernargs}, {at}{ClobbersSCC}", [(set $d, (argument_address $at))]>;
def : Pat<(argument_address imm:$at), (ARGUMENT_ADDRESS KERNARGS, $at)>;

// The reader has replaced each load of a size or an offset at a constant address. These serve the others.
def implicitarg_ptr : Intrinsic<"implicitarg.ptr", [i64], (ops), (argument_address (implicit_args))>;
def dispatch_ptr    : Intrinsic<"dispatch.ptr", [i64], ?, ?>;

defm HIDDEN_ADDRESS   : Answer<(implicitarg_ptr), SReg64, SReg64, KERNARGS,
                               "{d:def} = S_ADD_U64_PSEUDO {a}, {implicit_args}{ClobbersSCC}", [SCC]>;
defm DISPATCH_ADDRESS : Answer<(dispatch_ptr), SReg64, SReg64, DISPATCH, "{d:def} = COPY {a}">;

def trap : SDNode<"trap", SDTNone, [SDNPHasChain]> { let Symbol = "llvm.trap"; }
def S_TRAP : Gcn<(outs), (ins), "{Trap}", []> { let Pattern = [(trap)]; let Defs = [SCC]; }

//===- Messages --------------------------------------------------------------------------------===//

// A wave sends these to the processor that launched it, with data in `m0`.
foreach name = ["sendmsg", "sendmsghalt"] in {
  defvar upper = "S_" # !toupper(name);
  def llvm_ # name : SDNode<"amdgcn.s." # name, SDTFixed<0, [i32, i32]>, [SDNPHasChain]> { let Symbol = "llvm.amdgcn.s." # name; }
  def upper : Gcn<(outs), (ins i32imm:$message, SReg32:$a), "$m0 = COPY {a}{Then}" # upper # " {message}{InLanes}, implicit $m0", []> {
    let Pattern = [(!cast<SDNode>("llvm_" # name) imm:$message, $a)];
  }
}
