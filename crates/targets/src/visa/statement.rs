//! One line of vISA: text, with typed operands where its format had placeholders.

use std::fmt::Write;

use dagsel_runtime::ir::BlockId;

use super::storage::{Alias, Storage, VariableId};

/// One of vISA's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Element {
    pub name: &'static str,
    pub bytes: u32,
}

impl Element {
    pub const UD: Element = Element::integer(4, false);
    pub const UQ: Element = Element::integer(8, false);

    /// `bytes` is 1, 2, 4 or 8.
    pub const fn integer(bytes: u32, is_signed: bool) -> Element {
        const NAMES: [[&str; 2]; 4] = [["ub", "b"], ["uw", "w"], ["ud", "d"], ["uq", "q"]];
        let name = NAMES[bytes.ilog2() as usize][is_signed as usize];
        Element { name, bytes }
    }

    pub fn named(name: &str) -> Option<Element> {
        let integers = [1, 2, 4, 8].map(|bytes| [false, true].map(|it| Self::integer(bytes, it)));
        let floats = [("hf", 2), ("f", 4), ("df", 8)].map(|(name, bytes)| Element { name, bytes });
        let mut all = integers.into_iter().flatten().chain(floats);
        all.find(|element| element.name == name)
    }

    pub fn is_float(self) -> bool {
        self.name.ends_with('f')
    }
}

/// The lanes that a statement is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exec {
    pub first: u32,
    pub count: u32,
    pub is_masked: bool,
}

impl Exec {
    pub const SCALAR: Exec = Exec::unmasked(1);

    pub const fn unmasked(count: u32) -> Exec {
        Exec {
            first: 0,
            count,
            is_masked: false,
        }
    }

    /// All of `simd` lanes, `count` at a time.
    pub fn runs(simd: u32, count: u32, is_masked: bool) -> Vec<Exec> {
        let run = |first| Exec {
            first,
            count,
            is_masked,
        };
        (0..simd).step_by(count as usize).map(run).collect()
    }
}

/// An element for each lane of a statement.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub variable: VariableId,
    pub element: Element,
    /// In bytes, as is `stride`.
    pub offset: u32,
    pub stride: u32,
    /// So many lanes in a row share the element of the first.
    pub sharing: u32,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Exec(Exec),
    Source(Region),
    Destination(Region),
    Immediate(u64, Element),
    /// The registers of a message.
    Payload {
        alias: Alias,
        is_written: bool,
    },
    /// A flag, an address, a surface or a sampler.
    Name {
        variable: VariableId,
        is_written: bool,
    },
    Label(BlockId),
}

pub fn text(text: &str) -> Piece {
    Piece::Text(text.into())
}

#[derive(Clone, Debug, Default)]
pub struct Statement(pub Vec<Piece>);

impl Statement {
    /// `head`, and then each operand after a space.
    pub fn spaced(mut head: Vec<Piece>, operands: impl IntoIterator<Item = Piece>) -> Statement {
        head.extend(operands.into_iter().flat_map(|it| [text(" "), it]));
        Statement(head)
    }

    pub fn copy(exec: Exec, to: Region, from: Region) -> Statement {
        let operands = [
            Piece::Exec(exec),
            Piece::Destination(to),
            Piece::Source(from),
        ];
        Statement::spaced(vec![text("mov")], operands)
    }

    /// A copy that the finalizer does not merge with its neighbours.
    pub fn lasting_copy(exec: Exec, to: Region, from: Region) -> Statement {
        let operands = [Piece::Exec(exec), Piece::Destination(to)];
        let sources = [from; 2].map(Piece::Source);
        Statement::spaced(vec![text("or")], operands.into_iter().chain(sources))
    }

    pub fn exec(&self) -> Option<Exec> {
        self.0.iter().find_map(|piece| match piece {
            Piece::Exec(exec) => Some(*exec),
            _ => None,
        })
    }

    pub fn target(&self) -> Option<BlockId> {
        self.0.iter().find_map(|piece| match piece {
            Piece::Label(block) => Some(*block),
            _ => None,
        })
    }

    /// The names by which it reaches general variables.
    pub fn aliases(&self) -> impl Iterator<Item = Alias> {
        self.0.iter().filter_map(|piece| match *piece {
            Piece::Source(region) | Piece::Destination(region) => Some(Alias::of(region)),
            Piece::Payload { alias, .. } => Some(alias),
            _ => None,
        })
    }

    /// Each variable that it names, and whether it writes it there.
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, bool)> {
        self.0.iter().filter_map(|piece| match *piece {
            Piece::Source(region) => Some((region.variable, false)),
            Piece::Destination(region) => Some((region.variable, true)),
            Piece::Payload { alias, is_written } => Some((alias.variable, is_written)),
            Piece::Name {
                variable,
                is_written,
            } => Some((variable, is_written)),
            _ => None,
        })
    }

    pub fn show(&self, storage: &Storage) -> String {
        let is_scalar = self.exec().is_some_and(|exec| exec.count == 1);
        let start = |region: Region| {
            let (name, row) = (storage.name(Alias::of(region)), storage.shape.register);
            let column = region.offset % row / region.element.bytes;
            let stride = region.stride / region.element.bytes;
            (format!("{name}({},{column})", region.offset / row), stride)
        };
        let mut text = String::new();
        for piece in &self.0 {
            let _ = match *piece {
                Piece::Text(ref piece) => write!(text, "{piece}"),
                Piece::Exec(exec) => {
                    let mask = if exec.is_masked { "" } else { "_NM" };
                    write!(text, "(M{}{mask}, {})", 1 + exec.first / 4, exec.count)
                }
                Piece::Source(region) => {
                    let (start, stride) = start(region);
                    let width = region.sharing;
                    let stride = if is_scalar { 0 } else { stride * width };
                    write!(text, "{start}<{stride};{width},0>")
                }
                Piece::Destination(region) => {
                    let (start, stride) = start(region);
                    write!(text, "{start}<{}>", if is_scalar { 1 } else { stride })
                }
                Piece::Immediate(bits, element) => {
                    let bits = bits & (u64::MAX >> (64 - 8 * element.bytes));
                    write!(text, "{bits:#x}:{}", element.name)
                }
                Piece::Payload { alias, .. } => write!(text, "{}", storage.name(alias)),
                Piece::Name { variable, .. } => write!(text, "{}", storage[variable].name),
                Piece::Label(block) => write!(text, "block{}", block.0),
            };
        }
        text
    }
}
