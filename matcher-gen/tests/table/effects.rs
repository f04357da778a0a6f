//! An ordered node happens exactly once, whichever tiles lie over it.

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
fn selected(body: &str) -> Vec<String> {
    let table = compile(RULES);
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
        selected("%sum = add i32 %x, %b\nret %sum, %sum"),
        ["LOAD_ADD"]
    );
}

#[test]
fn a_load_that_a_later_tile_reads_is_not_folded_too() {
    let body = "%sum = add i32 %x, %b
                %shifted = shl i32 %sum, %b
                ret %sum, %shifted";
    assert_eq!(selected(body), ["LOAD", "ADD", "ADD_SHL"]);
}

#[test]
fn nor_is_a_load_below_a_node_that_a_later_tile_reads() {
    let body = "%negated = sub i32 0, %x
                %sum = add i32 %negated, %b
                %shifted = shl i32 %sum, %b
                ret %sum, %shifted";
    assert_eq!(selected(body), ["LOAD", "NEG", "ADD", "ADD_SHL"]);
}
