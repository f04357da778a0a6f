//! Every file in `valid/` has a snapshot of its graphs, and every case in `errors.txt` one of its
//! messages. The same inputs are then damaged, to show that the reader never panics.

use std::path::Path;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_llvm_reader::{Options, Reading, read, read_each};
use dagsel_runtime::ir::{Module, Op, Type, verify_module};
use dagsel_runtime::text;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn valid_files() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/valid");
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let named = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name, std::fs::read_to_string(path).unwrap())
    };
    let mut files: Vec<_> = paths.map(named).collect();
    files.sort();
    files
}

fn error_cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let cases = include_str!("errors.txt").split("; case: ").skip(1);
    cases.map(|case| case.split_once('\n').unwrap())
}

fn render(errors: &[Diagnostic], sources: &Sources) -> String {
    errors
        .iter()
        .map(|error| error.render(sources) + "\n")
        .collect()
}

/// The verified module, or the rendered errors.
fn read_text(text: &str) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("input.ll", text);
    let module = read(&sources, file).map_err(|errors| render(&errors, &sources))?;
    verify_module(&module).unwrap();
    Ok(module)
}

fn read_with(text: &str, options: Options) -> Reading {
    let mut sources = Sources::default();
    let file = sources.add("input.ll", text);
    read_each(&sources, file, options).unwrap()
}

#[test]
fn an_ill_typed_operation_on_constants_is_refused() {
    for operation in ["zext i32 5 to i8", "select i32 1, i8 2, i8 3"] {
        let text = format!("define i8 @f() {{\n  %x = {operation}\n  ret i8 %x\n}}\n");
        let error = read_text(&text).unwrap_err();
        assert!(error.contains("input.ll:2:"), "{error}");
    }
}

#[test]
fn a_function_may_follow_a_declaration_on_its_line() {
    let text = "declare void @a() declare void @b() define void @f() { call void @b() ret void }";
    assert_eq!(read_text(text).unwrap().functions.len(), 1);
}

#[test]
fn valid_files_give_their_graphs() {
    for (name, source) in valid_files() {
        let module = read_text(&source).unwrap_or_else(|errors| panic!("{name}: {errors}"));
        insta::assert_snapshot!(name, text::print(&module, &[]));
    }
}

#[test]
fn invalid_files_give_their_errors() {
    let report =
        |(title, source)| format!("=== {title}\n{}\n", read_text(source).expect_err(title));
    insta::assert_snapshot!(error_cases().map(report).collect::<String>());
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    for (name, source) in valid_files() {
        let variants = [
            format!("\u{feff}{source}"),
            source.replace('\n', "\r\n"),
            source.replace("  ", "\t"),
            source.trim_end().to_owned(),
        ];
        for variant in variants {
            assert_eq!(read_text(&variant), read_text(&source), "{name}");
        }
    }
}

#[test]
fn a_lone_carriage_return_ends_a_comment_and_a_line() {
    let module = read_text("; Note\rdeclare void @g()\rdefine void @f() {\rret void\r}\r");
    assert!(module.unwrap().function("f").is_some());
}

/// The sizes are those that LLVM 22 gives.
#[test]
fn types_are_padded_as_the_data_layout_says() {
    let cases = [
        ("", "{ i8, i64 }", 12),
        ("-i64:64", "{ i8, i64 }", 16),
        ("-i64:64", "{ i8, i128 }", 24),
        ("-i64:64", "{ i8, <1 x i128> }", 32),
        ("", "[2 x i24]", 8),
        ("", "<3 x i16>", 8),
        ("-v64:32", "{ i8, <2 x float> }", 12),
        ("-a:32", "{ i8, { i8 } }", 8),
        ("-p3:16:16", "<{ i8, ptr, ptr addrspace(3) }>", 11),
    ];
    for (layout, ty, size) in cases {
        let source = format!(
            "target datalayout = \"e{layout}\"\ndefine void @f() {{ alloca {ty} ret void }}"
        );
        assert_eq!(
            read_text(&source).unwrap().functions[0].slots[0].size,
            size,
            "{ty}"
        );
    }
}

#[test]
fn a_refused_function_takes_only_its_callers_with_it() {
    let reading = read_with(
        "define void @outer() { call void @middle() ret void }
         define void @middle() { call void @bad() ret void }
         define void @bad() { indirectbr ptr null, [] }
         @after = global i8 0
         define ptr @good() { ret ptr @after }",
        Options::default(),
    );
    let refused = reading
        .refused
        .iter()
        .map(|it| (&*it.name, it.diagnostic.message()));
    let cause = "`indirectbr` is not a supported instruction";
    assert!(refused.eq([("outer", cause), ("middle", cause), ("bad", cause)]));
    assert_eq!(reading.module.functions.len(), 1);
    assert!(reading.module.function("good").is_some());
    assert_eq!(reading.complete().unwrap_err().len(), 1);
}

#[test]
fn the_pointer_width_applies_only_where_the_file_is_silent() {
    let pointer = |header: &str| {
        let source = format!("{header}\ndefine ptr @f() {{ ret ptr null }}");
        let reading = read_with(
            &source,
            Options {
                pointer_width: 32,
                ..Options::default()
            },
        );
        reading.module.functions[0].signature.results[0]
    };
    assert_eq!(pointer(""), Type::I32);
    assert_eq!(pointer("target triple = \"spir64\""), Type::I64);
    assert_eq!(pointer("target datalayout = \"p:16:16\""), Type::I16);
}

#[test]
fn nodes_carry_their_lines_and_a_phi_gets_its_constant_from_the_predecessor() {
    let module = read_text(
        "; A comment.
         define i32 @f(i32 %x) {
           br label %next
         next:
           %y = phi i32 [ 7, %0 ]
           %z = mul i32 %x, %y
           ret i32 %z
         }",
    );
    let function = &module.unwrap().functions[0];
    let place = |node| {
        (
            function[node].op,
            function.block_of(node).0,
            function[node].line,
        )
    };
    let expected = [
        (Op::ARG, 0, 2),
        (Op::CONSTANT, 0, 5),
        (Op::BB, 0, 3),
        (Op::BR, 0, 3),
        (Op::PHI, 1, 5),
        (Op::MUL, 1, 6),
        (Op::RET, 1, 7),
    ];
    assert_eq!(function.nodes().map(place).collect::<Vec<_>>(), expected);
}

fn on_a_small_stack(source: String) -> Result<Module, String> {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread
        .spawn(move || read_text(&source))
        .unwrap()
        .join()
        .unwrap()
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_past_it() {
    let nested = |depth: usize| {
        let wrap = |open: &str, core: &str, close: &str| {
            format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
        };
        let sum = wrap("add (i32 1, i32 ", "1", ")");
        let named = |level| format!("%t{level} = type {{ %t{} }}\n", level + 1);
        let chain: String = (1..depth).map(named).collect();
        [
            format!(
                "define void @f({} %x) {{ ret void }}",
                wrap("[1 x ", "i8", "]")
            ),
            format!("define i32 @f() {{ ret i32 {sum} }}"),
            format!("@g = global i32 {sum}\ndefine ptr @f() {{ ret ptr @g }}"),
            format!("{chain}%t{depth} = type {{ i8 }}\ndefine void @f(%t1 %x) {{ ret void }}"),
        ]
    };
    for source in nested(32) {
        on_a_small_stack(source).unwrap();
    }
    for source in nested(33).into_iter().chain(nested(10_000)) {
        assert!(on_a_small_stack(source).unwrap_err().contains("32 deep"));
    }
}

#[test]
fn long_chains_of_blocks_values_and_globals_need_no_stack() {
    const LENGTH: usize = 10_000;
    let mut source = String::new();
    for index in 0..LENGTH {
        source += &format!("@g{index} = global ptr @g{}\n", (index + 1) % LENGTH);
    }
    source += "define ptr @f() {\n%p0 = freeze ptr @g0\n";
    for index in 1..LENGTH {
        let step = format!("%p{index} = getelementptr i8, ptr %p{}, i64 1", index - 1);
        source += &format!("br label %b{index}\nb{index}:\n{step}\n");
    }
    source += &format!("ret ptr %p{}\n}}", LENGTH - 1);
    let module = on_a_small_stack(source).unwrap();
    assert_eq!(module.globals.len(), LENGTH);
    assert_eq!(module.functions[0].block_count(), LENGTH);
}

/// Whatever is read passes the verifier, and whatever is not has an error with a place.
fn survives(source: &str) {
    let mut sources = Sources::default();
    let file = sources.add("input.ll", source);
    let errors = match read_each(&sources, file, Options::default()) {
        Ok(reading) => {
            verify_module(&reading.module).unwrap();
            reading.complete().err().unwrap_or_default()
        }
        Err(errors) => errors,
    };
    for error in errors {
        assert!(source.get(error.span().unwrap().range()).is_some());
    }
}

#[test]
fn a_file_may_stop_anywhere() {
    for (_, source) in valid_files() {
        let ends = source.char_indices().map(|(end, _)| end).step_by(5);
        ends.for_each(|end| survives(&source[..end]));
    }
}

/// Each input, cut into words and single other characters.
fn inputs_in_pieces() -> Vec<Vec<String>> {
    let valid = valid_files().into_iter().map(|(_, source)| source);
    let sources = valid.chain(error_cases().map(|(_, source)| source.to_owned()));
    let cut = |source: String| {
        let characters: Vec<char> = source.chars().collect();
        let is_word = |it: &char| it.is_alphanumeric() || "%@._-".contains(*it);
        characters
            .chunk_by(|a, b| is_word(a) && is_word(b))
            .map(String::from_iter)
            .collect()
    };
    sources.map(cut).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    /// Swapping a piece for one that starts alike, a type for a type or a name for a name, gets
    /// past the parser, and doing so everywhere gets past the check of each use's type.
    #[test]
    fn a_file_may_have_any_piece_replaced(
        mut pieces in select(inputs_in_pieces()),
        edits in prop::collection::vec(any::<(Index, Index, bool, bool)>(), 1..4),
    ) {
        for (place, other, is_alike, is_everywhere) in edits {
            let old = place.get(&pieces).clone();
            let fits = |piece: &&String| !is_alike || piece.chars().next() == old.chars().next();
            let new = (*other.get(&pieces.iter().filter(fits).collect::<Vec<_>>())).clone();
            let chosen = place.index(pieces.len());
            for (index, piece) in pieces.iter_mut().enumerate() {
                if index == chosen || is_everywhere && *piece == old {
                    piece.clone_from(&new);
                }
            }
        }
        survives(&pieces.concat());
    }
}
