//! Mistakes in types, names and syntax.

use crate::{accepts, check, reports};

#[test]
fn a_float_add_with_an_integer_operand() {
    reports!(
        "
def : Pat<(fadd f32:$a, i32:$b), (ADD $a, $b)>;"
    );
}

#[test]
fn a_conflict_within_nested_multiclasses() {
    reports!(
        "
multiclass Binary<SDNode op, ValueType type> {
  def : Pat<(op type:$a, $b), (ADD $a, $b)>;
}
multiclass Arithmetic<ValueType type> {
  defm : Binary<add, type>;
}
defm : Arithmetic<i32>;
defm : Arithmetic<f32>;"
    );
}

#[test]
fn a_fragment_uses_a_variable_that_it_never_binds() {
    reports!(
        "
def twice : PatFrag<(ops $value), (add $value, $valeu)>;
def : Pat<(twice i32:$x), (ADD $x, $x)>;"
    );
}

#[test]
fn unknown_names_suggest_the_nearest() {
    reports!(
        "
def : Patt<(add i32:$a, $b), (ADD $a, $b)>;
def : Pat<(sub i32:$a, $b), (SBU $a, $b)>;
def : Pat<(shl i32:$a, $b), (SHL $a, $b)> { let AddedComplexty = 1; }"
    );
}

#[test]
fn each_broken_statement_is_reported_and_not_its_users() {
    reports!(
        "
class Rule2<SDNode op : Pat<(op i32:$a, $b), (ADD $a, $b)>;
def : Rule2<add>;
def : Pat<(sub i32:$a, $b), (SUB $a, $b)>
def : Pat<(shl i32:$a, $b), (SHL $a, $b)>;"
    );
}

#[test]
fn semantics_set_something_that_is_no_output() {
    reports!(
        "
def NEG : Instruction {
  let OutOperandList = (outs GPR:$result);
  let InOperandList = (ins GPR:$a);
  let Semantics = [(set i32:$dst, (sub 0, $a))];
}"
    );
}

#[test]
fn an_operation_is_a_qualified_form_of_itself() {
    reports!(
        "
def endless : With<add, []> { let Operator = endless; }
def : Covers<[endless], [i32]>;"
    );
}

#[test]
fn a_fragment_that_doubles_at_each_level_has_a_short_name() {
    let messages = check(
        "
class Twice<SDPatternOperator op> : PatFrag<(ops $x), (op (op $x))>;
class Nested<int depth> {
  SDPatternOperator Value = !if(depth, Twice<Nested<!sub(depth, 1)>.Value>, abs);
}
def : Pat<(Nested<60>.Value i32:$a, $b), (MOVE $a)>;",
    );
    assert!(messages.starts_with("error: `Twice<(Twice<"), "{messages}");
    assert!(messages.contains("takes 1 operand, not 2") && messages.len() < 10_000);
}

#[test]
fn a_second_record_for_an_operation_narrows_its_types() {
    accepts(
        r#"
def add32 : SDNode<"add", SDTypeProfile<1, 2, [SDTCisVT<0, i32>]>>;
def : Pat<(add32 $a, $b), (ADD $a, $b)>;"#,
    );
}

#[test]
fn an_operation_has_only_the_types_of_its_semantics() {
    reports!(
        r#"
def low : SDNode<"low", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisInt<1>]>> {
  let Operands = (ops $x);
  let Semantics = (trunc (i64 $x));
}
def : Pat<(low i32:$x), (ADD $x, $x)>;
def low32 : SDNode<"low", SDTFixed<1, [i32, i32]>>;
def : Pat<(low32 $x), (ADD $x, $x)>;"#
    );
}

#[test]
fn a_second_record_for_an_operation_cannot_widen_it() {
    reports!(
        r#"
def top : SDNode<"high_half", SDTypeProfile<1, 1, []>>;
def : Pat<(i32 imm:$c), (MOVI $c)> { let Guard = (seteq (i64 (top $c)), 12345); }
def pick : SDNode<"select", SDTIntTernaryOp>;
def : Pat<(i32 imm:$c), (MOVI $c)> { let Guard = (seteq (pick $c, 1, 2), 77); }
def one : SDNode<"own", SDTFixed<1, [i32, i32]>>;
def two : SDNode<"own", SDTFixed<2, [i32, i32, i32]>>;"#
    );
}

#[test]
fn only_the_prelude_overloads_an_operation() {
    reports!(r#"def top : SDNode<"high_half", SDTypeProfile<1, 1, []>>, SDNodeOverload;"#);
}

#[test]
fn a_file_may_declare_an_operation_named_like_a_32_bit_access() {
    accepts(
        "
def zextloadi32 : SDNode<\"zextloadi32\", SDTFixed<1, [i32, i32, i32]>>;
def : Pat<(zextloadi32 $a, $b), (ADD $a, $b)>;",
    );
}
