//! Calls, jump tables and physical registers, on the RISC-V example.

use std::error::Error;
use std::sync::LazyLock;

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_runtime::description::{Description, RegisterId};
use dagsel_runtime::ir::{Extension, FunctionKind, Module, Op, OpClass, Space, Type};
use dagsel_runtime::layout::Place;
use dagsel_runtime::machine::{Opcode, Selected};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::table::Table;
use dagsel_runtime::text;
use dagsel_targets::{Compiled, Compiler};
use dagsel_verify::random::{Case, Options};
use dagsel_verify::simulate::{self, Launch, Outcome};

use crate::command::{DATA, error, json};
use crate::random::{first_difference, plain, scale, types};

static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (sources, path) = (&mut Sources::default(), "examples/riscv/riscv.td");
    let root = sources.add(path, std::fs::read_to_string(path).unwrap());
    let set = dagsel_matcher_gen::read(sources, root, &Default::default()).unwrap();
    encode(&set, Details::Keep).unwrap()
});

fn compiler(cpu: &str) -> Compiler<'static> {
    Compiler::new(Table::new(&TABLE).unwrap(), cpu).unwrap()
}

fn compile(compiler: &Compiler, module: &Module) -> Result<Vec<Compiled>, dagsel_passes::Error> {
    let (functions, scratch) = (module.functions.iter(), &mut Scratch::default());
    (functions.map(|it| compiler.compile(module, it, scratch))).collect()
}

/// Launches the last function.
fn run(
    (compiler, description): (&Compiler, &Description),
    (module, compiled): (&Module, &[Compiled]),
    launch: &Launch,
) -> Result<Outcome, simulate::Error> {
    let selected = Vec::from_iter(compiled.iter().map(|it| Selected {
        description,
        ..compiler.selected(it)
    }));
    let (entry, callees) = selected.split_last().unwrap();
    simulate::run_with_callees(module, *entry, callees, launch)
}

fn random_case(seed: u64, compiler: &Compiler) -> Case {
    let options = Options {
        size: 48,
        types: types(&["i8", "i16", "i24", "i64", "f32", "f64"]),
        lanes: Vec::new(),
        spaces: vec![Space::GLOBAL, Space::PRIVATE, Space::CONSTANT],
        callees: 3,
        has_indirect_calls: seed.is_multiple_of(3),
        parameters: 14,
        results: 1,
        pointer: Type::int(compiler.pointer_width().unwrap()).unwrap(),
        ..plain()
    };
    let mut case = Case::new(seed, &options);
    for function in &mut case.module.functions {
        let signature = function.signature_mut();
        signature.kind = FunctionKind::Plain;
        // A direct call takes the extensions from its callee.
        let ops = [Op::SEXT, Op::ZEXT, Op::ANYEXT].into_iter().cycle();
        for (parameter, op) in signature.parameters.iter_mut().zip(ops) {
            let from = parameter.parts[0].ty;
            let is_wanted = |it: &Extension| it.fits(from) && !options.has_indirect_calls;
            parameter.extension = Some(Extension { op, from }).filter(is_wanted);
        }
    }
    case
}

#[test]
fn random_programs_keep_their_meaning() {
    let compilers = ["rv32i", "rv32im", "rv32imf_zbb", "rv64imafd"].map(compiler);
    let mut all = Vec::new();
    for (seed, compiler) in (0..40 * scale()).zip(compilers.iter().cycle()) {
        let case = random_case(seed, compiler);
        let Case { module, launch } = &case;
        let mut compare = || -> Result<(), Box<dyn Error>> {
            let expected = simulate::run(module, case.kernel(), launch)?;
            let compiled = compile(compiler, module)?;
            let actual = run(
                (compiler, &compiler.description),
                (module, &compiled),
                launch,
            )?;
            all.extend(compiled);
            match first_difference(&expected, &actual) {
                Some((buffer, byte)) => {
                    Err(format!("byte {byte} of buffer {buffer} differs").into())
                }
                None => Ok(()),
            }
        };
        if let Err(fault) = compare() {
            let cpu = &compiler.processor().name;
            panic!("{}seed {seed} on {cpu}: {fault}", text::print(module, &[]));
        }
    }
    let calls = Vec::from_iter(all.iter().flat_map(|it| &it.layout.calls));
    let is_bulk = |op: Op| op.class() == OpClass::Bulk;
    assert!(calls.iter().any(|it| it.callee.is_none()));
    assert!(calls.iter().any(|it| it.arguments.stack_size > 0));
    assert!(calls.iter().any(|it| it.library.is_some_and(is_bulk)));
    assert!(
        calls
            .iter()
            .any(|it| it.library.is_some_and(|op| !is_bulk(op)))
    );
    let mut instructions = all.iter().flat_map(|it| it.code.instructions());
    assert!(instructions.any(|it| it.opcode == Opcode::Generic(Op::BR_TABLE)));
}

/// The result of a call of `@negate` with -5, or its error, after `tamper` has damaged the code.
fn tampered(tamper: impl FnOnce(&mut Description, &mut [Compiled])) -> String {
    let source = "
        function @negate(%x: i8 signext) -> i8 signext {
          %y = sub i8 0, %x
          ret %y
        }
        function @f(%x: i8) -> i8 {
          %y = call i8 @negate %x
          %z = sub i8 0, %y
          ret %z
        }";
    let (module, compiler) = (text::parse(source, &[]).unwrap(), compiler("rv32im"));
    let mut compiled = compile(&compiler, &module).unwrap();
    let mut description = Description::clone(&compiler.description);
    tamper(&mut description, &mut compiled);
    let launch = Launch::new(vec!["i8:-5".parse().unwrap()]);
    match run((&compiler, &description), (&module, &compiled), &launch) {
        Ok(outcome) => outcome.results[0].to_string(),
        Err(error) => error.message,
    }
}

fn register(description: &Description, name: &str) -> RegisterId {
    let mut registers = description.registers.iter();
    RegisterId::new(registers.position(|it| it.name == name).unwrap())
}

#[test]
fn a_broken_convention_is_a_fault() {
    assert_eq!(tampered(|_, _| ()), "i8 0xfb");
    let undefined = "read of the undefined register X10_32";
    let other = |description: &Description| Place::Register(register(description, "X11_32"));
    let not_passed = tampered(|description, compiled| {
        compiled[1].layout.calls[0].arguments.locations[0].place = other(description)
    });
    assert_eq!(not_passed, undefined);
    // The argument that X10 has held does not survive the call.
    let not_returned = tampered(|description, compiled| {
        compiled[1].layout.calls[0].results.locations[0].place = other(description)
    });
    assert_eq!(not_returned, undefined);
    let not_extended = tampered(|_, compiled| {
        compiled[1].layout.results.as_mut().unwrap().locations[0].extension = Op::ZEXT
    });
    assert_eq!(
        not_extended,
        "result 1 is a `zeroext` i8, but its place holds i32 0xfffffffb"
    );
}

#[test]
fn an_instruction_clobbers_what_overlaps_its_defs() {
    let clobbered = tampered(|description, _| {
        let (whole, part) = (
            register(description, "X10_64"),
            register(description, "X10_32"),
        );
        let mut overlapping = description[whole].clone();
        overlapping.parts.push(part);
        description.registers.replace(whole.index(), overlapping);
        let index = description
            .instructions
            .iter()
            .position(|it| it.name == "ADJCALLSTACKUP32");
        let mut instruction = description.instructions[index.unwrap()].clone();
        instruction.constraints.defs.push(whole);
        description
            .instructions
            .replace(index.unwrap(), instruction);
    });
    assert_eq!(clobbered, "read of the undefined register X10_32");
}

#[test]
fn a_run_selects_the_callees_and_says_what_is_missing() {
    let table = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&table, &*TABLE).unwrap();
    let command = format!("run {DATA}/calls.ll --patterns {}", table.path().display());
    let cases = [
        ("factorial", "i32:10", "3628800"),
        ("through_pointer", "i32:1", "120"),
        ("through_pointer", "i32:0", "10"),
        ("factorial", "i32:5000", "calls nest more than 1024 deep"),
        (
            "through_pointer",
            "i32:2",
            "call of 0x0, which is not the address of a function",
        ),
        ("through_pointer", "i32:3", "`elsewhere` has no body"),
        ("calls_elsewhere", "i32:0", "`elsewhere` has no body"),
        (
            "reads_elsewhere",
            "i32:0",
            "cannot read `@errno`, which is defined in another module",
        ),
        (
            "writes_constant",
            "i32:0",
            "write to `@functions`, which is read-only",
        ),
    ];
    let batch = cases
        .map(|(kernel, argument, _)| serde_json::json!({"kernel": kernel, "args": [argument]}));
    for cpu in ["generic", "rv32i"] {
        let command = format!("{command} --cpu {cpu} --batch -");
        let replies = json(
            &Vec::from_iter(command.split(' ')),
            &serde_json::to_string(&batch).unwrap(),
        );
        for (index, (kernel, _, expected)) in cases.into_iter().enumerate() {
            let (result, error) = (
                replies[index]["result"].to_string(),
                &replies[index]["error"],
            );
            let found = error
                .as_str()
                .map_or(&*result, |it| it.split(": ").next().unwrap());
            assert_eq!(found, expected, "{kernel} on {cpu}");
        }
    }
    let refusal = error(
        &format!("{command} --cpu rv32i --kernel calls_unselectable"),
        "",
    );
    assert!(refusal.contains("in `@unselectable`"), "{refusal}");
}
