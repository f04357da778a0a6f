//! Rules between which only their order decides.

use crate::{accepts, reports};

const SMALL: &str = "
def Small : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (setult $c, 16); }";

#[test]
fn guards_overlap() {
    reports!(&format!(
        "{SMALL}
def Large : Pat<(add i32:$a, imm:$c), (ADDI $a, (sub 0, $c))> {{ let Guard = (setugt $c, 11); }}"
    ));
}

#[test]
fn shapes_overlap_once_operands_are_swapped() {
    reports!(
        "
def Product : Pat<(add (mul i32:$a, $b), $c), (MAD $a, $b, $c)>;
let Requires = [Modern] in
def Shift : Pat<(add (shl i32:$a, $b), $c), (MAD $c, $a, $b)>;"
    );
}

#[test]
fn guards_do_not_overlap() {
    accepts(&format!(
        "{SMALL}
def : Pat<(add i32:$a, imm:$c), (ADDI $a, (sub 0, $c))> {{ let Guard = (setugt $c, 15); }}"
    ));
}

#[test]
fn results_are_the_same_where_they_overlap() {
    accepts(&format!(
        "{SMALL}
def : Pat<(add i32:$a, imm:$c), (ADDI $a, (and $c, 255))> {{ let Guard = (setugt $c, 11); }}"
    ));
}

#[test]
fn a_higher_rank_takes_the_overlap() {
    accepts(
        "
def : Pat<(sub (mul i32:$a, $b), $c), (MAD $a, $b, $c)>;
def : Pat<(sub i32:$c, (mul $a, $b)), (MAD $c, $a, $b)>;
def : Pat<(sub (mul i32:$a, $b), (mul $c, $d)), (MAD $a, $b, (ADD $c, $d))>;",
    );
}

#[test]
fn the_tie_is_meant() {
    accepts(
        "
def : Pat<(add (mul i32:$a, $b), $c), (MAD $a, $b, $c)> { let MayTie = true; }
def : Pat<(add (shl i32:$a, $b), $c), (MAD $c, $a, $b)>;",
    );
}
