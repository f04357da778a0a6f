//! Raises the alignment of an access whose address is a variable or a slot plus multiples of a size.
//!
//! A front end gives a member of a packed structure the alignment 1, wherever the structure lies.

use dagsel_runtime::ir::{Access, Function, Module, NodeId, Op, OpClass};

/// A value is `residue` modulo two to the power `bits`.
#[derive(Clone, Copy, Default)]
struct LowBits {
    bits: u32,
    residue: u64,
}

impl LowBits {
    fn aligned(align: u64) -> LowBits {
        LowBits {
            bits: align.max(1).trailing_zeros(),
            residue: 0,
        }
    }

    fn zeros(self) -> u32 {
        self.bits.min(self.residue.trailing_zeros())
    }

    fn times(self, factor: u64) -> LowBits {
        LowBits {
            bits: self.bits + factor.trailing_zeros(),
            residue: self.residue.wrapping_mul(factor),
        }
    }

    fn raise(self, access: Access) -> Access {
        let align_log2 = access.align_log2.max(self.zeros().min(MOST_BITS) as u8);
        Access {
            align_log2,
            ..access
        }
    }
}

/// No access gains from more.
const MOST_BITS: u32 = 6;

pub fn run(module: &Module, old: &Function) -> Option<Function> {
    let mut known = Vec::with_capacity(old.node_count());
    for node in old.nodes() {
        let LowBits { bits, residue } = low_bits(module, old, node, &known);
        known.push(LowBits {
            bits: bits.min(MOST_BITS).min(old[node].ty.width()),
            residue,
        });
    }
    let raised = |node: NodeId| {
        let (op, payload, operands) = (old[node].op, old[node].payload, old.operands(node));
        let raise = |operand: &NodeId, access| known[operand.index()].raise(access);
        let new = match op.class() {
            OpClass::Load | OpClass::Store => {
                raise(operands.last()?, old[node].access()).to_payload()
            }
            OpClass::Bulk if op == Op::MEMSET => {
                raise(&operands[0], old[node].access()).to_payload()
            }
            OpClass::Bulk => Access::copy_payload(
                raise(&operands[0], old[node].access()),
                raise(&operands[1], Access::source_from_payload(payload)),
            ),
            _ => payload,
        };
        (new != payload).then(|| (node, old.template(node).payload(new)))
    };
    let changes = Vec::from_iter(old.nodes().filter_map(raised));
    (!changes.is_empty()).then(|| old.relabelled(changes))
}

fn low_bits(module: &Module, function: &Function, id: NodeId, known: &[LowBits]) -> LowBits {
    let node = &function[id];
    let of = |operand: NodeId| known[operand.index()];
    match (node.op, function.operands(id)) {
        (Op::CONSTANT, _) => LowBits {
            bits: MOST_BITS,
            residue: node.payload,
        },
        (Op::GLOBAL_ADDRESS, _) => LowBits::aligned(module.globals[node.payload as usize].align),
        (Op::FRAME_ADDRESS, _) => LowBits::aligned(function.slots[node.payload as usize].align),
        (Op::ADD, &[a, b]) => LowBits {
            bits: of(a).bits.min(of(b).bits),
            residue: of(a).residue.wrapping_add(of(b).residue),
        },
        (Op::MUL, &[a, b]) if let Some(factor) = function.constant(b) => of(a).times(factor),
        (Op::SHL, &[a, b]) if let Some(amount @ ..64) = function.constant(b) => {
            of(a).times(1 << amount)
        }
        (Op::SEXT | Op::ZEXT | Op::TRUNC, &[a]) => of(a),
        _ => LowBits::default(),
    }
}
