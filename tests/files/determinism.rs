//! Other processes, folders and numbers of threads give the same bytes.

use crate::Folder;

const RULES: &str = r#"include "r600/r600.td"  include "mine.td""#;
const KERNELS: &str = include_str!("../data/r600/integer.ll");

/// The output of `line`, with the files in `place` and named from outside it.
fn output(line: &str, place: &str, threads: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.write(&format!("{place}/rules.td"), RULES);
    folder.write(
        &format!("{place}/mine.td"),
        "def : Combine<(xor (ctpop i32:$x), 64), (or (ctpop $x), 64)>;",
    );
    folder.write(&format!("{place}/in.ll"), KERNELS);
    folder.write(
        &format!("{place}/in.dag"),
        include_str!("../data/intel/integer.dag"),
    );
    let mut command = folder.command(&line.replace("PLACE", place));
    let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
    assert!(
        output.status.success() && !output.stdout.is_empty(),
        "{line}: {output:?}"
    );
    output.stdout
}

#[track_caller]
fn check(line: &str) {
    assert!(
        output(line, ".", "1") == output(line, "a/long/way/down", "5"),
        "{line}"
    );
}

#[test]
fn tables() {
    check("gen PLACE/rules.td");
}

#[test]
fn selected_code() {
    for format in ["listing", "json", "dot", "dag", "mir"] {
        check(&format!("select PLACE/in.ll --cpu cayman --emit {format}"));
    }
    check("select PLACE/in.dag --cpu tgllp --emit json");
}
