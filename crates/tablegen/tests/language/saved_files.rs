//! Files as editors save them read like clean ones.

use crate::{Evaluation, cases};

/// The ways to save a text, none of which moves a line or a column.
fn variants(text: &str) -> [String; 4] {
    [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        format!("{text}// naïve → 終\n"),
    ]
}

fn saved(text: &str) -> Evaluation {
    Evaluation::of(&dagsel_diagnostics::decode(text.into()).unwrap())
}

fn first_error(evaluation: &Evaluation) -> (&str, (u32, u32)) {
    let error = &evaluation.errors()[0];
    (
        error.message(),
        evaluation.sources.line_column(error.span().unwrap()),
    )
}

#[test]
fn records_stay_the_same() {
    for program in cases::topics("accepted")
        .iter()
        .flat_map(|(_, programs)| programs)
    {
        let clean = Evaluation::of(program).records().to_json();
        for variant in variants(program) {
            assert_eq!(saved(&variant).records().to_json(), clean, "{variant:?}");
        }
    }
}

#[test]
fn errors_stay_in_place() {
    for program in cases::topics("refused")
        .iter()
        .flat_map(|(_, programs)| programs)
    {
        let clean = Evaluation::of(program);
        let with_tabs = (!program.contains('"')).then(|| program.replace(' ', "\t"));
        for variant in variants(program).into_iter().chain(with_tabs) {
            assert_eq!(
                first_error(&saved(&variant)),
                first_error(&clean),
                "{variant:?}"
            );
        }
    }
}

#[test]
fn columns_count_characters() {
    let evaluation = saved("\u{feff}/* é→ */\tdef A : B;");
    assert_eq!(first_error(&evaluation), ("unknown class `B`", (1, 18)));
}
