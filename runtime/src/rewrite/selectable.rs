//! Tests whether `Pat` rules can select a node, or the nodes that a rule would make.

use core::cell::Cell;

use super::cache::RuleMatch;
use super::history::UNBOUNDED;
use super::recipe::Draft;
use super::sweep::{Sweep, Task, Value};
use crate::facts::Facts;
use crate::ir::{Function, NewNode, NodeId, Op, OpClass, Operands};
use crate::selector::is_structural;
use crate::table::Phase;
use crate::term::Fact;

/// An operand of which nothing is known but its type. No rule can name this operation.
const PLACEHOLDER: Op = Op::declared(Op::MAX_DECLARED);

/// A fact provider that answers "unknown", and records whether a guard consulted it.
#[derive(Default)]
struct RecordingFacts(Cell<bool>);

impl Facts for RecordingFacts {
    fn fact(&self, _: &Function, _: Fact, _: NodeId) -> Option<u64> {
        self.0.set(true);
        None
    }

    fn forget_from(&self, _: NodeId) {}
}

impl Sweep<'_> {
    /// Whether some `Pat` matches every node with this one's operation and types. That holds for
    /// most nodes, which then need no search for an `Expand`.
    #[inline(always)]
    pub(super) fn is_always_selectable(&mut self, root: NodeId) -> bool {
        use OpClass::{Compare, Convert, Lanewise, Reshape};
        let function = &self.builder.function;
        let node = &function[root];
        let (Lanewise | Compare | Convert | Reshape, Some([first, ..])) =
            (node.op.class(), node.operands.near())
        else {
            return false;
        };
        // These two types fix those of the other operands.
        let types = u32::from(node.ty.code()) << 16 | u32::from(function[first].ty.code());
        let kind = u64::from(types) << 16 | u64::from(node.op.0);
        match self.scratch.cache.is_always_selectable.get(kind) {
            Some(answer) => answer,
            None => self.try_on_placeholders(root, kind),
        }
    }

    /// Matches on placeholder operands. A rule that matches without reading anything about them
    /// matches any operands.
    #[cold]
    fn try_on_placeholders(&mut self, root: NodeId, kind: u64) -> bool {
        let (node, first_new) = (self.builder.function[root], self.next_node());
        let mut operands = node.operands;
        operands.replace_near(|operand| {
            let placeholder = NewNode::new(PLACEHOLDER, self.builder.function[operand].ty);
            self.builder.push(placeholder, Operands::default())
        });
        let bare = self.builder.push(NewNode::new(node.op, node.ty), operands);
        let facts = RecordingFacts::default();
        let matches = self.has_pat(bare, &facts);
        self.builder.drop_unshared_from(first_new);
        // A block of Rust can read anything.
        let depends_on_operands = facts.0.get()
            || !self.scratch.probe.use_reads.is_empty()
            || self.selector.table().counts.hooks > 0;
        let answer = matches && !depends_on_operands;
        self.scratch.cache.is_always_selectable.insert(kind, answer);
        answer
    }

    /// Whether a `Pat` matches. The match depth becomes unbounded, since a change at any depth may
    /// change the facts that the `Pat` reads.
    #[inline]
    pub(super) fn is_selectable(&mut self, root: NodeId) -> bool {
        let has_pat = self.has_pat(root, self.facts);
        let (matcher, probe) = (&mut *self.matcher, &mut self.scratch.probe);
        if !probe.use_reads.is_empty() {
            matcher.use_reads.append(&mut probe.use_reads);
        }
        matcher.depth = UNBOUNDED.into();
        has_pat
    }

    #[inline(never)]
    fn has_pat(&mut self, root: NodeId, facts: &dyn Facts) -> bool {
        self.scratch.probe.clear_use_reads();
        self.run_matcher((Phase::Select, facts), root, false)
            .is_some()
    }

    /// Whether `Pat` rules can select all the nodes that a rule would make. It appends them
    /// unsimplified, tests each, and removes them again.
    #[inline(never)]
    pub(super) fn makes_selectable_nodes(&mut self, found: RuleMatch, root: NodeId) -> bool {
        let Some((task, captures)) = self.open_recipe(found, root) else {
            return false;
        };
        let first_new = self.next_node();
        for (slot, _) in captures.of(&self.scratch.cache.captures) {
            let slot = self.matcher.slots[*slot];
            let constant = NewNode::new(Op::CONSTANT, slot.ty).payload(slot.bits);
            let node = slot.node(root).filter(|node| *node < root);
            let node = node.unwrap_or_else(|| self.builder.push(constant, Operands::default()));
            self.lists.values.push(Value::changed(node));
        }
        let verdict = (task.steps.start..task.steps.end).all(|step| self.try_step(&task, step));
        self.lists.values.truncate(task.first_value);
        self.builder.drop_unshared_from(first_new);
        self.facts.forget_from(first_new);
        verdict
    }

    fn try_step(&mut self, task: &Task, step: u32) -> bool {
        let step = self.scratch.cache.steps[step as usize];
        let Some(operands) = self.operands_of(task, step.references) else {
            return false;
        };
        let node = match step.draft {
            Draft::Constant(ty, bits) => NewNode::new(Op::CONSTANT, ty).payload(bits as u64),
            Draft::Node(node) => node.complete(task.matched),
        };
        let id = self.builder.push(node, operands);
        self.lists.values.push(Value::changed(id));
        self.builder.function.hold(id, step.uses.given(1));
        node.op == Op::CONSTANT
            || is_structural(node.op)
            || self.is_always_selectable(id)
            || self.is_selectable(id)
    }
}
