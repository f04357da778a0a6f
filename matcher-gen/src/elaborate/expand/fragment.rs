//! Inlines fragments. Each operand is expanded once, and each use has its own names.

use dagsel_runtime::ir::Type;
use dagsel_runtime::term::TermId;
use dagsel_tablegen::Dag;

use super::Expander;
use super::expander::{Call, Scope, Side};
use crate::elaborate::failure::{Fallible, fail, fail_with_help};
use crate::elaborate::vocabulary::Fragment;

impl<'r> Expander<'_, 'r> {
    pub(super) fn fragment(&mut self, it: &Fragment<'r>, call: Call<'_, 'r>) -> Fallible<TermId> {
        call.expect_operands(it.operands.len())?;
        if self.open_fragments.contains(&it.record.id()) {
            return fail(
                call.span,
                format!("`{}` is defined in terms of itself", call.name()),
            );
        }
        let is_conditional = it.guard.is_some() || it.terms.len() > 1;
        if is_conditional && matches!(self.side, Side::Right | Side::Semantics) {
            return fail_with_help(
                call.span,
                format!("`{}` serves left sides only", call.name()),
                "it has a guard or several terms",
            );
        }
        let operands = self.arguments(call)?;
        let names = it.operands.iter().zip(operands);
        let scope = Scope {
            names: (names.filter_map(|(it, term)| Some((it.name?, (term, it.span))))).collect(),
            closed_by: (!it.operands.is_empty()).then_some(it.record),
        };
        let outer = std::mem::replace(&mut self.scope, scope);
        self.open_fragments.push(it.record.id());
        for &operand in &it.operands {
            self.argument(operand)?;
        }
        let is_left = self.side == Side::Left;
        let choice = if is_left {
            self.choices.choose(it.terms.len())
        } else {
            0
        };
        let term = self.dag(it.terms[choice])?;
        if let Some(guard) = it.guard.filter(|_| is_left) {
            self.guard(guard)?;
        }
        self.open_fragments.pop();
        self.scope = outer;
        // An error about a leaf is clearer where the leaf is used.
        if it.operands.is_empty() && self.draft.node(term).operands.is_empty() {
            self.draft.nodes[term.index()].span = call.span;
        }
        Ok(term)
    }

    /// Adds a condition over the names that are bound so far.
    pub fn guard(&mut self, guard: Dag<'r>) -> Fallible<()> {
        let side = std::mem::replace(&mut self.side, Side::Right);
        let holds = self.dag(guard)?;
        self.restrict(holds, self.context.universe.only(Type::I1), guard.span())?;
        self.draft.guards.push(holds);
        self.side = side;
        Ok(())
    }
}
