//! Takes the sub-groups of each work-group from barrier to barrier.

use dagsel_runtime::ir::Space;

use super::code::{Code, StepOutcome};
use super::error::Error;
use super::launch::{Launch, Outcome};
use super::load::Image;
use super::sub_group::{Runner, Task};
use crate::value::Value;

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
            if let StepOutcome::Returned(results) = task.last_step {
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
