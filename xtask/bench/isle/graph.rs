//! A host's IR, which both selectors read in place, and random functions in it.

use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::{Effects, NodeId, Op, Type};
use fastrand::Rng;

use crate::rules::{COMMUTATIVE, CONSTANT, OPERATIONS, Pattern, Rule, SHORT_LIMIT, WIDTHS};

pub const ARGUMENT: u8 = CONSTANT + 1;
pub const RETURN: u8 = CONSTANT + 2;

const ARGUMENTS: u64 = 4;
const NODES: usize = 200;

/// It has its operation and its type in the terms of each selector, so that neither converts.
#[derive(Clone, Copy)]
pub struct Node {
    pub opcode: u8,
    pub width: u8,
    op: Op,
    ty: Type,
    operand_count: u8,
    pub operands: [NodeId; 2],
    pub payload: u64,
}

pub struct Function(pub Vec<Node>);

impl Graph for Function {
    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn op(&self, node: NodeId) -> Op {
        self.0[node.index()].op
    }

    fn ty(&self, node: NodeId) -> Type {
        self.0[node.index()].ty
    }

    fn operand_count(&self, node: NodeId) -> usize {
        self.0[node.index()].operand_count.into()
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        self.0[node.index()].operands[index]
    }

    fn effects(&self, node: NodeId) -> Effects {
        match self.0[node.index()].opcode {
            RETURN => Effects::Ordered,
            _ => Effects::Pure,
        }
    }

    fn payload(&self, node: NodeId) -> u64 {
        self.0[node.index()].payload
    }
}

/// Instances of random rules, each using the one before. They overlap, and so make near misses.
pub fn random(rules: &[Rule], seed: u64) -> Function {
    let mut rng = Rng::with_seed(seed);
    let width = WIDTHS[rng.usize(..WIDTHS.len())];
    let fits = |rule: &&Rule| rule.width == width && matches!(rule.left, Pattern::Node(..));
    let rules: Vec<_> = rules.iter().filter(fits).collect();
    let mut planter = Planter {
        rng,
        width,
        nodes: Vec::new(),
        values: Vec::new(),
    };
    for index in 0..ARGUMENTS {
        let argument = planter.push(ARGUMENT, &[], index);
        planter.values.push(argument);
    }
    while planter.nodes.len() < NODES {
        let rule = rules[planter.rng.usize(..rules.len())];
        let root = planter.plant(&rule.left);
        planter.values.push(root);
    }
    planter.push(RETURN, &[NodeId::new(planter.nodes.len() - 1)], 0);
    Function(planter.nodes)
}

struct Planter {
    rng: Rng,
    width: u8,
    nodes: Vec<Node>,
    values: Vec<NodeId>,
}

impl Planter {
    fn plant(&mut self, pattern: &Pattern) -> NodeId {
        let bits = match pattern {
            Pattern::Value(0) => return self.values[self.values.len() - 1],
            Pattern::Value(_) => return self.values[self.rng.usize(..self.values.len())],
            Pattern::Node(opcode, operands) => {
                let mut operands = operands.each_ref().map(|it| self.plant(it));
                if *opcode < COMMUTATIVE && self.rng.bool() {
                    operands.reverse();
                }
                return self.push(*opcode, &operands, 0);
            }
            Pattern::Literal(bits) => *bits,
            // One in five fails the guard.
            Pattern::Short(_) | Pattern::Immediate(_) => self.rng.u64(..SHORT_LIMIT / 4 * 5),
        };
        self.push(CONSTANT, &[], bits)
    }

    fn push(&mut self, opcode: u8, operands: &[NodeId], payload: u64) -> NodeId {
        let ty = Type::int(self.width.into()).expect("a width of the rules");
        let (op, ty) = match opcode {
            CONSTANT => (Op::CONSTANT, ty),
            ARGUMENT => (Op::ARG, ty),
            RETURN => (Op::RET, Type::VOID),
            _ => (
                Op::from_name(OPERATIONS[usize::from(opcode)]).expect("a generic operation"),
                ty,
            ),
        };
        self.nodes.push(Node {
            opcode,
            width: self.width,
            op,
            ty,
            operand_count: operands.len() as u8,
            operands: [0, 1].map(|index| operands.get(index).copied().unwrap_or_default()),
            payload,
        });
        NodeId::new(self.nodes.len() - 1)
    }
}
