//! The meaning of OpenCL's built-in functions, for a file that only declares them.
//!
//! Only the functions that take a few operations are listed. The others need a library, and stay
//! calls.

use dagsel_runtime::ir::{Consistency, Op, Space};

use super::mangling::{self, Number};
use super::math::{exact_function, transcendental_function};
use super::meaning::Meaning::{self, *};
use super::meaning::Query::{EnqueuedSize, GlobalId, Id, Size};
use super::meaning::{
    self, AtomicCall, Conversion, FenceCall, FloatFormula, INFINITE, IntegerFormula,
};
use super::nvidia;

pub fn meaning(symbol: &str) -> Option<Meaning> {
    let Some((name, parameters)) = mangling::split(symbol) else {
        return match symbol {
            "__translate_sampler_initializer" => Some(Image(meaning::Image::Sampler)),
            // CUDA's header does not say that it never returns.
            "__assertfail" => Some(Trap),
            "__to_global" => Some(ToSpace(Space::GLOBAL)),
            "__to_local" => Some(ToSpace(Space::LOCAL)),
            "__to_private" => Some(ToSpace(Space::PRIVATE)),
            _ => nvidia::library_function(symbol.strip_prefix("__nv_")?),
        };
    };
    work_item(name)
        .or_else(|| meaning::Image::named(name, parameters).map(Image))
        .or_else(|| on_numbers(name, mangling::first_number(parameters)?))
}

fn on_numbers(name: &str, number: Number) -> Option<Meaning> {
    let is_signed = number == Number::Signed;
    let name = name
        .strip_prefix("intel_")
        .filter(|it| it.starts_with("sub_group_"))
        .unwrap_or(name);
    if let Some(name) = name.strip_prefix("sub_group_") {
        return meaning::SubGroup::named(name, number).map(SubGroup);
    }
    if let Some(name) = name.strip_prefix("convert_") {
        return Conversion::named(name, number).map(Convert);
    }
    if let Some(name) = name.strip_prefix("work_group_") {
        return meaning::WorkGroup::named(name, number).map(WorkGroup);
    }
    if let Some(name) = name.strip_prefix("atomic_").or(name.strip_prefix("atom_")) {
        return Some(OrderedAtomic(
            match name.strip_suffix("_explicit").unwrap_or(name) {
                "init" => AtomicCall::Initialize,
                "load" => AtomicCall::Load,
                "store" => AtomicCall::Store,
                "exchange" => AtomicCall::Update(Op::ATOMIC_SWAP),
                "compare_exchange_strong" | "compare_exchange_weak" => AtomicCall::CompareExchange,
                "flag_test_and_set" => AtomicCall::SetFlag,
                "flag_clear" => AtomicCall::ClearFlag,
                name if let Some(name) = name.strip_prefix("fetch_") => {
                    AtomicCall::Update(atomic(name, number)?)
                }
                name => return Some(Atomic(atomic(name, number)?, Consistency::DEVICE)),
            },
        ));
    }
    match name.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "vload" => Some(VectorAccess(Op::LOAD)),
        "vstore" => Some(VectorAccess(Op::STORE)),
        "bitselect" => Some(Selection { by_bit: true }),
        "select" => Some(Selection { by_bit: false }),
        _ if number == Number::Float => float(name),
        _ => integer(name, is_signed),
    }
}

fn work_item(name: &str) -> Option<Meaning> {
    Some(match name {
        "get_global_id" => Query(GlobalId),
        "get_local_id" => Query(Id(Op::LOCAL_ID)),
        "get_group_id" => Query(Id(Op::GROUP_ID)),
        "get_global_offset" => Query(Id(Op::GLOBAL_OFFSET)),
        "get_local_size" => Query(Size(Op::LOCAL_SIZE)),
        "get_enqueued_local_size" => Query(EnqueuedSize),
        "get_global_size" => Query(Size(Op::GLOBAL_SIZE)),
        "get_num_groups" => Query(Size(Op::NUM_GROUPS)),
        "get_work_dim" => WorkItem(Op::WORK_DIM, None),
        "get_local_linear_id" => LocalLinearId,
        "get_global_linear_id" => GlobalLinearId,
        "get_sub_group_local_id" => WorkItem(Op::LANE_ID, None),
        "get_max_sub_group_size" => WorkItem(Op::SIMD_SIZE, None),
        "get_sub_group_size" => SubGroup(meaning::SubGroup::Size),
        "get_sub_group_id" => SubGroup(meaning::SubGroup::Id),
        "get_num_sub_groups" => SubGroup(meaning::SubGroup::Count),
        "get_enqueued_num_sub_groups" => SubGroup(meaning::SubGroup::EnqueuedCount),
        "sub_group_barrier" => Fence(FenceCall::SubGroupBarrier),
        "barrier" | "work_group_barrier" => Fence(FenceCall::Barrier),
        "mem_fence" => Fence(FenceCall::InGroup(Consistency::ACQ_REL)),
        "read_mem_fence" => Fence(FenceCall::InGroup(Consistency::ACQUIRE)),
        "write_mem_fence" => Fence(FenceCall::InGroup(Consistency::RELEASE)),
        "atomic_work_item_fence" => Fence(FenceCall::Explicit),
        "get_fence" => FenceFlags,
        "prefetch" => Nothing,
        _ => return None,
    })
}

fn atomic(name: &str, number: Number) -> Option<Op> {
    use Number::{Float, Signed, Unsigned};
    Some(match (name, number) {
        ("xchg", _) => Op::ATOMIC_SWAP,
        ("cmpxchg", _) => Op::ATOMIC_CMP_SWAP,
        ("add", Float) => Op::ATOMIC_LOAD_FADD,
        ("sub", Float) => Op::ATOMIC_LOAD_FSUB,
        ("min", Float) => Op::ATOMIC_LOAD_FMIN,
        ("max", Float) => Op::ATOMIC_LOAD_FMAX,
        ("add" | "inc", _) => Op::ATOMIC_LOAD_ADD,
        ("sub" | "dec", _) => Op::ATOMIC_LOAD_SUB,
        ("and", _) => Op::ATOMIC_LOAD_AND,
        ("or", _) => Op::ATOMIC_LOAD_OR,
        ("xor", _) => Op::ATOMIC_LOAD_XOR,
        ("min", Signed) => Op::ATOMIC_LOAD_MIN,
        ("min", Unsigned) => Op::ATOMIC_LOAD_UMIN,
        ("max", Signed) => Op::ATOMIC_LOAD_MAX,
        ("max", Unsigned) => Op::ATOMIC_LOAD_UMAX,
        _ => return None,
    })
}

fn integer(name: &str, is_signed: bool) -> Option<Meaning> {
    let pick = |signed, unsigned| if is_signed { signed } else { unsigned };
    let (min, max) = (pick(Op::SMIN, Op::UMIN), pick(Op::SMAX, Op::UMAX));
    Some(match name {
        "abs" if is_signed => Node(Op::ABS),
        "abs" => Identity,
        "min" => Node(min),
        "max" => Node(max),
        "clamp" => Chain(max, min),
        "add_sat" => Node(pick(Op::SADDSAT, Op::UADDSAT)),
        "sub_sat" => Node(pick(Op::SSUBSAT, Op::USUBSAT)),
        "mul_hi" => Node(pick(Op::MULHS, Op::MULHU)),
        "mad_hi" => Chain(pick(Op::MULHS, Op::MULHU), Op::ADD),
        "mul24" => Node(Op::MUL),
        "mad24" => Chain(Op::MUL, Op::ADD),
        "abs_diff" => Integer(IntegerFormula::AbsoluteDifference, is_signed),
        "hadd" => Integer(IntegerFormula::HalfSum(0), is_signed),
        "rhadd" => Integer(IntegerFormula::HalfSum(1), is_signed),
        "mad_sat" => Integer(IntegerFormula::SaturatingMad, is_signed),
        "upsample" => Integer(IntegerFormula::Upsample, is_signed),
        "rotate" => Node(Op::ROTL),
        "clz" => Node(Op::CTLZ),
        "ctz" => Node(Op::CTTZ),
        "popcount" => Node(Op::CTPOP),
        _ => return None,
    })
}

fn float(name: &str) -> Option<Meaning> {
    if let Some(name) = name.strip_prefix("native_") {
        return Some(match name {
            "divide" => RoughQuotient,
            "sqrt" => Native(Op::FSQRT),
            "powr" => Float(FloatFormula::NativePower),
            "tan" => Float(FloatFormula::NativeTangent),
            "recip" => Reciprocal,
            "rsqrt" => ReciprocalRoot,
            _ => Native(transcendental_function(name)?),
        });
    }
    Some(match name {
        "mad" => Node(Op::FMULADD),
        "fmin" | "min" => Node(Op::FMINNUM),
        "fmax" | "max" => Node(Op::FMAXNUM),
        "clamp" => Chain(Op::FMAXNUM, Op::FMINNUM),
        "degrees" => Float(FloatFormula::Scale(1f64.to_degrees())),
        "radians" => Float(FloatFormula::Scale(1f64.to_radians())),
        "mix" => Float(FloatFormula::Mix),
        "step" => Float(FloatFormula::Step),
        "smoothstep" => Float(FloatFormula::SmoothStep),
        "sign" => Float(FloatFormula::Sign),
        "half_divide" => Native(Op::FDIV),
        "half_sqrt" => Native(Op::FSQRT),
        "half_recip" => Reciprocal,
        "half_rsqrt" | "rsqrt" => ReciprocalRoot,
        "fmod" => Node(Op::FREM),
        "isinf" => IsInClass(INFINITE),
        _ => Node(exact_function(name).or(transcendental_function(name))?),
    })
}
