//! Runaway programs end in an error at their place, and those just within the limits are read.

use std::fmt::Write;

use dagsel_tablegen::{Loader, limits};

use crate::Evaluation;

/// Checks the message, and the text that the error's place starts with.
#[track_caller]
fn check(evaluation: Evaluation, message: &str, at: &str) {
    let error = &evaluation.errors()[0];
    let span = error.span().unwrap();
    let rest = &evaluation.sources.text(span.file)[span.start as usize..];
    assert_eq!(
        (error.message(), &rest[..at.len().min(rest.len())]),
        (message, at)
    );
    assert!(evaluation.render(evaluation.errors()).len() < 5000);
}

#[track_caller]
fn refuses(text: &str, message: &str, at: &str) {
    check(Evaluation::of(text), message, at);
}

/// `step` for each number from 1 to `count`, with `@` for the number and `^` for the one before.
fn chain(first: &str, step: &str, count: usize) -> String {
    (1..=count).fold(first.to_owned(), |mut text, index| {
        let step = step.replace('@', &index.to_string());
        _ = writeln!(text, "{}", step.replace('^', &(index - 1).to_string()));
        text
    })
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

/// Gives each file's text from its name.
struct Files(fn(&str) -> String);

impl Loader for Files {
    fn load(&mut self, name: &str, _: Option<&str>) -> Result<Option<(String, String)>, String> {
        Ok(Some((name.to_owned(), self.0(name))))
    }
}

fn including(files: fn(&str) -> String) -> Evaluation {
    Evaluation::with(r#"include "a""#, &mut Files(files), &[])
}

#[test]
fn includes() {
    let cycle = including(|name| format!(r#"include "{}""#, if name == "a" { "b" } else { "a" }));
    assert!(cycle.render(cycle.errors()).contains("a -> b -> a"));
    check(cycle, "`a` includes itself", r#"include "a""#);

    let endless = including(|name| format!(r#"include "{name}a""#));
    check(endless, "includes nest more than 100 deep", "include");

    let doubling = including(|name| {
        format!(r#"include "{name}a" "#).repeat(if name.len() < 40 { 2 } else { 0 })
    });
    check(doubling, "more than 100000 files are included", "include");
}

#[test]
fn class_recursion() {
    let class = "class C<int n> { int X = !if(n, C<!sub(n, 1)>.X, 7); }";
    let deepest = Evaluation::of(&format!("{class} def A : C<{}>;", limits::CLASS_RECURSION));
    assert_eq!(
        deepest
            .records()
            .def("A")
            .unwrap()
            .field("X")
            .unwrap()
            .as_int(),
        Some(7)
    );
    let endless = format!("{class} def A : C<-1>;");
    refuses(&endless, "class `C` recurses more than 1000 deep", "C<!sub");
}

#[test]
fn loops() {
    let too_long = "4000000001 elements are over the limit of 1048576";
    refuses("foreach i = 0...4000000000 in def A # i;", too_long, "0...");
    refuses(
        "foreach i = !range(4000000001) in def A # i;",
        too_long,
        "!range",
    );
    refuses(
        "defvar l = !listsplat(0, 4000000001);",
        too_long,
        "!listsplat",
    );
    refuses(
        "foreach i = 1...2000 in foreach j = 1...2000 in foreach k = 1...2000 in def;",
        "8000000000 iterations of nested loops are over the limit of 16777216",
        "foreach k",
    );
}

#[test]
fn nesting_in_the_text() {
    let dag = |depth| format!("def op; defvar d = {};", nested("(op ", "1", ")", depth));
    Evaluation::of(&dag(limits::NESTING)).records();
    let too_deep = "brackets nest more than 256 deep";
    refuses(&dag(limits::NESTING + 1), too_deep, "(op 1");
    refuses(&nested("if 1 then {", "", "}", 100_000), too_deep, "{");
    refuses(&nested("list<", "int", ">", 100_000), too_deep, "<");
    refuses(
        &("if 1 then ".repeat(20_000) + "def A;"),
        "evaluation nests more than 10000 deep",
        "if",
    );
}

#[test]
fn nesting_in_values() {
    let dags = chain("def op; defvar d0 = 1;", "defvar d@ = (op d^);", 300);
    refuses(&dags, "dags and lists nest more than 256 deep", "(op d256)");
    let fields = chain("def A { int f0 = 0;", "int f@ = 0; let f^ = f@;", 11_000) + "}";
    refuses(&fields, "evaluation nests more than 10000 deep", "def A");
    let classes = chain("class C0;", "class C@ : C^;", 2001);
    refuses(
        &classes,
        "a record has more than 2000 superclasses",
        "C2000;",
    );
}

#[test]
fn values_that_double() {
    let too_large = "this value has more than 16777216 parts";
    let strings = chain(r#"defvar s0 = "a";"#, "defvar s@ = !strconcat(s^, s^);", 64);
    refuses(&strings, too_large, "!strconcat(s23,");
    let dags = chain("def op; defvar d0 = 1;", "defvar d@ = (op d^, d^);", 64);
    refuses(&dags, too_large, "(op d21,");
    refuses(
        "def A { bits<4000000000> B; }",
        "the width of `bits` is from 0 to 65536",
        "bits",
    );
}

#[test]
fn the_callers_stack_may_be_small() {
    let text = "def A { int n; field int X = !foldl(n, !range(9000), sum, i, !add(sum, i)); }";
    let print = || {
        let json = serde_json::to_string(Evaluation::of(text).records()).unwrap();
        assert_eq!(json.matches("!add(").count(), 9000);
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(print).unwrap().join().unwrap();
}
