//! One line of vISA: text, with typed operands where its format had placeholders.

use std::fmt::Write;

use dagsel_runtime::ir::{BlockId, NodeId};

use super::region::{Alias, Element, Region, VariableId};
use super::shape::Shape;
use super::storage::{Place, Storage};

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

    /// The statements that copy a value, under the mask unless `to` is uniform.
    pub fn copy_value(to: Place, from: Place, shape: Shape) -> Vec<Statement> {
        let runs = match to.stride {
            0 => vec![Exec::SCALAR],
            _ => Exec::runs(shape.simd, shape.most_lanes(), true),
        };
        let parts = std::iter::zip(to.movable_parts(shape), from.movable_parts(shape));
        let copies = parts.flat_map(|((element, to), (_, from))| {
            runs.iter().map(move |exec| {
                let [to, from] = [to, from].map(|it| it.region(exec.first, element, shape));
                Statement::copy(*exec, to, from)
            })
        });
        copies.collect()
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

/// The statements of a block, each with the node that it is for.
pub type Block = Vec<(NodeId, Statement)>;
