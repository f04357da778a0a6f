//! Matches rules against a symbolic node, which stands for many inputs.
//!
//! A rule that would have to look into an unknown value does not match.

use std::rc::Rc;

use dagsel_runtime::description::{InstructionId, ProcessorId};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::ranking::Machine;
use super::{Entry, Graph, Id, Instance, Kind, Outline, Ranking};
use crate::rules::{Rule, RuleKind};

/// The most orders of a rule's commutative operands that are tried.
pub(super) const ORDERS: usize = 1 << 13;

/// A graph with more nodes is cleared between queries, so that it stays in the CPU's cache.
const KEPT_NODES: usize = 1 << 10;

/// An operation, its type and those of its operands.
type Signature = (Op, Type, SmallVec<[Type; 4]>);

pub(super) type Fields = SmallVec<[Id; 16]>;

/// One way to fill the operand fields of an instruction.
#[derive(Clone)]
pub struct Encoding {
    pub condition: Id,
    /// The matched nodes that must be selected on their own.
    pub registers: SmallVec<[Id; 4]>,
    /// What an instruction's guard reads in each field.
    pub(super) fields: Fields,
}

pub struct Match<'a> {
    pub instance: Instance<'a>,
    /// The possible encodings of each instruction of a `Pat`, and then of its results.
    pub encodings: Vec<Vec<Encoding>>,
}

impl Match<'_> {
    pub fn condition(&self) -> Id {
        self.instance.condition
    }
}

pub struct Matcher<'a> {
    pub ranking: &'a Ranking<'a>,
    pub graph: Graph,
    /// The nodes that may be replaced before a user's rule sees them, each with the condition for
    /// that.
    pub gone: FxHashMap<Id, Id>,
    /// The matcher works for the first of these processors. The others have agreed with it on every
    /// rule so far.
    processors: Vec<ProcessorId>,
    /// The guards of instructions, by the values of their fields.
    pub(super) guards: FxHashMap<(InstructionId, Fields), Id>,
    /// A cache of [`Self::best`] for these processors.
    found: FxHashMap<(RuleKind, Id), Rc<[Match<'a>]>>,
    /// For each signature, the processors that do not always have a `Pat`.
    lacking: FxHashMap<Signature, Vec<ProcessorId>>,
}

/// A left side that is partly matched.
#[derive(Clone)]
struct Attempt {
    goals: SmallVec<[(TermId, Id); 8]>,
    nodes: SmallVec<[Option<Id>; 16]>,
    condition: Id,
}

impl<'a> Matcher<'a> {
    pub fn new(ranking: &'a Ranking<'a>) -> Matcher<'a> {
        Matcher {
            ranking,
            graph: Graph::new(),
            gone: FxHashMap::default(),
            processors: Vec::new(),
            guards: FxHashMap::default(),
            found: FxHashMap::default(),
            lacking: FxHashMap::default(),
        }
    }

    /// Lets the matcher clear its graph. The caller must not use any earlier node again.
    pub fn release_nodes(&mut self) {
        if self.graph.len() > KEPT_NODES {
            self.graph.clear();
            self.guards.clear();
        }
    }

    /// Runs a query for the first of `processors`. Removes and returns all the processors for which
    /// it has the same answer.
    pub fn ask<T>(
        &mut self,
        processors: &mut Vec<ProcessorId>,
        question: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<ProcessorId>) {
        self.processors.clone_from(processors);
        self.found = FxHashMap::default();
        self.gone = FxHashMap::default();
        let answer = question(self);
        processors.retain(|it| !self.processors.contains(it));
        (answer, std::mem::take(&mut self.processors))
    }

    /// The processors that have agreed on every rule of the current query so far.
    pub fn processors(&self) -> &[ProcessorId] {
        &self.processors
    }

    /// That of the first processor. The others share it after [`Self::keep_one_machine`].
    pub fn machine(&self) -> &'a Machine {
        &self.ranking.machines[self.processors[0].index()]
    }

    /// Leaves the processors whose machine differs from the first one's to a later question.
    pub fn keep_one_machine(&mut self) {
        let (own, machines) = (self.machine(), &self.ranking.machines);
        self.processors.retain(|it| machines[it.index()] == *own);
    }

    fn applies(&mut self, rule: &Rule) -> bool {
        if rule.processors.len() == self.ranking.set.description.processors.len() {
            return true;
        }
        let has = |processor: &ProcessorId| rule.processors.binary_search(processor).is_ok();
        let applies = has(&self.processors[0]);
        self.processors.retain(|it| has(it) == applies);
        applies
    }

    pub fn rivals(&self, kind: RuleKind, node: Id) -> &'a [Entry<'a>] {
        let node = &self.graph[node];
        self.ranking.rivals(kind, node.op(), node.ty)
    }

    /// The matches of the rules of one kind, in order, up to the first that is unconditional. A
    /// form's matches continue past that, since a guard can still reject an alternative.
    pub fn best(&mut self, kind: RuleKind, node: Id) -> Rc<[Match<'a>]> {
        if let Some(known) = self.found.get(&(kind, node)) {
            return known.clone();
        }
        let (mut found, is_final) = (Vec::new(), !matches!(kind, RuleKind::Alternative(_)));
        let (rivals, outline) = (self.rivals(kind, node), Outline::of_node(&self.graph, node));
        for entry in rivals.iter().filter(|it| it.outline.is_within(outline)) {
            found.append(&mut self.matches(entry, node));
            if is_final && found.last().is_some_and(|it| it.condition() == Id::TRUE) {
                break;
            }
        }
        let found: Rc<[_]> = found.into();
        self.found.insert((kind, node), found.clone());
        found
    }

    /// Whether any `Pat` matches.
    pub fn has_pat(&mut self, node: Id) -> Id {
        if self.always_has_pat(node) {
            return Id::TRUE;
        }
        self.any_pat(node)
    }

    fn any_pat(&mut self, node: Id) -> Id {
        let found = self.best(RuleKind::Pat, node);
        self.graph.any(found.iter().map(Match::condition))
    }

    /// Whether each processor has a `Pat` for any node with this one's operation and types. Most
    /// nodes are such, and then no rule tells the processors apart.
    pub fn always_has_pat(&mut self, node: Id) -> bool {
        let (graph, ranking) = (&self.graph, self.ranking);
        let (Kind::Operation(op, _), ty) = (graph[node].kind, graph[node].ty) else {
            return false;
        };
        let operands = graph[node].operands.iter().map(|&it| graph[it].ty);
        let lacking = self.lacking.entry((op, ty, operands.collect()));
        let lacking = lacking.or_insert_with_key(|(_, _, types)| {
            let (mut matcher, mut lacking) = (Matcher::new(ranking), Vec::new());
            let operands = Vec::from_iter(types.iter().map(|&it| matcher.graph.value(None, it)));
            let traits = matcher.graph.any_traits(op);
            let any = matcher
                .graph
                .push(Kind::Operation(op, traits), ty, &operands);
            let count = ranking.set.description.processors.len();
            let mut processors = Vec::from_iter((0..count).map(ProcessorId::new));
            while !processors.is_empty() {
                let (has_pat, alike) = matcher.ask(&mut processors, |it| it.any_pat(any));
                lacking.extend(alike.into_iter().filter(|_| has_pat != Id::TRUE));
            }
            lacking
        });
        !lacking.iter().any(|it| self.processors.contains(it))
    }

    /// The matches of one rule, in order, up to the first that is certain.
    pub fn matches(&mut self, entry: &'a Entry<'a>, node: Id) -> Vec<Match<'a>> {
        let (rule, mut found) = (entry.rule, Vec::new());
        if !self.may_fit(rule, rule.left, node, 2) || !self.applies(rule) {
            return found;
        }
        let mut next = Some(Attempt {
            goals: smallvec![(rule.left, node)],
            nodes: smallvec![None; rule.terms.len()],
            condition: Id::TRUE,
        });
        let mut attempts = Vec::new();
        for _ in 0..ORDERS {
            let Some(mut attempt) = next.take().or_else(|| attempts.pop()) else {
                break;
            };
            if !self.pursue(rule, &mut attempt, &mut attempts) {
                continue;
            }
            let nodes = attempt.nodes.iter().map(|it| it.unwrap_or_default());
            let instance =
                Instance::new(&mut self.graph, entry, nodes.collect(), attempt.condition);
            let encoded = self.encode(instance);
            match encoded.condition() {
                Id::FALSE => continue,
                Id::TRUE => attempts.clear(),
                _ => {}
            }
            found.push(encoded);
        }
        found
    }

    /// Compares operations and types, down to a depth. Most rules fail here.
    pub(super) fn may_fit(&self, rule: &Rule, id: TermId, node: Id, depth: u32) -> bool {
        let (term, node) = (&rule.terms[id], &self.graph[node]);
        let Some(op) = rule.required_op(id) else {
            // An alternative that is one variable takes any type.
            return term.ty == node.ty || id == rule.left;
        };
        if node.op() != Some(op) || term.ty != node.ty {
            return false;
        }
        match (term.kind, node.kind) {
            (TermKind::Constant(wanted), Kind::Literal(bits)) => wanted == bits,
            (TermKind::Constant(_) | TermKind::Variable(_), _) => true,
            (TermKind::Result(wanted), Kind::Result(index)) if wanted != index => false,
            _ if term.operands.len() != node.operands.len() => false,
            _ if depth == 0 => true,
            _ => {
                let fit = |swap: usize| {
                    term.operands.iter().enumerate().all(|(at, &operand)| {
                        let at = if at < 2 { at ^ swap } else { at };
                        self.may_fit(rule, operand, node.operands[at], depth - 1)
                    })
                };
                fit(0) || (self.ranking.set.is_commutative(op) && fit(1))
            }
        }
    }

    /// Whether an attempt matches all its remaining terms. Untried choices are pushed on `later`.
    fn pursue(&mut self, rule: &Rule, attempt: &mut Attempt, later: &mut Vec<Attempt>) -> bool {
        while let Some((id, node)) = attempt.goals.pop() {
            let term = &rule.terms[id];
            if let Some(earlier) = attempt.nodes[id.index()] {
                let are_constants = [earlier, node].map(|it| self.graph[it].is_constant());
                if earlier != node && are_constants != [true; 2] {
                    return false;
                }
                let same = self.graph.same(earlier, node);
                attempt.condition = self.graph.and(attempt.condition, same);
                continue;
            }
            if !self.may_fit(rule, id, node, 0) {
                return false;
            }
            attempt.nodes[id.index()] = Some(node);
            if let (TermKind::Operation(..), Some(&is_gone)) = (term.kind, self.gone.get(&node))
                && (id != rule.left || matches!(rule.kind, RuleKind::Alternative(_)))
            {
                attempt.condition = self.graph.unless(attempt.condition, is_gone);
            }
            let operands = self.graph[node].operands.clone();
            let with = |attempt: &mut Attempt, operands: &[Id]| {
                let goals = term.operands.iter().copied().zip(operands.iter().copied());
                attempt.goals.extend(goals.rev());
            };
            match term.kind {
                TermKind::Constant(bits) => {
                    let wanted = self.graph.literal(term.ty, bits);
                    let same = self.graph.same(node, wanted);
                    attempt.condition = self.graph.and(attempt.condition, same);
                }
                TermKind::Form(form) => {
                    for found in self.best(RuleKind::Alternative(form), node).iter().rev() {
                        let mut other = attempt.clone();
                        other.condition = self.graph.and(other.condition, found.condition());
                        for (&output, value) in term.operands.iter().zip(found.instance.results()) {
                            other.nodes[output.index()] =
                                Some(match self.graph[value].is_constant() {
                                    true => self.graph.cast(value, rule.terms[output].ty),
                                    false => value,
                                });
                        }
                        later.push(other);
                    }
                    return false;
                }
                TermKind::Operation(op, _) if self.ranking.set.is_commutative(op) => {
                    let (mut other, mut swapped) = (attempt.clone(), operands.clone());
                    swapped.swap(0, 1);
                    with(&mut other, &swapped);
                    later.push(other);
                    with(attempt, &operands);
                }
                _ => with(attempt, &operands),
            }
        }
        attempt.condition != Id::FALSE
    }
}
