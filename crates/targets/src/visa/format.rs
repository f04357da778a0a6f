//! What the placeholders of an instruction's `Format` mean in vISA.

use dagsel_runtime::template::{self, Action, Piece, Placeholder};

use super::region::Element;

/// Which lanes a group of statements is for, and how many at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// All that are active, so many at a time at most. One, if the result is uniform.
    Natural(u32),
    /// The same, even if the result is uniform.
    Wide(u32),
    /// All, the waiting ones too.
    Unmasked,
    Scalar,
    /// The lower half of all lanes, then the lower half of those, down to one.
    Halves,
}

/// How a placeholder shows the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The numbers here are digits, or the names of fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection<'a> {
    Whole,
    /// A byte or a word of a dword, a dword of a qword, or a component of a vector.
    Part(&'a str),
    /// One lane, for all.
    Lane(&'a str),
    /// One lane of each four, for those four.
    InQuad(&'a str),
    /// The lanes just after those of the statement.
    Upper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Text(&'a str),
    Exec(Width),
    Operand(&'a str, Style<'a>),
}

/// Statements that are repeated together until they have covered all lanes.
pub type Group<'a> = Vec<Vec<Token<'a>>>;

pub fn parse(format: &str) -> Result<Vec<Group<'_>>, String> {
    let groups = format.split("; ");
    groups
        .map(|group| group.split(" + ").map(statement).collect())
        .collect()
}

fn statement(text: &str) -> Result<Vec<Token<'_>>, String> {
    let token = |piece| match piece {
        Piece::Text(text) => Ok(Token::Text(text)),
        Piece::Placeholder(it) => placeholder(&it)
            .ok_or_else(|| format!("`{{{}:{}}}` means nothing in vISA", it.name, it.style)),
    };
    template::parse(text)?.into_iter().map(token).collect()
}

fn placeholder<'a>(placeholder: &Placeholder<'a>) -> Option<Token<'a>> {
    let text = |pieces: &[Piece<'a>]| match *pieces {
        [] => Some(""),
        [Piece::Text(text)] => Some(text),
        _ => None,
    };
    Some(
        match (placeholder.name, placeholder.style, &placeholder.action) {
            ("exec", width, Action::Write) => Token::Exec(match width {
                "" => Width::Natural(u32::MAX),
                "wide" => Width::Wide(u32::MAX),
                "wide 8" => Width::Wide(8),
                "unmasked" => Width::Unmasked,
                "scalar" => Width::Scalar,
                "halves" => Width::Halves,
                "8" => Width::Natural(8),
                "16" => Width::Natural(16),
                _ => return None,
            }),
            (name, "", Action::Write) => Token::Operand(name, Style::Plain),
            (name, how, Action::Write) => Token::Operand(name, style(how)?),
            (
                name,
                "",
                Action::Choose {
                    equals: None,
                    yes,
                    no,
                },
            ) => Token::Operand(name, Style::Choice(text(yes)?, text(no)?)),
            _ => return None,
        },
    )
}

fn style(text: &str) -> Option<Style<'_>> {
    let region = |element, selection| Some(Style::Region(Element::named(element)?, selection));
    match text.split_once(' ') {
        Some((kind @ ("raw" | "whole"), element)) => Some(Style::Payload {
            element: Element::named(element)?,
            is_raw: kind == "raw",
        }),
        Some(("all", element)) => Element::named(element).map(Style::All),
        Some(("first", element)) => Element::named(element).map(Style::First),
        Some((element, "upper")) => region(element, Selection::Upper),
        Some((element, rest)) => region(element, Selection::InQuad(rest.strip_prefix("quad@")?)),
        None if text == "hex" => Some(Style::Hex),
        None => match (text.split_once('.'), text.split_once('@')) {
            (Some((element, part)), _) => region(element, Selection::Part(part)),
            (_, Some((element, lane))) => region(element, Selection::Lane(lane)),
            _ => region(text, Selection::Whole),
        },
    }
}
