//! The operators on lists. They fold as soon as a list's length is known, whatever its elements.

use super::fold::{Folded, known};
use super::resolve::Bindings;
use super::{Context, Evaluator, Term};
use crate::Fallible;
use crate::store::{Op, Operands, Place, TypeId, ValueId};

impl Evaluator {
    pub(super) fn fold_list(&mut self, op: Op, term: Term) -> Folded {
        let store = &self.store;
        let first = term.operands[0];
        if op == Op::ListSplat {
            let count = known!(
                store
                    .as_int(term.operands[1])
                    .filter(|_| first != ValueId::UNSET)
            );
            let count = usize::try_from(count).map_err(|_| {
                self.error(
                    term.place,
                    format!("`!listsplat` cannot make {count} elements"),
                )
            })?;
            self.check_length(count as u128, term.place)?;
            let ty = self.store.list_type(self.store[first].ty);
            return Ok(Some(self.store.list(ty, &vec![first; count])));
        }
        let list = known!(store.as_list(first));
        let mut ty = store[first].ty;
        // An index outside the list never folds, which is an error only if a def needs the value.
        let element = |index| {
            list.get(usize::try_from(store.as_int(index)?).ok()?)
                .copied()
        };
        let mut result = Operands::new();
        let mut comparisons = 0;
        match op {
            Op::Head | Op::Tail if list.is_empty() => {
                return Err(self.error(term.place, format!("`{}` of an empty list", op.name())));
            }
            Op::Head => return Ok(Some(list[0])),
            Op::Tail => result.extend_from_slice(&list[1..]),
            Op::Element => return Ok(element(term.operands[1])),
            Op::Slice => {
                for &index in known!(store.as_list(term.operands[1])) {
                    result.push(known!(element(index)));
                }
            }
            Op::ListConcat => {
                let second = known!(store.as_list(term.operands[1]));
                result.extend_from_slice(list);
                result.extend_from_slice(second);
            }
            Op::ListFlatten => {
                ty = known!(store.element_type(ty));
                if store.element_type(ty).is_none() {
                    return Ok(Some(first));
                }
                for &inner in list {
                    result.extend_from_slice(known!(store.as_list(inner)));
                }
            }
            Op::ListRemove => {
                let removed = known!(store.as_list(term.operands[1]));
                comparisons = list.len() * removed.len();
                if comparisons <= crate::limits::STEPS {
                    let is_equal = |a, b| self.compare(Op::Eq, a, b) == Some(true);
                    result.extend(
                        list.iter()
                            .copied()
                            .filter(|&a| !removed.iter().any(|&b| is_equal(a, b))),
                    );
                }
            }
            _ => unreachable!("{op:?} is not a list operator"),
        }
        self.spend(comparisons, term.place)?;
        self.check_length(result.len() as u128, term.place)?;
        Ok(Some(self.store.list(ty, &result)))
    }

    pub(super) fn fold_range(&mut self, op: Op, term: Term) -> Folded {
        let start = known!(self.store.as_int(term.operands[0]));
        let end = known!(self.store.as_int(term.operands[1]));
        let numbers = if op == Op::Through {
            self.through(start, end, term.place)?
        } else {
            let step = known!(self.store.as_int(term.operands[2]));
            if step == 0 {
                return Err(self.error(term.place, "the step of `!range` is 0"));
            }
            let distance = (i128::from(end) - i128::from(start)) * i128::from(step.signum());
            let count = (distance.max(0) as u128).div_ceil(step.unsigned_abs().into());
            self.sequence(start, step, count, term.place)?
        };
        Ok(Some(self.int_list(&numbers)))
    }

    /// The numbers from `first` up or down to `last`.
    pub fn through(&self, first: i64, last: i64, place: Place) -> Fallible<Vec<i64>> {
        let step = if first <= last { 1 } else { -1 };
        self.sequence(first, step, u128::from(first.abs_diff(last)) + 1, place)
    }

    fn sequence(&self, start: i64, step: i64, count: u128, place: Place) -> Fallible<Vec<i64>> {
        self.check_length(count, place)?;
        Ok((0..count as i64)
            .map(|it| start.wrapping_add(it.wrapping_mul(step)))
            .collect())
    }

    pub fn int_list(&mut self, numbers: &[i64]) -> ValueId {
        let elements: Operands = numbers.iter().map(|&it| self.store.int(it)).collect();
        self.store.list(TypeId::INT_LIST, &elements)
    }

    pub(super) fn fold_iteration(&mut self, op: Op, term: Term, context: Context) -> Folded {
        let list = Operands::from_slice(known!(self.store.as_list(term.operands[1])));
        if let &[start, _, total_name, name, body] = term.operands {
            let fold =
                |total, &it| self.apply(body, [(total_name, total), (name, it)], term, context);
            return list.iter().try_fold(start, fold).map(Some);
        }
        let (name, body) = (term.operands[0], term.operands[2]);
        let mut result = Operands::new();
        for element in list {
            let applied = self.apply(body, [(name, element)], term, context)?;
            if op == Op::Foreach {
                result.push(applied);
            } else if known!(self.store.as_number(applied)) != 0 {
                result.push(element);
            }
        }
        // A `!foreach` over what was typed as a dag has no list type to give.
        known!(self.store.element_type(term.ty));
        Ok(Some(self.store.list(term.ty, &result)))
    }

    /// The body of the operator `term`, given the values of the variables that it binds.
    pub(super) fn apply<const N: usize>(
        &mut self,
        body: ValueId,
        variables: [(ValueId, ValueId); N],
        term: Term,
        context: Context,
    ) -> Fallible<ValueId> {
        self.spend(1, term.place)?;
        let name = |it| self.store.as_symbol(it).expect("a bound name");
        let bindings = Bindings::new(variables.map(|(it, value)| (name(it), value)));
        self.resolve(
            body,
            &bindings.env(Context {
                is_final: false,
                ..context
            }),
        )
    }
}
