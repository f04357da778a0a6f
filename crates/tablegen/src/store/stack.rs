//! Keeps walks over deep values from overflowing the stack.

/// Runs one level of a walk over a value. An unfolded expression is as deep as it is large, and
/// may be walked on the stack of whoever holds the records.
pub(crate) fn with_stack<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, walk)
}
