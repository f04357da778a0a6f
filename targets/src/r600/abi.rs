//! The calling convention: where arguments, sizes, local variables and stack slots lie.
//!
//! It runs after inlining, and leaves only loads from the `param` space and constant addresses.
//! A shader's arguments stay `arg` nodes, because they arrive in registers.

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::ir::{
    Access, Builder, Function, FunctionKind, GlobalId, Module, NewNode, NodeId, Op, OpClass,
    ParameterKind, Part, SlotId, Space, StackSlot, Type,
};
use dagsel_runtime::layout::{LaunchWord, Layout};

use super::origin::Origins;
use crate::Prepared;

/// The `param` space starts with three words for each of these.
const LAUNCH_SIZES: [Op; 3] = [Op::NUM_GROUPS, Op::GLOBAL_SIZE, Op::LOCAL_SIZE];
const FIRST_ARGUMENT: u32 = 36;
/// One constant buffer.
const PARAM_BYTES: u64 = 64 << 10;
pub(super) const LOCAL_BYTES: u32 = 32 << 10;
/// Private memory is one channel of these.
const REGISTERS: u32 = 128;
/// T0 and T1 hold the ids, and llc starts a frame after them.
pub(super) const FRAME_START: u32 = 8;

/// Applies the calling convention to a function without dead nodes.
pub fn lower(module: &Module, function: &Function) -> Result<Prepared, Error> {
    for node in function.nodes() {
        check_supported(module, function, node).map_err(|why| Error::at(function, node, why))?;
    }
    let mut lowering = Lowering {
        module,
        old: function,
        parts: function.signature.parts().collect(),
        origins: Origins::new(module, function),
        layout: argument_layout(function)?,
    };
    let mut rebuild = Rebuild::new(function);
    while let Some(node) = rebuild.next_node() {
        let lowered = lowering.node(&mut rebuild, node);
        match lowered.map_err(|why| Error::at(function, node, why))? {
            Some(value) => rebuild.define(node, value),
            None => rebuild.copy(node),
        }
    }
    Ok(Prepared {
        function: rebuild.finish(),
        layout: lowering.layout,
    })
}

/// Refuses what no rule could help with, in better words than "cannot select".
fn check_supported(module: &Module, function: &Function, node: NodeId) -> Result<(), String> {
    let (op, operands) = (function[node].op, function.operands(node));
    let types = || operands.iter().chain([&node]).map(|it| function[*it].ty);
    let computes = matches!(
        op.class(),
        OpClass::Lanewise | OpClass::Compare | OpClass::Convert
    ) && !matches!(
        op,
        Op::SELECT | Op::FREEZE | Op::FNEG | Op::FABS | Op::FCOPYSIGN
    );
    if computes && types().any(|ty| ty.element() == Type::F64) {
        return Err("the R600 target has no arithmetic on `double`".into());
    }
    let address = match op.class() {
        OpClass::Load | OpClass::Atomic => operands[0],
        OpClass::Store => operands[1],
        _ if matches!(op, Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS) => node,
        _ => return Ok(()),
    };
    if function[address].ty != Type::I32 {
        return Err("the R600 target has 32-bit addresses; compile for `r600--`".into());
    }
    if op == Op::GLOBAL_ADDRESS {
        let global = &module.globals[function[node].payload as usize];
        if !matches!(global.space, Space::LOCAL | Space::CONSTANT) {
            return Err(format!(
                "`@{}` is in the {} space, but the R600 target has only local and constant variables",
                global.name, global.space
            ));
        }
    }
    Ok(())
}

pub(super) fn argument_layout(function: &Function) -> Result<Layout, Error> {
    let signature = &function.signature;
    let refuse = |message: String| Error {
        function: signature.name.clone(),
        line: signature.line,
        message,
    };
    let mut layout = Layout::default();
    layout.frame.size = FRAME_START;
    if matches!(signature.kind, FunctionKind::Shader(_)) {
        let is_register = |ty: Type| ty.lanes() == 4 && ty.width() == 32;
        let count = signature.parts().count() as u32;
        if count > REGISTERS || !signature.parts().all(|(_, part)| is_register(part.ty)) {
            return Err(refuse(format!(
                "a shader's arguments are at most {REGISTERS} registers, each `<4 x float>` or `<4 x i32>`"
            )));
        }
        layout.frame.size = FRAME_START.max(4 * count);
        return Ok(layout);
    }

    // Alignment counts from the first argument, not from the start of the space.
    let mut end = 0u64;
    for parameter in &signature.parameters {
        let offset = end.next_multiple_of(parameter.align.max(1).into());
        end = offset + u64::from(parameter.size);
        if u64::from(FIRST_ARGUMENT) + end > PARAM_BYTES {
            return Err(refuse(format!(
                "the arguments take more than the {PARAM_BYTES} bytes of a constant buffer"
            )));
        }
        layout.parameters.push(FIRST_ARGUMENT + offset as u32);
    }
    layout.implicit_args = FIRST_ARGUMENT + end.next_multiple_of(4) as u32;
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
    module: &'a Module,
    old: &'a Function,
    parts: Vec<(usize, Part)>,
    origins: Origins,
    layout: Layout,
}

impl Lowering<'_> {
    /// What replaces `node`, if the convention says anything about it.
    fn node(&mut self, rebuild: &mut Rebuild, node: NodeId) -> Result<Option<NodeId>, String> {
        let old = self.old[node];
        let is_shader = matches!(self.old.signature.kind, FunctionKind::Shader(_));
        let address = match old.op {
            Op::ARG if is_shader => return Ok(None),
            Op::ARG => return self.argument(&mut rebuild.new, node).map(Some),
            Op::LOCAL_ID | Op::GROUP_ID => return Ok(None),
            op if op.class() == OpClass::WorkItem && is_shader => {
                return Err(format!("a shader has no `{op:?}`"));
            }
            Op::IMPLICIT_ARGS => self.layout.implicit_args,
            op if op.class() == OpClass::WorkItem => {
                let address = self.launch_word(node);
                return Ok(Some(load_param(&mut rebuild.new, old.ty, address)));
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
            Op::GLOBAL_ADDRESS => match GlobalId(old.payload as u32) {
                id if self.module.globals[id.index()].space == Space::LOCAL => self.local(id)?,
                _ => return Ok(None),
            },
            Op::FRAME_ADDRESS => {
                let slot = SlotId(old.payload as u32);
                self.slot(slot, self.old.slots[slot.index()])?
            }
            _ => return Ok(None),
        };
        Ok(Some(rebuild.new.constant(old.ty, address.into())))
    }

    fn argument(&mut self, new: &mut Builder, node: NodeId) -> Result<NodeId, String> {
        let (index, part) = self.parts[self.old[node].payload as usize];
        let (parameter, address) = (
            &self.old.signature.parameters[index],
            self.layout.parameters[index],
        );
        let address = match parameter.kind {
            ParameterKind::Value | ParameterKind::Pointer(_) => {
                return Ok(load_param(new, part.ty, address + part.offset));
            }
            ParameterKind::Indirect(Space::CONSTANT | Space::PARAM) => address,
            ParameterKind::Indirect(Space::PRIVATE) => {
                let slot = StackSlot {
                    size: parameter.size.into(),
                    align: parameter.align.into(),
                };
                let copy = self.slot(new.new_slot(slot), slot)?;
                for offset in (0..parameter.size).step_by(4) {
                    let word = load_param(new, Type::I32, address + offset);
                    let at = new.constant(Type::I32, (copy + offset).into());
                    let store = NewNode::new(Op::STORE, Type::VOID);
                    new.add(store.access(Access::new(Space::PRIVATE, 4)), &[word, at]);
                }
                copy
            }
            ParameterKind::Indirect(space) => {
                return Err(format!("an argument cannot be passed in the {space} space"));
            }
        };
        Ok(new.constant(part.ty, address.into()))
    }

    /// The address of the word that answers a work-item operation.
    fn launch_word(&self, node: NodeId) -> u32 {
        let dimension = self.old.operand(node, 0);
        let dimension = dimension.and_then(|it| self.old.constant(it)).unwrap_or(0) as u32;
        let op = self.old[node].op;
        match LAUNCH_SIZES.iter().position(|size| *size == op) {
            Some(row) => 4 * (3 * row as u32 + dimension),
            None if op == Op::WORK_DIM => self.layout.implicit_args,
            None => self.layout.implicit_args + 4 * (1 + dimension),
        }
    }

    fn local(&mut self, id: GlobalId) -> Result<u32, String> {
        let (local, global) = (&mut self.layout.local, &self.module.globals[id.index()]);
        let address = (local.address(id)).or_else(|| local.place(id, global.size, global.align));
        address
            .filter(|_| local.size <= LOCAL_BYTES)
            .ok_or_else(|| {
                let name = &global.name;
                format!("`@{name}` does not fit in the {LOCAL_BYTES} bytes of local memory")
            })
    }

    /// Slots take whole words, since a part of one is written by rewriting all of it.
    fn slot(&mut self, id: SlotId, slot: StackSlot) -> Result<u32, String> {
        let frame = &mut self.layout.frame;
        let size = slot.size.saturating_add(3) & !3;
        let address = (frame.address(id)).or_else(|| frame.place(id, size, slot.align.max(4)));
        address
            .filter(|_| frame.size <= 4 * REGISTERS)
            .ok_or_else(|| {
                format!(
                    "private memory lies in registers, which hold only {} bytes of it",
                    4 * REGISTERS - FRAME_START
                )
            })
    }
}

fn load_param(new: &mut Builder, ty: Type, address: u32) -> NodeId {
    let access = Access::new(Space::PARAM, 16).at_offset(address.into());
    let address = new.constant(Type::I32, address.into());
    new.add(NewNode::new(Op::LOAD, ty).access(access), &[address])
}
