//! Lays a tree out as code.
//!
//! Code is written from its end to its start, so every distance is known when it is needed, and
//! sizes are computed once. A position here is a distance from the end.

use dagsel_runtime::table::code::Step;

use super::bytes::{Bytes, width_of};
use super::path::{Action, Key};
use super::tree::{Branch, BranchId, Tree};

/// An ending of up to so many bytes is repeated, since a jump would be as long.
const LONGEST_REPEATED: usize = 3;

pub struct Layout<'t> {
    tree: &'t Tree,
    reversed: Vec<u8>,
    positions: Vec<Option<usize>>,
}

fn encode(action: &Action) -> Bytes {
    match action {
        Action::Shared(step) | Action::Own(step) => step.clone(),
        Action::Test(key, slot, value) => {
            let step = [Step::Op, Step::Type, Step::Bits][*key as usize];
            Bytes::step(step).byte(*slot).number(*value)
        }
    }
}

impl<'t> Layout<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Layout {
            tree,
            // The interpreter loads eight bytes at a time.
            reversed: vec![Step::Fail as u8; 7],
            positions: vec![None; tree.branches.len()],
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.reversed.reverse();
        self.reversed
    }

    fn front(&self) -> usize {
        self.reversed.len()
    }

    /// Gives the new front.
    pub fn prepend(&mut self, code: &Bytes) -> usize {
        self.reversed.extend(code.0.iter().rev());
        self.front()
    }

    /// Where a branch is, which is laid out now if it was not.
    pub fn place(&mut self, id: BranchId) -> usize {
        self.positions[id.index()].unwrap_or_else(|| self.put_in_front(id))
    }

    /// Makes the code start with a branch, or with a jump to it.
    pub fn put_in_front(&mut self, first: BranchId) -> usize {
        let tree = self.tree;
        let mut run = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next.take() {
            match (&tree.branches[id.index()], self.positions[id.index()]) {
                (_, Some(position)) if position == self.front() => {}
                (Branch::Act(action, None), _) if encode(action).len() <= LONGEST_REPEATED => {
                    run.push((id, action))
                }
                (_, Some(position)) => {
                    self.prepend(&Bytes::step(Step::Jump).index(self.front() - position));
                }
                (Branch::Act(action, after), None) => {
                    run.push((id, action));
                    next = *after;
                }
                (Branch::Try(alternatives), None) => {
                    self.positions[id.index()] = Some(self.alternatives(alternatives))
                }
                (Branch::Switch(key, slot, cases), None) => {
                    self.positions[id.index()] = Some(self.switch(*key, *slot, cases));
                }
            }
        }
        for (id, action) in run.into_iter().rev() {
            self.positions[id.index()] = Some(self.prepend(&encode(action)));
        }
        self.front()
    }

    fn alternatives(&mut self, alternatives: &[BranchId]) -> usize {
        let mut from_last = alternatives.iter().rev();
        let mut rest = from_last.next().map_or(0, |last| self.place(*last));
        for id in from_last {
            let (head, body) = match self.tree.branches[id.index()] {
                Branch::Act(Action::Test(Key::Op, slot, op), Some(body)) => {
                    (Bytes::step(Step::TryOp).byte(slot).number(op), body)
                }
                _ => (Bytes::step(Step::Try), *id),
            };
            let distance = self.put_in_front(body) - rest;
            rest = self.prepend(&head.index(distance));
        }
        rest
    }

    fn switch(&mut self, key: Key, slot: u8, cases: &[(u64, BranchId)]) -> usize {
        let mut positions: Vec<_> = cases.iter().rev().map(|(_, id)| self.place(*id)).collect();
        positions.reverse();
        let distances = positions
            .iter()
            .map(|position| (self.front() - position) as u64);
        let key_width = width_of(cases.last().map_or(0, |(value, _)| *value));
        let distance_width = width_of(distances.clone().max().unwrap_or(0));
        let step = [Step::SwitchOp, Step::SwitchType, Step::SwitchBits][key as usize];
        let head = Bytes::step(step).byte(slot).index(cases.len());
        let head = head.byte((distance_width << 4 | key_width) as u8);
        let code = cases
            .iter()
            .zip(distances)
            .fold(head, |code, ((value, _), distance)| {
                code.fixed(*value, key_width)
                    .fixed(distance, distance_width)
            });
        self.prepend(&code)
    }
}
