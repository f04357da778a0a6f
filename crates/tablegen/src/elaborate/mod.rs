//! Gives syntax its meaning: looks names up, checks types, and hands values and records to the
//! evaluator.
//!
//! Each piece of syntax is visited exactly once, in order. What depends on a template argument or
//! a loop variable stays an expression until the evaluator substitutes it.

mod assign;
mod index;
mod operator;
mod record;
mod recovery;
mod scope;
mod state;
mod statement;
mod suffix;
mod uses;
mod value;

use dagsel_diagnostics::{Diagnostic, Span};

use crate::eval::{Context, Evaluator, Term};
use crate::store::{Head, Op, Place, Side, Table, TypeId, ValueId};
use crate::syntax::{Node, Nodes, Program, Rule};
use crate::{Fallible, error};
pub(crate) use index::Index;
pub(crate) use recovery::salvage;
use state::Elaborator;

/// Stops at the first error.
pub(crate) fn program(program: &Program, eval: &mut Evaluator) -> Fallible<()> {
    let mut elaborator = Elaborator::new(program, eval, None);
    (program.statements()).try_for_each(|(_, statement)| elaborator.top_level(statement?))
}

/// Takes children from a node in the order that the grammar gives them.
trait Children<'p> {
    fn required(&mut self) -> Node<'p>;
    fn optional(&mut self, rule: Rule) -> Option<Node<'p>>;
}

impl<'p> Children<'p> for Nodes<'p> {
    fn required(&mut self) -> Node<'p> {
        self.next().expect("the grammar requires this child")
    }

    fn optional(&mut self, rule: Rule) -> Option<Node<'p>> {
        self.peek()
            .filter(|it| it.as_rule() == rule)
            .and_then(|_| self.next())
    }
}

impl<'a> Elaborator<'a> {
    fn new(program: &'a Program, eval: &'a mut Evaluator, index: Option<&'a mut Index>) -> Self {
        eval.store.built_in_files = program.built_in_files.clone();
        Elaborator {
            program,
            eval,
            index,
            scopes: Vec::new(),
            record: None,
            lets: Vec::new(),
            bodies: Vec::new(),
            loop_depth: 0,
            multiclass: None,
            multiclasses: Table::default(),
            type_aliases: Table::default(),
        }
    }

    fn top_level(&mut self, statement: Node) -> Fallible<()> {
        if let Some(index) = &mut self.index {
            index.statement = self.program.span(&statement);
        }
        self.statement(statement)
    }

    fn span(&self, node: &Node) -> Span {
        self.program.span(node)
    }

    fn side(&self, node: &Node) -> Side {
        self.eval.store.side(self.span(node))
    }

    fn place(&mut self, node: &Node) -> Place {
        self.eval.store.place(self.program.span(node))
    }

    fn error(&self, node: &Node, message: impl Into<String>) -> Box<Diagnostic> {
        error(self.span(node), message)
    }

    fn mismatch(&self, node: &Node, expected: &str, found: ValueId) -> Box<Diagnostic> {
        self.error(
            node,
            format!(
                "expected {expected}, found {}",
                self.eval.store.describe(found)
            ),
        )
    }

    fn type_mismatch(&self, node: &Node, expected: TypeId, found: ValueId) -> Box<Diagnostic> {
        self.mismatch(
            node,
            &format!("`{}`", self.eval.store.show_type(expected)),
            found,
        )
    }

    fn type_of(&self, value: ValueId) -> TypeId {
        self.eval.store[value].ty
    }

    fn build(
        &mut self,
        head: Head,
        ty: TypeId,
        place: Place,
        operands: &[ValueId],
    ) -> Fallible<ValueId> {
        let context = Context {
            record: self.record,
            is_final: false,
        };
        self.eval.build(
            Term {
                head,
                ty,
                place,
                operands,
            },
            context,
        )
    }

    fn apply(
        &mut self,
        op: Op,
        ty: TypeId,
        place: Place,
        operands: &[ValueId],
    ) -> Fallible<ValueId> {
        let parameter = if op == Op::Cast { ty } else { TypeId::UNSET };
        self.build(Head::Op(op, parameter), ty, place, operands)
    }
}
