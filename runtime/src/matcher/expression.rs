//! Guards and computed constants.

use alloc::vec::Vec;

use super::Search;
use super::state::{Matcher, Slot, operand_index};
use crate::eval;
use crate::graph::Graph;
use crate::ir::{Access, Flags, Op, Type};
use crate::machine::Operand;
use crate::table::code::{ESCAPE, Operation};
use crate::table::{Cursor, Reader};
use crate::term::Fact;

impl Matcher {
    #[inline(always)]
    pub(super) fn holds<G: Graph>(&mut self, search: &Search<G>, guard: u64) -> bool {
        self.evaluate(search, guard) == Some(1)
    }

    /// The value of the expression at `start`. `None` is poison, and fails the rule.
    #[inline(never)]
    pub(super) fn evaluate<G: Graph>(&mut self, search: &Search<G>, start: u64) -> Option<u64> {
        let (expressions, mut position) = (search.program.expressions, start as u32);
        let (mut value, mut is_poison) = (0u128, false);
        let first_field = self.last_draft().first_operand;
        self.stack.clear();
        self.shared_values.clear();
        loop {
            let mut code = Cursor::at(expressions, position)?;
            macro_rules! slot {
                ($number:expr) => {
                    &self.slots[self.frame.base.wrapping_add($number as u8)]
                };
            }
            macro_rules! binary {
                ($operator:tt) => {
                    u128::from(match code.head() & ESCAPE {
                        ESCAPE => self.stack.pop()? $operator value,
                        _ => value $operator u128::from(code.sized()),
                    })
                };
            }
            macro_rules! skip_if {
                ($condition:expr) => {{
                    let distance = code.small();
                    position = code.after(if $condition { distance } else { 0 });
                    continue;
                }};
            }
            macro_rules! or_poison {
                ($value:expr) => {{
                    let value = $value;
                    is_poison |= value.is_none();
                    value.unwrap_or(0)
                }};
            }

            value = match Operation::from_byte(code.head()) {
                Operation::Poison => return None,
                Operation::Done => return (!is_poison).then_some(value as u64),
                Operation::Push => {
                    self.stack.push(value);
                    value
                }
                Operation::Share => {
                    self.shared_values.push((!is_poison).then_some(value));
                    is_poison = false;
                    value
                }
                Operation::Freeze if core::mem::take(&mut is_poison) => 0,
                Operation::Freeze => value,

                Operation::Number => code.sized().into(),
                Operation::Wide => code.list(Reader::wide_number),
                Operation::Ones => !u128::MAX.unbounded_shl(code.small() as u32),
                Operation::Slot => slot!(code.small()).bits.into(),
                Operation::Node => slot!(code.number()).node(search.root)?.0.into(),
                Operation::Field => {
                    let field = first_field.wrapping_add(code.small() as u16);
                    field_bits(&self.operands[operand_index(field)]).into()
                }
                Operation::Shared => {
                    or_poison!(*self.shared_values.get(code.small() as usize)?)
                }
                Operation::Fact => {
                    let slot = *slot!(code.small());
                    self.fact(search, slot, Fact::NAMED.get(usize::from(code.byte()))?.0)
                }

                Operation::Skip => skip_if!(true),
                Operation::SkipIfFalse => skip_if!(value as u8 == 0),
                Operation::SkipIfTrue => skip_if!(value as u8 != 0),

                Operation::Equal => binary!(==),
                Operation::Unequal => binary!(!=),
                Operation::Below => binary!(<),
                Operation::NotBelow => binary!(>=),
                Operation::Above => binary!(>),
                Operation::NotAbove => binary!(<=),
                Operation::And => binary!(&),
                Operation::Or => binary!(|),
                Operation::Xor => binary!(^),

                kind @ (Operation::Apply | Operation::Convert) => {
                    let converts = kind == Operation::Convert;
                    let extra = converts.then(|| (code.number(), code.number()));
                    let (op, ty) = (Op(code.number() as u16), code.number());
                    let (flags, operand_ty) = extra.unwrap_or((0, ty));
                    let types = [Type::from_table(ty), Type::from_table(operand_ty)];
                    or_poison!(apply(
                        op,
                        Flags(flags as u16),
                        types,
                        &mut self.stack,
                        value
                    ))
                }
                Operation::Rust => {
                    let hook = search.table.hooks.get(code.number() as usize)?;
                    let first = self.stack.len().checked_sub(code.byte().into())?;
                    let arguments: Vec<_> = self.stack.drain(first..).map(|it| it as u64).collect();
                    or_poison!((!is_poison).then(|| hook(search.graph, &arguments).into()))
                }
            };
            position = code.position();
        }
    }

    #[inline(never)]
    fn fact<G: Graph>(&mut self, search: &Search<G>, slot: Slot, fact: Fact) -> u128 {
        let (node, is_constant) = (slot.node(search.root), slot.op == Op::CONSTANT);
        let known = |otherwise| {
            let answer = node.and_then(|node| search.graph.fact(fact, node));
            u128::from(answer.unwrap_or(otherwise))
        };
        match fact {
            Fact::UseCount => node
                .map_or(1, |node| search.graph.use_count(self.ask(node)))
                .into(),
            Fact::Alignment => Access::from_payload(slot.bits).align().min(1 << 30).into(),
            Fact::KnownZeros if is_constant => !u128::from(slot.bits) & slot.ty.mask(),
            Fact::KnownOnes if is_constant => slot.bits.into(),
            Fact::IsUniform if is_constant => 1,
            Fact::SignBits if is_constant => {
                let value = slot.ty.signed(slot.bits.into());
                let leading = (value ^ (value >> 127)).leading_zeros();
                (leading + slot.ty.width()).saturating_sub(128).into()
            }
            Fact::SignBits => known(1),
            Fact::KnownZeros | Fact::KnownOnes => known(0) & slot.ty.mask(),
            Fact::IsUniform => known(0),
        }
    }
}

/// A register reads as 0, and an address as a number that no 32-bit constant equals.
#[inline(always)]
fn field_bits(operand: &Operand) -> u64 {
    match *operand {
        Operand::Immediate(bits) => bits,
        Operand::Virtual(_) => 0,
        _ => address_bits(operand),
    }
}

#[cold]
fn address_bits(operand: &Operand) -> u64 {
    match operand {
        Operand::Global(id) => 1 << 32 | u64::from(id.0),
        Operand::Slot(id) => 2 << 32 | u64::from(id.0),
        _ => 0,
    }
}

#[inline(never)]
fn apply(
    op: Op,
    flags: Flags,
    [ty, operand_ty]: [Type; 2],
    stack: &mut Vec<u128>,
    last: u128,
) -> Option<u128> {
    let [first, second, third] = match op.arity()? {
        1 => [last, 0, 0],
        2 => [stack.pop()?, last, 0],
        _ => {
            let second = stack.pop()?;
            [stack.pop()?, second, last]
        }
    };
    let values = [first & operand_ty.mask(), second, third];
    eval::scalar_with_flags(op, flags, ty, operand_ty, values).ok()
}
