//! Compiles the functions that a root keeps as calls, where they are parts of that root.
//!
//! Subroutines do not recurse, so each has its frame at a constant address, after those of its callers.

use dagsel_runtime::ir::{Function, FunctionKind};
use dagsel_runtime::layout::Selection;
use rustc_hash::FxHashMap;

use crate::control::keep::Kept;
use crate::{Error, Settings};

/// The root, and then each subroutine that a selected call reaches. `select` also gets the bytes of
/// the frame that the function's callers use.
pub fn select_all(
    (root, kept): (&Function, &Kept),
    settings: &Settings,
    mut select: impl FnMut(&Function, u32) -> Result<Selection, Error>,
) -> Result<Vec<Selection>, Error> {
    let mut all = vec![select(root, 0)?];
    let (mut taken, mut noted) = (FxHashMap::<String, u32>::default(), 0);
    for function in kept.functions.iter().filter(|_| settings.has_subroutines()) {
        for Selection { layout, .. } in &all[noted..] {
            for callee in layout.calls.iter().filter_map(|it| it.callee.clone()) {
                let bytes = taken.entry(callee).or_default();
                *bytes = layout.frame.size.max(*bytes);
            }
        }
        noted = all.len();
        if let Some(&bytes) = taken.get(&function.signature.name) {
            let mut function = (*function).clone();
            let own = function.signature_mut();
            (own.kind, own.simd) = (FunctionKind::Subroutine, root.signature.simd);
            all.push(select(&function, bytes)?);
        }
    }
    Ok(all)
}

/// The first of `all`, with the others as its subroutines.
pub fn join(mut all: Vec<Selection>) -> Selection {
    let mut root = all.remove(0);
    let frames = all.iter().map(|it| it.layout.frame.size);
    root.layout.frame.size = frames.fold(root.layout.frame.size, u32::max);
    root.layout.subroutines = all;
    root
}
