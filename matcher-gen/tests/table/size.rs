//! Rules and graphs far larger than usual.

use std::fmt::Write;

use dagsel_runtime::select::Scratch;
use dagsel_runtime::table::{Phase, Table};

use crate::{compile, parse, select, selected_names, selector, try_compile};

#[test]
fn twelve_nested_commutative_operations_stay_small_and_match_in_every_order() {
    const OPERATIONS: [&str; 4] = ["add", "xor", "mul", "and"];
    let levels = || (1..=12).zip(OPERATIONS.iter().cycle());
    let left = levels().fold("(sub i32:$x, $x0)".to_owned(), |inner, (level, op)| {
        format!("({op} {inner}, $x{level})")
    });
    let table = compile(&format!(
        "def DEEP : Inst<(ins GPR:$x, GPR:$last)>;
         def : Pat<{left}, (DEEP $x, $x12)>;"
    ));
    assert!(Table::new(&table).unwrap().size(Phase::Select) < 1000);
    for swaps in 0..1 << 12 {
        let mut text = "function @f(%x: i32, %y: i32) -> i32 {\n%0 = sub i32 %x, %y\n".to_owned();
        for (level, op) in levels() {
            let mut operands = [format!("%{}", level - 1), "%y".to_owned()];
            operands.rotate_left(swaps >> (level - 1) & 1);
            writeln!(text, "%{level} = {op} i32 {}", operands.join(", ")).unwrap();
        }
        let function = parse(&format!("{text}ret %12\n}}"));
        assert_eq!(selected_names(&table, &function), ["DEEP"]);
    }
}

#[test]
fn the_last_of_70_000_rules_is_selected() {
    let table = compile(
        "def ODD : Inst<(ins GPR:$x, i32imm:$n)>;
         def LAST : Inst<(ins GPR:$x)>;
         foreach n = 1...69999 in
           def : Pat<(sub i32:$x, n), (ODD $x, !mul(n, 3))>;
         def : Pat<(sub i32:$x, $y), (LAST $x)>;",
    );
    // The last rule lies behind all the others, so the branch to it is this long.
    assert!(Table::new(&table).unwrap().size(Phase::Select) > 4 << 16);
    for (operand, expected) in [
        ("1", "ODD"),
        ("69999", "ODD"),
        ("70000", "LAST"),
        ("%x", "LAST"),
    ] {
        let function = parse(&format!(
            "function @f(%x: i32) -> i32 {{\n%y = sub i32 %x, {operand}\nret %y\n}}"
        ));
        assert_eq!(selected_names(&table, &function), [expected], "{operand}");
    }
}

#[test]
fn a_million_chained_negations_select_on_a_small_stack() {
    use dagsel_runtime::ir::{Builder, NewNode, Op, Signature, Type};

    const LENGTH: usize = 1_000_000;
    let table = compile(
        "def NEG : Inst<(ins GPR:$x)>;
         def : Pat<(fneg f32:$x), (NEG $x)>;
         def : Combine<(fneg (fabs f32:$x)), (fneg $x)>;",
    );
    let work = || {
        let mut builder = Builder::new(Signature::default());
        let entry = builder.new_block();
        builder.start_block(entry);
        let argument = builder.add(NewNode::new(Op::ARG, Type::F32), &[]);
        let last = (0..LENGTH).fold(argument, |x, _| builder.node(Op::FNEG, Type::F32, &[x]));
        builder.node(Op::RET, Type::VOID, &[last]);
        let selector = selector(&table, "new");
        let scratch = &mut Scratch::default();
        let function = selector.rewrite(&builder.finish(), scratch).unwrap();
        select(&selector, &function).instructions().len()
    };
    let count = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    });
    assert_eq!(count, LENGTH + 2);
}

/// Tests run as a build script does: unoptimised, on an ordinary stack.
#[test]
fn a_very_deep_pattern_gives_a_table_or_a_clear_refusal() {
    let nested = |depth: usize| {
        try_compile(&format!(
            "def DEEP : Inst<(ins GPR:$x)>;
             def : Pat<!foldl((fneg f32:$x), !range({depth}), inner, _, (fneg inner)), (DEEP $x)>;"
        ))
    };
    nested(200).unwrap();
    insta::assert_snapshot!(
        [500, 100_000]
            .map(|depth| nested(depth).unwrap_err())
            .join("\n")
    );
}
