//! The meaning of OpenCL's built-in functions, where a file only declares them.
//!
//! Those listed are the work-item functions and the ones that are an operation or two. The rest
//! need a library, and stay calls.

use dagsel_runtime::ir::Op;

use super::intrinsic::{exact_function, transcendental_function};
use super::meaning::Meaning::{self, *};
use super::meaning::Query::{GlobalId, Id, Size};

/// What the first parameter is, holds or points to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Number {
    Signed,
    Unsigned,
    Float,
}

pub fn meaning(symbol: &str) -> Option<Meaning> {
    let Some((name, parameters)) = symbol.strip_prefix("_Z").and_then(counted_name) else {
        return libdevice(symbol);
    };
    work_item(name).or_else(|| {
        let number = first_number(parameters)?;
        match name.strip_prefix("atomic_").or(name.strip_prefix("atom_")) {
            Some(operation) => atomic(operation, number == Number::Signed).map(Atomic),
            None if number == Number::Float => float(name),
            None => integer(name, number == Number::Signed),
        }
    })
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
        "barrier" | "work_group_barrier" => Effect(Op::BARRIER),
        "mem_fence" | "read_mem_fence" | "write_mem_fence" => Effect(Op::FENCE),
        "prefetch" => Nothing,
        _ => return None,
    })
}

fn atomic(name: &str, is_signed: bool) -> Option<Op> {
    Some(match (name, is_signed) {
        ("add" | "inc", _) => Op::ATOMIC_LOAD_ADD,
        ("sub" | "dec", _) => Op::ATOMIC_LOAD_SUB,
        ("and", _) => Op::ATOMIC_LOAD_AND,
        ("or", _) => Op::ATOMIC_LOAD_OR,
        ("xor", _) => Op::ATOMIC_LOAD_XOR,
        ("xchg", _) => Op::ATOMIC_SWAP,
        ("cmpxchg", _) => Op::ATOMIC_CMP_SWAP,
        ("min", true) => Op::ATOMIC_LOAD_MIN,
        ("min", false) => Op::ATOMIC_LOAD_UMIN,
        ("max", true) => Op::ATOMIC_LOAD_MAX,
        ("max", false) => Op::ATOMIC_LOAD_UMAX,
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
        "fmod" => Node(Op::FREM),
        _ => Node(exact_function(name).or(transcendental_function(name))?),
    })
}

/// The functions of NVIDIA's library that libclc leaves undefined.
fn libdevice(symbol: &str) -> Option<Meaning> {
    Some(match symbol {
        "__nv_sqrt" | "__nv_sqrtf" => Node(Op::FSQRT),
        "__nv_log" | "__nv_logf" => Node(Op::FLOG),
        _ => return None,
    })
}
