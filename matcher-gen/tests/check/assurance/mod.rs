//! On random pattern files and random programs: if the check passes, then promised operations are
//! selected, and rewriting ends. `DAGSEL_TEST_SCALE` multiplies the number of files.

mod file;
mod program;
mod term;

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::Analysis;
use dagsel_runtime::analysis::Analysed;
use dagsel_runtime::analysis::Analysis as Facts;
use dagsel_runtime::rewrite::RewriteError;
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::{Hook, Table};
use dagsel_runtime::term::TermKind;
use dagsel_runtime::text;
use fastrand::Rng;

use file::File;
use program::{Accesses, Source};

const FILES: u64 = 200;
const PROGRAMS: usize = 24;

#[derive(Debug, Default)]
struct Tally {
    passed: u64,
    selected: u64,
    rewrites: u64,
}

#[test]
fn what_passes_the_check_is_selected() {
    let scale = std::env::var("DAGSEL_TEST_SCALE").map_or(1, |it| it.parse().unwrap());
    let (files, mut tally) = (FILES * scale, Tally::default());
    let mut failures = Vec::new();
    for seed in 0..files {
        let rng = &mut Rng::with_seed(seed);
        let (file, mut sources) = (File::random(rng), Sources::default());
        let root = sources.add("random.td", file.text.clone());
        let analysis = dagsel_matcher_gen::check(&mut sources, root, &Default::default());
        let rendered =
            || String::from_iter(analysis.diagnostics.iter().map(|it| it.render(&sources)));
        assert!(!analysis.table.is_empty(), "seed {seed}: {}", rendered());
        // A dead rule is no reason to expect less.
        let mut errors = analysis.diagnostics.iter().filter(|it| it.is_error());
        if errors.all(|it| it.message().ends_with("can never fire")) {
            tally.passed += 1;
            if let Err(failure) = try_programs(rng, &file, &analysis, &mut tally) {
                failures.push(format!("seed {seed}: {failure}\n{}", file.text));
            }
        }
    }
    println!("{files} files: {tally:?}");
    failures.sort_by_key(String::len);
    let shortest = failures[..failures.len().min(5)].join("\n");
    assert!(
        failures.is_empty(),
        "{} files fail, such as\n{shortest}",
        failures.len()
    );
    assert!(
        (files / 4..files * 3 / 4).contains(&tally.passed),
        "{tally:?}"
    );
    assert!(tally.rewrites > tally.selected, "{tally:?}");
}

fn try_programs(
    rng: &mut Rng,
    file: &File,
    analysis: &Analysis,
    tally: &mut Tally,
) -> Result<(), String> {
    let set = &analysis.rules;
    let hooks: Vec<Hook> = vec![|_, operands| operands[0] & 1; set.hooks.len()];
    let table = Table::new(&analysis.table).unwrap().with_hooks(&hooks);
    // A file has one promise of loads at most, and it is taken at the check's word.
    let accesses = match analysis.accesses_left_out().first().map(|it| it.1) {
        Some("volatile and atomic") => Accesses::Plain,
        Some("atomic") => Accesses::Volatile,
        _ => Accesses::Atomic,
    };
    let scratch = &mut Scratch::default();
    for number in 0..PROGRAMS {
        let (processor, cover) = (
            ["old", "new"][number % 2],
            [Cover::Greedy, Cover::Optimal][number / 2 % 2],
        );
        let selector = Selector::new(table, processor).unwrap().with_cover(cover);
        let is_promised = number % 3 > 0;
        let source = match is_promised {
            true => Source::promised(file, accesses),
            false => Source::anything(file),
        };
        let program = source.program(rng);
        let fail = |why: String| Err(format!("on `{processor}`, {why}\n{program}"));
        let (function, facts) = (
            text::parse(&program, &[]).unwrap().functions.remove(0),
            &Facts::default(),
        );
        let function = &match selector.rewrite(&function, scratch) {
            Ok(function) => function,
            // The check cannot know whether a Rust block ends a loop.
            Err(RewriteError::Loop { rules, .. })
                if set.rules.iter().any(|rule| {
                    let mut terms = rule.terms.iter();
                    rules.contains(&rule.source)
                        && terms.any(|it| matches!(it.1.kind, TermKind::Rust(_)))
                }) =>
            {
                return Ok(());
            }
            Err(error) => return fail(error.to_string()),
        };
        if is_promised {
            tally.selected += 1;
            tally.rewrites += scratch.rewrites().len() as u64;
            if let Err(error) = selector.select_function(&Analysed { function, facts }, scratch) {
                return fail(error.to_string());
            }
        }
    }
    Ok(())
}
