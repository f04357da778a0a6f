//! Enters and leaves selected functions.
//!
//! A callee starts with only the registers of its arguments. After the call, the caller has only
//! those of the results and the callee-saved ones, which a register allocator would preserve.

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::ir::{FunctionKind, Module, Op, Space, Type};
use dagsel_runtime::layout::CallSite;
use dagsel_runtime::machine::Selected;
use dagsel_runtime::term::Qualifiers;
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::instruction::CallStep;
use super::passing::{receive, send};
use super::registers::Registers;
use super::routine::Routine;
use crate::evaluate::{Evaluator, Fault};
use crate::simulate::code::no_body;
use crate::simulate::memory::Memory;
use crate::simulate::work_item::WorkItem;
use crate::value::Value;

/// The function that is launched, and those that it may call.
#[derive(Debug)]
pub(in crate::simulate) struct Program<'a> {
    module: &'a Module,
    pub(super) entry: Routine<'a>,
    callees: FxHashMap<&'a str, Routine<'a>>,
    /// The registers whose semantics holds only on entry.
    live_ins: Vec<RegisterId>,
}

impl<'a> Program<'a> {
    pub fn new(
        module: &'a Module,
        entry: Selected<'a>,
        callees: &[Selected<'a>],
        memory: &mut Memory,
    ) -> Result<Program<'a>, String> {
        let callees = (callees.iter().copied()).chain(entry.with_subroutines().skip(1));
        let entry = Routine::new(entry, 0, memory)?;
        let callee = |(it, number): (Selected<'a>, usize)| {
            Routine::new(it, number, memory).map(|new| (&*it.function.signature.name, new))
        };
        let registers = (0..)
            .map(RegisterId)
            .zip(entry.description.registers.iter());
        let live_ins = registers.filter(|(_, it)| it.is_live_in && it.semantics.is_some());
        Ok(Program {
            module,
            callees: callees.zip(1..).map(callee).collect::<Result<_, _>>()?,
            live_ins: live_ins.map(|(id, _)| id).collect(),
            entry,
        })
    }

    /// The frame of the launched function, with the launch's arguments in their places.
    pub(super) fn launch(&'a self, item: &mut WorkItem<'_>) -> Result<Frame<'a>, Fault> {
        let Some(passing) = &self.entry.layout.arguments else {
            return self.enter(&self.entry, 0, item);
        };
        let stack = reserve("the incoming arguments", passing.stack_size.into(), item)?;
        let mut frame = self.enter(&self.entry, stack, item)?;
        let (description, arguments) = (frame.description(), item.image.arguments.clone());
        let places = (&mut frame.physical, stack);
        send(description, (passing, &arguments), places, item)?;
        Ok(frame)
    }

    fn enter(
        &self,
        routine: &'a Routine<'a>,
        stack: u64,
        item: &mut WorkItem<'_>,
    ) -> Result<Frame<'a>, Fault> {
        let (mut frame, description) = (Frame::new(routine, stack, item)?, routine.description);
        for register in &self.live_ins {
            let value = Evaluator::new(description).register(*register, item)?;
            frame.physical.write(description, *register, value);
        }
        Ok(frame)
    }

    /// Performs a step of the current instruction, and gives the callee's frame if it calls one.
    /// `registers` are as they were before the instruction.
    pub(super) fn call_step(
        &'a self,
        step: CallStep,
        (frame, registers): (&mut Frame<'a>, &Registers),
        item: &mut WorkItem<'_>,
    ) -> Result<Option<Frame<'a>>, Fault> {
        let undefined = |reason: &str| Err(Fault::Undefined(reason.into()));
        // A subroutine has no arguments on the stack, and so its call has no sequence.
        let no_stack = frame.routine.stack().is_none().then_some((0, 0));
        match (step, frame.outgoing.last().copied().or(no_stack)) {
            (CallStep::Start(size), _) => {
                let address = reserve("the outgoing arguments", size, item)?;
                frame.outgoing.push((address, size));
            }
            (_, None) => return undefined("no call sequence has started"),
            (CallStep::End(size), Some((_, reserved))) if size != reserved => {
                return undefined(&format!(
                    "the call sequence reserved {reserved} bytes, and releases {size}"
                ));
            }
            (CallStep::End(_), _) => {
                frame.outgoing.pop();
                item.image.memory.arena(Space::PRIVATE).free(1);
            }
            (CallStep::Call(address), Some((stack, _))) => {
                let site = call_site(frame)?;
                if let Some(op) = site.library {
                    return library_call(op, site, frame, (registers, stack), item).map(|()| None);
                }
                let name = match (address, &site.callee) {
                    (Some(address), _) => item.image.function_at(self.module, address)?,
                    (None, Some(name)) => name,
                    (None, None) => return undefined("the call has no callee"),
                };
                let mut callee = self.enter(self.callee(name)?, stack, item)?;
                let arguments = site.arguments.registers();
                (callee.physical).copy_from(frame.description(), registers, arguments);
                return Ok(Some(callee));
            }
        }
        Ok(None)
    }

    fn callee(&'a self, name: &str) -> Result<&'a Routine<'a>, Fault> {
        let unmodelled = |reason| Err(Fault::Unmodelled(format!("`{name}` {reason}")));
        let routine = match self.callees.get(name) {
            Some(routine) => routine,
            None if self.entry.function.signature.name == name => &self.entry,
            None if self.module.function(name).is_some() => return unmodelled("was not selected"),
            None => return Err(no_body(name)),
        };
        let layout = routine.layout;
        if layout.arguments.is_none() {
            return unmodelled("takes its arguments from a launch, and not from a call");
        }
        let shares_frame = routine.function.signature.kind == FunctionKind::Subroutine;
        if (!layout.frame.addresses.is_empty() && !shares_frame)
            || !layout.local.addresses.is_empty()
        {
            return unmodelled("has objects at constant addresses, which its caller may use too");
        }
        Ok(routine)
    }
}

/// The results of the launched function, which has returned with these operands.
pub(super) fn finish(
    frame: &Frame,
    operands: Vec<Value>,
    item: &mut WorkItem<'_>,
) -> Result<Vec<Value>, Fault> {
    let (description, places) = (frame.description(), (&frame.physical, 0));
    match &frame.routine.layout.results {
        Some(passing) => receive(description, (passing, "result"), places, item),
        None => Ok(operands),
    }
}

/// Ends the call that `caller` is on.
pub(super) fn leave(
    callee: &Frame,
    caller: &mut Frame,
    item: &mut WorkItem<'_>,
) -> Result<(), Fault> {
    let private = item.image.memory.arena(Space::PRIVATE);
    private.free(callee.allocations);
    keep_callee_saved(caller);
    let results = call_site(caller)?.results.registers();
    (caller.physical).copy_from(callee.description(), &callee.physical, results);
    caller.index += 1;
    Ok(())
}

fn library_call(
    op: Op,
    site: &CallSite,
    frame: &mut Frame,
    places: (&Registers, u64),
    item: &mut WorkItem<'_>,
) -> Result<(), Fault> {
    let (description, evaluator) = (frame.description(), Evaluator::new(frame.description()));
    let arguments = receive(description, (&site.arguments, "argument"), places, item)?;
    if (op.declared_index()).is_some_and(|it| description.operations[it].semantics.is_none()) {
        return Err(no_body(site.callee.as_deref().unwrap_or_default()));
    }
    let ty = site.results.types.first().copied().unwrap_or(Type::VOID);
    let qualifiers = Qualifiers::default();
    let result = evaluator.operation(op, qualifiers, ty, &arguments, &mut Vec::new(), item)?;
    keep_callee_saved(frame);
    let results = Vec::from_iter((ty != Type::VOID).then_some(result));
    let places = (&mut frame.physical, 0);
    send(description, (&site.results, &results), places, item)
}

fn call_site<'a>(frame: &Frame<'a>) -> Result<&'a CallSite, Fault> {
    let site = frame.current().and_then(|it| frame.routine.call_site(it));
    site.ok_or_else(|| Fault::Undefined("this was not selected for a call".into()))
}

fn keep_callee_saved(frame: &mut Frame) {
    let description = frame.description();
    let saved = frame.routine.stack().map_or(&[][..], |it| &it.callee_saved);
    frame.physical.retain(|register| {
        (saved.iter()).any(|it| *it == register || description[*it].parts.contains(&register))
    });
}

/// Makes room on the stack, with unspecified contents.
fn reserve(name: &str, size: u64, item: &mut WorkItem<'_>) -> Result<u64, Fault> {
    let (memory, filler) = (&mut item.image.memory, item.image.unspecified_bits as u8);
    let address = memory.allocate(Space::PRIVATE, name.into(), size, 1);
    let address = address.map_err(Fault::Undefined)?;
    let bytes = vec![Some(filler); size as usize];
    (memory.initialize(Space::PRIVATE, address, &bytes)).map_err(Fault::Undefined)?;
    Ok(address)
}
