//! What a call of an intrinsic or an OpenCL built-in function stands for.
//!
//! `intrinsic`, `builtin` and `nvidia` map names to meanings, and `known_call` lowers the meanings.

use dagsel_runtime::ir::{Consistency, Flags, Op, Space};

use super::mangling::Number;

/// LLVM's masks for `is_fpclass`.
pub(super) const NAN: u32 = 0x3;

pub const INFINITE: u32 = 0x204;

pub(super) const FINITE: u32 = 0x1f8;

pub const WARP: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub enum IntegerFormula {
    AbsoluteDifference,
    /// Half of the exact sum of both arguments and this bias.
    HalfSum(u8),
    SaturatingMad,
    Upsample,
}

#[derive(Clone, Copy, Debug)]
pub enum FloatFormula {
    Scale(f64),
    Mix,
    Step,
    SmoothStep,
    Sign,
    NativePower,
    NativeTangent,
    /// The sine of π times the argument.
    SinePi,
    /// Clamps to the range from 0 to 1, and gives 0 for a NaN.
    Saturate,
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub from: Number,
    pub to: Number,
    pub saturates: bool,
    /// The rounding before a float becomes an integer. `None` truncates.
    pub rounding: Option<Op>,
}

impl Conversion {
    /// `name` follows `convert_`. A float that is not rounded to nearest needs a library.
    pub fn named(name: &str, from: Number) -> Option<Conversion> {
        let (ty, suffixes) = name.split_at(name.find('_').unwrap_or(name.len()));
        let to = match ty.trim_end_matches(|it: char| it.is_ascii_digit()) {
            "char" | "short" | "int" | "long" => Number::Signed,
            "uchar" | "ushort" | "uint" | "ulong" => Number::Unsigned,
            "half" | "float" | "double" => Number::Float,
            _ => return None,
        };
        let mode = suffixes.strip_prefix("_sat");
        let rounding = match (mode.unwrap_or(suffixes), to) {
            ("", _) | ("_rte", Number::Float) => None,
            (_, Number::Float) => return None,
            ("_rtz", _) => None,
            ("_rte", _) => Some(Op::FROUNDEVEN),
            ("_rtp", _) => Some(Op::FCEIL),
            ("_rtn", _) => Some(Op::FFLOOR),
            _ => return None,
        };
        Some(Conversion {
            from,
            to,
            saturates: mode.is_some(),
            rounding,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Image {
    /// An image, a sampler and three `f32`, to a `v4i32`.
    Sample,
    /// An image and three `i32`, to a `v4i32`.
    Load,
    /// An image, three `i32` and a `v4i32`.
    Write,
    /// Takes an image, and gives a `v4i32` of which the call returns this lane.
    Size(u8),
    /// Like `Size`, but the call returns one lane for each dimension of the image.
    Dimensions,
    /// An image, to OpenCL's number for the order of its channels.
    ChannelOrder,
    ChannelDataType,
    /// The `CLK_` bits of a sampler that the source spells out, to a sampler.
    Sampler,
}

impl Image {
    /// `parameters` is the rest of the mangled name.
    pub fn named(name: &str, parameters: &str) -> Option<Image> {
        if ["depth", "msaa"].iter().any(|it| parameters.contains(it)) {
            return None;
        }
        Some(match name {
            "read_imagef" | "read_imagei" | "read_imageui"
                if parameters.contains("ocl_sampler") =>
            {
                Image::Sample
            }
            "read_imagef" | "read_imagei" | "read_imageui" => Image::Load,
            "write_imagef" | "write_imagei" | "write_imageui" => Image::Write,
            "get_image_width" => Image::Size(0),
            "get_image_height" => Image::Size(1),
            "get_image_depth" => Image::Size(2),
            "get_image_array_size" => {
                Image::Size(if parameters.contains("image1d") { 1 } else { 2 })
            }
            "get_image_dim" => Image::Dimensions,
            "get_image_channel_order" => Image::ChannelOrder,
            "get_image_channel_data_type" => Image::ChannelDataType,
            _ => return None,
        })
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Image::Sample => "dagsel.image.sample",
            Image::Load => "dagsel.image.load",
            Image::Write => "dagsel.image.write",
            Image::Size(_) | Image::Dimensions => "dagsel.image.size",
            Image::ChannelOrder => "dagsel.image.channel_order",
            Image::ChannelDataType => "dagsel.image.channel_data_type",
            Image::Sampler => "dagsel.image.sampler",
        }
    }
}

/// Each takes the flags first.
#[derive(Clone, Copy, Debug)]
pub enum FenceCall {
    /// With an optional scope.
    Barrier,
    SubGroupBarrier,
    /// One of OpenCL 1, with this ordering.
    InGroup(Consistency),
    /// With an ordering and a scope.
    Explicit,
}

/// Each takes a pointer first, and orderings and a scope last if it is `_explicit`.
#[derive(Clone, Copy, Debug)]
pub enum AtomicCall {
    Initialize,
    Load,
    Store,
    Update(Op),
    CompareExchange,
    SetFlag,
    ClearFlag,
}

#[derive(Clone, Copy, Debug)]
pub enum SubGroup {
    Id,
    Count,
    /// The number of sub-groups in a full work-group.
    EnqueuedCount,
    /// The number of work-items in this sub-group.
    Size,
    /// Whether a test holds in all lanes, or else in any.
    Vote {
        is_all: bool,
    },
    /// Reads the lane that the last argument names, or the lane that this operation computes from
    /// the own lane and that argument. Intel's form shifts up or down across two concatenated
    /// values.
    Shuffle(Option<Op>),
    /// A reduction or a scan, by a `reduce_` operation.
    Fold(Extent, Op),
}

impl SubGroup {
    /// `name` follows `sub_group_`, and `number` is the kind of the first parameter.
    pub fn named(name: &str, number: Number) -> Option<SubGroup> {
        let (extent, fold) = match name {
            "all" | "any" => {
                return Some(SubGroup::Vote {
                    is_all: name == "all",
                });
            }
            "broadcast" | "shuffle" => return Some(SubGroup::Shuffle(None)),
            "shuffle_xor" => return Some(SubGroup::Shuffle(Some(Op::XOR))),
            "shuffle_up" => return Some(SubGroup::Shuffle(Some(Op::SUB))),
            "shuffle_down" => return Some(SubGroup::Shuffle(Some(Op::ADD))),
            _ => name.rsplit_once('_')?,
        };
        let extent = match extent {
            "reduce" => Extent::All,
            "scan_inclusive" => Extent::UpToOwn,
            "scan_exclusive" => Extent::BeforeOwn,
            _ => return None,
        };
        let reduction = match (fold, number) {
            ("add", Number::Float) => Op::REDUCE_FADD,
            ("add", _) => Op::REDUCE_ADD,
            ("min", Number::Float) => Op::REDUCE_FMIN,
            ("min", Number::Signed) => Op::REDUCE_SMIN,
            ("min", Number::Unsigned) => Op::REDUCE_UMIN,
            ("max", Number::Float) => Op::REDUCE_FMAX,
            ("max", Number::Signed) => Op::REDUCE_SMAX,
            ("max", Number::Unsigned) => Op::REDUCE_UMAX,
            _ => return None,
        };
        Some(SubGroup::Fold(extent, reduction))
    }
}

/// The lanes that a reduction or a scan covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    All,
    UpToOwn,
    BeforeOwn,
}

#[derive(Clone, Copy, Debug)]
pub enum WorkGroup {
    /// From the work-item with the local ids that follow the value.
    Broadcast,
    /// A reduction or a scan, by a `reduce_` operation.
    Fold(Extent, Op),
    /// Reduces each work-item's predicate, as 0 or 1.
    Vote(Op),
    /// Like `Vote`, and also a barrier for all memory.
    BarrierVote(Op),
}

impl WorkGroup {
    /// `name` follows `work_group_`, and `number` is the kind of the first parameter.
    pub fn named(name: &str, number: Number) -> Option<WorkGroup> {
        Some(match SubGroup::named(name, number)? {
            SubGroup::Vote { is_all: true } => WorkGroup::Vote(Op::REDUCE_UMIN),
            SubGroup::Vote { is_all: false } => WorkGroup::Vote(Op::REDUCE_UMAX),
            SubGroup::Fold(extent, reduction) => WorkGroup::Fold(extent, reduction),
            _ if name == "broadcast" => WorkGroup::Broadcast,
            _ => return None,
        })
    }
}

/// The `.sync` forms take a mask of the lanes that take part before their other operands.
#[derive(Clone, Copy, Debug)]
pub enum Warp {
    Lane,
    /// The mask of the lanes whose id satisfies this comparison with the own lane's id.
    LaneMask(Op),
    ActiveMask,
    Ballot,
    All,
    Any,
    Uniform,
    /// Reads the lane that this operation computes from the own lane and a distance, or else the
    /// lane that is named.
    Shuffle(Option<Op>),
}

/// Integer instructions of PTX that are a few operations.
#[derive(Clone, Copy, Debug)]
pub enum PtxFormula {
    /// The low word of the product of the low 24 bits.
    Product24 { is_signed: bool },
    /// `|a - b| + c`
    SumOfDifference { is_signed: bool },
    /// Each nibble of the third operand picks a byte of the first two, or the sign of one.
    Permute,
}

/// Read-only memory that describes a launch on `amdgcn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchBlock {
    DispatchPacket,
    HiddenArguments,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// A hint or debug information.
    Nothing,
    /// The first argument.
    Identity,
    Constant(u32),
    /// A `fence` or a `barrier` for all memory, at this scope. The arguments are ignored.
    FullFence(Op, Consistency),
    Fence(FenceCall),
    WarpBarrier,
    Trap,
    /// One node. A scalar argument of a vector operation goes into every lane.
    Node(Op),
    /// The same, with `relaxed`.
    Native(Op),
    /// This rounding, and then a conversion to a signed integer.
    RoundToInteger(Op),
    /// A float to the power of an integer.
    IntegerPower,
    /// One correctly rounded node, whatever flags the call has. A lone divisor divides 1.
    Rounded(Op),
    /// A division with `afn`, which need not be right for a huge or a tiny divisor.
    RoughQuotient,
    /// Whether a float is in one of these classes: 1, or -1 in each lane of a vector.
    IsInClass(u32),
    /// `__nv_isinf`, which may give anything but 0 for true. libclc makes vectors of it and reads their
    /// signs, so it needs -1. But its own scalar `isinf` needs 1, unless the recipe has removed that.
    IsInfinite,
    /// `1 / x`, `relaxed`.
    Reciprocal,
    /// `1 / sqrt(x)`, `relaxed`.
    ReciprocalRoot,
    /// The first operation, or the second with its flags if the last argument is true.
    PoisonIfAsked(Op, Op, Flags),
    /// A funnel shift, and the rotate to use when both halves are the same.
    Funnel(Op, Op),
    /// A result, and whether it overflowed.
    Overflow(Op),
    /// The first operation on the first two arguments, then the second on that and the third.
    Chain(Op, Op),
    /// A minimum or a maximum that ignores a NaN, by the first operation. The second combines the
    /// bits of two zeros, to get the right sign.
    NumberOrder(Op, Op),
    /// -1, 0 or 1, by the comparisons for less and for greater.
    ThreeWay(Op, Op),
    /// Reduces a vector's lanes, from a start value if there is one.
    Reduce(Op),
    /// `memcpy`, `memmove` or `memset`.
    Bulk(Op),
    /// A monotonic atomic at this scope, on a pointer and the other arguments, or the number 1 if
    /// there are none.
    Atomic(Op, Consistency),
    OrderedAtomic(AtomicCall),
    /// A load of unchanging memory through the first argument.
    Load,
    /// Whether a generic pointer leads into this space.
    IsInSpace(Space),
    /// A generic pointer as one into this space, or else null.
    ToSpace(Space),
    /// The flags of the fence that a generic pointer needs.
    FenceFlags,
    /// `vloadN` or `vstoreN`: a vector at an index, in memory that is aligned only for its lanes.
    VectorAccess(Op),
    /// An integer function, and whether its operands are signed.
    Integer(IntegerFormula, bool),
    Float(FloatFormula),
    /// `bitselect` if it goes by bit, and else `select`.
    Selection {
        by_bit: bool,
    },
    Convert(Conversion),
    SubGroup(SubGroup),
    Image(Image),
    WorkGroup(WorkGroup),
    Warp(Warp),
    Ptx(PtxFormula),
    /// The address of a block.
    Block(LaunchBlock),
    LocalLinearId,
    GlobalLinearId,
    /// A work-item operation in a fixed dimension, or in none.
    WorkItem(Op, Option<u8>),
    /// A work-item function whose argument is the dimension.
    Query(Query),
}

#[derive(Clone, Copy, Debug)]
pub enum Query {
    /// An operation that gives 0 past the last dimension.
    Id(Op),
    /// An operation that gives 1 past the last dimension.
    Size(Op),
    EnqueuedSize,
    GlobalId,
}
