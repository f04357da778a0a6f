//! Whether the instructions of a `Pat` can encode their operands, and which of those need registers.

use dagsel_runtime::description::{Field, FieldKind, InstructionId};
use dagsel_runtime::ir::{OpClass, Type};
use dagsel_runtime::term::{TermId, TermKind};
use smallvec::{SmallVec, smallvec};

use super::instance::compute_guard;
use super::matcher::{Encoding, Fields};
use super::{Id, Instance, Match, Matcher};
use crate::rules::RuleKind;

/// The most combinations of alternatives that are tried for an instruction.
const COMBINATIONS: usize = 256;

impl<'a> Matcher<'a> {
    pub(super) fn encode(&mut self, mut instance: Instance<'a>) -> Match<'a> {
        let (rule, mut encodings) = (instance.entry.rule, Vec::new());
        if rule.kind == RuleKind::Pat && instance.condition != Id::FALSE {
            for (_, term) in rule.terms.iter() {
                if let TermKind::Instruction(id) = term.kind {
                    let ways = self.instruction(&instance, id, &term.operands);
                    let is_encoded = self.graph.any(ways.iter().map(|it| it.condition));
                    instance.require(&mut self.graph, is_encoded);
                    encodings.push(ways);
                }
            }
            let passed_on = (rule.results.iter()).filter(|&&it| instance.entry.is_left(it));
            encodings.push(vec![Encoding {
                condition: Id::TRUE,
                registers: passed_on.map(|&it| instance.node(it)).collect(),
                fields: Fields::new(),
            }]);
        }
        Match {
            instance,
            encodings,
        }
    }

    /// The encodings of an instruction, in the table's order, up to the first that is
    /// unconditional.
    fn instruction(
        &mut self,
        rule: &Instance,
        id: InstructionId,
        operands: &[TermId],
    ) -> Vec<Encoding> {
        let instruction = &self.ranking.set.description[id];
        let inputs = instruction.inputs.iter().zip(operands);
        let choices: Vec<_> = inputs
            .map(|(input, &it)| self.input(rule, input, it))
            .collect();
        let count = (choices.iter()).fold(1, |count, it| it.len().saturating_mul(count));
        let mut ways = Vec::new();
        // The last combinations are the plainest, and so the ones to keep.
        for number in count.saturating_sub(COMBINATIONS)..count {
            let mut way = Encoding {
                condition: Id::TRUE,
                registers: SmallVec::new(),
                fields: smallvec![Id::FALSE; instruction.outputs.len()],
            };
            let mut weight = count;
            for options in &choices {
                weight = (weight / options.len()).max(1);
                let part = &options[number / weight % options.len()];
                way.condition = self.graph.and(way.condition, part.condition);
                way.registers.extend_from_slice(&part.registers);
                way.fields.extend_from_slice(&part.fields);
            }
            if let Some(guard) = &instruction.guard {
                let fits = self.guards.entry((id, std::mem::take(&mut way.fields)));
                let fits =
                    *fits.or_insert_with_key(|it| compute_guard(&mut self.graph, guard, &it.1));
                way.condition = self.graph.and(way.condition, fits);
            }
            // The root has no register but the one that this rule gives it.
            if way.registers.contains(&rule.root()) {
                continue;
            }
            let is_certain = way.condition == Id::TRUE;
            ways.extend((way.condition != Id::FALSE).then_some(way));
            if is_certain {
                break;
            }
        }
        ways
    }

    fn input(&mut self, rule: &Instance, input: &Field, id: TermId) -> Vec<Encoding> {
        let FieldKind::Form(form) = input.kind else {
            return vec![self.fill(rule, std::slice::from_ref(input), &[id])];
        };
        let outputs = &self.ranking.set.description[form].outputs;
        let term = &rule.entry.rule.terms[id];
        if term.kind == TermKind::Form(form) {
            return vec![self.fill(rule, outputs, &term.operands)];
        }
        let (node, is_matched) = (rule.node(id), rule.entry.is_left(id));
        let mut ways = Vec::new();
        for Match { instance, .. } in &*self.best(RuleKind::Alternative(form), node) {
            let mut way = self.fill(instance, outputs, &instance.entry.rule.results);
            way.condition = instance.condition;
            if !is_matched && !way.registers.is_empty() && rule.entry.is_constant(id) {
                continue;
            }
            way.registers.retain(|_| is_matched);
            ways.push(way);
        }
        ways
    }

    fn fill(&mut self, rule: &Instance, fields: &[Field], terms: &[TermId]) -> Encoding {
        let mut way = Encoding {
            condition: Id::TRUE,
            registers: SmallVec::new(),
            fields: Fields::new(),
        };
        for (field, &id) in fields.iter().zip(terms) {
            let (entry, node) = (rule.entry, rule.node(id));
            let takes_immediates = !matches!(field.kind, FieldKind::Register(_));
            let is_leaf = entry
                .rule
                .required_op(id)
                .is_some_and(|it| it.class() == OpClass::Leaf);
            let is_output = entry.is_output(id) && self.graph[node].is_constant();
            way.fields.push(match takes_immediates {
                true if entry.is_constant(id) || is_output => node,
                true if is_leaf => self.graph.symbol(Type::I64),
                _ => {
                    way.registers.extend(entry.is_left(id).then_some(node));
                    Id::FALSE
                }
            });
        }
        way
    }
}
