//! All that an emitter needs to know besides the instructions. Templates and `--emit json` show
//! the same facts.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_runtime::description::{Description, ProcessorId, RegisterId};
use dagsel_runtime::ir::{
    FunctionKind, Global, GlobalKind, Linkage, Module, Op, ParameterKind, ShaderStage, SlotId,
    Space,
};
use dagsel_runtime::layout::{CallSite, Passing, Place};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected};

use super::assembly;
use super::fact::{Fact, record};

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub description: &'a Description,
    pub processor: ProcessorId,
    pub module: &'a Module,
}

impl<'a> Facts<'a> {
    /// The target, the variables, and the functions that are called but not among `functions`.
    pub fn file(self, functions: &[Selected<'a>]) -> Fact<'a> {
        let globals = self
            .globals(functions)
            .into_iter()
            .map(|it| &self.module.globals[it]);
        let (addressed, variables): (Vec<_>, Vec<_>) =
            globals.partition(|it| it.kind == GlobalKind::Function);
        let calls = functions.iter().flat_map(|it| &it.layout.calls);
        let called = calls.filter_map(|it| Some((it.callee.as_deref()?, Some(it))));
        let addressed = addressed.iter().map(|it| (it.name.as_str(), None));
        let mut externals = BTreeMap::from_iter(addressed.chain(called));
        for selected in functions {
            externals.remove(selected.function.signature.name.as_str());
        }
        let weak = (self.module.globals.iter()).filter(|it| it.linkage == Linkage::Weak);
        let weak = BTreeSet::from_iter(weak.map(|it| it.name.as_str()));
        let external = |(name, call): (&'a str, Option<&CallSite>)| {
            let linkage = match weak.contains(name) {
                true => Linkage::Weak,
                false => Linkage::Public,
            };
            let prototype =
                self.prototype(call.map(|it| &it.arguments), call.map(|it| &it.results));
            prototype.with(record! { name: name, linkage: linkage.name() })
        };
        record! {
            target: self.description.target.as_str(),
            cpu: self.description[self.processor].name.as_str(),
            globals: Fact::from_iter(variables.into_iter().map(|it| self.global(it))),
            externals: Fact::from_iter(externals.into_iter().map(external)),
        }
    }

    /// The registers that hold the arguments and the results of a function.
    pub fn prototype(self, arguments: Option<&Passing>, results: Option<&Passing>) -> Fact<'a> {
        let [(arguments, _), (returns, size)] = [arguments, results].map(|passing| {
            let (mut list, mut end) = (Vec::new(), 0u32);
            for location in passing.iter().flat_map(|it| &it.locations) {
                let (Place::Register(register), size) =
                    (location.place, location.ty.size_in_bytes())
                else {
                    continue;
                };
                let (name, offset) = (
                    self.description[register].asm_name(),
                    end.next_multiple_of(size.max(1)),
                );
                list.push(
                    record! { number: list.len(), register: name, bits: 8 * size, offset: offset },
                );
                end = offset + size;
            }
            (Fact::List(list), end)
        });
        record! { arguments: arguments, returns: returns, returns_size: size }
    }

    /// Those that the code reaches, and on a target with calls those that other modules can. Unless
    /// pointers form a cycle, each comes after those that it points to.
    fn globals(self, functions: &[Selected]) -> Vec<usize> {
        let (globals, mut pending) = (&self.module.globals, Vec::new());
        if self.description.machine.has_calls(self.processor) {
            let is_exported = |it: &Global| {
                it.linkage != Linkage::Internal
                    && matches!(it.kind, GlobalKind::Variable | GlobalKind::Constant)
            };
            pending.extend((0..globals.len()).filter(|it| is_exported(&globals[*it])));
        }
        for Selected { code, .. } in functions.iter().filter(|_| !globals.is_empty()) {
            for operand in code.instructions().iter().flat_map(|it| code.inputs(it)) {
                if let Operand::Global(global) = operand {
                    pending.push(global.index());
                }
            }
        }
        let roots = BTreeSet::from_iter(pending).into_iter().rev();
        let mut pending = Vec::from_iter(roots.map(|it| (it, false)));
        let (mut seen, mut used) = (BTreeSet::new(), Vec::new());
        while let Some((index, is_ready)) = pending.pop() {
            if is_ready {
                used.push(index);
            } else if seen.insert(index) {
                let targets = globals[index].relocations.iter().rev();
                pending.push((index, true));
                pending.extend(targets.map(|it| (it.target.index(), false)));
            }
        }
        used
    }

    pub fn address_space(self, space: Space) -> Option<u32> {
        self.description
            .machine
            .memory(self.processor, space)?
            .number
    }

    fn global(self, global: &'a Global) -> Fact<'a> {
        let kind = match global.kind {
            GlobalKind::Variable if global.space.is_read_only() => GlobalKind::Constant,
            kind => kind,
        };
        record! {
            name: global.name.as_str(),
            kind: kind.name(),
            linkage: global.linkage.name(),
            space: global.space.to_string(),
            address_space: self.address_space(global.space),
            size: global.size,
            align: global.align.max(1),
            data: (kind != GlobalKind::External).then(|| self.data(global)),
        }
    }

    /// The runs of bytes, and the pointers between them. Each has all the keys.
    fn data(self, global: &Global) -> Fact<'a> {
        let piece = |size: u64| {
            let none = || Fact::Absent;
            record! { size: size, bytes: none(), zeros: none(), symbol: none(), addend: none() }
        };
        // The zeros past the data may be gigabytes, so they are only counted.
        let run = |start: u64, end: u64| {
            let stored = [start.min(end), end].map(|at| at.min(global.data.len() as u64) as usize);
            let bytes = &global.data[stored[0]..stored[1]];
            let zeros = end.saturating_sub(start) - bytes.len() as u64;
            let digits = bytes.iter().flat_map(|it| [it >> 4, it & 15]);
            let digits = String::from_iter(digits.filter_map(|it| char::from_digit(it.into(), 16)));
            let pieces = [
                (!bytes.is_empty())
                    .then(|| piece(bytes.len() as u64).with(record! { bytes: digits })),
                (zeros > 0).then(|| piece(zeros).with(record! { zeros: zeros })),
            ];
            pieces.into_iter().flatten()
        };
        let mut relocations = global.relocations.clone();
        relocations.sort_by_key(|relocation| relocation.offset);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for relocation in relocations {
            let (at, size) = (relocation.offset, u64::from(relocation.ty.size_in_bytes()));
            let byte = |index: u64| global.data.get((at + index) as usize).copied().unwrap_or(0);
            let addend = (0..size)
                .rev()
                .fold(0, |all, index| all << 8 | u128::from(byte(index)));
            let target = &self.module.globals[relocation.target.index()];
            let pointer = piece(size).with(record! {
                symbol: target.name.as_str(),
                addend: relocation.ty.signed(addend) as i64,
                kind: target.kind.name(),
                bits: 8 * size,
                address_space: self.address_space(target.space),
            });
            pieces.extend(run(done, at).chain([pointer]));
            done = at + size;
        }
        pieces.extend(run(done, global.size));
        Fact::List(pieces)
    }

    /// `number` counts the functions of the file.
    pub fn function(self, number: usize, selected: &Selected<'a>) -> Fact<'a> {
        let Selected {
            function,
            code,
            layout,
            ..
        } = *selected;
        let (signature, machine) = (&function.signature, &self.description.machine);
        let parameters = signature.parameters.iter().enumerate().map(|(number, it)| {
            let address = layout.parameters.get(number).copied();
            let pointee = match it.kind {
                ParameterKind::Pointer(space) => Some(space),
                _ => None,
            };
            record! {
                number: number,
                name: it.name.as_str(),
                size: it.size,
                align: it.align,
                address: address,
                is_pointer: pointee.is_some(),
                pointee_align: it.pointee_align,
                address_space: pointee.and_then(|it| self.address_space(it)),
            }
        });
        let is_table = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::BR_TABLE);
        let jump_tables = code.instructions().iter().filter(is_table).map(|table| {
            let entries = code.inputs(table).iter().filter_map(|it| match it {
                Operand::Block(block) => Some(block.0),
                _ => None,
            });
            record! { number: function[table.node].payload, entries: Fact::from_iter(entries) }
        });
        let used = used_slots(selected);
        let slots = |is_incoming: bool| {
            let ids = used
                .iter()
                .filter(|it| is_incoming == (layout.incoming == Some(**it)));
            Fact::from_iter(ids.map(|id| {
                let slot = function.slots[id.index()];
                record! { number: id.0, size: slot.size.max(1), align: slot.align }
            }))
        };
        let frame_start = layout.frame.addresses.first().map(|(_, address)| *address);
        let bounds = signature.bounds.iter().map(|(bound, values)| {
            let total = values.iter().fold(1u64, |all, it| all.saturating_mul((*it).into()));
            record! { name: bound.name(), values: Fact::from_iter(values.iter().copied()), total: total }
        });
        let convention = machine.convention(self.processor, signature.kind);
        record! {
            name: signature.name.as_str(),
            function_number: number,
            kind: kind_name(signature.kind),
            linkage: signature.linkage.name(),
            convention: convention.map(|it| it.name.as_str()),
            parameters: Fact::from_iter(parameters),
            bounds: Fact::from_iter(bounds),
            implicit_args: layout.implicit_args,
            local_size: layout.local.size,
            frame_start: frame_start,
            frame_size: frame_start.map(|_| layout.frame.size),
            slots: slots(false),
            incoming: slots(true),
            has_calls: !layout.calls.is_empty(),
            register_count: code.register_count(),
            live_ins: Fact::from_iter(self.live_ins(selected)),
            jump_tables: Fact::from_iter(jump_tables),
            assembly: Fact::from_iter(layout.assembly.iter().map(assembly::statement)),
        }
    }

    /// Each register that has a value on entry, and the virtual register that copies it.
    fn live_ins(self, selected: &Selected) -> impl Iterator<Item = Fact<'a>> {
        let code = selected.code;
        let is_copy = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::COPY);
        let is_live_in = move |register: RegisterId| {
            self.description[register].is_live_in
                || (selected
                    .layout
                    .arguments
                    .iter()
                    .flat_map(Passing::registers))
                .any(|it| it == register)
        };
        let has_calls = !selected.layout.calls.is_empty();
        let entry = (code.instructions().iter())
            .take_while(move |it| !has_calls || selected.call_site(it).is_none());
        entry
            .filter(is_copy)
            .filter_map(move |copy| match *code.operands(copy) {
                [Operand::Virtual(copy), Operand::Physical(register)] if is_live_in(register) => {
                    Some(record! { register: self.description[register].asm_name(), copy: copy.0 })
                }
                _ => None,
            })
    }
}

/// The stack slots that the code names, in order.
fn used_slots(Selected { function, code, .. }: &Selected) -> Vec<SlotId> {
    if function.slots.is_empty() {
        return Vec::new();
    }
    let mut is_used = vec![false; function.slots.len()];
    for instruction in code.instructions() {
        for operand in code.inputs(instruction) {
            if let Operand::Slot(slot) = operand {
                is_used[slot.index()] = true;
            }
        }
    }
    let ids = (0..is_used.len()).filter(|it| is_used[*it]);
    ids.map(SlotId::new).collect()
}

fn kind_name(kind: FunctionKind) -> &'static str {
    match kind {
        FunctionKind::Plain => "function",
        FunctionKind::Subroutine => "subroutine",
        FunctionKind::Kernel => "kernel",
        FunctionKind::Shader(ShaderStage::Vertex) => "vertex",
        FunctionKind::Shader(ShaderStage::Geometry) => "geometry",
        FunctionKind::Shader(ShaderStage::Pixel) => "pixel",
        FunctionKind::Shader(ShaderStage::Compute) => "compute",
    }
}
