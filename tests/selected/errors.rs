//! What dagsel says when a function cannot be selected, or its code cannot go on.

use std::collections::BTreeSet;

use dagsel_targets::Compiler;
use insta::assert_snapshot;

use crate::command::{DATA, error, json};

const STORE_ID: &str = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.r600.read.tidig.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %place
  ret void
}
";

#[test]
fn an_access_out_of_bounds() {
    let run = |cpu| {
        error(
            &format!("run - --cpu {cpu} --kernel k --global 4 --arg u32[3]"),
            STORE_ID,
        )
    };
    assert_snapshot!(run("generic") + &run("cypress"));
}

#[test]
fn a_run_past_the_step_limit() {
    let source = "define amdgpu_kernel void @k() {
  %id = call i32 @llvm.r600.read.tidig.x()
  %stuck = icmp eq i32 %id, 2
  br i1 %stuck, label %loop, label %exit
loop:
  br label %loop
exit:
  ret void
}
";
    let run = |cpu| {
        error(
            &format!("run - --cpu {cpu} --kernel k --global 4 --step-limit 100"),
            source,
        )
    };
    assert_snapshot!(run("generic") + &run("cypress"));
}

#[test]
fn rules_that_undo_each_other() {
    let command =
        format!("run - --cpu looping --patterns {DATA}/looping.td --kernel k --arg u32:1");
    let source = "define i32 @k(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";
    assert_snapshot!(error(&command, source));
}

#[test]
fn what_a_pass_must_lower_names_that_pass() {
    let source = "function @calls() {
  call @elsewhere
  ret
}
function @switches(%x: i32) {
  switch %x, done, 1, one
one:
  store %x, 0 [global]
  br done
done:
  ret
}
function @copies(%to: i32, %from: i32) {
  memcpy %to, %from, 16 [global] [global]
  ret
}
function @narrow(%x: i16) -> i32 {
  %y = sext i32 %x
  ret %y
}
";
    let command = "select - --cpu toy1 --patterns examples/toy.td";
    assert_snapshot!(error(command, source));
}

#[test]
fn selecting_in_place_names_each_node_that_no_rule_takes() {
    let source =
        "function @f(%x: i64) -> i64 {\n %y = ctpop i64 %x\n %z = udiv i64 %y, %x\n ret %z\n}";
    let module = dagsel_runtime::text::parse(source, &[]).unwrap();
    let graph = &module.functions[0];
    let selector = Compiler::shipped("cypress").unwrap().selector;
    let error = selector.select_function(graph, &mut Default::default());
    assert_snapshot!(error.unwrap_err(), @"no rule selects `ctpop i64` at node 1, `udiv i64` at node 2");
}

/// No pass runs in place, so the rules themselves must refuse what a pass would make right.
#[test]
fn selecting_in_place_never_takes_an_atomic_access_for_a_plain_one() {
    let load = "%x = load i32 %p [global, align 4, HOW]";
    let store = "store i32 7, %p [global, align 4, HOW]";
    let cases = [
        ("cypress", load),
        ("cayman", load),
        ("hsw", load),
        ("skl", store),
        ("tgllp", load),
        ("dg2", store),
    ];
    for (cpu, access) in cases {
        let selector = Compiler::shipped(cpu).unwrap().selector;
        let selects = |how| {
            let access = access.replace("HOW", how);
            let source = format!("function @f(%p: i32) {{\n {access}\n ret\n}}");
            let module = dagsel_runtime::text::parse(&source, &[]).unwrap();
            let graph = &module.functions[0];
            (selector.select_function(graph, &mut Default::default())).is_ok()
        };
        let kinds = [
            "volatile",
            "atomic",
            "atomic, monotonic",
            "volatile, atomic",
        ];
        assert_eq!(kinds.map(selects), [true, false, false, false], "{cpu}");
    }
}

#[test]
fn a_trap_ends_the_run() {
    for (cpu, index) in [("generic", 7), ("tgllp", 7), ("tgllp", 2), ("tgllp", 8)] {
        let arguments = format!("--kernel checked --arg i32[2] --arg u64:{index}");
        let error = error(
            &format!("run {DATA}/generic.ll --cpu {cpu} {arguments}"),
            "",
        );
        assert!(error.contains("has trapped"), "{cpu}, {index}: {error}");
    }
}

#[test]
fn lanes_that_cannot_meet_trap() {
    let launch = "--kernel two_arms --global 32 --arg i32[1] --arg i32:1";
    let error = error(&format!("run {DATA}/groups.ll --cpu tgllp {launch}"), "");
    assert!(error.contains("has trapped"), "{error}");
}

#[test]
fn hardware_without_denormals_is_simulated_so() {
    let source = "function @f(%x: f32) -> f32 {\n  %y = fadd f32 %x, %x\n  ret %y\n}\n";
    let twice = |options: &str| {
        let line = format!("run - --kernel f --arg u32:0x400000 {options}");
        json(&Vec::from_iter(line.split(' ')), source)["result"].as_f64() > Some(0.0)
    };
    let options = [
        "--cpu cypress",
        "--cpu hsw",
        "--cpu skl",
        "--cpu cypress --keep-denormals",
    ];
    assert_eq!(options.map(twice), [false, false, true, true]);
}

#[test]
fn a_seed_picks_any_result_within_the_error_bound() {
    let source = "function @f(%x: f32) -> i32 {\n  %y = fdiv relaxed f32 1.0, %x\n  %r = bitconvert i32 %y\n  ret %r\n}\n";
    let third = |options: String| {
        let line = format!("run - --kernel f --arg f32:3 {options}");
        json(&Vec::from_iter(line.split(' ')), source)["result"].as_u64()
    };
    for cpu in ["cypress", "tgllp"] {
        assert_eq!(third(format!("--cpu {cpu}")), Some(0x3eaaaaab));
        let seeded = (0..8).filter_map(|seed| third(format!("--cpu {cpu} --error-seed {seed}")));
        assert_eq!(BTreeSet::from_iter(seeded), [0x3eaaaaaa, 0x3eaaaaab].into());
    }
}

#[test]
fn an_unused_volatile_load_of_private_memory_stays() {
    let source = "function @f(%p: i32) {\n  %x = load i32 %p [private, volatile]\n  ret\n}\n";
    let listing = json(
        &["select", "-", "--cpu", "cypress", "--emit", "json"],
        source,
    );
    assert!(
        listing.to_string().contains("R600_RegisterLoad"),
        "{listing}"
    );
}
