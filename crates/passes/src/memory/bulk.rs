//! Expands `memcpy`, `memmove` and `memset` into loads and stores.
//!
//! A short constant length gives straight-line code, and any other a loop. A `memmove` reads all
//! before it writes, or loops in the direction that reads each byte before it is overwritten.

use dagsel_runtime::ir::{Access, Builder, Function, NodeId, Op, OpClass, Type};

use super::Place;
use crate::Settings;
use crate::bits::Bits;
use crate::rebuild::Rebuild;
use crate::settings::WORD;

/// The most words, or smaller aligned units, that are written without a loop.
const MOST_UNROLLED: u64 = 32;

struct Bulk<'a> {
    op: Op,
    to: Place,
    /// The source. For a `memset`, its address field holds the byte to store.
    from: Place,
    settings: &'a Settings,
}

pub fn run(old: &Function, settings: &Settings) -> Function {
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        let (op, access) = (old[node].op, old[node].access());
        if op.class() != OpClass::Bulk {
            walk.copy(node);
            continue;
        }
        let [to, from, length] = [0, 1, 2].map(|index| walk.operand(node, index));
        let source = if op == Op::MEMSET {
            access
        } else {
            Access::source_from_payload(old[node].payload)
        };
        let bulk = Bulk {
            op,
            to: Place {
                address: to,
                access,
            },
            from: Place {
                address: from,
                access: source,
            },
            settings,
        };
        let size = walk.new.function().constant(length);
        if let Some(most) = settings.stack().and_then(|it| it.max_stores_per_memcpy)
            && size.is_none_or(|size| {
                size > u64::from(most)
                    * u64::from(bulk.unit(size.max(1), bulk.align()).size_in_bytes())
            })
        {
            // The calling convention makes it a call.
            walk.copy(node);
            continue;
        }
        match size {
            Some(size) if size <= MOST_UNROLLED * bulk.align().min(WORD.into()) => {
                bulk.unrolled(&mut walk.new, size)
            }
            _ => bulk.looped(&mut walk.new, length),
        }
    }
    walk.finish()
}

impl Bulk<'_> {
    fn align(&self) -> u64 {
        self.to.access.align().min(self.from.access.align())
    }

    /// The largest access of at most `size` bytes that both the source and the destination support.
    fn unit(&self, size: u64, align: u64) -> Type {
        let widest = |side: Place, size| {
            let access = |element| {
                self.settings
                    .access_type(side.access.space, size, align, element)
            };
            let (words, double_words) = (access(Type::I32), access(Type::I64));
            if double_words.size_in_bytes() > words.size_in_bytes() {
                double_words
            } else {
                words
            }
        };
        widest(self.to, widest(self.from, size).size_in_bytes().into())
    }

    /// What a `memset` stores in a unit of type `ty`.
    fn fill(&self, new: &mut Builder, ty: Type) -> NodeId {
        let mut lane = new.resize(Op::ZEXT, self.from.address, ty.element());
        if ty != Type::I8 {
            lane = new.with_constant(Op::MUL, lane, ty.mask() / 0xff);
        }
        new.vector(ty, &vec![lane; ty.lanes() as usize])
    }

    fn unrolled(&self, new: &mut Builder, size: u64) {
        let (mut units, mut offset) = (Vec::new(), 0);
        while offset < size {
            let ty = self.unit(
                size - offset,
                self.align().min(1 << offset.trailing_zeros().min(32)),
            );
            let value = match self.op {
                Op::MEMSET => self.fill(new, ty),
                _ => self.from.at(new, offset).load(new, ty),
            };
            units.push((offset, value));
            offset += u64::from(ty.size_in_bytes());
        }
        for (offset, value) in units {
            self.to.at(new, offset).store(new, value);
        }
    }

    fn looped(&self, new: &mut Builder, length: NodeId) {
        let (counter, known) = (new.type_of(length), new.function().constant(length));
        let divisor = known.map_or(1, |size| 1 << size.trailing_zeros());
        let unit = Some(self.unit(divisor, self.align()))
            .filter(|unit| unit.size_in_bytes().is_power_of_two())
            .unwrap_or(Type::I32);
        let step = u64::from(unit.size_in_bytes());

        let (before, body, after) = (new.current_block(), new.new_block(), new.new_block());
        let zero = new.constant(counter, 0);
        let fill = (self.op == Op::MEMSET).then(|| self.fill(new, unit));
        let is_needed = new.binary(Op::SETNE, length, zero);
        new.branch(is_needed, body, after);

        new.start_block(body);
        let done = new.phi(counter);
        let next = new.offset_by(Op::ADD, done, step);
        let mut offset = done;
        if self.op == Op::MEMMOVE && new.type_of(self.to.address) == new.type_of(self.from.address)
        {
            let is_backward = new.binary(Op::SETUGT, self.to.address, self.from.address);
            let from_end = new.binary(Op::SUB, length, next);
            offset = new.select(is_backward, from_end, done);
        }
        let at_offset = |new: &mut Builder, start: Place| {
            let offset = new.resize(Op::ZEXT, offset, new.type_of(start.address));
            Place {
                address: new.binary(Op::ADD, start.address, offset),
                access: start.access.at_offset(step),
            }
        };
        let value = fill.unwrap_or_else(|| at_offset(new, self.from).load(new, unit));
        at_offset(new, self.to).store(new, value);
        let goes_on = new.binary(Op::SETNE, next, length);
        new.branch(goes_on, body, after);
        new.set_phi_inputs(done, [(before, zero), (body, next)]);
        new.start_block(after);
    }
}
