//! Folding an expression whose operands are known well enough, and the operators on numbers and
//! records.
//!
//! Each `fold_` function returns `Ok(None)` if the expression has to *wait*: it stays unfolded
//! until more of its operands are resolved.

use std::cmp::Ordering;

use super::Evaluator;
use crate::Fallible;
use crate::store::{Head, Op, Operands, Place, RecordId, Symbol, TypeId, ValueId};

/// What a value is being resolved for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub record: Option<RecordId>,
    /// This is the last chance: a record that does not exist by now never will.
    pub is_final: bool,
}

impl Context {
    pub fn of(record: RecordId) -> Context {
        Context {
            record: Some(record),
            is_final: false,
        }
    }
}

/// The parts of a value that is about to be made.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub head: Head,
    pub ty: TypeId,
    pub place: Place,
    pub operands: &'a [ValueId],
}

pub(super) type Folded = Fallible<Option<ValueId>>;

/// Unwraps an operand, or returns `Ok(None)` if it is not resolved yet.
macro_rules! known {
    ($form:expr) => {
        match $form {
            Some(known) => known,
            None => return Ok(None),
        }
    };
}
pub(super) use known;

impl Evaluator {
    /// The value of a term, folded if it can be.
    pub fn build(&mut self, term: Term, context: Context) -> Fallible<ValueId> {
        let folded = match term.head {
            Head::BitOf(index) => Some(self.store.bit_of(term.operands[0], index as usize)),
            Head::FieldOf(name) => self.fold_field(term, name)?,
            Head::Instance(class) => self.fold_instance(term, class)?,
            Head::Op(op, ty) => self.fold_operator(op, ty, term, context)?,
            _ => None,
        };
        let value = folded.unwrap_or_else(|| {
            self.store
                .value(term.head, term.ty, term.place, term.operands)
        });
        self.spend(self.store.operands(value).len() / 8, term.place)?;
        self.checked(value, term.place)
    }

    fn fold_operator(&mut self, op: Op, ty: TypeId, term: Term, context: Context) -> Folded {
        use Op::*;
        let store = &mut self.store;
        let first = term.operands[0];
        match op {
            Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => {
                self.fold_arithmetic(op, term)
            }
            Not => Ok(store.as_number(first).map(|it| store.int((it == 0).into()))),
            LogTwo => match known!(store.as_number(first)) {
                number @ 1.. => Ok(Some(store.int(number.ilog2().into()))),
                number => {
                    Err(self.error(term.place, format!("`!logtwo` of {number} is undefined")))
                }
            },
            Eq | Ne | Lt | Le | Gt | Ge => {
                Ok(self.compare(op, first, term.operands[1]).map(ValueId::bit))
            }
            If => Ok((store.as_number(first)).map(|it| term.operands[if it != 0 { 1 } else { 2 }])),
            Cond => self.fold_cond(term),
            Initialized => {
                let is_set = first != ValueId::UNSET;
                Ok(store[first].is_concrete.then(|| store.int(is_set.into())))
            }
            Size | Empty => {
                let size = known!(
                    (store.as_list(first).map(<[_]>::len))
                        .or_else(|| store.as_str(first).map(str::len))
                        .or_else(|| store.as_dag(first).map(|(_, args)| args.len()))
                );
                Ok(Some(store.int(if op == Size {
                    size as i64
                } else {
                    (size == 0).into()
                })))
            }
            Cast => self.fold_cast(term, context),
            IsA => Ok(self.is_a(first, ty).map(|it| self.store.int(it.into()))),
            Exists => {
                let name = known!(store.as_symbol(first));
                let found = self.find_def(name, term.place, context);
                let exists = found.is_some_and(|it| self.store.is_subtype(self.store[it].ty, ty));
                Ok((found.is_some() || context.is_final).then(|| self.store.int(exists.into())))
            }
            Instances => self.fold_instances(ty, term, context),
            Foreach if store.as_dag(term.operands[1]).is_some() => {
                self.map_dag(term.operands[1], term, context).map(Some)
            }
            Foreach | Filter | Foldl => self.fold_iteration(op, term, context),
            Head | Tail | ListConcat | ListFlatten | ListRemove | ListSplat | Element | Slice => {
                self.fold_list(op, term)
            }
            Range | Through => self.fold_range(op, term),
            StrConcat | Interleave | Subst | Substr | Find | Match | ToLower | ToUpper | Repr => {
                self.fold_text(op, term)
            }
            Dag => self.fold_new_dag(term),
            Con | GetDagArg | GetDagName | GetDagOp | GetDagOpName | SetDagArg | SetDagName
            | SetDagOp | SetDagOpName => self.fold_dag(op, term),
        }
    }

    fn fold_arithmetic(&mut self, op: Op, term: Term) -> Folded {
        let a = known!(self.store.as_number(term.operands[0]));
        let b = known!(self.store.as_number(term.operands[1]));
        let result = match op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Div if b == 0 => return Err(self.error(term.place, "division by zero")),
            Op::Div => (a.checked_div(b))
                .ok_or_else(|| self.error(term.place, format!("dividing {a} by {b} overflows")))?,
            Op::Shl | Op::Sra | Op::Srl if !(0..64).contains(&b) => {
                return Err(self.error(term.place, format!("a shift is by 0 to 63 bits, not {b}")));
            }
            Op::Shl => a << b,
            Op::Sra => a >> b,
            Op::Srl => (a.cast_unsigned() >> b).cast_signed(),
            _ => unreachable!("{op:?} is not arithmetic"),
        };
        Ok(Some(self.store.int(result)))
    }

    pub(super) fn compare(&self, op: Op, a: ValueId, b: ValueId) -> Option<bool> {
        let store = &self.store;
        let order: Ordering = if let Some(a) = store.as_number(a) {
            a.cmp(&store.as_number(b)?)
        } else if let Some(a) = store.as_def(a) {
            a.cmp(&store.as_def(b)?)
        } else {
            store.as_str(a)?.cmp(store.as_str(b)?)
        };
        Some(match op {
            Op::Eq => order.is_eq(),
            Op::Ne => order.is_ne(),
            Op::Lt => order.is_lt(),
            Op::Le => order.is_le(),
            Op::Gt => order.is_gt(),
            Op::Ge => order.is_ge(),
            _ => unreachable!("{op:?} is not a comparison"),
        })
    }

    fn fold_cond(&mut self, term: Term) -> Folded {
        let mut open = Operands::new();
        for &[condition, arm] in term.operands.as_chunks().0 {
            match self.store.as_number(condition) {
                Some(0) => {}
                // Partly unknown bits do not convert to `int`, but may still be valid for the field
                // that they are assigned to.
                Some(_) if open.is_empty() => return Ok(self.convert(arm, term.ty).or(Some(arm))),
                Some(_) => {
                    open.extend([condition, arm]);
                    break;
                }
                None => open.extend([condition, arm]),
            }
        }
        if open.is_empty() {
            return Err(self.error(term.place, "no condition of this `!cond` is true"));
        }
        Ok(Some(
            self.store.value(term.head, term.ty, term.place, &open),
        ))
    }

    fn fold_field(&mut self, term: Term, name: Symbol) -> Folded {
        let record = &self.store[known!(self.store.as_def(term.operands[0]))];
        if !record.is_finished {
            let name = self.store.text(name);
            let message = format!("a record cannot read `{name}` through a reference to itself");
            return Err(self.error(term.place, message));
        }
        let value = known!(record.field(name)).value;
        Ok(self.store[value].is_concrete.then_some(value))
    }

    /// The def with this name. A record can find itself only in its final resolution, when its type
    /// is complete.
    fn find_def(&self, name: Symbol, place: Place, context: Context) -> Option<RecordId> {
        let side = self.store.side(self.store.span(place));
        self.store
            .defs_by_name
            .get(name, side)
            .copied()
            .or_else(|| {
                let is_named =
                    |&it: &RecordId| self.store.as_symbol(self.store[it].name) == Some(name);
                context.record.filter(|it| context.is_final && is_named(it))
            })
    }

    fn fold_cast(&mut self, term: Term, context: Context) -> Folded {
        let value = term.operands[0];
        let store = &mut self.store;
        if term.ty == TypeId::STRING {
            if let Some(record) = store.as_def(value) {
                return Ok(Some(store[record].name));
            }
            if let Some(number) = store.as_number(value) {
                return Ok(Some(store.string(&number.to_string())));
            }
        }
        let Some(name) = store
            .as_symbol(value)
            .filter(|_| store.is_record_type(term.ty))
        else {
            return Ok(self.convert(value, term.ty));
        };
        self.casts.entry((name, term.ty)).or_insert(term.place);
        let Some(record) = self.find_def(name, term.place, context) else {
            if !context.is_final {
                return Ok(None);
            }
            let span = self.store.span(term.place);
            return Err(self
                .store
                .unknown("record", name, span, self.store.defs_by_name.names()));
        };
        let def = self.store.def(record);
        if !self.store.is_subtype(self.store[def].ty, term.ty) {
            let (def, ty) = (self.store.describe(def), self.store.show_type(term.ty));
            return Err(self.error(term.place, format!("expected `{ty}`, found {def}")));
        }
        Ok(Some(def))
    }

    fn is_a(&self, value: ValueId, ty: TypeId) -> Option<bool> {
        let node = &self.store[value];
        if value == ValueId::UNSET {
            None
        } else if self.store.is_convertible(node.ty, ty) {
            Some(true)
        } else if self.store.is_record_type(ty) && !node.is_concrete {
            // It may turn out to be a record of a subclass.
            None
        } else {
            Some(false)
        }
    }
}
