//! Values, operations on them, and terms.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind, Terms};
use dagsel_verify::evaluate::{Evaluator, Fault, NoEffects, atomic_update, pure_operation};
use dagsel_verify::value::{Lane, Value};

fn value(ty: &str, lanes: &[Lane]) -> Value {
    Value::from_fn(Type::from_name(ty).unwrap(), |lane| lanes[lane as usize])
}

fn int(bits: u128) -> Value {
    Value::new(Type::I32, bits)
}

fn apply(op: Op, ty: &str, operands: &[Value]) -> Result<Value, Fault> {
    let ty = Type::from_name(ty).unwrap();
    pure_operation(op, Flags::NONE, ty, operands, &mut NoEffects)
}

fn push(terms: &mut Terms, kind: TermKind, ty: Type, operands: &[TermId]) -> TermId {
    let operands = operands.to_vec();
    terms.push(Term { kind, ty, operands })
}

fn operation(op: Op) -> TermKind {
    TermKind::Operation(op, Qualifiers::default())
}

#[test]
fn poison_stays_in_its_lane() {
    let amounts = value("v3i8", &[Some(1), Some(8), None]);
    let shifted = apply(Op::SHL, "v3i8", &[Value::new(amounts.ty(), 3), amounts]);
    assert_eq!(shifted, Ok(value("v3i8", &[Some(6), None, None])));

    let bytes = value("v4i8", &[Some(0x11), Some(0x22), None, Some(0x44)]);
    let halves = apply(Op::BITCONVERT, "v2i16", &[bytes]);
    assert_eq!(halves, Ok(value("v2i16", &[Some(0x2211), None])));
}

#[test]
fn select_ignores_poison_on_the_other_side() {
    let operands = [Value::new(Type::I1, 0), Value::poison(Type::I32), int(7)];
    assert_eq!(apply(Op::SELECT, "i32", &operands), Ok(int(7)));
}

#[test]
fn dividing_by_zero_or_poison_is_undefined_even_for_a_poison_dividend() {
    for divisor in [int(0), Value::poison(Type::I32)] {
        let quotient = apply(Op::UDIV, "i32", &[Value::poison(Type::I32), divisor]);
        assert!(matches!(quotient, Err(Fault::Undefined(_))));
    }
}

#[test]
fn lanes_that_are_not_whole_bytes_are_packed_in_memory() {
    let packed = value("v3i5", &[Some(0x1f), Some(0x09), Some(0x15)]);
    let bytes: Vec<_> = packed.bytes().collect();
    assert_eq!(bytes, [Some(0x3f), Some(0x55)]);
    assert_eq!(Value::from_bytes(packed.ty(), |at| bytes[at]), packed);
}

#[test]
fn wrapping_atomics_wrap() {
    let update = |op, old| atomic_update(op, &int(old), &[int(5)]).unwrap();
    let up = [4, 5, 9].map(|old| update(Op::ATOMIC_LOAD_UINC_WRAP, old));
    assert_eq!(up, [5, 0, 0].map(int));
    let down = [0, 5, 6, 9].map(|old| update(Op::ATOMIC_LOAD_UDEC_WRAP, old));
    assert_eq!(down, [5, 4, 5, 5].map(int));
}

#[test]
fn a_register_is_an_i1_only_if_it_holds_a_truth_value() {
    let description = Description {
        true_is_all_ones: true,
        ..Description::default()
    };
    let read = |value, ty| Evaluator::new(&description).read_as(value, ty, &mut NoEffects);
    assert_eq!(read(Value::new(Type::I1, 1), Type::I32), int(0xffff_ffff));
    assert_eq!(read(int(0xffff_ffff), Type::I1), Value::new(Type::I1, 1));
    assert_eq!(read(int(1), Type::I1), Value::poison(Type::I1));
}

#[test]
fn a_term_evaluates_only_the_side_that_select_picks() {
    let terms = &mut Terms::default();
    let x = push(terms, TermKind::Variable(0), Type::I32, &[]);
    let sum = push(terms, operation(Op::UADDO), Type::I32, &[x, x]);
    let carry = push(terms, TermKind::Result(1), Type::I1, &[sum]);
    let quotient = push(terms, operation(Op::UDIV), Type::I32, &[x, sum]);
    let root = push(
        terms,
        operation(Op::SELECT),
        Type::I32,
        &[carry, x, quotient],
    );
    let description = Description::default();
    let at = |x| {
        let evaluator = Evaluator::new(&description);
        evaluator
            .terms(terms, &[int(x)])
            .value(root, &mut NoEffects)
    };
    assert_eq!(at(1 << 31), Ok(int(1 << 31)));
    assert_eq!(at(0), Err(Fault::Undefined("division by zero".into())));
}

#[test]
fn a_deep_term_needs_no_deep_stack() {
    let terms = &mut Terms::default();
    let one = push(terms, TermKind::Constant(1), Type::I32, &[]);
    let add_one = |sum, _| push(terms, operation(Op::ADD), Type::I32, &[sum, one]);
    let root = (1..100_000).fold(one, add_one);
    let description = Description::default();
    let mut evaluation = Evaluator::new(&description).terms(terms, &[]);
    assert_eq!(evaluation.value(root, &mut NoEffects), Ok(int(100_000)));
}
