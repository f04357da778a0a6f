//! Emits the steps that match a left side.
//!
//! The tests on all operands of a node directly follow the step that opens it, so that the decision
//! tree can switch on any of them. A type is tested only if the typing rules do not imply it.

use dagsel_runtime::description::FormId;
use dagsel_runtime::ir::{Effects, Flags, Op, OpClass, Space, Spaces, Type};
use dagsel_runtime::table::code::{Limits, Step};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind};

use super::bytes::Bytes;
use super::orders::Order;
use super::path::{Action, Fallible, Key, Path};
use crate::rules::RuleKind;

/// Whether an operand's type follows from those of its user and of the operands before it.
fn has_implied_type(op: Op, ty: Type, index: usize) -> bool {
    match (op, op.class()) {
        (Op::SELECT, _) => index > 0 || !ty.is_vector(),
        (Op::BUILD_PAIR | Op::LOW_HALF | Op::HIGH_HALF, _) => true,
        (Op::BUILD_VECTOR | Op::INSERTELT | Op::BR | Op::BRCOND, _) => true,
        (Op::EXTRACTELT, _) | (_, OpClass::Compare | OpClass::Atomic) => index > 0,
        (_, OpClass::Lanewise | OpClass::Overflow | OpClass::WorkItem) => true,
        _ => false,
    }
}

/// A single space is a test, so that the tree can switch on it.
fn only_space(spaces: Spaces) -> Option<Space> {
    spaces.iter().next().filter(|_| spaces.iter().count() == 1)
}

impl Path<'_, '_> {
    pub fn left_side(&mut self, orders: &[Order]) -> Fallible<()> {
        let (rule, root) = (self.rule, self.rule.left);
        let is_alternative = matches!(rule.kind, RuleKind::Alternative(_));
        let root_op = rule.required_op(root);
        if root_op.is_none() && !is_alternative {
            return Err(self.error("a left side must start with an operation"));
        }
        self.slots[root.index()] = Some(0);
        self.tests(root, 0, root_op.is_none());
        if !is_alternative {
            // The dispatch on the root's operation has tested this already.
            self.actions
                .retain(|action| !matches!(action, Action::Test(Key::Op, ..)));
        }
        let mut pending = vec![root];
        let (mut late_checks, mut forms) = (Vec::new(), Vec::new());
        while let Some(id) = pending.pop() {
            let slot = self.slot_or_compute(id)?;
            match rule.terms[id].kind {
                TermKind::Form(form) => {
                    forms.push((form, id));
                    continue;
                }
                TermKind::Operation(op, qualifiers) => {
                    self.qualifiers(op, qualifiers, slot);
                    if (id != root || is_alternative) && self.may_have_effects(op, qualifiers) {
                        late_checks.push(Bytes::on(Step::Foldable, slot));
                    }
                }
                _ => {}
            }
            let fresh = self.open(id, slot, orders[id.index()], &mut late_checks)?;
            pending.extend(fresh.into_iter().rev());
        }
        self.actions
            .extend(late_checks.into_iter().map(Action::Shared));
        forms
            .into_iter()
            .try_for_each(|(form, id)| self.bind_outputs(form, id))
    }

    fn tests(&mut self, id: TermId, slot: u8, type_is_implied: bool) {
        let term = &self.rule.terms[id];
        let op = self.rule.required_op(id);
        if let Some(op) = op.filter(|op| *op != Op::BB) {
            self.actions.push(Action::Test(Key::Op, slot, op.0.into()));
        }
        let follows_from_operands = op.is_some_and(|op| op.class() == OpClass::Compare);
        if !type_is_implied && !follows_from_operands && term.ty != Type::VOID {
            self.actions
                .push(Action::Test(Key::Type, slot, term.ty.code().into()));
        }
        match term.kind {
            TermKind::Constant(bits) => match u64::try_from(bits) {
                Ok(bits) => self.actions.push(Action::Test(Key::Bits, slot, bits)),
                // No node holds so wide a constant.
                Err(_) => self.shared(Bytes::step(Step::Fail)),
            },
            TermKind::Operation(op, qualifiers) if op.accesses_memory() => {
                let space = only_space(qualifiers.spaces);
                let test = |space: Space| Action::Test(Key::Space, slot, space.code().into());
                self.actions.extend(space.map(test));
            }
            TermKind::Result(index) => {
                self.actions
                    .push(Action::Test(Key::Bits, slot, index.into()))
            }
            _ => {}
        }
    }

    /// Loads a node's operands into slots and tests them. Returns the operands that appear for the
    /// first time.
    fn open(
        &mut self,
        id: TermId,
        slot: u8,
        order: Order,
        late_checks: &mut Vec<Bytes>,
    ) -> Fallible<Vec<TermId>> {
        let term = &self.rule.terms[id];
        let Some(op) = self.rule.required_op(id) else {
            return Ok(Vec::new());
        };
        if term.operands.is_empty() && op != Op::RET {
            return Ok(Vec::new());
        }
        let first = self.take_slots(term.operands.len())?;
        if op == Op::RET {
            self.shared(Bytes::on(Step::Arity, slot).index(term.operands.len()));
        }
        if id != self.rule.left || matches!(self.rule.kind, RuleKind::Alternative(_)) {
            self.shared(Bytes::on(Step::Open, slot));
        }
        let mut slots: Vec<u8> = (first..).take(term.operands.len()).collect();
        match order {
            Order::AsWritten => {}
            Order::Swapped => slots.swap(0, 1),
            Order::Both => self.actions.push(Action::Commute(first)),
        }
        let mut fresh = Vec::new();
        for (index, (operand, slot)) in term.operands.iter().zip(slots).enumerate() {
            if let Some(earlier) = self.slots[operand.index()] {
                late_checks.push(Bytes::on(Step::Same, earlier.min(slot)).byte(earlier.max(slot)));
                continue;
            }
            self.slots[operand.index()] = Some(slot);
            self.tests(*operand, slot, has_implied_type(op, term.ty, index));
            fresh.push(*operand);
        }
        Ok(fresh)
    }

    fn qualifiers(&mut self, op: Op, qualifiers: Qualifiers, slot: u8) {
        let limits = Limits {
            // An atomic is ordered whether or not it is volatile.
            maybe_volatile: qualifiers.maybe_volatile
                || op.class() == OpClass::Atomic
                || op.is_fence(),
            align_log2: qualifiers.align.map_or(0, u32::ilog2) as u8,
            consistency: qualifiers.consistency,
            not_atomic: qualifiers.not_atomic,
        };
        let untested = only_space(qualifiers.spaces).map_or(qualifiers.spaces, |_| Spaces::NONE);
        if op.has_consistency() && (untested, limits) != (Spaces::NONE, Limits::NONE) {
            self.shared(
                Bytes::on(Step::Access, slot)
                    .number(untested.0)
                    .number(limits.encode()),
            );
        }
        if qualifiers.flags != Flags::NONE {
            self.shared(Bytes::on(Step::Flags, slot).number(qualifiers.flags.0));
        }
        if qualifiers.one_use {
            self.shared(Bytes::on(Step::OneUse, slot));
        }
    }

    fn may_have_effects(&self, op: Op, qualifiers: Qualifiers) -> bool {
        let Qualifiers { spaces, .. } = qualifiers;
        match op.declared_index() {
            Some(index) => self.context.set.description.operations[index].effects != Effects::Pure,
            None if op.class() == OpClass::Load => {
                spaces == Spaces::NONE || !spaces.iter().all(Space::is_read_only)
            }
            None => op.effects(0) != Effects::Pure,
        }
    }

    fn bind_outputs(&mut self, form: FormId, id: TermId) -> Fallible<()> {
        if self.rule.kind != RuleKind::Pat {
            return Err(self.error("only a `Pat` can match an operand form"));
        }
        let outputs = &self.rule.terms[id].operands;
        let slot = self.slot_or_compute(id)?;
        self.own(Bytes::on(Step::Form, slot).near(&[form.0.into()]));
        self.take_slots(self.context.forms[form.index()].slot_count.into())?;
        self.own(Bytes::on(Step::Bind, self.slot_count as u8).byte(outputs.len() as u8));
        for output in outputs {
            let slot = self.take_slots(1)?;
            if let Some(earlier) = self.slots[output.index()].replace(slot) {
                self.own(Bytes::on(Step::Same, earlier).byte(slot));
            }
        }
        Ok(())
    }
}
