//! Visits the nodes in program order, and simplifies each before any of its users.

use alloc::vec::Vec;

use super::apply::Task;
use super::overlay::{Overlay, Value};
use super::report::{Rewrite, RewriteError};
use crate::graph::Graph;
use crate::ir::fold::{Folded, fold, may_fold};
use crate::ir::{Effects, Flags, NewNode, Node, NodeId, Op, Operands, Type, ValueTable};
use crate::matcher::Matcher;
use crate::selector::Selector;
use crate::table::legality::Selectable;
use crate::table::{Phase, Site};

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

/// The `change` of a node below which nothing has changed.
const UNCHANGED: u32 = 1 << 31;

/// A rule that matches the overlay's last node.
pub(super) type Rule = (Phase, Site);

pub(super) enum Outcome {
    Done(NodeId),
    Matches(Rule),
}

pub(super) struct Walk<'a, 'g> {
    pub selector: &'a Selector<'a>,
    pub graph: Overlay<'g>,
    pub stage: Stage,
    pub matcher: &'a mut Matcher,
    /// Runs `Pat` rules while `matcher` keeps the match of a `Combine` or an `Expand`.
    pub probe: &'a mut Matcher,
    pub rewrites: &'a mut Vec<Rewrite>,
    pub numbers: ValueTable,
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
    /// The order before this walk.
    pub earlier: Vec<NodeId>,
}

impl Walk<'_, '_> {
    pub fn run(&mut self, stage: Stage) -> Result<(), RewriteError> {
        let mut earlier = core::mem::take(&mut self.lists.earlier);
        let is_first = self.graph.first_place == 0;
        (self.stage, self.entry_end) = (stage, u32::MAX);
        self.graph.first_place = self.graph.next_place() + 1;
        earlier.clear();
        earlier.append(&mut self.graph.order);
        let mut start = 0;
        for block in 0..self.graph.block_ends.len() {
            self.block_start = self.graph.next_place();
            self.after_last_effect = self.block_start;
            let end = self.graph.block_ends[block] as usize;
            for &id in &earlier[start..end] {
                self.visit(id, is_first)?;
            }
            (start, self.graph.block_ends[block]) = (end, self.graph.order.len() as u32);
            self.entry_end = self.entry_end.min(self.graph.next_place());
        }
        self.lists.earlier = earlier;
        Ok(())
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId, is_first: bool) -> Result<(), RewriteError> {
        if !self.graph.is_live(id) {
            return Ok(());
        }
        let mut node = self.graph.load(id);
        let state = &mut self.graph.states[id.index()];
        let is_outdated = core::mem::take(&mut state.is_outdated);
        let (mut change, depth) = (if is_outdated { 0 } else { UNCHANGED }, state.match_depth);
        (node.uses, node.flags) = (state.uses, state.flags);
        if node.op == Op::PHI || (node.op == Op::CONSTANT && !is_first && !is_outdated) {
            self.place(id, &node, change, depth);
            return Ok(());
        }
        let (graph, mut replaced) = (&mut self.graph, None);
        let mut has_values = true;
        node.operands.replace(&mut graph.far_operands, |operand| {
            let below = &graph.states[operand.index()];
            if below.value.node == operand {
                change = change.min(below.change + 1);
            } else {
                (change, replaced) = (change.min(1), Some(below.value));
                has_values &= below.value.node != NodeId::NONE;
            }
            below.value.node
        });
        if !has_values {
            return Err(RewriteError::DamagedTable);
        }
        if change < UNCHANGED {
            graph.facts.forget(id);
        }
        // The host's nodes cannot change, so a new one takes the place of one whose operands do.
        let target = match graph.own_mut(id) {
            Some(own) => {
                own.operands = node.operands;
                id
            }
            None if replaced.is_none() && node.operands.near().is_some() => id,
            None => graph.next_id(),
        };
        let outcome = match replaced.and_then(|whole| self.later_result(&node, whole)) {
            Some(result) => Outcome::Done(result),
            None => self.simplify(&node, target, (change, depth), is_first),
        };
        let value = match outcome {
            Outcome::Done(value) if value == id => return Ok(()),
            Outcome::Done(value) => Value::of(value),
            Outcome::Matches(rule) => self.apply(rule)?,
        };
        self.graph.states[id.index()].value = value;
        Ok(())
    }

    /// The value of a `result` node, if a rule has replaced its operand by `whole`.
    #[inline]
    pub fn later_result(&mut self, node: &Node, whole: Value) -> Option<NodeId> {
        (node.op == Op::RESULT && whole.later != 0).then_some(())?;
        let index = (whole.later as usize).wrapping_add(node.payload as usize);
        let result = *self.lists.later_results.get(index.wrapping_sub(2))?;
        self.graph.hold(result, node.uses);
        Some(result)
    }

    /// Tries folding, value numbering and then the rules on a node that has or would get this id.
    /// The node has its use count, and holds one use of each operand. `change` and `depth` are as
    /// in its state.
    #[inline(always)]
    pub fn simplify(
        &mut self,
        node: &Node,
        id: NodeId,
        (change, depth): (u32, u8),
        is_first: bool,
    ) -> Outcome {
        let first = node.operands.list(&self.graph.far_operands).first();
        let first = first.map(|it| (self.graph.op(*it), self.graph.ty(*it)));
        let (first_op, first_ty) = first.unwrap_or((Op::ARG, Type::VOID));
        // A node whose operands are unchanged had no simpler value before, and has none now.
        if change <= 1 || is_first {
            let may_cancel = change <= 1 && unwraps(node.op, first_op);
            if (may_cancel || may_fold(node.op, first_op))
                && let Some(value) = self.fold(node, may_cancel)
            {
                return Outcome::Done(value);
            }
            if let Some(equal) = self.equal(node, id) {
                return Outcome::Done(equal);
            }
        }
        let combines = self.stage == Stage::Combining || change <= depth.into();
        let (mut depth, is_new) = (if combines { 1 } else { depth }, id == self.graph.next_id());
        let mut tried = None;
        if node.op != Op::CONSTANT && (combines || self.stage == Stage::Expanding) {
            let kind = self.selector.table.legality.kind(node.op, node.ty, first_ty);
            let selectable = kind.selectable(self.selector.conditions);
            let combines = combines && self.passes_screen(node, kind.combine_screen());
            let expands = self.stage != Stage::Combining
                && kind.has_expand()
                && selectable != Selectable::Always;
            tried = (combines || expands).then_some((combines, expands.then_some(selectable)));
        }
        // The matcher needs a root whose id is above all others.
        if is_new || tried.is_some() {
            self.graph.push(node);
        }
        if let Some((combines, expands)) = tried {
            match self.choose(id, combines, expands) {
                Ok(rule) => return Outcome::Matches(rule),
                Err(searched) => depth = depth.max(searched),
            }
            if !is_new {
                self.graph.pop();
            }
        }
        self.place(id, node, change, depth);
        Outcome::Done(id)
    }

    /// A repeated operand counts as a constant.
    #[inline(always)]
    fn passes_screen(&self, node: &Node, screen: u64) -> bool {
        let bit = |id| self.graph.op(id).screen_bit();
        let repeated = |is_so| if is_so { Op::CONSTANT.screen_bit() } else { 0 };
        screen != 0
            && screen
                & match *node.operands.list(&self.graph.far_operands) {
                    [a] => bit(a),
                    [a, b] => bit(a) | bit(b) | repeated(a == b),
                    [a, b, c] => bit(a) | bit(b) | bit(c) | repeated(a == b || a == c || b == c),
                    _ => screen,
                }
                != 0
    }

    #[inline(always)]
    fn place(&mut self, id: NodeId, node: &Node, change: u32, match_depth: u8) {
        let place = self.graph.next_place();
        let state = &mut self.graph.states[id.index()];
        (state.place, state.change, state.match_depth) = (place, change, match_depth);
        self.graph.order.push(id);
        if node.effects == Effects::Ordered {
            self.after_last_effect = place + 1;
        }
    }

    /// Gives the node's uses to a constant or an earlier node, if one has its value.
    #[inline(never)]
    fn fold(&mut self, node: &Node, may_cancel: bool) -> Option<NodeId> {
        let operands = &node.operands.near()?[..node.operands.count()];
        let part = may_cancel.then(|| self.wrapped_part(node, operands[0]));
        let folded = part.flatten().map(Folded::Node);
        let value = match folded.or_else(|| fold(&self.graph, node.template(), operands))? {
            Folded::Constant(bits) => self.constant(node.ty, bits, node.uses, node.line),
            Folded::Node(value) => {
                self.graph.revive(value, node.uses);
                value
            }
        };
        self.graph.release(node.operands, &mut self.lists.dead);
        Some(value)
    }

    /// A value of an illegal type is a wrapper around its parts, so a node that takes a part out
    /// again is never made.
    fn wrapped_part(&self, node: &Node, wrapper: NodeId) -> Option<NodeId> {
        let (graph, selector) = (&self.graph, self.selector);
        let kind = selector.table.legality.kind(node.op, node.ty, graph.ty(wrapper));
        let part = graph.operand(wrapper, usize::from(node.op == Op::HIGH_HALF));
        (self.stage != Stage::Combining
            && kind.selectable(selector.conditions) == Selectable::Never
            && graph.ty(part) == node.ty)
            .then_some(part)
    }

    /// Gives the node's uses to an equal one that dominates it. Otherwise later nodes find `id`.
    #[inline(always)]
    fn equal(&mut self, node: &Node, id: NodeId) -> Option<NodeId> {
        if node.effects != Effects::Pure {
            return None;
        }
        let graph = &self.graph;
        let entry = (self.numbers).entry((node, &graph.far_operands), |it| graph.stored(it));
        let equal = core::mem::replace(entry, id);
        let state = (self.graph.states.get_mut(equal.index())).filter(|_| equal != id)?;
        // A constant is rematerialized in each block that uses it, so that it occupies no register
        // in between.
        let is_in_entry = (self.graph.first_place..self.entry_end).contains(&state.place);
        if state.place < self.block_start && !(is_in_entry && node.op != Op::CONSTANT) {
            // If it comes later, it must look itself up again.
            state.is_outdated |= state.place < self.graph.first_place;
            return None;
        }
        (*entry, state.flags) = (equal, state.flags & node.flags);
        self.graph.revive(equal, node.uses);
        if node.operands.count() > 0 {
            self.graph.release(node.operands, &mut self.lists.dead);
        }
        Some(equal)
    }

    /// A scalar constant in the current block, which gains `uses`.
    #[inline(never)]
    pub fn constant(&mut self, ty: Type, bits: u128, uses: u32, line: u32) -> NodeId {
        let node = |op, ty, operands: &[NodeId], uses| Node {
            uses,
            ..NewNode::new(op, ty).at(line, Operands::new(operands, &mut Vec::new()))
        };
        // A payload has 64 bits, so a wider value is a pair.
        let node = match u64::try_from(bits & ty.mask()) {
            Ok(payload) => Node {
                payload,
                ..node(Op::CONSTANT, ty, &[], uses)
            },
            Err(_) if ty == Type::I128 => {
                let halves = [bits, bits >> 64].map(|it| self.constant(Type::I64, it, 1, line));
                node(Op::BUILD_PAIR, ty, &halves, uses)
            }
            Err(_) => node(Op::TRUNC, ty, &[self.constant(Type::I128, bits, 1, line)], uses),
        };
        self.equal(&node, self.graph.next_id()).unwrap_or_else(|| {
            let id = self.graph.push(&node);
            self.place(id, &node, 0, 0);
            id
        })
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
