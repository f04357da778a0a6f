//! The error of the evaluator.

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// The result is poison, as for a shift by the width or more.
    Poison,
    /// The behaviour is undefined: a division by zero, or one that overflows.
    Undefined,
    /// This is not an operation on scalars of these types.
    NotScalar,
}
