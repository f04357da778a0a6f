//! A rule as a straight run of steps, before rules are merged into a tree.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::RuleId;
use dagsel_runtime::table::code::{MAX_SLOTS, Step};
use dagsel_runtime::term::TermId;

use super::bytes::{Bytes, Pool};
use super::conditions::Conditions;
use super::expression::Expressions;
use super::fold::{Input, fold};
use super::forms::Form;
use crate::rules::{Rule, RuleKind, RuleSet};

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

/// The property of a slot that a switch dispatches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Op,
    Type,
    Bits,
    Space,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Tests commute with each other.
    Test(Key, u8, u64),
    Processor(u32),
    /// A step with only one outcome, so that rules which start with it can share it.
    Shared(Bytes),
    /// Tries both orders of this slot and the next.
    Commute(u8),
    /// A step of a right side or of a form's call. It is not shared, because a rule must exhaust
    /// its choices before the next rule starts.
    Own(Bytes),
    /// The step whose position in the code identifies the rule.
    Site(RuleId, Bytes),
}

impl Action {
    /// A test counts as the plainest step of its kind.
    pub fn step(&self) -> Step {
        match self {
            Action::Test(key, ..) => {
                [Step::Op, Step::Type, Step::Bits, Step::Access][*key as usize]
            }
            Action::Processor(_) => Step::Processor,
            Action::Commute(..) => Step::Commute,
            Action::Shared(code) | Action::Own(code) | Action::Site(_, code) => code.kind(),
        }
    }
}

/// What the rules of one phase have in common.
pub struct Context<'a> {
    pub set: &'a RuleSet,
    pub pool: Pool,
    /// The distinct sets of processors that rules ask for.
    pub conditions: &'a mut Conditions,
    pub forms: Vec<Form>,
}

/// Writes the actions of one rule, with one order of its operands.
pub struct Path<'p, 'a> {
    pub context: &'p mut Context<'a>,
    pub rule: &'a Rule,
    pub actions: Vec<Action>,
    /// For each term, the slot that holds it.
    pub slots: Vec<Option<u8>>,
    pub slot_count: usize,
    pub instruction_count: usize,
    pub operand_count: usize,
    /// The slots of the results of the last instruction.
    pub last_results: std::ops::Range<usize>,
    pub is_left: Vec<bool>,
    pub is_constant: Vec<bool>,
    pub folded: Vec<Option<u128>>,
}

impl<'p, 'a> Path<'p, 'a> {
    pub fn new(context: &'p mut Context<'a>, rule: &'a Rule) -> Self {
        let is_left = rule.left_terms();
        Path {
            context,
            rule,
            actions: Vec::new(),
            slots: vec![None; rule.terms.len()],
            slot_count: 1,
            instruction_count: 0,
            operand_count: 0,
            last_results: 0..0,
            folded: fold(&rule.terms, |id| {
                is_left[id.index()].then_some(Input::Slot(0))
            }),
            is_constant: rule.constant_terms(),
            is_left,
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).label(self.rule.span, "in this rule"))
    }

    pub fn shared(&mut self, step: Bytes) {
        self.actions.push(Action::Shared(step));
    }

    pub fn own(&mut self, step: Bytes) {
        self.actions.push(Action::Own(step));
    }

    /// Adds a step. The first such step of a rule becomes its site.
    pub fn own_or_site(&mut self, step: Bytes) {
        let has_site = self
            .actions
            .iter()
            .any(|action| matches!(action, Action::Site(..)));
        self.actions.push(match has_site {
            true => Action::Own(step),
            false => Action::Site(self.rule.source, step),
        });
    }

    /// Allocates `count` slots, and returns the first.
    pub fn take_slots(&mut self, count: usize) -> Fallible<u8> {
        self.slot_count += count;
        if self.slot_count >= MAX_SLOTS {
            return Err(self.error(format!(
                "a rule can hold at most {} matched nodes, computed constants and instructions",
                MAX_SLOTS - 1
            )));
        }
        Ok((self.slot_count - count) as u8)
    }

    fn with_expressions<T>(&self, work: impl FnOnce(Expressions) -> T) -> T {
        work(Expressions {
            terms: &self.rule.terms,
            folded: &self.folded,
            input: &|id| self.slots[id.index()].map(Input::Slot),
            is_constant: &|id| self.is_constant[id.index()],
        })
    }

    /// The position of the compiled expression for a constant term.
    pub fn expression(&mut self, term: TermId) -> Fallible<usize> {
        let code = self.with_expressions(|it| it.compile(term));
        let code =
            code.ok_or_else(|| self.error("a constant term reads a value that is not matched"))?;
        Ok(self.context.pool.position(code))
    }

    /// The slot of a matched node, or of a constant term, which is computed now unless it was.
    pub fn slot_or_compute(&mut self, term: TermId) -> Fallible<u8> {
        if let Some(slot) = self.slots[term.index()] {
            return Ok(slot);
        }
        let ty = self.rule.terms[term].ty;
        if ty.width() > 64 {
            return Err(
                self.error("a constant that is computed for a right side has at most 64 bits")
            );
        }
        let expression = self.expression(term)?;
        self.own(Bytes::short(Step::Compute, expression).number(ty.code()));
        let slot = self.take_slots(1)?;
        self.slots[term.index()] = Some(slot);
        Ok(slot)
    }

    /// Checks the processor and the guards.
    pub fn conditions(&mut self) -> Fallible<()> {
        let Context {
            set, conditions, ..
        } = &mut *self.context;
        let processors = &self.rule.processors;
        if processors.len() < set.description.processors.len() {
            let condition = conditions.number(processors);
            self.actions.push(Action::Processor(condition as u32));
        }
        for guard in &self.rule.guards {
            if self.folded[guard.index()] != Some(1) {
                let step = match self.with_expressions(|it| it.within(*guard)) {
                    Some((slot, mask)) => Bytes::on(Step::Within, slot).number(mask),
                    None => Bytes::short(Step::Guard, self.expression(*guard)?),
                };
                self.shared(step);
            }
        }
        Ok(())
    }

    pub fn right_side(&mut self) -> Fallible<()> {
        match self.rule.kind {
            RuleKind::Pat => self.instructions(),
            RuleKind::Alternative(form) => self.outputs(form),
            RuleKind::Combine | RuleKind::Expand => self.recipe(),
        }
    }
}
