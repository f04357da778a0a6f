//! Records the declarations and uses of names during elaboration. Only `analyze` builds this index.

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

use super::Elaborator;
use crate::store::{RecordId, RecordKind, Store, Symbol};
use crate::syntax::Node;
use crate::{Name, NameKind};

#[derive(Default)]
pub(crate) struct Index {
    names: Vec<Name>,
    positions: FxHashMap<(Symbol, Span), usize>,
    pub(super) globals: FxHashMap<Symbol, Span>,
    /// By the record that declares them.
    fields: FxHashMap<(RecordId, Symbol), Span>,
    /// The top-level statement that is being elaborated.
    pub(super) statement: Span,
}

impl Index {
    fn name(&mut self, store: &Store, symbol: Symbol, kind: NameKind, span: Span) -> &mut Name {
        let position = *self.positions.entry((symbol, span)).or_insert_with(|| {
            self.names.push(Name {
                text: store.text(symbol).to_owned(),
                kind,
                span,
                scope: None,
                uses: Vec::new(),
            });
            self.names.len() - 1
        });
        &mut self.names[position]
    }

    fn record(&mut self, store: &Store, record: RecordId) -> Option<&mut Name> {
        let data = &store[record];
        let kind = match data.kind {
            RecordKind::Class => NameKind::Class,
            RecordKind::Multiclass => NameKind::Multiclass,
            RecordKind::Def => NameKind::Def,
            RecordKind::AnonymousDef => return None,
        };
        Some(self.name(
            store,
            store.as_symbol(data.name)?,
            kind,
            store.span(data.place),
        ))
    }

    pub fn finish(mut self, store: &Store) -> Vec<Name> {
        for &def in &store.defs {
            self.record(store, def);
        }
        for name in &mut self.names {
            name.uses.sort();
            name.uses.dedup();
        }
        self.names
    }
}

impl Elaborator<'_> {
    /// Notes a variable, and gives its place for the scope to keep.
    pub(super) fn note_variable(&mut self, node: &Node, kind: NameKind, is_local: bool) -> Span {
        let Some(index) = &mut self.index else {
            return Span::default();
        };
        let (symbol, span) = (
            self.eval.store.symbol(node.as_str()),
            self.program.span(node),
        );
        let scope = is_local.then_some(index.statement);
        index.name(&self.eval.store, symbol, kind, span).scope = scope;
        if !is_local {
            index.globals.insert(symbol, span);
        }
        span
    }

    pub(super) fn note_variable_use(&mut self, node: &Node, name: Symbol, place: Option<Span>) {
        if let Some(index) = &mut self.index
            && let Some(place) = place.or_else(|| index.globals.get(&name).copied())
            && let Some(&position) = index.positions.get(&(name, place))
        {
            index.names[position].uses.push(self.program.span(node));
        }
    }

    /// Notes a class, a multiclass or a def, and a `usage` of it.
    pub(super) fn note_record(&mut self, record: RecordId, usage: Option<&Node>) {
        if let Some(index) = &mut self.index
            && let Some(name) = index.record(&self.eval.store, record)
        {
            name.uses.extend(usage.map(|it| self.program.span(it)));
        }
    }

    pub(super) fn note_field(&mut self, record: RecordId, name: Symbol, node: &Node) {
        if let Some(index) = &mut self.index {
            let span = self.program.span(node);
            index.fields.insert((record, name), span);
            index.name(&self.eval.store, name, NameKind::Field, span);
        }
    }

    pub(super) fn note_field_use(&mut self, record: RecordId, name: Symbol, usage: Span) {
        let store = &self.eval.store;
        if let Some(index) = &mut self.index
            && let mut owners = store.superclasses(record).chain([record])
            && let Some(&span) = owners.find_map(|it| index.fields.get(&(it, name)))
        {
            index
                .name(store, name, NameKind::Field, span)
                .uses
                .push(usage);
        }
    }
}
