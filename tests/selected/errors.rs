//! What `dagsel run` says when selected code cannot go on.

use insta::assert_snapshot;

use crate::command::{DATA, error};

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

/// No rule can make this fault or the next, so they are written as MIR.
#[test]
fn a_read_of_an_undefined_register() {
    let command = format!("run {DATA}/faults.mir --cpu cypress --kernel undefined --global 4");
    assert_snapshot!(error(&command, ""));
}

#[test]
fn an_instruction_that_the_processor_lacks() {
    let command = format!("run {DATA}/faults.mir --cpu rv770 --kernel evergreen --global 4");
    assert_snapshot!(error(&command, ""));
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
