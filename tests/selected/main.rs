//! Selected code computes the right values, or `dagsel run` says why it cannot.

mod amdgcn;
mod annotated;
mod calls;
mod command;
mod errors;
mod in_place;
mod inlining;
mod ptx;
mod random;

use annotated::check;

const R600: [&[&str]; 2] = [&["--cpu", "cypress"], &["--cpu", "cayman"]];

const INTEL: [&[&str]; 4] = [
    &["--cpu", "bdw"],
    &["--cpu", "tgllp"],
    &["--cpu", "dg2"],
    &["--cpu", "pvc"],
];

const NVIDIA: [&[&str]; 2] = [&["--cpu", "sm_75"], &["--cpu", "sm_100"]];

const AMD: [&[&str]; 3] = [
    &["--cpu", "gfx942"],
    &["--cpu", "gfx1101"],
    &["--cpu", "gfx1201"],
];

#[test]
fn amd_has_two_units_and_masks() {
    check("amdgcn.ll", &AMD);
}

#[test]
fn nvidia_has_its_own_instructions() {
    check("nvidia.ll", &NVIDIA);
}

#[test]
fn flags_and_metadata_decide_the_accuracy() {
    check("accuracy.ll", &[&R600[..], &INTEL].concat());
}

#[test]
fn denormals_are_kept_unless_an_attribute_flushes_them() {
    check("denormals.ll", &[&INTEL[..], &NVIDIA, &AMD].concat());
}

#[test]
fn local_memory_and_addresses_on_r600() {
    check("spaces.ll", &R600);
}

#[test]
fn generic_pointers_reach_every_space() {
    check("generic.ll", &[&INTEL[..], &NVIDIA].concat());
    check("opencl2.ll", &[&INTEL[..], &NVIDIA].concat());
}

#[test]
fn atomics_and_functions_of_groups() {
    check("groups.ll", &[&INTEL[..], &NVIDIA].concat());
    check("short-groups.ll", &INTEL);
}

#[test]
fn integers_of_128_bits() {
    check("wide.ll", &[&R600[..], &INTEL].concat());
}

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
