//! Seeded random kernels leave the same buffers before and after selection, and once R600's MIR is
//! printed and read back.

use std::error::Error;
use std::iter::zip;
use std::slice;

use dagsel_runtime::ir::{Op, OpClass, Space, Type};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::{Compiler, Format};
use dagsel_verify::random::{Case, Options};
use dagsel_verify::simulate::{self, Outcome};

/// One of each set of features.
const INTEL: [&str; 6] = ["hsw", "skl", "icllp", "tgllp", "dg2", "pvc"];

/// What the number of seeds is multiplied by.
pub fn scale() -> u64 {
    std::env::var("DAGSEL_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Alternates between the processors.
fn check_on(processors: &[&str], seeds: u64, options: &Options) {
    let compiler = |cpu: &&str| Compiler::shipped(cpu).unwrap();
    let compilers: Vec<_> = processors.iter().map(compiler).collect();
    for (seed, compiler) in (0..seeds * scale()).zip(compilers.iter().cycle()) {
        let case = Case::new(seed, options);
        if let Err(fault) = compare(&case, compiler) {
            panic!("{}seed {seed}: {fault}", text::print(&case.module, &[]));
        }
    }
}

fn check(seeds: u64, options: &Options) {
    check_on(&["cypress", "cayman"], seeds, options);
    check_on(&INTEL, seeds, options);
    check_with_long_pointers(seeds, options);
}

fn check_with_long_pointers(seeds: u64, options: &Options) {
    let mut options = Options {
        pointer: Type::I64,
        ..options.clone()
    };
    check_on(&["sm_75", "sm_80", "sm_90", "sm_100"], seeds, &options);
    // Its pointers to private memory are short. The `stress` suite has those.
    options.spaces.retain(|it| *it != Space::PRIVATE);
    check_on(&["gfx942", "gfx950", "gfx1100", "gfx1201"], seeds, &options);
}

fn compare(case: &Case, compiler: &Compiler) -> Result<(), Box<dyn Error>> {
    let (module, description) = (&case.module, &compiler.description);
    let expected = simulate::run(module, case.kernel(), &case.launch)?;
    let compile = |function| compiler.compile(module, function, &mut Scratch::default());
    let compiled = compile(case.kernel())?;
    let needed = compiler.needed_for(module, slice::from_ref(&case.kernel().signature.name));
    let callees = zip(&module.functions, needed)
        .filter(|(it, is_needed)| *is_needed && !it.signature.is_kernel());
    let callees = callees
        .map(|it| compile(it.0))
        .collect::<Result<Vec<_>, _>>()?;
    let callees = Vec::from_iter(callees.iter().map(|it| compiler.selected(it)));
    let mut stages = vec![("selected", compiled)];
    if description.target == "r600" {
        let mir = compiler.emit(Format::Mir, module, &[stages[0].1.clone()])?;
        let reread = dagsel_r600_mir::read_function(compiler, module, case.kernel(), &mir)?;
        stages.push(("printed", reread));
    }
    for (stage, compiled) in stages {
        let selected = compiler.selected(&compiled);
        let actual = simulate::run_with_callees(module, selected, &callees, &case.launch)?;
        if let Some((buffer, byte)) = first_difference(&expected, &actual) {
            return Err(format!("once {stage}, byte {byte} of buffer {buffer} differs").into());
        }
    }
    Ok(())
}

pub fn first_difference(a: &Outcome, b: &Outcome) -> Option<(usize, usize)> {
    let [a, b] = [a, b].map(|outcome| outcome.buffers.iter().flatten());
    zip(a, b).enumerate().find_map(|(buffer, (a, b))| {
        let byte = zip(&a.bytes, &b.bytes).position(|(a, b)| a != b)?;
        Some((buffer, byte))
    })
}

/// R600 gets no old value back from global memory, and has registers for three private regions.
pub fn plain() -> Options {
    let is_atomic = |op: &Op| op.class() == OpClass::Atomic;
    Options {
        excluded: Op::all_generic().filter(is_atomic).collect(),
        callees: 0,
        ..Options::default()
    }
}

pub fn types(names: &[&str]) -> Vec<Type> {
    let types = names.iter().map(|name| Type::from_name(name).unwrap());
    types.collect()
}

#[test]
fn opencl_types_in_every_space() {
    check(18, &plain());
}

#[test]
fn long_runs_of_words() {
    let options = Options {
        size: 80,
        types: Vec::new(),
        lanes: Vec::new(),
        spaces: vec![Space::GLOBAL],
        depth: 0,
        ..plain()
    };
    check(48, &options);
}

#[test]
fn halves_odd_widths_and_long_vectors() {
    let options = Options {
        types: types(&["i3", "i8", "i24", "i33", "i48", "f16", "f32"]),
        lanes: vec![2, 3, 16],
        size: 16,
        ..plain()
    };
    check(12, &options);
}

#[test]
fn integers_of_128_bits() {
    let options = Options {
        types: types(&["i64", "i100", "i128", "f32"]),
        lanes: Vec::new(),
        size: 12,
        ..plain()
    };
    check(24, &options);
}

#[test]
fn calls_and_local_atomics() {
    let options = Options {
        spaces: vec![Space::LOCAL],
        lanes: vec![2],
        ..Options::default()
    };
    check(18, &options);
}

#[test]
fn doubles_and_atomics_on_intel() {
    let options = Options {
        types: types(&["i16", "i64", "f32", "f64"]),
        excluded: vec![Op::FREM],
        lanes: vec![2],
        ..Options::default()
    };
    check_on(&["skl", "pvc"], 30, &options);
}

#[test]
fn every_float_and_its_pairs_on_nvidia_and_amd() {
    let options = Options {
        types: types(&["i16", "i64", "f16", "bf16", "f32", "f64"]),
        lanes: vec![2, 2, 4],
        ..Options::default()
    };
    check_with_long_pointers(48, &options);
}
