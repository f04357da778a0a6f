//! Takes the sub-groups of each work-group from barrier to barrier.

use std::cmp::Ordering;

use dagsel_runtime::ir::Space;

use super::load::Image;
use super::sub_group::{Runner, Task};
use super::work_item::WorkItem;
use super::{Error, Launch, Outcome, Place};
use crate::evaluate::Fault;
use crate::value::Value;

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

    /// Runs one instruction. Unless that gives [`Step::Continued`], the thread is still on it.
    fn step(&self, thread: &mut Self::Thread, item: &mut WorkItem<'_>) -> Result<Step, Fault>;

    /// Moves past the barrier that the thread is on.
    fn pass_barrier(&self, thread: &mut Self::Thread);

    /// Which of two threads is at the earlier instruction.
    fn order(&self, a: &Self::Thread, b: &Self::Thread) -> Ordering;

    fn place(&self, thread: &Self::Thread, work_item: [u32; 3]) -> Place;
}

#[derive(Debug)]
pub(super) enum Step {
    Continued,
    /// It offers this value to the other lanes, and waits for theirs.
    AtExchange(Value),
    AtBarrier,
    Returned(Vec<Value>),
}

pub(super) fn run(code: &impl Code, mut image: Image, launch: &Launch) -> Result<Outcome, Error> {
    let local = image.memory.arena(Space::LOCAL).clone();
    let private = image.memory.arena(Space::PRIVATE).clone();
    let mut runner = Runner::new(code, image, launch);
    let mut results = None;
    for group in launch.grid.groups() {
        *runner.image.memory.arena(Space::LOCAL) = local.clone();
        runner.steps = 0;
        let tasks = group.map(|position| Task::new(position, private.clone()));
        let mut waiting = round(&mut runner, tasks, &mut results)?;
        while !waiting.is_empty() {
            waiting = round(&mut runner, waiting.into_iter(), &mut results)?;
        }
    }
    Ok(Outcome {
        buffers: runner.image.read_buffers(),
        results: results.unwrap_or_default(),
        changes: runner.image.memory.changes(),
        accesses: runner.image.accesses.unwrap_or_default(),
    })
}

/// Gives each task a turn. Then all have returned, or all are given back, at one barrier.
fn round<C: Code>(
    runner: &mut Runner<'_, C>,
    tasks: impl Iterator<Item = Task<C::Thread>>,
    first_results: &mut Option<Vec<Value>>,
) -> Result<Vec<Task<C::Thread>>, Error> {
    let mut tasks = tasks.peekable();
    let mut waiting: Vec<Task<_>> = Vec::new();
    let mut absent = None;
    while tasks.peek().is_some() {
        let mut lanes: Vec<_> = tasks.by_ref().take(runner.code.simd() as usize).collect();
        runner.turn(&mut lanes)?;
        for task in lanes {
            if let Step::Returned(results) = task.last_step {
                first_results.get_or_insert(results);
                absent.get_or_insert((task.position, "returned"));
            } else if (waiting.first()).is_none_or(|first| runner.order(first, &task).is_eq()) {
                waiting.push(task);
            } else {
                absent.get_or_insert((task.position, "waits at another one"));
            }
            if let (Some(first), Some((position, fate))) = (waiting.first(), absent) {
                let [x, y, z] = runner.grid.global_id(position);
                let message = format!("barrier divergence: work-item ({x}, {y}, {z}) {fate}");
                return Err(runner.error(first, message));
            }
        }
    }
    Ok(waiting)
}
