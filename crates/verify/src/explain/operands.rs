//! Operand forms, and whether the instructions of a `Pat` can encode what they are given.

use std::ops::Range;

use dagsel_matcher_gen::rules::{RuleKind, VariableKind};
use dagsel_runtime::description::{Field, FieldKind, FormId, Instruction};
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::term::{TermId, TermKind};

use super::attempt::{Attempt, Search};
use super::fault::{Binding, Problem};

/// One way to encode one input of an instruction.
struct Way<'a> {
    alternative: Option<Attempt<'a>>,
    /// What the instruction's guard reads in each field.
    fields: Vec<u128>,
}

impl<'a> Search<'_, 'a> {
    /// Binds the fields of an operand form that the left side names, using the first alternative.
    /// Attempts with the other alternatives are pushed onto `later`.
    pub(super) fn bind_outputs(
        self,
        attempt: &mut Attempt<'a>,
        id: TermId,
        later: &mut Vec<Attempt<'a>>,
    ) {
        let term = &attempt.rule.terms[id];
        let (TermKind::Form(form), Some(value)) = (term.kind, attempt.bindings[id.index()]) else {
            return;
        };
        let bind = |alternative: Attempt<'a>| {
            let mut bound = attempt.clone();
            for (&output, result) in term.operands.iter().zip(&alternative.rule.results) {
                let value = alternative.bindings[result.index()];
                if let (Some(earlier), Some(value)) = (bound.bindings[output.index()], value)
                    && !self.are_same(earlier, value)
                {
                    bound.fail(output, Problem::Twice(earlier, value));
                }
                bound.bindings[output.index()] = value;
            }
            bound.alternatives.push(alternative);
            bound
        };
        let ways = self.alternatives(form, value).into_iter();
        let mut ways = ways.filter_map(|way| way.alternative).map(bind);
        match ways.next() {
            Some(first) => {
                later.extend(ways.rev());
                *attempt = first;
            }
            None => attempt.fail(id, Problem::NoAlternative(form, value)),
        }
    }

    /// Finds the operands of each instruction.
    pub(super) fn encode(self, attempt: &mut Attempt<'a>, tries: &mut Range<usize>) {
        for (id, term) in attempt.rule.terms.iter() {
            let TermKind::Instruction(instruction) = term.kind else {
                continue;
            };
            let instruction = &self.explainer.set.description[instruction];
            let inputs = instruction.inputs.iter().zip(&term.operands);
            let choices =
                inputs.map(|(input, &it)| self.ways(attempt, input, it).map_err(|why| (it, why)));
            let chosen = choices.collect::<Result<Vec<_>, _>>().and_then(|choices| {
                first_that_fits(instruction, choices, tries).ok_or((id, Problem::Encoding))
            });
            match chosen {
                Ok(ways) => (attempt.alternatives).extend(ways.filter_map(|way| way.alternative)),
                Err((term, problem)) => return attempt.fail(term, problem),
            }
        }
    }

    fn ways(self, attempt: &Attempt, input: &Field, id: TermId) -> Result<Vec<Way<'a>>, Problem> {
        let term = &attempt.rule.terms[id];
        let fields = match (input.kind, attempt.bindings[id.index()]) {
            (FieldKind::Form(form), _) if term.kind == TermKind::Form(form) => {
                let outputs = &self.explainer.set.description[form].outputs;
                self.fields(attempt, outputs, &term.operands)
            }
            (FieldKind::Form(form), Some(mut value)) => {
                if let Binding::Node { is_owned, .. } = &mut value {
                    *is_owned &= !is_used_twice(attempt, id);
                }
                let ways = Some(self.alternatives(form, value)).filter(|it| !it.is_empty());
                return ways.ok_or(Problem::NoAlternative(form, value));
            }
            _ => self.fields(attempt, std::slice::from_ref(input), &[id]),
        };
        Ok(vec![Way {
            alternative: None,
            fields: fields.ok_or(Problem::NoRegister)?,
        }])
    }

    /// Every match of every alternative, since an instruction's guard may refuse the first.
    fn alternatives(self, form: FormId, value: Binding) -> Vec<Way<'a>> {
        let outputs = &self.explainer.set.description[form].outputs;
        let rules = self.explainer.rivals(RuleKind::Alternative(form), None);
        let matches = rules.iter().flat_map(|rule| self.matches(rule, value));
        let way = |found: Attempt<'a>| {
            Some(Way {
                fields: self.fields(&found, outputs, &found.rule.results)?,
                alternative: Some(found),
            })
        };
        matches.filter_map(way).collect()
    }

    /// `None` if a field needs a register for the root, or for a constant that is not in the graph.
    fn fields(self, attempt: &Attempt, fields: &[Field], terms: &[TermId]) -> Option<Vec<u128>> {
        let (rule, function) = (attempt.rule, self.function());
        let field = |(field, &id): (&Field, &TermId)| {
            let (is_output, is_constant) = match rule.terms[id].kind {
                TermKind::Variable(number) => {
                    let kind = rule.variables[number as usize].kind;
                    (
                        matches!(kind, VariableKind::Output { .. }),
                        kind.is_constant(),
                    )
                }
                _ => (false, true),
            };
            let is_leaf = rule
                .required_op(id)
                .is_some_and(|op| op.class() == OpClass::Leaf);
            let takes_immediates = !matches!(field.kind, FieldKind::Register(_));
            match attempt.bindings[id.index()]? {
                Binding::Constant(_, bits) => (is_output || is_constant).then_some(bits),
                Binding::Node { id: node, .. } if takes_immediates && (is_leaf || is_output) => {
                    let payload = u128::from(function[node].payload);
                    Some(match function[node].op {
                        Op::CONSTANT => payload,
                        Op::GLOBAL_ADDRESS => 1 << 32 | payload,
                        Op::FRAME_ADDRESS => 2 << 32 | payload,
                        _ => 0,
                    })
                }
                binding => (binding.node() != Some(self.subject.root)).then_some(0),
            }
        };
        fields.iter().zip(terms).map(field).collect()
    }
}

/// Whether the right side uses a term as several operands, so that folding it would duplicate it.
fn is_used_twice(attempt: &Attempt, id: TermId) -> bool {
    let made = attempt.rule.terms.iter();
    let made = made.filter(|(user, _)| attempt.bindings[user.index()] == Some(Binding::Register));
    let uses = made
        .flat_map(|it| &it.1.operands)
        .chain(&attempt.rule.results);
    uses.filter(|used| **used == id).count() > 1
}

/// The first combination of encodings, one for each input, that the instruction's guard accepts.
/// The last input varies fastest.
fn first_that_fits<'a>(
    instruction: &Instruction,
    choices: Vec<Vec<Way<'a>>>,
    tries: &mut Range<usize>,
) -> Option<impl Iterator<Item = Way<'a>> + use<'a>> {
    let mut picks = vec![0; choices.len()];
    while let Some(guard) = &instruction.guard {
        let mut fields = vec![0; instruction.outputs.len()];
        fields.extend(
            choices
                .iter()
                .zip(&picks)
                .flat_map(|(ways, &it)| &ways[it].fields),
        );
        let mut values = Vec::new();
        (guard.terms).evaluate(|field| Some(fields[field as usize]), &mut values);
        if values[guard.results[0].index()] == Some(1) {
            break;
        }
        tries.next()?;
        let next = (0..picks.len()).rfind(|&it| picks[it] + 1 < choices[it].len())?;
        picks[next] += 1;
        picks[next + 1..].fill(0);
    }
    Some((choices.into_iter().zip(picks)).map(|(mut ways, pick)| ways.swap_remove(pick)))
}
