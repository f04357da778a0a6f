//! Rules that can never fire.

use crate::{accepts, reports};

#[test]
fn a_general_rule_outranks_a_specific_one() {
    reports!(
        "
let AddedComplexity = 5 in
def General : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def Specific : Pat<(add i32:$a, 1), (INC $a)>;"
    );
}

#[test]
fn a_general_rule_with_a_guard_outranks_a_specific_one() {
    accepts(
        "
def General : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> {
  let Guard = (setgt $c, 1);
  let AddedComplexity = 5;
}
def Specific : Pat<(add i32:$a, 1), (INC $a)>;",
    );
}

#[test]
fn a_guard_holds_for_all_that_the_specific_rule_matches() {
    reports!(
        "
def General : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (setult $c, 16); }
def Specific : Pat<(add i32:$a, 1), (INC $a)>;"
    );
}

#[test]
fn two_rules_together_hide_a_third() {
    reports!(
        "
def Negative : Pat<(add i32:$a, imm:$c), (SUB $a, (MOVI (sub 0, $c)))> { let Guard = (setlt $c, 0); }
def Natural : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (setge $c, 0); }
def Any : Pat<(add i32:$a, imm:$c), (ADD $a, (MOVI $c))>;"
    );
}

#[test]
fn two_rules_leave_one_constant_to_a_third() {
    accepts(
        "
def : Pat<(add i32:$a, imm:$c), (SUB $a, (MOVI (sub 0, $c)))> { let Guard = (setlt $c, 70000); }
def : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (setgt $c, 70000); }
def : Pat<(add i32:$a, imm:$c), (ADD $a, (MOVI $c))>;",
    );
}

#[test]
fn guards_say_the_same_in_other_words() {
    reports!(
        "
def Counted : Pat<(mul i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (setule (ctpop $c), 1); }
def Cleared : Pat<(mul i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (seteq (and $c, (sub $c, 1)), 0); }"
    );
}

#[test]
fn twins_differ_by_a_feature() {
    reports!(
        "
def Everywhere : Pat<(add i32:$a, $b), (ADD $a, $b)>;
let Requires = [Modern] in
def OnlyNew : Pat<(add i32:$a, $b), (ADD2 $a, $b)>;"
    );
}

#[test]
fn twins_for_a_feature_and_its_absence_hide_a_third() {
    reports!(
        "
let Requires = [Modern] in
def New : Pat<(add i32:$a, $b), (ADD2 $a, $b)>;
let Unless = [Modern] in
def Old : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def Fallback : Pat<(add i32:$a, $b), (MAD $a, (MOVI 1), $b)>;"
    );
}

#[test]
fn a_rule_that_is_hidden_on_some_processors_lives() {
    accepts(
        "
let Requires = [Modern], AddedComplexity = 1 in
def : Pat<(add i32:$a, $b), (ADD2 $a, $b)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;",
    );
}

#[test]
fn a_rule_repeats_another_with_swapped_operands() {
    reports!(
        "
def Left : Pat<(add (mul i32:$a, $b), $c), (MAD $a, $b, $c)>;
def Right : Pat<(add i32:$c, (mul $a, $b)), (MAD $a, $b, $c)>;"
    );
}

#[test]
fn swapped_operands_of_a_subtraction_are_another_rule() {
    accepts(
        "
def : Pat<(sub (mul i32:$a, $b), $c), (MAD $a, $b, (MOVE $c))>;
def : Pat<(sub i32:$c, (mul $a, $b)), (MAD (MOVE $a), $b, $c)> { let AddedComplexity = -1; }",
    );
}

#[test]
fn a_guard_never_holds() {
    reports!(
        "
def Never : Pat<(add i32:$a, imm:$c), (ADDI $a, $c)> { let Guard = (and (setlt $c, 0), (setult $c, 16)); }"
    );
}

#[test]
fn a_pat_leaves_nothing_to_an_expand() {
    reports!(
        "
def Subtract : Pat<(sub i32:$a, $b), (SUB $a, $b)>;
def AddNegated : Expand<(sub i32:$a, $b), (add $a, (add (not $b), 1))>;"
    );
}

#[test]
fn no_processor_has_the_features() {
    reports!(
        "
let Requires = [Fast], Unless = [Modern] in
def Nowhere : Pat<(add i32:$a, $b), (ADD $a, $b)>;"
    );
}

#[test]
fn the_dead_rule_comes_from_a_multiclass() {
    reports!(
        "
multiclass Binary<SDNode op, Instruction instruction> {
  def _rr : Pat<(op i32:$a, $b), (instruction $a, $b)>;
}
defm Add : Binary<add, ADD>;
defm Sub : Binary<add, SUB>;"
    );
}

#[test]
fn shared_rules_are_exempt() {
    accepts("\ninclude \"generic/generic.td\"");
}
