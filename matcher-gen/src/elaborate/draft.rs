//! Terms whose types are still being inferred, and their conversion to typed terms.
//!
//! As in [`Terms`], operands come before their users.

use std::cell::RefCell;

use dagsel_diagnostics::Span;
use dagsel_runtime::description::Semantics;
use dagsel_runtime::eval::float_to_f64;
use dagsel_runtime::ir::{Effects, Op, Spaces, Type};
use dagsel_runtime::term::{Term, TermId, TermKind, Terms};
use dagsel_runtime::text::read_constant;
use dagsel_tablegen::Value;
use rustc_hash::FxHashMap;

use super::Annotations;
use super::failure::{Fallible, fail, fail_with_help};
use super::infer::{Solver, TypeVariable};
use crate::rules::{Variable, VariableKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Literal<'r> {
    Integer(i64),
    Text(&'r str),
}

impl<'r> Literal<'r> {
    pub fn of(value: Value<'r>) -> Option<Literal<'r>> {
        (value.as_int().map(Literal::Integer)).or(value.as_str().map(Literal::Text))
    }

    pub fn bits(self, ty: Type, span: Span) -> Fallible<u128> {
        let text = match self {
            Literal::Integer(number) => &number.to_string(),
            Literal::Text(text) => text,
        };
        let is_spelled_out = text.starts_with("0x") || text.contains("inf");
        let overflows = |bits| ty.is_float() && float_to_f64(ty, bits).is_infinite();
        match read_constant(text, ty) {
            Some(bits) if is_spelled_out || !overflows(bits) => Ok(bits),
            _ => fail(span, format!("`{text}` is not a value of type `{ty}`")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind<'r> {
    Term(TermKind),
    /// A variable of a left side.
    Variable(&'r str, VariableKind),
    Literal(Literal<'r>),
    BitWidth(TypeVariable),
    /// `(results ...)`, which is a list and not a value.
    Results,
    /// A node that was merged with its one operand.
    Alias,
}

pub(super) struct Node<'r> {
    pub kind: Kind<'r>,
    pub operands: Vec<TermId>,
    /// One for each result.
    pub types: Vec<TypeVariable>,
    pub span: Span,
    pub is_left: bool,
    /// The strongest side effect that evaluating this node now would have, including its operands.
    pub pending_effects: Effects,
}

/// A type that must be inferred even if no term has it.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub ty: TypeVariable,
    pub span: Span,
}

pub(super) struct Draft<'c, 'r> {
    pub nodes: Vec<Node<'r>>,
    pub solver: Solver<'c>,
    pub guards: Vec<TermId>,
    pub effects: Vec<TermId>,
    pub annotations: Option<&'c RefCell<Annotations>>,
    /// Each place where a node is written, if there are annotations.
    pub mentions: Vec<(Span, TermId)>,
}

/// A draft at one choice of types.
#[derive(Default)]
pub(super) struct Typed {
    pub terms: Terms,
    /// Where each term was written.
    pub spans: Vec<Span>,
    pub variables: Vec<Variable>,
    /// The term of each node that is used.
    term_of: Vec<TermId>,
}

impl Typed {
    pub fn term(&self, node: TermId) -> TermId {
        self.term_of[node.index()]
    }

    pub fn terms_of(&self, nodes: &[TermId]) -> Vec<TermId> {
        nodes.iter().map(|&node| self.term(node)).collect()
    }
}

impl<'r> Draft<'_, 'r> {
    pub fn node(&self, id: TermId) -> &Node<'r> {
        &self.nodes[id.index()]
    }

    /// The type of a term that is used as a value.
    pub fn type_of(&self, id: TermId) -> Fallible<TypeVariable> {
        match (self.node(id), self.node(id).types.first()) {
            (_, Some(&ty)) => Ok(ty),
            (node, None) if node.kind == Kind::Results => {
                fail(node.span, "`results` can only be a whole right side")
            }
            (node, None) => fail_with_help(
                node.span,
                "this has no result to use",
                "`(seq first, second)` does one thing after another",
            ),
        }
    }

    pub fn left_types(&self) -> Vec<TypeVariable> {
        let left_nodes = self.nodes.iter().filter(|node| node.is_left);
        left_nodes.flat_map(|node| node.types.clone()).collect()
    }

    pub fn mention(&mut self, span: Span, node: TermId) -> TermId {
        self.mentions.extend(self.annotations.map(|_| (span, node)));
        node
    }

    fn annotate_types(&self, solver: &Solver) {
        let Some(mut annotations) = self.annotations.map(RefCell::borrow_mut) else {
            return;
        };
        for &(span, node) in &self.mentions {
            if let Some(&ty) = self.node(node).types.first()
                && let Ok(ty) = solver.solution(ty, span)
            {
                annotations.types.entry(span).or_default().insert(ty);
            }
        }
    }

    /// For each node, whether it is reachable from one of `roots`.
    pub fn reached_from<'a>(&self, roots: impl IntoIterator<Item = &'a TermId>) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes.len()];
        for root in roots {
            is_reached[root.index()] = true;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_reached[index] {
                for operand in &node.operands {
                    is_reached[operand.index()] = true;
                }
            }
        }
        is_reached
    }

    /// Builds typed terms for what `roots`, the guards and the effects use. Common subexpressions
    /// become one term, except on the left side.
    pub fn typed(&self, solver: &Solver, roots: &[TermId]) -> Fallible<Typed> {
        let is_used = self.reached_from(roots.iter().chain(&self.guards).chain(&self.effects));
        let mut typed = Typed::default();
        let mut computed: FxHashMap<Term, TermId> = FxHashMap::default();
        for (node, is_used) in self.nodes.iter().zip(is_used) {
            let id = match node.kind {
                _ if !is_used => TermId::default(),
                Kind::Alias => typed.term(node.operands[0]),
                _ => {
                    let term = typed_term(node, solver, &mut typed)?;
                    let is_shared = !node.is_left && can_be_shared(term.kind);
                    let mut push = |term: &Term| {
                        typed.spans.push(node.span);
                        typed.terms.push(term.clone())
                    };
                    match is_shared {
                        true => *computed.entry(term).or_insert_with_key(push),
                        false => push(&term),
                    }
                }
            };
            typed.term_of.push(id);
        }
        self.annotate_types(solver);
        Ok(typed)
    }

    /// The semantics with these results, and the type of each slot.
    pub fn into_semantics(
        self,
        results: &[TermId],
        slots: &[Slot],
    ) -> Fallible<(Semantics, Vec<Type>)> {
        let solver = self.solver.clone().solve()?;
        let typed = self.typed(&solver, results)?;
        for (id, term) in typed.terms.iter() {
            if let TermKind::Operation(op, qualifiers) = term.kind
                && op.accesses_memory()
                && qualifiers.spaces == Spaces::NONE
            {
                return fail_with_help(
                    typed.spans[id.index()],
                    "a semantics must say which address space it accesses",
                    format!("write `With<{op:?}, [Global]>`"),
                );
            }
        }
        let types = slots.iter().map(|slot| solver.solution(slot.ty, slot.span));
        let semantics = Semantics {
            effects: typed.terms_of(&self.effects),
            results: typed.terms_of(results),
            terms: typed.terms,
        };
        Ok((semantics, types.collect::<Fallible<_>>()?))
    }
}

fn typed_term(node: &Node, solver: &Solver, typed: &mut Typed) -> Fallible<Term> {
    let ty = match node.types.first() {
        Some(&ty) => solver.solution(ty, node.span)?,
        None => Type::VOID,
    };
    let kind = match node.kind {
        Kind::Term(kind) => kind,
        Kind::Literal(literal) => TermKind::Constant(literal.bits(ty, node.span)?),
        Kind::BitWidth(of) => {
            let width = solver.solution(of, node.span)?.width();
            TermKind::Constant(Literal::Integer(width.into()).bits(ty, node.span)?)
        }
        Kind::Variable(name, kind) => {
            let is_block = ty == Type::VOID;
            typed.variables.push(Variable {
                name: name.to_owned(),
                ty,
                kind: if is_block {
                    VariableKind::Leaf(Op::BB)
                } else {
                    kind
                },
            });
            TermKind::Variable(typed.variables.len() as u32 - 1)
        }
        Kind::Results | Kind::Alias => {
            return fail(node.span, "`results` can only be a whole right side");
        }
    };
    let operands = typed.terms_of(&node.operands);
    Ok(Term { kind, ty, operands })
}

fn can_be_shared(kind: TermKind) -> bool {
    match kind {
        TermKind::Operation(op, _) => op.is_scalar_function(),
        TermKind::Instruction(_) | TermKind::Form(_) | TermKind::Variable(_) => false,
        _ => true,
    }
}
