//! Instantiates a written rule or promise: one typed rule for each choice of fragments and of
//! types.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::RuleId;
use dagsel_runtime::term::TermId;
use dagsel_tablegen::Record;

use super::banks::require_uniform;
use super::check::check;
use super::context::Context;
use super::expand::{Choices, Expander, RustBlock, Side};
use super::failure::{Fallible, fail_with_help};
use super::limits;
use crate::rules::{Rank, Rule, RuleKind};

impl<'r> Context<'r> {
    /// `expand` gives the left side and the results. `finish` gets each instance once it is
    /// checked, with no source or rank yet.
    pub fn instances(
        &self,
        record: Record<'r>,
        kind: RuleKind,
        expand: impl Fn(&mut Expander<'_, 'r>) -> Fallible<(TermId, Vec<TermId>)>,
        mut finish: impl FnMut(&mut Rule, &[RustBlock]),
    ) -> Fallible<Vec<Rule>> {
        let (span, processors) = (record.span(), self.processors_of(record)?);
        let (mut instances, mut terms) = (Vec::new(), 0);
        let mut next_choices = Some(Choices::default());
        while let Some(choices) = next_choices {
            let mut expander = Expander::new(self, Side::Left);
            expander.choices = choices;
            let (left, results) = expand(&mut expander)?;
            let (draft, roots) = (&expander.draft, [&[left], &results[..]].concat());
            (draft.solver.clone()).solve_each(&draft.left_types(), span, |solver| {
                terms += draft.nodes.len();
                if instances.len() == limits::INSTANCES || terms > limits::TERMS_OF_INSTANCES {
                    return too_many_instances(span);
                }
                let typed = draft.typed(solver, &roots)?;
                let mut rule = Rule {
                    kind,
                    source: RuleId::default(),
                    span,
                    instantiations: record.instantiations().collect(),
                    processors: processors.clone(),
                    rank: Rank::default(),
                    left: typed.term(left),
                    guards: typed.terms_of(&draft.guards),
                    effects: typed.terms_of(&draft.effects),
                    results: typed.terms_of(&results),
                    terms: typed.terms,
                    variables: typed.variables,
                    observable: Vec::new(),
                    folding_forms: Vec::new(),
                    unproved: None,
                };
                check(&rule, &typed.spans, &self.set.description)?;
                if matches!(kind, RuleKind::Pat | RuleKind::Alternative(_))
                    && !record.is_a("MachineProperty")
                    && !record.is_a("Covers")
                {
                    require_uniform(&mut rule, &self.set.description)?;
                }
                finish(&mut rule, &expander.blocks);
                instances.push(rule);
                Ok(())
            })?;
            next_choices = expander.choices.advance();
        }
        Ok(instances)
    }
}

fn too_many_instances<T>(span: Span) -> Fallible<T> {
    let (rules, terms) = (limits::INSTANCES, limits::TERMS_OF_INSTANCES);
    fail_with_help(
        span,
        format!("this stands for more than {rules} rules or {terms} terms"),
        "each `PatFrags` and each set of types multiplies a rule; a `ComplexPattern` does not",
    )
}
