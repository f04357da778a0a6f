//! Visits the nodes in program order, and simplifies each before any of its users.

use alloc::vec::Vec;

use super::host::Host;
use super::overlay::{FAR, Overlay, UNCHANGED, Value};
use super::recipes::{Recipes, Rule, Task};
use super::report::{Rewrite, RewriteError};
use crate::graph::Graph;
use crate::ir::fold::{Folded, fold, may_fold};
use crate::ir::{Effects, Flags, NewNode, Node, NodeId, Op, Operands, Type, ValueTable};
use crate::matcher::Matcher;
use crate::selector::Selector;
use crate::table::legality::Selectable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Applies only `Combine` rules.
    Combining,
    /// Expands the nodes that cannot be selected. A `Combine` applies only near a change, and only
    /// if its result can be selected.
    Expanding,
    /// Like `Expanding`, but an `Expand` too applies only near a change.
    Revisiting,
}

pub(super) enum Outcome {
    Done(NodeId),
    Matches(Rule),
}

pub(super) struct Walk<'a, 'g, H: Host + ?Sized> {
    pub selector: &'a Selector<'a>,
    pub graph: Overlay<'g, H>,
    pub stage: Stage,
    pub matcher: &'a mut Matcher,
    /// Runs `Pat` rules while `matcher` keeps the match of a `Combine` or an `Expand`.
    pub probe: &'a mut Matcher,
    pub rewrites: &'a mut Vec<Rewrite>,
    pub numbers: ValueTable,
    /// Whether some use count may be too high, after a rule for several results or for none.
    pub overcounts: bool,
    /// The places at which the entry block ends and the current block starts.
    pub entry_end: u32,
    pub block_start: u32,
    /// The place after the block's last ordered node. A load from here on can be folded.
    pub after_last_effect: u32,
    pub lists: &'a mut Lists,
}

/// The memory that walks reuse from function to function.
#[derive(Debug, Default)]
pub(super) struct Lists {
    /// The nodes whose use counts or flags a rule has read, with the values that it saw.
    pub reads: Vec<(NodeId, (u32, Flags))>,
    /// The stack of suspended rules. A rule waits while others apply to a node that it has made.
    pub tasks: Vec<Task>,
    /// The values of all tasks, as a stack.
    pub values: Vec<Value>,
    pub later_results: Vec<NodeId>,
    pub dead: Vec<NodeId>,
    pub recipes: Recipes,
    /// The order before this walk.
    pub earlier: Vec<NodeId>,
}

impl<H: Host + ?Sized> Walk<'_, '_, H> {
    pub fn run(&mut self, stage: Stage) -> Result<(), RewriteError> {
        let mut earlier = core::mem::take(&mut self.lists.earlier);
        // The table of value numbers has only the latest of equal nodes in different blocks.
        let numbers_all = self.graph.first_place == 0 || self.graph.block_ends.len() > 1;
        (self.stage, self.entry_end) = (stage, u32::MAX);
        self.graph.first_place = self.graph.next_place() + 1;
        earlier.clear();
        earlier.reserve(self.graph.order.len());
        core::mem::swap(&mut earlier, &mut self.graph.order);
        let mut start = 0;
        for block in 0..self.graph.block_ends.len() {
            self.block_start = self.graph.next_place();
            self.after_last_effect = self.block_start;
            let end = self.graph.block_ends[block] as usize;
            for &id in &earlier[start..end] {
                self.visit(id, numbers_all)?;
            }
            (start, self.graph.block_ends[block]) = (end, self.graph.order.len() as u32);
            self.entry_end = self.entry_end.min(self.graph.next_place());
        }
        self.lists.earlier = earlier;
        Ok(())
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId, numbers_all: bool) -> Result<(), RewriteError> {
        let Node {
            op,
            effects,
            operands,
            ..
        } = self.graph.load(id);
        let states = &mut self.graph.states[..];
        if states[id.index()].uses == 0 && effects != Effects::Ordered {
            return Ok(());
        }
        let (mut change, mut is_stale) = (UNCHANGED, false);
        if op != Op::PHI {
            operands.for_each(&self.graph.far_operands, |operand| {
                let below = &states[operand.index()];
                change = change.min(below.change);
                is_stale |= below.value.node != operand;
            });
        }
        let state = &mut states[id.index()];
        state.change = match core::mem::take(&mut state.is_outdated) {
            true => 0,
            false => change + u8::from(change < FAR),
        };
        let (change, depth) = (state.change, state.match_depth);
        let may_change = change <= depth || (state.may_expand && self.stage == Stage::Expanding);
        if change < UNCHANGED {
            self.graph.facts.forget(id);
        }
        let outcome = match op {
            Op::PHI => self.keep(id, effects),
            _ if is_stale || (!H::IS_BUNDLED && operands.near().is_none()) => self.update(id)?,
            _ if (numbers_all || change == 0)
                && let Some(value) = self.recheck(id) =>
            {
                Outcome::Done(value)
            }
            Op::CONSTANT => self.keep(id, effects),
            _ if may_change || self.stage == Stage::Combining => self.try_rules(id, false),
            _ => self.keep(id, effects),
        };
        let value = match outcome {
            Outcome::Done(value) if value == id => return Ok(()),
            Outcome::Done(value) => Value::of(value),
            Outcome::Matches(rule) => self.apply(rule)?,
        };
        let state = &mut self.graph.states[id.index()];
        (state.value, state.change) = (value, 0);
        Ok(())
    }

    /// A simpler value for a node whose operands have stayed. A builder has folded the bundled DAG.
    #[inline(always)]
    fn recheck(&mut self, id: NodeId) -> Option<NodeId> {
        let node = self.graph.with_state(id);
        match H::IS_BUNDLED {
            true => self.share(node, id),
            false => self.simpler_value(node, id, Value::of(id)),
        }
    }

    /// Gives a node the values of its operands, and simplifies it. The host's nodes cannot change,
    /// so a copy takes the place of one of those.
    #[inline(never)]
    fn update(&mut self, id: NodeId) -> Result<Outcome, RewriteError> {
        let (mut node, graph) = (self.graph.with_state(id), &mut self.graph);
        let (mut last, mut has_values) = (Value::of(id), true);
        node.operands.replace(&mut graph.far_operands, |operand| {
            last = graph.states[operand.index()].value;
            has_values &= last.node != NodeId::NONE;
            last.node
        });
        if !has_values {
            return Err(RewriteError::DamagedTable);
        }
        let is_own = graph.own(id).is_some();
        // A node with the host's facts is not numbered, so it needs no new id yet.
        let keeps_id = is_own || graph.states[id.index()].has_host_facts;
        let numbered = if keeps_id { id } else { graph.next_id() };
        // The stored node changes only afterwards, or value numbering could find it for its own twin.
        if let Some(value) = self.simpler_value(node, numbered, last) {
            return Ok(Outcome::Done(value));
        }
        if !is_own {
            let copy = self.graph.push_copy(id, node);
            return Ok(self.try_rules(copy, true));
        }
        self.graph.set_operands(id, node.operands);
        Ok(self.try_rules(id, false))
    }

    /// Adds a node that has its use count and holds one use of each operand, unless it has a simpler
    /// value. Its last operand is the value `last`.
    #[inline(always)]
    pub fn make(&mut self, node: Node, last: Value) -> Outcome {
        if let Some(value) = self.simpler_value(node, self.graph.next_id(), last) {
            return Outcome::Done(value);
        }
        let id = self.graph.push(node);
        self.try_rules(id, true)
    }

    /// Gives a node's uses to a constant or an earlier node, if one has its value.
    #[inline(always)]
    fn simpler_value(&mut self, node: Node, id: NodeId, last: Value) -> Option<NodeId> {
        // A rule has split the results of the operand.
        if last.later != 0 && node.op == Op::RESULT {
            let index = (last.later as usize).wrapping_add(node.payload as usize);
            let result = *self.lists.later_results.get(index.wrapping_sub(2))?;
            return Some(self.replace(&node, result));
        }
        if let Some([a, b, _]) = node.operands.near() {
            let count = node.operands.count();
            let may_cancel = count == 1 && unwraps(node.op, self.graph.op(a));
            if (may_cancel || may_fold(&self.graph, (node.op, node.ty), [a, b], count))
                && let Some(value) = self.fold(&node, may_cancel)
            {
                return Some(value);
            }
        }
        self.share(node, id)
    }

    /// Keeps a node, unless a rule matches it. The legality section says which searches can succeed.
    #[inline(never)]
    fn try_rules(&mut self, id: NodeId, is_new: bool) -> Outcome {
        let Node {
            op,
            ty,
            effects,
            operands,
            ..
        } = self.graph.load(id);
        let [a, b, c] = operands.first_three(&self.graph.far_operands);
        let (first_op, first_ty) = match operands.count() {
            0 => (op, Type::VOID),
            _ => (self.graph.op(a), self.graph.ty(a)),
        };
        let kind = self.selector.table.legality.kind(op, ty, first_ty);
        let selectable = kind
            .has_expand()
            .then(|| kind.selectable(|it| self.selector.conditions.has(it)));
        let expands = selectable.filter(|it| *it != Selectable::Always);
        let state = &mut self.graph.states[id.index()];
        state.may_expand = expands.is_some();
        let mut combines = self.stage == Stage::Combining || state.change <= state.match_depth;
        if combines {
            state.match_depth = 1;
            // A repeated operand counts as a constant.
            let bit = |it, repeats| {
                (if repeats {
                    Op::CONSTANT
                } else {
                    self.graph.op(it)
                })
                .screen_bit()
            };
            let screen = kind.combine_screen;
            combines = screen != 0
                && screen
                    & match operands.count() {
                        1 => first_op.screen_bit(),
                        2 => first_op.screen_bit() | bit(b, a == b),
                        3 => first_op.screen_bit() | bit(b, a == b) | bit(c, c == a || c == b),
                        _ => screen,
                    }
                    != 0;
        }
        let expands = expands.filter(|_| self.stage != Stage::Combining);
        if (combines || expands.is_some())
            && let Some(rule) = self.choose((id, is_new), combines, expands)
        {
            return Outcome::Matches(rule);
        }
        self.keep(id, effects)
    }

    /// Puts a node in program order.
    #[inline(always)]
    fn keep(&mut self, id: NodeId, effects: Effects) -> Outcome {
        let place = self.graph.next_place();
        self.graph.states[id.index()].place = place;
        self.graph.order.push(id);
        if effects == Effects::Ordered {
            self.after_last_effect = place + 1;
        }
        Outcome::Done(id)
    }

    /// Gives a node's uses to `value`.
    fn replace(&mut self, node: &Node, value: NodeId) -> NodeId {
        self.graph.revive(value, node.uses);
        self.graph.release(node.operands, &mut self.lists.dead);
        value
    }

    #[inline(never)]
    fn fold(&mut self, node: &Node, may_cancel: bool) -> Option<NodeId> {
        let operands = &node.operands.near()?[..node.operands.count()];
        let part = may_cancel.then(|| self.wrapped_part(node, operands[0]));
        let folded = part.flatten().map(Folded::Node);
        Some(
            match folded.or_else(|| fold(&self.graph, node.template(), operands))? {
                Folded::Node(value) => self.replace(node, value),
                Folded::Constant(bits) => {
                    let value = self.constant(node.ty, bits.try_into().ok()?, node.uses, node.line);
                    self.graph.release(node.operands, &mut self.lists.dead);
                    value
                }
            },
        )
    }

    /// A value of an illegal type is a wrapper around its parts, so a node that takes a part out
    /// again is never made.
    fn wrapped_part(&self, node: &Node, wrapper: NodeId) -> Option<NodeId> {
        let (graph, selector) = (&self.graph, self.selector);
        let kind = selector
            .table
            .legality
            .kind(node.op, node.ty, graph.ty(wrapper));
        let part = graph.operand(wrapper, usize::from(node.op == Op::HIGH_HALF));
        (self.stage != Stage::Combining
            && kind.selectable(|it| selector.conditions.has(it)) == Selectable::Never
            && graph.ty(part) == node.ty)
            .then_some(part)
    }

    /// Gives a node's uses to an equal one, if there is one.
    #[inline(always)]
    fn share(&mut self, node: Node, id: NodeId) -> Option<NodeId> {
        let has_host_facts = || {
            self.graph
                .states
                .get(id.index())
                .is_some_and(|it| it.has_host_facts)
        };
        (node.effects == Effects::Pure && (H::IS_BUNDLED || !has_host_facts())).then_some(())?;
        let equal = self.number(node, id)?;
        let state = &mut self.graph.states[equal.index()];
        state.flags = state.flags & node.flags;
        Some(self.replace(&node, equal))
    }

    /// An equal node that dominates this one. If there is none, later nodes find `id`.
    #[inline(always)]
    fn number(&mut self, node: Node, id: NodeId) -> Option<NodeId> {
        let graph = &self.graph;
        let entry = (self.numbers).entry(node, &graph.far_operands, |it| graph.stored(it));
        let equal = core::mem::replace(entry, id);
        if equal == NodeId::NONE || equal == id {
            return None;
        }
        let state = &mut self.graph.states[equal.index()];
        // A constant is rematerialized in each block that uses it, so that it occupies no register
        // in between.
        let is_in_entry = (self.graph.first_place..self.entry_end).contains(&state.place);
        if state.place < self.block_start && !(is_in_entry && node.op != Op::CONSTANT) {
            // If it comes later, it must look itself up again.
            state.is_outdated |=
                state.place < self.graph.first_place && self.graph.block_ends.len() == 1;
            return None;
        }
        *entry = equal;
        Some(equal)
    }

    /// A scalar constant in the current block, which gains `uses`.
    #[inline(never)]
    pub fn constant(&mut self, ty: Type, bits: u64, uses: u32, line: u32) -> NodeId {
        let node = NewNode::new(Op::CONSTANT, ty)
            .payload(bits)
            .at(line, Operands::default());
        if let Some(equal) = self.number(node, self.graph.next_id()) {
            self.graph.hold(equal, uses);
            return equal;
        }
        let id = self.graph.push(Node { uses, ..node });
        self.keep(id, Effects::Pure);
        id
    }
}

/// Whether `op` takes a part out of a node of operation `wrapper`.
#[inline(always)]
fn unwraps(op: Op, wrapper: Op) -> bool {
    matches!(
        (op, wrapper),
        (Op::LOW_HALF | Op::HIGH_HALF, Op::BUILD_PAIR)
            | (Op::ANYEXT, Op::TRUNC)
            | (Op::BITCONVERT, Op::BITCONVERT)
    )
}
