//! Evaluates the bytecode of guards and computed constants.

use core::ops::{BitAnd, BitOr, BitXor};

use super::Query;
use super::search::Search;
use super::slot::Slot;
use super::state::{Evaluation, Matcher, wrapped};
use crate::eval;
use crate::graph::Graph;
use crate::ir::{Access, Flags, Op, Type};
use crate::table::code::{ESCAPE, Operation, POPPED};
use crate::table::{Cursor, window};
use crate::term::Fact;

impl Matcher {
    #[inline(always)]
    pub(super) fn holds<G: Graph>(&mut self, search: &Search<G>, guard: u64) -> bool {
        self.evaluate(search, guard) == Some(1)
    }

    /// The value of the expression at `start`. `None` is poison, and fails the rule.
    #[inline(never)]
    pub(super) fn evaluate<G: Graph>(&mut self, search: &Search<G>, start: u64) -> Option<u64> {
        let (mut position, mut value) = (start as u32, 0u128);
        self.evaluation = Evaluation::default();
        self.stack.clear();
        loop {
            let window = window(search.program.expressions, position)?;
            let mut code = Cursor::new(window, position, false);
            macro_rules! small {
                () => {{
                    code = Cursor::new(window, position, code.small() == ESCAPE.into());
                    code.small()
                }};
            }
            macro_rules! sides {
                () => {
                    match code.small() as u8 {
                        POPPED => (self.pop(), value),
                        _ => (value, u128::from(code.sized())),
                    }
                };
            }
            macro_rules! binary {
                ($method:path) => {{
                    let (left, right) = sides!();
                    $method(left, right)
                }};
            }
            macro_rules! skip_if {
                ($condition:expr, $distance:expr) => {{
                    let distance = $distance;
                    position = code.after(if $condition { distance } else { 0 });
                    continue;
                }};
            }
            macro_rules! compare {
                ($test:path) => {{
                    let (link, (left, right)) = (code.byte(), sides!());
                    value = $test(&left, &right).into();
                    skip_if!(value as u8 == link % 2, (link / 2).into())
                }};
            }
            macro_rules! shift {
                ($method:path) => {{
                    let (width, shifted) = (u32::from(code.byte()), self.pop() as u64);
                    self.evaluation.is_poison |= value >= width.into();
                    ($method(shifted, value as u32) & !u64::MAX.unbounded_shl(width)).into()
                }};
            }

            value = match Operation::from_byte(code.head()) {
                Operation::Done => return (!self.evaluation.is_poison).then_some(value as u64),
                Operation::Push => {
                    self.stack.push(value);
                    value
                }
                Operation::Number => code.sized().into(),
                Operation::Ones => !u128::MAX.unbounded_shl(small!() as u32),
                Operation::Fact => {
                    let (slot, (fact, _)) = (
                        *self.slot(small!()),
                        Fact::NAMED.get(usize::from(code.byte()))?,
                    );
                    self.fact(search, slot, *fact)
                }
                Operation::MaybeOnes => self.unknown_bits(search, small!(), Fact::KnownZeros),
                Operation::MaybeZeros => self.unknown_bits(search, small!(), Fact::KnownOnes),
                Operation::Slot => self.slot(small!()).bits.into(),
                Operation::Field => {
                    let field = (self.draft.start.operand_count).wrapping_add(small!() as u16);
                    self.operands.0[wrapped(field)].as_number().into()
                }

                Operation::Skip => skip_if!(true, code.number()),
                Operation::SkipIfFalse => skip_if!(value as u8 == 0, code.number()),
                Operation::SkipIfTrue => skip_if!(value as u8 != 0, code.number()),

                Operation::Equal => compare!(u128::eq),
                Operation::Unequal => compare!(u128::ne),
                Operation::Below => compare!(u128::lt),
                Operation::NotBelow => compare!(u128::ge),
                Operation::Above => compare!(u128::gt),
                Operation::NotAbove => compare!(u128::le),
                Operation::Disjoint => compare!(are_disjoint),
                Operation::ShiftLeft => shift!(u64::wrapping_shl),
                Operation::ShiftRight => shift!(u64::wrapping_shr),
                Operation::And => binary!(BitAnd::bitand),
                Operation::Or => binary!(BitOr::bitor),
                Operation::Xor => binary!(BitXor::bitxor),
                Operation::Add => binary!(u128::wrapping_add),
                Operation::Subtract => binary!(u128::wrapping_sub),

                Operation::Poison => return None,
                Operation::Share
                | Operation::Shared
                | Operation::Freeze
                | Operation::Wide
                | Operation::Node
                | Operation::Apply
                | Operation::Convert
                | Operation::Rust => {
                    (value, position) = self.rare_operation(search, position, value)?;
                    continue;
                }
            };
            position = code.position();
        }
    }

    /// Executes an uncommon operation, and returns the new accumulator and the next position. It is
    /// a separate function so that the main loop keeps its values in CPU registers.
    #[inline(never)]
    fn rare_operation<G: Graph>(
        &mut self,
        search: &Search<G>,
        position: u32,
        value: u128,
    ) -> Option<(u128, u32)> {
        let mut code = Cursor::at(search.program.expressions, position)?;
        let Evaluation {
            is_poison,
            shared_count,
        } = self.evaluation;
        let value = match Operation::from_byte(code.head()) {
            Operation::Share => {
                self.shared_values.truncate(shared_count as usize);
                self.shared_values.push((!is_poison).then_some(value));
                (self.evaluation.shared_count, self.evaluation.is_poison) =
                    (shared_count + 1, false);
                Some(value)
            }
            Operation::Shared => *self.shared_values.get(code.small() as usize)?,
            Operation::Freeze => {
                self.evaluation.is_poison = false;
                Some(if is_poison { 0 } else { value })
            }
            Operation::Wide => Some(u128::from(code.number()) | u128::from(code.number()) << 64),
            Operation::Node => {
                self.queries.mark_incomplete();
                Some(self.slot(code.number()).node(search.root)?.0.into())
            }
            kind @ (Operation::Apply | Operation::Convert) => {
                let extra = (kind == Operation::Convert).then(|| (code.number(), code.number()));
                let (op, ty) = (Op(code.number() as u16), Type::from_table(code.number()));
                let (flags, operand_ty) = extra.map_or((Flags::NONE, ty), |(flags, ty)| {
                    (Flags(flags as u16), Type::from_table(ty))
                });
                let mut operands = [0; 3];
                let (last, popped) = operands.get_mut(..op.arity()?)?.split_last_mut()?;
                *last = value;
                popped.iter_mut().rev().for_each(|it| *it = self.pop());
                operands[0] &= operand_ty.mask();
                eval::scalar_with_flags(op, flags, ty, operand_ty, operands).ok()
            }
            Operation::Rust => {
                let (hook, count) = (search.table.hooks.get(code.number() as usize)?, code.byte());
                self.queries.mark_incomplete();
                let mut arguments = alloc::vec![0; count.into()];
                (arguments.iter_mut().rev()).for_each(|it| *it = self.pop() as u64);
                (!is_poison).then(|| hook(search.graph, &arguments).into())
            }
            _ => return None,
        };
        self.evaluation.is_poison |= value.is_none();
        Some((value.unwrap_or(0), code.position()))
    }

    #[inline(always)]
    fn pop(&mut self) -> u128 {
        self.stack.pop().unwrap_or(0)
    }

    /// The complement of the known zeros or known ones of a slot. Most guards of `Combine` rules
    /// need this.
    #[inline(always)]
    fn unknown_bits<G: Graph>(&mut self, search: &Search<G>, slot: u64, fact: Fact) -> u128 {
        let slot = *self.slot(slot);
        let known = match slot.node(search.root) {
            _ if slot.op == Op::CONSTANT && fact == Fact::KnownOnes => slot.bits,
            _ if slot.op == Op::CONSTANT => !slot.bits,
            Some(node) => {
                self.queries.record(Query::Fact(fact), node);
                search.graph.fact(fact, node).unwrap_or(0)
            }
            None => 0,
        };
        (!known & !u64::MAX.unbounded_shl(slot.ty.width())).into()
    }

    #[inline(never)]
    fn fact<G: Graph>(&mut self, search: &Search<G>, slot: Slot, fact: Fact) -> u128 {
        let (node, is_constant) = (slot.node(search.root), slot.op == Op::CONSTANT);
        let mut known = |otherwise| {
            let node = node.inspect(|node| self.queries.record(Query::Fact(fact), *node));
            let answer = node.and_then(|node| search.graph.fact(fact, node));
            u128::from(answer.unwrap_or(otherwise))
        };
        match fact {
            Fact::UseCount => node
                .map_or(1, |node| {
                    search
                        .graph
                        .use_count(self.record_use_read(Query::UseCount, node))
                })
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

#[inline(always)]
fn are_disjoint(left: &u128, right: &u128) -> bool {
    left & right == 0
}
