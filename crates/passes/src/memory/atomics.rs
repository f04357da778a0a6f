//! Expands atomics into those that most hardware has: swap, compare-and-swap, add, subtract,
//! bitwise operations, min and max, on integers of at least a word. That is an `i32`, or an `i64`
//! if only that is legal.
//!
//! An atomic load becomes an `or` with zero, and an atomic store a swap. The others become a
//! compare-and-swap loop on the word that holds the value. Private memory is not shared and a
//! read-only space never changes, so atomics there become plain accesses.

use dagsel_runtime::description::Memory;
use dagsel_runtime::ir::{
    Access, Builder, Flags, Function, NewNode, Node, NodeId, Op, OpClass, Space, Spaces, Type,
};

use super::Place;
use super::generic::dispatch;
use crate::Settings;
use crate::bits::{Bits, int};
use crate::rebuild::Rebuild;

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let word = match settings.integer_for(32) {
        Some(Type::I64) => Type::I64,
        _ => Type::I32,
    };
    let type_to_expand = |node: NodeId| {
        let (op, ty) = (old[node].op, old[node].ty);
        let memory = (op.accesses_memory()).then(|| settings.memory(old[node].access().space))?;
        if memory.is_some_and(|it| may_fail_remotely(&old[node], it)) {
            return Some(ty);
        }
        let ty = type_to_expand(old, node, word)?;
        let is_kept = memory.is_some_and(|it| match op {
            Op::LOAD | Op::STORE => it.is_atomic,
            op => it.atomics.contains(&(op, ty)),
        });
        (!is_kept).then_some(ty)
    };
    let misses_private = |node: NodeId| {
        let memory = (old[node].op.class() == OpClass::Atomic).then(|| {
            settings
                .memory(old[node].access().space)?
                .widest_private_atomic
        });
        (memory.flatten()).is_some_and(|widest| old[node].ty.size_in_bytes() > widest)
    };
    let change = |node: NodeId| {
        Some((type_to_expand(node), misses_private(node))).filter(|it| *it != (None, false))
    };
    old.nodes().find_map(change)?;
    Some(Rebuild::new(old).map(|walk, node| {
        let (expanded, misses_private) = change(node)?;
        let (op, all) = (old[node].op, walk.operands(node));
        let mut operands = all.clone();
        let (address, access) = (operands.remove(op.address_index()?), old[node].access());
        let atomic = Atomic {
            op,
            ty: expanded.unwrap_or(old[node].ty),
            operands: &operands,
        };
        let place = Place { address, access };
        let emit = |new: &mut Builder, space: Space| match expanded {
            _ if space == Space::PRIVATE || space.is_read_only() => atomic.unshared(new, place),
            Some(_) => atomic.expand(new, place, word),
            _ => new.add(old.template(node), &all),
        };
        let both = Spaces::NONE.with(Space::PRIVATE).with(Space::GLOBAL);
        Some(match misses_private {
            true => dispatch(&mut walk.new, address, both, atomic.ty, emit),
            false => emit(&mut walk.new, access.space),
        })
    }))
}

fn may_fail_remotely(node: &Node, memory: &Memory) -> bool {
    memory.near_atomics.contains(&node.op)
        && !node.flags.contains(Flags::NOREMOTE)
        && !node.access().consistency.is_met_by(memory.near_scope)
}

/// The memory type of `node`, if it is an atomic that must be expanded.
fn type_to_expand(function: &Function, node: NodeId, word: Type) -> Option<Type> {
    let (op, access) = (function[node].op, function[node].access());
    let ty = match op {
        Op::LOAD if access.atomic => function[node].ty,
        Op::STORE if access.atomic => function[function.operands(node)[0]].ty,
        _ if op.class() == OpClass::Atomic => {
            let ty = function[node].ty;
            let is_shared = access.space != Space::PRIVATE;
            let is_basic = is_basic(op) || is_plain_count(function, node);
            (!(is_shared && is_basic && ty.is_int() && fills(ty, word))).then_some(ty)?
        }
        _ => return None,
    };
    Type::int(ty.size_in_bits()).map(|_| ty)
}

fn is_basic(op: Op) -> bool {
    op == Op::ATOMIC_CMP_SWAP || (op <= Op::ATOMIC_LOAD_UMAX && op != Op::ATOMIC_LOAD_NAND)
}

/// Whether this is a wrapping increment or decrement with a limit of all ones, which the shared
/// rules turn into an atomic add.
fn is_plain_count(function: &Function, node: NodeId) -> bool {
    matches!(
        function[node].op,
        Op::ATOMIC_LOAD_UINC_WRAP | Op::ATOMIC_LOAD_UDEC_WRAP
    ) && function.constant(function.operands(node)[1]) == Some(function[node].ty.mask() as u64)
}

fn fills(ty: Type, word: Type) -> bool {
    ty.size_in_bytes() >= word.size_in_bytes()
}

struct Atomic<'a> {
    op: Op,
    /// The type of the value in memory.
    ty: Type,
    /// The operands after the address.
    operands: &'a [NodeId],
}

impl Atomic<'_> {
    /// Emits the expansion, and returns the old value.
    fn expand(&self, new: &mut Builder, place: Place, word: Type) -> NodeId {
        let access = Access {
            atomic: false,
            ..place.access
        };
        let cell = Cell::new(new, Place { access, ..place }, self.ty, word);
        let zero = new.constant(cell.word, 0);
        let old = match self.op {
            Op::LOAD => cell.atomic(new, Op::ATOMIC_LOAD_OR, &[zero]),
            Op::STORE | Op::ATOMIC_SWAP | Op::ATOMIC_CMP_SWAP if fills(self.ty, word) => {
                let op = if self.op == Op::STORE {
                    Op::ATOMIC_SWAP
                } else {
                    self.op
                };
                let words = self
                    .operands
                    .iter()
                    .map(|it| new.reinterpret(*it, cell.word));
                let words = Vec::from_iter(words);
                cell.atomic(new, op, &words)
            }
            _ => self.looped(new, &cell, zero),
        };
        cell.extract(new, old)
    }

    fn unshared(&self, new: &mut Builder, place: Place) -> NodeId {
        let access = Access {
            volatile: place.access.volatile,
            ..Access::new(place.access.space, place.access.align())
        };
        let place = Place { access, ..place };
        if self.op == Op::STORE {
            return place.store(new, self.operands[0]);
        }
        let old = place.load(new, self.ty);
        if self.op != Op::LOAD {
            let updated = self.update(new, old);
            place.store(new, updated);
        }
        old
    }

    /// Emits a compare-and-swap loop. If `first_guess` is wrong, the first iteration fails and
    /// reads the word.
    fn looped(&self, new: &mut Builder, cell: &Cell, first_guess: NodeId) -> NodeId {
        let (before, body, after) = (new.current_block(), new.new_block(), new.new_block());
        new.jump(body);
        new.start_block(body);
        let guess = new.phi(cell.word);
        let old = cell.extract(new, guess);
        let updated = self.update(new, old);
        let wanted = cell.insert(new, guess, updated);
        let found = cell.atomic(new, Op::ATOMIC_CMP_SWAP, &[guess, wanted]);
        let has_failed = new.binary(Op::SETNE, found, guess);
        new.branch(has_failed, body, after);
        new.set_phi_inputs(guess, [(before, first_guess), (body, found)]);
        new.start_block(after);
        found
    }

    /// What the operation leaves in memory in place of `old`.
    fn update(&self, new: &mut Builder, old: NodeId) -> NodeId {
        let operand = self.operands[0];
        match (self.op, self.op.atomic_arithmetic()) {
            (_, Some(arithmetic)) => new.binary(arithmetic, old, operand),
            (Op::ATOMIC_LOAD_NAND, _) => {
                let both = new.binary(Op::AND, old, operand);
                new.with_constant(Op::XOR, both, u128::MAX)
            }
            (Op::ATOMIC_LOAD_UINC_WRAP, _) => {
                let (next, zero) = (new.offset_by(Op::ADD, old, 1), new.constant(self.ty, 0));
                let is_below = new.binary(Op::SETULT, old, operand);
                new.select(is_below, next, zero)
            }
            (Op::ATOMIC_LOAD_UDEC_WRAP, _) => {
                let previous = new.offset_by(Op::SUB, old, 1);
                new.binary(Op::UMIN, previous, operand)
            }
            (Op::ATOMIC_CMP_SWAP, _) => {
                let [found, expected] =
                    [old, operand].map(|it| new.reinterpret(it, self.ty.to_int()));
                let is_expected = new.binary(Op::SETEQ, found, expected);
                new.select(is_expected, self.operands[1], old)
            }
            _ => operand,
        }
    }
}

/// The aligned integer of a word or more that holds a value.
struct Cell {
    place: Place,
    word: Type,
    value: Type,
    /// The value's bit offset in the word, if it is narrower than a word.
    shift: Option<NodeId>,
}

impl Cell {
    fn new(new: &mut Builder, place: Place, value: Type, word: Type) -> Cell {
        if fills(value, word) {
            let word = int(value.size_in_bits());
            return Cell {
                place,
                word,
                value,
                shift: None,
            };
        }
        let within = u128::from(word.size_in_bytes() - 1);
        let low = new.resize(Op::ZEXT, place.address, word);
        let byte = new.with_constant(Op::AND, low, within);
        let align_log2 = word.size_in_bytes().ilog2() as u8;
        Cell {
            shift: Some(new.offset_by(Op::SHL, byte, 3)),
            place: Place {
                address: new.with_constant(Op::AND, place.address, !within),
                access: Access {
                    align_log2,
                    ..place.access
                },
            },
            word,
            value,
        }
    }

    fn atomic(&self, new: &mut Builder, op: Op, operands: &[NodeId]) -> NodeId {
        let node = NewNode::new(op, self.word).access(self.place.access);
        new.add(node, &[&[self.place.address], operands].concat())
    }

    fn extract(&self, new: &mut Builder, word: NodeId) -> NodeId {
        let low = self
            .shift
            .map_or(word, |shift| new.binary(Op::SRL, word, shift));
        let bits = new.resize(Op::ZEXT, low, int(self.value.size_in_bits()));
        new.reinterpret(bits, self.value)
    }

    fn insert(&self, new: &mut Builder, word: NodeId, value: NodeId) -> NodeId {
        let bits = new.reinterpret(value, int(self.value.size_in_bits()));
        let Some(shift) = self.shift else { return bits };
        let mask = new.constant(self.word, new.type_of(bits).mask());
        let bits = new.resize(Op::ZEXT, bits, self.word);
        let [mask, bits] = [mask, bits].map(|it| new.binary(Op::SHL, it, shift));
        let others = new.with_constant(Op::XOR, mask, u128::MAX);
        let kept = new.binary(Op::AND, word, others);
        new.binary(Op::OR, kept, bits)
    }
}
