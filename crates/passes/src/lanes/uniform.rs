//! Finds the uniform registers of selected code, which hold the same value in all lanes.
//!
//! The analysis runs on the instructions rather than on the DAG, because the two can disagree in
//! either direction. For example, a rule may compute a uniform node with an instruction that has no
//! scalar form.

use std::borrow::Cow;
use std::ops::Range;

use dagsel_runtime::analysis::uniformity::{self, Flow, Role, role_of_operation};
use dagsel_runtime::description::{Description, InstructionId, Semantics};
use dagsel_runtime::ir::{BlockId, Function, Op, OpClass, Space, Spaces};
use dagsel_runtime::machine::{self, MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashMap;

use super::code;
use crate::Settings;

/// For each register of `code`, which is in SSA form, whether it is uniform.
pub fn registers(settings: &Settings, function: &Function, code: &MachineFunction) -> Vec<bool> {
    let mut flow = Instructions {
        description: &settings.description,
        uniform_spaces: settings.uniform_spaces,
        function,
        code,
        definitions: vec![0; code.register_count()],
        steps: Vec::with_capacity(code.instructions().len()),
    };
    let mut kinds = FxHashMap::default();
    for (step, instruction) in code.instructions().iter().enumerate() {
        let opcode = instruction.opcode;
        let (role, irregular) = *kinds.entry(opcode).or_insert_with(|| flow.kind(opcode));
        let operands = match irregular {
            None => Cow::Borrowed(code.inputs(instruction)),
            Some(id) => Cow::Owned(flow.deciding_operands(id, instruction)),
        };
        let mut varies = operands.iter().any(|it| flow.is_varying_leaf(*it));
        for register in machine::registers(code.results(instruction)) {
            flow.definitions[register.index()] = step;
            // Unless it is loaded, a vector is for a message, which has room for every lane.
            varies |= role != Role::Agrees && code.register_type(register).is_vector();
        }
        (flow.steps).push((if varies { Role::Varies } else { role }, operands));
    }
    let uniform = uniformity::analyse(&flow);
    flow.definitions.iter().map(|step| uniform[*step]).collect()
}

/// The role of an instruction, a register or a declared operation with these semantics.
pub fn role_in(description: &Description, semantics: Option<&Semantics>) -> Role {
    role_with_loads(description, semantics, Spaces::NONE)
}

/// A load from one of the `uniform` spaces gives all lanes the same value for the same address.
fn role_with_loads(
    description: &Description,
    semantics: Option<&Semantics>,
    uniform: Spaces,
) -> Role {
    let Some(semantics) = semantics else {
        return Role::Varies;
    };
    let mut role = Role::Follows;
    for (_, term) in semantics.terms.iter() {
        let own = match term.kind {
            TermKind::Operation(op, qualifiers) if op.accesses_memory() => {
                let spaces = qualifiers.spaces;
                let is_listed = spaces != Spaces::NONE && spaces.0 & !uniform.0 == 0;
                match op.class() {
                    _ if spaces.iter().eq([Space::PARAM]) => Role::Follows,
                    OpClass::Load if is_listed => Role::Agrees,
                    _ => Role::Varies,
                }
            }
            TermKind::Operation(op, _) => match op.declared_index() {
                Some(index) => role_in(
                    description,
                    description.operations[index].semantics.as_ref(),
                ),
                None => role_of_operation(op),
            },
            TermKind::Instruction(_) | TermKind::Register(_) | TermKind::Rust(_) => Role::Varies,
            _ => Role::Follows,
        };
        match own {
            Role::Follows => {}
            Role::Agrees => role = Role::Agrees,
            _ => return Role::Varies,
        }
    }
    role
}

struct Instructions<'a> {
    description: &'a Description,
    uniform_spaces: Spaces,
    function: &'a Function,
    code: &'a MachineFunction,
    /// For each register, the instruction that defines it.
    definitions: Vec<usize>,
    /// For each instruction, its role and the operands that decide whether its result is uniform.
    steps: Vec<(Role, Cow<'a, [Operand]>)>,
}

impl Instructions<'_> {
    /// The role of an opcode, and its instruction unless exactly the stored inputs decide whether a
    /// result is uniform.
    fn kind(&self, opcode: Opcode) -> (Role, Option<InstructionId>) {
        let is_kernel = self.function.signature.is_kernel();
        match opcode {
            Opcode::Generic(Op::ARG) if !is_kernel => (Role::Varies, None),
            Opcode::Generic(op) => (role_of_operation(op), None),
            Opcode::Target(id) => {
                let mut defaults = self.description.fields(id).filter_map(|it| it.default);
                let is_irregular = defaults.any(|it| !matches!(it, Operand::Immediate(_)))
                    || self.offered_input(id).is_some();
                let semantics = self.description[id].semantics.as_ref();
                let role = role_with_loads(self.description, semantics, self.uniform_spaces);
                (role, is_irregular.then_some(id))
            }
        }
    }

    /// The inputs that decide whether an instruction's result is uniform. That excludes the data
    /// operand of a cross-lane operation: a broadcast is uniform even if its data is not.
    fn deciding_operands(
        &self,
        id: InstructionId,
        instruction: &MachineInstruction,
    ) -> Vec<Operand> {
        let (declared, offered) = (&self.description[id], self.offered_input(id));
        let owners = declared.inputs.iter().enumerate();
        let owners = owners.flat_map(|(n, it)| self.description.spread(it).iter().map(move |_| n));
        let operands = self.description.operands(self.code, instruction);
        let inputs = operands.into_iter().skip(declared.outputs.len());
        let deciding = owners
            .zip(inputs)
            .filter(|(owner, _)| Some(*owner) != offered);
        deciding.map(|(_, operand)| operand).collect()
    }

    fn offered_input(&self, id: InstructionId) -> Option<usize> {
        let terms = &self.description[id].semantics.as_ref()?.terms;
        let is_exchange =
            |kind| matches!(kind, TermKind::Operation(op, _) if op.class() == OpClass::SubGroup);
        let (_, exchange) = terms.iter().find(|(_, term)| is_exchange(term.kind))?;
        let offered = *exchange.operands.first()?;
        let uses = terms.iter().flat_map(|(_, term)| &term.operands);
        match terms[offered].kind {
            TermKind::Variable(input) if uses.filter(|it| **it == offered).count() == 1 => {
                Some(input as usize)
            }
            _ => None,
        }
    }

    fn is_varying_leaf(&self, operand: Operand) -> bool {
        match operand {
            Operand::Slot(_) => true,
            Operand::Physical(register) => {
                role_in(
                    self.description,
                    self.description[register].semantics.as_ref(),
                ) != Role::Follows
            }
            _ => false,
        }
    }
}

impl Flow for Instructions<'_> {
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        self.code.blocks().map(|it| self.code.block_range(it))
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        Function::successors(self.function, BlockId::new(block)).map(BlockId::index)
    }

    fn role(&self, step: usize) -> Role {
        self.steps[step].0
    }

    fn is_branch(&self, step: usize) -> bool {
        code::is_branch(self.code, &self.code.instructions()[step])
    }

    fn inputs(&self, step: usize) -> impl Iterator<Item = usize> {
        machine::registers(&self.steps[step].1).map(|it| self.definitions[it.index()])
    }
}
