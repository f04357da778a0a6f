//! Places, decoding and rendering, through the public interface.

use dagsel_diagnostics::{DecodeError, Diagnostic, Sources, Span, decode, nearest};

#[test]
fn columns_count_characters() {
    let mut sources = Sources::default();
    let file = sources.add("a", "é\r\n\t→ x y\r\nlast");
    let span = sources.span_at(file, 2, 4);
    assert_eq!(&sources.text(file)[span.range()], "x y");
    assert_eq!(sources.line_column(span), (2, 4));
    assert!(sources.span_at(file, 9, 9).range().is_empty());
}

#[test]
fn decoding_names_the_cause() {
    assert_eq!(decode(b"\xef\xbb\xbfdef".into()).unwrap(), "def");
    assert_eq!(decode(b"BC\xc0\xde5".into()), Err(DecodeError::Bitcode));
    assert_eq!(decode(b"\xff\xfed\0".into()), Err(DecodeError::Utf16));
    let latin1 = decode(b"a\n// \xe9\n".into());
    assert_eq!(latin1, Err(DecodeError::InvalidUtf8 { line: 2 }));
}

#[test]
fn only_close_names_are_suggested() {
    assert_eq!(nearest("adn", ["or", "and"]), Some("and"));
    assert_eq!(nearest("gpr", ["GPR"]), Some("GPR"));
    assert_eq!(nearest("x", ["y", "select"]), None);
}

#[test]
fn labels_in_several_files_and_on_a_long_line() {
    let mut sources = Sources::default();
    let short = sources.add("short.td", "class C;\r\n\r\n\tdef é : D;");
    let long = sources.add("long.td", format!("{0}here{0}", "(x) ".repeat(250_000)));
    let error = Diagnostic::error("headline")
        .label(sources.span_at(short, 3, 10), "primary")
        .label(Span::new(short, 6..7), "")
        .label(Span::new(long, 1_000_000..1_000_004), "far along")
        .note("a note")
        .help("some help");
    insta::assert_snapshot!(error.render(&sources));
}

#[test]
fn any_span_renders_with_its_line() {
    let mut sources = Sources::default();
    let file = sources.add("a", "é\r\n\nb\n");
    for start in 0..10 {
        for end in 0..10 {
            let span = Span { file, start, end };
            let text = Diagnostic::warning("w").label(span, "l").render(&sources);
            let place = format!("a:{}", sources.line_column(span).0);
            assert!(text.contains(&place), "{span:?}: {text}");
        }
    }
}
