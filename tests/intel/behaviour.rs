//! What the selected functions compute.

use dagsel_matcher_gen::Options;
use dagsel_matcher_gen::build::generate;
use dagsel_runtime::ir::{Function, Type};
use dagsel_runtime::machine::Opcode;
use dagsel_runtime::table::Table;
use dagsel_targets::Compiler;
use dagsel_verify::simulate::{self, Argument, Launch};
use dagsel_verify::value::Value;

use crate::{COMPILERS, compile, parse, qwords, read, run};

/// The results on every processor.
fn results(file: &str, name: &str, arguments: &[&str]) -> Vec<Option<u128>> {
    let module = read(file);
    let launch = Launch::new(arguments.iter().map(|it| it.parse().unwrap()).collect());
    let all = COMPILERS.each_ref().map(|compiler| {
        let outcome = run(compiler, &module, module.function(name).unwrap(), &launch).unwrap();
        Vec::from_iter(outcome.results.iter().flat_map(Value::lanes))
    });
    assert!(all.iter().all(|it| *it == all[0]), "{all:?}");
    all[0].clone()
}

#[test]
fn a_comparison_sees_the_sum_before_saturation() {
    let got = results(
        "flags.dag",
        "negative_beside_saturating_sum",
        &["i32:2147483647", "i32:1"],
    );
    assert_eq!(got, [1, 0x7fff_ffff].map(Some));
}

#[test]
fn a_wide_constant_keeps_its_upper_half_in_a_product_with_a_word() {
    let got = results("integer.dag", "multiply_word_by_wide_constant", &["u16:3"]);
    assert_eq!(got, [Some(3_000_009)]);
}

#[test]
fn saturating_mad_has_128_bits() {
    let mad = |c| {
        results(
            "reader.ll",
            "long_saturating_mad",
            &["u64:4294967296", "u64:4294967295", c],
        )
    };
    assert_eq!(mad("u64:5"), [Some(0xffff_ffff_0000_0005)]);
    assert_eq!(mad("u64:4294967296"), [Some(u64::MAX.into())]);
}

#[test]
fn regions_reach_the_right_components() {
    let region = |name, arguments: &[&str]| results("regions.dag", name, arguments);
    let vector = "u32:10,11,12,13";
    assert_eq!(region("transpose", &[vector]), [10, 12, 11, 13].map(Some));
    assert_eq!(
        region("read_indirectly", &[vector, "u32:2"]),
        [12, 13].map(Some)
    );
    assert_eq!(
        region("write_region", &[vector, "u32:1,2", "u8:0"]),
        [10, 11, 12, 2].map(Some)
    );
    assert_eq!(
        region("write_region", &[vector, "u32:1,2", "u8:1"]),
        [10, 1, 12, 2].map(Some)
    );
}

/// An argument with each lane at an edge of its type, or else scrambled. No float is a NaN.
fn argument(ty: Type, seed: u64) -> Argument {
    let lane = |index| {
        let bits = (seed * 8 + index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) as u128;
        let (element, top) = (ty.element(), 1 << (ty.width() - 1));
        let bits =
            [0, 1, top, top - 1, u128::MAX, bits, bits >> 7, bits >> 13][(bits >> 61) as usize];
        let not_nan = if element.is_float() {
            !(top >> 2)
        } else {
            u128::MAX
        };
        Some(bits & not_nan & element.mask())
    };
    Argument::Value(Value::from_fn(ty, lane).bytes().flatten().collect())
}

#[test]
fn selection_keeps_each_value() {
    for file in [
        "flags.dag",
        "integer.dag",
        "logic.dag",
        "long.dag",
        "float.dag",
    ] {
        let module = read(file);
        for function in &module.functions {
            let mut comparisons = 0;
            for (seed, compiler) in (0..32).zip(COMPILERS.iter().cycle()) {
                let parts = function.signature.parts().zip(0..);
                let arguments = parts.map(|((_, part), at)| argument(part.ty, seed * 8 + at));
                let launch = Launch {
                    keeps_denormals: true,
                    ..Launch::new(arguments.collect())
                };
                // Division by zero has no result, and a processor may lack `double`.
                let (Ok(before), name) = (
                    simulate::run(&module, function, &launch),
                    &function.signature.name,
                ) else {
                    continue;
                };
                let Some(after) = run(compiler, &module, function, &launch) else {
                    continue;
                };
                for (before, after) in before.results.iter().zip(&after.results) {
                    if before.bits().is_some() && !(before.ty().is_float() && is_loose(function)) {
                        assert_eq!(before, after, "@{name} on {:?}", launch.arguments);
                    }
                }
                comparisons += 1;
            }
            assert!(comparisons > 8, "@{} hardly ran", function.signature.name);
        }
    }
}

/// Whether a function's flags or operations permit more than one float result.
fn is_loose(function: &Function) -> bool {
    let mut nodes = function.nodes().map(|node| &function[node]);
    nodes.any(|node| node.ty.is_float() && node.flags != Default::default())
}

#[test]
fn a_macro_turns_off_mad() {
    let mut options = Options::default();
    options.defines.push("INTEL_NO_MAD".into());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/patterns/intel/intel.td");
    let table = generate(path, &options).unwrap().table;
    let compiler = Compiler::new(Table::new(&table).unwrap(), "skl").unwrap();
    let module = read("float.dag");
    let names = |name| {
        let code = compile(&compiler, &module, module.function(name).unwrap())
            .unwrap()
            .code;
        let names = code.instructions().iter().filter_map(|it| match it.opcode {
            Opcode::Target(id) => Some(compiler.description[id].name.as_str()),
            Opcode::Generic(_) => None,
        });
        Vec::from_iter(names)
    };
    assert_eq!(names("contracted"), ["MUL_F", "ADD_F"]);
    assert_eq!(names("fma"), ["MAD_F"]);
}

#[test]
fn an_argument_can_be_read_at_a_computed_address() {
    let cases = [
        ("i8", 0x0d),
        ("i16", 0x0e0d),
        ("f32", 0x100f_0e0d),
        ("i64", 0x1413_1211_100f_0e0d),
    ];
    for (ty, expected) in cases {
        let text = format!(
            "kernel @k(%p: i32 pointer global, %at: i32, %table: i32 byval param size 16 align 8) {{
               %place = add i32 %table, %at
               %x = load {ty} %place [param]
               store %x, %p [global]
               ret
             }}"
        );
        let module = parse("k.dag", text);
        let arguments = ["u64[1]", "u32:8", "u64:7,0x14131211100f0e0d"];
        let launch = Launch::new(arguments.map(|it| it.parse().unwrap()).into());
        for compiler in COMPILERS.iter() {
            let outcome = run(compiler, &module, &module.functions[0], &launch).unwrap();
            assert_eq!(qwords(&outcome), [expected], "{ty}");
        }
    }
}
