//! Gives every scalar phi a type that a register holds.
//!
//! A narrow value travels in the low bits of a wider integer, and a wide one in several. Rules
//! cancel the `anyext`, `trunc`, halves and `build_pair` that this leaves around the phi.

use dagsel_runtime::ir::{Function, Type};

use crate::Settings;
use crate::rebuild::Rebuild;

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let part = |ty: Type| {
        if ty == Type::I64 && settings.halves_phis() {
            return Type::I32;
        }
        if ty.is_vector() || ty.is_opaque() || settings.is_legal(ty) {
            return ty;
        }
        settings.integer_for(ty.width()).unwrap_or(ty)
    };
    (old.phis().any(|phi| part(old[phi].ty) != old[phi].ty))
        .then(|| Rebuild::new(old).splitting_phis(part).map(|_, _| None))
}
