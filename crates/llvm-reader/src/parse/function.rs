//! Function definitions: their parameters, blocks and local names.

use std::borrow::Cow;

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

use super::Parser;
use super::instruction::Form;
use crate::ast::{
    Argument, Block, Definition, Function, FunctionAttributes, Instruction, LocalId, Opcode,
    Parameter,
};
use crate::lexer::{Kind, Token};
use crate::types::TypeId;
use crate::{Result, error};

/// Room for so many names spares a small function all growth.
const USUAL_LENGTH: usize = 48;
/// Names that are numbers below this are looked up in a list, without hashing.
const LISTED_NUMBERS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl<'a> Name<'a> {
    #[inline(always)]
    fn of(token: &Token<'a>) -> Name<'a> {
        match token.text.parse() {
            Ok(number) if !token.is_quoted => Name::Number(number),
            _ => Name::Text(token.unescaped()),
        }
    }
}

/// The `%names` of the function that is being parsed.
#[derive(Debug, Default)]
pub struct Locals<'a> {
    ids: FxHashMap<Name<'a>, LocalId>,
    numbered: Vec<Option<LocalId>>,
    is_defined: Vec<bool>,
    /// The number that the next value or block without a name gets.
    next_number: u32,
}

impl<'a> Locals<'a> {
    /// Starts the next function.
    fn clear(&mut self) {
        self.ids = FxHashMap::default();
        self.numbered.clear();
        self.is_defined.clear();
        self.next_number = 0;
    }

    #[inline(always)]
    pub fn id(&mut self, token: &Token<'a>) -> LocalId {
        self.intern(Name::of(token))
    }

    #[inline(always)]
    fn intern(&mut self, name: Name<'a>) -> LocalId {
        let Name::Number(number @ ..LISTED_NUMBERS) = name else {
            return self.intern_by_hash(name);
        };
        if self.numbered.len() <= number as usize {
            self.numbered.resize(number as usize + USUAL_LENGTH, None);
        }
        *self.numbered[number as usize].get_or_insert_with(|| new_id(&mut self.is_defined))
    }

    #[inline(never)]
    fn intern_by_hash(&mut self, name: Name<'a>) -> LocalId {
        *(self.ids.entry(name)).or_insert_with(|| new_id(&mut self.is_defined))
    }

    fn define(&mut self, token: Option<&Token<'a>>, span: Span) -> Result<LocalId> {
        let name = token.map_or(Name::Number(self.next_number), Name::of);
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        let id = self.intern(name);
        if std::mem::replace(&mut self.is_defined[id.index()], true) {
            return Err(error("this name is defined twice", span));
        }
        Ok(id)
    }
}

fn new_id(is_defined: &mut Vec<bool>) -> LocalId {
    is_defined.push(false);
    LocalId::new(is_defined.len() - 1)
}

impl<'a> Parser<'a> {
    /// A `define`. If it cannot be read but has an end, the error is its alone.
    pub(super) fn function_item(&mut self) -> Result<()> {
        let line = self.advance().line;
        let start = (self.lexer.clone(), self.token);
        let name = self.find_function_name()?;
        let id = self.define(&name, Definition::Function)?;
        (self.lexer, self.token) = start.clone();
        self.locals.clear();
        let function = self.function(line);
        if let Err(error) = &function {
            (self.lexer, self.token) = start;
            if !self.skip_function() {
                return Err(error.clone());
            }
        }
        self.unit.functions.push((id, function));
        Ok(())
    }

    /// Skips a function whose braces may not match. False if the file ends first.
    fn skip_function(&mut self) -> bool {
        let mut open = 0i64;
        while !self.at_boundary() {
            let token = self.advance();
            let closes = token.kind == Kind::Punctuation(b'}');
            open += i64::from(token.kind == Kind::Punctuation(b'{')) - i64::from(closes);
            if closes && self.at_line_end() && (open == 0 || token.starts_line) {
                return true;
            }
        }
        self.token.kind != Kind::End
    }

    fn function(&mut self, line: u32) -> Result<Function> {
        let (kind, result_extension) = self.convention()?;
        let result = self.ty()?;
        let name = self.expect_kind(Kind::Global, "a function's name")?;
        self.expect(b'(')?;
        let parameters = self.list(b')', Self::parameter)?;
        let (mut sub_group_size, mut own, mut groups) =
            (None, FunctionAttributes::default(), Vec::new());
        while !self.eat(b'{') {
            if self.at_boundary() || self.token.kind == Kind::Local {
                return Err(self.expected("`{`"));
            }
            let skipped = self.token;
            self.function_attribute(&mut own)?;
            if skipped.kind == Kind::Hash {
                groups.extend(skipped.text.parse::<u32>());
            }
            if (skipped.kind, skipped.text) == (Kind::Metadata, "intel_reqd_sub_group_size") {
                sub_group_size = self.token.text.parse().ok();
            }
        }
        let mut blocks = vec![self.block()?];
        while !self.eat(b'}') {
            if self.at_boundary() {
                return Err(self.expected("`}`"));
            } else if self.eat_word("uselistorder") {
                self.skip_line()?;
            } else {
                blocks.push(self.block()?);
            }
        }
        let local_count = self.locals.is_defined.len();
        let span = self.span_of(&name);
        Ok(Function {
            kind,
            result,
            result_extension,
            attributes: (own, groups),
            parameters,
            blocks,
            local_count,
            sub_group_size,
            line,
            span,
        })
    }

    #[inline(always)]
    fn optional(&mut self, kind: Kind) -> Option<Token<'a>> {
        (self.token.kind == kind).then(|| self.advance())
    }

    fn parameter(&mut self) -> Result<Parameter> {
        if self.word() == "..." {
            let message = "a function with a body cannot take a variable number of arguments";
            return Err(error(message, self.span_of(&self.token)));
        }
        let start = self.token.start;
        let ty = self.ty()?;
        let Argument {
            by_value,
            extension,
            ..
        } = self.argument_attributes()?;
        let token = self.optional(Kind::Local);
        let name = match &token {
            Some(token) => String::from_utf8_lossy(&token.unescaped()).into_owned(),
            None => self.locals.next_number.to_string(),
        };
        let span = self.span_from(start);
        let local = self.locals.define(token.as_ref(), span)?;
        Ok(Parameter {
            name,
            local,
            ty,
            by_value,
            extension,
            span,
        })
    }

    fn block(&mut self) -> Result<Block> {
        let span = self.span_of(&self.token);
        let name = self.optional(Kind::Label);
        let label = self.locals.define(name.as_ref(), span)?;
        let mut instructions = Vec::new();
        loop {
            // A debug record, such as `#dbg_value(...)`.
            while self.optional(Kind::Hash).is_some() {
                self.skip_group()?;
            }
            if self.token.kind == Kind::Label || self.at(b'}') || self.at_boundary() {
                return Err(self.expected("a terminator such as `br` or `ret`"));
            }
            let instruction = self.instruction()?;
            let is_last = matches!(instruction.operation.opcode, Opcode::Terminator(_));
            instructions.push(instruction);
            if is_last {
                return Ok(Block {
                    label,
                    instructions,
                });
            }
        }
    }

    fn instruction(&mut self) -> Result<Instruction> {
        let (line, span) = (self.token.line, self.span_of(&self.token));
        let name = self.optional(Kind::Local);
        if name.is_some() {
            self.expect(b'=')?;
        }
        let operation = self.operation(Form::Instruction)?;
        let result = match (operation.ty, name) {
            (TypeId::VOID, None) => None,
            (TypeId::VOID, Some(_)) => {
                return Err(error("this instruction has no result to name", span));
            }
            _ => Some(self.locals.define(name.as_ref(), span)?),
        };
        let mut fpmath = None;
        while self.optional(Kind::AttachmentComma).is_some() {
            let kind = self.advance().text;
            let node = self.expect_kind(Kind::Metadata, "a metadata node")?.text;
            match node.parse() {
                Ok(number) if kind == "fpmath" => fpmath = Some(number),
                Ok(_) => {}
                Err(_) => self.skip_group()?,
            }
        }
        Ok(Instruction {
            result,
            operation,
            fpmath,
            line,
        })
    }
}
