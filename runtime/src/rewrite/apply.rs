//! Builds the right sides of the rules that apply. A stack of tasks takes the place of recursion.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use super::host::Host;
use super::overlay::Value;
use super::recipe::Matched;
use super::recipes::{Rule, Task};
use super::report::{Rewrite, RewriteError};
use super::walk::{Lists, Outcome, Walk};
use crate::graph::Graph;
use crate::ir::{Access, Node, NodeId, Op, Type};

/// The limit on the rewrites that one node leads to is this, plus four for each node that the
/// overlay had before them.
const MAX_REWRITES: usize = 100_000;

impl<H: Host + ?Sized> Walk<'_, '_, H> {
    /// Applies a rule to the last node, and then the rules that apply to the nodes that it makes.
    #[inline(never)]
    pub fn apply(&mut self, mut rule: Rule) -> Result<Value, RewriteError> {
        let (line, uses) = (
            self.graph.load(self.last()).line,
            self.graph.use_count(self.last()),
        );
        for _ in 0..=MAX_REWRITES + 4 * self.graph.node_count() {
            match self.start(rule).and_then(|task| self.run_tasks(task, line)) {
                Some(Break(value)) if value.node != NodeId::NONE || uses == 0 => return Ok(value),
                Some(Continue(next)) => rule = next,
                _ => return Err(RewriteError::DamagedTable),
            }
        }
        let recent = self.rewrites.iter().rev().take(MAX_REWRITES / 10);
        let mut rules = Vec::from_iter(recent.filter_map(|it| self.selector.rule_of_rewrite(it)));
        rules.sort_unstable();
        rules.dedup();
        Err(RewriteError::Loop { rules, line })
    }

    /// The task for a rule that has just matched the last node. Here and below, `None` means that
    /// the table is damaged.
    #[inline(always)]
    pub fn open(&mut self, rule: Rule) -> Option<Task> {
        let root = &self.graph.states[self.last().index()];
        let recipe = self
            .lists
            .recipes
            .get(self.selector, rule, |source| Matched {
                flags: root.flags,
                access: match self.matcher.slots[source] {
                    slot if slot.op.accesses_memory() => slot.bits,
                    _ => Access::default().to_payload(),
                },
            })?;
        Some(Task {
            recipe,
            first_value: self.lists.values.len(),
            root_uses: root.uses,
        })
    }

    /// Replaces the last node by a task.
    #[inline(always)]
    fn start(&mut self, (phase, site): Rule) -> Option<Task> {
        let (root, task) = (self.last(), self.open((phase, site))?);
        let Node {
            op,
            ty,
            line,
            operands,
            ..
        } = self.graph.load(root);
        self.rewrites.push(Rewrite {
            phase,
            site,
            op,
            ty,
            line,
        });
        self.overcounts |=
            task.recipe.results.len() > 1 || (task.root_uses == 0 && ty != Type::VOID);
        self.graph.pop();
        for index in task.recipe.captures.clone() {
            let (slot, uses) = self.lists.recipes.captures[index as usize];
            let (slot, uses) = (self.matcher.slots[slot], uses.given(task.root_uses));
            let node = match slot.node(root) {
                Some(node) if node < root && self.graph.is_placed(node) => {
                    self.graph.hold(node, uses);
                    node
                }
                None if slot.ty.width() > 0 && !slot.ty.is_vector() => {
                    self.constant(slot.ty, slot.bits & slot.ty.mask() as u64, uses, line)
                }
                _ => return None,
            };
            self.lists.values.push(Value::of(node));
        }
        self.graph.release(operands, &mut self.lists.dead);
        Some(task)
    }

    /// Runs a task and then the suspended ones, until all are done or a rule matches the last node.
    #[inline(always)]
    fn run_tasks(&mut self, mut task: Task, line: u32) -> Option<ControlFlow<Value, Rule>> {
        loop {
            while let Some(step) = task.recipe.steps.next() {
                let (node, last) = self.node_of_step(&task, step)?;
                let outcome = match node.op {
                    Op::CONSTANT => {
                        Outcome::Done(self.constant(node.ty, node.payload, node.uses, line))
                    }
                    _ => self.make(Node { line, ..node }, last),
                };
                match outcome {
                    Outcome::Done(node) => self.lists.values.push(Value::of(node)),
                    Outcome::Matches(rule) => {
                        self.lists.tasks.push(task);
                        return Some(Continue(rule));
                    }
                }
            }
            let value = self.results(&task)?;
            let Some(waiting) = self.lists.tasks.pop() else {
                return Some(Break(value));
            };
            self.lists.values.push(value);
            task = waiting;
        }
    }

    /// A node with its uses and its operands, and the value of the last of those.
    #[inline(always)]
    pub fn node_of_step(&mut self, task: &Task, step: u32) -> Option<(Node, Value)> {
        let (recipes, values) = (&self.lists.recipes, &self.lists.values[task.first_value..]);
        let (mut node, uses) = recipes.steps[step as usize];
        let (mut last, mut latest) = (Value::of(NodeId(0)), NodeId(0));
        let mut value = |number: NodeId| {
            last = values[number.index()];
            latest = latest.max(last.node);
            last.node
        };
        if !node.operands.replace_near(&mut value) {
            for number in core::mem::take(&mut node.operands).far(&recipes.far_operands) {
                (node.operands).push(value(*number), &mut self.graph.far_operands);
            }
        }
        node.uses = uses.given(task.root_uses);
        (latest != NodeId::NONE).then_some((node, last))
    }

    #[inline(always)]
    fn results(&mut self, task: &Task) -> Option<Value> {
        let Lists {
            recipes,
            values,
            later_results,
            ..
        } = self.lists;
        let mut value = Value::of(NodeId::NONE);
        for (position, index) in (0..).zip(task.recipe.results.clone()) {
            let result = values[task.first_value + recipes.results[index as usize] as usize].node;
            match position {
                _ if result == NodeId::NONE => return None,
                0 => value.node = result,
                _ => {
                    later_results.push(result);
                    value.later = later_results.len() as u32 + 1 - position;
                }
            }
        }
        values.truncate(task.first_value);
        Some(value)
    }
}
