//! Runs the nodes of a function in their order. The function must have passed the verifier.

use std::cmp::Ordering;

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{
    BlockId, Flags, Function, Module, NodeId, Op, OpClass, Signature, Space, SymbolId, Type,
};
use dagsel_runtime::term::Qualifiers;

use super::code::{Code, StepOutcome, assembly, check_depth, no_body, no_phi_input};
use super::error::Place;
use super::work_item::{Transfer, WorkItem, defined, without_poison};
use crate::evaluate::{Evaluator, Fault, is_arithmetic, overflow_flag, pure_operation};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Program<'a> {
    module: &'a Module,
    entry: &'a Function,
    description: &'a Description,
    /// The function that each symbol names.
    callees: Vec<Option<&'a Function>>,
    track_poison: bool,
}

#[derive(Debug)]
pub(super) struct Thread<'a> {
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    operands: Vec<Value>,
}

#[derive(Debug)]
struct Frame<'a> {
    function: &'a Function,
    block: BlockId,
    node: NodeId,
    arguments: Vec<Value>,
    slots: Vec<u64>,
    /// The first result of each node.
    values: Vec<Value>,
    /// The other results of the nodes that have them.
    later_results: Vec<(NodeId, Vec<Value>)>,
}

impl<'a> Program<'a> {
    pub fn new(
        module: &'a Module,
        entry: &'a Function,
        description: &'a Description,
        track_poison: bool,
    ) -> Program<'a> {
        let callees = module.symbols.iter().map(|name| module.function(name));
        Program {
            module,
            entry,
            description,
            callees: callees.collect(),
            track_poison,
        }
    }

    fn call(&self, thread: &mut Thread<'a>, item: &mut WorkItem<'_>) -> Result<(), Fault> {
        let symbol = SymbolId(thread.frame.function[thread.frame.node].payload as u32);
        let (name, callee, arguments) = match &thread.operands[..] {
            _ if self.module.prototype(symbol).assembly.is_some() => return Err(assembly()),
            [address, arguments @ ..] if self.module.prototype(symbol).is_indirect => {
                let name = (item.image).function_at(self.module, defined(address, "callee")?)?;
                (name, self.module.function(name), arguments)
            }
            arguments => {
                let name = &*self.module.symbols[symbol.index()];
                (name, self.callees[symbol.index()], arguments)
            }
        };
        let callee = callee.ok_or_else(|| no_body(name))?;
        check_depth(thread.callers.len())?;
        // The verifier cannot check a call through a pointer.
        let (signature, ty) = (
            &callee.signature,
            thread.frame.function[thread.frame.node].ty,
        );
        let given = arguments.iter().map(Value::ty);
        if !signature.parts().map(|(_, part)| part.ty).eq(given)
            || (ty != Type::VOID && signature.results.first() != Some(&ty))
        {
            return Err(Fault::Undefined(format!(
                "`{name}` does not have the types that it is called with"
            )));
        }
        let frame = Frame::new(callee, arguments.to_vec(), item)?;
        (thread.callers).push(std::mem::replace(&mut thread.frame, frame));
        Ok(())
    }
}

impl<'a> Code for Program<'a> {
    type Thread = Thread<'a>;

    fn simd(&self) -> u32 {
        (self.entry.signature.simd).unwrap_or(Signature::DEFAULT_SIMD)
    }

    fn start(&self, item: &mut WorkItem<'_>) -> Result<Thread<'a>, Fault> {
        Ok(Thread {
            frame: Frame::new(self.entry, item.image.arguments.clone(), item)?,
            callers: Vec::new(),
            operands: Vec::new(),
        })
    }

    fn step(&self, thread: &mut Thread<'a>, item: &mut WorkItem<'_>) -> Result<StepOutcome, Fault> {
        let frame = &mut thread.frame;
        let operands = frame.function.operands(frame.node).iter();
        thread.operands.clear();
        (thread.operands).extend(operands.map(|operand| frame.values[operand.index()].clone()));
        if frame.function[frame.node].op == Op::CALL {
            self.call(thread, item)?;
            return Ok(StepOutcome::Continued);
        }
        let value = frame.compute(&thread.operands, self, item)?;
        match item.transfer.take() {
            None => frame.finish_node(value),
            Some(Transfer::Jump(block)) => frame.jump(block)?,
            Some(Transfer::Barrier) => return Ok(StepOutcome::AtBarrier),
            Some(Transfer::Exchange(offer)) => return Ok(StepOutcome::AtExchange(offer)),
            Some(Transfer::Return(results)) => {
                let Some(caller) = thread.callers.pop() else {
                    return Ok(StepOutcome::Returned(results));
                };
                let private = item.image.memory.arena(Space::PRIVATE);
                private.free(std::mem::replace(frame, caller).slots.len());
                let mut results = results.into_iter();
                let first = results.next().unwrap_or(Value::VOID);
                frame.set_later_results(results.collect());
                frame.finish_node(first);
            }
        }
        Ok(StepOutcome::Continued)
    }

    fn pass_barrier(&self, thread: &mut Thread<'a>) {
        thread.frame.finish_node(Value::VOID);
    }

    fn order(&self, a: &Thread<'a>, b: &Thread<'a>) -> Ordering {
        let path = |thread: &Thread<'_>| {
            let frames = thread.callers.iter().chain([&thread.frame]);
            frames.map(|frame| frame.node).collect::<Vec<_>>()
        };
        path(a).cmp(&path(b))
    }

    fn place(&self, thread: &Thread<'a>, work_item: [u32; 3]) -> Place {
        let Frame { function, node, .. } = thread.frame;
        Place {
            function: function.signature.name.clone(),
            instruction: format!("{:?}", function[node].op),
            line: function[node].line,
            work_item,
        }
    }
}

impl<'a> Frame<'a> {
    fn new(
        function: &'a Function,
        arguments: Vec<Value>,
        item: &mut WorkItem<'_>,
    ) -> Result<Frame<'a>, Fault> {
        let slots = function.slots.iter().map(|slot| item.allocate_slot(*slot));
        Ok(Frame {
            function,
            block: BlockId(0),
            node: NodeId(0),
            arguments,
            slots: slots.collect::<Result<_, _>>()?,
            values: vec![Value::VOID; function.node_count()],
            later_results: Vec::new(),
        })
    }

    /// The first result of the current node.
    fn compute(
        &mut self,
        operands: &[Value],
        program: &Program,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let node = &self.function[self.node];
        let index = node.payload as usize;
        let missing = |what| Fault::Undefined(format!("there is no {what} {index}"));
        Ok(match node.op {
            Op::CONSTANT | Op::BB => Value::new(node.ty, node.payload.into()),
            Op::GLOBAL_ADDRESS => Value::new(node.ty, item.image.globals[index].into()),
            Op::FRAME_ADDRESS => Value::new(node.ty, self.slots[index].into()),
            Op::ARG => (self.arguments.get(index).cloned()).ok_or_else(|| missing("argument"))?,
            Op::RESULT => {
                let of = self.function.operands(self.node)[0];
                let results = self.later_results.iter().rfind(|(node, _)| *node == of);
                let result = results.and_then(|(_, results)| results.get(index - 1));
                let result = result.filter(|it| it.ty() == node.ty);
                result.cloned().ok_or_else(|| missing("result"))?
            }
            op if is_arithmetic(op) => {
                if let (OpClass::Overflow, [a, b]) = (op.class(), operands) {
                    self.set_later_results(vec![overflow_flag(op, a, b)]);
                }
                if program.track_poison {
                    pure_operation(op, node.flags, node.ty, operands, item)?
                } else {
                    without_poison(pure_operation(op, Flags::NONE, node.ty, operands, item)?)
                }
            }
            op if op.class() == OpClass::Declared => {
                let (evaluator, mut later) = (Evaluator::new(program.description), Vec::new());
                let qualifiers = Qualifiers::default();
                let first =
                    evaluator.operation(op, qualifiers, node.ty, operands, &mut later, item)?;
                self.set_later_results(later);
                first
            }
            op => {
                item.check_alignment(op, node.access().align(), operands)?;
                item.execute(op, node.payload, node.ty, operands)?
            }
        })
    }

    fn set_later_results(&mut self, results: Vec<Value>) {
        if !results.is_empty() {
            self.later_results.retain(|(node, _)| *node != self.node);
            self.later_results.push((self.node, results));
        }
    }

    fn finish_node(&mut self, value: Value) {
        self.values[self.node.index()] = value;
        self.node.0 += 1;
    }

    /// Enters a block. Its phis all read their inputs before any of them changes.
    fn jump(&mut self, block: BlockId) -> Result<(), Fault> {
        let function = self.function;
        let input = |phi| {
            let edge = function
                .phi_blocks(phi)
                .iter()
                .position(|it| *it == self.block)?;
            Some(self.values[function.operands(phi)[edge].index()].clone())
        };
        let phis = (function.block_nodes(block)).take_while(|node| function[*node].op == Op::PHI);
        let inputs: Option<Vec<_>> = phis.map(input).collect();
        let inputs = inputs.ok_or_else(no_phi_input)?;
        (self.block, self.node) = (block, NodeId(function.block_range(block).start));
        inputs.into_iter().for_each(|value| self.finish_node(value));
        Ok(())
    }
}
