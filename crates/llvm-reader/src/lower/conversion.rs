//! OpenCL's `convert_TYPE[N][_sat][_ROUNDING]`.

use dagsel_runtime::ir::{Flags, NodeId, Op, Type};

use super::formula::extension;
use super::function::Lowering;
use super::mangling::Number;
use super::meaning::Conversion;

impl Lowering<'_> {
    /// `None` if the types are wrong.
    pub fn convert(&mut self, conversion: Conversion, ty: Type, value: NodeId) -> Option<NodeId> {
        use Number::{Float, Signed, Unsigned};
        let (Conversion { from, to, .. }, source) = (conversion, self.type_of(value));
        let fits = |number, ty: Type| {
            if number == Float {
                ty.is_float()
            } else {
                ty.is_int()
            }
        };
        (fits(from, source) && fits(to, ty) && source.lanes() == ty.lanes()).then_some(())?;
        let op = match (from, to, conversion.saturates) {
            (Float, Float, _) if source == ty => return Some(value),
            (Float, Float, _) if source.width() < ty.width() => Op::FPEXTEND,
            (Float, Float, _) => Op::FPROUND,
            (Signed, Float, _) => Op::SINT_TO_FP,
            (Unsigned, Float, _) => Op::UINT_TO_FP,
            (Float, Signed, true) => Op::FP_TO_SINT_SAT,
            (Float, Signed, false) => Op::FP_TO_SINT,
            (Float, Unsigned, true) => Op::FP_TO_UINT_SAT,
            (Float, Unsigned, false) => Op::FP_TO_UINT,
            (_, _, true) => return Some(self.saturate(value, ty, (from == Signed, to == Signed))),
            (_, _, false) => return Some(self.resize(value, ty, extension(from == Signed))),
        };
        let rounding = conversion.rounding.filter(|_| from == Float);
        let whole = rounding.map_or(value, |rounding| self.apply(rounding, &[value]));
        Some(self.arithmetic(op, ty, Flags::NONE, &[whole]))
    }
}
