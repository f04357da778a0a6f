//! Guards and computed constants. `None` is poison, and fails the rule.

use alloc::vec::Vec;

use super::Search;
use super::state::{Matcher, Piece, Slot, Slots};
use crate::eval;
use crate::graph::Graph;
use crate::ir::{Access, Flags, NodeId, Op, Type};
use crate::machine::Operand;
use crate::table::code::{ESCAPE, Expression, MAX_EXPRESSION_DEPTH};
use crate::table::{Hook, Reader};
use crate::term::Fact;

struct Evaluation<'a> {
    code: Reader<'a>,
    graph: &'a dyn Graph,
    root: NodeId,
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
        self.shared_values.clear();
        Evaluation {
            code: Reader::new(search.program.expressions, position as usize),
            graph: search.graph,
            root: search.root,
            hooks: search.table.hooks,
            slots: &self.slots,
            base,
            fields: self.pieces.get(first_field as usize..).unwrap_or_default(),
            shared: &mut self.shared_values,
        }
        .tree(0)
    }
}

impl Evaluation<'_> {
    /// Reads one whole tree, even if its value is poison. Leaves cost no call.
    #[inline(always)]
    fn tree(&mut self, depth: usize) -> Option<u128> {
        let head = self.code.byte();
        match Expression::from_byte(head) {
            Expression::Number if head & ESCAPE == ESCAPE => Some(self.code.wide_number()),
            Expression::Number => Some((head & ESCAPE).into()),
            Expression::Slot => Some(self.slot(head).bits.into()),
            Expression::FieldIs => {
                let (field, bits) = (self.field(head), self.code.number());
                Some((field == bits).into())
            }
            _ => self.branch(head, depth + 1),
        }
    }

    fn branch(&mut self, head: u8, depth: usize) -> Option<u128> {
        if depth > MAX_EXPRESSION_DEPTH {
            return None;
        }
        match Expression::from_byte(head) {
            Expression::Poison | Expression::Number | Expression::Slot | Expression::FieldIs => {
                None
            }
            Expression::Field => Some(self.field(head).into()),
            Expression::Ones => {
                u128::MAX.checked_shr(128u32.wrapping_sub(self.code.small(head) as u32))
            }
            Expression::Shared => *self.shared.get(self.code.small(head) as usize)?,
            Expression::Node => {
                let root = self.root;
                self.slot(head).node(root).map(|node| node.0.into())
            }
            Expression::Fact => self.fact(head),
            Expression::Rust => self.hook(depth),
            Expression::Let => self.bindings(depth),
            Expression::Select => self.select(depth),
            Expression::Not => Some(self.tree(depth)? ^ 1),
            kind @ (Expression::And | Expression::Or) => {
                let (length, first) = (self.code.small(head), self.tree(depth));
                if first == Some((kind == Expression::And).into()) {
                    return self.tree(depth);
                }
                self.code.position = self.code.ahead(length);
                first
            }
            Expression::Apply => self.apply(Flags::NONE, None, depth),
            Expression::Convert => {
                let flags = Flags(self.code.number() as u16);
                let operand_ty = Type::from_table(self.code.number());
                self.apply(flags, Some(operand_ty), depth)
            }
            binary => {
                let (a, b) = (self.tree(depth), self.tree(depth));
                let (a, b) = (a?, b?);
                Some(match binary {
                    Expression::Equal => (a == b).into(),
                    Expression::Unequal => (a != b).into(),
                    Expression::Below => (a < b).into(),
                    Expression::NotBelow => (a >= b).into(),
                    Expression::BitAnd => a & b,
                    Expression::BitOr => a | b,
                    _ => a ^ b,
                })
            }
        }
    }

    #[inline(always)]
    fn slot(&mut self, head: u8) -> &Slot {
        &self.slots[self.base.wrapping_add(self.code.small(head) as u8)]
    }

    #[inline(always)]
    fn field(&mut self, head: u8) -> u64 {
        match self.fields.get(self.code.small(head) as usize) {
            Some(Piece::Fixed(Operand::Immediate(bits))) => *bits,
            Some(Piece::Fixed(Operand::Global(id))) => 1 << 32 | u64::from(id.0),
            Some(Piece::Fixed(Operand::Slot(id))) => 2 << 32 | u64::from(id.0),
            _ => 0,
        }
    }

    /// A run of `Let`s is a loop, so that it adds no depth.
    #[inline(never)]
    fn bindings(&mut self, depth: usize) -> Option<u128> {
        loop {
            let value = self.tree(depth);
            self.shared.push(value);
            let mut next = self.code;
            if Expression::from_byte(next.byte()) != Expression::Let {
                return self.tree(depth);
            }
            self.code = next;
        }
    }

    #[inline(never)]
    fn select(&mut self, depth: usize) -> Option<u128> {
        let lengths = [self.code.number(), self.code.number()];
        let condition = self.tree(depth);
        let mut value = None;
        for (length, picked_by) in lengths.into_iter().zip([1, 0]) {
            if condition == Some(picked_by) {
                value = self.tree(depth);
            } else {
                self.code.position = self.code.ahead(length);
            }
        }
        value
    }

    #[inline(never)]
    fn apply(&mut self, flags: Flags, operand_ty: Option<Type>, depth: usize) -> Option<u128> {
        let op = Op(self.code.number() as u16);
        let ty = Type::from_table(self.code.number());
        let operand_ty = operand_ty.unwrap_or(ty);
        let mut values = [Some(0); 3];
        for value in values.iter_mut().take(op.arity()?) {
            *value = self.tree(depth);
        }
        if op == Op::FREEZE {
            return values[0].or(Some(0));
        }
        let values = [values[0]? & operand_ty.mask(), values[1]?, values[2]?];
        eval::scalar_with_flags(op, flags, ty, operand_ty, values).ok()
    }

    #[inline(never)]
    fn fact(&mut self, head: u8) -> Option<u128> {
        let slot = *self.slot(head);
        let (fact, _) = *Fact::NAMED.get(usize::from(self.code.byte()))?;
        let (node, is_constant) = (slot.node(self.root), slot.op == Op::CONSTANT);
        let known = |otherwise| {
            let answer = node.and_then(|node| self.graph.fact(fact, node));
            u128::from(answer.unwrap_or(otherwise))
        };
        Some(match fact {
            Fact::UseCount => node.map_or(1, |node| self.graph.use_count(node)).into(),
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
        let arguments: Vec<_> = (0..self.code.byte()).map(|_| self.tree(depth)).collect();
        let arguments = arguments.into_iter().map(|value| Some(value? as u64));
        Some(hook?(self.graph, &arguments.collect::<Option<Vec<_>>>()?).into())
    }
}
