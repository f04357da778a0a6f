//! A function's denormal modes.

use dagsel_runtime::ir::{NodeId, Type};
use rustc_hash::FxHashSet;

use crate::ast::DenormalMode;

/// The modes of one function.
#[derive(Default)]
pub struct Flushing {
    pub single: DenormalMode,
    pub other: DenormalMode,
    /// The values that are already flushed.
    pub flushed: FxHashSet<NodeId>,
}

impl Flushing {
    /// The second mode is that of `float`, if it has one of its own.
    pub fn new([all, single]: [Option<DenormalMode>; 2]) -> Flushing {
        Flushing {
            single: single.or(all).unwrap_or_default(),
            other: all.unwrap_or_default(),
            ..Flushing::default()
        }
    }

    #[inline]
    pub fn flushes(&self) -> bool {
        [self.single, self.other] != [DenormalMode::default(); 2]
    }

    pub fn mode(&self, ty: Type) -> DenormalMode {
        match ty.element() {
            Type::F32 => self.single,
            _ if ty.is_float() => self.other,
            _ => DenormalMode::default(),
        }
    }
}
