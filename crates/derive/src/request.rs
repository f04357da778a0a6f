//! What a run is given.

use dagsel_matcher_gen::Options;
use dagsel_prover::Solver;

use crate::observer::Observer;
use crate::programs::Program;

pub struct Request<'a> {
    /// The path of the pattern file, beside which its includes are looked for.
    pub name: &'a str,
    pub text: &'a str,
    pub options: &'a Options,
    /// Without one, rules are only tested, and marked so.
    pub solver: Option<&'a Solver>,
    /// If there are any, only rules for them are derived.
    pub programs: &'a [Program],
    pub observer: &'a dyn Observer,
}
