//! Compares the observable operations of two sides: volatile and atomic accesses, fences and
//! barriers.

use dagsel_runtime::ir::{Op, Space};

use crate::formula::{Formula, Node, TRUE};
use crate::symbolic::{Access, Effects, Strength};

/// The accesses of a side that `access` can meet: in its space, with no event in between.
pub(crate) fn beside<'a>(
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
pub(crate) fn granule(space: Space) -> u32 {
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

/// Whether `right` has each volatile or atomic access of `left`, in order and whole, and between
/// them only what the plain accesses of `left` permit there. `suffices` compares strengths.
pub(crate) fn same_accesses(
    f: &Formula,
    left: &Effects,
    right: &Effects,
    suffices: fn(Strength, Strength) -> bool,
) -> Node {
    let is_observable = |it: &Access| it.place.strength != Strength::Plain;
    let observable = Vec::from_iter(left.accesses.iter().filter(|it| is_observable(it)));
    if observable.is_empty() {
        return TRUE;
    }
    // Dynamic programming from the end: entry `j` says that the right side's accesses from `j` on
    // implement the rest of the left side's.
    let mut later: Option<Vec<Node>> = None;
    let stretches = Vec::from_iter(left.accesses.split(is_observable));
    for (index, plain) in stretches.into_iter().enumerate().rev() {
        let next = observable.get(index).zip(later.as_ref());
        let without_next = |j: usize| match next {
            Some((access, later)) => f.and(f.not(access.happens), later[j]),
            None => f.truth(j == right.accesses.len()),
        };
        let mut row = vec![without_next(right.accesses.len()); right.accesses.len() + 1];
        for (j, found) in right.accesses.iter().enumerate().rev() {
            let is_extra = match is_unseen(found, right, observable.get(index).copied()) {
                true => TRUE,
                false => is_permitted(f, found, plain, &right.accesses),
            };
            let kept = next.filter(|it| suffices(it.0.place.strength, found.place.strength));
            let kept = kept.map(|(access, later)| f.and(keeps(f, access, found), later[j + 1]));
            row[j] = f.any(
                [f.and(is_extra, row[j + 1]), without_next(j)]
                    .into_iter()
                    .chain(kept),
            );
        }
        later = Some(row);
    }
    later.map_or(TRUE, |row| row[0])
}

/// Whether `found` implements `access`: it covers its bytes, and is a read-modify-write if `access`
/// is one.
fn keeps(f: &Formula, access: &Access, found: &Access) -> Node {
    let is_alike = found.place.space == access.place.space
        && (found.events == access.events || access.place.space.is_read_only())
        && found.reads >= access.reads
        && found.written.is_empty() == access.written.is_empty();
    f.all([
        f.truth(is_alike),
        f.equal(access.happens, found.happens),
        is_covered(f, access, [found].into_iter(), 1),
    ])
}

/// Whether an extra read is unobservable: it reads private memory, or is part of an instruction
/// that merges the `next` store into a word.
fn is_unseen(access: &Access, side: &Effects, next: Option<&Access>) -> bool {
    let is_narrower = next.is_some_and(|it| !it.reads && it.size < access.size);
    let merges = |it: &Access| {
        (it.term, it.address, it.size) == (access.term, access.address, access.size)
            && !it.written.is_empty()
    };
    access.written.is_empty()
        && (access.place.space == Space::PRIVATE
            || (is_narrower && side.accesses.iter().any(merges)))
}

/// Whether each fence, barrier and access of `right` is ordered at least as strongly as its
/// counterpart in `left`.
pub(crate) fn as_strong(f: &Formula, left: &Effects, right: &Effects) -> Node {
    let mut events = left.events.iter().zip(&right.events);
    f.and(
        f.truth(events.all(|(a, b)| a.consistency.is_met_by(b.consistency))),
        same_accesses(f, left, right, Strength::is_met_by),
    )
}

/// How strong each fence, barrier and access of a side is.
pub(crate) fn strengths(side: &Effects) -> Vec<String> {
    let fences = side.events.iter().filter(|it| it.op.is_fence());
    let fences = fences.map(|it| Strength::Atomic(it.consistency));
    let accesses = side.accesses.iter().map(|it| it.place.strength);
    fences.chain(accesses).map(|it| it.to_string()).collect()
}
