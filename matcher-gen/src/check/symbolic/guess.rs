//! Unifies a rule's left side with a node, to find what the node's unknown values would have to be.
//! The unifier is called a guess. It fixes only shapes, and [`Matcher::matches`] then gives the
//! condition.

use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::matcher::ORDERS;
use super::{Graph, Id, Kind, Matcher, deeper};
use crate::rules::Rule;

#[derive(Clone, Default)]
pub struct Guess {
    /// The substitution: each node, with the node that it is unified with.
    identities: SmallVec<[(Id, Id); 4]>,
    /// The hypothetical nodes that the guess has created.
    pub opened: SmallVec<[Id; 4]>,
}

/// Applies a guess to nodes and conditions.
pub struct Substitution<'g> {
    guess: &'g Guess,
    known: FxHashMap<Id, Id>,
}

#[derive(Clone, Copy)]
enum Goal {
    Fits(TermId, Id),
    Same(Id, Id),
}

#[derive(Clone)]
struct Attempt {
    goals: SmallVec<[Goal; 8]>,
    nodes: SmallVec<[Option<Id>; 16]>,
    guess: Guess,
}

impl Guess {
    /// Whether the rule fits the node as it is.
    pub fn is_empty(&self) -> bool {
        self.identities.is_empty()
    }

    pub fn substitution(&self) -> Substitution<'_> {
        Substitution {
            guess: self,
            known: FxHashMap::default(),
        }
    }

    fn resolve(&self, mut id: Id) -> Id {
        while let Some(known) = self.identities.iter().find(|it| it.0 == id) {
            id = known.1;
        }
        id
    }

    /// Unifies two nodes. Fails the occurs check if the other node contains the first.
    fn identify(&mut self, graph: &Graph, id: Id, other: Id) -> bool {
        let (mut pending, mut seen) = (vec![other], FxHashSet::default());
        while let Some(part) = pending.pop().map(|it| self.resolve(it)) {
            if part == id {
                return false;
            }
            if seen.insert(part) && !graph[part].is_constant() {
                pending.extend(&graph[part].operands);
            }
        }
        self.identities.push((id, other));
        true
    }
}

impl Substitution<'_> {
    pub fn of(&mut self, graph: &mut Graph, id: Id) -> Id {
        let id = self.guess.resolve(id);
        if self.guess.is_empty() || graph[id].operands.is_empty() {
            return id;
        }
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let node = graph[id].clone();
        // A fact refers to the node before the substitution. This entry ends the walk if the node
        // now lies below itself.
        self.known.insert(id, id);
        let operands = node.operands.iter();
        let operands: SmallVec<[Id; 4]> =
            operands.map(|&it| deeper(|| self.of(graph, it))).collect();
        let new = match node.kind {
            _ if operands == node.operands => id,
            Kind::Computed(op, flags) => graph.compute_with(op, flags, node.ty, &operands),
            Kind::Fact(fact) => graph.fact(fact, node.ty, operands[0]),
            kind => match graph.add(kind, node.ty, &operands) {
                // Poison is not folded, so rules still see it.
                folded if graph.is_defined(folded) != Id::TRUE => {
                    graph.push(kind, node.ty, &operands)
                }
                new => new,
            },
        };
        self.known.insert(id, new);
        new
    }
}

impl Matcher<'_> {
    /// Up to `most` guesses. A node that `is_open` may stay as it is, or be unified with any other.
    pub fn guesses(
        &mut self,
        rule: &Rule,
        node: Id,
        is_open: &dyn Fn(&Self, Id) -> bool,
        most: usize,
    ) -> Vec<Guess> {
        let mut next = Some(Attempt {
            goals: smallvec![Goal::Fits(rule.left, node)],
            nodes: smallvec![None; rule.terms.len()],
            guess: Guess::default(),
        });
        let (mut later, mut found) = (Vec::new(), Vec::new());
        for _ in 0..ORDERS {
            let Some(mut attempt) = next.take().or_else(|| later.pop()) else {
                break;
            };
            let mut holds = true;
            while holds && let Some(goal) = attempt.goals.pop() {
                holds = match goal {
                    Goal::Fits(term, id) => {
                        self.fit(rule, (term, id), is_open, &mut attempt, &mut later)
                    }
                    Goal::Same(a, b) => self.equate([a, b], is_open, &mut attempt, &mut later),
                };
            }
            found.extend(holds.then_some(attempt.guess));
            if found.len() == most {
                break;
            }
        }
        found
    }

    fn fit(
        &mut self,
        rule: &Rule,
        (id, node): (TermId, Id),
        is_open: &dyn Fn(&Self, Id) -> bool,
        attempt: &mut Attempt,
        later: &mut Vec<Attempt>,
    ) -> bool {
        let (term, node) = (&rule.terms[id], attempt.guess.resolve(node));
        if let Some(earlier) = attempt.nodes[id.index()] {
            attempt.goals.push(Goal::Same(earlier, node));
            return true;
        }
        attempt.nodes[id.index()] = Some(node);
        let (fits, op) = (self.may_fit(rule, id, node, 0), rule.required_op(id));
        let Some(op) = op.filter(|_| term.ty == self.graph[node].ty) else {
            return fits;
        };
        if id != rule.left && (self.graph[node].op().is_none() || is_open(self, node)) {
            if !fits {
                self.open(rule, id, node, attempt);
                return true;
            }
            later.push(attempt.clone());
            self.open(rule, id, node, later.last_mut().expect("it was just added"));
        }
        if fits && matches!(term.kind, TermKind::Operation(..) | TermKind::Result(_)) {
            let goals = |operands: &[Id]| {
                let pairs = term.operands.iter().zip(operands).rev();
                SmallVec::<[Goal; 4]>::from_iter(pairs.map(|(&term, &id)| Goal::Fits(term, id)))
            };
            self.in_each_order(
                self.ranking.set.is_commutative(op),
                node,
                goals,
                attempt,
                later,
            );
        }
        fits
    }

    /// Creates the hypothetical node that a term matches, with unknown operands.
    fn open(&mut self, rule: &Rule, id: TermId, node: Id, attempt: &mut Attempt) {
        let (term, graph) = (&rule.terms[id], &mut self.graph);
        let operands = term.operands.iter();
        let operands: SmallVec<[Id; 4]> = operands
            .map(|&it| graph.value(None, rule.terms[it].ty))
            .collect();
        let opened = graph.any_match(rule, term, &operands);
        attempt.guess.identities.push((node, opened));
        attempt.guess.opened.push(opened);
        let goals = term.operands.iter().zip(operands);
        attempt
            .goals
            .extend(goals.map(|(&term, id)| Goal::Fits(term, id)));
    }

    /// Value numbering merges nodes that differ only in flags, or in the order of commutative
    /// operands.
    fn equate(
        &self,
        pair: [Id; 2],
        is_open: &dyn Fn(&Self, Id) -> bool,
        attempt: &mut Attempt,
        later: &mut Vec<Attempt>,
    ) -> bool {
        let (graph, [a, b]) = (&self.graph, pair.map(|it| attempt.guess.resolve(it)));
        if a == b || (graph[a].is_constant() && graph[b].is_constant()) {
            return true;
        }
        for (one, other) in [(b, a), (a, b)] {
            if graph[one].op().is_none() {
                return attempt.guess.identify(graph, one, other);
            }
        }
        for (one, other) in [(b, a), (a, b)]
            .into_iter()
            .filter(|it| is_open(self, it.0))
        {
            let mut replaced = attempt.clone();
            later.extend((replaced.guess.identify(graph, one, other)).then_some(replaced));
        }
        let heads = [a, b].map(|it| (graph[it].op(), graph[it].operands.len()));
        let are_alike = heads[0] == heads[1] && attempt.guess.identify(graph, b, a);
        if are_alike {
            let goals = |operands: &[Id]| {
                let pairs = graph[a].operands.iter().zip(operands);
                pairs.map(|(&a, &b)| Goal::Same(a, b)).collect()
            };
            let commutes = (heads[0].0).is_some_and(|op| self.ranking.set.is_commutative(op));
            self.in_each_order(commutes, b, goals, attempt, later);
        }
        are_alike
    }

    fn in_each_order(
        &self,
        commutes: bool,
        node: Id,
        goals: impl Fn(&[Id]) -> SmallVec<[Goal; 4]>,
        attempt: &mut Attempt,
        later: &mut Vec<Attempt>,
    ) {
        let operands = &self.graph[node].operands;
        if commutes {
            let (mut other, mut swapped) = (attempt.clone(), operands.clone());
            swapped.swap(0, 1);
            other.goals.extend(goals(&swapped));
            later.push(other);
        }
        attempt.goals.extend(goals(operands));
    }
}
