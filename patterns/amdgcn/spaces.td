// Address spaces, and the forms of their addresses. dagsel's `Local` is the LDS, its `Private` is scratch memory,
// and its `Generic` is flat memory.

let Widest = 16 in {
  let AtomicLoadsAndStores = true in {
    defvar Counters = [KeptAtomic<atomic_load_uinc_wrap, [i32]>, KeptAtomic<atomic_load_udec_wrap, [i32]>];
    // A float atomic in global memory does nothing if the memory is the host's, so a loop computes it.
    // Of the others, PCIe carries only a sum and an exchange. RDNA 4 and CDNA compute the rest in the device's cache.
    let Pointer = i64, Atomics = Counters,
        NearAtomics = [atomic_load_sub, atomic_load_and, atomic_load_or, atomic_load_xor, atomic_load_min, atomic_load_max,
                       atomic_load_umin, atomic_load_umax, atomic_load_uinc_wrap, atomic_load_udec_wrap] in {
      def : Memory<Generic> { let Number = 0; let Requires = [RDNA3]; let WidestPrivateAtomic = 4; }
      def : Memory<Global>  { let Number = 1; let Requires = [RDNA3]; }
      let Unless = [RDNA3], NearScope = MemoryScope<"device"> in {
        def : Memory<Generic> { let Number = 0; let WidestPrivateAtomic = 4; }
        def : Memory<Global>  { let Number = 1; }
      }
    }
    def : Memory<Local> {
      let Number = 3;
      let Pointer = i32;
      let Null = -1;
      let Size = 0x10000;
      let AlignsVectors = true;
      let Atomics = Counters # [KeptAtomic<atomic_load_fadd, [f32]>];
    }
  }
  def : Memory<Constant> { let Number = 4; let Pointer = i64; }
  def : Memory<Private>  { let Number = 5; let Pointer = i32; let Null = -1; let HasVariables = false; }
  def : Memory<Param>    { let Number = 4; let Pointer = i32; let Size = 0x10000; let AlignsVectors = true; }
}

//===- Apertures -------------------------------------------------------------------------------===//

// A flat address whose high word is that of an aperture leads into its space. The simulator has the first at 1.
multiclass Aperture<string space, string register, int simulated, SDNode test> {
  def NAME # _to_flat : Step<[i64, i32], (ops $x), (build_pair $x, (i32 simulated))> { let Symbol = "dagsel.flat." # space; }
  def NAME # _base : Step<[i32], (ops), (i32 simulated)>;
  defvar base = (!cast<SDNode>(NAME # "_base"));

  def NAME # _APERTURE
      : Gcn<(outs SReg32:$d), (ins), "{d}_base:sreg_64 = COPY $" # register # "{Then}{d:def} = COPY {d}_base.sub1", []> {
    let Pattern = [(set $d, base)];
  }
  def : Expand<(!cast<SDNode>(NAME # "_to_flat") $x), (build_pair $x, base)>;

  def IS_ # NAME : Gcn<(outs Mask:$d), (ins VReg64:$a),
                 "{d}_base:sreg_64 = COPY $" # register # "{Then}{d:def} = V_CMP_EQ_U32_e64 {d}_base.sub1, {a}.sub1{InLanes}", []> {
    let Pattern = [(set $d, (test i64:$a))];
  }
}

defm LOCAL   : Aperture<"local",   "src_shared_base",  1, is_local_address>;
defm PRIVATE : Aperture<"private", "src_private_base", 2, is_private_address>;

//===- Objects ---------------------------------------------------------------------------------===//

// The linker fills in the distance from the instruction.
class PcRelative<string symbol> {
  string Text = "SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) " # symbol # ", target-flags(amdgpu-rel32-hi) " # symbol #
                "{ClobbersSCC}";
}

let Defs = [SCC] in
  def ADDRESS_OF : Gcn<(outs SReg64:$d), (ins i64imm:$a), "{d:def} = " # PcRelative<"{a}">.Text, [(set $d, $a)]>;

def : Pat<(i64 global_address:$g), (ADDRESS_OF $g)>;
def : Pat<(i32 frame_address:$s),  (V_MOV_B32 $s)>;

//===- Addresses -------------------------------------------------------------------------------===//

class Offset<ValueType type, int least, int most> : ImmLeaf<type, (setule (sub $imm, least), !sub(most, least))>;

// `base` and an offset that the instruction adds. `rest` are the fields between the two.
multiclass Displaced<ComplexPattern form, dag base, dag fields, PatLeaf offset, SDPatternOperator sum = plus> {
  def : Alternative<form, (sum base, offset:$offset), !con(fields, (outs $offset))>;
  def : Alternative<form, base,                       !con(fields, (outs 0))>;
}

class BasePlusOffset<ValueType type, DAGOperand base, Operand offset>
    : ComplexPattern<type, (outs base:$base, offset:$offset), (add type:$base, $offset)> {
  let Listing = (spell "[", $base, (spell_by (seteq $offset, 0), (spell " + ", $offset)), "]");
}

def global_offset13 : Offset<i64, -4096, 4095>;

def VectorAddress : BasePlusOffset<i64, VReg64, i64imm>;
defm : Displaced<VectorAddress, (i64 $base), (outs $base), global_offset13>;

// The address of a scalar load, and that of a vector access in which no lane differs.
def ScalarAddress  : BasePlusOffset<i64, SReg64, i64imm>;
def UniformAddress : BasePlusOffset<i64, SReg64, i64imm>;
defm : Displaced<ScalarAddress, (i64 $base), (outs $base), ImmLeaf<i64, (is_subset $imm, 0xffffc)>>;
defm : Displaced<UniformAddress, (i64 $base), (outs $base), global_offset13>;

// A scalar base, and a word for each lane.
def IndexedAddress : ComplexPattern<i64, (outs SReg64:$base, VReg32:$index, i64imm:$offset),
                                    (add (add i64:$base, (zext i32:$index)), $offset)> {
  let Listing = (spell "[", $base, " + ", $index, (spell_by (seteq $offset, 0), (spell " + ", $offset)), "]");
}
defm : Displaced<IndexedAddress, (add i64:$base, (zext i32:$index)), (outs $base, $index), global_offset13>;

// The hardware picks the space of a flat address before it adds an offset, so there is none.
def FlatAddress : BasePlusOffset<i64, VReg64, i64imm>;
def : Alternative<FlatAddress, (i64 $base), (outs $base, 0)>;

def LocalAddress : BasePlusOffset<i32, VReg32, i32imm>;
defm : Displaced<LocalAddress, (i32 $base), (outs $base), Offset<i32, 0, 0xffff>>;

// The base of a scratch address must not be negative, which holds if the sum does not wrap.
def rising          : PatFrags<(ops $x, $y), [(With<add, [nuw]> $x, $y), (With<or, [disjoint]> $x, $y)]>;
def scratch_offset  : Offset<i32, 0, 4095>;

def ScratchAddress : BasePlusOffset<i32, VReg32, i32imm>;
def SlotAddress    : BasePlusOffset<i32, i32imm, i32imm>;
defm : Displaced<ScratchAddress, (i32 $base), (outs $base), scratch_offset, rising>;
defm : Displaced<SlotAddress, (i32 frame_address:$base), (outs $base), scratch_offset>;
