//! What the placeholders of an instruction's `Format` mean in vISA.
//!
//! A format is parsed, and its names are looked up, when its instruction is first printed.

use std::cell::OnceCell;

use dagsel_runtime::description::{Description, Instruction, InstructionId};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::template::{self, Action, Piece, Placeholder};

use super::fields::{Index, Name, Scope};
use super::region::Element;

/// Which lanes a group of statements is for, and how many at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// All that are active, so many at a time at most. One, if the result is uniform.
    Natural(u32),
    /// The same, even if the result is uniform.
    Wide(u32),
    /// Like `Natural`, but a uniform result takes `least` lanes, since the message has no fewer.
    Message {
        least: u32,
        most: u32,
    },
    /// All, the waiting ones too.
    Unmasked,
    Scalar,
    /// The lower half of all lanes, then the lower half of those, down to one.
    Halves,
}

/// How a placeholder shows the thing that it names.
#[derive(Debug)]
pub enum Style<'a> {
    /// A number, a flag, a block or a variable that the printer provides.
    Plain,
    Hex,
    /// Text for when it is not zero, and for when it is.
    Choice(&'a str, &'a str),
    Region(Element, Selection<'a>),
    /// The payload of a message, with or without the `.0` that the older ones want.
    Payload {
        element: Element,
        is_raw: bool,
    },
    /// A variable with all lanes in a row.
    All(Element),
    /// A variable that starts with the first lane.
    First(Element),
}

#[derive(Debug)]
pub enum Selection<'a> {
    Whole,
    /// A byte or a word of a dword, a dword of a qword, or a component of a vector.
    Part(Index<'a>),
    /// One lane, for all.
    Lane(Index<'a>),
    /// One lane of each four, for those four.
    InQuad(Index<'a>),
    /// The lanes just after those of the statement.
    Upper,
}

#[derive(Debug)]
pub enum Token<'a> {
    Text(&'a str),
    Exec(Width),
    Operand(Box<Name<'a>>, Style<'a>),
}

/// Statements that are repeated together until they have covered all lanes.
pub struct Group<'a> {
    pub statements: Vec<Vec<Token<'a>>>,
    pub width: Width,
    /// Whether it names general registers, of which a statement can span only two.
    pub uses_registers: bool,
}

pub struct Format<'a> {
    pub declared: &'a Instruction,
    /// For each field, its value unless the instruction stores one.
    pub defaults: Vec<Option<Operand>>,
    pub groups: Result<Vec<Group<'a>>, String>,
    pub indexes_arguments: bool,
    /// Whether a statement before the last one names a result.
    pub names_result_early: bool,
}

/// The formats of a target's instructions.
pub struct Formats<'a> {
    description: &'a Description,
    parsed: Vec<OnceCell<Box<Format<'a>>>>,
}

impl<'a> Formats<'a> {
    pub fn new(description: &'a Description) -> Self {
        let parsed = (0..description.instructions.len()).map(|_| OnceCell::new());
        Formats {
            description,
            parsed: parsed.collect(),
        }
    }

    pub fn get(&self, id: InstructionId) -> &Format<'a> {
        self.parsed[id.index()].get_or_init(|| Format::new(self.description, id).into())
    }
}

impl<'a> Format<'a> {
    fn new(description: &'a Description, id: InstructionId) -> Self {
        let declared = &description[id];
        let scope = Scope::new(description, declared);
        let groups = declared.format.split("; ").map(|text| group(text, &scope));
        let groups: Result<Vec<_>, _> = groups.collect();
        let statements = groups.iter().flatten().flat_map(|it| &it.statements);
        let names_result_early = (statements.rev().skip(1).flatten())
            .any(|it| matches!(it, Token::Operand(name, _) if name.is_output));
        Format {
            declared,
            defaults: description.fields(id).map(|it| it.default).collect(),
            groups,
            indexes_arguments: declared.format.contains("{arguments}"),
            names_result_early,
        }
    }
}

fn group<'a>(text: &'a str, scope: &Scope<'a>) -> Result<Group<'a>, String> {
    let statements = text.split(" + ").map(|text| statement(text, scope));
    let statements: Vec<_> = statements.collect::<Result<_, _>>()?;
    let tokens = || statements.iter().flatten();
    let width = tokens().find_map(|token| match token {
        Token::Exec(width) => Some(*width),
        _ => None,
    });
    let uses_registers = tokens().any(|it| {
        matches!(
            it,
            Token::Operand(_, Style::Region(..) | Style::Payload { .. })
        )
    });
    Ok(Group {
        statements,
        width: width.unwrap_or(Width::Scalar),
        uses_registers,
    })
}

fn statement<'a>(text: &'a str, scope: &Scope<'a>) -> Result<Vec<Token<'a>>, String> {
    let token = |piece| match piece {
        Piece::Text(text) => Ok(Token::Text(text)),
        Piece::Placeholder(it) => placeholder(&it, scope)
            .ok_or_else(|| format!("`{{{}:{}}}` means nothing in vISA", it.name, it.style)),
    };
    template::parse(text)?.into_iter().map(token).collect()
}

fn placeholder<'a>(placeholder: &Placeholder<'a>, scope: &Scope<'a>) -> Option<Token<'a>> {
    let text = |pieces: &[Piece<'a>]| match *pieces {
        [] => Some(""),
        [Piece::Text(text)] => Some(text),
        _ => None,
    };
    let operand = |name, style| Token::Operand(scope.name(name).into(), style);
    Some(
        match (placeholder.name, placeholder.style, &placeholder.action) {
            ("exec", width, Action::Write) => Token::Exec(match width {
                "" => Width::Natural(u32::MAX),
                "wide" => Width::Wide(u32::MAX),
                "wide 8" => Width::Wide(8),
                "only 8" => Width::Message { least: 8, most: 8 },
                "from 8" => Width::Message {
                    least: 8,
                    most: u32::MAX,
                },
                "from 16" => Width::Message {
                    least: 16,
                    most: u32::MAX,
                },
                "unmasked" => Width::Unmasked,
                "scalar" => Width::Scalar,
                "halves" => Width::Halves,
                "8" => Width::Natural(8),
                "16" => Width::Natural(16),
                _ => return None,
            }),
            (name, "", Action::Write) => operand(name, Style::Plain),
            (name, how, Action::Write) => operand(name, style(how, scope)?),
            (
                name,
                "",
                Action::Choose {
                    equals: None,
                    yes,
                    no,
                },
            ) => operand(name, Style::Choice(text(yes)?, text(no)?)),
            _ => return None,
        },
    )
}

fn style<'a>(text: &'a str, scope: &Scope<'a>) -> Option<Style<'a>> {
    let region = |element, selection| Some(Style::Region(Element::named(element)?, selection));
    match text.split_once(' ') {
        Some((kind @ ("raw" | "whole"), element)) => Some(Style::Payload {
            element: Element::named(element)?,
            is_raw: kind == "raw",
        }),
        Some(("all", element)) => Element::named(element).map(Style::All),
        Some(("first", element)) => Element::named(element).map(Style::First),
        Some((element, "upper")) => region(element, Selection::Upper),
        Some((element, rest)) => region(
            element,
            Selection::InQuad(scope.index(rest.strip_prefix("quad@")?)),
        ),
        None if text == "hex" => Some(Style::Hex),
        None => match (text.split_once('.'), text.split_once('@')) {
            (Some((element, part)), _) => region(element, Selection::Part(scope.index(part))),
            (_, Some((element, lane))) => region(element, Selection::Lane(scope.index(lane))),
            _ => region(text, Selection::Whole),
        },
    }
}
