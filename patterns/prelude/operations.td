// The generic operations: SelectionDAG's names, with LLVM IR's meaning.

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty; // the first two operands may be swapped
def SDNPHasChain    : SDNodeProperty; // happens exactly once, in order
def SDNPMayLoad     : SDNodeProperty; // with only this and a chain, it may be dropped if unused
def SDNPMayStore    : SDNodeProperty;

// An operation. If `opcode` is not the name of a generic one, this declares a new one.
class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = []>
    : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  list<SDNodeProperty> Properties = properties;
  // For a declared operation: the function whose calls it stands for, and what it computes.
  string Symbol = ?;
  dag Operands = ?;
  dag Semantics = ?;
}

class SDTLanewise<int operands, SDTypeConstraint kind>
    : SDTypeProfile<1, operands,
                    !listconcat([kind], !foreach(n, !range(operands), SDTCisSameAs<0, !add(n, 1)>))>;
class SDTCompare<list<SDTypeConstraint> kind>
    : SDTypeProfile<1, 2, !listconcat([SDTCisMaskOf<0, 1>, SDTCisSameAs<1, 2>], kind)>;

def SDTIntUnaryOp   : SDTLanewise<1, SDTCisInt<0>>;
def SDTIntBinOp     : SDTLanewise<2, SDTCisInt<0>>;
def SDTIntTernaryOp : SDTLanewise<3, SDTCisInt<0>>;
def SDTFPUnaryOp    : SDTLanewise<1, SDTCisFP<0>>;
def SDTFPBinOp      : SDTLanewise<2, SDTCisFP<0>>;
def SDTFPTernaryOp  : SDTLanewise<3, SDTCisFP<0>>;
def SDTIntCompare   : SDTCompare<[SDTCisInt<1>]>;
def SDTFPCompare    : SDTCompare<[SDTCisFP<1>]>;
def SDTAnyCompare   : SDTCompare<[]>;
def SDTOverflowOp   : SDTypeProfile<2, 2, [SDTCisInt<0>, SDTCisMaskOf<1, 0>,
                                           SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTIntExtendOp  : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTIntTruncOp   : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTIntHalfOp    : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>, SDTCisHalfOf<0, 1>]>;
def SDTFPExtendOp   : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTFPRoundOp    : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTFPToIntOp    : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisFP<1>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTIntToFPOp    : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisInt<1>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTAddress      : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTLoad         : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTExtLoad      : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisPtrTy<1>]>;
def SDTStore        : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;
def SDTTruncStore   : SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisPtrTy<1>]>;
def SDTAtomic       : SDTypeProfile<1, 2, [SDTCisPtrTy<1>, SDTCisSameAs<0, 2>]>;
def SDTWorkItem     : SDTypeProfile<1, 1, [SDTCisPtrTy<0>, SDTCisVT<1, i32>]>;
def SDTNone         : SDTypeProfile<0, 0, []>;

//===- Leaves, written `imm:$c` ---------------------------------------------------------------===//

def imm            : SDNode<"constant", SDTypeProfile<1, 0, []>>;
def fpimm          : SDNode<"constant", SDTypeProfile<1, 0, [SDTCisFP<0>]>>;
def bb             : SDNode<"bb", SDTypeProfile<1, 0, [SDTCisBlock<0>]>>;
def global_address : SDNode<"global_address", SDTAddress>;
def frame_address  : SDNode<"frame_address", SDTAddress>;

// A constant for which a guard over `$imm` holds.
class ImmLeaf<Types types, dag guard> : PatLeaf<(types imm:$imm), guard>;

// A function of one constant, `$imm`, for right sides.
class SDNodeXForm<Types types, dag value> : PatFrag<(ops types:$imm), value>;

//===- Integers -------------------------------------------------------------------------------===//

def add     : SDNode<"add", SDTIntBinOp, [SDNPCommutative]>;
def mul     : SDNode<"mul", SDTIntBinOp, [SDNPCommutative]>;
def mulhs   : SDNode<"mulhs", SDTIntBinOp, [SDNPCommutative]>;
def mulhu   : SDNode<"mulhu", SDTIntBinOp, [SDNPCommutative]>;
def and     : SDNode<"and", SDTIntBinOp, [SDNPCommutative]>;
def or      : SDNode<"or", SDTIntBinOp, [SDNPCommutative]>;
def xor     : SDNode<"xor", SDTIntBinOp, [SDNPCommutative]>;
def smin    : SDNode<"smin", SDTIntBinOp, [SDNPCommutative]>;
def smax    : SDNode<"smax", SDTIntBinOp, [SDNPCommutative]>;
def umin    : SDNode<"umin", SDTIntBinOp, [SDNPCommutative]>;
def umax    : SDNode<"umax", SDTIntBinOp, [SDNPCommutative]>;
def saddsat : SDNode<"saddsat", SDTIntBinOp, [SDNPCommutative]>;
def uaddsat : SDNode<"uaddsat", SDTIntBinOp, [SDNPCommutative]>;

// A shift by the width or more is poison. A rotate or a funnel shift takes its amount modulo the width.
def sub     : SDNode<"sub", SDTIntBinOp>;
def sdiv    : SDNode<"sdiv", SDTIntBinOp>;
def udiv    : SDNode<"udiv", SDTIntBinOp>;
def srem    : SDNode<"srem", SDTIntBinOp>;
def urem    : SDNode<"urem", SDTIntBinOp>;
def shl     : SDNode<"shl", SDTIntBinOp>;
def srl     : SDNode<"srl", SDTIntBinOp>;
def sra     : SDNode<"sra", SDTIntBinOp>;
def rotl    : SDNode<"rotl", SDTIntBinOp>;
def rotr    : SDNode<"rotr", SDTIntBinOp>;
def ssubsat : SDNode<"ssubsat", SDTIntBinOp>;
def usubsat : SDNode<"usubsat", SDTIntBinOp>;
def sshlsat : SDNode<"sshlsat", SDTIntBinOp>;
def ushlsat : SDNode<"ushlsat", SDTIntBinOp>;

def fshl : SDNode<"fshl", SDTIntTernaryOp>;
def fshr : SDNode<"fshr", SDTIntTernaryOp>;

def abs             : SDNode<"abs", SDTIntUnaryOp>;
def ctpop           : SDNode<"ctpop", SDTIntUnaryOp>;
def ctlz            : SDNode<"ctlz", SDTIntUnaryOp>;
def cttz            : SDNode<"cttz", SDTIntUnaryOp>;
def ctlz_zero_undef : SDNode<"ctlz_zero_undef", SDTIntUnaryOp>;
def cttz_zero_undef : SDNode<"cttz_zero_undef", SDTIntUnaryOp>;
def bswap           : SDNode<"bswap", SDTIntUnaryOp>;
def bitreverse      : SDNode<"bitreverse", SDTIntUnaryOp>;

// The second result says whether the first overflowed.
def saddo : SDNode<"saddo", SDTOverflowOp, [SDNPCommutative]>;
def uaddo : SDNode<"uaddo", SDTOverflowOp, [SDNPCommutative]>;
def smulo : SDNode<"smulo", SDTOverflowOp, [SDNPCommutative]>;
def umulo : SDNode<"umulo", SDTOverflowOp, [SDNPCommutative]>;
def ssubo : SDNode<"ssubo", SDTOverflowOp>;
def usubo : SDNode<"usubo", SDTOverflowOp>;

def not  : PatFrag<(ops $x), (xor $x, -1)>;
def ineg : PatFrag<(ops $x), (sub 0, $x)>;

//===- Floats ---------------------------------------------------------------------------------===//

def fadd     : SDNode<"fadd", SDTFPBinOp, [SDNPCommutative]>;
def fmul     : SDNode<"fmul", SDTFPBinOp, [SDNPCommutative]>;
def fminnum  : SDNode<"fminnum", SDTFPBinOp, [SDNPCommutative]>;
def fmaxnum  : SDNode<"fmaxnum", SDTFPBinOp, [SDNPCommutative]>;
def fminimum : SDNode<"fminimum", SDTFPBinOp, [SDNPCommutative]>;
def fmaximum : SDNode<"fmaximum", SDTFPBinOp, [SDNPCommutative]>;

def fsub      : SDNode<"fsub", SDTFPBinOp>;
def fdiv      : SDNode<"fdiv", SDTFPBinOp>;
def frem      : SDNode<"frem", SDTFPBinOp>;
def fpow      : SDNode<"fpow", SDTFPBinOp>;
def fcopysign : SDNode<"fcopysign", SDTFPBinOp>;

// `fmuladd` may round once or twice.
def fma     : SDNode<"fma", SDTFPTernaryOp, [SDNPCommutative]>;
def fmuladd : SDNode<"fmuladd", SDTFPTernaryOp, [SDNPCommutative]>;

def fneg          : SDNode<"fneg", SDTFPUnaryOp>;
def fabs          : SDNode<"fabs", SDTFPUnaryOp>;
def fsqrt         : SDNode<"fsqrt", SDTFPUnaryOp>;
def ffloor        : SDNode<"ffloor", SDTFPUnaryOp>;
def fceil         : SDNode<"fceil", SDTFPUnaryOp>;
def ftrunc        : SDNode<"ftrunc", SDTFPUnaryOp>;
def fround        : SDNode<"fround", SDTFPUnaryOp>;
def froundeven    : SDNode<"froundeven", SDTFPUnaryOp>;
def fcanonicalize : SDNode<"fcanonicalize", SDTFPUnaryOp>;
def fsin          : SDNode<"fsin", SDTFPUnaryOp>;
def fcos          : SDNode<"fcos", SDTFPUnaryOp>;
def fexp          : SDNode<"fexp", SDTFPUnaryOp>;
def fexp2         : SDNode<"fexp2", SDTFPUnaryOp>;
def fexp10        : SDNode<"fexp10", SDTFPUnaryOp>;
def flog          : SDNode<"flog", SDTFPUnaryOp>;
def flog2         : SDNode<"flog2", SDTFPUnaryOp>;
def flog10        : SDNode<"flog10", SDTFPUnaryOp>;

def fldexp     : SDNode<"fldexp", SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;
def is_fpclass : SDNode<"is_fpclass", SDTypeProfile<1, 2, [SDTCisMaskOf<0, 1>, SDTCisFP<1>, SDTCisVT<2, i32>]>>;

//===- Comparisons and choice -----------------------------------------------------------------===//

def seteq : SDNode<"seteq", SDTIntCompare, [SDNPCommutative]>;
def setne : SDNode<"setne", SDTIntCompare, [SDNPCommutative]>;
def setlt : SDNode<"setlt", SDTIntCompare>;
def setle : SDNode<"setle", SDTIntCompare>;
def setgt : SDNode<"setgt", SDTIntCompare>;
def setge : SDNode<"setge", SDTIntCompare>;

// Unsigned on integers, unordered on floats.
def setult : SDNode<"setult", SDTAnyCompare>;
def setule : SDNode<"setule", SDTAnyCompare>;
def setugt : SDNode<"setugt", SDTAnyCompare>;
def setuge : SDNode<"setuge", SDTAnyCompare>;

def setoeq : SDNode<"setoeq", SDTFPCompare, [SDNPCommutative]>;
def setone : SDNode<"setone", SDTFPCompare, [SDNPCommutative]>;
def setueq : SDNode<"setueq", SDTFPCompare, [SDNPCommutative]>;
def setune : SDNode<"setune", SDTFPCompare, [SDNPCommutative]>;
def seto   : SDNode<"seto", SDTFPCompare, [SDNPCommutative]>;
def setuo  : SDNode<"setuo", SDTFPCompare, [SDNPCommutative]>;
def setolt : SDNode<"setolt", SDTFPCompare>;
def setole : SDNode<"setole", SDTFPCompare>;
def setogt : SDNode<"setogt", SDTFPCompare>;
def setoge : SDNode<"setoge", SDTFPCompare>;

def select  : SDNode<"select", SDTypeProfile<1, 3, [SDTCisVT<1, i1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;
def vselect : SDNode<"select", SDTypeProfile<1, 3, [SDTCisMaskOf<1, 0>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;
def freeze  : SDNode<"freeze", SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>]>>;

//===- Conversions ----------------------------------------------------------------------------===//

def zext   : SDNode<"zext", SDTIntExtendOp>;
def sext   : SDNode<"sext", SDTIntExtendOp>;
def anyext : SDNode<"anyext", SDTIntExtendOp>;

def trunc : SDNode<"trunc", SDTIntTruncOp>;

def low_half  : SDNode<"low_half", SDTIntHalfOp>;
def high_half : SDNode<"high_half", SDTIntHalfOp>;

def fpextend : SDNode<"fpextend", SDTFPExtendOp>;
def fpround  : SDNode<"fpround", SDTFPRoundOp>;

def fp_to_sint     : SDNode<"fp_to_sint", SDTFPToIntOp>;
def fp_to_uint     : SDNode<"fp_to_uint", SDTFPToIntOp>;
def fp_to_sint_sat : SDNode<"fp_to_sint_sat", SDTFPToIntOp>;
def fp_to_uint_sat : SDNode<"fp_to_uint_sat", SDTFPToIntOp>;

def sint_to_fp : SDNode<"sint_to_fp", SDTIntToFPOp>;
def uint_to_fp : SDNode<"uint_to_fp", SDTIntToFPOp>;

// The low half comes first.
def build_pair : SDNode<"build_pair", SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisInt<1>, SDTCisHalfOf<1, 0>,
                                                           SDTCisSameAs<1, 2>]>>;
def bitconvert : SDNode<"bitconvert", SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>]>>;

//===- Vectors --------------------------------------------------------------------------------===//

// One operand for each lane.
def build_vector : SDNode<"build_vector", SDTypeProfile<1, -1, [SDTCisVec<0>]>>;
def extractelt   : SDNode<"extractelt", SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisVT<2, i32>]>>;
def insertelt    : SDNode<"insertelt", SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 0>,
                                                            SDTCisVT<3, i32>]>>;

//===- Memory ---------------------------------------------------------------------------------===//

defvar SDNPReads  = [SDNPHasChain, SDNPMayLoad];
defvar SDNPWrites = [SDNPHasChain, SDNPMayStore];

def load : SDNode<"load", SDTLoad, SDNPReads>;

def zextloadi8  : SDNode<"zextloadi8", SDTExtLoad, SDNPReads>;
def zextloadi16 : SDNode<"zextloadi16", SDTExtLoad, SDNPReads>;
def sextloadi8  : SDNode<"sextloadi8", SDTExtLoad, SDNPReads>;
def sextloadi16 : SDNode<"sextloadi16", SDTExtLoad, SDNPReads>;

// A value, then an address.
def store : SDNode<"store", SDTStore, SDNPWrites>;

def truncstorei8  : SDNode<"truncstorei8", SDTTruncStore, SDNPWrites>;
def truncstorei16 : SDNode<"truncstorei16", SDTTruncStore, SDNPWrites>;

// An address, then a value. Each gives the old value.
def atomic_swap           : SDNode<"atomic_swap", SDTAtomic, SDNPWrites>;
def atomic_load_add       : SDNode<"atomic_load_add", SDTAtomic, SDNPWrites>;
def atomic_load_sub       : SDNode<"atomic_load_sub", SDTAtomic, SDNPWrites>;
def atomic_load_and       : SDNode<"atomic_load_and", SDTAtomic, SDNPWrites>;
def atomic_load_or        : SDNode<"atomic_load_or", SDTAtomic, SDNPWrites>;
def atomic_load_xor       : SDNode<"atomic_load_xor", SDTAtomic, SDNPWrites>;
def atomic_load_nand      : SDNode<"atomic_load_nand", SDTAtomic, SDNPWrites>;
def atomic_load_min       : SDNode<"atomic_load_min", SDTAtomic, SDNPWrites>;
def atomic_load_max       : SDNode<"atomic_load_max", SDTAtomic, SDNPWrites>;
def atomic_load_umin      : SDNode<"atomic_load_umin", SDTAtomic, SDNPWrites>;
def atomic_load_umax      : SDNode<"atomic_load_umax", SDTAtomic, SDNPWrites>;
def atomic_load_uinc_wrap : SDNode<"atomic_load_uinc_wrap", SDTAtomic, SDNPWrites>;
def atomic_load_udec_wrap : SDNode<"atomic_load_udec_wrap", SDTAtomic, SDNPWrites>;
def atomic_load_fadd      : SDNode<"atomic_load_fadd", SDTAtomic, SDNPWrites>;
def atomic_load_fsub      : SDNode<"atomic_load_fsub", SDTAtomic, SDNPWrites>;
def atomic_load_fmin      : SDNode<"atomic_load_fmin", SDTAtomic, SDNPWrites>;
def atomic_load_fmax      : SDNode<"atomic_load_fmax", SDTAtomic, SDNPWrites>;

// An address, the expected value and the new one.
def atomic_cmp_swap : SDNode<"atomic_cmp_swap",
                             SDTypeProfile<1, 3, [SDTCisPtrTy<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>,
                             SDNPWrites>;

def barrier : SDNode<"barrier", SDTNone, [SDNPHasChain]>;
def fence   : SDNode<"fence", SDTNone, [SDNPHasChain]>;

//===- Work-items -----------------------------------------------------------------------------===//

// The operand is the dimension.
def local_id      : SDNode<"local_id", SDTWorkItem>;
def group_id      : SDNode<"group_id", SDTWorkItem>;
def local_size    : SDNode<"local_size", SDTWorkItem>;
def global_size   : SDNode<"global_size", SDTWorkItem>;
def num_groups    : SDNode<"num_groups", SDTWorkItem>;
def global_offset : SDNode<"global_offset", SDTWorkItem>;

def work_dim      : SDNode<"work_dim", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;
def implicit_args : SDNode<"implicit_args", SDTAddress>;

//===- Sub-groups -----------------------------------------------------------------------------===//

def lane_id   : SDNode<"lane_id", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;
def simd_size : SDNode<"simd_size", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;

def lane_barrier : SDNode<"lane_barrier", SDTNone, [SDNPHasChain]>;

// These read their first operand in all lanes that reach them together.
class SubGroupOp<string name, ValueType type, int operands = 1>
    : SDNode<name, SDTLanewise<operands, SDTCisVT<0, type>>, SDNPReads>;

def shuffle  : SubGroupOp<"shuffle", i32, 2>; // a value, and the lane to take it from
def any_lane : SubGroupOp<"any_lane", i1>;

foreach fold = ["add", "smin", "smax", "umin", "umax"] in
  def reduce_#fold : SubGroupOp<"reduce_" # fold, i32>;
foreach fold = ["fadd", "fmin", "fmax"] in
  def reduce_#fold : SubGroupOp<"reduce_" # fold, f32>;

//===- Control flow ---------------------------------------------------------------------------===//

def br          : SDNode<"br", SDTypeProfile<0, 1, [SDTCisBlock<0>]>, [SDNPHasChain]>;
def brcond      : SDNode<"brcond", SDTypeProfile<0, 3, [SDTCisVT<0, i1>, SDTCisBlock<1>, SDTCisBlock<2>]>,
                         [SDNPHasChain]>;
def ret         : SDNode<"ret", SDTypeProfile<0, -1, []>, [SDNPHasChain]>;
def unreachable : SDNode<"unreachable", SDTNone, [SDNPHasChain]>;

// Jumps if the condition holds, and else goes on. It is for `Semantics`, and `number-blocks` makes it.
def br_if : SDNode<"br_if", SDTypeProfile<0, 2, [SDTCisVT<0, i1>, SDTCisBlock<1>]>, [SDNPHasChain]>;
