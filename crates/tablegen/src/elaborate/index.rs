//! Records the declarations and uses of names during elaboration. Only `analyze` builds this index.

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

use crate::store::{RecordId, RecordKind, Store, Symbol};
use crate::{Name, NameKind};

#[derive(Default)]
pub(crate) struct Index {
    pub(super) names: Vec<Name>,
    pub(super) positions: FxHashMap<(Symbol, Span), usize>,
    pub(super) globals: FxHashMap<Symbol, Span>,
    /// By the record that declares them.
    pub(super) fields: FxHashMap<(RecordId, Symbol), Span>,
    /// The top-level statement that is being elaborated.
    pub(super) statement: Span,
}

impl Index {
    pub(super) fn name(
        &mut self,
        store: &Store,
        symbol: Symbol,
        kind: NameKind,
        span: Span,
    ) -> &mut Name {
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

    pub(super) fn record(&mut self, store: &Store, record: RecordId) -> Option<&mut Name> {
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
