//! Finds the bit field that shifts, masks and truncations take from a load. If the load is split,
//! the field needs only the pieces that hold it.

use dagsel_runtime::ir::{Function, NodeId, Op};

/// clang reads a field in at most four steps. The bound keeps a long chain from costing more.
const MOST_STEPS: u32 = 6;

/// A value that is some bits of a load, extended and then shifted left.
#[derive(Clone, Copy)]
pub struct BitField {
    pub load: NodeId,
    pub start: u32,
    pub width: u32,
    /// `zext` or `sext`.
    pub extend: Op,
    shift: u32,
}

impl BitField {
    /// The field that `node` equals, if nothing else reads its load.
    pub fn of(function: &Function, node: NodeId) -> Option<BitField> {
        let field = BitField::within(function, node, MOST_STEPS)?;
        (field.shift == 0 && field.load != node).then_some(field)
    }

    fn within(function: &Function, node: NodeId, steps: u32) -> Option<BitField> {
        let (op, ty) = (function[node].op, function[node].ty);
        ty.is_scalar_int().then_some(())?;
        match op {
            Op::SHL | Op::SRL | Op::SRA | Op::AND | Op::TRUNC => {}
            Op::LOAD => {
                return Some(BitField {
                    load: node,
                    start: 0,
                    width: ty.width(),
                    extend: Op::ZEXT,
                    shift: 0,
                });
            }
            _ => return None,
        }
        let source = function.operands(node)[0];
        (function[source].uses == 1).then_some(())?;
        let mut field = BitField::within(function, source, steps.checked_sub(1)?)?;
        let constant = || function.constant(function.operands(node)[1]);
        let amount = || {
            u32::try_from(constant()?)
                .ok()
                .filter(|it| *it < ty.width())
        };
        let mut top = ty.width();
        match op {
            Op::SHL => field.shift += amount()?,
            Op::AND => {
                let mask = constant().filter(|it| it & it.wrapping_add(1) == 0)?;
                top = mask.count_ones();
                field.extend_from(top, Op::ZEXT)?;
            }
            Op::SRL | Op::SRA => {
                field.extend_from(top, if op == Op::SRA { Op::SEXT } else { Op::ZEXT })?;
                let dropped = amount()?.checked_sub(field.shift)?;
                field.width = field.width.checked_sub(dropped)?;
                (field.start, field.shift) = (field.start + dropped, 0);
            }
            _ => {}
        }
        field.width = field.width.min(top.checked_sub(field.shift)?);
        (field.width > 0).then_some(field)
    }

    /// Applies `extend` to the value's lowest `top` bits. Fails if that gives no field.
    fn extend_from(&mut self, top: u32, extend: Op) -> Option<()> {
        if self.shift + self.width >= top {
            self.extend = extend;
        }
        (self.extend == extend || self.extend == Op::ZEXT).then_some(())
    }
}
