//! Converts between the addresses of a program and those of each `Memory`.

use dagsel_runtime::description::{Conversions, Memory, Window};
use dagsel_runtime::ir::{
    Access, Builder, Effects, Function, NewNode, NodeId, Op, OpClass, Space, Type,
};

use crate::bits::{Bits, Values};
use crate::rebuild::Rebuild;
use crate::settings::Settings;

pub struct Addresses<'a> {
    settings: &'a Settings,
    /// Those of the flat space. Only a function that tests generic addresses needs them.
    windows: &'a [Window],
}

impl<'a> Addresses<'a> {
    pub fn new(walk: &Rebuild, settings: &'a Settings) -> Addresses<'a> {
        let windows = settings
            .memory(Space::GENERIC)
            .map_or(&[][..], |it| &it.windows);
        let is_needed =
            !windows.is_empty() && walk.live_nodes().any(|it| walk.old[it].op.tests_address());
        Addresses {
            settings,
            windows: if is_needed { windows } else { &[] },
        }
    }

    /// The window of a space whose objects have constant addresses.
    fn window(&self, space: Space) -> Option<&'a Window> {
        self.settings.places(space).then_some(())?;
        self.windows.iter().find(|it| it.space == space)
    }

    pub fn conversions(&self, space: Space) -> Option<Conversions> {
        self.settings.memory(space)?.conversions
    }

    /// The pointer that the program sees for an object at this offset of its space.
    pub fn pointer(&self, new: &mut Builder, space: Space, offset: NodeId) -> NodeId {
        match (self.window(space), self.settings.memory(space)) {
            _ if let Some(it) = self.conversions(space) => convert(new, it.to_generic, offset),
            (Some(window), _) => new.offset_by(Op::ADD, offset, window.base),
            (None, Some(memory)) if new.type_of(offset) == Type::I64 => {
                new.offset_by(Op::OR, offset, memory.tag)
            }
            _ => offset,
        }
    }

    /// The pointer that a kernel's argument stands for.
    pub fn argument(&self, new: &mut Builder, space: Space, value: NodeId) -> NodeId {
        match self.conversions(space).and_then(|it| it.from_argument) {
            Some(op) => {
                let offset = convert(new, op, value);
                self.pointer(new, space, offset)
            }
            None => value,
        }
    }

    /// Answers `is_local_address` or `is_private_address`. The null pointer lies in no window.
    pub fn test(&self, walk: &mut Rebuild, node: NodeId) -> Option<NodeId> {
        let is_local = walk.old[node].op == Op::IS_LOCAL_ADDRESS;
        let window = self.window(if is_local {
            Space::LOCAL
        } else {
            Space::PRIVATE
        })?;
        let (start, end) = (window.base.max(1), window.base.saturating_add(window.size));
        let address = walk.operand(node, 0);
        let offset = walk.new.with_constant(Op::SUB, address, start.into());
        Some(
            walk.new
                .with_constant(Op::SETULT, offset, end.saturating_sub(start).into()),
        )
    }

    /// The node and the operands for an access whose pointer is not yet an address of its space.
    #[inline]
    pub fn access(
        &self,
        walk: &mut Rebuild,
        node: NodeId,
        index: usize,
    ) -> Result<Option<(NewNode, Values)>, String> {
        let (old, space) = (walk.old, walk.old[node].access().space);
        let Some(memory) = self.settings.memory(space) else {
            return Ok(None);
        };
        if memory.is_atomic && is_misaligned_atomic(old, node) {
            return Err("an atomic access must be aligned to its size".into());
        }
        let narrow = self.narrower(memory, old[old.operands(node)[index]].ty)?;
        let base = self.window(space).map_or(0, |it| it.base);
        if narrow.is_none() && base == 0 && memory.space == space && memory.conversions.is_none() {
            return Ok(None);
        }
        let (mut operands, new) = (walk.operands(node), &mut walk.new);
        let address = narrow.map_or(operands[index], |ty| {
            new.node(Op::TRUNC, ty, &[operands[index]])
        });
        operands[index] = match memory.conversions {
            Some(it) => convert(new, it.from_generic, address),
            None => new.offset_by(Op::SUB, address, base),
        };
        let access = Access {
            space: memory.space,
            ..old[node].access()
        };
        Ok(Some((old.template(node).access(access), operands)))
    }

    /// The type that a pointer must be truncated to.
    pub fn narrower(&self, memory: &Memory, ty: Type) -> Result<Option<Type>, String> {
        match memory.pointer.filter(|it| *it != ty) {
            Some(own) if memory.size.is_none() => {
                let (name, bits) = (
                    &self.settings.description[self.settings.processor].name,
                    own.width(),
                );
                Err(format!(
                    "{name} has {bits}-bit addresses; compile the program for a {bits}-bit target"
                ))
            }
            own => Ok(own.filter(|it| it.width() < ty.width())),
        }
    }
}

fn convert(new: &mut Builder, op: Op, address: NodeId) -> NodeId {
    let node = NewNode::new(op, new.type_of(address)).effects(Effects::Pure);
    new.add(node, &[address])
}

fn is_misaligned_atomic(function: &Function, id: NodeId) -> bool {
    let (node, access) = (&function[id], function[id].access());
    let ty = match node.op.class() {
        OpClass::Store => function[function.operands(id)[0]].ty,
        _ => node.ty,
    };
    let size = node.op.access_size(ty);
    (access.atomic || node.op.class() == OpClass::Atomic) && access.align() < size.into()
}
