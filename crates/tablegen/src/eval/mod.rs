//! Late resolution: substituting variables, folding operators and instantiating records.
//!
//! Anonymous records are numbered as they are created, so the order in which values are resolved
//! is visible in the result. It is always operands from left to right and fields from top to bottom.

mod convert;
mod expand;
mod fold;
mod fold_dag;
mod fold_list;
mod fold_text;
mod hiding;
mod instantiate;
mod posix;
mod resolve;
mod unresolved;

use dagsel_diagnostics::Diagnostic;
use rustc_hash::FxHashMap;

use crate::store::{Head, Place, Store, Symbol, Table, TypeId, ValueId};
use crate::{Fallible, error, limits};
pub(crate) use expand::{Entry, Expansion, Loop};
pub(crate) use fold::{Context, Term};

/// Variables and their values. A later one hides an earlier one of the same name.
pub(crate) type Substitution = Vec<(Symbol, ValueId)>;

#[derive(Default)]
pub(crate) struct Evaluator {
    pub store: Store,
    /// The values of top-level `defvar` and `defset` statements.
    pub globals: Table<ValueId>,
    /// The `defset` statements that are open.
    pub defsets: Vec<Defset>,
    /// The def of each `Class<arguments>` so far, by that expression without its places.
    instances: FxHashMap<ValueId, ValueId>,
    /// Where each name was first looked up as a string, and as which type.
    casts: FxHashMap<(Symbol, TypeId), Place>,
    regexes: FxHashMap<Symbol, regex_lite::Regex>,
    /// Failed assertions and the output of `dump`.
    reports: Vec<Diagnostic>,
    anonymous_records: usize,
    depth: usize,
    class_depth: usize,
    steps: usize,
    /// The innermost loop, operator or statement being evaluated, which a limit's error points at.
    pub place: Place,
}

pub(crate) struct Defset {
    pub place: Place,
    pub element: TypeId,
    pub members: Vec<ValueId>,
}

impl Evaluator {
    pub fn finish(mut self) -> (Store, Vec<Diagnostic>) {
        self.report_ambiguous_casts();
        (self.store, self.reports)
    }

    /// An error at `place`, or at the current one if that is no place.
    pub fn error(&self, place: Place, message: impl Into<String>) -> Box<Diagnostic> {
        let place = if place == Place::default() {
            self.place
        } else {
            place
        };
        error(self.store.span(place), message)
    }

    pub fn anonymous_name(&mut self) -> ValueId {
        let name = self
            .store
            .symbol(&format!("anonymous_{}", self.anonymous_records));
        self.anonymous_records += 1;
        self.store.leaf(Head::AnonymousName(name), TypeId::STRING)
    }

    /// Resets the evaluation state after an error. Returns whether any steps and memory remain.
    pub fn unwind(&mut self) -> bool {
        self.defsets.clear();
        (self.depth, self.class_depth) = (0, 0);
        self.spend(0, self.place)
            .and(self.check_memory(self.place))
            .is_ok()
    }

    /// Takes one step deeper into a recursion; [`Self::leave`] steps back, unless there is an error.
    pub fn enter(&mut self, place: Place) -> Fallible<()> {
        self.depth += 1;
        if self.depth > limits::EVALUATION_DEPTH {
            let message = format!(
                "evaluation nests more than {} deep",
                limits::EVALUATION_DEPTH
            );
            return Err(self.error(place, message));
        }
        self.spend(1, place)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    fn spend(&mut self, steps: usize, place: Place) -> Fallible<()> {
        self.steps += steps;
        if self.steps > limits::STEPS {
            let message = format!("evaluation takes more than {} steps", limits::STEPS);
            return Err(self.error(place, message));
        }
        Ok(())
    }

    pub fn check_memory(&self, place: Place) -> Fallible<()> {
        if self.store.bytes() > limits::MEMORY_BYTES {
            let message = format!(
                "the records take more than {} MB",
                limits::MEMORY_BYTES >> 20
            );
            return Err(self.error(place, message));
        }
        Ok(())
    }

    pub fn check_length(&self, length: u128, place: Place) -> Fallible<()> {
        if length > limits::LIST_LENGTH as u128 {
            let limit = limits::LIST_LENGTH;
            return Err(self.error(
                place,
                format!("{length} elements are over the limit of {limit}"),
            ));
        }
        Ok(())
    }

    fn check_size(&self, size: usize, place: Place) -> Fallible<()> {
        if size > limits::VALUE_SIZE {
            let message = format!("this value has more than {} parts", limits::VALUE_SIZE);
            return Err(self.error(place, message));
        }
        Ok(())
    }

    /// Returns a new value unchanged, or an error if it exceeds the limits.
    pub fn checked(&self, value: ValueId, place: Place) -> Fallible<ValueId> {
        let node = &self.store[value];
        if usize::from(node.nesting) > limits::NESTING {
            let message = format!("dags and lists nest more than {} deep", limits::NESTING);
            return Err(self.error(place, message));
        }
        self.check_size(node.size as usize, place)?;
        self.check_memory(place)?;
        Ok(value)
    }
}
