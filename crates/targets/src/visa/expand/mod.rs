//! Fills in the format of one instruction.

mod message;

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};

use super::boundary;
use super::fields::Fields;
use super::format::{self, Group, Selection, Style, Token, Width};
use super::input::Input;
use super::payload;
use super::region::{Alias, Element, VariableId};
use super::statement::{Exec, Piece, Statement, text};
use super::storage::{Kind, Place, Storage};

type Expanded<T> = Result<T, String>;

/// The binding-table entry of the surface that holds the lanes' frames.
const FRAME_SURFACE: u32 = 0;

/// The lanes of a square of pixels.
const QUAD: u32 = 4;

pub struct Expander<'a> {
    description: &'a Description,
    code: &'a MachineFunction,
    fields: Fields<'a>,
    storage: &'a mut Storage,
    /// The variables that the printer has provided for this instruction.
    provided: Vec<(Kind, VariableId)>,
    /// Where the result goes until the last statement has run.
    stand_in: Option<Place>,
    statements: Vec<Statement>,
    /// Whether the statement being made is a message that gets more lanes than the thread has.
    is_lengthened: bool,
    /// Copies that must follow the statement being made.
    afterwards: Vec<Statement>,
}

impl<'a> Expander<'a> {
    pub fn expand(
        description: &'a Description,
        code: &'a MachineFunction,
        instruction: &MachineInstruction,
        storage: &'a mut Storage,
    ) -> Expanded<Vec<Statement>> {
        let id = match instruction.opcode {
            Opcode::Target(id) => id,
            Opcode::Generic(op) => {
                return boundary::expand(op, description, code, instruction, storage);
            }
        };
        let declared = &description[id];
        let mut expander = Expander {
            description,
            code,
            fields: Fields::new(
                description,
                declared,
                description.operands(code, instruction),
            ),
            storage,
            provided: Vec::new(),
            stand_in: None,
            statements: Vec::new(),
            is_lengthened: false,
            afterwards: Vec::new(),
        };
        let expanded = format::parse(&declared.format).and_then(|groups| match declared.cost {
            0 => expander.view(&groups),
            _ => expander.sequence(&groups),
        });
        expanded.map_err(|fault| format!("in the format of `{}`: {fault}", declared.name))?;
        Ok(expander.statements)
    }

    /// An instruction of no cost emits nothing. Its result is the place that its format names.
    fn view(&mut self, groups: &[Group]) -> Expanded<()> {
        let tokens = groups.concat().concat();
        let (&[Token::Operand(name, style)], Some(Operand::Virtual(result))) =
            (&tokens[..], self.fields.result())
        else {
            return Err("an instruction of no cost must name one place".into());
        };
        let size = self.code.register_type(result).size_in_bytes().max(4);
        let place = match (self.fields.operand(name)?, style) {
            (Operand::Immediate(address), _) => {
                payload::argument(address as u32, size, self.storage)
            }
            (_, Style::Region(element, Selection::Part(part))) => self.part(name, element, part)?,
            _ => self.place(name)?,
        };
        self.storage.places[result.index()] = Some(place);
        Ok(())
    }

    fn sequence(&mut self, groups: &[Group]) -> Expanded<()> {
        // A variable may be both the result and an input, which a later statement still needs.
        let statements = groups.concat();
        let mut early = statements.iter().rev().skip(1).flatten();
        let is_clobbered = early
            .any(|it| matches!(it, Token::Operand(name, _) if self.fields.is_output(name)))
            && self.fields.reads_result();
        let mut copies = Vec::new();
        if let (true, Some(result @ Operand::Virtual(register))) =
            (is_clobbered, self.fields.result())
        {
            let (name, ty) = (
                self.storage.temporary_name(),
                self.code.register_type(register),
            );
            let stand_in = self.storage.value(name, ty, self.code.is_uniform(result));
            let place = self.storage.register(self.code, register);
            copies = Statement::copy_value(place, stand_in, self.storage.shape);
            self.stand_in = Some(stand_in);
        }
        groups.iter().try_for_each(|group| self.group(group))?;
        self.statements.append(&mut copies);
        Ok(())
    }

    fn group(&mut self, group: &Group) -> Expanded<()> {
        for exec in self.executions(group) {
            for tokens in group {
                let mut pieces = Vec::new();
                self.is_lengthened = self.is_short_vector_message(tokens);
                for token in tokens {
                    match *token {
                        Token::Text(text) => pieces.push(Piece::Text(text.into())),
                        Token::Exec(_) => pieces.push(Piece::Exec(exec)),
                        Token::Operand(name, style) => self.fill(name, style, exec, &mut pieces)?,
                    }
                }
                if self.is_lengthened {
                    self.lengthen(&mut pieces, exec);
                }
                self.statements.push(Statement(pieces));
                self.statements.append(&mut self.afterwards);
            }
        }
        Ok(())
    }

    /// The lanes of each repetition of a group.
    fn executions(&self, group: &Group) -> Vec<Exec> {
        let (shape, tokens) = (self.storage.shape, || group.iter().flatten());
        let width = tokens().find_map(|token| match token {
            Token::Exec(width) => Some(*width),
            _ => None,
        });
        let is_uniform = self
            .fields
            .result()
            .is_some_and(|it| self.code.is_uniform(it));
        // A flag has a bit for each lane even if they are all the same.
        let is_flag = (self.fields.declared.outputs.first()).is_some_and(|it| it.ty == Type::I1);
        let (most, is_masked) = match width.unwrap_or(Width::Scalar) {
            Width::Scalar => return vec![Exec::SCALAR],
            Width::Natural(_) if is_uniform && !is_flag => return vec![Exec::SCALAR],
            Width::Halves => {
                let counts = (0..shape.simd.ilog2()).rev().map(|power| 1 << power);
                return Vec::from_iter(counts.map(Exec::unmasked));
            }
            Width::Natural(most) => (most, !is_uniform),
            Width::Wide(most) => (most, true),
            Width::Unmasked => (u32::MAX, false),
        };
        let uses_registers = tokens().any(|token| {
            matches!(
                token,
                Token::Operand(_, Style::Region(..) | Style::Payload { .. })
            )
        });
        let count = most.min(if uses_registers {
            shape.most_lanes()
        } else {
            shape.simd
        });
        Exec::runs(shape.simd, count, is_masked)
    }

    fn fill(&mut self, name: &str, style: Style, exec: Exec, out: &mut Vec<Piece>) -> Expanded<()> {
        match style {
            Style::Plain => self.plain(name, exec, out)?,
            Style::Hex => out.push(Piece::Text(format!("{:x}", self.fields.number(name)?))),
            Style::Choice(yes, no) => out.push(text(if self.fields.number(name)? != 0 {
                yes
            } else {
                no
            })),
            Style::Region(element, _) if name == "indirect" && self.fields.get(name).is_none() => {
                let region = if exec.count == 1 { "0;1,0" } else { "1,0" };
                let rest = format!("(0),0]<{region}>:{}", element.name);
                out.extend([text("r["), self.provide(Kind::Address), text(&rest)]);
            }
            Style::Region(element, selection) => {
                self.region(name, element, selection, exec, out)?
            }
            Style::Payload { element, is_raw } => {
                // A message for the whole thread takes the first run of lanes.
                let shape = self.storage.shape;
                let first_run = Exec::runs(shape.simd, shape.most_lanes(), true)[0];
                let exec = if exec.count == 1 { first_run } else { exec };
                let room = match is_raw {
                    true => exec.count,
                    false => self.room_for_cache(name, exec)?,
                };
                out.push(self.payload(name, element, exec, room)?);
                out.extend(is_raw.then(|| text(".0")));
            }
            Style::All(element) => {
                let all = Exec {
                    first: 0,
                    count: self.storage.shape.simd,
                    is_masked: true,
                };
                out.push(self.payload(name, element, all, all.count)?);
            }
            Style::First(element) => {
                let start = self.place(name)?.region(0, element, self.storage.shape);
                out.push(Piece::Payload {
                    alias: Alias::at(start),
                    is_written: false,
                });
            }
        }
        Ok(())
    }

    fn plain(&mut self, name: &str, exec: Exec, out: &mut Vec<Piece>) -> Expanded<()> {
        match (name, self.fields.operand(name)) {
            (_, Ok(Operand::Immediate(number))) => out.push(text(&format!("{number:#x}"))),
            (_, Ok(Operand::Block(block))) => out.push(Piece::Label(block)),
            (_, Ok(_)) => {
                let variable = self.place(name)?.variable;
                if self.storage[variable].kind != Kind::Flag {
                    return Err(format!("`{{{name}}}` needs a type"));
                }
                out.extend((self.fields.option(name, "inverted") != 0).then(|| text("!")));
                out.push(Piece::Name {
                    variable,
                    is_written: self.fields.is_output(name),
                });
            }
            ("lanes", _) => out.push(text(&self.storage.shape.simd.to_string())),
            ("quads", _) => out.push(text(&(self.storage.shape.simd / QUAD).to_string())),
            ("frame", _) => self.region(name, Element::UD, Selection::Whole, exec, out)?,
            ("address", _) => out.extend([self.provide(Kind::Address), text("(0)<1>")]),
            ("arguments", Err(fault)) => {
                let block = self.storage.whole_arguments.ok_or(fault)?;
                out.push(Piece::Name {
                    variable: self.storage.input(block).variable,
                    is_written: false,
                });
            }
            ("surface", _) => out.push(self.provide(Kind::Surface)),
            ("sampler", _) => out.push(self.provide(Kind::Sampler)),
            ("frames", _) => {
                let surface = self.provide(Kind::Surface);
                let entry = text(&format!("(0) {FRAME_SURFACE:#x}:ud"));
                let choice = vec![text("movs (M1_NM, 1) "), surface.clone(), entry];
                self.statements.push(Statement(choice));
                out.push(surface);
            }
            (_, Err(fault)) => return Err(fault),
        }
        Ok(())
    }

    fn region(
        &mut self,
        name: &str,
        element: Element,
        selection: Selection,
        exec: Exec,
        out: &mut Vec<Piece>,
    ) -> Expanded<()> {
        let element = match self.fields.option(name, "bits") {
            0 => element,
            bits @ (8 | 16 | 32) => {
                Element::integer(bits as u32 / 8, self.fields.option(name, "signed") != 0)
            }
            bits => return Err(format!("no region has {bits} bits")),
        };
        let modifier = match ["not", "neg", "abs"].map(|it| self.fields.option(name, it) != 0) {
            [true, ..] => "(~)",
            [_, true, true] => "(-abs)",
            [_, true, false] => "(-)",
            [_, false, true] => "(abs)",
            _ => "",
        };
        let (skipped, selection) = match selection {
            Selection::Part(part) if element.bytes < 4 => {
                (self.fields.index(part)? * element.bytes, Selection::Whole)
            }
            _ => (self.fields.option(name, "at") as u32 / 8, selection),
        };
        if let Ok(Operand::Immediate(bits)) = self.fields.operand(name) {
            if !modifier.is_empty() || skipped != 0 {
                return Err("an immediate takes no modifier or region".into());
            }
            out.push(Piece::Immediate(bits, element));
            return Ok(());
        }
        let shape = self.storage.shape;
        let (place, lane) = match selection {
            Selection::Whole => (self.place(name)?, exec.first),
            Selection::Part(part) => (self.part(name, element, part)?, exec.first),
            Selection::InQuad(lane) => (
                self.place(name)?,
                exec.first + self.fields.index(lane)? % QUAD,
            ),
            Selection::Upper => (self.place(name)?, exec.first + exec.count),
            // A lane that does not exist may give anything.
            Selection::Lane(lane) => (self.place(name)?, self.fields.index(lane)? % shape.simd),
        };
        if skipped + element.bytes > place.size {
            return Err(format!("`{name}` as `{}` runs past its lane", element.name));
        }
        let mut region = place.region(lane, element, shape);
        region.offset += skipped;
        let is_scratch = exec.count == 1 && self.fields.operand(name).is_err();
        if is_scratch || matches!(selection, Selection::Lane(_)) {
            region.stride = 0;
        }
        if matches!(selection, Selection::InQuad(_)) && region.stride != 0 {
            region.sharing = QUAD;
        }
        // The first region after the lanes is the destination.
        let is_first = matches!(&out[..], [.., Piece::Exec(_), Piece::Text(gap)] if gap == " ");
        out.push(Piece::Text(modifier.into()));
        out.push(
            match is_first && (name == "tmp" || self.fields.is_output(name)) {
                true => Piece::Destination(region),
                false => Piece::Source(region),
            },
        );
        Ok(())
    }

    fn provided(&mut self, kind: Kind) -> VariableId {
        if let Some((_, variable)) = self.provided.iter().find(|it| it.0 == kind) {
            return *variable;
        }
        let variable = match kind {
            Kind::Surface => self.storage.only("surface", kind),
            Kind::Sampler => self.storage.only("sampler", kind),
            _ => self.storage.temporary(kind),
        };
        self.provided.push((kind, variable));
        variable
    }

    fn provide(&mut self, kind: Kind) -> Piece {
        Piece::Name {
            variable: self.provided(kind),
            is_written: false,
        }
    }

    fn place(&mut self, name: &str) -> Expanded<Place> {
        if let Some(place) = self.stand_in.filter(|_| self.fields.is_output(name)) {
            return Ok(place);
        }
        Ok(match (name, self.fields.operand(name)) {
            (_, Ok(operand)) => {
                boundary::place(operand, self.description, self.code, self.storage)?
            }
            ("frame", _) => self.storage.input(Input::Frame),
            ("tmp", _) => {
                let bytes = 4 * self.storage.shape.simd;
                Place::new(self.provided(Kind::General { bytes }), 4, false)
            }
            (_, Err(fault)) => return Err(fault),
        })
    }

    fn part(&mut self, name: &str, element: Element, part: &str) -> Expanded<Place> {
        let index = self.fields.index(part)?;
        let part = self.place(name)?.part(index, element, self.storage.shape);
        part.ok_or_else(|| format!("`{name}` has no part {index}"))
    }
}
