//! However a program is damaged, the result is records or an error with a place.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Evaluation, cases};

fn programs() -> Vec<String> {
    cases::topics("accepted")
        .into_iter()
        .flat_map(|(_, programs)| programs)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn words_are_moved_and_dropped(program in select(programs()), edits: [(Index, Index, bool); 2]) {
        let is_word = |it: &char| it.is_alphanumeric() || "!$\"".contains(*it);
        let characters: Vec<_> = program.chars().collect();
        let mut tokens: Vec<_> = characters.chunk_by(|a, b| is_word(a) && is_word(b)).collect();
        for (to, from, is_dropped) in edits {
            let to = to.index(tokens.len());
            tokens[to] = if is_dropped { &[] } else { *from.get(&tokens) };
        }
        let evaluation = Evaluation::of(&String::from_iter(tokens.concat()));
        match &evaluation.result {
            Ok(records) => prop_assert!(records.to_json().is_object()),
            Err(errors) => prop_assert!(evaluation.render(errors).contains(".td:")),
        }
    }
}
