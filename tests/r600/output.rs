//! What `dagsel select` prints for R600: listings, MIR and refusals.

use std::process::Command;

use insta::assert_snapshot;

/// The exit code and all that is printed.
fn select(file: &str, processor: &str, more: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_dagsel"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["select", file, "--cpu", processor])
        .args(more)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn selected(file: &str, processor: &str, emit: &str) -> String {
    let (code, text) = select(file, processor, &["--emit", emit]);
    assert_eq!(code, 0, "{text}");
    text
}

fn refusal(function: &str, processor: &str) -> String {
    let file = "tests/data/r600/refused.ll";
    let (code, text) = select(file, processor, &["--function", function]);
    assert_eq!((code, text.matches("error: ").count()), (1, 1), "{text}");
    text
}

#[test]
fn sources_are_folded_and_named() {
    assert_snapshot!(selected("tests/data/r600/sources.ll", "cypress", "listing"));
}

#[test]
fn a_shader_becomes_mir() {
    assert_snapshot!(selected("examples/shaders/ripple.ll", "rv770", "mir"));
}

#[test]
fn what_a_processor_cannot_do_is_one_error_at_its_line() {
    let refusals = [
        ("double", "cypress"),
        ("global_store", "rv770"),
        ("local_load", "r600"),
        ("atomic_result", "cayman"),
        ("wide_atomic", "cypress"),
        ("large_array", "cypress"),
        ("acquire", "cypress"),
        ("lane", "cypress"),
    ];
    let refusals = refusals.map(|(function, processor)| refusal(function, processor));
    assert_snapshot!(refusals.join("\n"));
}
