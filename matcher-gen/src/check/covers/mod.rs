//! Holds each processor to what `Covers` records promise.

mod legalize;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass, Type};
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashSet;

use super::report::{Report, label_chain, listed, processor_names};
use super::symbolic::{Answer, Entry, Example, Graph, Id, Instance, Kind, Matcher, Model, solve};
use crate::rules::Rule;
use legalize::Legalizer;

/// So many of the `Expand` rules that lead to a gap are shown.
const MOST_LABELS: usize = 4;

/// Why a promise is broken.
struct Gap<'a> {
    witness: String,
    is_confirmed: bool,
    /// The node that no rule takes, unless it is the witness or expansion never ends.
    culprit: Option<String>,
    is_endless: bool,
    /// The `Expand` rules that lead there, first to last.
    path: Vec<&'a Rule>,
    /// The rules that have the culprit's shape, but do not always apply.
    partial: Vec<&'a Rule>,
}

pub fn check<'a>(matcher: &mut Matcher<'a>, promises: &'a [Entry<'a>], report: &mut Report) {
    for promise in promises {
        matcher.release_nodes();
        let mut instance = Instance::most_general(&mut matcher.graph, promise);
        instance.assume_alignment(&mut matcher.graph);
        let mut gaps: Vec<(Gap, Vec<ProcessorId>)> = Vec::new();
        let mut processors = promise.rule.processors.clone();
        while !processors.is_empty() {
            let (Some(gap), alike) = matcher.ask(&mut processors, |it| find_gap(it, &instance))
            else {
                continue;
            };
            let is_same = |it: &Gap| (&it.witness, &it.culprit) == (&gap.witness, &gap.culprit);
            match gaps.iter_mut().find(|it| is_same(&it.0)) {
                Some(known) => known.1.extend(alike),
                None => gaps.push((gap, alike)),
            }
        }
        for (gap, processors) in gaps {
            report.add(explain(promise.rule, gap, &processors, report));
        }
    }
}

fn find_gap<'a>(matcher: &mut Matcher<'a>, promise: &Instance) -> Option<Gap<'a>> {
    let mut legalizer = Legalizer::new(matcher);
    let is_selected = legalizer.selects(promise.root());
    let graph = &mut legalizer.matcher.graph;
    let fails = graph.unless(promise.condition, is_selected);
    let (mut model, is_confirmed) = match solve(graph, fails) {
        Answer::Never => return None,
        Answer::Example(model) => (model, true),
        Answer::Perhaps(model) => (model, false),
    };
    let culprit = blamed(graph, &mut model, is_selected).unwrap_or(promise.root());
    let (is_endless, path) = (legalizer.is_endless(culprit), legalizer.path(culprit));
    let partial = legalizer.partial_rules(culprit);
    let (graph, description) = (&matcher.graph, &matcher.ranking.set.description);
    let culprit = (!path.is_empty() && !is_endless)
        .then(|| Example::new(graph, description, &mut model).show_alone(culprit));
    Some(Gap {
        witness: Example::new(graph, description, &mut model)
            .show(promise.root(), [])
            .0,
        is_confirmed,
        culprit,
        is_endless,
        path,
        partial,
    })
}

/// The node because of which a condition of the legalizer is false. It follows the model first,
/// and then other ways, since the model may be unconfirmed.
fn blamed(graph: &Graph, model: &mut Model, condition: Id) -> Option<Id> {
    let (mut pending, mut seen) = (vec![condition], FxHashSet::default());
    while let Some(id) = pending.pop() {
        match (graph[id].kind, &graph[id].operands[..]) {
            _ if !seen.insert(id) => {}
            (Kind::Blame, &[node]) => return Some(node),
            (Kind::Computed(Op::SELECT, _), &[guard, then, otherwise]) => {
                pending.extend(match model.holds(graph, guard) {
                    true => [otherwise, then],
                    false => [then, otherwise],
                });
            }
            (Kind::Computed(Op::AND, _), &[a, b]) => {
                pending.extend(if model.holds(graph, a) {
                    [a, b]
                } else {
                    [b, a]
                });
            }
            _ => {}
        }
    }
    None
}

/// The operation and the type that a promise is known by.
fn subject(promise: &Rule, report: &Report) -> String {
    let root = &promise.terms[promise.left];
    let op = promise.required_op(promise.left).unwrap_or_default();
    let name = match root.kind {
        TermKind::Variable(_) if op == Op::CONSTANT => "imm",
        _ => report.set.description.op_name(op),
    };
    let first = root
        .operands
        .first()
        .map_or(Type::VOID, |&it| promise.terms[it].ty);
    match (op.class(), root.ty) {
        (_, Type::VOID) if first == Type::VOID => format!("`{name}`"),
        (OpClass::Compare, _) | (_, Type::VOID) => format!("`{name}` at `{first}`"),
        (OpClass::Convert | OpClass::Reshape, ty) => format!("`{name}` from `{first}` to `{ty}`"),
        (_, ty) => format!("`{name}` at `{ty}`"),
    }
}

fn explain(promise: &Rule, gap: Gap, processors: &[ProcessorId], report: &Report) -> Diagnostic {
    let description = &report.set.description;
    let names = processor_names(description, processors);
    let is_general = processors.len() == description.processors.len() && processors.len() > 3;
    let failure = match (gap.is_confirmed, is_general) {
        (true, true) => "no processor can".to_owned(),
        (true, false) => format!("{names} cannot"),
        (false, true) => "any processor may fail to".to_owned(),
        (false, false) => format!("{names} may fail to"),
    };
    let message = format!("{failure} select {}", subject(promise, report));
    let error = Diagnostic::error(message).label(promise.span, "promised here");
    let mut error = label_chain(error, "the promise", promise.instantiations.iter().copied());
    for (index, rule) in gap.path.iter().enumerate().take(MOST_LABELS) {
        let label = if index == 0 {
            "this expands it"
        } else {
            "and then this applies"
        };
        error = error.label(rule.span, label);
    }
    for rule in gap.partial.iter().take(MOST_LABELS) {
        error = error.label(rule.span, "this does not always apply");
    }
    error = match gap.is_confirmed {
        true => error.note(format!("it fails on {}", gap.witness)),
        false => error.note(format!(
            "no guard is shown to hold for every input like {}",
            gap.witness
        )),
    };
    match gap.culprit {
        Some(culprit) => error.note(format!("expansion makes {culprit}, which no rule takes")),
        None if gap.is_endless => {
            let rules = listed(gap.path.iter().map(|it| format!("`{}`", report.name(it))));
            error.note(format!("expansion by {rules} never ends"))
        }
        None => error,
    }
}
