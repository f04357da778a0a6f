//! Follows the recipes of the rules that apply, without recursion.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use super::choose::Found;
use super::recipe::{self, Ingredient, Matched, Uses};
use super::sweep::{Fallible, Fate, MAX_REWRITES, Origin, Sweep, Value};
use super::{Rewrite, RewriteError};
use crate::ir::{Access, Node, NodeId, Op, Operands};
use crate::table::Reader;

/// A recipe that is being followed.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub code: Reader<'a>,
    pub first_value: usize,
    pub matched: Matched,
    nodes_left: u64,
    root_uses: u32,
}

impl<'a> Sweep<'a> {
    /// Reads what follows a `Rewrite` step. Gives the task, and a reader of its captures.
    #[inline(always)]
    pub(super) fn open_recipe(&self, found: Found, root: NodeId) -> (Task<'a>, Reader<'a>) {
        let program = self.selector.table().program(found.phase);
        let mut step = Reader::from_end(program.code, found.site.0);
        let code = Reader::new(program.expressions, step.number() as usize);
        let source = &self.scratch.matcher.slots[step.byte()];
        let matched = Matched {
            flags: self.builder.function[root].flags,
            access: if source.op.accesses_memory() {
                source.bits
            } else {
                Access::default().to_payload()
            },
        };
        let task = Task {
            code,
            first_value: self.values.len(),
            matched,
            nodes_left: 0,
            root_uses: 0,
        };
        (task, step)
    }

    /// Replaces the root, which is the last node, by a task.
    #[inline(always)]
    fn start_task(&mut self, found: Found, root: NodeId) -> Option<Task<'a>> {
        let (mut task, mut captures) = self.open_recipe(found, root);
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
        for _ in 0..captures.byte() {
            let slot = self.scratch.matcher.slots[captures.byte()];
            let node = match slot.node(root) {
                Some(node) if node < root => node,
                None if slot.ty.width() > 0 => self.builder.constant(slot.ty, slot.bits.into()),
                _ => return None,
            };
            (self.builder.function).hold(node, Uses(task.code.number()).given(uses));
            self.values.push(Value::changed(node));
        }
        self.builder.function.release(operands, &mut self.dead);
        (task.nodes_left, task.root_uses) = (task.code.number(), uses);
        Some(task)
    }

    /// Applies a rule to the last node, and then the rules that apply to the nodes that it makes.
    #[inline(never)]
    pub(super) fn follow_recipes(
        &mut self,
        mut found: Found,
        mut root: NodeId,
        budget: usize,
    ) -> Fallible<Value> {
        let Node { line, uses, .. } = self.builder.function[root];
        for _ in 0..=budget {
            let task = self.start_task(found, root);
            match task.and_then(|task| self.work_off(task)) {
                Some(Break(value)) if value.node != Value::NONE.node || uses == 0 => {
                    return Ok(value);
                }
                Some(Continue(next)) => (found, root) = next,
                _ => return Err(RewriteError::DamagedTable),
            }
        }
        Err(self.loop_error(line))
    }

    /// Goes on with a task and those that wait for it, until all are done or a rule applies to the
    /// last node. `None` means that the table is damaged.
    #[inline(always)]
    fn work_off(&mut self, mut task: Task<'a>) -> Option<ControlFlow<Value, (Found, NodeId)>> {
        loop {
            while task.nodes_left > 0 {
                task.nodes_left -= 1;
                let next = self.next_node();
                let node = match self.make_next(&mut task)? {
                    Fate::Stays => next,
                    Fate::Equals(other) => other,
                    Fate::Matches(found) => {
                        self.tasks.push(task);
                        return Some(Continue((found, next)));
                    }
                };
                self.values.push(Value::changed(node));
            }
            let value = self.finish_task(task)?;
            let Some(waiting) = self.tasks.pop() else {
                return Some(Break(value));
            };
            self.values.push(value);
            task = waiting;
        }
    }

    #[inline(always)]
    fn make_next(&mut self, task: &mut Task) -> Option<Fate> {
        let (values, mut later) = (self.values.get(task.first_value..)?, u32::MAX);
        let (mut operands, far) = (Operands::default(), &mut self.builder.function.far_operands);
        let (ingredient, uses) = recipe::read_node(&mut task.code, task.matched, |reference| {
            let value = (values.get(reference)).filter(|it| it.node != Value::NONE.node)?;
            later = value.later;
            operands.push(value.node, far);
            Some(())
        })?;
        let uses = uses.given(task.root_uses);
        let node = match ingredient {
            Ingredient::Constant(ty, bits) => {
                let constant = self.builder.constant(ty, bits);
                self.builder.function.hold(constant, uses);
                return Some(Fate::Equals(constant));
            }
            Ingredient::Node(node) => self.builder.unused(node.with_generic_effects(), operands),
        };
        let node = Node { uses, ..node };
        if node.op == Op::RESULT
            && let Some(result) = self.split_result(&node, later).ok()?
        {
            return Some(Fate::Equals(result.node));
        }
        let id = self.builder.append(node);
        Some(self.settle(
            id,
            Origin {
                change: 0,
                sight: 0,
            },
        ))
    }

    #[inline(always)]
    fn finish_task(&mut self, mut task: Task) -> Option<Value> {
        let values = self.values.get(task.first_value..)?;
        let mut value = Value::NONE;
        for index in 0..task.code.byte() {
            let result = values.get(task.code.number() as usize)?.node;
            match index {
                _ if result == Value::NONE.node => return None,
                0 => value = Value::changed(result),
                _ => {
                    value.later = value.later.min(self.later_results.len() as u32);
                    self.later_results.push(result);
                }
            }
        }
        self.values.truncate(task.first_value);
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
