use anyhow::Result;

use super::float::{Format, scale};
use super::{Manual, State, Value, parse};

const MANUAL: &str = r#"PCODE = {
  Short.V_TWICE_I32_E32: 'D0.i32 = 0',
  Long.V_TWICE_I32_E64: "half = S0.i32;\n// a comment\nD0.i32 = 32'I(half + half)",
  Long.V_PROSE: 'a (2x2) matrix',
}"#;

fn evaluate(text: &str) -> Result<Value> {
    let (manual, code) = (Manual::new(MANUAL), parse(text)?);
    State::new(&manual).evaluate(&code)
}

#[track_caller]
fn check(cases: &[(&str, u128)]) {
    for (text, bits) in cases {
        assert_eq!(evaluate(text).unwrap().bits, *bits, "{text}");
    }
}

#[test]
fn integers_have_a_width_and_a_sign() {
    check(&[
        ("1 + 2 * 3 << 1", 14),
        ("0xffffffffU + 2U", 1),
        ("64'U(0xffffffffU) + 2U", 0x1_0000_0001),
        ("x = 0x80U; x.i8 >> 4", 0xf8),
        ("x = 0x80U; x.u8 >> 4", 0x08),
        ("x = -1; x.i32 < 0 && x.u32 > 0U", 1),
        ("1U << 40", 0),
        ("signext_from_bit(6, 3)", 0xffff_fffe),
    ]);
}

#[test]
fn parts_are_read_and_written() {
    check(&[
        ("x = 0xabcd; x[11 : 4]", 0xbc),
        ("x = 1; x[0 : 7]", 0x80),
        ("x[15 : 8].u8 = 0x1ff; x[1] = 1; x", 0xff02),
        ("{ 4'1U, 8'2U }", 0x102),
        ("{ x.u4, y.u8 } = 0x345; x * 0x1000 + y", 0x3045),
    ]);
}

#[test]
fn control_flow_and_calls() {
    check(&[
        (
            "n = 0; for k in 1 : 9 do n += k; if k == 4 then break endif endfor; n",
            10,
        ),
        ("if 0 then n = 1 elsif 0 then n = 2 else n = 3 endif; n", 3),
        ("declare row : 8'U[2]; row[1] = 0x123; row[1]", 0x23),
        ("NEXT = lambda(n) (n + 1); NEXT(NEXT(1))", 3),
        ("v_twice_i32(21)", 42),
    ]);
}

#[test]
fn floats_round_to_their_format() {
    check(&[
        ("16'2048.0 + 16'1.0", 0x6800),
        ("16'2048.0 + 16'3.0", 0x6802),
        ("f32_to_f16(65520.0F)", 0x7c00),
        ("f32_to_i32(-3000000000.0F)", 0x8000_0000),
        ("0.25F * 2.0F ** 129", 0x7f00_0000),
        ("x = 0x7f800001; isSignalNAN(64'F(x.f32))", 1),
        ("x = 0.0 / 0.0; { x != x, x <> x }", 0b10),
        ("x = -0.0; { x == 0.0, x == +0.0 }", 0b10),
    ]);
    assert_eq!(scale(1.5, -1074).to_bits(), 2);
    assert_eq!(scale(f64::from_bits(1), 2097), 2f64.powi(1023));
}

#[test]
fn formats_agree_with_rusts() {
    for format in [Format::F16, Format::BF16] {
        assert!((0..=0xffff).all(|bits| format.encode(format.decode(bits)) == bits));
    }
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..10_000 {
        let number = scale(rng.f64() - 0.5, rng.i128(-160..140));
        let rounded = number as f32;
        assert_eq!(Format::F32.encode(number), u64::from(rounded.to_bits()));
        assert_eq!(
            Format::F32.decode(rounded.to_bits().into()),
            f64::from(rounded)
        );
    }
}

#[test]
fn what_is_not_understood_is_an_error() {
    for (text, message) in [
        ("x + 1", "`x` has no value"),
        ("1 + 1.0", "a float is used as an integer"),
        ("cbrt(8.0)", "the function `cbrt` is not implemented"),
        ("if 1 then x = 1", "the text ends too early"),
        ("v_none(1)", "there is no pseudocode for V_NONE"),
        (
            "v_prose(1)",
            "`2x2` is no number, in the pseudocode for V_PROSE",
        ),
    ] {
        assert_eq!(evaluate(text).unwrap_err().to_string(), message);
    }
}
