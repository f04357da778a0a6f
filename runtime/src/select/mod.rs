//! Instruction selection.
//!
//! One sweep from the last node to the first tiles each node that is ordered or that a later tile
//! needs. It takes the first match, or the one that was planned for the optimal cover, and emits its
//! instructions. Nothing recurses, and a tile like an earlier one needs no search.

mod candidates;
mod chain;
mod cheapest;
mod common;
mod emit;
mod memo;
mod trial;

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::constrain::{ConstraintError, KnownNeeds};
use crate::description::{Description, RuleId};
use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, Effects, NodeId, Op, Type};
use crate::machine::{MachineFunction, MachineInstruction};
use crate::matcher::{Matcher, Search};
use crate::rewrite::RewriteScratch;
use crate::selector::SelectorId;
#[doc(hidden)]
pub use crate::selector::is_structural;
pub use crate::selector::{Cover, Selector};
use crate::table::{Costs, Phase, Site};
use chain::{Chain, repeats_effect};
use cheapest::Planner;
use common::cost;
use emit::{Emitter, Need};
use memo::Memo;

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Selector>();
    crosses_threads::<Scratch>();
};

/// Working memory, which one thread can reuse from function to function. It remembers how one
/// selector matched, which makes later functions faster and never changes a result.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) matcher: Box<Matcher>,
    pub(crate) rewriting: RewriteScratch,
    emitter: Emitter,
    planner: Planner,
    /// The selector that the rest, and the rewriter's recipes, were learnt from.
    owner: Option<SelectorId>,
    memo: Memo,
    needs: KnownNeeds,
    /// Only a machine with constraints needs it.
    description: Option<Box<Description>>,
}

impl Scratch {
    /// Forgets all that was learnt from another selector.
    pub(crate) fn claim(&mut self, selector: &Selector) {
        let id = selector.id();
        if self.owner.replace(id).is_some_and(|earlier| earlier != id) {
            (self.memo, self.needs, self.description) = Default::default();
            self.rewriting.forget_recipes();
        }
    }
}

/// Nodes that no rule selects, from first to last. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unselectable {
    pub nodes: Vec<NodeId>,
    /// The operation and the type of each.
    kinds: Vec<(Op, Type)>,
    /// Why the one node's instructions cannot be used, though a rule selects it.
    reason: Option<String>,
}

impl Unselectable {
    /// The node to blame. Where a type is not legal, the constants and the conversions around the
    /// operation that lacks a rule fail as well.
    pub fn culprit(&self, graph: &impl Graph) -> NodeId {
        const WRAPPERS: [Op; 8] = [
            Op::CONSTANT,
            Op::TRUNC,
            Op::ANYEXT,
            Op::BITCONVERT,
            Op::BUILD_PAIR,
            Op::LOW_HALF,
            Op::HIGH_HALF,
            Op::BUILD_VECTOR,
        ];
        let rank = |node: &NodeId| match graph.op(*node) {
            Op::CONSTANT => 2,
            op => u8::from(WRAPPERS.contains(&op)),
        };
        self.nodes
            .iter()
            .copied()
            .min_by_key(rank)
            .unwrap_or_default()
    }
}

impl fmt::Display for Unselectable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(reason), [node]) = (&self.reason, &self.nodes[..]) {
            return write!(f, "at node {}: {reason}", node.0);
        }
        let mut start = "no rule selects";
        for (node, (op, ty)) in self.nodes.iter().zip(&self.kinds) {
            match op.declared_index() {
                Some(index) => write!(f, "{start} declared operation {index}")?,
                None => write!(f, "{start} `{op:?} {ty}`")?,
            }
            write!(f, " at node {}", node.0)?;
            start = ",";
        }
        Ok(())
    }
}

impl core::error::Error for Unselectable {}

impl Selector<'_> {
    /// The sum of the costs of some code's instructions on this processor.
    pub fn cost(&self, code: &MachineFunction) -> u64 {
        let mut costs = Costs::default();
        costs.read(&self.table, self.processor);
        code.instructions().iter().map(|it| cost(&costs, it)).sum()
    }

    /// The rule that selected an instruction, unless it is structural or the table was stripped.
    pub fn rule_of(&self, instruction: &MachineInstruction) -> Option<RuleId> {
        self.table.program(Phase::Select).rule(instruction.site?)
    }

    /// The roots of the last selection in `scratch`, with their rules. It may
    /// have failed.
    #[doc(hidden)]
    pub fn tiles(&self, scratch: &Scratch) -> impl Iterator<Item = (NodeId, RuleId)> {
        let program = self.table.program(Phase::Select);
        let sites = scratch.emitter.sites();
        sites.filter_map(move |(root, site)| Some((root, program.rule(site)?)))
    }

    /// Applies the `Pat` rules to a function.
    ///
    /// If the machine has banks or pinned registers, the result is [constrained](crate::constrain).
    pub fn select_function(
        &self,
        graph: &impl Graph,
        scratch: &mut Scratch,
    ) -> Result<MachineFunction, Unselectable> {
        let code = self.select_values(graph, scratch)?;
        if !self.table.has_constraints {
            return Ok(code);
        }
        let fail = |node: NodeId, reason: String| Unselectable {
            nodes: alloc::vec![node],
            kinds: alloc::vec![(graph.op(node), graph.ty(node))],
            reason: Some(reason),
        };
        let description = (scratch.description.take())
            .map_or_else(|| self.table.description().map(Box::new), Ok)
            .map_err(|error| fail(NodeId(0), error.to_string()))?;
        let code = self.constrain(&description, graph, code, scratch);
        scratch.description = Some(description);
        code.map_err(|it| fail(it.node, it.message))
    }

    /// Like [`constrain`](crate::constrain::constrain), and faster from the second function on.
    /// `description` is that of this selector's table.
    #[doc(hidden)]
    #[inline(never)]
    pub fn constrain(
        &self,
        description: &Description,
        graph: &impl Graph,
        code: MachineFunction,
        scratch: &mut Scratch,
    ) -> Result<MachineFunction, ConstraintError> {
        scratch.claim(self);
        (scratch.needs).constrain(description, self.processor, graph, code)
    }

    /// Like [`Selector::select_function`], but every operand stays a value without a class.
    #[doc(hidden)]
    #[inline(never)]
    pub fn select_values(
        &self,
        graph: &impl Graph,
        scratch: &mut Scratch,
    ) -> Result<MachineFunction, Unselectable> {
        scratch.claim(self);
        scratch.matcher.clear_use_reads();
        let skip_none = |_: &Planner, _| 0;
        if self.cover == Cover::Greedy {
            return self.tile(graph, scratch, skip_none);
        }
        (scratch.planner.candidates).gather(self, graph, &mut scratch.matcher);
        scratch.planner.plan(graph);
        if scratch.planner.candidates.fold_an_effect() {
            // The plan does not know which folds will be passed over, so compare the real costs.
            let cost = |code: &Result<_, _>| code.as_ref().map_or(u64::MAX, |it| self.cost(it));
            let planned = self.tile(graph, scratch, Planner::skipped);
            let greedy = self.tile(graph, scratch, skip_none);
            if cost(&greedy) <= cost(&planned) {
                return greedy;
            }
        }
        self.tile(graph, scratch, Planner::skipped)
    }

    /// At each root, passes over so many matches and takes the next.
    #[inline(never)]
    fn tile(
        &self,
        graph: &impl Graph,
        scratch: &mut Scratch,
        skipped: impl Fn(&Planner, NodeId) -> u16,
    ) -> Result<MachineFunction, Unselectable> {
        scratch.emitter.reset(graph);
        scratch.memo.start_function(graph);
        let chain = Chain::new(graph);
        let can_sink = |node, root| chain.can_sink(node, root);
        let mut search = self.search(Phase::Select, graph, &can_sink);
        let mut failures = Vec::new();
        for block in (0..blocks(graph).count()).rev().map(BlockId::new) {
            let nodes = graph.block(block).unwrap_or_default();
            chain.enter(nodes.start);
            let mut effect_is_folded = false;
            for root in nodes.rev().map(NodeId) {
                let need = scratch.emitter.need(root);
                if need == Need::None {
                    continue;
                }
                if effect_is_folded && graph.effects(root) == Effects::Ordered {
                    effect_is_folded = false;
                    if need == Need::Effect {
                        continue;
                    }
                }
                let skipped = skipped(&scratch.planner, root);
                if skipped == 0 && scratch.memo.recall(graph, root, &mut scratch.emitter) {
                    continue;
                }
                search.root = root;
                if tile_anew(&search, skipped, scratch) {
                    effect_is_folded |= scratch.matcher.folds_effect();
                } else {
                    // Its operands are needed either way, so that one run finds every failure.
                    scratch.emitter.pass_through(graph, root);
                    failures.extend((!is_structural(graph.op(root))).then_some(root));
                }
            }
            scratch.emitter.leave_block();
        }
        if failures.is_empty() {
            return Ok(scratch.emitter.finish());
        }
        failures.reverse();
        let kinds = failures.iter().map(|it| (graph.op(*it), graph.ty(*it)));
        Err(Unselectable {
            kinds: kinds.collect(),
            nodes: failures,
            reason: None,
        })
    }
}

/// Runs the interpreter, and says whether it found a tile.
#[inline(never)]
fn tile_anew<G: Graph>(search: &Search<G>, skipped: u16, scratch: &mut Scratch) -> bool {
    let matcher = &mut *scratch.matcher;
    let first = matcher.find(search);
    let mut found = (0..skipped).fold(first, |_, _| matcher.find_next(search));
    if found.is_some() && matcher.folds_effect() {
        found = without_repeated_effect(search, matcher, &scratch.emitter);
    }
    if found.is_none() {
        return false;
    }
    (scratch.emitter).tile(search.root, &matcher.tile(), |node| node);
    scratch.memo.remember(search.graph, search.root, matcher);
    true
}

/// Keeps the current match unless its effect would happen twice, and else finds the best one whose
/// effect would not.
#[inline(never)]
fn without_repeated_effect<G: Graph>(
    search: &Search<G>,
    matcher: &mut Matcher,
    emitter: &Emitter,
) -> Option<Site> {
    let is_read = |node| emitter.need(node) == Need::Value;
    let mut restarts = true;
    while matcher.folds_effect() && repeats_effect(search.graph, search.root, matcher, is_read) {
        match core::mem::take(&mut restarts) {
            true => matcher.find(search)?,
            false => matcher.find_next(search)?,
        };
    }
    Some(matcher.site)
}
