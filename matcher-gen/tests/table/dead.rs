//! What a check calls dead never wins in the naive matcher.

use std::collections::BTreeSet;

use dagsel_diagnostics::Sources;
use fastrand::Rng;

use crate::HEADER;
use crate::naive::Naive;
use crate::random::{self, Planter};

/// The numbers of the rules that are reported as dead.
fn dead_rules(file: &str) -> BTreeSet<usize> {
    let mut sources = Sources::default();
    let root = sources.add("test.td", format!("{HEADER}{file}"));
    let findings = dagsel_matcher_gen::check(&mut sources, root, &Default::default()).diagnostics;
    let number = |finding: &dagsel_diagnostics::Diagnostic| {
        assert!(
            finding.message().ends_with("can never fire"),
            "{}",
            finding.render(&sources)
        );
        // Each rule follows its own instruction.
        let before = &sources.text(root)[..finding.span().unwrap().range().start];
        before.matches("\ndef I").count() - 1
    };
    findings
        .iter()
        .filter(|it| it.is_error())
        .map(number)
        .collect()
}

#[test]
fn a_dead_rule_never_wins() {
    let mut reported = 0;
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let rules = random::rules(rng, 60);
        let file = random::pattern_file(&rules);
        let dead = dead_rules(&file);
        reported += dead.len();
        let suspects = Vec::from_iter(dead.iter().map(|&it| rules[it].clone()));
        for is_wide in [false, true].repeat(suspects.len()) {
            let function = &Planter::graph(rng, &suspects, 20, true);
            let naive = Naive {
                rules: &rules,
                function,
                is_wide,
            };
            for (_, tile) in naive.munch() {
                assert!(
                    !dead.contains(&tile.rule),
                    "seed {seed}, rule {}\n{file}",
                    tile.rule
                );
            }
        }
    }
    assert!(reported > 24, "only {reported} rules are dead");
}
