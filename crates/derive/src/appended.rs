//! The pattern file with some rules appended. Each trial reads this, so what is printed is exactly
//! what was selected with, proved and checked.

use std::ops::Range;

use dagsel_matcher_gen::diagnostics::{FileId, Sources, Span};
use dagsel_matcher_gen::rules::{Rule, RuleSet};

use crate::listing::{Entry, lay_out};
use crate::request::Request;

pub struct Appended {
    pub sources: Sources,
    pub root: FileId,
    pub text: String,
    /// The bytes of each entry in the whole file.
    places: Vec<Range<usize>>,
}

impl Appended {
    pub fn new(request: &Request, entries: &[Entry]) -> Appended {
        let (text, places) = lay_out(entries);
        let mut sources = Sources::default();
        let root = sources.add(request.name, [request.text, &text].concat());
        let start = request.text.len();
        let places = places
            .into_iter()
            .map(|it| start + it.start..start + it.end);
        Appended {
            sources,
            root,
            text,
            places: places.collect(),
        }
    }

    pub fn entry_at(&self, span: Span) -> Option<usize> {
        let position = self
            .places
            .iter()
            .position(|it| it.contains(&span.range().start));
        position.filter(|_| span.file == self.root)
    }

    /// The instances of each entry.
    pub fn instances(&self, set: &RuleSet) -> Vec<Vec<Rule>> {
        let mut instances = vec![Vec::new(); self.places.len()];
        for written in set.provable() {
            if let Some(entry) = self.entry_at(written[0].span) {
                instances[entry].extend_from_slice(written);
            }
        }
        instances
    }
}
