// Atomics, fences and barriers. llc gives each the waits and the cache controls that its ordering and scope need.

// `flat` and `lds` are the names in the two families. `#` stands for the width.
class Update<SDNode op, string flat, string lds> {
  SDNode Op = op;
  string Flat = flat;
  string Lds = lds;
}

defvar Updates = [
  Update<atomic_swap,      "SWAP", "WRXCHG_B#">, Update<atomic_load_add,  "ADD",  "ADD_U#">, Update<atomic_load_sub, "SUB", "SUB_U#">,
  Update<atomic_load_and,  "AND",  "AND_B#">,    Update<atomic_load_or,   "OR",   "OR_B#">,  Update<atomic_load_xor, "XOR", "XOR_B#">,
  Update<atomic_load_min,  "SMIN", "MIN_I#">,    Update<atomic_load_max,  "SMAX", "MAX_I#">,
  Update<atomic_load_umin, "UMIN", "MIN_U#">,    Update<atomic_load_umax, "UMAX", "MAX_U#">];
defvar WordUpdates = [Update<atomic_load_uinc_wrap, "INC", "INC_U#">, Update<atomic_load_udec_wrap, "DEC", "DEC_U#">];

class Atomic<Mode mode, string flat, string lds, Kind kind, string data = "{a}"> {
  defvar width = !substr(kind.Type.Name, 1);
  defvar at = !sub(!size(lds), 3);
  string Name = !if(mode.IsLocal, "DS_" # !substr(lds, 0, at) # "_RTN" # !subst("#", width, !substr(lds, at)),
                    mode.Prefix # "_ATOMIC_" # flat # !if(!eq(width, "64"), "_X2", "") # "_RTN");
  // A flat or a global atomic gives the old value if bit 0 of its cache policy is set.
  string Rest = mode.Suffix # " " # "{p_base}, " # data # ", {p_offset}, " # !if(mode.IsLocal, "0", "1") # mode.Implicit #
                Touches<"load store", !if(!eq(width, "64"), 8, 4)>.Text;
}

multiclass Updating<Mode mode, Update update, Kind kind> {
  defvar it = Atomic<mode, update.Flat, update.Lds, kind>;
  defvar space = mode.Space;
  def NAME # it.Name : Gcn<(outs kind.Registers:$d), (ins mode.Form:$p, kind.Registers:$a), "{d:def} = " # it.Name # it.Rest,
                    [(set $d, (With<update.Op, [space]> $p, kind.Type:$a))]>;
  def : Pat<(With<update.Op, [space, maybe_volatile]> mode.Form.Type:$p, kind.Type:$a), (!cast<Instruction>(it.Name) $p, $a)>;
}

// The expected value is `$b`, and the new one `$a`. The LDS takes them apart, and the others as one tuple.
multiclass Exchanging<Mode mode, Kind kind> {
  defvar is_long = !eq(kind, V64);
  defvar it = Atomic<mode, "CMPSWAP", "CMPST_B#", kind, !if(mode.IsLocal, "{Reordered?{a}, {b}|{b}, {a}}", "{d}_both")>;
  defvar both = "{d}_both:vreg_" # !if(is_long, "128", "64") # "{Aligned} = REG_SEQUENCE {a}, %subreg." #
                !if(is_long, "sub0_sub1, {b}, %subreg.sub2_sub3", "sub0, {b}, %subreg.sub1") # "{Then}";
  defvar space = mode.Space;
  def NAME # it.Name : Gcn<(outs kind.Registers:$d), (ins mode.Form:$p, kind.Registers:$a, kind.Registers:$b),
                    !if(mode.IsLocal, "", both) # "{d:def} = " # !subst("CMPST_", "CMPST{Reordered}_", it.Name) # it.Rest,
                    [(set $d, (With<atomic_cmp_swap, [space]> $p, kind.Type:$b, $a))]>;
  def : Pat<(With<atomic_cmp_swap, [space, maybe_volatile]> mode.Form.Type:$p, kind.Type:$b, $a),
            (!cast<Instruction>(it.Name) $p, $a, $b)>;
}

foreach mode = [ByLane<Global>, ByFlat, InLds] in {
  foreach kind = [V32, V64] in {
    foreach update = Updates in
      defm "" : Updating<mode, update, kind>;
    defm "" : Exchanging<mode, kind>;
  }
  foreach update = WordUpdates in
    defm "" : Updating<mode, update, V32>;
}

defm "" : Updating<InLds, Update<atomic_load_fadd, "", "ADD_F#">, InRegister<f32, VReg32>>;

//===- Fences and barriers ---------------------------------------------------------------------===//

// `mir.td` numbers the orderings and the scopes.
def ATOMIC_FENCE : Gcn<(outs), (ins), "{memory*{ordering=monotonic?WAVE_BARRIER|ATOMIC_FENCE {OrderingNumber}, {ScopeNumber}}}", []> {
  let Pattern = [(fence)];
}

def FENCED_BARRIER : Gcn<(outs), (ins),
                         "{memory*ATOMIC_FENCE {ordering=seq_cst?7|5}, {ScopeNumber}{Then}{WaitsForGroup}" #
                         "{Then}ATOMIC_FENCE 4, {ScopeNumber}}", []> {
  let Pattern = [(barrier)];
}

// The intrinsic orders no memory. Its callers have their own fences.
defvar BareBarrier = (With<barrier, [MemoryOrder<"monotonic">, MemoryScope<"work_group">]>);

def s_barrier : SDNode<"amdgcn.s.barrier", SDTNone, [SDNPHasChain]> {
  let Symbol = "llvm.amdgcn.s.barrier";
  let Operands = (ops);
  let Semantics = BareBarrier;
}
def S_BARRIER : Gcn<(outs), (ins), "{WaitsForGroup}", [BareBarrier]>;
def : Pat<(s_barrier), (S_BARRIER)>;
