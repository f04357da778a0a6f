//! What the scheduler needs of a program, selected or not, and the faults that both kinds have.

use std::cmp::Ordering;

use dagsel_runtime::description::TRAP_SYMBOL;

use super::error::Place;
use super::work_item::{WorkItem, trap};
use crate::evaluate::Fault;
use crate::value::Value;

const MAX_CALL_DEPTH: usize = 1024;

/// Code that can be run an instruction at a time.
pub(super) trait Code {
    /// A work-item's values, and how far it is.
    type Thread;

    /// The work-items in a full sub-group.
    fn simd(&self) -> u32;

    /// Whether they run as [`Lanes`](dagsel_runtime::machine::Lanes).
    fn is_in_lock_step(&self) -> bool {
        false
    }

    /// Gives a lane the uniform values that another has computed in its last step.
    fn share(&self, _from: &Self::Thread, _to: &mut Self::Thread) {}

    fn start(&self, item: &mut WorkItem<'_>) -> Result<Self::Thread, Fault>;

    /// Runs one instruction. Unless that gives [`StepOutcome::Continued`], the thread is still on it.
    fn step(
        &self,
        thread: &mut Self::Thread,
        item: &mut WorkItem<'_>,
    ) -> Result<StepOutcome, Fault>;

    /// Moves past the barrier that the thread is on.
    fn pass_barrier(&self, thread: &mut Self::Thread);

    /// Which of two threads is at the earlier instruction.
    fn order(&self, a: &Self::Thread, b: &Self::Thread) -> Ordering;

    fn place(&self, thread: &Self::Thread, work_item: [u32; 3]) -> Place;
}

#[derive(Debug)]
pub(super) enum StepOutcome {
    Continued,
    /// It offers these values to the other lanes, and waits for theirs.
    AtExchange(Vec<Value>),
    AtBarrier,
    Returned(Vec<Value>),
}

/// Whether a function that has so many callers may make another call.
pub(super) fn check_depth(callers: usize) -> Result<(), Fault> {
    match callers < MAX_CALL_DEPTH {
        true => Ok(()),
        false => Err(Fault::Unmodelled(format!(
            "calls nest more than {MAX_CALL_DEPTH} deep"
        ))),
    }
}

/// The fault of calling a function that the module only declares.
pub(super) fn assembly() -> Fault {
    Fault::Unmodelled("the simulator cannot run inline assembly".into())
}

pub(super) fn no_body(name: &str) -> Fault {
    match name {
        TRAP_SYMBOL => trap(),
        _ => Fault::Unmodelled(format!("`{name}` has no body")),
    }
}

pub(super) fn no_phi_input() -> Fault {
    Fault::Undefined("a phi of the next block has no input from this one".into())
}
