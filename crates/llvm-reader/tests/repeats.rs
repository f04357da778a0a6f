//! An instruction that resembles an earlier one is read as the grammar alone would read it.

use dagsel_diagnostics::Sources;
use dagsel_runtime::text;

/// The graphs, or the message and the place of each error.
fn outcome(earlier: &str, later: &str) -> String {
    let mut sources = Sources::default();
    let text = format!(
        "declare i32 @g(i32)\n\
         define void @f(i32 %0, ptr addrspace(1) %1, <2 x i32> %2) {{\n  \
         {earlier}\n  {later}\n  ret void\n}}\n"
    );
    let file = sources.add("input.ll", text);
    match dagsel_llvm_reader::read(&sources, file) {
        Ok(module) => text::print(&module, &[]),
        Err(errors) => format!("{} at {:?}", errors[0].message(), errors[0].span()),
    }
}

#[test]
fn an_earlier_instruction_changes_nothing() {
    let instructions = [
        "add i32 %0, 1",
        "add i32 %0, 12",
        "add i32 %0, %9",
        "add i32 %0, 4294967296",
        "add i32 %0,\n%0",
        "add <2 x i32> %2, <i32 1, i32 2>",
        "add <2 x i32> %2, <i32 %1, i32 2>",
        "add <2 x i32> %2, <i32 1, i32 2, i32 3>",
        "add <2 x i32> %2, splat (i32 3)",
        "add <2 x i32> %2, splat (i32 0.5)",
        "zext i32 %0 to i64",
        "zext i32 %0 to i640",
        "zext i32 %0 to i64\n*",
        "load i32, ptr addrspace(1) %1",
        "load i32, ptr addrspace(1) %1, align 1",
        "load i32, ptr addrspace(1) %1, align 16",
        "load i32, ptr addrspace(1) %1\n, align 2",
        "load i32, ptr addrspace(1) %1, !invariant.load !0",
        "load atomic i32, ptr addrspace(1) %1",
        "load atomic i32, ptr addrspace(1) %1\nacquire",
        "call i32 @g(i32 %0)",
        "call i32 @g(i32 %1)",
        "call i32 @g(i32 signext %0)",
        "call i32 @g(i32 %0)\n[ \"bundle\"() ]",
    ];
    for earlier in instructions {
        // With tabs for spaces, it shares no text with the later one.
        let unlike = earlier.replace(' ', "\t");
        for later in instructions {
            let expected = outcome(&unlike, later);
            assert_eq!(outcome(earlier, later), expected, "{earlier}\n{later}");
        }
    }
}
