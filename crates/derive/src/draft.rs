//! The rules so far, which are valid together at all times.

use dagsel_matcher_gen::diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::rules::RuleSet;
use dagsel_matcher_gen::{Analysis, BrokenPromise, Fault, Records};
use dagsel_runtime::description::RuleId;

use crate::appended::Appended;
use crate::candidate::{Candidate, merge};
use crate::conditions;
use crate::listing::Entry;
use crate::machine::Machine;
use crate::request::Request;
use crate::selection::Selection;
use crate::spelling::Vocabulary;
use crate::trials::{Change, Changes, try_out};

/// How often the rules may change before a batch is given up.
const MOST_TRIALS: usize = 60;
const MOST_ADDED_COMPLEXITY: i64 = 16;

pub struct Draft<'a> {
    request: &'a Request<'a>,
    vocabulary: &'a Vocabulary<'a>,
    machines: &'a [Machine],
    entries: Vec<Entry>,
    pub checked: Checked,
}

/// What `check` says about the file with the rules.
pub struct Checked {
    pub rules: RuleSet,
    table: Vec<u8>,
    faults: Vec<Fault>,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl Checked {
    pub fn of(analysis: Analysis, sources: Sources) -> (Checked, Records) {
        let Analysis {
            rules,
            table,
            faults,
            diagnostics,
            records,
            ..
        } = analysis;
        (
            Checked {
                rules,
                table,
                faults,
                diagnostics,
                sources,
            },
            records,
        )
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        request: &'a Request,
        vocabulary: &'a Vocabulary,
        machines: &'a [Machine],
        checked: Checked,
    ) -> Self {
        Draft {
            request,
            vocabulary,
            machines,
            entries: Vec::new(),
            checked,
        }
    }

    pub fn selection(&self) -> Selection<'_> {
        Selection::new(&self.checked.rules, &self.checked.table)
    }

    pub fn broken_promises(&self) -> impl Iterator<Item = &BrokenPromise> {
        self.checked.faults.iter().filter_map(|it| match it {
            Fault::Gap(broken) => Some(broken),
            _ => None,
        })
    }

    fn entry(&self, rule: Candidate) -> Option<Entry> {
        let description = self.vocabulary.description;
        let instructions = rule
            .right
            .instructions()
            .map(|it| &description[it].processors);
        let spelled = self.vocabulary.spell(&rule)?;
        let scopes = [
            conditions::spell(&rule, self.machines, self.vocabulary),
            spelled.repetition.clone(),
        ];
        Some(Entry {
            spelled,
            scope: Vec::from_iter(scopes.into_iter().flatten()).join(" "),
            processors: instructions
                .min_by_key(|it| it.len())
                .cloned()
                .unwrap_or_default(),
            is_new: true,
            rule,
        })
    }

    /// Adds the candidates that pass all trials, and says whether there were any. An error means
    /// that the solver failed.
    pub fn admit(&mut self, candidates: Vec<Candidate>) -> Result<bool, String> {
        let mut entries = self.entries.clone();
        entries.extend(
            merge(candidates)
                .into_iter()
                .filter_map(|it| self.entry(it)),
        );
        for _ in 0..MOST_TRIALS {
            if !entries.iter().any(|it| it.is_new) {
                break;
            }
            let mut appended = Appended::new(self.request, &entries);
            let mut changes = try_out(self.request, &mut appended, &mut entries)?;
            if changes.is_empty() {
                // The trials have noted verdicts and savings, which the text shows.
                appended = Appended::new(self.request, &entries);
                let analysis = dagsel_matcher_gen::check(
                    &mut appended.sources,
                    appended.root,
                    self.request.options,
                );
                changes = self.mend(&appended, &analysis, &entries);
                if changes.is_empty() {
                    entries.iter_mut().for_each(|it| it.is_new = false);
                    (self.entries, self.checked) =
                        (entries, Checked::of(analysis, appended.sources).0);
                    self.request.observer.found(&appended.text);
                    return Ok(true);
                }
            }
            entries = self.apply(entries, changes);
        }
        Ok(false)
    }

    fn apply(&self, entries: Vec<Entry>, changes: Changes) -> Vec<Entry> {
        let mut entries = Vec::from_iter(entries.into_iter().map(Some));
        let mut is_changed = vec![false; entries.len()];
        for (position, change) in changes {
            let is_repeated = std::mem::replace(&mut is_changed[position], true);
            entries[position] = entries[position].take().and_then(|mut entry| match change {
                Change::Drop => None,
                _ if is_repeated => Some(entry),
                Change::Replace(rule) => self.entry(*rule),
                Change::Raise(more) => {
                    entry.rule.added_complexity += more;
                    (entry.rule.added_complexity <= MOST_ADDED_COMPLEXITY).then_some(entry)
                }
            });
        }
        entries.into_iter().flatten().collect()
    }

    /// The changes that end the findings of `check` in which a derived rule has a part.
    fn mend(&self, appended: &Appended, analysis: &Analysis, entries: &[Entry]) -> Changes {
        let instances = appended.instances(&analysis.rules);
        let entry = |id: &RuleId| {
            instances
                .iter()
                .position(|it| it.iter().any(|it| it.source == *id))
        };
        let new_ones = |ids: &[RuleId]| {
            Vec::from_iter(
                ids.iter()
                    .filter_map(entry)
                    .filter(|it| entries[*it].is_new),
            )
        };
        let (mut dropped, mut raised) = (Vec::new(), Vec::new());
        for fault in &analysis.faults {
            match fault {
                Fault::Dead { rule, hidden_by } => {
                    dropped.extend(entry(rule).map_or_else(|| new_ones(hidden_by), |it| vec![it]))
                }
                Fault::Tie(pair) => raised.extend(pair.iter().find_map(entry)),
                Fault::Loop(rules) => dropped.extend(new_ones(rules)),
                Fault::Gap(gap) => {
                    let was_broken = |it| {
                        self.broken_promises()
                            .any(|old| old.promised == gap.promised && old.processors.contains(it))
                    };
                    if !gap.processors.iter().all(was_broken) {
                        dropped.extend(new_ones(&Vec::from_iter(gap.path.iter().map(|it| it.0))));
                    }
                }
            }
        }
        match dropped.is_empty() {
            true => raised
                .into_iter()
                .map(|it| (it, Change::Raise(1)))
                .collect(),
            false => dropped.into_iter().map(|it| (it, Change::Drop)).collect(),
        }
    }
}
