//! The variables of a kernel, and where in them the lanes of each register lie.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::ops::Index;

use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::{MachineFunction, Operand, VirtualRegister};

use super::input::Input;
use super::region::{Alias, Element, Region, VariableId};
use super::shape::{CACHE_LANES, Shape};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The selected code, which must write it before it reads it.
    Register,
    /// The printer, for the statements of one instruction.
    Temporary,
    Input(Input),
    /// A result of a function that is no kernel.
    Output,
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
            1 => (self.size / element.bytes, element.bytes, element.bytes),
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
    pub places: Vec<Option<Place>>,
    /// The input that has all arguments, unless each eight bytes are a variable that can die early.
    pub whole_arguments: Option<Input>,
    /// The variables that a kernel has one of.
    shared: HashMap<String, VariableId>,
}

impl Index<VariableId> for Storage {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }
}

impl Storage {
    pub fn new(shape: Shape, registers: usize, whole_arguments: Option<Input>) -> Storage {
        Storage {
            shape,
            variables: Vec::new(),
            places: vec![None; registers],
            whole_arguments,
            shared: HashMap::new(),
        }
    }

    fn add(&mut self, name: String, kind: Kind) -> VariableId {
        self.variables.push(Variable {
            name,
            kind,
            origin: Origin::Temporary,
        });
        VariableId::new(self.variables.len() - 1)
    }

    pub fn temporary_name(&self) -> String {
        format!("tmp{}", self.variables.len())
    }

    pub fn temporary(&mut self, kind: Kind) -> VariableId {
        self.add(self.temporary_name(), kind)
    }

    /// The kernel's one variable of this kind. A message has a byte for the number of its surface and
    /// of its sampler, so there is no room for one for each.
    pub fn only(&mut self, name: &str, kind: Kind) -> VariableId {
        self.shared.get(name).copied().unwrap_or_else(|| {
            let variable = self.add(format!("the_{name}"), kind);
            self.shared.insert(name.into(), variable);
            variable
        })
    }

    pub fn input(&mut self, input: Input) -> Place {
        let (name, size) = (input.name(), input.size());
        let bytes = input.bytes(self.shape);
        let variable = self.shared.get(&name).copied().unwrap_or_else(|| {
            let variable = self.add(name.clone(), Kind::General { bytes });
            self.variables[variable.index()].origin = Origin::Input(input);
            self.shared.insert(name, variable);
            variable
        });
        Place::new(variable, size, !input.is_per_lane())
    }

    /// A new variable for a value of `ty`.
    pub fn value(&mut self, name: String, ty: Type, is_uniform: bool) -> Place {
        let (shape, size) = (self.shape, (ty.width() / 8).max(4));
        let bytes = match ty.lanes() {
            1 if is_uniform => size,
            1 => size * shape.simd,
            count => count * shape.simd / shape.most_lanes() * shape.component(size),
        };
        let kind = match ty {
            Type::I1 => Kind::Flag,
            _ => Kind::General { bytes },
        };
        Place {
            interleaved: ty.lanes(),
            components: ty.lanes(),
            ..Place::new(self.add(name, kind), size, is_uniform)
        }
    }

    /// The place of a register, which gets a variable when it is first named.
    pub fn register(&mut self, code: &MachineFunction, register: VirtualRegister) -> Place {
        if let Some(place) = self.places[register.index()] {
            return place;
        }
        let ty = code.register_type(register);
        let name = format!(
            "{}{}",
            if ty == Type::I1 { "flag" } else { "reg" },
            register.0
        );
        let place = self.value(name, ty, code.is_uniform(Operand::Virtual(register)));
        self.variables[place.variable.index()].origin = Origin::Register;
        *self.places[register.index()].insert(place)
    }

    pub fn name(&self, alias: Alias) -> String {
        let (name, element) = (&self[alias.variable].name, alias.element.name);
        match alias.offset {
            0 if alias.element == Element::UD => name.clone(),
            0 => format!("{name}_{element}"),
            offset => format!("{name}_{element}_{offset}"),
        }
    }

    /// Writes a `.decl` for each variable, and for the other names that statements give it.
    pub fn declare(&self, aliases: impl Iterator<Item = Alias>, out: &mut String) {
        let mut aliases = BTreeSet::from_iter(aliases).into_iter().peekable();
        for (index, Variable { name, kind, origin }) in self.variables.iter().enumerate() {
            let (class, count) = match *kind {
                Kind::General { bytes } => ("G type=ud", bytes / 4),
                Kind::Flag => ("P", self.shape.simd),
                Kind::CacheMask => ("P", CACHE_LANES),
                Kind::Address => ("A", self.shape.simd.min(16)),
                Kind::Surface => ("T", 1),
                Kind::Sampler => ("S", 1),
            };
            let _ = write!(out, ".decl {name} v_type={class} num_elts={count}");
            let Kind::General { bytes } = *kind else {
                out.push('\n');
                continue;
            };
            let align = match bytes {
                4 => "dword",
                8 => "qword",
                _ => "GRF",
            };
            let rest = match origin {
                Origin::Input(Input::Header) => " alias=<%r0, 0>",
                Origin::Output => " attrs={Output}",
                _ => "",
            };
            let _ = writeln!(out, " align={align}{rest}");
            while let Some(alias) = aliases.next_if(|it| it.variable.index() == index) {
                let (own, element, offset) = (self.name(alias), alias.element, alias.offset);
                if own != *name {
                    let count = (bytes - offset) / element.bytes;
                    let _ = writeln!(
                        out,
                        ".decl {own} v_type=G type={} num_elts={count} align={align} alias=<{name}, {offset}>",
                        element.name
                    );
                }
            }
        }
    }
}
