//! The functions that have a bound on their error, against the host's library in `f64`.

use dagsel_runtime::eval::{float_from_f64, float_to_f64};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;
use dagsel_verify::simulate::{self, Argument, Launch};
use dagsel_verify::value::{Value, is_within_ulps};
use fastrand::Rng;

/// The first is the `f32` that lies nearest to a multiple of a right angle.
const SPECIAL: [f64; 14] = [
    7.729178919452902e+28,
    0.0,
    1.0,
    2.0,
    3.0,
    0.5,
    1e-40,
    1e-310,
    88.7,
    709.7,
    1e30,
    1e300,
    f64::INFINITY,
    f64::NAN,
];

type Reference = fn(f64, f64) -> f64;

const FUNCTIONS: [(Op, Reference); 9] = [
    (Op::FSIN, |x, _| x.sin()),
    (Op::FCOS, |x, _| x.cos()),
    (Op::FEXP, |x, _| x.exp()),
    (Op::FEXP2, |x, _| x.exp2()),
    (Op::FEXP10, |x, _| 10f64.powf(x)),
    (Op::FLOG, |x, _| x.ln()),
    (Op::FLOG2, |x, _| x.log2()),
    (Op::FLOG10, |x, _| x.log10()),
    (Op::FPOW, f64::powf),
];

/// Arguments where the function is hard. Results spread over all `binades` on either side of 1.
fn hard_arguments(op: Op, binades: f64, random: &mut Rng) -> [f64; 2] {
    let [a, b] = [(); 2].map(|()| random.f64() * 2.0 - 1.0);
    let x = match (op, random.bool()) {
        (Op::FSIN | Op::FCOS, true) => (a * 1000.0).round() * std::f64::consts::FRAC_PI_4,
        (Op::FEXP | Op::FEXP2 | Op::FEXP10, _) => a * b * binades,
        (_, true) => a.exp2(),
        (_, false) => (a * binades).exp2(),
    };
    [x, b * binades / x.log2()]
}

/// `DAGSEL_TEST_SCALE` multiplies the number of arguments.
fn check(cpu: &str, ty: Type, binades: f64) {
    let scale = std::env::var("DAGSEL_TEST_SCALE").map_or(1, |it| it.parse().unwrap());
    let (compiler, mut random) = (Compiler::shipped(cpu).unwrap(), Rng::with_seed(0));
    let special = Vec::from_iter(SPECIAL.iter().flat_map(|it| [*it, -it]));
    for (op, reference) in FUNCTIONS {
        let operands = if op == Op::FPOW { "%x, %y" } else { "%x" };
        let source = format!(
            "function @f(%x: {ty}, %y: {ty}) -> {ty} {{\n%r = {op:?} {ty} {operands}\nret %r\n}}"
        );
        let module = text::parse(&source, &[]).unwrap();
        let compiled = compiler.compile(&module, &module.functions[0], &mut Scratch::default());
        let compiled = compiled.unwrap();
        let powers = if op == Op::FPOW { &special[..] } else { &[0.0] };
        let special = special.iter().flat_map(|x| powers.iter().map(|y| [*x, *y]));
        let hard = (0..150 * scale).map(|_| hard_arguments(op, binades, &mut random));
        for arguments in special.chain(hard) {
            let bits = arguments.map(|it| float_from_f64(ty, it));
            let [x, y] = bits.map(|it| float_to_f64(ty, it));
            let values =
                bits.map(|it| Argument::Value(Value::new(ty, it).bytes().flatten().collect()));
            let launch = Launch {
                keeps_denormals: true,
                ..Launch::new(values.into())
            };
            let outcome = simulate::run_selected(&module, compiler.selected(&compiled), &launch);
            let (found, exact) = (
                outcome.unwrap().results[0].bits().unwrap(),
                float_from_f64(ty, reference(x, y)),
            );
            // The reference is rounded too, so one float less keeps the true error within the bound.
            let ulps = op.permitted_ulps().unwrap() - 1;
            assert!(
                is_within_ulps(ty, exact, found, ulps),
                "{op:?} {ty} of {x:e}, {y:e} on {cpu}: {found:#x}, not {exact:#x}"
            );
        }
    }
}

#[test]
fn floats_with_rounded_products() {
    check("cedar", Type::F32, 150.0);
}

#[test]
fn floats_with_fused_products() {
    check("tgllp", Type::F32, 150.0);
}

#[test]
fn doubles() {
    check("skl", Type::F64, 1075.0);
}

#[test]
fn halves() {
    check("dg2", Type::F16, 25.0);
}
