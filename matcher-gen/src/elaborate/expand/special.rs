//! The special forms: `seq`, `results`, `bit_width`, `rust` and the facts.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Effects, Type};
use dagsel_runtime::term::{Fact, HookId, TermId, TermKind};
use syn::parse::Parser;

use super::Expander;
use super::expander::{Call, RustBlock};
use crate::elaborate::draft::Kind;
use crate::elaborate::failure::{Fallible, count, fail, fail_with_help};
use crate::elaborate::limits;

impl<'r> Expander<'_, 'r> {
    pub(super) fn seq(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        let Some((&last, first)) = call.arguments.split_last() else {
            return fail(call.span, "`seq` needs at least one term");
        };
        for &entry in first {
            let term = self.argument(entry)?;
            self.perform(term)?;
        }
        self.argument(last)
    }

    /// Sequences a term at this point, if it has side effects.
    pub fn perform(&mut self, term: TermId) -> Fallible<()> {
        let node = &mut self.draft.nodes[term.index()];
        match node.pending_effects {
            _ if node.kind == Kind::Results => {
                return fail(node.span, "`results` can only be a whole right side");
            }
            Effects::Pure => {}
            Effects::Reads if self.is_conditional => {}
            _ if self.is_conditional => {
                return fail(
                    node.span,
                    "in an arm of `select`, only the last term of a `seq` can have an effect",
                );
            }
            _ => {
                node.pending_effects = Effects::Pure;
                self.draft.effects.push(term);
            }
        }
        Ok(())
    }

    pub(super) fn result_list(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        self.expect_computed(call)?;
        let values = self.arguments(call)?;
        self.push(Kind::Results, values, vec![], call.span)
    }

    /// The `expected` values that a whole right side gives.
    pub fn results(&mut self, root: TermId, expected: usize, span: Span) -> Fallible<Vec<TermId>> {
        let node = self.draft.node(root);
        let is_list = node.kind == Kind::Results;
        let found = if is_list {
            node.operands.len()
        } else {
            node.types.len()
        };
        if found < expected || (is_list && found > expected) {
            return fail_with_help(
                span,
                format!(
                    "this gives {}, in place of {expected}",
                    count(found, "result")
                ),
                "`(results a, b)` gives one value for each; `no_use` matches a root whose result is unused",
            );
        }
        if is_list {
            return Ok(node.operands.clone());
        }
        if expected == 0 {
            if node.pending_effects == Effects::Pure {
                return fail_with_help(
                    span,
                    "this has no effect, and nothing uses its value",
                    "`(results)` does nothing",
                );
            }
            self.perform(root)?;
        }
        (0..expected)
            .map(|index| self.result(root, index, span))
            .collect()
    }

    pub(super) fn bit_width(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        let of = self.only_argument(call)?;
        let kind = Kind::BitWidth(self.draft.type_of(of)?);
        let universe = &self.context.universe;
        let term = self.push_value(
            kind,
            vec![],
            universe.integers & universe.scalars,
            call.span,
        )?;
        self.draft
            .solver
            .prefer_last(self.draft.type_of(term)?, Type::I32);
        Ok(term)
    }

    pub(super) fn fact(&mut self, fact: Fact, call: Call<'_, 'r>) -> Fallible<TermId> {
        self.expect_computed(call)?;
        self.expect_rule(call)?;
        let (of, span, universe) = (self.only_argument(call)?, call.span, &self.context.universe);
        let node = self.draft.node(of);
        if !node.is_left {
            return fail(
                span,
                format!("`{}` asks about a term of the left side", call.name()),
            );
        }
        let is_access =
            matches!(node.kind, Kind::Term(TermKind::Operation(op, _)) if op.accesses_memory());
        if fact == Fact::Alignment && !is_access {
            return fail_with_help(
                span,
                "`alignment` asks about a memory operation",
                "name one, as in `(load:$access $address)`",
            );
        }
        if let Fact::KnownZeros | Fact::KnownOnes | Fact::SignBits = fact {
            self.restrict(of, universe.integers & universe.scalars, span)?;
        }
        let ty = match fact {
            Fact::KnownZeros | Fact::KnownOnes => self.draft.type_of(of)?,
            Fact::IsUniform => self.draft.solver.fresh(universe.only(Type::I1), span),
            _ => self.draft.solver.fresh(universe.only(Type::I32), span),
        };
        self.push(Kind::Term(TermKind::Fact(fact)), vec![of], vec![ty], span)
    }

    pub(super) fn rust(&mut self, call: Call<'_, 'r>) -> Fallible<TermId> {
        self.expect_computed(call)?;
        self.expect_rule(call)?;
        let first = call.arguments.first();
        let Some((code, span)) = first.and_then(|it| Some((it.value.as_str()?, it.span))) else {
            return fail(
                call.span,
                "`rust` takes a block first, as in `(rust [{ c > 1 }], $c)`",
            );
        };
        if code.len() > limits::RUST_BYTES {
            let message = format!("a Rust block has at most {} bytes", limits::RUST_BYTES);
            return fail_with_help(span, message, "call a function of the host");
        }
        match syn::Block::parse_within.parse_str(code) {
            Ok(statements) if statements.is_empty() => return fail(span, "this block is empty"),
            Ok(_) => {}
            Err(reason) => return fail(span, format!("this block is not Rust: {reason}")),
        }
        let (mut parameters, mut operands) = (Vec::new(), Vec::new());
        for &argument in &call.arguments[1..] {
            let is_free = |name: &&str| {
                *name != "graph"
                    && !parameters.contains(name)
                    && syn::parse_str::<syn::Ident>(name).is_ok()
            };
            let Some(name) = argument.name.filter(is_free) else {
                return fail_with_help(
                    argument.span,
                    "a Rust block needs a name of its own for this operand",
                    "any identifier but `graph` will do",
                );
            };
            parameters.push(name);
            operands.push(self.argument(argument)?);
        }
        let kind = Kind::Term(TermKind::Rust(HookId::new(self.blocks.len())));
        self.blocks.push(RustBlock {
            code,
            parameters,
            span,
        });
        let types =
            (self.context.universe).filter(|ty| !ty.is_vector() && (1..=64).contains(&ty.width()));
        let term = self.push_value(kind, operands, types, call.span)?;
        self.draft
            .solver
            .prefer_last(self.draft.type_of(term)?, Type::I64);
        Ok(term)
    }
}
