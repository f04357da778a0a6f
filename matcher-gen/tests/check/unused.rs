//! What nothing uses.

use crate::{accepts, reports};

#[test]
fn definitions() {
    reports!(
        "
def NEG : Inst<(ins GPR:$a)>;
def twice : PatFrag<(ops $x), (add $x, $x)>;
def Address : ComplexPattern<i32, (outs GPR:$base), (i32 $base)>;"
    );
}

#[test]
fn variables() {
    reports!(
        "
defvar Forgotten = 1;
class Double<SDNode op, int cost> : Pat<(op i32:$a, $b), (ADD $a, $a)>;
def : Double<add, 2>;"
    );
}

#[test]
fn an_underscore_says_that_it_is_meant() {
    accepts(
        "
defvar _Spare = 1;
def : Pat<(add i32:$a, $_b), (ADD $a, $a)>;",
    );
}
