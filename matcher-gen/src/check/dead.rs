//! Rules that can never fire.
//!
//! A written rule is dead if, at each of its types and on each of its processors, earlier rules
//! take every input that it matches.

use std::collections::BTreeMap;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{FieldKind, FormId, ProcessorId, RuleId};
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashSet;

use super::report::{Report, label_chain, label_rule, listed, processor_names};
use super::symbolic::{Entry, Instance, Matcher, is_never};
use super::takers::takers;
use crate::rules::{Rule, RuleKind, RuleSet};

/// So many of the rules that hide one are shown with their text.
const MOST_LABELS: usize = 8;

/// Why the instances of a written rule do not fire.
struct Death<'a> {
    rule: &'a Rule,
    /// Each with the processors on which it takes some of the inputs.
    hiders: BTreeMap<RuleId, (&'a Rule, Vec<ProcessorId>)>,
    instances: usize,
}

/// Gives the dead rules.
pub fn check<'a>(
    matcher: &mut Matcher<'a>,
    contests: &[&'a [Entry<'a>]],
    report: &mut Report,
) -> FxHashSet<RuleId> {
    let set = matcher.ranking.set;
    let (mut deaths, mut alive) = (BTreeMap::new(), FxHashSet::default());
    for entries in contests {
        if matches!(entries[0].rule.kind, RuleKind::Alternative(it) if can_be_refused(set, it)) {
            continue;
        }
        for (position, entry) in entries.iter().enumerate() {
            let rule = entry.rule;
            if report.is_shared_rule(rule) || alive.contains(&rule.source) {
                continue;
            }
            let death = deaths.entry(rule.source).or_insert(Death {
                rule,
                hiders: BTreeMap::new(),
                instances: 0,
            });
            if !dies(matcher, entry, &entries[..position], death) {
                alive.insert(rule.source);
            }
        }
    }
    let instances = |source| set.rules.iter().filter(|it| it.source == source).count();
    deaths.retain(|&source, it| !alive.contains(&source) && it.instances == instances(source));
    for death in deaths.values() {
        report.add(explain(death, report));
    }
    without_processor(report);
    deaths.into_keys().collect()
}

/// Whether a guard reads a form's outputs, and so can send the search on to a later alternative.
fn can_be_refused(set: &RuleSet, form: FormId) -> bool {
    let mut guarded = (set.description.instructions.iter()).filter(|it| it.guard.is_some());
    let spells_it_out = |rule: &Rule| {
        rule.terms
            .iter()
            .any(|it| it.1.kind == TermKind::Form(form))
    };
    guarded.any(|it| {
        it.inputs
            .iter()
            .any(|input| input.kind == FieldKind::Form(form))
    }) || set.rules.iter().any(spells_it_out)
}

fn dies<'a>(
    matcher: &mut Matcher<'a>,
    entry: &'a Entry<'a>,
    earlier: &'a [Entry<'a>],
    death: &mut Death<'a>,
) -> bool {
    matcher.release_nodes();
    let instance = Instance::most_general(&mut matcher.graph, entry);
    let mut processors = entry.rule.processors.clone();
    while !processors.is_empty() {
        let (takers, alike) = matcher.ask(&mut processors, |matcher| {
            takers(matcher, entry.rule.kind, earlier, instance.root())
        });
        let graph = &mut matcher.graph;
        let taken = graph.any(takers.iter().map(|it| it.1));
        let escapes = graph.unless(instance.condition, taken);
        if !is_never(graph, escapes) {
            return false;
        }
        let mut left_over = instance.condition;
        for (rule, condition) in takers {
            let takes = graph.and(left_over, condition);
            if !is_never(graph, takes) && rule.source != entry.rule.source {
                let hider = death
                    .hiders
                    .entry(rule.source)
                    .or_insert((rule, Vec::new()));
                hider.1.extend(&alike);
            }
            left_over = graph.unless(left_over, condition);
        }
    }
    death.instances += 1;
    true
}

fn explain(death: &Death, report: &Report) -> Diagnostic {
    let (rule, hiders) = (death.rule, death.hiders.values());
    let error = Diagnostic::error(format!("the rule `{}` can never fire", report.name(rule)));
    if hiders.len() == 0 {
        return label_rule(
            error,
            rule,
            "the dead rule",
            "its guards never hold, or a constant is always poison",
        );
    }
    let names = listed(hiders.clone().map(|it| format!("`{}`", report.name(it.0))));
    let mut error = label_rule(
        error,
        rule,
        "the dead rule",
        format!("this has rank {}", rule.rank.complexity),
    );
    for (hider, processors) in hiders.clone().take(MOST_LABELS) {
        let reason = match hider.rank {
            _ if hider.kind != rule.kind => "a `Pat` leaves nothing to expand".to_owned(),
            rank if rank == rule.rank => "this has the same rank and comes first".to_owned(),
            rank if rank.complexity == rule.rank.complexity => {
                "this has the same rank and costs less".to_owned()
            }
            rank => format!("this has rank {}", rank.complexity),
        };
        let place = match rule.processors.iter().all(|it| processors.contains(it)) {
            true => String::new(),
            false => format!(
                "on {}, ",
                processor_names(&report.set.description, processors)
            ),
        };
        error = label_rule(error, hider, "what hides it", place + &reason);
    }
    let error = error.note(match hiders.len() {
        1 => format!("{names} takes every input that it matches"),
        _ => format!("between them, {names} take every input that it matches"),
    });
    match hiders.clone().all(|it| it.0.kind == rule.kind) {
        true => error.help("remove it, or let it win with `let AddedComplexity = ...`"),
        false => error.help("remove it, or make it a `Combine`"),
    }
}

/// A loop or a multiclass may make rules for no processor, so long as it makes one for some.
fn without_processor(report: &mut Report) {
    let mut seen: FxHashSet<_> = report.set.rules.iter().map(|rule| rule.span).collect();
    for rule in &report.annotations.rules {
        if rule.source.is_none() && !report.is_shared(rule.span) && seen.insert(rule.span) {
            let error = Diagnostic::error(format!("the rule `{}` can never fire", rule.name))
                .label(rule.span, "no processor can use it")
                .note("a processor must meet its `Requires` and `Unless`, and have each instruction that it emits");
            report.add(label_chain(
                error,
                "it",
                rule.instantiations.iter().copied(),
            ));
        }
    }
}
