//! What `dagsel check` prints, and which files it reads.

use insta::assert_snapshot;

use crate::{Folder, TOY};

#[test]
fn warnings_pass_and_errors_fail_in_either_format() {
    let folder = Folder::with_toy();
    folder.write("unused.td", "include \"toy.td\"\ndefvar Spare = 1;\n");
    folder.write(
        "gap.td",
        "include \"toy.td\"\ndef : Covers<[mul], [i32]>;\n",
    );
    assert_snapshot!(folder.transcript(&[
        "check unused.td",
        "check gap.td",
        "check toy.td --message-format json",
        "check gap.td --message-format json",
        "check missing.td --message-format json",
    ]));
}

#[test]
fn an_edited_copy_of_a_built_in_file_is_read() {
    let folder = Folder::new();
    folder.result("prelude -o copy");
    folder.write(
        "copy/toy/toy.td",
        format!("{TOY}include \"generic/masks.td\"\n"),
    );
    folder.write("copy/generic/masks.td", "def : Covers<[mul], [i32]>;");
    assert!(
        folder
            .error("check copy/toy/toy.td")
            .contains("cannot select `mul`")
    );
}
