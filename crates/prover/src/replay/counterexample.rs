//! Builds the report for a refuted rule, from the values that the evaluator computed.

use dagsel_model::value::Value;
use dagsel_runtime::ir::Flags;
use dagsel_runtime::term::TermKind;

use super::world::show;
use super::{Replay, Run};
use crate::obligation::is_reread;
use crate::observable::strengths;
use crate::refine::Claim;

/// Inputs on which a rule is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counterexample {
    /// What goes wrong.
    pub failure: &'static str,
    /// Each variable and fact with its value, and the flags of the root.
    pub inputs: Vec<String>,
    /// Each side's effects, followed by its results.
    pub left: Vec<String>,
    pub right: Vec<String>,
}

/// The bit patterns that are tried for the unspecified bits in an instruction's semantics.
const FILLS: [u128; 4] = [0, u128::MAX, u128::MAX / 3, u128::MAX / 3 * 2];

impl Replay<'_> {
    /// `None` if the evaluator finds nothing wrong.
    pub fn counterexample(&self) -> Option<Counterexample> {
        let variables = self.variables();
        let left = self.left(&variables)?;
        let mut claims = self.obligation.claims.iter();
        let &(claim, _) = claims.find(|it| !self.assignment.holds(it.1))?;
        let mut rights = FILLS
            .into_iter()
            .filter_map(|fill| self.right(&variables, &left, fill));
        let right = rights.find(|right| fails(claim, &left, right))?;
        let (failure, it) = (claim.failure(), self.obligation);
        Some(match claim {
            // No input of a single work-item can show a weaker ordering, so the report compares the
            // orderings instead.
            Claim::Ordered => Counterexample {
                failure,
                inputs: Vec::new(),
                left: strengths(&it.left.effects),
                right: strengths(&it.right.effects),
            },
            _ => Counterexample {
                failure,
                inputs: self.inputs(),
                left: left.story(),
                right: right.story(),
            },
        })
    }

    fn inputs(&self) -> Vec<String> {
        let rule = self.rule;
        let named = rule.terms.iter().filter_map(|(id, term)| {
            let name = match term.kind {
                TermKind::Variable(number) => format!("${}", rule.variables[number as usize].name),
                TermKind::Fact(_) => rule.display_term(self.description, id).to_string(),
                _ if is_reread(rule, id) => {
                    let value = rule.display_term(self.description, term.operands[0]);
                    format!("{value} as an operand form computes it")
                }
                _ => return None,
            };
            Some(format!("{name} = {}", show(&self.modelled(id))))
        });
        let flags = Some(self.root_flags()).filter(|&it| it != Flags::NONE);
        let flags =
            flags.map(|it| format!("the root has {}", Vec::from_iter(it.names()).join(" ")));
        let mode = self
            .obligation
            .flushes_denormals
            .then(|| "denormals flushed".to_owned());
        named.chain(flags).chain(mode).collect()
    }
}

impl Run<'_> {
    fn story(self) -> Vec<String> {
        let mut story = self.world.log;
        story.extend(self.fault.map(|fault| format!("undefined: {fault}")));
        story.extend(self.results.iter().map(show));
        if story.is_empty() {
            story.push("nothing".to_owned());
        }
        story
    }
}

fn fails(claim: Claim, left: &Run, right: &Run) -> bool {
    let differs =
        |a: &Value, b: &Value| a.lanes().zip(b.lanes()).any(|(a, b)| a.is_some() && a != b);
    let (a, b) = (&left.world, &right.world);
    match claim {
        Claim::Defined => right.fault.is_some(),
        Claim::Results => left
            .results
            .iter()
            .zip(&right.results)
            .any(|(a, b)| differs(a, b)),
        Claim::Truth | Claim::Ordered => true,
        Claim::Branch => a.target != b.target,
        Claim::Events | Claim::Footprint | Claim::Kept => a.log != b.log,
        Claim::Memory => (a.written.keys().chain(b.written.keys()))
            .any(|&at| a.byte(at).is_some() && a.byte(at) != b.byte(at)),
    }
}
