//! Errors and warnings, and their rendering as plain text.
//!
//! Rendering never panics on a span that is out of range, and shows only a window of a long line.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::{Sources, Span};

/// A line of more bytes than this is shown as a window around the label.
const LONG_LINE: usize = 130;
/// How many bytes of a long line are shown before and after the start of the label.
const WINDOW: (usize, usize) = (30, 70);
/// Labels further apart than this many bytes get a snippet each.
const NEARBY: usize = 2000;

/// An error or a warning, with the places that it is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    labels: Vec<(Span, String)>,
    footers: Vec<Footer>,
    tags: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Footer {
    Note(String),
    Help(String),
}

/// A stretch of one file, shown with the labels that fall in it.
struct Excerpt {
    shown: Span,
    is_window: bool,
    labels: Vec<usize>,
}

impl Diagnostic {
    /// An error with no labels yet.
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic {
            is_error: true,
            message: message.into(),
            labels: Vec::new(),
            footers: Vec::new(),
            tags: Vec::new(),
        }
    }

    /// A warning with no labels yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Diagnostic {
            is_error: false,
            ..Self::error(message)
        }
    }

    /// Points at a place. The first label is the primary one; `message` may be empty.
    #[must_use]
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push((span, message.into()));
        self
    }

    /// Adds a fact below the source text.
    #[must_use]
    pub fn note(mut self, message: impl Into<String>) -> Self {
        self.footers.push(Footer::Note(message.into()));
        self
    }

    /// Adds advice below the source text.
    #[must_use]
    pub fn help(mut self, message: impl Into<String>) -> Self {
        self.footers.push(Footer::Help(message.into()));
        self
    }

    /// Adds a fact for tools, so that they need not read the message. It is not rendered.
    #[doc(hidden)]
    #[must_use]
    pub fn tag(mut self, key: &'static str, value: impl Into<String>) -> Self {
        self.tags.push((key, value.into()));
        self
    }

    /// The key and the value of each tag.
    #[doc(hidden)]
    pub fn tags(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.tags.iter().map(|(key, value)| (*key, &**value))
    }

    /// Whether this is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// The headline.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place of the primary label.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|&(span, _)| span)
    }

    /// Every label, the primary one first.
    pub fn labels(&self) -> impl Iterator<Item = (Span, &str)> {
        self.labels.iter().map(|(span, text)| (*span, &**text))
    }

    /// What stands below the source text: `note` or `help`, and its message.
    pub fn footers(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.footers.iter().map(|footer| match footer {
            Footer::Note(text) => ("note", &**text),
            Footer::Help(text) => ("help", &**text),
        })
    }

    /// The diagnostic as plain text, without a last newline.
    pub fn render(&self, sources: &Sources) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let excerpts = self.excerpts(sources);
        let footers = self.footers.iter().map(|footer| match footer {
            Footer::Note(text) => Level::NOTE.message(text),
            Footer::Help(text) => Level::HELP.message(text),
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(excerpts.iter().flat_map(|it| self.show(it, sources)))
            .elements(footers);
        // The snippet of a window has no path, and the renderer still starts a line for one.
        let text = Renderer::plain().render(&[group]);
        Vec::from_iter(text.lines().filter(|it| it.trim() != ":::")).join("\n")
    }

    fn excerpts(&self, sources: &Sources) -> Vec<Excerpt> {
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for (label, &(span, _)) in self.labels.iter().enumerate() {
            let text = sources.text(span.file);
            let line_at = |offset| {
                let (line, _) = sources.line_column(Span {
                    start: offset,
                    ..span
                });
                sources.line(span.file, line)
            };
            let first = line_at(span.start);
            let mut shown = first.start..line_at(span.end.max(span.start)).end;
            let is_window = has_long_line(&text[shown.clone()]);
            if is_window {
                let start = (span.start as usize).min(first.end);
                shown.start = text.floor_char_boundary(start.saturating_sub(WINDOW.0));
                shown.start = shown.start.max(first.start);
                shown.end = text.floor_char_boundary(start + WINDOW.1).min(first.end);
            }
            let shown = Span::new(span.file, shown);
            let joined = |other: Span| Span {
                start: other.start.min(shown.start),
                end: other.end.max(shown.end),
                ..shown
            };
            let neighbour = excerpts.iter_mut().find(|other| {
                let both = joined(other.shown).range();
                !(is_window || other.is_window)
                    && other.shown.file == span.file
                    && both.len() <= NEARBY
                    && !has_long_line(&text[both])
            });
            match neighbour {
                Some(other) => {
                    other.shown = joined(other.shown);
                    other.labels.push(label);
                }
                None => excerpts.push(Excerpt {
                    shown,
                    is_window,
                    labels: vec![label],
                }),
            }
        }
        excerpts
    }

    fn show<'a>(&'a self, excerpt: &Excerpt, sources: &'a Sources) -> Vec<Element<'a>> {
        let shown = excerpt.shown;
        let name = sources.name(shown.file);
        let text = &sources.text(shown.file)[shown.range()];
        let within = |at: u32| text.floor_char_boundary(at.saturating_sub(shown.start) as usize);
        let annotations = excerpt.labels.iter().map(|&label| {
            let (span, message) = &self.labels[label];
            let kind = match label {
                0 => AnnotationKind::Primary,
                _ => AnnotationKind::Context,
            };
            kind.span(within(span.start)..within(span.end.max(span.start)))
                .label((!message.is_empty()).then_some(message.as_str()))
        });
        let snippet = Snippet::source(text)
            .line_start(sources.line_column(shown).0 as usize)
            .annotations(annotations);
        if !excerpt.is_window {
            return vec![snippet.path(name).into()];
        }
        // A snippet would count the column from the start of the window.
        let (line, column) = sources.line_column(self.labels[excerpt.labels[0]].0);
        let origin = Origin::path(name)
            .line(line as usize)
            .char_column(column as usize);
        vec![origin.into(), snippet.into()]
    }
}

fn has_long_line(text: &str) -> bool {
    text.lines().any(|line| line.len() > LONG_LINE)
}
