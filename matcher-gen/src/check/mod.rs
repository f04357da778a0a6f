//! Finds mistakes in a pattern file that compiles: dead rules, ties, loops and broken promises.

mod covers;
mod dead;
mod examples;
mod fault;
mod loops;
mod precedence;
mod report;
mod rivals;
mod symbolic;
mod ties;
mod unify;
mod unused;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, Span};
use dagsel_tablegen::{Loader, Name, Records};

use crate::Options;
use crate::elaborate::{Annotations, annotate, has_prelude, limits};
use crate::rules::RuleSet;
use crate::source::loader;
use crate::table::{Details, encode};
pub use examples::Examples;
pub use fault::{BrokenPromise, Fault, Subject};
use report::Report;
use symbolic::{Entry, Matcher, Ranking};

/// The results of checking a pattern file. If it has errors, some are missing.
#[non_exhaustive]
pub struct Analysis {
    pub records: Records,
    #[doc(hidden)]
    pub names: Vec<Name>,
    pub rules: RuleSet,
    #[doc(hidden)]
    pub annotations: Annotations,
    /// The table, unless there are errors before it is made.
    pub table: Vec<u8>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    #[doc(hidden)]
    pub faults: Vec<Fault>,
}

impl Analysis {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The promises of loads and stores that exclude some accesses, each with the words for those:
    /// `volatile and atomic`, or `atomic`.
    pub fn accesses_left_out(&self) -> Vec<(Span, &'static str)> {
        covers::accesses_left_out(&self.rules.promises)
    }
}

/// Reads the pattern file `root` as far as it can be read, and checks it.
pub fn check(sources: &mut Sources, root: FileId, options: &Options) -> Analysis {
    check_with(sources, root, &mut loader(options), &options.defines)
}

/// Like [`check`], with the included files from another [`loader`].
pub fn check_with(
    sources: &mut Sources,
    root: FileId,
    loader: &mut dyn Loader,
    defines: &[String],
) -> Analysis {
    let mut text = dagsel_tablegen::analyze(sources, root, loader, defines);
    text.records = text.records.with_built_in_names();
    let (rules, annotations, errors) = annotate(&text.records, sources, root);
    // A stage runs only if the earlier ones had no errors, which it would repeat.
    let table = match (blame_prelude(text.errors, &text.records), errors) {
        (errors, _) | (_, errors) if !errors.is_empty() => Err(errors),
        _ => encode(&rules, Details::Keep),
    };
    let (table, diagnostics, faults) = match table {
        Err(errors) => (Vec::new(), errors, Vec::new()),
        Ok(table) => {
            let mut report = Report::new(sources, &rules, &annotations);
            stacker::grow(limits::STACK_BYTES, || {
                check_rules(&rules, &table, &mut report)
            });
            unused::check(&text.records, &text.names, &mut report);
            let faults = std::mem::take(&mut report.faults);
            let diagnostics = [rules.warnings.clone(), report.finish()].concat();
            (table, diagnostics, faults)
        }
    };
    Analysis {
        records: text.records,
        names: text.names,
        rules,
        annotations,
        table,
        diagnostics,
        faults,
    }
}

/// Without the prelude nearly every statement has an unknown class, and one error says enough.
fn blame_prelude(errors: Vec<Diagnostic>, records: &Records) -> Vec<Diagnostic> {
    match errors.first() {
        Some(first) if !has_prelude(records) && first.message().starts_with("unknown class") => {
            let help = "add `include \"dagsel.td\"`, or check the file that includes this one";
            vec![first.clone().help(help)]
        }
        _ => errors,
    }
}

fn check_rules(set: &RuleSet, table: &[u8], report: &mut Report) {
    let ranking = Ranking::new(set);
    let promises: Vec<_> = set.promises.iter().map(Entry::new).collect();
    let mut matcher = Matcher::new(&ranking);
    let dead = dead::check(&mut matcher, report);
    ties::check(&mut matcher, &dead, report);
    let looping = loops::check(&mut matcher, table, report);
    covers::check(&mut matcher, &promises, &looping, report);
}
