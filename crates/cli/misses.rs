//! Adds the nearest misses to a "cannot select" error.

use dagsel_diagnostics::Diagnostic;
use dagsel_matcher_gen::rules::RuleKind;
use dagsel_passes::{Error, pipeline};
use dagsel_runtime::ir::{Function, Module, Node, NodeId, Op, OpClass};
use dagsel_runtime::select::Scratch;
use dagsel_targets::Compiler;
use dagsel_verify::explain::{Attempt, Explainer, Subject};
use dagsel_verify::trace::{Trace, rewrites};

use crate::processor::Tables;

const MISSES_SHOWN: usize = 3;

/// Runs the pipeline on a function up to the passes for lanes, and returns a trace even if selection fails.
pub fn trace(
    compiler: &Compiler,
    module: &Module,
    function: &Function,
    scratch: &mut Scratch,
) -> Result<Trace, Error> {
    let (selector, settings) = (&compiler.selector, compiler.settings()?);
    let (function, mut layout) = pipeline::lower(module, function, settings, None)?;
    let (mut applied, mut branched) = (Vec::new(), Vec::new());
    let observe = |scratch: &Scratch| applied.extend(rewrites(selector, scratch));
    let rules = (selector, settings);
    let mut function = pipeline::legalize(module, function, &mut layout, rules, scratch, observe)?;
    loop {
        let facts = pipeline::facts_for_selection(&function, settings);
        let mut trace = Trace::new(selector, function, facts, scratch);
        let expanded = match &trace.code {
            Ok(code) => pipeline::expand_selects(&trace.function, code, settings)?,
            Err(_) => None,
        };
        let Some(expanded) = expanded else {
            trace.constrain(&compiler.description);
            (trace.rewrites, trace.branched) = (applied, branched);
            return Ok(trace);
        };
        trace.keep_branches(&compiler.description);
        branched.push(trace);
        function = expanded;
    }
}

/// The rules that came closest to selecting or expanding a node, or `all` of them. The nearest is first.
pub fn nearest<'a>(explainer: &Explainer<'a>, subject: Subject, all: bool) -> Vec<Attempt<'a>> {
    let kinds = [RuleKind::Pat, RuleKind::Expand].into_iter();
    let mut attempts: Vec<_> = kinds
        .flat_map(|it| explainer.attempts(it, subject))
        .collect();
    (attempts.iter_mut()).for_each(|it| it.pass_over(subject.graph.function));
    attempts.retain(|it| !it.matches());
    attempts.sort_by_key(Attempt::distance);
    let least = attempts.first().map(Attempt::distance);
    attempts.retain(|it| all || it.is_near_miss() || Some(it.distance()) == least);
    attempts
}

/// `error` is from compiling `function`. It stays as it is unless a node could not be selected.
pub fn add_to(
    error: Diagnostic,
    (tables, compiler): (&Tables, &Compiler),
    module: &Module,
    function: &Function,
) -> Diagnostic {
    let trace = trace(compiler, module, function, &mut Scratch::default());
    let Some(subject) = trace.as_ref().ok().and_then(Trace::culprit) else {
        return error;
    };
    let function = subject.graph.function;
    let op = function[subject.root].op;
    if let Some(remedy) = remedy(op) {
        return error.help(format!("no rule can match `{op:?}`; {remedy}"));
    }
    let Ok(book) = tables.rulebook(compiler) else {
        return error;
    };
    let explainer = Explainer::new(&book.set);
    let mut misses = nearest(&explainer, subject, false);
    let error = match misses.is_empty() {
        true => {
            let op = book.set.description.op_name(op);
            error.note(format!("no `Pat` or `Expand` starts with `{op}`"))
        }
        false => error,
    };
    let combines = explainer.attempts(RuleKind::Combine, subject).into_iter();
    misses.extend(combines.filter(Attempt::is_near_miss));
    let error = misses.iter().take(MISSES_SHOWN).fold(error, |error, miss| {
        let checks = miss.failed_checks(&book.set, module, function).join("; ");
        error.note(format!(
            "the {} fails: {checks}",
            book.citation(miss.rule.source)
        ))
    });
    let is_unheld_argument = |it: &NodeId| {
        let Node { op, ty, .. } = function[*it];
        op == Op::ARG && !ty.is_opaque() && !compiler.description.is_legal(ty)
    };
    match function
        .operands(subject.root)
        .iter()
        .any(is_unheld_argument)
    {
        true => error.help(
            r#"no register holds the argument; `Pass<"split-arguments">` passes it in integers"#,
        ),
        false => error,
    }
}

/// What to do about an operation that rules cannot match.
fn remedy(op: Op) -> Option<&'static str> {
    match op {
        Op::CALL => Some(
            r#"add a `CallingConv` with a `StackPointer`, add `Pass<"inline">`, or declare an operation with the callee as its `Symbol`"#,
        ),
        Op::SWITCH => Some(r#"add `Pass<"lower-switch">`"#),
        _ if op.class() == OpClass::Bulk => Some(r#"add `Pass<"expand-bulk">`"#),
        _ => None,
    }
}
