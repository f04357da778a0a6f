// The generic operations: SelectionDAG's names, with LLVM IR's meaning.
//
// `docs/operations.md` is made from this file. A comment there describes the paragraph below it.

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty; // the first two operands may be swapped
def SDNPHasChain    : SDNodeProperty; // happens exactly once, in order
def SDNPPerLane     : SDNodeProperty; // does the same for a work-item at any SIMD width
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

// A further `SDNode` for an operation only narrows its types, unless the prelude marks it with this.
class SDNodeOverload;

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

//===- Leaves ---------------------------------------------------------------------------------===//
// Each is written with a name and no brackets: `imm:$c`.

// A scalar constant.
def imm   : SDNode<"constant", SDTypeProfile<1, 0, []>>;
def fpimm : SDNode<"constant", SDTypeProfile<1, 0, [SDTCisFP<0>]>>;

// A branch target.
def bb : SDNode<"bb", SDTypeProfile<1, 0, [SDTCisBlock<0>]>>;

// The address of a global, and of a stack slot.
def global_address : SDNode<"global_address", SDTAddress>;
def frame_address  : SDNode<"frame_address", SDTAddress>;

// A constant for which a guard over `$imm` holds.
class ImmLeaf<Types types, dag guard> : PatLeaf<(types imm:$imm), guard>;

// A function of one constant, `$imm`, for right sides.
class SDNodeXForm<Types types, dag value> : PatFrag<(ops types:$imm), value>;

//===- Integers -------------------------------------------------------------------------------===//

// Wrap around. With `nsw` or `nuw`, a signed or an unsigned overflow is poison.
def add : SDNode<"add", SDTIntBinOp, [SDNPCommutative]>;
def sub : SDNode<"sub", SDTIntBinOp>;
def mul : SDNode<"mul", SDTIntBinOp, [SDNPCommutative]>;

// The high half of the signed, or the unsigned, product.
def mulhs : SDNode<"mulhs", SDTIntBinOp, [SDNPCommutative]>;
def mulhu : SDNode<"mulhu", SDTIntBinOp, [SDNPCommutative]>;

// Round toward zero. Dividing by zero or poison, or the least signed integer by -1, is undefined.
// With `exact`, a quotient that leaves a remainder is poison.
def sdiv : SDNode<"sdiv", SDTIntBinOp>;
def udiv : SDNode<"udiv", SDTIntBinOp>;
def srem : SDNode<"srem", SDTIntBinOp>;
def urem : SDNode<"urem", SDTIntBinOp>;

// Bit by bit. With `disjoint`, an `or` of operands that share a one is poison.
def and : SDNode<"and", SDTIntBinOp, [SDNPCommutative]>;
def or  : SDNode<"or", SDTIntBinOp, [SDNPCommutative]>;
def xor : SDNode<"xor", SDTIntBinOp, [SDNPCommutative]>;

// Shift left, right with zeros, and right with the sign. An amount of the width or more is poison.
// So is a shift that loses information, with `nsw`, `nuw` or `exact`.
def shl : SDNode<"shl", SDTIntBinOp>;
def srl : SDNode<"srl", SDTIntBinOp>;
def sra : SDNode<"sra", SDTIntBinOp>;

// Rotate by the amount modulo the width.
def rotl : SDNode<"rotl", SDTIntBinOp>;
def rotr : SDNode<"rotr", SDTIntBinOp>;

// Shift the first two operands, joined with the first on top, by the third modulo the width.
// `fshl` keeps the high half, and `fshr` the low.
def fshl : SDNode<"fshl", SDTIntTernaryOp>;
def fshr : SDNode<"fshr", SDTIntTernaryOp>;

// The lesser and the greater, signed and unsigned.
def smin : SDNode<"smin", SDTIntBinOp, [SDNPCommutative]>;
def smax : SDNode<"smax", SDTIntBinOp, [SDNPCommutative]>;
def umin : SDNode<"umin", SDTIntBinOp, [SDNPCommutative]>;
def umax : SDNode<"umax", SDTIntBinOp, [SDNPCommutative]>;

// Give the nearest bound in place of an overflow.
def saddsat : SDNode<"saddsat", SDTIntBinOp, [SDNPCommutative]>;
def uaddsat : SDNode<"uaddsat", SDTIntBinOp, [SDNPCommutative]>;
def ssubsat : SDNode<"ssubsat", SDTIntBinOp>;
def usubsat : SDNode<"usubsat", SDTIntBinOp>;

// Shift left, and give the nearest bound in place of an overflow. An amount of the width or more
// is poison.
def sshlsat : SDNode<"sshlsat", SDTIntBinOp>;
def ushlsat : SDNode<"ushlsat", SDTIntBinOp>;

// The wrapped result, and whether it overflowed.
def saddo : SDNode<"saddo", SDTOverflowOp, [SDNPCommutative]>;
def uaddo : SDNode<"uaddo", SDTOverflowOp, [SDNPCommutative]>;
def ssubo : SDNode<"ssubo", SDTOverflowOp>;
def usubo : SDNode<"usubo", SDTOverflowOp>;
def smulo : SDNode<"smulo", SDTOverflowOp, [SDNPCommutative]>;
def umulo : SDNode<"umulo", SDTOverflowOp, [SDNPCommutative]>;

// The magnitude. The least integer gives itself, or poison with `nsw`.
def abs : SDNode<"abs", SDTIntUnaryOp>;

// Count the ones, the leading zeros and the trailing zeros.
def ctpop : SDNode<"ctpop", SDTIntUnaryOp>;
def ctlz  : SDNode<"ctlz", SDTIntUnaryOp>;
def cttz  : SDNode<"cttz", SDTIntUnaryOp>;

// Like `ctlz` and `cttz`, but zero gives poison.
def ctlz_zero_undef : SDNode<"ctlz_zero_undef", SDTIntUnaryOp>;
def cttz_zero_undef : SDNode<"cttz_zero_undef", SDTIntUnaryOp>;

// Reverse the bytes, and the bits.
def bswap      : SDNode<"bswap", SDTIntUnaryOp>;
def bitreverse : SDNode<"bitreverse", SDTIntUnaryOp>;

// Flip each bit, and negate.
def not  : PatFrag<(ops $x), (xor $x, -1)>;
def ineg : PatFrag<(ops $x), (sub 0, $x)>;

//===- Floats ---------------------------------------------------------------------------------===//
// Results round to nearest, ties to even. With `nnan` or `ninf`, such an operand or result is poison.

// IEEE 754 arithmetic.
def fadd : SDNode<"fadd", SDTFPBinOp, [SDNPCommutative]>;
def fsub : SDNode<"fsub", SDTFPBinOp>;
def fmul : SDNode<"fmul", SDTFPBinOp, [SDNPCommutative]>;
def fdiv : SDNode<"fdiv", SDTFPBinOp>;

// The remainder with the first operand's sign, as from C's `fmod`.
def frem : SDNode<"frem", SDTFPBinOp>;

// `a * b + c`. `fma` rounds once, and `fmuladd` once or twice.
def fma     : SDNode<"fma", SDTFPTernaryOp, [SDNPCommutative]>;
def fmuladd : SDNode<"fmuladd", SDTFPTernaryOp, [SDNPCommutative]>;

// The lesser and the greater. They ignore a NaN, and may give either of two zeros.
def fminnum : SDNode<"fminnum", SDTFPBinOp, [SDNPCommutative]>;
def fmaxnum : SDNode<"fmaxnum", SDTFPBinOp, [SDNPCommutative]>;

// The lesser and the greater. They pass on a NaN, and -0 is less than +0.
def fminimum : SDNode<"fminimum", SDTFPBinOp, [SDNPCommutative]>;
def fmaximum : SDNode<"fmaximum", SDTFPBinOp, [SDNPCommutative]>;

// Flip or clear the sign bit, and keep the others.
def fneg : SDNode<"fneg", SDTFPUnaryOp>;
def fabs : SDNode<"fabs", SDTFPUnaryOp>;

// The first operand with the sign bit of the second.
def fcopysign : SDNode<"fcopysign", SDTFPBinOp>;

// Round to an integer: down, up, toward zero, and to nearest with ties away from zero or to even.
def ffloor     : SDNode<"ffloor", SDTFPUnaryOp>;
def fceil      : SDNode<"fceil", SDTFPUnaryOp>;
def ftrunc     : SDNode<"ftrunc", SDTFPUnaryOp>;
def fround     : SDNode<"fround", SDTFPUnaryOp>;
def froundeven : SDNode<"froundeven", SDTFPUnaryOp>;

// The same number. A NaN becomes any quiet NaN.
def fcanonicalize : SDNode<"fcanonicalize", SDTFPUnaryOp>;

// The square root.
def fsqrt : SDNode<"fsqrt", SDTFPUnaryOp>;

// As in C. Angles are in radians. Without a flag, `fsin` and `fcos` may be off by 4 ulp, and the
// others by 3.
def fsin   : SDNode<"fsin", SDTFPUnaryOp>;
def fcos   : SDNode<"fcos", SDTFPUnaryOp>;
def fexp   : SDNode<"fexp", SDTFPUnaryOp>;
def fexp2  : SDNode<"fexp2", SDTFPUnaryOp>;
def fexp10 : SDNode<"fexp10", SDTFPUnaryOp>;
def flog   : SDNode<"flog", SDTFPUnaryOp>;
def flog2  : SDNode<"flog2", SDTFPUnaryOp>;
def flog10 : SDNode<"flog10", SDTFPUnaryOp>;

// The first operand to the power of the second, as in C. Without a flag, it may be off by 16 ulp.
def fpow : SDNode<"fpow", SDTFPBinOp>;

// The first operand times 2 to the power of the second.
def fldexp : SDNode<"fldexp", SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;

// Whether the value is in a class of the mask. From bit 0: signalling and quiet NaN; negative
// infinity, normal, denormal and zero; positive zero, denormal, normal and infinity.
def is_fpclass : SDNode<"is_fpclass", SDTypeProfile<1, 2, [SDTCisMaskOf<0, 1>, SDTCisFP<1>, SDTCisVT<2, i32>]>>;

//===- Comparisons and choice -----------------------------------------------------------------===//

// Equal, and not equal.
def seteq : SDNode<"seteq", SDTIntCompare, [SDNPCommutative]>;
def setne : SDNode<"setne", SDTIntCompare, [SDNPCommutative]>;

// Signed order.
def setlt : SDNode<"setlt", SDTIntCompare>;
def setle : SDNode<"setle", SDTIntCompare>;
def setgt : SDNode<"setgt", SDTIntCompare>;
def setge : SDNode<"setge", SDTIntCompare>;

// Unsigned order on integers. On floats, also true if either is a NaN.
def setult : SDNode<"setult", SDTAnyCompare>;
def setule : SDNode<"setule", SDTAnyCompare>;
def setugt : SDNode<"setugt", SDTAnyCompare>;
def setuge : SDNode<"setuge", SDTAnyCompare>;

// False if either is a NaN.
def setoeq : SDNode<"setoeq", SDTFPCompare, [SDNPCommutative]>;
def setone : SDNode<"setone", SDTFPCompare, [SDNPCommutative]>;
def setolt : SDNode<"setolt", SDTFPCompare>;
def setole : SDNode<"setole", SDTFPCompare>;
def setogt : SDNode<"setogt", SDTFPCompare>;
def setoge : SDNode<"setoge", SDTFPCompare>;

// True if either is a NaN.
def setueq : SDNode<"setueq", SDTFPCompare, [SDNPCommutative]>;
def setune : SDNode<"setune", SDTFPCompare, [SDNPCommutative]>;

// Whether neither is a NaN, and whether either is.
def seto  : SDNode<"seto", SDTFPCompare, [SDNPCommutative]>;
def setuo : SDNode<"setuo", SDTFPCompare, [SDNPCommutative]>;

// The second operand if the first is true, and else the third. The one not picked may be poison.
def select : SDNode<"select", SDTypeProfile<1, 3, [SDTCisVT<1, i1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;

// `select` in each lane.
def vselect : SDNode<"select", SDTypeProfile<1, 3, [SDTCisMaskOf<1, 0>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>,
              SDNodeOverload;

// The operand, or any one value in place of poison.
def freeze : SDNode<"freeze", SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>]>>;

//===- Conversions ----------------------------------------------------------------------------===//

// Fill the new bits with zeros, with the sign, or with anything. With `nneg`, a `zext` of a
// negative number is poison.
def zext   : SDNode<"zext", SDTIntExtendOp>;
def sext   : SDNode<"sext", SDTIntExtendOp>;
def anyext : SDNode<"anyext", SDTIntExtendOp>;

// The low bits. With `nsw` or `nuw`, a change of the signed or the unsigned value is poison.
def trunc : SDNode<"trunc", SDTIntTruncOp>;

// One half of the bits.
def low_half  : SDNode<"low_half", SDTIntHalfOp>;
def high_half : SDNode<"high_half", SDTIntHalfOp>;

// Joins a low and a high half.
def build_pair : SDNode<"build_pair", SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisInt<1>, SDTCisHalfOf<1, 0>,
                                                           SDTCisSameAs<1, 2>]>>;

// The same number in a wider format.
def fpextend : SDNode<"fpextend", SDTFPExtendOp>;

// The nearest number in a narrower format.
def fpround : SDNode<"fpround", SDTFPRoundOp>;

// Round toward zero. A NaN, or a result that does not fit, is poison.
def fp_to_sint : SDNode<"fp_to_sint", SDTFPToIntOp>;
def fp_to_uint : SDNode<"fp_to_uint", SDTFPToIntOp>;

// Round toward zero, and give the nearest bound if that does not fit. A NaN gives 0.
def fp_to_sint_sat : SDNode<"fp_to_sint_sat", SDTFPToIntOp>;
def fp_to_uint_sat : SDNode<"fp_to_uint_sat", SDTFPToIntOp>;

// The nearest float.
def sint_to_fp : SDNode<"sint_to_fp", SDTIntToFPOp>;
def uint_to_fp : SDNode<"uint_to_fp", SDTIntToFPOp>;

// The same bits. Lane 0 is the lowest.
def bitconvert : SDNode<"bitconvert", SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>]>>;

//===- Vectors --------------------------------------------------------------------------------===//

// Has one operand for each lane.
def build_vector : SDNode<"build_vector", SDTypeProfile<1, -1, [SDTCisVec<0>]>>;

// The lane at an index. One past the last, or further, gives poison.
def extractelt : SDNode<"extractelt", SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisVT<2, i32>]>>;

// The vector with a new value in the lane at an index, which has the same bound.
def insertelt : SDNode<"insertelt", SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 0>,
                                                         SDTCisVT<3, i32>]>>;

//===- Memory ---------------------------------------------------------------------------------===//
// Memory is little-endian. Qualifiers give an access its address space and its alignment.

defvar SDNPReads  = [SDNPHasChain, SDNPMayLoad];
defvar SDNPWrites = [SDNPHasChain, SDNPMayStore];

// Reads a value.
def load : SDNode<"load", SDTLoad, SDNPReads>;

// Read 8 or 16 bits, and extend them with zeros or with their sign.
def zextloadi8  : SDNode<"zextloadi8", SDTExtLoad, SDNPReads>;
def zextloadi16 : SDNode<"zextloadi16", SDTExtLoad, SDNPReads>;
def sextloadi8  : SDNode<"sextloadi8", SDTExtLoad, SDNPReads>;
def sextloadi16 : SDNode<"sextloadi16", SDTExtLoad, SDNPReads>;

// Writes a value.
def store : SDNode<"store", SDTStore, SDNPWrites>;

// Write the low 8 or 16 bits.
def truncstorei8  : SDNode<"truncstorei8", SDTTruncStore, SDNPWrites>;
def truncstorei16 : SDNode<"truncstorei16", SDTTruncStore, SDNPWrites>;

// Writes a value, and gives the old one.
def atomic_swap : SDNode<"atomic_swap", SDTAtomic, SDNPWrites>;

// Combine the old value with the operand, write that, and give the old value.
def atomic_load_add  : SDNode<"atomic_load_add", SDTAtomic, SDNPWrites>;
def atomic_load_sub  : SDNode<"atomic_load_sub", SDTAtomic, SDNPWrites>;
def atomic_load_and  : SDNode<"atomic_load_and", SDTAtomic, SDNPWrites>;
def atomic_load_or   : SDNode<"atomic_load_or", SDTAtomic, SDNPWrites>;
def atomic_load_xor  : SDNode<"atomic_load_xor", SDTAtomic, SDNPWrites>;
def atomic_load_nand : SDNode<"atomic_load_nand", SDTAtomic, SDNPWrites>;
def atomic_load_min  : SDNode<"atomic_load_min", SDTAtomic, SDNPWrites>;
def atomic_load_max  : SDNode<"atomic_load_max", SDTAtomic, SDNPWrites>;
def atomic_load_umin : SDNode<"atomic_load_umin", SDTAtomic, SDNPWrites>;
def atomic_load_umax : SDNode<"atomic_load_umax", SDTAtomic, SDNPWrites>;
def atomic_load_fadd : SDNode<"atomic_load_fadd", SDTAtomic, SDNPWrites>;
def atomic_load_fsub : SDNode<"atomic_load_fsub", SDTAtomic, SDNPWrites>;
def atomic_load_fmin : SDNode<"atomic_load_fmin", SDTAtomic, SDNPWrites>;
def atomic_load_fmax : SDNode<"atomic_load_fmax", SDTAtomic, SDNPWrites>;

// Count up or down within the range from 0 to the operand, and give the old value.
def atomic_load_uinc_wrap : SDNode<"atomic_load_uinc_wrap", SDTAtomic, SDNPWrites>;
def atomic_load_udec_wrap : SDNode<"atomic_load_udec_wrap", SDTAtomic, SDNPWrites>;

// Writes the third operand if the old value is the second, and gives the old value.
def atomic_cmp_swap : SDNode<"atomic_cmp_swap",
                             SDTypeProfile<1, 3, [SDTCisPtrTy<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>,
                             SDNPWrites>;

// A `fence` that also waits for all work-items of the work-group.
def barrier : SDNode<"barrier", SDTNone, [SDNPHasChain]>;

// Keeps the accesses before it ahead of those after it, as its ordering, scope and memories say.
def fence : SDNode<"fence", SDTNone, [SDNPHasChain]>;

//===- Work-items -----------------------------------------------------------------------------===//

// In a dimension from 0 to 2: the work-item's place in its group, and the group's in the launch.
def local_id : SDNode<"local_id", SDTWorkItem>;
def group_id : SDNode<"group_id", SDTWorkItem>;

// In a dimension: the work-items of a group, those of the launch, and its groups.
def local_size  : SDNode<"local_size", SDTWorkItem>;
def global_size : SDNode<"global_size", SDTWorkItem>;
def num_groups  : SDNode<"num_groups", SDTWorkItem>;

// In a dimension: the work-items of a full group. A last group can have fewer.
def enqueued_local_size : SDNode<"enqueued_local_size", SDTWorkItem>;

// In a dimension: the first global id.
def global_offset : SDNode<"global_offset", SDTWorkItem>;

// How many dimensions the launch has.
def work_dim : SDNode<"work_dim", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;

// The address in the `Param` space of four `i32`: `work_dim` and the global offsets.
def implicit_args : SDNode<"implicit_args", SDTAddress>;

// Whether a generic address lies in local memory, and whether in the work-item's private memory.
def is_local_address   : SDNode<"is_local_address", SDTypeProfile<1, 1, [SDTCisVT<0, i1>, SDTCisPtrTy<1>]>>;
def is_private_address : SDNode<"is_private_address", is_local_address.TypeProfile>;

//===- Sub-groups -----------------------------------------------------------------------------===//
// A sub-group is the work-items that run together, each in one lane.

// The work-item's lane, and how many lanes there are. A group's last sub-group may use fewer.
def lane_id   : SDNode<"lane_id", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;
def simd_size : SDNode<"simd_size", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;

// A `barrier` for one sub-group.
def lane_barrier : SDNode<"lane_barrier", SDTNone, [SDNPHasChain]>;

// These read their first operand in all lanes that reach them together.
class SubGroupOp<string name, ValueType type, int operands = 1>
    : SDNode<name, SDTLanewise<operands, SDTCisVT<0, type>>, SDNPReads>;

// The value as the lane that the second operand names has it, or any bits if that lane is absent.
def shuffle : SubGroupOp<"shuffle", i32, 2>;

// Whether it is true in some lane that is here.
def any_lane : SubGroupOp<"any_lane", i1>;

// Fold a value over the lanes that are here.
foreach fold = ["add", "smin", "smax", "umin", "umax"] in
  def reduce_#fold : SubGroupOp<"reduce_" # fold, i32>;

// The same, in any order.
foreach fold = ["fadd", "fmin", "fmax"] in
  def reduce_#fold : SubGroupOp<"reduce_" # fold, f32>;

//===- Control flow ---------------------------------------------------------------------------===//

// Jumps.
def br : SDNode<"br", SDTypeProfile<0, 1, [SDTCisBlock<0>]>, [SDNPHasChain]>;

// Jumps to the first block if the condition holds, and else to the second.
def brcond : SDNode<"brcond", SDTypeProfile<0, 3, [SDTCisVT<0, i1>, SDTCisBlock<1>, SDTCisBlock<2>]>,
                    [SDNPHasChain]>;

// Jumps if the condition holds, and else goes on. It is for `Semantics`, and `number-blocks` makes it.
def br_if : SDNode<"br_if", SDTypeProfile<0, 2, [SDTCisVT<0, i1>, SDTCisBlock<1>]>, [SDNPHasChain]>;

// Returns its operands.
def ret : SDNode<"ret", SDTypeProfile<0, -1, []>, [SDNPHasChain]>;

// Is undefined if it is reached.
def unreachable : SDNode<"unreachable", SDTNone, [SDNPHasChain]>;
