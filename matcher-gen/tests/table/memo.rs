//! What a `Scratch` remembers never changes what is selected.

use std::fmt::Write;

use dagsel_runtime::machine::Operand;
use dagsel_runtime::select::Scratch;

use crate::{compile, parse, select, select_with, selector};

const RULES: &str = "
def ADD : Inst<(ins GPR:$x, GPR:$y)>;
def SUB : Inst<(ins GPR:$x, GPR:$y)>;
def SHL : Inst<(ins GPR:$x, i32imm:$n)>;
def OTHER : Inst<(ins GPR:$x, GPR:$y)>;
def : Pat<(add i32:$x, $y), (ADD $x, $y)>;
def : Pat<(sub i32:$x, $y), (SUB $x, $y)>;
def : Pat<(shl i32:$x, imm:$n), (SHL $x, $n)>;
";

/// Selects two bodies that differ only in what `rule` looks at, each after the other.
fn assert_kept_apart(rule: &str, bodies: [&str; 2]) {
    let table = compile(&format!("{RULES}{rule}"));
    let selector = selector(&table, "new");
    let functions = bodies.map(|body| {
        parse(&format!(
            "function @f(%x: i32, %y: i32) -> i32 {{
               %a = sub i32 %x, %y
               %b = sub i32 %y, %x
               {body}
               ret %r
             }}"
        ))
    });
    let alone = functions.each_ref().map(|it| select(&selector, it));
    assert_ne!(alone[0], alone[1]);
    for order in [[0, 1, 0], [1, 0, 1]] {
        let scratch = &mut Scratch::default();
        for index in order {
            let code = select_with(&selector, &functions[index], scratch);
            assert_eq!(code, alone[index], "{}", bodies[index]);
        }
    }
}

#[test]
fn one_node_on_two_paths_is_not_taken_for_two_nodes() {
    let bodies = ["%r = add i32 %a, %a", "%r = add i32 %a, %b"];
    assert_kept_apart("", bodies);
    assert_kept_apart("def : Pat<(add i32:$x, $x), (SHL $x, 1)>;", bodies);
    let rule = "def : Pat<(add (sub i32:$x, $_p), (sub $y, $_q)), (OTHER $x, $y)>;";
    assert_kept_apart(rule, bodies);
}

#[test]
fn a_constant_below_an_operand_is_told_apart() {
    assert_kept_apart(
        "def : Pat<(add (shl i32:$x, 2), $y), (OTHER $x, $y)>;",
        [
            "%s = shl i32 %a, 2\n%r = add i32 %s, %b",
            "%s = shl i32 %a, 3\n%r = add i32 %s, %b",
        ],
    );
}

#[test]
fn flags_are_told_apart() {
    assert_kept_apart(
        "def : Pat<(With<add, [nsw]> i32:$x, $y), (OTHER $x, $y)>;",
        ["%r = add nsw i32 %a, %b", "%r = add i32 %a, %b"],
    );
}

#[test]
fn counts_of_uses_are_told_apart() {
    let bodies = ["%b", "%s"].map(|second| {
        format!("%s = shl i32 %a, 2\n%t = add i32 %s, %x\n%r = sub i32 %t, {second}")
    });
    let bodies = bodies.each_ref().map(String::as_str);
    let rule = "def : Pat<(add (With<shl, [one_use]> i32:$x, 2), $y), (OTHER $x, $y)>;";
    assert_kept_apart(rule, bodies);
    let rule = "def : Pat<(add (shl:$s i32:$x, 2), $y), (OTHER $x, $y)> {
                  let Guard = (seteq (use_count $s), 2);
                }";
    assert_kept_apart(rule, bodies);
}

#[test]
fn facts_are_told_apart() {
    assert_kept_apart(
        "def : Pat<(add i32:$x, $y), (OTHER $x, $y)> {
           let Guard = (seteq (and (known_zeros $x), 7), 7);
         }",
        [
            "%s = shl i32 %a, 2\n%r = add i32 %s, %b",
            "%s = shl i32 %a, 3\n%r = add i32 %s, %b",
        ],
    );
}

#[test]
fn more_kinds_of_tile_than_are_remembered_all_select() {
    const LENGTH: u64 = 5000;
    let table = compile(
        "def SUB : Inst<(ins GPR:$x, i32imm:$n)>;
         def : Pat<(sub i32:$x, imm:$n), (SUB $x, $n)>;",
    );
    let (selector, scratch) = (selector(&table, "new"), &mut Scratch::default());
    // Each function repeats half of the one before. Together they outlast a full memo.
    for first in (0..16).map(|round| 1 + round * LENGTH / 2) {
        let mut text = format!("function @f(%{}: i32) -> i32 {{\n", first - 1);
        for n in first..first + LENGTH {
            writeln!(text, "%{n} = sub i32 %{}, {n}", n - 1).unwrap();
        }
        let function = parse(&format!("{text}ret %{}\n}}", first + LENGTH - 1));
        let code = select_with(&selector, &function, scratch);
        let constants = code
            .instructions()
            .iter()
            .filter_map(|it| code.inputs(it).get(1));
        assert!(
            constants
                .copied()
                .eq((first..first + LENGTH).map(Operand::Immediate))
        );
    }
}
