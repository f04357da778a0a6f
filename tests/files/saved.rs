//! Each kind of input, as editors save it.

use crate::Folder;

struct Input {
    name: &'static str,
    text: &'static str,
    comment: &'static str,
    command: &'static str,
    /// A word of the text, and the line and column of the error if it is misspelled.
    slip: (&'static str, &'static str),
}

const INPUTS: [Input; 3] = [
    Input {
        name: "in.td",
        text: "class Shape {\n int Sides = 3;\n}\n def A : Shape;\n def B : Shape { let Sides = 4; }\n",
        comment: "//",
        command: "records in.td",
        slip: ("Sides = 4", "in.td:5:22\n"),
    },
    Input {
        name: "in.ll",
        text: "define i32 @f(i32 %a, i32 %b) {\n %sum = add i32 %a, %b\n ret i32 %sum\n}\n",
        comment: ";",
        command: "select in.ll --patterns toy.td --cpu toy1",
        slip: ("add i32", "in.ll:2:9\n"),
    },
    Input {
        name: "in.dag",
        text: "dag 1\nfunction @f(%a: i32, %b: i32) -> i32 {\n %sum = add i32 %a, %b\n ret %sum\n}\n",
        comment: ";",
        command: "select in.dag --patterns toy.td --cpu toy1",
        slip: ("add i32", "in.dag:3:9\n"),
    },
];

/// The ways to save a text, none of which moves a line or a column.
fn variants(text: &str, comment: &str) -> [String; 7] {
    [
        text.replace('\n', &format!(" {comment} a note\r")),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace(' ', "\t"),
        text.replace('\n', &format!(" {comment} naïve → 終\n")),
        text.trim_end().to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n").trim_end()),
    ]
}

#[test]
fn results_stay_the_same() {
    let folder = Folder::with_toy();
    for input in INPUTS {
        folder.write(input.name, input.text);
        let clean = folder.result(input.command);
        for variant in variants(input.text, input.comment) {
            folder.write(input.name, &variant);
            assert_eq!(folder.result(input.command), clean, "{variant:?}");
        }
    }
}

#[test]
fn errors_stay_in_place() {
    let folder = Folder::with_toy();
    for input in INPUTS {
        let (word, place) = input.slip;
        let text = input.text.replace(word, &format!("x{word}"));
        for variant in variants(&text, input.comment) {
            folder.write(input.name, &variant);
            let error = folder.error(input.command);
            assert!(error.contains(place), "{variant:?}: {error}");
        }
    }
}

#[test]
fn other_encodings_are_named() {
    let folder = Folder::with_toy();
    for input in INPUTS {
        let marked = format!("\u{feff}{}", input.text);
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let latin1 = [b"\n", input.comment.as_bytes(), b" na\xefve\n"].concat();
        let files: [(Vec<u8>, _); 4] = [
            (utf16(u16::to_le_bytes), "the file is UTF-16"),
            (utf16(u16::to_be_bytes), "the file is UTF-16"),
            (latin1, "invalid UTF-8 at line 2"),
            (b"BC\xc0\xde\x35\x14".into(), "the file is LLVM bitcode"),
        ];
        for (bytes, cause) in files {
            folder.write(input.name, bytes);
            let error = folder.error(input.command);
            assert!(
                error.contains(&format!("{}: {cause}", input.name)),
                "{error}"
            );
        }
    }
}

#[test]
fn an_included_file_is_decoded_like_the_root() {
    let folder = Folder::new();
    folder.write("root.td", "include \"part.td\"\n");
    folder.write("part.td", "\u{feff}def A;\r\n");
    assert!(folder.result("records root.td").contains("\"A\""));
    folder.write("part.td", b"\xff\xfed\0");
    let error = folder.error("records root.td");
    assert!(error.contains("part.td: the file is UTF-16") && error.contains("root.td:1:1"));
}
