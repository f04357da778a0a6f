//! Instructions and constant expressions, each with the type of its result.

use bumpalo::collections::Vec as ArenaVec;
use dagsel_diagnostics::Span;
use dagsel_runtime::ir::Op;

use super::parser::Parser;
use crate::ast::{Argument, Assembly, Call, Opcode, Operand, Operation, Value};
use crate::lexer::Kind;
use crate::types::{Shape, TypeId};
use crate::{Error, Result, error};

/// A constant expression has its operands in brackets, and a type before each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Instruction,
    Constant,
}

/// An opcode, the type of the result, and the operands.
pub type Parsed<'a> = (Opcode<'a>, TypeId, &'a [Operand<'a>]);

/// The instructions that can also be constant expressions, grouped by their syntax.
enum Pure {
    Binary(Op),
    Negate,
    IntegerCompare,
    FloatCompare,
    Cast(Opcode<'static>),
    Select,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    GetElementPtr,
}

pub fn is_pure_opcode(word: &str) -> bool {
    pure_opcode(word).is_some()
}

#[inline(always)]
fn pure_opcode(word: &str) -> Option<Pure> {
    let convert = |op| Pure::Cast(Opcode::Plain(op));
    Some(match word {
        "add" => Pure::Binary(Op::ADD),
        "sub" => Pure::Binary(Op::SUB),
        "mul" => Pure::Binary(Op::MUL),
        "sdiv" => Pure::Binary(Op::SDIV),
        "udiv" => Pure::Binary(Op::UDIV),
        "srem" => Pure::Binary(Op::SREM),
        "urem" => Pure::Binary(Op::UREM),
        "and" => Pure::Binary(Op::AND),
        "or" => Pure::Binary(Op::OR),
        "xor" => Pure::Binary(Op::XOR),
        "shl" => Pure::Binary(Op::SHL),
        "lshr" => Pure::Binary(Op::SRL),
        "ashr" => Pure::Binary(Op::SRA),
        "fadd" => Pure::Binary(Op::FADD),
        "fsub" => Pure::Binary(Op::FSUB),
        "fmul" => Pure::Binary(Op::FMUL),
        "fdiv" => Pure::Binary(Op::FDIV),
        "frem" => Pure::Binary(Op::FREM),
        "fneg" => Pure::Negate,
        "icmp" => Pure::IntegerCompare,
        "fcmp" => Pure::FloatCompare,
        "trunc" => convert(Op::TRUNC),
        "zext" => convert(Op::ZEXT),
        "sext" => convert(Op::SEXT),
        "fptrunc" => convert(Op::FPROUND),
        "fpext" => convert(Op::FPEXTEND),
        "fptosi" => convert(Op::FP_TO_SINT),
        "fptoui" => convert(Op::FP_TO_UINT),
        "sitofp" => convert(Op::SINT_TO_FP),
        "uitofp" => convert(Op::UINT_TO_FP),
        "ptrtoint" | "ptrtoaddr" | "inttoptr" | "addrspacecast" => Pure::Cast(Opcode::PointerCast),
        "bitcast" => Pure::Cast(Opcode::BitCast),
        "select" => Pure::Select,
        "extractelement" => Pure::ExtractElement,
        "insertelement" => Pure::InsertElement,
        "shufflevector" => Pure::ShuffleVector,
        "getelementptr" => Pure::GetElementPtr,
        _ => return None,
    })
}

fn integer_predicate(word: &str) -> Option<Opcode<'static>> {
    Some(Opcode::Plain(match word {
        "eq" => Op::SETEQ,
        "ne" => Op::SETNE,
        "slt" => Op::SETLT,
        "sle" => Op::SETLE,
        "sgt" => Op::SETGT,
        "sge" => Op::SETGE,
        _ => unsigned_or_unordered(word)?,
    }))
}

fn float_predicate(word: &str) -> Option<Opcode<'static>> {
    Some(Opcode::Plain(match word {
        "oeq" => Op::SETOEQ,
        "one" => Op::SETONE,
        "olt" => Op::SETOLT,
        "ole" => Op::SETOLE,
        "ogt" => Op::SETOGT,
        "oge" => Op::SETOGE,
        "ord" => Op::SETO,
        "uno" => Op::SETUO,
        "ueq" => Op::SETUEQ,
        "une" => Op::SETUNE,
        "true" | "false" => return Some(Opcode::Always(word == "true")),
        _ => unsigned_or_unordered(word)?,
    }))
}

fn unsigned_or_unordered(word: &str) -> Option<Op> {
    match word {
        "ult" => Some(Op::SETULT),
        "ule" => Some(Op::SETULE),
        "ugt" => Some(Op::SETUGT),
        "uge" => Some(Op::SETUGE),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn operation(&mut self, form: Form) -> Result<Operation<'a>> {
        let start = self.lexer.start();
        let is_must_tail = self.eat_word("musttail");
        _ = is_must_tail || self.eat_word("tail") || self.eat_word("notail");
        let (name_start, name) = (self.lexer.start(), self.word());
        if name.is_empty() {
            return Err(self.expected("an instruction"));
        }
        self.lexer.take(name.len());
        let flags = self.flags()?;
        let (opcode, ty, operands) = match (pure_opcode(name), name) {
            (Some(pure), _) => self.pure(pure, form)?,
            (_, "call") => self.call(is_must_tail)?,
            (_, "load") => self.load()?,
            (_, "store") => self.store()?,
            (_, "alloca") => self.alloca()?,
            (_, "atomicrmw") => self.read_modify_write()?,
            (_, "cmpxchg") => self.compare_exchange()?,
            (_, "fence") => self.fence()?,
            (_, "phi") => self.phi()?,
            (_, "freeze") => {
                let operands = self.typed_operands(1)?;
                (Opcode::Freeze, operands[0].ty, operands)
            }
            (_, "extractvalue") => self.member_access(1)?,
            (_, "insertvalue") => self.member_access(2)?,
            (_, word @ ("br" | "switch" | "ret" | "unreachable")) => self.terminator(word)?,
            (_, word) => {
                let message = format!("`{word:.40}` is not a supported instruction");
                return Err(error(
                    message,
                    Span::new(self.file, name_start..name_start + name.len()),
                ));
            }
        };
        if name == "addrspacecast"
            && let Some(space) = self.unit.types.address_space(ty)
        {
            self.unit.cast_targets.insert(space);
        }
        Ok(Operation {
            opcode,
            flags,
            ty,
            operands,
            span: self.span_from(start),
        })
    }

    /// `count` typed operands with commas between them.
    pub(super) fn typed_operands(&mut self, count: usize) -> Result<&'a [Operand<'a>]> {
        let operands = self.arena.alloc_slice_try_fill_with(count, |index| {
            if index > 0 {
                self.expect(b',')?;
            }
            self.typed_operand()
        });
        Ok(operands?)
    }

    pub(super) fn wrong_type(&self, operand: &Operand, wanted: &str) -> Error {
        let found = self.unit.types.show(operand.ty);
        error(
            format!("expected {wanted}, found a value of type `{found}`"),
            operand.span,
        )
    }

    pub(super) fn require_type(&self, operand: &Operand, ty: TypeId) -> Result<()> {
        if operand.ty == ty {
            return Ok(());
        }
        Err(self.wrong_type(operand, &format!("`{}`", self.unit.types.show(ty))))
    }

    fn pure(&mut self, pure: Pure, form: Form) -> Result<Parsed<'a>> {
        let predicate = match pure {
            Pure::IntegerCompare => integer_predicate(self.word()),
            Pure::FloatCompare => float_predicate(self.word()),
            _ => None,
        };
        if predicate.is_some() {
            self.advance();
        }
        if form == Form::Constant {
            self.expect(b'(')?;
        }
        let parsed = match pure {
            Pure::Binary(op) => {
                let operands = self.pair(form)?;
                (Opcode::Plain(op), operands[0].ty, operands)
            }
            Pure::Negate => {
                let operands = self.typed_operands(1)?;
                (Opcode::Plain(Op::FNEG), operands[0].ty, operands)
            }
            Pure::IntegerCompare | Pure::FloatCompare => {
                let opcode = predicate.ok_or_else(|| self.expected("a comparison's predicate"))?;
                let operands = self.pair(form)?;
                (
                    opcode,
                    self.unit.types.shaped_like(operands[0].ty, TypeId::I1),
                    operands,
                )
            }
            Pure::Cast(opcode) => {
                let operands = self.typed_operands(1)?;
                self.expect_word("to")?;
                (opcode, self.ty()?, operands)
            }
            Pure::Select => {
                let operands = self.typed_operands(3)?;
                self.require_type(&operands[2], operands[1].ty)?;
                (Opcode::Select, operands[1].ty, operands)
            }
            Pure::ExtractElement => {
                let operands = self.typed_operands(2)?;
                (
                    Opcode::ExtractElement,
                    self.element_type(&operands[0])?,
                    operands,
                )
            }
            Pure::InsertElement => {
                let operands = self.typed_operands(3)?;
                self.require_type(&operands[1], self.element_type(&operands[0])?)?;
                (Opcode::InsertElement, operands[0].ty, operands)
            }
            Pure::ShuffleVector => {
                let operands = self.typed_operands(3)?;
                let element = self.element_type(&operands[0])?;
                self.require_type(&operands[1], operands[0].ty)?;
                self.element_type(&operands[2])?;
                let ty = self.unit.types.shaped_like(operands[2].ty, element);
                (Opcode::ShuffleVector, ty, operands)
            }
            Pure::GetElementPtr => self.element_pointer()?,
        };
        if form == Form::Constant {
            self.expect(b')')?;
        }
        Ok(parsed)
    }

    /// Two operands of one type.
    fn pair(&mut self, form: Form) -> Result<&'a [Operand<'a>]> {
        let left = self.typed_operand()?;
        self.expect(b',')?;
        let right = match form {
            Form::Instruction => self.operand(left.ty)?,
            Form::Constant => self.typed_operand()?,
        };
        self.require_type(&right, left.ty)?;
        Ok(self.arena.alloc([left, right]))
    }

    fn element_type(&self, vector: &Operand) -> Result<TypeId> {
        let shape = self.unit.types.vector(vector.ty);
        shape
            .map(|(_, element)| element)
            .ok_or_else(|| self.wrong_type(vector, "a vector"))
    }

    /// The operands and indices of `extractvalue`, which has one operand, or of `insertvalue`.
    fn member_access(&mut self, operand_count: usize) -> Result<Parsed<'a>> {
        let operands = self.typed_operands(operand_count)?;
        let (mut indices, mut ty) = (ArenaVec::new_in(self.arena), operands[0].ty);
        self.expect(b',')?;
        while indices.is_empty() || self.eat(b',') {
            let (span, index) = (self.next_span(), self.number()?);
            let types = &self.unit.types;
            ty = types
                .member(ty, index)
                .filter(|_| types.is_aggregate(ty))
                .ok_or_else(|| {
                    error(format!("`{}` has no member {index}", types.show(ty)), span)
                })?;
            indices.push(index);
        }
        let indices = indices.into_bump_slice();
        let Some(inserted) = operands.get(1) else {
            return Ok((Opcode::ExtractValue(indices), ty, operands));
        };
        self.require_type(inserted, ty)?;
        Ok((Opcode::InsertValue(indices), operands[0].ty, operands))
    }

    fn phi(&mut self) -> Result<Parsed<'a>> {
        let ty = self.ty()?;
        let mut operands = ArenaVec::with_capacity_in(4, self.arena);
        let mut has_more = self.at(b'[');
        while has_more {
            self.expect(b'[')?;
            operands.push(self.operand(ty)?);
            self.expect(b',')?;
            operands.push(self.operand(TypeId::LABEL)?);
            self.expect(b']')?;
            has_more = self.eat(b',');
        }
        Ok((Opcode::Phi, ty, operands.into_bump_slice()))
    }

    fn terminator(&mut self, word: &str) -> Result<Parsed<'a>> {
        let (op, operands) = match word {
            "br" if self.at_word("label") => (Op::BR, self.typed_operands(1)?),
            "br" => (Op::BRCOND, self.typed_operands(3)?),
            "ret" if self.eat_word("void") => (Op::RET, &[][..]),
            "ret" => (Op::RET, self.typed_operands(1)?),
            "switch" => {
                let mut operands = ArenaVec::new_in(self.arena);
                operands.extend(self.typed_operands(2)?);
                self.expect(b'[')?;
                while !self.eat(b']') {
                    operands.extend(self.typed_operands(2)?);
                }
                (Op::SWITCH, operands.into_bump_slice())
            }
            _ => (Op::UNREACHABLE, &[][..]),
        };
        Ok((Opcode::Terminator(op), TypeId::VOID, operands))
    }

    fn call(&mut self, is_must_tail: bool) -> Result<Parsed<'a>> {
        let prefix = self.prefix()?;
        self.fixed_parameters = None;
        let ty = self.ty()?;
        let (name, fixed_arguments) = (self.peek(), self.fixed_parameters);
        let mut operands = ArenaVec::with_capacity_in(4, self.arena);
        let mut assembly = None;
        match name.kind {
            Kind::Global => self.take(&name),
            _ if self.eat_word("asm") => assembly = Some(self.assembly()?),
            _ => {
                let pointer = self.unit.types.intern(Shape::Pointer(prefix.address_space));
                operands.push(self.operand(pointer)?)
            }
        }
        self.expect(b'(')?;
        let arguments = self.list(b')', |parser| {
            let (operand, argument) = parser.argument()?;
            operands.push(operand);
            Ok(argument)
        })?;
        let operands = operands.into_bump_slice();
        // Function attributes and operand bundles.
        while !self.lexer.starts_line() && (self.at(b'#') || self.at_call_attribute()) {
            self.skip_attribute(&self.peek())?;
        }
        if self.at(b'[') {
            if name.text != "llvm.assume" {
                return Err(error("operand bundles are not supported", self.next_span()));
            }
            self.skip_group()?;
        }
        let call = self.arena.alloc(Call {
            prefix,
            arguments,
            fixed_arguments,
            is_must_tail,
        });
        if let Some(assembly) = assembly {
            return Ok((Opcode::Assembly(assembly, call), ty, operands));
        }
        if name.kind != Kind::Global {
            return Ok((Opcode::IndirectCall(call), ty, operands));
        }
        let callee = self.item_id(&name);
        self.unit.items[callee.index()].is_called = true;
        Ok((Opcode::Call(callee, call), ty, operands))
    }

    /// What follows `asm`.
    fn assembly(&mut self) -> Result<&'a Assembly<'a>> {
        let is_volatile = self.eat_word("sideeffect");
        if let word @ ("alignstack" | "inteldialect" | "unwind") = self.word() {
            let message = format!("inline assembly with `{word}` is not supported");
            return Err(error(message, self.next_span()));
        }
        let text = self.text()?;
        self.expect(b',')?;
        Ok(self.arena.alloc(Assembly {
            is_volatile,
            text,
            constraints: self.text()?,
        }))
    }

    fn text(&mut self) -> Result<&'a str> {
        let token = self.expect_kind(Kind::String, "a string")?;
        str::from_utf8(self.unescaped(&token))
            .map_err(|_| error("this string is not UTF-8", self.span_of(&token)))
    }

    /// Whether the next token is an attribute of a call, and not an instruction on the same line.
    fn at_call_attribute(&self) -> bool {
        let is_statement = matches!(
            self.word(),
            "br" | "switch" | "ret" | "unreachable" | "store" | "fence" | "call" | "tail"
        );
        self.attribute().is_some() && !is_statement
    }

    fn argument(&mut self) -> Result<(Operand<'a>, Argument)> {
        let (ty, attributes) = self.argument_head()?;
        if ty != TypeId::METADATA {
            return Ok((self.operand(ty)?, attributes));
        }
        let start = self.lexer.start();
        while !self.at(b',') && !self.at(b')') {
            self.skip_group()?;
        }
        let (value, span) = (Value::Unsupported, self.span_from(start));
        Ok((Operand { ty, value, span }, attributes))
    }

    fn element_pointer(&mut self) -> Result<Parsed<'a>> {
        let pointee = self.ty()?;
        self.expect(b',')?;
        let base = self.typed_operand()?;
        let space = self.unit.types.address_space(base.ty);
        let space = space.ok_or_else(|| self.wrong_type(&base, "a pointer"))?;
        let mut ty = base.ty;
        let mut operands = ArenaVec::with_capacity_in(2, self.arena);
        operands.push(base);
        while self.eat(b',') {
            self.eat_word("inrange");
            let index = self.typed_operand()?;
            if self.unit.types.vector(index.ty).is_some() {
                let pointer = self.unit.types.intern(Shape::Pointer(space));
                ty = self.unit.types.shaped_like(index.ty, pointer);
            }
            operands.push(index);
        }
        Ok((
            Opcode::GetElementPtr(pointee),
            ty,
            operands.into_bump_slice(),
        ))
    }
}
