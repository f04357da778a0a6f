//! The statements of a function, which are written and checked as they are made.

use dagsel_runtime::ir::{BlockId, NodeId};
use dagsel_runtime::machine::MachineFunction;
use rustc_hash::FxHashMap;

use super::check::{Checker, Fault, Hardware};
use super::region::Region;
use super::statement::{Exec, Piece, Statement};
use super::storage::{Place, Storage};
use super::text::put;

/// A little more than the text of a typical instruction. Its declarations are half of that.
pub const BYTES_PER_INSTRUCTION: usize = 224;

/// A statement that copies one region to another.
pub struct Move {
    pub exec: Exec,
    pub to: Region,
    pub from: Region,
    /// Whether the finalizer must not merge it with its neighbours.
    pub is_lasting: bool,
}

pub struct Body<'a> {
    pub storage: &'a mut Storage,
    /// The position of each subroutine in the layout of the kernel.
    pub subroutines: &'a FxHashMap<&'a str, u32>,
    /// The node that the next statements are for.
    pub node: NodeId,
    checker: Checker<'a>,
    /// The lines without labels, since only a block that some statement names gets one.
    text: String,
    /// Where each block starts in `text`.
    starts: Vec<usize>,
    is_target: Vec<bool>,
}

impl<'a> Body<'a> {
    pub fn new(
        storage: &'a mut Storage,
        subroutines: &'a FxHashMap<&'a str, u32>,
        hardware: Hardware<'a>,
        code: &MachineFunction,
    ) -> Self {
        storage.start_function(code);
        Body {
            storage,
            subroutines,
            node: NodeId(0),
            checker: Checker::new(hardware, code),
            text: String::with_capacity(code.instructions().len() * BYTES_PER_INSTRUCTION / 2),
            starts: Vec::new(),
            is_target: vec![false; code.blocks().len()],
        }
    }

    pub fn start_block(&mut self, block: BlockId) {
        self.starts.push(self.text.len());
        self.checker.start_block(block);
    }

    pub fn push(&mut self, pieces: &[Piece]) {
        let statement = Statement::new(pieces);
        if let Some(target) = statement.target {
            self.is_target[target.index()] = true;
        }
        put!(&mut self.text, "    ");
        let start = self.text.len();
        statement.write(self.storage, &mut self.text);
        (self.checker).check(self.node, &statement, &self.text[start..], self.storage);
        put!(&mut self.text, "\n");
    }

    /// Pushes `head`, and then each operand after a space.
    pub fn push_spaced(&mut self, head: &[Piece], operands: &[Piece]) {
        let mut pieces = Vec::with_capacity(head.len() + 2 * operands.len());
        pieces.extend(head);
        pieces.extend(operands.iter().flat_map(|it| [Piece::Text(" "), *it]));
        self.push(&pieces);
    }

    pub fn push_move(&mut self, copy: Move) {
        let exec = Piece::Exec(copy.exec);
        let (to, from) = (Piece::Destination(copy.to), Piece::Source(copy.from));
        match copy.is_lasting {
            true => self.push_spaced(&[Piece::Text("or")], &[exec, to, from, from]),
            false => self.push_spaced(&[Piece::Text("mov")], &[exec, to, from]),
        }
    }

    /// Copies a value, under the mask unless `to` is uniform.
    pub fn copy_value(&mut self, to: Place, from: Place) {
        let shape = self.storage.shape;
        let runs = match to.stride {
            0 => Exec::runs(1, 1, false),
            _ => Exec::runs(shape.simd, shape.most_lanes(), true),
        };
        for ((element, to), (_, from)) in to.movable_parts(shape).zip(from.movable_parts(shape)) {
            for exec in runs.clone() {
                let [to, from] = [to, from].map(|it| it.region(exec.first, element, shape));
                self.push_move(Move {
                    exec,
                    to,
                    from,
                    is_lasting: false,
                });
            }
        }
    }

    /// The first fault that the checker has found, once all statements are pushed.
    pub fn verdict(&self) -> Result<(), Fault> {
        self.checker.verdict()
    }

    pub fn finish(self, out: &mut String) {
        let (mut written, first) = (0, self.storage.earlier_blocks);
        for (block, start) in self.starts.iter().enumerate() {
            if self.is_target[block] {
                put!(
                    out,
                    &self.text[written..*start],
                    "block",
                    first + block as u32,
                    ":\n"
                );
                written = *start;
            }
        }
        put!(out, &self.text[written..]);
        self.storage.earlier_blocks += self.starts.len() as u32;
    }
}
