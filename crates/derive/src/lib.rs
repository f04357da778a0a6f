//! Derives the rules of a pattern file from the semantics of its instructions, for `dagsel derive`.
//!
//! Most rules start as an example: a small graph with the cost of its present code. `shapes` makes
//! examples from the instructions, and `programs` takes them from the user's code. `search` finds
//! cheaper instructions for one, and `generalize` widens that to other constants. `constants`,
//! `direct` and `expansions` propose the rules that are beyond the search. `draft` keeps a rule
//! only if it passes `trials` and `check`: it must win on its examples, and be proved.

mod appended;
mod candidate;
mod conditions;
mod constants;
mod direct;
mod draft;
mod encoding;
mod expansions;
mod fragments;
mod generalize;
mod improve;
mod listing;
mod lists;
mod machine;
mod observer;
mod operator;
mod programs;
mod request;
mod samples;
mod search;
mod selection;
mod shapes;
mod spelling;
mod stages;
mod terms;
mod tree;
mod trials;

use dagsel_matcher_gen::diagnostics::{Diagnostic, Sources, Span};
use dagsel_runtime::description::ProcessorId;

use crate::appended::Appended;
use crate::draft::{Checked, Draft};
use crate::fragments::Fragments;
use crate::machine::Machine;
pub use crate::observer::Observer;
pub use crate::programs::Program;
pub use crate::request::Request;
use crate::spelling::Vocabulary;
use crate::stages::Run;

/// How a run ended. The rules went to [`Observer::found`].
pub struct Outcome {
    /// What is wrong with the file once the rules are appended, such as the promises that remain.
    pub errors: Vec<Diagnostic>,
    /// The files that the errors point into.
    pub sources: Sources,
}

pub fn derive(request: &Request) -> Outcome {
    let Appended {
        mut sources, root, ..
    } = Appended::new(request, &[]);
    let analysis = dagsel_matcher_gen::check(&mut sources, root, request.options);
    let errors_of =
        |all: &[Diagnostic]| Vec::from_iter(all.iter().filter(|it| it.is_error()).cloned());
    if analysis.table.is_empty() {
        let errors = errors_of(&analysis.diagnostics);
        return Outcome { errors, sources };
    }
    if let Some(hook) = analysis.rules.hooks.first() {
        let error = Diagnostic::error(
            "`derive` selects with the file's rules, and cannot run a Rust block",
        );
        let errors = vec![
            error
                .label(hook.span, "")
                .help("leave the rule out with `#ifndef` while deriving"),
        ];
        return Outcome { errors, sources };
    }
    let set = analysis.rules.clone();
    let (checked, records) = Checked::of(analysis, sources);
    let processors = (0..set.description.processors.len()).map(ProcessorId::new);
    let machines = Vec::from_iter(processors.map(|it| Machine::new(&set, &records, it)));
    let types = lists::distinct(machines.iter().flat_map(|it| it.legal.iter().copied()));
    let vocabulary = Vocabulary {
        description: &set.description,
        records: &records,
        fragments: Fragments::new(&records, &types),
    };
    let draft = Draft::new(request, &vocabulary, &machines, checked);
    let mut run = Run {
        request,
        records: &records,
        machines: &machines,
        draft,
    };
    let errors = match run.all() {
        Ok(()) => {
            let errors = errors_of(&run.draft.checked.diagnostics).into_iter();
            let is_derived =
                |span: Span| span.file == root && span.range().start >= request.text.len();
            let note = format!(
                "the lines after {} are the derived rules",
                request.text.lines().count()
            );
            let explain = |it: Diagnostic| {
                let cites_rules = it.labels().any(|label| is_derived(label.0));
                if cites_rules { it.note(&note) } else { it }
            };
            errors.map(explain).collect()
        }
        Err(reason) => vec![Diagnostic::error(reason)],
    };
    Outcome {
        errors,
        sources: run.draft.checked.sources,
    }
}
