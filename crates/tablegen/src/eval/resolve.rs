//! Substituting variables in values and records.
//!
//! A value that holds none of the variables is returned at once, and an expression is folded again
//! only when an operand changed or, for those that look records up, when the record is final.

use std::cell::Cell;

use smallvec::SmallVec;

use super::fold::Context;
use super::{Evaluator, Term};
use crate::Fallible;
use crate::store::{Check, Head, Op, Operands, RecordId, Symbol, ValueId};

/// Variables whose values may refer to each other, as default arguments and fields do. Each is
/// resolved when it is first used.
pub(super) struct Bindings {
    slots: SmallVec<[(Symbol, Cell<Slot>); 8]>,
    mask: u64,
}

#[derive(Clone, Copy)]
enum Slot {
    Pending(ValueId),
    /// A reference to it now is circular, and stays a variable.
    Resolving,
    Resolved(ValueId),
}

impl Bindings {
    pub fn new(pairs: impl IntoIterator<Item = (Symbol, ValueId)>) -> Bindings {
        let slots: SmallVec<[(Symbol, _); 8]> = (pairs.into_iter())
            .map(|(name, value)| (name, Cell::new(Slot::Pending(value))))
            .collect();
        let mask = slots.iter().fold(0, |mask, (name, _)| mask | name.mask());
        Bindings { slots, mask }
    }

    pub fn env(&self, context: Context) -> Env<'_> {
        Env {
            bindings: self,
            context,
            outer: None,
            hidden: None,
            keeps_unset_bits: false,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Env<'a> {
    bindings: &'a Bindings,
    context: Context,
    /// The environment around the operator or instance whose operand this one is for.
    outer: Option<&'a Env<'a>>,
    /// A variable that an operator such as `!foreach` binds.
    hidden: Option<Symbol>,
    /// A bit that refers to an unset bit of a field stays that reference, for encoders to read.
    pub keeps_unset_bits: bool,
}

impl Env<'_> {
    fn inner(&self) -> Env<'_> {
        Env {
            outer: Some(self),
            hidden: None,
            keeps_unset_bits: false,
            ..*self
        }
    }

    fn hiding(&self, name: Symbol) -> Env<'_> {
        Env {
            hidden: Some(name),
            ..self.inner()
        }
    }

    fn provisional(&self) -> Env<'_> {
        Env {
            context: Context {
                is_final: false,
                ..self.context
            },
            ..self.inner()
        }
    }
}

impl Evaluator {
    #[inline]
    pub(super) fn resolve(&mut self, value: ValueId, env: &Env) -> Fallible<ValueId> {
        let node = &self.store[value];
        if node.variables & env.bindings.mask == 0 && (node.is_concrete || !env.context.is_final) {
            return Ok(value);
        }
        self.enter(node.place)?;
        let resolved = self.resolve_parts(value, env);
        self.leave();
        resolved
    }

    fn resolve_parts(&mut self, value: ValueId, env: &Env) -> Fallible<ValueId> {
        let node = self.store[value];
        match node.head {
            Head::Variable(name) => return Ok(self.look_up(name, env)?.unwrap_or(value)),
            Head::AnonymousName(name) if env.context.is_final => {
                let renamed = self.look_up(name, env)?;
                return Ok(renamed.unwrap_or_else(|| self.store.leaf(Head::String(name), node.ty)));
            }
            Head::AnonymousName(name) => return Ok(self.look_up(name, env)?.unwrap_or(value)),
            Head::Bits => return self.resolve_bits(value, env),
            Head::Op(Op::Cond, _) => return self.resolve_cond(value, env),
            _ => {}
        }
        let mut operands = Operands::from_slice(self.store.operands(value));
        let mut is_changed = false;
        // A dag's operator comes last, as in LLVM. That decides the numbers of anonymous records.
        let first = if node.head == Head::Dag { 2 } else { 0 };
        for index in (first..operands.len()).chain(0..first) {
            let operand = operands[index];
            let bound = |index: usize| self.store.as_symbol(operands[index]).expect("a bound name");
            let resolved = match (node.head, index) {
                (Head::Op(Op::Foreach | Op::Filter, _), 2) => {
                    self.resolve(operand, &env.hiding(bound(0)))?
                }
                (Head::Op(Op::Foldl, _), 4) => {
                    self.resolve(operand, &env.hiding(bound(2)).hiding(bound(3)))?
                }
                // Arguments are final only inside the record that they make.
                (Head::Instance(_), _) => self.resolve(operand, &env.provisional())?,
                _ => self.resolve(operand, env)?,
            };
            is_changed |= resolved != operand;
            operands[index] = resolved;
            // These operators short-circuit, which is how a recursive class terminates.
            if let (Head::Op(op @ (Op::If | Op::And | Op::Or), _), 0) = (node.head, index) {
                match (op, self.store.as_number(resolved)) {
                    (Op::If, Some(0)) => return self.resolve(operands[2], env),
                    (Op::If, Some(_)) => return self.resolve(operands[1], env),
                    (Op::And, Some(all @ 0)) | (Op::Or, Some(all @ -1)) => {
                        return Ok(self.store.int(all));
                    }
                    _ => {}
                }
            }
        }
        let finds_records = matches!(
            node.head,
            Head::Op(Op::Cast | Op::Exists | Op::Instances, _)
        );
        if is_changed || (finds_records && env.context.is_final) {
            let term = Term {
                head: node.head,
                ty: node.ty,
                place: node.place,
                operands: &operands,
            };
            return self.build(term, env.context);
        }
        Ok(value)
    }

    fn look_up(&mut self, name: Symbol, env: &Env) -> Fallible<Option<ValueId>> {
        let mut env = env;
        while let Some(outer) = env.outer {
            if env.hidden == Some(name) {
                return Ok(None);
            }
            env = outer;
        }
        let Some((_, slot)) = env.bindings.slots.iter().rfind(|slot| slot.0 == name) else {
            return Ok(None);
        };
        Ok(match slot.get() {
            Slot::Resolving => None,
            Slot::Resolved(value) => Some(value),
            Slot::Pending(value) => {
                slot.set(Slot::Resolving);
                let value = self.resolve(value, env)?;
                slot.set(Slot::Resolved(value));
                Some(value)
            }
        })
    }

    /// Resolves only the clauses that may yet be taken. Folding drops the others.
    fn resolve_cond(&mut self, value: ValueId, env: &Env) -> Fallible<ValueId> {
        let node = self.store[value];
        let mut operands = Operands::from_slice(self.store.operands(value));
        for [condition, arm] in operands.as_chunks_mut().0 {
            *condition = self.resolve(*condition, env)?;
            let holds = self.store.as_number(*condition).map(|it| it != 0);
            if holds != Some(false) {
                *arm = self.resolve(*arm, env)?;
            }
            if holds == Some(true) {
                break;
            }
        }
        let term = Term {
            head: node.head,
            ty: node.ty,
            place: node.place,
            operands: &operands,
        };
        self.build(term, env.context)
    }

    fn resolve_bits(&mut self, value: ValueId, env: &Env) -> Fallible<ValueId> {
        let mut bits = Operands::from_slice(self.store.operands(value));
        // Neighbouring bits mostly come from one value, which is resolved once.
        let mut last = (ValueId::UNSET, ValueId::UNSET);
        for bit in &mut bits {
            let (source, index) = match self.store[*bit].head {
                Head::BitOf(index) => (self.store.operands(*bit)[0], index as usize),
                _ => (*bit, 0),
            };
            if source != last.0 {
                last = (source, self.resolve(source, env)?);
            }
            let resolved = self.store.bit_of(last.1, index);
            if !(resolved == ValueId::UNSET && env.keeps_unset_bits) {
                *bit = resolved;
            }
        }
        self.spend(bits.len(), self.place)?;
        let bits = self.store.bits(&bits);
        self.checked(bits, self.place)
    }

    pub(super) fn resolve_check(&mut self, check: Check, env: &Env) -> Fallible<Check> {
        Ok(Check {
            condition: check
                .condition
                .map(|it| self.resolve(it, env))
                .transpose()?,
            message: self.resolve(check.message, env)?,
            ..check
        })
    }

    /// Resolves a record's name, fields and checks in place.
    pub(super) fn resolve_record(&mut self, record: RecordId, env: &Env) -> Fallible<()> {
        self.store[record].name = self.resolve(self.store[record].name, env)?;
        for index in 0..self.store[record].fields.len() {
            let field = self.store[record].fields[index];
            let resolved = self.resolve(field.value, env)?;
            if resolved != field.value {
                self.set_field(record, index, resolved, field.place)?;
            }
        }
        for index in 0..self.store[record].checks.len() {
            let check = self.store[record].checks[index];
            self.store[record].checks[index] = self.resolve_check(check, env)?;
        }
        Ok(())
    }
}
