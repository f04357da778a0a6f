//! Chooses the constants, flags and facts of a shape.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::Type;
use fastrand::Rng;

use super::shape::Shape;
use crate::check::symbolic::{Answer, Graph, Id, Model, solve};

/// The number of random guesses before the solver runs, and after an answer that the evaluator
/// rejects.
const FIRST_GUESSES: usize = 40;
const LAST_GUESSES: usize = 400;

/// A model, and the conditions that it must keep satisfying.
pub struct Choice {
    pub model: Model,
    condition: Id,
    /// Optional conditions, which are dropped when they conflict with a new one.
    plain: Vec<Id>,
    constants: Vec<Id>,
    random: Rng,
}

impl Choice {
    pub fn new(graph: &mut Graph, shape: &Shape) -> Choice {
        let mut choice = Choice {
            model: Model::default(),
            condition: Id::TRUE,
            plain: shape.plain.clone(),
            constants: shape.constants(graph).collect(),
            random: Rng::with_seed(0),
        };
        choice.prefer(graph, Id::TRUE);
        choice.prefer(graph, shape.condition);
        choice
    }

    /// Adds a preference to the conditions, if some model satisfies them all.
    pub fn prefer(&mut self, graph: &mut Graph, preference: Id) {
        let condition = graph.and(self.condition, preference);
        let mut all = (self.plain.iter()).fold(condition, |all, it| graph.and(all, *it));
        if !self.satisfy(graph, all) {
            if !self.satisfy(graph, condition) {
                return;
            }
            all = condition;
            for plain in std::mem::take(&mut self.plain) {
                let more = graph.and(all, plain);
                if self.satisfy(graph, more) {
                    all = more;
                    self.plain.push(plain);
                }
            }
        }
        self.condition = condition;
    }

    /// Changes each constant that can be changed.
    pub fn vary(&mut self, graph: &mut Graph) {
        for constant in self.constants.clone() {
            let bits = self.model.value(graph, constant).unwrap_or(0);
            let old = graph.literal(graph[constant].ty, bits);
            let is_same = graph.same(constant, old);
            let preference = graph.not(is_same);
            self.prefer(graph, preference);
        }
    }

    /// Changes the model so that a condition holds, if it can.
    fn satisfy(&mut self, graph: &Graph, condition: Id) -> bool {
        let near = self.model.changed([]);
        let model = self.guess(graph, condition, &near, FIRST_GUESSES);
        let model = model.or_else(|| match solve(graph, condition) {
            Answer::Never => None,
            Answer::Example(model) => Some(model),
            Answer::Perhaps(near) => self.guess(graph, condition, &near, LAST_GUESSES),
        });
        model.map(|it| self.model = it).is_some()
    }

    /// Tries `near` as it is, and then with one or two other constants.
    fn guess(&mut self, graph: &Graph, condition: Id, near: &Model, tries: usize) -> Option<Model> {
        let mut changes = Vec::new();
        for _ in 0..tries {
            let mut model = near.changed(changes.drain(..));
            if model.holds(graph, condition) {
                return Some(model);
            }
            for _ in 0..self.random.usize(1..=2) {
                let constant = *self.random.choice(&self.constants)?;
                changes.push((constant, likely_bits(&mut self.random, graph[constant].ty)));
            }
        }
        None
    }
}

/// One of the numbers that guards tend to ask for.
fn likely_bits(random: &mut Rng, ty: Type) -> u128 {
    const FLOATS: [f64; 8] = [1.0, 2.0, 0.5, 3.0, -1.0, -2.0, -0.5, 0.0];
    let bits = match random.u8(..4) {
        _ if ty.is_float() => float_from_f64(ty, FLOATS[random.usize(..FLOATS.len())]),
        0 => (1 << random.u32(..ty.width())) - random.u128(..2),
        1 => random.i128(-16..64) as u128,
        _ => random.u128(1..16),
    };
    bits & ty.mask()
}
