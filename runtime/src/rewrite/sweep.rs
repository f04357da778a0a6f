//! One pass of rules over a function.

use alloc::vec::Vec;

use super::RewriteError;
use super::history::{Depth, FAR, History};
use super::task::Task;
use crate::facts::Facts;
use crate::ir::{Builder, Effects, Function, Node, NodeId, Op};
use crate::matcher::Slot;
use crate::select::{Scratch, Selector};

/// One node may lead to so many rewrites, plus four for each node of the function.
pub(super) const MAX_REWRITES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Only combines.
    Combining,
    /// Expands what cannot be selected, and combines only into what can.
    Expanding,
    /// Likewise, for a function that is expanded already.
    Settling,
}

/// What a node became.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub node: NodeId,
    /// If a rule split the node's results, where the second one is in `later_results`.
    pub later: u32,
    /// How deep the nearest node lies that this sweep has changed.
    pub change: Depth,
}

impl Value {
    pub const NONE: Value = Value::changed(Slot::NO_NODE);
    /// What an old node is until it is copied.
    const PENDING: Value = Value {
        change: FAR,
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

/// What is known of a node that is about to be made.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub change: Depth,
    /// How deep rules looked when they last failed on it.
    pub sight: Depth,
}

pub(super) struct Sweep<'a> {
    pub selector: &'a Selector<'a>,
    pub stage: Stage,
    pub facts: &'a dyn Facts,
    pub scratch: &'a mut Scratch,
    pub builder: Builder,
    pub history: History,
    /// The first node after the block's start or its last ordered node.
    pub quiet_from: NodeId,
    /// Rules that apply within rules wait here.
    pub tasks: Vec<Task<'a>>,
    /// Those of each task, one task after another.
    pub values: Vec<Value>,
    pub later_results: Vec<NodeId>,
    /// Nodes whose operands are about to lose a use.
    pub dead: Vec<NodeId>,
}

/// A function between sweeps. Only its live nodes count as users.
pub(super) struct Swept {
    pub function: Function,
    pub history: History,
    /// The nodes that rules would now see differently, in order.
    pub outdated: Vec<NodeId>,
}

pub(super) type Fallible<T> = Result<T, RewriteError>;

impl<'a> Sweep<'a> {
    pub fn run(
        selector: &'a Selector<'a>,
        stage: Stage,
        mut old: Swept,
        facts: &'a dyn Facts,
        scratch: &'a mut Scratch,
    ) -> Fallible<Swept> {
        facts.forget_from(NodeId(0));
        let signature = core::mem::take(&mut old.function.signature);
        let mut sweep = Sweep {
            selector,
            stage,
            facts,
            scratch,
            builder: Builder::succeeding(&old.function, signature),
            history: History::with_capacity(old.function.node_count()),
            quiet_from: NodeId(0),
            tasks: Vec::new(),
            values: Vec::new(),
            later_results: Vec::new(),
            dead: Vec::new(),
        };
        let copies = sweep.copy_nodes(&old)?;
        sweep.finish(&old, &copies)
    }

    fn copy_nodes(&mut self, earlier: &Swept) -> Fallible<Vec<Value>> {
        let old = &earlier.function;
        let mut copies = alloc::vec![Value::PENDING; old.node_count()];
        for node in &earlier.outdated {
            copies[node.index()].change = 0;
        }
        let budget = MAX_REWRITES + 4 * old.node_count();
        for block in old.blocks() {
            self.builder.start_block(block);
            self.quiet_from = self.next_node();
            for id in old.block_nodes(block).filter(|id| old.is_live(*id)) {
                let origin = Origin {
                    change: copies[id.index()].change,
                    sight: earlier.history.sight(id),
                };
                copies[id.index()] = match self.copy_node(old, &old[id], origin, &copies)? {
                    Some(value) => value,
                    None => self.follow_recipes(budget, old[id].line)?,
                };
            }
        }
        Ok(copies)
    }

    #[inline(always)]
    fn copy_node(
        &mut self,
        old: &Function,
        node: &Node,
        mut origin: Origin,
        copies: &[Value],
    ) -> Fallible<Option<Value>> {
        self.builder.set_line(node.line);
        if node.op == Op::PHI {
            let phi = self.builder.phi(node.ty);
            self.builder.function.hold(phi, node.uses);
            return Ok(Some(Value {
                change: origin.change,
                ..Value::changed(phi)
            }));
        }
        if node.op == Op::RESULT
            && let Some(whole) = old.operands_of(node).last()
            && let Some(result) = self.split_result(node, copies[whole.index()].later)?
        {
            return Ok(Some(result));
        }
        let (mut nearest, mut is_missing) = (FAR, false);
        let far = (
            &old.far_operands[..],
            &mut self.builder.function.far_operands,
        );
        let operands = node.operands.map(far, |operand| {
            let copy = &copies[operand.index()];
            nearest = nearest.min(copy.change);
            is_missing |= copy.node == Slot::NO_NODE;
            copy.node
        });
        if is_missing {
            return Err(RewriteError::DamagedTable);
        }
        origin.change = origin.change.min(nearest.saturating_add(1));
        self.make(&Node { operands, ..*node }, origin)
    }

    fn finish(mut self, earlier: &Swept, copies: &[Value]) -> Fallible<Swept> {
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
        let mut function = self.builder.finish();
        function.count_only_live_uses();
        Ok(Swept {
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
    pub fn split_result(&mut self, node: &Node, later: u32) -> Fallible<Option<Value>> {
        if later == u32::MAX {
            return Ok(None);
        }
        let index = (later as usize).wrapping_add(node.payload as usize);
        let result = self.later_results.get(index.wrapping_sub(1));
        let result = *result.ok_or(RewriteError::DamagedTable)?;
        self.builder.function.hold(result, node.uses);
        Ok(Some(Value::changed(result)))
    }

    /// Adds a node with its uses, which takes over one use of each operand. If a rule applies to
    /// it, this starts a task and gives no value yet.
    #[inline(always)]
    pub fn make(&mut self, node: &Node, origin: Origin) -> Fallible<Option<Value>> {
        let next = self.next_node();
        // Operands that are as they were have not folded before, and will not now.
        if origin.change <= 1
            && (self.builder).may_fold(node.op, self.builder.function.operands_of(node))
            && let Some(folded) = self.fold(node)
        {
            return Ok(Some(self.stand_in(folded, node, next)));
        }
        if let Some(existing) = self.builder.share_or_append(node) {
            return Ok(Some(self.stand_in(existing, node, next)));
        }
        if node.op != Op::CONSTANT && self.apply_rule(next, origin)? {
            return Ok(None);
        }
        if node.effects == Effects::Ordered {
            self.quiet_from = self.next_node();
        }
        Ok(Some(Value {
            change: origin.change,
            ..Value::changed(next)
        }))
    }

    #[inline(never)]
    fn fold(&mut self, node: &Node) -> Option<NodeId> {
        let near = node.operands.near()?;
        (self.builder).fold(node.template(), &near[..node.operands.count()])
    }

    /// Gives the uses of a node that is not added to an equal one.
    #[inline(never)]
    fn stand_in(&mut self, equal: NodeId, node: &Node, first_new: NodeId) -> Value {
        let function = &mut self.builder.function;
        match equal < first_new {
            true => function.revive(equal, node.uses),
            false => function.hold(equal, node.uses),
        }
        function.release(node.operands, &mut self.dead);
        Value::changed(equal)
    }
}
