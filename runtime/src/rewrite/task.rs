//! Follows the recipes of the rules that apply, without recursion.

use alloc::vec::Vec;

use super::choose::Found;
use super::recipe::{self, Ingredient, Matched, Uses};
use super::sweep::{Fallible, MAX_REWRITES, Origin, Sweep, Value};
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
    #[inline(never)]
    pub(super) fn start_task(&mut self, found: Found, root: NodeId) -> Fallible<()> {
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
        self.builder.withdraw_last();
        self.facts.forget_from(root);
        for _ in 0..captures.byte() {
            let slot = self.scratch.matcher.slots[captures.byte()];
            let node = match slot.node(root) {
                Some(node) if node < root => node,
                None if slot.ty.width() > 0 => self.builder.constant(slot.ty, slot.bits.into()),
                _ => return Err(RewriteError::DamagedTable),
            };
            (self.builder.function).hold(node, Uses(task.code.number()).given(uses));
            self.values.push(Value::changed(node));
        }
        self.builder.function.release(operands, &mut self.dead);
        (task.nodes_left, task.root_uses) = (task.code.number(), uses);
        self.tasks.push(task);
        Ok(())
    }

    /// Works off the tasks that one old node started.
    #[inline(never)]
    pub(super) fn follow_recipes(&mut self, budget: usize, line: u32) -> Fallible<Value> {
        let limit = self.scratch.rewrites.len() + budget;
        let mut value = Value::NONE;
        while let Some(task) = self.tasks.last_mut() {
            if self.scratch.rewrites.len() > limit {
                return Err(self.loop_error(line));
            }
            let made = match task.nodes_left.checked_sub(1) {
                Some(nodes_left) => {
                    task.nodes_left = nodes_left;
                    self.make_next().ok_or(RewriteError::DamagedTable)??
                }
                None => Some(self.finish_task().ok_or(RewriteError::DamagedTable)?),
            };
            if let Some(made) = made {
                self.values.push(made);
                value = made;
            }
        }
        self.values.clear();
        Ok(value)
    }

    #[inline(always)]
    fn make_next(&mut self) -> Option<Fallible<Option<Value>>> {
        let task = self.tasks.last_mut()?;
        let (values, mut later) = (&self.values[task.first_value..], u32::MAX);
        let (mut operands, mut is_missing) = (Operands::default(), false);
        let far = &mut self.builder.function.far_operands;
        let (ingredient, uses) = recipe::read_node(&mut task.code, task.matched, |reference| {
            let value = values.get(reference)?;
            later = value.later;
            is_missing |= value.node == Value::NONE.node;
            operands.push(value.node, far);
            Some(())
        })?;
        let uses = uses.given(task.root_uses);
        Some(match ingredient {
            Ingredient::Constant(ty, bits) => {
                let constant = self.builder.constant(ty, bits);
                self.builder.function.hold(constant, uses);
                Ok(Some(Value::changed(constant)))
            }
            Ingredient::Node(_) if is_missing => return None,
            Ingredient::Node(node) => {
                let node = self.builder.unused(node.with_generic_effects(), operands);
                let node = Node { uses, ..node };
                if node.op == Op::RESULT && later != u32::MAX {
                    return Some(self.split_result(&node, later));
                }
                self.make(
                    &node,
                    Origin {
                        change: 0,
                        sight: 0,
                    },
                )
            }
        })
    }

    #[inline(always)]
    fn finish_task(&mut self) -> Option<Value> {
        let mut task = self.tasks.pop()?;
        let (values, next) = (&self.values[task.first_value..], self.next_node());
        let mut value = Value::NONE;
        for index in 0..task.code.byte() {
            let result = values.get(task.code.number() as usize)?.node;
            match index {
                _ if result >= next => return None,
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
