//! Writes the instructions of a block, one line each.

use std::cell::Cell;
use std::collections::hash_map::Entry;

use dagsel_passes::Error;
use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::InstructionId;
use dagsel_runtime::ir::{BlockId, Op};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Selected};

use super::line::{Line, Position, Shape};
use super::scope::{Item, Scope};
use super::stencil::{Key, Stencils};
use super::writer::{Fallible, Writer};

impl<'a> Writer<'a> {
    /// Writes the instructions of the block that the scope is in.
    #[inline(never)]
    pub fn lines(&self, scope: &Scope<'_, 'a>, out: &mut String) -> Fallible {
        let (selected, block) = (
            &self.functions[scope.index("function_number")?],
            BlockId::new(scope.index("block_number")?),
        );
        let (mut stencils, mut key) = (self.stencils.borrow_mut(), Key::new());
        for (index, instruction) in selected.code.block(block).iter().enumerate() {
            self.steps.set(0);
            if let Some(stencil) = stencils.get(selected, instruction, &mut key) {
                stencil.write(selected.code.operands(instruction), out);
                continue;
            }
            let written = self.line(selected, (block, index), &mut stencils, scope, out);
            written.inspect_err(|fault| {
                let name = self.facts.description.opcode_name(instruction.opcode);
                let message = format!("cannot write `{name}`: {fault}");
                let error = Error::at(selected.function, instruction.node, message);
                self.failure.replace(Some(error));
            })?;
        }
        Ok(())
    }

    /// Evaluates the templates of an instruction, and adds its stencil. An empty line is left out.
    #[inline(never)]
    fn line(
        &self,
        selected: &Selected,
        position @ (block, index): Position,
        stencils: &mut Stencils,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (code, start) = (selected.code, out.len());
        let instruction = &code.block(block)[index];
        self.holes.borrow_mut().clear();
        let (template, id) = match (instruction.opcode, self.mover(selected, instruction)) {
            (Opcode::Target(id), _) | (_, Some(id)) => ("Line", Some(id)),
            (Opcode::Generic(Op::BR_TABLE), _) => return Ok(()),
            (Opcode::Generic(op), _) => (generic_template(op)?, None),
        };
        let mut shapes = self.shapes.borrow_mut();
        let shape = match id.map(|id| shapes.entry(id)) {
            Some(Entry::Occupied(known)) => Some(&*known.into_mut()),
            Some(Entry::Vacant(new)) => {
                let shape = Shape::new(self.facts.description, *new.key(), self.field)?;
                Some(&*new.insert(shape))
            }
            None => None,
        };
        let filled = shape
            .filter(|it| it.first_default < it.fields.len())
            .map(|shape| {
                let defaults = shape.fields.iter().map(|it| it.default);
                let mut filled = Vec::with_capacity(shape.fields.len());
                filled.extend(code.with_defaults(instruction, defaults));
                filled
            });
        let line = Line {
            selected,
            instruction,
            position,
            shape,
            operands: filled.as_deref().unwrap_or(code.operands(instruction)),
            holes: &self.holes,
            is_unique: Cell::new(false),
            computed_with: Cell::new(0),
            has_looked_around: Cell::new(false),
        };
        let scope = Scope {
            item: Item::Named(&[]),
            line: Some(&line),
            outer: Some(scope),
            depth: scope.depth,
        };
        self.pieces(self.templates[template].pieces()?, &scope, out)?;
        out.truncate(start + out[start..].trim_end().len());
        if out.len() > start {
            out.push('\n');
        }
        stencils.insert(&line, out, start);
        Ok(())
    }

    /// The instruction that a plain copy is written as. MIR keeps copies for the register allocator.
    fn mover(&self, selected: &Selected, copy: &MachineInstruction) -> Option<InstructionId> {
        (copy.opcode == Opcode::Generic(Op::COPY) && !self.keeps_copies).then_some(())?;
        let routes = Routes {
            description: self.facts.description,
            processor: self.facts.processor,
        };
        routes.mover(selected.code, copy)
    }
}

fn generic_template(op: Op) -> Fallible<&'static str> {
    Ok(match op {
        Op::COPY => "Copy",
        Op::PHI => "Phi",
        Op::ARG => "Argument",
        Op::RET => "Return",
        Op::BR => "Branch",
        Op::BRCOND => "BranchIf",
        Op::UNREACHABLE => "Unreachable",
        _ => return Err("it is no instruction".into()),
    })
}
