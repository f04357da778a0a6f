//! Lowers branches for a processor that has no divergent jump.
//!
//! Each lane keeps the number of its next block in a register, and a branch only sets that
//! register. The thread runs the blocks in order, and a lane skips each block whose number differs
//! from its register. After a loop's last block, the thread jumps back if any lane's next block is
//! the loop's header.
//!
//! The pass writes these steps as small graphs, and the target's rules select them.

use dagsel_runtime::ir::{BlockId, Builder, Module, NewNode, NodeId, Op, Type};
use dagsel_runtime::machine::{MachineInstruction, Operand, VirtualRegister};
use dagsel_runtime::select::{Scratch, Selector};

use super::code::{Code, is, is_branch};
use crate::Error;
use crate::bits::Bits;

struct Numbering<'a, 'c> {
    selector: &'a Selector<'a>,
    scratch: &'a mut Scratch,
    code: &'a mut Code<'c>,
    /// The variable that holds the number of a lane's next block.
    next: VirtualRegister,
    /// The terminator that the instructions being emitted are attributed to.
    node: NodeId,
}

/// Does nothing if rules have selected the branches.
pub fn run(code: &mut Code, selector: &Selector, scratch: &mut Scratch) -> Result<(), Error> {
    let is_unselected = |it: &MachineInstruction| is(it, Op::BR) || is(it, Op::BRCOND);
    let items = || code.blocks.iter().flatten();
    if !items().any(is_unselected) {
        return Ok(());
    }
    if items().any(|it| is(it, Op::PHI) || (is_branch(&code.pool, it) && !is_unselected(it))) {
        let message =
            "the pass `number-blocks` needs `remove-phis`, and rules for all branches or none";
        return Err(Error::in_patterns(message.into()));
    }
    // Each loop gets an extra block for the backward jump, after its last block.
    let function = code.function;
    let header = |block: BlockId| function.successors(block).find(|to| *to <= block);
    let numbers = function.blocks().scan(0, |next, block| {
        let number = BlockId(*next);
        *next += 1 + u32::from(header(block).is_some());
        Some(number)
    });
    let numbers: Vec<_> = numbers.collect();
    let old_blocks = std::mem::take(&mut code.blocks);
    let mut numbering = Numbering {
        selector,
        scratch,
        next: code.new_register(Type::I32, false),
        code,
        node: NodeId(0),
    };
    for (block, mut items) in function.blocks().zip(old_blocks) {
        numbering.node = function.terminator(block);
        numbering.code.blocks.push(Vec::new());
        let branch = items.pop_if(|it| is_unselected(it));
        // All lanes run the entry and the exit.
        if branch.is_some() && block != BlockId(0) {
            numbering.skip_unless_wanted(numbers[block.index()])?;
        }
        numbering.current_block().append(&mut items);
        if let Some(branch) = branch {
            numbering.choose_next(&branch, &numbers)?;
        }
        if let Some(header) = header(block) {
            numbering.code.blocks.push(Vec::new());
            numbering.repeat_if_wanted(numbers[header.index()])?;
        }
    }
    Ok(())
}

fn branch_if(builder: &mut Builder, condition: NodeId, block: BlockId) -> Option<NodeId> {
    let target = builder.target(block);
    builder.node(Op::BR_IF, Type::VOID, &[condition, target]);
    None
}

impl Numbering<'_, '_> {
    fn current_block(&mut self) -> &mut Vec<MachineInstruction> {
        self.code.blocks.last_mut().expect("a block is started")
    }

    fn skip_unless_wanted(&mut self, block: BlockId) -> Result<(), Error> {
        self.select(Operand::Virtual(self.next), Type::I32, |new, next| {
            let is_wanted = new.with_constant(Op::SETEQ, next, block.0.into());
            let is_skipped = new.with_constant(Op::XOR, is_wanted, 1);
            branch_if(new, is_skipped, BlockId(block.0 + 1))
        })
    }

    fn repeat_if_wanted(&mut self, header: BlockId) -> Result<(), Error> {
        self.select(Operand::Virtual(self.next), Type::I32, |new, next| {
            let is_wanted = new.with_constant(Op::SETEQ, next, header.0.into());
            let is_repeated = new.node(Op::ANY_LANE, Type::I1, &[is_wanted]);
            branch_if(new, is_repeated, header)
        })
    }

    fn choose_next(
        &mut self,
        branch: &MachineInstruction,
        numbers: &[BlockId],
    ) -> Result<(), Error> {
        let inputs = self.code.pool.inputs(branch).to_vec();
        self.select(inputs[0], Type::I1, |new, condition| {
            let targets = inputs.iter().filter_map(|input| match input {
                Operand::Block(block) => Some(numbers[block.index()].0.into()),
                _ => None,
            });
            let targets: Vec<_> = targets.map(|it| new.constant(Type::I32, it)).collect();
            match targets[..] {
                [taken, other] => Some(new.select(condition, taken, other)),
                _ => targets.first().copied(),
            }
        })
    }

    /// Selects the graph that `build` makes from `input`, and appends the instructions. If the
    /// graph has a result, it is written to the register for the lane's next block.
    fn select(
        &mut self,
        input: Operand,
        ty: Type,
        build: impl FnOnce(&mut Builder, NodeId) -> Option<NodeId>,
    ) -> Result<(), Error> {
        let mut builder = Builder::new(self.code.function.signature.clone());
        let entry = builder.new_block();
        builder.start_block(entry);
        let argument = builder.add(NewNode::new(Op::ARG, ty), &[]);
        if let Some(result) = build(&mut builder, argument) {
            builder.node(Op::RET, Type::VOID, &[result]);
        }
        let function = &builder.finish();
        let selected = self.selector.select_function(function, self.scratch);
        let selected = selected.map_err(|failure| {
            let (node, processor) = (failure.culprit(function), self.selector.processor());
            let module = Module::default();
            Error::unselectable(&module, function, node, self.code.description, processor)
        })?;

        let mut renamed = vec![None; selected.register_count()];
        let mut instructions = selected.instructions().to_vec();
        instructions.retain(|it| {
            let (inside, outside) = match *selected.operands(it) {
                [Operand::Virtual(argument), ..] if is(it, Op::ARG) => (argument, input),
                [Operand::Virtual(result)] if is(it, Op::RET) => {
                    (result, Operand::Virtual(self.next))
                }
                _ => return true,
            };
            renamed[inside.index()] = Some(outside);
            false
        });
        for mut instruction in instructions {
            let mut operands = selected.operands(&instruction).to_vec();
            for operand in &mut operands {
                if let Operand::Virtual(register) = *operand {
                    *operand = *renamed[register.index()].get_or_insert_with(|| {
                        let ty = selected.register_type(register);
                        Operand::Virtual(self.code.new_register(ty, false))
                    });
                }
            }
            let (results, inputs) = operands.split_at(selected.results(&instruction).len());
            instruction.node = self.node;
            let instruction = self.code.new_instruction(instruction, results, inputs);
            self.current_block().push(instruction);
        }
        Ok(())
    }
}
