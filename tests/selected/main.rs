//! Selected code computes the right values, or `dagsel run` says why it cannot.

mod annotated;
mod command;
mod errors;
mod random;

use annotated::check;

const R600: [&[&str]; 2] = [&["--cpu", "cypress"], &["--cpu", "cayman"]];

#[test]
fn what_the_hardware_lacks_is_legalized() {
    check("legalize.ll", &R600);
}

#[test]
fn idioms_are_combined() {
    check("combine.ll", &R600);
}

#[test]
fn results_values_and_flags_survive_selection() {
    check("pitfalls.ll", &R600);
}

#[test]
fn loads_are_folded_only_where_that_is_safe() {
    let patterns = "tests/selected/data/folding.td";
    check("folding.ll", &[&["--cpu", "cisc", "--patterns", patterns]]);
}

#[test]
fn a_target_without_a_calling_convention_takes_arguments_of_any_type() {
    let patterns = "tests/selected/data/own.td";
    check(
        "arguments.ll",
        &[&["--cpu", "minimal", "--patterns", patterns]],
    );
}
