//! The state that the checks of all promises share, about the rules that may apply in place of the
//! plain path's.
//!
//! Most such rules are harmless: their result can be selected, whatever they matched. A harmless
//! rule that a promise can reach is followed once, from its own left side, instead of at every
//! node.

use std::collections::VecDeque;

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::FxHashMap;

use crate::check::symbolic::{Entry, Matcher, Ranking};
use crate::rules::{Rule, RuleKind, RuleSet};

/// The most orders of a promise's commutative operands that are checked.
const MOST_ORDERS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Before expansion, only `Combine` rules apply, whatever they make.
    Early,
    Late,
}

impl Stage {
    pub fn kinds(self) -> &'static [RuleKind] {
        match self {
            Stage::Early => &[RuleKind::Combine],
            Stage::Late => &[RuleKind::Combine, RuleKind::Expand, RuleKind::Pat],
        }
    }
}

/// A promise, or a harmless rule that it leads to.
#[derive(Clone)]
pub struct Case<'a> {
    pub promise: &'a Rule,
    pub entry: &'a Entry<'a>,
    pub swaps: Vec<TermId>,
    /// If the case is a rule, the stage at which it applies.
    pub stage: Option<Stage>,
    /// The rules that lead from the promise to it.
    pub trail: Vec<&'a Rule>,
    pub processors: Vec<ProcessorId>,
}

pub type RuleAtStage = (*const Rule, Stage);

pub struct Survey<'a> {
    /// A separate matcher, since the survey is consulted in the middle of the legalizer's queries.
    pub matcher: Matcher<'a>,
    pub harmful_on: FxHashMap<RuleAtStage, Vec<ProcessorId>>,
    reached_on: FxHashMap<RuleAtStage, Vec<ProcessorId>>,
    pub promises: &'a [Entry<'a>],
    pub pending: VecDeque<Case<'a>>,
    openers: FxHashMap<(Op, Type), Vec<(&'a Entry<'a>, TermId)>>,
    flag_sets: FxHashMap<(Op, Type), Vec<Flags>>,
}

impl<'a> Case<'a> {
    /// One for each order of commutative operands, since the first order that matches wins.
    pub fn of(set: &RuleSet, promise: &'a Entry<'a>) -> Vec<Case<'a>> {
        let (rule, mut orders) = (promise.rule, vec![Vec::new()]);
        let uses = |id| {
            rule.terms
                .iter()
                .flat_map(|it| &it.1.operands)
                .filter(|&&it| it == id)
                .count()
        };
        let is_plain = |&id: &TermId| rule.required_op(id).is_none() && uses(id) == 1;
        for (id, term) in rule.terms.iter() {
            if matches!(term.kind, TermKind::Operation(op, _) if set.is_commutative(op))
                && !term.operands[..2].iter().all(is_plain)
                && orders.len() < MOST_ORDERS
            {
                orders.extend(orders.clone().into_iter().map(|it| [it, vec![id]].concat()));
            }
        }
        let case = |swaps| Case {
            promise: rule,
            entry: promise,
            swaps,
            stage: None,
            trail: Vec::new(),
            processors: rule.processors.clone(),
        };
        orders.into_iter().map(case).collect()
    }
}

impl<'a> Survey<'a> {
    pub fn new(ranking: &'a Ranking<'a>, promises: &'a [Entry<'a>]) -> Survey<'a> {
        let mut survey = Survey {
            matcher: Matcher::new(ranking),
            harmful_on: FxHashMap::default(),
            reached_on: FxHashMap::default(),
            promises,
            pending: promises
                .iter()
                .flat_map(|it| Case::of(ranking.set, it))
                .collect(),
            openers: FxHashMap::default(),
            flag_sets: FxHashMap::default(),
        };
        let rules = ranking.contests().flatten().map(|it| (it, false));
        for (entry, is_promise) in rules.chain(promises.iter().map(|it| (it, true))) {
            let rule = entry.rule;
            for (id, term) in rule.terms.iter() {
                let TermKind::Operation(op, qualifiers) = term.kind else {
                    continue;
                };
                if is_promise || !entry.is_left(id) {
                    let sets = survey.flag_sets.entry((op, term.ty)).or_default();
                    let is_new =
                        qualifiers.flags != Flags::NONE && !sets.contains(&qualifiers.flags);
                    sets.extend(is_new.then_some(qualifiers.flags));
                } else if id != rule.left || matches!(rule.kind, RuleKind::Alternative(_)) {
                    let openers = survey.openers.entry((op, term.ty)).or_default();
                    openers.push((entry, id));
                }
            }
        }
        for (&(op, ty), sets) in &mut survey.flag_sets {
            let rivals =
                [RuleKind::Pat, RuleKind::Expand].map(|it| ranking.rivals(it, Some(op), ty));
            let asks_for = |entry: &Entry, flags: Flags| matches!(entry.rule.terms[entry.rule.left].kind, TermKind::Operation(_, it) if it.flags & flags != Flags::NONE);
            sets.retain(|&flags| {
                rivals
                    .iter()
                    .copied()
                    .flatten()
                    .any(|it| asks_for(it, flags))
            });
        }
        survey
    }

    pub fn is_promise(&self, entry: &Entry<'a>) -> bool {
        self.promises
            .as_ptr_range()
            .contains(&std::ptr::from_ref(entry))
    }

    /// The rules that look into an operand of this kind, with the term that does.
    pub fn openers(&self, op: Op, ty: Type) -> Vec<(&'a Entry<'a>, TermId)> {
        self.openers.get(&(op, ty)).cloned().unwrap_or_default()
    }

    /// The sets of flags that promises and right sides give such nodes, if some rule tests them.
    pub fn flag_sets(&self, op: Op, ty: Type) -> Vec<Flags> {
        self.flag_sets.get(&(op, ty)).cloned().unwrap_or_default()
    }

    /// The processors of `on` that have the rule, and for which no case covers it yet.
    pub fn unreached(&self, rule: &Rule, stage: Stage, on: &[ProcessorId]) -> Vec<ProcessorId> {
        // What a rule does late, it also does early.
        let reached = [stage, Stage::Early].map(|it| self.reached_on.get(&(rule, it)));
        let is_reached = |it| reached.iter().flatten().any(|all| all.contains(it));
        let own = on.iter().filter(|it| rule.processors.contains(it));
        own.filter(|it| !is_reached(it)).copied().collect()
    }

    pub fn reach(&mut self, mut case: Case<'a>, stage: Stage) {
        case.processors = self.unreached(case.entry.rule, stage, &case.processors);
        if !case.processors.is_empty() {
            let reached = self.reached_on.entry((case.entry.rule, stage));
            reached.or_default().extend(&case.processors);
            self.pending.push_back(case);
        }
    }
}
