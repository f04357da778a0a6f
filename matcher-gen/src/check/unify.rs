//! Unifies two left sides, to find the smallest graphs that both match.

use dagsel_runtime::ir::Op;
use dagsel_runtime::term::{Term, TermId, TermKind};

use super::symbolic::{Graph, Id};
use crate::rules::{Rule, RuleSet};

/// The most orders of commutative operands that are tried for a pair of rules.
const ORDERS: usize = 256;

/// A term of either rule. Those of the second are numbered after those of the first.
type Part = usize;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub set: &'a RuleSet,
    pub rules: [&'a Rule; 2],
}

#[derive(Clone)]
struct Attempt {
    goals: Vec<[Part; 2]>,
    /// A union-find. The representative of a class is its most specific part.
    leaders: Vec<Part>,
}

impl Attempt {
    fn leader(&self, mut part: Part) -> Part {
        while self.leaders[part] != part {
            part = self.leaders[part];
        }
        part
    }
}

#[derive(Clone, Copy)]
enum Progress {
    NotStarted,
    Open,
    Built(Id),
}

impl<'a> Pair<'a> {
    /// The root of each common graph, one for each order of the operands that unifies.
    pub fn common_graphs(self, graph: &mut Graph) -> Vec<Id> {
        let roots = [0, 1].map(|side| self.part(side, self.rules[side].left));
        if !self.may_agree(roots, 2) {
            return Vec::new();
        }
        let count = self.rules[0].terms.len() + self.rules[1].terms.len();
        let mut attempts = vec![Attempt {
            goals: vec![roots],
            leaders: (0..count).collect(),
        }];
        let mut found = Vec::new();
        for _ in 0..ORDERS {
            let Some(mut attempt) = attempts.pop() else {
                break;
            };
            if self.pursue(&mut attempt, &mut attempts)
                && !self.repeats_a_constant(&attempt)
                && !self.shares_a_sole_node(&attempt)
            {
                let mut progress = vec![Progress::NotStarted; count];
                found.extend(self.build(graph, &attempt, roots[0], &mut progress));
            }
        }
        found
    }

    fn part(self, side: usize, term: TermId) -> Part {
        side * self.rules[0].terms.len() + term.index()
    }

    fn locate(self, part: Part) -> (usize, TermId) {
        match part.checked_sub(self.rules[0].terms.len()) {
            Some(index) => (1, TermId::new(index)),
            None => (0, TermId::new(part)),
        }
    }

    fn term(self, part: Part) -> &'a Term {
        let (side, id) = self.locate(part);
        &self.rules[side].terms[id]
    }

    fn op(self, part: Part) -> Option<Op> {
        let (side, id) = self.locate(part);
        self.rules[side].required_op(id)
    }

    /// The outputs of a form are no operands of its node.
    fn operands(self, part: Part) -> impl Iterator<Item = Part> + Clone {
        let (side, is_node) = (self.locate(part).0, self.op(part).is_some());
        let operands = self.term(part).operands.iter().filter(move |_| is_node);
        operands.map(move |&it| self.part(side, it))
    }

    /// The pairs of operands that must agree if two parts do.
    fn goals(self, [a, b]: [Part; 2], is_swapped: bool) -> impl Iterator<Item = [Part; 2]> {
        let others = self.operands(b);
        self.operands(a)
            .enumerate()
            .filter_map(move |(at, operand)| {
                let at = if at < 2 && is_swapped { 1 - at } else { at };
                Some([operand, others.clone().nth(at)?])
            })
    }

    fn is_commutative(self, parts: [Part; 2]) -> bool {
        (parts.iter()).all(|&it| self.op(it).is_some_and(|op| self.set.is_commutative(op)))
    }

    /// Compares operations and types, down to a depth.
    fn may_agree(self, parts: [Part; 2], depth: u32) -> bool {
        let [a, b] = parts.map(|it| self.term(it));
        let heads_agree = match (parts.map(|it| self.op(it)), a.kind, b.kind) {
            ([None, _] | [_, None], ..) => true,
            (_, TermKind::Constant(a), TermKind::Constant(b)) => a == b,
            (_, TermKind::Result(a), TermKind::Result(b)) => a == b,
            ([first, second], ..) => first == second && a.operands.len() == b.operands.len(),
        };
        let agree =
            |is_swapped| (self.goals(parts, is_swapped)).all(|it| self.may_agree(it, depth - 1));
        heads_agree
            && a.ty == b.ty
            && (depth == 0 || agree(false) || (self.is_commutative(parts) && agree(true)))
    }

    fn pursue(self, attempt: &mut Attempt, later: &mut Vec<Attempt>) -> bool {
        while let Some(goal) = attempt.goals.pop() {
            let mut parts = goal.map(|it| attempt.leader(it));
            if parts[0] == parts[1] {
                continue;
            }
            if !self.may_agree(parts, 0) {
                return false;
            }
            let is_variable = |part| matches!(self.term(part).kind, TermKind::Variable(_));
            parts.sort_by_key(|&it| (self.op(it).is_none(), is_variable(it)));
            attempt.leaders[parts[1]] = parts[0];
            if self.is_commutative(parts) {
                let mut other = attempt.clone();
                other.goals.extend(self.goals(parts, true));
                later.push(other);
            }
            attempt.goals.extend(self.goals(parts, false));
        }
        true
    }

    /// Whether a value that a rule names twice is a constant here. Nearly every rule that repeats a
    /// name overlaps in this way with one that takes an immediate, and neither is meant for that
    /// input.
    fn repeats_a_constant(self, attempt: &Attempt) -> bool {
        (0..2).any(|side| {
            let (rule, mut seen) = (self.rules[side], Vec::new());
            let users = rule.terms.iter().zip(rule.left_terms()).filter(|it| it.1);
            let operands = users.flat_map(|((_, term), _)| &term.operands);
            let mut parts = operands.map(|&it| self.part(side, it));
            parts.any(|part| {
                let is_repeated = seen.contains(&part);
                seen.push(part);
                let ops = [part, attempt.leader(part)].map(|it| self.op(it));
                is_repeated && ops == [None, Some(Op::CONSTANT)]
            })
        })
    }

    /// Whether a node that a rule wants to have one use has two users here.
    fn shares_a_sole_node(self, attempt: &Attempt) -> bool {
        let is_left = self.rules.map(Rule::left_terms).concat();
        let parts = || (0..is_left.len()).filter(|&it| is_left[it]);
        let is_sole =
            |it: &Part| matches!(self.term(*it).kind, TermKind::Operation(_, it) if it.one_use);
        parts().filter(is_sole).any(|sole| {
            let is_same = |operand| attempt.leader(operand) == attempt.leader(sole);
            let nodes = parts().filter(|&it| attempt.leader(it) == it);
            nodes.filter(|&it| self.operands(it).any(is_same)).count() > 1
        })
    }

    /// `None` if there is no such graph: it would contain itself, or be folded into a constant.
    fn build(
        self,
        graph: &mut Graph,
        attempt: &Attempt,
        part: Part,
        progress: &mut [Progress],
    ) -> Option<Id> {
        let part = attempt.leader(part);
        match std::mem::replace(&mut progress[part], Progress::Open) {
            Progress::Open => return None,
            Progress::Built(id) => {
                progress[part] = Progress::Built(id);
                return Some(id);
            }
            Progress::NotStarted => {}
        }
        let operands = self.operands(part);
        let operands = operands.map(|it| self.build(graph, attempt, it, progress));
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        let is_folded = self.op(part).is_some_and(Op::is_scalar_function)
            && operands.iter().all(|&it| graph[it].is_constant());
        let id = graph.any_match(self.rules[self.locate(part).0], self.term(part), &operands);
        progress[part] = Progress::Built(id);
        (!is_folded).then_some(id)
    }
}
