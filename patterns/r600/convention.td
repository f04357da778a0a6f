// Where arguments and variables lie. This follows LLVM's back end, so that llc can finish the code.

defvar WholeRegisters = !foreach(n, !range(128), !cast<Register>("T" # n # "_XYZW"));

// All memory comes in whole words.
class Words<AddressSpace space> : Memory<space> {
  let ReadsWholeWords = true;
}

let Widest = 16 in {
  def : Words<Global>   { let Number = 1; let Pointer = i32; let HasVariables = false; }
  def : Words<Constant> { let Number = 4; let Pointer = i32; }
  // The first constant buffer. It starts with the sizes of the launch.
  def : Words<Param>    { let Number = 7; let Start = 36; let Size = 0x10000; }
  foreach bank = !range(16) in
    def : Memory<!cast<AddressSpace>("ConstantBuffer" # bank)>;
}

def : Words<Local> { let Number = 3; let Null = -1; let Size = 0x8000; }

// Private memory is one channel of the registers. T0 and T1 hold the ids.
let Registers = WholeRegisters in
  def : Words<Private> {
    let Null = -1;
    let Start = 8;
    let Size = 512;
    let HasVariables = false;
    // llc keeps a pair of words only in the first 64 registers and cannot spill, so a frame leaves
    // 16 of those free.
    let SpareFrom = 192;
    let Spare = 64;
  }

def : Memory<Generic> { let Pointer = i32; let HasVariables = false; }

def : CallingConv<[CCAssignToParam]> {
  let For = ["kernel", "function"];
  let Launch = [LaunchWords<num_groups, 0>, LaunchWords<global_size, 12>, LaunchWords<local_size, 24>];
}

def : CallingConv<[CCIfType<[v4f32, v4i32], CCAssignToReg<WholeRegisters>>]> {
  let For = ["shader"];
}

//===- What no rule can select ----------------------------------------------------------------===//

defvar Atomics = [atomic_swap, atomic_cmp_swap, atomic_load_add, atomic_load_sub, atomic_load_and,
                  atomic_load_or, atomic_load_xor, atomic_load_min, atomic_load_max, atomic_load_umin,
                  atomic_load_umax];

def : Unsupported<"the R600 target has no arithmetic on `double`"> { let ArithmeticOn = [f64]; }

def : Unsupported<"{cpu} has no {space} memory; that takes Evergreen or later"> {
  let Unless = [FeatureEvergreen];
  let Spaces = [Global, Local];
}

def : Unsupported<"the R600 target needs to know which address space this pointer is in"> {
  let Spaces = [Generic];
}

let Operations = Atomics in {
  def : Unsupported<"the R600 target's atomics have 32 bits"> { let Results = [i8, i16, i64]; }

  def : Unsupported<"the R600 target cannot return the old value of an atomic in global memory"> {
    let Spaces = [Global];
    let IfUsed = true;
  }
}

// llc has no instruction that invalidates a cache.
def : Unsupported<"the R600 target cannot acquire what another work-group has written to global memory"> {
  let Operations = [fence];
}

def : Unsupported<"a shader has no `{operation}`"> {
  let Operations = [local_size, global_size, num_groups, global_offset, work_dim, implicit_args];
}
