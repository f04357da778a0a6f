//! Error recovery, which continues with the next top-level statement.
//!
//! A statement that fails declares nothing, so errors in those that use its names are left out.

use dagsel_diagnostics::Diagnostic;
use rustc_hash::FxHashSet;

use super::{Elaborator, Index};
use crate::eval::Evaluator;
use crate::limits;
use crate::syntax::Program;

/// Elaborates every statement that it can, and gives the errors.
pub(crate) fn salvage(
    program: &Program,
    eval: &mut Evaluator,
    index: &mut Index,
) -> Vec<Diagnostic> {
    let mut elaborator = Elaborator::new(program, eval, Some(index));
    let (mut errors, mut lost) = (Vec::<Diagnostic>::new(), FxHashSet::default());
    let mut failures = 0;
    for (text, statement) in program.statements() {
        let is_parsed = statement.is_ok();
        let Err(error) = statement.and_then(|it| elaborator.top_level(it)) else {
            continue;
        };
        let is_echo = match is_parsed {
            true => words(text).any(|word| lost.iter().any(|name| word.starts_with(name))),
            // The statements of a broken block are tried on their own, up to its closing brace.
            false => text.starts_with('}') && !errors.is_empty(),
        };
        if !is_echo && errors.iter().all(|it| it.span() != error.span()) {
            errors.push(*error);
        }
        lost.extend(declared(text));
        failures += 1;
        if errors.len() == limits::ERRORS || failures == limits::FAILURES || !elaborator.unwind() {
            break;
        }
    }
    errors
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"_:".contains(it));
    words
        .flat_map(|it| it.split_inclusive(':'))
        .map(|it| match it.strip_suffix(':') {
            Some(word) if !word.is_empty() => word,
            _ => it,
        })
        .filter(|it| !it.is_empty())
}

/// The names that a broken statement appears to declare, or their prefixes.
fn declared(text: &str) -> impl Iterator<Item = &str> {
    const KEYWORDS: [&str; 6] = ["class", "def", "defm", "deftype", "defvar", "multiclass"];
    let pairs = words(text).zip(words(text).skip(1));
    pairs.filter_map(|(keyword, name)| (KEYWORDS.contains(&keyword) && name != ":").then_some(name))
}

impl Elaborator<'_> {
    /// Returns to the top level. Says whether there are steps and memory left to go on with.
    fn unwind(&mut self) -> bool {
        self.scopes.clear();
        self.lets.clear();
        self.bodies.clear();
        (self.record, self.multiclass, self.loop_depth) = (None, None, 0);
        self.eval.unwind()
    }
}
