// Operations across the lanes of a wave.

// `$y`, plus the bits of `$x` that belong to the lanes before this one, of the 32 from `first` on.
class CountedBefore<int first>
    : Of2<(add (ctpop (and (i32 $x), (lo32 (srl (ones_below (zext64 (lane_id))), first)))), $y)>;

foreach half = ["lo", "hi"] in {
  defvar meaning = (CountedBefore<!if(!eq(half, "lo"), 0, 32)> $a, $b);
  defm V_MBCNT_ # !toupper(half) # _U32_B32
      : VectorOp<[B32, B32], meaning, [(Intrinsic<"mbcnt." # half, [i32, i32, i32], (ops $a, $b), meaning> $a, $b)]>;
}

def LANE_ID : Gcn<(outs VReg32:$d), (ins),
                  "{Wave=B32?{d:def}|{d}_low:vgpr_32} = V_MBCNT_LO_U32_B32_e64 -1, 0{InLanes}" #
                  "{Wave=B64?{Then}{d:def} = V_MBCNT_HI_U32_B32_e64 -1, {d}_low{InLanes}}", []> {
  let Pattern = [(set $d, (lane_id))];
}

def WAVE_BARRIER : Gcn<(outs), (ins), "ATOMIC_FENCE 5, 4{Then}WAVE_BARRIER{Then}ATOMIC_FENCE 4, 4", []> {
  let Pattern = [(lane_barrier)];
}
def wave_barrier : SDNode<"amdgcn.wave.barrier", SDTNone, [SDNPHasChain]> {
  let Symbol = "llvm.amdgcn.wave.barrier";
  let Operands = (ops);
  let Semantics = (lane_barrier);
}
def : Pat<(wave_barrier), (WAVE_BARRIER)>;

//===- Reading another lane --------------------------------------------------------------------===//

// An operation that sees other lanes must stay where it is.
class Convergent<string name, list<ValueType> types, dag operands, dag meaning>
    : Intrinsic<name, types, operands, meaning, [SDNPHasChain, SDNPMayLoad]>;

// The lane is given by its byte address, which wraps at the size of the wave.
defvar Permutation = (shuffle $b, (and (srl i32:$a, 2), (add (simd_size), -1)));

defm DS_BPERMUTE_B32 : Selects<"DS_BPERMUTE_B32", V32, [V32, V32], "{NoClamp}", Permutation,
                               [(Convergent<"ds.bpermute", [i32, i32, i32], (ops $a, $b), Permutation> $a, $b)]>;

def SHUFFLE : Gcn<(outs VReg32:$d), (ins VReg32:$a, VReg32:$b),
                  "{d}_at:vgpr_32 = V_LSHLREV_B32_e64 2, {b}{InLanes}{Then}{d:def} = DS_BPERMUTE_B32 {d}_at, {a}{NoClamp}", []> {
  let Pattern = [(set $d, (shuffle $a, $b))];
}

def in_first_lane : Of1<(shuffle $x, (reduce_umin (lane_id)))>;
def SCALAR : InRegister<i32, SReg32>;

def readfirstlane : Convergent<"readfirstlane.i32", [i32, i32], (ops $a), (in_first_lane $a)>;
def readlane      : Convergent<"readlane.i32", [i32, i32, i32], (ops $a, $b), (shuffle $a, (in_first_lane $b))>;

defm V_READFIRSTLANE_B32 : Selects<"V_READFIRSTLANE_B32", SCALAR, [V32], "{InLanes}", (in_first_lane $a), [(readfirstlane $a)]>;

def V_READLANE_B32 : Gcn<(outs SReg32:$d), (ins VReg32:$a, VReg32:$b),
                         "{d}_lane:sgpr_32 = V_READFIRSTLANE_B32 {b}{InLanes}{Then}{d:def} = V_READLANE_B32 {a}, {d}_lane",
                         [(set $d, (shuffle $a, (in_first_lane $b)))]>;
def : Pat<(readlane $a, $b), (V_READLANE_B32 $a, $b)>;

def : Expand<(Convergent<"readfirstlane.f32", [f32, f32], (ops $a), (float_of (readfirstlane (bits_of $a)))> $a),
             (float_of (readfirstlane (bits_of $a)))>;
def : Expand<(Convergent<"readlane.f32", [f32, f32, i32], (ops $a, $b), (float_of (readlane (bits_of $a), $b))> $a, $b),
             (float_of (readlane (bits_of $a), $b))>;

//===- Votes and reductions --------------------------------------------------------------------===//

// The bits of the 32 lanes from `first` on for which `$x` holds.
class Votes<int first> : Of1<(reduce_add (select $x, (lo32 (srl (shl 1, (zext64 (lane_id))), first)), 0))>;

def ballot_low  : Convergent<"ballot.i32", [i32, i1], (ops $a), (Votes<0> $a)>;
def ballot_high : SDNode<"ballot_high", SDTFixed<1, [i32, i1]>, [SDNPHasChain, SDNPMayLoad]> {
  let Operands = (ops $a);
  let Semantics = (Votes<32> $a);
}

foreach entry = [(ops ballot_low, "LOW", "{Wave=B64?.sub0}"), (ops ballot_high, "HIGH", ".sub1")] in {
  defvar op = !getdagarg<SDNode>(entry, 0);
  defvar part = "COPY {d}_all" # !getdagarg<string>(entry, 2);
  defvar name = "BALLOT_" # !getdagarg<string>(entry, 1);
  def name : Gcn<(outs SReg32:$d), (ins Mask:$a),
                 "{d}_all:{MaskClass} = S_AND_{Wave} {a}, {Exec}{ClobbersSCC}{Then}{d:def} = " #
                     !if(!eq(op, ballot_low), part, "{Wave=B64?" # part # "|S_MOV_B32 0}"),
                 [(set $d, op.Semantics)]> {
    let Defs = [SCC];
  }
  def : Pat<(op $a), (!cast<Instruction>(name) $a)>;
}

defvar WholeBallot = (build_pair (ballot_low $a), (ballot_high $a));
def : Expand<(Convergent<"ballot.i64", [i64, i1], (ops $a), WholeBallot> $a), WholeBallot>;

def ANY_LANE : Gcn<(outs Mask:$d), (ins Mask:$a),
                   "dead {d}_all:{MaskClass} = S_AND_{Wave} {a}, {Exec}, implicit-def $scc{Then}" #
                   "{d:def} = S_CSELECT_{Wave} -1, 0, implicit $scc", []> {
  let Pattern = [(set $d, (any_lane $a))];
  let Defs = [SCC];
}

// llc turns each of these into a loop over the active lanes.
foreach entry = [(ops reduce_add, "ADD_PSEUDO_I32"), (ops reduce_smin, "MIN_PSEUDO_I32"), (ops reduce_smax, "MAX_PSEUDO_I32"),
                 (ops reduce_umin, "UMIN_PSEUDO_U32"), (ops reduce_umax, "UMAX_PSEUDO_U32"), (ops reduce_fadd, "FADD_PSEUDO_F32"),
                 (ops reduce_fmin, "FMIN_PSEUDO_F32"), (ops reduce_fmax, "FMAX_PSEUDO_F32")] in {
  defvar name = "WAVE_REDUCE_" # !getdagarg<string>(entry, 1);
  defvar type = !if(!ge(!find(name, "F32"), 0), f32, i32);
  defvar op = !getdagarg<SDNode>(entry, 0);
  def !subst("_PSEUDO", "", name) : Gcn<(outs SReg32:$d), (ins VReg32:$a), "{d:def} = " # name # " {a}, 1{InLanes}", []> {
    let Pattern = [(set type:$d, (op type:$a))];
    let Defs = [SCC];
  }
}
