// The MIR that LLVM 22 has after `amdgpu-isel`. llc takes a kernel's metadata and descriptor from the IR stub,
// so the stub has the kernel's parameters, and attributes that say which inputs the hardware must set.

// LLVM 22's numbers for the register classes of inline assembly.
defvar ClassNumbers = (ops 18:$vgpr_32, 42:$vreg_64, 76:$vreg_96, 106:$vreg_128, 282:$vreg_256, 27:$sgpr_32, 70:$sgpr_64, 148:$sgpr_128,
                           46:$vreg_64_align2, 80:$vreg_96_align2, 111:$vreg_128_align2, 285:$vreg_256_align2, 24:$agpr_32,
                           60:$areg_64_align2, 88:$areg_96_align2, 131:$areg_128_align2, 305:$areg_256_align2);

class WithClass<int kind> {
  string Text = !interleave(!foreach(n, !range(!size(ClassNumbers)),
      "{AsmClass=" # !getdagname(ClassNumbers, n) # "?" # !add(!shl(!add(!getdagarg<int>(ClassNumbers, n), 1), 16), kind) # "}"), "");
}

class GcnSyntax : MirSyntax<"amdgcn-amd-amdhsa"> {
  //===- What differs between the generations. These are CDNA's. --------------------------------===//

  string Wave      = "B64";
  string Exec      = "$exec";
  string Vcc       = "$vcc";
  string MaskClass = "sreg_64_xexec";
  string Aligned   = "_align2";
  string Trap      = "S_TRAP 2";

  // Parts of LLVM's names for instructions.
  string Whole     = "";
  string Renamed   = "";
  string Apart     = "";
  string Reordered = "";

  string WaitsForGroup = "S_BARRIER";

  // Whether a group's ids are in registers that nothing changes.
  string Architected = "";

  // A kernel starts with the dispatch packet in s[0:1], its arguments in s[2:3], and then its group's ids.
  string GroupX  = "sgpr4";
  string GroupY  = "sgpr5";
  string GroupZ  = "sgpr6";
  string Padding = "";

  //===- Lines ----------------------------------------------------------------------------------===//

  // A sequence names its temporaries after its result, as in `%r7_low`.
  let Virtual    = "%r{number}";
  let Definition = "{Virtual}:{class=mask?{MaskClass}|{class}{class=vgpr_32?|{class=vreg_1?|{IsScalar?|{Aligned}}}}}";
  string IsScalar = "{class=sgpr_32?yes}{class=sgpr_64?yes}{class=sgpr_128?yes}";

  let Physical = "${name=dispatch?{kind=kernel?sgpr0_sgpr1|sgpr4_sgpr5}|{name=kernargs?{kind=kernel?sgpr2_sgpr3|sgpr8_sgpr9}|"
                 "{name=local_ids?{kind=kernel?vgpr0|vgpr31}|{name=group_x?{Architected?ttmp9|{kind=kernel?{GroupX}|sgpr12}}|"
                 "{name=group_y?{kind=kernel?{GroupY}|sgpr13}|{name=group_z?{kind=kernel?{GroupZ}|sgpr14}|"
                 "{name=group_yz?ttmp7|{name:lower}}}}}}}}";

  let Line       = "{mnemonic=REG_SEQUENCE?    {results*{it:def}} = REG_SEQUENCE |{mnemonic=COPY?    {results*{it:def}} = COPY |{format?    }}}{format}";
  string Then    = "\n    ";
  string Nothing = "";
  let Return     = "    {kind=kernel?S_ENDPGM 0|SI_RETURN{implicit* implicit ${register:lower}|,}}";

  // The ends of lines. `Unscaled` has neither `clamp` nor `omod`.
  string InLanes     = ", implicit $exec";
  string NoClamp     = ", 0{InLanes}";
  string Rounded     = ", implicit $mode{InLanes}";
  string Unscaled    = ", 0, 0{Rounded}";
  string ClobbersSCC = ", implicit-def dead $scc";
  string ChangesExec = ", implicit-def dead $exec{ClobbersSCC}{InLanes}";

  //===- Memory operands and fences -------------------------------------------------------------===//

  string Qualities = "{is_volatile?volatile }{is_invariant?invariant }";
  string Ordering  = "{ordering?{scope=system?|syncscope(\"{ScopeName}\") }{ordering} }";
  string ScopeName = "{scope=device?agent|{scope=work_group?workgroup|{scope=sub_group?wavefront|singlethread}}}";
  string Place     = "align {align}, addrspace {address_space}";

  // LLVM numbers scopes in the order in which a module names them, so each stub names these three.
  string NameScopes = "fence syncscope(\"workgroup\") seq_cst fence syncscope(\"agent\") seq_cst fence syncscope(\"wavefront\") seq_cst";
  string ScopeNumber    = "{scope=system?1|{scope=work_group?2|{scope=device?3|{scope=sub_group?4|0}}}}";
  string OrderingNumber = "{ordering=acquire?4|{ordering=release?5|{ordering=acq_rel?6|7}}}";

  //===- Inline assembly ------------------------------------------------------------------------===//

  // Bits that say `sideeffect` (1), `mayload` and `maystore` (24), and `isconvergent` (32).
  string AsmEffects = "{is_volatile?{clobbers_memory?57|33}|{clobbers_memory?56|32}}";

  string AsmFixed = "${values?{values*{name}{it}|_}|{name}}";
  string AsmClass = "{name=vgpr?{bits=32?vgpr_32|vreg_{bits}{Aligned}}|{name=agpr?{bits=32?agpr_32|areg_{bits}{Aligned}}|sgpr_{bits}}}";
  string AsmLoad  = "{is_fixed?{AsmFixed}|%asm{number}_held:{AsmClass}} = COPY %asm{number}{Then}";

  // A number precedes each operand. Its low half says what the operand is, and its high half has the tied output or the class.
  string AsmOperand = "{kind=immediate?13, {value}}{kind=clobber?{values?{values*{AsmClobber}{it}|, }|{AsmClobber}}}"
                      "{kind=tied?{value:x65536 +2147483657}, %asm{number}_held(tied-def {value:x2 +3})}"
                      "{kind=input?{is_fixed?9, {AsmFixed}|" # WithClass<9>.Text # ", %asm{number}_held}}"
                      "{kind=output?{is_fixed?{is_early?11, implicit-def early-clobber|10, implicit-def} {AsmFixed}|"
                      "{is_early?" # WithClass<11>.Text # ", def early-clobber|" # WithClass<10>.Text # ", def} %asm{number}:{AsmClass}}}";
  string AsmClobber = "12, implicit-def early-clobber ${name}";

  //===- The module -----------------------------------------------------------------------------===//

  let File = "--- |\n  target triple = \"{Triple}\"\n{globals*{space=local?|{kind=external?{Declared}|{Global}}}}"
             "{externals*  declare {linkage=weak?extern_weak }protected void @{name:llvm}()\n}"
             "{functions*  define {Linkage}{Convention}void @{name:llvm}({kind=kernel?{parameters*{Parameter}|, }}){Attributes} "
             "{{} {NameScopes} ret void {}}\n}...\n{functions*{Function}}";

  // Code reaches every symbol by its distance, so no other module may take one over.
  let Linkage      = "{linkage=internal?internal |{linkage=weak?weak }protected }";
  string Declared  = "  @{name:llvm} = {linkage=weak?extern_weak|external} protected addrspace({address_space}) global [{size} x i8]\n";
  let Convention   = "{kind=kernel?amdgpu_kernel }";
  string Parameter = "ptr addrspace({is_pointer?{address_space}){pointee_align? align {pointee_align}}|4) byref([{size} x i8]) align {align}}";

  let Attributes = " \"target-cpu\"=\"{cpu}\" \"target-features\"=\"-unaligned-access-mode{Whole?,-real-true16}\""
                   "{kind=kernel? {UnusedInputs}{bounds*{GroupBound}}{bounds*{name=group_size? {ExactGroup}}}}";

  string UnusedInputs = "\"amdgpu-no-queue-ptr\" \"amdgpu-no-dispatch-id\" \"amdgpu-no-lds-kernel-id\" \"amdgpu-no-cluster-id-x\" "
                        "\"amdgpu-no-cluster-id-y\" \"amdgpu-no-cluster-id-z\"{has_calls?|{uses INLINEASM?| \"amdgpu-agpr-alloc\"=\"0\"}"
                        "{uses HIDDEN_ADDRESS?| \"amdgpu-no-hostcall-ptr\" \"amdgpu-no-heap-ptr\" \"amdgpu-no-default-queue\" "
                        "\"amdgpu-no-completion-action\" \"amdgpu-no-multigrid-sync-arg\"}}";
  string GroupBound   = "{name=max_group_size? \"amdgpu-flat-work-group-size\"=\"1,{total}\"}"
                        "{name=group_size? \"amdgpu-flat-work-group-size\"=\"{total},{total}\"}";
  string ExactGroup   = "!reqd_work_group_size !{{}{values*i32 {it}|, }{}}";

  // llc expands some pseudos into loops, which have phis.
  let Frame = "noPhis: false\n{has_calls?frameInfo:\n  adjustsStack: true\n  hasCalls: true\n}"
              "{incoming*fixedStack:\n  - {{} id: {number}, offset: 0, size: {size}, alignment: {align} {}}\n}"
              "{slots?stack:\n{slots*  - {{} id: {number}, size: {size}, alignment: {align} {}}\n}}"
              "machineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n{kind=kernel?{KernelInfo}|  frameOffsetReg: '$sgpr33'\n}";

  string KernelInfo = "  isEntryFunction: true\n  ldsSize: {local_size}\n{Padding?  numKernargPreloadSGPRs: 9\n}"
                      "  argumentInfo:\n{Padding}"
                      "    dispatchPtr: {{} reg: '$sgpr0_sgpr1' {}}\n    kernargSegmentPtr: {{} reg: '$sgpr2_sgpr3' {}}\n"
                      "{Architected?|    workGroupIDX: {{} reg: '${GroupX}' {}}\n    workGroupIDY: {{} reg: '${GroupY}' {}}\n"
                      "    workGroupIDZ: {{} reg: '${GroupZ}' {}}\n}"
                      "    workItemIDX: {{} reg: '$vgpr0', mask: 1023 {}}\n    workItemIDY: {{} reg: '$vgpr0', mask: 1047552 {}}\n"
                      "    workItemIDZ: {{} reg: '$vgpr0', mask: 1072693248 {}}\n";

  // What a call preserves. Without CDNA's accumulators in it, each caller would save them all.
  string Preserved = "csr_amdgpu_gfx90ainsts";

  let Block = "  bb.{block_number}:\n    successors:{successors* %bb.{it}|,}\n{block_number?|    liveins: {LiveIns}\n}{lines}";
  string LiveIns = "{kind=kernel?$sgpr0_sgpr1, $sgpr2_sgpr3, $vgpr0{Architected?|, ${GroupX}, ${GroupY}, ${GroupZ}}|"
                   "$sgpr4_sgpr5, $sgpr8_sgpr9, $vgpr31{Architected?|, $sgpr12, $sgpr13, $sgpr14}{arguments*, ${register:lower}}}";
}

class RdnaSyntax<Feature feature> : GcnSyntax {
  let Requires  = [feature];
  let Wave      = "B32";
  let Exec      = "$exec_lo";
  let Vcc       = "$vcc_lo";
  let MaskClass = "sreg_32_xm0_xexec";
  let Aligned   = "";
  let Whole     = "_fake16";
  let Reordered = "ORE";
  let Preserved = "csr_amdgpu";
}

// RDNA 3 ignores `s_trap` in a privileged wave, which then asks its queue to abort, and halts. llc has a
// pseudo for that, but leaves those of later blocks unexpanded after it.
class Rdna3Syntax<Feature feature> : RdnaSyntax<feature> {
  let Apart = "_gfx11";
  let Trap  = "S_TRAP 2{Then}$sgpr0 = S_SENDMSG_RTN_B32 128{Then}$sgpr0 = S_AND_B32 $sgpr0, 1023{ClobbersSCC}{Then}"
              "$m0 = S_OR_B32 $sgpr0, 1024{ClobbersSCC}{Then}S_SENDMSG 1{InLanes}, implicit $m0{Then}S_SETHALT 5";
}

def : GcnSyntax;
def : Rdna3Syntax<RDNA3>;
def : Rdna3Syntax<PaddedInputs> {
  let GroupX  = "sgpr13";
  let GroupY  = "sgpr14";
  let GroupZ  = "sgpr15";
  let Padding = "    firstKernArgPreloadReg: {{} reg: '$sgpr4' {}}\n";
}
def : RdnaSyntax<RDNA4> {
  let Renamed       = "_pseudo";
  let WaitsForGroup = "S_BARRIER_SIGNAL_IMM -1{Then}S_BARRIER_WAIT -1";
  let Architected   = "yes";
}
