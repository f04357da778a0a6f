//! What must hold for one rule, at one choice of types and address spaces, to be right.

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
    /// It matches, and the left side is neither undefined nor poison throughout.
    pub matters: Node,
    /// It matches, and no strategy of the left side allows what the right side does.
    pub fails: Node,
    /// The left side allows it by an error of its own. Only tests can tell.
    pub is_near: Node,
    /// Some operation is approximate.
    pub has_errors: bool,
    /// The [`Function::Step`](crate::formula::Function::Step)s of the right side.
    pub errors: Vec<Node>,
    /// The processor does, and that makes a difference.
    pub flushes_denormals: bool,
    /// The left side with unknowns of [`Role::Choice`] for its open bits, and whether that allows it.
    pub free: Behaviour,
    pub is_allowed: Node,
    /// The left side with all of its open bits zero, and the right side.
    pub left: Behaviour,
    pub right: Behaviour,
    pub claims: Vec<(Claim, Node)>,
    /// The results of each term of the rule on its own side.
    pub values: Vec<Vec<Lanes>>,
    /// What the right side sees of each term of the left side.
    pub seen: Vec<Vec<Lanes>>,
    pub context: Vec<MatchContext>,
}

/// One for each scenario of a rule, and for each way in which its processors treat denormals.
pub(super) fn obligations<'a>(
    rule: &'a Rule,
    description: &'a Description,
) -> impl Iterator<Item = Modelled<Obligation>> + 'a {
    let some_processor = |flushes| {
        (rule.processors.iter()).any(|&it| description[it].flushes_denormals() == flushes)
    };
    let flushes_denormals = some_processor(true);
    // What a rewrite makes may be folded, or computed with integers, and then keeps denormals.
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
