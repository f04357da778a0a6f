//! Reads the items of a `.dag` file: the header, globals and function signatures.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::body;
use super::error::ParseError;
use super::lexer::{FUNCTION_KINDS, Kind, Parsed, Token, Tokens, VERSION};
use super::scope::Scope;
use crate::description::Operation;
use crate::ir::{
    Extension, FunctionKind, Global, GlobalId, GlobalKind, Inlining, LaunchBound, Linkage, Module,
    Op, Parameter, ParameterKind, Part, Relocation, Signature, Type, VerifyError, verify_module,
};

/// Reads and verifies a module. `declared` are the operations of a pattern file, if there is one.
pub fn parse(source: &str, declared: &[Operation]) -> Result<Module, ParseError> {
    let mut tokens = Tokens::new(source)?;
    let mut scope = Scope {
        declared,
        ..Scope::default()
    };
    let declared_ops = declared.iter().enumerate();
    let declared_ops = declared_ops.map(|(index, op)| (op.name.as_str(), Op::declared(index)));
    let generic_ops = Op::all_generic().filter_map(|op| Some((op.name()?, op)));
    scope.ops = (generic_ops.chain(declared_ops))
        .map(|(name, op)| (name.into(), op))
        .collect();
    for line in tokens.lines() {
        if let [keyword, name, ..] = line
            && (keyword.text, name.kind) == ("global", Kind::Symbol)
        {
            let id = GlobalId::new(scope.globals.len());
            if scope.globals.insert(name.name()?, id).is_some() {
                return Err(name.error(format!("`{}` is defined twice", name.text)));
            }
        }
    }

    if tokens.eat("dag") {
        let is_known = |text: &str| (text.parse() == Ok(VERSION)).then_some(());
        tokens.read(&format!("version {VERSION}"), is_known)?;
        tokens.end_line()?;
    }
    while tokens.eat_kind(Kind::FileEnd).is_none() {
        let keyword = tokens.take();
        if keyword.text == "global" {
            let global = global(&mut tokens, &scope)?;
            scope.module.globals.push(global);
            continue;
        }
        if keyword.text == "null" {
            let space = tokens.space()?;
            let null = tokens.read("an address", |text: &str| text.parse().ok())?;
            scope.module.nulls.push((space, null));
            tokens.end_line()?;
            continue;
        }
        let kind = FUNCTION_KINDS.iter().find(|kind| kind.1 == keyword.text);
        let wanted = "`global`, `function`, `kernel` or a shader stage";
        let (kind, _) = kind.ok_or_else(|| keyword.unexpected(wanted))?;
        let signature = signature(&mut tokens, *kind)?;
        let function = body::function(&mut tokens, &mut scope, signature, keyword)?;
        scope.module.functions.push(function);
    }
    verify_module(&scope.module).map_err(|error| locate(&tokens, error))?;
    Ok(scope.module)
}

/// Puts a verifier's error at the start of its line, or of its global.
fn locate(tokens: &Tokens, error: VerifyError) -> ParseError {
    let is_place = |line: &&[Token]| match line {
        [keyword, name, ..] if error.line == 0 => {
            (keyword.text, name.kind) == ("global", Kind::Symbol)
                && name.name().is_ok_and(|name| name == error.owner)
        }
        _ => line.first().is_some_and(|first| first.line == error.line),
    };
    let line = tokens.lines().find(is_place);
    line.map_or(tokens.peek(), |line| line[0])
        .error(error.message)
}

fn global<'a>(tokens: &mut Tokens<'a>, scope: &Scope<'a>) -> Parsed<Global> {
    let name = tokens.expect_kind(Kind::Symbol, "the global's `@name`")?;
    let space = tokens.space()?;
    tokens.expect("size")?;
    let mut global = Global {
        name: name.name()?.into_owned(),
        space,
        size: tokens.number()?,
        align: tokens.alignment()?.unwrap_or(1),
        kind: named(tokens, &GlobalKind::NAMED),
        linkage: named(tokens, &Linkage::NAMED),
        ..Global::default()
    };
    tokens.end_line()?;
    loop {
        if tokens.eat("data") {
            while let Some(word) = tokens.eat_kind(Kind::Word) {
                for start in (0..word.text.len()).step_by(2) {
                    let digits = word.text.get(start..start + 2);
                    let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
                    let wanted = "two hexadecimal digits for each byte";
                    (global.data).push(byte.ok_or_else(|| word.unexpected(wanted))?);
                }
            }
        } else if tokens.eat("relocation") {
            let Part { offset, ty } = part(tokens)?;
            let target = scope.global(tokens.expect_kind(Kind::Symbol, "a global")?)?;
            let offset = offset.into();
            global.relocations.push(Relocation { offset, ty, target });
        } else {
            return Ok(global);
        }
        tokens.end_line()?;
    }
}

fn signature(tokens: &mut Tokens, kind: FunctionKind) -> Parsed<Signature> {
    let name = tokens.expect_kind(Kind::Symbol, "the function's `@name`")?;
    tokens.expect("(")?;
    let parameters = tokens.list(")", parameter)?;
    let mut results = Vec::new();
    while tokens.eat(if results.is_empty() { "->" } else { "," }) {
        results.push(tokens.ty()?);
    }
    let result_extension = extension(tokens, results.first().copied());
    let mut simd = None;
    if tokens.eat("simd") {
        let width = |text: &str| text.parse().ok().filter(|it| Signature::is_simd_width(*it));
        simd = Some(tokens.read("a power of two up to 64", width)?);
    }
    let (is_non_uniform, mut bounds) = (tokens.eat("non_uniform"), BTreeMap::new());
    while let Some((bound, _)) = LaunchBound::NAMED.iter().find(|it| tokens.eat(it.1)) {
        tokens.expect("(")?;
        bounds.insert(*bound, tokens.list(")", Tokens::number)?);
    }
    Ok(Signature {
        simd,
        result_extension,
        is_non_uniform,
        bounds,
        inlining: named(tokens, &Inlining::NAMED),
        linkage: named(tokens, &Linkage::NAMED),
        name: name.name()?.into_owned(),
        kind,
        parameters,
        results,
        line: name.line,
    })
}

/// The value whose name is the next word, or else the default.
fn named<T: Copy + Default>(tokens: &mut Tokens, values: &[(T, &str)]) -> T {
    let found = values.iter().find(|(_, name)| tokens.eat(name));
    found.map(|(value, _)| *value).unwrap_or_default()
}

fn parameter(tokens: &mut Tokens) -> Parsed<Parameter> {
    let mut name = Cow::default();
    if let Some(token) = tokens.eat_kind(Kind::Value) {
        name = token.name()?;
        tokens.expect(":")?;
    }
    let parts = match tokens.eat("{") {
        true => tokens.list("}", part)?,
        false => alloc::vec![Part {
            offset: 0,
            ty: tokens.ty()?
        }],
    };
    let first = parts.first().map_or(Type::VOID, |part| part.ty);
    let mut parameter = Parameter::new(name.into_owned(), ParameterKind::Value, first);
    parameter.extension = extension(tokens, Some(first));
    if tokens.eat("pointer") {
        parameter.kind = ParameterKind::Pointer(tokens.space()?);
        if tokens.eat("aligned") {
            parameter.pointee_align = Some(tokens.number()?);
        }
    } else if tokens.eat("byval") {
        parameter.kind = ParameterKind::Indirect(tokens.space()?);
    }
    if parts.len() > 1 || tokens.peek().text == "size" {
        tokens.expect("size")?;
        parameter.size = tokens.number()?;
    }
    let place = tokens.peek();
    if let Some(align) = tokens.alignment()? {
        parameter.align =
            (align.try_into()).map_err(|_| place.error("the alignment is too large"))?;
    }
    Ok(Parameter { parts, ..parameter })
}

/// `zeroext` or `signext` after the type `ty`, and then the narrow type if that is another.
fn extension(tokens: &mut Tokens, ty: Option<Type>) -> Option<Extension> {
    let (op, ty) = (Extension::op_named(tokens.peek().text)?, ty?);
    tokens.take();
    let stated = Type::from_name(tokens.peek().text).inspect(|_| _ = tokens.take());
    Some(Extension {
        op,
        from: stated.unwrap_or(ty),
    })
}

/// `OFFSET: TYPE`
fn part(tokens: &mut Tokens) -> Parsed<Part> {
    let offset = tokens.number()?;
    tokens.expect(":")?;
    Ok(Part {
        offset,
        ty: tokens.ty()?,
    })
}
