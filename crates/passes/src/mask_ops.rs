//! The operations of `prelude/divergence.td`.

use dagsel_runtime::description::{ANY_VALUE_SYMBOL, Description};
use dagsel_runtime::ir::{Op, Type};

use crate::Error;

#[derive(Clone, Copy, Debug)]
pub struct MaskOps {
    pub enter_if: Op,
    pub enter_else: Op,
    pub under_mask: Op,
    pub enter_loop: Op,
    pub leave_loop: Op,
    pub reconverge: Op,
    pub keep_mask: Op,
    keep_word: Op,
    keep_long: Op,
    keep_quad: Op,
    pub any_value: Op,
}

impl MaskOps {
    pub fn of(description: &Description) -> Result<MaskOps, Error> {
        let find = |symbol: &str| {
            let found = description.operation_for(symbol);
            found.map(|it| it.0).ok_or_else(|| {
                Error::in_patterns("the pass `mask-branches` needs `prelude/divergence.td`".into())
            })
        };
        Ok(MaskOps {
            enter_if: find("dagsel.enter_if")?,
            enter_else: find("dagsel.enter_else")?,
            under_mask: find("dagsel.under_mask")?,
            enter_loop: find("dagsel.enter_loop")?,
            leave_loop: find("dagsel.leave_loop")?,
            reconverge: find("dagsel.reconverge")?,
            keep_mask: find("dagsel.keep_mask")?,
            keep_word: find("dagsel.keep_word")?,
            keep_long: find("dagsel.keep_long")?,
            keep_quad: find("dagsel.keep_quad")?,
            any_value: find(ANY_VALUE_SYMBOL)?,
        })
    }

    /// The operation that keeps a value as large as `ty`, and the type that it takes.
    pub fn keeping(self, ty: Type) -> Option<(Op, Type)> {
        match ty.size_in_bits() {
            32 => Some((self.keep_word, Type::I32)),
            64 => Some((self.keep_long, Type::I64)),
            128 => Some((self.keep_quad, Type::I32.with_lanes(4)?)),
            _ => None,
        }
    }
}
