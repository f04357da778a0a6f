//! What calling conventions share: arguments in a block of the `param` space, and local variables
//! and stack slots at constant addresses.

use std::cmp::Reverse;

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::ir::{
    Access, Builder, Function, GlobalId, Module, NodeId, Op, OpClass, ParameterKind, Part, SlotId,
    Space, StackSlot, Type,
};
use dagsel_runtime::layout::Layout;

/// How much room a target has, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    /// The address of the first argument, from which alignment counts.
    pub first_argument: u32,
    pub param: u32,
    /// The least address of a local variable.
    pub local_start: u32,
    pub local: u32,
    /// The least address of a stack slot.
    pub frame_start: u32,
    pub frame: u32,
}

impl Room {
    /// A layout with the parameters, and the implicit arguments after them.
    pub fn argument_layout(self, function: &Function) -> Result<Layout, Error> {
        let mut layout = Layout::default();
        let mut end = 0u64;
        for parameter in &function.signature.parameters {
            let offset = end.next_multiple_of(parameter.align.max(1).into());
            end = offset + u64::from(parameter.size);
            if u64::from(self.first_argument) + end > self.param.into() {
                let room = self.param - self.first_argument;
                let message = format!("the arguments take more than the {room} bytes that fit");
                return Err(Error::in_function(function, message));
            }
            layout.parameters.push(self.first_argument + offset as u32);
        }
        layout.implicit_args = self.first_argument + end.next_multiple_of(4) as u32;
        Ok(layout)
    }
}

/// Gives out addresses while a function is rebuilt.
pub(crate) struct Placement<'a> {
    module: &'a Module,
    old: &'a Function,
    parts: Vec<(usize, Part)>,
    room: Room,
    pub layout: Layout,
}

impl<'a> Placement<'a> {
    pub fn new(module: &'a Module, old: &'a Function, room: Room, layout: Layout) -> Self {
        Placement {
            module,
            old,
            parts: old.signature.parts().collect(),
            room,
            layout,
        }
    }

    /// Places the local variables in order of first use, and the dynamic ones after the others.
    pub fn place_local_variables(&mut self, walk: &Rebuild) -> Result<(), Error> {
        let (module, old) = (self.module, self.old);
        if !module.globals.iter().any(|it| it.space == Space::LOCAL) {
            return Ok(());
        }
        let variable = |node: &NodeId| &module.globals[old[*node].payload as usize];
        let uses = walk
            .live_nodes()
            .filter(|node| old[*node].op == Op::GLOBAL_ADDRESS);
        let uses = uses.filter(|node| variable(node).space == Space::LOCAL);
        let mut uses = Vec::from_iter(uses);
        // The most aligned of the dynamic ones fixes the address of all.
        uses.sort_by_key(|node| {
            variable(node)
                .is_dynamic()
                .then(|| Reverse(variable(node).align))
        });
        uses.into_iter().try_for_each(|node| {
            let placed = self.local(GlobalId(old[node].payload as u32));
            placed.map(drop).map_err(|why| Error::at(old, node, why))
        })
    }

    /// The constant that replaces the address of a local variable or a stack slot.
    #[inline]
    pub fn address(&mut self, new: &mut Builder, node: NodeId) -> Result<Option<NodeId>, String> {
        let old = self.old[node];
        let address = match old.op {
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
        Ok(Some(new.constant(old.ty, address.into())))
    }

    /// How the parameter of an `arg` node is passed.
    pub fn kind_of(&self, node: NodeId) -> ParameterKind {
        let (index, _) = self.parts[self.old[node].payload as usize];
        self.old.signature.parameters[index].kind
    }

    /// What replaces an `arg` node.
    pub fn argument(&mut self, new: &mut Builder, node: NodeId) -> Result<NodeId, String> {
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
                    new.store(word, at, Access::new(Space::PRIVATE, 4));
                }
                copy
            }
            ParameterKind::Indirect(space) => {
                return Err(format!("an argument cannot be passed in the {space} space"));
            }
        };
        Ok(new.constant(part.ty, address.into()))
    }

    fn local(&mut self, id: GlobalId) -> Result<u32, String> {
        let (local, global) = (&mut self.layout.local, &self.module.globals[id.index()]);
        if !global.data.is_empty() || !global.relocations.is_empty() {
            return Err(format!(
                "`@{}` has an initial value, which nothing puts into local memory",
                global.name
            ));
        }
        local.size = local.size.max(self.room.local_start);
        let address = (local.address(id)).or_else(|| local.place(id, global.size, global.align));
        let (name, room) = (&global.name, self.room.local);
        address
            .filter(|_| local.size <= room)
            .ok_or_else(|| format!("`@{name}` does not fit in the {room} bytes of local memory"))
    }

    /// Slots take whole words, since a target may write a part of one by rewriting all of it.
    fn slot(&mut self, id: SlotId, slot: StackSlot) -> Result<u32, String> {
        let frame = &mut self.layout.frame;
        frame.size = frame.size.max(self.room.frame_start);
        let size = slot.size.saturating_add(3) & !3;
        let address = (frame.address(id)).or_else(|| frame.place(id, size, slot.align.max(4)));
        let room = self.room.frame - self.room.frame_start;
        address
            .filter(|_| frame.size <= self.room.frame)
            .ok_or_else(|| format!("a work-item has only {room} bytes of private memory"))
    }
}

pub(crate) fn load_param(new: &mut Builder, ty: Type, address: u32) -> NodeId {
    let access = Access::new(Space::PARAM, 16).at_offset(address.into());
    let address = new.constant(Type::I32, address.into());
    new.load(ty, address, access)
}

/// Whether a node does more with a `double` than move it or change its sign.
#[inline]
pub(crate) fn computes_double(function: &Function, node: NodeId) -> bool {
    let op = function[node].op;
    let is_double = |it: &NodeId| function[*it].ty.element() == Type::F64;
    matches!(
        op.class(),
        OpClass::Lanewise | OpClass::Compare | OpClass::Convert
    ) && !matches!(
        op,
        Op::SELECT | Op::FREEZE | Op::FNEG | Op::FABS | Op::FCOPYSIGN
    ) && (is_double(&node) || function.operands(node).iter().any(is_double))
}
