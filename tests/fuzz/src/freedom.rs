//! Copies of a module that show which of its results a compiler may choose.
//!
//! The simulator gives one result where the language permits several. In [`poisoned`], each such
//! value is poison, so whatever is still defined at the end has only one right value.

use dagsel_passes::Rebuild;
use dagsel_runtime::ir::{
    Builder, Flags, Global, Module, NewNode, Node, NodeId, Op, OpClass, Space, Type,
};

// The masks of `is_fpclass`.
const SIGNALLING_NAN: u32 = 0x1;
const NAN: u32 = 0x3;
const ZERO: u32 = 0x60;
const DENORMAL: u32 = 0x90;

/// The flags that permit another result. The others promise something, or give poison.
const PERMISSIONS: [Flags; 6] = [
    Flags::AFN,
    Flags::ARCP,
    Flags::CONTRACT,
    Flags::NSZ,
    Flags::REASSOC,
    Flags::RELAXED,
];

/// `module` with poison for each value that may be another, and for each misaligned address.
pub fn poisoned(module: &Module, flushes_denormals: bool) -> Module {
    let functions = module.functions.iter().map(|function| {
        Rebuild::new(function).map(|walk, id| {
            let node = Some(&function[id]).filter(|it| it.op.class() != OpClass::Terminator)?;
            let mut operands = walk.operands(id);
            let new = &mut walk.new;
            match node.op {
                Op::FREEZE => Some(operands[0]),
                _ if is_always_open(node) => Some(poison(new, node.ty)),
                op if op.is_float_arithmetic() || op.class() == OpClass::SubGroup => {
                    Some(without_open_floats(new, node, &operands, flushes_denormals))
                }
                op if matches!(op.class(), OpClass::Load | OpClass::Store | OpClass::Atomic) => {
                    let address = &mut operands[usize::from(op.class() == OpClass::Store)];
                    *address = aligned(new, *address, node.access().align());
                    Some(new.add(node.template(), &operands))
                }
                _ => None,
            }
        })
    });
    Module {
        functions: functions.collect(),
        ..module.clone()
    }
}

/// `module` with its local and private objects at other addresses, as a calling convention has them.
pub fn moved(module: &Module) -> Module {
    const DISTANCE: u64 = 0x1000;
    let mut module = module.clone();
    let globals = module.globals.iter_mut();
    for global in globals.filter(|it| it.space == Space::LOCAL) {
        global.align = global.align.max(DISTANCE / 2).saturating_mul(2);
    }
    // Arguments and stack slots are placed after the globals.
    let padding = [Space::LOCAL, Space::PRIVATE].map(|space| Global {
        space,
        size: DISTANCE,
        align: 1,
        ..Global::default()
    });
    module.globals.extend(padding);
    module
}

fn is_always_open(node: &Node) -> bool {
    const OPEN: [Op; 5] = [
        Op::ANYEXT,
        Op::FMULADD,
        Op::IMPLICIT_ARGS,
        Op::SHUFFLE,
        Op::SIMD_SIZE,
    ];
    // The calling convention says what lies where in the argument block.
    let reads_arguments = node.op.class() == OpClass::Load && node.access().space == Space::PARAM;
    OPEN.contains(&node.op)
        || reads_arguments
        || node.op.permitted_ulps().is_some()
        || PERMISSIONS.iter().any(|&it| node.flags.contains(it))
}

/// A NaN's payload is open, and so are a denormal that may be flushed and the lesser of two zeros.
fn without_open_floats(
    new: &mut Builder,
    node: &Node,
    operands: &[NodeId],
    flushes: bool,
) -> NodeId {
    let unless = |new: &mut Builder, value, classes| {
        let ty = new.function()[value].ty;
        if !ty.is_float() {
            return value;
        }
        let is_flushed = flushes && ty.element() == Type::F32;
        let classes: u32 = classes | if is_flushed { DENORMAL } else { 0 };
        let classes = new.constant(Type::I32, classes.into());
        let is_open = new.node(Op::IS_FPCLASS, ty.with_element(Type::I1), &[value, classes]);
        let poison = poison(new, ty);
        new.node(Op::SELECT, ty, &[is_open, poison, value])
    };
    let operands = Vec::from_iter(operands.iter().map(|&it| unless(new, it, SIGNALLING_NAN)));
    let result = new.add(node.template(), &operands);
    match node.op {
        Op::FMINNUM | Op::FMAXNUM => unless(new, result, NAN | ZERO),
        _ => unless(new, result, NAN),
    }
}

fn aligned(new: &mut Builder, address: NodeId, align: u64) -> NodeId {
    let ty = new.function()[address].ty;
    let shift = new.constant(ty, align.ilog2().into());
    let exact = NewNode::new(Op::SRL, ty).flags(Flags::EXACT);
    let index = new.add(exact, &[address, shift]);
    new.node(Op::SHL, ty, &[index, shift])
}

fn poison(new: &mut Builder, ty: Type) -> NodeId {
    let ones = new.constant(ty.to_int(), u128::MAX);
    let shifted_too_far = new.node(Op::SHL, ty.to_int(), &[ones, ones]);
    new.node(Op::BITCONVERT, ty, &[shifted_too_far])
}
