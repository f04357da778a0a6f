//! Merging rules into a tree must not change what a guard sees, or what its failure leads to.

use dagsel_runtime::machine::Operand;

use crate::{compile, parse, select, selected_names, selector};

#[test]
fn a_false_guard_on_a_free_cast_falls_to_the_next_rule() {
    let table = compile(
        "def MOVE : Inst<(ins GPR:$x)>;
         def LOW : Inst<(ins GPR:$x)>;
         def : Pat<(and i32:$x, 255), (LOW $x)>;
         def : Pat<(f32 (bitconvert i32:$x)), (MOVE $x)>;
         def : Pat<(f32 (bitconvert i32:$x)), (results $x)> {
           let Guard = (setlt (known_zeros $x), 0);
         }",
    );
    let cast = |source| {
        parse(&format!(
            "function @f(%x: i32) -> f32 {{
               %low = and i32 %x, 255
               %y = bitconvert f32 {source}
               ret %y
             }}"
        ))
    };
    assert_eq!(selected_names(&table, &cast("%x")), ["MOVE"]);
    assert_eq!(selected_names(&table, &cast("%low")), ["LOW"]);
}

#[test]
fn a_guard_reads_a_later_operand() {
    let table = compile(
        "def ADD : Inst<(ins GPR:$x, i32imm:$c)>;
         def SHL : Inst<(ins GPR:$x, i32imm:$c)>;
         def INSERT : Inst<(ins GPR:$x, i32imm:$shift, i32imm:$low)>;
         def : Pat<(add i32:$x, imm:$c), (ADD $x, $c)>;
         def : Pat<(shl i32:$x, imm:$c), (SHL $x, $c)>;
         def : Pat<(add (shl i32:$x, imm:$shift), imm:$low), (INSERT $x, $shift, $low)> {
           let Guard = (setult $low, (shl 1, $shift));
         }",
    );
    for (operands, expected) in [
        ("%high, 15", &["INSERT"][..]),
        ("15, %high", &["INSERT"]),
        ("%high, 16", &["SHL", "ADD"]),
        ("16, %high", &["SHL", "ADD"]),
    ] {
        let function = parse(&format!(
            "function @f(%x: i32) -> i32 {{
               %high = shl i32 %x, 4
               %y = add i32 {operands}
               ret %y
             }}"
        ));
        assert_eq!(selected_names(&table, &function), expected, "{operands}");
    }
}

/// The instruction has overwritten the form's outputs by the time that its guard fails.
#[test]
fn a_form_that_is_tried_again_gives_all_its_outputs_again() {
    let table = compile(
        "def Either : RegisterOrImmediate<GPR>;
         def Source : ComplexPattern<i32, (outs Either:$value, i32imm:$scale)>;
         def : Alternative<Source, (i32 imm:$value), (outs $value, 0)>;
         def : Alternative<Source, (i32 $value), (outs $value, 0)>;
         def MOVE : Inst<(ins i32imm:$value)>;
         def SUB : Inst<(ins Either:$b, GPR:$a, i32imm:$scale)> {
           let Guard = (setult $b, 16);
         }
         def : Pat<(i32 imm:$value), (MOVE $value)>;
         def : Pat<(sub i32:$a, (Source $b, $scale)), (SUB $b, $a, $scale)>;",
    );
    let function = parse("function @f(%x: i32) -> i32 {\n%y = sub i32 %x, 100\nret %y\n}");
    let code = select(&selector(&table, "new"), &function);
    let [argument, constant, difference, _] = code.instructions() else {
        panic!("{code:?}");
    };
    let [x, hundred] = [argument, constant].map(|it| code.results(it)[0]);
    assert_eq!(code.inputs(difference), [hundred, x, Operand::Immediate(0)]);
}
