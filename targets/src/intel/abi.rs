//! The calling convention: where arguments, local variables and stack slots lie.
//!
//! A kernel's arguments are a block that the dispatcher loads into registers, and that rules read as
//! the `param` space. Those of any other function stay `arg` nodes, with a value for each lane.
//! Local and private memory are surfaces, so only the low 32 bits of an address there count.

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::description::{Description, Processor};
use dagsel_runtime::ir::{Function, FunctionKind, Module, NodeId, Op, OpClass, Space, Type};
use dagsel_runtime::layout::Layout;

use crate::Prepared;
use crate::placement::{Placement, Room, computes_double};

const ROOM: Room = Room {
    first_argument: 0,
    // Half of the smallest register file.
    param: 2 << 10,
    // No object lies at the null pointer.
    local_start: 4,
    local: 64 << 10,
    frame_start: 4,
    frame: 64 << 10,
};

/// In a 64-bit address, it tells a stack slot from a local variable at the same offset.
const PRIVATE_TAG: u64 = 1 << 61;

/// The bits of an address, if the processor takes only one size.
pub fn pointer_width(processor: &Processor) -> Option<u32> {
    (!processor.has("gen8")).then_some(32)
}

/// Applies the calling convention.
pub fn lower(
    module: &Module,
    function: &Function,
    description: &Description,
    processor: &Processor,
) -> Result<Prepared, Error> {
    let is_kernel = function.signature.kind == FunctionKind::Kernel;
    let layout = match is_kernel {
        true => ROOM.argument_layout(function)?,
        false => Layout::default(),
    };
    let mut placement = Placement::new(module, function, ROOM, layout);
    let mut rebuild = Rebuild::new(function);
    while let Some(node) = rebuild.next_node() {
        let old = function[node];
        let lowered =
            check_supported(function, node, description, processor).and_then(|()| match old.op {
                Op::ARG if is_kernel => placement.argument(&mut rebuild.new, node).map(Some),
                Op::IMPLICIT_ARGS => {
                    let address = placement.layout.implicit_args.into();
                    Ok(Some(rebuild.new.constant(old.ty, address)))
                }
                Op::FRAME_ADDRESS if old.ty == Type::I64 => {
                    let (offset, new) =
                        (placement.address(&mut rebuild.new, node)?, &mut rebuild.new);
                    let tag = new.constant(Type::I64, PRIVATE_TAG.into());
                    Ok(offset.map(|offset| new.node(Op::OR, Type::I64, &[offset, tag])))
                }
                _ => match surface_offset(function, node) {
                    Some(index) => Ok(Some(narrow_address(&mut rebuild, function, node, index))),
                    None => placement.address(&mut rebuild.new, node),
                },
            });
        match lowered.map_err(|why| Error::at(function, node, why))? {
            Some(value) => rebuild.define(node, value),
            None => rebuild.copy(node),
        }
    }
    Ok(Prepared {
        function: rebuild.finish(),
        layout: placement.layout,
    })
}

/// Refuses what no rule could help with, in better words than "cannot select".
fn check_supported(
    function: &Function,
    node: NodeId,
    description: &Description,
    processor: &Processor,
) -> Result<(), String> {
    let name = &processor.name;
    if computes_double(function, node) && !processor.has("fp64") {
        return Err(format!("{name} has no arithmetic on `double`"));
    }
    if description.op_name(function[node].op) == "fenced_barrier" {
        let spaces = function
            .operand(node, 0)
            .and_then(|it| function.constant(it));
        if !matches!(spaces, Some(1..=3)) {
            return Err("a barrier orders local memory (1), global memory (2) or both (3)".into());
        }
    }
    let Some(index) = address_index(function, node) else {
        return Ok(());
    };
    if function[node].access().space == Space::GENERIC {
        return Err("the Intel target needs to know which address space this pointer is in".into());
    }
    let address = function.operands(node)[index];
    if function[address].ty == Type::I64 && !processor.has("gen8") {
        return Err(format!("{name} has 32-bit addresses; compile for `spir`"));
    }
    Ok(())
}

/// Which operand of a memory access is its address.
fn address_index(function: &Function, node: NodeId) -> Option<usize> {
    match function[node].op.class() {
        OpClass::Load | OpClass::Atomic => Some(0),
        OpClass::Store => Some(1),
        _ => None,
    }
}

/// The operand that is a 64-bit address in a surface, if there is one.
fn surface_offset(function: &Function, node: NodeId) -> Option<usize> {
    address_index(function, node).filter(|index| {
        function[function.operands(node)[*index]].ty == Type::I64
            && [Space::LOCAL, Space::PRIVATE, Space::PARAM].contains(&function[node].access().space)
    })
}

fn narrow_address(rebuild: &mut Rebuild, old: &Function, node: NodeId, index: usize) -> NodeId {
    let mut operands = rebuild.operands(node);
    operands[index] = rebuild.new.node(Op::TRUNC, Type::I32, &[operands[index]]);
    rebuild.new.add(old.template(node), &operands)
}
