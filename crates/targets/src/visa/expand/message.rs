//! Lays out the payloads of messages.

use super::super::body::Move;
use super::super::fields::Name;
use super::super::format::{Style, Token};
use super::super::input::Input;
use super::super::region::{Alias, Element, Region, VariableId};
use super::super::shape::CACHE_LANES;
use super::super::statement::{Exec, Piece};
use super::super::storage::{Kind, Place};
use super::{Expanded, Expander};

impl Expander<'_, '_, '_> {
    /// A message needs its lanes in a row, from the start of a register, with `room` for so many.
    /// A value that lies otherwise goes through a copy.
    pub(super) fn payload(
        &mut self,
        name: &Name,
        element: Element,
        exec: Exec,
        room: u32,
    ) -> Expanded<()> {
        let (place, shape) = (self.place(name)?, self.body.storage.shape);
        let start = place.region(exec.first, element, shape);
        let is_written = name.is_output;
        let mut alias = Alias::at(start);
        let is_in_a_row = place.stride == place.size
            && room == exec.count
            && start.offset.is_multiple_of(shape.register)
            && match place.components {
                1 => place.interleaved == 1 || exec.count <= shape.most_lanes(),
                _ => exec.count == shape.most_lanes(),
            };
        if !is_in_a_row {
            alias.variable = self.marshal(place, exec, room, is_written);
            alias.offset = 0;
        }
        self.line.push(Piece::Payload { alias, is_written });
        Ok(())
    }

    fn marshal(&mut self, place: Place, exec: Exec, room: u32, is_written: bool) -> VariableId {
        let shape = self.body.storage.shape;
        let component = (place.size * room).max(shape.register);
        let bytes = component * place.components;
        let variable = self.body.storage.temporary(Kind::General { bytes });
        // The finalizer would fold plain moves, and keep the padded vector for the value's life.
        let is_lasting = room > exec.count && place.components > 1;
        let exec = if is_written && place.stride == 0 {
            Exec::SCALAR
        } else {
            exec
        };
        let count = exec.count.min(shape.register / 2);
        let distance = if place.components > 1 { component } else { 4 };
        for (part, (element, own)) in (0..).zip(place.movable_parts(shape)) {
            for lane in (0..exec.count).step_by(count as usize) {
                let first = exec.first + lane;
                let own = own.region(first, element, shape);
                let packed = Region {
                    variable,
                    element,
                    offset: part * distance + lane * place.size,
                    stride: if count == 1 { 0 } else { place.size },
                    sharing: 1,
                };
                let exec = Exec {
                    first,
                    count,
                    ..exec
                };
                let copy = |to, from| Move {
                    exec,
                    to,
                    from,
                    is_lasting,
                };
                match is_written {
                    true => self.afterwards.push(copy(own, packed)),
                    false => self.body.push_move(copy(packed, own)),
                }
            }
        }
        variable
    }

    /// The lanes that a payload of the load/store cache needs room for. In a message of eight lanes,
    /// the finalizer makes the room itself after a variable of one register.
    pub(super) fn room_for_cache(&mut self, name: &Name, exec: Exec) -> Expanded<u32> {
        let (place, shape) = (self.place(name)?, self.body.storage.shape);
        let bytes = shape.register;
        let is_one_register = self.body.storage[place.variable].kind == Kind::General { bytes };
        let needs_more = self.is_lengthened
            || self.has_uniform_result()
            || shape.has_short_messages && !(is_one_register && place.size == 4);
        Ok(if needs_more { CACHE_LANES } else { exec.count })
    }

    pub(super) fn is_short_vector_message(&mut self, tokens: &[Token]) -> bool {
        self.body.storage.shape.has_short_messages
            && tokens.iter().any(|token| match token {
                Token::Operand(name, Style::Payload { is_raw: false, .. }) => {
                    self.place(name).is_ok_and(|it| it.components > 1)
                }
                _ => false,
            })
    }

    /// Gives a message [`CACHE_LANES`] lanes, which fixes the distance between its components. The
    /// mask ends with the thread's lanes, so a predicate takes its place.
    pub(super) fn lengthen(&mut self, exec: Exec) {
        let (mask, long) = (self.provide(Kind::CacheMask), Exec::unmasked(CACHE_LANES));
        let (shape, header) = (
            self.body.storage.shape,
            self.body.storage.input(Input::Header),
        );
        let any = Piece::Source(header.region(0, Element::UD, shape));
        let clear = [Piece::Exec(long), mask, Piece::Text("0x0:uw")];
        let set = [Piece::Exec(exec), mask, any, any];
        self.body.push_spaced(&[Piece::Text("setp")], &clear);
        self.body.push_spaced(&[Piece::Text("cmp.eq")], &set);
        for piece in self.line.iter_mut() {
            if let Piece::Exec(lanes) = piece {
                *lanes = long;
            }
        }
        self.line
            .splice(..0, [Piece::Text("("), mask, Piece::Text(") ")]);
    }
}
