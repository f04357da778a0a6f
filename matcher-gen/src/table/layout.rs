//! Lays a tree out as code.
//!
//! Code is written from its end to its start, so every distance is known when it is needed, and
//! sizes are computed once. A position here is a distance from the end.

use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::table::Site;
use dagsel_runtime::table::code::Step;

use super::bytes::{Bytes, width_of};
use super::path::{Action, Key};
use super::tree::{Branch, BranchId, Tree};

pub struct Layout<'t> {
    tree: &'t Tree,
    reversed: Vec<u8>,
    /// For each branch, its latest copy.
    positions: Vec<Option<usize>>,
    sites: Vec<(usize, RuleId)>,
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
        Action::Test(key, slot, value) => {
            Bytes::on([Step::Op, Step::Type, Step::Bits][key as usize], slot).number(value)
        }
    }
}

impl<'t> Layout<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Layout {
            tree,
            reversed: Vec::new(),
            positions: vec![None; tree.branches.len()],
            sites: Vec::new(),
        }
    }

    /// The code, and its sites in order.
    pub fn finish(mut self) -> (Vec<u8>, Vec<(Site, RuleId)>) {
        let length = self.front();
        let sites =
            (self.sites.iter().rev()).map(|(head, rule)| (Site((length - head + 1) as u32), *rule));
        self.reversed.reverse();
        (self.reversed, sites.collect())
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
    pub fn put_in_front(&mut self, first: BranchId) -> usize {
        let tree = self.tree;
        let mut run = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next.take() {
            let distance = self.positions[id.index()].map(|position| self.front() - position);
            let jump = distance.map(|distance| Bytes::short(Step::Jump, distance));
            match (&tree.branches[id.index()], jump) {
                _ if distance == Some(0) => {}
                (_, Some(jump)) if !self.ends_within(id, jump.len()) => _ = self.prepend(&jump),
                (Branch::Act(action, after), _) => {
                    run.push((id, action));
                    next = *after;
                }
                (Branch::Try(alternatives), _) => {
                    self.positions[id.index()] = Some(self.alternatives(alternatives))
                }
                (Branch::Switch(key, slot, cases), _) => {
                    self.cases(cases);
                    let step = [Step::SwitchOp, Step::SwitchType, Step::SwitchBits][*key as usize];
                    self.positions[id.index()] = Some(self.prepend(&Bytes::on(step, *slot)));
                }
            }
        }
        for (id, action) in run.into_iter().rev() {
            let position = self.prepend(&encode(action));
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
        for id in from_last {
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
                Branch::Switch(Key::Op, slot, ref cases) if is_new => {
                    Bytes::on(Step::TrySwitchOp, slot).index(self.cases(cases) - rest)
                }
                _ => Bytes::short(Step::Try, self.put_in_front(*id) - rest),
            };
            rest = self.prepend(&head);
        }
        rest
    }

    fn cases(&mut self, cases: &[(u64, BranchId)]) -> usize {
        let mut positions: Vec<_> = cases.iter().rev().map(|(_, id)| self.place(*id)).collect();
        positions.reverse();
        let distances = positions
            .iter()
            .map(|position| (self.front() - position) as u64);
        let key_width = width_of(cases.last().map_or(0, |(value, _)| *value));
        let distance_width = width_of(distances.clone().max().unwrap_or(0));
        let code = Bytes::default()
            .index(cases.len())
            .byte((distance_width << 4 | key_width) as u8);
        let code = cases
            .iter()
            .fold(code, |code, (value, _)| code.fixed(*value, key_width));
        let code = distances.fold(code, |code, distance| code.fixed(distance, distance_width));
        self.prepend(&code)
    }
}
