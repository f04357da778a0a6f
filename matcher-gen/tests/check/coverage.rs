//! Promises that a processor does not keep.

use crate::{accepts, reports};

#[test]
fn one_generation_lacks_a_rule() {
    reports!(
        "
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
let Requires = [Modern] in
def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;
def : Covers<[add, sub], [i32]>;"
    );
}

#[test]
fn all_types_but_one_are_covered() {
    reports!(
        "
def : Pat<(add TypeSet<[i16, i32]>:$a, $b), (ADD $a, $b)>;
def : Covers<[add], [i8, i16, i32]>;"
    );
}

const SUBTRACT_BY_ADDING: &str = "
def : Pat<(i32 imm:$c), (MOVI $c)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
def : Expand<(sub i32:$a, $b), (add $a, (add (not $b), 1))>;
def : Covers<[sub], [i32]>;";

#[test]
fn an_expansion_ends_in_what_no_rule_takes() {
    reports!(SUBTRACT_BY_ADDING);
}

#[test]
fn an_expansion_keeps_the_promise() {
    accepts(&format!(
        "{SUBTRACT_BY_ADDING} def : Pat<(not i32:$a), (MOVE $a)>;"
    ));
}

#[test]
fn an_expansion_never_ends() {
    reports!(
        "
def Left : Expand<(rotl i32:$x, $n), (rotr $x, $n)>;
def Right : Expand<(rotr i32:$x, $n), (rotl $x, $n)>;
def : Covers<[rotl], [i32]>;"
    );
}

#[test]
fn a_guard_is_not_total() {
    reports!(
        "
def : Pat<(i32 imm:$c), (MOVI $c)> { let Guard = (setlt $c, 4096); }
def : Covers<[imm], [i32]>;"
    );
}

#[test]
fn guards_are_total_together() {
    accepts(
        "
def : Pat<(i32 imm:$c), (MOVI $c)> { let Guard = (setlt $c, 4096); }
def : Pat<(i32 imm:$c), (INC (MOVI (sub $c, 1)))> { let Guard = (setge $c, 4096); }
def : Covers<[imm], [i32]>;",
    );
}

#[test]
fn a_rust_guard_is_not_shown_to_be_total() {
    reports!(
        "
def : Pat<(i32 imm:$c), (MOVI $c)> { let Guard = (rust [{ c < 4096 }], $c); }
def : Covers<[imm], [i32]>;"
    );
}

#[test]
fn terms_promise_conversions_and_address_spaces() {
    reports!(
        "
def : Pat<(i32 (zext i16:$a)), (MOVE $a)>;
def READ : Inst<(ins GPR:$a)> { let Semantics = [(set i32:$dst, (With<load, [Global]> $a))]; }
def : Pat<(i32 (With<load, [Global]> i32:$address)), (READ $address)>;
def : Covers<terms = [(i32 (zext TypeSet<[i8, i16]>:$a)),
                      (i32 (With<load, [Global, Local]> i32:$address))]>;"
    );
}

#[test]
fn a_promise_for_some_processors_binds_only_those() {
    accepts(
        "
let Requires = [Modern] in {
  def : Pat<(sub i32:$a, $b), (SUB $a, $b)>;
  def : Covers<[sub], [i32]>;
}",
    );
}

#[test]
fn an_operation_cannot_have_the_types() {
    reports!("\ndef : Covers<[fadd], [i32]>;");
}

#[test]
fn a_rule_that_is_not_atomic_leaves_the_atomic_accesses() {
    let rules = |promised| {
        format!(
            "
def READ : Inst<(ins GPR:$a)> {{ let Semantics = [(set i32:$dst, (With<load, [Global]> $a))]; }}
def : Pat<(i32 (With<load, [Global, maybe_volatile, not_atomic]> i32:$address)), (READ $address)>;
def : Covers<terms = [(i32 (With<load, [Global, {promised}]> i32:$address))]>;"
        )
    };
    accepts(&rules("Aligned<4>"));
    accepts(&rules("maybe_volatile, not_atomic"));
    reports!(&rules("maybe_volatile"));
}

#[test]
fn an_atomic_cannot_be_not_atomic() {
    reports!(
        "
def : Pat<(i32 (With<atomic_swap, [not_atomic]> i32:$p, i32:$x)), (ADD $p, $x)>;
def : Pat<(i32 (With<load, [MemoryOrder<\"acquire\">, not_atomic]> i32:$p)), (MOVE $p)>;"
    );
}

const TWO_WIDTHS: &str = "
def WIDE : RegisterClass<[i64]> { let Requires = [Modern]; }
def : Pat<(i32 imm:$c), (MOVI $c)>;
def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
let IfIllegal = [i64] in
def : Expand<(i32 (trunc (i64 (build_pair i32:$low, $_high)))), (results $low)>;
def : Covers<terms = [(i32 (trunc i64:$x))]>;";

#[test]
fn a_type_is_a_pair_only_where_no_register_holds_it() {
    reports!(TWO_WIDTHS);
}

#[test]
fn addresses_have_the_legal_types_of_each_processor() {
    accepts(
        "
def WIDE : RegisterClass<[i64]> { let Requires = [Modern]; }
def global_load : With<load, [Global]>;
let Requires = [Modern] in
def READ64 : Inst<(ins WIDE:$a)> { let Pattern = [(set i32:$dst, (global_load i64:$a))]; }
def READ32 : Inst<(ins GPR:$a)> { let Pattern = [(set i32:$dst, (global_load i32:$a))]; }
def : Covers<[global_load], [i32]>;",
    );
}

const SOFT_MULTIPLY: &str = "
include \"dagsel-machine.td\"
def SP : Register<i32>;
def R0 : Register<i32>;
let Requires = [Modern] in
def : CallingConv<[CCAssignToStack<4, 4>], [CCAssignToReg<[R0]>]> { let StackPointer = SP; }
def muldi3 : LibraryCall<\"__muldi3\", [i64, i64, i64], (ops $a, $b), (mul $a, $b)>;
def : Pat<(i32 imm:$c), (MOVI $c)>;
def : Expand<(i32 (trunc (i64 (build_pair i32:$low, $_high)))), (results $low)>;";

#[test]
fn a_library_call_needs_a_processor_with_calls() {
    reports!(&format!(
        "{SOFT_MULTIPLY}
def : Expand<(mul i32:$a, $b), (trunc (muldi3 (build_pair $a, 0), (build_pair $b, 0)))>;
def : Covers<[mul], [i32]>;"
    ));
}

#[test]
fn a_library_call_needs_its_operands() {
    reports!(&format!(
        "{SOFT_MULTIPLY}
def : Expand<(mul i32:$a, $b), (trunc (muldi3 (zext $a), (build_pair $b, 0)))>;
let Requires = [Modern] in
def : Covers<[mul], [i32]>;"
    ));
}
