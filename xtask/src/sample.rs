//! The part of a slow suite's inputs that one seed runs.
//!
//! An input's name alone decides, so a sample of one in eight holds that of one in sixteen, and
//! suites share the files of the corpus. Any `n` seeds in a row cover a sample of one in `n`.

/// Which inputs to run.
#[derive(Clone, Debug)]
pub enum Scope {
    All,
    /// Every input whose name contains this text.
    Filter(String),
    Seed(u32),
}

impl Scope {
    pub fn sample(&self, one_in: u32) -> Sample<'_> {
        Sample {
            scope: self,
            one_in,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    scope: &'a Scope,
    one_in: u32,
}

impl Sample<'_> {
    pub fn has(self, name: &str) -> bool {
        match self.scope {
            Scope::All => true,
            Scope::Filter(text) => name.contains(text),
            Scope::Seed(seed) => number(name) % self.one_in == seed % self.one_in,
        }
    }

    /// Whether a name was asked for, which may leave a suite nothing to check.
    pub fn is_filtered(self) -> bool {
        matches!(self.scope, Scope::Filter(_))
    }

    /// Whether it has every input. Only then do totals and shares mean anything.
    pub fn is_complete(self) -> bool {
        match self.scope {
            Scope::All => true,
            Scope::Filter(_) => false,
            Scope::Seed(_) => self.one_in == 1,
        }
    }
}

/// A random number that a name decides.
pub fn number(name: &str) -> u32 {
    // A checksum is linear, so names that differ alike would fall together.
    fastrand::Rng::with_seed(crc32fast::hash(name.as_bytes()).into()).u32(..)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(scope: Scope, one_in: u32) -> Vec<u32> {
        let is_picked = |number: &u32| scope.sample(one_in).has(&format!("program-{number}"));
        (0..800).filter(is_picked).collect()
    }

    #[test]
    fn seeds_in_a_row_run_each_input_once() {
        let samples: Vec<_> = (5..13).map(|seed| picked(Scope::Seed(seed), 8)).collect();
        assert!(samples.iter().all(|it| (70..130).contains(&it.len())));
        let mut together = samples.concat();
        together.sort_unstable();
        assert_eq!(together, picked(Scope::All, 8));
    }

    #[test]
    fn a_smaller_sample_lies_within_a_larger() {
        let larger = picked(Scope::Seed(11), 4);
        let smaller = picked(Scope::Seed(11), 16);
        assert!(!smaller.is_empty() && smaller.iter().all(|it| larger.contains(it)));
    }

    #[test]
    fn a_filter_is_not_sampled() {
        let expected: Vec<_> = [79].into_iter().chain(790..800).collect();
        assert_eq!(picked(Scope::Filter("-79".into()), 8), expected);
    }
}
