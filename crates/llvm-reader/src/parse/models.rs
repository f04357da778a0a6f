//! The earlier text that [`repeats`](super::repeats) compares new text with.

use dagsel_diagnostics::Span;
use memchr::memchr2;
use rustc_hash::FxHashMap;

use crate::ast::{Argument, Instruction, Opcode, Operand, Operation, Value};
use crate::types::TypeId;

pub const BUCKETS: usize = 64;
/// How many earlier operations one is compared with at most.
pub const WAYS: usize = 4;
/// Bounds the memory that a failed comparison wastes.
const MOST_OPERANDS: usize = 16;

pub struct Models<'a> {
    /// By the hash of their text up to the first local name. The newest of a bucket comes first.
    pub operations: [[Option<&'a Operation<'a>>; WAYS]; BUCKETS],
    /// The last vector, aggregate or expression of each type.
    pub constants: FxHashMap<TypeId, (Value<'a>, Span)>,
    /// By their text up to the name.
    pub arguments: FxHashMap<&'a [u8], (TypeId, Argument)>,
}

impl Default for Models<'_> {
    fn default() -> Self {
        Models {
            operations: [[None; WAYS]; BUCKETS],
            constants: FxHashMap::default(),
            arguments: FxHashMap::default(),
        }
    }
}

impl<'a> Models<'a> {
    /// Keeps an instruction of `text` as a model for later ones, if it can be one.
    pub fn note(&mut self, Bucket(bucket): Bucket, text: &[u8], instruction: &'a Instruction<'a>) {
        let operation = &instruction.operation;
        let is_reusable = match operation.opcode {
            // The span of a convention belongs to one call.
            Opcode::Call(_, call) => call.prefix.other_convention.is_none(),
            // A callee's name is no operand, so the syntax depends on the value here.
            Opcode::IndirectCall(_) | Opcode::Assembly(..) => false,
            // An attachment, which is not part of the operation's text, has changed this one.
            Opcode::Load(memory) => !memory.is_invariant,
            _ => true,
        };
        if is_reusable && is_model(text, operation.span, operation.operands) {
            let bucket = &mut self.operations[bucket];
            bucket.copy_within(..WAYS - 1, 1);
            bucket[0] = Some(operation);
        }
    }
}

/// Whether the text at `span` is one line, in which any operand can stand for each of `operands`.
pub fn is_model(text: &[u8], span: Span, operands: &[Operand]) -> bool {
    let is_free =
        |it: &Operand| it.ty != TypeId::METADATA && text[it.span.start as usize - 1] == b' ';
    // The offsets of a span saturate.
    span.end < u32::MAX
        && operands.len() <= MOST_OPERANDS
        && operands.iter().all(is_free)
        && memchr2(b'\n', b'\r', &text[span.range()]).is_none()
}

/// Where the models for an operation are kept.
#[derive(Clone, Copy)]
pub struct Bucket(pub usize);
