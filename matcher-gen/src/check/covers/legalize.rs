//! Symbolically expands a graph as the compiler does, for all values of its symbols at once.
//!
//! Where the symbols decide between rules, each choice is followed to its end, and the node's users
//! get an unknown value. So the work grows with the sum of the choices, not with their product.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Effects, Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::survey::{RuleAtStage, Stage, Survey};
use super::wrapper::{is_wrapper, wrapper};
use crate::check::symbolic::{Entry, Id, Kind, Match, Matcher, Traits, deeper, is_never};
use crate::limits;
use crate::rules::{Rule, RuleKind};

/// A rule that applies to `input`, which is one shape that `node` may have.
#[derive(Clone, Copy)]
pub struct Detour<'a> {
    pub rule: &'a Rule,
    pub node: Id,
    pub input: Id,
}

/// Whether a rule can break a promise, at a node whose operands can all be selected by themselves.
#[derive(Clone, Copy, PartialEq)]
pub enum Safety {
    /// None of the processors that are being checked has the rule.
    Absent,
    /// The rule is harmless, and what it leads to is already checked elsewhere.
    Settled,
    Harmless,
    Harmful,
}

/// What a node becomes.
#[derive(Clone)]
pub struct Outcome {
    pub values: SmallVec<[Id; 2]>,
    /// The condition that everything can be selected, apart from what the users of the values must
    /// fold.
    pub holds: Id,
}

/// A rule that has applied to a node made by the rule at index `outer`.
struct AppliedRule<'a> {
    rule: &'a Rule,
    outer: Option<usize>,
}

pub struct Legalizer<'m, 'a> {
    pub matcher: &'m mut Matcher<'a>,
    /// Without a survey, only the plain path is followed: no `Combine` applies, no rule looks into
    /// an unknown value, and no such value is a constant.
    pub survey: Option<&'m mut Survey<'a>>,
    pub outcomes: FxHashMap<Id, Outcome>,
    pub selections: FxHashMap<Id, Id>,
    tautologies: FxHashMap<Id, bool>,

    steps: Vec<AppliedRule<'a>>,
    step: Option<usize>,
    depth: usize,
    made_in: FxHashMap<Id, usize>,
    pub endless: FxHashSet<Id>,

    /// The nodes whose detours have been followed before expansion, with the resulting conditions.
    pub early: FxHashMap<Id, Id>,
    late: FxHashSet<Id>,
    /// The operations that are parts of unknown values.
    pub given: FxHashSet<Id>,
    pub safeties: FxHashMap<RuleAtStage, Safety>,
    /// The rules that are being followed on a guess.
    pub guessing: Vec<RuleAtStage>,
    /// How many have been.
    pub guessed_rules: usize,
    pub first_without_rule: Option<Id>,
    /// The harmless rules that may apply, each with a node.
    pub reached: Vec<(&'a Entry<'a>, Stage, Id)>,
    /// Each detour, by the condition under which its result can be selected.
    pub detours_taken: FxHashMap<Id, Detour<'a>>,

    pub constants: FxHashMap<(Type, usize), Id>,
    pub foldings: FxHashMap<Id, Id>,
    pub folded_from: FxHashMap<Id, Id>,
    /// The nodes that have lost flags through value numbering, and whether one is being followed
    /// now.
    pub lesser: FxHashSet<Id>,
    pub is_sharing: bool,
}

impl<'m, 'a> Legalizer<'m, 'a> {
    pub fn new(matcher: &'m mut Matcher<'a>, survey: Option<&'m mut Survey<'a>>) -> Self {
        matcher.keep_one_machine();
        Legalizer {
            matcher,
            survey,
            outcomes: FxHashMap::default(),
            selections: FxHashMap::default(),
            tautologies: FxHashMap::default(),
            steps: Vec::new(),
            step: None,
            depth: 0,
            made_in: FxHashMap::default(),
            endless: FxHashSet::default(),
            early: FxHashMap::default(),
            late: FxHashSet::default(),
            given: FxHashSet::default(),
            safeties: FxHashMap::default(),
            guessing: Vec::new(),
            guessed_rules: 0,
            first_without_rule: None,
            reached: Vec::new(),
            detours_taken: FxHashMap::default(),
            constants: FxHashMap::default(),
            foldings: FxHashMap::default(),
            folded_from: FxHashMap::default(),
            lesser: FxHashSet::default(),
            is_sharing: false,
        }
    }

    /// The condition under which a node is selected. It is false only through a [`Kind::Blame`].
    pub fn selects(&mut self, node: Id) -> Id {
        let early = self.early_detours(node);
        let late = self.selects_late(node);
        self.and(late, early)
    }

    pub(super) fn selects_late(&mut self, node: Id) -> Id {
        let outcome = self.legalize(node);
        self.completes(&outcome)
    }

    /// The rules that made a node, each once.
    pub fn path(&self, node: Id) -> Vec<&'a Rule> {
        let steps =
            std::iter::successors(self.made_in.get(&node).copied(), |&it| self.steps[it].outer);
        let mut rules: Vec<_> = steps.map(|it| self.steps[it].rule).collect();
        rules.reverse();
        distinct(rules)
    }

    /// The rules that match a node under some condition.
    pub fn partial_rules(&mut self, node: Id) -> Vec<&'a Rule> {
        let matches = [RuleKind::Pat, RuleKind::Expand].map(|kind| self.matcher.best(kind, node));
        let partial = matches
            .iter()
            .flat_map(|it| it.iter())
            .filter(|it| it.condition() != Id::TRUE);
        distinct(partial.map(|it| it.instance.entry.rule).collect())
    }

    pub(super) fn description(&self) -> &'a Description {
        &self.matcher.ranking.set.description
    }

    pub(super) fn and(&mut self, a: Id, b: Id) -> Id {
        self.matcher.graph.and(a, b)
    }

    pub(super) fn all<const N: usize>(&mut self, conditions: [Id; N]) -> Id {
        (conditions.into_iter()).fold(Id::TRUE, |all, it| self.and(all, it))
    }

    pub fn provided(&mut self, assumption: Id, holds: Id) -> Id {
        self.matcher.graph.select(assumption, holds, Id::TRUE)
    }

    pub(super) fn always(&mut self, condition: Id) -> bool {
        let graph = &mut self.matcher.graph;
        condition == Id::TRUE
            || *self.tautologies.entry(condition).or_insert_with(|| {
                let fails = graph.not(condition);
                is_never(graph, fails)
            })
    }

    pub(super) fn blame(&mut self, node: Id) -> Id {
        self.matcher.graph.push(Kind::Blame, Type::I1, &[node])
    }

    pub(super) fn legalize(&mut self, id: Id) -> Outcome {
        let node = self.matcher.graph[id].clone();
        if node.is_constant() {
            self.note_origin(id);
            return Outcome::of(id);
        }
        if let Some(known) = self.outcomes.get(&id) {
            return known.clone();
        }
        let (mut operands, mut holds) = (SmallVec::<[Id; 4]>::new(), Id::TRUE);
        for &operand in &node.operands {
            let outcome = deeper(|| self.legalize(operand));
            holds = self.and(holds, outcome.holds);
            if let Kind::Result(index) = node.kind
                && let Some(&value) = outcome.values.get(usize::from(index))
            {
                let values = smallvec![value];
                return Outcome { values, holds };
            }
            operands.push(outcome.values[0]);
        }
        let mut outcome = match node.kind {
            Kind::Value(None, _) => self.wrap(id),
            _ if operands == node.operands => self.rewrite(id),
            kind => {
                let rebuilt = self.matcher.graph.add(kind, node.ty, &operands);
                self.legalize(rebuilt)
            }
        };
        outcome.holds = self.and(holds, outcome.holds);
        self.outcomes.insert(id, outcome.clone());
        outcome
    }

    fn note_origin(&mut self, id: Id) {
        if let Some(step) = self.step {
            self.made_in.entry(id).or_insert(step);
        }
    }

    /// An unknown value, in the form in which the passes and the rules leave a value of its type.
    fn wrap(&mut self, value: Id) -> Outcome {
        let ty = self.matcher.graph[value].ty;
        let Some((op, part, count)) = wrapper(self.matcher, ty) else {
            return Outcome::of(value);
        };
        let kind = Kind::Operation(op, self.matcher.graph.plain_traits());
        let parts: Vec<_> = (0..count).map(|_| self.unknown(part)).collect();
        let wrapped = self.matcher.graph.push(kind, ty, &parts);
        self.outcomes.insert(wrapped, Outcome::of(wrapped));
        Outcome::of(wrapped)
    }

    pub(super) fn unknown(&mut self, ty: Type) -> Id {
        let value = self.matcher.graph.value(None, ty);
        self.wrap(value).values[0]
    }

    /// Rewrites a node whose operands are final: first along the plain path, and then along each
    /// detour.
    fn rewrite(&mut self, id: Id) -> Outcome {
        self.note_origin(id);
        if self.depth >= limits::EXPANSION_DEPTH || self.steps.len() >= limits::REWRITES {
            return self.give_up(id);
        }
        let mut outcome = self.expand(id);
        if self.survey.is_none() || !self.late.insert(id) {
            return outcome;
        }
        let (detours, may_change) = self.detours(id, Stage::Late);
        let exposures = self.exposures(id, Stage::Late);
        let (folded, unwrapped, shared) = (self.folded(id), self.unwrapped(id), self.shared(id));
        outcome.holds = self.all([outcome.holds, detours, exposures, folded, unwrapped, shared]);
        // A node loses its flags if an equal one lacks them.
        let has_flags = |it: Traits| self.matcher.graph.bits(it.flags) != Some(0);
        if may_change
            || (outcome.values[..] == [id]
                && self.matcher.graph[id].traits().is_some_and(has_flags))
        {
            self.may_be_replaced(&mut outcome);
        }
        let folds = self.folds(id);
        self.is_gone_if(outcome.values[0], folds);
        outcome
    }

    pub(super) fn give_up(&mut self, id: Id) -> Outcome {
        self.endless.insert(id);
        let holds = self.blame(id);
        let values = smallvec![self.unknown(self.matcher.graph[id].ty)];
        Outcome { values, holds }
    }

    fn expand(&mut self, id: Id) -> Outcome {
        if self.matcher.always_has_pat(id) {
            return self.keep(id);
        }
        let expands = self.matcher.best(RuleKind::Expand, id);
        let has_pat = match expands.is_empty() {
            true => Id::TRUE,
            false => self.matcher.has_pat(id),
        };
        match (has_pat, &expands[..]) {
            (Id::TRUE, _) => return self.keep(id),
            (Id::FALSE, [only]) if only.condition() == Id::TRUE => {
                return self.follow(id, only, Stage::Late);
            }
            _ => {}
        }
        let kept = self.keep(id);
        let stays = self.completes(&kept);
        let (mut holds, mut types) = (stays, SmallVec::<[Type; 2]>::new());
        for expand in expands.iter().rev() {
            let outcome = self.follow(id, expand, Stage::Late);
            types = outcome
                .values
                .iter()
                .map(|&it| self.matcher.graph[it].ty)
                .collect();
            let completes = self.completes(&outcome);
            holds = self
                .matcher
                .graph
                .select(expand.condition(), completes, holds);
        }
        holds = self.matcher.graph.select(has_pat, stays, holds);
        let values = types.into_iter().map(|ty| self.unknown(ty)).collect();
        Outcome { values, holds }
    }

    /// A node with side effects needs a rule of its own, because no user is sure to fold it.
    fn keep(&mut self, id: Id) -> Outcome {
        if self.is_library_call(id) {
            return self.call(id);
        }
        let mut outcome = Outcome::of(id);
        if self.has_effects(id) {
            outcome.holds = self.select(id);
            self.selections.insert(id, Id::TRUE);
            self.may_be_replaced(&mut outcome);
        }
        outcome
    }

    pub(super) fn is_library_call(&self, id: Id) -> bool {
        let (machine, op) = (&self.description().machine, self.matcher.graph[id].op());
        op.is_some_and(|op| machine.library_symbol(op).is_some())
    }

    /// The calling convention takes operands of any type, and gives the result as it does an argument.
    fn call(&mut self, id: Id) -> Outcome {
        let node = self.matcher.graph[id].clone();
        let holds = match self.matcher.machine().has_calls {
            true => self.completes(&Outcome::from(SmallVec::from_slice(&node.operands))),
            false => self.blame(id),
        };
        let values = smallvec![self.unknown(node.ty)];
        Outcome { values, holds }
    }

    pub(super) fn has_effects(&self, id: Id) -> bool {
        let effects = |op: Op| match op.declared_index() {
            Some(index) => self.description().operations[index].effects,
            None => op.effects(0),
        };
        (self.matcher.graph[id].op()).is_some_and(|op| effects(op) != Effects::Pure)
    }

    /// Records that users cannot rely on the shapes of these values.
    pub(super) fn may_be_replaced(&mut self, outcome: &mut Outcome) {
        for value in &mut outcome.values {
            let graph = &self.matcher.graph;
            if graph[*value].is_constant() || is_wrapper(self.matcher, *value) {
                let (ty, is_selected) = (graph[*value].ty, self.settles(*value));
                outcome.holds = self.and(outcome.holds, is_selected);
                *value = self.unknown(ty);
            } else {
                let is_replaced = self.matcher.graph.symbol(Type::I1);
                self.is_gone_if(*value, is_replaced);
            }
        }
    }

    /// A wrapper that folds is left to [`Self::unwrapped`].
    fn is_gone_if(&mut self, id: Id, condition: Id) {
        if condition != Id::FALSE
            && self.matcher.graph[id].traits().is_some()
            && !is_wrapper(self.matcher, id)
        {
            let Matcher { graph, gone, .. } = &mut *self.matcher;
            let is_gone = gone.entry(id).or_insert(Id::FALSE);
            *is_gone = graph.or(*is_gone, condition);
        }
    }

    pub(super) fn follow(&mut self, root: Id, expand: &Match<'a>, stage: Stage) -> Outcome {
        let (instance, outer) = (&expand.instance, self.step);
        let rule = instance.entry.rule;
        self.step = Some(self.steps.len());
        self.steps.push(AppliedRule { rule, outer });
        self.depth += 1;
        let (mut values, mut holds) = (SmallVec::new(), Id::TRUE);
        for (index, node) in instance.effects().chain(instance.results()).enumerate() {
            let early = match stage {
                Stage::Early => deeper(|| self.early_detours(node)),
                Stage::Late => Id::TRUE,
            };
            let outcome = deeper(|| self.legalize(node));
            holds = self.all([holds, outcome.holds, early]);
            values.extend((index >= rule.effects.len()).then_some(outcome.values[0]));
        }
        if values.is_empty() {
            // Nothing uses it, so any will do.
            values.push(self.unknown(self.matcher.graph[root].ty));
        }
        (self.step, self.depth) = (outer, self.depth - 1);
        Outcome { values, holds }
    }
}

impl Outcome {
    pub fn of(value: Id) -> Outcome {
        Outcome::from(smallvec![value])
    }

    pub fn from(values: SmallVec<[Id; 2]>) -> Outcome {
        let holds = Id::TRUE;
        Outcome { values, holds }
    }
}

pub fn distinct(mut rules: Vec<&Rule>) -> Vec<&Rule> {
    let mut seen = FxHashSet::default();
    rules.retain(|rule| seen.insert(rule.span));
    rules
}
