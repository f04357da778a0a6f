//! Operations, with their type profiles and qualifiers.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Consistency, Flags, Op, OpClass, Spaces, Type};
use dagsel_runtime::term::{Fact, Qualifiers, TermId, TermKind};
use dagsel_tablegen::Record;

use super::Expander;
use super::expander::{Call, Side};
use crate::elaborate::draft::{Kind, Literal};
use crate::elaborate::failure::{Fallible, count, fail, fail_with_help};
use crate::elaborate::infer::TypeVariable;
use crate::elaborate::signature::{Constraint, Signature};
use crate::elaborate::types::Relation;
use crate::elaborate::vocabulary::Conditions;
use crate::rules::VariableKind;

impl<'r> Expander<'_, 'r> {
    pub(super) fn operation(&mut self, it: &Signature, call: Call<'_, 'r>) -> Fallible<TermId> {
        call.expect_operands(it.operands.unwrap_or(call.arguments.len()))?;
        if it.op.class() == OpClass::Leaf {
            if self.side != Side::Left {
                return fail(
                    call.span,
                    format!("this needs a name, as in `{}:$x`", call.name()),
                );
            }
            let types = self.apply_profile(it, &[], call.span)?;
            let kind = Kind::Variable("_", VariableKind::Leaf(it.op));
            return self.push(kind, vec![], types, call.span);
        }
        if it.op == Op::BR_IF && self.side == Side::Right {
            return fail_with_help(
                call.span,
                "a right side cannot use `br_if`",
                "rules use `brcond`",
            );
        }
        let has_arms = it.op == Op::SELECT && matches!(self.side, Side::Semantics | Side::Pattern);
        let was_conditional = self.is_conditional;
        let mut operands = Vec::with_capacity(call.arguments.len());
        for &argument in call.arguments {
            operands.push(self.argument(argument)?);
            self.is_conditional |= has_arms;
        }
        self.is_conditional = was_conditional;
        let types = self.apply_profile(it, &operands, call.span)?;
        let kind = Kind::Term(TermKind::Operation(it.op, Qualifiers::default()));
        self.push(kind, operands, types, call.span)
    }

    /// Constrains the types of the operands, and gives those of the results.
    pub fn apply_profile(
        &mut self,
        signature: &Signature,
        operands: &[TermId],
        span: Span,
    ) -> Fallible<Vec<TypeVariable>> {
        let universe = &self.context.universe;
        let mut slots = Vec::with_capacity(signature.results + operands.len());
        slots.extend((0..signature.results).map(|_| self.draft.solver.fresh(universe.all, span)));
        for &operand in operands {
            slots.push(self.draft.type_of(operand)?);
        }
        let solver = &mut self.draft.solver;
        for (index, &slot) in slots.iter().enumerate() {
            let is_block = |it: &Constraint| matches!(*it, Constraint::Block(at) if at == index);
            let types = match signature.constraints.iter().any(is_block) {
                true => universe.only(Type::VOID),
                false => universe.values,
            };
            solver.restrict(slot, types, span)?;
        }
        for &constraint in &signature.constraints {
            match constraint {
                Constraint::Among(slot, types, bound) => {
                    solver.restrict(slots[slot], types, span)?;
                    solver.bound(slots[slot], bound);
                }
                Constraint::Same(a, b) => solver.unify(slots[a], slots[b], span)?,
                Constraint::Related(it, a, b) => solver.relate(it, [slots[a], slots[b]], span),
                Constraint::Block(_) => {}
            }
        }
        // The constraints that a type profile cannot express.
        match signature.op {
            Op::CONSTANT => solver.restrict(slots[0], universe.scalars, span)?,
            Op::BUILD_VECTOR => {
                let types =
                    universe.filter(|ty| ty.is_vector() && ty.lanes() as usize == operands.len());
                if types.is_empty() {
                    let lanes = count(operands.len(), "lane");
                    return fail(span, format!("no vector type has {lanes}"));
                }
                solver.restrict(slots[0], types, span)?;
                solver.relate(Relation::ElementOf, [slots[1], slots[0]], span);
                for &lane in &slots[2..] {
                    solver.unify(slots[1], lane, span)?;
                }
            }
            op if let Some(bytes) = op.narrow_access_size() => {
                let wider = universe.filter(|ty| !ty.is_vector() && ty.width() > 8 * bytes);
                solver.restrict(slots[0], wider, span)?;
            }
            _ => {}
        }
        slots.truncate(signature.results);
        Ok(slots)
    }

    /// `(With<head, conditions> ...)`.
    pub(super) fn qualified(
        &mut self,
        head: Record<'r>,
        conditions: Conditions,
        call: Call<'_, 'r>,
    ) -> Fallible<TermId> {
        let first_new = self.draft.nodes.len();
        let term = self.call(Call { head, ..call })?;
        let (op, known) = match self.draft.node(term).kind {
            Kind::Term(TermKind::Operation(op, known)) if term.index() >= first_new => (op, known),
            _ => return fail(call.span, "only an operation takes qualifiers"),
        };
        let added = conditions.qualifiers;
        let mut merged = Qualifiers {
            flags: known.flags | added.flags,
            same_flags: known.same_flags || added.same_flags,
            one_use: known.one_use || added.one_use,
            spaces: Spaces(known.spaces.0 | added.spaces.0),
            align: known.align.max(added.align),
            maybe_volatile: known.maybe_volatile || added.maybe_volatile,
            not_atomic: known.not_atomic || added.not_atomic,
            consistency: known.consistency | added.consistency,
            accuracy: added.accuracy.or(known.accuracy),
        };
        // A load or a store that states what it orders is atomic.
        merged.maybe_volatile |= self.side == Side::Left
            && matches!(op.class(), OpClass::Load | OpClass::Store)
            && merged.consistency != Consistency::STRONGEST;
        if self.side == Side::Pattern {
            (merged.one_use, merged.maybe_volatile) = (false, false);
            merged.flags = merged.flags & Flags::RELAXED;
            merged.spaces = (merged.spaces.iter().take(1)).fold(Spaces::NONE, Spaces::with);
        } else if let Some(fault) = misplaced(op, merged, conditions.no_use, self.side) {
            return fail(call.span, fault);
        }
        self.draft.nodes[term.index()].kind = Kind::Term(TermKind::Operation(op, merged));
        if conditions.no_use && self.side == Side::Left {
            self.require_no_use(term, call.span)?;
        }
        Ok(term)
    }

    fn require_no_use(&mut self, term: TermId, span: Span) -> Fallible<()> {
        if self.draft.node(term).types.len() != 1 {
            return fail(span, "`no_use` needs an operation with one result");
        }
        if self.unused.replace(term).is_some_and(|other| other != term) {
            return fail(span, "only the root of a left side can have `no_use`");
        }
        let [i32, i1] = [Type::I32, Type::I1].map(|ty| self.context.universe.only(ty));
        self.side = Side::Right;
        let uses = self.push_value(
            Kind::Term(TermKind::Fact(Fact::UseCount)),
            vec![term],
            i32,
            span,
        )?;
        let zero = self.push_value(Kind::Literal(Literal::Integer(0)), vec![], i32, span)?;
        let equal = Kind::Term(TermKind::Operation(Op::SETEQ, Qualifiers::default()));
        let guard = self.push_value(equal, vec![uses, zero], i1, span)?;
        self.draft.guards.push(guard);
        self.side = Side::Left;
        Ok(())
    }
}

/// What is wrong with these qualifiers on this side, if anything.
fn misplaced(op: Op, it: Qualifiers, no_use: bool, side: Side) -> Option<&'static str> {
    let is_about_memory = it.spaces != Spaces::NONE || it.align.is_some() || it.maybe_volatile;
    let orders = it.consistency != Consistency::STRONGEST;
    let can_be_rough = op.permitted_ulps().is_some()
        || matches!(
            op,
            Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FMA | Op::FSQRT | Op::FPROUND
        );
    Some(match side {
        _ if orders && !op.has_consistency() => {
            "only an access, a fence or a barrier has an ordering, a scope or fenced memories"
        }
        Side::Right if orders && !op.is_fence() => {
            "a right side's access has the ordering, scope and fenced memories of the left side's first"
        }
        _ if is_about_memory && !op.accesses_memory() => {
            "only a memory operation has an address space, an alignment or volatility"
        }
        _ if it.not_atomic && (orders || !matches!(op.class(), OpClass::Load | OpClass::Store)) => {
            "only a load or a store that states no ordering can be `not_atomic`"
        }
        _ if it.accuracy.is_some() && !can_be_rough => {
            "only float arithmetic that rounds has an `Accuracy`"
        }
        Side::Left if it.accuracy.is_some() && !it.flags.contains(Flags::AFN) => {
            "on a left side, `Accuracy` needs `afn`; no other flag lets a rule choose its error"
        }
        Side::Right if it.accuracy.is_some() => {
            "a right side's operation has the accuracy that its flags give it"
        }
        Side::Left | Side::Semantics if it.same_flags => "`same_flags` serves right sides only",
        Side::Left => return None,
        _ if it.one_use || it.maybe_volatile || no_use => {
            "`one_use`, `no_use` and `maybe_volatile` serve left sides only"
        }
        Side::Right if it.not_atomic => {
            "a right side's access is atomic if the left side's first is"
        }
        _ if it.spaces.iter().count() > 1 => "only a left side can name several address spaces",
        _ => return None,
    })
}
