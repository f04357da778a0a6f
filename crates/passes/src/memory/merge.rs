//! Merges loads of consecutive words into loads of vectors, which share the work for one address.
//!
//! The loads must be near each other in one block, with no write between them.

use dagsel_runtime::ir::{Effects, Flags, Function, NodeId, Op, Space, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Place, plain_access};
use crate::Settings;
use crate::bits::Bits;
use crate::rebuild::Rebuild;

/// A word is not loaded more nodes than this before its time.
const REACH: u32 = 96;

const MOST_LOADS: usize = 8;

/// An address is taken apart down to this depth.
const MOST_STEPS: u32 = 8;

/// A value, the extension that it goes through or else `add`, and a factor.
type Term = (NodeId, Op, u64);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    space: Space,
    /// The address is the sum of these and of the offset.
    terms: SmallVec<[Term; 3]>,
    offset: i64,
    node: NodeId,
}

/// The vector that a load becomes a part of.
#[derive(Clone, Copy)]
struct Part {
    /// The load of lane 0.
    first: NodeId,
    ty: Type,
    /// In bytes.
    offset: u32,
}

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let (uses, mut parts) = (old.live_uses(), FxHashMap::default());
    let mut loads = Vec::<Load>::new();
    for node in old.nodes() {
        let is_far = loads.first().is_some_and(|it| node.0 - it.node.0 > REACH);
        if (old[node].effects == Effects::Ordered || is_far) && !loads.is_empty() {
            group(old, &mut loads, settings, &mut parts);
        }
        if old[node].op == Op::LOAD
            && uses[node.index()] > 0
            && let Some((address, Type::I32 | Type::F32 | Type::I64)) = plain_access(old, node)
            && settings.merged_spaces.contains(old[node].access().space)
        {
            loads.push(Load::new(old, node, address));
        }
    }
    let mut vectors = FxHashMap::default();
    let replace = |walk: &mut Rebuild, node| {
        let Part { first, ty, offset } = *parts.get(&node)?;
        let vector = *vectors.entry(first).or_insert_with(|| {
            let own = Place {
                address: walk.operand(node, 0),
                access: old[first].access(),
            };
            let back = u64::from(offset).wrapping_neg();
            let address = own.at(&mut walk.new, back).address;
            Place { address, ..own }.load(&mut walk.new, ty)
        });
        let words = walk.new.lanes(vector);
        Some(walk.new.slice(&words, 8 * offset, old[node].ty))
    };
    (!parts.is_empty()).then(|| Rebuild::new(old).map(replace))
}

/// Empties `loads`, and notes those that one access of the target can replace.
fn group(
    old: &Function,
    loads: &mut Vec<Load>,
    settings: &Settings,
    parts: &mut FxHashMap<NodeId, Part>,
) {
    loads.sort_unstable();
    let size = |it: &Load| old[it.node].ty.size_in_bytes();
    let follows = |a: &Load, b: &Load| {
        (a.space, &a.terms, a.offset.wrapping_add(size(a).into())) == (b.space, &b.terms, b.offset)
    };
    for mut run in loads.chunk_by(follows) {
        while let [first, _, ..] = run {
            let (node, offset) = (&old[first.node], |it: &Load| {
                it.offset.wrapping_sub(first.offset) as u32
            });
            let word = if node.ty == Type::F32 {
                Type::F32
            } else {
                Type::I32
            };
            let fitting = |count: usize| {
                let bytes = offset(&run[count - 1]) + size(&run[count - 1]);
                let ty =
                    settings.access_type(first.space, bytes.into(), node.access().align(), word);
                (ty.size_in_bytes() == bytes).then_some((count, ty))
            };
            let found = (2..=run.len().min(MOST_LOADS)).rev().find_map(fitting);
            let (taken, rest) = run.split_at(found.map_or(1, |it| it.0));
            for (load, (_, ty)) in taken.iter().zip(found.iter().cycle()) {
                parts.insert(
                    load.node,
                    Part {
                        first: first.node,
                        ty: *ty,
                        offset: offset(load),
                    },
                );
            }
            run = rest;
        }
    }
    loads.clear();
}

impl Load {
    fn new(function: &Function, node: NodeId, address: NodeId) -> Load {
        let mut load = Load {
            space: function[node].access().space,
            terms: SmallVec::new(),
            offset: 0,
            node,
        };
        load.add(function, (address, Op::ADD, 1), MOST_STEPS);
        load.terms.sort_unstable();
        load.offset = function[address].ty.signed(load.offset as u128) as i64;
        load
    }

    /// Arithmetic within an extension can be taken apart only if it does not wrap. If it did, the
    /// address would be poison.
    fn add(&mut self, function: &Function, (id, extension, factor): Term, steps: u32) {
        let node = &function[id];
        let is_exact = match extension {
            Op::SEXT => node.flags.contains(Flags::NSW),
            Op::ZEXT => node.flags.contains(Flags::NUW),
            _ => true,
        };
        let constant = |id: NodeId| {
            let bits = function.constant(id)?;
            Some(if extension == Op::SEXT {
                node.ty.signed(bits.into()) as u64
            } else {
                bits
            })
        };
        let parts: &[Term] = match (node.op, function.operands(id)) {
            _ if let Some(bits) = constant(id) => {
                self.offset = self.offset.wrapping_add(bits.wrapping_mul(factor) as i64);
                &[]
            }
            _ if steps == 0 => return self.terms.push((id, extension, factor)),
            (Op::ADD, &[a, b]) if is_exact => &[(a, extension, factor), (b, extension, factor)],
            (Op::OR, &[a, b]) if node.flags.contains(Flags::DISJOINT) => {
                &[(a, extension, factor), (b, extension, factor)]
            }
            (Op::MUL, &[a, b]) if is_exact && let Some(by) = constant(b) => {
                &[(a, extension, factor.wrapping_mul(by))]
            }
            (Op::SHL, &[a, b]) if is_exact && let Some(by @ ..64) = function.constant(b) => {
                &[(a, extension, factor << by)]
            }
            (Op::SEXT | Op::ZEXT | Op::TRUNC, &[a]) if extension == Op::ADD => {
                let address = function.operands(self.node)[0];
                let is_narrow = function[a].ty.width() < function[address].ty.width();
                &[(a, if is_narrow { node.op } else { Op::ADD }, factor)]
            }
            _ => return self.terms.push((id, extension, factor)),
        };
        (parts.iter()).for_each(|part| self.add(function, *part, steps - 1));
    }
}
