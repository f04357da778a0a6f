//! The text of every input file, and places in it.
//!
//! Offsets are in bytes; lines and columns count from 1, columns in characters.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// A file of a [`Sources`]. The default is the first file added.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct FileId(u32);

impl FileId {
    /// The file's position in [`Sources::files`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in one file.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of a byte range. Offsets past 4 GB saturate.
    #[inline]
    pub fn new(file: FileId, bytes: Range<usize>) -> Span {
        let offset = |at| u32::try_from(at).unwrap_or(u32::MAX);
        Span {
            file,
            start: offset(bytes.start),
            end: offset(bytes.end),
        }
    }

    /// The span from the start of `self` to the end of `last`, a later span of the same file.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }

    /// The span as a range to slice its file's text with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The files that spans refer to.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: String,
    index: OnceLock<LineIndex>,
}

/// Sorted offsets that turn a byte offset into a line and a column by binary search.
#[derive(Clone, Debug)]
struct LineIndex {
    line_starts: Vec<usize>,
    continuation_bytes: Vec<usize>,
}

impl File {
    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| {
            let after_newlines = self.text.match_indices('\n').map(|(at, _)| at + 1);
            LineIndex {
                line_starts: std::iter::once(0).chain(after_newlines).collect(),
                continuation_bytes: (0..self.text.len())
                    .filter(|&at| !self.text.is_char_boundary(at))
                    .collect(),
            }
        })
    }
}

impl Sources {
    /// Adds a file under the name that messages show.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.files.push(File {
            name: name.into(),
            text: text.into(),
            index: OnceLock::new(),
        });
        FileId(self.files.len() as u32 - 1)
    }

    /// The name that the file was added under.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.index()].name
    }

    /// The file's text.
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.index()].text
    }

    /// Every file, in the order added.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The line and column at which `span` starts.
    pub fn line_column(&self, span: Span) -> (u32, u32) {
        let file = &self.files[span.file.index()];
        let index = file.index();
        let offset = file.text.floor_char_boundary(span.start as usize);
        let line = index.line_starts.partition_point(|&start| start <= offset);
        let characters_before =
            |end| end - index.continuation_bytes.partition_point(|&at| at < end);
        let column = characters_before(offset) - characters_before(index.line_starts[line - 1]);
        (line as u32, column as u32 + 1)
    }

    /// The span from a line and column to the end of that line; empty if there is no such place.
    pub fn span_at(&self, file: FileId, line: u32, column: u32) -> Span {
        let line = self.line(file, line);
        let skipped = self.text(file)[line.clone()]
            .char_indices()
            .nth(column.saturating_sub(1) as usize)
            .map_or(line.len(), |(at, _)| at);
        Span::new(file, line.start + skipped..line.end)
    }

    /// The bytes of a line, without its line ending.
    pub(crate) fn line(&self, file: FileId, line: u32) -> Range<usize> {
        let file = &self.files[file.index()];
        let starts = &file.index().line_starts;
        let start_of = |line: usize| starts.get(line).copied().unwrap_or(file.text.len());
        let line = line.saturating_sub(1) as usize;
        let text = &file.text[start_of(line)..start_of(line + 1)];
        start_of(line)..start_of(line) + text.trim_end_matches(['\r', '\n']).len()
    }
}
