//! The table computes random constant terms as plain Rust does.

use std::fmt::Write;

use dagsel_runtime::machine::Operand;
use fastrand::Rng;

use crate::{compile, parse, select, selector};

const RULES: &str = "
def TWO : Inst<(ins GPR:$x, i32imm:$n)>;
def ONE : Inst<(ins GPR:$x)>;
def : Pat<(and i32:$x, imm:$c), (TWO $x, $c)>;
def : Pat<(or  i32:$x, imm:$c), (TWO $x, $c)>;
def : Pat<(sub i32:$x, imm:$c), (ONE $x)>;
";

/// What a term can read. Each rule's `$c` is the number of that rule.
struct Inputs {
    zeros: u32,
    ones: u32,
    constant: u32,
}

/// The text of a term, and its value unless that is poison.
fn term(rng: &mut Rng, inputs: &Inputs, depth: u32) -> (String, Option<u32>) {
    if depth == 0 {
        let number = rng.u32(..) >> rng.u32(..32);
        let leaves = [
            ("(known_zeros $x)", inputs.zeros),
            ("(known_ones $x)", inputs.ones),
            ("(not (known_zeros $x))", !inputs.zeros),
            ("(not (known_ones $x))", !inputs.ones),
            ("(not (known_zeros $c))", inputs.constant),
            ("(not (known_ones $c))", !inputs.constant),
            ("$c", inputs.constant),
            (&format!("(xor $c, {number})"), inputs.constant ^ number),
        ];
        let (text, value) = leaves[rng.usize(..leaves.len())];
        return (text.into(), Some(value));
    }
    let [(a, x), (b, y)] = [(); 2].map(|()| {
        let depth = rng.u32(..depth);
        term(rng, inputs, depth)
    });
    type Meaning = fn(u32, u32) -> Option<u32>;
    let forms: [(&str, Meaning); _] = [
        ("(and A, B)", |x, y| Some(x & y)),
        ("(add A, B)", |x, y| Some(x.wrapping_add(y))),
        ("(sub A, B)", |x, y| Some(x.wrapping_sub(y))),
        ("(shl A, (and B, 33))", |x, y| x.checked_shl(y & 33)),
        ("(shl A, (and B, 31))", |x, y| x.checked_shl(y & 31)),
        ("(srl A, (and B, 47))", |x, y| x.checked_shr(y & 47)),
        ("(i32 (zext (setult A, B)))", |x, y| Some((x < y).into())),
        ("(i32 (zext (setuge A, B)))", |x, y| Some((x >= y).into())),
        ("(i32 (zext (seteq (and A, B), 0)))", |x, y| {
            Some((x & y == 0).into())
        }),
        ("(i32 (zext (seteq (add A, B), 0)))", |x, y| {
            Some((x.wrapping_add(y) == 0).into())
        }),
        (
            "(i32 (select (seteq (and (or A, B), 6), 0), 9, 7))",
            |x, y| Some(if (x | y) & 6 == 0 { 9 } else { 7 }),
        ),
    ];
    let (form, meaning) = forms[rng.usize(..forms.len())];
    let value = x.zip(y).and_then(|(x, y)| meaning(x, y));
    (form.replace('A', &a).replace('B', &b), value)
}

#[test]
fn computed_immediates_have_their_values() {
    let rng = &mut Rng::with_seed(0);
    let (mut rules, mut cases) = (RULES.to_owned(), Vec::new());
    for constant in 1..400 {
        let ones = rng.u32(..) & rng.u32(..);
        let inputs = Inputs {
            zeros: rng.u32(..) & !ones,
            ones,
            constant,
        };
        let (text, value) = term(rng, &inputs, 3);
        let pattern = format!("(sub i32:$x, imm:$c), (TWO $x, {text})");
        writeln!(
            rules,
            "def : Pat<{pattern}> {{ let Guard = (seteq $c, {constant}); }}"
        )
        .unwrap();
        cases.push((inputs, text, value));
    }
    let table = compile(&rules);
    let selector = selector(&table, "new");
    for (inputs, text, value) in &cases {
        let function = parse(&format!(
            "function @f(%x: i32) -> i32 {{
               %a = and i32 %x, {}
               %b = or i32 %a, {}
               %r = sub i32 %b, {}
               ret %r
             }}",
            !inputs.zeros, inputs.ones, inputs.constant
        ));
        let code = select(&selector, &function);
        let last = &code.instructions()[code.instructions().len() - 2];
        let expected = value.map(|it| Operand::Immediate(it.into()));
        assert_eq!(code.inputs(last).get(1), expected.as_ref(), "{text}");
    }
    assert!(cases.iter().any(|case| case.2.is_none()));
}
