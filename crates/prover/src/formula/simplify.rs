//! Identities that are applied while a formula is built. Proofs trust them, so there are only
//! enough to make the unchanged parts of a rule the same node on both sides.

use dagsel_runtime::ir::{Op, Type};

use super::{FALSE, Formula, Node, TRUE};

impl Formula {
    /// The caller ensures that some operand is not a constant, and that a commutative operation has
    /// its constant second.
    pub(super) fn simplify(&self, op: Op, ty: Type, operands: &[Node]) -> Option<Node> {
        match *operands {
            [a] => self.simplify_unary(op, ty, a),
            [a, b] if let Some(bits) = self.as_constant(b) => {
                self.simplify_constant(op, a, b, bits)
            }
            [a, b] => self.simplify_binary(op, a, b),
            [condition, a, b] if op == Op::SELECT => match condition {
                TRUE => Some(a),
                FALSE => Some(b),
                _ if a == b => Some(a),
                _ if b == FALSE => Some(self.and(condition, a)),
                _ if a == TRUE => Some(self.or(condition, b)),
                _ => None,
            },
            _ => None,
        }
    }

    fn simplify_unary(&self, op: Op, ty: Type, a: Node) -> Option<Node> {
        let inner = |op| self.operands_of(op, a).map(|[inner]| inner);
        match op {
            Op::BITCONVERT | Op::TRUNC | Op::ZEXT | Op::SEXT if ty == self.ty(a) => Some(a),
            Op::BITCONVERT => inner(Op::BITCONVERT).filter(|&it| self.ty(it) == ty),
            Op::FNEG => inner(Op::FNEG),
            Op::TRUNC => (inner(Op::ZEXT).or(inner(Op::SEXT))).filter(|&it| self.ty(it) == ty),
            _ => None,
        }
    }

    fn simplify_constant(&self, op: Op, a: Node, b: Node, bits: u128) -> Option<Node> {
        let is_ones = bits == self.ty(b).mask();
        match op {
            Op::ADD | Op::OR | Op::XOR | Op::SHL | Op::SRL | Op::SRA if bits == 0 => Some(a),
            Op::AND if bits == 0 => Some(b),
            Op::AND if is_ones => Some(a),
            Op::OR if is_ones => Some(b),
            Op::ADD | Op::XOR | Op::AND => {
                let [base, first] = self.operands_of(op, a)?;
                self.as_constant(first)?;
                Some(self.binary(op, base, self.binary(op, first, b)))
            }
            _ => None,
        }
    }

    fn simplify_binary(&self, op: Op, a: Node, b: Node) -> Option<Node> {
        let negates = |a, b| self.operands_of(Op::XOR, b) == Some([a, TRUE]);
        match op {
            Op::AND | Op::OR if a == b => Some(a),
            Op::AND | Op::OR if negates(a, b) => Some(self.truth(op == Op::OR)),
            Op::SETEQ => {
                if let (Some([a]), Some([b])) =
                    (self.operands_of(Op::ZEXT, a), self.operands_of(Op::ZEXT, b))
                    && self.ty(a) == self.ty(b)
                {
                    return Some(self.equal(a, b));
                }
                let [(a, a_offset), (b, b_offset)] = [a, b].map(|it| self.base_and_offset(it));
                (a == b).then(|| self.truth(a_offset == b_offset))
            }
            _ => None,
        }
    }

    fn base_and_offset(&self, node: Node) -> (Node, u128) {
        let sum = self.operands_of(Op::ADD, node);
        (sum.and_then(|[base, offset]| Some((base, self.as_constant(offset)?))))
            .unwrap_or((node, 0))
    }
}
