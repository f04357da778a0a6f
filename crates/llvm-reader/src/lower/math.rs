//! The names of C's math functions, which LLVM, OpenCL and NVIDIA's `libdevice` share.

use dagsel_runtime::ir::Op;

/// The operations that LLVM, OpenCL and C call by the same name, and that are exact.
pub fn exact_function(name: &str) -> Option<Op> {
    Some(match name {
        "fabs" => Op::FABS,
        "copysign" => Op::FCOPYSIGN,
        "fma" => Op::FMA,
        "sqrt" => Op::FSQRT,
        "floor" => Op::FFLOOR,
        "ceil" => Op::FCEIL,
        "trunc" => Op::FTRUNC,
        "round" => Op::FROUND,
        "rint" => Op::FROUNDEVEN,
        "ldexp" => Op::FLDEXP,
        _ => return None,
    })
}

/// The same for those that are not exact.
pub fn transcendental_function(name: &str) -> Option<Op> {
    Some(match name {
        "sin" => Op::FSIN,
        "cos" => Op::FCOS,
        "exp" => Op::FEXP,
        "exp2" => Op::FEXP2,
        "exp10" => Op::FEXP10,
        "log" => Op::FLOG,
        "log2" => Op::FLOG2,
        "log10" => Op::FLOG10,
        "pow" => Op::FPOW,
        _ => return None,
    })
}
