//! Expanding loops and multiclasses.
//!
//! Their bodies are elaborated once, into prototypes with variables in them. Expansion copies the
//! prototypes with the variables substituted. An `if` is a loop of one iteration or none.

use super::resolve::Bindings;
use super::{Context, Evaluator, Substitution};
use crate::store::{Check, Head, Op, Place, RecordId, Symbol, ValueId};
use crate::{Fallible, limits};

pub(crate) enum Entry {
    Record(RecordId),
    Check(Check),
    Loop(Loop),
}

pub(crate) struct Loop {
    pub place: Place,
    /// None for an `if`.
    pub variable: Option<Symbol>,
    pub list: ValueId,
    pub body: Vec<Entry>,
}

impl Entry {
    /// Visits every prototype, in loops too.
    pub fn for_each_record(&self, visit: &mut dyn FnMut(RecordId) -> Fallible<()>) -> Fallible<()> {
        match self {
            Entry::Record(record) => visit(*record),
            Entry::Check(_) => Ok(()),
            Entry::Loop(it) => it
                .body
                .iter()
                .try_for_each(|entry| entry.for_each_record(visit)),
        }
    }
}

/// The state of one expansion.
pub(crate) struct Expansion {
    pub substitution: Substitution,
    /// Nothing encloses the expansion, so every loop's list must be known.
    pub is_final: bool,
    /// The `defm` that asked for it.
    pub site: Option<Place>,
    /// Collects the result. Without it, each def is finished as soon as it is made.
    pub output: Option<Vec<Entry>>,
}

impl Evaluator {
    pub fn expand(&mut self, entries: &[Entry], expansion: &mut Expansion) -> Fallible<()> {
        self.expand_entries(entries, expansion, 1)
    }

    /// Executes a top-level entry.
    pub fn run(&mut self, entry: Entry) -> Fallible<()> {
        match entry {
            Entry::Record(record) => self.define(record),
            Entry::Check(mut check) => {
                if check.condition.is_none() {
                    let context = Context {
                        record: None,
                        is_final: true,
                    };
                    check = self.resolve_check(check, &Bindings::new([]).env(context))?;
                }
                self.run_check(check, None)
            }
            Entry::Loop(_) => {
                let mut expansion = Expansion {
                    substitution: Vec::new(),
                    is_final: true,
                    site: None,
                    output: None,
                };
                self.expand(&[entry], &mut expansion)
            }
        }
    }

    /// `iterations` is the product of the lengths of the enclosing loops.
    fn expand_entries(
        &mut self,
        entries: &[Entry],
        expansion: &mut Expansion,
        iterations: usize,
    ) -> Fallible<()> {
        for entry in entries {
            let bindings = Bindings::new(expansion.substitution.iter().copied());
            match entry {
                Entry::Loop(it) => {
                    self.enter(it.place)?;
                    let list = self.loop_list(it, &bindings, expansion.is_final)?;
                    self.expand_loop(it, list, expansion, iterations)?;
                    self.leave();
                }
                Entry::Check(check) => {
                    let check = self.resolve_check(*check, &bindings.env(Context::default()))?;
                    self.emit(Entry::Check(check), expansion)?;
                }
                Entry::Record(prototype) => {
                    let mut copy = self.store[*prototype].clone();
                    copy.instantiations.extend(expansion.site);
                    let record = self.store.add_record(copy);
                    self.resolve_record(record, &bindings.env(Context::of(record)))
                        .map_err(|error| self.within(error, record))?;
                    self.emit(Entry::Record(record), expansion)?;
                }
            }
        }
        Ok(())
    }

    fn emit(&mut self, entry: Entry, expansion: &mut Expansion) -> Fallible<()> {
        let Some(output) = &mut expansion.output else {
            return self.run(entry);
        };
        output.push(entry);
        self.store.account_for(size_of::<Entry>());
        self.check_memory(self.place)
    }

    fn loop_list(&mut self, of: &Loop, bindings: &Bindings, is_final: bool) -> Fallible<ValueId> {
        let list = self.resolve(of.list, &bindings.env(Context::default()))?;
        // A condition such as `!exists` cannot wait for the records in the body to be final.
        if let (Head::Op(Op::If, _), &[condition, then, otherwise], true) =
            (self.store[list].head, self.store.operands(list), is_final)
        {
            let condition = self.resolve(
                condition,
                &bindings.env(Context {
                    record: None,
                    is_final,
                }),
            )?;
            return match self.store.as_number(condition) {
                Some(0) => Ok(otherwise),
                Some(_) => Ok(then),
                None => {
                    let message = format!(
                        "a condition needs a known number, not {}",
                        self.store.describe(condition)
                    );
                    Err(self.error(of.place, message))
                }
            };
        }
        Ok(list)
    }

    fn expand_loop(
        &mut self,
        it: &Loop,
        list: ValueId,
        expansion: &mut Expansion,
        iterations: usize,
    ) -> Fallible<()> {
        let Some(length) = self.store.as_list(list).map(<[_]>::len) else {
            if expansion.is_final {
                let message = format!("this loop has no list: {}", self.cause(list, None));
                return Err(self.error(it.place, message));
            }
            let outer = expansion.output.replace(Vec::new());
            self.expand_entries(&it.body, expansion, iterations)?;
            let body = std::mem::replace(&mut expansion.output, outer).unwrap_or_default();
            return self.emit(Entry::Loop(Loop { list, body, ..*it }), expansion);
        };
        let iterations = iterations.saturating_mul(length);
        if iterations > limits::ITERATIONS {
            let limit = limits::ITERATIONS;
            let message =
                format!("{iterations} iterations of nested loops are over the limit of {limit}");
            return Err(self.error(it.place, message));
        }
        let outer = expansion.substitution.len();
        for index in 0..length {
            self.spend(1, it.place)?;
            let element = self.store.operands(list)[index];
            expansion
                .substitution
                .extend(it.variable.map(|name| (name, element)));
            self.expand_entries(&it.body, expansion, iterations)?;
            expansion.substitution.truncate(outer);
        }
        Ok(())
    }
}
