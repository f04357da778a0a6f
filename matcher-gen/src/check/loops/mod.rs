//! Finds rules that rewrite each other's results without end.
//!
//! Termination of rewriting is undecidable. This check searches for inputs on which a rule applies
//! again to its own result, and runs the table on each, so every loop that it reports is real.

mod cycles;
mod search;
mod trial;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::RuleId;
use rustc_hash::FxHashSet;

use super::fault::Fault;
use super::report::{Report, label_rule, listed, processor_names};
use super::symbolic::{Entry, Matcher};
use crate::limits;
use crate::rules::{Rule, RuleKind};
use search::Search;
use trial::{Loop, Trials};

/// The most rules of a loop that an error shows with their text.
const MOST_LABELS: usize = 8;

/// Gives the rules of the loops that it reports.
pub fn check(matcher: &mut Matcher, table: &[u8], report: &mut Report) -> FxHashSet<RuleId> {
    let rewrites = |it: &&Entry| matches!(it.rule.kind, RuleKind::Combine | RuleKind::Expand);
    let starts: Vec<_> = matcher
        .ranking
        .contests()
        .flatten()
        .filter(rewrites)
        .collect();
    let starts = cycles::that_may_recur(&starts);
    let [least, most, all] = limits::LOOP_STEPS;
    let steps = (all / starts.len().max(1)).clamp(least, most);
    let mut trials = Trials::new(report.set, table);
    let mut reported = FxHashSet::default();
    for start in starts {
        let mut processors = start.rule.processors.clone();
        while !processors.is_empty() && !reported.contains(&start.rule.source) {
            matcher.release_nodes();
            let search = |it: &mut _| Search::new(it, &mut trials, start).run(steps);
            let (Some(found), _) = matcher.ask(&mut processors, search) else {
                continue;
            };
            let instance =
                |&source: &RuleId| report.set.rules.iter().find(|it| it.source == source);
            let rules: Vec<_> = found.rules.iter().filter_map(instance).collect();
            // Shared expansions form a cycle if a target lacks an operation. That is an error only
            // if a promise covers the operation.
            let is_a_gap = rules.iter().all(|it| report.is_shared_rule(it))
                && rules.iter().any(|it| it.kind == RuleKind::Expand);
            if !is_a_gap && !found.rules.iter().all(|it| reported.contains(it)) {
                reported.extend(&found.rules);
                report.faults.push(Fault::Loop(found.rules.clone()));
                report.add(explain(&found, rules, report));
            }
        }
    }
    reported
}

fn explain(found: &Loop, mut rules: Vec<&Rule>, report: &Report) -> Diagnostic {
    // The target's own rules come first, since its author can edit only those.
    rules.sort_by_key(|it| report.is_shared_rule(it));
    let names = listed(rules.iter().map(|it| format!("`{}`", report.name(it))));
    let (message, label) = match rules.len() {
        1 => (
            format!("the rule {names} rewrites its own result without end"),
            "this applies again and again",
        ),
        _ => (
            format!("the rules {names} rewrite each other's results without end"),
            "this is in the loop",
        ),
    };
    let labelled = |error, &rule| label_rule(error, rule, "a rule of the loop", label);
    let error = (rules.iter().take(MOST_LABELS)).fold(Diagnostic::error(message), labelled);
    let description = &report.set.description;
    let place = match found.processors.len() == description.processors.len() {
        true => String::new(),
        false => format!("on {}, ", processor_names(description, &found.processors)),
    };
    let error = error.note(format!("{place}rewriting never ends on {}", found.input));
    error.help(match rules.iter().all(|it| it.kind == RuleKind::Combine) {
        true => "keep one direction only, or add a guard that the result does not meet",
        false => "select one of the nodes on the way with a `Pat`, or narrow an `Expand`",
    })
}
