//! Estimates whether swapping two variables of a `Pat` can change what its operand forms fold.
//!
//! Such a rule already matches in the written order, so only the optimal cover reaches the swap. A
//! wrong "no" therefore only loses a cheaper tile.

use dagsel_runtime::description::{Description, FieldKind, FormId, InstructionId};
use dagsel_runtime::term::{TermId, TermKind};

use super::fold::{Input, fold};
use crate::rules::{Rule, RuleSet};

/// The number of samples on which a guard is tested. Their fields are drawn from [`FIELD_VALUES`].
const SAMPLES: u64 = 24;
const FIELD_VALUES: [u128; 8] = [0, 0, 0, 1, 1, 2, 3, 1000];

/// An input of an instruction that goes through a form.
#[derive(Clone, Copy)]
struct FormUse {
    term: TermId,
    instruction: InstructionId,
    input: usize,
    form: FormId,
}

pub fn are_taken_alike(set: &RuleSet, rule: &Rule, variables: [TermId; 2]) -> bool {
    let description = &set.description;
    let [first, second] = variables.map(|variable| form_uses(description, rule, variable));
    first.len() == second.len()
        && first.iter().zip(&second).all(|(a, b)| {
            (a.term, a.form) == (b.term, b.form)
                && is_symmetric(description, a.instruction, [a.input, b.input])
        })
}

fn form_uses(description: &Description, rule: &Rule, variable: TermId) -> Vec<FormUse> {
    let mut uses = Vec::new();
    for (term, user) in rule.terms.iter() {
        let TermKind::Instruction(instruction) = user.kind else {
            continue;
        };
        let inputs = description[instruction].inputs.iter().zip(&user.operands);
        for (input, (field, operand)) in inputs.enumerate() {
            if let (FieldKind::Form(form), true) = (field.kind, *operand == variable) {
                uses.push(FormUse {
                    term,
                    instruction,
                    input,
                    form,
                });
            }
        }
    }
    uses
}

/// Whether an instruction's guard gives the same answer on each sample when two inputs swap their
/// fields.
fn is_symmetric(description: &Description, id: InstructionId, inputs: [usize; 2]) -> bool {
    let instruction = &description[id];
    let Some(guard) = &instruction.guard else {
        return true;
    };
    let width = |input| description.spread(input).len();
    let start = |input: usize| {
        instruction.outputs.len() + instruction.inputs[..input].iter().map(width).sum::<usize>()
    };
    let holds = |fields: &[u128]| {
        let field = |id: TermId| match guard.terms[id].kind {
            TermKind::Variable(number) => Some(Input::Number(fields[number as usize])),
            _ => None,
        };
        fold(&guard.terms, field)[guard.results[0].index()] == Some(1)
    };
    let count = start(instruction.inputs.len()) as u64;
    (0..SAMPLES).all(|sample| {
        let draw = |field| crc32fast::hash(&u64::to_le_bytes(sample * count + field)) >> 13;
        let values = (0..count).map(|field| FIELD_VALUES[draw(field) as usize % 8]);
        let mut fields: Vec<_> = values.collect();
        let as_written = holds(&fields);
        for offset in 0..width(&instruction.inputs[inputs[0]]) {
            fields.swap(start(inputs[0]) + offset, start(inputs[1]) + offset);
        }
        holds(&fields) == as_written
    })
}
