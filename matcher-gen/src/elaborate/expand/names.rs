//! Names, and the leaves that bind or annotate them.

use dagsel_diagnostics::{Diagnostic, Span, nearest};
use dagsel_runtime::description::FieldKind;
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::Record;

use super::Expander;
use super::expander::{Call, Side};
use crate::elaborate::Binding;
use crate::elaborate::draft::Kind;
use crate::elaborate::failure::{Fallible, error, fail, fail_with_help};
use crate::elaborate::spelling::record_spelling;
use crate::elaborate::types::TypeSet;
use crate::elaborate::vocabulary::Meaning;
use crate::rules::VariableKind;

impl<'r> Expander<'_, 'r> {
    /// Variable `number` of a semantics.
    pub fn input(
        &mut self,
        number: usize,
        name: &'r str,
        types: TypeSet,
        span: Span,
    ) -> Fallible<TermId> {
        let kind = Kind::Term(TermKind::Variable(number as u32));
        let term = self.push_value(kind, vec![], types, span)?;
        self.name(term, Some(name), 0, span)
    }

    pub fn lookup(&self, name: &str) -> Option<TermId> {
        self.scope.names.get(name).map(|it| it.0)
    }

    /// Records that a name of this scope is written at `span`. Text that is pasted twice into a
    /// rule both defines a name and uses it.
    fn annotate_name(&self, name: &str, span: Span, is_use: bool) {
        self.context.annotate(|annotations| {
            let first = self.scope.names[name].1;
            let binding = annotations
                .bindings
                .entry(first)
                .or_insert_with(|| Binding {
                    name: name.to_owned(),
                    span: first,
                    ..Binding::default()
                });
            binding.is_in_rule |= self.is_rule && self.open_fragments.is_empty();
            binding.uses.extend(is_use.then_some(span));
        });
    }

    /// The term that has this name. On a left side, a new name is a new variable.
    pub(super) fn variable(
        &mut self,
        name: Option<&'r str>,
        is_annotated: bool,
        span: Span,
    ) -> Fallible<TermId> {
        if let Some(name) = name
            && let Some(term) = self.lookup(name)
        {
            self.annotate_name(name, span, true);
            return Ok(term);
        }
        match name {
            None if self.side == Side::Left => {}
            None => return fail(span, "this needs a name, as in `i32:$x`"),
            Some(_) if self.side == Side::Left && is_annotated => {}
            Some(_) if self.side == Side::Left && self.scope.closed_by.is_none() => {}
            Some(name) => return Err(self.unknown_name(name, span).into()),
        }
        let term = self.new_variable(VariableKind::Value, span)?;
        self.name(term, name, term.index(), span)
    }

    pub(super) fn new_variable(&mut self, kind: VariableKind, span: Span) -> Fallible<TermId> {
        self.push_value(
            Kind::Variable("_", kind),
            vec![],
            self.context.universe.all,
            span,
        )
    }

    fn unknown_name(&self, name: &str, span: Span) -> Diagnostic {
        let error = match self.scope.closed_by.map(record_spelling) {
            Some(fragment) => error(span, format!("`${name}` is not an operand of `{fragment}`")),
            None => error(span, format!("nothing is named `${name}` here")),
        };
        let mut known: Vec<_> = self.scope.names.keys().copied().collect();
        known.sort_unstable();
        match nearest(name, known.iter().copied()) {
            Some(meant) => error.help(format!("did you mean `${meant}`?")),
            None if (1..=12).contains(&known.len()) => {
                error.help(format!("the names are `${}`", known.join("`, `$")))
            }
            None => error,
        }
    }

    /// Names a term, whose nodes start at `first_new`.
    pub(super) fn name(
        &mut self,
        term: TermId,
        name: Option<&'r str>,
        first_new: usize,
        span: Span,
    ) -> Fallible<TermId> {
        let Some(name) = name else { return Ok(term) };
        let is_use = self.scope.names.contains_key(name);
        let (earlier, _) = *self.scope.names.entry(name).or_insert((term, span));
        self.annotate_name(name, span, is_use);
        match earlier {
            earlier if earlier != term => self.merge(earlier, term, name, first_new, span),
            _ => {
                if let Kind::Variable(own, _) = &mut self.draft.nodes[term.index()].kind
                    && term.index() >= first_new
                {
                    *own = name;
                }
                Ok(term)
            }
        }
    }

    /// A left side may say twice what kind of leaf a name is, as in `(add $c, simm16:$c)`.
    fn merge(
        &mut self,
        earlier: TermId,
        later: TermId,
        name: &str,
        first_new: usize,
        span: Span,
    ) -> Fallible<TermId> {
        let kinds = [earlier, later].map(|term| self.draft.node(term).kind);
        let is_new = later.index() >= first_new && earlier < later && self.side == Side::Left;
        match kinds {
            [_, Kind::Variable(_, VariableKind::Value)] if is_new => {}
            [_, Kind::Variable(_, VariableKind::Leaf(op))] if is_new => {
                self.expect_leaf(earlier, op, span)?;
            }
            [Kind::Literal(a), Kind::Literal(b)] if is_new && a == b => {}
            _ => {
                let error = Diagnostic::error(format!("`${name}` names two different terms"))
                    .label(span, "")
                    .label(self.draft.node(earlier).span, "first used here")
                    .help(format!(
                        "write the term at its first use, and only `${name}` later"
                    ));
                return Err(error.into());
            }
        }
        let types = [self.draft.type_of(earlier)?, self.draft.type_of(later)?];
        self.draft.solver.unify(types[0], types[1], span)?;
        let node = &mut self.draft.nodes[later.index()];
        (node.kind, node.operands) = (Kind::Alias, vec![earlier]);
        Ok(earlier)
    }

    /// Makes a left side's variable match only this kind of leaf. Elsewhere it must be one already.
    pub fn expect_leaf(&mut self, term: TermId, op: Op, span: Span) -> Fallible<()> {
        let is_left = self.side == Side::Left;
        match &mut self.draft.nodes[term.index()].kind {
            Kind::Variable(_, kind @ VariableKind::Value) if is_left => {
                *kind = VariableKind::Leaf(op)
            }
            Kind::Variable(_, VariableKind::Leaf(known)) if *known == op => {}
            Kind::Literal(_) | Kind::BitWidth(_) if op == Op::CONSTANT => {}
            _ if is_left => return fail(span, format!("this can never be a `{op:?}`")),
            _ => {}
        }
        Ok(())
    }

    /// A record as an operand, such as `i32:$x`, `imm:$c` or a register.
    pub(super) fn leaf(
        &mut self,
        head: Record<'r>,
        name: Option<&'r str>,
        span: Span,
    ) -> Fallible<TermId> {
        let meaning = self.context.meaning(head, span)?;
        let is_annotation = match meaning {
            Meaning::Types(_) | Meaning::Operand(_) | Meaning::Node => true,
            Meaning::Operation(signature) => signature.op.class() == OpClass::Leaf,
            // A right side may repeat what the left side has said of a name.
            Meaning::Fragment(_) => {
                self.side != Side::Left && name.is_some_and(|name| self.lookup(name).is_some())
            }
            _ => false,
        };
        if is_annotation {
            let term = self.variable(name, !matches!(meaning, Meaning::Node), span)?;
            return self.annotate(term, meaning, span).map(|()| term);
        }
        let first_new = self.draft.nodes.len();
        let term = self.call(Call {
            head,
            arguments: &[],
            span,
        })?;
        self.name(term, name, first_new, span)
    }

    /// Applies the type or the class that is written before a name.
    pub(super) fn annotate(&mut self, term: TermId, meaning: &Meaning, span: Span) -> Fallible<()> {
        match meaning {
            Meaning::Types(types) => self.restrict_to_listed(term, *types, span),
            Meaning::Operand(field) => {
                let types = self.context.types_of(field);
                match field.kind {
                    FieldKind::Form(_) => {
                        self.prefer_type_of(field, self.draft.type_of(term)?);
                        return self.restrict(term, types, span);
                    }
                    FieldKind::Immediate => self.expect_leaf(term, Op::CONSTANT, span)?,
                    _ => {}
                }
                self.restrict_to_listed(term, types, span)
            }
            Meaning::Operation(signature) if signature.op.class() == OpClass::Leaf => {
                self.expect_leaf(term, signature.op, span)?;
                let types = self.apply_profile(signature, &[], span)?;
                let found = self.draft.type_of(term)?;
                self.draft.solver.unify(types[0], found, span)
            }
            Meaning::Node | Meaning::Fragment(_) => Ok(()),
            _ => fail_with_help(
                span,
                "this cannot stand before a name",
                "write a type, a set of types or a register class",
            ),
        }
    }
}
