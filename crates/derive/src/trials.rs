//! The trials that a rule must pass before `check` sees it.

use dagsel_matcher_gen::diagnostics::Diagnostic;
use dagsel_matcher_gen::rules::{Rule, RuleKind, RuleSet};
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_prover::{Prover, Verdict};
use dagsel_runtime::rewrite::Stages;
use rayon::prelude::*;

use crate::appended::Appended;
use crate::candidate::{Candidate, Evidence};
use crate::listing::Entry;
use crate::programs::{Code, Program, select_all};
use crate::request::Request;
use crate::selection::Selection;

/// What a trial does to one entry.
pub enum Change {
    Drop,
    Raise(i64),
    Replace(Box<Candidate>),
}

pub type Changes = Vec<(usize, Change)>;

/// The first trial that some rule fails gives the changes. The solver's is the slowest.
pub fn try_out(
    request: &Request,
    appended: &mut Appended,
    entries: &mut [Entry],
) -> Result<Changes, String> {
    let compiled = dagsel_matcher_gen::read(&mut appended.sources, appended.root, request.options)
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
    let changes = prove(request, &set, &instances, entries)?;
    Ok(if changes.is_empty() {
        measure(request, &selection, &instances, entries)
    } else {
        changes
    })
}

fn prove(
    request: &Request,
    set: &RuleSet,
    instances: &[Vec<Rule>],
    entries: &mut [Entry],
) -> Result<Changes, String> {
    let (prover, observer) = (
        Prover {
            description: &set.description,
            solver: request.solver,
        },
        request.observer,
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

/// Selects the programs without each rule that came from them, the newest first, and drops it if
/// they lose nothing. A saving depends on the other rules, so every trial measures all again.
fn measure(
    request: &Request,
    selection: &Selection,
    instances: &[Vec<Rule>],
    entries: &mut [Entry],
) -> Changes {
    let (programs, mut changes) = (Vec::from_iter(request.programs), Vec::new());
    if programs.is_empty() {
        return changes;
    }
    request.observer.begin("measuring", entries.len());
    let Some(mut codes) = select_all(&programs, selection) else {
        return drop_new(entries);
    };
    // The programs are rewritten already, and a table of fewer rules is quicker to make.
    let mut set = selection.set.clone();
    set.rules
        .retain(|it| ![RuleKind::Combine, RuleKind::Expand].contains(&it.kind));
    for (n, entry) in entries.iter_mut().enumerate().rev() {
        if !entry.is_new && !changes.is_empty() {
            break;
        }
        request.observer.advance();
        let source = instances[n][0].source;
        let (users, with): (Vec<_>, Vec<_>) = (programs.iter().copied().zip(&mut codes))
            .filter(|it| it.1.rules.contains(&source))
            .unzip();
        let mut others = set.clone();
        others.rules.retain(|it| it.source != source);
        let Some(without) = select_with(&others, &users) else {
            return drop_new(entries);
        };
        let saving = (without.iter().map(|it| it.cost).sum::<u64>())
            .saturating_sub(with.iter().map(|it| it.cost).sum());
        entry.rule.saving = Some(saving);
        if saving == 0 {
            set = others;
            with.into_iter().zip(without).for_each(|it| *it.0 = it.1);
            changes.push((n, Change::Drop));
        }
    }
    changes
}

fn select_with(set: &RuleSet, programs: &[&Program]) -> Option<Vec<Code>> {
    if programs.is_empty() {
        return Some(Vec::new());
    }
    let table = encode(set, Details::Keep).ok()?;
    select_all(programs, &Selection::new(set, &table))
}

fn drop_new(entries: &[Entry]) -> Changes {
    let new = (0..entries.len()).filter(|it| entries[*it].is_new);
    new.map(|it| (it, Change::Drop)).collect()
}

/// Drops the rules that some errors point into, or else all new ones.
fn drop_blamed(appended: &Appended, errors: &[Diagnostic], entries: &[Entry]) -> Changes {
    let spans = errors
        .iter()
        .flat_map(|it| it.labels().map(|label| label.0));
    let blamed = spans.filter_map(|it| Some((appended.entry_at(it)?, Change::Drop)));
    match Changes::from_iter(blamed) {
        blamed if blamed.is_empty() => drop_new(entries),
        blamed => blamed,
    }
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
            (own.kind == RuleKind::Expand).then_some(Stages::Late),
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
