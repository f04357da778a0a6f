//! Replaces each phi with a variable that its predecessors assign.
//!
//! A predecessor copies its input to the variable before it branches, and the phi's block copies
//! the variable to the result. That is correct on every edge and under every execution mask. Either
//! copy is coalesced where the live ranges of its two registers clearly do not overlap.
//!
//! Two cases prevent coalescing. The result of a zero-cost instruction may alias its input, so that
//! input keeps its own register. An instruction that computes an `i1` may also write the bits of
//! inactive lanes, so only a copy may overwrite an `i1` that those lanes still need.

use dagsel_runtime::description::{Description, FieldKind, InstructionId, ProcessorId};
use dagsel_runtime::ir::{Effects, Function, NodeId, Op, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, VirtualRegister};
use dagsel_runtime::term::TermKind;

use super::code::{Code, Item, phi_inputs, registers};
use crate::Error;

/// A block, and an index into it. A phi reads its inputs at the end of its predecessors.
type Position = (usize, usize);

const END: usize = usize::MAX;

/// The definition and the uses of a register in the SSA form.
#[derive(Clone, Default)]
struct Life {
    definition: Position,
    uses: Vec<Position>,
    is_shared: bool,
}

struct Removal<'a> {
    function: &'a Function,
    description: &'a Description,
    /// The instructions that only copy a register.
    moves: Vec<InstructionId>,
    lives: Vec<Life>,
    /// For each old register, the variable that takes its place.
    renamed: Vec<Option<VirtualRegister>>,
    /// For each block, the copies to make at its start, and those to make before its branches.
    first: Vec<Vec<Item>>,
    last: Vec<Vec<Item>>,
}

pub fn run(
    code: &mut Code,
    function: &Function,
    description: &Description,
    processor: ProcessorId,
) -> Result<(), Error> {
    if code.blocks.len() == 1 {
        return Ok(());
    }
    let instructions = (0..description.instructions.len()).map(InstructionId::new);
    let moves = instructions.filter(|it| description[*it].processors.contains(&processor));
    let mut removal = Removal {
        function,
        description,
        moves: moves.filter(|it| is_move(description, *it)).collect(),
        lives: lives(code, description),
        renamed: vec![None; code.types.len()],
        first: vec![Vec::new(); code.blocks.len()],
        last: vec![Vec::new(); code.blocks.len()],
    };
    for block in 0..code.blocks.len() {
        let phis = code.blocks[block].iter().take_while(|it| it.is(Op::PHI));
        for phi in phis.cloned().collect::<Vec<_>>() {
            removal.replace(code, block, &phi)?;
        }
    }
    removal.keep_flags_of_leavers(code)?;
    removal.apply(code);
    Ok(())
}

/// Whether an instruction is a plain copy: its semantics is just its one register operand.
fn is_move(description: &Description, id: InstructionId) -> bool {
    let instruction = &description[id];
    let (Some(semantics), [_], [input]) = (
        &instruction.semantics,
        &instruction.outputs[..],
        &instruction.inputs[..],
    ) else {
        return false;
    };
    let mut terms = semantics.terms.iter();
    instruction.cost > 0
        && matches!(input.kind, FieldKind::Register(_))
        && input.kind == instruction.outputs[0].kind
        && terms.all(|(_, term)| term.kind == TermKind::Variable(0))
}

fn lives(code: &Code, description: &Description) -> Vec<Life> {
    let mut lives = vec![Life::default(); code.types.len()];
    for (block, items) in code.blocks.iter().enumerate() {
        for (index, item) in items.iter().enumerate() {
            for result in registers(&item.results) {
                lives[result.index()].definition = (block, index);
            }
            if item.is(Op::PHI) {
                for (input, from) in phi_inputs(item) {
                    if let Operand::Virtual(input) = input {
                        lives[input.index()].uses.push((from, END));
                    }
                }
                continue;
            }
            let index = if item.is_branch() { END } else { index };
            for input in registers(&item.inputs) {
                let life = &mut lives[input.index()];
                life.uses.push((block, index));
                life.is_shared |= item.is_view(description);
            }
        }
    }
    lives
}

impl Removal<'_> {
    fn replace(&mut self, code: &mut Code, block: usize, phi: &Item) -> Result<(), Error> {
        let (node, result) = (phi.head.node, registers(&phi.results).next());
        let result = result.expect("a phi has a result");
        let (ty, life) = (code.types[result.index()], &self.lives[result.index()]);
        // Only a copy on a back edge can overwrite the variable while the phi's result is live.
        let latch = phi_inputs(phi).map(|it| it.1).find(|from| *from >= block);
        let last_use = life.uses.iter().max().copied().unwrap_or_default();
        let variable = if latch.is_none_or(|it| !life.is_shared && last_use < (it, END)) {
            result
        } else {
            let variable = code.new_register(ty, code.uniform[result.index()]);
            let copy = self.copy(node, ty, result, Operand::Virtual(variable))?;
            self.first[block].push(copy);
            variable
        };
        for (input, from) in phi_inputs(phi) {
            let is_read = variable == result && from >= block;
            let free_from = if is_read { last_use } else { (0, 0) };
            match input {
                Operand::Virtual(it) if self.can_define(code, it, variable, from, free_from) => {
                    self.renamed[it.index()] = Some(variable);
                }
                _ => {
                    let copy = self.copy(node, ty, variable, input)?;
                    self.last[from].push(copy);
                }
            }
        }
        Ok(())
    }

    /// Whether the instruction that defines `input`, which comes from the block `from`, can write
    /// directly to `variable`. The previous value of `variable` is last read at `free_from`.
    fn can_define(
        &self,
        code: &Code,
        input: VirtualRegister,
        variable: VirtualRegister,
        from: usize,
        free_from: Position,
    ) -> bool {
        let (life, ty) = (&self.lives[input.index()], code.types[input.index()]);
        let (block, index) = life.definition;
        let definition = &code.blocks[block][index];
        let Opcode::Target(id) = definition.head.opcode else {
            return false;
        };
        let described = &self.description[id];
        // An instruction that expands to a sequence may write its result before it has read all its
        // inputs.
        let is_one_step = described.cost == 1 && described.effects == Effects::Pure;
        let is_as_wide = code.uniform[input.index()] == code.uniform[variable.index()];
        is_one_step
            && definition.results.len() == 1
            && ty != Type::I1
            && ty == code.types[variable.index()]
            && (is_as_wide || life.uses.len() == 1)
            && !life.is_shared
            && self.renamed[input.index()].is_none()
            && block == from
            && free_from <= life.definition
            && life.uses.iter().all(|position| position.0 == from)
    }

    /// Copies each non-uniform `i1` that is live out of a loop. Otherwise the lanes that keep
    /// iterating could overwrite it for the lanes that have left.
    fn keep_flags_of_leavers(&mut self, code: &mut Code) -> Result<(), Error> {
        let mut latches = Vec::new();
        let mut last_blocks = vec![None; code.blocks.len()];
        for block in self.function.blocks() {
            for header in self.function.successors(block).filter(|it| *it <= block) {
                last_blocks[header.index()] = Some(block.index());
            }
        }
        for (block, last_block) in last_blocks.into_iter().enumerate() {
            latches.pop_if(|latch| *latch < block);
            latches.extend(last_block);
            let Some(&latch) = latches.last() else {
                continue;
            };
            let leaves = |life: &Life| life.uses.iter().any(|position| position.0 > latch);
            for mut item in std::mem::take(&mut code.blocks[block]) {
                let (node, mut copies) = (item.head.node, Vec::new());
                let is_phi = item.is(Op::PHI);
                for result in item.results.iter_mut().filter(|_| !is_phi) {
                    if let Operand::Virtual(kept) = *result
                        && code.types[kept.index()] == Type::I1
                        && !code.uniform[kept.index()]
                        && leaves(&self.lives[kept.index()])
                    {
                        *result = Operand::Virtual(code.new_register(Type::I1, false));
                        copies.push(self.copy(node, Type::I1, kept, *result)?);
                    }
                }
                code.blocks[block].push(item);
                code.blocks[block].append(&mut copies);
            }
        }
        Ok(())
    }

    fn copy(
        &self,
        node: NodeId,
        ty: Type,
        to: VirtualRegister,
        from: Operand,
    ) -> Result<Item, Error> {
        let description = self.description;
        let holds = |id: &&InstructionId| match description[**id].inputs[0].kind {
            FieldKind::Register(class) => description[class].types.contains(&ty),
            _ => false,
        };
        let Some(id) = self.moves.iter().find(holds) else {
            let message = format!("removing a phi needs an instruction that only copies {ty}");
            return Err(Error::at(self.function, node, message));
        };
        Ok(Item {
            head: MachineInstruction::new(Opcode::Target(*id), node),
            results: vec![Operand::Virtual(to)],
            inputs: vec![from],
        })
    }

    fn apply(self, code: &mut Code) {
        for ((items, first), last) in code.blocks.iter_mut().zip(self.first).zip(self.last) {
            let phis = items.iter().take_while(|it| it.is(Op::PHI)).count();
            items.splice(..phis, first);
            let branches = items
                .iter()
                .position(Item::is_branch)
                .unwrap_or(items.len());
            items.splice(branches..branches, last);
            for operand in items.iter_mut().flat_map(Item::operands_mut) {
                if let Operand::Virtual(register) = operand
                    && let Some(Some(variable)) = self.renamed.get(register.index())
                {
                    *register = *variable;
                }
            }
        }
    }
}
