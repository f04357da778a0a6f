//! Tests each rule on a minimal input: the table must apply the rule, and preserve the input's
//! meaning.
//!
//! An input goes straight to its rule's phase, without passes or a calling convention, as a host's
//! graph does.

mod compare;

use dagsel_matcher_gen::Examples;
use dagsel_matcher_gen::rules::{RuleKind, RuleSet};
use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Builder, Function, Module, NodeId, Op, Type};
use dagsel_runtime::rewrite::Stages;
use dagsel_runtime::select::{Scratch, Selector};

use crate::explain::Explainer;
use crate::trace::{Trace, rewrites};
pub use compare::Agreement;

/// An input on which a rule fires.
pub struct Witness {
    /// It has one function.
    pub module: Module,
    pub agreement: Agreement,
}

pub struct Tester<'a> {
    explainer: Explainer<'a>,
    examples: Examples<'a>,
    /// For each written rule, its kind and the operation at its root.
    roots: Vec<(RuleKind, Option<Op>)>,
}

impl<'a> Tester<'a> {
    pub fn new(set: &'a RuleSet) -> Tester<'a> {
        let mut roots = vec![(RuleKind::Pat, None); set.description.rules.len()];
        for rule in &set.rules {
            roots[rule.source.index()] = (rule.kind, rule.required_op(rule.left));
        }
        Tester {
            explainer: Explainer::new(set),
            examples: Examples::new(set),
            roots,
        }
    }

    /// Looks for an input on which a rule fires, preferring one that the simulator can run.
    /// `selector` must use the table of this tester's rules. `likely` is tried first.
    pub fn test(
        &self,
        rule: RuleId,
        selector: &Selector,
        likely: Option<&Module>,
    ) -> Option<Witness> {
        let mut best: Option<Witness> = None;
        let mut is_enough = |module: Module| {
            let Some(mut trace) = self.fire(rule, selector, &module.functions[0]) else {
                return false;
            };
            // An example's arguments may have a type that only a flag holds. Its code can run
            // without constraints all the same.
            let description = &self.explainer.set.description;
            trace.constrain(description);
            let agreement = compare::run(description, selector, &module, &trace);
            let is_compared = !matches!(agreement, Agreement::NotRun(_));
            let is_final =
                is_compared || matches!(agreement, Agreement::NotRun(ref it) if it.is_unmodelled);
            if is_compared || best.is_none() {
                best = Some(Witness { module, agreement });
            }
            is_final
        };
        if !likely.is_some_and(|it| is_enough(it.clone())) {
            self.examples
                .search(rule, selector.processor(), &mut is_enough);
        }
        best
    }

    /// Compiles a function, and returns the trace if the rule fired.
    fn fire(&self, rule: RuleId, selector: &Selector, function: &Function) -> Option<Trace> {
        let scratch = &mut Scratch::default();
        let (kind, root) = self.roots[rule.index()];
        let stages = match kind {
            RuleKind::Combine | RuleKind::Expand => [Stages::All, Stages::Late],
            RuleKind::Pat | RuleKind::Alternative(_) => {
                let function = match root {
                    Some(Op::BR_IF) => falling_through(function),
                    _ => function.clone(),
                };
                // The simulator runs a single work-item, which is trivially in lock step.
                let facts = Analysis::in_lock_step(&function);
                let trace = Trace::new(selector, function, facts, scratch);
                let fires = trace.code.is_ok() && trace.fired(&self.explainer).contains(&rule);
                return fires.then_some(trace);
            }
        };
        stages.into_iter().find_map(|stages| {
            let facts = Analysis::default();
            let rewritten = selector.rewrite_in(stages, function, scratch);
            let applied = rewrites(selector, scratch);
            applied.iter().find(|it| it.1 == rule)?;
            let mut trace = Trace::new(selector, rewritten.ok()?, facts, scratch);
            trace.rewrites = applied;
            Some(trace)
        })
    }
}

/// Replaces each `brcond` with a `br_if`, to test a rule for `br_if`. In such a rule's example, the
/// `brcond` falls through to the next block, and there are no phis.
fn falling_through(old: &Function) -> Function {
    let (mut builder, mut copies) = (Builder::replacing(old), Vec::<NodeId>::new());
    for block in old.blocks() {
        builder.start_block(block);
        for id in old.block_nodes(block) {
            let operands = Vec::from_iter(old.operands(id).iter().map(|it| copies[it.index()]));
            copies.push(match old[id].op {
                Op::BRCOND => builder.node(Op::BR_IF, Type::VOID, &operands[..2]),
                _ => builder.add(old.template(id), &operands),
            });
        }
    }
    builder.finish()
}
