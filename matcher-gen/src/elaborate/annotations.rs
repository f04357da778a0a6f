//! What elaboration records about the source text, for warnings and for the language server.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_diagnostics::{Sources, Span};
use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::Type;
use dagsel_tablegen::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};

/// Text in a class, a loop or a fragment is annotated for all of its uses together.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// The types that were inferred for each term.
    pub types: FxHashMap<Span, BTreeSet<Type>>,
    /// The `$names`, by the term that each is first written on.
    pub bindings: BTreeMap<Span, Binding>,
    /// In order of instantiation.
    pub rules: Vec<WrittenRule>,
    /// The records that a term or an operand list names.
    pub used: FxHashSet<RecordId>,
}

/// A `$name`.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// Without the `$`.
    pub name: String,
    pub span: Span,
    pub uses: BTreeSet<Span>,
    /// It belongs to a rule, and not to a fragment, a semantics or a promise.
    pub is_in_rule: bool,
}

/// A record that is a rule.
#[derive(Clone, Debug)]
pub struct WrittenRule {
    pub name: String,
    /// None if no processor can use it.
    pub source: Option<RuleId>,
    pub span: Span,
    pub instantiations: Vec<Span>,
    /// Its left and its right side.
    pub sides: [Span; 2],
    pub may_tie: bool,
}

impl Annotations {
    /// Narrows each binding's spans from whole terms to the names in them. Drops the names that do
    /// not appear in the text, such as those that `!dag` generates.
    pub(super) fn find_names(&mut self, sources: &Sources) {
        self.bindings.retain(|_, binding| {
            let name = format!("${}", binding.name);
            let narrow = |span: Span| {
                let text = sources.text(span.file).get(span.range())?;
                let last = text.strip_suffix(&name).map(str::len);
                let start = span.range().start + last.or_else(|| text.find(&name))?;
                Some(Span::new(span.file, start..start + name.len()))
            };
            let uses = binding.uses.iter().map(|&it| narrow(it).unwrap_or(it));
            binding.uses = uses.collect();
            narrow(binding.span).map(|it| binding.span = it).is_some()
        });
    }
}
