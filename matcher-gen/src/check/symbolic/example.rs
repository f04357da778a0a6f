//! Prints one concrete input that a symbolic graph stands for.

use std::fmt;

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Consistency, Flags, Op, OpClass, Space, Spaces};
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind, Terms};
use rustc_hash::FxHashMap;

use super::graph::Traits;
use super::{Graph, Id, Kind, Model};
use crate::notation::Notation;
use crate::rules::{Variable, VariableKind};

pub struct Example<'a> {
    graph: &'a Graph,
    description: &'a Description,
    model: &'a mut Model,
    terms: Terms,
    variables: Vec<Variable>,
    term_of: FxHashMap<Id, TermId>,
    /// Notes on which accesses are volatile or atomic, since no qualifier can say so.
    accesses: Vec<String>,
}

impl<'a> Example<'a> {
    pub fn new(graph: &'a Graph, description: &'a Description, model: &'a mut Model) -> Self {
        Example {
            graph,
            description,
            model,
            terms: Terms::default(),
            variables: Vec::new(),
            term_of: FxHashMap::default(),
            accesses: Vec::new(),
        }
    }

    /// An input with the facts that matter, and then lists of nodes that are made from it.
    pub fn show<const N: usize>(mut self, input: Id, lists: [&[Id]; N]) -> (String, [String; N]) {
        let input = self.term(input);
        let (accesses, mut facts) = (std::mem::take(&mut self.accesses), Vec::new());
        for id in self.model.chosen() {
            let node = &self.graph[id];
            if let (Kind::Fact(fact), [of]) = (node.kind, &node.operands[..])
                && self.value(id) != 0
                && let Some(&of) = self.term_of.get(of)
            {
                let (kind, ty, operands) = (TermKind::Fact(fact), node.ty, vec![of]);
                facts.push([self.terms.push(Term { kind, ty, operands }), self.term(id)]);
            }
        }
        let lists = lists.map(|ids| Vec::from_iter(ids.iter().map(|&id| self.term(id))));
        let roots = [&[input], facts.as_flattened(), &lists.concat()].concat();
        let mut write = self.writer(&roots);
        let text = write(input);
        let facts = facts
            .iter()
            .map(|&[fact, value]| format!("{} is {}", write(fact), write(value)));
        let text = with_clauses(text, accesses.into_iter().chain(facts));
        let lists = lists.map(|terms| Vec::from_iter(terms.into_iter().map(&mut write)).join(", "));
        (text, lists)
    }

    /// One node, with names in place of the operands that are not constants.
    pub fn show_alone(mut self, id: Id) -> String {
        let operands = self.graph[id].operands.iter();
        for &operand in operands.filter(|&&it| !self.graph[it].is_constant()) {
            let (kind, ty) = (
                self.variable(operand, VariableKind::Value),
                self.graph[operand].ty,
            );
            let operands = Vec::new();
            self.term_of
                .insert(operand, self.terms.push(Term { kind, ty, operands }));
        }
        let term = self.term(id);
        let text = self.writer(&[term])(term);
        with_clauses(text, self.accesses)
    }

    fn writer(&self, roots: &[TermId]) -> impl FnMut(TermId) -> String + use<'_, 'a> {
        let notation = Notation::new(self.description, &self.terms, &self.variables, roots);
        let notation = std::cell::RefCell::new(notation);
        move |term| fmt::from_fn(|f| notation.borrow_mut().write(f, term)).to_string()
    }

    fn term(&mut self, id: Id) -> TermId {
        if let Some(&known) = self.term_of.get(&id) {
            return known;
        }
        let node = &self.graph[id];
        let operands = node.operands.iter().filter(|_| !node.is_constant());
        let operands = operands.map(|&it| self.term(it)).collect();
        let kind = match node.kind {
            Kind::Value(leaf, _) => {
                self.variable(id, leaf.map_or(VariableKind::Value, VariableKind::Leaf))
            }
            Kind::Operation(op, traits) => TermKind::Operation(op, self.qualifiers(op, traits)),
            Kind::Result(index) => TermKind::Result(index),
            Kind::Machine(kind) => kind,
            _ => TermKind::Constant(self.value(id)),
        };
        let ty = node.ty;
        let term = self.terms.push(Term { kind, ty, operands });
        self.term_of.insert(id, term);
        term
    }

    fn value(&mut self, id: Id) -> u128 {
        self.model.value(self.graph, id).unwrap_or(0)
    }

    fn variable(&mut self, id: Id, kind: VariableKind) -> TermKind {
        let number = self.variables.len();
        let name = match ('a'..='s').nth(number) {
            Some(letter) => letter.to_string(),
            None => format!("v{number}"),
        };
        let ty = self.graph[id].ty;
        self.variables.push(Variable { name, ty, kind });
        TermKind::Variable(number as u32)
    }

    fn qualifiers(&mut self, op: Op, traits: Traits) -> Qualifiers {
        let mut qualifiers = Qualifiers {
            flags: Flags(self.value(traits.flags) as u16),
            one_use: traits.uses.is_some_and(|uses| self.value(uses) == 1),
            ..Qualifiers::default()
        };
        if let Some(consistency) = traits.consistency {
            qualifiers.consistency = Consistency::from_code(self.value(consistency) as u16);
        }
        if let Some(access) = traits.access {
            let space = Space::from_code(self.value(access.space) as u8);
            qualifiers.spaces = Spaces::NONE.with(space.unwrap_or_default());
            qualifiers.align = Some(1 << self.value(access.align_log2).min(31));
            if self.value(access.is_volatile) == 1 {
                let is_atomic = op.class() != OpClass::Atomic && self.value(access.is_atomic) == 1;
                let (name, what) = (
                    self.description.op_name(op),
                    if is_atomic { "atomic" } else { "volatile" },
                );
                self.accesses.push(format!("the `{name}` is {what}"));
            }
        }
        qualifiers
    }
}

fn with_clauses(text: String, clauses: impl IntoIterator<Item = String>) -> String {
    (clauses.into_iter().enumerate()).fold(text, |text, (index, clause)| {
        format!(
            "{text} {} {clause}",
            if index == 0 { "where" } else { "and" }
        )
    })
}
