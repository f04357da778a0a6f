//! From files to syntax trees, one top-level statement at a time so that few are in memory at once.

mod preprocess;

use std::ops::Range;

use dagsel_diagnostics::{Diagnostic, FileId, Span};
use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use rustc_hash::FxHashSet;

use crate::{Fallible, error};
use grammar::Grammar;
pub(crate) use grammar::Rule;
pub(crate) use preprocess::preprocess;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/grammar.pest"]
    pub struct Grammar;
}

/// The words that start a statement.
pub const KEYWORDS: [&str; 12] = [
    "assert",
    "class",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "foreach",
    "if",
    "let",
    "multiclass",
];

pub(crate) type Node<'p> = pest::iterators::Pair<'p, Rule>;
pub(crate) type Nodes<'p> = pest::iterators::Pairs<'p, Rule>;

/// The preprocessed text of a root file and all that it includes.
#[derive(Default)]
pub(crate) struct Program {
    text: String,
    /// Sorted by `start`; the first starts at 0.
    segments: Vec<Segment>,
    pub built_in_files: FxHashSet<FileId>,
}

/// A stretch of the program's text that was copied from one place.
struct Segment {
    start: usize,
    source: Span,
}

impl Program {
    fn append(&mut self, file: FileId, text: &str, range: Range<usize>) {
        self.segments.push(Segment {
            start: self.text.len(),
            source: Span::new(file, range.clone()),
        });
        self.text.push_str(&text[range]);
        // What was left out still separates tokens.
        self.text.push('\n');
    }

    /// Where a node of one of [`Self::statements`] was written.
    pub fn span(&self, node: &Node) -> Span {
        let text = node.as_str();
        let start = text.as_ptr().addr() - self.text.as_ptr().addr();
        self.locate(start..start + text.trim_ascii_end().len())
    }

    fn locate(&self, range: Range<usize>) -> Span {
        let segment_at =
            |at| &self.segments[self.segments.partition_point(|it| it.start <= at) - 1];
        let offset = |segment: &Segment, at: usize| {
            (segment.source.start + (at - segment.start) as u32).min(segment.source.end)
        };
        let first = segment_at(range.start);
        let mut last = first;
        if range.end - first.start > first.source.range().len() {
            last = segment_at(range.end);
        }
        let start = offset(first, range.start);
        let is_same_file = last.source.file == first.source.file;
        Span {
            file: first.source.file,
            start,
            end: offset(if is_same_file { last } else { first }, range.end).max(start),
        }
    }

    /// The top-level statements, each with its text. One with a syntax error reaches up to the
    /// next line that starts a statement and is indented no further.
    pub fn statements(&self) -> impl Iterator<Item = (&str, Fallible<Node<'_>>)> {
        let mut rest = self.text.as_str();
        std::iter::from_fn(move || {
            let text = Some(rest.trim_ascii_start()).filter(|it| !it.is_empty())?;
            let start = self.text.len() - text.len();
            let (length, statement) = match Grammar::parse(Rule::statement, text) {
                Ok(mut nodes) => nodes.next().map(|it| (it.as_str().len(), Ok(it)))?,
                Err(failure) => (
                    self.broken_length(start),
                    Err(self.explain(start, &failure)),
                ),
            };
            rest = &text[length..];
            Some((&text[..length], statement))
        })
    }

    fn broken_length(&self, start: usize) -> usize {
        let (before, text) = self.text.split_at(start);
        let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let own = indentation(before.rsplit('\n').next().unwrap_or_default());
        let resumes = |line: &str| {
            let word = line.as_bytes()[indentation(line)..]
                .split(|&it| !is_word_byte(it))
                .next();
            indentation(line) <= own && KEYWORDS.iter().any(|it| Some(it.as_bytes()) == word)
        };
        let mut lines = text.match_indices('\n').map(|(at, _)| at + 1);
        lines.find(|&at| resumes(&text[at..])).unwrap_or(text.len())
    }

    fn explain(&self, base: usize, failure: &Error<Rule>) -> Box<Diagnostic> {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
        let rest = self.text[base + at..].trim_ascii_start();
        let (span, found) = match rest.chars().next() {
            None => {
                let end = self.text.trim_ascii_end().len();
                (self.locate(end..end), "the end of the file".to_owned())
            }
            Some(first) => {
                let word = rest.bytes().take_while(|&byte| is_word_byte(byte));
                let token = &rest[..word.take(40).count().max(first.len_utf8())];
                let start = self.text.len() - rest.len();
                let found = match first {
                    ' '..='~' => format!("`{token}`"),
                    _ => format!("the character U+{:04X}", u32::from(first)),
                };
                (self.locate(start..start + token.len()), found)
            }
        };
        let ErrorVariant::ParsingError { positives, .. } = &failure.variant else {
            return error(span, "statements are nested too deeply");
        };
        let mut wanted: Vec<_> = positives.iter().copied().filter_map(describe).collect();
        if wanted.contains(&"a value") {
            wanted.retain(|it| !matches!(*it, "a name" | "a `$name`" | "an integer"));
        }
        wanted.sort_by_key(|it| (it.starts_with('`'), *it));
        wanted.dedup();
        match wanted.split_last() {
            None => error(span, format!("did not expect {found}")),
            Some((only, [])) => error(span, format!("expected {only}, found {found}")),
            Some((last, others)) => {
                let others = others.join(", ");
                error(span, format!("expected {others} or {last}, found {found}"))
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// What an error calls a rule. Optional suffixes have no name: they would only add noise.
fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::want_statement => "a statement",
        Rule::want_semicolon => "`;`",
        Rule::want_comma => "`,`",
        Rule::want_colon => "`:`",
        Rule::want_equals => "`=`",
        Rule::want_open_brace | Rule::block => "`{`",
        Rule::want_open_paren => "`(`",
        Rule::want_close_brace => "`}`",
        Rule::want_close_paren => "`)`",
        Rule::want_close_bracket => "`]`",
        Rule::want_close_angle => "`>`",
        Rule::in_word => "`in`",
        Rule::then_word => "`then`",
        Rule::body => "`;` or `{`",
        Rule::declaration => "a declaration",
        Rule::element | Rule::list_type => "a type",
        Rule::identifier | Rule::binding | Rule::parent => "a name",
        Rule::integer => "an integer",
        Rule::label => "a `$name`",
        Rule::value | Rule::piece | Rule::dag_head | Rule::dag_arg | Rule::unset => "a value",
        _ => return None,
    })
}
