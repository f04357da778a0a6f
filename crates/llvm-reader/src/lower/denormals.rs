//! Implements `"denormal-fp-math"`. Generic operations keep denormals, so each flush is explicit in
//! the graph.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{NewNode, NodeId, Op};

use super::function::Lowering;
use crate::ast::Denormals;

impl Lowering<'_> {
    /// Float arithmetic under the function's modes.
    pub fn without_denormals(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        let operands = Vec::from_iter(operands.iter().map(|it| self.as_operand(*it)));
        let result = self.builder.add(node, &operands);
        self.flush(result, self.denormals.mode(node.ty).results)
    }

    /// `value` as arithmetic reads it: flushed, if the function's mode flushes operands.
    pub fn as_operand(&mut self, value: NodeId) -> NodeId {
        self.flush(value, self.denormals.mode(self.type_of(value)).operands)
    }

    fn flush(&mut self, value: NodeId, denormals: Denormals) -> NodeId {
        if denormals == Denormals::Kept || self.denormals.flushed.contains(&value) {
            return value;
        }
        let ty = self.type_of(value);
        let (bits, infinity) = (
            self.reinterpret(value, ty.to_int()),
            float_from_f64(ty.element(), f64::INFINITY),
        );
        let (exponent, zero) = (
            self.apply_constant(Op::AND, bits, infinity),
            self.builder.constant(ty.to_int(), 0),
        );
        let is_tiny = self.compare(Op::SETEQ, exponent, zero);
        let sign = self.apply_constant(Op::AND, bits, 1 << (ty.width() - 1));
        let replacement = match denormals {
            Denormals::SignedZero => sign,
            // A negative zero is not a denormal, so it keeps its sign.
            _ => {
                let is_zero = self.compare(Op::SETEQ, bits, sign);
                self.choose(is_zero, sign, zero)
            }
        };
        let bits = self.choose(is_tiny, replacement, bits);
        let flushed = self.reinterpret(bits, ty);
        self.denormals.flushed.insert(flushed);
        flushed
    }
}
