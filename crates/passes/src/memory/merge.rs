//! Merges loads of consecutive words into loads of vectors, which share the work for one address.
//!
//! The loads must be near each other in one block, with no write between them.

use dagsel_runtime::ir::{Effects, Flags, Function, NodeId, Op, Space, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Place, plain_access, signed};
use crate::Settings;
use crate::bits::Bits;
use crate::rebuild::Rebuild;
use crate::settings::WORD;

/// A word is not loaded more nodes than this before its time.
const REACH: u32 = 96;

/// An address is taken apart down to this depth.
const MOST_STEPS: u32 = 6;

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

/// The vector that a load becomes a lane of.
#[derive(Clone, Copy)]
struct Lane {
    /// The load of lane 0.
    first: NodeId,
    ty: Type,
    number: u32,
}

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let (uses, mut lanes) = (old.live_uses(), FxHashMap::default());
    let mut loads = Vec::<Load>::new();
    for node in old.nodes() {
        let is_far = loads.first().is_some_and(|it| node.0 - it.node.0 > REACH);
        if (old[node].effects == Effects::Ordered || is_far) && !loads.is_empty() {
            group(old, &mut loads, settings, &mut lanes);
        }
        if old[node].op == Op::LOAD
            && uses[node.index()] > 0
            && let Some((address, Type::I32 | Type::F32)) = plain_access(old, node)
        {
            loads.push(Load::new(old, node, address));
        }
    }
    let mut vectors = FxHashMap::default();
    let replace = |walk: &mut Rebuild, node| {
        let Lane { first, ty, number } = *lanes.get(&node)?;
        let vector = *vectors.entry(first).or_insert_with(|| {
            let own = Place {
                address: walk.operand(node, 0),
                access: old[first].access(),
            };
            let back = u64::from(WORD * number).wrapping_neg();
            let address = own.at(&mut walk.new, back).address;
            Place { address, ..own }.load(&mut walk.new, ty)
        });
        let word = walk.new.lane(vector, number);
        Some(walk.new.slice(&[word], 0, old[node].ty))
    };
    (!lanes.is_empty()).then(|| Rebuild::new(old).map(replace))
}

/// Empties `loads`, and notes those that one access of the target can replace.
fn group(old: &Function, loads: &mut Vec<Load>, settings: &Settings, lanes: &mut FxHashMap<NodeId, Lane>) {
    loads.sort_unstable();
    let follows = |a: &Load, b: &Load| (a.space, &a.terms, a.offset.wrapping_add(WORD.into())) == (b.space, &b.terms, b.offset);
    for mut run in loads.chunk_by(follows) {
        while let [first, _, ..] = run {
            let (node, size) = (&old[first.node], u64::from(WORD) * run.len() as u64);
            let ty = settings.access_type(first.space, size, node.access().align(), node.ty);
            let count = if ty.width() == 8 * WORD { ty.lanes() } else { 1 };
            for (number, load) in (0..count).zip(run).filter(|_| count > 1) {
                lanes.insert(load.node, Lane { first: first.node, ty, number });
            }
            run = &run[count as usize..];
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
        load.offset = signed(load.offset as u64, function[address].ty);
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
            Some(if extension == Op::SEXT { signed(bits, node.ty) as u64 } else { bits })
        };
        let parts: &[Term] = match (node.op, function.operands(id)) {
            _ if let Some(bits) = constant(id) => {
                self.offset = self.offset.wrapping_add(bits.wrapping_mul(factor) as i64);
                &[]
            }
            _ if steps == 0 => return self.terms.push((id, extension, factor)),
            (Op::ADD, &[a, b]) if is_exact => &[(a, extension, factor), (b, extension, factor)],
            (Op::OR, &[a, b]) if node.flags.contains(Flags::DISJOINT) => &[(a, extension, factor), (b, extension, factor)],
            (Op::MUL, &[a, b]) if is_exact && let Some(by) = constant(b) => &[(a, extension, factor.wrapping_mul(by))],
            (Op::SHL, &[a, b]) if is_exact && let Some(by @ ..64) = function.constant(b) => &[(a, extension, factor << by)],
            (Op::SEXT | Op::ZEXT, &[a]) if extension == Op::ADD => &[(a, node.op, factor)],
            _ => return self.terms.push((id, extension, factor)),
        };
        (parts.iter()).for_each(|part| self.add(function, *part, steps - 1));
    }
}

