//! Helpers for the lists that selection reuses from function to function.

use alloc::vec::Vec;

/// Lists start with room for a function of this size.
pub(super) const USUAL_NODES: usize = 4096;

/// Gives a reused list so many copies of a value, and nothing else.
pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
