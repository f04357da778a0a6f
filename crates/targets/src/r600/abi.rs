//! The calling convention: where arguments, sizes, local variables and stack slots lie.
//!
//! It runs after inlining, and leaves only loads from the `param` space and constant addresses.
//! A shader's arguments stay `arg` nodes, because they arrive in registers.

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::description::Processor;
use dagsel_runtime::ir::{
    Access, Function, FunctionKind, Module, NodeId, Op, OpClass, Space, Type,
};
use dagsel_runtime::layout::{LaunchWord, Layout};

use super::limits;
use super::origin::Origins;
use crate::Prepared;
use crate::placement::{Placement, Room, load_param};

/// The `param` space starts with three words for each of these.
const LAUNCH_SIZES: [Op; 3] = [Op::NUM_GROUPS, Op::GLOBAL_SIZE, Op::LOCAL_SIZE];
pub(super) const LOCAL_BYTES: u32 = 32 << 10;
/// Private memory is one channel of these.
const REGISTERS: u32 = 128;
/// llc keeps a pair of words only in the first registers, and cannot spill.
const PAIR_REGISTERS: u32 = 64;
/// How many of those a frame leaves free, if it can.
const SPARE_PAIRS: u32 = 16;
/// T0 and T1 hold the ids, and llc starts a frame after them.
pub(super) const FRAME_START: u32 = 8;

const ROOM: Room = Room {
    first_argument: 36,
    // One constant buffer.
    param: 64 << 10,
    local_start: 0,
    local: LOCAL_BYTES,
    frame_start: FRAME_START,
    frame: 4 * REGISTERS,
};

/// Applies the calling convention.
pub fn lower(
    module: &Module,
    function: &Function,
    processor: &Processor,
) -> Result<Prepared, Error> {
    let lowered = lower_with(module, function, processor, argument_layout(function)?)?;

    let end = lowered.layout.frame.size;
    let distance = (4 * SPARE_PAIRS).min((ROOM.frame - end).saturating_sub(4));
    if end <= 4 * (PAIR_REGISTERS - SPARE_PAIRS) || distance == 0 {
        return Ok(lowered);
    }
    let mut layout = argument_layout(function)?;
    layout.frame.size += distance;
    // Other padding may keep it from fitting there.
    lower_with(module, function, processor, layout).or(Ok(lowered))
}

fn lower_with(
    module: &Module,
    function: &Function,
    processor: &Processor,
    layout: Layout,
) -> Result<Prepared, Error> {
    let mut rebuild = Rebuild::new(function);
    limits::check(module, &rebuild, processor)?;
    // LLVM's null pointer is -1 here, but that of other targets' IR needs address 0 to stay free.
    let local_start = if module.null(Space::LOCAL) == Some(0) {
        4
    } else {
        0
    };
    let room = Room {
        local_start,
        ..ROOM
    };
    let mut lowering = Lowering {
        old: function,
        origins: Origins::new(module, &rebuild),
        placement: Placement::new(module, function, room, layout),
    };
    lowering.placement.place_local_variables(&rebuild)?;
    while let Some(node) = rebuild.next_node() {
        let lowered = lowering.node(&mut rebuild, node);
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

pub(super) fn argument_layout(function: &Function) -> Result<Layout, Error> {
    let signature = &function.signature;
    if matches!(signature.kind, FunctionKind::Shader(_)) {
        let is_register = |ty: Type| ty.lanes() == 4 && ty.width() == 32;
        let count = signature.parts().count() as u32;
        if count > REGISTERS || !signature.parts().all(|(_, part)| is_register(part.ty)) {
            return Err(Error::in_function(
                function,
                format!(
                    "a shader's arguments are at most {REGISTERS} registers, each `<4 x float>` or `<4 x i32>`"
                ),
            ));
        }
        let mut layout = Layout::default();
        layout.frame.size = FRAME_START.max(4 * count);
        return Ok(layout);
    }

    let mut layout = ROOM.argument_layout(function)?;
    layout.frame.size = FRAME_START;
    layout.launch_words = (0..9)
        .map(|word| LaunchWord {
            address: 4 * word,
            op: LAUNCH_SIZES[word as usize / 3],
            dimension: word % 3,
        })
        .collect();
    Ok(layout)
}

struct Lowering<'a> {
    old: &'a Function,
    origins: Origins,
    placement: Placement<'a>,
}

impl Lowering<'_> {
    /// What replaces `node`, if the convention says anything about it.
    fn node(&mut self, rebuild: &mut Rebuild, node: NodeId) -> Result<Option<NodeId>, String> {
        let old = self.old[node];
        let is_shader = matches!(self.old.signature.kind, FunctionKind::Shader(_));
        let address = match old.op {
            Op::ARG if is_shader => return Ok(None),
            Op::ARG => return self.placement.argument(&mut rebuild.new, node).map(Some),
            Op::LOCAL_ID | Op::GROUP_ID => return Ok(None),
            op if op.class() == OpClass::WorkItem && is_shader => {
                return Err(format!("a shader has no `{op:?}`"));
            }
            Op::IMPLICIT_ARGS => self.placement.layout.implicit_args,
            op if op.class() == OpClass::WorkItem => {
                let address = self.launch_word(node).filter(|_| old.ty == Type::I32);
                return Ok(address.map(|it| load_param(&mut rebuild.new, Type::I32, it)));
            }
            op if op.class() == OpClass::Load && old.access().space == Space::CONSTANT => {
                let space = self.origins.space(self.old.operands(node)[0])?;
                let access = Access {
                    space,
                    ..old.access()
                };
                let operands = rebuild.operands(node);
                let load = self.old.template(node).access(access);
                return Ok(Some(rebuild.new.add(load, &operands)));
            }
            _ => return self.placement.address(&mut rebuild.new, node),
        };
        Ok(Some(rebuild.new.constant(old.ty, address.into())))
    }

    /// The address of the word that answers a work-item operation, if one does.
    fn launch_word(&self, node: NodeId) -> Option<u32> {
        let dimension = self.old.operand(node, 0);
        let dimension = dimension.and_then(|it| self.old.constant(it)).unwrap_or(0) as u32;
        let implicit_args = self.placement.layout.implicit_args;
        Some(match self.old[node].op {
            Op::WORK_DIM => implicit_args,
            Op::GLOBAL_OFFSET => implicit_args + 4 * (1 + dimension),
            op => {
                let row = LAUNCH_SIZES.iter().position(|size| *size == op)?;
                4 * (3 * row as u32 + dimension)
            }
        })
    }
}
