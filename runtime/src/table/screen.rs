//! Sets of operations as 64-bit filters. As in a Bloom filter, a test may give a false positive.

use crate::ir::Op;

/// The commonest operands have a bit each, in this order. All others share the remaining bits.
#[rustfmt::skip]
const COMMON: [Op; 40] = [
    Op::CONSTANT, Op::ARG, Op::PHI, Op::SELECT,
    Op::ADD, Op::SUB, Op::MUL, Op::AND, Op::OR, Op::XOR, Op::SHL, Op::SRL, Op::SRA, Op::FSHR,
    Op::SMIN, Op::SMAX, Op::UMIN, Op::UMAX,
    Op::FADD, Op::FSUB, Op::FMUL, Op::FMA, Op::FMULADD, Op::FNEG, Op::FABS,
    Op::SETEQ, Op::SETNE, Op::SETLT, Op::SETGT, Op::SETULT, Op::SETUGT,
    Op::TRUNC, Op::ZEXT, Op::SEXT, Op::ANYEXT, Op::BITCONVERT, Op::EXTRACTELT,
    Op::LOAD, Op::ZEXTLOADI8, Op::ZEXTLOADI16,
];

const BITS: [u8; 512] = {
    let (mut bits, mut index) = ([0; 512], 0);
    while index < bits.len() {
        bits[index] = (COMMON.len() + index % (64 - COMMON.len())) as u8;
        index += 1;
    }
    index = 0;
    while index < COMMON.len() {
        bits[COMMON[index].0 as usize] = index as u8;
        index += 1;
    }
    bits
};

impl Op {
    /// Its bit in such a set.
    #[inline]
    pub fn screen_bit(self) -> u64 {
        1 << (BITS[usize::from(self.0) % BITS.len()] % 64)
    }
}
