//! Follows a rule's result through other rules, and gives its unknown operands the shapes that
//! those rules match. The search is breadth-first, so the shortest derivations come first.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cycles;
use super::trial::{Loop, Trials};
use crate::check::precedence::{firings, preempting_rules};
use crate::check::symbolic::{Entry, Graph, Guess, Id, Instance, Kind, Match, Matcher};
use crate::rules::RuleKind;

/// The most orders of commutative operands that are followed for a rule at a node.
const GUESSES: usize = 8;
/// The cost in steps of one run of the table, including the search for its constants.
const STEPS_OF_TRIAL: usize = 15;
/// The most rules in a derivation.
const LONGEST: usize = 16;

/// An input, and what some rules have made of it.
#[derive(Clone)]
struct Derivation {
    input: Id,
    /// The nodes that the input has been rewritten to.
    made: Vec<Id>,
    /// The nodes that rewriting has passed, other than those below the input.
    passed: Vec<Id>,
    /// The derivation's condition before expansion, and during it. During expansion a `Combine`
    /// applies only if its result can be selected.
    conditions: [Id; 2],
    length: usize,
}

pub struct Search<'s, 'a, 't> {
    matcher: &'s mut Matcher<'a>,
    trials: &'s mut Trials<'t>,
    start: &'a Entry<'a>,
    /// The queues, by how many operations a derivation has removed. A loop is found soonest from
    /// its smallest term, so a derivation that shrinks matters only if it can share other nodes.
    derivations: [VecDeque<Derivation>; 3],
    steps: usize,
}

impl<'s, 'a, 't> Search<'s, 'a, 't> {
    pub fn new(
        matcher: &'s mut Matcher<'a>,
        trials: &'s mut Trials<'t>,
        start: &'a Entry<'a>,
    ) -> Self {
        Search {
            matcher,
            trials,
            start,
            derivations: Default::default(),
            steps: 0,
        }
    }

    pub fn run(mut self, most_steps: usize) -> Option<Loop> {
        let graph = &mut self.matcher.graph;
        let input = Instance::most_general(graph, self.start).root();
        let derivation = Derivation {
            input,
            made: vec![input],
            passed: Vec::new(),
            conditions: [Id::TRUE; 2],
            length: 0,
        };
        self.apply(&derivation, self.start, input, &Guess::default());
        while self.steps < most_steps
            && let Some(derivation) = self.derivations.iter_mut().find_map(VecDeque::pop_front)
        {
            if let Some(found) = self.extend(derivation, most_steps) {
                return Some(found);
            }
        }
        None
    }

    /// Tries each rule at each node that is still to be rewritten, operands first.
    fn extend(&mut self, mut derivation: Derivation, most_steps: usize) -> Option<Loop> {
        let graph = &self.matcher.graph;
        let settled = operations(
            graph,
            &[&graph[derivation.input].operands[..], &derivation.passed].concat(),
        );
        let pending = operations(graph, &derivation.made);
        for node in pending.into_iter().filter(|it| !settled.contains(it)) {
            let expands = match self.matcher.always_has_pat(node) {
                true => &[],
                false => self.matcher.rivals(RuleKind::Expand, node),
            };
            for entry in self
                .matcher
                .rivals(RuleKind::Combine, node)
                .iter()
                .chain(expands)
            {
                if derivation.made == [node] && cycles::made(entry).next().is_none() {
                    continue;
                }
                for guess in self
                    .matcher
                    .guesses(entry.rule, node, &|_, _| false, GUESSES)
                {
                    let inputs = self.apply(&derivation, entry, node, &guess);
                    for (input, condition) in inputs
                        .into_iter()
                        .filter(|_| std::ptr::eq(self.start, entry))
                    {
                        let found = self.try_on(input, condition);
                        if found.is_some() {
                            return found;
                        }
                        self.steps += STEPS_OF_TRIAL;
                    }
                }
                if self.steps >= most_steps {
                    return None;
                }
            }
            derivation.passed.push(node);
        }
        None
    }

    fn try_on(&mut self, input: Id, condition: Id) -> Option<Loop> {
        let rule = self.start.rule;
        self.trials
            .run(self.matcher, rule, input, condition)
            .or_else(|| {
                let mut kept = (input, condition);
                for _ in 0..LONGEST {
                    match self.keep_an_operand(kept) {
                        Some(narrower) => kept = narrower,
                        None => break,
                    }
                }
                self.trials.run(
                    self.matcher,
                    rule,
                    kept.0,
                    Some(kept.1).filter(|_| kept.0 != input)?,
                )
            })
    }

    /// Gives a node below the input the shape that a `Pat` needs, so that it is not expanded first.
    fn keep_an_operand(&mut self, (input, condition): (Id, Id)) -> Option<(Id, Id)> {
        let matcher = &mut *self.matcher;
        let below = operations(&matcher.graph, &matcher.graph[input].operands);
        below.into_iter().find_map(|node| {
            if matcher.rivals(RuleKind::Expand, node).is_empty()
                || matcher.has_pat(node) != Id::FALSE
            {
                return None;
            }
            matcher.rivals(RuleKind::Pat, node).iter().find_map(|pat| {
                let guess = matcher.guesses(pat.rule, node, &|_, _| false, 1).pop()?;
                let mut substitution = guess.substitution();
                let [input, node, condition] =
                    [input, node, condition].map(|it| substitution.of(&mut matcher.graph, it));
                let holds = matcher.matches(pat, node).first()?.condition();
                (!matcher.graph[input].is_constant())
                    .then(|| (input, matcher.graph.and(condition, holds)))
            })
        })
    }

    /// Gives each input on which the rule applies here, with the condition for that.
    fn apply(
        &mut self,
        derivation: &Derivation,
        entry: &'a Entry<'a>,
        node: Id,
        guess: &Guess,
    ) -> Vec<(Id, Id)> {
        let (graph, mut substitution) = (&mut self.matcher.graph, guess.substitution());
        let mut new = |&id: &Id| substitution.of(graph, id);
        let [made, passed] = [&derivation.made, &derivation.passed]
            .map(|it| Vec::from_iter(it.iter().map(&mut new)));
        let (input, node, conditions) = (
            new(&derivation.input),
            new(&node),
            derivation.conditions.each_ref().map(new),
        );
        // A guess may have made the operands constants, so that there is nothing to rewrite.
        if graph[input].is_constant() || derivation.length == LONGEST {
            return Vec::new();
        }
        self.steps += 1;
        let (size, mut inputs) = (operations(graph, &[input]).len(), Vec::new());
        let late = firings(self.matcher, entry, node);
        let is_combine = entry.rule.kind == RuleKind::Combine && !late.is_empty();
        let earlier = self.matcher.rivals(RuleKind::Combine, node).iter();
        let earlier = earlier.take_while(|it| is_combine && !std::ptr::eq(*it, entry));
        let early = preempting_rules(self.matcher, RuleKind::Pat, earlier, node);
        let graph = &mut self.matcher.graph;
        let mut taken = [graph.any(early.iter().map(|it| it.1)), Id::FALSE];
        for (found, fires) in late {
            let conditions = [0, 1].map(|stage| {
                let wins = graph.unless(fires, taken[stage]);
                taken[stage] = graph.or(taken[stage], fires);
                graph.and(conditions[stage], wins)
            });
            let made = replaced(graph, &made, &found);
            let lost = size.saturating_sub(operations(graph, &made).len());
            if conditions[1] != Id::FALSE {
                inputs.extend(conditions.map(|it| (input, it)));
                if let Some(derivations) = self.derivations.get_mut(lost) {
                    derivations.push_back(Derivation {
                        input,
                        made,
                        passed: passed.clone(),
                        conditions,
                        length: derivation.length + 1,
                    });
                }
            }
        }
        inputs.dedup();
        inputs
    }
}

/// The operations that some nodes are made of, in the order in which they are rewritten.
fn operations(graph: &Graph, roots: &[Id]) -> Vec<Id> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::from_iter(roots.iter().rev().map(|&it| (it, false)));
    while let Some((id, is_open)) = pending.pop() {
        if is_open {
            order.push(id);
        } else if matches!(graph[id].kind, Kind::Operation(..) | Kind::Result(_)) && seen.insert(id)
        {
            pending.push((id, true));
            pending.extend(graph[id].operands.iter().rev().map(|&it| (it, false)));
        }
    }
    order
}

/// Some nodes, with a match's right side in place of its root.
fn replaced(graph: &mut Graph, roots: &[Id], found: &Match) -> Vec<Id> {
    let (root, results) = (
        found.instance.root(),
        Vec::from_iter(found.instance.results()),
    );
    let mut copies = FxHashMap::default();
    for id in operations(graph, roots) {
        let mut node = graph[id].clone();
        let copy = match node.kind {
            _ if id == root => results.first().copied(),
            Kind::Result(index) if node.operands[0] == root => {
                results.get(usize::from(index)).copied()
            }
            kind => {
                for operand in &mut node.operands {
                    *operand = copies.get(operand).copied().unwrap_or(*operand);
                }
                Some(graph.add(kind, node.ty, &node.operands))
            }
        };
        copies.extend(copy.map(|it| (id, it)));
    }
    let kept = roots.iter().filter_map(|it| copies.get(it).copied());
    let later = results
        .iter()
        .copied()
        .skip(1)
        .filter(|_| roots.contains(&root));
    found.instance.effects().chain(kept).chain(later).collect()
}
