//! The nested scopes of a template, and what a name in them can stand for.

use dagsel_runtime::template::{MAX_DEPTH, NamedOperand, Piece};

use super::line::Line;
use super::writer::Fallible;
use crate::print::fact::Fact;

/// What names stand for, from the innermost list outwards.
#[derive(Clone, Copy)]
pub struct Scope<'s, 'a> {
    pub item: Item<'s>,
    pub line: Option<&'s Line<'s, 'a>>,
    pub outer: Option<&'s Scope<'s, 'a>>,
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub enum Item<'s> {
    Fact(&'s Fact<'s>),
    /// Like a record, but it costs no allocation.
    Named(&'s [(&'s str, Fact<'s>)]),
    /// A field of the line that holds a virtual register, and the name of its class.
    Register(usize, Option<&'s str>),
    Operand(NamedOperand),
    /// The style with which one template has named another.
    Style(&'s str),
}

impl<'s> Item<'s> {
    fn get<'a>(self, name: &str) -> Option<Found<'s, 'a>> {
        match self {
            Item::Fact(fact) if name == "it" => Some(Found::Fact(fact)),
            Item::Fact(fact) => fact.get(name).map(Found::Fact),
            Item::Named(facts) => {
                (facts.iter().find(|it| it.0 == name)).map(|it| Found::Fact(&it.1))
            }
            Item::Register(field, _) if name == "number" => Some(Found::RegisterNumber(field)),
            Item::Register(_, class) if name == "class" => Some(Found::Computed(class.into())),
            Item::Operand(operand) if name == "it" => Some(Found::Operand(operand)),
            Item::Style(style) if name == "style" => Some(Found::Text(style)),
            _ => None,
        }
    }
}

/// What a placeholder names.
pub enum Found<'s, 'a> {
    Fact(&'s Fact<'s>),
    Computed(Fact<'s>),
    Text(&'s str),
    /// That of the virtual register in a field.
    RegisterNumber(usize),
    Operand(NamedOperand),
    /// Some fields of the line. With the flag, each form counts as one.
    Operands(std::ops::Range<usize>, bool),
    Template(&'s [Piece<'a>]),
    First,
    Lines,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn with(&'s self, item: Item<'s>) -> Fallible<Scope<'s, 'a>> {
        if self.depth > 4 * MAX_DEPTH {
            return Err("templates use each other without end".into());
        }
        Ok(Scope {
            item,
            line: self.line,
            outer: Some(self),
            depth: self.depth + 1,
        })
    }

    pub fn find(&'s self, name: &str) -> Option<Found<'s, 'a>> {
        let mut scope = self;
        loop {
            if let Some(found) = scope.item.get(name) {
                if scope.line.is_none() {
                    self.mark_unique();
                }
                return Some(found);
            }
            scope = scope.outer?;
        }
    }

    /// See [`Line::mark_unique`].
    pub fn mark_unique(&self) {
        self.line.inspect(|it| it.mark_unique());
    }

    pub fn index(&'s self, name: &str) -> Fallible<usize> {
        match self.find(name) {
            Some(Found::Fact(&Fact::Number(number))) => Ok(number as usize),
            _ => Err("only the template of a block can name `lines`".into()),
        }
    }

    pub fn line(&self) -> Fallible<&'s Line<'s, 'a>> {
        self.line
            .ok_or_else(|| "only the template of an instruction can name its operands".into())
    }
}
