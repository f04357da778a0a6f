//! Takes the work-items of each group from barrier to barrier.

use std::mem;

use dagsel_runtime::ir::Space;

use super::grid::{Grid, Position};
use super::load::Image;
use super::memory::Arena;
use super::work_item::WorkItem;
use super::{Error, Launch, Outcome, Place};
use crate::evaluate::Fault;
use crate::value::Value;

/// Code that can be run an instruction at a time.
pub(super) trait Code {
    /// A work-item's values, and how far it is.
    type Thread;

    fn start(&self, item: &mut WorkItem<'_>) -> Result<Self::Thread, Fault>;

    /// Runs one instruction. After a fault or at a barrier, the thread is still on it.
    fn step(&self, thread: &mut Self::Thread, item: &mut WorkItem<'_>) -> Result<Step, Fault>;

    /// Moves past the barrier that the thread is on.
    fn pass_barrier(&self, thread: &mut Self::Thread);

    fn is_at_same_instruction(&self, a: &Self::Thread, b: &Self::Thread) -> bool;

    fn place(&self, thread: &Self::Thread, work_item: [u32; 3]) -> Place;
}

#[derive(Debug)]
pub(super) enum Step {
    Continued,
    AtBarrier,
    Returned(Vec<Value>),
}

/// A work-item between its turns.
struct Task<T> {
    position: Position,
    thread: Option<T>,
    private: Arena,
    registers: Vec<Option<Value>>,
}

struct Scheduler<'a, C> {
    code: &'a C,
    image: Image,
    grid: &'a Grid,
    step_limit: u64,
    /// Those of the current group.
    steps: u64,
    results: Option<Vec<Value>>,
}

pub(super) fn run(code: &impl Code, mut image: Image, launch: &Launch) -> Result<Outcome, Error> {
    let local = image.memory.arena(Space::LOCAL).clone();
    let private = image.memory.arena(Space::PRIVATE).clone();
    let mut scheduler = Scheduler {
        code,
        image,
        grid: &launch.grid,
        step_limit: launch.step_limit,
        steps: 0,
        results: None,
    };
    for group in launch.grid.groups() {
        *scheduler.image.memory.arena(Space::LOCAL) = local.clone();
        scheduler.steps = 0;
        let mut waiting = scheduler.round(group.map(|position| Task {
            position,
            thread: None,
            private: private.clone(),
            registers: Vec::new(),
        }))?;
        while !waiting.is_empty() {
            waiting = scheduler.round(waiting.into_iter())?;
        }
    }
    Ok(Outcome {
        buffers: scheduler.image.read_buffers(),
        results: scheduler.results.unwrap_or_default(),
    })
}

impl<C: Code> Scheduler<'_, C> {
    /// Gives each task a turn. Then all have returned, or all are given back, at one barrier.
    fn round(
        &mut self,
        tasks: impl Iterator<Item = Task<C::Thread>>,
    ) -> Result<Vec<Task<C::Thread>>, Error> {
        let mut waiting: Vec<Task<_>> = Vec::new();
        let mut absent = None;
        for mut task in tasks {
            if let Some(results) = self.turn(&mut task)? {
                self.results.get_or_insert(results);
                absent.get_or_insert((task.position, "returned"));
            } else if waiting.first().is_none_or(|first| self.meet(first, &task)) {
                waiting.push(task);
            } else {
                absent.get_or_insert((task.position, "waits at another one"));
            }
            if let (Some(first), Some((position, fate))) = (waiting.first(), absent) {
                let [x, y, z] = self.grid.global_id(position);
                let message = format!("barrier divergence: work-item ({x}, {y}, {z}) {fate}");
                return Err(self.error(first, message));
            }
        }
        Ok(waiting)
    }

    fn meet(&self, a: &Task<C::Thread>, b: &Task<C::Thread>) -> bool {
        let threads = a.thread.as_ref().zip(b.thread.as_ref());
        threads.is_some_and(|(a, b)| self.code.is_at_same_instruction(a, b))
    }

    /// Runs a task to its next barrier, or to its end and its results.
    fn turn(&mut self, task: &mut Task<C::Thread>) -> Result<Option<Vec<Value>>, Error> {
        mem::swap(self.image.memory.arena(Space::PRIVATE), &mut task.private);
        let ending = self.advance(task);
        mem::swap(self.image.memory.arena(Space::PRIVATE), &mut task.private);
        ending.map_err(|fault| self.error(task, fault.to_string()))
    }

    fn advance(&mut self, task: &mut Task<C::Thread>) -> Result<Option<Vec<Value>>, Fault> {
        let mut item = WorkItem {
            image: &mut self.image,
            grid: self.grid,
            position: task.position,
            registers: &mut task.registers,
            transfer: None,
        };
        let thread = match &mut task.thread {
            Some(thread) => {
                self.code.pass_barrier(thread);
                thread
            }
            unstarted => unstarted.insert(self.code.start(&mut item)?),
        };
        while self.steps < self.step_limit {
            self.steps += 1;
            match self.code.step(thread, &mut item)? {
                Step::Continued => {}
                Step::AtBarrier => return Ok(None),
                Step::Returned(results) => return Ok(Some(results)),
            }
        }
        Err(Fault::Unmodelled(format!(
            "the work-group ran past the step limit of {}",
            self.step_limit
        )))
    }

    fn error(&self, task: &Task<C::Thread>, message: String) -> Error {
        let work_item = self.grid.global_id(task.position);
        let place = (task.thread.as_ref()).map(|thread| self.code.place(thread, work_item));
        Error { message, place }
    }
}
