//! Parses text by comparing it with earlier text. A file has few distinct operations and parameters
//! once their operands and names are left out, and one comparison covers many tokens.
//!
//! This rests on three properties of the grammar, which has one token of lookahead: how an operation
//! is parsed does not depend on the values of its operands, parsing the same text twice changes the
//! unit only once, and no operation goes on with a token that [`Parser::at_operation_end`] accepts.

use std::hash::BuildHasher;

use memchr::memchr2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::instruction::Form;
use super::parser::Parser;
use crate::Result;
use crate::ast::{Argument, Instruction, Opcode, Operation};
use crate::types::TypeId;

const BUCKETS: usize = 64;
/// How many earlier operations one is compared with at most.
const WAYS: usize = 4;
const LONGEST_HEAD: usize = 128;

pub struct Repeats<'a> {
    /// By the hash of their [head](Parser::head). The newest of a bucket comes first.
    operations: [[Option<&'a Operation<'a>>; WAYS]; BUCKETS],
    arguments: FxHashMap<&'a [u8], (TypeId, Argument)>,
}

impl Default for Repeats<'_> {
    fn default() -> Self {
        Repeats {
            operations: [[None; WAYS]; BUCKETS],
            arguments: FxHashMap::default(),
        }
    }
}

impl<'a> Repeats<'a> {
    /// Keeps an instruction of `text` as a model for later ones, if it can be one.
    pub fn note(&mut self, Bucket(bucket): Bucket, text: &[u8], instruction: &'a Instruction<'a>) {
        let operation = &instruction.operation;
        let is_reusable = match operation.opcode {
            // The span of a convention belongs to one call.
            Opcode::Call(_, call) => call.prefix.other_convention.is_none(),
            // A callee's name is no operand, so the syntax depends on the value here.
            Opcode::IndirectCall(_) => false,
            // An attachment, which is not part of the operation's text, has changed this one.
            Opcode::Load(memory) => !memory.is_invariant,
            _ => true,
        };
        if is_reusable
            && operation.span.end < u32::MAX
            && memchr2(b'\n', b'\r', &text[operation.span.range()]).is_none()
            && (operation.operands.iter())
                .all(|it| it.ty != TypeId::METADATA && text[it.span.start as usize - 1] == b' ')
        {
            let bucket = &mut self.operations[bucket];
            bucket.copy_within(..WAYS - 1, 1);
            bucket[0] = Some(operation);
        }
    }
}

/// Where the models for an operation are kept.
#[derive(Clone, Copy)]
pub struct Bucket(usize);

impl<'a> Parser<'a> {
    /// The text up to the next local name in this line.
    #[inline(always)]
    fn head(&self) -> &'a [u8] {
        let rest = self.lexer.rest();
        let near = &rest[..rest.len().min(LONGEST_HEAD)];
        &near[..memchr2(b'%', b'\n', near).unwrap_or(near.len())]
    }

    /// The operation of an instruction. Unless it repeats an earlier one, also gives its bucket.
    #[inline(always)]
    pub(super) fn instruction_operation(&mut self) -> Result<(Operation<'a>, Option<Bucket>)> {
        let bucket = FxBuildHasher.hash_one(self.head()) as usize % BUCKETS;
        let start = self.lexer.clone();
        for way in 0..WAYS {
            let Some(model) = self.repeats.operations[bucket][way] else {
                break;
            };
            if let Some(operation) = self.operation_like(model) {
                return Ok((operation, None));
            }
            self.lexer = start.clone();
        }
        Ok((self.operation(Form::Instruction)?, Some(Bucket(bucket))))
    }

    /// The next operation, if it is well-formed and its text differs from that of `model` only in
    /// the operands.
    #[inline(always)]
    fn operation_like(&mut self, model: &Operation<'a>) -> Option<Operation<'a>> {
        let (text, start) = (self.text.as_bytes(), self.lexer.start());
        let (mut here, mut there) = (start, model.span.start as usize);
        let operands = self
            .arena
            .alloc_slice_try_fill_with(model.operands.len(), |index| {
                let old = &model.operands[index];
                let between = &text[there..old.span.start as usize];
                self.lexer.eat_text(here, between).ok_or(())?;
                let operand = self.operand(old.ty).map_err(drop)?;
                (here, there) = (self.lexer.previous_end(), old.span.end as usize);
                Ok::<_, ()>(operand)
            });
        let operands = operands.ok()?;
        (self.lexer).eat_text(here, &text[there..model.span.end as usize])?;
        self.at_operation_end().then(|| Operation {
            operands,
            span: self.span_from(start),
            ..*model
        })
    }

    /// Whether the next token is one that usually follows an operation.
    #[inline(always)]
    fn at_operation_end(&self) -> bool {
        match self.lexer.first() {
            _ if !self.lexer.starts_line() => self.lexer.at_attachment(),
            Some(b'%' | b'}' | b'0'..=b'9') => true,
            _ => {
                self.at_word("store")
                    || self.at_word("br")
                    || self.at_word("ret")
                    || self.at_word("tail")
                    || self.at_word("call")
            }
        }
    }

    /// The type and the attributes before a parameter's name or an argument's value. The
    /// attributes of `metadata` are left unread.
    pub(super) fn argument_head(&mut self) -> Result<(TypeId, Argument)> {
        let (start, head) = (self.lexer.start(), self.head());
        let is_before_name = self.lexer.rest().get(head.len()) == Some(&b'%');
        if is_before_name && let Some(known) = self.repeats.arguments.get(head) {
            self.lexer.take(head.len() - 1);
            return Ok(*known);
        }
        let ty = self.ty()?;
        if ty == TypeId::METADATA {
            return Ok((ty, Argument::default()));
        }
        let parsed = (ty, self.argument_attributes()?);
        let end = start + head.len();
        if is_before_name && (self.lexer.previous_end() + 1, self.lexer.start()) == (end, end) {
            self.repeats.arguments.insert(head, parsed);
        }
        Ok(parsed)
    }
}
