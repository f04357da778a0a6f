//! Names from the input stay text in every output.

use insta::assert_snapshot;
use serde_json::Value;

use crate::Folder;

const KERNEL: &str = "k\"]; \\N \\\n.kernel x # é: {a} \x1b[0m \x7f\u{85}\u{2028}";
const INSTRUCTION: &str = "x\"]; \\N */ }\n<b>&amp;";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("names.dag", include_str!("../data/names.dag"));
    folder.write("names.td", include_str!("../data/names.td"));
    folder.write(
        "f.dag",
        "function @f(%x: i32) -> i32 {\n%y = sub i32 %x, 14\nret %y\n}",
    );
    folder
}

/// The lines that hold a piece of a name. No raw control character may be on any line.
fn named_lines(command: &str) -> String {
    let output = folder().result(command);
    let is_raw = |it: char| it != '\n' && it.is_control();
    assert!(!output.contains(is_raw), "{command}: {output:?}");
    let is_named = |line: &&str| ["kernel x", "<b>"].iter().any(|it| line.contains(it));
    let lines = output
        .lines()
        .filter(is_named)
        .map(|line| format!("{}\n", line.trim()));
    format!("$ dagsel {command}\n{}\n", String::from_iter(lines))
}

#[test]
fn of_functions_and_variables() {
    let formats = ["listing", "dag", "dot", "mir"].map(|it| format!("cypress --emit {it}"));
    let formats = formats
        .iter()
        .map(String::as_str)
        .chain(["skl --emit visa"]);
    let outputs = formats.map(|it| named_lines(&format!("select names.dag --cpu {it}")));
    assert_snapshot!(String::from_iter(outputs));
}

#[test]
fn of_instructions_and_operands() {
    let select = "select f.dag --patterns names.td --cpu names --emit";
    let outputs = ["listing", "dot"].map(|it| named_lines(&format!("{select} {it}")));
    assert_snapshot!(outputs.concat());
    for command in ["table names.td", "cpus --patterns names.td"] {
        assert!(!folder().result(command).contains("\n<b>"), "{command}");
    }
}

#[test]
fn json_gives_them_back() {
    let function = |line| {
        let output = folder().result(&format!("select {line} --emit json"));
        serde_json::from_str::<Value>(&output).unwrap()["functions"][0].take()
    };
    assert_eq!(function("names.dag --cpu cypress")["name"], KERNEL);
    let instruction = &function("f.dag --patterns names.td --cpu names")["blocks"][0][1];
    assert_eq!(instruction["opcode"], INSTRUCTION);
    assert_eq!(instruction["rule"]["name"], format!("rule {INSTRUCTION}"));
}

/// `cargo xtask conformance packages` compiles this module.
#[test]
fn rust_gets_distinct_identifiers() {
    let module = folder().result("gen names.td");
    let start = module.find("pub enum Instruction").unwrap();
    let length = module[start..].find('}').unwrap();
    assert_snapshot!(module[start..][..=length]);
}
