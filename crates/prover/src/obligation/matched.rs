//! What is unknown about the nodes that a rule matches: their values, the root's flags, and how much
//! the analyses know.

use dagsel_model::rules::{Rule, RuleKind, VariableKind};
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};
use dagsel_runtime::term::{Fact, Term, TermKind};

use super::scenario::{Places, qualifiers};
use crate::formula::{FALSE, Formula, Node, Role};
use crate::symbolic::{FlagSet, Lane, Lanes, carrier};

pub(super) fn variables(f: &Formula, rule: &Rule) -> Vec<Lanes> {
    let is_rewrite = matches!(rule.kind, RuleKind::Combine | RuleKind::Expand);
    // The variables of a `Pat` usually need no poison case: poison only lets the left side allow
    // more, and registers hold plain bits. The exceptions are facts, which say nothing about the
    // bits of a poison value, and `freeze`, which stops poison.
    let minds_poison = rule.terms.iter().any(|(_, term)| {
        matches!(
            term.kind,
            TermKind::Fact(Fact::KnownZeros | Fact::KnownOnes | Fact::SignBits)
                | TermKind::Operation(Op::FREEZE, _)
        )
    });
    let variables = rule.variables.iter().map(|variable| {
        Lanes::from_fn(variable.ty, |_| {
            let bits = f.unknown(carrier(variable.ty), Role::Value);
            let may_be_poison = (is_rewrite || minds_poison)
                && matches!(
                    variable.kind,
                    VariableKind::Value
                        | VariableKind::Output {
                            is_immediate: false
                        }
                );
            Lane::new(
                bits,
                if may_be_poison {
                    f.unknown(Type::I1, Role::Poison)
                } else {
                    FALSE
                },
            )
        })
    });
    variables.collect()
}

/// An operand form's fields only refine the matched node, so the node may be poison when they are
/// not. Gives an unknown for that wherever the right side also reads the node itself.
pub(super) fn hidden_poison(f: &Formula, rule: &Rule) -> Vec<Node> {
    let is_left = rule.left_terms();
    let is_read = |id| {
        let mut right = rule.terms.iter().filter(|it| !is_left[it.0.index()]);
        rule.results.contains(&id) || right.any(|it| it.1.operands.contains(&id))
    };
    let poison = rule.terms.iter().map(|(id, term)| match term.kind {
        TermKind::Form(_) if is_left[id.index()] && is_read(id) => {
            f.unknown(Type::I1, Role::Poison)
        }
        _ => FALSE,
    });
    poison.collect()
}

/// The flags that the matched root may have. Extra flags only add poison to the left side, so they
/// are modelled only if the right side copies them.
pub(super) fn root_flags(f: &Formula, rule: &Rule, more: Flags) -> FlagSet {
    let root = &rule.terms[rule.left];
    let is_copied = rule
        .terms
        .iter()
        .any(|(_, term)| qualifiers(term).same_flags);
    let on_floats =
        root.ty.is_float() || root.operands.iter().any(|&it| rule.terms[it].ty.is_float());
    let possible: &[Flags] = match root.kind {
        TermKind::Operation(op, _) if is_copied => match op {
            Op::ADD | Op::SUB | Op::MUL | Op::SHL | Op::TRUNC => &[Flags::NSW, Flags::NUW],
            Op::ABS => &[Flags::NSW],
            Op::SRL | Op::SRA | Op::SDIV | Op::UDIV => &[Flags::EXACT],
            Op::OR => &[Flags::DISJOINT],
            Op::ZEXT | Op::UINT_TO_FP => &[Flags::NNEG],
            _ if on_floats && op.class() != OpClass::Reshape => {
                &[Flags::NNAN, Flags::NINF, Flags::NSZ]
            }
            _ => &[],
        },
        _ => &[],
    };
    FlagSet {
        certain: qualifiers(root).flags | more,
        accuracy: None,
        possible: possible
            .iter()
            .map(|&flag| (flag, f.unknown(Type::I1, Role::Value)))
            .collect(),
    }
}

/// A symbolic value for a fact, which ranges over every sound answer that an analysis may give.
pub(super) fn fact(
    f: &Formula,
    places: &Places,
    fact: Fact,
    term: &Term,
    values: &[Vec<Lanes>],
) -> Node {
    let of = term.operands[0];
    let subject = || values[of.index()][0].lane(0);
    let known = |bits| {
        let sound = f.select(subject().is_poison, f.constant(term.ty, u128::MAX), bits);
        f.and(f.unknown(term.ty, Role::Knowledge), sound)
    };
    match fact {
        Fact::KnownZeros => known(f.not(subject().bits)),
        Fact::KnownOnes => known(subject().bits),
        Fact::SignBits => {
            let (bits, width) = (subject().bits, f.ty(subject().bits).width().into());
            let magnitude = f.binary(Op::XOR, bits, f.with(Op::SRA, bits, width - 1));
            let actual = f.resize(f.unary(Op::CTLZ, magnitude), Type::I32);
            let most = f.select(subject().is_poison, f.constant(Type::I32, width), actual);
            f.with(
                Op::UMAX,
                f.binary(Op::UMIN, f.unknown(Type::I32, Role::Knowledge), most),
                1,
            )
        }
        Fact::Alignment => {
            let place = places.left(of);
            f.with(
                Op::ADD,
                place.map_or(f.constant(Type::I32, 0), |it| it.zero_bits),
                1,
            )
        }
        Fact::UseCount | Fact::IsUniform => f.unknown(term.ty, Role::Value),
    }
}
