//! Merges loads of consecutive words into loads of vectors, which share the work for one address.
//!
//! The loads must be near each other in one block, with no write between them.

use dagsel_runtime::ir::{Effects, Function, NodeId, Op, Space, Type};
use rustc_hash::FxHashMap;

use super::{Place, base_and_offset, plain_access};
use crate::Settings;
use crate::bits::Bits;
use crate::rebuild::Rebuild;
use crate::settings::WORD;

/// A word is not loaded more nodes than this before its time.
const REACH: u32 = 96;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    space: Space,
    base: NodeId,
    offset: u64,
    node: NodeId,
}

/// The vector that a load becomes a lane of.
#[derive(Clone, Copy)]
struct Lane {
    first: Load,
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
            let ((base, offset), space) = (base_and_offset(old, address), old[node].access().space);
            loads.push(Load {
                space,
                base,
                offset,
                node,
            });
        }
    }
    let mut vectors = FxHashMap::default();
    let replace = |walk: &mut Rebuild, node| {
        let Lane { first, ty, number } = *lanes.get(&node)?;
        let vector = *vectors.entry(first.node).or_insert_with(|| {
            let base = Place {
                address: walk.value(first.base),
                access: old[first.node].access(),
            };
            let address = base.at(&mut walk.new, first.offset).address;
            Place { address, ..base }.load(&mut walk.new, ty)
        });
        let word = walk.new.lane(vector, number);
        Some(walk.new.slice(&[word], 0, old[node].ty))
    };
    (!lanes.is_empty()).then(|| Rebuild::new(old).map(replace))
}

/// Empties `loads`, and notes those that one access of the target can replace.
fn group(old: &Function, loads: &mut Vec<Load>, settings: &Settings, lanes: &mut FxHashMap<NodeId, Lane>) {
    loads.sort_unstable();
    let follows = |a: &Load, b: &Load| (a.space, a.base, a.offset.wrapping_add(WORD.into())) == (b.space, b.base, b.offset);
    for mut run in loads.chunk_by(follows) {
        while let [first, _, ..] = *run {
            let (node, size) = (&old[first.node], u64::from(WORD) * run.len() as u64);
            let ty = settings.access_type(first.space, size, node.access().align(), node.ty);
            let count = if ty.width() == 8 * WORD { ty.lanes() } else { 1 };
            for (number, load) in (0..count).zip(run).filter(|_| count > 1) {
                lanes.insert(load.node, Lane { first, ty, number });
            }
            run = &run[count as usize..];
        }
    }
    loads.clear();
}
