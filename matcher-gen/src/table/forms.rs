//! Summarizes an operand form's alternatives for the rules that call it.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::table::FormEntry;
use dagsel_runtime::term::TermKind;

use super::bytes::Bytes;
use crate::rules::{Rule, RuleSet, VariableKind};

#[derive(Default)]
pub struct Form {
    /// The most slots that a call takes.
    pub slot_count: u8,
    /// If some alternative matches any value on every processor, its outputs as a guard reads them.
    pub fallback: Option<Vec<u128>>,
    special: u64,
    constant_type: Option<Type>,
    output_count: u8,
    value_index: u8,
}

impl Form {
    /// `alternatives` are in order of rank.
    pub fn new(set: &RuleSet, alternatives: &[&Rule], slot_count: u8) -> Form {
        let mut form = Form {
            slot_count,
            special: u64::MAX,
            ..Form::default()
        };
        let mut special = 0;
        for rule in alternatives {
            form.fallback =
                fixed_outputs(rule).filter(|_| takes_all(set, rule, VariableKind::Value));
            if form.fallback.is_none() {
                special |= rule.required_op(rule.left).map_or(u64::MAX, Op::screen_bit);
                continue;
            }
            if let Some(index) = plain_value_index(rule)
                && special != u64::MAX
                && rule.results.len() <= FormEntry::MOST_PLAIN_OUTPUTS
            {
                (form.special, form.constant_type) =
                    (special, plain_constant_type(set, alternatives, index));
                (form.value_index, form.output_count) = (index, rule.results.len() as u8);
            }
            break;
        }
        form
    }

    /// Encodes the form's [`FormEntry`]. `start` is the offset of its code from the end.
    pub fn entry(&self, start: usize) -> Bytes {
        let entry = Bytes::default()
            .fixed(self.special, 8)
            .fixed(start as u64, 4);
        let entry = entry.fixed(self.constant_type.map_or(u16::MAX, Type::code).into(), 2);
        entry.byte(self.output_count).byte(self.value_index)
    }
}

/// Whether an alternative is one variable of this kind, with no condition.
fn takes_all(set: &RuleSet, alternative: &Rule, kind: VariableKind) -> bool {
    matches!(&alternative.variables[..], [only] if only.kind == kind)
        && matches!(
            alternative.terms[alternative.left].kind,
            TermKind::Variable(_)
        )
        && alternative.guards.is_empty()
        && alternative.processors.len() == set.description.processors.len()
}

fn fixed_outputs(alternative: &Rule) -> Option<Vec<u128>> {
    let outputs = alternative.results.iter();
    let bits = outputs.map(|output| match alternative.terms[*output].kind {
        TermKind::Constant(bits) => Some(bits),
        TermKind::Variable(_) | TermKind::Register(_) => Some(0),
        _ => None,
    });
    bits.collect()
}

/// Finds a type whose constants all match one alternative that ranks before the plain one, and that
/// differs from the plain one only in taking a constant.
fn plain_constant_type(set: &RuleSet, alternatives: &[&Rule], value_index: u8) -> Option<Type> {
    let root_type = |rule: &Rule| rule.terms[rule.left].ty;
    let could_match = |rule: &Rule, ty| match rule.required_op(rule.left) {
        Some(op) => op == Op::CONSTANT && root_type(rule) == ty,
        None => true,
    };
    let special = || {
        let ranked = alternatives.iter();
        ranked.take_while(|rule| !takes_all(set, rule, VariableKind::Value))
    };
    let plain = special().find(|rule| {
        let rivals = special().filter(|other| could_match(other, root_type(rule)));
        takes_all(set, rule, VariableKind::Leaf(Op::CONSTANT))
            && plain_value_index(rule) == Some(value_index)
            && rivals.count() == 1
    });
    plain.map(|rule| root_type(rule))
}

/// The output that is the matched value, if all others are 0.
fn plain_value_index(alternative: &Rule) -> Option<u8> {
    let outputs = (0..).zip(&alternative.results);
    let mut others =
        outputs.filter(|(_, it)| alternative.terms[**it].kind != TermKind::Constant(0));
    match (others.next()?, others.next()) {
        ((index, output), None) if *output == alternative.left => Some(index),
        _ => None,
    }
}
