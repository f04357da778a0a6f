//! The vISA printer and its verifier. `cargo xtask conformance visa` asks Intel's finalizer.

use std::fmt::Write;

use dagsel_matcher_gen::Options;
use dagsel_matcher_gen::build::generate;
use dagsel_runtime::ir::Module;
use dagsel_runtime::table::Table;
use dagsel_targets::{Compiler, Format};

use crate::{COMPILERS, PROCESSORS, compile, parse, read};

/// The text, or else the error.
fn visa(compiler: &Compiler, module: &Module, name: &str) -> String {
    let function = module.function(name).unwrap();
    let compiled = compile(compiler, module, function);
    let printed = compiled.and_then(|it| compiler.emit(Format::Visa, module, &[it]));
    printed.unwrap_or_else(|error| format!("error: {}\n", error.message))
}

fn shipped(file: &str, name: &str, cpu: &str, simd: u32) -> String {
    let mut module = read(file);
    for function in &mut module.functions {
        function.signature_mut().simd = Some(simd);
    }
    let index = PROCESSORS.iter().position(|it| *it == cpu).unwrap();
    visa(&COMPILERS[index], &module, name)
}

#[test]
fn a_kernel_declares_its_variables_and_its_payload() {
    insta::assert_snapshot!(shipped("control.dag", "uniform_under_a_mask", "skl", 16));
}

/// The finalizer gives such a message the lengths of one with sixteen lanes.
#[test]
fn a_load_of_one_lane_has_room_for_sixteen() {
    let text = shipped("memory.dag", "uniform_loads", "dg2", 16);
    let loads = text.split("lsc_load.ugm (M1_NM, 1) ").skip(1);
    let has_room = |load: &str| {
        let (result, address) = (load.split(':').next(), load.split(['[', '+']).nth(1));
        [(result, "ud"), (address, "uq")].map(|(name, ty)| {
            text.contains(&format!(
                "{} v_type=G type={ty} num_elts=16 ",
                name.unwrap()
            ))
        })
    };
    assert_eq!(Vec::from_iter(loads.map(has_room)), [[true; 2]; 2]);
}

#[test]
fn statements_cover_all_lanes() {
    let mut out = String::new();
    for (file, name, cpu, simd) in [
        ("control.dag", "while", "skl", 32),
        ("integer.dag", "byte_and_word_regions", "skl", 8),
        ("long.dag", "long_add", "pvc", 32),
        ("memory.dag", "four_dwords", "tgllp", 32),
        ("memory.dag", "four_dwords", "dg2", 8),
        ("memory.dag", "private_memory", "dg2", 16),
        ("memory.dag", "indexed_argument", "skl", 32),
        ("lanes.dag", "reductions", "skl", 8),
        ("lanes.dag", "shuffle", "dg2", 32),
        ("lanes.dag", "gradients", "dg2", 16),
        ("lanes.dag", "block_copy", "skl", 16),
        ("lanes.dag", "block_copy", "pvc", 32),
        ("lanes.dag", "matrix_row", "dg2", 8),
        ("lanes.dag", "matrix_row", "pvc", 16),
        ("lanes.dag", "broadcast", "hsw", 16),
        ("lanes.dag", "broadcast", "pvc", 8),
    ] {
        let text = shipped(file, name, cpu, simd);
        let body = text.rsplit("0x4c0:ud\n").next().unwrap();
        write!(out, "@{name} on {cpu} at SIMD{simd}\n{body}").unwrap();
    }
    insta::assert_snapshot!(out);
}

#[test]
fn what_the_finalizer_would_take_in_silence_is_refused() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/intel/ill-formed.td");
    let table = generate(path, &Options::default()).unwrap().table;
    let compiler = Compiler::new(Table::new(&table).unwrap(), "icllp").unwrap();
    let instructions = compiler.description.instructions.iter();
    let count = instructions.filter(|it| it.name.starts_with("ILL")).count();
    let mut out = String::new();
    for number in 1..=count {
        let text = format!("function @f(%a: i32) -> i32 {{\n%r = xor i32 %a, {number}\nret %r\n}}");
        let printed = visa(&compiler, &parse("f.dag", text), "f");
        assert!(printed.starts_with("error: "), "{printed}");
        out += &printed;
    }
    insta::assert_snapshot!(out);
}

#[test]
fn a_format_that_is_no_template_is_refused() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/intel/ill-formed.td");
    let options = Options {
        defines: vec!["UNCLOSED".into()],
        ..Options::default()
    };
    let error = generate(path, &options).err().unwrap().to_string();
    assert!(
        error.contains("`ILL20`, `{a:ud` is never closed"),
        "{error}"
    );
}

#[test]
fn each_generation_gets_its_own_messages() {
    let words = [
        "svm_",
        "lsc_",
        "atomic",
        "fence",
        "barrier",
        "sample_",
        "sampler_",
        "// sampler",
        ":ub",
        "load_",
        "error",
    ];
    let mut out = String::new();
    for function in read("messages.ll").functions {
        for cpu in &PROCESSORS[2..] {
            let name = &function.signature.name;
            let text = shipped("messages.ll", name, cpu, 16);
            let lines = text
                .lines()
                .filter(|it| !it.starts_with('.') && words.iter().any(|word| it.contains(word)));
            // All but the operands, which the other tests show.
            let heads = lines.map(|it| match it.ends_with(":ub") {
                true => it.rsplit(' ').next().unwrap(),
                false => it.trim().split_inclusive(')').next().unwrap(),
            });
            writeln!(
                out,
                "@{name} on {cpu}: {}",
                Vec::from_iter(heads).join("; ")
            )
            .unwrap();
        }
    }
    insta::assert_snapshot!(out);
}

/// vISA numbers them with a byte.
#[test]
fn all_messages_share_one_surface_and_one_sampler() {
    let text = shipped("messages.ll", "literal_samplers", "tgllp", 16);
    assert_eq!(
        ["v_type=T", "v_type=S"].map(|it| text.matches(it).count()),
        [1, 1]
    );
}
