//! One error for each cause of broken promises.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gap::{Cause, Gap};
use crate::check::fault::{BrokenPromise, Fault, Subject};
use crate::check::report::{Report, label_chain, listed, processor_names};
use crate::rules::{Rule, RuleKind};

/// The most rules that an error shows on the way to a gap.
const MOST_LABELS: usize = 4;
/// The most other promises that an error names.
const MOST_PROMISES: usize = 6;

pub fn by_cause(gaps: Vec<Gap>, report: &mut Report) {
    let (mut groups, mut positions) = (Vec::<Vec<Gap>>::new(), FxHashMap::default());
    for gap in gaps {
        let (Cause::Node(culprit, _) | Cause::Endless(culprit)) = gap.cause;
        report.faults.push(Fault::Gap(BrokenPromise {
            span: gap.promise.span,
            processors: gap.processors.clone(),
            promised: subject_of(gap.promise),
            path: Vec::from_iter(gap.path.iter().map(|it| (it.source, subject_of(it)))),
            culprit,
        }));
        let position = *positions.entry(gap.cause).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(gap);
    }
    for mut group in groups {
        group.sort_by_key(|it| (!it.is_certain, it.path.len()));
        report.add(explain(&group, report));
    }
}

/// The first gap is shown in full.
fn explain(group: &[Gap], report: &Report) -> Diagnostic {
    let (gap, subject) = (&group[0], subject_of(group[0].promise));
    let (own, others): (Vec<_>, Vec<_>) = group
        .iter()
        .partition(|it| subject_of(it.promise) == subject);
    let processors = Vec::from_iter(own.iter().flat_map(|it| &it.processors).copied());
    let message = format!(
        "{} select {}",
        failure(gap, &processors, report),
        name(subject, report)
    );
    let error = Diagnostic::error(message).label(gap.promise.span, "promised here");
    let mut error = label_chain(
        error,
        "the promise",
        gap.promise.instantiations.iter().copied(),
    );
    let skipped = gap.path.len().saturating_sub(MOST_LABELS);
    for (index, rule) in gap.path.iter().enumerate() {
        error = match rule.kind {
            RuleKind::Expand if index == 0 => error.label(rule.span, "this expands it"),
            _ if index == 0 => error.label(rule.span, "this applies"),
            _ if index > skipped => error.label(rule.span, "and then this applies"),
            _ => error,
        };
    }
    for rule in gap.partial.iter().take(MOST_LABELS) {
        error = error.label(rule.span, "this does not always apply");
    }
    error = gap.notes.iter().fold(error, Diagnostic::note);
    if let Cause::Endless(_) = gap.cause {
        let rules = listed(gap.path.iter().map(|it| format!("`{}`", report.name(it))));
        error = error.note(format!("rewriting by {rules} is not shown to end"));
    }
    let mut seen = FxHashSet::default();
    let broken = others
        .iter()
        .map(|it| subject_of(it.promise))
        .filter(|&it| seen.insert(it));
    let mut names: Vec<_> = broken.map(|it| name(it, report)).collect();
    if names.len() > MOST_PROMISES + 1 {
        let more = names.split_off(MOST_PROMISES).len();
        names.push(format!("{more} more"));
    }
    let elsewhere = others.iter().flat_map(|it| &it.processors).copied();
    let elsewhere: Vec<_> = elsewhere.filter(|it| !processors.contains(it)).collect();
    let place = match elsewhere.is_empty() {
        true => String::new(),
        false => format!(
            ", on {} too",
            processor_names(&report.set.description, &elsewhere)
        ),
    };
    match names.is_empty() {
        true => error,
        false => error.note(format!(
            "the same gap breaks the promise of {}{place}",
            listed(names)
        )),
    }
}

fn failure(gap: &Gap, processors: &[ProcessorId], report: &Report) -> String {
    let description = &report.set.description;
    let count = FxHashSet::from_iter(processors).len();
    let names = processor_names(description, processors);
    match (
        gap.is_certain,
        count == description.processors.len() && count > 3,
    ) {
        (true, true) => "no processor can".to_owned(),
        (true, false) => format!("{names} cannot"),
        (false, true) => "any processor may fail to".to_owned(),
        (false, false) => format!("{names} may fail to"),
    }
}

fn subject_of(rule: &Rule) -> Subject {
    let root = &rule.terms[rule.left];
    let first = root.operands.first().map(|&it| rule.terms[it].ty);
    Subject::new(
        rule.required_op(rule.left).unwrap_or_default(),
        root.ty,
        first,
    )
}

fn name(subject: Subject, report: &Report) -> String {
    let name = match subject.op {
        Op::CONSTANT => "imm",
        op => report.set.description.op_name(op),
    };
    match (subject.from, subject.ty) {
        (_, Type::VOID) => format!("`{name}`"),
        (Some(from), ty) => format!("`{name}` from `{from}` to `{ty}`"),
        (None, ty) => format!("`{name}` at `{ty}`"),
    }
}
