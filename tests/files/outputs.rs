//! An output file is written whole, or left as it was.

use std::fs;

use crate::Folder;

const SELECT: &str = "select f.ll --cpu cypress";

#[test]
fn a_file_gets_what_standard_output_would() {
    let folder = Folder::with_toy();
    folder.write("out", "old and longer ".repeat(100));
    assert_eq!(folder.result(&format!("{SELECT} -o out")), "");
    assert_eq!(folder.read("out"), folder.result(SELECT).as_bytes());
}

#[test]
fn a_failure_leaves_no_trace() {
    let folder = Folder::with_toy();
    let second = "define i32 @g(i32 %x) {\n  %y = call i32 @absent()\n  ret i32 %y\n}\n";
    folder.write("f.ll", [&folder.read("f.ll"), second.as_bytes()].concat());
    folder.write("out", "old");
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    let before = count();
    for name in ["out", "new"] {
        folder.error(&format!("{SELECT} -o {name}"));
    }
    assert_eq!((folder.read("out"), count()), (b"old".into(), before));
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let folder = Folder::with_toy();
    folder.write("folder/file", "");
    insta::assert_snapshot!(folder.transcript(&[
        &format!("{SELECT} -o folder"),
        &format!("{SELECT} -o missing/out"),
        "prelude -o folder/file",
    ]));
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with_toy();
    let output = folder.command(SELECT).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_reader_of_diagnostics_that_stops_early_leaves_the_exit_code() {
    let folder = Folder::new();
    folder.write("note.td", "dump \"a note\";");
    for (line, code) in [("records note.td", 0), ("records absent.td", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stderr(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn links_permissions_and_pipes_stay_what_they_are() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let folder = Folder::with_toy();
    let expected = folder.result(SELECT).into_bytes();
    folder.write("real", "old");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.result(&format!("{SELECT} -o link"));
    let mode = folder.path("real").metadata().unwrap().permissions().mode();
    assert!(folder.path("link").is_symlink());
    assert_eq!((&folder.read("real"), mode & 0o777), (&expected, 0o640));

    let pipe = folder.path("pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
    folder.result(&format!("{SELECT} -o pipe"));
    assert!(
        folder
            .path("pipe")
            .metadata()
            .unwrap()
            .file_type()
            .is_fifo()
    );
    assert_eq!(reader.join().unwrap(), expected);
}

#[test]
fn an_unknown_callee_is_reported_once() {
    let folder = Folder::new();
    let kernel = |(name, callee)| {
        format!("define amdgpu_kernel void @{name}() {{\n  call void @{callee}()\n  ret void\n}}\n")
    };
    let kernels = [("a", "f"), ("b", "g"), ("c", "f")].map(kernel).concat();
    for declarations in ["", "declare void @f()\ndeclare void @g()\n"] {
        folder.write("k.ll", format!("{kernels}{declarations}"));
        let errors = folder.error("select k.ll --cpu cypress");
        let counts = ["`@f`", "`@g`"].map(|callee| errors.matches(callee).count());
        assert_eq!(counts, [1, 1], "{errors}");
        let errors = folder.error("select k.ll --cpu cypress --function c");
        assert!(errors.contains("k.ll:10:3"), "{errors}");
    }
}

/// The conformance suites tell errors apart by these fields.
#[test]
fn errors_name_their_causes_for_tools() {
    let folder = Folder::with_toy();
    folder.write("ill-formed.td", include_str!("../intel/ill-formed.td"));
    folder.write(
        "xor.dag",
        "function @f(%a: i32) -> i32 {\n%r = xor i32 %a, 1\nret %r\n}",
    );
    folder.write(
        "double.dag",
        "function @f(%a: f64) -> f64 {\n%r = fadd f64 %a, %a\nret %r\n}",
    );
    folder.write("batch.json", r#"[{"kernel": "f", "args": ["f64:1"]}]"#);
    let fields = |line| {
        let output = folder
            .command(line)
            .env("DAGSEL_MESSAGE_FORMAT", "json")
            .output()
            .unwrap();
        let error: serde_json::Value = serde_json::from_slice(&output.stderr).unwrap();
        format!("{} in {}", error["cause"], error["function"])
    };
    let ill_formed = "select xor.dag --patterns ill-formed.td --cpu icllp --emit visa";
    assert_eq!(fields(ill_formed), r#""bad-output" in "f""#);
    for line in [
        "select double.dag --cpu tgllp",
        "select double.dag --cpu cypress",
    ] {
        assert_eq!(fields(line), r#""no-double" in "f""#);
    }
    assert_eq!(
        fields("prove toy.td --solver none --filter nothing"),
        r#""no-such-rule" in null"#
    );
    assert_eq!(fields("select missing.dag --cpu tgllp"), "null in null");
    let replies = folder.result("run double.dag --cpu tgllp --batch batch.json");
    assert!(replies.contains(r#""cause":"no-double""#), "{replies}");
}
