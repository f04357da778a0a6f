//! The selector around ISLE's Rust. Like dagsel's, it tiles the needed nodes from last to first
//! and then numbers the registers, with working memory that it reuses.

use std::ops::Range;

use dagsel_runtime::ir::NodeId;

use crate::graph::{ARGUMENT, Function, Node, RETURN};
use crate::rules::SHORT_LIMIT;

#[allow(clippy::all, unused, irrefutable_let_patterns, non_snake_case)]
mod generated {
    extern crate alloc;
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

type Unit = ();

/// A register is named by its node until the registers are numbered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Register(u32),
    Immediate(u64),
}

pub struct Instruction {
    /// Absent for an argument and for the return.
    pub number: Option<u32>,
    node: NodeId,
    pub inputs: Range<u32>,
}

/// Instruction `n` defines register `n`.
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub inputs: Vec<Input>,
}

#[derive(Default)]
pub struct Scratch {
    is_needed: Vec<bool>,
    registers: Vec<u32>,
}

struct Lowering<'a> {
    nodes: &'a [Node],
    root: NodeId,
    is_needed: &'a mut [bool],
    code: Code,
}

#[inline(never)]
pub fn select(Function(nodes): &Function, scratch: &mut Scratch) -> Option<Code> {
    let Scratch {
        is_needed,
        registers,
    } = scratch;
    is_needed.clear();
    is_needed.resize(nodes.len(), false);
    let code = Code {
        instructions: Vec::with_capacity(nodes.len()),
        inputs: Vec::with_capacity(2 * nodes.len()),
    };
    let mut lowering = Lowering {
        nodes,
        root: NodeId(0),
        is_needed,
        code,
    };
    for (index, node) in nodes.iter().enumerate().rev() {
        lowering.root = NodeId::new(index);
        match node.opcode {
            RETURN => lowering.emit(None, [Input::Register(node.operands[0].0)]),
            _ if !lowering.is_needed[index] => {}
            ARGUMENT => lowering.emit(None, [Input::Immediate(node.payload)]),
            _ => lower_root(&mut lowering)?,
        }
    }
    let mut code = lowering.code;
    code.instructions.reverse();
    registers.resize(nodes.len(), 0);
    for (register, instruction) in (0..).zip(&code.instructions) {
        registers[instruction.node.index()] = register;
    }
    for input in &mut code.inputs {
        if let Input::Register(node) = input {
            *node = registers[*node as usize];
        }
    }
    Some(code)
}

/// The size of this function is the size of the rules.
#[inline(never)]
fn lower_root(lowering: &mut Lowering) -> Option<()> {
    generated::constructor_lower(lowering, lowering.root)
}

impl Lowering<'_> {
    #[inline(always)]
    fn emit<const N: usize>(&mut self, number: Option<u32>, inputs: [Input; N]) {
        for input in inputs {
            if let Input::Register(node) = input {
                self.is_needed[node as usize] = true;
            }
        }
        let first = self.code.inputs.len() as u32;
        self.code.inputs.extend(inputs);
        let (node, inputs) = (self.root, first..first + N as u32);
        self.code.instructions.push(Instruction {
            number,
            node,
            inputs,
        });
    }
}

/// They stay out of line, so that they do not count toward the rules' bytes.
macro_rules! emitters {
    ($($name:ident($($input:ident)*))*) => {$(
        #[inline(never)]
        fn $name(&mut self, number: u32, $($input: Input),*) {
            self.emit(Some(number), [$($input),*]);
        }
    )*};
}

impl generated::Context for Lowering<'_> {
    #[inline(always)]
    fn parts(&mut self, node: NodeId) -> (u8, u8, NodeId, NodeId, u64) {
        let Node {
            opcode,
            width,
            operands: [a, b],
            payload,
            ..
        } = self.nodes[node.index()];
        (opcode, width, a, b, payload)
    }

    #[inline(always)]
    fn short(&mut self, bits: u64) -> Option<u64> {
        (bits < SHORT_LIMIT).then_some(bits)
    }

    #[inline(always)]
    fn register(&mut self, node: NodeId) -> Input {
        Input::Register(node.0)
    }

    #[inline(always)]
    fn immediate(&mut self, bits: u64) -> Input {
        Input::Immediate(bits)
    }

    emitters!(emit1(a) emit2(a b) emit3(a b c) emit4(a b c d) emit5(a b c d e));
}
