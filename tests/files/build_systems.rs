//! What Make and Ninja expect of `dagsel gen`.

use std::fs::File;
use std::time::SystemTime;

use crate::{Folder, TOY};

#[test]
fn the_depfile_lists_each_file_on_disk_once() {
    let folder = Folder::new();
    let includes = r#"include "toy.td" include "odd $#.td" include "odd $#.td""#;
    folder.write("root.td", includes);
    folder.write("shared/toy.td", TOY);
    folder.write("odd $#.td", "");
    folder.result("gen root.td -I shared -o out.rs -d out.d");
    assert_eq!(
        String::from_utf8(folder.read("out.d")).unwrap(),
        "out.rs: odd\\ $$\\#.td root.td shared/toy.td\n"
    );
}

#[cfg(unix)]
#[test]
fn the_depfile_hides_what_make_would_read_as_syntax() {
    let folder = Folder::new();
    folder.write("a=b:c;d.td", TOY);
    folder.result("gen a=b:c;d.td -o out.rs -d out.d");
    let rule = String::from_utf8(folder.read("out.d")).unwrap();
    assert_eq!(rule, "out.rs: a$(if ,,=)b\\:c$(if ,,\\;)d.td\n");
}

#[test]
fn write_if_changed_keeps_the_time_of_an_equal_output() {
    let folder = Folder::new();
    let is_written = |text: &str, options: &str| {
        folder.write("toy.td", text);
        let output = File::options().write(true).open(folder.path("toy.bin"));
        if let Ok(output) = output {
            output.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        folder.result(&format!("gen toy.td -o toy.bin{options}"));
        let modified = folder.path("toy.bin").metadata().unwrap().modified();
        modified.unwrap() != SystemTime::UNIX_EPOCH
    };
    let option = " --write-if-changed";
    assert!(is_written(TOY, option));
    assert!(!is_written(&format!("{TOY}// A remark.\n"), option));
    assert!(is_written(TOY, ""));
    assert!(is_written(&TOY.replace("toy1", "toy0"), option));
}

#[test]
fn an_error_leaves_the_outputs_as_they_were() {
    let folder = Folder::new();
    folder.write("toy.td", format!("{TOY}def : Pat<>;"));
    folder.write("out.rs", "old");
    folder.error("gen toy.td -o out.rs -d out.d");
    assert_eq!(folder.read("out.rs"), b"old");
    assert!(!folder.path("out.d").exists());
}

#[test]
fn these_options_need_an_output_file() {
    for options in ["-d out.d", "--write-if-changed"] {
        let output = Folder::new().run(&format!("gen toy.td {options}"));
        assert_eq!(output.status.code(), Some(2));
    }
}
