//! No rule can make these faults, so they are written as MIR.

use std::process::Command;

use serde_json::Value;

/// The error of each launch of `faults.json`.
fn errors(cpu: &str) -> Vec<Option<String>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_r600-mir"));
    let output = command.args(["tests/faults.mir", cpu, "tests/faults.json"]);
    let replies: Vec<Value> = serde_json::from_slice(&output.output().unwrap().stdout).unwrap();
    let error = |reply: &Value| reply["error"].as_str().map(str::to_owned);
    replies.iter().map(error).collect()
}

#[test]
fn a_read_of_an_undefined_register() {
    assert_eq!(
        errors("cypress")[0].as_deref(),
        Some(
            "read of the undefined register %1: `NOT_INT` in `undefined` at line 19, work-item (1, 0, 0)"
        )
    );
}

#[test]
fn an_instruction_that_the_processor_lacks() {
    assert_eq!(errors("cypress")[1], None);
    assert_eq!(
        errors("rv770")[1].as_deref(),
        Some(
            "rv770 does not have this instruction: `BCNT_INT` in `evergreen` at line 27, work-item (0, 0, 0)"
        )
    );
}
