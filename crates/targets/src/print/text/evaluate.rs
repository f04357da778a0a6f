//! Evaluates a template: its text, conditions and repetitions.

use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;
use dagsel_runtime::template::{Action, NamedOperand, Piece, Placeholder};

use super::scope::{Found, Item, Scope};
use super::writer::{Fallible, Writer};
use crate::print::fact::Fact;
use crate::print::styles;

/// A template may fill in so many others while it writes no instruction.
const MOST_STEPS: usize = 1 << 26;

const MOST_ZEROS: i128 = 1 << 26;

const LIST_NEEDS_BODY: &str = "a list is written as `{list*body|separator}`";

impl<'a> Writer<'a> {
    pub fn pieces(
        &self,
        pieces: &[Piece<'a>],
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        for piece in pieces {
            match piece {
                Piece::Text(text) => *out += text,
                // Most placeholders write a field, which needs no search.
                Piece::Placeholder(it)
                    if let (Some(NamedOperand::Field(field)), Action::Write) =
                        (it.operand, &it.action) =>
                {
                    self.operand(field, scope.line()?.field_type(field), it.style, scope, out)?
                }
                Piece::Placeholder(placeholder) => self.placeholder(placeholder, scope, out)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn placeholder(
        &self,
        placeholder: &Placeholder<'a>,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        let (found, style) = (self.find(placeholder, scope)?, placeholder.style);
        match &placeholder.action {
            Action::Write => self.value(&found, style, scope, out),
            Action::Choose { equals, yes, no } => {
                let holds = match (&found, equals) {
                    (Found::Fact(fact), None) => fact.is_true(),
                    (Found::Computed(fact), None) => fact.is_true(),
                    (Found::RegisterNumber(field), None) => {
                        scope.line()?.register_number(*field) != 0
                    }
                    (Found::Operand(NamedOperand::Field(field)), None) => {
                        scope.line()?.operands[*field] != Operand::Immediate(0)
                    }
                    (Found::Operands(range, _), None) => !range.is_empty(),
                    _ => {
                        let start = out.len();
                        self.value(&found, style, scope, out)?;
                        let holds = equals.map_or(out.len() > start, |text| out[start..] == *text);
                        out.truncate(start);
                        scope
                            .line
                            .inspect(|it| it.remove_holes(start, equals.is_some()));
                        holds
                    }
                };
                self.pieces(if holds { yes } else { no }, scope, out)
            }
            Action::Repeat { body, separator } => {
                let mut is_first = true;
                let mut write = |item: Item| {
                    if !std::mem::take(&mut is_first) {
                        self.pieces(separator, scope, out)?;
                    }
                    self.pieces(body, &scope.with(item)?, out)
                };
                let number;
                let fact = match &found {
                    Found::Operands(range, has_forms) => {
                        let mut operands = self.operands(scope.line()?, range.clone(), *has_forms);
                        return operands.try_for_each(|it| write(Item::Operand(it)));
                    }
                    Found::Fact(fact) => fact,
                    Found::Computed(fact) => fact,
                    Found::RegisterNumber(field) => {
                        number = scope.line()?.register_number(*field).into();
                        &number
                    }
                    _ => return Err(format!("`{}` is not a list", placeholder.name)),
                };
                match fact {
                    Fact::List(items) => items.iter().try_for_each(|it| write(Item::Fact(it))),
                    Fact::Absent => Ok(()),
                    only => write(Item::Fact(only)),
                }
            }
        }
    }

    fn value(
        &self,
        found: &Found<'_, 'a>,
        style: &str,
        scope: &Scope<'_, 'a>,
        out: &mut String,
    ) -> Fallible {
        match found {
            Found::Operand(NamedOperand::Field(field)) => {
                let ty = scope.line()?.field_type(*field);
                self.operand(*field, ty, style, scope, out)
            }
            Found::Operand(NamedOperand::Form(first, form)) => {
                self.form(*first, *form, style, scope, out)
            }
            Found::RegisterNumber(field) => {
                let line = scope.line()?;
                if !style.is_empty() {
                    return write_fact(&line.register_number(*field).into(), style, out);
                }
                line.write_hole(*field, Type::I32, out);
                Ok(())
            }
            Found::Template(pieces) => {
                self.steps.set(self.steps.get() + 1);
                if self.steps.get() > MOST_STEPS {
                    return Err("templates use each other too often".into());
                }
                self.pieces(pieces, &scope.with(Item::Style(style))?, out)
            }
            Found::Lines => self.lines(scope, out),
            Found::Text(text) => {
                styles::text(out, text, style);
                Ok(())
            }
            Found::First => {
                let (line, start) = (scope.line()?, out.len());
                let first_input = line
                    .shape
                    .map_or(0, |it| self.facts.description[it.id].outputs.len());
                for operand in self.operands(line, first_input..line.operands.len(), true) {
                    if let NamedOperand::Form(first, form) = operand
                        && out.len() == start
                        && self.spelling(form, style).is_some()
                    {
                        self.form(first, form, style, scope, out)?;
                    }
                }
                Ok(())
            }
            Found::Fact(fact) => write_fact(fact, style, out),
            Found::Computed(fact) => write_fact(fact, style, out),
            Found::Operands(..) => Err(LIST_NEEDS_BODY.into()),
        }
    }
}

fn write_fact(fact: &Fact, style: &str, out: &mut String) -> Fallible {
    match fact {
        Fact::Absent => {}
        Fact::Bool(holds) => styles::number(out, (*holds).into(), style),
        Fact::Number(count) if style == "decimal" => match *count {
            1..=MOST_ZEROS => *out += &", 0".repeat(*count as usize)[2..],
            _ => return Err(format!("`decimal` writes from 1 to {MOST_ZEROS} zeros")),
        },
        Fact::Number(number) => styles::number(out, *number, style),
        Fact::Text(text) => styles::text(out, text, style),
        Fact::List(_) | Fact::Record(_) => return Err(LIST_NEEDS_BODY.into()),
    }
    Ok(())
}
