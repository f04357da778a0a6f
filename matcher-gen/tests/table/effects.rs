//! An ordered node happens exactly once, whichever tiles lie over it.

use dagsel_runtime::machine::Operand;
use dagsel_runtime::select::Cover;

use crate::{compile, names, parse, selector};

const RULES: &str = "
def word : PatFrag<(ops i32:$p), (i32 (With<load, [maybe_volatile]> $p))>;
def LOAD : Inst<(ins GPR:$p)>;
def ADD : Inst<(ins GPR:$a, GPR:$b)>;
def LOAD_ADD : Inst<(ins GPR:$p, GPR:$b)>;
def ADD_SHL : Inst<(ins GPR:$a, GPR:$b, GPR:$c)>;
def NEG : Inst<(ins GPR:$a)>;
def LOAD_NEG_ADD : Inst<(ins GPR:$p, GPR:$b)>;
def : Pat<(word $p), (LOAD $p)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def : Pat<(add (word $p), $b), (LOAD_ADD $p, $b)>;
def : Pat<(shl (add i32:$a, $b), $c), (ADD_SHL $a, $b, $c)>;
def : Pat<(sub 0, i32:$a), (NEG $a)>;
def : Pat<(add (sub 0, (word $p)), $b), (LOAD_NEG_ADD $p, $b)>;
";

/// `%x` is a volatile load. Both covers must agree.
fn selected(more_rules: &str, body: &str) -> Vec<String> {
    let table = compile(&format!("{RULES}{more_rules}"));
    let function = parse(&format!(
        "function @f(%p: i32, %b: i32) -> i32, i32 {{
           %x = load i32 %p [global, volatile]
           {body}
         }}"
    ));
    let [greedy, optimal] = [Cover::Greedy, Cover::Optimal]
        .map(|cover| names(&selector(&table, "new").with_cover(cover), &function));
    assert_eq!(greedy, optimal);
    greedy
}

#[test]
fn a_root_with_several_users_folds_the_load() {
    assert_eq!(
        selected("", "%sum = add i32 %x, %b\nret %sum, %sum"),
        ["LOAD_ADD"]
    );
}

#[test]
fn a_load_that_a_later_tile_reads_is_not_folded_too() {
    let body = "%sum = add i32 %x, %b
                %shifted = shl i32 %sum, %b
                ret %sum, %shifted";
    assert_eq!(selected("", body), ["LOAD", "ADD", "ADD_SHL"]);
}

#[test]
fn nor_is_a_load_below_a_node_that_a_later_tile_reads() {
    let body = "%negated = sub i32 0, %x
                %sum = add i32 %negated, %b
                %shifted = shl i32 %sum, %b
                ret %sum, %shifted";
    assert_eq!(selected("", body), ["LOAD", "NEG", "ADD", "ADD_SHL"]);
}

#[test]
fn a_rule_may_match_a_load_and_only_read_its_value() {
    let rule = "def : Pat<(shl (word:$x $_p), 1), (ADD $x, $x)>;";
    let body = "%twice = shl i32 %x, 1\nret %twice, %b";
    assert_eq!(selected(rule, body), ["LOAD", "ADD"]);
}

#[test]
fn a_form_does_not_fold_a_load_below_a_node_that_its_rule_reads() {
    let rules = "
        def Source : ComplexPattern<i32, (outs GPR:$value, i32imm:$is_address)>;
        def : Alternative<Source, (word $p), (outs $p, 1)>;
        def : Alternative<Source, (i32 $value), (outs $value, 0)>;
        def MIX : Inst<(ins Source:$a, GPR:$b)>;
        def : Pat<(ctpop (sub:$negated 0, i32:$a)), (MIX $a, $negated)>;";
    let table = compile(&format!("{RULES}{rules}"));
    let function = parse(
        "function @f(%p: i32) -> i32 {
           %x = load i32 %p [global, volatile]
           %negated = sub i32 0, %x
           %count = ctpop i32 %negated
           ret %count
         }",
    );
    let code =
        (selector(&table, "new").select_function(&function, &mut Default::default())).unwrap();
    let [.., mix, _] = code.instructions() else {
        panic!()
    };
    assert_eq!(code.inputs(mix)[1], Operand::Immediate(0));
}

#[test]
fn the_optimal_cover_does_not_count_on_a_fold_that_is_passed_over() {
    let rules = "
        def LOAD_MUL : Inst<(ins GPR:$p, GPR:$b)>;
        def MUL_POP : Inst<(ins GPR:$a, GPR:$b)>;
        def XOR : Inst<(ins GPR:$a, GPR:$b)>;
        let Cost = 4 in def POP_XOR : Inst<(ins GPR:$a, GPR:$b)>;
        def : Pat<(mul (word $p), $b), (LOAD_MUL $p, $b)>;
        def : Pat<(ctpop (mul i32:$a, $b)), (MUL_POP $a, $b)>;
        def : Pat<(xor i32:$a, $b), (XOR $a, $b)>;
        def : Pat<(xor i32:$a, (ctpop i32:$b)), (POP_XOR $a, $b)>;";
    let plain = "let Cost = 10 in def MUL : Inst<(ins GPR:$a, GPR:$b)>;
                 def : Pat<(mul i32:$a, $b), (MUL $a, $b)>;";
    let body = "%product = mul i32 %x, %b
                %count = ctpop i32 %product
                %mixed = xor i32 %product, %count
                ret %mixed, %b";
    for rules in [rules.to_owned(), format!("{rules}{plain}")] {
        assert_eq!(selected(&rules, body), ["LOAD_MUL", "POP_XOR"]);
    }
}
