//! Between paths and byte offsets, and the protocol's URIs and UTF-16 positions.

use std::path::{Path, PathBuf};

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use dagsel_matcher_gen::NameKind;
use lsp_types::{
    CompletionItemKind, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position,
    Range, Uri,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::completion::Word;
use crate::files::identity;

/// The path of a document. One that is not a local file, such as `untitled:1`, uses its URI as its
/// path.
pub fn path(uri: &Uri) -> PathBuf {
    let host = uri.authority().map_or("", |it| it.as_str());
    let is_file = uri.scheme().is_some_and(|it| it.eq_lowercase("file"));
    if !is_file || !["", "localhost"].contains(&host) {
        return uri.as_str().into();
    }
    let decoded = uri.path().as_estr().decode().into_string_lossy();
    // On Windows, skip the slash before the drive letter.
    let path = decoded.get(usize::from(cfg!(windows))..);
    identity(Path::new(path.unwrap_or_default()))
}

pub fn uri(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let parts = path.to_str()?.trim_start_matches(r"\\?\");
    let parts = parts
        .split(std::path::is_separator)
        .filter(|it| !it.is_empty());
    let encoded = parts.map(|it| format!("/{}", utf8_percent_encode(it, ESCAPED)));
    format!("file://{}", String::from_iter(encoded))
        .parse()
        .ok()
}

/// The byte offset of a position. A position past the end of its line or of the text is clamped.
pub fn offset(text: &str, position: Position) -> usize {
    let mut lines = text.split_inclusive('\n');
    let start: usize = (lines.by_ref().take(position.line as usize).map(str::len)).sum();
    let line = lines.next().unwrap_or_default();
    let mut units = 0;
    let before = line
        .trim_end_matches(['\r', '\n'])
        .chars()
        .take_while(|it| {
            units += it.len_utf16();
            units <= position.character as usize
        });
    start + before.map(char::len_utf8).sum::<usize>()
}

/// The width of the last line of `before`.
pub fn column(before: &str) -> u32 {
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.encode_utf16().count() as u32
}

pub fn range(sources: &Sources, span: Span) -> Range {
    let text = sources.text(span.file);
    let position = |start: u32| {
        let (line, _) = sources.line_column(Span { start, ..span });
        let before = &text[..text.floor_char_boundary(start as usize)];
        Position::new(line - 1, column(before))
    };
    Range::new(position(span.start), position(span.end.max(span.start)))
}

/// Converts a diagnostic for display at `place`. Its other labels become related information.
pub fn diagnostic(
    finding: &Diagnostic,
    place: Span,
    sources: &Sources,
    locate: impl Fn(Span) -> Option<Location>,
) -> lsp_types::Diagnostic {
    let (own, others): (Vec<_>, Vec<_>) = finding.labels().partition(|it| it.0 == place);
    let labels = own.iter().map(|it| it.1).filter(|it| !it.is_empty());
    let lines = [finding.message()]
        .into_iter()
        .chain(labels)
        .map(String::from);
    let footers = finding
        .footers()
        .map(|(kind, text)| format!("{kind}: {text}"));
    let related = others.into_iter().filter_map(|(span, label)| {
        let message = if label.is_empty() { "here" } else { label };
        Some(DiagnosticRelatedInformation {
            location: locate(span)?,
            message: message.to_owned(),
        })
    });
    lsp_types::Diagnostic {
        range: range(sources, place),
        severity: Some(match finding.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        source: Some("dagsel".to_owned()),
        message: Vec::from_iter(lines.chain(footers)).join("\n"),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

pub fn completion_kind(word: Word) -> CompletionItemKind {
    match word {
        Word::Name(NameKind::Class | NameKind::Multiclass) => CompletionItemKind::CLASS,
        Word::Name(NameKind::Def) => CompletionItemKind::CONSTANT,
        Word::Name(NameKind::Field) => CompletionItemKind::FIELD,
        Word::Name(_) | Word::Binding => CompletionItemKind::VARIABLE,
        Word::Operator => CompletionItemKind::FUNCTION,
        Word::Keyword => CompletionItemKind::KEYWORD,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units() {
        let text = "a\r\n/* é😀 */ b\r\n";
        let at = |line, character| offset(text, Position::new(line, character));
        assert_eq!(&text[at(1, 10)..], "b\r\n");
        assert_eq!(column(&text[..at(1, 10)]), 10);
        assert_eq!([at(0, 9), at(9, 0)], [1, text.len()]);
    }

    #[cfg(unix)]
    #[test]
    fn paths_survive_as_uris() {
        let file = Path::new("/no such/naïve#1%.td");
        let encoded = uri(file).unwrap();
        assert_eq!(encoded.as_str(), "file:///no%20such/na%C3%AFve%231%25.td");
        assert_eq!(path(&encoded), file);
    }

    #[cfg(unix)]
    #[test]
    fn only_a_local_file_has_its_own_path() {
        let path = |uri: &str| path(&uri.parse().unwrap());
        for uri in ["file:/x.td", "FILE:///%78.td", "file://localhost/x.td"] {
            assert_eq!(path(uri), Path::new("/x.td"));
        }
        for uri in ["untitled:/x.td", "git:/x.td?HEAD", "file://other/x.td"] {
            assert_eq!(path(uri), Path::new(uri));
        }
    }
}
