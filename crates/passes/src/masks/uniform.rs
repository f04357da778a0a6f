//! Which values are uniform, and which of those the scalar unit can have.

use std::ops::Range;

use dagsel_runtime::analysis::uniformity::{self, Flow, Role};
use dagsel_runtime::ir::{Effects, Function, NodeId, Op, OpClass, Type};

use crate::Settings;
use crate::lanes::role_in;
use crate::mask_ops::MaskOps;

/// A function whose declared operations are judged by their semantics and their rules.
struct Banked<'a> {
    function: &'a Function,
    settings: &'a Settings,
}

/// Whether a node gives all lanes the same result, which may be another one each time.
pub fn agrees(function: &Function, node: NodeId, settings: &Settings) -> bool {
    Banked { function, settings }.role(node.index()) == Role::Agrees
}

impl Flow for Banked<'_> {
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        Flow::blocks(self.function)
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        Flow::successors(self.function, block)
    }

    #[inline]
    fn role(&self, step: usize) -> Role {
        let (id, description) = (NodeId::new(step), &self.settings.description);
        let node = &self.function[id];
        let Some(index) = node.op.declared_index() else {
            return match node.op {
                // All lanes read the same register, whatever its unspecified bits are.
                Op::FREEZE | Op::ANYEXT => Role::Follows,
                _ => self.function.role(step),
            };
        };
        let has_uniform_rule = self.settings.has_uniform_rule(self.function, id);
        let is_mask = |it: MaskOps| [it.enter_if, it.leave_loop].contains(&node.op);
        match (node.effects, &description.operations[index].semantics) {
            // Under a mask, an arm may run although no lane takes it.
            _ if self.settings.mask_ops.is_some_and(is_mask) => Role::Varies,
            (Effects::Pure, None) if has_uniform_rule => Role::Follows,
            (Effects::Pure, semantics) => role_in(description, semantics.as_ref()),
            _ if has_uniform_rule => Role::Agrees,
            _ => Role::Varies,
        }
    }

    fn is_branch(&self, step: usize) -> bool {
        self.function.is_branch(step)
    }

    fn inputs(&self, step: usize) -> impl Iterator<Item = usize> {
        let node = &self.function[NodeId::new(step)];
        let decides = node.effects == Effects::Pure || node.op.class() != OpClass::Declared;
        self.function.inputs(step).filter(move |_| decides)
    }
}

/// For each block, whether lanes may leave it by different edges.
pub fn divergent_branches(function: &Function, settings: &Settings) -> Vec<bool> {
    let uniform = uniformity::analyse(&Banked { function, settings });
    let diverges = |block| {
        let (end, mut successors) = (function.terminator(block), function.successors(block));
        !uniform[end.index()]
            && function[end].op == Op::BRCOND
            && successors.next() != successors.next()
    };
    function.blocks().map(diverges).collect()
}

/// For each node, whether it is uniform and rules can compute it from uniform banks alone. A value
/// that only the vector unit can compute stays there, with all that is computed from it.
pub fn in_uniform_banks(function: &Function, settings: &Settings) -> Vec<bool> {
    /// Each sweep crosses one more back edge. A value that is left over costs a copy, no more.
    const MOST_SWEEPS: usize = 8;
    let flow = Banked { function, settings };
    // In one block, a node varies only by its own role or that of an input.
    let has_one_block = function.block_count() == 1;
    let mut is_there = match has_one_block {
        true => vec![true; function.node_count()],
        false => uniformity::analyse(&flow),
    };
    let is_logic = |node: NodeId| {
        let mut values = function.operands(node).iter().chain([&node]);
        values.all(|it| function[*it].ty == Type::I1)
    };
    for node in function.nodes() {
        is_there[node.index()] = is_there[node.index()]
            && flow.inputs(node.index()).all(|it| is_there[it])
            && (matches!(
                function[node].op,
                Op::PHI | Op::ARG | Op::COPY_FROM_REG | Op::RESULT
            ) || settings.has_uniform_rule(function, node)
                || is_logic(node))
            && !(has_one_block && flow.role(node.index()) == Role::Varies);
    }
    let has_back_edge = || (function.blocks()).any(|it| function.successors(it).any(|to| to <= it));
    for _ in (0..MOST_SWEEPS).take_while(|_| has_back_edge()) {
        let mut has_changed = false;
        for step in 0..is_there.len() {
            if is_there[step] && !flow.inputs(step).all(|it| is_there[it]) {
                (is_there[step], has_changed) = (false, true);
            }
        }
        if !has_changed {
            break;
        }
    }
    is_there
}
