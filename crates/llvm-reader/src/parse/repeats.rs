//! Parses text by comparing it with earlier text. A file has few distinct operations, constants and
//! parameters once their operands and names are left out, and one comparison covers many tokens.
//!
//! The result is always that of the grammar, which takes over at any difference or error. That
//! rests on three properties of the grammar:
//!
//! - The syntax of an operation or a constant does not depend on the values of its operands.
//! - Parsing the same text again does not change the unit.
//! - No operation goes on with a token that [`Parser::at_operation_end`] accepts.

use std::hash::BuildHasher;

use dagsel_diagnostics::Span;
use memchr::memchr2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::instruction::Form;
use super::locals::Name;
use super::parser::Parser;
use crate::Result;
use crate::ast::{Argument, Instruction, Opcode, Operand, Operation, Value};
use crate::lexer::split_number;
use crate::types::TypeId;

const BUCKETS: usize = 64;
/// How many earlier operations one is compared with at most.
const WAYS: usize = 4;
const LONGEST_HEAD: usize = 128;
/// Bounds the memory that a failed comparison wastes.
const MOST_OPERANDS: usize = 16;

pub struct Repeats<'a> {
    /// By the hash of their [head](Parser::head). The newest of a bucket comes first.
    operations: [[Option<&'a Operation<'a>>; WAYS]; BUCKETS],
    /// The last vector, aggregate or expression of each type.
    constants: FxHashMap<TypeId, (Value<'a>, Span)>,
    /// By their head.
    arguments: FxHashMap<&'a [u8], (TypeId, Argument)>,
}

impl Default for Repeats<'_> {
    fn default() -> Self {
        Repeats {
            operations: [[None; WAYS]; BUCKETS],
            constants: FxHashMap::default(),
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
        if is_reusable && is_model(text, operation.span, operation.operands) {
            let bucket = &mut self.operations[bucket];
            bucket.copy_within(..WAYS - 1, 1);
            bucket[0] = Some(operation);
        }
    }
}

/// Whether the text at `span` is one line, in which any operand can stand for each of `operands`.
fn is_model(text: &[u8], span: Span, operands: &[Operand]) -> bool {
    let is_free =
        |it: &Operand| it.ty != TypeId::METADATA && text[it.span.start as usize - 1] == b' ';
    // The offsets of a span saturate.
    span.end < u32::MAX
        && operands.len() <= MOST_OPERANDS
        && operands.iter().all(is_free)
        && memchr2(b'\n', b'\r', &text[span.range()]).is_none()
}

/// The operands within a constant that ends in a bracket.
fn members<'a>(constant: Value<'a>) -> Option<&'a [Operand<'a>]> {
    match constant {
        Value::Splat(lane) => Some(std::slice::from_ref(lane)),
        Value::Elements(elements) => Some(elements),
        Value::Expression(operation) => Some(operation.operands),
        _ => None,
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
        let (start, lexer) = (self.lexer.start(), self.lexer.clone());
        for way in 0..WAYS {
            let Some(model) = self.repeats.operations[bucket][way] else {
                break;
            };
            if let Some(operands) = self.operands_like(model.span, model.operands)
                && self.at_operation_end()
            {
                let span = self.span_from(start);
                return Ok((
                    Operation {
                        operands,
                        span,
                        ..*model
                    },
                    None,
                ));
            }
            self.lexer = lexer.clone();
        }
        Ok((self.operation(Form::Instruction)?, Some(Bucket(bucket))))
    }

    /// A constant that is no number, and that lies within no other.
    pub(super) fn outer_constant(&mut self, ty: TypeId) -> Result<Value<'a>> {
        let (start, lexer) = (self.lexer.start(), self.lexer.clone());
        if let Some(&(model, span)) = self.repeats.constants.get(&ty)
            && self.text.as_bytes().get(span.start as usize) == lexer.rest().first()
            && let Some(old) = members(model)
            && let Some(operands) = self.nested(|parser| Ok(parser.operands_like(span, old)))?
        {
            return Ok(match model {
                Value::Expression(model) => {
                    let span = self.span_from(start);
                    Value::Expression(self.arena.alloc(Operation {
                        operands,
                        span,
                        ..*model
                    }))
                }
                Value::Splat(_) => Value::Splat(&operands[0]),
                _ => Value::Elements(operands),
            });
        }
        self.lexer = lexer;
        let value = self.nested(|parser| parser.constant(ty))?;
        let span = self.span_from(start);
        if members(value).is_some_and(|it| is_model(self.text.as_bytes(), span, it)) {
            self.repeats.constants.insert(ty, (value, span));
        }
        Ok(value)
    }

    /// The operands in the next text, if they are well-formed and it differs from the text at
    /// `model` only in those.
    #[inline(always)]
    fn operands_like(&mut self, model: Span, old: &[Operand]) -> Option<&'a [Operand<'a>]> {
        let text = self.text.as_bytes();
        let (mut rest, mut there) = (self.lexer.rest(), model.start as usize);
        let operands = self.arena.alloc_slice_try_fill_with(old.len(), |index| {
            let Operand { ty, span, .. } = old[index];
            rest = rest
                .strip_prefix(&text[there..span.start as usize])
                .ok_or(())?;
            there = span.end as usize;
            let Some((number, after)) = rest.strip_prefix(b"%").and_then(split_number) else {
                self.lexer.resume(rest);
                let operand = self.operand(ty).map_err(drop);
                rest = self.lexer.after_previous();
                return operand;
            };
            let value = Value::Local(self.locals.intern(Name::Number(number)));
            let span = Span::new(
                self.file,
                self.lexer.offset_of(rest)..self.lexer.offset_of(after),
            );
            rest = after;
            Ok(Operand { ty, value, span })
        });
        let operands = operands.ok()?;
        rest = rest.strip_prefix(&text[there..model.end as usize])?;
        // An operand that the grammar has read may have left the lexer past the end of the line.
        if self.lexer.previous_end() != self.lexer.offset_of(rest) {
            self.lexer.resume(rest);
        }
        Some(operands)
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
