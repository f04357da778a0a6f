//! Input far past a limit is refused, and input that is only long is not.

use std::fmt::Write;
use std::fs::File;

use crate::Folder;

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::new();
    // It is all one hole, and takes no space.
    File::create(folder.path("huge"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    folder.write("root.td", "include \"huge\"");
    for line in ["select huge --cpu cypress", "table huge", "records root.td"] {
        assert!(
            folder
                .error(line)
                .contains("huge: an input may have at most 1 GiB")
        );
    }
}

#[test]
fn a_huge_argument_is_not_simulated() {
    let folder = Folder::new();
    folder.write("k.dag", "kernel @k(%x: i32 size 4000000000) {\n  ret\n}\n");
    let error = folder.error("run k.dag --cpu generic --kernel k --arg u32:1");
    assert!(error.contains("has more than 256 MiB"), "{error}");
}

#[test]
fn deep_nesting_is_one_short_error() {
    let nest = |open: &str, inner: &str, close: &str| {
        open.repeat(200_000) + inner + &close.repeat(200_000)
    };
    let files = [
        ("list.td", format!("defvar x = {};", nest("[", "1", "]"))),
        ("if.td", nest("if 1 then ", "def A;", "")),
        (
            "type.ll",
            format!("@g = global {} zeroinitializer", nest("[1 x ", "i8", "]")),
        ),
        (
            "constant.ll",
            format!("@g = global i32 {}", nest("add (i32 1, i32 ", "1", ")")),
        ),
        (
            "braces.dag",
            format!("function @f({}) {{\n}}", nest("{0: ", "i32", "}")),
        ),
    ];
    let folder = Folder::new();
    let errors = files.map(|(name, text)| {
        folder.write(name, text);
        folder.error(&match name.ends_with(".td") {
            true => format!("records {name}"),
            false => format!("select {name} --cpu cypress"),
        })
    });
    insta::assert_snapshot!(errors.concat());
}

#[test]
fn a_rule_past_a_limit_is_an_error_at_its_place() {
    let cases = [
        "DEEP_TERM",
        "LARGE_LEFT_SIDE",
        "LARGE_RIGHT_SIDE",
        "MANY_INSTANCES",
        "MANY_INSTRUCTIONS",
        "MANY_TYPES",
        "MANY_RESULTS",
        "MANY_OUTPUTS",
        "LONG_LISTING",
        "LONG_RUST_BLOCK",
    ];
    let folder = Folder::with_toy();
    folder.write("limits.td", include_str!("data/limits.td"));
    let errors = cases.map(|case| {
        let error = folder.error(&format!("check limits.td -D {case}"));
        let [message, place] = [0, 1].map(|line| error.lines().nth(line).unwrap().trim());
        format!("{case}: {message} {place}\n")
    });
    insta::assert_snapshot!(errors.concat());
}

#[test]
fn the_search_through_the_forms_of_many_operands_ends() {
    let folder = Folder::with_toy();
    folder.write("limits.td", include_str!("data/limits.td"));
    let operands = ["%y"; 40].join(", ");
    folder.write(
        "wide.dag",
        format!(
            "function @f(%x: i32) -> i32 {{
              %y = add i32 %x, 1
              %z = wide i32 {operands}
              ret %z
            }}"
        ),
    );
    let error = folder.error("select wide.dag --patterns limits.td -D MANY_FORMS --cpu toy1");
    assert!(error.contains("refuses these operands"), "{error}");
}

/// Functions are compiled on threads with small stacks, which recursion this deep would overflow.
#[test]
fn long_chains_of_values_and_of_blocks_are_selected() {
    let mut text =
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %v0, i32 %y) {\n".to_owned();
    for n in 0..20_000 {
        let (op, next) = (["xor", "sub"][n % 2], n + 1);
        writeln!(text, "%v{next} = {op} i32 %v{n}, %y\nbr label %b{n}\nb{n}:").unwrap();
    }
    let folder = Folder::new();
    folder.write(
        "long.ll",
        text + "store i32 %v20000, ptr addrspace(1) %out\nret void\n}",
    );
    let listing = folder.result("select long.ll --cpu cypress");
    assert_eq!(listing.matches("XOR_INT").count(), 10_000);
}

#[test]
fn the_zeros_of_a_huge_constant_are_not_written_out() {
    let folder = Folder::new();
    folder.write(
        "big.dag",
        "global @g constant size 2000000000 align 4
          data 0102
          relocation 1999999000: i32 @g
        kernel @k(%out: i32 pointer global) {
          %address = global_address i32 @g
          %word = load i32 %address [constant]
          store %word, %out [global]
          ret
        }",
    );
    let mir = folder.result("select big.dag --cpu cypress --emit mir");
    assert!(mir.contains("<{ [2 x i8], [1999998998 x i8], i32, [996 x i8] }>"));
}

/// R600 has room for about a hundred words, so nearly all must become values.
#[test]
fn many_stack_slots_in_a_function_with_branches_are_promoted() {
    let mut text = String::from("define i32 @f(i32 %x, i1 %c) {\n");
    let each = |line: &str| {
        String::from_iter((0..1500).map(|n| {
            line.replace('N', &n.to_string())
                .replace('M', &(n + 1).to_string())
        }))
    };
    text += &each("%sN = alloca i32, addrspace(5)\nstore i32 N, ptr addrspace(5) %sN\n");
    text += "br label %b0\n";
    text += &each(
        "bN:\nbr i1 %c, label %tN, label %bM\ntN:\nstore i32 %x, ptr addrspace(5) %sN\nbr label %bM\n",
    );
    text += "b1500:\n%r0 = add i32 0, 0\n";
    text += &each("%vN = load i32, ptr addrspace(5) %sN\n%rM = xor i32 %rN, %vN\n");
    let folder = Folder::new();
    folder.write(
        "f.ll",
        format!("target triple = \"r600--\"\n{text}ret i32 %r1500\n}}\n"),
    );
    assert!(
        !folder
            .result("select f.ll --cpu cypress")
            .contains("Register")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_buffer_takes_memory_in_proportion_to_its_size() {
    let folder = Folder::new();
    folder.write("k.dag", "kernel @k(%p: i32 pointer global) {\nret\n}\n");
    // A sixteenth of the largest buffer, and of 4 GiB.
    let line = "ulimit -d 262144 && exec \"$0\" run k.dag --cpu generic --kernel k --arg 'u8[16777216]' >out";
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", line, env!("CARGO_BIN_EXE_dagsel")])
        .current_dir(folder.path(""));
    assert!(shell.status().unwrap().success());
    assert!(folder.read("out").len() > 2 << 24);
}
