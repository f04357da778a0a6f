//! The check of selected code fails on wrong rules, and passes those that use a freedom.

use std::sync::Arc;

use dagsel_diagnostics::Sources;
use dagsel_fuzz::{Fault, select, td};
use dagsel_runtime::table::Table;
use dagsel_runtime::text;
use dagsel_targets::Compiler;

const FEATURES: &str = include_str!("../seeds/features.td");
const SAMPLE: &str = include_str!("../seeds/features.dag");

fn select_with(patterns: &str, cpu: &str, input: &str) -> Result<usize, Fault> {
    let sources = &mut Sources::default();
    let root = sources.add("test.td", patterns);
    let analysis = dagsel_matcher_gen::check(sources, root, &Default::default());
    let reports = || String::from_iter(analysis.diagnostics.iter().map(|it| it.render(sources)));
    assert!(!analysis.has_errors(), "{}", reports());
    let compiler = Compiler::new(Table::new(&analysis.table).unwrap(), cpu).unwrap();
    select(&compiler, &text::parse(input, &[]).unwrap())
}

fn edited(right: &str, wrong: &str) -> String {
    assert!(FEATURES.contains(right));
    FEATURES.replace(right, wrong)
}

#[test]
fn a_wrong_rule_changes_a_result_or_a_buffer_or_faults() {
    assert!(select_with(FEATURES, "new", SAMPLE).unwrap() > 0);
    for (right, wrong, expected) in [
        (
            "(sub -1, $x)",
            "(sub 0, $x)",
            "`@arithmetic` is selected, result 0 has",
        ),
        (
            "(STORE $value,",
            "(STORE Zero,",
            "`@sum` is selected, argument 0 has 0x0 at 0",
        ),
        (
            "(outs $base, $offset)>",
            "(outs Zero, $offset)>",
            "it fails: out-of-bounds read",
        ),
    ] {
        let fault = select_with(&edited(right, wrong), "new", SAMPLE).unwrap_err();
        assert!(fault.to_string().contains(expected), "{fault}");
    }
}

#[test]
fn a_fuzzed_pattern_file_may_change_a_result_by_a_refuted_rule() {
    assert!(td(&edited("(sub -1, $x)", "(sub 0, $x)")));
}

/// The addition is wrong for one operand, which the sample has and the prover's tests do not guess.
#[test]
#[should_panic(expected = "once `@arithmetic` is selected")]
fn but_not_by_a_rule_that_passes_the_provers_tests() {
    let product = 1_234_567_u32.wrapping_mul(0x1234_5679);
    let needle = format!("(select (seteq (mul $b, 0x12345679), {product}), $a, (add $a, $b))");
    td(&edited(
        "(sub $a, $b), (add $a, $b))",
        &format!("(sub $a, $b), {needle})"),
    ));
}

#[test]
fn a_table_that_its_description_contradicts_is_ill_formed() {
    let mut compiler = Compiler::shipped("cypress").unwrap();
    let instructions = &mut Arc::make_mut(&mut compiler.description).instructions;
    for mut instruction in std::mem::take(instructions).iter().cloned() {
        instruction.processors.clear();
        instructions.push(instruction);
    }
    let fault = select(&compiler, &text::parse(SAMPLE, &[]).unwrap()).unwrap_err();
    assert!(matches!(fault, Fault::IllFormed(_)), "{fault}");
}

#[test]
fn so_is_visa_that_its_verifier_rejects() {
    let input = "function @f(%a: i32) -> i32 {\n%r = xor i32 %a, 1\nret %r\n}";
    let patterns = include_str!("../../intel/ill-formed.td");
    let fault = select_with(patterns, "icllp", input).unwrap_err();
    assert!(matches!(fault, Fault::IllFormed(_)), "{fault}");
}

/// How many values of a function of `%x: f32` and `%n: i32` have only one right value on `cpu`.
fn compared(cpu: &str, ty: &str, body: &str) -> usize {
    let body = body.replace("; ", "\n");
    let input = format!("function @f(%x: f32, %n: i32) -> {ty} {{\n{body}\nret %r\n}}");
    let (compiler, module) = (
        Compiler::shipped(cpu).unwrap(),
        text::parse(&input, &[]).unwrap(),
    );
    let selected = compiler.compile(&module, &module.functions[0], &mut Default::default());
    assert!(selected.is_ok(), "{selected:?}");
    select(&compiler, &module).unwrap()
}

#[test]
fn only_what_a_compiler_may_choose_goes_uncompared() {
    for (ty, body, open, settled) in [
        ("i32", "%m = or i32 %n, 1; %r = shl i32 %m, _", "32", "31"),
        (
            "i32",
            "%m = and i32 %n, _; %d = udiv i32 1, %m; %r = or i32 %d, 1",
            "0",
            "-1",
        ),
        ("i32", "%m = shl i32 %n, _; %r = freeze i32 %m", "32", "31"),
        ("i32", "%m = trunc i8 %n; %r = _ i32 %m", "anyext", "zext"),
        (
            "f32",
            "%z = fsub f32 %x, %x; %r = _ f32 %z, %z",
            "fdiv",
            "fadd",
        ),
        (
            "f32",
            "%z = fsub f32 %x, %x; %r = _ f32 %z, -0.0",
            "fminnum",
            "fminimum",
        ),
        ("f32", "%r = fmul _ f32 %x, %x", "contract", "nnan"),
        ("f32", "%r = _ f32 %x", "fexp2", "ffloor"),
    ] {
        let count = |word| compared("tgllp", ty, &body.replacen(" _", &format!(" {word}"), 1));
        assert_eq!(count(open), 0, "{body}");
        assert!(count(settled) > 0, "{body}");
    }
}

#[test]
fn a_denormal_is_compared_unless_the_processor_flushes_it() {
    let body =
        "%m = and i32 %n, 255; %o = or i32 %m, 1; %d = bitconvert f32 %o; %r = fadd f32 %d, %d";
    assert_eq!(compared("hsw", "f32", body), 0);
    assert!(compared("tgllp", "f32", body) > 0);
}

#[test]
fn a_result_that_shows_an_address_or_needs_a_misaligned_one_goes_uncompared() {
    let compiler = Compiler::shipped("cypress").unwrap();
    let compared = |space: &str, offset: u32, stored: &str| {
        let input = format!(
            "kernel @k(%out: i32 pointer global, %in: i32 pointer {space}) {{
               %at = add i32 %in, {offset}
               %word = load i32 %at [{space}, align 4]
               store {stored}, %out [global]
               ret
             }}"
        );
        select(&compiler, &text::parse(&input, &[]).unwrap()).unwrap()
    };
    assert!(compared("local", 4, "%word") > 0);
    assert_eq!(compared("local", 4, "%at"), 0);
    assert_eq!(compared("global", 2, "%word"), 0);
}
