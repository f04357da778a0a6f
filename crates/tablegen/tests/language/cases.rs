//! The programs in `tests/cases`, one to a paragraph, which conformance also gives to llvm-tblgen.
//!
//! One that uses a feature which LLVM 22 lacks says the same without it, under `#ifdef LLVM_22`.

use std::fs;

use crate::{CASES, Evaluation};

/// The name and the programs of each file in a folder of cases.
pub fn topics(folder: &str) -> Vec<(String, Vec<String>)> {
    let entries = fs::read_dir(format!("{CASES}/{folder}")).unwrap();
    let mut topics = Vec::new();
    for path in entries.map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let programs = text.split("\n\n").map(|it| it.trim_end().to_owned() + "\n");
        topics.push((
            path.file_stem().unwrap().display().to_string(),
            programs.collect(),
        ));
    }
    topics.sort();
    topics
}

fn snapshot(folder: &str, show: impl Fn(&Evaluation) -> String) {
    for (topic, programs) in topics(folder) {
        let shown: Vec<_> = programs
            .iter()
            .map(|it| show(&Evaluation::of(it)))
            .collect();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("{folder}-{topic}"), shown.join("\n"));
        });
    }
}

#[test]
fn accepted() {
    snapshot("accepted", |evaluation| {
        let records = evaluation.records();
        let defs: String = records.defs().map(|def| def.to_string()).collect();
        defs + &evaluation.render(records.notes())
    });
}

#[test]
fn refused() {
    snapshot("refused", |evaluation| {
        evaluation.render(evaluation.errors())
    });
}
