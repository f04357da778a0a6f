//! `dagsel derive` without a solver. `cargo xtask conformance derive` has the runs with one.

use super::{Folder, TOY};

const BARE: &str = include_str!("data/underived.td");

/// A plain `Rule` means nothing.
fn toy_without_rules() -> String {
    TOY.replace(": Pat<", ": Rule<")
        .replace(": Expand<", ": Rule<")
}

#[test]
fn the_toy_gets_its_rules_back() {
    let folder = Folder::new();
    folder.write("toy.td", toy_without_rules());
    let rules = folder.result("derive toy.td --solver none");
    insta::assert_snapshot!(rules);
    assert_eq!(folder.read("toy.td"), toy_without_rules().as_bytes());

    folder.write("toy.td", toy_without_rules() + &rules);
    let findings = String::from_utf8(folder.run("check toy.td --message-format json").stdout);
    let findings = findings.unwrap();
    assert!(
        findings.lines().all(|it| it.contains("is never used")),
        "{findings}"
    );
    let again = folder.transcript(&["derive toy.td --solver none"]);
    assert!(
        again.ends_with("none\n! warning: there is no rule to add\n(exit 0)\n\n"),
        "{again}"
    );
}

#[test]
fn constants_accesses_and_branches_get_rules_and_a_promise_remains() {
    let folder = Folder::new();
    folder.write("bare.td", BARE);
    insta::assert_snapshot!(folder.transcript(&["derive bare.td --solver none"]));
}

#[test]
fn immediates_stay_within_what_the_file_shows() {
    let folder = Folder::new();
    let machine = "
        def MOVW  : Inst<(ins i32imm:$k), (and $k, 0xffff)>;
        def MOVT  : Inst<(ins GPR:$a, i32imm:$k), (or (and $a, 0xffff), (shl $k, 16))>;
        def ADDW  : Inst<(ins GPR:$a, i32imm:$k), (add $a, $k)>;
        def XORB  : Inst<(ins GPR:$a, i32imm:$k), (xor $a, $k)> { let Guard = (setult $k, 256); }
        def words : ImmLeaf<i32, (seteq (and $imm, -1021), 0)>;
        def : Pat<(add i32:$a, words:$k), (ADDW $a, $k)>;";
    let head = BARE.split("def low16").next().unwrap();
    folder.write("fields.td", [head, machine].concat());
    insta::assert_snapshot!(folder.result("derive fields.td --solver none"));
}

#[test]
fn check_ends_on_a_target_that_is_half_written() {
    let folder = Folder::new();
    folder.write("half.td", include_str!("data/incomplete.td"));
    let error = folder.error("check half.td");
    assert!(error.contains("may fail to select `select`"), "{error}");
    assert!(error.contains("`dagsel derive half.td`"), "{error}");
}

/// The search offers such rules, since one register holds both types.
#[test]
fn the_prover_tells_the_two_floats_of_16_bits_apart() {
    let folder = Folder::new();
    let rule = "def : Combine<(f32 (fpextend (bf16 (bitconvert (i16 (bitconvert f16:$x)))))), (fpextend $x)>;";
    folder.write(
        "mixed.td",
        [TOY, "def bf16 : ValueType<\"bf16\">;\n", rule].concat(),
    );
    let report = folder.transcript(&["prove mixed.td --solver none --filter mixed.td:68"]);
    assert!(report.contains("0 unmodelled, 1 refuted"), "{report}");
}

#[test]
fn the_rules_do_not_depend_on_the_threads() {
    let folder = Folder::new();
    folder.write("toy.td", toy_without_rules());
    let [one, many] = ["1", "5"].map(|threads| {
        let mut command = folder.command("derive toy.td --solver none");
        command.env("RAYON_NUM_THREADS", threads).output().unwrap()
    });
    assert!(one.status.success());
    assert_eq!(one, many);
}

#[test]
fn rules_for_programs_are_ordered_by_their_saving() {
    let folder = Folder::with_toy();
    let blend = "function @NAME(%m: i32, %a: i32, %b: i32) -> i32 {
      %n = xor i32 %m, -1
      %x = and i32 %m, %a
      %y = and i32 %n, %b
      %r = or i32 %x, %y
      ret %r
    }\n";
    let clear = "function @clear(%a: i32) -> i32 {
      %down = srl i32 %a, 3
      %up = shl i32 %down, 3
      ret %up
    }\n";
    let blends = ["f", "g"].map(|it| blend.replace("NAME", it));
    folder.write("a.dag", [clear, &blends.concat()].concat());
    folder.write(
        "b.dag",
        "function @h(%a: i32) -> i32 {\n %r = ctpop i32 %a\n ret %r\n}\n",
    );
    insta::assert_snapshot!(folder.transcript(&[
        "derive toy.td --solver none --cpu toy2 --from a.dag b.dag",
        "derive toy.td --solver none --cpu toy2 --from b.dag",
    ]));
}

#[test]
fn a_run_that_cannot_finish_says_why() {
    let folder = Folder::with_toy();
    folder.write(
        "typo.td",
        TOY.replace("def MOVI : Inst", "def MOVI : Instr"),
    );
    let hook = "def : Combine<(add i32:$x, imm:$c), (results $x)> { let Guard = (rust [{ c == 0 }], $c); }";
    folder.write("hook.td", [TOY, hook].concat());
    insta::assert_snapshot!(folder.transcript(&[
        "derive typo.td --solver none",
        "derive hook.td --solver none",
        "derive toy.td --solver none --time-limit 0",
        "derive toy.td --solver none --from f.dag --cpu toy3",
    ]));
    let unproved = folder.command("derive toy.td").env("PATH", "").output();
    let error = String::from_utf8(unproved.unwrap().stderr).unwrap();
    assert!(error.starts_with("error: neither z3 nor cvc5"), "{error}");
}
