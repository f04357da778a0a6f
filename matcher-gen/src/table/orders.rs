//! Decides which commutative operands a rule must try in both orders, and how.
//!
//! For a `Pat`, the interpreter swaps them at run time, since its matches are memoized. A `Combine`
//! or an `Expand` fails at most nodes, so it is copied for its outermost swaps, up to four times,
//! and the copies can join switches. Orders are enumerated like a binary counter, whose highest
//! digit is the outermost swap.

use dagsel_runtime::description::{FieldKind, InstructionId};
use dagsel_runtime::term::{TermId, TermKind};

use super::fold::{Input, fold};
use super::path::Context;
use super::symmetry::are_taken_alike;
use crate::rules::{Rule, RuleKind, VariableKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    AsWritten,
    Swapped,
    Both,
}

/// How a rule's match can depend on which node a variable is bound to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    None,
    Form,
    Shape,
}

/// For each copy of the rule, the order of each term's operands.
pub fn orders(context: &Context, rule: &Rule) -> Vec<Vec<Order>> {
    let demands = demands(context, rule);
    let most_copied = if rule.kind == RuleKind::Pat { 0 } else { 2 };
    let mut copies = vec![vec![Order::AsWritten; rule.terms.len()]];
    let mut may_copy = true;
    for id in preorder(rule) {
        let term = &rule.terms[id];
        let (TermKind::Operation(op, _), [a, b, ..]) = (term.kind, &term.operands[..]) else {
            continue;
        };
        let demand = demands[a.index()].max(demands[b.index()]);
        if !context.set.is_commutative(op)
            || a == b
            || (demand == Demand::None && are_taken_alike(context.set, rule, [*a, *b]))
        {
            continue;
        }
        may_copy &= demand == Demand::Shape && copies.len() < 1 << most_copied;
        let choices: &[Order] = match may_copy {
            true => &[Order::AsWritten, Order::Swapped],
            false => &[Order::Both],
        };
        let with_each_choice = copies.iter().flat_map(|copy| {
            choices.iter().map(move |choice| {
                let mut copy = copy.clone();
                copy[id.index()] = *choice;
                copy
            })
        });
        copies = with_each_choice.collect();
    }
    copies
}

/// The left side's terms as they are written, each once.
fn preorder(rule: &Rule) -> Vec<TermId> {
    let (mut order, mut pending) = (Vec::new(), vec![rule.left]);
    let mut is_seen = vec![false; rule.terms.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_seen[id.index()], true) {
            order.push(id);
            pending.extend(rule.terms[id].operands.iter().rev());
        }
    }
    order
}

fn demands(context: &Context, rule: &Rule) -> Vec<Demand> {
    let is_left = rule.left_terms();
    let mut left_uses = vec![0; rule.terms.len()];
    let mut demands = Vec::with_capacity(rule.terms.len());
    for (id, term) in rule.terms.iter() {
        demands.push(match term.kind {
            TermKind::Variable(number)
                if rule.variables[number as usize].kind == VariableKind::Value =>
            {
                Demand::None
            }
            _ => Demand::Shape,
        });
        let is_picky = matches!(term.kind, TermKind::Instruction(it) if !takes_any_values(context, rule, it, id));
        for operand in &term.operands {
            left_uses[operand.index()] += usize::from(is_left[id.index()]);
            let demand = match term.kind {
                TermKind::Fact(_) | TermKind::Rust(_) => Demand::Shape,
                _ if left_uses[operand.index()] > 1 => Demand::Shape,
                _ if is_picky => Demand::Form,
                _ => Demand::None,
            };
            demands[operand.index()] = demands[operand.index()].max(demand);
        }
    }
    demands
}

/// Whether an instruction can be encoded with every form in its plain alternative, so that it
/// does not matter which nodes it is given.
fn takes_any_values(context: &Context, rule: &Rule, id: InstructionId, term: TermId) -> bool {
    let description = &context.set.description;
    let instruction = &description[id];
    let is_constant = rule.constant_terms();
    let mut fields = vec![Some(0); instruction.outputs.len()];
    for (input, operand) in instruction.inputs.iter().zip(&rule.terms[term].operands) {
        let is_spelled_out = matches!(rule.terms[*operand].kind, TermKind::Form(_));
        let plain = match input.kind {
            FieldKind::Form(form) if !is_spelled_out => {
                context.forms[form.index()].fallback.as_ref()
            }
            _ => {
                fields.extend(description.spread(input).iter().map(|_| None));
                continue;
            }
        };
        let Some(plain) = plain.filter(|_| !is_constant[operand.index()]) else {
            return false;
        };
        fields.extend(plain.iter().copied().map(Some));
    }
    let has_forms =
        (instruction.inputs.iter()).any(|input| matches!(input.kind, FieldKind::Form(_)));
    instruction.guard.iter().filter(|_| has_forms).all(|guard| {
        let field = |id: TermId| match guard.terms[id].kind {
            TermKind::Variable(number) => fields[number as usize].map(Input::Number),
            _ => None,
        };
        fold(&guard.terms, field)[guard.results[0].index()] == Some(1)
    })
}
