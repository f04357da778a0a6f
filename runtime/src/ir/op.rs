//! The generic operations. They have SelectionDAG's names and LLVM IR's meaning.
//!
//! An operation's number is part of the table format: new ones go at the end of the list.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::{Access, Effects};

/// A generic operation, or one that a pattern file declares.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Op(pub u16);

/// Operations that are typed and evaluated alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpClass {
    /// No operands; the payload says which one it is.
    Leaf,
    /// `phi` and `result`.
    Structure,
    /// Works on each lane, and gives the type of its operands.
    Lanewise,
    /// Lanewise, with a second result: an `i1` that says whether the first overflowed.
    Overflow,
    /// Gives an `i1` for each lane.
    Compare,
    /// Changes the type of each lane.
    Convert,
    /// Moves bits between lanes.
    Reshape,
    Load,
    Store,
    Atomic,
    /// Copies or fills a range of memory.
    Bulk,
    /// Asks where the work-item is in its launch.
    WorkItem,
    /// Reads its first operand in the other work-items of the sub-group that reach it together.
    SubGroup,
    /// The barriers, `fence`, `call` and the copies of physical registers.
    Effect,
    Terminator,
    /// Declared by a pattern file.
    Declared,
}

struct Info {
    name: &'static str,
    class: OpClass,
    arity: u8,
    commutative: bool,
}

const ANY: u8 = u8::MAX;

macro_rules! operations {
    (@commutative) => { false };
    (@commutative commutative) => { true };
    ($($(#[$doc:meta])* $id:ident = $name:literal, $class:ident, $arity:expr $(, $commutative:ident)?;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($id),* }

        impl Op {
            $($(#[$doc])* pub const $id: Op = Op(Number::$id as u16);)*
        }

        const GENERIC: &[Info] = &[$(Info {
            name: $name,
            class: OpClass::$class,
            arity: $arity,
            commutative: operations!(@commutative $($commutative)?),
        }),*];
    };
}

operations! {
    /// A scalar integer or float. The payload has its bits, zero-extended.
    CONSTANT = "constant", Leaf, 0;
    /// A part of a parameter. The payload counts parts; see [`Signature::parts`](super::Signature::parts).
    ARG = "arg", Leaf, 0;
    /// A branch target, of type void. The payload is a [`BlockId`](super::BlockId).
    BB = "bb", Leaf, 0;
    /// The payload is a [`GlobalId`](super::GlobalId).
    GLOBAL_ADDRESS = "global_address", Leaf, 0;
    /// The payload is a [`SlotId`](super::SlotId).
    FRAME_ADDRESS = "frame_address", Leaf, 0;
    /// One operand for each predecessor block.
    PHI = "phi", Structure, ANY;
    /// A later result of its operand. The payload says which, from 1.
    RESULT = "result", Structure, 1;
    ADD = "add", Lanewise, 2, commutative;
    SUB = "sub", Lanewise, 2;
    MUL = "mul", Lanewise, 2, commutative;
    MULHS = "mulhs", Lanewise, 2, commutative;
    MULHU = "mulhu", Lanewise, 2, commutative;
    SDIV = "sdiv", Lanewise, 2;
    UDIV = "udiv", Lanewise, 2;
    SREM = "srem", Lanewise, 2;
    UREM = "urem", Lanewise, 2;
    AND = "and", Lanewise, 2, commutative;
    OR = "or", Lanewise, 2, commutative;
    XOR = "xor", Lanewise, 2, commutative;
    SHL = "shl", Lanewise, 2;
    SRL = "srl", Lanewise, 2;
    SRA = "sra", Lanewise, 2;
    ROTL = "rotl", Lanewise, 2;
    ROTR = "rotr", Lanewise, 2;
    FSHL = "fshl", Lanewise, 3;
    FSHR = "fshr", Lanewise, 3;
    SMIN = "smin", Lanewise, 2, commutative;
    SMAX = "smax", Lanewise, 2, commutative;
    UMIN = "umin", Lanewise, 2, commutative;
    UMAX = "umax", Lanewise, 2, commutative;
    /// With `nsw`, the least integer gives poison.
    ABS = "abs", Lanewise, 1;
    CTPOP = "ctpop", Lanewise, 1;
    CTLZ = "ctlz", Lanewise, 1;
    CTTZ = "cttz", Lanewise, 1;
    CTLZ_ZERO_UNDEF = "ctlz_zero_undef", Lanewise, 1;
    CTTZ_ZERO_UNDEF = "cttz_zero_undef", Lanewise, 1;
    BSWAP = "bswap", Lanewise, 1;
    BITREVERSE = "bitreverse", Lanewise, 1;
    SADDSAT = "saddsat", Lanewise, 2, commutative;
    UADDSAT = "uaddsat", Lanewise, 2, commutative;
    SSUBSAT = "ssubsat", Lanewise, 2;
    USUBSAT = "usubsat", Lanewise, 2;
    SSHLSAT = "sshlsat", Lanewise, 2;
    USHLSAT = "ushlsat", Lanewise, 2;
    SADDO = "saddo", Overflow, 2, commutative;
    UADDO = "uaddo", Overflow, 2, commutative;
    SSUBO = "ssubo", Overflow, 2;
    USUBO = "usubo", Overflow, 2;
    SMULO = "smulo", Overflow, 2, commutative;
    UMULO = "umulo", Overflow, 2, commutative;
    FADD = "fadd", Lanewise, 2, commutative;
    FSUB = "fsub", Lanewise, 2;
    FMUL = "fmul", Lanewise, 2, commutative;
    FDIV = "fdiv", Lanewise, 2;
    FREM = "frem", Lanewise, 2;
    FMA = "fma", Lanewise, 3, commutative;
    /// Fused or not, as the target likes. The evaluator does not fuse.
    FMULADD = "fmuladd", Lanewise, 3, commutative;
    FNEG = "fneg", Lanewise, 1;
    FABS = "fabs", Lanewise, 1;
    FCOPYSIGN = "fcopysign", Lanewise, 2;
    FSQRT = "fsqrt", Lanewise, 1;
    /// Ignores a NaN, and may give either of two zeros.
    FMINNUM = "fminnum", Lanewise, 2, commutative;
    FMAXNUM = "fmaxnum", Lanewise, 2, commutative;
    /// Passes on a NaN, and orders zeros.
    FMINIMUM = "fminimum", Lanewise, 2, commutative;
    FMAXIMUM = "fmaximum", Lanewise, 2, commutative;
    FFLOOR = "ffloor", Lanewise, 1;
    FCEIL = "fceil", Lanewise, 1;
    FTRUNC = "ftrunc", Lanewise, 1;
    FROUND = "fround", Lanewise, 1;
    FROUNDEVEN = "froundeven", Lanewise, 1;
    FCANONICALIZE = "fcanonicalize", Lanewise, 1;
    /// The exponent is an `i32`.
    FLDEXP = "fldexp", Lanewise, 2;
    FSIN = "fsin", Lanewise, 1;
    FCOS = "fcos", Lanewise, 1;
    FEXP = "fexp", Lanewise, 1;
    FEXP2 = "fexp2", Lanewise, 1;
    FEXP10 = "fexp10", Lanewise, 1;
    FLOG = "flog", Lanewise, 1;
    FLOG2 = "flog2", Lanewise, 1;
    FLOG10 = "flog10", Lanewise, 1;
    FPOW = "fpow", Lanewise, 2;
    /// The condition is an `i1`, or a vector of them.
    SELECT = "select", Lanewise, 3;
    FREEZE = "freeze", Lanewise, 1;
    SETEQ = "seteq", Compare, 2, commutative;
    SETNE = "setne", Compare, 2, commutative;
    SETLT = "setlt", Compare, 2;
    SETLE = "setle", Compare, 2;
    SETGT = "setgt", Compare, 2;
    SETGE = "setge", Compare, 2;
    /// Unsigned on integers, unordered on floats; so are the next three.
    SETULT = "setult", Compare, 2;
    SETULE = "setule", Compare, 2;
    SETUGT = "setugt", Compare, 2;
    SETUGE = "setuge", Compare, 2;
    SETOEQ = "setoeq", Compare, 2, commutative;
    SETONE = "setone", Compare, 2, commutative;
    SETOLT = "setolt", Compare, 2;
    SETOLE = "setole", Compare, 2;
    SETOGT = "setogt", Compare, 2;
    SETOGE = "setoge", Compare, 2;
    SETO = "seto", Compare, 2, commutative;
    SETUO = "setuo", Compare, 2, commutative;
    SETUEQ = "setueq", Compare, 2, commutative;
    SETUNE = "setune", Compare, 2, commutative;
    /// The second operand is LLVM's class mask, a scalar `i32` constant.
    IS_FPCLASS = "is_fpclass", Compare, 2;
    TRUNC = "trunc", Convert, 1;
    ZEXT = "zext", Convert, 1;
    SEXT = "sext", Convert, 1;
    /// The new bits are any fixed value. The evaluator makes them zero.
    ANYEXT = "anyext", Convert, 1;
    FPROUND = "fpround", Convert, 1;
    FPEXTEND = "fpextend", Convert, 1;
    FP_TO_SINT = "fp_to_sint", Convert, 1;
    FP_TO_UINT = "fp_to_uint", Convert, 1;
    FP_TO_SINT_SAT = "fp_to_sint_sat", Convert, 1;
    FP_TO_UINT_SAT = "fp_to_uint_sat", Convert, 1;
    SINT_TO_FP = "sint_to_fp", Convert, 1;
    UINT_TO_FP = "uint_to_fp", Convert, 1;
    /// An integer from its low and its high half.
    BUILD_PAIR = "build_pair", Convert, 2;
    LOW_HALF = "low_half", Convert, 1;
    HIGH_HALF = "high_half", Convert, 1;
    /// The same bits as another type. Lane 0 is lowest.
    BITCONVERT = "bitconvert", Reshape, 1;
    BUILD_VECTOR = "build_vector", Reshape, ANY;
    /// A vector and an `i32` index.
    EXTRACTELT = "extractelt", Reshape, 2;
    /// A vector, an element and an `i32` index.
    INSERTELT = "insertelt", Reshape, 3;
    LOAD = "load", Load, 1;
    ZEXTLOADI8 = "zextloadi8", Load, 1;
    ZEXTLOADI16 = "zextloadi16", Load, 1;
    SEXTLOADI8 = "sextloadi8", Load, 1;
    SEXTLOADI16 = "sextloadi16", Load, 1;
    /// A value and an address.
    STORE = "store", Store, 2;
    TRUNCSTOREI8 = "truncstorei8", Store, 2;
    TRUNCSTOREI16 = "truncstorei16", Store, 2;
    /// An address and a value. Like the other atomics, it gives the old value.
    ATOMIC_SWAP = "atomic_swap", Atomic, 2;
    ATOMIC_LOAD_ADD = "atomic_load_add", Atomic, 2;
    ATOMIC_LOAD_SUB = "atomic_load_sub", Atomic, 2;
    ATOMIC_LOAD_AND = "atomic_load_and", Atomic, 2;
    ATOMIC_LOAD_OR = "atomic_load_or", Atomic, 2;
    ATOMIC_LOAD_XOR = "atomic_load_xor", Atomic, 2;
    ATOMIC_LOAD_NAND = "atomic_load_nand", Atomic, 2;
    ATOMIC_LOAD_MIN = "atomic_load_min", Atomic, 2;
    ATOMIC_LOAD_MAX = "atomic_load_max", Atomic, 2;
    ATOMIC_LOAD_UMIN = "atomic_load_umin", Atomic, 2;
    ATOMIC_LOAD_UMAX = "atomic_load_umax", Atomic, 2;
    ATOMIC_LOAD_UINC_WRAP = "atomic_load_uinc_wrap", Atomic, 2;
    ATOMIC_LOAD_UDEC_WRAP = "atomic_load_udec_wrap", Atomic, 2;
    ATOMIC_LOAD_FADD = "atomic_load_fadd", Atomic, 2;
    ATOMIC_LOAD_FSUB = "atomic_load_fsub", Atomic, 2;
    ATOMIC_LOAD_FMIN = "atomic_load_fmin", Atomic, 2;
    ATOMIC_LOAD_FMAX = "atomic_load_fmax", Atomic, 2;
    /// An address, the expected value and the new value.
    ATOMIC_CMP_SWAP = "atomic_cmp_swap", Atomic, 3;
    /// A destination, a source and a length in bytes.
    MEMCPY = "memcpy", Bulk, 3;
    MEMMOVE = "memmove", Bulk, 3;
    /// A destination, an `i8` and a length in bytes.
    MEMSET = "memset", Bulk, 3;
    /// The operand is the dimension, an `i32` constant below 3; so for the next five.
    LOCAL_ID = "local_id", WorkItem, 1;
    GROUP_ID = "group_id", WorkItem, 1;
    LOCAL_SIZE = "local_size", WorkItem, 1;
    GLOBAL_SIZE = "global_size", WorkItem, 1;
    NUM_GROUPS = "num_groups", WorkItem, 1;
    GLOBAL_OFFSET = "global_offset", WorkItem, 1;
    WORK_DIM = "work_dim", WorkItem, 0;
    /// The address in the `param` space of four `i32`: the work dimension and the global offsets.
    IMPLICIT_ARGS = "implicit_args", WorkItem, 0;
    /// The payload is a [`Consistency`](super::Consistency); so is that of a `fence`.
    BARRIER = "barrier", Effect, 0;
    FENCE = "fence", Effect, 0;
    /// The payload is a [`SymbolId`](super::SymbolId).
    CALL = "call", Effect, ANY;
    BR = "br", Terminator, 1;
    /// An `i1`, the block for true and the block for false.
    BRCOND = "brcond", Terminator, 3;
    /// A value, the default block, then a constant and a block for each case.
    SWITCH = "switch", Terminator, ANY;
    RET = "ret", Terminator, ANY;
    UNREACHABLE = "unreachable", Terminator, 0;
    /// Jumps if the `i1` is true, and else goes on. It is for semantics and for `number-blocks`.
    BR_IF = "br_if", Terminator, 2;
    /// The work-item's number within its sub-group.
    LANE_ID = "lane_id", WorkItem, 0;
    /// The lanes of a sub-group, though the last of a work-group may use fewer.
    SIMD_SIZE = "simd_size", WorkItem, 0;
    /// An `i32`, as the lane that the second operand names has it. Any bits if that lane is absent.
    SHUFFLE = "shuffle", SubGroup, 2;
    /// Whether an `i1` is true in some lane.
    ANY_LANE = "any_lane", SubGroup, 1;
    /// Folds an `i32` over the lanes; so do the next four.
    REDUCE_ADD = "reduce_add", SubGroup, 1;
    REDUCE_SMIN = "reduce_smin", SubGroup, 1;
    REDUCE_SMAX = "reduce_smax", SubGroup, 1;
    REDUCE_UMIN = "reduce_umin", SubGroup, 1;
    REDUCE_UMAX = "reduce_umax", SubGroup, 1;
    /// Folds an `f32` over the lanes, in any order; so do the next two.
    REDUCE_FADD = "reduce_fadd", SubGroup, 1;
    REDUCE_FMIN = "reduce_fmin", SubGroup, 1;
    REDUCE_FMAX = "reduce_fmax", SubGroup, 1;
    /// A `barrier` for one sub-group.
    LANE_BARRIER = "lane_barrier", Effect, 0;

    /// Like `local_size`, but a short last group gives the size of the others.
    ENQUEUED_LOCAL_SIZE = "enqueued_local_size", WorkItem, 1;
    /// Whether a generic address lies in local memory.
    IS_LOCAL_ADDRESS = "is_local_address", WorkItem, 1;
    /// Whether a generic address lies in the work-item's private memory.
    IS_PRIVATE_ADDRESS = "is_private_address", WorkItem, 1;

    /// Reads a physical register. The payload is a [`RegisterRead`](super::RegisterRead).
    COPY_FROM_REG = "copy_from_reg", Effect, 0;
    /// Writes a physical register, whose id is the payload, for the next call or `ret`.
    COPY_TO_REG = "copy_to_reg", Effect, 1;
    /// Moves a value between registers. Only selected code has it.
    COPY = "copy", Structure, 1;
    /// Ends a block after an indirect jump. Its operands are the entries of the jump table whose
    /// number is the payload.
    BR_TABLE = "br_table", Terminator, ANY;

    ZEXTLOADI32 = "zextloadi32", Load, 1;
    SEXTLOADI32 = "sextloadi32", Load, 1;
    TRUNCSTOREI32 = "truncstorei32", Store, 2;
}

/// Nearly every step asks for the class, so that has a dense list of its own.
const CLASSES: &[OpClass] = &{
    let (mut classes, mut index) = ([OpClass::Declared; FIRST_DECLARED as usize], 0);
    while index < GENERIC.len() {
        classes[index] = GENERIC[index].class;
        index += 1;
    }
    classes
};

/// Leaves room for generic operations to be added without renumbering declared ones.
const FIRST_DECLARED: u16 = 256;

impl Op {
    /// How many operations a pattern file may declare.
    pub const MAX_DECLARED: usize = 60_000;

    /// The operation that a pattern file declares at `index`, in order of declaration.
    pub const fn declared(index: usize) -> Op {
        Op(FIRST_DECLARED + index as u16)
    }

    /// The inverse of [`Op::declared`].
    pub fn declared_index(self) -> Option<usize> {
        self.0.checked_sub(FIRST_DECLARED).map(usize::from)
    }

    /// Those that inputs and rules can name, which leaves out the ones that only passes make.
    pub fn all_generic() -> impl Iterator<Item = Op> + Clone {
        let all = (0..GENERIC.len() as u16).map(Op);
        all.filter(|op| !(Op::COPY_FROM_REG..=Op::BR_TABLE).contains(op))
    }

    /// The generic operation of this name.
    pub fn from_name(name: &str) -> Option<Op> {
        Self::all_generic().find(|op| op.name() == Some(name))
    }

    #[inline]
    fn info(self) -> Option<&'static Info> {
        GENERIC.get(usize::from(self.0))
    }

    /// The name of a generic operation.
    pub fn name(self) -> Option<&'static str> {
        self.info().map(|info| info.name)
    }

    #[inline]
    pub fn class(self) -> OpClass {
        *CLASSES
            .get(usize::from(self.0))
            .unwrap_or(&OpClass::Declared)
    }

    /// The number of operands, where that is fixed.
    #[inline]
    pub fn arity(self) -> Option<usize> {
        self.info()
            .filter(|info| info.arity != ANY)
            .map(|info| info.arity.into())
    }

    /// Whether this is a generic operation whose first two operands may be swapped.
    #[inline]
    pub fn is_commutative(self) -> bool {
        self.info().is_some_and(|info| info.commutative)
    }

    /// Whether, on scalars, this has one result that [`eval::scalar`](crate::eval::scalar) gives.
    #[inline]
    pub fn is_scalar_function(self) -> bool {
        self == Op::BITCONVERT
            || matches!(
                self.class(),
                OpClass::Lanewise | OpClass::Compare | OpClass::Convert
            )
    }

    /// Whether the payload is an [`Access`].
    #[inline]
    pub fn accesses_memory(self) -> bool {
        matches!(
            self.class(),
            OpClass::Load | OpClass::Store | OpClass::Atomic | OpClass::Bulk
        )
    }

    /// Whether this is a `fence` or a `barrier`, whose payload is only a
    /// [`Consistency`](super::Consistency).
    #[inline]
    pub fn is_fence(self) -> bool {
        matches!(self, Op::FENCE | Op::BARRIER)
    }

    /// Whether the payload has a [`Consistency`](super::Consistency), alone or in an [`Access`].
    #[inline]
    pub fn has_consistency(self) -> bool {
        self.is_fence() || self.accesses_memory()
    }

    /// Whether this asks which space a generic address lies in.
    #[inline]
    pub fn tests_address(self) -> bool {
        matches!(self, Op::IS_LOCAL_ADDRESS | Op::IS_PRIVATE_ADDRESS)
    }

    /// Which operand of a load, a store or an atomic is its address.
    #[inline]
    pub fn address_index(self) -> Option<usize> {
        match self.class() {
            OpClass::Load | OpClass::Atomic => Some(0),
            OpClass::Store => Some(1),
            _ => None,
        }
    }

    /// The arithmetic by which an atomic combines the old value with its operand, if it is one
    /// operation.
    pub fn atomic_arithmetic(self) -> Option<Op> {
        Some(match self {
            Op::ATOMIC_LOAD_ADD => Op::ADD,
            Op::ATOMIC_LOAD_SUB => Op::SUB,
            Op::ATOMIC_LOAD_AND => Op::AND,
            Op::ATOMIC_LOAD_OR => Op::OR,
            Op::ATOMIC_LOAD_XOR => Op::XOR,
            Op::ATOMIC_LOAD_MIN => Op::SMIN,
            Op::ATOMIC_LOAD_MAX => Op::SMAX,
            Op::ATOMIC_LOAD_UMIN => Op::UMIN,
            Op::ATOMIC_LOAD_UMAX => Op::UMAX,
            Op::ATOMIC_LOAD_FADD => Op::FADD,
            Op::ATOMIC_LOAD_FSUB => Op::FSUB,
            Op::ATOMIC_LOAD_FMIN => Op::FMINNUM,
            Op::ATOMIC_LOAD_FMAX => Op::FMAXNUM,
            _ => return None,
        })
    }

    /// Whether this reads the value of a float, rather than move its bits or its sign. A processor
    /// that flushes denormals does so in these operations.
    pub fn is_float_arithmetic(self) -> bool {
        let moves_bits = matches!(self, Op::FNEG | Op::FABS | Op::FCOPYSIGN);
        ((Op::FADD..=Op::FPOW).contains(&self) && !moves_bits)
            || (Op::SETULT..=Op::SETUNE).contains(&self)
            || matches!(self, Op::FPROUND | Op::FPEXTEND)
    }

    /// The unsigned form of a signed comparison of integers. Any other operation stays as it is.
    pub fn unsigned_comparison(self) -> Op {
        match self {
            Op::SETLT => Op::SETULT,
            Op::SETLE => Op::SETULE,
            Op::SETGT => Op::SETUGT,
            Op::SETGE => Op::SETUGE,
            _ => self,
        }
    }

    /// How many floats away from the nearest one the result of a transcendental function without
    /// flags may lie. These are OpenCL's bounds for `float` and `double`.
    pub fn permitted_ulps(self) -> Option<u32> {
        match self {
            Op::FSIN | Op::FCOS => Some(4),
            Op::FEXP | Op::FEXP2 | Op::FEXP10 | Op::FLOG | Op::FLOG2 | Op::FLOG10 => Some(3),
            Op::FPOW => Some(16),
            _ => None,
        }
    }

    /// The bytes that an extending load or a truncating store touches.
    #[inline]
    pub fn narrow_access_size(self) -> Option<u32> {
        match self {
            Op::ZEXTLOADI8 | Op::SEXTLOADI8 | Op::TRUNCSTOREI8 => Some(1),
            Op::ZEXTLOADI16 | Op::SEXTLOADI16 | Op::TRUNCSTOREI16 => Some(2),
            Op::ZEXTLOADI32 | Op::SEXTLOADI32 | Op::TRUNCSTOREI32 => Some(4),
            _ => None,
        }
    }

    /// How many bytes it accesses, if the value that it loads or stores has type `ty`.
    #[inline]
    pub fn access_size(self, ty: super::Type) -> u32 {
        self.narrow_access_size().unwrap_or(ty.size_in_bytes())
    }

    /// The operation with which this one folds the lanes of a sub-group.
    pub fn reduced(self) -> Option<Op> {
        Some(match self {
            Op::ANY_LANE => Op::OR,
            Op::REDUCE_ADD => Op::ADD,
            Op::REDUCE_SMIN => Op::SMIN,
            Op::REDUCE_SMAX => Op::SMAX,
            Op::REDUCE_UMIN => Op::UMIN,
            Op::REDUCE_UMAX => Op::UMAX,
            Op::REDUCE_FADD => Op::FADD,
            Op::REDUCE_FMIN => Op::FMINNUM,
            Op::REDUCE_FMAX => Op::FMAXNUM,
            _ => return None,
        })
    }

    /// The effects of a generic node with this payload. A declared operation states its own.
    #[inline]
    pub fn effects(self, payload: u64) -> Effects {
        match self.class() {
            OpClass::Load => match Access::from_payload(payload) {
                access if access.space.is_read_only() => Effects::Pure,
                access if access.is_plain() => Effects::Reads,
                _ => Effects::Ordered,
            },
            // Like a load, it may be dropped, but neither shared nor moved to another block.
            OpClass::SubGroup => Effects::Reads,
            OpClass::Store
            | OpClass::Atomic
            | OpClass::Bulk
            | OpClass::Effect
            | OpClass::Terminator => Effects::Ordered,
            _ => Effects::Pure,
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "op{}", self.0),
        }
    }
}
