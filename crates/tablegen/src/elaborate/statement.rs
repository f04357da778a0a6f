//! Statements, and where the records that they make go.

use super::state::Scope;
use super::{Children, Elaborator};
use crate::eval::{Defset, Entry, Expansion, Loop};
use crate::store::{Check, Op, Place, Symbol, TypeId, ValueId};
use crate::syntax::{Node, Nodes, Rule};
use crate::{Fallible, NameKind};

impl Elaborator<'_> {
    pub(super) fn statement(&mut self, node: Node) -> Fallible<()> {
        let rule = node.as_rule();
        let text = node.as_str();
        let keyword = text
            .split(|it: char| !it.is_ascii_lowercase())
            .next()
            .unwrap_or(text);
        let mut span = self.span(&node);
        span.end = span.start + keyword.len() as u32;
        let place = self.eval.store.place(span);
        let enclosing = match rule {
            Rule::class | Rule::multiclass | Rule::defset | Rule::deftype
                if self.multiclass.is_some() =>
            {
                Some("a multiclass")
            }
            Rule::class | Rule::multiclass if self.loop_depth > 0 => Some("`foreach` or `if`"),
            _ => None,
        };
        if let Some(enclosing) = enclosing {
            return Err(self.eval.error(
                place,
                format!("`{keyword}` is not allowed inside {enclosing}"),
            ));
        }
        self.eval.enter(place)?;
        let outer = std::mem::replace(&mut self.eval.place, place);
        let children = node.into_inner();
        match rule {
            Rule::def => self.def(children, place)?,
            Rule::defm => self.defm(children, place)?,
            Rule::class => self.class(children)?,
            Rule::multiclass => self.multiclass(children)?,
            Rule::defvar => self.defvar(children)?,
            Rule::defset => self.defset(children)?,
            Rule::deftype => self.deftype(children)?,
            Rule::let_in => self.let_in(children)?,
            Rule::foreach => self.foreach(children, place)?,
            Rule::if_then => self.if_then(children)?,
            Rule::assert | Rule::dump => {
                let check = self.check(children)?;
                self.add(Entry::Check(check))?;
            }
            _ => unreachable!("{rule:?} is not a statement"),
        }
        self.eval.place = outer;
        self.eval.leave();
        Ok(())
    }

    /// A single statement, or several in a scope of their own.
    pub(super) fn block(&mut self, node: Node) -> Fallible<()> {
        match node.as_rule() {
            Rule::block => self.scoped(Scope::default(), |this| this.statements(node)),
            _ => self.statement(node),
        }
    }

    fn statements(&mut self, block: Node) -> Fallible<()> {
        block.into_inner().try_for_each(|it| self.statement(it))
    }

    /// Adds an entry to the enclosing loop or multiclass, or executes it at the top level.
    pub(super) fn add(&mut self, entry: Entry) -> Fallible<()> {
        let Some(body) = self.bodies.last_mut() else {
            return self.eval.run(entry);
        };
        if self.loop_depth == 0 && matches!(entry, Entry::Loop(_)) {
            // A multiclass holds its loops unrolled as far as their lists are known.
            let output = Some(std::mem::take(body));
            let mut expansion = Expansion {
                substitution: Vec::new(),
                is_final: false,
                site: None,
                output,
            };
            self.eval.expand(&[entry], &mut expansion)?;
            *body = expansion.output.unwrap_or_default();
        } else {
            body.push(entry);
        }
        Ok(())
    }

    pub(super) fn defvar(&mut self, mut children: Nodes) -> Fallible<()> {
        let name = children.required();
        let value = self.value(children.required(), None)?;
        self.declare(&name, NameKind::Variable, value)
    }

    /// An `assert` or a `dump`.
    pub(super) fn check(&mut self, mut children: Nodes) -> Fallible<Check> {
        let first = children.required();
        let place = self.place(&first);
        let first = self.value(first, None)?;
        let (condition, message) = match children.next() {
            Some(message) => (Some(first), self.value(message, None)?),
            None if self.eval.store.as_def(first).is_some() => {
                (None, self.apply(Op::Repr, TypeId::STRING, place, &[first])?)
            }
            None => (None, first),
        };
        Ok(Check {
            place,
            condition,
            message,
        })
    }

    fn defset(&mut self, mut children: Nodes) -> Fallible<()> {
        let (type_node, name) = (children.required(), children.required());
        let ty = self.ty(type_node.clone())?;
        let element = (self.eval.store.element_type(ty))
            .ok_or_else(|| self.error(&type_node, "the type of a `defset` must be a list"))?;
        let place = self.place(&name);
        self.eval.defsets.push(Defset {
            place,
            element,
            members: Vec::new(),
        });
        self.statements(children.required())?;
        let members = self.eval.defsets.pop().expect("pushed above").members;
        let list = self.eval.store.list(ty, &members);
        self.declare_global(&name, list)
    }

    fn deftype(&mut self, mut children: Nodes) -> Fallible<()> {
        let (name_node, type_node) = (children.required(), children.required());
        let name = self.identifier(&name_node)?;
        let ty = self.ty(type_node.clone())?;
        if self.eval.store.is_record_type(ty) {
            return Err(self.error(&type_node, "`deftype` cannot name a class"));
        }
        let side = self.side(&name_node);
        if self.eval.store.classes.declared(name, side).is_some()
            || self.type_aliases.insert(name, side, ty).is_some()
        {
            return Err(self.already_defined(&name_node));
        }
        Ok(())
    }

    fn let_in(&mut self, mut children: Nodes) -> Fallible<()> {
        let outer = self.lets.len();
        while let Some(binding) = children.optional(Rule::binding) {
            let binding = self.binding(binding, None)?;
            self.lets.push(binding);
        }
        let body = children.required();
        self.block(body)?;
        self.lets.truncate(outer);
        Ok(())
    }

    fn foreach(&mut self, mut children: Nodes, place: Place) -> Fallible<()> {
        let name_node = children.required();
        let name = self.identifier(&name_node)?;
        let range = children.required();
        let mut parts = range.clone().into_inner();
        let list = if range.as_rule() == Rule::bit_range {
            let numbers = self.numbers(parts)?;
            self.eval.int_list(&numbers)
        } else {
            let first = self.value(parts.required(), None)?;
            if parts.is_empty() && self.eval.store.element_type(self.type_of(first)).is_some() {
                first
            } else if parts.is_empty() && self.eval.store.as_int(first).is_none() {
                return Err(self.mismatch(&range, "a list or a range", first));
            } else {
                let numbers = self.piece(&range, first, parts.next())?;
                self.eval.int_list(&numbers)
            }
        };
        let element = self
            .eval
            .store
            .element_type(self.type_of(list))
            .expect("a list");
        let mut scope = Scope::default();
        self.iterator(&mut scope, &name_node, name, element);
        self.loop_over(list, Some(name), scope, children.required(), place)
    }

    fn if_then(&mut self, mut children: Nodes) -> Fallible<()> {
        let condition = children.required();
        let place = self.place(&condition);
        let condition = self.value(condition, None)?;
        let (once, never) = (self.eval.int_list(&[1]), self.eval.int_list(&[]));
        for (body, [then, otherwise]) in children.zip([[once, never], [never, once]]) {
            let list = self.apply(
                Op::If,
                TypeId::INT_LIST,
                place,
                &[condition, then, otherwise],
            )?;
            self.loop_over(list, None, Scope::default(), body, place)?;
        }
        Ok(())
    }

    fn loop_over(
        &mut self,
        list: ValueId,
        variable: Option<Symbol>,
        scope: Scope,
        body: Node,
        place: Place,
    ) -> Fallible<()> {
        self.bodies.push(Vec::new());
        self.loop_depth += 1;
        self.scoped(scope, |this| this.block(body))?;
        self.loop_depth -= 1;
        let body = self.bodies.pop().expect("pushed above");
        self.add(Entry::Loop(Loop {
            place,
            variable,
            list,
            body,
        }))
    }
}
