//! The operators on dags.
//!
//! An argument keeps the span where it was written through every operator. A dag that `!con` or
//! `!dag` makes has the span of that expression; one that is only edited keeps its own.

use super::fold::{Folded, known};
use super::{Context, Evaluator, Term};
use crate::Fallible;
use crate::store::{Head, Op, Operands, Place, TypeId, ValueId};

impl Evaluator {
    pub(super) fn fold_dag(&mut self, op: Op, term: Term) -> Folded {
        let store = &self.store;
        let dag = term.operands[0];
        let (&[operator, operator_name], args) = known!(store.as_dag(dag));
        let last = term.operands[term.operands.len() - 1];
        // The position of the edited operand: see `Head::Dag`.
        let edited = match op {
            Op::Con => return self.fold_con(term),
            Op::GetDagOp if store.is_subtype(store[operator].ty, term.ty) => {
                return Ok(Some(operator));
            }
            Op::GetDagOp => {
                let (found, ty) = (store.describe(operator), store.show_type(term.ty));
                return Err(self.error(
                    term.place,
                    format!("expected an operator of type `{ty}`, found {found}"),
                ));
            }
            Op::GetDagOpName => return Ok(Some(operator_name)),
            Op::GetDagName => return Ok(Some(args[known!(self.find_arg(args, term)?)][1])),
            Op::GetDagArg => {
                let [value, _] = args[known!(self.find_arg(args, term)?)];
                let fits = store.is_convertible(store[value].ty, term.ty);
                return Ok(Some(if fits { value } else { ValueId::UNSET }));
            }
            Op::SetDagOp => known!(store.as_def(last).and(Some(0))),
            Op::SetDagOpName => known!(store.as_str(last).and(Some(1))),
            Op::SetDagArg => 2 + 2 * known!(self.find_arg(args, term)?),

            Op::SetDagName => 3 + 2 * known!(self.find_arg(args, term)?),
            _ => unreachable!("{op:?} is not a dag operator"),
        };
        let mut operands = Operands::from_slice(store.operands(dag));
        operands[edited] = last;
        match op {
            Op::SetDagOp => operands[1] = ValueId::UNSET,
            // LLVM folds this even if the name is unresolved, and leaves the name unset.
            Op::SetDagName if !self.is_name(last) => operands[edited] = ValueId::UNSET,
            _ => {}
        }
        Ok(Some(self.dag(store[dag].place, &operands)))
    }

    fn dag(&mut self, place: Place, operands: &[ValueId]) -> ValueId {
        self.store.value(Head::Dag, TypeId::DAG, place, operands)
    }

    fn is_name(&self, value: ValueId) -> bool {
        value == ValueId::UNSET || self.store.as_str(value).is_some()
    }

    /// The position of the argument that the second operand of `term` numbers or names.
    fn find_arg(&self, args: &[[ValueId; 2]], term: Term) -> Fallible<Option<usize>> {
        let (store, key) = (&self.store, term.operands[1]);
        let found = match store.as_int(key) {
            Some(index) => usize::try_from(index).ok().filter(|&it| it < args.len()),
            None => {
                let name = known!(store.as_symbol(key));
                args.iter()
                    .position(|arg| store.as_symbol(arg[1]) == Some(name))
            }
        };
        found.map(Some).ok_or_else(|| {
            let (dag, key) = (store.quote(term.operands[0]), store.show(key));
            self.error(term.place, format!("{dag} has no argument {key}"))
        })
    }

    fn fold_con(&mut self, term: Term) -> Folded {
        let store = &self.store;
        let (&[a, a_name], a_args) = known!(store.as_dag(term.operands[0]));
        let (&[b, b_name], b_args) = known!(store.as_dag(term.operands[1]));
        if [a, b]
            .iter()
            .any(|&it| it != ValueId::UNSET && store.as_def(it).is_none())
        {
            return Ok(None);
        }
        let either = |a, b| if a == ValueId::UNSET { b } else { a };
        if either(a, b) != either(b, a) {
            let (a, b) = (store.quote(a), store.quote(b));
            return Err(self.error(
                term.place,
                format!("`!con` joins dags of different operators, {a} and {b}"),
            ));
        }
        let mut operands = Operands::from_slice(&[either(a, b), either(a_name, b_name)]);
        let mut spans = Vec::new();
        for (&dag, args) in term.operands.iter().zip([a_args, b_args]) {
            operands.extend_from_slice(args.as_flattened());
            spans.extend((0..args.len()).map(|it| store.span(store[dag].place.of_dag_arg(it))));
        }
        let place = self.store.dag_place(self.store.span(term.place), spans);
        Ok(Some(self.dag(place, &operands)))
    }

    pub(super) fn fold_new_dag(&mut self, term: Term) -> Folded {
        let &[operator, values, names] = term.operands else {
            unreachable!()
        };
        let store = &self.store;
        let count = known!(store.as_list(values).or(store.as_list(names))).len();
        let unset = vec![ValueId::UNSET; count];
        let elements = |list| {
            store
                .as_list(list)
                .or((list == ValueId::UNSET).then_some(&unset))
        };
        let (values, names) = (known!(elements(values)), known!(elements(names)));
        if values.len() != names.len() {
            let message = format!(
                "`!dag` has {} arguments but {} names",
                values.len(),
                names.len()
            );
            return Err(self.error(term.place, message));
        }
        if !names.iter().all(|&name| self.is_name(name)) {
            return Ok(None);
        }
        let mut operands = Operands::from_slice(&[operator, ValueId::UNSET]);
        operands.extend(
            values
                .iter()
                .zip(names)
                .flat_map(|(&value, &name)| [value, name]),
        );
        let span = store.span(term.place);
        let place = self.store.dag_place(span, std::iter::repeat_n(span, count));
        Ok(Some(self.dag(place, &operands)))
    }

    /// Applies the `!foreach` in `term` to every operator and leaf of a dag.
    pub(super) fn map_dag(
        &mut self,
        dag: ValueId,
        term: Term,
        context: Context,
    ) -> Fallible<ValueId> {
        let (name, body) = (term.operands[0], term.operands[2]);
        let mut operands = Operands::from_slice(self.store.operands(dag));
        self.enter(term.place)?;
        for (index, value) in operands.iter_mut().step_by(2).enumerate() {
            *value = match self.store[*value].head {
                Head::Dag if index > 0 => self.map_dag(*value, term, context)?,
                _ => self.apply(body, [(name, *value)], term, context)?,
            };
        }
        self.leave();
        Ok(self.dag(self.store[dag].place, &operands))
    }
}
