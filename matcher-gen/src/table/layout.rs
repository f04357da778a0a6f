//! Lays a tree out as code.
//!
//! Code is written from its end to its start, so every distance is known when it is needed, and
//! sizes are computed once. A position here is a distance from the end.

use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::table::Site;
use dagsel_runtime::table::code::{PADDING, Step};

use super::bytes::{Bytes, width_of};
use super::path::{Action, Key};
use super::tree::{Branch, BranchId, Tree};

/// A switch with more cases is bisected.
const MOST_SCANNED: usize = 24;

const SHORTEST_SCREENED: usize = 3;

pub struct Layout<'t> {
    tree: &'t Tree,
    reversed: Vec<u8>,
    /// For each branch, its latest copy.
    positions: Vec<Option<usize>>,
    sites: Vec<(usize, RuleId)>,
}

/// Alternatives that each need a certain operation in one of two neighbouring slots.
#[derive(Clone, Copy)]
struct Run {
    end: usize,
    length: usize,
    /// The lowest and the highest.
    slots: (u8, u8),
    ops: u64,
}

impl Run {
    fn ending_at(end: usize) -> Run {
        Run {
            end,
            length: 0,
            slots: (u8::MAX, 0),
            ops: 0,
        }
    }

    fn with(self, (slot, ops): (u8, u64)) -> Run {
        Run {
            length: self.length + 1,
            slots: (self.slots.0.min(slot), self.slots.1.max(slot)),
            ops: self.ops | ops,
            ..self
        }
    }

    fn can_take(self, needed: (u8, u64)) -> bool {
        let (lowest, highest) = self.with(needed).slots;
        highest - lowest <= 1
    }
}

/// The slot whose operation a branch tests first, and those that pass. Constants are too common
/// to screen for.
fn needed_ops(branch: &Branch) -> Option<(u8, u64)> {
    let bit = |op: &u64| Op(*op as u16).screen_bit();
    let (slot, ops) = match branch {
        Branch::Act(Action::Test(Key::Op, slot, op), _) => (slot, bit(op)),
        Branch::Switch(Key::Op, slot, cases) => {
            (slot, cases.iter().fold(0, |ops, (op, _)| ops | bit(op)))
        }
        _ => return None,
    };
    (ops & Op::CONSTANT.screen_bit() == 0).then_some((*slot, ops))
}

fn encode(action: &Action) -> Bytes {
    let is = |value: u64, code: u16| value == u64::from(code);
    match *action {
        Action::Shared(ref step) | Action::Own(ref step) | Action::Site(_, ref step) => {
            step.clone()
        }
        Action::Processor(condition) => Bytes::on(Step::Processor, condition),
        Action::Commute(slot, _) => Bytes::on(Step::Commute, slot),
        Action::Test(Key::Op, slot, op) if is(op, Op::CONSTANT.0) => {
            Bytes::on(Step::IsConstant, slot)
        }
        Action::Test(Key::Type, slot, ty) if is(ty, Type::I32.code()) => {
            Bytes::on(Step::IsI32, slot)
        }
        Action::Test(Key::Type, slot, ty) if is(ty, Type::F32.code()) => {
            Bytes::on(Step::IsF32, slot)
        }
        Action::Test(Key::Space, slot, space) => {
            Bytes::on(Step::Access, slot).number(1u64 << space).byte(1)
        }
        Action::Test(_, slot, value) => Bytes::on(action.step(), slot).number(value),
    }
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
            .map(|(head, rule)| (Site(*head as u32 - 1), *rule));
        self.reversed.reverse();
        (self.reversed, sites.collect())
    }

    fn front(&self) -> usize {
        self.reversed.len()
    }

    /// Gives the new front.
    fn prepend(&mut self, code: &Bytes) -> usize {
        self.reversed.extend(code.0.iter().rev());
        self.front()
    }

    /// Where a branch is, which is laid out now if it was not.
    pub fn place(&mut self, id: BranchId) -> usize {
        self.positions[id.index()].unwrap_or_else(|| self.put_in_front(id))
    }

    /// Whether a branch runs straight to its end within so many bytes.
    fn ends_within(&self, mut id: BranchId, mut bytes: usize) -> bool {
        while let Branch::Act(action, next) = &self.tree.branches[id.index()]
            && let Some(left) = bytes.checked_sub(encode(action).len())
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
                        Some((both, code)) => *code = both.index(distance),
                        None => _ = self.prepend(&jump),
                    }
                }
                (Branch::Act(action, after), _) => {
                    run.push((id, encode(action), action));
                    next = *after;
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
                self.sites.push((position, *rule));
            }
        }
        self.front()
    }

    fn alternatives(&mut self, alternatives: &[BranchId]) -> usize {
        let mut from_last = alternatives.iter().rev();
        let mut rest = from_last.next().map_or(0, |last| self.place(*last));
        let mut run = Run::ending_at(rest);
        for id in from_last {
            let needed = needed_ops(&self.tree.branches[id.index()]);
            if !needed.is_some_and(|needed| run.can_take(needed)) {
                rest = self.screen(run, rest);
                run = Run::ending_at(rest);
            }
            let is_new = self.positions[id.index()].is_none();
            let head = match self.tree.branches[id.index()] {
                Branch::Act(Action::Test(Key::Op, slot, op), Some(body)) => {
                    Bytes::on(Step::TryOp, slot)
                        .number(op)
                        .index(self.put_in_front(body) - rest)
                }
                Branch::Act(Action::Processor(condition), Some(body)) => {
                    Bytes::on(Step::TryProcessor, condition).index(self.put_in_front(body) - rest)
                }
                Branch::Act(Action::Shared(ref step), Some(body))
                    if let Some(head) = step.fused(Step::Guard, Step::TryGuard) =>
                {
                    head.index(self.put_in_front(body) - rest)
                }
                Branch::Switch(Key::Op, slot, ref cases) if is_new => {
                    let cases = self.place_cases(cases);
                    match few_cases(Key::Op, &cases) {
                        Some(few) => Bytes::on(Step::TrySwitchOp, slot)
                            .index(self.front() - rest)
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
            run = needed.map_or(Run::ending_at(rest), |needed| run.with(needed));
        }
        self.screen(run, rest)
    }

    /// Lets one step pass a run of alternatives, which starts at `start`, if it is long enough.
    fn screen(&mut self, run: Run, start: usize) -> usize {
        if run.length < SHORTEST_SCREENED {
            return start;
        }
        let head = Bytes::step(Step::Screen)
            .byte(run.slots.0)
            .fixed(run.ops, 8);
        self.prepend(&head.index(start - run.end))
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

fn switch(key: Key, slot: u8, cases: &[(u64, u64)]) -> Bytes {
    if let Some(few) = few_cases(key, cases) {
        let step = match key {
            Key::Op => Step::SwitchOp,
            Key::Space => Step::SwitchSpace,
            _ => Step::SwitchType,
        };
        return Bytes::on(step, slot).append(&few.0);
    }
    let (keys, distances): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
    let [key_width, distance_width] =
        [&keys, &distances].map(|all| width_of(all.iter().copied().max().unwrap_or(0)));
    let head = Bytes::on(Step::Bisect, slot)
        .byte(key as u8)
        .index(cases.len());
    let code = head.byte((distance_width << 4 | key_width) as u8);
    let code = keys
        .into_iter()
        .fold(code, |code, key| code.fixed(key, key_width));
    (distances.into_iter()).fold(code, |code, distance| code.fixed(distance, distance_width))
}

/// The cases in the form that is scanned, if they fit it. The commonest types come first.
fn few_cases(key: Key, cases: &[(u64, u64)]) -> Option<Bytes> {
    let is_near = cases
        .iter()
        .all(|(_, distance)| *distance <= u16::MAX.into());
    if key == Key::Bits || cases.len() > MOST_SCANNED || !is_near {
        return None;
    }
    let is_common = |code| {
        key == Key::Type
            && [Type::I32, Type::F32]
                .iter()
                .any(|ty| code == u64::from(ty.code()))
    };
    let mut cases = cases.to_vec();
    cases.sort_by_key(|(code, _)| !is_common(*code));
    let count = Bytes::of(&[cases.len() as u8]);
    Some((cases.iter()).fold(count, |code, (key, distance)| {
        code.fixed(*key, 2).fixed(*distance, 2)
    }))
}
