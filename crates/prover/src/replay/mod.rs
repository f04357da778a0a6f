//! Runs a rule on the concrete evaluator, which shares only scalar arithmetic with the formulas.
//! This confirms each `counterexample`, and checks the `agreement` of formula and evaluator on
//! passing samples.

mod agreement;
mod counterexample;
mod world;

use dagsel_model::evaluate::{Evaluation, Evaluator, Fault};
use dagsel_model::rules::{Rule, RuleKind};
use dagsel_model::value::Value;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::{TermId, TermKind};

use crate::formula::Assignment;
use crate::obligation::{Obligation, effects_of_inputs, evaluation_order};
pub(super) use agreement::settled;
pub(super) use counterexample::Counterexample;
use world::World;

/// One rule, on the inputs that an assignment gives its obligation.
pub(super) struct Replay<'a> {
    rule: &'a Rule,
    description: &'a Description,
    obligation: &'a Obligation,
    assignment: &'a Assignment,
    is_left: Vec<bool>,
}

struct Run<'a> {
    world: World<'a>,
    results: Vec<Value>,
    fault: Option<String>,
}

impl<'a> Replay<'a> {
    pub fn new(
        rule: &'a Rule,
        description: &'a Description,
        obligation: &'a Obligation,
        assignment: &'a Assignment,
    ) -> Self {
        Replay {
            rule,
            description,
            obligation,
            assignment,
            is_left: rule.left_terms(),
        }
    }

    fn variables(&self) -> Vec<Value> {
        let mut variables = vec![Value::VOID; self.rule.variables.len()];
        for (id, term) in self.rule.terms.iter() {
            if let TermKind::Variable(number) = term.kind {
                variables[number as usize] = self.modelled(id);
            }
        }
        variables
    }

    fn modelled(&self, id: TermId) -> Value {
        let first = self.obligation.values[id.index()].first();
        first.map_or(Value::VOID, |it| it.concrete(self.assignment))
    }

    fn root_flags(&self) -> Flags {
        let flags = &self.obligation.context[self.rule.left.index()].flags;
        let possible = flags
            .possible
            .iter()
            .filter(|it| self.assignment.holds(it.1));
        possible.fold(flags.certain, |all, it| all | it.0)
    }

    fn world(&self, fill: u128) -> World<'a> {
        World::new(self.description, self.obligation, self.assignment, fill)
    }

    /// The bounds of each approximate operation of the right side, and its error there.
    fn errors(&self) -> Vec<([u128; 2], i128)> {
        let entries = &self.obligation.entries;
        let errors = self.obligation.errors.iter().map(|it| &entries[it.index()]);
        let errors = errors.map(|step| {
            let [low, high, steps] = [0, 1, 3].map(|at| self.assignment.value(step.operands[at]));
            ([low, high], step.ty.to_int().signed(steps))
        });
        errors.collect()
    }

    /// Whether a term has unspecified bits, so that its value must come from the assignment.
    fn is_open(&self, id: TermId) -> bool {
        let it = &self.obligation.context[id.index()];
        match self.rule.terms[id].kind {
            TermKind::Operation(op, _) => {
                let has_nsz = it.flags.certain.contains(Flags::NSZ)
                    || (it.flags.possible.iter())
                        .any(|&(flag, has)| flag == Flags::NSZ && self.assignment.holds(has));
                let is_loose = it.flags.certain & (Flags::AFN | Flags::ARCP) != Flags::NONE;
                matches!(
                    op,
                    Op::ANYEXT | Op::FREEZE | Op::FMULADD | Op::FMINNUM | Op::FMAXNUM
                ) || has_nsz
                    || it.product.is_some()
                    || (matches!(op, Op::FDIV | Op::FREM) && is_loose)
            }
            TermKind::Form(_) => self.is_left[id.index()] && self.modelled(id).bits().is_none(),
            kind => matches!(kind, TermKind::Fact(_)),
        }
    }

    fn step(
        &self,
        evaluation: &mut Evaluation,
        id: TermId,
        world: &mut World,
    ) -> Result<Value, Fault> {
        if self.is_open(id) {
            evaluation.bind(id, self.modelled(id));
        }
        let place = self.obligation.context[id.index()].place;
        world.place = place.map(|it| (it.space, self.assignment.value(it.zero_bits) + 1));
        evaluation.value(id, world)
    }

    fn left(&self, variables: &[Value]) -> Option<Run<'a>> {
        let (rule, mut world) = (self.rule, self.world(0));
        // The root has the flags that the right side copies.
        let terms = rule.terms.iter().map(|(id, term)| {
            let mut term = term.clone();
            if let (TermKind::Operation(_, qualifiers), true) = (&mut term.kind, id == rule.left) {
                qualifiers.flags = self.root_flags();
            }
            term
        });
        let terms = terms.collect();
        let mut evaluation = Evaluator::new(self.description).terms(&terms, variables);
        let mut results = Vec::new();
        for (id, _) in rule.terms.iter().filter(|(id, _)| self.is_left[id.index()]) {
            results = vec![self.step(&mut evaluation, id, &mut world).ok()?];
        }
        results
            .extend((1..).map_while(|number| evaluation.later_result(rule.left, number).cloned()));
        results.truncate(self.obligation.left.results.len());
        Some(Run {
            world,
            results,
            fault: None,
        })
    }

    /// `None` if the rule does not match, or the evaluator cannot run it.
    fn right(&self, variables: &[Value], left: &Run, fill: u128) -> Option<Run<'a>> {
        let (rule, evaluator, mut world) = (
            self.rule,
            Evaluator::new(self.description),
            self.world(fill),
        );
        let mut evaluation = evaluator
            .terms(&rule.terms, variables)
            .with_root_flags(self.root_flags());
        let is_constant = rule.constant_terms();
        world.is_exact = true;
        for (id, term) in rule.terms.iter() {
            if self.is_left[id.index()] {
                let seen = self.obligation.seen[id.index()].first();
                evaluation.bind(
                    id,
                    seen.map_or(Value::VOID, |it| it.concrete(self.assignment)),
                );
            } else if is_constant[id.index()] {
                let decided = match (term.kind, term.ty) {
                    (TermKind::Operation(op @ (Op::AND | Op::OR), _), Type::I1) => {
                        let first = evaluation.value(term.operands[0], &mut world).ok();
                        first.filter(|it| it.bits() == Some((op == Op::OR).into()))
                    }
                    _ => None,
                };
                let value = decided.or_else(|| self.step(&mut evaluation, id, &mut world).ok());
                evaluation.bind(id, value.unwrap_or(Value::poison(term.ty)));
            }
        }
        for &guard in &rule.guards {
            evaluation
                .value(guard, &mut world)
                .ok()
                .filter(|it| it.bits() == Some(1))?;
        }
        (world.is_exact, world.errors) = (false, self.errors());
        let mut run = || {
            for id in effects_of_inputs(rule, self.description) {
                let mut input = evaluator.terms(&rule.terms, variables);
                for &operand in &rule.terms[id].operands {
                    input.bind(operand, self.modelled(operand));
                }
                self.step(&mut input, id, &mut world)?;
            }
            for id in evaluation_order(rule)
                .into_iter()
                .filter(|it| !self.is_left[it.index()])
            {
                self.step(&mut evaluation, id, &mut world)?;
            }
            let results = rule
                .results
                .iter()
                .map(|&it| evaluation.value(it, &mut world));
            let mut results: Vec<_> = results.collect::<Result<_, _>>()?;
            if let RuleKind::Alternative(form) = rule.kind {
                world.place = None;
                results = vec![evaluator.form(form, &results, &mut world)?];
            }
            let pairs = results.into_iter().zip(&left.results);
            Ok(pairs
                .map(|(it, wanted)| evaluator.read_as(it, wanted.ty(), &mut world))
                .collect())
        };
        let (results, fault) = match run() {
            Ok(results) => (results, None),
            Err(Fault::Undefined(reason)) => (Vec::new(), Some(reason)),
            Err(Fault::Unmodelled(_)) => return None,
        };
        Some(Run {
            world,
            results,
            fault,
        })
    }
}
