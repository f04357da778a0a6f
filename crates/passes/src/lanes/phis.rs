//! Replaces each phi with a variable that its predecessors assign.
//!
//! A predecessor copies its input to the variable before it branches, and the phi's block copies
//! the variable to the result. That is correct on every edge and under every execution mask. Either
//! copy is coalesced where the live ranges of its two registers clearly do not overlap.
//!
//! Two cases prevent coalescing. The result of a zero-cost instruction may alias its input, so that
//! input keeps its own register. An instruction that computes an `i1` may also write the bits of
//! inactive lanes, so only a copy may overwrite an `i1` that those lanes still need.

use dagsel_runtime::description::{ClassId, Description, FieldKind, InstructionId};
use dagsel_runtime::ir::{Effects, NodeId, Op, Type};
use dagsel_runtime::machine::{
    MachineInstruction, Opcode, Operand, VirtualRegister, phi_edges, registers,
};
use dagsel_runtime::term::TermKind;

use super::code::{Code, is, is_branch};
use super::loops::latches;
use crate::Error;

/// A block, and an index into it. A phi reads its inputs at the end of its predecessors.
type Position = (usize, usize);

const END: usize = usize::MAX;

/// The definition and the uses of a register in the SSA form.
#[derive(Clone, Copy, Default)]
struct Life {
    definition: Position,
    last_use: Position,
    uses: u32,
    is_shared: bool,
}

struct Removal<'a, 'c> {
    code: &'a mut Code<'c>,
    /// For each type that has been copied, the instruction that does it.
    moves: Vec<(Type, InstructionId)>,
    lives: Vec<Life>,
    /// For each block, the copies to make at its start, and those to make before its branches.
    first: Vec<Vec<MachineInstruction>>,
    last: Vec<Vec<MachineInstruction>>,
}

pub fn run(code: &mut Code) -> Result<(), Error> {
    let count = code.blocks.len();
    if count == 1 {
        return Ok(());
    }
    let phis = |block: &[_]| block.iter().take_while(|it| is(it, Op::PHI)).count();
    let mut removal = Removal {
        lives: lives(code),
        code,
        moves: Vec::new(),
        first: vec![Vec::new(); count],
        last: vec![Vec::new(); count],
    };
    for block in 0..count {
        (0..phis(&removal.code.blocks[block])).try_for_each(|it| removal.replace(block, it))?;
    }
    removal.keep_flags_of_leavers()?;
    let copies = removal.first.into_iter().zip(removal.last);
    for ((first, last), block) in copies.zip(&mut code.blocks) {
        block.splice(..phis(block), first);
        let branches = block.iter().position(|it| is_branch(&code.pool, it));
        let branches = branches.unwrap_or(block.len());
        block.splice(branches..branches, last);
    }
    Ok(())
}

/// Whether an instruction is a plain copy of `ty`: its semantics is just its one register operand.
fn is_move(description: &Description, id: InstructionId, ty: Type) -> bool {
    let instruction = &description[id];
    let fields = (&instruction.outputs[..], &instruction.inputs[..]);
    let (Some(semantics), ([output], [input])) = (&instruction.semantics, fields) else {
        return false;
    };
    let mut terms = semantics.terms.iter();
    let holds = |class: ClassId| description[class].types.contains(&ty);
    instruction.cost > 0
        && matches!(input.kind, FieldKind::Register(class) if holds(class))
        && input.kind == output.kind
        && terms.all(|(_, term)| term.kind == TermKind::Variable(0))
}

fn lives(code: &Code) -> Vec<Life> {
    let mut lives = vec![Life::default(); code.pool.register_count()];
    for (block, instructions) in code.blocks.iter().enumerate() {
        for (index, instruction) in instructions.iter().enumerate() {
            for result in registers(code.pool.results(instruction)) {
                lives[result.index()].definition = (block, index);
            }
            let inputs = code.pool.inputs(instruction);
            let is_shared = code.is_view(instruction);
            let mut read = |input: Operand, position: Position| {
                if let Operand::Virtual(input) = input {
                    let life = &mut lives[input.index()];
                    (life.last_use, life.uses) = (life.last_use.max(position), life.uses + 1);
                    life.is_shared |= is_shared;
                }
            };
            if is(instruction, Op::PHI) {
                phi_edges(inputs).for_each(|(input, from)| read(input, (from, END)));
            } else {
                let is_last = is_branch(&code.pool, instruction);
                let position = (block, if is_last { END } else { index });
                inputs.iter().for_each(|input| read(*input, position));
            }
        }
    }
    lives
}

impl Removal<'_, '_> {
    fn replace(&mut self, block: usize, index: usize) -> Result<(), Error> {
        let (pool, phi) = (&self.code.pool, self.code.blocks[block][index]);
        let result = registers(pool.results(&phi)).next();
        let result = result.expect("a phi has a result");
        let edges = Vec::from_iter(phi_edges(pool.inputs(&phi)));
        let (ty, life) = (pool.register_type(result), self.lives[result.index()]);
        // Only a copy on a back edge can overwrite the variable while the phi's result is live.
        let latch = edges.iter().map(|it| it.1).find(|from| *from >= block);
        let mut variable = result;
        if latch.is_some_and(|it| life.is_shared || life.last_use >= (it, END)) {
            variable = (self.code).new_register(ty, self.code.uniform[result.index()]);
            let copy = self.copy(phi.node, result, Operand::Virtual(variable))?;
            self.first[block].push(copy);
        }
        for (input, from) in edges {
            let is_read = variable == result && from >= block;
            let free_from = if is_read { life.last_use } else { (0, 0) };
            match input {
                Operand::Virtual(it) if self.can_define(it, variable, (from, block), free_from) => {
                    self.code.renamed[it.index()] = variable;
                }
                _ => {
                    let copy = self.copy(phi.node, variable, input)?;
                    self.last[from].push(copy);
                }
            }
        }
        Ok(())
    }

    /// Whether the instruction that defines `input`, which comes by the edge `from`-`to`, can write
    /// directly to `variable`. The previous value of `variable` is last read at `free_from`.
    fn can_define(
        &self,
        input: VirtualRegister,
        variable: VirtualRegister,
        (from, to): (usize, usize),
        free_from: Position,
    ) -> bool {
        let code = &*self.code;
        let (life, ty) = (&self.lives[input.index()], code.pool.register_type(input));
        let (block, index) = life.definition;
        let definition = &code.blocks[block][index];
        let Opcode::Target(id) = definition.opcode else {
            return false;
        };
        let described = &code.description[id];
        // An instruction that expands to a sequence may write its result before it has read all its
        // inputs.
        let is_one_step = described.cost == 1 && described.effects == Effects::Pure;
        let is_as_wide = code.uniform[input.index()] == code.uniform[variable.index()];
        is_one_step
            && code.pool.results(definition).len() == 1
            && ty != Type::I1
            && ty == code.pool.register_type(variable)
            && (is_as_wide || life.uses == 1)
            && !life.is_shared
            && code.renamed[input.index()] == input
            && block == from
            && free_from <= life.definition
            // After the loop, a lane's variable is what it last computed for the back edge.
            && (life.last_use.0 == from || from >= to)
    }

    /// Copies each non-uniform `i1` that is live out of a loop. Otherwise the lanes that keep
    /// iterating could overwrite it for the lanes that have left.
    fn keep_flags_of_leavers(&mut self) -> Result<(), Error> {
        let mut around = Vec::new();
        for (block, latch) in latches(self.code.function).into_iter().enumerate() {
            around.pop_if(|latch| *latch < block);
            around.extend(latch);
            let Some(&latch) = around.last() else {
                continue;
            };
            for mut instruction in std::mem::take(&mut self.code.blocks[block]) {
                let mut copies = Vec::new();
                for index in 0..self.code.pool.results(&instruction).len() {
                    if let Operand::Virtual(kept) = self.code.pool.results(&instruction)[index]
                        && self.code.pool.register_type(kept) == Type::I1
                        && !is(&instruction, Op::PHI)
                        && !self.code.uniform[kept.index()]
                        && self.lives[kept.index()].last_use.0 > latch
                    {
                        let mut results = self.code.pool.results(&instruction).to_vec();
                        let inputs = self.code.pool.inputs(&instruction).to_vec();
                        results[index] = Operand::Virtual(self.code.new_register(Type::I1, false));
                        instruction = self.code.new_instruction(instruction, &results, &inputs);
                        copies.push(self.copy(instruction.node, kept, results[index])?);
                    }
                }
                self.code.blocks[block].push(instruction);
                self.code.blocks[block].append(&mut copies);
            }
        }
        Ok(())
    }

    fn copy(
        &mut self,
        node: NodeId,
        to: VirtualRegister,
        from: Operand,
    ) -> Result<MachineInstruction, Error> {
        let ty = self.code.pool.register_type(to);
        let Some(id) = self.move_of(ty) else {
            let message = format!("removing a phi needs an instruction that only copies {ty}");
            return Err(Error::at(self.code.function, node, message));
        };
        let head = MachineInstruction::new(Opcode::Target(id), node);
        Ok((self.code).new_instruction(head, &[Operand::Virtual(to)], &[from]))
    }

    fn move_of(&mut self, ty: Type) -> Option<InstructionId> {
        let (description, processor) = (self.code.description, self.code.processor);
        let known = self.moves.iter().find(|it| it.0 == ty);
        known.map(|it| it.1).or_else(|| {
            let ids = (0..description.instructions.len()).map(InstructionId::new);
            let mut moves = ids.filter(|it| is_move(description, *it, ty));
            let found = moves.find(|it| description[*it].processors.contains(&processor));
            found.inspect(|id| self.moves.push((ty, *id)))
        })
    }
}
