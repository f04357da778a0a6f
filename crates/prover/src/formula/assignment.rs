//! An assignment of values to the unknowns of a formula, and the values of the other nodes under
//! it.

use std::hash::{DefaultHasher, Hash, Hasher};

use dagsel_model::accuracy::{bounds, step_within};
use dagsel_runtime::ir::Type;
use rustc_hash::FxHashMap;

use super::{Entry, Function, Kind, Node, compute};

#[derive(Clone, Debug, Default)]
pub(crate) struct Assignment {
    /// Indexed by node. Only the values of unknowns are valid until [`Assignment::evaluate`] has
    /// run.
    pub values: Vec<u128>,
    /// The results of uninterpreted functions. A call that is not listed gets bits derived from
    /// `seed`.
    pub functions: FxHashMap<(Function, Vec<u128>), u128>,
    pub seed: u64,
}

impl Assignment {
    /// Every unknown is zero.
    pub fn new(entries: &[Entry]) -> Assignment {
        Assignment {
            values: vec![0; entries.len()],
            ..Assignment::default()
        }
    }

    pub fn value(&self, node: Node) -> u128 {
        self.values[node.index()]
    }

    pub fn holds(&self, node: Node) -> bool {
        self.value(node) != 0
    }

    pub fn apply(&self, function: Function, ty: Type, operands: Vec<u128>) -> u128 {
        match (function, &operands[..]) {
            (
                Function::Bound {
                    op,
                    operand_ty,
                    accuracy,
                    is_upper,
                },
                _,
            ) => {
                return bounds(op, ty, operand_ty, &operands, accuracy)[usize::from(is_upper)];
            }
            (Function::Step, &[low, high, from, steps]) => {
                return step_within(ty, [low, high], from, ty.to_int().signed(steps));
            }
            _ => {}
        }
        let call = (function, operands);
        self.functions.get(&call).copied().unwrap_or_else(|| {
            let mut hasher = DefaultHasher::new();
            (self.seed, call).hash(&mut hasher);
            (u128::from(hasher.finish()) * ((1 << 64) | 1)) & ty.mask()
        })
    }

    pub fn evaluate(&mut self, entries: &[Entry]) {
        for index in 0..entries.len() {
            self.evaluate_node(entries, index);
        }
    }

    #[inline]
    pub fn evaluate_node(&mut self, entries: &[Entry], index: usize) {
        let Entry { kind, ty, operands } = &entries[index];
        self.values[index] = match *kind {
            Kind::Unknown(_) => return,
            Kind::Constant(bits) => bits,
            Kind::Operation(op) => {
                let mut values = [0; 3];
                for (value, &operand) in values.iter_mut().zip(operands) {
                    *value = self.value(operand);
                }
                compute(op, *ty, entries[operands[0].index()].ty, values)
            }
            Kind::Apply(function) => self.apply(
                function,
                *ty,
                operands.iter().map(|&it| self.value(it)).collect(),
            ),
        };
    }
}
