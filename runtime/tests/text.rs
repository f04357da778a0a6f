//! The `.dag` text form, and the verifier behind it.

use dagsel_runtime::description::Operation;
use dagsel_runtime::ir::{Builder, Effects, Op, Signature, Type, verify};
use dagsel_runtime::text::{parse, print};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TOUR: &str = include_str!("data/tour.dag");

fn reprint(source: &str) -> String {
    print(&parse(source, &[]).unwrap(), &[])
}

/// Each input, with the error that it gets.
fn errors(sources: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let report = |(label, source): (&str, String)| {
        format!("{label}\n    {}\n", parse(&source, &[]).expect_err(label))
    };
    sources.into_iter().map(report).collect()
}

/// A `|` in a body starts a new line.
fn body_errors(bodies: &[&'static str]) -> String {
    let header = "function @f(%i: i32, %f: f32, %c: i1, %v: v2i32) {";
    let source = |body: &str| format!("{header}\n{}\nret\n}}", body.replace(" | ", "\n"));
    errors(bodies.iter().map(|body| (*body, source(body))))
}

#[test]
fn every_construct_prints_as_it_was_read() {
    assert_eq!(reprint(TOUR), TOUR);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let untidy = TOUR
        .replace("dag 1", "; no header")
        .replace("  ", "\t")
        .replace('\n', " ; note\r\n");
    assert_eq!(reprint(&format!("\u{feff}{}", untidy.trim_end())), TOUR);
}

#[test]
fn declared_operations_go_by_name() {
    let declared = [Operation {
        name: "kill".into(),
        symbol: None,
        effects: Effects::Ordered,
        operand_count: 1,
        semantics: None,
    }];
    let source = "dag 1\n\npixel @p() {\n  kill f32 1.0\n  kill f32 1.0\n  ret\n}\n";
    assert_eq!(print(&parse(source, &declared).unwrap(), &declared), source);
}

#[test]
fn syntax_errors_have_a_place() {
    let files = [
        "dag 2",
        "fn @f() {",
        "function @f(%a i32) {",
        "function @\"f() {",
        "global @g global size 4 align 3",
        "global @g global size 1\ndata 0102",
        "global @g global size 4\ndata 123",
        "function @f() {\nret",
        "function @f() {\n}",
        "function @f() {\nret\n}\nfunction @f() {\nret\n}",
    ];
    let bodies = body_errors(&[
        "%x = plus i32 %i, 1",
        "%x = add %i, 1",
        "%x = add i32 %i, %y",
        "%x = add i8 300, 1",
        "%x = add i32 %i, 1.5",
        "%i = add i32 %i, 1",
        "%x = load i32 %i",
        "%x = load i32 %i [heap]",
        "%x = global_address i32 @nowhere",
        "br away | here:",
        "ret",
        "%x = add i32 %i ? 1",
    ]);
    insta::assert_snapshot!(errors(files.map(|file| (file, file.into()))) + &bodies);
}

#[test]
fn the_verifier_says_why() {
    let report = body_errors(&[
        "%x = fadd f32 %f, %i",
        "%x = fadd i32 %i, %i",
        "%x = add i32 %i",
        "%x = add i32 i8 1, 2",
        "%x = select i32 %i, %i, 0",
        "%x = setlt i1 %f, 1.0",
        "%x = seteq i1 %v, %v",
        "%x = zext i16 %i",
        "%x = trunc i8 %v",
        "%x = low_half i8 %i",
        "%x = bitconvert i32 %v",
        "%x = build_vector v3i32 %i, %i",
        "%x = extractelt f32 %v, 0",
        "%x = result i1 #1 %i",
        "%x = arg i32 #9",
        "%x = frame_address i32 #0",
        "%x = local_id i32 3",
        "%x = load i32 %f [global]",
        "%x = zextloadi16 i16 %i [global]",
        "store %i, %i [constant]",
        "%x = atomic_load_fadd i32 %i, 1 [local]",
        "call @f %i",
        "%x = call i32 @f %i, %f, %c, %v",
        "ret %i | b:",
        "brcond %i, b, b | b:",
        "brcond %c, b, %i | b:",
        "switch %i, b, 1, b, 1, b | b:",
        "a: | br a | b:",
        "br b | b: | %x = add i32 %i, 1 | %y = phi i32 [b: 0]",
        "a: | brcond %c, b, c | b: | br c | c: | %x = phi i32 [a: 0]",
        "a: | br b | b: | %x = phi i32 [a: %f]",
        "a: | brcond %c, b, c | b: | %x = add i32 %i, 1 | br c | c: | %y = add i32 %x, 1",
        "a: | brcond %c, b, c | b: | %x = add i32 %i, 1 | br c | c: | %y = phi i32 [a: %x], [b: %x]",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn a_parameter_holds_its_parts() {
    let parameters = [
        "i64 size 1",
        "{0: i32, 100: i32} size 4",
        "{4294967295: i32}",
        "f32 pointer global",
        "{} pointer global",
        "{0: i32, 4: i32} byval private size 8",
    ];
    let source =
        |parameter| format!("kernel @k(i32 byval private size 1, {parameter}) {{\nret\n}}");
    insta::assert_snapshot!(errors(parameters.map(|it| (it, source(it)))));
}

#[test]
fn the_verifier_catches_what_only_a_builder_can_make() {
    let fault = |build: fn(&mut Builder)| {
        let mut builder = Builder::new(Signature::default());
        let entry = builder.new_block();
        builder.start_block(entry);
        build(&mut builder);
        verify(&builder.finish()).unwrap_err().message
    };
    assert_eq!(fault(|_| ()), "block 0 is empty, but needs a terminator");
    let unterminated = fault(|builder| _ = builder.node(Op::BARRIER, Type::VOID, &[]));
    assert_eq!(
        unterminated,
        "the block ends with `barrier`, not with a terminator"
    );
    let dangling = fault(|builder| {
        let label = builder.new_block();
        let target = builder.target(label);
        builder.node(Op::BR, Type::VOID, &[target]);
    });
    assert_eq!(dangling, "a branch names a block that was never started");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_prints_stably(to: prop::sample::Index, from: prop::sample::Index) {
        let mut words: Vec<_> = TOUR.split_inclusive([' ', '\n']).collect();
        let place = to.index(words.len());
        words[place] = *from.get(&words);
        match parse(&words.concat(), &[]) {
            Ok(module) => prop_assert_eq!(reprint(&print(&module, &[])), print(&module, &[])),
            Err(error) => prop_assert!(error.line > 0 && error.column > 0),
        }
    }
}
