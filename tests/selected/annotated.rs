//! Checks a file of LLVM IR against the comments above each of its functions.
//!
//! | comment | holds if |
//! |---|---|
//! | `; run ARG... => JSON` | that is the result, or else the first buffer, before and after selection |
//! | `; run global=[8] ARG... => JSON` | the same, with such fields of a batch's launch |
//! | `; emits N PREFIX` | the names of so many instructions start with `PREFIX` |

use std::{fs, mem};

use serde_json::{Value, json};

use crate::command::{self, DATA};

#[derive(Default)]
struct Expectations<'a> {
    function: &'a str,
    runs: Vec<(Vec<&'a str>, Value)>,
    emits: Vec<(usize, &'a str)>,
}

/// Each of `machines` is the arguments that choose a processor.
pub fn check(file: &str, machines: &[&[&str]]) {
    let path = format!("{DATA}/{file}");
    let text = fs::read_to_string(&path).unwrap();
    let functions = parse(&text);
    let mut faults = wrong_values(&path, &["--cpu", "generic"], &functions);
    for machine in machines {
        faults.extend(wrong_values(&path, machine, &functions));
        faults.extend(wrong_instructions(&path, machine, &functions));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn parse(text: &str) -> Vec<Expectations<'_>> {
    let (mut functions, mut next) = (Vec::new(), Expectations::default());
    for line in text.lines() {
        if let Some(run) = line.strip_prefix("; run ") {
            let (arguments, expected) = run.split_once(" => ").expect(line);
            let expected = serde_json::from_str(expected).expect(line);
            next.runs.push((arguments.split(' ').collect(), expected));
        } else if let Some(emits) = line.strip_prefix("; emits ") {
            let (count, prefix) = emits.split_once(' ').expect(line);
            next.emits.push((count.parse().expect(line), prefix));
        } else if line.starts_with("define ") {
            assert!(!next.runs.is_empty(), "nothing runs `{line}`");
            next.function = line.split(['@', '(']).nth(1).expect(line);
            functions.push(mem::take(&mut next));
        }
    }
    functions
}

fn launch(function: &str, words: &[&str]) -> Value {
    let arguments = Vec::from_iter(words.iter().filter(|it| !it.contains('=')));
    let mut launch = json!({"kernel": function, "args": arguments});
    for (field, value) in words.iter().filter_map(|it| it.split_once('=')) {
        launch[field] = serde_json::from_str(value).unwrap();
    }
    launch
}

fn wrong_values(path: &str, machine: &[&str], functions: &[Expectations]) -> Vec<String> {
    let runs = || (functions.iter()).flat_map(|it| it.runs.iter().map(|run| (it.function, run)));
    let batch = runs().map(|(function, (words, _))| launch(function, words));
    let arguments = [&["run", path, "--batch", "-"], machine].concat();
    let replies = command::json(&arguments, &Value::from_iter(batch).to_string());
    let fault = |(index, (function, (arguments, expected))): (usize, (_, &(_, Value)))| {
        let reply = &replies[index];
        let actual = match &reply["result"] {
            Value::Null => &reply["args"][0],
            result => result,
        };
        // As text, the two zeros differ.
        let [actual, expected] = [actual, expected].map(Value::to_string);
        (actual != expected)
            .then(|| format!("{machine:?} @{function}{arguments:?}: {reply}, not {expected}"))
    };
    runs().enumerate().filter_map(fault).collect()
}

fn wrong_instructions(path: &str, machine: &[&str], functions: &[Expectations]) -> Vec<String> {
    let selection = command::json(&[&["select", path, "--emit", "json"], machine].concat(), "");
    let selected = selection["functions"].as_array().unwrap();
    assert_eq!(selected.len(), functions.len());
    let mut faults = Vec::new();
    for (
        selected,
        Expectations {
            function, emits, ..
        },
    ) in selected.iter().zip(functions)
    {
        let blocks = selected["blocks"].as_array().unwrap().iter();
        let instructions = blocks.flat_map(|block| block.as_array().unwrap());
        let names: Vec<_> = instructions
            .map(|it| it["opcode"].as_str().unwrap())
            .collect();
        for (count, prefix) in emits {
            if names.iter().filter(|name| name.starts_with(prefix)).count() != *count {
                faults.push(format!(
                    "{machine:?} @{function}: not {count} {prefix} in {names:?}"
                ));
            }
        }
    }
    faults
}
