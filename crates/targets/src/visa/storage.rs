//! The variables of a kernel, and where in them the lanes of each register lie.

use std::ops::Index;

use dagsel_runtime::description::{Register, RegisterId};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::{MachineFunction, Operand, VirtualRegister};
use rustc_hash::FxHashMap;

use super::input::Input;
use super::region::{Alias, Element, Region, VariableId};
use super::shape::{CACHE_LANES, Shape};
use super::text::{numbered, put};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    General {
        bytes: u32,
    },
    Flag,
    /// A flag with a bit for each of [`CACHE_LANES`].
    CacheMask,
    Address,
    Surface,
    Sampler,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub origin: Origin,
    /// The other names that statements give it, sorted.
    aliases: Vec<Alias>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The selected code, which must write it before it reads it.
    Register(VirtualRegister),
    /// The printer, for the statements of one instruction.
    Temporary,
    Input(Input),
    /// A result of a function that is no kernel.
    Output,
    /// A register that carries a value into a subroutine, or out of one.
    Passed(RegisterId),
}

/// Where a value is. A vector has runs of [`Shape::most_lanes`] lanes, one for each component in turn.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub variable: VariableId,
    /// In bytes, as are the others. `stride` is from lane to lane, and 0 for a uniform value.
    pub offset: u32,
    pub stride: u32,
    pub size: u32,
    /// How many components the variable has, and how many of them belong to this value.
    pub interleaved: u32,
    pub components: u32,
}

impl Place {
    pub fn new(variable: VariableId, size: u32, is_uniform: bool) -> Place {
        Place {
            variable,
            offset: 0,
            stride: if is_uniform { 0 } else { size },
            size,
            interleaved: 1,
            components: 1,
        }
    }

    /// A component of a vector, or else a piece of each lane that is as long as `element`.
    pub fn part(self, index: u32, element: Element, shape: Shape) -> Option<Place> {
        let (count, distance, size) = match self.components {
            1 => (
                self.size / element.bytes(),
                element.bytes(),
                element.bytes(),
            ),
            count if self.stride == 0 => (count, self.size, self.size),
            count => (count, shape.component(self.size), self.size),
        };
        (index < count).then(|| Place {
            offset: self.offset + index * distance,
            size,
            components: 1,
            ..self
        })
    }

    /// The pieces that one move each can take.
    pub fn movable_parts(self, shape: Shape) -> impl Iterator<Item = (Element, Place)> {
        let element = match self.size {
            8 if shape.has_qwords => Element::UQ,
            _ => Element::UD,
        };
        (0..).map_while(move |index| Some((element, self.part(index, element, shape)?)))
    }

    /// The region that starts with a lane.
    pub fn region(self, lane: u32, element: Element, shape: Shape) -> Region {
        let run = shape.most_lanes();
        let other_components = lane / run * (self.interleaved - 1) * shape.component(self.stride);
        Region {
            variable: self.variable,
            element,
            offset: self.offset + lane * self.stride + other_components,
            stride: self.stride,
            sharing: 1,
        }
    }
}

#[derive(Debug)]
pub struct Storage {
    pub shape: Shape,
    pub variables: Vec<Variable>,
    /// For each register of the function that is being printed.
    pub places: Vec<Option<Place>>,
    /// How many registers and blocks the kernel's earlier functions have, to keep names apart.
    earlier_registers: u32,
    pub earlier_blocks: u32,
    /// The input that has all arguments, unless each eight bytes are a variable that can die early.
    pub whole_arguments: Option<Input>,
    /// The variables that a kernel has one of.
    shared: FxHashMap<(Kind, Origin), VariableId>,
}

impl Index<VariableId> for Storage {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }
}

impl Storage {
    pub fn new(shape: Shape, whole_arguments: Option<Input>) -> Storage {
        Storage {
            shape,
            variables: Vec::new(),
            places: Vec::new(),
            earlier_registers: 0,
            earlier_blocks: 0,
            whole_arguments,
            shared: FxHashMap::default(),
        }
    }

    pub fn start_function(&mut self, code: &MachineFunction) {
        self.earlier_registers += self.places.len() as u32;
        self.places = vec![None; code.register_count()];
        self.variables.reserve(code.register_count());
    }

    fn add(&mut self, kind: Kind, origin: Origin, name: String) -> VariableId {
        self.variables.push(Variable {
            name,
            kind,
            origin,
            aliases: Vec::new(),
        });
        VariableId::new(self.variables.len() - 1)
    }

    pub fn temporary_name(&self) -> String {
        numbered("tmp", self.variables.len() as u32)
    }

    pub fn temporary(&mut self, kind: Kind) -> VariableId {
        self.add(kind, Origin::Temporary, self.temporary_name())
    }

    /// The kernel's one variable of this kind and origin.
    pub fn only(&mut self, kind: Kind, origin: Origin, name: impl Fn() -> String) -> VariableId {
        self.shared
            .get(&(kind, origin))
            .copied()
            .unwrap_or_else(|| {
                let variable = self.add(kind, origin, name());
                self.shared.insert((kind, origin), variable);
                variable
            })
    }

    pub fn input(&mut self, input: Input) -> Place {
        let bytes = input.bytes(self.shape);
        let variable = self.only(Kind::General { bytes }, Origin::Input(input), || {
            input.name()
        });
        Place::new(variable, input.size(), !input.is_per_lane())
    }

    /// The variable of a register in the convention for subroutines.
    pub fn passed(&mut self, id: RegisterId, register: &Register) -> Place {
        let size = register.ty.size_in_bytes().max(4);
        let bytes = size * self.shape.simd;
        let variable = self.only(Kind::General { bytes }, Origin::Passed(id), || {
            numbered("passed", id.0)
        });
        Place::new(variable, size, false)
    }

    /// A new variable for a value of `ty`.
    pub fn value(&mut self, origin: Origin, name: String, ty: Type, is_uniform: bool) -> Place {
        let (shape, size) = (self.shape, (ty.width() / 8).max(4));
        let bytes = match ty.lanes() {
            count if is_uniform => count * size,
            1 => size * shape.simd,
            count => count * shape.simd / shape.most_lanes() * shape.component(size),
        };
        let kind = match ty {
            Type::I1 => Kind::Flag,
            _ => Kind::General { bytes },
        };
        Place {
            interleaved: if is_uniform { 1 } else { ty.lanes() },
            components: ty.lanes(),
            ..Place::new(self.add(kind, origin, name), size, is_uniform)
        }
    }

    /// The place of a register, which gets a variable when it is first named.
    pub fn register(&mut self, code: &MachineFunction, register: VirtualRegister) -> Place {
        self.places[register.index()].unwrap_or_else(|| self.add_register(code, register))
    }

    fn add_register(&mut self, code: &MachineFunction, register: VirtualRegister) -> Place {
        let ty = code.register_type(register);
        let name = numbered(
            if ty == Type::I1 { "flag" } else { "reg" },
            self.earlier_registers + register.0,
        );
        let is_uniform = code.is_uniform(Operand::Virtual(register));
        let place = self.value(Origin::Register(register), name, ty, is_uniform);
        *self.places[register.index()].insert(place)
    }

    /// Writes the name of an alias, which [`Storage::declare`] then declares.
    pub fn mention(&mut self, alias: Alias, out: &mut String) {
        let Variable { name, aliases, .. } = &mut self.variables[alias.variable.index()];
        put!(out, name.as_str());
        if !alias.is_variable() {
            write_suffix(alias, out);
            if !aliases.contains(&alias) {
                aliases.insert(aliases.partition_point(|it| *it < alias), alias);
            }
        }
    }

    /// Writes a `.decl` for each variable, and for the other names that statements give it.
    pub fn declare(&self, out: &mut String) {
        for variable in &self.variables {
            let name = variable.name.as_str();
            let (class, count) = match variable.kind {
                Kind::General { bytes } => ("G type=ud", bytes / 4),
                Kind::Flag => ("P", self.shape.simd),
                Kind::CacheMask => ("P", CACHE_LANES),
                Kind::Address => ("A", self.shape.simd.min(16)),
                Kind::Surface => ("T", 1),
                Kind::Sampler => ("S", 1),
            };
            put!(out, ".decl ", name, " v_type=", class, " num_elts=", count);
            let Kind::General { bytes } = variable.kind else {
                out.push('\n');
                continue;
            };
            let align = match bytes {
                4 => "dword",
                8 => "qword",
                _ => "GRF",
            };
            let rest = match variable.origin {
                Origin::Input(Input::Header) => " alias=<%r0, 0>",
                Origin::Output => " attrs={Output}",
                _ => "",
            };
            put!(out, " align=", align, rest, "\n");
            for alias in &variable.aliases {
                let Alias {
                    element, offset, ..
                } = *alias;
                put!(out, ".decl ", name);
                write_suffix(*alias, out);
                let count = (bytes - offset) / element.bytes();
                put!(out, " v_type=G type=", element.name(), " num_elts=", count);
                put!(out, " align=", align, " alias=<", name, ", ", offset, ">\n");
            }
        }
    }
}

/// Writes what the name of an alias adds to that of its variable.
fn write_suffix(alias: Alias, out: &mut String) {
    put!(out, "_", alias.element.name());
    if alias.offset != 0 {
        put!(out, "_", alias.offset);
    }
}
