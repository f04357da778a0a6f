//! Replaces a load with the value that a dominating access left at its address.
//!
//! One walk in reverse postorder finds them. A write counts against every access that comes before
//! it in that order, and a loop header counts as a write to all memory.

use std::collections::BTreeMap;

use dagsel_runtime::ir::{
    BlockId, Cfg, Dominators, Effects, Function, NodeId, Op, SlotId, Space, Type,
};
use rustc_hash::FxHashMap;

use super::{base_and_offset, plain_access};
use crate::bits::Bits;
use crate::rebuild::Rebuild;

/// A value is not kept in a register for more nodes than this, only to save a load.
const REACH: usize = 512;

/// What an address is a constant offset from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Base {
    Slot(u64),
    Variable(u64),
    Value(NodeId),
}

/// Writes, by the memory that they may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Slot(SlotId),
    /// An object of this space that is not known.
    Unknown(Space),
    /// Anything in a space.
    Any(Space),
}

/// The times of the last write, and of the last one through another base.
#[derive(Clone, Copy)]
struct Writes {
    base: Base,
    last: usize,
    last_other: usize,
}

/// The value that memory had at some time.
#[derive(Clone, Copy)]
struct Known {
    value: NodeId,
    is_stored: bool,
    block: BlockId,
    time: usize,
}

#[derive(Clone, Copy)]
struct Address {
    space: Space,
    base: Base,
    offset: i64,
    slot: Option<SlotId>,
}

struct Contents<'a> {
    function: &'a Function,
    /// No two entries of one base overlap.
    known: BTreeMap<(Space, Base, i64), Known>,
    writes: FxHashMap<Target, Writes>,
    /// The time of the last write that may have changed anything.
    forgotten: usize,
}

/// If the function `has_generic` accesses, any two spaces may overlap.
pub fn run(old: &Function, has_generic: bool) -> Option<Function> {
    let cfg = Cfg::new(old);
    let (dominators, slots, uses) = (Dominators::new(&cfg), slots(old), old.live_uses());
    let mut contents = Contents {
        function: old,
        known: BTreeMap::new(),
        writes: FxHashMap::default(),
        forgotten: 0,
    };
    // For each load that is replaced, a value and the byte of it where the load starts.
    let (mut found, mut time) = (FxHashMap::<NodeId, (NodeId, u32)>::default(), 0);
    for &block in cfg.reverse_postorder() {
        if (cfg.predecessors(block).iter()).any(|it| cfg.rank(*it) >= cfg.rank(block)) {
            contents.forgotten = time;
        }
        for node in old.block_nodes(block) {
            time += 1;
            let (op, effects) = (old[node].op, old[node].effects);
            if effects != Effects::Ordered && (effects == Effects::Pure || uses[node.index()] == 0)
            {
                continue;
            }
            let Some((pointer, ty)) = plain_access(old, node) else {
                if effects == Effects::Ordered && node != old.terminator(block) {
                    contents.forgotten = time;
                }
                continue;
            };
            let (base, offset) = base_and_offset(old, pointer);
            let address = Address {
                space: if has_generic {
                    Space::GENERIC
                } else {
                    old[node].access().space
                },
                base: base_of(old, base),
                offset: old[pointer].ty.signed(offset.into()) as i64,
                slot: slots[base.index()],
            };
            let (value, is_stored) = match op {
                Op::STORE => (old.operands(node)[0], true),
                _ => (node, false),
            };
            let reaches =
                |it: &Known| time - it.time <= REACH && dominators.dominates(it.block, block);
            if is_stored {
                contents.write(address, time);
            } else if let Some((known, start)) =
                contents.read(address, ty).filter(|it| reaches(&it.0))
            {
                found.insert(node, (known.value, start));
                continue;
            }
            let known = Known {
                value,
                is_stored,
                block,
                time,
            };
            contents.note(address, known);
        }
    }
    (!found.is_empty()).then(|| replace(old, &found))
}

fn replace(old: &Function, found: &FxHashMap<NodeId, (NodeId, u32)>) -> Function {
    Rebuild::new(old).map(|walk, node| {
        let &(source, start) = found.get(&node)?;
        let (value, ty) = (walk.value(source), old[node].ty);
        if old[source].ty == ty {
            return Some(value);
        }
        let lanes = walk.new.lanes(value);
        Some(walk.new.slice(&lanes, 8 * start, ty))
    })
}

fn base_of(function: &Function, node: NodeId) -> Base {
    match function[node].op {
        Op::FRAME_ADDRESS => Base::Slot(function[node].payload),
        Op::GLOBAL_ADDRESS => Base::Variable(function[node].payload),
        _ => Base::Value(node),
    }
}

/// For each node, the slot that it points into, if that is plain to see. A variable offset could be
/// the distance to another object, but only if the program has looked at the slot's address.
fn slots(function: &Function) -> Vec<Option<SlotId>> {
    let mut slots = vec![None; function.node_count()];
    let mut is_exposed = vec![false; function.slots.len()];
    for is_final in [false, true] {
        for node in function.nodes() {
            let (op, operands) = (function[node].op, function.operands(node));
            slots[node.index()] = match op {
                Op::FRAME_ADDRESS => Some(SlotId(function[node].payload as u32)),
                Op::ADD => slots[operands[0].index()].filter(|it: &SlotId| {
                    !is_final || !is_exposed[it.index()] || function.constant(operands[1]).is_some()
                }),
                _ => None,
            };
        }
        for node in function.nodes().filter(|_| !is_final) {
            let op = function[node].op;
            let followed = op.address_index().or((op == Op::ADD).then_some(0));
            let operands = function.operands(node).iter().enumerate();
            let others = operands.filter(|(index, _)| Some(*index) != followed);
            (others.filter_map(|it| slots[it.1.index()]))
                .for_each(|it| is_exposed[it.index()] = true);
        }
    }
    slots
}

impl Contents<'_> {
    fn size(&self, known: &Known) -> i64 {
        self.function[known.value].ty.size_in_bytes().into()
    }

    fn write(&mut self, address: Address, time: usize) {
        let own = (address.slot).map_or(Target::Unknown(address.space), Target::Slot);
        for target in [own, Target::Any(address.space)] {
            let last_other = self.last_write(target, address.base);
            let writes = Writes {
                base: address.base,
                last: time,
                last_other,
            };
            self.writes.insert(target, writes);
        }
    }

    /// The time of the last write through another base than this one.
    fn last_write(&self, target: Target, base: Base) -> usize {
        let time = |it: &Writes| {
            if it.base == base {
                it.last_other
            } else {
                it.last
            }
        };
        self.writes.get(&target).map_or(0, time)
    }

    /// The last entry of the address's base that starts before `end`.
    fn before(&self, Address { space, base, .. }: Address, end: i64) -> Option<(i64, Known)> {
        let mut entries = self
            .known
            .range((space, base, i64::MIN)..(space, base, end));
        entries.next_back().map(|(key, known)| (key.2, *known))
    }

    fn note(&mut self, address: Address, known: Known) {
        let end = address.offset.saturating_add(self.size(&known));
        while let Some((start, other)) = self.before(address, end)
            && start.saturating_add(self.size(&other)) > address.offset
        {
            self.known.remove(&(address.space, address.base, start));
        }
        (self.known).insert((address.space, address.base, address.offset), known);
    }

    /// The value that still holds what a load would read, and the byte of it where the load starts.
    fn read(&self, address: Address, ty: Type) -> Option<(Known, u32)> {
        let (start, known) = self.before(address, address.offset.saturating_add(1))?;
        let targets = match address.slot {
            Some(slot) => [Target::Slot(slot), Target::Unknown(address.space)],
            None => [Target::Any(address.space); 2],
        };
        let changed = targets.map(|it| self.last_write(it, address.base));
        let (held, skipped) = (
            self.function[known.value].ty,
            address.offset.checked_sub(start)?,
        );
        // A load is poison if one of its bytes is, so only a stored value can be taken apart.
        let is_part = known.is_stored
            && [held, ty].iter().all(|it| it.width().is_multiple_of(8))
            && skipped <= self.size(&known) - i64::from(ty.size_in_bytes());
        let is_current = changed
            .iter()
            .chain([&self.forgotten])
            .all(|it| *it < known.time);
        (is_current && (is_part || (held, skipped) == (ty, 0))).then_some((known, skipped as u32))
    }
}
