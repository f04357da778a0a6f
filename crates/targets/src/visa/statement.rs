//! One line of vISA: text, with typed operands where its format had placeholders.

use dagsel_runtime::ir::BlockId;

use super::region::{Alias, Element, Region, VariableId};
use super::storage::Storage;
use super::text::{Hex, put};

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

    pub const fn masked(count: u32) -> Exec {
        Exec {
            is_masked: true,
            ..Exec::unmasked(count)
        }
    }

    /// All of `simd` lanes, `count` at a time.
    pub fn runs(simd: u32, count: u32, is_masked: bool) -> impl Iterator<Item = Exec> + Clone {
        let run = move |first| Exec {
            first,
            count,
            is_masked,
        };
        (0..simd).step_by(count as usize).map(run)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Text(&'a str),
    Decimal(u32),
    /// Digits, without a prefix.
    Hex(u64),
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
    /// By its position in the layout of its kernel.
    Subroutine(u32),
}

pub struct Statement<'a> {
    pub pieces: &'a [Piece<'a>],
    pub exec: Option<Exec>,
    pub target: Option<BlockId>,
}

impl<'a> Statement<'a> {
    pub fn new(pieces: &'a [Piece<'a>]) -> Self {
        let exec = pieces.iter().find_map(|piece| match piece {
            Piece::Exec(exec) => Some(*exec),
            _ => None,
        });
        let target = pieces.iter().find_map(|piece| match piece {
            Piece::Label(block) => Some(*block),
            _ => None,
        });
        Statement {
            pieces,
            exec,
            target,
        }
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Source(region) | Piece::Destination(region) => Some(region),
            _ => None,
        })
    }

    /// Each variable that it names, and whether it writes it there.
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, bool)> {
        self.pieces.iter().filter_map(|piece| match *piece {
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

    pub fn write(&self, storage: &mut Storage, out: &mut String) {
        let is_scalar = self.exec.is_some_and(|exec| exec.count == 1);
        for piece in self.pieces {
            match *piece {
                Piece::Text(text) => put!(out, text),
                Piece::Decimal(number) => put!(out, number),
                Piece::Hex(number) => put!(out, Hex(number)),
                Piece::Exec(exec) => {
                    let mask = if exec.is_masked { ", " } else { "_NM, " };
                    put!(out, "(M", 1 + exec.first / 4, mask, exec.count, ")");
                }
                Piece::Source(region) | Piece::Destination(region) => {
                    let (row, bytes) = (storage.shape.register, region.element.bytes());
                    let (offset, stride) = (region.offset, region.stride / bytes);
                    storage.mention(Alias::of(region), out);
                    put!(out, "(", offset / row, ",", offset % row / bytes, ")<");
                    if let Piece::Destination(_) = piece {
                        put!(out, if is_scalar { 1 } else { stride }, ">");
                    } else {
                        let stride = if is_scalar {
                            0
                        } else {
                            stride * region.sharing
                        };
                        put!(out, stride, ";", region.sharing, ",0>");
                    }
                }
                Piece::Immediate(bits, element) => {
                    let bits = bits & (u64::MAX >> (64 - 8 * element.bytes()));
                    put!(out, "0x", Hex(bits), ":", element.name());
                }
                Piece::Payload { alias, .. } => storage.mention(alias, out),
                Piece::Name { variable, .. } => put!(out, storage[variable].name.as_str()),
                Piece::Subroutine(number) => put!(out, "subroutine", number),
                Piece::Label(block) => put!(out, "block", storage.earlier_blocks + block.0),
            }
        }
    }
}
