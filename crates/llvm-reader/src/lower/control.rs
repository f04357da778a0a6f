//! Blocks, phis and terminators.
//!
//! Blocks are lowered in reverse postorder, so a value comes before its uses; those that the entry
//! does not reach are dropped. A phi's input is lowered at the end of the block that it comes from.

use dagsel_runtime::ir::{BlockId, NodeId, Op, Type};
use smallvec::SmallVec;

use super::function::{Lowering, Parts};
use crate::ast::{Block, Function, Instruction, LocalId, Opcode, Operand, Operation, Value};
use crate::types::TypeId;
use crate::{Result, error};

/// For each local name that is a label, its block's position in the text.
struct Labels(Vec<Option<BlockId>>);

impl Labels {
    fn of(function: &Function) -> Labels {
        let mut labels = vec![None; function.local_count];
        for (position, block) in function.blocks.iter().enumerate() {
            labels[block.label.index()] = Some(BlockId::new(position));
        }
        Labels(labels)
    }

    fn block(&self, operand: &Operand) -> Result<BlockId> {
        let block = match operand.value {
            Value::Local(local) => self.0[local.index()],
            _ => None,
        };
        block.ok_or_else(|| error("no block has this name", operand.span))
    }
}

/// A phi's input, waiting for the end of the block that it comes from.
struct Outgoing<'a> {
    phi: LocalId,
    value: &'a Operand<'a>,
    line: u32,
}

impl<'a> Lowering<'a> {
    pub fn blocks(&mut self) -> Result<()> {
        let blocks = self.source.blocks;
        let labels = Labels::of(self.source);
        for _ in blocks {
            self.builder.new_block();
        }
        let order = reverse_postorder(blocks, &labels)?;
        let outgoing = outgoing_inputs(blocks, &order, &labels)?;

        let mut phis = Vec::new();
        let mut inputs = Vec::new();
        for id in order {
            self.builder.start_block(id);
            self.is_in_entry = id == BlockId(0);
            if self.is_in_entry {
                self.define_parameters()?;
            }
            let aborts = self.ends_in_abort(&blocks[id.index()]);
            let abort = self.start_of_abort(&blocks[id.index()]);
            for (index, instruction) in blocks[id.index()].instructions.iter().enumerate() {
                let operation = &instruction.operation;
                self.builder.set_line(instruction.line);
                if abort.is_some_and(|start| start <= index) && self.prepares_abort(operation)? {
                    continue;
                }
                if let Opcode::Terminator(op) = operation.opcode {
                    for input in &outgoing[id.index()] {
                        self.builder.set_line(input.line);
                        let value = self.parts(input.value)?;
                        inputs.push((input.phi, self.builder.current_block(), value));
                    }
                    self.builder.set_line(instruction.line);
                    self.terminator(op, operation, &labels)?;
                } else {
                    match self.instruction(instruction) {
                        Err(_)
                            if aborts
                                && !self.context.is_linked
                                && self.prepares_abort(operation)? => {}
                        outcome => outcome?,
                    }
                    if let Opcode::Phi = operation.opcode {
                        phis.extend(instruction.result);
                    }
                }
            }
        }
        self.connect_phis(&phis, inputs);
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let accuracies = &self.context.unit.accuracies;
        let accuracy = instruction.fpmath.and_then(|node| accuracies.get(&node));
        self.accuracy = accuracy.copied();
        let parts = self.operation(&instruction.operation)?;
        if let Some(local) = instruction.result {
            self.define(local, instruction.operation.ty, parts);
        }
        Ok(())
    }

    fn connect_phis(&mut self, phis: &[LocalId], mut inputs: Vec<(LocalId, BlockId, Parts)>) {
        inputs.sort_by_key(|(phi, ..)| *phi);
        // LLVM lists a predecessor once for each of its edges.
        inputs.dedup_by_key(|(phi, block, _)| (*phi, *block));
        for local in phis {
            let parts = self.values[local.index()]
                .iter()
                .flat_map(|it| it.1.nodes());
            let own = &inputs[inputs.partition_point(|(phi, ..)| phi < local)..];
            for (index, phi) in parts.enumerate() {
                let own = own.iter().take_while(|(phi, ..)| phi == local);
                let values = own.map(|(_, block, value)| (*block, value.nodes()[index]));
                self.builder.set_phi_inputs(*phi, values);
            }
        }
    }

    fn terminator(&mut self, op: Op, operation: &Operation, labels: &Labels) -> Result<()> {
        let mut operands = SmallVec::<[NodeId; 4]>::new();
        for operand in operation.operands {
            if operand.ty == TypeId::LABEL {
                operands.push(self.builder.target(labels.block(operand)?));
            } else if op != Op::RET {
                operands.push(self.node(operand)?);
            } else {
                operands.extend_from_slice(self.parts(operand)?.nodes());
            }
        }
        if op == Op::SWITCH && self.type_of(operands[0]).width() > 64 {
            self.number_cases(&mut operands);
        }
        self.builder.node(op, Type::VOID, &operands);
        Ok(())
    }

    /// A case holds at most 64 bits, so a wider `switch` first computes the index of the equal
    /// case, and switches on that.
    fn number_cases(&mut self, operands: &mut [NodeId]) {
        let mut taken = self.builder.constant(Type::I32, 0);
        for (number, at) in (1..).zip((2..operands.len()).step_by(2)) {
            let is_equal = self.compare(Op::SETEQ, operands[0], operands[at]);
            operands[at] = self.builder.constant(Type::I32, number);
            taken = self.choose(is_equal, operands[at], taken);
        }
        operands[0] = taken;
    }

    /// Runs the code that `body` makes only if `condition` holds.
    pub fn only_if<T>(&mut self, condition: NodeId, body: impl FnOnce(&mut Self) -> T) -> T {
        let (inside, after) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(condition, inside, after);
        self.builder.start_block(inside);
        let result = body(self);
        let last = self.builder.function().node_list().last();
        if last.is_none_or(|it| it.op != Op::UNREACHABLE) {
            self.builder.jump(after);
        }
        self.builder.start_block(after);
        result
    }
}

fn targets<'a>(block: &Block<'a>) -> impl Iterator<Item = &'a Operand<'a>> {
    let terminator = block.instructions.last().into_iter();
    let operands = terminator.flat_map(|last| last.operation.operands);
    operands.filter(|operand| operand.ty == TypeId::LABEL)
}

/// Whether two of the blocks that `is_marked` accepts lie in different arms of a branch.
pub fn are_in_different_arms(
    function: &Function,
    is_marked: impl Fn(&Block) -> bool,
) -> Result<bool> {
    let (blocks, labels) = (function.blocks, Labels::of(function));
    // For each block, the number of the last marked one that leads to it, counted from 1.
    let (mut latest, mut count) = (vec![0; blocks.len()], 0);
    for id in reverse_postorder(blocks, &labels)? {
        let mut own = latest[id.index()];
        if is_marked(&blocks[id.index()]) {
            if own != count {
                return Ok(true);
            }
            count += 1;
            own = count;
        }
        for target in targets(&blocks[id.index()]) {
            let theirs = &mut latest[labels.block(target)?.index()];
            *theirs = own.max(*theirs);
        }
    }
    Ok(false)
}

/// The blocks that the entry reaches. Of two successors, the one that is first in the text comes
/// first where the order is free.
fn reverse_postorder(blocks: &[Block], labels: &Labels) -> Result<Vec<BlockId>> {
    if let [only] = blocks
        && targets(only).next().is_none()
    {
        return Ok(vec![BlockId(0)]);
    }
    let mut order = Vec::with_capacity(blocks.len());
    let mut is_seen = vec![false; blocks.len()];
    let mut pending = vec![(BlockId(0), false)];
    while let Some((id, is_done)) = pending.pop() {
        if is_done {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id.index()], true) {
            pending.push((id, true));
            let first_successor = pending.len();
            for target in targets(&blocks[id.index()]) {
                pending.push((labels.block(target)?, false));
            }
            pending[first_successor..].sort_unstable();
        }
    }
    order.reverse();
    Ok(order)
}

/// For each block, the values that it passes to the phis of its successors.
fn outgoing_inputs<'a>(
    blocks: &'a [Block],
    reachable: &[BlockId],
    labels: &Labels,
) -> Result<Vec<Vec<Outgoing<'a>>>> {
    let mut outgoing: Vec<Vec<Outgoing>> = blocks.iter().map(|_| Vec::new()).collect();
    for instruction in reachable
        .iter()
        .flat_map(|id| blocks[id.index()].instructions)
    {
        if let (Opcode::Phi, Some(phi)) = (&instruction.operation.opcode, instruction.result) {
            for [value, block] in instruction.operation.operands.as_chunks().0 {
                let line = instruction.line;
                outgoing[labels.block(block)?.index()].push(Outgoing { phi, value, line });
            }
        }
    }
    Ok(outgoing)
}
