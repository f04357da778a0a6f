//! The calling convention: where arguments, local variables and stack slots lie.
//!
//! A kernel's arguments are a block that the dispatcher loads into registers, and that rules read as
//! the `param` space. Those of any other function stay `arg` nodes, with a value for each lane.
//! Local and private memory are surfaces, so only the low 32 bits of an address there count.

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::description::{Description, Processor};
use dagsel_runtime::ir::{
    Builder, Function, FunctionKind, Module, NodeId, Op, ParameterKind, Space, Type,
};
use dagsel_runtime::layout::Layout;

use super::sampler::Sampler;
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
/// In a function that tests generic addresses, local memory has so many from 0, and private memory
/// the next so many.
const WINDOW: u64 = 1 << 20;

/// A message has four bits for the index of a sampler.
const SAMPLERS: usize = 16;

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
    let mut rebuild = Rebuild::new(function);
    let mut lowering = Lowering {
        old: function,
        placement: Placement::new(module, function, ROOM, layout),
        has_windows: rebuild
            .live_nodes()
            .any(|it| function[it].op.tests_address()),
        literal_sampler: description
            .operation_for("dagsel.image.sampler")
            .map(|(op, _)| op),
    };
    lowering.placement.place_local_variables(&rebuild)?;
    while let Some(node) = rebuild.next_node() {
        let lowered = check_supported(function, node, description, processor)
            .and_then(|()| lowering.node(&mut rebuild, node));
        match lowered.map_err(|why| Error::at(function, node, why))? {
            Some(value) => rebuild.define(node, value),
            None => rebuild.copy(node),
        }
    }
    Ok(Prepared {
        function: rebuild.finish(),
        layout: lowering.placement.layout,
    })
}

struct Lowering<'a> {
    old: &'a Function,
    placement: Placement<'a>,
    has_windows: bool,
    literal_sampler: Option<Op>,
}

impl Lowering<'_> {
    /// What replaces `node`, if the convention says anything about it.
    fn node(&mut self, rebuild: &mut Rebuild, node: NodeId) -> Result<Option<NodeId>, String> {
        let (old, signature) = (self.old[node], &self.old.signature);
        Ok(Some(match old.op {
            Op::ARG if signature.kind == FunctionKind::Kernel => {
                let value = self.placement.argument(&mut rebuild.new, node)?;
                match self.placement.kind_of(node) {
                    ParameterKind::Indirect(Space::PRIVATE) => {
                        self.tag_private(&mut rebuild.new, value)
                    }
                    _ => value,
                }
            }
            Op::IMPLICIT_ARGS => {
                let address = self.placement.layout.implicit_args.into();
                rebuild.new.constant(old.ty, address)
            }
            Op::FRAME_ADDRESS => {
                let offset = self.placement.address(&mut rebuild.new, node)?;
                return Ok(offset.map(|offset| self.tag_private(&mut rebuild.new, offset)));
            }
            Op::IS_LOCAL_ADDRESS | Op::IS_PRIVATE_ADDRESS => {
                let (start, end) = match old.op {
                    Op::IS_LOCAL_ADDRESS => (1, WINDOW),
                    _ => (WINDOW, 2 * WINDOW),
                };
                let (address, new) = (rebuild.operand(node, 0), &mut rebuild.new);
                let offset = with_constant(new, Op::SUB, address, start);
                let size = new.constant(new.function()[address].ty, (end - start).into());
                new.node(Op::SETULT, Type::I1, &[offset, size])
            }
            op if Some(op) == self.literal_sampler => {
                let bits = rebuild.operand(node, 0);
                let bits = rebuild.new.function().constant(bits);
                let bits = bits.ok_or("a sampler's `CLK_` bits must be a constant")?;
                rebuild
                    .new
                    .constant(old.ty, self.sampler(bits as u32)?.into())
            }
            _ => match self.surface_offset(node) {
                Some(index) => self.narrow_address(rebuild, node, index),
                None => return self.placement.address(&mut rebuild.new, node),
            },
        }))
    }

    fn tag_private(&self, new: &mut Builder, offset: NodeId) -> NodeId {
        match new.function()[offset].ty {
            _ if self.has_windows => with_constant(new, Op::OR, offset, WINDOW),
            Type::I64 => with_constant(new, Op::OR, offset, PRIVATE_TAG),
            _ => offset,
        }
    }

    /// The handle of the sampler with these `CLK_` bits.
    fn sampler(&mut self, bits: u32) -> Result<u32, String> {
        let samplers = &mut self.placement.layout.samplers;
        if !samplers.contains(&bits) {
            samplers.push(bits);
        }
        let index = samplers.iter().take(SAMPLERS).position(|it| *it == bits);
        let index = index.ok_or(format!("a kernel has at most {SAMPLERS} samplers"))?;
        Ok(Sampler(bits).handle(index as u32))
    }

    /// The operand that is an address in a surface, if it is not yet an offset there.
    fn surface_offset(&self, node: NodeId) -> Option<usize> {
        let (old, space) = (self.old, self.old[node].access().space);
        old[node].op.address_index().filter(|index| {
            let is_wide = old[old.operands(node)[*index]].ty == Type::I64;
            match space {
                Space::PRIVATE => is_wide || self.has_windows,
                _ => is_wide && [Space::LOCAL, Space::PARAM].contains(&space),
            }
        })
    }

    fn narrow_address(&self, rebuild: &mut Rebuild, node: NodeId, index: usize) -> NodeId {
        let (mut operands, new) = (rebuild.operands(node), &mut rebuild.new);
        let address = &mut operands[index];
        if new.function()[*address].ty == Type::I64 {
            *address = new.node(Op::TRUNC, Type::I32, &[*address]);
        }
        if self.has_windows && self.old[node].access().space == Space::PRIVATE {
            *address = with_constant(new, Op::SUB, *address, WINDOW);
        }
        new.add(self.old.template(node), &operands)
    }
}

fn with_constant(new: &mut Builder, op: Op, value: NodeId, constant: u64) -> NodeId {
    let ty = new.function()[value].ty;
    let constant = new.constant(ty, constant.into());
    new.node(op, ty, &[value, constant])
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
    let Some(index) = function[node].op.address_index() else {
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
