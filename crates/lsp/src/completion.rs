//! Completion candidates at the cursor.
//!
//! The statement at the cursor is incomplete, and has no syntax tree. The context and the `$names`
//! therefore come from its text, and all other names come from the last check of the project.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use dagsel_matcher_gen::{Name, NameKind};
use dagsel_tablegen::{KEYWORDS, OPERATORS};

use crate::project::Project;

#[derive(Clone, Copy)]
pub enum Word {
    Name(NameKind),
    Binding,
    Operator,
    Keyword,
}

pub struct Completions<'a> {
    /// The bytes that are typed already.
    pub replaced: Range<usize>,
    pub words: BTreeMap<&'a str, Word>,
}

/// `text` is that of the file at `path`, as it is now.
pub fn complete<'a>(
    project: &'a Project,
    path: &Path,
    text: &'a str,
    at: usize,
) -> Completions<'a> {
    let before = text[..at].trim_end_matches(is_word_character);
    let statement = statement(text, at);
    let names = |keep: &dyn Fn(&Name) -> bool| -> BTreeMap<_, _> {
        let kept = project.analysis.names.iter().filter(|it| keep(it));
        kept.map(|it| (&*it.text, Word::Name(it.kind))).collect()
    };
    let is_in_scope = |name: &Name| {
        let mut words = text[statement.clone()].split(|it| !is_word_character(it));
        name.scope.is_none()
            || (project.path(name.span.file) == path && words.any(|it| it == name.text))
    };
    let head = before[statement.start.min(before.len())..].trim_end();
    let mut start = before.len();
    let words = if before.ends_with('$') {
        start -= 1;
        let others = bindings(text, statement).filter(|it| it.start != start);
        others.map(|it| (&text[it], Word::Binding)).collect()
    } else if before.ends_with('!') {
        start -= 1;
        OPERATORS.iter().map(|&it| (it, Word::Operator)).collect()
    } else if head.ends_with('.') || ends_with_let(head) {
        names(&|it| it.kind == NameKind::Field)
    } else if let Some(kind) = parent_kind(head) {
        names(&|it| it.kind == kind)
    } else {
        let is_value = |it: &Name| !matches!(it.kind, NameKind::Field | NameKind::Multiclass);
        let mut words = names(&|it| is_value(it) && is_in_scope(it));
        words.extend(KEYWORDS.map(|it| (it, Word::Keyword)));
        words
    };
    Completions {
        replaced: start..at,
        words,
    }
}

fn ends_with_let(head: &str) -> bool {
    let end = (["append", "prepend"].iter()).find_map(|it| head.strip_suffix(it));
    let head = end.map_or(head, str::trim_end);
    head.rsplit(|it| !is_word_character(it)).next() == Some("let")
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The lines around `at`, from one that starts a statement in its first column up to the next.
fn statement(text: &str, at: usize) -> Range<usize> {
    let starts_one = |&line: &usize| text[line..].starts_with(is_word_character);
    let mut earlier = text[..at].rmatch_indices('\n').map(|it| it.0 + 1);
    let mut later = text[at..].match_indices('\n').map(|it| at + it.0 + 1);
    earlier.find(starts_one).unwrap_or(0)..later.find(starts_one).unwrap_or(text.len())
}

fn bindings(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let starts = text[within.clone()].match_indices('$');
    let spans = starts.map(move |(offset, _)| {
        let start = within.start + offset;
        start
            ..text.len()
                - text[start + 1..]
                    .trim_start_matches(is_word_character)
                    .len()
    });
    spans.filter(|it| it.len() > 1)
}

/// Whether a class or a multiclass is expected, if `head` ends with the colon before a record's
/// first parent.
fn parent_kind(head: &str) -> Option<NameKind> {
    let mut words = head.strip_suffix(':')?.rsplit(|it| !is_word_character(it));
    let keyword = words.find(|it| KEYWORDS.contains(it))?;
    let since = &head[head.rfind(keyword)?..];
    match keyword {
        // Within a dag, a colon leads to a `$name`.
        _ if since.matches('(').count() > since.matches(')').count() => None,
        "def" | "class" => Some(NameKind::Class),
        "defm" | "multiclass" => Some(NameKind::Multiclass),
        _ => None,
    }
}
