//! A selected function as printers and the simulator take it.

use alloc::vec::Vec;

use crate::code::{MachineFunction, MachineInstruction, Opcode};
use crate::description::{Description, ProcessorId, RegisterId};
use crate::ir::{Function, Op};
use crate::layout::{CallSite, Layout};

/// Selected code with all that gives it meaning, as printers and the simulator take it.
#[derive(Clone, Copy, Debug)]
pub struct Selected<'a> {
    pub description: &'a Description,
    pub processor: ProcessorId,
    /// The function that `code` was selected from, after legalization.
    pub function: &'a Function,
    pub code: &'a MachineFunction,
    pub layout: &'a Layout,
}

impl<'a> Selected<'a> {
    /// This function, and then its [subroutines](Layout::subroutines).
    pub fn with_subroutines(self) -> impl Iterator<Item = Selected<'a>> + Clone {
        let subroutines = self.layout.subroutines.iter().map(move |it| Selected {
            function: &it.function,
            code: &it.code,
            layout: &it.layout,
            ..self
        });
        [self].into_iter().chain(subroutines)
    }

    /// The call that an instruction starts, makes or ends.
    pub fn call_site(&self, instruction: &MachineInstruction) -> Option<&'a CallSite> {
        let node = self.function.node_list().get(instruction.node.index())?;
        self.layout.call_at(self.description, node)
    }

    /// Like [`Self::call_site`], for only the instruction that transfers control.
    pub fn call(&self, instruction: &MachineInstruction) -> Option<&'a CallSite> {
        let control = self.description.machine.control?;
        let performs = |op| self.performs(instruction, op);
        (self.call_site(instruction))
            .filter(|_| performs(control.call_direct) || performs(control.call_indirect))
    }

    fn performs(&self, instruction: &MachineInstruction, op: Op) -> bool {
        match instruction.opcode {
            Opcode::Target(id) => self.description[id].performs(op),
            Opcode::Generic(own) => own == op,
        }
    }

    /// The physical registers that an instruction reads without naming them, and those that it
    /// writes so. For a call or a `ret`, they include the arguments and the results.
    pub fn implicit_operands(
        &self,
        instruction: &MachineInstruction,
    ) -> (Vec<RegisterId>, Vec<RegisterId>) {
        let (mut uses, mut defs) = (Vec::new(), Vec::new());
        if let Opcode::Target(id) = instruction.opcode {
            let constraints = &self.description[id].constraints;
            (uses, defs) = (constraints.uses.clone(), constraints.defs.clone());
        }
        if let Some(call) = self.call(instruction) {
            uses.extend(call.arguments.registers());
            defs.extend(call.results.registers());
        } else if let Some(results) = &self.layout.results
            && self.performs(instruction, Op::RET)
        {
            uses.extend(results.registers());
        }
        (uses, defs)
    }
}
