//! Instruction selection.
//!
//! One sweep from the last node to the first tiles each node that is ordered or that a later tile
//! needs. It takes the first match, or the one that was planned for the optimal cover. A sweep
//! forward then emits the tiles. Nothing recurses, and a tile like an earlier one needs no search.

mod candidates;
mod chain;
mod cheapest;
mod emit;
mod memo;
mod shapes;
mod tiling;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use crate::description::{ProcessorId, RuleId};
use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, Effects, NodeId, Op, Type};
use crate::machine::{MachineFunction, MachineInstruction, Opcode};
use crate::matcher::{Match, Matcher, Search};
use crate::rewrite::{Lists, Notebook, Rewrite};
use crate::table::{Conditions, Costs, Phase, Table, TableError};
use chain::Chain;
use cheapest::Planner;
use tiling::Tiling;

/// Lists start with room for a function of this size.
const USUAL_NODES: usize = 4096;

/// How to choose among the rules that match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cover {
    /// Maximal munch: at each node the rule of the highest rank.
    #[default]
    Greedy,
    /// The least sum of costs: exactly on a tree, and on a DAG never more than greedy's.
    Optimal,
}

/// A table, fixed to one processor. It is cheap to make, and threads can share it.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'t> {
    table: Table<'t>,
    processor: ProcessorId,
    conditions: Conditions<'t>,
    cover: Cover,
}

/// Tells selectors apart. Even a table that takes another's place in memory has its own checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SelectorId {
    place: (usize, usize),
    header: Option<[u8; 16]>,
    processor: ProcessorId,
}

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
    /// Asks whether nodes can be selected while `matcher` is in the middle of a search.
    pub(crate) probe: Box<Matcher>,
    pub(crate) rewrites: Vec<Rewrite>,
    pub(crate) notebook: Notebook,
    pub(crate) lists: Lists,
    tiling: Tiling,
    planner: Planner,
}

/// Nodes that no rule selects, from first to last. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unselectable {
    pub nodes: Vec<NodeId>,
    /// The operation and the type of each.
    kinds: Vec<(Op, Type)>,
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

impl<'t> Selector<'t> {
    pub fn new(table: Table<'t>, processor: &str) -> Result<Selector<'t>, TableError> {
        if table.hooks.len() < table.counts.hooks as usize {
            return Err(TableError::MissingHooks);
        }
        let position = table.processors().position(|name| name == processor);
        let processor = ProcessorId::new(position.ok_or(TableError::UnknownProcessor)?);
        Ok(Selector {
            table,
            processor,
            conditions: table.conditions(processor),
            cover: Cover::default(),
        })
    }

    #[must_use]
    pub fn with_cover(self, cover: Cover) -> Selector<'t> {
        Selector { cover, ..self }
    }

    pub fn cover(&self) -> Cover {
        self.cover
    }

    /// The sum of the costs of some code's instructions on this processor.
    pub fn cost(&self, code: &MachineFunction) -> u64 {
        let mut costs = Costs::default();
        costs.read(&self.table, self.processor);
        let cost = |instruction: &MachineInstruction| match instruction.opcode {
            Opcode::Target(id) => costs.of(id),
            Opcode::Generic(_) => 0,
        };
        code.instructions().iter().map(cost).sum()
    }

    pub fn table(&self) -> &Table<'t> {
        &self.table
    }

    pub fn processor(&self) -> ProcessorId {
        self.processor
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
        let sites = scratch.tiling.sites();
        sites.filter_map(move |(root, site)| Some((root, program.rule(site)?)))
    }

    /// The rule of a rewrite, unless the table was stripped.
    pub fn rule_of_rewrite(&self, rewrite: &Rewrite) -> Option<RuleId> {
        self.table.program(rewrite.phase).rule(rewrite.site)
    }

    pub(crate) fn id(&self) -> SelectorId {
        let bytes = self.table.as_bytes();
        SelectorId {
            place: (bytes.as_ptr().addr(), bytes.len()),
            header: bytes.first_chunk().copied(),
            processor: self.processor,
        }
    }

    #[inline(always)]
    pub(crate) fn search<'a, G>(
        &'a self,
        phase: Phase,
        graph: &'a G,
        can_sink: &'a dyn Fn(NodeId, NodeId) -> bool,
    ) -> Search<'a, G> {
        Search {
            table: &self.table,
            program: self.table.program(phase),
            conditions: self.conditions,
            graph,
            root: NodeId(0),
            can_sink,
        }
    }

    /// Applies the `Pat` rules to a function.
    #[inline(never)]
    pub fn select_function(
        &self,
        graph: &impl Graph,
        scratch: &mut Scratch,
    ) -> Result<MachineFunction, Unselectable> {
        let (matcher, tiling) = (&mut *scratch.matcher, &mut scratch.tiling);
        matcher.forget_questions();
        if self.cover == Cover::Greedy {
            return self.tile(graph, matcher, tiling, |_| 0);
        }
        let planner = &mut scratch.planner;
        planner.candidates.gather(self, graph, matcher);
        planner.plan(graph);
        self.tile(graph, matcher, tiling, |root| planner.skipped(root))
    }

    /// At each root, passes over so many matches and takes the next.
    #[inline(never)]
    fn tile(
        &self,
        graph: &impl Graph,
        matcher: &mut Matcher,
        tiling: &mut Tiling,
        skipped: impl Fn(NodeId) -> u16,
    ) -> Result<MachineFunction, Unselectable> {
        tiling.reset(graph, self.id());
        let chain = Chain::new(graph);
        let can_sink = |node, root| chain.can_sink(node, root);
        let mut search = self.search(Phase::Select, graph, &can_sink);
        let mut failures = Vec::new();
        for block in (0..blocks(graph).count()).rev().map(BlockId::new) {
            let nodes = graph.block(block).unwrap_or_default();
            chain.enter(nodes.start);
            tiling.enter_block();
            let mut effect_is_folded = false;
            for root in nodes.rev().map(NodeId) {
                let must_happen = graph.effects(root) == Effects::Ordered
                    && !core::mem::take(&mut effect_is_folded);
                if !must_happen && !tiling.is_needed(root) {
                    continue;
                }
                let skipped = skipped(root);
                if skipped == 0 && tiling.add_remembered(graph, root) {
                    continue;
                }
                search.root = root;
                if tile_anew(&search, skipped, matcher, tiling) {
                    effect_is_folded |= matcher.frame.folds_effect;
                } else {
                    // Its operands are needed either way, so that one run finds every failure.
                    tiling.pass_through(graph, root);
                    failures.extend((!is_structural(graph.op(root))).then_some(root));
                }
            }
        }
        if failures.is_empty() {
            return Ok(tiling.emit(graph));
        }
        failures.reverse();
        let kinds = failures.iter().map(|it| (graph.op(*it), graph.ty(*it)));
        Err(Unselectable {
            kinds: kinds.collect(),
            nodes: failures,
        })
    }
}

/// Runs the interpreter, and says whether it found a tile.
#[inline(never)]
fn tile_anew<G: Graph>(
    search: &Search<G>,
    skipped: u16,
    matcher: &mut Matcher,
    tiling: &mut Tiling,
) -> bool {
    let first = matcher.find(search);
    let found = (0..skipped).fold(first, |_, _| matcher.find_next(search));
    let Some(Match::Pat(site, first_result)) = found else {
        return false;
    };
    tiling.add_match(search.graph, search.root, matcher, (site, first_result));
    true
}

/// Gives a reused list so many copies of a value, and nothing else.
fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}

/// Whether this operation needs no rule.
#[doc(hidden)]
pub fn is_structural(op: Op) -> bool {
    matches!(
        op,
        Op::ARG
            | Op::PHI
            | Op::RESULT
            | Op::FREEZE
            | Op::BR
            | Op::BRCOND
            | Op::RET
            | Op::UNREACHABLE
    )
}
