//! Writes the right side of a `Combine` or an `Expand`, as [`dagsel_runtime::rewrite::recipe`] reads it.

use dagsel_runtime::ir::{Consistency, Effects, Flags, Op, OpClass};
use dagsel_runtime::rewrite::recipe::{
    AT_MOST, HAS_CONSISTENCY, HAS_FLAGS, INHERITED, SAME_FLAGS, Uses,
};
use dagsel_runtime::table::code::Step;
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind};

use super::bytes::Bytes;
use super::path::{Fallible, Path};
use crate::rules::Rule;

/// The left side's first memory operation, as it is written.
pub fn first_access(rule: &Rule) -> Option<TermId> {
    let mut pending = vec![rule.left];
    while let Some(id) = pending.pop() {
        if matches!(rule.terms[id].kind, TermKind::Operation(op, _) if op.accesses_memory()) {
            return Some(id);
        }
        pending.extend(rule.terms[id].operands.iter().rev());
    }
    None
}

impl Path<'_, '_> {
    pub fn recipe(&mut self) -> Fallible<()> {
        let rule = self.rule;
        let (captures, nodes): (Vec<_>, Vec<_>) =
            (self.needed_terms().into_iter()).partition(|id| self.is_captured(*id));
        if captures.contains(&rule.left) {
            return Err(self.error("a right side cannot use the node that it replaces"));
        }
        let mut numbers = vec![0; rule.terms.len()];
        let mut uses = vec![(0, 0); rule.terms.len()];
        for (number, id) in captures.iter().chain(&nodes).enumerate() {
            numbers[id.index()] = number;
            (self.made_operands(*id).iter()).for_each(|operand| uses[operand.index()].0 += 1);
        }
        (rule.results.iter()).for_each(|result| uses[result.index()].1 += 1);
        let uses = |id: &TermId| Uses::new(uses[id.index()].0, uses[id.index()].1).0;
        let list = |code: Bytes, ids: &[TermId]| {
            let code = code.byte(ids.len() as u8);
            ids.iter()
                .fold(code, |code, id| code.index(numbers[id.index()]))
        };

        let mut recipe = captures
            .iter()
            .fold(Bytes::default(), |code, id| code.number(uses(id)));
        recipe = recipe.index(nodes.len());
        for id in &nodes {
            let term = &rule.terms[*id];
            recipe = recipe.number(uses(id));
            recipe = match self.folded[id.index()] {
                Some(bits) => recipe
                    .number(Op::CONSTANT.0)
                    .number(term.ty.code())
                    .number(bits),
                None => list(self.operation(recipe, term)?, &term.operands),
            };
        }
        let position = self.context.pool.position(list(recipe, &rule.results));

        let slots = captures.iter().map(|id| self.slot_or_compute(*id));
        let slots = slots.collect::<Fallible<Vec<_>>>()?;
        let access = first_access(rule).and_then(|id| self.slots[id.index()]);
        let step = Bytes::step(Step::Rewrite)
            .index(position)
            .byte(access.unwrap_or(0));
        self.own_or_site(step.byte(slots.len() as u8).append(&slots));
        Ok(())
    }

    /// Whether the recipe gets a term's value from the matcher, instead of making it.
    fn is_captured(&self, id: TermId) -> bool {
        self.is_left[id.index()]
            || (self.is_constant[id.index()] && self.folded[id.index()].is_none())
    }

    fn made_operands(&self, id: TermId) -> &[TermId] {
        match self.is_captured(id) || self.folded[id.index()].is_some() {
            true => &[],
            false => &self.rule.terms[id].operands,
        }
    }

    /// The terms that the right side needs, in postorder.
    fn needed_terms(&self) -> Vec<TermId> {
        let roots = self.rule.effects.iter().chain(&self.rule.results);
        let mut pending: Vec<_> = roots.rev().map(|id| (*id, false)).collect();
        let mut is_seen = vec![false; self.rule.terms.len()];
        let mut order = Vec::new();
        while let Some((id, has_its_operands)) = pending.pop() {
            if has_its_operands {
                order.push(id);
            } else if !std::mem::replace(&mut is_seen[id.index()], true) {
                pending.push((id, true));
                pending.extend(self.made_operands(id).iter().rev().map(|it| (*it, false)));
            }
        }
        order
    }

    fn operation(&self, code: Bytes, term: &Term) -> Fallible<Bytes> {
        let head = |op: Op| code.number(op.0).number(term.ty.code());
        let (op, qualifiers) = match term.kind {
            TermKind::Result(index) => return Ok(head(Op::RESULT).byte(0).byte(index)),
            TermKind::Operation(op, qualifiers) if term.operands.len() <= u8::MAX.into() => {
                (op, qualifiers)
            }
            _ => {
                return Err(
                    self.error("this right side can have only operations, of up to 255 operands")
                );
            }
        };
        let declared = op
            .declared_index()
            .map(|index| &self.context.set.description.operations[index]);
        let effects = declared.map_or(Effects::Pure, |operation| operation.effects);
        let orders = qualifiers.consistency != Consistency::STRONGEST;
        let options = effects as u8
            | if qualifiers.same_flags { SAME_FLAGS } else { 0 }
            | if orders { HAS_CONSISTENCY } else { 0 };
        let code = match qualifiers.flags {
            Flags::NONE => head(op).byte(options),
            flags => head(op).byte(options | HAS_FLAGS).number(flags.0),
        };
        Ok(match op.accesses_memory() {
            true => code.append(&self.access(op, qualifiers, term)),
            false if orders => code.number(qualifiers.consistency.code()),
            false => code,
        })
    }

    fn access(&self, op: Op, qualifiers: Qualifiers, term: &Term) -> [u8; 2] {
        let value_ty = match op.class() {
            OpClass::Store => self.rule.terms[term.operands[0]].ty,
            _ => term.ty,
        };
        let size = op.access_size(value_ty);
        let space = qualifiers.spaces.iter().next();
        [
            space.map_or(INHERITED, |space| space.code()),
            (qualifiers.align).map_or(AT_MOST | size.max(1).ilog2() as u8, |align| {
                align.ilog2() as u8
            }),
        ]
    }
}
