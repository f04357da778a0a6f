//! Known bits and sign bits, against the evaluator.

use dagsel_runtime::analysis::Analysed;
use dagsel_runtime::analysis::{Analysis, Known, transfer};
use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::{BlockId, Op, OpClass, Type};
use dagsel_runtime::term::Fact;
use dagsel_runtime::{eval, text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn sign_bits(ty: Type, bits: u128) -> u32 {
    let value = ty.signed(bits);
    (value ^ value >> 127).leading_zeros() - (128 - ty.width())
}

/// Bits with long runs at either end, as small numbers and masks have.
fn bits() -> impl Strategy<Value = u64> {
    (any::<i64>(), 0..64, 0..64, 0..4).prop_map(|(bits, right, left, shape)| match shape {
        0 => (bits >> right) as u64,
        1 => (bits >> right << left) as u64,
        2 => bits as u64 % 66,
        _ => u64::MAX,
    })
}

/// The result's type and the operands' types, if `op` computes on scalars.
fn types(op: Op, width: u32, other: u32) -> Option<(Type, [Type; 3])> {
    let (ty, [narrow, wide]) = (
        Type::int(width)?,
        [width.min(other), width.max(other)].map(Type::int),
    );
    let (to, from) = match op {
        Op::SELECT => return Some((ty, [Type::I1, ty, ty])),
        Op::BSWAP if !width.is_multiple_of(8) => return None,
        Op::FABS => (Type::float(width)?, Type::float(width)?),
        Op::UINT_TO_FP => (Type::F32, ty),
        Op::TRUNC => (narrow?, wide?),
        Op::ZEXT | Op::SEXT | Op::ANYEXT => (wide?, narrow?),
        Op::BUILD_PAIR => (Type::int(2 * width)?, ty),
        Op::LOW_HALF | Op::HIGH_HALF => (ty, Type::int(2 * width)?),
        _ if matches!(op.class(), OpClass::Lanewise | OpClass::Overflow) => (ty, ty),
        _ => return None,
    };
    Some((to, [from; 3]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_known_holds_of_the_value(
        [width, other] in prop::array::uniform2(prop::sample::select(&[1, 3, 8, 16, 32, 33, 64][..])),
        operands in prop::array::uniform3((bits(), bits(), 0..3u32)),
    ) {
        for op in Op::all_generic() {
            let Some((ty, operand_types)) = types(op, width, other) else { continue };
            let values = [0, 1, 2].map(|index| u128::from(operands[index].0) & operand_types[index].mask());
            let known = [0, 1, 2].map(|index| {
                let (ty, (value, told, slack)) = (operand_types[index], operands[index]);
                let equal = sign_bits(ty, values[index]).saturating_sub(slack);
                Known::nothing(ty).with(!value & told, value & told).with_sign_bits(equal)
            });
            let Ok(value) = eval::scalar(op, ty, operand_types[0], values) else { continue };
            let result = transfer(op, ty, &known[..op.arity().unwrap()]);
            let holds = u128::from(result.zeros()) & value == 0
                && u128::from(result.ones()) & !value == 0
                && result.sign_bits() <= sign_bits(ty, value);
            prop_assert!(holds, "{op:?} {ty} {values:x?} = {value:x}: {known:x?} gave {result:x?}");
        }
    }
}

/// A fact about `%r`, which `body` defines. A `|` starts a new line.
fn fact(fact: Fact, body: &str) -> u64 {
    let body = body.replace('|', "\n");
    let source = format!("kernel @f(%x: i32, %c: i1) -> i32 {{\n{body}\nret %r\n}}");
    let function = &text::parse(&source, &[]).unwrap().functions[0];
    let last = function.terminator(BlockId::new(function.block_count() - 1));
    let facts = &Analysis::default();
    (Analysed { function, facts }.fact(fact, function.operands(last)[0])).unwrap()
}

#[test]
fn known_zeros_are_found() {
    let zeros = |body| fact(Fact::KnownZeros, body);
    assert_eq!(
        zeros("%i = local_id i32 0 | %r = shl i32 %i, 2"),
        0xffff_c003
    );
    assert_eq!(
        zeros("%b = zextloadi8 i32 %x [global] | %r = mul i32 %b, %b"),
        0xffff_0000
    );
    assert_eq!(zeros("%a = shl i32 %x, 4 | %r = add i32 %a, 8"), 0x7);
    assert_eq!(zeros("%r = urem i32 %x, 10"), 0xffff_fff0);
    assert_eq!(
        zeros("a: | brcond %c, b, c | b: | br c | c: | %r = phi i32 [a: 1], [b: 4]"),
        0xffff_fffa
    );
}

#[test]
fn bits_that_may_be_anything_are_not_known() {
    assert_eq!(fact(Fact::KnownZeros, "%r = anyext i32 %c"), 0);
    assert_eq!(
        fact(Fact::KnownZeros, "%a = and i32 %x, 1 | %r = freeze i32 %a"),
        0
    );
}

#[test]
fn sign_bits_are_found() {
    let signs = |body| fact(Fact::SignBits, body);
    assert_eq!(signs("%r = sext i32 %c"), 32);
    assert_eq!(signs("%a = shl i32 %x, 8 | %r = sra i32 %a, 8"), 9);
    assert_eq!(
        signs("%b = sextloadi8 i32 %x [global] | %r = mul i32 %b, %b"),
        17
    );
}

#[test]
fn only_what_all_work_items_share_is_uniform() {
    let is_uniform = |body| fact(Fact::IsUniform, body) == 1;
    assert!(is_uniform(
        "%g = group_id i32 0 | %a = add i32 %g, %x | %r = load i32 %a [constant]"
    ));
    assert!(!is_uniform("%i = local_id i32 0 | %r = add i32 %i, %x"));
    assert!(!is_uniform("%r = atomic_load_add i32 %x, 1 [global]"));
}
