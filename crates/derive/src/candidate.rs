//! Rules before they are text, and the inputs that they are meant to improve.

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::description::ProcessorId;

use crate::lists::OrderedMap;
use crate::tree::{Tree, Values};

/// How many examples a rule keeps for each processor.
const MOST_EXAMPLES: usize = 4;

/// A graph with literals for constants, on one processor.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Example {
    pub processor: ProcessorId,
    pub graph: Tree,
    /// What its code costs so far. `None` if it cannot be selected.
    pub cost: Option<u32>,
}

#[derive(Clone)]
pub struct Candidate {
    pub kind: RuleKind,
    pub left: Tree,
    pub guards: Vec<Tree>,
    pub right: Tree,
    /// Other right sides that passed the search's tests.
    pub runners_up: Vec<Tree>,
    /// The inputs that it must win on, each with the cost that it should bring that input down to.
    pub examples: Vec<(Example, u32)>,
    pub added_complexity: i64,
    pub evidence: Evidence,
    /// The cost that it saves on the user's programs, if it comes from them. It is 0 until it is measured.
    pub saving: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    None,
    /// There is no solver, and the prover's tests pass.
    Tested,
    Proved,
}

impl Candidate {
    pub fn new(kind: RuleKind, left: Tree, guards: Vec<Tree>, right: Tree) -> Candidate {
        Candidate {
            kind,
            left,
            guards,
            right,
            runners_up: Vec::new(),
            examples: Vec::new(),
            added_complexity: 0,
            evidence: Evidence::None,
            saving: None,
        }
    }

    pub fn add_example(&mut self, example: Example, cost: u32) {
        let alike = self
            .examples
            .iter()
            .filter(|it| it.0.processor == example.processor);
        if alike.count() < MOST_EXAMPLES {
            self.examples.push((example, cost));
        }
    }

    /// The same rule for these constants alone.
    pub fn instantiate(&self, constants: &Values) -> Candidate {
        let (left, right) = (
            self.left.instantiate(constants),
            self.right.instantiate(constants),
        );
        let mut rule = Candidate::new(self.kind, left, Vec::new(), right);
        let own = self.examples.iter().filter(|it| it.0.graph == rule.left);
        rule.examples = own.cloned().collect();
        Candidate {
            saving: self.saving,
            ..rule
        }
    }

    /// What to try if it is not proved: the next right side, or the rule for its first example alone.
    pub fn fallback(&self) -> Option<Candidate> {
        if let [right, runners_up @ ..] = &self.runners_up[..] {
            let (right, runners_up) = (right.clone(), runners_up.to_vec());
            return Some(Candidate {
                right,
                runners_up,
                ..self.clone()
            });
        }
        let mut constants = Values::default();
        for (pattern, node) in self
            .left
            .nodes()
            .zip(self.examples.first()?.0.graph.nodes())
        {
            if let Some((number, bits)) = pattern.variable().zip(node.bits()) {
                constants[number] = bits;
            }
        }
        // Only a program's constants deserve a rule of their own.
        let is_general = self.saving.is_some() && !self.left.constants().is_empty();
        is_general.then(|| self.instantiate(&constants))
    }
}

/// Makes one candidate of those that differ only in their examples.
pub fn merge(candidates: impl IntoIterator<Item = Candidate>) -> Vec<Candidate> {
    let mut merged = OrderedMap::<_, Candidate>::default();
    for it in candidates {
        let key = (
            it.kind,
            it.left.clone(),
            it.guards.clone(),
            it.right.clone(),
        );
        match merged.get_mut(&key) {
            Some(first) => first.examples.extend(it.examples),
            None => _ = merged.insert(key, it),
        }
    }
    merged.into_values().collect()
}
