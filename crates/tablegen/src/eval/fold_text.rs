//! The operators on strings. Positions and lengths count bytes.

use std::cmp::Ordering;

use super::fold::{Folded, known};
use super::{Context, Evaluator, Term};
use crate::Fallible;
use crate::store::{Head, Op, Operands, Place, Symbol, TypeId, ValueId};

impl Evaluator {
    pub(super) fn fold_text(&mut self, op: Op, term: Term) -> Folded {
        let store = &self.store;
        let operands = term.operands;
        let text = |index: usize| store.as_str(operands[index]);
        let is_code = |&value: &ValueId| matches!(store[value].head, Head::Code(_));
        let start_in = |text: &str, start: i64| {
            usize::try_from(start)
                .ok()
                .filter(|&it| it <= text.len())
                .ok_or_else(|| {
                    let message = format!(
                        "position {start} is outside a string of length {}",
                        text.len()
                    );
                    self.error(term.place, message)
                })
        };
        let (result, is_code) = match op {
            Op::StrConcat => (
                [known!(text(0)), known!(text(1))].concat(),
                operands.iter().any(is_code),
            ),
            Op::ToLower => (known!(text(0)).to_ascii_lowercase(), false),
            Op::ToUpper => (known!(text(0)).to_ascii_uppercase(), false),
            Op::Repr if !store[operands[0]].is_concrete => return Ok(None),
            Op::Repr => match store.as_def(operands[0]) {
                Some(record) => (store.show_record(record).to_string(), false),
                None => (store.show(operands[0]).to_string(), false),
            },
            Op::Interleave => {
                let (list, separator) = (known!(store.as_list(operands[0])), known!(text(1)));
                self.check_size(list.len() * separator.len(), term.place)?;
                let mut joined = String::new();
                for (index, &element) in list.iter().enumerate() {
                    joined += if index == 0 { "" } else { separator };
                    match store.as_str(element) {
                        Some(text) => joined += text,
                        None => joined += &known!(store.as_number(element)).to_string(),
                    }
                }
                // As in LLVM, the result has type `code` only if an element after the first has.
                (joined, list.iter().skip(1).any(is_code))
            }
            Op::Subst => {
                let &[target, replacement, value] = operands else {
                    unreachable!()
                };
                let heads = [target, replacement, value].map(|it| store[it].head);
                if let [Head::Def(_), Head::Def(_), Head::Def(_)]
                | [Head::Variable(_), Head::Variable(_), Head::Variable(_)] = heads
                {
                    return Ok(Some(if heads[0] == heads[2] {
                        replacement
                    } else {
                        value
                    }));
                }
                let (target, replacement, value) =
                    (known!(text(0)), known!(text(1)), known!(text(2)));
                if target.is_empty() {
                    return Err(self.error(term.place, "`!subst` cannot replace the empty string"));
                }
                self.check_size(
                    value.matches(target).count() * replacement.len(),
                    term.place,
                )?;
                (value.replace(target, replacement), false)
            }
            Op::Substr => {
                let whole = known!(text(0));
                let (start, length) = (
                    known!(store.as_int(operands[1])),
                    known!(store.as_int(operands[2])),
                );
                let rest = &whole.as_bytes()[start_in(whole, start)?..];
                let length = usize::try_from(length).map_err(|_| {
                    self.error(
                        term.place,
                        format!("`!substr` cannot take {length} characters"),
                    )
                })?;
                let part = String::from_utf8_lossy(&rest[..length.min(rest.len())]);
                (part.into_owned(), is_code(&operands[0]))
            }
            Op::Find => {
                let (whole, part) = (known!(text(0)), known!(text(1)));
                let start = start_in(whole, known!(store.as_int(operands[2])))?;
                let start = whole.ceil_char_boundary(start);
                let found = whole[start..]
                    .find(part)
                    .map_or(-1, |at| (start + at) as i64);
                self.spend(whole.len() / 64, term.place)?;
                return Ok(Some(self.store.int(found)));
            }
            Op::Match => {
                let (whole, pattern) = (
                    known!(store.as_symbol(operands[0])),
                    known!(store.as_symbol(operands[1])),
                );
                self.spend(self.store.text(whole).len(), term.place)?;
                self.compile(pattern, term.place)?;
                return Ok(Some(ValueId::bit(
                    self.regexes[&pattern].is_match(self.store.text(whole)),
                )));
            }
            _ => unreachable!("{op:?} is not a string operator"),
        };
        self.spend(result.len() / 64, term.place)?;
        Ok(Some(self.store.string_or_code(&result, is_code)))
    }

    pub(super) fn fold_instances(&mut self, ty: TypeId, term: Term, context: Context) -> Folded {
        if context.record.is_some() && !context.is_final {
            return Ok(None);
        }
        let pattern = known!(self.store.as_symbol(term.operands[0]));
        self.compile(pattern, term.place)?;
        self.spend(self.store.defs.len(), term.place)?;
        let (store, regex) = (&mut self.store, &self.regexes[&pattern]);
        let mut found: Vec<_> = (store.defs.iter().copied())
            .filter(|&def| {
                store.is_subtype(store[def].ty, ty) && regex.is_match(store.name_of(def))
            })
            .collect();
        found.sort_by(|&a, &b| natural_order(store.name_of(a), store.name_of(b)));
        let found: Operands = found.into_iter().map(|def| store.def(def)).collect();
        Ok(Some(store.list(term.ty, &found)))
    }

    fn compile(&mut self, pattern: Symbol, place: Place) -> Fallible<()> {
        if !self.regexes.contains_key(&pattern) {
            let text = self.store.text(pattern);
            let regex = super::posix::regex(text).map_err(|reason| {
                self.error(
                    place,
                    format!("`{text}` is not a regular expression: {reason}"),
                )
            })?;
            self.regexes.insert(pattern, regex);
        }
        Ok(())
    }
}

/// Orders names as text, but a shorter run of digits before a longer one: `R9` before `R10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    let digits = |text: &[u8]| text.iter().take_while(|it| it.is_ascii_digit()).count();
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let differs = |at: usize| {
        let by_length = match (digits(&a[at..]), digits(&b[at..])) {
            (0, _) | (_, 0) => Ordering::Equal,
            (a, b) => a.cmp(&b),
        };
        Some(by_length.then(a[at].cmp(&b[at]))).filter(|order| order.is_ne())
    };
    (0..a.len().min(b.len()))
        .find_map(differs)
        .unwrap_or(a.len().cmp(&b.len()))
}
