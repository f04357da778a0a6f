//! Fills in the format of one instruction.

mod message;

use dagsel_runtime::ir::{FunctionKind, Type};
use dagsel_runtime::machine::{MachineInstruction, Operand, Selected};

use super::body::{Body, Move};
use super::boundary;
use super::fields::{Fields, Index, Name};
use super::format::{Format, Group, Selection, Style, Token, Width};
use super::input::Input;
use super::payload;
use super::region::{Alias, Element, VariableId};
use super::statement::{Exec, Piece};
use super::storage::{Kind, Origin, Place};

type Expanded<T> = Result<T, String>;

/// The binding-table entry of the surface that holds the lanes' frames.
const FRAME_SURFACE: u64 = 0;

/// The lanes of a square of pixels.
const QUAD: u32 = 4;

/// The memory that one instruction after another reuses.
#[derive(Default)]
pub struct Buffers<'f> {
    /// The operands of an instruction that leaves defaults out.
    spread: Vec<Operand>,
    line: Vec<Piece<'f>>,
}

/// Pushes the statements of a selected instruction.
pub fn expand<'f>(
    format: &Format<'f>,
    kernel: &Selected,
    instruction: &MachineInstruction,
    body: &mut Body,
    Buffers { spread, line }: &mut Buffers<'f>,
) -> Expanded<()> {
    let mut operands = kernel.code.operands(instruction);
    if operands.len() != format.defaults.len() {
        spread.clear();
        spread.extend((kernel.code).with_defaults(instruction, format.defaults.iter().copied()));
        operands = spread;
    }
    let declared = format.declared;
    let mut expander = Expander {
        kernel,
        format,
        fields: Fields(operands),
        result: declared.outputs.first().and(operands.first().copied()),
        body,
        line,
        provided: Vec::new(),
        stand_in: None,
        is_lengthened: false,
        afterwards: Vec::new(),
    };
    let expanded = match &format.groups {
        Ok(groups) if declared.cost == 0 => expander.view(groups),
        Ok(groups) => expander.sequence(groups),
        Err(fault) => Err(fault.clone()),
    };
    expanded.map_err(|fault| format!("in the format of `{}`: {fault}", declared.name))
}

struct Expander<'a, 'b, 'f> {
    kernel: &'a Selected<'a>,
    format: &'a Format<'f>,
    fields: Fields<'a>,
    result: Option<Operand>,
    body: &'a mut Body<'b>,
    /// The statement being made.
    line: &'a mut Vec<Piece<'f>>,
    /// The variables that the printer has provided for this instruction.
    provided: Vec<(Kind, VariableId)>,
    /// Where the result goes until the last statement has run.
    stand_in: Option<Place>,
    /// Whether the statement being made is a message that gets more lanes than the thread has.
    is_lengthened: bool,
    /// Copies that must follow the statement being made.
    afterwards: Vec<Move>,
}

impl<'f> Expander<'_, '_, 'f> {
    /// An instruction of no cost emits nothing. Its result is the place that its format names.
    fn view(&mut self, groups: &[Group]) -> Expanded<()> {
        let mut tokens = groups.iter().flat_map(|it| &it.statements).flatten();
        let (Some(Token::Operand(name, style)), None, Some(Operand::Virtual(result))) =
            (tokens.next(), tokens.next(), self.result)
        else {
            return Err("an instruction of no cost must name one place".into());
        };
        let size = self.kernel.code.register_type(result).size_in_bytes();
        let place = match (self.fields.operand(name)?, style) {
            (Operand::Immediate(address), _) => {
                payload::argument(address as u32, size.max(4), self.body.storage)
            }
            (_, Style::Region(element, Selection::Part(part))) => {
                self.part(name, *element, part)?
            }
            _ => self.place(name)?,
        };
        self.body.storage.places[result.index()] = Some(place);
        Ok(())
    }

    fn sequence(&mut self, groups: &[Group<'f>]) -> Expanded<()> {
        // A variable that has replaced a phi may be both the result and an input, which a later
        // statement still needs.
        let mut clobbered = None;
        if let Some(result @ Operand::Virtual(register)) = self.result
            && self.format.names_result_early
            && self.fields.0[1..].contains(&result)
        {
            let (code, storage) = (self.kernel.code, &mut *self.body.storage);
            let (name, ty) = (storage.temporary_name(), code.register_type(register));
            let is_uniform = code.is_uniform(result);
            self.stand_in = Some(storage.value(Origin::Temporary, name, ty, is_uniform));
            clobbered = Some(storage.register(code, register));
        }
        groups.iter().try_for_each(|group| self.group(group))?;
        if let Some((place, stand_in)) = clobbered.zip(self.stand_in) {
            self.body.copy_value(place, stand_in);
        }
        Ok(())
    }

    fn has_uniform_result(&self) -> bool {
        (self.result).is_some_and(|it| self.kernel.code.is_uniform(it))
    }

    /// Repeats a group until it has covered its lanes.
    fn group(&mut self, group: &Group<'f>) -> Expanded<()> {
        let shape = self.body.storage.shape;
        let is_uniform = self.has_uniform_result();
        // A flag has a bit for each lane even if they are all the same.
        let is_flag = (self.format.declared.outputs.first()).is_some_and(|it| it.ty == Type::I1);
        let mut repeat =
            |exec| (group.statements.iter()).try_for_each(|it| self.statement(it, exec));
        let (most, is_masked) = match group.width {
            Width::Scalar => return repeat(Exec::SCALAR),
            Width::Natural(_) if is_uniform && !is_flag => return repeat(Exec::SCALAR),
            Width::Halves => {
                let counts = (0..shape.simd.ilog2()).rev().map(|power| 1 << power);
                return counts.map(Exec::unmasked).try_for_each(repeat);
            }
            Width::Message { least, .. } if is_uniform => return repeat(Exec::unmasked(least)),
            Width::Natural(most) | Width::Message { most, .. } => (most, !is_uniform),
            Width::Wide(most) => (most, true),
            Width::Unmasked => (u32::MAX, false),
        };
        let count = most.min(match group.uses_registers {
            true => shape.most_lanes(),
            false => shape.simd,
        });
        Exec::runs(shape.simd, count, is_masked).try_for_each(repeat)
    }

    fn statement(&mut self, tokens: &[Token<'f>], exec: Exec) -> Expanded<()> {
        self.line.clear();
        self.is_lengthened = !self.has_uniform_result() && self.is_short_vector_message(tokens);
        for token in tokens {
            match token {
                Token::Text(text) => self.line.push(Piece::Text(text)),
                Token::Exec(_) => self.line.push(Piece::Exec(exec)),
                Token::Operand(name, style) => self.fill(name, style, exec)?,
            }
        }
        if self.is_lengthened {
            self.lengthen(exec);
        }
        self.body.push(self.line);
        for copy in self.afterwards.drain(..) {
            self.body.push_move(copy);
        }
        Ok(())
    }

    fn fill(&mut self, name: &Name, style: &Style<'f>, exec: Exec) -> Expanded<()> {
        let shape = self.body.storage.shape;
        match *style {
            Style::Plain => self.plain(name, exec)?,
            Style::Hex => self.line.push(Piece::Hex(self.fields.number(name)?)),
            Style::Choice(yes, no) => {
                let is_zero = self.fields.number(name)? == 0;
                self.line.push(Piece::Text(if is_zero { no } else { yes }));
            }
            Style::Region(element, _) if name.value.is_none() && name.text == "indirect" => {
                let address = self.provide(Kind::Address);
                let region = if exec.count == 1 { "0;1,0" } else { "1,0" };
                self.line.extend([Piece::Text("r["), address]);
                (self.line).extend(["(0),0]<", region, ">:", element.name()].map(Piece::Text));
            }
            Style::Region(element, ref selection) => self.region(name, element, selection, exec)?,
            Style::Payload { element, is_raw } => {
                // A message for the whole thread takes the first run of lanes.
                let first_run = Exec::masked(shape.most_lanes());
                let is_whole = exec.count == 1 && !self.has_uniform_result();
                let exec = if is_whole { first_run } else { exec };
                let room = match is_raw {
                    true => exec.count,
                    false => self.room_for_cache(name, exec)?,
                };
                self.payload(name, element, exec, room)?;
                self.line.extend(is_raw.then_some(Piece::Text(".0")));
            }
            Style::All(element) => {
                self.payload(name, element, Exec::masked(shape.simd), shape.simd)?
            }
            Style::First(element) => {
                let start = self.place(name)?.region(0, element, shape);
                self.line.push(Piece::Payload {
                    alias: Alias::at(start),
                    is_written: false,
                });
            }
        }
        Ok(())
    }

    fn plain(&mut self, name: &Name, exec: Exec) -> Expanded<()> {
        let last = match (name.text, self.fields.get(name.value)) {
            (_, Some(Operand::Immediate(number))) => {
                self.line.push(Piece::Text("0x"));
                Piece::Hex(number)
            }
            (_, Some(Operand::Block(block))) => Piece::Label(block),
            ("lanes", None) => Piece::Decimal(self.body.storage.shape.simd),
            ("returning", None) => Piece::Decimal(match self.kernel.function.signature.kind {
                FunctionKind::Subroutine => self.body.storage.shape.simd,
                _ => 1,
            }),
            ("callee", None) => {
                let site = self.kernel.layout.call_at(
                    self.kernel.description,
                    &self.kernel.function[self.body.node],
                );
                let number = site.and_then(|it| self.body.subroutines.get(it.callee.as_deref()?));
                Piece::Subroutine(*number.ok_or("`{callee}` needs a call of a subroutine")?)
            }
            ("quads", None) => Piece::Decimal(self.body.storage.shape.simd / QUAD),
            ("frame", None) => return self.region(name, Element::UD, &Selection::Whole, exec),
            ("address", None) => {
                let address = self.provide(Kind::Address);
                self.line.push(address);
                Piece::Text("(0)<1>")
            }
            ("arguments", None) if let Some(block) = self.body.storage.whole_arguments => {
                Piece::Name {
                    variable: self.body.storage.input(block).variable,
                    is_written: false,
                }
            }
            ("surface", None) => self.provide(Kind::Surface),
            ("sampler", None) => self.provide(Kind::Sampler),
            ("frames", None) => {
                let surface = self.provide(Kind::Surface);
                let head = [Piece::Text("movs (M1_NM, 1) "), surface, Piece::Text("(0)")];
                (self.body).push_spaced(&head, &[Piece::Immediate(FRAME_SURFACE, Element::UD)]);
                surface
            }
            _ => self.flag(name)?,
        };
        self.line.push(last);
        Ok(())
    }

    fn flag(&mut self, name: &Name) -> Expanded<Piece<'f>> {
        self.fields.operand(name)?;
        let variable = self.place(name)?.variable;
        if self.body.storage[variable].kind != Kind::Flag {
            return Err(format!("`{{{}}}` needs a type", name.text));
        }
        if self.fields.option(name.inverted) != 0 {
            self.line.push(Piece::Text("!"));
        }
        Ok(Piece::Name {
            variable,
            is_written: name.is_output,
        })
    }

    fn region(
        &mut self,
        name: &Name,
        element: Element,
        selection: &Selection,
        exec: Exec,
    ) -> Expanded<()> {
        let has = |option| self.fields.option(option) != 0;
        let element = match self.fields.option(name.bits) {
            0 => element,
            bits => Element::integer(bits, has(name.signed))
                .ok_or_else(|| format!("no region has {bits} bits"))?,
        };
        let modifier = match [has(name.not), has(name.neg), has(name.abs)] {
            [true, ..] => "(~)",
            [_, true, true] => "(-abs)",
            [_, true, false] => "(-)",
            [_, false, true] => "(abs)",
            _ => "",
        };
        let (skipped, selection) = match selection {
            Selection::Part(part) if element.bytes() < 4 => (
                self.fields.index(part)? * element.bytes(),
                &Selection::Whole,
            ),
            _ => (self.fields.option(name.at) as u32 / 8, selection),
        };
        if let Some(Operand::Immediate(bits)) = self.fields.get(name.value) {
            if !modifier.is_empty() || skipped != 0 {
                return Err("an immediate takes no modifier or region".into());
            }
            self.line.push(Piece::Immediate(bits, element));
            return Ok(());
        }
        let shape = self.body.storage.shape;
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
        if skipped + element.bytes() > place.size {
            return Err(format!(
                "`{}` as `{}` runs past its lane",
                name.text,
                element.name()
            ));
        }
        let mut region = place.region(lane, element, shape);
        region.offset += skipped;
        let is_scratch = exec.count == 1 && name.value.is_none();
        if is_scratch || matches!(selection, Selection::Lane(_)) {
            region.stride = 0;
        }
        if matches!(selection, Selection::InQuad(_)) && region.stride != 0 {
            region.sharing = QUAD;
        }
        // The first region after the lanes is the destination.
        let is_first = matches!(self.line[..], [.., Piece::Exec(_), Piece::Text(" ")]);
        if !modifier.is_empty() {
            self.line.push(Piece::Text(modifier));
        }
        self.line
            .push(match is_first && (name.is_output || name.text == "tmp") {
                true => Piece::Destination(region),
                false => Piece::Source(region),
            });
        Ok(())
    }

    fn provided(&mut self, kind: Kind) -> VariableId {
        if let Some((_, variable)) = self.provided.iter().find(|it| it.0 == kind) {
            return *variable;
        }
        let storage = &mut *self.body.storage;
        // A message has a byte for the number of its surface and of its sampler, so there is no
        // room for a variable for each message.
        let variable = match kind {
            Kind::Surface => storage.only(kind, Origin::Temporary, || "the_surface".into()),
            Kind::Sampler => storage.only(kind, Origin::Temporary, || "the_sampler".into()),
            _ => storage.temporary(kind),
        };
        self.provided.push((kind, variable));
        variable
    }

    fn provide(&mut self, kind: Kind) -> Piece<'f> {
        Piece::Name {
            variable: self.provided(kind),
            is_written: false,
        }
    }

    fn place(&mut self, name: &Name) -> Expanded<Place> {
        match (name.text, name.value) {
            _ if let Some(place) = self.stand_in.filter(|_| name.is_output) => Ok(place),
            ("frame", None) => Ok(self.body.storage.input(Input::Frame)),
            ("tmp", None) => {
                let bytes = 4 * self.body.storage.shape.simd;
                Ok(Place::new(self.provided(Kind::General { bytes }), 4, false))
            }
            _ => boundary::place(self.fields.operand(name)?, self.kernel, self.body.storage),
        }
    }

    fn part(&mut self, name: &Name, element: Element, part: &Index) -> Expanded<Place> {
        let index = self.fields.index(part)?;
        let part = self
            .place(name)?
            .part(index, element, self.body.storage.shape);
        part.ok_or_else(|| format!("`{}` has no part {index}", name.text))
    }
}
