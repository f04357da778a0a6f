//! Collects the diagnostics of the checks, and has the wording that they share.

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use dagsel_runtime::description::{Description, ProcessorId};
use rustc_hash::FxHashSet;

use super::fault::Fault;
use crate::BUILT_IN;
use crate::elaborate::Annotations;
use crate::rules::{Rule, RuleSet};

pub struct Report<'a> {
    pub set: &'a RuleSet,
    pub annotations: &'a Annotations,
    /// For each file, whether it is of the prelude or of `generic/`.
    is_shared: Vec<bool>,
    findings: Vec<Diagnostic>,
    pub faults: Vec<Fault>,
}

impl<'a> Report<'a> {
    pub fn new(sources: &Sources, set: &'a RuleSet, annotations: &'a Annotations) -> Report<'a> {
        let names = || {
            sources
                .files()
                .map(|it| sources.name(it).replace('\\', "/"))
        };
        // A copy of the built-in files may lie anywhere.
        let folders: FxHashSet<_> = names()
            .filter_map(|name| Some(name.strip_suffix("dagsel.td")?.to_owned()))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .chain([BUILT_IN.to_owned()])
            .collect();
        let is_shared = |name: String| {
            let mut paths = folders.iter().filter_map(|it| name.strip_prefix(it));
            paths.any(|path| path.starts_with("prelude/") || path.starts_with("generic/"))
        };
        Report {
            set,
            annotations,
            is_shared: names().map(is_shared).collect(),
            findings: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Whether text is in a file that all targets share. A target uses only part of such a file.
    pub fn is_shared(&self, span: Span) -> bool {
        self.is_shared[span.file.index()]
    }

    /// A shared multiclass that the target instantiates stays shared: the target cannot edit it.
    pub fn is_shared_rule(&self, rule: &Rule) -> bool {
        self.is_shared(rule.span)
    }

    pub fn add(&mut self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    /// Errors come first, and each kind in the order of the text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|it| (!it.is_error(), it.span()));
        self.findings
    }

    pub fn name(&self, rule: &Rule) -> &'a str {
        &self.set.description[rule.source].name
    }
}

/// Labels a rule, and the `defm` statements that led to it. Their labels refer to the rule as
/// `role`.
pub fn label_rule(
    finding: Diagnostic,
    rule: &Rule,
    role: &str,
    label: impl Into<String>,
) -> Diagnostic {
    let sites = rule.instantiations.iter().copied();
    label_chain(finding.label(rule.span, label), role, sites)
}

pub fn label_chain(
    finding: Diagnostic,
    role: &str,
    sites: impl Iterator<Item = Span>,
) -> Diagnostic {
    sites.fold(finding, |finding, site| {
        let is_labelled = finding.labels().any(|(span, _)| span == site);
        match is_labelled {
            true => finding,
            false => finding.label(site, format!("{role} is instantiated here")),
        }
    })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(words: impl IntoIterator<Item = String>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    match &words[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => words.concat(),
    }
}

pub fn processor_names(description: &Description, processors: &[ProcessorId]) -> String {
    let mut processors = processors.to_vec();
    processors.sort();
    processors.dedup();
    listed((processors.iter()).map(|&it| format!("`{}`", description[it].name)))
}
