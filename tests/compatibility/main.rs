//! The two promises of `docs/embedding.md`, for the first release.
//!
//! 1. A program that follows its docs keeps working: `v1/client.rs` and `v1/rules.rs`. They change only
//!    with an upgrade step in `CHANGELOG.md`.
//! 2. What users stored with it opens whole: the pattern file, the `.dag` files and the binary table
//!    in `v1/`. These never change, and are never generated again.
//!
//! A later release with a new format gets a folder of its own.

#[path = "v1/client.rs"]
mod client;

use std::process::Command;

fn dagsel(line: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dagsel"));
    command
        .args(line.split(' '))
        .current_dir("tests/compatibility/v1");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_table_and_its_pattern_file_select_the_same() {
    for patterns in ["rules.bin", "rules.td"] {
        let listing = dagsel(&format!(
            "select program.dag --patterns {patterns} --cpu new"
        ));
        assert_eq!(listing, include_str!("v1/program.txt"), "{patterns}");
    }
}

#[test]
fn the_semantics_in_the_table_compute_the_same() {
    let run = |launch| {
        dagsel(&format!(
            "run program.dag --patterns rules.bin --cpu new --kernel {launch}"
        ))
    };
    assert_eq!(
        run("sum --arg u32[]:0,1,20,300"),
        "{\"args\":[[321,1,20,300]],\"result\":null}\n"
    );
    // The complement of 2 * (21 * 3 + 3), plus 2.
    assert_eq!(
        run("arithmetic --arg u32:2 --arg u32:3"),
        "{\"args\":[null,null],\"result\":[4294967165,0]}\n"
    );
}

#[test]
fn all_of_the_dag_syntax_is_read() {
    dagsel_runtime::text::parse(include_str!("v1/tour.dag"), &[]).unwrap();
}

#[test]
fn a_file_beside_a_copy_of_the_prelude_selects_the_same() {
    let listing = dagsel("select program.dag --patterns copied/rules.td --cpu new");
    assert_eq!(listing, include_str!("v1/program.txt"));
}

/// The file declares names that built-in files have gained since, before and after it includes them.
#[test]
fn a_file_keeps_its_own_names() {
    let listing = dagsel("select program.dag --patterns names.td --cpu cypress --function sum");
    assert_eq!(
        listing,
        dagsel("select program.dag --cpu cypress --function sum")
    );
    dagsel("check names.td");

    let records: serde_json::Value = serde_json::from_str(&dagsel("records names.td")).unwrap();
    assert_eq!(records["Scratch"]["Banks"], 4);
    assert_eq!(records["Scratch"]["First"]["def"], "sub0");
    assert_eq!(records["sub0"]["Offset"], 7);
    for name in ["MINE", "MIXED"] {
        assert_eq!(records[name]["Uses"], serde_json::json!(["alu"]));
    }
}

/// They had no conventions and no printers, which their names chose.
#[test]
fn the_shipped_tables_still_give_text_that_runs() {
    for (target, cpu, format, line) in [
        ("r600", "cypress", "mir", "RAT_WRITE_CACHELESS_32_eg"),
        ("intel", "tgllp", "visa", ".kernel \"sum\""),
    ] {
        let job = format!("program.dag --patterns shipped/{target}.bin --cpu {cpu}");
        let text = dagsel(&format!("select {job} --function sum --emit {format}"));
        assert!(text.contains(line), "{text}");
        assert_eq!(
            dagsel(&format!("run {job} --kernel sum --arg u32[]:0,1,20,300")),
            "{\"args\":[[321,1,20,300]],\"result\":null}\n"
        );
    }
}

/// In this table, a `Screen` step stands before the rules for `add` of a product. `dagsel gen` no
/// longer writes that step.
#[test]
fn a_step_that_only_old_tables_have_is_followed() {
    let listing = dagsel("select ../screened.dag --patterns shipped/r600.bin --cpu cypress");
    let count = |name| listing.matches(name).count();
    assert_eq!(
        [count("MULADD_UINT24"), count("ADD_INT")],
        [2, 1],
        "{listing}"
    );
}
