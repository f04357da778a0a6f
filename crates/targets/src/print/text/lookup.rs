//! Resolves the name in a placeholder, and computes the built-in names.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_runtime::description::InstructionId;
use dagsel_runtime::ir::{BlockId, Cfg, Effects, OpClass};
use dagsel_runtime::machine::{Opcode, Selected, VirtualRegister};
use dagsel_runtime::template::{self, NamedOperand, Placeholder};

use super::line::{Line, memory_node};
use super::scope::{Found, Scope};
use super::stencil::returns_registers;
use super::writer::{Fallible, FieldInFunction, Writer, can_name_value};
use crate::print::assembly;
use crate::print::fact::{Fact, record};

impl<'a> Writer<'a> {
    pub fn find<'s>(
        &'s self,
        placeholder: &Placeholder<'a>,
        scope: &'s Scope<'s, 'a>,
    ) -> Fallible<Found<'s, 'a>> {
        let name = placeholder.name;
        if let Some(operand) = placeholder.operand {
            return Ok(Found::Operand(operand));
        }
        if can_name_value(name) {
            if let Some(line) = scope.line.filter(|_| !matches!(name, "number" | "class")) {
                line.has_looked_around.set(true);
                if let Some(found) = self.of_line(line, placeholder)? {
                    return Ok(found);
                }
            }
            if let Some(found) = scope.find(name) {
                return Ok(found);
            }
        }
        if let Some(template) = self.templates.get(name) {
            if template.can_be_hidden {
                scope.mark_unique();
            }
            return template.pieces().map(Found::Template);
        }
        scope.mark_unique();
        let computed = match name {
            "lines" if scope.line.is_none() => return Ok(Found::Lines),
            "style" => return Ok(Found::Text("")),
            "uses" => self.uses(placeholder.style, scope),
            "registers" => self.registers(scope),
            "successors" => self.successors(scope),
            "initializer" => initializer(scope),
            "arguments" | "returns" | "returns_size" => self.of_prototype(name, scope),
            _ => None,
        };
        (computed.map(Found::Computed)).ok_or_else(|| format!("nothing is named `{name}` here"))
    }

    fn function(&self, scope: &Scope<'_, 'a>) -> Option<&'a Selected<'a>> {
        self.functions.get(scope.index("function_number").ok()?)
    }

    fn of_prototype(&self, name: &str, scope: &Scope<'_, 'a>) -> Option<Fact<'a>> {
        let layout = self.function(scope)?.layout;
        let prototype = (self.facts).prototype(layout.arguments.as_ref(), layout.results.as_ref());
        prototype.get(name).cloned()
    }

    fn successors(&self, scope: &Scope<'_, 'a>) -> Option<Fact<'a>> {
        let function = self.function(scope)?.function;
        let block = BlockId::new(scope.index("block_number").ok()?);
        let successors = BTreeSet::from_iter(function.successors(block).map(|it| it.0));
        Some(Fact::from_iter(successors))
    }

    /// The virtual registers of the function, for a syntax that declares them.
    fn registers(&self, scope: &Scope<'_, 'a>) -> Option<Fact<'a>> {
        let code = self.function(scope)?.code;
        let registers = (0..code.register_count()).map(VirtualRegister::new);
        let class = |it| (code.register_class(it)).map(|it| self.facts.description[it].asm_name());
        Some(
            registers
                .map(|it| record! { number: it.0, class: class(it) })
                .collect(),
        )
    }

    fn of_line<'s>(
        &'s self,
        line: &'s Line<'s, 'a>,
        placeholder: &Placeholder,
    ) -> Fallible<Option<Found<'s, 'a>>> {
        let (description, selected) = (self.facts.description, line.selected);
        let described = || line.shape.map(|it| &description[it.id]);
        let call = || line.call_site();
        let explicit = || {
            let all = line.operands.len();
            let Some(described) = described() else {
                let results = selected.code.results(line.instruction).len();
                return (0..results, results..all);
            };
            let (results, constraints) = (described.outputs.len(), &described.constraints);
            let inputs = results..all - constraints.implicit_inputs;
            (0..results - constraints.implicit_outputs, inputs)
        };
        Ok(Some(match placeholder.name {
            "results" => Found::Operands(explicit().0, false),
            "operands" => Found::Operands(explicit().1, true),
            "fields" => Found::Operands(explicit().1, false),
            "mnemonic" => Found::Text(described().map_or("", |it| &it.mnemonic)),
            "format" => Found::Template(match line.shape.and_then(|it| it.template.as_ref()) {
                Some(own) => own,
                None => self.templates["Operands"].pieces()?,
            }),
            "implicit" => Found::Computed(self.implicit(line)),
            "access" => Found::Computed(self.access(line).into()),
            "memory" => Found::Computed(self.memory(line).into()),
            "callee" => Found::Text(call().and_then(|it| it.callee.as_deref()).unwrap_or("")),
            "call" => {
                let prototype =
                    call().map(|it| self.facts.prototype(Some(&it.arguments), Some(&it.results)));
                Found::Computed(prototype.into())
            }
            "parameter" => Found::Computed(self.parameter(line, placeholder.style)?),
            "assembly" => {
                line.mark_unique();
                let field = self.field(line, placeholder.style, "assembly")?.1;
                let number = line.operands[field].as_number() as usize;
                let statement = selected.layout.assembly.get(number);
                Found::Computed(
                    statement
                        .map(assembly::statement)
                        .ok_or("there is no such statement")?,
                )
            }
            "first" => Found::First,
            "last" => Found::Computed(self.is_last(line, placeholder.style)?.into()),
            _ => return Ok(None),
        }))
    }

    fn implicit(&self, line: &Line) -> Fact<'a> {
        let (uses, defs) = line.selected.implicit_operands(line.instruction);
        if line.call_site().is_some() || !uses.is_empty() && returns_registers(line.selected) {
            line.mark_unique();
        }
        let all =
            (defs.into_iter().map(|it| (it, true))).chain(uses.into_iter().map(|it| (it, false)));
        let description = self.facts.description;
        Fact::from_iter(
            all.map(
                |(it, is_def)| record! { register: description[it].asm_name(), is_def: is_def },
            ),
        )
    }

    /// What a plain load reads. LLVM keeps an access without this in order with all others.
    fn access(&self, line: &Line) -> Option<Fact<'a>> {
        (self.facts.description[line.shape?.id].effects == Effects::Reads).then_some(())?;
        let load = memory_node(line.selected, line.instruction)
            .filter(|it| it.op.class() == OpClass::Load && it.effects != Effects::Ordered)?;
        let (access, bytes) = (load.access(), load.op.access_size(load.ty));
        Some(record! {
            bits: 8 * bytes,
            align: access.align(),
            is_misaligned: access.align() < bytes.into(),
            is_invariant: access.space.is_read_only(),
            address_space: self.facts.address_space(access.space)?,
        })
    }

    /// What the input asks of the access, the fence or the barrier that a line was selected for.
    fn memory(&self, line: &Line) -> Option<Fact<'a>> {
        let node = memory_node(line.selected, line.instruction)?;
        let (access, is_access) = (node.access(), node.op.address_index().is_some());
        let is_atomic = access.atomic || !matches!(node.op.class(), OpClass::Load | OpClass::Store);
        let [ordering, scope] = (access.consistency.names()).map(|it| is_atomic.then_some(it));
        Some(record! {
            ordering: ordering,
            scope: scope,
            is_volatile: is_access && access.volatile,
            is_invariant: is_access && access.is_plain() && access.space.is_read_only(),
            align: is_access.then(|| access.align()),
            address_space: self.facts.address_space(access.space).filter(|_| is_access),
        })
    }

    /// Whether the function has an instruction with this record name.
    fn uses(&self, name: &str, scope: &Scope<'_, 'a>) -> Option<Fact<'a>> {
        let mut instructions = self.function(scope)?.code.instructions().iter();
        let is_named = |opcode| self.facts.description.opcode_name(opcode) == name;
        Some(instructions.any(|it| is_named(it.opcode)).into())
    }

    /// The position of the plain operand `name`, which `user` asks about.
    fn field(&self, line: &Line, name: &str, user: &str) -> Fallible<(InstructionId, usize)> {
        let named = |id| Some((id, template::operand(self.facts.description, id, name)?));
        match line.shape.and_then(|it| named(it.id)) {
            Some((id, NamedOperand::Field(field))) => Ok((id, field)),
            _ => Err(format!(
                "`{user}` needs an operand, and none is named `{name}`"
            )),
        }
    }

    /// The kernel parameter that has the address in the operand `name`, and the offset in it.
    fn parameter(&self, line: &Line, name: &str) -> Fallible<Fact<'a>> {
        line.mark_unique();
        let address = line.operands[self.field(line, name, "parameter")?.1].as_number();
        let starts = &line.selected.layout.parameters;
        let number = starts.partition_point(|it| u64::from(*it) <= address);
        let number = number
            .checked_sub(1)
            .ok_or("no parameter has this address")?;
        Ok(record! { number: number, offset: address - u64::from(starts[number]) })
    }

    /// Whether no instruction like this one, with the same operand `name`, can follow it.
    fn is_last(&self, line: &Line, name: &str) -> Fallible<bool> {
        line.mark_unique();
        let (description, Selected { function, code, .. }) =
            (self.facts.description, *line.selected);
        let (id, field) = self.field(line, name, "last")?;
        let mut known = self.last.borrow_mut();
        let places = known
            .entry(FieldInFunction {
                code: std::ptr::from_ref(code),
                instruction: id,
                field,
            })
            .or_insert_with(|| {
                let mut last_in_block = BTreeMap::new();
                for block in code.blocks() {
                    for (index, it) in code
                        .block(block)
                        .iter()
                        .enumerate()
                        .filter(|it| it.1.opcode == Opcode::Target(id))
                    {
                        last_in_block.insert(
                            (block, description.operands(code, it)[field].as_number()),
                            index,
                        );
                    }
                }
                let (cfg, mut followed) = (Cfg::new(function), BTreeSet::new());
                let mut pending = Vec::from_iter(last_in_block.keys().copied());
                while let Some((block, value)) = pending.pop() {
                    let earlier = cfg.predecessors(block).iter().map(|it| (*it, value));
                    pending.extend(earlier.filter(|it| followed.insert(*it)));
                }
                let last = last_in_block
                    .into_iter()
                    .filter(|(key, _)| !followed.contains(key));
                last.map(|((block, _), index)| (block, index)).collect()
            });
        Ok(places.contains(&line.position))
    }
}

/// The data of a variable, without the zeros at its end.
fn initializer<'s>(scope: &'s Scope<'s, '_>) -> Option<Fact<'s>> {
    let mut pieces = match scope.find("data")? {
        Found::Fact(Fact::List(pieces)) => pieces.clone(),
        _ => Vec::new(),
    };
    pieces.pop_if(|it| it.get("zeros").is_some_and(Fact::is_true));
    Some(Fact::List(pieces))
}
