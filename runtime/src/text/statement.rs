//! The syntax of one line of a function's body. Names of values and blocks are resolved later.

use alloc::format;
use alloc::vec::Vec;

use super::lexer::{Kind, Parsed, Token, Tokens};
use super::literal;
use super::scope::Scope;
use crate::ir::{
    Access, Assembly, Consistency, Extension, Flags, NewNode, Op, OpClass, Prototype, Space, Type,
};

pub(super) struct Statement<'a> {
    pub result: Option<Token<'a>>,
    pub operation: Token<'a>,
    /// Its payload lacks the accesses, whose alignment may depend on the operands.
    pub node: NewNode,
    pub operands: Vec<Operand<'a>>,
    /// For a phi, the label of each operand.
    pub sources: Vec<Token<'a>>,
    /// Each with its alignment, if that is stated.
    pub accesses: Vec<(Access, Option<u64>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Value(Token<'a>),
    Constant(Option<Type>, Token<'a>),
    Label(Token<'a>),
}

pub(super) fn statement<'a>(
    tokens: &mut Tokens<'a>,
    scope: &mut Scope<'a>,
) -> Parsed<Statement<'a>> {
    let result = tokens.eat_kind(Kind::Value);
    if result.is_some() {
        tokens.expect("=")?;
    }
    let operation = tokens.expect_kind(Kind::Word, "an operation")?;
    let Some(&op) = scope.ops.get(operation.text).filter(|op| **op != Op::BB) else {
        return Err(operation.error(format!("there is no operation `{}`", operation.text)));
    };
    let mut node = NewNode::new(op, Type::VOID);
    if let Some(index) = op.declared_index() {
        node.effects = scope.declared[index].effects;
    }
    while let Some(flag) = Flags::from_name(tokens.peek().text)
        && op.class() != OpClass::Terminator
    {
        node.flags |= flag;
        tokens.take();
    }
    if result.is_some() {
        node.ty = tokens.ty()?;
    }
    let (mut callee, mut called) = (None, Prototype::PLAIN);
    match op {
        Op::CALL if tokens.eat("indirect") => called.is_indirect = true,
        Op::CALL if tokens.eat("asm") => called.assembly = Some(assembly(tokens)?),
        Op::CALL => callee = Some(tokens.expect_kind(Kind::Symbol, "a function")?.name()?),
        _ => node.payload = payload(tokens, scope, op)?,
    }

    let (mut operands, mut sources, mut accesses) = (Vec::new(), Vec::new(), Vec::new());
    if op.is_fence() && tokens.eat("[") {
        let parts = tokens.list("]", |tokens| {
            consistency(tokens, "an ordering, a scope or `fences`")
        })?;
        node.payload = parts
            .into_iter()
            .fold(0, |all, part| all | part.to_payload());
    }
    let mut more =
        tokens.peek().kind != Kind::LineEnd && (op != Op::CALL || tokens.peek().text != "[");
    while more {
        if op == Op::PHI {
            tokens.expect("[")?;
            sources.push(tokens.expect_kind(Kind::Word, "a label")?);
            tokens.expect(":")?;
        }
        operands.push(operand(tokens, op)?);
        if op == Op::PHI {
            tokens.expect("]")?;
        }
        more = tokens.eat(",");
    }
    if op == Op::CALL {
        let prototype = prototype(tokens, called)?;
        node.payload = scope.symbol(callee.unwrap_or_default(), prototype).0.into();
    }
    if op.accesses_memory() {
        accesses.push(access(tokens, op)?);
    }
    if matches!(op, Op::MEMCPY | Op::MEMMOVE) {
        accesses.push(access(tokens, op)?);
    }
    tokens.end_line()?;
    Ok(Statement {
        result,
        operation,
        node,
        operands,
        sources,
        accesses,
    })
}

fn payload<'a>(tokens: &mut Tokens<'a>, scope: &mut Scope<'a>, op: Op) -> Parsed<u64> {
    let is_numbered = matches!(op, Op::ARG | Op::FRAME_ADDRESS | Op::RESULT)
        || (op.class() == OpClass::Declared && tokens.peek().text == "#");
    Ok(match op {
        Op::GLOBAL_ADDRESS => scope
            .global(tokens.expect_kind(Kind::Symbol, "a global")?)?
            .0
            .into(),
        _ if is_numbered => tokens.expect("#").and_then(|()| tokens.number())?,
        _ => 0,
    })
}

/// What follows `asm`: `volatile "text" "constraints"`.
fn assembly(tokens: &mut Tokens) -> Parsed<Assembly> {
    let is_volatile = tokens.eat("volatile");
    let mut text = |what| Ok(tokens.expect_kind(Kind::Text, what)?.name()?.into_owned());
    Ok(Assembly {
        is_volatile,
        text: text("the assembly in quotes")?,
        constraints: text("the constraints in quotes")?,
    })
}

/// What may follow a call: `[signext 0, zeroext result, fixed 2, results i32 f32]`.
fn prototype(tokens: &mut Tokens, mut prototype: Prototype) -> Parsed<Prototype> {
    if !tokens.eat("[") {
        return Ok(prototype);
    }
    tokens.list("]", |tokens| {
        if tokens.eat("fixed") {
            prototype.fixed_arguments = Some(tokens.number()?);
        } else if tokens.eat("results") {
            while tokens.peek().kind == Kind::Word {
                prototype.results.push(tokens.ty()?);
            }
        } else {
            let wanted = "`signext`, `zeroext`, `fixed` or `results`";
            let op = tokens.read(wanted, Extension::op_named)?;
            match tokens.eat("result") {
                true => prototype.result_extension = Some(op),
                false => prototype.extensions.push((tokens.number()?, op)),
            }
        }
        Ok(())
    })?;
    Ok(prototype)
}

fn operand<'a>(tokens: &mut Tokens<'a>, op: Op) -> Parsed<Operand<'a>> {
    let is_number = |token: Token| token.kind == Kind::Word && literal::is_number(token.text);
    let token = tokens.take();
    Ok(match (token.kind, Type::from_name(token.text)) {
        (Kind::Value, _) => Operand::Value(token),
        (Kind::Word, Some(ty)) if is_number(tokens.peek()) => {
            Operand::Constant(Some(ty), tokens.take())
        }
        _ if is_number(token) => Operand::Constant(None, token),
        (Kind::Word, _) if op.class() == OpClass::Terminator => Operand::Label(token),
        _ => return Err(token.unexpected("a `%value` or a constant")),
    })
}

fn access(tokens: &mut Tokens, op: Op) -> Parsed<(Access, Option<u64>)> {
    if !tokens.eat("[") {
        return Err(tokens.peek().unexpected("an access such as `[global]`"));
    }
    let space: Space = tokens.space()?;
    let (mut access, mut align) = (Access::new(space, 1), None);
    while tokens.eat(",") {
        if tokens.eat("volatile") {
            access.volatile = true;
        } else if tokens.eat("atomic") {
            access.atomic = true;
        } else if let Some(bytes) = tokens.alignment()? {
            align = Some(bytes);
        } else {
            let wanted = "`align`, `volatile`, `atomic`, an ordering, a scope or `fences`";
            access.consistency = access.consistency | consistency(tokens, wanted)?;
            access.atomic |= op.class() != OpClass::Atomic;
        }
    }
    tokens.expect("]")?;
    Ok((access, align))
}

/// An ordering, a scope, or `fences` with its memories.
fn consistency(tokens: &mut Tokens, wanted: &str) -> Parsed<Consistency> {
    if !tokens.eat("fences") {
        let named =
            |name: &str| Consistency::ordering_named(name).or(Consistency::scope_named(name));
        return tokens.read(wanted, named);
    }
    let mut memories = Consistency::NO_MEMORY;
    if !tokens.eat("none") {
        while memories == Consistency::NO_MEMORY || tokens.peek().kind == Kind::Word {
            let wanted = "`global`, `local` or `image`";
            memories = tokens.read(wanted, |name: &str| memories.fencing_named(name))?;
        }
    }
    Ok(memories)
}
