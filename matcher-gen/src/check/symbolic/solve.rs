//! Whether a condition can hold.
//!
//! What the diagrams do not model is an unknown number, so "never" is always right. The evaluator
//! confirms an example, so that is always right too.

use dagsel_runtime::ir::{Op, Type};
use rustc_hash::FxHashMap;

use super::bdd::{Diagrams, Variable};
use super::bits::{Bits, literal};
use super::{Graph, Id, Kind, deeper};

/// An operation that takes more steps counts as unknown, and so do all after the second bound.
const STEPS_OF_OPERATION: usize = 200_000;
const STEPS_OF_CONDITION: usize = 2_000_000;

pub enum Answer {
    Never,
    Example(Model),
    /// Nothing rules out these values, but the evaluator does not confirm them.
    Perhaps(Model),
}

impl Answer {
    pub fn is_never(&self) -> bool {
        matches!(self, Answer::Never)
    }
}

/// Values for the symbols and the facts. Any other is zero.
#[derive(Default)]
pub struct Model {
    chosen: FxHashMap<Id, u128>,
    computed: FxHashMap<Id, Option<u128>>,
}

impl Model {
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
            (Kind::Computed(Op::SELECT, _), _) => {
                operand(0).and_then(|it| operand(2 - it as usize))
            }
            (Kind::Computed(Op::AND, _), Type::I1) if operand(0) == Some(0) => Some(0),
            (Kind::Computed(Op::OR, _), Type::I1) if operand(0) == Some(1) => Some(1),
            (Kind::Computed(op, flags), ty) => {
                graph.apply(op, flags, ty, &node.operands, |it| deeper(|| self.value(graph, it)))
            }
            _ => Some(self.chosen.get(&id).copied().unwrap_or(0)),
        };
        self.computed.insert(id, value);
        value
    }

    pub fn holds(&mut self, graph: &Graph, condition: Id) -> bool {
        self.value(graph, condition) == Some(1)
    }

    /// The unknowns that are not zero.
    pub fn chosen(&self) -> Vec<Id> {
        let mut chosen: Vec<_> = self.chosen.keys().copied().collect();
        chosen.sort();
        chosen
    }
}

pub fn solve(graph: &Graph, condition: Id) -> Answer {
    let mut model = Model::default();
    if model.holds(graph, condition) {
        return Answer::Example(model);
    }
    let mut solver = Solver {
        graph,
        diagrams: Diagrams::new(),
        bits: FxHashMap::default(),
        unknowns: Vec::new(),
        variables: Vec::new(),
        steps_left: STEPS_OF_CONDITION,
    };
    solver.translate(condition);
    let Solver {
        mut diagrams,
        bits,
        unknowns,
        variables,
        ..
    } = solver;
    diagrams.steps_left = STEPS_OF_OPERATION;
    let small = diagrams.prefer_small(bits[&condition][0], variables);
    let Some(set) = diagrams.satisfy(small) else {
        return Answer::Never;
    };
    let mut model = Model::default();
    for Variable { position, unknown } in set {
        let id = unknowns[unknown as usize];
        *model.chosen.entry(id).or_default() |= 1 << position;
    }
    match model.holds(graph, condition) {
        true => Answer::Example(model),
        false => Answer::Perhaps(model),
    }
}

struct Solver<'g> {
    graph: &'g Graph,
    diagrams: Diagrams,
    bits: FxHashMap<Id, Bits>,
    unknowns: Vec<Id>,
    variables: Vec<Variable>,
    steps_left: usize,
}

impl Solver<'_> {
    fn translate(&mut self, id: Id) {
        if self.bits.contains_key(&id) {
            return;
        }
        let node = &self.graph[id];
        let width = node.ty.width() as usize;
        let modelled = match node.kind {
            Kind::Literal(bits) => Some(literal(bits, width)),
            Kind::Blame => Some(literal(0, width)),
            Kind::Computed(op, _)
                if self.graph[node.operands[0]].ty.is_int() || op == Op::BITCONVERT =>
            {
                node.operands.iter().for_each(|&it| deeper(|| self.translate(it)));
                let operands: Vec<_> = node.operands.iter().map(|it| &self.bits[it][..]).collect();
                let steps = self.steps_left.min(STEPS_OF_OPERATION);
                self.diagrams.steps_left = steps;
                let bits = self.diagrams.operation(op, width, &operands);
                self.steps_left -= steps - self.diagrams.steps_left;
                bits
            }
            _ => None,
        };
        let bits = modelled.unwrap_or_else(|| self.unknown(id, width as u32));
        self.bits.insert(id, bits);
    }

    fn unknown(&mut self, id: Id, width: u32) -> Bits {
        let unknown = self.unknowns.len() as u32;
        self.unknowns.push(id);
        let variables = (0..width).map(|position| Variable { position, unknown });
        self.variables.extend(variables.clone());
        variables.map(|it| self.diagrams.variable(it)).collect()
    }
}
