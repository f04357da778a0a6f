//! What a name means: a local variable, a field, a template parameter, a def, a global or a type.

use dagsel_diagnostics::Diagnostic;

use super::Children;
use super::Elaborator;
use super::state::Scope;
use super::value::Mode;
use crate::store::{Head, Op, RecordId, RecordKind, Symbol, TypeId, ValueId};
use crate::syntax::{Node, Rule};
use crate::{Fallible, NameKind, limits};

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "assert"
            | "bit"
            | "bits"
            | "class"
            | "code"
            | "dag"
            | "def"
            | "defm"
            | "defset"
            | "deftype"
            | "defvar"
            | "dump"
            | "else"
            | "false"
            | "field"
            | "foreach"
            | "if"
            | "in"
            | "int"
            | "let"
            | "list"
            | "multiclass"
            | "string"
            | "then"
            | "true"
    )
}

impl Elaborator<'_> {
    pub(super) fn scoped<T>(
        &mut self,
        scope: Scope,
        inside: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        self.scopes.push(scope);
        let result = inside(self);
        self.scopes.pop();
        result
    }

    pub(super) fn identifier(&mut self, node: &Node) -> Fallible<Symbol> {
        match node.as_str() {
            word if is_keyword(word) => {
                Err(self.error(node, format!("expected a name, found the keyword `{word}`")))
            }
            word => Ok(self.eval.store.symbol(word)),
        }
    }

    pub(super) fn variable(&mut self, name: Symbol, ty: TypeId) -> ValueId {
        self.eval.store.leaf(Head::Variable(name), ty)
    }

    /// Declares the variable of a loop or an operator in a scope that is not open yet.
    pub(super) fn iterator(&mut self, scope: &mut Scope, node: &Node, name: Symbol, ty: TypeId) {
        let place = self.note_variable(node, NameKind::Iterator, true);
        scope
            .variables
            .insert(name, (self.variable(name, ty), place));
    }

    pub(super) fn name_value(&mut self, node: &Node, mode: Mode) -> Fallible<ValueId> {
        let name = self.identifier(node)?;
        let store = &mut self.eval.store;
        for scope in self.scopes.iter().rev() {
            if let Some(&(value, place)) = scope.variables.get(&name) {
                self.note_variable_use(node, name, Some(place));
                return Ok(value);
            }
            if let Some(record) = scope.record
                && let Some(field) = store[record].field(name)
            {
                let value = store.leaf(Head::Variable(name), field.ty);
                self.note_field_use(record, name, self.span(node));
                return Ok(value);
            }
        }
        if mode == Mode::Name {
            return Ok(store.leaf(Head::String(name), TypeId::STRING));
        }
        for side in self.side(node).search_order() {
            if let Some(&def) = self.eval.store.defs_by_name.declared(name, side) {
                self.note_record(def, Some(node));
                return Ok(self.eval.store.def(def));
            }
            if let Some(&value) = self.eval.globals.declared(name, side) {
                self.note_variable_use(node, name, None);
                return Ok(value);
            }
        }
        let store = &self.eval.store;
        // A def may name itself. The cast resolves when the def is finished.
        if let Some(record) = self.record.map(|it| &store[it])
            && record.kind == RecordKind::Def
            && store.as_symbol(record.name) == Some(name)
        {
            let (name, ty) = (record.name, record.ty);
            let place = self.place(node);
            return self.apply(Op::Cast, ty, place, &[name]);
        }
        Err(self.unknown_name(node, name))
    }

    fn unknown_name(&self, node: &Node, name: Symbol) -> Box<Diagnostic> {
        let store = &self.eval.store;
        if store.classes.contains(name) {
            let name = node.as_str();
            let error = self.error(node, format!("`{name}` is a class, not a value"));
            return Box::new(error.help(format!("`{name}<...>` makes a record of it")));
        }
        let records = self.scopes.iter().filter_map(|scope| scope.record);
        let fields = records
            .flat_map(|record| &store[record].fields)
            .map(|field| &field.name);
        let known = (self.scopes.iter().flat_map(|scope| scope.variables.keys()))
            .chain(fields)
            .copied()
            .chain(store.defs_by_name.names())
            .chain(self.eval.globals.names());
        store.unknown("name", name, self.span(node), known)
    }

    /// Declares a parameter or the variable of a `defvar` in the innermost scope.
    pub(super) fn declare(&mut self, node: &Node, kind: NameKind, value: ValueId) -> Fallible<()> {
        let name = self.identifier(node)?;
        let (place, side) = (self.note_variable(node, kind, true), self.side(node));
        let Some(scope) = self.scopes.last_mut() else {
            return self.declare_global(node, value);
        };
        let field = scope.record.and_then(|it| self.eval.store[it].field(name));
        let is_field = field.is_some_and(|it| it.side == side);
        if is_field || scope.variables.insert(name, (value, place)).is_some() {
            return Err(self.already_defined(node));
        }
        Ok(())
    }

    pub(super) fn declare_global(&mut self, node: &Node, value: ValueId) -> Fallible<()> {
        let name = self.identifier(node)?;
        self.note_variable(node, NameKind::Variable, false);
        let side = self.side(node);
        let is_def = self.eval.store.defs_by_name.declared(name, side).is_some();
        if is_def || self.eval.globals.insert(name, side, value).is_some() {
            return Err(self.already_defined(node));
        }
        Ok(())
    }

    pub(super) fn already_defined(&self, name: &Node) -> Box<Diagnostic> {
        self.error(name, format!("`{}` is already defined", name.as_str()))
    }

    pub(super) fn class_named(&mut self, node: &Node) -> Fallible<RecordId> {
        let name = self.identifier(node)?;
        let class = self.eval.store.classes.get(name, self.side(node)).copied();
        class
            .inspect(|&it| self.note_record(it, Some(node)))
            .ok_or_else(|| {
                let store = &self.eval.store;
                if self.multiclasses.contains(name) {
                    let error = self.error(
                        node,
                        format!("`{}` is a multiclass, not a class", node.as_str()),
                    );
                    return Box::new(error.help(
                        "`defm` instantiates multiclasses, which come before any class in its list",
                    ));
                }
                store.unknown("class", name, self.span(node), store.classes.names())
            })
    }

    pub(super) fn ty(&mut self, node: Node) -> Fallible<TypeId> {
        let inner = || node.clone().into_inner().required();
        match (node.as_rule(), node.as_str()) {
            (Rule::element, _) => self.ty(inner()),
            (Rule::bits_type, _) => {
                let width = self.integer(&inner())?;
                match self.eval.store.as_number(width).map(usize::try_from) {
                    Some(Ok(width @ 0..=limits::BITS)) => Ok(self.eval.store.bits_type(width)),
                    _ => Err(self.error(
                        &node,
                        format!("the width of `bits` is from 0 to {}", limits::BITS),
                    )),
                }
            }
            (Rule::list_type, _) => {
                let element = self.ty(inner())?;
                self.list_type(element, &node)
            }
            (_, "bit") => Ok(TypeId::BIT),
            (_, "int") => Ok(TypeId::INT),
            (_, "string" | "code") => Ok(TypeId::STRING),
            (_, "dag") => Ok(TypeId::DAG),
            _ => {
                let name = self.identifier(&node)?;
                let side = self.side(&node);
                if let Some(&ty) = self.type_aliases.get(name, side)
                    && self.eval.store.classes.declared(name, side).is_none()
                {
                    return Ok(ty);
                }
                let class = self.class_named(&node)?;
                Ok(self.eval.store.record_type(&[class]))
            }
        }
    }

    pub(super) fn list_type(&mut self, element: TypeId, node: &Node) -> Fallible<TypeId> {
        let levels = std::iter::successors(Some(element), |&it| self.eval.store.element_type(it));
        if levels.count() > limits::NESTING {
            return Err(self.error(
                node,
                format!("list types nest more than {} deep", limits::NESTING),
            ));
        }
        Ok(self.eval.store.list_type(element))
    }
}
