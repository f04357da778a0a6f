//! The proof obligation for one rule, at one choice of types and address spaces.

mod inputs;
mod matched;
mod reassociation;
mod rereads;
mod scenario;
mod sides;
mod strategies;

use dagsel_model::rules::{Rule, RuleKind};
use dagsel_runtime::description::Description;

use crate::formula::{Entry, FALSE, Formula, Node};
use crate::refine::{Behaviour, Claim, claims};
use crate::symbolic::{Chooser, Freedom, Lanes, MatchContext, Modelled, Strategy, Wide};
pub(super) use inputs::effects_of_inputs;
pub(super) use rereads::{is_reread, with_rereads};
pub(super) use scenario::qualifiers;
use scenario::{Scenario, scenarios};
use sides::Sides;
pub(super) use sides::evaluation_order;
pub(super) use strategies::without_sharing;
use strategies::{pinned, strategies};

pub(super) struct Obligation {
    pub entries: Vec<Entry>,
    /// The rule matches.
    pub matches: Node,
    /// The rule matches, and the left side is neither undefined nor entirely poison.
    pub matters: Node,
    /// The rule matches, and the right side does not refine the left under any [`Strategy`].
    pub fails: Node,
    /// The right side refines the left, given some error within the left side's bounds. Only tests
    /// can evaluate this.
    pub is_near: Node,
    /// Some operation is approximate.
    pub has_errors: bool,
    /// The [`Function::Step`](crate::formula::Function::Step)s of the right side.
    pub errors: Vec<Node>,
    /// The processor flushes denormals, and that affects this rule.
    pub flushes_denormals: bool,
    /// The left side with unknowns of [`Role::Choice`] for its unspecified bits. `is_allowed` says
    /// whether the right side refines it.
    pub free: Behaviour,
    pub is_allowed: Node,
    /// The left side with all of its unspecified bits zero.
    pub left: Behaviour,
    pub right: Behaviour,
    pub claims: Vec<(Claim, Node)>,
    /// The results of each term of the rule on its own side.
    pub values: Vec<Vec<Lanes>>,
    /// What the right side sees of each term of the left side.
    pub seen: Vec<Vec<Lanes>>,
    pub context: Vec<MatchContext>,
}

/// One obligation for each scenario of a rule, and for each denormal mode of its processors.
pub(super) fn obligations<'a>(
    rule: &'a Rule,
    description: &'a Description,
) -> impl Iterator<Item = Modelled<Obligation>> + 'a {
    let some_processor =
        |flushes| (rule.processors.iter()).any(|&it| description[it].flushes_denormals == flushes);
    let flushes_denormals = some_processor(true);
    // The nodes that a rewrite creates may be constant-folded or expanded to integer code, which
    // both keep denormals.
    let keeps = some_processor(false) || matches!(rule.kind, RuleKind::Combine | RuleKind::Expand);
    let (scenarios, error) = match scenarios(rule) {
        Ok(scenarios) => (scenarios, None),
        Err(reason) => (Vec::new(), Some(Err(reason))),
    };
    let obligations = scenarios.into_iter().flat_map(move |scenario| {
        let new = |flushes| Obligation::new(rule, description, &scenario, flushes);
        let first = new(flushes_denormals);
        let differs = first.as_ref().is_ok_and(|it| it.flushes_denormals);
        (differs && keeps)
            .then(|| new(false))
            .into_iter()
            .chain([first])
    });
    obligations.chain(error)
}

impl Obligation {
    fn new(
        rule: &Rule,
        description: &Description,
        scenario: &Scenario,
        flushes_denormals: bool,
    ) -> Modelled<Obligation> {
        let formula = Formula::new();
        let f = &formula;
        let sides = Sides::new(f, rule, description, scenario);
        let mut freedom = Freedom::new(flushes_denormals);
        let (first, matched) = sides.left(&mut freedom, Chooser::FirstLeft)?;
        let (right, matches, seen) = sides.right(&mut freedom, &matched)?;

        let pinned = pinned(rule);
        let mut run = |wide| {
            // Without a choice, each run of the left side is like the first.
            if !freedom.has_choices() {
                return Ok((first.clone(), matched.clone()));
            }
            let (strategy, pinned) = (
                Strategy {
                    switches: 0,
                    wide,
                    keeps_denormals: false,
                },
                &pinned[..],
            );
            sides.left(&mut freedom, Chooser::Left { strategy, pinned })
        };
        let allows = |left: &Behaviour| {
            let claims = claims(f, left, &right).into_iter().map(|(_, holds)| holds);
            f.or(left.effects.is_undefined, f.all(claims))
        };
        let (left, mut values) = run(Wide::Zeros)?;
        let (free, _) = run(Wide::Free)?;
        let (mut holds, mut is_near) = (allows(&first), FALSE);
        for strategy in strategies(&freedom, f, &right) {
            let chooser = Chooser::Left {
                strategy,
                pinned: &pinned,
            };
            let any = match strategy.wide {
                Wide::Near(_) => &mut is_near,
                _ => &mut holds,
            };
            *any = f.or(*any, allows(&sides.left(&mut freedom, chooser)?.0));
        }

        let has_effect = !left.effects.accesses.is_empty() || left.results.is_empty();
        let has_value = f.or(
            f.truth(has_effect),
            f.any(left.lanes().map(|lane| f.not(lane.is_poison))),
        );
        for (index, value) in values
            .iter_mut()
            .enumerate()
            .filter(|it| !sides.is_left[it.0])
        {
            value.clone_from(&seen[index]);
        }
        let context = rule
            .terms
            .iter()
            .map(|it| sides.context(it, &values))
            .collect();
        Ok(Obligation {
            is_near,
            has_errors: freedom.errors > 0 || !freedom.approximations.is_empty(),
            errors: freedom.approximations.iter().map(|it| it.moved).collect(),
            flushes_denormals: flushes_denormals && freedom.meets_denormals,
            matches,
            matters: f.all([matches, f.not(left.effects.is_undefined), has_value]),
            fails: f.and(matches, f.not(holds)),
            is_allowed: allows(&free),
            free,
            claims: claims(f, &left, &right),
            left,
            right,
            values,
            seen,
            context,
            entries: formula.into_entries(),
        })
    }
}
