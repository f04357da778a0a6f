//! Instruction selection by maximal munch.
//!
//! One sweep from the last node to the first tiles each node that is ordered or that a later tile
//! needs. A sweep forward then numbers the registers. Nothing recurses, hashes or allocates per node.

mod emit;

use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

use crate::description::{ProcessorId, RuleId};
use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, Effects, NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use crate::matcher::{Matcher, Piece, Search};
use crate::rewrite::Rewrite;
use crate::table::{Phase, Site, Table, TableError};

/// A table, fixed to one processor. It is cheap to make, and threads can share it.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'t> {
    table: Table<'t>,
    processor: ProcessorId,
    conditions: &'t [u8],
}

/// Working memory, which one thread can reuse from function to function.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) matcher: Matcher,
    /// Asks whether nodes can be selected while `matcher` is in the middle of a search.
    pub(crate) probe: Matcher,
    pub(crate) rewrites: Vec<Rewrite>,
    is_needed: Vec<bool>,
    /// From the last to the first.
    tiles: Vec<Tile>,
    /// For each tiled node, where its results start in `results`.
    first_results: Vec<u32>,
    results: Vec<Operand>,
}

/// The instructions for one root. They start where those of the tile before it in the list end.
#[derive(Clone, Copy, Debug)]
struct Tile {
    root: NodeId,
    has_rule: bool,
    end_draft: u32,
    /// Its results are its last pieces.
    end_piece: u32,
    result_count: u8,
}

/// Nodes that no rule selects, from first to last. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unselectable {
    pub nodes: Vec<NodeId>,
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
        f.write_str("no rule selects node")?;
        self.nodes
            .iter()
            .try_for_each(|node| write!(f, " {}", node.0))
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
        })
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

    /// The rule of a rewrite, unless the table was stripped.
    pub fn rule_of_rewrite(&self, rewrite: &Rewrite) -> Option<RuleId> {
        self.table.program(rewrite.phase).rule(rewrite.site)
    }

    #[inline(always)]
    pub(crate) fn search<'a, G, F>(
        &'a self,
        phase: Phase,
        graph: &'a G,
        root: NodeId,
        can_sink: F,
    ) -> Search<'a, G, F> {
        Search {
            table: &self.table,
            program: self.table.program(phase),
            conditions: self.conditions,
            graph,
            root,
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
        scratch.reset(graph);
        let mut failures = Vec::new();
        for block in (0..blocks(graph).count()).rev().map(BlockId::new) {
            let nodes = graph.block(block).unwrap_or_default();
            let chain = Chain::new(graph, nodes.start);
            let mut effect_is_folded = false;
            for root in nodes.rev().map(NodeId) {
                let must_happen = graph.effects(root) == Effects::Ordered
                    && !core::mem::take(&mut effect_is_folded);
                if !must_happen && !scratch.is_needed[root.index()] {
                    continue;
                }
                let search = self.search(Phase::Select, graph, root, |node| {
                    chain.can_sink(node, root)
                });
                let first_piece = scratch.matcher.pieces.len();
                let (has_rule, result_count) = match scratch.matcher.find(&search, false) {
                    Some(found) => {
                        effect_is_folded |= found.folds_effect;
                        (true, found.result_count)
                    }
                    None => {
                        let result_count = pass_through(graph, root, &mut scratch.matcher);
                        failures.extend(result_count.is_none().then_some(root));
                        (false, result_count.unwrap_or(0))
                    }
                };
                scratch.add_tile(root, has_rule, first_piece, result_count);
            }
        }
        if failures.is_empty() {
            return Ok(emit::function(graph, scratch));
        }
        failures.reverse();
        Err(Unselectable { nodes: failures })
    }
}

impl Scratch {
    fn reset(&mut self, graph: &impl Graph) {
        self.matcher.pieces.clear();
        self.matcher.drafts.clear();
        self.tiles.clear();
        self.is_needed.clear();
        self.is_needed.resize(graph.node_count(), false);
        // The sweep meets the value of a back edge before it meets the phi.
        for (_, nodes) in blocks(graph) {
            let phis = nodes
                .map(NodeId)
                .take_while(|node| graph.op(*node) == Op::PHI);
            for phi in phis.filter(|phi| graph.use_count(*phi) != 0) {
                for index in 0..graph.operand_count(phi) {
                    self.is_needed[graph.operand(phi, index).index()] = true;
                }
            }
        }
    }

    #[inline(always)]
    fn add_tile(&mut self, root: NodeId, has_rule: bool, first_piece: usize, result_count: u8) {
        let Matcher { pieces, drafts, .. } = &self.matcher;
        for piece in pieces.get(first_piece..).unwrap_or_default() {
            if let Piece::Node(node) = piece {
                self.is_needed[node.index()] = true;
            }
        }
        self.tiles.push(Tile {
            root,
            has_rule,
            end_draft: drafts.len() as u32,
            end_piece: pieces.len() as u32,
            result_count,
        });
    }
}

/// Whether this operation needs no rule.
pub(crate) fn is_structural(op: Op) -> bool {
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

/// Drafts a node that no rule matched, and gives the number of its results if it is structural.
/// Its operands are needed either way, so that one run finds every failure.
fn pass_through(graph: &impl Graph, node: NodeId, matcher: &mut Matcher) -> Option<u8> {
    let op = graph.op(node);
    let has_result = matches!(op, Op::ARG | Op::PHI);
    let is_alias = matches!(op, Op::RESULT | Op::FREEZE);
    if !is_alias {
        matcher.begin(Opcode::Generic(op), Site::default(), 0);
    }
    if has_result {
        matcher.define(0, graph.ty(node));
    }
    if op == Op::ARG {
        let part = Operand::Immediate(graph.payload(node));
        matcher.pieces.push(Piece::Fixed(part));
    }
    for index in 0..graph.operand_count(node) {
        let operand = graph.operand(node, index);
        matcher.pieces.push(match graph.op(operand) {
            Op::BB => Piece::Fixed(Operand::Block(BlockId(graph.payload(operand) as u32))),
            _ => Piece::Node(operand),
        });
        if op == Op::PHI {
            let block = Operand::Block(graph.phi_block(node, index));
            matcher.pieces.push(Piece::Fixed(block));
        }
    }
    if !is_alias {
        matcher.end();
    }
    if has_result {
        matcher.pieces.push(Piece::Temporary(0));
    }
    is_structural(op).then_some((has_result || is_alias).into())
}

/// The order of effects in one block, looked up only when a rule would fold one.
struct Chain<'g, G> {
    graph: &'g G,
    start: u32,
    /// No node from here up to the last root that asked is ordered.
    quiet_from: Cell<u32>,
}

impl<'g, G: Graph> Chain<'g, G> {
    fn new(graph: &'g G, start: u32) -> Self {
        Chain {
            graph,
            start,
            quiet_from: Cell::new(u32::MAX),
        }
    }

    /// Roots ask from last to first, so the scans of a block add up to its length.
    fn can_sink(&self, node: NodeId, root: NodeId) -> bool {
        let effects = |number| self.graph.effects(NodeId(number));
        let mut quiet_from = self.quiet_from.get().min(root.0);
        while quiet_from > self.start && effects(quiet_from - 1) != Effects::Ordered {
            quiet_from -= 1;
        }
        self.quiet_from.set(quiet_from);
        match effects(node.0) {
            Effects::Ordered => {
                node.0 >= self.start
                    && node.0 + 1 == quiet_from
                    && (quiet_from..root.0).all(|between| effects(between) == Effects::Pure)
            }
            _ => node.0 >= quiet_from,
        }
    }
}
