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
use rustc_hash::FxBuildHasher;

use super::instruction::Form;
use super::locals::Name;
use super::models::{BUCKETS, Bucket, WAYS, is_model};
use super::parser::Parser;
use crate::Result;
use crate::ast::{Argument, Operand, Operation, Value};
use crate::lexer::split_number;
use crate::types::TypeId;

const LONGEST_HEAD: usize = 128;

/// The operands within a constant that ends in a bracket.
fn members<'a>(constant: Value<'a>) -> Option<&'a [Operand<'a>]> {
    match constant {
        Value::Splat(lane) => Some(std::slice::from_ref(lane)),
        Value::Elements(elements) => Some(elements),
        Value::Expression(operation) => Some(operation.operands),
        _ => None,
    }
}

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
            let Some(model) = self.models.operations[bucket][way] else {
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
        if let Some(&(model, span)) = self.models.constants.get(&ty)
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
            self.models.constants.insert(ty, (value, span));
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
        if is_before_name && let Some(known) = self.models.arguments.get(head) {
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
            self.models.arguments.insert(head, parsed);
        }
        Ok(parsed)
    }
}
