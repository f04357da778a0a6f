//! Lowers calls that stay calls: to the file's own functions, and to unknown ones.

use dagsel_runtime::ir::{self, Access, NewNode, NodeId, Op, Prototype, Space, StackSlot, Type};

use super::context::{Callee, other_convention_error};
use super::function::{Called, Lowering, Parts};
use super::mangling;
use crate::ast::{
    Assembly, Block, ByValue, Call, Definition, Function, Instruction, ItemId, Memory, Opcode,
    Operand, Operation,
};
use crate::types::TypeId;
use crate::{Result, error};

impl Lowering<'_> {
    pub fn call(&mut self, item: ItemId, details: &Call, call: &Operation) -> Result<Parts> {
        let arguments = details.arguments;
        let callee = &self.context.unit.items[item.index()];
        let fault = match self.context.callees[item.index()] {
            Callee::Known(_) if !mangling::fits(&callee.name, self.layouts, call) => {
                "is called with other types than its name says; compile for a GPU, whose calls keep them"
            }
            Callee::Known(meaning) => match self.known_call((item, meaning), arguments, call)? {
                Some(parts) if self.has_type(&parts, call)? => return Ok(parts),
                _ => "does not have the types that it is called with",
            },
            Callee::Defined(Ok(function)) if !fits(function, call) => {
                "does not have the types that it is called with"
            }
            Callee::Defined(_) | Callee::External => {
                self.context
                    .check_linkable(item, details.prefix.other_convention)?;
                return self.plain_call(Some(item), Prototype::PLAIN, details, call);
            }
            Callee::NoFunction => {
                self.tables.unknown_calls.insert(call.span, item);
                match callee.definition {
                    Definition::Missing => "is not declared",
                    Definition::Alias => "is an alias, which is not supported",
                    _ => "is not a function",
                }
            }
        };
        Err(error(format!("`@{}` {fault}", callee.name), call.span))
    }

    pub fn indirect_call(&mut self, details: &Call, call: &Operation) -> Result<Parts> {
        match details.prefix.other_convention {
            _ if !self.context.is_linked => Err(error(
                "only calls of a function by its name are supported",
                call.operands[0].span,
            )),
            Some(span) => Err(other_convention_error(span)),
            None => {
                let prototype = Prototype {
                    is_indirect: true,
                    ..Prototype::PLAIN
                };
                self.plain_call(None, prototype, details, call)
            }
        }
    }

    pub fn assembly(&mut self, it: &Assembly, details: &Call, call: &Operation) -> Result<Parts> {
        let assembly = Some(ir::Assembly {
            text: it.text.into(),
            constraints: it.constraints.into(),
            is_volatile: it.is_volatile,
        });
        let prototype = Prototype {
            assembly,
            ..Prototype::PLAIN
        };
        self.plain_call(None, prototype, details, call)
    }

    /// Whether a block ends in the call of an undefined function that never returns.
    pub fn ends_in_abort(&self, block: &Block) -> bool {
        let [.., call, last] = block.instructions else {
            return false;
        };
        matches!(last.operation.opcode, Opcode::Terminator(Op::UNREACHABLE))
            && self.external_callee(&call.operation).is_some()
    }

    /// Where the instructions start that follow a block's last call but one, if the block aborts on
    /// a GPU that has calls. There, the addresses that a panic passes would be left undefined.
    pub fn start_of_abort(&self, block: &Block) -> Option<usize> {
        (self.context.is_linked_gpu && self.ends_in_abort(block)).then_some(())?;
        let is_call = |it: &&Instruction| match it.operation.opcode {
            Opcode::Call(item, _) => {
                !matches!(self.context.callees[item.index()], Callee::Known(_))
            }
            ref opcode => matches!(opcode, Opcode::IndirectCall(_) | Opcode::Assembly(..)),
        };
        let before = &block.instructions[..block.instructions.len() - 2];
        Some(before.iter().rposition(is_call).map_or(0, |it| it + 1))
    }

    /// Whether an operation only prepares a call that never returns. Such a
    /// call becomes a trap, so it needs neither its arguments nor what is put on the stack for it.
    /// The arguments of a panic, for one, hold the addresses of functions.
    pub fn prepares_abort(&mut self, operation: &Operation) -> Result<bool> {
        if let Some(item) = self.external_callee(operation)
            && operation.ty == TypeId::VOID
        {
            self.call_without_operands(item);
            return Ok(true);
        }
        Ok(matches!(operation.opcode, Opcode::Store(_))
            && self.spaces.of(&operation.operands[1])? == Space::PRIVATE)
    }

    fn external_callee(&self, operation: &Operation) -> Option<ItemId> {
        let Opcode::Call(item, _) = operation.opcode else {
            return None;
        };
        let is_intrinsic = self.context.unit.items[item.index()]
            .name
            .starts_with("llvm.");
        (matches!(self.context.callees[item.index()], Callee::External) && !is_intrinsic)
            .then_some(item)
    }

    fn call_without_operands(&mut self, item: ItemId) {
        let symbol = self.tables.symbol(item);
        self.effect(
            NewNode::new(Op::CALL, Type::VOID).payload(symbol.0.into()),
            &[],
        );
    }

    /// Nothing after a trap runs, though the block need not end there.
    pub fn trap_if(&mut self, condition: NodeId, item: ItemId) -> Parts {
        self.only_if(condition, |this| {
            this.call_without_operands(item);
            this.effect(NewNode::new(Op::UNREACHABLE, Type::VOID), &[])
        })
    }

    fn has_type(&self, parts: &Parts, call: &Operation) -> Result<bool> {
        let wanted = self.layouts.parts(call.ty, call.span)?;
        let found = parts.nodes().iter().map(|node| self.type_of(*node));
        Ok(found.eq(wanted.iter().map(|(_, ty)| *ty)))
    }

    /// Without an `item`, the `prototype` says what is called.
    fn plain_call(
        &mut self,
        item: Option<ItemId>,
        mut prototype: Prototype,
        details: &Call,
        call: &Operation,
    ) -> Result<Parts> {
        if self.context.is_linked && details.is_must_tail {
            return Err(error("`musttail` is not supported", call.span));
        }
        // Its symbol must be declared weak, as that of a function whose address is taken is.
        if let Some(item) = item
            && self.context.is_weak_declaration(item)
        {
            self.tables.globals.declare(self.context, item, call.span)?;
        }
        let (callee, arguments) = call.operands.split_at(usize::from(prototype.is_indirect));
        let mut operands = self.nodes(callee)?;
        prototype.result_extension = details.prefix.result_extension;
        let mut starts = Vec::new();
        for (operand, argument) in arguments.iter().zip(details.arguments) {
            let start = (operands.len() - callee.len()) as u32;
            starts.push(start);
            self.context.check_passing(item, *argument, operand.span)?;
            prototype
                .extensions
                .extend(argument.extension.map(|op| (start, op)));
            match argument.by_value {
                Some(by_value) if by_value.is_copied => {
                    operands.push(self.copy(operand, by_value)?)
                }
                _ => {
                    self.layouts.check_passable(operand.ty, operand.span)?;
                    operands.extend_from_slice(self.parts(operand)?.nodes())
                }
            }
        }
        let all = (operands.len() - callee.len()) as u32;
        prototype.fixed_arguments = details
            .fixed_arguments
            .map(|it| starts.get(it).copied().unwrap_or(all));
        let results = self.layouts.passed_parts(call.ty, call.span)?;
        if results.len() > 1 {
            prototype.results = results.iter().map(|(_, ty)| *ty).collect();
        }
        let ty = results.first().map_or(Type::VOID, |(_, ty)| *ty);
        // Only a calling convention reads the prototype of a function.
        let symbol = self.tables.symbol_with(
            item.map_or(Called::Nothing, Called::Item),
            if self.context.is_linked || prototype.assembly.is_some() {
                prototype
            } else {
                Prototype::PLAIN
            },
        );
        let first = self.builder.add(
            NewNode::new(Op::CALL, ty).payload(symbol.0.into()),
            &operands,
        );
        let result = |((_, ty), index)| match index {
            0 => first,
            _ => self
                .builder
                .add(NewNode::new(Op::RESULT, ty).payload(index), &[first]),
        };
        Ok(results.into_iter().zip(0..).map(result).collect())
    }

    /// The address of a new copy of a `byval` argument, which the callee is free to change.
    fn copy(&mut self, pointer: &Operand, by_value: ByValue) -> Result<NodeId> {
        let layout = self.layouts.of(by_value.ty, pointer.span)?;
        let slot = StackSlot {
            size: layout.size,
            align: by_value.align.unwrap_or(layout.align),
        };
        let (source, from) = self.access(pointer, Memory::default(), slot.align)?;
        let ty = self.type_of(source);
        let (copy, size) = (
            self.slot_address(slot, ty),
            self.builder.constant(ty, slot.size.into()),
        );
        let payload = Access::copy_payload(Access::new(Space::PRIVATE, slot.align), from);
        self.effect(
            NewNode::new(Op::MEMCPY, Type::VOID).payload(payload),
            &[copy, source, size],
        );
        Ok(copy)
    }
}

fn fits(function: &Function, call: &Operation) -> bool {
    let parameters = function.parameters.iter().map(|parameter| parameter.ty);
    function.result == call.ty && parameters.eq(call.operands.iter().map(|operand| operand.ty))
}
