//! What the benchmarks share.

/// The processor that code is selected for.
pub(super) const CPU: &str = "cypress";

pub(super) fn ratio(numerator: u64, denominator: u64) -> f64 {
    numerator as f64 / denominator as f64
}
