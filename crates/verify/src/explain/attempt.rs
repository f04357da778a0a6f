//! Matches one rule's left side against a node, and records each check that fails.

use std::ops::{ControlFlow, Range};

use dagsel_matcher_gen::rules::{Rule, RuleKind};
use dagsel_runtime::ir::{
    Consistency, Effects, Flags, Function, NodeId, Op, OpClass, Spaces, Type,
};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind};

use super::explainer::{Explainer, Subject};
use super::fault::{Binding, Fault, Problem};

/// The limit on the operand orders and operand-form alternatives that are tried for one rule.
const MOST_TRIES: usize = 1 << 16;

/// One way to lay a rule over a graph.
#[derive(Clone)]
pub struct Attempt<'a> {
    pub rule: &'a Rule,
    /// The alternatives that the rule's operand forms take.
    pub alternatives: Vec<Attempt<'a>>,
    /// For each term. `None` where the left side does not fit, and for poison.
    pub(super) bindings: Vec<Option<Binding>>,
    pub(super) faults: Vec<Fault>,
    /// How many operations of the left side are in the graph, and how many are not.
    found: usize,
    missing: usize,
    goals: Vec<(TermId, Binding)>,
    /// Forms are matched last, as in the table.
    forms: Vec<TermId>,
}

impl Attempt<'_> {
    pub fn matches(&self) -> bool {
        self.faults.is_empty()
    }

    /// Sorts a match first, and then the nearest miss.
    pub fn distance(&self) -> impl Ord + use<> {
        let found = if self.matches() { 0 } else { self.found };
        (self.cost(), std::cmp::Reverse(found))
    }

    /// Whether the types fit, exactly one check fails, and more of the left side's operations are
    /// present than are missing.
    pub fn is_near_miss(&self) -> bool {
        self.faults.len() == 1 && !self.has_wrong_type() && self.found > self.missing
    }

    /// The operations below the root that the rule and its alternatives fold.
    pub fn folded(&self) -> Vec<NodeId> {
        let is_left = self.rule.left_terms();
        let is_alternative = matches!(self.rule.kind, RuleKind::Alternative(_));
        let own = self.rule.terms.iter().filter(|(id, term)| {
            is_left[id.index()]
                && matches!(term.kind, TermKind::Operation(..))
                && (is_alternative || *id != self.rule.left)
        });
        own.filter_map(|(id, _)| self.bindings[id.index()]?.node())
            .chain(self.alternatives.iter().flat_map(Attempt::folded))
            .collect()
    }

    /// Makes a miss of a match that selection passed over, which happens if it folds an ordered node.
    pub fn pass_over(&mut self, function: &Function) {
        let is_ordered = |node: &NodeId| function[*node].effects == Effects::Ordered;
        if let Some(node) = self.folded().into_iter().find(is_ordered)
            && self.matches()
        {
            self.fail(self.rule.left, Problem::RepeatedEffect(node));
        }
    }

    pub(super) fn fail(&mut self, term: TermId, problem: Problem) {
        self.faults.push(Fault { term, problem });
    }

    fn cost(&self) -> usize {
        self.faults.len() + self.missing
    }

    /// Records a failed check for a term, and gives up on the terms below it.
    fn miss(&mut self, term: TermId, problem: Problem) {
        self.fail(term, problem);
        let mut below = vec![false; term.index() + 1];
        below[term.index()] = true;
        for (id, term) in self.rule.terms.iter().rev() {
            if below.get(id.index()) == Some(&true) {
                self.missing += usize::from(self.rule.required_op(id).is_some());
                (term.operands.iter()).for_each(|it| below[it.index()] = true);
            }
        }
    }

    fn descend(&mut self, term: TermId, operands: &[Binding]) {
        let terms = self.rule.terms[term].operands.iter().copied();
        self.goals.extend(terms.zip(operands.iter().copied()).rev());
    }
}

/// The search for the matches of rules at one root.
#[derive(Clone, Copy)]
pub(super) struct Search<'s, 'a> {
    pub explainer: &'s Explainer<'a>,
    pub subject: Subject<'s>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn function(self) -> &'s Function {
        self.subject.graph.function
    }

    pub fn nearest(self, rule: &'a Rule, value: Binding) -> Attempt<'a> {
        let mut nearest = None;
        self.explore(rule, value, usize::MAX, |attempt| {
            let next = match attempt.cost() {
                0 => ControlFlow::Break(()),
                cost => ControlFlow::Continue(cost),
            };
            nearest = Some(attempt);
            next
        });
        nearest.expect("no bound drops the first attempt")
    }

    pub fn matches(self, rule: &'a Rule, value: Binding) -> Vec<Attempt<'a>> {
        let mut matches = Vec::new();
        self.explore(rule, value, 1, |attempt| {
            matches.push(attempt);
            ControlFlow::Continue(1)
        });
        matches
    }

    /// A branch-and-bound search: visits the attempts that cost less than a bound, in the table's
    /// order. Each visit returns the new bound.
    fn explore(
        self,
        rule: &'a Rule,
        value: Binding,
        mut bound: usize,
        mut visit: impl FnMut(Attempt<'a>) -> ControlFlow<(), usize>,
    ) {
        let mut first = Attempt {
            rule,
            alternatives: Vec::new(),
            bindings: vec![None; rule.terms.len()],
            faults: Vec::new(),
            found: 0,
            missing: 0,
            goals: vec![(rule.left, value)],
            forms: Vec::new(),
        };
        if !rule.processors.contains(&self.subject.processor) {
            first.fail(rule.left, Problem::Processor);
        }
        let mut later = vec![first];
        let mut tries = 0..MOST_TRIES;
        while tries.next().is_some() {
            let Some(mut attempt) = later.pop() else {
                return;
            };
            while attempt.cost() < bound {
                if let Some((term, value)) = attempt.goals.pop() {
                    self.fit(&mut attempt, term, value, &mut later);
                } else if !attempt.forms.is_empty() {
                    let form = attempt.forms.remove(0);
                    self.bind_outputs(&mut attempt, form, &mut later);
                } else {
                    self.finish(&mut attempt, &mut tries);
                    break;
                }
            }
            if attempt.cost() < bound {
                match visit(attempt) {
                    ControlFlow::Continue(next) => bound = next,
                    ControlFlow::Break(()) => return,
                }
            }
        }
    }

    fn finish(self, attempt: &mut Attempt<'a>, tries: &mut Range<usize>) {
        // Guards may read any part of the left side.
        if attempt
            .faults
            .iter()
            .all(|it| it.problem.leaves_the_shape())
        {
            self.compute(attempt);
        }
        if attempt.matches() && attempt.rule.kind == RuleKind::Pat {
            self.encode(attempt, tries);
        }
    }

    /// Matches one term. The other order of its operands is left for `later`.
    fn fit(
        self,
        attempt: &mut Attempt<'a>,
        id: TermId,
        value: Binding,
        later: &mut Vec<Attempt<'a>>,
    ) {
        let (rule, function) = (attempt.rule, self.function());
        let term = &rule.terms[id];
        if let Some(earlier) = attempt.bindings[id.index()] {
            if !self.are_same(earlier, value) {
                attempt.fail(id, Problem::Twice(earlier, value));
                attempt.missing += 1;
            }
            return;
        }
        let (op, ty, payload) = match value {
            Binding::Node { id, .. } => {
                let node = &function[id];
                (Some(node.op), node.ty, node.payload.into())
            }
            Binding::Constant(ty, bits) => (Some(Op::CONSTANT), ty, bits),
            Binding::Register => (None, Type::VOID, 0),
        };
        let operands = value.node().map_or(&[][..], |node| function.operands(node));
        let wanted = rule.required_op(id);
        let has_shape = match term.kind {
            _ if wanted.is_some() && wanted != op => false,
            TermKind::Operation(..) => term.operands.len() == operands.len(),
            TermKind::Result(index) => payload == index.into(),
            _ => true,
        };
        if !has_shape {
            return attempt.miss(id, Problem::Other(value));
        }
        // An alternative that is a single variable accepts any type. Only the first wrong type is
        // reported, since it causes the others.
        let is_checked = (wanted.is_some() || id != rule.left) && !attempt.has_wrong_type();
        if is_checked && ty != term.ty {
            attempt.fail(id, Problem::Type(ty));
        }
        attempt.bindings[id.index()] = Some(value);
        attempt.found += usize::from(wanted.is_some_and(|it| it.class() != OpClass::Leaf));
        match (term.kind, value) {
            (TermKind::Constant(bits), _) if bits != payload => {
                attempt.miss(id, Problem::Other(value))
            }
            (TermKind::Form(_), _) => attempt.forms.push(id),
            (
                TermKind::Operation(..) | TermKind::Result(_),
                Binding::Node { id: node, is_owned },
            ) => {
                if let TermKind::Operation(_, qualifiers) = term.kind {
                    self.qualify(attempt, id, node, qualifiers);
                    if let Some(problem) = self.why_unfoldable(rule.kind, node, is_owned) {
                        attempt.fail(id, problem);
                    }
                }
                let hold = |&id: &NodeId| Binding::Node {
                    id,
                    is_owned: is_owned && function[id].uses == 1,
                };
                let operands: Vec<_> = operands.iter().map(hold).collect();
                if self.explainer.set.is_commutative(function[node].op) {
                    let (mut other, mut swapped) = (attempt.clone(), operands.clone());
                    swapped.swap(0, 1);
                    other.descend(id, &swapped);
                    later.push(other);
                }
                attempt.descend(id, &operands);
            }
            _ => {}
        }
    }

    /// Equal constants are one value, even where the graph has several nodes for them.
    pub fn are_same(self, a: Binding, b: Binding) -> bool {
        match a.constant(self.function()) {
            None => a.node() == b.node(),
            constant => constant == b.constant(self.function()),
        }
    }

    fn qualify(self, attempt: &mut Attempt, term: TermId, node: NodeId, wanted: Qualifiers) {
        let node = &self.function()[node];
        let mut require = |holds: bool, problem| {
            if !holds {
                attempt.fail(term, problem);
            }
        };
        let lacking = Flags(wanted.flags.0 & !node.flags.0);
        require(lacking == Flags::NONE, Problem::Flags(lacking));
        require(!wanted.one_use || node.uses == 1, Problem::Uses(node.uses));
        if node.op.has_consistency() {
            let needed = Consistency::from_payload(node.payload);
            require(needed.is_met_by(wanted.consistency), Problem::TooStrong);
        }
        if node.op.accesses_memory() {
            let access = node.access();
            let is_in_space = wanted.spaces == Spaces::NONE || wanted.spaces.contains(access.space);
            require(is_in_space, Problem::Space(access.space));
            let is_aligned = wanted.align.is_none_or(|it| access.align() >= it.into());
            require(is_aligned, Problem::Alignment(access.align()));
            let may_be_volatile = wanted.maybe_volatile || node.op.class() == OpClass::Atomic;
            require(may_be_volatile || access.is_plain(), Problem::Volatile);
            require(!(wanted.not_atomic && access.atomic), Problem::Atomic);
        }
    }

    fn why_unfoldable(self, kind: RuleKind, node: NodeId, is_owned: bool) -> Option<Problem> {
        let (function, root) = (self.function(), self.subject.root);
        let effects = function[node].effects;
        if effects == Effects::Pure || node == root {
            return None;
        }
        if !is_owned {
            return Some(Problem::SharedEffect);
        }
        if effects == Effects::Ordered && matches!(kind, RuleKind::Combine | RuleKind::Expand) {
            return Some(Problem::OrderedInRewrite);
        }
        let is_in_the_way = |between: &NodeId| match function[*between].effects {
            Effects::Pure => false,
            Effects::Reads => effects == Effects::Ordered,
            Effects::Ordered => true,
        };
        // A terminator is an ordered node, so this also prevents a fold across blocks.
        let obstacle = (node.0 + 1..root.0).map(NodeId).find(is_in_the_way);
        obstacle.map(Problem::Obstacle)
    }
}
