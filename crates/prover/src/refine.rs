//! When the behaviour of a right side is one that the left side allows.

use dagsel_runtime::ir::{Op, Space, Type};

use super::formula::{FALSE, Formula, Node};
use super::observable::{as_strong, same_accesses};
use super::symbolic::{Access, Effects, Lane, Lanes};

/// The results and the side effects of one side.
#[derive(Clone, Debug)]
pub(super) struct Behaviour {
    pub results: Vec<Lanes>,
    pub effects: Effects,
}

impl Behaviour {
    /// The lanes of all results.
    pub fn lanes(&self) -> impl Iterator<Item = Lane> + Clone {
        self.results.iter().flat_map(|it| &it.lanes).copied()
    }
}

/// One of the conditions that make up refinement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Defined,
    Truth,
    Results,
    Branch,
    Events,
    Footprint,
    Kept,
    Ordered,
    Memory,
}

impl Claim {
    /// What it means that this claim fails.
    pub fn failure(self) -> &'static str {
        match self {
            Claim::Defined => "the right side is undefined where the left is not",
            Claim::Truth => "a register holds neither true nor false where an `i1` is read",
            Claim::Results => "the two sides give different values",
            Claim::Branch => "the two sides branch to different blocks",
            Claim::Events => "the two sides have different effects",
            Claim::Footprint => "the right side touches memory that the left does not",
            Claim::Kept => "the two sides have different volatile or atomic accesses",
            Claim::Ordered => "the right side orders less than the left side may need",
            Claim::Memory => "the two sides leave different bytes in memory",
        }
    }
}

/// `right` refines `left` if all of these claims hold, or if the left side is undefined.
pub(super) fn claims(f: &Formula, left: &Behaviour, right: &Behaviour) -> Vec<(Claim, Node)> {
    let results = left.results.iter().zip(&right.results);
    let (left, right) = (&left.effects, &right.effects);
    let same_target = f.implies(left.has_jumped, f.equal(left.target, right.target));
    vec![
        (Claim::Defined, f.not(right.is_undefined)),
        (
            Claim::Results,
            f.all(results.map(|(a, b)| a.is_refined_by(f, b))),
        ),
        // Other rules rely on this even where the left side is poison, since `freeze` emits no
        // code.
        (Claim::Truth, f.not(right.spoils_truth)),
        (
            Claim::Branch,
            f.and(f.equal(left.has_jumped, right.has_jumped), same_target),
        ),
        (Claim::Events, same_events(f, left, right)),
        (
            Claim::Footprint,
            f.all(
                (right.accesses.iter())
                    .map(|it| is_permitted(f, it, &left.accesses, &right.accesses)),
            ),
        ),
        (Claim::Kept, same_accesses(f, left, right, |_, _| true)),
        (Claim::Ordered, as_strong(f, left, right)),
        (Claim::Memory, same_memory(f, left, right)),
    ]
}

fn same_events(f: &Formula, left: &Effects, right: &Effects) -> Node {
    if left.events.len() != right.events.len() {
        return FALSE;
    }
    f.all(left.events.iter().zip(&right.events).map(|(a, b)| {
        let is_same_kind = f.truth(a.op == b.op && a.operands.len() == b.operands.len());
        let operands = a
            .operands
            .iter()
            .zip(&b.operands)
            .map(|(a, b)| a.is_refined_by(f, b));
        f.all([
            is_same_kind,
            f.equal(a.happens, b.happens),
            f.implies(a.happens, f.all(operands)),
        ])
    }))
}

/// The accesses of a side that may alias `access`: those in its address space, with no event in
/// between.
fn beside<'a>(
    side: &'a [Access],
    access: &Access,
) -> impl Iterator<Item = &'a Access> + Clone + use<'a> {
    let (space, events) = (access.place.space, access.events);
    (side.iter())
        .filter(move |it| it.place.space == space && (it.events == events || space.is_read_only()))
}

/// Whether each byte of `inner` lies in an aligned block of `granule` bytes that one of `outer` touches.
pub(super) fn is_covered<'a>(
    f: &Formula,
    inner: &Access,
    outer: impl Iterator<Item = &'a Access>,
    granule: u32,
) -> Node {
    let outer: Vec<_> = outer
        .filter(|it| f.ty(it.address) == f.ty(inner.address))
        .collect();
    let covers = |outer: &Access, offset: u32, size: u32| {
        let start = f.with(Op::ADD, inner.address, offset.into());
        // The usual case, which a solver is slow to find in the arithmetic below.
        let starts_alike = f.and(f.truth(size <= outer.size), f.equal(start, outer.address));
        let within = u128::from(granule - 1);
        let first = f.with(Op::AND, outer.address, !within);
        let last = f.with(
            Op::OR,
            f.with(Op::ADD, outer.address, (outer.size - 1).into()),
            within,
        );
        let [start, room] = [start, last].map(|it| f.binary(Op::SUB, it, first));
        let end = f.with(Op::ADD, start, (size - 1).into());
        let [starts_within, ends_within] = [start, end].map(|it| f.binary(Op::SETULE, it, room));
        f.and(
            outer.happens,
            f.or(starts_alike, f.and(starts_within, ends_within)),
        )
    };
    let piece = if outer.len() == 1 { inner.size } else { 1 };
    let pieces = (0..inner.size).step_by(piece as usize);
    let is_covered = pieces.map(|offset| f.any(outer.iter().map(|it| covers(it, offset, piece))));
    f.implies(inner.happens, f.all(is_covered))
}

/// Objects are padded to whole words, and constant buffers to rows of four.
fn granule(space: Space) -> u32 {
    if space.buffer_number().is_some() {
        16
    } else {
        4
    }
}

pub(super) fn is_permitted(
    f: &Formula,
    access: &Access,
    left: &[Access],
    right: &[Access],
) -> Node {
    let space = access.place.space;
    if access.written.is_empty() {
        return is_covered(f, access, beside(left, access), granule(space));
    }
    // Writing a neighbouring byte back as it was would race with other work-items, unless one
    // instruction or operation both reads and writes.
    let is_indivisible = beside(right, access).any(|it| it.reads && it.term == access.term);
    let granule = if is_indivisible || space == Space::PRIVATE {
        granule(space)
    } else {
        1
    };
    is_covered(
        f,
        access,
        beside(left, access).filter(|it| !it.written.is_empty()),
        granule,
    )
}

fn same_memory(f: &Formula, left: &Effects, right: &Effects) -> Node {
    let writes = |side: &'_ Effects| -> Vec<Access> {
        (side.accesses.iter())
            .filter(|it| !it.written.is_empty())
            .cloned()
            .collect()
    };
    let (left_writes, right_writes) = (writes(left), writes(right));
    // Two writes of one size can differ in their addresses only by touching other bytes.
    if let ([a], [b]) = (&left_writes[..], &right_writes[..])
        && (a.place.space, a.events, a.size, a.happens)
            == (b.place.space, b.events, b.size, b.happens)
    {
        let [at_a, at_b] = [a, b].map(|it| f.resize(it.address, Type::I64));
        let bytes = a
            .written
            .iter()
            .zip(&b.written)
            .map(|(a, &b)| a.is_refined_by(f, b));
        return f.implies(a.happens, f.and(f.equal(at_a, at_b), f.all(bytes)));
    }
    f.all(left_writes.iter().chain(&right_writes).flat_map(|write| {
        (0..write.size).map(|index| {
            let address = write.byte_address(f, index);
            let [a, b] =
                [left, right].map(|side| side.byte(f, write.place.space, write.events, address));
            a.is_refined_by(f, b)
        })
    }))
}
