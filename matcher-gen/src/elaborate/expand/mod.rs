//! From written terms to a [`Draft`]: resolves names, inlines fragments and collects the
//! constraints on types.

mod choices;
mod expander;
mod fragment;
mod machine;
mod names;
mod operation;
mod special;

use dagsel_diagnostics::Span;
use dagsel_runtime::description::FieldKind;
use dagsel_runtime::ir::Effects;
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::{Dag, DagArg, Record};

use super::context::Context;
use super::draft::{Draft, Kind, Literal, Node};
use super::failure::{Fallible, count, fail, fail_with_help};
use super::infer::{Bound, Solver, TypeVariable};
use super::limits;
use super::types::TypeSet;
use super::vocabulary::Meaning;
pub(super) use choices::Choices;
use expander::{Call, Scope};
pub(super) use expander::{Expander, RustBlock, Side};

impl<'c, 'r> Expander<'c, 'r> {
    pub fn new(context: &'c Context<'r>, side: Side) -> Self {
        Expander {
            context,
            draft: Draft {
                nodes: Vec::new(),
                solver: Solver::new(&context.universe),
                guards: Vec::new(),
                effects: Vec::new(),
                annotations: context.annotations,
                mentions: Vec::new(),
            },
            side,
            choices: Choices::default(),
            blocks: Vec::new(),
            unused: None,
            is_rule: false,
            registers: Vec::new(),
            scope: Scope::default(),
            open_fragments: Vec::new(),
            depth: 0,
            steps: 0,
            is_conditional: false,
        }
    }

    pub fn dag(&mut self, dag: Dag<'r>) -> Fallible<TermId> {
        let span = dag.span();
        let Some(head) = dag.operator().as_record() else {
            return fail(
                span,
                "a term starts with an operation, an instruction or a type",
            );
        };
        let arguments: Vec<_> = dag.args().collect();
        let first_new = self.draft.nodes.len();
        let term = self.apply(head, &arguments, span)?;
        self.draft.mention(span, term);
        self.name(term, dag.operator_name(), first_new, span)
    }

    pub fn apply(
        &mut self,
        head: Record<'r>,
        arguments: &[DagArg<'r>],
        span: Span,
    ) -> Fallible<TermId> {
        self.call(Call {
            head,
            arguments,
            span,
        })
    }

    pub fn argument(&mut self, argument: DagArg<'r>) -> Fallible<TermId> {
        let term = self.term_of(argument)?;
        Ok(self.draft.mention(argument.span, term))
    }

    fn term_of(&mut self, argument: DagArg<'r>) -> Fallible<TermId> {
        let DagArg { value, name, span } = argument;
        let first_new = self.draft.nodes.len();
        let term = if let Some(dag) = value.as_dag() {
            self.dag(dag)?
        } else if let Some(record) = value.as_record() {
            return self.leaf(record, name, span);
        } else if value.is_unset() {
            return self.variable(name, false, span);
        } else if let Some(literal) = Literal::of(value) {
            self.literal(literal, span)?
        } else {
            return fail(span, format!("`{value}` is not a term"));
        };
        self.name(term, name, first_new, span)
    }

    fn arguments(&mut self, call: Call<'_, 'r>) -> Fallible<Vec<TermId>> {
        call.arguments.iter().map(|&it| self.argument(it)).collect()
    }

    fn only_argument(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        call.expect_operands(1)?;
        self.argument(call.arguments[0])
    }

    fn call(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        self.depth += 1;
        self.steps += 1;
        if self.depth > limits::TERM_DEPTH {
            let message = format!("terms nest more than {} deep", limits::TERM_DEPTH);
            return fail(call.span, message);
        }
        // Fragments that only pass their operands on make no terms, and still take time.
        if self.steps > 4 * limits::TERMS {
            return too_many_terms(call.span);
        }
        let term = match self.context.meaning(call.head, call.span)? {
            Meaning::Operation(signature) => self.operation(signature, call),
            Meaning::With(head, conditions) => self.qualified(*head, *conditions, call),
            Meaning::Fragment(fragment) => self.fragment(fragment, call),
            Meaning::Instruction(id) => self.instruction(*id, call),
            Meaning::Register(id) => self.register(*id, call),
            Meaning::Operand(field) if let FieldKind::Form(form) = field.kind => {
                self.form(form, call)
            }
            meaning @ (Meaning::Types(_) | Meaning::Operand(_) | Meaning::Node) => {
                let term = self.only_argument(call)?;
                self.annotate(term, meaning, call.span).map(|()| term)
            }
            Meaning::Fact(fact) => self.fact(*fact, call),
            Meaning::Result(index) => {
                let term = self.only_argument(call)?;
                self.result(term, usize::from(*index), call.span)
            }
            Meaning::Seq => self.seq(call),
            Meaning::Results => self.result_list(call),
            Meaning::Rust => self.rust(call),
            Meaning::BitWidth => self.bit_width(call),
            Meaning::Broken => Err(super::failure::Failure::Inherited),
        };
        self.depth -= 1;
        term
    }

    fn literal(&mut self, literal: Literal<'r>, span: Span) -> Fallible<TermId> {
        let universe = &self.context.universe;
        let kinds = match literal {
            Literal::Integer(_) => universe.integers,
            Literal::Text(text) if text.starts_with("0x") => universe.values,
            Literal::Text(text) if text.parse::<i128>().is_ok() => universe.values,
            Literal::Text(text) if text.parse::<u128>().is_ok() => universe.values,
            Literal::Text(text) if text.parse::<f64>().is_ok() => universe.floats,
            Literal::Text(text) => return fail(span, format!("{text:?} is not a number")),
        };
        self.push_value(
            Kind::Literal(literal),
            vec![],
            kinds & universe.scalars,
            span,
        )
    }

    fn push(
        &mut self,
        kind: Kind<'r>,
        operands: Vec<TermId>,
        types: Vec<TypeVariable>,
        span: Span,
    ) -> Fallible<TermId> {
        if self.draft.nodes.len() == limits::TERMS {
            return too_many_terms(span);
        }
        let is_left = self.side == Side::Left;
        let own_effects = match kind {
            Kind::Term(kind) if !is_left => self.context.effects_of_term(kind),
            _ => Effects::Pure,
        };
        let pending_effects = (operands.iter())
            .map(|&operand| self.draft.node(operand).pending_effects)
            .fold(own_effects, Effects::max);
        self.draft.nodes.push(Node {
            kind,
            operands,
            types,
            span,
            is_left,
            pending_effects,
        });
        Ok(TermId::new(self.draft.nodes.len() - 1))
    }

    /// A term with one result, which has one of these types.
    fn push_value(
        &mut self,
        kind: Kind<'r>,
        operands: Vec<TermId>,
        types: TypeSet,
        span: Span,
    ) -> Fallible<TermId> {
        let ty = self.draft.solver.fresh(types, span);
        self.push(kind, operands, vec![ty], span)
    }

    pub fn restrict(&mut self, term: TermId, types: TypeSet, span: Span) -> Fallible<()> {
        let ty = self.draft.type_of(term)?;
        self.draft.solver.restrict(ty, types, span)
    }

    /// Like `restrict`, for types that the text lists.
    fn restrict_to_listed(&mut self, term: TermId, types: TypeSet, span: Span) -> Fallible<()> {
        self.restrict(term, types, span)?;
        let ty = self.draft.type_of(term)?;
        self.draft.solver.bound(ty, Bound::Listed);
        Ok(())
    }

    fn result(&mut self, term: TermId, index: usize, span: Span) -> Fallible<TermId> {
        let types = &self.draft.node(term).types;
        match types.get(index) {
            Some(_) if index == 0 => Ok(term),
            Some(&ty) => {
                let kind = Kind::Term(TermKind::Result(index as u8));
                self.push(kind, vec![term], vec![ty], span)
            }
            None => {
                let message = format!("this term has only {}", count(types.len(), "result"));
                fail(span, message)
            }
        }
    }

    /// Checks a whole left side.
    pub fn expect_matched(&self, left: TermId, span: Span) -> Fallible<()> {
        let draft = &self.draft;
        if self.unused.is_some_and(|term| term != left) {
            return fail(span, "only the root of a left side can have `no_use`");
        }
        let is_matched = draft.reached_from([&left]);
        if is_matched.iter().filter(|it| **it).count() > limits::LEFT_TERMS {
            return fail(
                span,
                format!("a left side has at most {} terms", limits::LEFT_TERMS),
            );
        }
        for (node, is_matched) in draft.nodes.iter().zip(is_matched) {
            if node.is_left && !is_matched && node.kind != Kind::Alias {
                return fail_with_help(
                    node.span,
                    "the left side never matches this",
                    "the root must use each operand of a fragment, and each entry of a `seq`",
                );
            }
        }
        Ok(())
    }

    /// Refuses what has no meaning on a left side.
    fn expect_computed(&self, call: Call) -> Fallible<()> {
        if self.side != Side::Left {
            return Ok(());
        }
        fail_with_help(
            call.span,
            format!("a left side cannot match `{}`", call.name()),
            "a left side is made of operations, constants and variables; conditions go in `Guard`",
        )
    }

    /// Refuses what has a meaning only while a rule is matched.
    fn expect_rule(&self, call: Call) -> Fallible<()> {
        match self.side {
            Side::Left | Side::Right => Ok(()),
            _ => fail(call.span, format!("only a rule can use `{}`", call.name())),
        }
    }
}

fn too_many_terms<T>(span: Span) -> Fallible<T> {
    fail_with_help(
        span,
        format!("this expands to more than {} terms", limits::TERMS),
        "name a subterm to share it, as in `(add $a, $b):$sum`",
    )
}
