//! Lays out blocks so that diverged lanes always reconverge, if the thread runs the earliest block
//! at which any lane waits.
//!
//! Afterwards each loop is contiguous, and its only back edge leaves its last block. The last block
//! of the function is its only exit. A conditional branch falls through where it can.

use dagsel_runtime::ir::{BlockId, Builder, Function, NodeId, Op, Type};

use super::loops::{self, Place};
use crate::bits::Bits;
use crate::rebuild::{named_block, phis};

/// The inputs of a new phi.
type Inputs = Vec<(BlockId, NodeId)>;

struct Ordering<'a> {
    old: &'a Function,
    new: Builder,
    values: Vec<Option<NodeId>>,
    /// For each old block, its position in the new order, or `None` if it is unreachable.
    positions: Vec<Option<usize>>,
    /// For each old block, the label that its back edges go to.
    latches: Vec<BlockId>,
    /// The new exit block, if one is needed. `returned` has each old exit with its return values.
    exit: Option<BlockId>,
    returned: Vec<(BlockId, Vec<NodeId>)>,
}

pub fn run(old: &Function) -> Option<Function> {
    let is_exit = |block: BlockId| old.successors(block).next().is_none();
    if old.block_count() == 1 {
        return None;
    }
    let places = loops::order(old);
    let mut new = Builder::replacing(old);
    let mut positions = vec![None; old.block_count()];
    let mut latches: Vec<_> = old.blocks().collect();
    let mut labels = Vec::new();
    for (position, place) in places.iter().enumerate() {
        labels.push(match *place {
            Place::Block(block) => {
                positions[block.index()] = Some(position);
                block
            }
            Place::Latch(header) => {
                latches[header.index()] = new.new_block();
                latches[header.index()]
            }
        });
    }
    let first_exit = (places.iter()).position(|it| matches!(*it, Place::Block(it) if is_exit(it)));
    let exit = (first_exit != Some(places.len() - 1)).then(|| new.new_block());
    labels.extend(exit);
    let ordering = Ordering {
        old,
        new,
        values: vec![None; old.node_count()],
        positions,
        latches,
        exit,
        returned: Vec::new(),
    };
    Some(ordering.build(&places, &labels))
}

impl Ordering<'_> {
    fn build(mut self, places: &[Place], labels: &[BlockId]) -> Function {
        let old = self.old;
        // For each old phi, the one in the new latch that gathers its back edges.
        let mut gathering = vec![None; old.node_count()];
        for (position, place) in places.iter().enumerate() {
            self.new.start_block(labels[position]);
            match *place {
                Place::Block(block) => self.copy_block(block, labels.get(position + 1).copied()),
                Place::Latch(header) => {
                    for phi in phis(old, header) {
                        gathering[phi.index()] = Some(self.new.phi(old[phi].ty));
                    }
                    self.new.jump(header);
                }
            }
        }
        self.build_exit();
        for block in old.blocks() {
            for phi in phis(old, block) {
                self.connect(phi, block, gathering[phi.index()]);
            }
        }
        self.new.finish()
    }

    fn copy_block(&mut self, block: BlockId, next: Option<BlockId>) {
        let (old, mut operands) = (self.old, Vec::new());
        for node in old.block_nodes(block).filter(|it| old[*it].op != Op::BB) {
            self.new.set_line(old[node].line);
            if old[node].op == Op::PHI {
                self.values[node.index()] = Some(self.new.phi(old[node].ty));
                continue;
            }
            operands.clear();
            operands.extend(old.operands(node).iter().map(|it| self.operand(*it, block)));
            match (old[node].op, self.exit) {
                (op @ (Op::RET | Op::UNREACHABLE), Some(exit)) => {
                    if op == Op::UNREACHABLE {
                        let results = old.signature.results.iter();
                        operands.extend(results.map(|ty| self.new.constant(*ty, 0)));
                    }
                    self.returned.push((block, operands));
                    return self.new.jump(exit);
                }
                (Op::BRCOND, _) if Some(named_block(self.new.function(), operands[1])) == next => {
                    operands[0] = self.new.with_constant(Op::XOR, operands[0], 1);
                    operands.swap(1, 2);
                }
                _ => {}
            }
            self.values[node.index()] = Some(self.new.add(old.template(node), &operands));
        }
    }

    fn operand(&mut self, operand: NodeId, user: BlockId) -> NodeId {
        if self.old[operand].op != Op::BB {
            return self.values[operand.index()].expect("a block comes after its dominators");
        }
        let target = named_block(self.old, operand);
        match self.is_back_edge(user, target) {
            true => self.new.target(self.latches[target.index()]),
            false => self.new.target(target),
        }
    }

    fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.positions[to.index()] <= self.positions[from.index()]
    }

    fn build_exit(&mut self) {
        let Some(exit) = self.exit else { return };
        self.new.start_block(exit);
        if self.returned.is_empty() {
            self.new.node(Op::UNREACHABLE, Type::VOID, &[]);
            return;
        }
        let mut results = Vec::new();
        for (index, ty) in self.old.signature.results.iter().enumerate() {
            let phi = self.new.phi(*ty);
            let inputs = self.returned.iter().map(|(from, all)| (*from, all[index]));
            self.new.set_phi_inputs(phi, inputs);
            results.push(phi);
        }
        self.new.node(Op::RET, Type::VOID, &results);
    }

    /// Gives the copy of an old phi its inputs.
    fn connect(&mut self, phi: NodeId, block: BlockId, gathering: Option<NodeId>) {
        let Some(copy) = self.values[phi.index()] else {
            return;
        };
        let inputs = (self.old.phi_inputs(phi))
            .filter(|(from, _)| self.positions[from.index()].is_some())
            .filter_map(|(from, value)| Some((from, self.values[value.index()]?)));
        let (gathered, mut direct): (Inputs, Inputs) =
            inputs.partition(|(from, _)| gathering.is_some() && self.is_back_edge(*from, block));
        if let Some(gathering) = gathering {
            self.new.set_phi_inputs(gathering, gathered);
            direct.push((self.latches[block.index()], gathering));
        }
        self.new.set_phi_inputs(copy, direct);
    }
}
