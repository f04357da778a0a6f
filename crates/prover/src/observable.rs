//! Compares the observable operations of two sides: volatile and atomic accesses, fences and
//! barriers.

use dagsel_runtime::ir::Space;

use crate::formula::{Formula, Node, TRUE};
use crate::refine::{is_covered, is_permitted};
use crate::symbolic::{Access, Effects, Strength};

/// Whether `right` performs each volatile or atomic access of `left`, in order and unsplit. Between
/// them, `right` may access only what the plain accesses of `left` permit there. `suffices`
/// compares the orderings of two accesses.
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
