//! What each pass makes of the file in `data/` that has its name, and what the passes refuse.

mod common;

use std::fmt::Write;

use common::{all_passes, prepare, target};
use dagsel_passes::{Error, Pass, Settings};
use dagsel_runtime::description::{Description, Operation, PassSetting};
use dagsel_runtime::ir::{Effects, Function, Op};
use dagsel_runtime::text;

fn with_kill(mut description: Description) -> Description {
    description.operations.push(Operation {
        name: "kill".into(),
        symbol: Some("gpu.kill".into()),
        effects: Effects::Ordered,
        operand_count: 1,
        semantics: None,
    });
    description
}

/// The last function of `source`, after all passes.
fn prepare_last(source: &str) -> Result<Function, Error> {
    let module = text::parse(source, &[]).unwrap();
    prepare(
        &module,
        module.functions.last().unwrap(),
        &with_kill(target(&all_passes())),
    )
}

#[test]
fn each_pass_matches_its_snapshot() {
    for &(pass, name) in Pass::NAMED.iter().take(all_passes().len()) {
        let path = format!("{}/tests/data/{name}.dag", env!("CARGO_MANIFEST_DIR"));
        let module = text::parse(&std::fs::read_to_string(path).unwrap(), &[]).unwrap();
        let description = with_kill(target(&[pass]));
        let prepared = module.functions.iter().map(|function| {
            let prepared = prepare(&module, function, &description).unwrap();
            text::print_function(&prepared, &module, &description.operations)
        });
        let printed = prepared.collect::<Vec<_>>().join("\n");
        insta::assert_snapshot!(name, printed);
    }
}

/// `@f0`, then functions that each call the one before `calls` times.
fn call_chain(length: usize, calls: usize) -> String {
    let mut source = String::from("function @f0() {\nbarrier\nret\n}\n");
    for number in 1..=length {
        let body = format!("call @f{}\n", number - 1).repeat(calls);
        writeln!(source, "function @f{number}() {{\n{body}ret\n}}").unwrap();
    }
    source
}

#[test]
fn calls_that_cannot_be_inlined_are_refused_at_their_line() {
    let refusal = |source: &str| prepare_last(source).unwrap_err().to_string();
    insta::assert_snapshot!(
        refusal("function @a() {\ncall @b\nret\n}\nfunction @b() {\ncall @a\nret\n}"),
        @"in `@a`, line 2: cannot inline `@b`: it is recursive"
    );
    insta::assert_snapshot!(
        refusal("kernel @k() {\ncall @printf\nret\n}"),
        @"in `@k`, line 2: cannot inline `@printf`: the input does not define it, and the target has no such operation"
    );
    insta::assert_snapshot!(
        refusal("pixel @p() {\ncall @gpu.kill 1, 2\nret\n}"),
        @"in `@p`, line 2: the call passes 2 operands, but this target's `@gpu.kill` takes 1"
    );
}

#[test]
fn inlining_stops_at_its_limit() {
    let module = text::parse(&call_chain(60, 2), &[]).unwrap();
    let passes = vec![PassSetting {
        name: "inline".into(),
        arguments: vec![1000],
    }];
    let description = Description {
        passes,
        ..Description::default()
    };
    let error = prepare(&module, &module.functions[60], &description).unwrap_err();
    assert!(
        error
            .message
            .ends_with("`@f60` would grow by more than 1000 nodes"),
        "{error}"
    );
}

#[test]
fn wrong_pass_records_are_refused() {
    let refusal = |(name, arguments): (&str, &[i64])| {
        let passes = vec![PassSetting {
            name: name.into(),
            arguments: arguments.into(),
        }];
        let description = Description {
            passes,
            ..Description::default()
        };
        format!("{}\n", Settings::new(description).unwrap_err())
    };
    let records: [(&str, &[i64]); 5] = [
        ("unroll", &[]),
        ("inline", &[-1]),
        ("scalarize", &[4]),
        ("split-accesses", &[0]),
        ("split-accesses", &[99, 16]),
    ];
    let refusals = records.map(refusal).concat();
    insta::assert_snapshot!(refusals);
}

#[test]
fn deep_inputs_need_no_deep_stack() {
    const DEPTH: usize = 10_000;
    let mut nested = String::from("function @f(%c: i1, %v0: v2i8) -> v2i8 {\nbr b1\n");
    let mut inputs = Vec::new();
    for level in 1..DEPTH {
        let (above, below) = (level - 1, level + 1);
        writeln!(
            nested,
            "b{level}:\n%v{level} = add v2i8 %v{above}, 1\nbrcond %c, b{below}, b{DEPTH}"
        )
        .unwrap();
        inputs.push(format!("[b{level}: %v{level}]"));
    }
    writeln!(
        nested,
        "b{DEPTH}:\n%r = phi v2i8 {}\nret %r\n}}",
        inputs.join(", ")
    )
    .unwrap();

    let check = move || {
        assert_eq!(prepare_last(&nested).unwrap().block_count(), 1);
        let inlined = prepare_last(&call_chain(DEPTH, 1)).unwrap();
        let ops: Vec<_> = inlined.nodes().map(|node| inlined[node].op).collect();
        assert_eq!(ops, [Op::BARRIER, Op::RET]);
    };
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(check);
    thread.unwrap().join().unwrap();
}

#[test]
fn a_loop_with_two_entries_survives() {
    let source = "function @f(%c: i1, %x: i64) -> i64 {
        entry:
          brcond %c, a, b
        a:
          %p = phi i64 [entry: %x], [b: %q]
          %r = add i64 %p, 1
          %done = seteq i1 %r, 9
          brcond %done, exit, b
        b:
          %q = phi i64 [entry: 0], [a: %r]
          br a
        exit:
          ret %r
        }";
    let (module, mut passes) = (text::parse(source, &[]).unwrap(), all_passes());
    passes.retain(|pass| *pass != Pass::Structurize);
    let prepared = prepare(&module, &module.functions[0], &target(&passes)).unwrap();
    assert_eq!(
        prepared
            .nodes()
            .filter(|node| prepared[*node].op == Op::PHI)
            .count(),
        4
    );
}
