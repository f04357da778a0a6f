//! Function definitions: their parameters, blocks and local names.

use bumpalo::collections::Vec as ArenaVec;
use dagsel_diagnostics::Span;

use super::locals::Name;
use super::parser::Parser;
use crate::ast::{
    Block, Definition, Function, FunctionAttributes, Instruction, ItemId, LocalId, Opcode,
    Parameter,
};
use crate::lexer::Kind;
use crate::types::TypeId;
use crate::{Result, error};

impl<'a> Parser<'a> {
    /// Parses a `define`. An error in a function that can be skipped refuses only that function.
    pub(super) fn function_item(&mut self) -> Result<()> {
        let line = self.lexer.line();
        self.expect_word("define")?;
        let start = self.lexer.clone();
        let name = self.find_function_name()?;
        let id = self.define(&name, Definition::Function)?;
        self.lexer = start.clone();
        self.locals.clear();
        let function = self.function(id, line);
        if let Err(error) = &function {
            self.lexer = start;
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
            let (starts_line, token) = (self.lexer.starts_line(), self.advance());
            let closes = token.kind == Kind::Punctuation(b'}');
            open += i64::from(token.kind == Kind::Punctuation(b'{')) - i64::from(closes);
            if closes && self.at_line_end() && (open == 0 || starts_line) {
                return true;
            }
        }
        !self.at_end()
    }

    fn function(&mut self, id: ItemId, line: u32) -> Result<Function<'a>> {
        let prefix = self.prefix()?;
        self.unit.items[id.index()].linkage = prefix.linkage;
        let result = self.ty()?;
        let name = self.expect_kind(Kind::Global, "a function's name")?;
        self.expect(b'(')?;
        let parameters = self.list(b')', Self::parameter)?;
        let (mut sub_group_size, mut group_size) = (None, None);
        let (mut own, mut groups) = (FunctionAttributes::default(), Vec::new());
        while !self.eat(b'{') {
            let key = self.peek();
            if self.at_boundary() || key.kind == Kind::Local {
                return Err(self.expected("`{`"));
            }
            if let found @ Some(_) = self.for_linker(&key) {
                self.unit.items[id.index()].for_linker = found;
            }
            self.function_attribute(&key, &mut own)?;
            let node = || self.peek().text.parse().ok();
            match (key.kind, key.text) {
                (Kind::Hash, number) => groups.extend(number.parse::<u32>()),
                (Kind::Metadata, "intel_reqd_sub_group_size") => sub_group_size = node(),
                (Kind::Metadata, "reqd_work_group_size") => group_size = node(),
                (Kind::Metadata, _) => _ = self.lexer.eat_short_number("!"),
                _ => {}
            }
        }
        let mut blocks = bumpalo::vec![in self.arena; self.block()?];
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
            prefix,
            result,
            attributes: (own, groups),
            parameters,
            blocks: blocks.into_bump_slice(),
            local_count,
            sub_group_size,
            group_size,
            line,
            span,
        })
    }

    #[inline(always)]
    fn define_local(
        &mut self,
        name: Option<Name<'a>>,
        span: impl Fn(&Self) -> Span,
    ) -> Result<LocalId> {
        (self.locals.define(name)).ok_or_else(|| error("this name is defined twice", span(self)))
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        if self.at_word("...") {
            let message = "a function with a body cannot take a variable number of arguments";
            return Err(error(message, self.next_span()));
        }
        let start = self.lexer.start();
        let (ty, mut attributes) = self.argument_head()?;
        if ty == TypeId::METADATA {
            attributes = self.argument_attributes()?;
        }
        let token = Some(self.peek()).filter(|token| token.kind == Kind::Local);
        let name: &str = match &token {
            Some(token) if !token.is_quoted => token.text,
            Some(token) => (self.arena).alloc_str(&String::from_utf8_lossy(&token.unescaped())),
            None => self.arena.alloc_str(&self.locals.next_number.to_string()),
        };
        let (local, span) = (token.map(|it| self.take_name(&it)), self.span_from(start));
        let local = self.define_local(local, |_| span)?;
        Ok(Parameter {
            name,
            local,
            ty,
            attributes,
            span,
        })
    }

    fn block(&mut self) -> Result<Block<'a>> {
        let token = self.peek();
        let name = (token.kind == Kind::Label).then(|| self.take_name(&token));
        let label = self.define_local(name, |parser| parser.span_of(&token))?;
        let mut instructions = ArenaVec::with_capacity_in(16, self.arena);
        loop {
            // A debug record, such as `#dbg_value(...)`.
            while self.at(b'#') {
                self.advance();
                self.skip_group()?;
            }
            if !self.at(b'%')
                && !self.at_word("store")
                && (self.peek().kind == Kind::Label || self.at(b'}') || self.at_boundary())
            {
                return Err(self.expected("a terminator such as `br` or `ret`"));
            }
            let instruction = self.instruction()?;
            instructions.push(instruction);
            if let Opcode::Terminator(_) = instruction.operation.opcode {
                return Ok(Block {
                    label,
                    instructions: instructions.into_bump_slice(),
                });
            }
        }
    }

    fn instruction(&mut self) -> Result<&'a Instruction<'a>> {
        let (line, start) = (self.lexer.line(), self.lexer.start());
        let name = self.eat_local();
        if name.is_some() {
            self.expect(b'=')?;
        }
        let (operation, bucket) = self.instruction_operation()?;
        let instruction = self.arena.alloc(Instruction {
            result: None,
            operation,
            fpmath: None,
            line,
        });
        let span = |parser: &Self| parser.span_at(start);
        instruction.result = match (instruction.operation.ty, name) {
            (TypeId::VOID, None) => None,
            (TypeId::VOID, Some(_)) => {
                return Err(error("this instruction has no result to name", span(self)));
            }
            _ => Some(self.define_local(name, span)?),
        };
        while self.lexer.at_attachment() {
            let (kind, node) = match self.lexer.eat_attachment() {
                Some((kind, node)) => (kind, Some(node)),
                None => self.attachment()?,
            };
            match (kind, &mut instruction.operation.opcode) {
                (b"invariant.load", Opcode::Load(memory)) => memory.is_invariant = true,
                (
                    b"amdgpu.no.remote.memory" | b"amdgpu.no.fine.grained.memory",
                    Opcode::Atomic(_, memory),
                ) => memory.is_near = true,
                (b"fpmath", _) => instruction.fpmath = node.or(instruction.fpmath),
                _ => {}
            }
        }
        if let Some(bucket) = bucket {
            self.models.note(bucket, self.text.as_bytes(), instruction);
        }
        Ok(instruction)
    }

    /// The kind of an attachment, and the number of its node if it has one.
    #[cold]
    fn attachment(&mut self) -> Result<(&'a [u8], Option<u32>)> {
        self.advance();
        let kind = self.advance().text;
        let node = self.expect_kind(Kind::Metadata, "a metadata node")?.text;
        let node = node.parse().ok();
        if node.is_none() {
            self.skip_group()?;
        }
        Ok((kind.as_bytes(), node))
    }
}
