//! Builds the right sides of the rules that apply. A stack of tasks takes the place of recursion.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use super::cache::{RuleMatch, Span};
use super::recipe::{Draft, Matched};
use super::report::{Rewrite, RewriteError};
use super::sweep::{Fallible, MAX_REWRITES, Origin, Outcome, Sweep, Task, Value};
use crate::ir::{Access, Node, NodeId, Op, Operands};

impl Sweep<'_> {
    /// The task for a rule that has just matched, and its captures.
    #[inline(always)]
    pub(super) fn open_recipe(&mut self, found: RuleMatch, root: NodeId) -> Option<(Task, Span)> {
        let recipe = self.scratch.cache.recipe(self.selector, found)?;
        let (root, source) = (
            &self.builder.function[root],
            &self.matcher.slots[recipe.source],
        );
        let matched = Matched {
            flags: root.flags,
            access: if source.op.accesses_memory() {
                source.bits
            } else {
                Access::default().to_payload()
            },
        };
        let task = Task {
            steps: recipe.steps,
            results: recipe.results,
            first_value: self.lists.values.len(),
            matched,
            root_uses: root.uses,
        };
        Some((task, recipe.captures))
    }

    /// Replaces the root, which is the last node, by a task.
    #[inline(always)]
    fn start_task(&mut self, found: RuleMatch, root: NodeId) -> Option<Task> {
        let (task, captures) = self.open_recipe(found, root)?;
        let Node {
            op,
            ty,
            line,
            uses,
            operands,
            ..
        } = self.builder.function[root];
        self.scratch.rewrites.push(Rewrite {
            phase: found.phase,
            site: found.site,
            op,
            ty,
            line,
        });
        self.builder.set_line(line);
        self.builder.withdraw_last();
        self.facts.forget_from(root);
        for (slot, own_uses) in captures.of(&self.scratch.cache.captures) {
            let slot = &self.matcher.slots[*slot];
            let node = match slot.node(root) {
                Some(node) if node < root => node,
                None if slot.ty.width() > 0 => self.builder.constant(slot.ty, slot.bits.into()),
                _ => return None,
            };
            (self.builder.function).hold(node, own_uses.given(uses));
            self.lists.values.push(Value::changed(node));
        }
        self.builder
            .function
            .release(operands, &mut self.lists.dead);
        Some(task)
    }

    /// Applies a rule to the last node, and then the rules that apply to the nodes that it makes.
    #[inline(never)]
    pub(super) fn follow_recipes(
        &mut self,
        mut found: RuleMatch,
        mut root: NodeId,
        budget: usize,
    ) -> Fallible<Value> {
        let Node { line, uses, .. } = self.builder.function[root];
        for _ in 0..=budget {
            let task = self.start_task(found, root);
            match task.and_then(|task| self.run_tasks(task)) {
                Some(Break(value)) if value.node != Value::NONE.node || uses == 0 => {
                    return Ok(value);
                }
                Some(Continue(next)) => (found, root) = next,
                _ => return Err(RewriteError::DamagedTable),
            }
        }
        Err(self.loop_error(line))
    }

    /// Runs a task and then the suspended ones, until all are done or a rule matches the last node.
    /// `None` means that the table is damaged.
    #[inline(always)]
    fn run_tasks(&mut self, mut task: Task) -> Option<ControlFlow<Value, (RuleMatch, NodeId)>> {
        loop {
            while task.steps.start < task.steps.end {
                let next = self.next_node();
                let node = match self.make_next(&mut task)? {
                    Outcome::Kept => next,
                    Outcome::ReplacedBy(other) => other,
                    Outcome::Matches(found) => {
                        self.lists.tasks.push(task);
                        return Some(Continue((found, next)));
                    }
                };
                self.lists.values.push(Value::changed(node));
            }
            let value = self.finish_task(task)?;
            let Some(waiting) = self.lists.tasks.pop() else {
                return Some(Break(value));
            };
            self.lists.values.push(value);
            task = waiting;
        }
    }

    #[inline(always)]
    fn make_next(&mut self, task: &mut Task) -> Option<Outcome> {
        let step = &self.scratch.cache.steps[task.steps.start as usize];
        task.steps.start += 1;
        let (uses, references) = (step.uses.given(task.root_uses), step.references);
        let node = match &step.draft {
            Draft::Constant(ty, bits) => {
                let constant = self.builder.constant(*ty, *bits);
                self.builder.function.hold(constant, uses);
                return Some(Outcome::ReplacedBy(constant));
            }
            Draft::Node(node) => node.complete(task.matched),
        };
        let operands = self.operands_of(task, references)?;
        let node = Node {
            uses,
            ..self.builder.unused(node, operands)
        };
        if node.op == Op::RESULT
            && let Some([whole, ..]) = references.near()
            && let later = self.lists.values[task.first_value + whole.index()].later
            && let Some(result) = self.split_result(&node, later).ok()?
        {
            return Some(Outcome::ReplacedBy(result.node));
        }
        let id = self.builder.append(node);
        Some(self.simplify(
            id,
            Origin {
                change: 0,
                match_depth: 0,
            },
        ))
    }

    /// Resolves a recipe's references to nodes. `None` if one refers to a rule that gave no value.
    #[inline(always)]
    pub(super) fn operands_of(&mut self, task: &Task, references: Operands) -> Option<Operands> {
        let (values, mut operands, mut latest) = (
            &self.lists.values[task.first_value..],
            references,
            NodeId(0),
        );
        let mut node_of = |reference: NodeId| {
            let node = values[reference.index()].node;
            latest = latest.max(node);
            node
        };
        if !operands.replace_near(&mut node_of) {
            operands = Operands::default();
            for reference in references.list(&self.scratch.cache.far_references) {
                operands.push(node_of(*reference), &mut self.builder.function.far_operands);
            }
        }
        (latest != Value::NONE.node).then_some(operands)
    }

    #[inline(always)]
    fn finish_task(&mut self, task: Task) -> Option<Value> {
        let mut value = Value::NONE;
        for (index, result) in task
            .results
            .of(&self.scratch.cache.results)
            .iter()
            .enumerate()
        {
            let result = self.lists.values[task.first_value + *result as usize].node;
            match index {
                _ if result == Value::NONE.node => return None,
                0 => value = Value::changed(result),
                _ => {
                    value.later = value.later.min(self.lists.later_results.len() as u32);
                    self.lists.later_results.push(result);
                }
            }
        }
        self.lists.values.truncate(task.first_value);
        Some(value)
    }

    fn loop_error(&self, line: u32) -> RewriteError {
        let recent = self.scratch.rewrites.iter().rev().take(MAX_REWRITES / 10);
        let mut rules: Vec<_> = recent
            .filter_map(|it| self.selector.rule_of_rewrite(it))
            .collect();
        rules.sort_unstable();
        rules.dedup();
        RewriteError::Loop { rules, line }
    }
}
