//! One pass of rules over a function.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::cache::{RuleCache, RuleMatch, Span};
use super::history::{Depth, History, UNBOUNDED};
use super::recipe::Matched;
use super::report::{Rewrite, RewriteError};
use crate::facts::Facts;
use crate::ir::{Builder, Effects, Function, Node, NodeId, Op, Operands};
use crate::matcher::{Matcher, Slot};
use crate::selector::Selector;

/// The limit on the rewrites that one node leads to is this, plus four for each node of the
/// function.
pub(super) const MAX_REWRITES: usize = 100_000;

/// A rule whose right side is being built.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    /// The nodes that remain to be made.
    pub steps: Span,
    pub results: Span,
    pub first_value: usize,
    pub matched: Matched,
    pub root_uses: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Applies only `Combine` rules.
    Combining,
    /// Expands the nodes that cannot be selected. A `Combine` applies only if its result can be
    /// selected.
    Expanding,
    /// Like `Expanding`, but retries rules only near the nodes that have changed.
    Revisiting,
}

/// The value that replaces a node of the old function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub node: NodeId,
    /// If a rule replaced a node with several results, the index of the second in `later_results`.
    pub later: u32,
    /// The distance to the nearest node below that this sweep has changed. It is a [`Depth`], but a
    /// struct without padding is copied faster.
    pub change: u32,
}

impl Value {
    pub const NONE: Value = Value::changed(Slot::NO_NODE);
    /// The value of an old node that is not copied yet.
    const PENDING: Value = Value {
        change: UNBOUNDED as u32,
        ..Value::NONE
    };

    pub const fn changed(node: NodeId) -> Value {
        Value {
            node,
            later: u32::MAX,
            change: 0,
        }
    }
}

/// What the sweep knows about a node that it is about to make. Rules are retried if a change lies
/// within the match depth.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub change: u32,
    /// How deep rules looked when they last failed on it.
    pub match_depth: Depth,
}

/// What becomes of a new node.
pub(super) enum Outcome {
    Kept,
    /// The node was removed, and this one has the same value.
    ReplacedBy(NodeId),
    /// The node is still the last of the function, and this rule applies to it.
    Matches(RuleMatch),
}

pub(super) struct Sweep<'a> {
    pub selector: &'a Selector<'a>,
    pub stage: Stage,
    pub facts: &'a dyn Facts,
    pub matcher: &'a mut Matcher,
    pub scratch: &'a mut RewriteScratch,
    pub builder: Builder,
    pub history: History,
    /// The first node after the block's last ordered node, or the block's first node. A load from
    /// here on can be folded.
    pub after_last_effect: NodeId,
    pub lists: Lists,
}

/// The memory that rewriting reuses from function to function.
#[derive(Debug, Default)]
pub(crate) struct RewriteScratch {
    /// Tests whether nodes can be selected while the main matcher is in the middle of a search.
    pub(super) probe: Box<Matcher>,
    pub rewrites: Vec<Rewrite>,
    pub(super) cache: RuleCache,
    pub(super) lists: Lists,
}

/// Work lists. A sweep takes them from the scratch memory, and returns them when it is done.
#[derive(Debug, Default)]
pub(super) struct Lists {
    /// The stack of suspended rules. A rule waits while others apply to a node that it has made.
    pub(super) tasks: Vec<Task>,
    /// The values of all tasks, as a stack.
    pub(super) values: Vec<Value>,
    pub(super) later_results: Vec<NodeId>,
    /// Nodes whose operands are about to lose a use.
    pub(super) dead: Vec<NodeId>,
    /// A buffer for counting uses, which is all zeros between calls.
    pub(super) zeros: Vec<u32>,
}

/// A function between two sweeps. Its use counts include only live users.
pub(super) struct SweepResult {
    pub function: Function,
    pub history: History,
    /// The nodes whose use counts or flags have changed since a rule read them, in order.
    pub outdated: Vec<NodeId>,
}

pub(super) type Fallible<T> = Result<T, RewriteError>;

impl<'a> Sweep<'a> {
    pub fn run(
        selector: &'a Selector<'a>,
        stage: Stage,
        old: SweepResult,
        facts: &'a dyn Facts,
        matcher: &'a mut Matcher,
        scratch: &'a mut RewriteScratch,
    ) -> Fallible<SweepResult> {
        facts.forget_from(NodeId(0));
        let mut sweep = Sweep {
            selector,
            stage,
            facts,
            lists: core::mem::take(&mut scratch.lists),
            matcher,
            scratch,
            builder: Builder::replacing(&old.function),
            history: History::with_capacity(old.function.node_count()),
            after_last_effect: NodeId(0),
        };
        let copies = sweep.copy_nodes(&old)?;
        sweep.finish(&old, &copies)
    }

    fn copy_nodes(&mut self, earlier: &SweepResult) -> Fallible<Vec<Value>> {
        let old = &earlier.function;
        let mut copies = alloc::vec![Value::PENDING; old.node_count()];
        for node in &earlier.outdated {
            copies[node.index()].change = 0;
        }
        let budget = MAX_REWRITES + 4 * old.node_count();
        for block in old.blocks() {
            self.builder.start_block(block);
            self.after_last_effect = self.next_node();
            for id in old.block_nodes(block) {
                let node = &old[id];
                if node.uses == 0 && node.effects != Effects::Ordered {
                    continue;
                }
                let origin = Origin {
                    change: copies[id.index()].change,
                    match_depth: earlier.history.match_depth(id),
                };
                copies[id.index()] = self.copy_node((old, node), origin, &copies, budget)?;
            }
        }
        Ok(copies)
    }

    #[inline(always)]
    fn copy_node(
        &mut self,
        (old, node): (&Function, &Node),
        mut origin: Origin,
        copies: &[Value],
        budget: usize,
    ) -> Fallible<Value> {
        if node.op == Op::RESULT
            && let Some(whole) = old.operands_of(node).last()
            && let Some(result) = self.split_result(node, copies[whole.index()].later)?
        {
            return Ok(result);
        }
        let id = self.next_node();
        let copy = self.builder.function.nodes.push_mut(*node);
        let kept = |change| Value {
            change,
            ..Value::changed(id)
        };
        if node.op == Op::PHI {
            (copy.operands, copy.payload) = (Operands::default(), 0);
            return Ok(kept(origin.change));
        }
        let is_near = copy.operands.replace_near(|operand| {
            let operand = &copies[operand.index()];
            origin.change = origin.change.min(operand.change + 1);
            operand.node
        });
        if !is_near {
            let nearest = self.copy_far_operands(id, old.operands_of(node), copies);
            origin.change = origin.change.min(nearest + 1);
        }
        match self.simplify(id, origin) {
            Outcome::Kept => Ok(kept(origin.change)),
            Outcome::ReplacedBy(other) => Ok(Value::changed(other)),
            Outcome::Matches(found) => self.follow_recipes(found, id, budget),
        }
    }

    /// Copies more than three operands, and returns the least `change` among them.
    #[inline(never)]
    fn copy_far_operands(&mut self, copy: NodeId, old: &[NodeId], copies: &[Value]) -> u32 {
        let function = &mut self.builder.function;
        let mut nearest = UNBOUNDED.into();
        function.nodes[copy.index()].operands = Operands::new(old, &mut function.far_operands);
        for operand in function.far_operands.iter_mut().rev().take(old.len()) {
            nearest = copies[operand.index()].change.min(nearest);
            *operand = copies[operand.index()].node;
        }
        nearest
    }

    fn finish(mut self, earlier: &SweepResult, copies: &[Value]) -> Fallible<SweepResult> {
        let (old, next) = (&earlier.function, self.next_node());
        let copy = |node: NodeId| Some(copies[node.index()].node).filter(|copy| *copy < next);
        for (phi, new_phi) in old.phis().filter_map(|phi| Some((phi, copy(phi)?))) {
            if old.operands(phi).iter().any(|input| copy(*input).is_none()) {
                return Err(RewriteError::DamagedTable);
            }
            let inputs = old.phi_inputs(phi);
            let inputs = inputs.map(|(block, input)| (block, copies[input.index()].node));
            self.builder.set_phi_inputs(new_phi, inputs);
        }
        let kept = |node: NodeId| copy(node).filter(|_| copies[node.index()].change > 0);
        self.history.inherit(&earlier.history, kept);
        self.lists.later_results.clear();
        self.scratch.lists = self.lists;
        let mut function = self.builder.finish();
        function.count_only_live_uses(&mut self.scratch.lists.zeros);
        Ok(SweepResult {
            outdated: self.history.take_outdated(&function),
            history: self.history,
            function,
        })
    }

    #[inline]
    pub fn next_node(&self) -> NodeId {
        NodeId::new(self.builder.function.node_count())
    }

    /// The value of a `result` node, if a rule has split the results of its operand.
    #[inline]
    pub fn split_result(&mut self, node: &Node, later: u32) -> Fallible<Option<Value>> {
        if later == u32::MAX {
            return Ok(None);
        }
        let index = (later as usize).wrapping_add(node.payload as usize);
        let result = self.lists.later_results.get(index.wrapping_sub(1));
        let result = *result.ok_or(RewriteError::DamagedTable)?;
        self.builder.function.hold(result, node.uses);
        Ok(Some(Value::changed(result)))
    }

    /// Tries constant folding, value numbering and then the rules on the last node. The node
    /// already has its use count, and holds one use of each operand.
    #[inline(always)]
    pub fn simplify(&mut self, last: NodeId, origin: Origin) -> Outcome {
        let node = &self.builder.function[last];
        let (op, effects) = (node.op, node.effects);
        // A node whose operands are unchanged did not fold before, and will not fold now.
        if origin.change <= 1
            && (self.builder).may_fold(op, self.builder.function.operands_of(node))
            && let Some(folded) = self.fold(last)
        {
            return Outcome::ReplacedBy(folded);
        }
        if let Some(equal) = self.builder.equal_to_last() {
            return Outcome::ReplacedBy(self.share(last, equal));
        }
        if op != Op::CONSTANT
            && let Some(found) = self.choose_rule(last, origin)
        {
            return Outcome::Matches(found);
        }
        if effects == Effects::Ordered {
            self.after_last_effect = self.next_node();
        }
        Outcome::Kept
    }

    #[inline(never)]
    fn fold(&mut self, last: NodeId) -> Option<NodeId> {
        let node = self.builder.function[last];
        let operands = &node.operands.near()?[..node.operands.count()];
        self.builder.function.nodes.pop();
        self.builder.set_line(node.line);
        let Some(folded) = self.builder.fold(node.template(), operands) else {
            self.builder.append(node);
            return None;
        };
        let function = &mut self.builder.function;
        match folded < last {
            true => function.revive(folded, node.uses),
            false => function.hold(folded, node.uses),
        }
        function.release(node.operands, &mut self.lists.dead);
        Some(folded)
    }

    /// Removes the last node, and gives its uses to an equal one.
    #[inline(never)]
    fn share(&mut self, last: NodeId, equal: NodeId) -> NodeId {
        let function = &mut self.builder.function;
        let Node { uses, operands, .. } = function[last];
        function.nodes.pop();
        function.revive(equal, uses);
        function.release(operands, &mut self.lists.dead);
        equal
    }
}
