//! Memory, branches and uninterpreted operations.
//!
//! Each address space is an array of bytes, which starts with arbitrary bits and no poison. An
//! *event* is an externally visible side effect, such as a barrier. Memory may change arbitrarily
//! during an event.

use std::fmt;

use dagsel_runtime::ir::{Consistency, Op, OpClass, Space, Type};
use dagsel_runtime::term::{Qualifiers, TermId};

use super::lanes::{Lane, Lanes, carrier};
use crate::formula::{FALSE, Formula, Function, Node};

/// Where a memory operation accesses, and what it promises about the address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub space: Space,
    /// The low bits of the address that are zero, as an `i32` mask.
    pub zero_bits: Node,
    pub strength: Strength,
}

/// All that a side does, apart from giving results.
#[derive(Clone, Debug)]
pub(crate) struct Effects {
    pub is_undefined: Node,
    /// The side treats a register as an `i1`, but the register holds neither true nor false.
    pub spoils_truth: Node,
    pub has_jumped: Node,
    /// The block that it has jumped to.
    pub target: Node,
    pub accesses: Vec<Access>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub happens: Node,
    pub place: Place,
    pub address: Node,
    pub size: u32,
    pub reads: bool,
    /// Empty for a load.
    pub written: Vec<Byte>,
    /// The term of the rule that makes it.
    pub term: TermId,
    /// How many events precede it.
    pub events: usize,
}

pub(crate) type Byte = Lane;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub happens: Node,
    pub op: Op,
    pub operands: Vec<Lanes>,
    pub consistency: Consistency,
}

/// An access's ordering: the most that it may require on a left side, or what it provides on a
/// right side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Plain,
    Volatile,
    Atomic(Consistency),
}

impl Strength {
    /// The strongest ordering of an access that these qualifiers match.
    pub fn at_most(qualifiers: Qualifiers) -> Strength {
        match qualifiers.not_atomic {
            true => Strength::Volatile,
            false => Strength::Atomic(qualifiers.consistency),
        }
    }

    pub fn is_met_by(self, other: Strength) -> bool {
        match (self, other) {
            (Strength::Atomic(needed), Strength::Atomic(given)) => needed.is_met_by(given),
            (Strength::Atomic(_), _) | (Strength::Volatile, Strength::Plain) => false,
            _ => true,
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Strength::Plain => f.write_str("a plain access"),
            Strength::Volatile => f.write_str("an access that is not atomic"),
            Strength::Atomic(Consistency::STRONGEST) => f.write_str("seq_cst"),
            Strength::Atomic(it) => f.write_str(&it.words().join(" ")),
        }
    }
}

impl Access {
    /// The address of one of its bytes, as an `i64`.
    pub fn byte_address(&self, f: &Formula, index: u32) -> Node {
        f.resize(f.with(Op::ADD, self.address, index.into()), Type::I64)
    }
}

impl Effects {
    pub(super) fn new(f: &Formula) -> Effects {
        Effects {
            is_undefined: FALSE,
            spoils_truth: FALSE,
            has_jumped: FALSE,
            target: f.constant(carrier(Type::VOID), 0),
            accesses: Vec::new(),
            events: Vec::new(),
        }
    }

    /// The byte at `address`, after all the accesses between event number `events` and the next
    /// event.
    pub fn byte(&self, f: &Formula, space: Space, events: usize, address: Node) -> Byte {
        let since = if space.is_read_only() { 0 } else { events };
        let memory = Function::Memory {
            space,
            events: since,
        };
        let mut byte = Lane::plain(f.apply(memory, Type::I8, &[address]));
        for access in
            (self.accesses.iter()).filter(|it| it.place.space == space && it.events == events)
        {
            for (index, &written) in (0..).zip(&access.written) {
                let is_here = f.and(
                    access.happens,
                    f.equal(access.byte_address(f, index), address),
                );
                byte = Lane::select(f, is_here, written, byte);
            }
        }
        byte
    }
}

/// A work-item's place in its launch fits 32 bits, whatever type it is asked for in.
pub(crate) fn answer_type(op: Op, ty: Type) -> Type {
    if op.class() == OpClass::WorkItem && op != Op::IMPLICIT_ARGS {
        Type::I32
    } else {
        ty
    }
}
