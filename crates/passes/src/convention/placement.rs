//! Gives constant addresses to the objects of each `Memory` that has a `Size`.

use std::cmp::Reverse;

use dagsel_runtime::description::Memory;
use dagsel_runtime::ir::{
    Access, Builder, Function, Global, GlobalId, Module, NewNode, NodeId, Op, ParameterKind, Part,
    SlotId, Space, StackSlot, Type,
};
use dagsel_runtime::layout::{LaunchWord, Layout};

use crate::bits::int;
use crate::error::Error;
use crate::rebuild::Rebuild;
use crate::settings::{Settings, WORD};

/// The addresses that objects can have.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    start: u32,
    end: u32,
}

impl Bounds {
    fn of(module: &Module, memory: Option<&Memory>) -> Option<Bounds> {
        let (memory, end) = memory.zip(memory?.size)?;
        let nulls = [Some(memory.null), module.null(memory.space)];
        let skips_null = memory.space != Space::PARAM && nulls.contains(&Some(memory.start.into()));
        let start = memory
            .start
            .saturating_add(if skips_null { WORD } else { 0 })
            .min(end);
        Some(Bounds { start, end })
    }
}

/// Gives out addresses while a function is rebuilt.
pub struct Placement<'a> {
    module: &'a Module,
    old: &'a Function,
    local: Option<Bounds>,
    frame: Option<Bounds>,
    param: Option<Bounds>,
    pub layout: Layout,
}

impl<'a> Placement<'a> {
    pub fn new(module: &'a Module, old: &'a Function, settings: &Settings) -> Self {
        let bounds = |space| Bounds::of(module, settings.memory(space));
        Placement {
            module,
            old,
            local: bounds(Space::LOCAL),
            frame: bounds(Space::PRIVATE),
            param: bounds(Space::PARAM),
            layout: Layout::default(),
        }
    }

    /// Lays out the parameters in the `param` space, and the implicit arguments after them.
    /// Alignment counts from the first.
    pub fn place_parameters(
        &mut self,
        launch: &[(Op, u32)],
        implicit_align: u32,
    ) -> Result<(), Error> {
        let Some(Bounds { start, end: limit }) = self.param else {
            return Err(Error::in_patterns(
                "`CCAssignToParam` needs a `Memory<Param>` with a `Size`".into(),
            ));
        };
        let mut end = 0u64;
        for parameter in &self.old.signature.parameters {
            let offset = end.next_multiple_of(parameter.align.max(1).into());
            end = offset + u64::from(parameter.size);
            if u64::from(start) + end > limit.into() {
                let message = format!(
                    "the arguments take more than the {} bytes that fit",
                    limit - start
                );
                return Err(Error::in_function(self.old, message));
            }
            self.layout.parameters.push(start + offset as u32);
        }
        self.layout.implicit_args =
            start.saturating_add(end.next_multiple_of(implicit_align.into()) as u32);
        let words = |&(op, address): &(Op, u32)| {
            (0..3).map(move |dimension| LaunchWord {
                address: address.saturating_add(WORD * dimension),
                op,
                dimension,
            })
        };
        self.layout.launch_words = launch.iter().flat_map(words).collect();
        Ok(())
    }

    /// Places the local variables in order of first use, and the dynamic ones after the others.
    pub fn place_local_variables(&mut self, walk: &Rebuild) -> Result<(), Error> {
        let (module, old) = (self.module, self.old);
        let Some(bounds) = self
            .local
            .filter(|_| module.globals.iter().any(|it| it.space == Space::LOCAL))
        else {
            return Ok(());
        };
        let variable = |node: &NodeId| &module.globals[old[*node].payload as usize];
        let uses = walk
            .live_nodes()
            .filter(|node| old[*node].op == Op::GLOBAL_ADDRESS);
        let mut uses = Vec::from_iter(uses.filter(|node| variable(node).space == Space::LOCAL));
        // The most aligned of the dynamic ones fixes the address of all.
        uses.sort_by_key(|node| {
            variable(node)
                .is_dynamic()
                .then(|| Reverse(variable(node).align))
        });
        uses.into_iter().try_for_each(|node| {
            let placed = self.local(GlobalId(old[node].payload as u32), bounds);
            placed.map(drop).map_err(|why| Error::at(old, node, why))
        })
    }

    /// The constant that replaces the address of a local variable or a stack slot.
    #[inline]
    pub fn address(&mut self, new: &mut Builder, node: NodeId) -> Result<Option<NodeId>, String> {
        let old = self.old[node];
        let address = match (old.op, self.frame) {
            (Op::GLOBAL_ADDRESS, _) => self.layout.local.address(GlobalId(old.payload as u32)),
            (Op::FRAME_ADDRESS, Some(bounds)) => {
                let slot = SlotId(old.payload as u32);
                Some(self.slot(slot, self.old.slots[slot.index()], bounds)?)
            }
            _ => None,
        };
        Ok(address.map(|it| new.constant(old.ty, it.into())))
    }

    /// What replaces the `arg` node of a part of the parameter at `index`. `load` makes a load
    /// from an address.
    pub fn argument(
        &mut self,
        new: &mut Builder,
        (index, part): (usize, Part),
        load: impl FnOnce(&mut Builder, NewNode, NodeId) -> NodeId,
    ) -> Result<NodeId, String> {
        let (parameter, address) = (
            &self.old.signature.parameters[index],
            self.layout.parameters[index],
        );
        match parameter.kind {
            ParameterKind::Value | ParameterKind::Pointer(_) => {
                let (node, address) = param_load(new, part.ty, address + part.offset);
                Ok(load(new, node, address))
            }
            ParameterKind::Indirect(Space::CONSTANT | Space::PARAM) => {
                Ok(new.constant(part.ty, address.into()))
            }
            ParameterKind::Indirect(Space::PRIVATE) => {
                let slot = StackSlot {
                    size: u64::from(parameter.size).next_multiple_of(WORD.into()),
                    align: parameter.align.max(WORD).into(),
                };
                let id = new.new_slot(slot);
                let copy = self
                    .frame
                    .map(|bounds| self.slot(id, slot, bounds))
                    .transpose()?;
                // Without a frame, a word could reach into a parameter that is declared apart.
                let unit = match copy {
                    Some(_) => WORD,
                    None => 1 << (parameter.size | parameter.align.max(1) | WORD).trailing_zeros(),
                };
                for offset in (0..parameter.size).step_by(unit as usize) {
                    let word = load_param(new, int(8 * unit), address + offset);
                    let at = match copy {
                        Some(copy) => new.constant(Type::I32, (copy + offset).into()),
                        None => {
                            let (start, offset) = (
                                new.frame_address(part.ty, id),
                                new.constant(part.ty, offset.into()),
                            );
                            new.node(Op::ADD, part.ty, &[start, offset])
                        }
                    };
                    new.store(word, at, Access::new(Space::PRIVATE, unit.into()));
                }
                Ok(match copy {
                    Some(copy) => new.constant(part.ty, copy.into()),
                    None => new.frame_address(part.ty, id),
                })
            }
            ParameterKind::Indirect(space) => {
                Err(format!("an argument cannot be passed in the {space} space"))
            }
        }
    }

    /// The address of the word of the `param` space that answers a work-item operation, if one does.
    pub fn launch_word(&self, op: Op, dimension: u32) -> Option<u32> {
        let Layout {
            launch_words,
            implicit_args,
            ..
        } = &self.layout;
        let listed = launch_words
            .iter()
            .find(|it| (it.op, it.dimension) == (op, dimension));
        match (listed, op) {
            (Some(word), _) => Some(word.address),
            _ if launch_words.is_empty() => None,
            (None, Op::WORK_DIM) => Some(*implicit_args),
            (None, Op::GLOBAL_OFFSET) => implicit_args.checked_add(WORD * (1 + dimension)),
            _ => None,
        }
    }

    fn local(&mut self, id: GlobalId, bounds: Bounds) -> Result<u32, String> {
        let (local, global) = (&mut self.layout.local, &self.module.globals[id.index()]);
        let (name, size) = (&global.name, bounds.end);
        require_no_value(global)?;
        local.size = local.size.max(bounds.start);
        let address = (local.address(id)).or_else(|| local.place(id, global.size, global.align));
        address
            .filter(|_| local.size <= size)
            .ok_or_else(|| format!("`@{name}` does not fit in the {size} bytes of local memory"))
    }

    /// Slots take whole words, since a target may write a part of one by rewriting all of it.
    fn slot(&mut self, id: SlotId, slot: StackSlot, bounds: Bounds) -> Result<u32, String> {
        let frame = &mut self.layout.frame;
        frame.size = frame.size.max(bounds.start);
        let size = slot.size.saturating_add(3) & !3;
        let address = (frame.address(id)).or_else(|| frame.place(id, size, slot.align.max(4)));
        address.filter(|_| frame.size <= bounds.end).ok_or_else(|| {
            format!(
                "a work-item has only {} bytes of private memory",
                bounds.end - bounds.start
            )
        })
    }
}

pub fn require_no_value(local: &Global) -> Result<(), String> {
    match local.data.is_empty() && local.relocations.is_empty() {
        true => Ok(()),
        false => Err(format!(
            "`@{}` has an initial value, which nothing puts into local memory",
            local.name
        )),
    }
}

pub fn load_param(new: &mut Builder, ty: Type, address: u32) -> NodeId {
    let (node, address) = param_load(new, ty, address);
    new.add(node, &[address])
}

fn param_load(new: &mut Builder, ty: Type, address: u32) -> (NewNode, NodeId) {
    let access = Access::new(Space::PARAM, 16).at_offset(address.into());
    (
        NewNode::new(Op::LOAD, ty).access(access),
        new.constant(Type::I32, address.into()),
    )
}
