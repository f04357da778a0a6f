//! A matcher that tries one rule at a time, as the manual says. It shares no code with the table.

use std::cmp::Reverse;

use dagsel_runtime::ir::{Flags, Function, NodeId, Op};

use crate::random::{Pattern, Qualifier, Role, Rule};

/// A rule, by its number, with the operands of its instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub rule: usize,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Node(NodeId),
    Bits(u64),
}

impl Tile {
    pub fn needs(&self) -> impl Iterator<Item = NodeId> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Node(node) => Some(*node),
            Input::Bits(_) => None,
        })
    }
}

pub struct Naive<'a> {
    pub rules: &'a [Rule],
    pub function: &'a Function,
    pub is_wide: bool,
}

type Bindings = Vec<Option<NodeId>>;

fn complexity(rule: &Rule, pattern: &Pattern) -> i64 {
    match pattern {
        Pattern::Variable(number) => (rule.variables[*number].1 == Role::Immediate).into(),
        Pattern::Literal(..) => 1,
        Pattern::Node {
            qualifier,
            operands,
            ..
        } => {
            let below: i64 = operands.iter().map(|it| complexity(rule, it)).sum();
            1 + i64::from(qualifier.is_some()) + below
        }
    }
}

impl Naive<'_> {
    /// Maximal munch: each tile with its root, from first to last.
    pub fn munch(&self) -> Vec<(NodeId, Tile)> {
        let mut needed = self.returned().to_vec();
        let mut tiles = Vec::new();
        for root in self.function.nodes().rev() {
            if needed.contains(&root) && self.function[root].op != Op::ARG {
                let tile = self.tiles(root).remove(0);
                needed.extend(tile.needs());
                tiles.insert(0, (root, tile));
            }
        }
        tiles
    }

    pub fn returned(&self) -> &[NodeId] {
        let ret = self.function.nodes().next_back().unwrap();
        self.function.operands(ret)
    }

    /// Every way to select `root`, the winner first.
    pub fn tiles(&self, root: NodeId) -> Vec<Tile> {
        let mut ranked: Vec<_> = self.rules.iter().enumerate().collect();
        ranked.retain(|(_, rule)| rule.wide.is_none_or(|wide| wide == self.is_wide));
        ranked.sort_by_key(|(_, rule)| {
            let added = rule.added_complexity + i64::from(rule.guard.is_some());
            (Reverse(complexity(rule, &rule.left) + added), rule.cost)
        });
        let mut tiles = Vec::new();
        for (number, rule) in ranked {
            for bindings in self.matches(rule, &rule.left, root, vec![None; rule.variables.len()]) {
                let nodes: Vec<_> = bindings.into_iter().flatten().collect();
                let is_below = |(variable, bound): (usize, u64)| {
                    self.function[nodes[variable]].payload < bound
                };
                if rule.guard.is_none_or(is_below) {
                    let encodings = self.encodings(rule, &nodes).into_iter();
                    tiles.extend(encodings.map(|inputs| Tile {
                        rule: number,
                        inputs,
                    }));
                }
            }
        }
        tiles
    }

    fn matches(
        &self,
        rule: &Rule,
        pattern: &Pattern,
        id: NodeId,
        mut bindings: Bindings,
    ) -> Vec<Bindings> {
        let node = &self.function[id];
        let holds = match *pattern {
            Pattern::Literal(ty, bits) => {
                (node.op, node.ty, node.payload) == (Op::CONSTANT, ty, bits)
            }
            Pattern::Variable(number) => {
                let (ty, role) = rule.variables[number];
                node.ty == ty
                    && (role != Role::Immediate || node.op == Op::CONSTANT)
                    && *bindings[number].get_or_insert(id) == id
            }
            Pattern::Node {
                op, ty, qualifier, ..
            } => {
                (node.op, node.ty) == (op, ty)
                    && (qualifier != Some(Qualifier::OneUse) || node.uses == 1)
                    && (qualifier != Some(Qualifier::NoSignedWrap) || node.flags == Flags::NSW)
            }
        };
        let (true, Pattern::Node { operands, .. }) = (holds, pattern) else {
            return Vec::from_iter(holds.then_some(bindings));
        };
        let mut orders = vec![self.function.operands(id).to_vec()];
        if node.op.is_commutative() {
            orders.push(orders[0].iter().rev().copied().collect());
        }
        let in_order = |order: Vec<NodeId>| {
            let pairs = operands.iter().zip(order);
            pairs.fold(vec![bindings.clone()], |found, (operand, id)| {
                let extend = |bindings| self.matches(rule, operand, id, bindings);
                found.into_iter().flat_map(extend).collect()
            })
        };
        orders.into_iter().flat_map(in_order).collect()
    }

    /// The instruction's operands under each choice of alternatives that it can encode.
    fn encodings(&self, rule: &Rule, nodes: &[NodeId]) -> Vec<Vec<Input>> {
        let mut choices: Vec<Vec<Vec<Input>>> = vec![Vec::new()];
        for (id, (_, role)) in nodes.iter().zip(&rule.variables) {
            let node = &self.function[*id];
            let mut ways = vec![match role {
                Role::Register => vec![Input::Node(*id)],
                Role::Immediate => vec![Input::Bits(node.payload)],
                Role::Form => vec![Input::Node(*id), Input::Bits(0)],
            }];
            if let (Role::Form, Op::SHL, [value, amount]) =
                (role, node.op, self.function.operands(*id))
                && self.function.constant(*amount) == Some(1)
            {
                ways.insert(0, vec![Input::Node(*value), Input::Bits(1)]);
            }
            let with_each_way = |earlier: &Vec<Vec<Input>>| {
                Vec::from_iter(
                    ways.iter()
                        .map(|way| [&earlier[..], std::slice::from_ref(way)].concat()),
                )
            };
            choices = choices.iter().flat_map(with_each_way).collect();
        }
        if let Some((a, b)) = rule.exclusive {
            choices.retain(|fields| [a, b].iter().any(|form| fields[*form][1] == Input::Bits(0)));
        }
        choices.into_iter().map(|fields| fields.concat()).collect()
    }
}
