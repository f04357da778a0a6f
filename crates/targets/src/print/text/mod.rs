//! Fills in the templates of a `Syntax`. `docs/templates.md` lists what each can name.

mod block;
mod evaluate;
mod line;
mod lookup;
mod operands;
mod scope;
mod stencil;
mod writer;

use std::cell::{Cell, RefCell};

use dagsel_passes::Error;
use dagsel_runtime::description::Syntax;
use dagsel_runtime::machine::Selected;
use rustc_hash::FxHashMap;

use self::scope::{Item, Scope};
use self::stencil::Stencils;
use self::writer::{Template, Writer};
use super::defaults;
use super::fact::{Fact, record};
use super::facts::Facts;

/// Without a `syntax`, `name` has its default templates.
pub fn write(
    facts: Facts,
    name: &str,
    syntax: Option<&Syntax>,
    functions: &[Selected],
) -> Result<String, Error> {
    let (defaults, default_field) = defaults::of(name);
    let own = syntax.map_or(&[][..], |it| &it.templates).iter();
    let own = own.map(|(name, text)| (name.as_str(), text.as_str()));
    let mut templates = FxHashMap::default();
    templates.reserve(defaults.len() + own.len());
    let texts = defaults.iter().copied().chain(own.clone());
    templates.extend(texts.map(|(name, text)| (name, Template::new(name, text))));
    let in_syntax = |fault| Error::in_patterns(format!("in the syntax `{name}`, {fault}"));
    // A damaged table is an error even if this file does not use the damaged template.
    for (name, _) in own {
        templates[name].pieces().map_err(in_syntax)?;
    }
    let description = facts.description;
    let writer = Writer {
        facts,
        functions,
        templates,
        field: match syntax {
            Some(syntax) => syntax.field.as_deref(),
            // Another syntax may have that field in a language of its own.
            None => Some(default_field).filter(|field| {
                (description.machine.syntaxes.iter()).all(|it| it.field.as_deref() != Some(field))
            }),
        },
        keeps_copies: defaults::is_ssa(name),
        shapes: RefCell::default(),
        stencils: RefCell::new(Stencils::new(description.instructions.len())),
        affixes: RefCell::default(),
        holes: RefCell::default(),
        spelled: RefCell::default(),
        last: RefCell::default(),
        steps: Cell::new(0),
        failure: RefCell::default(),
    };
    let described = functions.iter().enumerate().map(|(number, selected)| {
        let blocks = (selected.code.blocks()).map(|it| record! { block_number: it.0 });
        (facts.function(number, selected)).with(record! { blocks: Fact::from_iter(blocks) })
    });
    let file = (facts.file(functions)).with(record! { functions: Fact::from_iter(described) });
    let scope = Scope {
        item: Item::Fact(&file),
        line: None,
        outer: None,
        depth: 0,
    };
    let lines: usize = functions
        .iter()
        .map(|it| it.code.instructions().len())
        .sum();
    let mut out = String::with_capacity(128 * lines);
    let pieces = writer.templates["File"].pieces();
    match pieces.and_then(|it| writer.pieces(it, &scope, &mut out)) {
        Ok(()) => Ok(out),
        Err(fault) => Err(writer.failure.take().unwrap_or_else(|| in_syntax(fault))),
    }
}
