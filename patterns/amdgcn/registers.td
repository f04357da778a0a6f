// The register files. A class's `AsmName` is LLVM's, or a word that `mir.td` spells for each generation.

def Vectors : RegisterBank;
def Scalars : RegisterBank { let Uniform = true; }

// A lane mask lies in scalar registers, with a bit for each lane. Rules see one lane's bit.
def Masks : RegisterBank;

// The scalar unit's condition code.
def Condition : RegisterBank { let Uniform = true; }

defvar WordTypes = [i32, f32, f16, bf16, v2i16, v2f16, v2bf16];
defvar LongTypes = [i64, f64, v2i32];
defvar QuadTypes = [v4i32, v4f32];

def Word : TypeSet<WordTypes>;
def Long : TypeSet<LongTypes>;
def Quad : TypeSet<QuadTypes>;

//===- What a function is given ----------------------------------------------------------------===//

class Input<string name, ValueType type, dag value> : Register<type, value> {
  let AsmName = name;
  let LiveIn = true;
}

// The simulator has no use for these two addresses: the instructions that take them say what they read.
def DISPATCH : Input<"dispatch", i64, (i64 0)>;
def KERNARGS : Input<"kernargs", i64, (i64 0)>;

def GROUP_X : Input<"group_x", i32, (group_id 0)>;
def GROUP_Y : Input<"group_y", i32, (group_id 1)>;
def GROUP_Z : Input<"group_z", i32, (group_id 2)>;

// RDNA 4 has the second and the third in one register.
def GROUP_YZ : Input<"group_yz", i32, (or (group_id 1), (shl (group_id 2), 16))>;

def LOCAL_IDS : Input<"local_ids", i32, (or (local_id 0), (or (shl (local_id 1), 10), (shl (local_id 2), 20)))>;

def SGPR32 : Register<i32>;
def SCC    : Register<i1>;

foreach n = 0...30 in
  def VGPR # n : Register<i32>;
defvar ArgumentRegisters = !foreach(n, !range(31), !cast<Register>("VGPR" # n));

//===- Classes ---------------------------------------------------------------------------------===//

class Tuple<RegisterClass part, list<ValueType> types, int count, string name>
    : RegisterTuples<part, !foreach(n, !range(count), !cast<SubRegIndex>("sub" # n)), types> {
  let AsmName = name;
}

def VReg32  : RegisterClass<WordTypes, ArgumentRegisters # [LOCAL_IDS]> { let Bank = Vectors; let AsmName = "vgpr_32"; }
def VReg64  : Tuple<VReg32, LongTypes,      2, "vreg_64">;
def VReg96  : Tuple<VReg32, [v3i32],        3, "vreg_96">;
def VReg128 : Tuple<VReg32, QuadTypes,      4, "vreg_128">;
def VReg256 : Tuple<VReg32, [v8i32, v8f32], 8, "vreg_256">;

def SReg32 : RegisterClass<WordTypes, [GROUP_X, GROUP_Y, GROUP_Z, GROUP_YZ, SGPR32]> {
  let Bank = Scalars;
  let AsmName = "sgpr_32";
}
def SReg64  : Tuple<SReg32, LongTypes, 2, "sgpr_64"> { let MemberList = [DISPATCH, KERNARGS]; }
def SReg128 : Tuple<SReg32, QuadTypes, 4, "sgpr_128">;

// A phi is in the first class of its type. llc merges the bits of a `vreg_1` wherever lanes meet.
let Bank = Masks in {
  def MergedMask : RegisterClass<[i1]> { let AsmName = "vreg_1"; }
  def Mask       : RegisterClass<[i1]> { let AsmName = "mask"; }
  def KeptMask   : RegisterClass<[i1]> { let AsmName = "vreg_1"; }
}

def InSCC : RegisterClass<[i1], [SCC]> { let Bank = Condition; }

// A vector instruction reads its scalar registers, masks and literals over the constant bus.
let Literal = "literal" in {
  def : OperandBus<Vectors, [Scalars, Masks], 1> { let Requires = [CDNA]; }
  def : OperandBus<Vectors, [Scalars, Masks], 2> { let Requires = [RDNA]; }
}
