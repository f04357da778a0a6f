//! Builds the right sides of the rules that apply. A stack of tasks takes the place of recursion.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use super::overlay::Value;
use super::recipe::{Ingredient, Matched, Uses, read_node};
use super::report::{Rewrite, RewriteError};
use super::walk::{Outcome, Rule, Walk};
use crate::graph::Graph;
use crate::ir::{Access, Node, NodeId, Operands, Type};
use crate::matcher::Slot;
use crate::table::{Phase, Reader};

/// The limit on the rewrites that one node leads to is this, plus four for each node that the
/// overlay had before them.
const MAX_REWRITES: usize = 100_000;

/// A rule whose right side is being built.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    phase: Phase,
    /// How many nodes remain to be made.
    pub remaining: u32,
    /// The start of the next one, counted from the end of the program's expressions.
    next: u32,
    first_value: usize,
    matched: Matched,
    root_uses: u32,
    has_value: bool,
    line: u32,
}

impl<'a, const IS_BUNDLED: bool> Walk<'a, '_, IS_BUNDLED> {
    /// Applies a rule to the last node, and then the rules that apply to the nodes that it makes.
    #[inline(never)]
    pub fn apply(&mut self, mut rule: Rule) -> Result<Value, RewriteError> {
        let (line, uses) = (self.graph.load(self.last()).line, self.graph.use_count(self.last()));
        for _ in 0..=MAX_REWRITES + 4 * self.graph.node_count() {
            match self.start(rule).and_then(|task| self.run_tasks(task)) {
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

    /// The task for a rule that has just matched the last node. `capture` gives the node for a slot
    /// that gains so many uses. Here and below, `None` means that the table is damaged.
    #[inline(always)]
    pub fn open(
        &mut self,
        (phase, site): Rule,
        mut capture: impl FnMut(&mut Self, Slot, u32) -> Option<NodeId>,
    ) -> Option<Task> {
        let (program, root) = (self.selector.table.program(phase), self.last());
        let (flags, uses) = (self.graph.flags(root), self.graph.use_count(root));
        let (line, has_value) = (self.graph.load(root).line, self.graph.ty(root) != Type::VOID);
        let mut head = Reader::from_end(program.code, site.0);
        let mut code = Reader::new(program.expressions, head.number() as usize);
        let source = self.matcher.slots[head.byte()];
        let access = match source.op.accesses_memory() {
            true => source.bits,
            false => Access::default().to_payload(),
        };
        let first_value = self.lists.values.len();
        for _ in 0..head.byte() {
            let slot = self.matcher.slots[head.byte()];
            let node = capture(self, slot, Uses(code.number()).given(uses))?;
            self.lists.values.push(Value::of(node));
        }
        Some(Task {
            phase,
            remaining: code.number() as u32,
            next: code.remaining(),
            first_value,
            matched: Matched { flags, access },
            root_uses: uses,
            has_value,
            line,
        })
    }

    /// Replaces the last node by a task.
    #[inline(always)]
    fn start(&mut self, (phase, site): Rule) -> Option<Task> {
        let root = self.last();
        let Node { op, ty, line, operands, .. } = *self.graph.own(root)?;
        self.rewrites.push(Rewrite { phase, site, op, ty, line });
        let mut is_popped = false;
        let task = self.open((phase, site), |walk, slot, uses| {
            // A computed constant may get the root's id.
            if !core::mem::replace(&mut is_popped, true) {
                walk.graph.pop();
            }
            match slot.node(root) {
                Some(node) if node < root && walk.graph.is_placed(node) => {
                    walk.graph.hold(node, uses);
                    Some(node)
                }
                None if slot.ty.width() > 0 && !slot.ty.is_vector() => {
                    Some(walk.constant(slot.ty, slot.bits.into(), uses, line))
                }
                _ => None,
            }
        })?;
        if !is_popped {
            self.graph.pop();
        }
        self.graph.release(operands, &mut self.lists.dead);
        Some(task)
    }

    /// Runs a task and then the suspended ones, until all are done or a rule matches the last node.
    #[inline(always)]
    fn run_tasks(&mut self, mut task: Task) -> Option<ControlFlow<Value, Rule>> {
        loop {
            while task.remaining > 0 {
                match self.make_next(&mut task)? {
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

    fn code(&self, task: &Task) -> Reader<'a> {
        Reader::from_end(self.selector.table.program(task.phase).expressions, task.next)
    }

    /// Reads a task's next node, with its uses, its operands and the value of the last of them.
    #[inline(always)]
    pub fn next_step(&mut self, task: &mut Task) -> Option<(Ingredient, Uses, Operands, Value)> {
        let (mut code, values) = (self.code(task), &self.lists.values[task.first_value..]);
        let (mut operands, mut last) = (Operands::default(), Value::of(NodeId::NONE));
        let (ingredient, uses) = read_node(&mut code, task.matched, |number| {
            last = *values.get(number).filter(|it| it.node != NodeId::NONE)?;
            operands.push(last.node, &mut self.graph.far_operands);
            Some(())
        })?;
        (task.remaining, task.next) = (task.remaining - 1, code.remaining());
        Some((ingredient, uses, operands, last))
    }

    #[inline(always)]
    fn make_next(&mut self, task: &mut Task) -> Option<Outcome> {
        let (ingredient, uses, operands, last) = self.next_step(task)?;
        let uses = uses.given(task.root_uses);
        let node = match ingredient {
            Ingredient::Node(node) => Node { uses, ..node.at(task.line, operands) },
            Ingredient::Constant(ty, bits) => {
                return Some(Outcome::Done(self.constant(ty, bits, uses, task.line)));
            }
        };
        let id = self.graph.push(node);
        Some(self.simplify_user_of(id, last))
    }

    #[inline(always)]
    fn results(&mut self, task: &Task) -> Option<Value> {
        let (mut code, mut value) = (self.code(task), Value::of(NodeId::NONE));
        for index in 0..code.byte() {
            let result = self.lists.values[task.first_value..].get(code.number() as usize)?;
            let result = Some(result.node).filter(|it| *it != NodeId::NONE)?;
            if index == 0 {
                value.node = result;
                continue;
            }
            self.lists.later_results.push(result);
            value.later = self.lists.later_results.len() as u32 + 1 - u32::from(index);
        }
        self.overcounts |= value.later != 0 || (task.root_uses == 0 && task.has_value);
        self.lists.values.truncate(task.first_value);
        Some(value)
    }
}
