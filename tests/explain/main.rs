//! `dagsel explain` and `dagsel coverage`.

mod agreement;

use std::process::Command;

use insta::assert_snapshot;
use serde_json::Value;

/// Both streams, of a command that must exit with `code`.
fn transcript(arguments: &str, code: i32) -> String {
    let arguments = arguments.replace("DATA", "tests/explain/data");
    let mut command = Command::new(env!("CARGO_BIN_EXE_dagsel"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{arguments}: {text}");
    text
}

fn on_small(command: &str, code: i32) -> String {
    transcript(
        &format!("{command} --patterns DATA/misses.td --cpu small"),
        code,
    )
}

#[test]
fn each_line_has_its_rules_and_near_misses() {
    assert_snapshot!(on_small("explain DATA/selected.dag", 0));
}

#[test]
fn a_value_is_followed_into_its_users() {
    let command = "explain DATA/selected.dag --function folded --function rewritten";
    assert_snapshot!(on_small(
        &format!("{command} --value %product --value both"),
        0
    ));
}

#[test]
fn a_failed_selection_names_the_nearest_misses() {
    assert_snapshot!(on_small("select DATA/refused.dag", 1));
    let run = on_small("run DATA/refused.dag --kernel processor --arg u32:1", 1);
    assert!(run.contains("it applies only on wide"), "{run}");
}

#[test]
fn a_failed_selection_can_be_explained() {
    assert_snapshot!(on_small(
        "explain DATA/refused.dag --line 2 --line 32 --all",
        0
    ));
}

#[test]
fn a_match_that_would_repeat_an_effect_is_a_miss() {
    let input = "DATA/repeated.dag --patterns DATA/repeated.td --cpu toy1";
    assert_snapshot!(
        transcript(&format!("explain {input} --line 3"), 0)
            + &transcript(&format!("select {input} --function least"), 1)
    );
}

#[test]
fn what_cannot_be_explained_is_an_error() {
    let errors = ["--value %prodcut", "--line 99", "--line 6"];
    assert_snapshot!(
        errors
            .map(|it| on_small(&format!("explain DATA/selected.dag {it}"), 1))
            .concat()
    );
}

#[test]
fn copies_branches_and_library_calls_are_explained_and_counted() {
    let input = "DATA/machine.dag --patterns DATA/machine.td --cpu machine";
    assert_snapshot!(
        [
            format!("explain {input}"),
            format!("coverage {input} --emit rules"),
            "coverage --examples --patterns DATA/machine.td".to_owned(),
        ]
        .map(|it| transcript(&it, 0))
        .join("\n")
    );
}

#[test]
fn a_binary_table_has_no_rules_to_explain() {
    let table = "--patterns crates/targets/tables/r600.bin --cpu cypress";
    assert_snapshot!(transcript(&format!("explain DATA/selected.dag {table}"), 1));
}

#[test]
fn rules_are_counted_for_each_processor() {
    let command = "coverage DATA/selected.dag DATA/refused.dag --patterns DATA/misses.td";
    let formats = ["table", "rules", "lcov --cpu wide"];
    assert_snapshot!(
        formats
            .map(|it| transcript(&format!("{command} --emit {it}"), 0))
            .join("\n")
    );
}

#[test]
fn processors_must_be_of_one_target() {
    assert_snapshot!(transcript(
        "coverage DATA/selected.dag --cpu cypress,skl",
        1
    ));
}

#[test]
fn each_rule_gets_a_smallest_input() {
    assert_snapshot!(transcript(
        "coverage --examples --patterns DATA/misses.td --emit dag",
        0
    ));
}

#[test]
fn the_examples_fire_their_rules_when_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("examples.dag");
    let (file, toy) = (file.display(), "--patterns examples/toy.td --cpu toy2");
    transcript(
        &format!("coverage --examples {toy} --emit dag -o {file}"),
        0,
    );
    let report = transcript(&format!("coverage {file} {toy} --emit json"), 0);
    let report: Value = serde_json::from_str(&report).unwrap();
    let rules = report["rules"].as_array().unwrap();
    assert_eq!(rules.len(), 19);
    assert!(
        rules.iter().all(|rule| rule["counts"]["toy2"] != 0),
        "{report}"
    );
}

#[test]
fn examples_show_wrong_and_dead_rules() {
    let command = "coverage --examples --patterns DATA/wrong.td --filter wrong.td --emit rules";
    assert_snapshot!(transcript(command, 1));
}

#[test]
fn rules_that_a_plain_left_side_does_not_fire_get_examples() {
    let command = "coverage --examples --patterns DATA/awkward.td --filter Awkward --emit";
    let report = transcript(&format!("{command} json"), 0);
    let report: Value = serde_json::from_str(&report).unwrap();
    for rule in report["rules"].as_array().unwrap() {
        assert_eq!(rule["example"], "agrees", "{rule}");
    }
    assert_snapshot!(transcript(&format!("{command} dag"), 0));
}

#[test]
fn a_jump_on_the_wrong_condition_differs() {
    let command = "coverage --examples --patterns DATA/awkward.td -D WRONG_JUMP --filter Jump";
    assert!(transcript(command, 1).contains("0 agree, 1 differ"));
}

#[test]
fn coverage_and_prove_filter_alike() {
    let filters = "--filter toy.td:32 --filter toy.td:54 --filter MulBy";
    let lines = |command: &str, code| {
        let report = transcript(&format!("{command} {filters}"), code);
        let mut values = serde_json::Deserializer::from_str(&report).into_iter::<Value>();
        let report = values.next().unwrap().unwrap();
        let rules = report["rules"].as_array().unwrap().iter();
        Vec::from_iter(rules.map(|rule| rule["line"].as_u64().unwrap()))
    };
    let coverage = "coverage --examples --emit json --patterns examples/toy.td";
    for (command, code) in [
        (coverage, 0),
        ("prove --json --solver none examples/toy.td", 1),
    ] {
        assert_eq!(lines(command, code), [28, 29, 54, 57], "{command}");
        // Not the start of a line's number.
        let error = transcript(&format!("{command} --filter toy.td:5"), 1);
        assert!(error.contains("no rule has"), "{error}");
    }
}

#[test]
fn what_cannot_be_counted_is_an_error() {
    let toy = "--patterns examples/toy.td";
    let errors = [
        transcript(&format!("coverage DATA/selected.dag {toy} --emit dag"), 2),
        transcript(&format!("coverage --examples {toy} --filter nonesuch"), 1),
        transcript(&format!("coverage examples/toy.td {toy}"), 1),
    ];
    assert_snapshot!(errors.concat());
}
