//! One pass of rules over a function.

use alloc::vec::Vec;

use super::RewriteError;
use super::history::{Depth, FAR, History};
use super::task::Task;
use crate::facts::Facts;
use crate::ir::{Builder, Effects, Function, NewNode, NodeId, Op};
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
    pub uses: u32,
    /// The `later` of its first operand.
    pub later: u32,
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
    pub operands: Vec<NodeId>,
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
            builder: Builder::replacing(&old.function),
            history: History::default(),
            quiet_from: NodeId(0),
            tasks: Vec::new(),
            values: Vec::new(),
            later_results: Vec::new(),
            operands: Vec::new(),
        };
        sweep.builder.function.signature = signature;
        let copies = sweep.copy_nodes(&old)?;
        sweep.finish(&old, &copies)
    }

    fn copy_nodes(&mut self, earlier: &Swept) -> Fallible<Vec<Value>> {
        let old = &earlier.function;
        let mut copies = alloc::vec![Value::NONE; old.node_count()];
        let mut outdated = earlier.outdated.iter().copied().peekable();
        let budget = MAX_REWRITES + 4 * old.node_count();
        for block in old.blocks() {
            self.builder.start_block(block);
            self.quiet_from = self.next_node();
            for id in old.block_nodes(block).filter(|id| old.is_live(*id)) {
                let node = &old[id];
                self.builder.set_line(node.line);
                let change = outdated.next_if_eq(&id).map_or(FAR, |_| 0);
                if node.op == Op::PHI {
                    let phi = self.builder.phi(node.ty);
                    self.builder.function.hold(phi, node.uses);
                    copies[id.index()] = Value {
                        change,
                        ..Value::changed(phi)
                    };
                    continue;
                }
                let mut origin = Origin {
                    uses: node.uses,
                    later: u32::MAX,
                    change,
                    sight: earlier.history.sight(id),
                };
                self.operands.clear();
                self.operands.extend(old.operands(id).iter().map(|operand| {
                    let copy = copies[operand.index()];
                    origin.change = origin.change.min(copy.change.saturating_add(1));
                    origin.later = copy.later;
                    copy.node
                }));
                copies[id.index()] = match self.make(old.template(id), origin)? {
                    Some(value) => value,
                    None => self.follow_recipes(budget, node.line)?,
                };
            }
        }
        Ok(copies)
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

    /// Adds a node over `self.operands`, whose uses it takes over. If a rule applies to it, this
    /// starts a task and gives no value yet.
    #[inline(always)]
    pub fn make(&mut self, node: NewNode, origin: Origin) -> Fallible<Option<Value>> {
        if node.op == Op::RESULT && origin.later != u32::MAX {
            let index = (origin.later as usize).wrapping_add(node.payload as usize);
            let result = self.later_results.get(index.wrapping_sub(1));
            let result = *result.ok_or(RewriteError::DamagedTable)?;
            self.builder.function.hold(result, origin.uses);
            return Ok(Some(Value::changed(result)));
        }
        let next = self.next_node();
        if self.operands.iter().any(|operand| *operand >= next) {
            return Err(RewriteError::DamagedTable);
        }
        // Operands that are as they were have not folded before, and will not now.
        let folded = (origin.change <= 1).then(|| self.builder.fold(node, &self.operands));
        let existing = folded.flatten();
        if let Some(id) = existing.or_else(|| self.builder.share_or_append(node, &self.operands)) {
            let function = &mut self.builder.function;
            match id < next {
                true => function.revive(id, origin.uses),
                false => function.hold(id, origin.uses),
            }
            function.release(&mut self.operands);
            return Ok(Some(Value::changed(id)));
        }
        self.builder.function.hold(next, origin.uses);
        if node.op != Op::CONSTANT
            && let Some(found) = self.choose_rule(next, origin)
        {
            self.start_task(found, next, origin.uses)?;
            return Ok(None);
        }
        if self.builder.function[next].effects == Effects::Ordered {
            self.quiet_from = self.next_node();
        }
        Ok(Some(Value {
            change: origin.change,
            ..Value::changed(next)
        }))
    }
}
