//! What `dagsel-machine.td` can say: the code that comes of it, and the errors.

use std::path::Path;

use crate::Folder;

const PAIRS: &str = include_str!("machine/pairs.td");

fn copy(folder: &Folder, from: &Path, to: &str) {
    for entry in std::fs::read_dir(from).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{to}/{}", path.file_name().unwrap().display());
        match path.is_dir() {
            true => copy(folder, &path, &name),
            false => folder.write(&name, std::fs::read(&path).unwrap()),
        }
    }
}

fn machines() -> Folder {
    let folder = Folder::new();
    copy(&folder, "tests/files/machine".as_ref(), ".");
    folder
}

#[test]
fn classes_get_copies_and_flags_and_results_are_kept() {
    insta::assert_snapshot!(machines().transcript(&[
        "select banks.dag --patterns banks.td --cpu t",
        "select flags.dag --patterns flags.td --cpu t",
        "select two-results.dag --patterns two-results.td --cpu t",
        "select pairs.dag --patterns pairs.td --cpu t --emit asm",
        "select pairs.dag --patterns pairs.td --cpu t --emit mir",
    ]));
}

#[test]
fn constrained_code_computes_the_same() {
    let folder = machines();
    for (x, n) in [(0x9_0000_0005_u64, 3), (0x5_0000_0009, 7)] {
        let run = format!("run pairs.dag --kernel f --arg u64:{x} --arg u32:{n}");
        assert_eq!(
            folder.result(&format!("{run} --patterns pairs.td --cpu t")),
            folder.result(&format!("{run} --cpu generic")),
        );
    }
}

#[test]
fn a_divergent_value_stays_out_of_a_uniform_bank() {
    let folder = machines();
    let uniform = "def Scalar : RegisterBank { let Uniform = true; }
        let Bank = Scalar in def SGPR";
    let copies = "def TO_V : Instruction {
          let OutOperandList = (outs VGPR:$d); let InOperandList = (ins SGPR:$a); let Semantics = [(set $d, $a)];
        }
        def TO_S : Instruction {
          let OutOperandList = (outs SGPR:$d); let InOperandList = (ins VGPR:$a); let Semantics = [(set $d, $a)];
        }
        def : Copy<SGPR, VGPR, TO_V>;
        def : Copy<VGPR, SGPR, TO_S>;";
    let patterns = include_str!("machine/banks.td").replace("dagsel.td", "dagsel-machine.td");
    folder.write("banks.td", patterns.replace("def SGPR", uniform) + copies);
    insta::assert_snapshot!(folder.error("select banks.dag --patterns banks.td --cpu t"));
}

#[test]
fn each_mistake_is_an_error_at_build_time() {
    let replacements = [
        ("def : Copy<GPR, ACC, TO_ACC>;", ""),
        ("Copy<GPR, ACC, TO_ACC>", "Copy<GPR, ACC, FROM_ACC>"),
        (
            "(ins GPR:$a), [(set $d, $a)]",
            "(ins GPR:$a), [(set $d, (not $a))]",
        ),
        ("\"$d = $a\"", "\"$d = $n\""),
        ("\"$d = $a\"", "\"$d = $z\""),
        ("let Uses = [CF] in", ""),
        ("let Defs = [CF] in", "let Defs = [R0] in"),
        ("[sub0, sub1]", "[sub1, sub0]"),
        ("[sub0, sub1]", "[sub0, sub1, sub2, sub3, sub4]"),
        ("EXTRACT_SUBREG<Pair, sub1>", "EXTRACT_SUBREG<Pair, sub2>"),
        ("EXTRACT_SUBREG<Pair, sub1>", "EXTRACT_SUBREG<Pair, sub0>"),
    ];
    let additions = [
        "def : Memory<Global> { let Widest = 6; }",
        "def : Memory<Global> { let Size = 64; }",
        r#"def : AsmSyntax { let File = "{nothing}"; }"#,
        r#"def : AsmSyntax { let File = "{cpu:upper asm}"; }"#,
        r#"def : AsmSyntax { let File = "{cpu"; }"#,
    ];
    let replaced =
        replacements.map(|(old, new)| (format!("{old} -> {new}"), PAIRS.replacen(old, new, 1)));
    let added = additions.map(|it| (it.to_owned(), format!("{PAIRS}{it}")));
    let folder = machines();
    folder.result("check pairs.td");
    let errors = replaced.into_iter().chain(added).map(|(change, patterns)| {
        folder.write("wrong.td", patterns);
        let error = folder.error("gen wrong.td -o wrong.bin");
        format!("{change}\n    {}\n", error.lines().next().unwrap())
    });
    insta::assert_snapshot!(errors.collect::<String>());
}

#[test]
fn a_rule_that_would_rewrite_a_constant_gets_a_warning() {
    let folder = machines();
    let rule = "def : Expand<(i64 imm:$c), (build_pair (i32 (trunc $c)), (i32 (high_half $c)))>;";
    folder.write("pairs.td", format!("{PAIRS}{rule}"));
    let warnings = String::from_utf8(folder.run("check pairs.td").stderr).unwrap();
    assert!(
        warnings.contains("constants are never rewritten"),
        "{warnings}"
    );
}

#[test]
fn a_syntax_of_any_name_can_be_chosen() {
    let folder = machines();
    let syntax = r#"def : Syntax<"names"> { let File = "{functions*{name:upper}}"; }"#;
    folder.write("pairs.td", format!("{PAIRS}{syntax}"));
    let select = "select pairs.dag --patterns pairs.td --cpu t --syntax";
    assert_eq!(folder.result(&format!("{select} names")), "F");
    assert!(
        folder
            .error(&format!("{select} other"))
            .contains("no syntax `other`")
    );
}

#[test]
fn a_repeated_line_is_written_as_the_first_would_be() {
    let folder = Folder::new();
    let syntax = r#"
include "examples/new-target/rv32.td"
def : AsmSyntax {
  let File = "{functions*{blocks*{lines}}}";
  let Virtual = "f{function_number}.{number=2?two|{number}}";
}"#;
    copy(
        &folder,
        Path::new("examples/new-target"),
        "examples/new-target",
    );
    folder.write("odd.td", syntax);
    let body = "(%x: i32) -> i32 {\n %a = add i32 %x, 5\n %b = add i32 %a, 1\n \
                %c = add i32 %b, -7\n %d = add i32 %c, 1\n ret %d\n}\n";
    folder.write("in.dag", format!("function @f{body}function @g{body}"));
    insta::assert_snapshot!(
        folder.result("select in.dag --patterns odd.td --cpu rv32i --emit asm")
    );
}

/// Selects with a copy of a shipped target whose name, and whose features' names, are changed.
fn assert_name_does_not_matter(target: &str, program: &str, options: &str) {
    let folder = Folder::new();
    copy(&folder, &Path::new("patterns").join(target), "copy");
    for entry in std::fs::read_dir(folder.path("copy")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let text = (text.replace("Target<\"", "Target<\"other-"))
            .replace("Feature<\"", "Feature<\"other-");
        std::fs::write(path, text).unwrap();
    }
    let name = Path::new(program).file_name().unwrap().to_str().unwrap();
    folder.write(name, std::fs::read(program).unwrap());
    let select = format!("select {name} {options}");
    assert_eq!(
        folder.result(&format!("{select} --patterns copy/{target}.td")),
        folder.result(&select)
    );
}

#[test]
fn r600_under_another_name_gives_the_same_mir() {
    assert_name_does_not_matter(
        "r600",
        "tests/selected/data/spaces.ll",
        "--cpu cayman --emit mir",
    );
}

#[test]
fn intel_under_another_name_gives_the_same_visa() {
    assert_name_does_not_matter(
        "intel",
        "tests/data/intel/messages.ll",
        "--cpu dg2 --emit visa",
    );
}

/// The guide's target, and an LLVM module with these lines.
fn with_calls(lines: &str) -> Folder {
    let folder = Folder::new();
    let patterns = include_str!("../../examples/new-target/rv32.td").replace(
        "let Pointer",
        "let AtomicLoadsAndStores = true; let Pointer",
    );
    folder.write(
        "rv32.td",
        patterns.replace("let StackPointer", r#"let Abi = "ilp32"; let StackPointer"#),
    );
    folder.write("f.ll", format!("target triple = \"riscv32\"\n{lines}"));
    folder
}

const SELECT_CALLS: &str = "select f.ll --patterns rv32.td --cpu rv32i --emit mir";

#[test]
fn what_a_convention_cannot_keep_is_refused() {
    let caller = "define void @f() #0 {\n call void @g() #1\n ret void\n}\ndeclare void @g()\n";
    let errors = [
        caller.replace(" call", " musttail call"),
        caller.replace(
            "call void @g() #1",
            "load atomic i32, ptr null monotonic, align 2",
        ),
        format!("{caller}attributes #1 = {{ returns_twice }}"),
        format!("{caller}attributes #0 = {{ sspstrong }}"),
        format!("{caller}attributes #0 = {{ \"interrupt\"=\"machine\" }}"),
        format!("{caller}!0 = !{{i32 1, !\"target-abi\", !\"ilp32f\"}}"),
    ]
    .map(|it| {
        with_calls(&it)
            .error(SELECT_CALLS)
            .lines()
            .next()
            .unwrap()
            .to_owned()
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_weak_callee_stays_weak() {
    let lines = "define void @f() {\n call void @g()\n ret void\n}\ndeclare extern_weak void @g()";
    let mir = with_calls(lines).result(SELECT_CALLS);
    assert!(mir.contains("declare extern_weak void @\"g\"()"), "{mir}");
}

#[test]
fn a_convention_for_subroutines_has_registers_and_no_stack() {
    let errors = [
        r#"<[CCAssignToReg<[ARG0]>], [CCAssignToReg<[ARG0]>]> { let For = ["subroutine", "kernel"]; }"#,
        r#"<[CCAssignToReg<[ARG0]>]> { let For = ["subroutine"]; }"#,
        r#"<[CCAssignToParam], [CCAssignToReg<[ARG0]>]> { let For = ["subroutine"]; }"#,
        r#"<[], [CCAssignToReg<[ARG0]>]> { let For = ["subroutine"]; let StackPointer = ARG1; }"#,
    ]
    .map(|convention| {
        let folder = Folder::new();
        let patterns = format!("include \"intel/intel.td\"\ndef : CallingConv{convention}");
        folder.write("own.td", patterns);
        let error = folder.error("gen own.td -o own.bin");
        format!("{}\n", error.lines().next().unwrap())
    });
    insta::assert_snapshot!(errors.concat());
}
