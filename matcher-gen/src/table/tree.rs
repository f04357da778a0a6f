//! Merges paths into a decision tree in which equal subtrees are one node.
//!
//! The first path that matches must stay the first. So a path joins an earlier one only by
//! passing those that a test shows to match other inputs.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::path::{Action, Key};

/// A search for paths that can join a group passes at most so many, which keeps it linear.
const MAX_PASSED: usize = 48;

dagsel_runtime::dense_id! {
    /// A node of a [`Tree`].
    BranchId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Branch {
    Act(Action, Option<BranchId>),
    /// Each in turn, until one matches.
    Try(Vec<BranchId>),
    /// Sorted by value.
    Switch(Key, u8, Vec<(u64, BranchId)>),
}

type Steps = VecDeque<Action>;

#[derive(Debug, Default)]
pub struct Tree {
    pub branches: Vec<Branch>,
    ids: FxHashMap<Branch, BranchId>,
}

impl Tree {
    /// The branch that tries these paths in order. There is at least one.
    pub fn merge(&mut self, mut paths: VecDeque<Steps>) -> BranchId {
        let mut alternatives = Vec::new();
        while let Some(first) = paths.pop_front() {
            alternatives.push(self.group(first, &mut paths));
        }
        match alternatives[..] {
            [only] => only,
            _ => self.intern(Branch::Try(alternatives)),
        }
    }

    fn intern(&mut self, branch: Branch) -> BranchId {
        *self.ids.entry(branch).or_insert_with_key(|branch| {
            self.branches.push(branch.clone());
            BranchId::new(self.branches.len() - 1)
        })
    }

    /// The branch for `first`, and for those of `rest` that can share its first step.
    fn group(&mut self, first: Steps, rest: &mut VecDeque<Steps>) -> BranchId {
        let Some(Action::Shared(_) | Action::Test(..)) = first.front() else {
            return self.chain(first);
        };
        if let Some((key, slot)) = best_test(&first, rest) {
            let mut cases = BTreeMap::<u64, VecDeque<Steps>>::new();
            let members = take_members(rest, |path| tested(path, key, slot).is_some());
            for mut path in [first].into_iter().chain(members) {
                if let Some((position, value)) = tested(&path, key, slot) {
                    path.remove(position);
                    cases.entry(value).or_default().push_back(path);
                }
            }
            let cases: Vec<_> = (cases.into_iter())
                .map(|(value, paths)| (value, self.merge(paths)))
                .collect();
            return self.intern(match cases[..] {
                [(value, next)] => Branch::Act(Action::Test(key, slot, value), Some(next)),
                _ => Branch::Switch(key, slot, cases),
            });
        }
        let mut members = take_members(rest, |path| path.front() == first.front());
        if members.is_empty() {
            return self.chain(first);
        }
        members.push_front(first);
        let action = members.iter_mut().filter_map(Steps::pop_front).last();
        let next = self.merge(members);
        action.map_or(next, |action| self.intern(Branch::Act(action, Some(next))))
    }

    fn chain(&mut self, path: Steps) -> BranchId {
        let link = |next, action| Some(self.intern(Branch::Act(action, next)));
        path.into_iter()
            .rev()
            .fold(None, link)
            .expect("a path ends with a step of its own")
    }
}

fn leading_tests(path: &Steps) -> impl Iterator<Item = (Key, u8, u64)> + Clone {
    path.iter().map_while(|action| match action {
        Action::Test(key, slot, value) => Some((*key, *slot, *value)),
        _ => None,
    })
}

/// Where among its leading tests a path has this one, and for which value.
fn tested(path: &Steps, key: Key, slot: u8) -> Option<(usize, u64)> {
    let mut tests = leading_tests(path).enumerate();
    tests.find_map(|(position, test)| {
        ((test.0, test.1) == (key, slot)).then_some((position, test.2))
    })
}

/// The leading test of `first` that the longest run of the next paths has too. A constant's bits
/// are tested after its operation, since they say little about any other node.
fn best_test(first: &Steps, rest: &VecDeque<Steps>) -> Option<(Key, u8)> {
    let tests = leading_tests(first).map(|(key, slot, _)| (key, slot));
    let ready =
        tests.filter(|(key, slot)| *key != Key::Bits || tested(first, Key::Op, *slot).is_none());
    ready.min_by_key(|(key, slot)| {
        let run = rest
            .iter()
            .take(MAX_PASSED)
            .take_while(|path| tested(path, *key, *slot).is_some());
        std::cmp::Reverse(run.count())
    })
}

fn are_exclusive(a: &Steps, b: &Steps) -> bool {
    leading_tests(a)
        .any(|(key, slot, value)| tested(b, key, slot).is_some_and(|(_, other)| other != value))
}

/// Removes the paths that belong to a group and can move ahead of those that do not.
fn take_members(paths: &mut VecDeque<Steps>, belongs: impl Fn(&Steps) -> bool) -> VecDeque<Steps> {
    let (mut members, mut passed) = (VecDeque::new(), Vec::new());
    while passed.len() < MAX_PASSED
        && let Some(path) = paths.pop_front()
    {
        if belongs(&path) && passed.iter().all(|other| are_exclusive(&path, other)) {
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
