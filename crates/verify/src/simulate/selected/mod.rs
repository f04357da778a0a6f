//! Runs selected code, an instruction at a time.

mod calls;
mod frame;
mod instruction;
mod passing;
mod registers;
mod routine;

use std::cmp::Ordering;
use std::mem;

use dagsel_runtime::ir::{BlockId, Signature};
use dagsel_runtime::machine::{Opcode, Operand, VirtualRegister};

pub(super) use self::calls::Program;
use self::frame::Frame;
use self::instruction::Execution;
use super::code::{Code, StepOutcome, check_depth};
use super::error::Place;
use super::work_item::{Transfer, WorkItem};
use crate::evaluate::Fault;
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Thread<'a> {
    frame: Frame<'a>,
    /// Each is on its call.
    callers: Vec<Frame<'a>>,
    /// The uniform registers of `frame` that the last step wrote.
    shared: Vec<VirtualRegister>,
}

impl<'a> Code for &'a Program<'a> {
    type Thread = Thread<'a>;

    fn simd(&self) -> u32 {
        let width = self.entry.code.lanes.as_ref().map(|lanes| lanes.width);
        (width.or(self.entry.function.signature.simd)).unwrap_or(Signature::DEFAULT_SIMD)
    }

    fn is_in_lock_step(&self) -> bool {
        self.entry.code.lanes.is_some()
    }

    fn share(&self, from: &Thread<'a>, to: &mut Thread<'a>) {
        let mut frames = to.callers.iter_mut().chain([&mut to.frame]);
        if let Some(frame) = frames.nth(from.callers.len())
            && frame.routine.number == from.frame.routine.number
        {
            for register in from.shared.iter().map(|it| it.index()) {
                frame.virtuals[register].clone_from(&from.frame.virtuals[register]);
            }
        }
    }

    fn start(&self, item: &mut WorkItem<'_>) -> Result<Thread<'a>, Fault> {
        Ok(Thread {
            frame: self.launch(item)?,
            callers: Vec::new(),
            shared: Vec::new(),
        })
    }

    fn step(&self, thread: &mut Thread<'a>, item: &mut WorkItem<'_>) -> Result<StepOutcome, Fault> {
        thread.shared.clear();
        let frame = &mut thread.frame;
        let Some(instruction) = frame.current() else {
            frame.jump(BlockId(frame.block.0 + 1), item)?;
            return Ok(StepOutcome::Continued);
        };
        let mut execution = Execution {
            frame,
            item,
            call_steps: Vec::new(),
        };
        let results = execution.results(instruction)?;
        let (call_steps, transfer) = (execution.call_steps, item.transfer.take());
        if let Some(Transfer::Exchange(offer)) = transfer {
            return Ok(StepOutcome::AtExchange(offer));
        }
        // A call's `Defs` may list the registers of its arguments.
        let before = (!call_steps.is_empty()).then(|| frame.physical.clone());
        let (code, description) = (frame.routine.code, frame.description());
        if let Opcode::Target(id) = instruction.opcode {
            for register in &description[id].constraints.defs {
                frame.physical.clobber(description, *register);
            }
        }
        for (register, value) in code.results(instruction).iter().zip(results) {
            frame.write(*register, value);
            if let Operand::Virtual(shared) = register
                && code.is_uniform(*register)
            {
                thread.shared.push(*shared);
            }
        }
        let mut callee = None;
        for (step, before) in call_steps.into_iter().zip(before.iter().cycle()) {
            if callee.is_some() || transfer.is_some() {
                let reason = "an instruction that calls can do nothing else with control";
                return Err(Fault::Unmodelled(reason.into()));
            }
            callee = self.call_step(step, (frame, before), item)?;
        }
        match (transfer, callee) {
            (_, Some(callee)) => {
                check_depth(thread.callers.len())?;
                thread.callers.push(mem::replace(frame, callee));
                thread.shared.clear();
            }
            (Some(Transfer::Jump(block)), _) => frame.jump(block, item)?,
            (Some(Transfer::Barrier), _) => return Ok(StepOutcome::AtBarrier),
            (Some(Transfer::Return(operands)), _) => return thread.leave(operands, item),
            (Some(Transfer::Exchange(_)) | None, _) => frame.index += 1,
        }
        Ok(StepOutcome::Continued)
    }

    fn pass_barrier(&self, thread: &mut Thread<'a>) {
        thread.frame.index += 1;
    }

    fn order(&self, a: &Thread<'a>, b: &Thread<'a>) -> Ordering {
        a.path().cmp(b.path())
    }

    fn place(&self, thread: &Thread<'a>, work_item: [u32; 3]) -> Place {
        let (frame, function) = (&thread.frame, thread.frame.routine.function);
        let name = match frame.current() {
            Some(instruction) => frame.description().opcode_name(instruction.opcode),
            None => &format!("end of bb{}", frame.block.0),
        };
        let node = frame.current().map(|instruction| instruction.node);
        let node = node.filter(|node| node.index() < function.node_count());
        Place {
            function: function.signature.name.clone(),
            instruction: name.to_owned(),
            line: node.map_or(0, |node| function[node].line),
            work_item,
        }
    }
}

impl Thread<'_> {
    /// Its position in each function, from the outermost. Lanes may have called different ones.
    fn path(&self) -> impl Iterator<Item = (usize, BlockId, usize)> {
        let frames = self.callers.iter().chain([&self.frame]);
        frames.map(|it| (it.routine.number, it.block, it.index))
    }

    fn leave(
        &mut self,
        operands: Vec<Value>,
        item: &mut WorkItem<'_>,
    ) -> Result<StepOutcome, Fault> {
        if !self.frame.outgoing.is_empty() {
            return Err(Fault::Undefined("a call sequence has not ended".into()));
        }
        let Some(caller) = self.callers.pop() else {
            return calls::finish(&self.frame, operands, item).map(StepOutcome::Returned);
        };
        self.shared.clear();
        let callee = mem::replace(&mut self.frame, caller);
        calls::leave(&callee, &mut self.frame, item)?;
        Ok(StepOutcome::Continued)
    }
}
