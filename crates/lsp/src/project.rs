//! A root file with all that it includes, checked.

use std::collections::BTreeSet;
use std::path::Path;

use dagsel_diagnostics::{FileId, Sources, Span};
use dagsel_matcher_gen::{Analysis, Binding, Name, check_with};

use crate::files::Files;

pub struct Project {
    pub sources: Sources,
    pub analysis: Analysis,
}

/// Whether the cursor, an empty span, is in or just after `span`.
pub fn touches(cursor: Span, span: Span) -> bool {
    cursor.file == span.file && (span.start..=span.end).contains(&cursor.start)
}

impl Project {
    pub fn check(mut files: &Files, root: &Path) -> Project {
        let ((mut sources, root), defines) = (files.start(root), &files.options.defines);
        let analysis = check_with(&mut sources, root, &mut files, defines);
        Project { sources, analysis }
    }

    pub fn file(&self, path: &Path) -> Option<FileId> {
        self.sources.files().find(|&it| self.path(it) == path)
    }

    pub fn path(&self, file: FileId) -> &Path {
        Path::new(self.sources.name(file))
    }

    /// The names at the cursor. Text in a multiclass or a loop can refer to several.
    pub fn names_at(&self, cursor: Span) -> Vec<&Name> {
        let names = || self.analysis.names.iter();
        // The name of a def may be pasted from variables, whose uses lie within it.
        let is_used = |name: &&Name| name.uses.iter().any(|&it| touches(cursor, it));
        match Vec::from_iter(names().filter(is_used)) {
            none if none.is_empty() => names().filter(|it| touches(cursor, it.span)).collect(),
            used => used,
        }
    }

    /// The bindings of the `$name` at the cursor. One in a class may be bound by any record that
    /// derives from the class.
    pub fn bindings_at(&self, cursor: Span) -> Vec<&Binding> {
        let is_here = |binding: &&Binding| {
            let mut spans = binding.uses.iter().chain([&binding.span]);
            spans.any(|&it| touches(cursor, it) && self.text(it).starts_with('$'))
        };
        let bindings = self.analysis.annotations.bindings.values();
        bindings.filter(is_here).collect()
    }

    pub fn text(&self, span: Span) -> &str {
        let text = self.sources.text(span.file);
        text.get(span.range()).unwrap_or_default()
    }

    /// The whole line on which a span starts.
    pub fn line(&self, span: Span) -> Span {
        let (line, _) = self.sources.line_column(span);
        self.sources.span_at(span.file, line, 1)
    }

    pub fn definitions(&self, cursor: Span) -> BTreeSet<Span> {
        let names = self.names_at(cursor).into_iter().map(|it| it.span);
        let bindings = self.bindings_at(cursor).into_iter().map(|it| it.span);
        names.chain(bindings).collect()
    }

    pub fn uses(&self, cursor: Span) -> BTreeSet<Span> {
        let names = self.names_at(cursor).into_iter().flat_map(|it| &it.uses);
        let bindings = self.bindings_at(cursor).into_iter().flat_map(|it| &it.uses);
        names.chain(bindings).copied().collect()
    }

    /// The name in the `include` directive on the cursor's line.
    pub fn included_at(&self, cursor: Span) -> Option<&str> {
        let line = self.text(self.line(cursor)).trim_start();
        let quoted = line.strip_prefix("include")?.trim_start();
        quoted.strip_prefix('"')?.split('"').next()
    }
}
