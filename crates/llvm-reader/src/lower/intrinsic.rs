//! The meaning of LLVM's intrinsics. One that is not listed stays a call.

use dagsel_runtime::ir::{Consistency, Flags, Op, Space};

use super::math::{exact_function, transcendental_function};
use super::meaning::LaunchBlock;
use super::meaning::Meaning::{self, *};
use super::nvidia;

pub fn meaning(name: &str) -> Option<Meaning> {
    let mut name = name.strip_prefix("llvm.")?;
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = stem;
    }
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        return reduction(operation).map(Reduce);
    }
    work_item(name)
        .or_else(|| integer(name))
        .or_else(|| float(name))
        .or_else(|| other(name))
        .or_else(|| nvidia::intrinsic(name.strip_prefix("nvvm.")?))
}

/// Whether this is a suffix such as `i32`, `v4f32` or `p1`, by which an intrinsic is overloaded.
fn is_type(suffix: &str) -> bool {
    matches!(
        suffix.as_bytes(),
        [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..] | b"bf16"
    )
}

fn work_item(name: &str) -> Option<Meaning> {
    let (register, axis) = name.rsplit_once('.')?;
    let dimension = ["x", "y", "z"].iter().position(|known| *known == axis)?;
    let op = match register {
        "r600.read.tidig" | "nvvm.read.ptx.sreg.tid" | "amdgcn.workitem.id" => Op::LOCAL_ID,
        "r600.read.tgid" | "nvvm.read.ptx.sreg.ctaid" | "amdgcn.workgroup.id" => Op::GROUP_ID,
        "r600.read.local.size" | "nvvm.read.ptx.sreg.ntid" => Op::LOCAL_SIZE,
        "r600.read.ngroups" | "nvvm.read.ptx.sreg.nctaid" => Op::NUM_GROUPS,
        "r600.read.global.size" => Op::GLOBAL_SIZE,
        _ => return None,
    };
    Some(WorkItem(op, Some(dimension as u8)))
}

fn integer(name: &str) -> Option<Meaning> {
    Some(match name {
        "smin" => Node(Op::SMIN),
        "smax" => Node(Op::SMAX),
        "umin" => Node(Op::UMIN),
        "umax" => Node(Op::UMAX),
        "ctpop" => Node(Op::CTPOP),
        "bswap" => Node(Op::BSWAP),
        "bitreverse" => Node(Op::BITREVERSE),
        "sadd.sat" => Node(Op::SADDSAT),
        "uadd.sat" => Node(Op::UADDSAT),
        "ssub.sat" => Node(Op::SSUBSAT),
        "usub.sat" => Node(Op::USUBSAT),
        "sshl.sat" => Node(Op::SSHLSAT),
        "ushl.sat" => Node(Op::USHLSAT),
        "ptrmask" => Node(Op::AND),
        "abs" => PoisonIfAsked(Op::ABS, Op::ABS, Flags::NSW),
        "ctlz" => PoisonIfAsked(Op::CTLZ, Op::CTLZ_ZERO_UNDEF, Flags::NONE),
        "cttz" => PoisonIfAsked(Op::CTTZ, Op::CTTZ_ZERO_UNDEF, Flags::NONE),
        "fshl" => Funnel(Op::FSHL, Op::ROTL),
        "fshr" => Funnel(Op::FSHR, Op::ROTR),
        "sadd.with.overflow" => Overflow(Op::SADDO),
        "uadd.with.overflow" => Overflow(Op::UADDO),
        "ssub.with.overflow" => Overflow(Op::SSUBO),
        "usub.with.overflow" => Overflow(Op::USUBO),
        "smul.with.overflow" => Overflow(Op::SMULO),
        "umul.with.overflow" => Overflow(Op::UMULO),
        "scmp" => ThreeWay(Op::SETLT, Op::SETGT),
        "ucmp" => ThreeWay(Op::SETULT, Op::SETUGT),
        _ => return None,
    })
}

fn float(name: &str) -> Option<Meaning> {
    Some(match name {
        "fmuladd" => Node(Op::FMULADD),
        "minnum" => Node(Op::FMINNUM),
        "maxnum" => Node(Op::FMAXNUM),
        "minimum" => Node(Op::FMINIMUM),
        "maximum" => Node(Op::FMAXIMUM),
        "minimumnum" => NumberOrder(Op::FMINNUM, Op::OR),
        "maximumnum" => NumberOrder(Op::FMAXNUM, Op::AND),
        "nearbyint" | "roundeven" => Node(Op::FROUNDEVEN),
        "lround" | "llround" => RoundToInteger(Op::FROUND),
        "lrint" | "llrint" => RoundToInteger(Op::FROUNDEVEN),
        "powi" => IntegerPower,
        "canonicalize" => Node(Op::FCANONICALIZE),
        "is.fpclass" => Node(Op::IS_FPCLASS),
        "fptosi.sat" => Node(Op::FP_TO_SINT_SAT),
        "fptoui.sat" => Node(Op::FP_TO_UINT_SAT),
        "amdgcn.exp2" => Native(Op::FEXP2),
        "amdgcn.log" => Native(Op::FLOG2),
        "amdgcn.sqrt" => Native(Op::FSQRT),
        "amdgcn.rcp" => Reciprocal,
        "amdgcn.rsq" | "r600.recipsqrt.ieee" => ReciprocalRoot,
        _ => Node(exact_function(name).or(transcendental_function(name))?),
    })
}

fn reduction(name: &str) -> Option<Op> {
    Some(match name {
        "add" | "mul" | "and" | "or" | "xor" | "fadd" | "fmul" => Op::from_name(name)?,
        "smin" | "smax" | "umin" | "umax" | "fminimum" | "fmaximum" => Op::from_name(name)?,
        "fmin" => Op::FMINNUM,
        "fmax" => Op::FMAXNUM,
        _ => return None,
    })
}

fn other(name: &str) -> Option<Meaning> {
    Some(match name {
        "memcpy" | "memcpy.inline" => Bulk(Op::MEMCPY),
        "memmove" => Bulk(Op::MEMMOVE),
        "memset" | "memset.inline" => Bulk(Op::MEMSET),
        "r600.implicitarg.ptr" => WorkItem(Op::IMPLICIT_ARGS, None),
        "amdgcn.dispatch.ptr" => Block(LaunchBlock::DispatchPacket),
        "amdgcn.implicitarg.ptr" => Block(LaunchBlock::HiddenArguments),
        "amdgcn.is.shared" => IsInSpace(Space::LOCAL),
        "amdgcn.is.private" => IsInSpace(Space::PRIVATE),
        "amdgcn.wavefrontsize" => WorkItem(Op::SIMD_SIZE, None),
        "r600.group.barrier" | "amdgcn.s.barrier" => {
            FullFence(Op::BARRIER, Consistency::WORK_GROUP)
        }
        "trap" | "ubsantrap" => Trap,
        "expect" | "expect.with.probability" | "ssa.copy" | "annotation" | "ptr.annotation" => {
            Identity
        }
        "launder.invariant.group" | "strip.invariant.group" => Identity,
        "lifetime.start" | "lifetime.end" | "invariant.start" | "invariant.end" => Nothing,
        "dbg.value" | "dbg.declare" | "dbg.addr" | "dbg.assign" | "dbg.label" => Nothing,
        "assume" | "donothing" | "sideeffect" | "prefetch" | "fake.use" | "var.annotation" => {
            Nothing
        }
        "experimental.noalias.scope.decl" => Nothing,
        _ => return None,
    })
}
