//! The meaning of OpenCL's built-in functions, where a file only declares them.
//!
//! Those listed are the ones that are a few operations. The rest need a library, and stay calls.

use dagsel_runtime::ir::Op;

use super::conversion::Conversion;
use super::formula::{FloatFormula, IntegerFormula};
use super::intrinsic::{exact_function, transcendental_function};
use super::meaning::Meaning::{self, *};
use super::meaning::Query::{GlobalId, Id, Size};
use super::{image, sub_group};

/// What the first parameter is, holds or points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
}

pub fn meaning(symbol: &str) -> Option<Meaning> {
    let Some((name, parameters)) = symbol.strip_prefix("_Z").and_then(counted_name) else {
        return unmangled(symbol);
    };
    work_item(name)
        .or_else(|| image::Image::named(name, parameters).map(Image))
        .or_else(|| on_numbers(name, first_number(parameters)?))
}

fn on_numbers(name: &str, number: Number) -> Option<Meaning> {
    let is_signed = number == Number::Signed;
    let name = name
        .strip_prefix("intel_")
        .filter(|it| it.starts_with("sub_group_"))
        .unwrap_or(name);
    if let Some(name) = name.strip_prefix("sub_group_") {
        return sub_group::SubGroup::named(name, number).map(SubGroup);
    }
    if let Some(name) = name.strip_prefix("convert_") {
        return Conversion::named(name, number).map(Convert);
    }
    if let Some(name) = name.strip_prefix("atomic_").or(name.strip_prefix("atom_")) {
        return match name.strip_suffix("_explicit").unwrap_or(name) {
            "load" => Some(AtomicAccess(Op::LOAD)),
            "store" | "init" => Some(AtomicAccess(Op::STORE)),
            "exchange" => Some(Fetch(Op::ATOMIC_SWAP)),
            name => match name.strip_prefix("fetch_") {
                Some(name) => atomic(name, number).map(Fetch),
                None => atomic(name, number).map(Atomic),
            },
        };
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

/// Splits `4sqrtf` into `sqrt` and `f`, as the Itanium ABI mangles names.
fn counted_name(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

fn first_number(mut parameters: &str) -> Option<Number> {
    loop {
        parameters = match parameters.as_bytes() {
            [b'P' | b'V' | b'K', ..] => &parameters[1..],
            [b'U', ..] => counted_name(&parameters[1..])?.1,
            [b'D', b'v', ..] => parameters.split_once('_')?.1,
            [b'a' | b'c' | b's' | b'i' | b'l', ..] => return Some(Number::Signed),
            [b'h' | b't' | b'j' | b'm', ..] => return Some(Number::Unsigned),
            [b'f' | b'd', ..] | [b'D', b'h', ..] => return Some(Number::Float),
            _ => return None,
        };
    }
}

fn work_item(name: &str) -> Option<Meaning> {
    Some(match name {
        "get_global_id" => Query(GlobalId),
        "get_local_id" => Query(Id(Op::LOCAL_ID)),
        "get_group_id" => Query(Id(Op::GROUP_ID)),
        "get_global_offset" => Query(Id(Op::GLOBAL_OFFSET)),
        "get_local_size" | "get_enqueued_local_size" => Query(Size(Op::LOCAL_SIZE)),
        "get_global_size" => Query(Size(Op::GLOBAL_SIZE)),
        "get_num_groups" => Query(Size(Op::NUM_GROUPS)),
        "get_work_dim" => WorkItem(Op::WORK_DIM, None),
        "get_local_linear_id" => LocalLinearId,
        "get_global_linear_id" => GlobalLinearId,
        "get_sub_group_local_id" => WorkItem(Op::LANE_ID, None),
        "get_max_sub_group_size" => WorkItem(Op::SIMD_SIZE, None),
        "get_sub_group_size" => SubGroup(sub_group::SubGroup::Size),
        "get_sub_group_id" => SubGroup(sub_group::SubGroup::Id),
        "get_num_sub_groups" | "get_enqueued_num_sub_groups" => {
            SubGroup(sub_group::SubGroup::Count)
        }
        "sub_group_barrier" => Effect(Op::LANE_BARRIER),
        "barrier" | "work_group_barrier" => Effect(Op::BARRIER),
        "mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence" => {
            Effect(Op::FENCE)
        }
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
            "divide" => Native(Op::FDIV),
            "sqrt" => Native(Op::FSQRT),
            "powr" => Native(Op::FPOW),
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
        "half_rsqrt" => ReciprocalRoot,
        "rsqrt" => Float(FloatFormula::ReciprocalRoot),
        "fmod" => Node(Op::FREM),
        _ => Node(exact_function(name).or(transcendental_function(name))?),
    })
}

fn unmangled(symbol: &str) -> Option<Meaning> {
    Some(match symbol {
        // A sampler that the source spells out is its bits.
        "__translate_sampler_initializer" => Resize,
        // The functions of NVIDIA's library that libclc leaves undefined.
        "__nv_sqrt" | "__nv_sqrtf" => Node(Op::FSQRT),
        "__nv_log" | "__nv_logf" => Node(Op::FLOG),
        _ => return None,
    })
}
