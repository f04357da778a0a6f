//! Tells the index where names are declared and used.

use dagsel_diagnostics::Span;

use super::Elaborator;
use crate::NameKind;
use crate::store::{RecordId, Symbol};
use crate::syntax::Node;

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
