//! Decides whether a condition is satisfiable.
//!
//! An operation that the BDDs do not model becomes an unknown number, so the answer "never" is
//! sound. The evaluator confirms each example, so examples are sound too.

use std::hash::BuildHasher;

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::Fact;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bdd::{Bit, Diagrams, Variable};
use super::bits::{Bits, literal};
use super::{Graph, Id, Kind, deeper};

/// The budgets of one operation and of a whole condition. An operation that exceeds either becomes
/// an unknown number.
const STEPS_OF_OPERATION: usize = 200_000;
const STEPS_OF_CONDITION: usize = 2_000_000;
/// Most answers rest on the cheap operations alone, so a first try leaves out the others.
const STEPS_AT_FIRST: usize = 3_000;

const GUESSES: u64 = 100;

pub enum Answer {
    Never,
    Example(Model),
    /// Nothing rules out these values, but the evaluator does not confirm them.
    Perhaps(Model),
}

/// Values for the symbols and the facts. One that has none is [`guessed`], at first as zero.
#[derive(Default)]
pub struct Model {
    chosen: FxHashMap<Id, u128>,
    guess: u64,
    computed: FxHashMap<Id, Option<u128>>,
}

impl Model {
    fn with_set(bits: Vec<Variable>) -> Model {
        let mut model = Model::default();
        for variable in bits {
            *model.chosen.entry(Id(variable.unknown)).or_default() |= 1 << variable.position;
        }
        model
    }

    /// `None` for poison, and for what rests on a Rust block.
    pub fn value(&mut self, graph: &Graph, id: Id) -> Option<u128> {
        if let Some(&known) = self.computed.get(&id) {
            return known;
        }
        let node = &graph[id];
        let mut operand = |index: usize| deeper(|| self.value(graph, node.operands[index]));
        let value = match (node.kind, node.ty) {
            (Kind::Literal(bits), _) => Some(bits),
            (Kind::Blame, _) => Some(0),
            (Kind::Rust(_), _) => None,
            (Kind::IsDefined, _) => Some(operand(0).is_some().into()),
            (Kind::Computed(op, flags), ty) => graph.apply(op, flags, ty, &node.operands, |it| {
                deeper(|| self.value(graph, it))
            }),
            _ => Some(
                self.chosen
                    .get(&id)
                    .copied()
                    .unwrap_or(guessed(self.guess, id) & node.ty.mask()),
            ),
        };
        self.computed.insert(id, value);
        value
    }

    pub fn holds(&mut self, graph: &Graph, condition: Id) -> bool {
        self.value(graph, condition) == Some(1)
    }

    /// The same, with other values for some unknowns.
    pub fn changed(&self, changes: impl IntoIterator<Item = (Id, u128)>) -> Model {
        Model {
            chosen: self.chosen.clone().into_iter().chain(changes).collect(),
            guess: self.guess,
            computed: FxHashMap::default(),
        }
    }

    /// The unknowns that are not zero.
    pub fn chosen(&self) -> Vec<Id> {
        let mut chosen: Vec<_> = self.chosen.keys().copied().collect();
        chosen.sort();
        chosen
    }
}

/// Whether a condition is shown never to hold.
pub fn is_never(graph: &Graph, condition: Id) -> bool {
    if condition == Id::FALSE || finds_example(graph, condition) {
        return condition == Id::FALSE;
    }
    let quick = Solver::new(graph, condition, STEPS_AT_FIRST);
    if quick.result == Bit::ZERO || !quick.has_given_up {
        return quick.result == Bit::ZERO;
    }
    matches!(quick.answer(graph, condition), Answer::Perhaps(_))
        && Solver::new(graph, condition, STEPS_OF_OPERATION).result == Bit::ZERO
}

/// An example has small numbers.
pub fn solve(graph: &Graph, condition: Id) -> Answer {
    let mut zeros = Model::default();
    match zeros.holds(graph, condition) {
        true => Answer::Example(zeros),
        false => Solver::new(graph, condition, STEPS_OF_OPERATION).answer(graph, condition),
    }
}

/// Values that are likely to meet a condition, from its cheap operations alone.
pub fn estimate(graph: &Graph, condition: Id) -> Option<Model> {
    let mut zeros = Model::default();
    if zeros.holds(graph, condition) {
        return Some(zeros);
    }
    let mut solver = Solver::new(graph, condition, STEPS_AT_FIRST);
    // No function has a huge count.
    solver.variables.retain(|it| {
        matches!(
            graph[Id(it.unknown)].kind,
            Kind::Fact(Fact::UseCount | Fact::SignBits)
        )
    });
    solver.smallest()
}

/// Tries a few values of the kinds that guards ask for. Most conditions hold for some of them.
fn finds_example(graph: &Graph, condition: Id) -> bool {
    (0..GUESSES).any(|guess| {
        let mut model = Model {
            guess,
            ..Model::default()
        };
        model.holds(graph, condition)
    })
}

/// The first guesses give all unknowns one value, and later ones mix them.
fn guessed(guess: u64, unknown: Id) -> u128 {
    const VALUES: [i128; 12] = [0, 1, -1, 8, 16, 2, 255, 24, 31, 32, -256, -65536];
    let hash = FxBuildHasher.hash_one((guess, unknown));
    let bits = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let index = match guess {
        0..3 => guess,
        // Flags, counts of uses and known bits make the first three the likeliest.
        _ if !bits.is_multiple_of(4) => bits / 4 % 3,
        _ => bits / 4 % VALUES.len() as u64,
    };
    VALUES[index as usize] as u128
}

struct Solver {
    diagrams: Diagrams,
    variables: Vec<Variable>,
    result: Bit,
    /// Some operation has run out of steps.
    has_given_up: bool,
}

impl Solver {
    fn new(graph: &Graph, condition: Id, most_steps: usize) -> Solver {
        let mut has_given_up = false;
        let parts = parts(graph, condition);
        let groups = groups(graph, &parts);
        let (mut diagrams, mut variables) = (Diagrams::new(), Vec::new());
        let (mut all_bits, mut steps_left) = (FxHashMap::<Id, Bits>::default(), STEPS_OF_CONDITION);
        for (&id, group) in parts.iter().zip(groups) {
            let (node, steps) = (&graph[id], steps_left.min(most_steps));
            let width = node.ty.width();
            diagrams.steps_left = steps;
            let modelled = match node.kind {
                Kind::Literal(bits) => Some(literal(bits, width as usize)),
                Kind::Blame => Some(literal(0, 1)),
                Kind::Computed(op, _) if !modelled_operands(graph, id).is_empty() => {
                    let operands: Vec<_> =
                        node.operands.iter().map(|it| &all_bits[it][..]).collect();
                    diagrams.operation(op, width as usize, &operands)
                }
                _ => None,
            };
            steps_left -= steps - diagrams.steps_left;
            has_given_up |= diagrams.steps_left == 0;
            let bits = modelled.unwrap_or_else(|| {
                let own = (0..width).map(|position| Variable {
                    group,
                    position,
                    unknown: id.0,
                });
                variables.extend(own.clone());
                own.map(|it| diagrams.variable(it)).collect()
            });
            all_bits.insert(id, bits);
        }
        Solver {
            result: all_bits[&condition][0],
            diagrams,
            variables,
            has_given_up,
        }
    }

    fn smallest(mut self) -> Option<Model> {
        self.diagrams.steps_left = STEPS_OF_OPERATION;
        let small = self.diagrams.prefer_small(self.result, self.variables);
        self.diagrams.satisfy(small).map(Model::with_set)
    }

    fn answer(self, graph: &Graph, condition: Id) -> Answer {
        let Some(mut model) = self.smallest() else {
            return Answer::Never;
        };
        match model.holds(graph, condition) {
            true => Answer::Example(model),
            false => Answer::Perhaps(model),
        }
    }
}

/// Floats are not modelled, apart from their bits.
fn modelled_operands(graph: &Graph, id: Id) -> &[Id] {
    let operands = &graph[id].operands;
    match graph[id].kind {
        Kind::Computed(op, _) if graph[operands[0]].ty.is_int() || op == Op::BITCONVERT => operands,
        _ => &[],
    }
}

/// What a condition is made of, operands first.
pub fn parts(graph: &Graph, condition: Id) -> Vec<Id> {
    let (mut pending, mut seen) = (vec![condition], FxHashSet::default());
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(modelled_operands(graph, id));
        }
    }
    let mut parts = Vec::from_iter(seen);
    parts.sort_unstable();
    parts
}

/// The group of each part, for the order of the BDD's variables. Numbers whose bits meet in an
/// operation share a group.
fn groups(graph: &Graph, parts: &[Id]) -> Vec<u32> {
    let mut leaders: Vec<_> = (0..parts.len()).collect();
    let leader = |leaders: &mut [usize], mut at: usize| {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    };
    for (user, &id) in parts.iter().enumerate() {
        let operands = modelled_operands(graph, id).iter();
        for operand in operands.filter(|&&it| graph[it].ty != Type::I1 && graph.bits(it).is_none())
        {
            let operand = parts.partition_point(|it| it < operand);
            let [a, b] = [user, operand].map(|it| leader(&mut leaders, it));
            leaders[a.max(b)] = a.min(b);
        }
    }
    (0..parts.len())
        .map(|at| leader(&mut leaders, at) as u32)
        .collect()
}
