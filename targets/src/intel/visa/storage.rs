//! The variables of a kernel, and where in them the lanes of each register lie.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::ops::Index;

use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::VirtualRegister;

use super::payload::Input;
use super::statement::{Element, Region};

dagsel_runtime::dense_id! {
    /// A variable of a kernel.
    VariableId
}

/// What storage depends on.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub simd: u32,
    /// The bytes of a hardware register.
    pub register: u32,
    pub has_qwords: bool,
}

impl Shape {
    /// The most lanes of one statement: as many dwords as two registers have.
    pub fn most_lanes(self) -> u32 {
        self.simd.min(self.register / 2)
    }

    /// The bytes from one component of a message to the next.
    pub fn component(self, lanes: u32) -> u32 {
        (4 * lanes).max(self.register)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    General { bytes: u32 },
    Flag,
    Address,
    Surface,
    Sampler,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// What the dispatcher puts there.
    pub input: Option<Input>,
    /// Whether it is a register of the selected code, which must be written before it is read.
    pub is_virtual: bool,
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

    /// A component of a vector, or a dword of a qword.
    pub fn part(self, index: u32, shape: Shape) -> Option<Place> {
        let (count, distance) = match self.components {
            1 => (self.size / 4, 4),
            count => (count, shape.component(shape.most_lanes())),
        };
        (index < count).then(|| Place {
            offset: self.offset + index * distance,
            size: 4,
            components: 1,
            ..self
        })
    }

    /// The region that starts with a lane.
    pub fn region(self, lane: u32, element: Element, shape: Shape) -> Region {
        let run = shape.most_lanes();
        let other_components = lane / run * (self.interleaved - 1) * shape.component(run);
        Region {
            variable: self.variable,
            element,
            offset: self.offset + lane * self.stride + other_components,
            stride: self.stride,
        }
    }
}

/// A name for a general variable from some byte on, as a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    pub variable: VariableId,
    pub element: Element,
    pub offset: u32,
}

impl Alias {
    pub fn of(region: Region) -> Alias {
        Alias {
            variable: region.variable,
            element: region.element,
            offset: 0,
        }
    }
}

#[derive(Debug)]
pub struct Storage {
    pub shape: Shape,
    pub variables: Vec<Variable>,
    pub places: Vec<Option<Place>>,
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
    pub fn new(shape: Shape, registers: usize) -> Storage {
        Storage {
            shape,
            variables: Vec::new(),
            places: vec![None; registers],
            shared: HashMap::new(),
        }
    }

    fn add(&mut self, name: String, kind: Kind) -> VariableId {
        self.variables.push(Variable {
            name,
            kind,
            input: None,
            is_virtual: false,
        });
        VariableId::new(self.variables.len() - 1)
    }

    pub fn temporary(&mut self, kind: Kind) -> VariableId {
        self.add(format!("tmp{}", self.variables.len()), kind)
    }

    pub fn input(&mut self, input: Input) -> Place {
        let (name, size) = (input.name(), input.size());
        let bytes = input.bytes(self.shape);
        let variable = self.shared.get(&name).copied().unwrap_or_else(|| {
            let variable = self.add(name.clone(), Kind::General { bytes });
            self.variables[variable.index()].input = Some(input);
            self.shared.insert(name, variable);
            variable
        });
        Place::new(variable, size, !input.is_per_lane())
    }

    /// The place of a register, which gets a variable when it is first named.
    pub fn register(&mut self, register: VirtualRegister, ty: Type, is_uniform: bool) -> Place {
        if let Some(place) = self.places[register.index()] {
            return place;
        }
        let (shape, size) = (self.shape, (ty.width() / 8).max(4));
        let bytes = match ty.lanes() {
            1 if is_uniform => size,
            1 => size * shape.simd,
            count => count * shape.simd / shape.most_lanes() * shape.component(shape.most_lanes()),
        };
        let variable = match ty {
            Type::I1 => self.add(format!("flag{}", register.0), Kind::Flag),
            _ => self.add(format!("reg{}", register.0), Kind::General { bytes }),
        };
        self.variables[variable.index()].is_virtual = true;
        *self.places[register.index()].insert(Place {
            interleaved: ty.lanes(),
            components: ty.lanes(),
            ..Place::new(variable, size, is_uniform)
        })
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
        for (
            index,
            Variable {
                name, kind, input, ..
            },
        ) in self.variables.iter().enumerate()
        {
            let (class, count) = match *kind {
                Kind::General { bytes } => ("G type=ud", bytes / 4),
                Kind::Flag => ("P", self.shape.simd),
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
            let header = (*input == Some(Input::Header)).then_some(" alias=<%r0, 0>");
            let _ = writeln!(out, " align={align}{}", header.unwrap_or_default());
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
