//! Builds the function that a plan describes.
//!
//! Values pass through guards as phis: the phi inputs of an edge's original target, and any value
//! whose definition no longer dominates its users. Many of these phis are redundant.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_runtime::ir::{
    BlockId, Builder, Cfg, Dominators, Effects, Function, NewNode, NodeId, Op, OpClass, Type,
};

use super::plan::Plan;
use crate::bits::Bits;
use crate::rebuild::phis;

/// A value that an edge passes to its target block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Carried {
    /// The number of the edge's original target.
    Next,
    Value(NodeId),
    Result(usize),
    /// A result that a convention has put in a register, named by the first copy to that register.
    Returned(NodeId),
}

type Values = BTreeMap<Carried, NodeId>;

struct Building<'a> {
    old: &'a Function,
    plan: &'a Plan,
    any_value: Option<Op>,
    /// For each copy of a result to its register, the first such copy.
    returned: BTreeMap<NodeId, NodeId>,
    new: Builder,
    values: Vec<Option<NodeId>>,
    /// For each block, the values that it receives from its predecessors through phis.
    taken: Vec<BTreeSet<Carried>>,
    /// For each block, the inputs of the phi for each of those values.
    inputs: Vec<BTreeMap<Carried, Vec<(BlockId, NodeId)>>>,
}

/// Its blocks are those of `plan`, in reverse postorder.
pub fn run(old: &Function, plan: &Plan, any_value: Option<Op>) -> Function {
    let (cfg, count) = (plan.cfg(), plan.successors.len());
    let mut new = Builder::replacing(old);
    for _ in old.block_count()..count {
        new.new_block();
    }
    let returned = returned(old);
    let mut building = Building {
        old,
        plan,
        any_value,
        new,
        values: vec![None; old.node_count()],
        taken: taken_by_blocks(old, plan, &cfg, &returned),
        returned,
        inputs: vec![BTreeMap::new(); count],
    };
    let as_it_was = Plan::new(old);
    let blocks = cfg.reverse_postorder().iter();
    let phis: Vec<_> = blocks
        .map(|it| (it, building.block(*it, &as_it_was)))
        .collect();
    for (block, phis) in phis {
        for (carried, phi) in phis {
            let inputs = building.inputs[block.index()].remove(&carried);
            building
                .new
                .set_phi_inputs(phi, inputs.into_iter().flatten());
        }
    }
    building.new.finish()
}

/// The copies before a `ret` move to the common exit, since other code may run in between.
fn returned(old: &Function) -> BTreeMap<NodeId, NodeId> {
    let (mut firsts, mut returned) = (BTreeMap::new(), BTreeMap::new());
    for block in old.blocks() {
        let backwards = old.block_range(block).rev().map(NodeId);
        let mut ordered = backwards.filter(|it| old[*it].effects == Effects::Ordered);
        if ordered.next().is_some_and(|it| old[it].op == Op::RET) {
            for copy in ordered.take_while(|it| old[*it].op == Op::COPY_TO_REG) {
                returned.insert(copy, *firsts.entry(old[copy].payload).or_insert(copy));
            }
        }
    }
    returned
}

fn taken_by_blocks(
    old: &Function,
    plan: &Plan,
    cfg: &Cfg,
    returned: &BTreeMap<NodeId, NodeId>,
) -> Vec<BTreeSet<Carried>> {
    let (old_cfg, dominators) = (Cfg::new(old), Dominators::new(cfg));
    let mut taken = vec![BTreeSet::new(); plan.successors.len()];
    let mut homes = vec![BlockId(0); old.node_count()];
    let mut uses = Vec::new();
    for &block in old_cfg.reverse_postorder() {
        taken[block.index()].extend(phis(old, block).map(Carried::Value));
        for node in old.block_nodes(block) {
            homes[node.index()] = block;
            match old[node].op {
                Op::PHI => uses.extend(old.phi_inputs(node)),
                _ => uses.extend(old.operands(node).iter().map(|it| (block, *it))),
            }
        }
    }
    uses.retain(|(block, it)| old_cfg.is_reachable(*block) && old[*it].op != Op::CONSTANT);

    let mut is_cut_off = vec![false; old.node_count()];
    for (block, value) in &uses {
        is_cut_off[value.index()] |= !dominators.dominates(homes[value.index()], *block);
    }
    uses.retain(|(_, value)| is_cut_off[value.index()]);
    while let Some((block, value)) = uses.pop() {
        if block != homes[value.index()] && taken[block.index()].insert(Carried::Value(value)) {
            let sources = old_cfg.predecessors(block).iter();
            uses.extend(
                sources
                    .filter(|it| old_cfg.is_reachable(**it))
                    .map(|it| (*it, value)),
            );
        }
    }

    taken[plan.exit.index()].extend((0..old.signature.results.len()).map(Carried::Result));
    taken[plan.exit.index()].extend(returned.values().copied().map(Carried::Returned));
    for guard in plan.guards().rev() {
        let successors = plan.successors[guard.index()].iter();
        let passed_on = successors.flat_map(|it| &taken[it.index()]).copied();
        taken[guard.index()] = passed_on.chain([Carried::Next]).collect();
    }
    taken
}

impl Building<'_> {
    /// Builds a block, and returns its phis.
    fn block(&mut self, block: BlockId, as_it_was: &Plan) -> Values {
        self.new.start_block(block);
        let taken = Vec::from_iter(self.taken[block.index()].iter().copied());
        let phis = taken.into_iter().map(|carried| {
            let ty = self.type_of(carried);
            (carried, self.new.phi(ty))
        });
        let phis: Values = phis.collect();
        if block < self.plan.exit {
            self.copy(block, &phis, &as_it_was.successors[block.index()]);
        } else if block == self.plan.exit {
            let mut results = Vec::new();
            for (carried, phi) in &phis {
                match carried {
                    Carried::Returned(copy) => _ = self.new.add(self.old.template(*copy), &[*phi]),
                    _ => results.push(*phi),
                }
            }
            self.new.node(Op::RET, Type::VOID, &results);
        } else {
            let guarded = self.plan.guarded_by(block);
            let is_next =
                (self.new).with_constant(Op::SETEQ, phis[&Carried::Next], guarded.0.into());
            self.branch(block, Some(is_next), vec![phis.clone(); 2]);
        }
        phis
    }

    fn copy(&mut self, block: BlockId, phis: &Values, targets: &[BlockId]) {
        let old = self.old;
        for (carried, phi) in phis {
            if let Carried::Value(value) = carried {
                self.values[value.index()] = Some(*phi);
            }
        }
        let is_copied = |node: &NodeId| !matches!(old[*node].op, Op::PHI | Op::CONSTANT | Op::BB);
        let mut returned = Values::new();
        for node in old.block_nodes(block).filter(is_copied) {
            self.new.set_line(old[node].line);
            let operands = old
                .operands(node)
                .iter()
                .filter(|it| old[**it].op != Op::BB);
            let operands: Vec<_> = operands.map(|it| self.value(*it)).collect();
            if let Some(first) = self.returned.get(&node) {
                returned.insert(Carried::Returned(*first), operands[0]);
                continue;
            }
            if old[node].op.class() != OpClass::Terminator {
                self.values[node.index()] = Some(self.new.add(old.template(node), &operands));
                continue;
            }
            let mut given: Vec<_> = targets
                .iter()
                .map(|target| self.given(block, *target, &operands))
                .collect();
            given[0].append(&mut returned);
            self.branch(block, operands.first().copied(), given);
        }
    }

    /// The values that an edge of the old function carries. `results` are the operands of the
    /// terminator of `from`.
    fn given(&mut self, from: BlockId, target: BlockId, results: &[NodeId]) -> Values {
        let mut given =
            Values::from([(Carried::Next, self.new.constant(Type::I32, target.0.into()))]);
        for carried in self.taken[target.index()].clone() {
            let value = match carried {
                Carried::Value(value) if self.old.block_range(target).contains(&value.0) => {
                    let input = self
                        .old
                        .phi_inputs(value)
                        .find(|(source, _)| *source == from);
                    input.map(|(_, input)| self.value(input))
                }
                Carried::Value(value) => Some(self.value(value)),
                Carried::Result(index) => results.get(index).copied(),
                Carried::Next | Carried::Returned(_) => None,
            };
            given.extend(value.map(|value| (carried, value)));
        }
        given
    }

    /// Ends `block`. `given` has what each of its edges carries.
    fn branch(&mut self, block: BlockId, condition: Option<NodeId>, mut given: Vec<Values>) {
        let mut successors = self.plan.successors[block.index()].clone();
        if let (&[first, second], Some(condition)) = (&successors[..], condition)
            && first == second
        {
            successors.pop();
            for (carried, no) in given.remove(1) {
                let yes = given[0].entry(carried).or_insert(no);
                *yes = self.new.select(condition, *yes, no);
            }
        }
        for (successor, given) in successors.iter().zip(given) {
            for carried in self.taken[successor.index()].clone() {
                let ty = self.type_of(carried);
                let value = given.get(&carried).copied();
                let value = value.unwrap_or_else(|| match self.any_value {
                    Some(op) => self
                        .new
                        .add(NewNode::new(op, ty).effects(Effects::Pure), &[]),
                    None => self.new.constant(ty, 0),
                });
                let inputs = self.inputs[successor.index()].entry(carried).or_default();
                inputs.push((block, value));
            }
        }
        let labels: Vec<_> = successors.iter().map(|it| self.new.target(*it)).collect();
        match (condition, &labels[..]) {
            (Some(condition), &[yes, no]) => {
                self.new.node(Op::BRCOND, Type::VOID, &[condition, yes, no])
            }
            _ => self.new.node(Op::BR, Type::VOID, &labels),
        };
    }

    fn value(&mut self, old: NodeId) -> NodeId {
        match self.old[old].op {
            Op::CONSTANT => self.new.add(self.old.template(old), &[]),
            _ => {
                self.values[old.index()].expect("a value is carried wherever it does not dominate")
            }
        }
    }

    fn type_of(&self, carried: Carried) -> Type {
        match carried {
            Carried::Next => Type::I32,
            Carried::Value(value) => self.old[value].ty,
            Carried::Result(index) => self.old.signature.results[index],
            Carried::Returned(copy) => self.old[self.old.operands(copy)[0]].ty,
        }
    }
}
