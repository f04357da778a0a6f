//! The host's IR, and the view of it that dagsel reads.

use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::{NodeId, Op, Type};

use crate::dsp::operation;

/// An index into a [`Filter`].
pub type Value = u32;

#[derive(Clone, Copy)]
pub enum Step {
    Number(i32),
    Sample { age: Value },
    Add([Value; 2]),
    Subtract([Value; 2]),
    Multiply([Value; 2]),
    Output(Value),
}

/// Steps in order, the last of which is the output.
#[derive(Default)]
pub struct Filter(Vec<Step>);

impl Filter {
    /// A weighted sum of the latest samples, newest first.
    pub fn moving_sum(first: i32, later: &[i32]) -> Filter {
        let mut filter = Filter::default();
        let mut sum = filter.weighted_sample(0, first);
        for (age, weight) in (1..).zip(later) {
            let terms = [sum, filter.weighted_sample(age, weight.abs())];
            sum = filter.push(match weight {
                ..0 => Step::Subtract(terms),
                _ => Step::Add(terms),
            });
        }
        filter.push(Step::Output(sum));
        filter
    }

    fn weighted_sample(&mut self, age: i32, weight: i32) -> Value {
        let age = self.push(Step::Number(age));
        let factors = [Step::Sample { age }, Step::Number(weight)].map(|step| self.push(step));
        self.push(Step::Multiply(factors))
    }

    fn push(&mut self, step: Step) -> Value {
        self.0.push(step);
        self.0.len() as Value - 1
    }

    fn inputs(&self, node: NodeId) -> &[Value] {
        match &self.0[node.index()] {
            Step::Number(_) => &[],
            Step::Sample { age: input } | Step::Output(input) => std::slice::from_ref(input),
            Step::Add(inputs) | Step::Subtract(inputs) | Step::Multiply(inputs) => inputs,
        }
    }
}

impl Graph for Filter {
    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn op(&self, node: NodeId) -> Op {
        match self.0[node.index()] {
            Step::Number(_) => Op::CONSTANT,
            Step::Sample { .. } => operation::sample,
            Step::Add(_) => Op::ADD,
            Step::Subtract(_) => Op::SUB,
            Step::Multiply(_) => Op::MUL,
            Step::Output(_) => Op::RET,
        }
    }

    fn ty(&self, node: NodeId) -> Type {
        match self.0[node.index()] {
            Step::Output(_) => Type::VOID,
            _ => Type::I32,
        }
    }

    fn operand_count(&self, node: NodeId) -> usize {
        self.inputs(node).len()
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        NodeId(self.inputs(node)[index])
    }

    fn payload(&self, node: NodeId) -> u64 {
        match self.0[node.index()] {
            Step::Number(value) => value.cast_unsigned().into(),
            _ => 0,
        }
    }
}
