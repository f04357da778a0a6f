//! Finds rules that can never fire.
//!
//! A written rule is dead if earlier rules match every input that it matches, at each of its types
//! and on each of its processors.

use std::collections::BTreeMap;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{FieldKind, FormId, ProcessorId, RuleId};
use dagsel_runtime::ir::Op;
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashSet;

use super::fault::Fault;
use super::precedence::preempting_rules;
use super::report::{Report, label_chain, label_rule, listed, processor_names};
use super::rivals::{Inputs, Rivals};
use super::symbolic::{Graph, Id, Instance, Matcher, is_never};
use crate::rules::{Rule, RuleKind, RuleSet};

/// The most shadowing rules that an error shows with their text.
const MOST_LABELS: usize = 8;
/// The number of rules that a rule is compared with at first. Each further round takes four times
/// as many.
const FIRST_RIVALS: usize = 16;

/// Why the instances of a written rule do not fire.
struct DeadRule<'a> {
    rule: &'a Rule,
    /// The rules that shadow it, each with the processors on which that one matches some of its
    /// inputs.
    shadowing_rules: BTreeMap<RuleId, (&'a Rule, Vec<ProcessorId>)>,
    instances: usize,
}

/// Gives the dead rules.
pub fn check(matcher: &mut Matcher, report: &mut Report) -> FxHashSet<RuleId> {
    let set = matcher.ranking.set;
    let (mut dead_rules, mut alive) = (BTreeMap::new(), FxHashSet::default());
    for entries in matcher.ranking.contests() {
        if matches!(entries[0].rule.kind, RuleKind::Alternative(it) if can_be_refused(set, it)) {
            continue;
        }
        let rivals = Rivals::new(set, entries, Inputs::LeftSides);
        for (position, entry) in entries.iter().enumerate() {
            let rule = entry.rule;
            if report.is_shared_rule(rule) || alive.contains(&rule.source) {
                continue;
            }
            let dead_rule = dead_rules.entry(rule.source).or_insert(DeadRule {
                rule,
                shadowing_rules: BTreeMap::new(),
                instances: 0,
            });
            if !is_dead(matcher, &rivals, position, dead_rule) {
                alive.insert(rule.source);
            }
        }
    }
    let mut instances = vec![0; set.description.rules.len()];
    for rule in &set.rules {
        instances[rule.source.index()] += 1;
    }
    dead_rules.retain(|source, it| it.instances == instances[source.index()]);
    for (&rule, dead_rule) in &dead_rules {
        let hidden_by = dead_rule.shadowing_rules.keys().copied().collect();
        report.faults.push(Fault::Dead { rule, hidden_by });
        report.add(explain(dead_rule, report));
    }
    without_processor(report);
    rewriting_constants(report);
    dead_rules.into_keys().collect()
}

/// Whether a guard reads a form's outputs, and so can make the search backtrack to a later
/// alternative.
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

fn is_dead<'a>(
    matcher: &mut Matcher<'a>,
    rivals: &Rivals<'a>,
    position: usize,
    dead_rule: &mut DeadRule<'a>,
) -> bool {
    matcher.release_nodes();
    let entry = &rivals.entries[position];
    let instance = Instance::most_general(&mut matcher.graph, entry);
    let mut processors = entry.rule.processors.clone();
    while !processors.is_empty() {
        let question = |it: &mut _| shadowing_rules(it, rivals, position, &instance);
        let (Some(preempting), alike) = matcher.ask(&mut processors, question) else {
            return false;
        };
        let graph = &mut matcher.graph;
        let mut left_over = instance.condition;
        for (rule, condition) in preempting {
            let takes = graph.and(left_over, condition);
            if !is_never(graph, takes) && rule.source != entry.rule.source {
                let shadowing = dead_rule
                    .shadowing_rules
                    .entry(rule.source)
                    .or_insert((rule, Vec::new()));
                shadowing.1.extend(&alike);
            }
            left_over = graph.unless(left_over, condition);
        }
    }
    dead_rule.instances += 1;
    true
}

/// Earlier rules that together match all inputs of an instance, if there are such.
fn shadowing_rules<'a>(
    matcher: &mut Matcher<'a>,
    rivals: &Rivals<'a>,
    position: usize,
    instance: &Instance,
) -> Option<Vec<(&'a Rule, Id)>> {
    let (kind, root) = (instance.entry.rule.kind, instance.root());
    let region = rivals.region(position);
    let mut most = FIRST_RIVALS;
    loop {
        let earlier = rivals.before(region, position);
        let mut earlier = earlier.filter(|it| it.outline.is_within(instance.entry.outline));
        let first = preempting_rules(matcher, kind, earlier.by_ref().take(most), root);
        if take_all(&mut matcher.graph, &first, instance.condition) {
            return Some(first);
        }
        earlier.next()?;
        // If guards are nested ranges, a rule overlaps all earlier ones, but only a few of them at
        // the edge of its range.
        for (edge, term, bits) in region.edges() {
            let mut earlier = rivals.before(&edge, position);
            let there = preempting_rules(matcher, kind, earlier.by_ref().take(most), root);
            let graph = &mut matcher.graph;
            let is_edge = graph.compare(Op::SETEQ, instance.node(term), bits);
            let inputs = graph.and(instance.condition, is_edge);
            if earlier.next().is_none() && !take_all(graph, &there, inputs) {
                return None;
            }
        }
        most *= 4;
    }
}

fn take_all(graph: &mut Graph, preempting: &[(&Rule, Id)], inputs: Id) -> bool {
    let taken = graph.any(preempting.iter().map(|it| it.1));
    let escapes = graph.unless(inputs, taken);
    is_never(graph, escapes)
}

fn explain(dead_rule: &DeadRule, report: &Report) -> Diagnostic {
    let (rule, shadowing_rules) = (dead_rule.rule, dead_rule.shadowing_rules.values());
    let error = Diagnostic::error(format!("the rule `{}` can never fire", report.name(rule)));
    if shadowing_rules.len() == 0 {
        return label_rule(
            error,
            rule,
            "the dead rule",
            "its guards never hold, or a constant is always poison",
        );
    }
    let names = listed(
        shadowing_rules
            .clone()
            .map(|it| format!("`{}`", report.name(it.0))),
    );
    let mut error = label_rule(
        error,
        rule,
        "the dead rule",
        format!("this has rank {}", rule.rank.complexity),
    );
    for (shadowing, processors) in shadowing_rules.clone().take(MOST_LABELS) {
        let reason = match shadowing.rank {
            _ if shadowing.kind != rule.kind => "a `Pat` leaves nothing to expand".to_owned(),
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
        error = label_rule(error, shadowing, "what hides it", place + &reason);
    }
    let error = error.note(match shadowing_rules.len() {
        1 => format!("{names} takes every input that it matches"),
        _ => format!("between them, {names} take every input that it matches"),
    });
    match shadowing_rules.clone().all(|it| it.0.kind == rule.kind) {
        true => error.help("remove it, or let it win with `let AddedComplexity = ...`"),
        false => error.help("remove it, or make it a `Combine`"),
    }
}

fn rewriting_constants(report: &mut Report) {
    let mut seen = FxHashSet::default();
    for rule in &report.set.rules {
        if matches!(rule.kind, RuleKind::Combine | RuleKind::Expand)
            && rule.required_op(rule.left) == Some(Op::CONSTANT)
            && seen.insert(rule.span)
        {
            let warning =
                Diagnostic::warning(format!("the rule `{}` can never fire", report.name(rule)));
            report.add(label_rule(
                warning,
                rule,
                "the dead rule",
                "constants are never rewritten; select this one with a `Pat`",
            ));
        }
    }
}

/// A loop or a multiclass may make rules that no processor has, as long as some processor has one
/// of them.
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
