//! The typed rules behind a table, and where each was written.

use std::fmt;

use dagsel_diagnostics::{Sources, Span};
use dagsel_matcher_gen::rules::{RuleKind, RuleSet};
use dagsel_matcher_gen::{BUILT_IN, Options};
use dagsel_runtime::description::{Description, ProcessorId, RuleId};

use crate::Result;
use crate::filter::Identity;

pub struct Rulebook {
    pub set: RuleSet,
    /// For each written rule.
    entries: Vec<Entry>,
}

pub struct Entry {
    /// Absent for a `Copy`, which matches nothing.
    pub kind: Option<RuleKind>,
    pub place: Place,
    /// The outermost `defm` that led to it.
    pub instantiation: Option<Place>,
    pub processors: Vec<ProcessorId>,
}

pub struct Place {
    /// A built-in file has the name under which `dagsel prelude` writes it.
    pub file: String,
    pub line: u32,
}

impl Rulebook {
    pub fn new(set: RuleSet, sources: &Sources) -> Rulebook {
        let place = |span: Span| Place {
            file: (sources.name(span.file).trim_start_matches(BUILT_IN)).to_owned(),
            line: sources.line_column(span).0,
        };
        let first_copy = set.copies.first().map(|it| it.source);
        let entries = set.provable().map(|instances| Entry {
            kind: Some(instances[0].kind)
                .filter(|_| first_copy.is_none_or(|it| instances[0].source < it)),
            place: place(instances[0].span),
            instantiation: instances[0].instantiations.last().copied().map(place),
            processors: (instances.iter().flat_map(|it| it.processors.clone())).collect(),
        });
        Rulebook {
            entries: entries.collect(),
            set,
        }
    }

    /// Reads the built-in files that a shipped table was made from.
    pub fn shipped(description: &Description) -> Result<Rulebook> {
        let name = format!("{0}/{0}.td", description.target);
        let sources = &mut Sources::default();
        let text = dagsel_patterns::file(&name).unwrap_or_default();
        let root = sources.add(format!("{BUILT_IN}{name}"), text);
        match dagsel_matcher_gen::read(sources, root, &Options::default()) {
            Ok(set) if set.description.rules == description.rules => {
                Ok(Rulebook::new(set, sources))
            }
            _ => {
                Err(format!("the shipped table is older than {name}; run `cargo xtask gen`").into())
            }
        }
    }

    pub fn entry(&self, rule: RuleId) -> &Entry {
        &self.entries[rule.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.entries.len()).map(RuleId::new)
    }

    /// The record's name, or the left side of an anonymous rule.
    pub fn name(&self, rule: RuleId) -> &str {
        &self.set.description[rule].name
    }

    pub fn identity(&self, rule: RuleId) -> Identity<'_> {
        let entry = self.entry(rule);
        let places = std::iter::once(&entry.place).chain(&entry.instantiation);
        Identity {
            name: self.name(rule),
            places: places.map(|it| (it.file.as_str(), it.line)).collect(),
        }
    }

    /// `Pat at FILE:LINE`.
    pub fn citation(&self, rule: RuleId) -> String {
        let entry = self.entry(rule);
        let via = entry.instantiation.as_ref().map(|it| format!(" via {it}"));
        format!(
            "{} at {}{}",
            entry.class(),
            entry.place,
            via.unwrap_or_default()
        )
    }
}

impl Entry {
    pub fn class(&self) -> &'static str {
        self.kind.map_or("Copy", RuleKind::name)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
