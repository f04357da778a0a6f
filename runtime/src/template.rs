//! The template language, in which a pattern file says how its code is written as text.
//!
//! `docs/templates.md` describes it. This module takes a template apart and lists the names that
//! it can use. The generator checks templates with it, and the printers fill them in.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::description::{Description, FieldKind, FormId, InstructionId};

/// The field of an instruction that has its MIR, unless a `Syntax` names another.
pub const MIR_FIELD: &str = "MirFormat";

/// How deep placeholders may nest, and templates use each other.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Placeholder(Placeholder<'a>),
}

/// `{name}`, `{name:style}` or `{name style}`, and what may follow either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    pub name: &'a str,
    /// Empty if there is none.
    pub style: &'a str,
    pub action: Action<'a>,
    /// The operand that it names, in an instruction's template.
    pub operand: Option<NamedOperand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action<'a> {
    Write,
    /// `{name?yes|no}` asks whether the value is neither zero nor empty, and `{name=text?yes|no}`
    /// whether it is written as `text`.
    Choose {
        equals: Option<&'a str>,
        yes: Vec<Piece<'a>>,
        no: Vec<Piece<'a>>,
    },
    /// `{list*body|separator}`
    Repeat {
        body: Vec<Piece<'a>>,
        separator: Vec<Piece<'a>>,
    },
}

/// Positions are those of [`Description::fields`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedOperand {
    Field(usize),
    /// An input of a form, whose outputs start at this field.
    Form(usize, FormId),
}

/// The pieces of a template, or what is wrong with it.
pub fn parse(template: &str) -> Result<Vec<Piece<'_>>, String> {
    Parser { template, at: 0 }.pieces(0)
}

/// Like [`parse`], for a template that can name the operands of an instruction. `{style x}` is
/// another way to write `{x:style}` for a form that has a spelling of that style.
pub fn parse_for<'a>(
    template: &'a str,
    description: &Description,
    id: InstructionId,
) -> Result<Vec<Piece<'a>>, String> {
    let mut pieces = parse(template)?;
    let spellings = &description.machine.spellings;
    visit_mut(&mut pieces, &mut |it| {
        it.operand = operand(description, id, it.name);
        if it.operand.is_none()
            && let found @ Some(NamedOperand::Form(_, form)) = operand(description, id, it.style)
            && (spellings.iter()).any(|known| known.form == form && known.style == it.name)
        {
            (it.name, it.style, it.operand) = (it.style, it.name, found);
        }
    });
    Ok(pieces)
}

/// The operand of this name. The output `f` of a form `x` is `x_f`.
pub fn operand(description: &Description, id: InstructionId, name: &str) -> Option<NamedOperand> {
    let (instruction, mut position) = (&description[id], 0);
    for field in instruction.outputs.iter().chain(&instruction.inputs) {
        let outputs = description.spread(field);
        match (name.strip_prefix(&field.name), field.kind) {
            (Some(""), FieldKind::Form(form)) => return Some(NamedOperand::Form(position, form)),
            (Some(""), _) => return Some(NamedOperand::Field(position)),
            (Some(rest), FieldKind::Form(_))
                if let Some(index) =
                    (outputs.iter()).position(|it| rest.strip_prefix('_') == Some(&it.name)) =>
            {
                return Some(NamedOperand::Field(position + index));
            }
            _ => position += outputs.len(),
        }
    }
    None
}

/// Calls `each` on every placeholder, nested ones included.
pub fn visit_mut<'a>(pieces: &mut [Piece<'a>], each: &mut impl FnMut(&mut Placeholder<'a>)) {
    for piece in pieces {
        let Piece::Placeholder(placeholder) = piece else {
            continue;
        };
        each(placeholder);
        if let Action::Choose { yes: a, no: b, .. }
        | Action::Repeat {
            body: a,
            separator: b,
        } = &mut placeholder.action
        {
            visit_mut(a, each);
            visit_mut(b, each);
        }
    }
}

struct Parser<'a> {
    template: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// Within a placeholder, it stops at `|` and at `}`.
    fn pieces(&mut self, depth: usize) -> Result<Vec<Piece<'a>>, String> {
        let mut pieces = Vec::with_capacity(8);
        loop {
            let text = self.until(|c| c == b'{' || (depth > 0 && matches!(c, b'|' | b'}')));
            if !text.is_empty() {
                pieces.push(Piece::Text(text));
            }
            if !self.eat(b'{') {
                return Ok(pieces);
            }
            pieces.push(self.placeholder(depth + 1)?);
        }
    }

    fn placeholder(&mut self, depth: usize) -> Result<Piece<'a>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("placeholders nest more than {MAX_DEPTH} deep"));
        }
        let start = self.at;
        if let [b'{' | b'}' | b'|', b'}', ..] = self.template.as_bytes()[start..] {
            self.at += 2;
            return Ok(Piece::Text(&self.template[start..=start]));
        }
        let ends_head = |c| matches!(c, b'?' | b'*' | b'=' | b'{' | b'}');
        let name = self.until(|c| matches!(c, b':' | b' ') || ends_head(c));
        let has_style = self.eat(b':') || self.eat(b' ');
        let style = if has_style { self.until(ends_head) } else { "" };
        let head = &self.template[start..self.at];
        let equals = self
            .eat(b'=')
            .then(|| self.until(|c| matches!(c, b'?' | b'}')));
        let action = if self.eat(b'?') {
            let (yes, no) = self.arms(depth)?;
            Action::Choose { equals, yes, no }
        } else if equals.is_some() {
            return Err(format!("`{{{head}=` needs a `?` after its text"));
        } else if self.eat(b'*') {
            let (body, separator) = self.arms(depth)?;
            Action::Repeat { body, separator }
        } else {
            Action::Write
        };
        if name.is_empty() {
            return Err("a placeholder starts with a name; `{{}` writes a brace".into());
        }
        if !self.eat(b'}') {
            return Err(format!("`{{{head}` is never closed"));
        }
        Ok(Piece::Placeholder(Placeholder {
            name,
            style,
            action,
            operand: None,
        }))
    }

    fn arms(&mut self, depth: usize) -> Result<(Vec<Piece<'a>>, Vec<Piece<'a>>), String> {
        let first = self.pieces(depth)?;
        match self.eat(b'|') {
            true => Ok((first, self.pieces(depth)?)),
            false => Ok((first, Vec::new())),
        }
    }

    fn until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.template[self.at..];
        let length = rest.bytes().position(ends).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, symbol: u8) -> bool {
        let is_next = self.template.as_bytes().get(self.at) == Some(&symbol);
        self.at += usize::from(is_next);
        is_next
    }
}

/// The templates that every syntax has, unless a printer in Rust writes it.
pub const TEMPLATES: &[&str] = &[
    "File",
    "Global",
    "Function",
    "Frame",
    "Block",
    "Linkage",
    "Convention",
    "Attributes",
    "Triple",
    "Line",
    "Operands",
    "Copy",
    "Phi",
    "Argument",
    "Return",
    "Branch",
    "BranchIf",
    "Unreachable",
    "Virtual",
    "Definition",
    "Physical",
    "Label",
    "Symbol",
    "Slot",
];

/// The values that templates can name, each in the scopes that `docs/templates.md` gives.
#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "it", "style",
    "target", "cpu", "globals", "externals", "functions",
    "name", "kind", "linkage", "space", "address_space", "size", "align", "data",
    "bytes", "zeros", "symbol", "addend",
    "function_number", "convention", "parameters", "address", "local_size", "frame_start", "frame_size",
    "slots", "incoming", "number", "is_incoming", "has_calls", "live_ins", "register", "copy", "jump_tables",
    "entries", "registers", "class", "blocks", "block_number", "successors", "lines",
    "mnemonic", "format", "results", "operands", "fields", "implicit", "is_def", "callee",
    "access", "bits", "is_invariant", "is_misaligned",
    "initializer", "arguments", "returns", "returns_size", "offset", "register_count", "call", "bounds", "values",
    "memory", "is_volatile", "ordering", "scope", "implicit_args", "is_pointer", "total",
    "pointee_align", "text", "clobbers_memory", "constraints", "is_fixed", "is_early", "value",
];

/// Whether a value can be written in this style: one word, or steps such as `hex`, `+1` or `/4`.
pub fn is_style(style: &str) -> bool {
    const ALONE: &str = "def float padded identifier lower upper llvm yaml asm escaped decimal";
    let is_step =
        |word| ["unsigned", "hex", "log2"].contains(&word) || arithmetic(word, 0).is_some();
    ALONE.split(' ').any(|it| it == style) || style.split_whitespace().all(is_step)
}

/// The result of a step such as `+1`, `-8`, `x2` or `/4`.
pub fn arithmetic(step: &str, number: i128) -> Option<i128> {
    let (operator, operand) = step.split_at_checked(1)?;
    let operand: i128 = operand.parse::<u32>().ok()?.into();
    match operator {
        "+" => number.checked_add(operand),
        "-" => number.checked_sub(operand),
        "x" => number.checked_mul(operand),
        "/" => number.checked_div(operand),
        _ => None,
    }
}
