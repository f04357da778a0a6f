//! Guards and computed constants. `None` is poison, and fails the rule.

use alloc::vec::Vec;

use super::Search;
use super::state::{Matcher, Piece, Slot, Slots};
use crate::eval;
use crate::graph::Graph;
use crate::ir::{Access, Flags, Op, Type};
use crate::machine::Operand;
use crate::table::Hook;
use crate::table::code::{Expression, MAX_EXPRESSION_DEPTH, Reader};
use crate::term::Fact;

struct Evaluation<'a> {
    code: Reader<'a>,
    graph: &'a dyn Graph,
    hooks: &'a [Hook],
    slots: &'a Slots,
    base: u8,
    /// The operands of the instruction that is being made.
    fields: &'a [Piece],
    shared: &'a mut Vec<Option<u128>>,
}

impl Matcher {
    #[inline(always)]
    pub(super) fn evaluate<G: Graph, F>(
        &mut self,
        search: &Search<G, F>,
        base: u8,
        position: u64,
    ) -> Option<u128> {
        let first_field = self.drafts.last().map_or(0, |draft| draft.first_piece);
        Evaluation {
            code: Reader::new(search.program.expressions, position as usize),
            graph: search.graph,
            hooks: search.table.hooks,
            slots: &self.slots,
            base,
            fields: self.pieces.get(first_field as usize..).unwrap_or_default(),
            shared: &mut self.shared_values,
        }
        .expression()
    }
}

impl Evaluation<'_> {
    fn expression(&mut self) -> Option<u128> {
        self.shared.clear();
        for _ in 0..self.code.number() {
            if self.code.is_at_end() {
                return None;
            }
            let value = self.tree(0);
            self.shared.push(value);
        }
        self.tree(0)
    }

    /// Leaves are most of an expression, so they cost no call.
    #[inline(always)]
    fn operand(&mut self, depth: usize) -> Option<u128> {
        let start = self.code.position;
        match Expression::from_byte(self.code.byte()) {
            Expression::Number => Some(self.code.wide_number()),
            Expression::Slot => Some(self.slot().bits.into()),
            Expression::Field => self.field(),
            _ => {
                self.code.position = start;
                self.tree(depth + 1)
            }
        }
    }

    /// Reads one whole tree, even if its value is poison.
    fn tree(&mut self, depth: usize) -> Option<u128> {
        if depth > MAX_EXPRESSION_DEPTH {
            return None;
        }
        match Expression::from_byte(self.code.byte()) {
            Expression::Poison => None,
            Expression::Number => Some(self.code.wide_number()),
            Expression::Slot => Some(self.slot().bits.into()),
            Expression::Field => self.field(),
            Expression::Shared => *self.shared.get(self.code.number() as usize)?,
            Expression::Node => self.slot().node().map(|node| node.0.into()),
            Expression::Fact => self.fact(),
            Expression::Rust => self.hook(depth),
            kind @ (Expression::And | Expression::Or) => {
                let length = self.code.number();
                let first = self.tree(depth + 1);
                if first == Some((kind == Expression::And).into()) {
                    return self.tree(depth + 1);
                }
                self.code.skip(length);
                first
            }
            Expression::Select => {
                let lengths = [self.code.number(), self.code.number()];
                let condition = self.tree(depth + 1);
                let mut value = None;
                for (length, picked_by) in lengths.into_iter().zip([1, 0]) {
                    if condition == Some(picked_by) {
                        value = self.tree(depth + 1);
                    } else {
                        self.code.skip(length);
                    }
                }
                value
            }
            kind @ (Expression::Equal | Expression::Unequal) => {
                let (a, b) = (self.operand(depth), self.operand(depth));
                Some(((a? == b?) == (kind == Expression::Equal)).into())
            }
            Expression::Apply => self.apply(Flags::NONE, depth),
            Expression::ApplyFlagged => {
                let flags = Flags(self.code.number() as u16);
                self.apply(flags, depth)
            }
        }
    }

    #[inline(always)]
    fn slot(&mut self) -> Slot {
        self.slots[self.base.wrapping_add(self.code.byte())]
    }

    #[inline(always)]
    fn field(&mut self) -> Option<u128> {
        let bits = match *self.fields.get(self.code.number() as usize)? {
            Piece::Fixed(Operand::Immediate(bits)) => bits,
            Piece::Fixed(Operand::Global(id)) => 1 << 32 | u64::from(id.0),
            Piece::Fixed(Operand::Slot(id)) => 2 << 32 | u64::from(id.0),
            _ => 0,
        };
        Some(bits.into())
    }

    #[inline(never)]
    fn apply(&mut self, flags: Flags, depth: usize) -> Option<u128> {
        let op = Op(self.code.number() as u16);
        let ty = Type::from_table(self.code.number());
        let operand_ty = Type::from_table(self.code.number());
        let mut values = [Some(0); 3];
        for value in values.iter_mut().take(op.arity()?) {
            *value = self.operand(depth);
        }
        if op == Op::FREEZE {
            return values[0].or(Some(0));
        }
        let values = [values[0]? & operand_ty.mask(), values[1]?, values[2]?];
        eval::scalar_with_flags(op, flags, ty, operand_ty, values).ok()
    }

    #[inline(never)]
    fn fact(&mut self) -> Option<u128> {
        let (fact, slot) = (Fact::NAMED.get(usize::from(self.code.byte())), self.slot());
        let (fact, is_constant) = (fact?.0, slot.op == Op::CONSTANT);
        let known = |otherwise| {
            let answer = slot.node().and_then(|node| self.graph.fact(fact, node));
            u128::from(answer.unwrap_or(otherwise))
        };
        Some(match fact {
            Fact::UseCount => slot
                .node()
                .map_or(1, |node| self.graph.use_count(node))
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
        })
    }

    #[inline(never)]
    fn hook(&mut self, depth: usize) -> Option<u128> {
        let hook = self.hooks.get(self.code.number() as usize);
        let arguments: Vec<_> = (0..self.code.byte())
            .map(|_| self.tree(depth + 1))
            .collect();
        let arguments = arguments.into_iter().map(|value| Some(value? as u64));
        Some(hook?(self.graph, &arguments.collect::<Option<Vec<_>>>()?).into())
    }
}
