//! Lays a tree out as code.
//!
//! Code is written from its end to its start, so every distance is known when it is needed, and
//! sizes are computed once. A position here is a distance from the end.

use dagsel_runtime::description::RuleId;
use dagsel_runtime::table::Site;
use dagsel_runtime::table::code::{PADDING, Step};

use super::bytes::Bytes;
use super::path::{Action, Key};
use super::steps::{double, either, few_cases, single, switch};
use super::tree::{Branch, BranchId, Tree};

pub struct Layout<'t> {
    tree: &'t Tree,
    reversed: Vec<u8>,
    /// For each branch, the position of its latest copy.
    positions: Vec<Option<usize>>,
    sites: Vec<(usize, RuleId)>,
}

impl<'t> Layout<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Layout {
            tree,
            reversed: vec![0; PADDING],
            positions: vec![None; tree.branches.len()],
            sites: Vec::new(),
        }
    }

    /// The code, and its sites in order.
    pub fn finish(mut self) -> (Vec<u8>, Vec<(Site, RuleId)>) {
        let sites = self
            .sites
            .iter()
            .map(|(head, rule)| (Site(*head as u32), *rule));
        self.reversed.reverse();
        (self.reversed, sites.collect())
    }

    fn front(&self) -> usize {
        self.reversed.len()
    }

    /// Prepends code, and returns its position.
    fn prepend(&mut self, code: &Bytes) -> usize {
        self.reversed.extend(code.0.iter().rev());
        self.front()
    }

    /// The position of a branch. It is laid out now, unless it was before.
    pub fn place(&mut self, id: BranchId) -> usize {
        self.positions[id.index()].unwrap_or_else(|| self.put_in_front(id))
    }

    /// Whether a branch is straight-line code of at most `bytes` bytes.
    fn ends_within(&self, mut id: BranchId, mut bytes: usize) -> bool {
        while let Branch::Act(action, next) = &self.tree.branches[id.index()]
            && let Some(left) = bytes.checked_sub(single(action).len())
        {
            let Some(next) = next else { return true };
            (id, bytes) = (*next, left);
        }
        false
    }

    /// Makes the code start with a branch, or with a jump to it where that is shorter.
    fn put_in_front(&mut self, first: BranchId) -> usize {
        let tree = self.tree;
        let mut run = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next.take() {
            let distance = self.positions[id.index()].map(|position| self.front() - position);
            let jump = distance.map(|distance| (distance, Bytes::short(Step::Jump, distance)));
            match (&tree.branches[id.index()], jump) {
                _ if distance == Some(0) => {}
                (_, Some((distance, jump))) if !self.ends_within(id, jump.len()) => {
                    let begin = run.last_mut().and_then(|(_, code, _): &mut (_, Bytes, _)| {
                        Some((code.fused(Step::BeginLikeRoot, Step::BeginAndJump)?, code))
                    });
                    match begin {
                        Some((both, code)) => *code = both.far(distance),
                        None => _ = self.prepend(&jump),
                    }
                }
                (Branch::Act(action, after), _) => {
                    let unplaced = after.filter(|it| self.positions[it.index()].is_none());
                    let second = unplaced.and_then(|it| tree.act(it));
                    let both = second.and_then(|(it, after)| Some((double(action, it)?, after)));
                    let (code, after) = both.unwrap_or_else(|| (single(action), *after));
                    run.push((id, code, action));
                    next = after;
                }
                (Branch::Try(alternatives), _) => {
                    self.positions[id.index()] = Some(self.alternatives(alternatives))
                }
                (Branch::Switch(key, slot, cases), _) => {
                    let cases = self.place_cases(cases);
                    self.positions[id.index()] = Some(self.prepend(&switch(*key, *slot, &cases)));
                }
            }
        }
        for (id, code, action) in run.into_iter().rev() {
            let position = self.prepend(&code);
            self.positions[id.index()] = Some(position);
            if let Action::Site(rule, _) = action {
                self.sites.push((position - code.head_length(), *rule));
            }
        }
        self.front()
    }

    fn alternatives(&mut self, alternatives: &[BranchId]) -> usize {
        let mut from_last = alternatives.iter().rev();
        let mut rest = from_last.next().map_or(0, |last| self.place(*last));
        for id in from_last {
            let is_new = self.positions[id.index()].is_none();
            let head = match self.tree.branches[id.index()] {
                Branch::Act(Action::Test(Key::Op, slot, op), Some(body)) => {
                    Bytes::on(Step::TryOp, slot).near(&[op, self.distance_over(body, rest)])
                }
                Branch::Act(ref swap, Some(next))
                    if let Some((test, Some(body))) = self.tree.act(next)
                        && either(swap, test, 0).is_some() =>
                {
                    either(swap, test, self.put_in_front(body) - rest).unwrap_or_default()
                }
                Branch::Act(Action::Processor(condition), Some(body)) => {
                    Bytes::small(Step::TryProcessor.head(), condition)
                        .near(&[self.distance_over(body, rest)])
                }
                Branch::Act(Action::Shared(ref step), Some(body))
                    if let Some(head) = step.fused(Step::Guard, Step::TryGuard) =>
                {
                    head.near(&[self.distance_over(body, rest)])
                }
                Branch::Switch(Key::Op, slot, ref cases) if is_new => {
                    let cases = self.place_cases(cases);
                    match few_cases(Key::Op, &cases) {
                        Some(few) => Bytes::on(Step::TrySwitchOp, slot)
                            .far(self.front() - rest)
                            .append(&few.0),
                        None => Bytes::short(
                            Step::Try,
                            self.prepend(&switch(Key::Op, slot, &cases)) - rest,
                        ),
                    }
                }
                _ => Bytes::short(Step::Try, self.put_in_front(*id) - rest),
            };
            rest = self.prepend(&head);
        }
        rest
    }

    /// Prepends a branch, and returns the distance from its start to `rest`.
    fn distance_over(&mut self, body: BranchId, rest: usize) -> u64 {
        (self.put_in_front(body) - rest) as u64
    }

    /// Gives each key with the distance of its case from the front.
    fn place_cases(&mut self, cases: &[(u64, BranchId)]) -> Vec<(u64, u64)> {
        let placed: Vec<_> = cases
            .iter()
            .rev()
            .map(|(key, id)| (*key, self.place(*id)))
            .collect();
        let distance = |(key, position): (u64, usize)| (key, (self.front() - position) as u64);
        placed.into_iter().rev().map(distance).collect()
    }
}
