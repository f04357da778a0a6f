//! Integers of over 128 bits against a big-integer library. The reader folds operations on constants,
//! so the stored limbs are constants.

use dagsel_diagnostics::Sources;
use dagsel_runtime::ir::Op;
use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn unsigned(value: &BigInt, width: usize) -> BigInt {
    value & ((BigInt::from(1) << width) - 1)
}

fn signed(value: &BigInt, width: usize) -> BigInt {
    let sign = BigInt::from(1) << (width - 1);
    (unsigned(value, width) ^ &sign) - sign
}

/// The result of an instruction of `width` bits.
fn evaluate(instruction: &str, width: usize) -> BigInt {
    let text = format!(
        "define void @f(ptr %p) {{\n  %x = {instruction}\n  store i{width} %x, ptr %p\n  ret void\n}}\n"
    );
    let mut sources = Sources::default();
    let file = sources.add("input.ll", text);
    let module = dagsel_llvm_reader::read(&sources, file).expect(instruction);
    let function = &module.functions[0];
    let (mut result, mut filled) = (BigInt::ZERO, 0);
    for store in function.nodes().filter(|it| function[*it].op == Op::STORE) {
        let limb = function.operands(store)[0];
        result |= BigInt::from(function.constant(limb).expect(instruction)) << filled;
        filled += function[limb].ty.width() as usize;
    }
    assert_eq!(filled, width);
    result
}

/// Equal, empty and full limbs make ties and long carries.
fn number() -> impl Strategy<Value = BigInt> {
    let limb = prop_oneof![3 => select(vec![0, 1, 1 << 63, u64::MAX]), 1 => any::<u64>()];
    proptest::collection::vec(limb, 0..=16)
        .prop_map(|it| it.iter().fold(BigInt::ZERO, |all, it| (all << 64) + it))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn limbs_compute_as_big_integers_do(
        width in select(vec![129, 136, 192, 193, 255, 256, 520, 1024]),
        other in select(vec![1, 33, 64, 130, 192, 300]),
        (a, b) in (number(), number()),
        amount in 0..1024usize,
    ) {
        let [ua, ub] = [&a, &b].map(|it| unsigned(it, width));
        let [sa, sb] = [&a, &b].map(|it| signed(it, width));
        let (amount, ty) = (amount % width, format!("i{width}"));
        let mut cases = vec![
            (format!("add {ty} {ua}, {sb}"), width, &a + &b),
            (format!("sub {ty} {sa}, {ub}"), width, &a - &b),
            (format!("mul {ty} {sa}, {sb}"), width, &a * &b),
            (format!("xor {ty} {sa}, {sb}"), width, &a ^ &b),
            (format!("shl {ty} {sa}, {amount}"), width, &a << amount),
            (format!("lshr {ty} {sa}, {amount}"), width, &ua >> amount),
            (format!("ashr {ty} {sa}, {amount}"), width, &sa >> amount),
            (format!("icmp slt {ty} {sa}, {sb}"), 1, (sa < sb).into()),
            (format!("icmp uge {ty} {sa}, {sb}"), 1, (ua >= ub).into()),
            (format!("icmp ne {ty} {sa}, {sb}"), 1, (ua != ub).into()),
        ];
        if other < width {
            let narrow = signed(&a, other);
            cases.extend([
                (format!("trunc {ty} {sa} to i{other}"), other, a.clone()),
                (format!("zext i{other} {narrow} to {ty}"), width, unsigned(&a, other)),
                (format!("sext i{other} {narrow} to {ty}"), width, narrow),
            ]);
        }
        for (instruction, width, expected) in cases {
            prop_assert_eq!(evaluate(&instruction, width), unsigned(&expected, width), "{}", instruction);
        }
    }
}
