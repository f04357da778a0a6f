//! The rules so far, and the trials that a new one must pass.
//!
//! Each trial reads the pattern file with the rules' text appended, so what is printed is exactly
//! what was selected with, proved and checked.

use std::ops::Range;

use dagsel_matcher_gen::diagnostics::{Diagnostic, FileId, Sources, Span};
use dagsel_matcher_gen::rules::{Rule, RuleKind, RuleSet};
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_matcher_gen::{Analysis, BrokenPromise, Fault, Records};
use dagsel_prover::{Prover, Verdict};
use dagsel_runtime::description::RuleId;
use rayon::prelude::*;

use crate::candidate::{Candidate, Evidence, merge};
use crate::conditions;
use crate::listing::{Entry, lay_out};
use crate::machine::Machine;
use crate::programs::total_cost;
use crate::request::Request;
use crate::selection::Selection;
use crate::spelling::Vocabulary;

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

/// The pattern file with some rules appended.
struct Appended {
    sources: Sources,
    root: FileId,
    text: String,
    /// The bytes of each entry in the whole file.
    places: Vec<Range<usize>>,
}

impl Appended {
    fn entry_at(&self, span: Span) -> Option<usize> {
        let position = self
            .places
            .iter()
            .position(|it| it.contains(&span.range().start));
        position.filter(|_| span.file == self.root)
    }

    /// The instances of each entry.
    fn instances(&self, set: &RuleSet) -> Vec<Vec<Rule>> {
        let mut instances = vec![Vec::new(); self.places.len()];
        for written in set.provable() {
            if let Some(entry) = self.entry_at(written[0].span) {
                instances[entry].extend_from_slice(written);
            }
        }
        instances
    }
}

/// What a trial does to one entry.
enum Change {
    Drop,
    Raise(i64),
    Replace(Box<Candidate>),
}

type Changes = Vec<(usize, Change)>;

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
            let mut appended = self.append(&entries);
            let mut changes = self.try_out(&mut appended, &mut entries)?;
            if changes.is_empty() {
                // The trials have noted verdicts and savings, which the text shows.
                appended = self.append(&entries);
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

    fn append(&self, entries: &[Entry]) -> Appended {
        let (text, places) = lay_out(entries);
        if std::env::var("DEBUG").is_ok() {
            std::fs::write("/tmp/a/last.td", &text).unwrap();
        }
        let (sources, root) = self.request.with_appended(&text);
        let start = sources.text(root).len() - text.len();
        let places = places
            .into_iter()
            .map(|it| start + it.start..start + it.end)
            .collect();
        Appended {
            sources,
            root,
            text,
            places,
        }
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

    /// The first trial that some rule fails gives the changes. The solver's is the slowest.
    fn try_out(&self, appended: &mut Appended, entries: &mut [Entry]) -> Result<Changes, String> {
        let compiled =
            dagsel_matcher_gen::read(&mut appended.sources, appended.root, self.request.options)
                .and_then(|set| Ok((encode(&set, Details::Keep)?, set)));
        let (table, set) = match compiled {
            Ok(compiled) => compiled,
            Err(errors) => return Ok(drop_blamed(appended, &errors, entries)),
        };
        let (instances, selection) = (appended.instances(&set), Selection::new(&set, &table));
        let outcomes = entries
            .par_iter()
            .zip(&instances)
            .map(|(entry, own)| rank(entry, own, &selection));
        let changes: Changes = outcomes
            .enumerate()
            .filter_map(|(n, it)| Some((n, it?)))
            .collect();
        if !changes.is_empty() {
            return Ok(changes);
        }
        let changes = self.prove(&set, &instances, entries)?;
        Ok(if changes.is_empty() {
            self.measure(&selection, &instances, entries)
        } else {
            changes
        })
    }

    fn prove(
        &self,
        set: &RuleSet,
        instances: &[Vec<Rule>],
        entries: &mut [Entry],
    ) -> Result<Changes, String> {
        let (prover, observer) = (
            Prover {
                description: &set.description,
                solver: self.request.solver,
            },
            self.request.observer,
        );
        let open = entries
            .iter_mut()
            .enumerate()
            .filter(|it| it.1.rule.evidence == Evidence::None);
        let open = Vec::from_iter(open);
        observer.begin("proving", open.len());
        let outcomes = open
            .into_par_iter()
            .with_max_len(1)
            .map(|(n, Entry { rule, .. })| {
                let verdict = prover.prove(&instances[n])?.verdict;
                observer.advance();
                rule.evidence = match verdict {
                    Verdict::ByDefinition | Verdict::Proved => Evidence::Proved,
                    Verdict::Tested if prover.solver.is_none() => Evidence::Tested,
                    _ => {
                        return Ok(Some((
                            n,
                            rule.fallback()
                                .map_or(Change::Drop, |it| Change::Replace(it.into())),
                        )));
                    }
                };
                Ok(None)
            });
        Ok(outcomes
            .collect::<Result<Vec<_>, String>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Selects the programs without each rule that came from them, and drops it if they lose nothing.
    fn measure(
        &self,
        selection: &Selection,
        instances: &[Vec<Rule>],
        entries: &mut [Entry],
    ) -> Changes {
        let (programs, observer) = (self.request.programs, self.request.observer);
        let open = entries
            .iter_mut()
            .enumerate()
            .rev()
            .filter(|it| it.1.rule.saving == Some(0));
        let (open, mut changes) = (Vec::from_iter(open), Vec::new());
        if open.is_empty() {
            return changes;
        }
        observer.begin("measuring", open.len());
        let (mut set, mut total) = (selection.set.clone(), total_cost(programs, selection));
        for (n, entry) in open {
            let mut without = set.clone();
            without
                .rules
                .retain(|it| it.source != instances[n][0].source);
            let table = encode(&without, Details::Keep).ok();
            let cost =
                table.and_then(|table| total_cost(programs, &Selection::new(&without, &table)));
            match cost.zip(total) {
                Some((without, with)) if without > with => entry.rule.saving = Some(without - with),
                _ => {
                    (set, total) = (without, cost);
                    changes.push((n, Change::Drop));
                }
            }
            observer.advance();
        }
        changes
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

/// Drops the rules that some errors point into, or else all new ones.
fn drop_blamed(appended: &Appended, errors: &[Diagnostic], entries: &[Entry]) -> Changes {
    let spans = errors
        .iter()
        .flat_map(|it| it.labels().map(|label| label.0));
    let mut blamed = Vec::from_iter(spans.filter_map(|it| appended.entry_at(it)));
    if std::env::var("DEBUG").is_ok() {
        for e in errors {
            eprintln!("{}", e.render(&appended.sources));
        }
    }
    if blamed.is_empty() {
        blamed.extend((0..entries.len()).filter(|it| entries[*it].is_new));
    }
    blamed.into_iter().map(|it| (it, Change::Drop)).collect()
}

/// Raises a rule above one that takes its example and gives dearer code. Drops a new rule that
/// improves none of its examples.
fn rank(entry: &Entry, instances: &[Rule], selection: &Selection) -> Option<Change> {
    let Some(own) = instances.first() else {
        return Some(Change::Drop);
    };
    let mut is_useful = entry.rule.examples.is_empty() || !entry.is_new;
    for (example, promised) in &entry.rule.examples {
        let price = selection.price(
            example.processor,
            &example.graph,
            own.kind == RuleKind::Expand,
        );
        let (cost, winner) = price.map_or((u32::MAX, None), |it| (it.cost, it.rule));
        if winner == Some(own.source) {
            is_useful |= example.cost.is_none_or(|old| cost < old);
        } else if cost > *promised {
            let rivals = selection
                .set
                .rules
                .iter()
                .filter(|it| Some(it.source) == winner && it.kind == own.kind);
            let rivals = rivals.filter(|it| it.rank.key() <= own.rank.key());
            if let Some(rival) = rivals.map(|it| it.rank.complexity).max() {
                return Some(Change::Raise((rival - own.rank.complexity).max(1)));
            }
        }
    }
    (!is_useful).then_some(Change::Drop)
}
