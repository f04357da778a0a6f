//! Merges paths into a decision tree, in which equal subtrees are shared.
//!
//! Merging must not change which path matches first. So a path may move up to join an earlier one
//! only past paths that match other inputs, or on other processors.

use std::collections::{BTreeMap, VecDeque};

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::table::code::Step;
use rustc_hash::FxHashMap;

use super::path::{Action, Key};

/// The most paths that the search for a group's members skips. The bound keeps merging linear.
const MAX_PASSED: usize = 48;

dagsel_runtime::dense_id! {
    /// A node of a [`Tree`].
    BranchId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Branch {
    Act(Action, Option<BranchId>),
    /// Tries each branch in order, until one matches.
    Try(Vec<BranchId>),
    /// Sorted by value.
    Switch(Key, u8, Vec<(u64, BranchId)>),
}

/// The remaining steps of a path.
pub struct Steps<'a> {
    pub actions: VecDeque<Action>,
    pub processors: &'a [ProcessorId],
}

type Paths<'a> = VecDeque<Steps<'a>>;

#[derive(Debug, Default)]
pub struct Tree {
    pub branches: Vec<Branch>,
    ids: FxHashMap<Branch, BranchId>,
}

impl Tree {
    /// The branch that tries these paths in order. There is at least one.
    pub fn merge(&mut self, mut paths: Paths) -> BranchId {
        let mut alternatives = Vec::new();
        while let Some(first) = paths.pop_front() {
            alternatives.push(match best_test(&first, &paths) {
                Some((key, slot)) => self.switch(key, slot, first, &mut paths),
                None => self.group(first, &mut paths),
            });
        }
        match alternatives[..] {
            [only] => only,
            _ => self.intern(Branch::Try(alternatives)),
        }
    }

    /// An upper bound on the choice points that are open at once below these branches, given how
    /// many a call of a form leaves open.
    pub fn most_open_choices(
        &self,
        roots: impl Iterator<Item = BranchId>,
        in_forms: usize,
    ) -> usize {
        // For each branch: the most before the end of the next instruction, and the most after it.
        let mut most: Vec<[usize; 2]> = Vec::with_capacity(self.branches.len());
        for branch in &self.branches {
            let of = |id: &BranchId| most[id.index()];
            let larger = |[a, b]: [usize; 2], [c, d]: [usize; 2]| [a.max(c), b.max(d)];
            most.push(match branch {
                Branch::Switch(.., cases) => {
                    cases.iter().map(|(_, id)| of(id)).fold([0; 2], larger)
                }
                Branch::Try(alternatives) => alternatives
                    .iter()
                    .map(of)
                    .fold([0; 2], larger)
                    .map(|it| it + 1),
                Branch::Act(action, next) => {
                    let [before, after] = next.as_ref().map_or([0; 2], of);
                    match action.step() {
                        Step::Commute => [before + 1, after + 1],
                        Step::Form | Step::SharedForm => [before + in_forms, after],
                        Step::End => [0, before.max(after)],
                        _ => [before, after],
                    }
                }
            });
        }
        roots.flat_map(|root| most[root.index()]).max().unwrap_or(0)
    }

    /// If a branch is a single action, that action and the branch that follows it.
    pub fn act(&self, id: BranchId) -> Option<(&Action, Option<BranchId>)> {
        match &self.branches[id.index()] {
            Branch::Act(action, next) => Some((action, *next)),
            _ => None,
        }
    }

    fn intern(&mut self, branch: Branch) -> BranchId {
        *self.ids.entry(branch).or_insert_with_key(|branch| {
            self.branches.push(branch.clone());
            BranchId::new(self.branches.len() - 1)
        })
    }

    /// The branch for `first`, and for those of `rest` that have its test.
    fn switch<'a>(
        &mut self,
        key: Key,
        slot: u8,
        first: Steps<'a>,
        rest: &mut Paths<'a>,
    ) -> BranchId {
        let mut cases = BTreeMap::<u64, Paths>::new();
        for mut path in take_members(first, rest, |_, path| path.tested(key, slot).is_some()) {
            if let Some((position, value)) = path.tested(key, slot) {
                path.actions.remove(position);
                cases.entry(value).or_default().push_back(path);
            }
        }
        let cases: Vec<_> = (cases.into_iter())
            .map(|(value, paths)| (value, self.merge(paths)))
            .collect();
        self.intern(match cases[..] {
            [(value, next)] => Branch::Act(Action::Test(key, slot, value), Some(next)),
            _ => Branch::Switch(key, slot, cases),
        })
    }

    /// The branch for `first`, and for those of `rest` that can share its first step.
    fn group<'a>(&mut self, first: Steps<'a>, rest: &mut Paths<'a>) -> BranchId {
        let action = first.actions[0].clone();
        let mut members = match action {
            Action::Own(_) | Action::Site(..) => Paths::from([first]),
            // Sharing a swap changes the order: a later rule is tried unswapped before an earlier
            // one is tried swapped.
            Action::Commute(pair) => take_members(first, rest, |members, path| {
                (path.actions.iter().take(2)).eq(members[0].actions.iter().take(2))
                    && members.len() < MAX_PASSED
                    && members
                        .iter()
                        .all(|earlier| earlier.excludes_swapped(path, pair))
            }),
            _ => take_members(first, rest, |_, path| path.actions[0] == action),
        };
        if members.len() == 1 {
            let link = |next, action| Some(self.intern(Branch::Act(action, next)));
            let chain = members[0].actions.drain(..).rev().fold(None, link);
            return chain.expect("a path ends with a step of its own");
        }
        members
            .iter_mut()
            .for_each(|path| _ = path.actions.pop_front());
        let next = self.merge(members);
        self.intern(Branch::Act(action, Some(next)))
    }
}

type Test = (Key, u8, u64);

impl Steps<'_> {
    fn tests_after(&self, skipped: usize) -> impl Iterator<Item = Test> + Clone {
        self.actions
            .iter()
            .skip(skipped)
            .map_while(|action| match action {
                Action::Test(key, slot, value) => Some((*key, *slot, *value)),
                _ => None,
            })
    }

    /// If this test is among the path's leading tests, its index and the value that it expects.
    fn tested(&self, key: Key, slot: u8) -> Option<(usize, u64)> {
        let mut tests = self.tests_after(0).enumerate();
        tests.find_map(|(position, test)| {
            ((test.0, test.1) == (key, slot)).then_some((position, test.2))
        })
    }

    fn shares_processor(&self, other: &Steps) -> bool {
        self.processors
            .iter()
            .any(|it| other.processors.contains(it))
    }

    /// Whether no input matches both.
    fn excludes(&self, other: &Steps) -> bool {
        conflict(self.tests_after(0), other.tests_after(0)) || !self.shares_processor(other)
    }

    /// For paths that start with one swap: whether no input matches them in different orders.
    fn excludes_swapped(&self, other: &Steps, pair: u8) -> bool {
        let swapped =
            other
                .tests_after(1)
                .map(|(key, slot, value)| match slot.wrapping_sub(pair) {
                    index @ (0 | 1) => (key, pair + 1 - index, value),
                    _ => (key, slot, value),
                });
        conflict(self.tests_after(1), swapped) || !self.shares_processor(other)
    }
}

fn conflict(mut a: impl Iterator<Item = Test>, b: impl Iterator<Item = Test> + Clone) -> bool {
    a.any(|a| b.clone().any(|b| (a.0, a.1) == (b.0, b.1) && a.2 != b.2))
}

/// The leading test of `first` that the longest run of the next paths has too. A payload is
/// tested after the node's operation, since it says little about any other node.
fn best_test(first: &Steps, rest: &Paths) -> Option<(Key, u8)> {
    let tests = first.tests_after(0).map(|(key, slot, _)| (key, slot));
    let ready = tests.filter(|(key, slot)| {
        matches!(key, Key::Op | Key::Type) || first.tested(Key::Op, *slot).is_none()
    });
    ready.min_by_key(|(key, slot)| {
        let run = rest
            .iter()
            .take(MAX_PASSED)
            .take_while(|path| path.tested(*key, *slot).is_some());
        std::cmp::Reverse(run.count())
    })
}

/// Starts a group with `first`, and moves into it each path that belongs there and may be reordered
/// past the others.
fn take_members<'a>(
    first: Steps<'a>,
    paths: &mut Paths<'a>,
    belongs: impl Fn(&Paths, &Steps) -> bool,
) -> Paths<'a> {
    let (mut members, mut passed) = (Paths::from([first]), Vec::new());
    while passed.len() < MAX_PASSED
        && let Some(path) = paths.pop_front()
    {
        if belongs(&members, &path) && passed.iter().all(|other| path.excludes(other)) {
            members.push_back(path);
        } else {
            passed.push(path);
        }
    }
    passed
        .into_iter()
        .rev()
        .for_each(|path| paths.push_front(path));
    members
}
