//! Random kernels compute the same before and after the passes, and end in the promised form.

mod common;

use common::{all_passes, prepare, target};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, Op, OpClass, Space, Type, verify_module};
use dagsel_runtime::text;
use dagsel_verify::random::{Case, Options};
use dagsel_verify::simulate::{self, Argument, Launch};

fn check(seed: u64, options: &Options, description: &Description) -> Function {
    let case = Case::new(seed, options);
    assert_eq!(verify_module(&case.module), Ok(()), "seed {seed}");
    let prepared = prepare(&case.module, case.kernel(), description).unwrap();
    let [before, after] = [case.kernel(), &prepared]
        .map(|function| simulate::run(&case.module, function, &case.launch));
    let show =
        || text::print(&case.module, &[]) + &text::print_function(&prepared, &case.module, &[]);
    let before = before.unwrap_or_else(|error| panic!("{}seed {seed}: {error}", show()));
    let after = after.unwrap_or_else(|error| panic!("{}seed {seed}, after: {error}", show()));
    for (before, after) in before
        .buffers
        .iter()
        .flatten()
        .zip(after.buffers.iter().flatten())
    {
        let mut bytes = before.bytes.iter().zip(&after.bytes);
        let wrong = bytes.position(|(before, after)| before.is_none() || before != after);
        assert_eq!(
            wrong,
            None,
            "{}seed {seed}: this byte is poison or differs",
            show()
        );
    }
    prepared
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    let scale = std::env::var("DAGSEL_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    0..count * scale
}

fn assert_lowered(function: &Function, description: &Description) {
    for id in function.nodes() {
        let (node, operands) = (&function[id], function.operands(id));
        let data = if node.op == Op::STORE {
            function[operands[0]].ty
        } else {
            node.ty
        };
        let is_lowered = match node.op {
            Op::CALL | Op::SWITCH | Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => false,
            Op::PHI => description.is_legal(data) && !data.is_vector(),
            Op::LOAD | Op::STORE => {
                let (access, size) = (node.access(), u64::from(data.size_in_bytes()));
                let is_narrow_space = [Space::LOCAL, Space::PRIVATE].contains(&access.space);
                // The target has `unaligned-words` for the local space.
                let is_aligned = access.space == Space::LOCAL || access.align() >= size.min(4);
                (matches!(data, Type::I8 | Type::I16) || (description.is_legal(data) && size >= 4))
                    && is_aligned
                    && !(is_narrow_space && size > 4)
            }
            Op::ARG => true,
            Op::BUILD_VECTOR => description.is_legal(data),
            Op::EXTRACTELT => function.constant(operands[1]).is_some(),
            _ => !data.is_vector() && [0, 1, 8, 16, 32, 64].contains(&data.width()),
        };
        assert!(
            is_lowered,
            "{node:?} in\n{}",
            text::print_function(function, &Default::default(), &[])
        );
    }
}

#[test]
fn all_passes_together_keep_the_meaning() {
    let description = target(&all_passes());
    for seed in seeds(150) {
        assert_lowered(
            &check(seed, &Options::default(), &description),
            &description,
        );
    }
}

#[test]
fn each_pass_alone_and_each_left_out_keeps_the_meaning() {
    let types = ["i8", "i24", "i64", "i128", "f16", "f32", "f64"];
    let options = Options {
        types: types.into_iter().filter_map(Type::from_name).collect(),
        ..Options::default()
    };
    for pass in all_passes() {
        let others: Vec<_> = all_passes()
            .into_iter()
            .filter(|other| *other != pass)
            .collect();
        for seed in seeds(10) {
            check(seed, &options, &target(&[pass]));
            check(seed, &options, &target(&others));
        }
    }
}

#[test]
fn odd_widths_keep_their_meaning() {
    let description = target(&all_passes());
    let is_unsplit = |op: &Op| {
        (Op::MULHS..=Op::UREM).contains(op)
            || (Op::ROTL..=Op::FSHR).contains(op)
            || (Op::SADDSAT..=Op::USHLSAT).contains(op)
            || op.class() == OpClass::Overflow
            || *op == Op::ABS
    };
    for (types, excluded) in [
        (["i2", "i7", "i24", "i33", "i48", "f32"], Vec::new()),
        (
            ["i8", "i64", "i65", "i96", "i128", "i128"],
            Op::all_generic().filter(is_unsplit).collect(),
        ),
    ] {
        let types = types.into_iter().filter_map(Type::from_name).collect();
        let options = Options {
            types,
            excluded,
            callees: 0,
            size: 40,
            ..Options::default()
        };
        for seed in seeds(80) {
            assert_lowered(&check(seed, &options, &description), &description);
        }
    }
}

#[test]
fn printed_functions_parse_back() {
    for seed in seeds(40) {
        let printed = text::print(&Case::new(seed, &Options::default()).module, &[]);
        assert_eq!(
            text::print(&text::parse(&printed, &[]).unwrap(), &[]),
            printed
        );
    }
}

#[test]
fn a_bit_field_of_a_split_load_keeps_its_value() {
    let description = target(&all_passes());
    for seed in seeds(2000) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut width = random.choice([16, 24, 32, 56, 64, 72, 120, 128]).unwrap();
        let align = 1 << random.u32(..3);
        let mut body = format!("%x0 = load i{width} %p [global, align {align}]\n");
        let steps = random.usize(1..5);
        for step in 0..steps {
            let amount = random.u32(1..=width) - 1;
            let operation = match random
                .choice(["shl", "srl", "sra", "and", "trunc"])
                .unwrap()
            {
                "trunc" if amount > 1 => {
                    width = amount;
                    format!("trunc i{width} %x{step}")
                }
                "and" | "trunc" => {
                    format!("and i{width} %x{step}, {}", (1u64 << (amount % 64)) - 1)
                }
                shift => format!("{shift} i{width} %x{step}, {amount}"),
            };
            body += &format!("%x{} = {operation}\n", step + 1);
        }
        if width < 128 {
            body += &format!("%y = zext i128 %x{steps}\n");
        } else {
            body += &format!("%y = freeze i128 %x{steps}\n");
        }
        let source =
            format!("kernel @k(%p: i32 pointer global) {{\n{body}store %y, %p [global]\nret\n}}");
        let module = text::parse(&source, &[]).expect(&source);
        let launch = Launch::new(vec![Argument::words(&[(); 4].map(|()| random.u32(..)))]);
        let prepared = prepare(&module, &module.functions[0], &description).unwrap();
        let [before, after] = [&module.functions[0], &prepared].map(|function| {
            let outcome = simulate::run(&module, function, &launch).expect(&source);
            outcome.buffers[0].as_ref().unwrap().bytes.clone()
        });
        assert_eq!(before, after, "{source}");
    }
}
