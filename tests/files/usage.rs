//! Exit codes, errors and standard input.

use insta::assert_snapshot;

use crate::Folder;

#[test]
fn bad_usage_exits_with_2() {
    assert_snapshot!(Folder::with_toy().transcript(&[
        "selec f.ll",
        "select f.ll",
        "select f.ll --cpu cypress --emit elf",
        "select f.ll --cpu skl --simd 12",
        "run f.ll --cpu cypress --kernel f --arg u32:x",
        "completions sh",
    ]));
    assert_eq!(Folder::new().run("").status.code(), Some(2));
}

#[test]
fn bad_input_exits_with_1() {
    let folder = Folder::with_toy();
    folder.write("bad.ll", "define i32 @f(i32 %x) {\n  ret i32 %y\n}\n");
    folder.write(
        "divide.dag",
        "function @f(%x: i32) -> i32 {\n  %y = udiv i32 7, %x\n  ret %y\n}\n",
    );
    folder.write("empty.td", "");
    folder.result("gen toy.td -o toy.bin");
    folder.result("gen toy.td --strip -o stripped.bin");
    let mut table = folder.read("toy.bin");
    folder.write("cut.bin", &table[..table.len() / 2]);
    table[6] = 99;
    folder.write("newer.bin", table);
    assert_snapshot!(folder.transcript(&[
        "select missing.ll --cpu cypress",
        "select . --cpu cypress",
        "select f.ll --cpu cypres",
        "select f.ll --patterns toy.td --cpu cypress",
        "select f.ll --cpu cypress --function g",
        "select f.ll --cpu cypress --emit visa",
        "select f.ll --cpu ivb --emit visa",
        "select f.ll --cpu skl --emit mir",
        "select f.ll --cpu cypress --simd 8",
        "select bad.ll --cpu cypress",
        "select divide.dag --patterns toy.bin --cpu toy1",
        "select f.ll --patterns cut.bin --cpu toy1",
        "select f.ll --patterns newer.bin --cpu toy1",
        "select f.ll --patterns stripped.bin --cpu toy1",
        "select toy.bin --cpu cypress",
        "run f.ll --cpu cypress --kernel f",
        "gen toy.bin",
        "gen empty.td",
    ]));
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::with_toy();
    folder.result("gen toy.td -o toy.bin");
    folder.write("bad.dag", "function @f() {\n  retrun\n}\n");
    folder.write("empty", "");
    assert_snapshot!(folder.transcript(&[
        "select - --patterns toy.td --cpu toy1 < f.ll",
        "select - --patterns toy.td --cpu toy1 < f.dag",
        "select f.ll --patterns - --cpu toy1 -o - < toy.td",
        "select f.ll --patterns - --cpu toy1 < toy.bin",
        "run - --cpu generic --kernel f --arg u32:1 < f.ll",
        "select - --cpu cypress < empty",
        "select - --cpu cypress < bad.dag",
        "select - --patterns - --cpu toy1 < toy.td",
    ]));
}

fn commands() -> Vec<String> {
    let help = Folder::new().result("--help");
    let lines = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = lines.map_while(|it| it.split_whitespace().next());
    names.filter(|it| *it != "help").map(String::from).collect()
}

#[test]
fn help_describes_every_argument() {
    assert!(commands().len() >= 10);
    for command in commands() {
        let help = Folder::new().result(&format!("{command} -h"));
        for line in help.lines().filter(|it| it.starts_with("  ")) {
            let text = line.trim().split_once("  ").map(|(_, text)| text.trim());
            assert!(
                text.is_some_and(|it| !it.starts_with('[')),
                "{command}: {line}"
            );
        }
    }
}

#[test]
fn completions_know_commands_options_and_processors() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().result(&format!("completions {shell}"));
        for word in ["select", "write-if-changed", "cayman", "tgllp"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn the_manual_names_every_command_and_option() {
    let pages = std::fs::read_dir("docs").unwrap();
    let manual =
        String::from_iter(pages.flat_map(|it| std::fs::read_to_string(it.unwrap().path())));
    let overview = std::fs::read_to_string("docs/command-line.md").unwrap();
    for command in commands() {
        assert!(overview.contains(&format!("`{command}")), "{command}");
        let help = Folder::new().result(&format!("{command} -h"));
        let options = help.split_whitespace().filter(|it| it.starts_with("--"));
        for option in options.map(|it| it.trim_end_matches(|c: char| !c.is_alphanumeric())) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn what_is_not_yet_ir_is_told_how_to_become_that() {
    let folder = Folder::new();
    folder.write("k.spv", [3, 2, 0x23, 7, 0, 0, 1, 0]);
    folder.write("k.cl", "kernel void k(global int *o) { *o = 1; }\n");
    let call = "%r = call float @_Z5atan2ff(float %x, float %x)";
    let rest = "declare float @_Z5atan2ff(float, float)\n!opencl.ocl.version = !{}\n";
    folder.write(
        "k.ll",
        format!("define float @f(float %x) {{\n{call}\nret float %r\n}}\n{rest}"),
    );
    let lines = [
        "select k.spv --cpu tgllp",
        "select k.cl --cpu tgllp",
        "select k.ll --cpu tgllp",
    ];
    insta::assert_snapshot!(folder.transcript(&lines));
}
