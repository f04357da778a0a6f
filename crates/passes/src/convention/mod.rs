//! Applies the `CallingConv` and the `Memory` records of a pattern file: it lowers arguments,
//! results and calls, and gives constant addresses to the objects that need them.
//!
//! The same walk lowers vectors and splits accesses. The accesses that it makes to the stack may
//! still need splitting.

mod addresses;
mod assign;
mod calls;
mod placement;
mod transfer;

use dagsel_runtime::description::{
    Arguments, CallingConv, FLAT_PARAM_SYMBOL, LiteralSamplers, SAMPLER_SYMBOL,
};
use dagsel_runtime::ir::{
    Builder, Effects, Function, Module, NewNode, NodeId, Op, OpClass, ParameterKind, Part,
    Signature, Space, StackSlot, Type,
};
use dagsel_runtime::layout::{Layout, Passing};

use self::addresses::Addresses;
use self::assign::{Passed, assign};
use self::calls::{Calls, passed};
use self::placement::{Placement, load_param};
use self::transfer::StackArea;
use crate::error::Error;
use crate::rebuild::{Rebuild, any_node};
use crate::settings::{Settings, WORD};
use crate::types::lower::TypeLowering;

/// The first `taken` bytes of the frame belong to the callers of a subroutine.
pub fn run(
    module: &Module,
    (old, taken): (&Function, u32),
    settings: &Settings,
) -> Result<(Function, Layout), Error> {
    if let Some(wanted) = &module.abi
        && let Some(own) = settings.convention(old).and_then(|it| it.abi.as_ref())
        && own != wanted
    {
        let cpu = &settings.description[settings.processor].name;
        let message = format!(
            "the input is compiled for the ABI `{}`, and {cpu} has `{own}`",
            wanted.escape_debug()
        );
        return Err(Error::in_function(old, message));
    }
    let lowered = lower(module, old, settings, taken)?;
    let end = lowered.1.frame.size;
    let gap = match settings.memory(Space::PRIVATE) {
        Some(memory) if end > memory.spare_from => {
            (memory.size.unwrap_or(0).saturating_sub(end + WORD)).min(memory.spare)
        }
        _ => 0,
    };
    match gap {
        0 => Ok(lowered),
        // Other padding may keep the frame from fitting there.
        _ => lower(module, old, settings, taken + gap).or(Ok(lowered)),
    }
}

/// The layout of a function before anything in its body is placed.
pub fn entry_layout(module: &Module, old: &Function, settings: &Settings) -> Result<Layout, Error> {
    let (lowering, _) = Lowering::new(module, old, settings)?;
    Ok(lowering.placement.layout)
}

/// Whether `convention` has a place for each argument and each result.
pub fn can_pass(convention: &CallingConv, signature: &Signature, settings: &Settings) -> bool {
    let Arguments::ByRules(rules) = &convention.arguments else {
        return false;
    };
    assign(settings, rules, passed_arguments(signature)).is_ok()
        && assign(settings, &convention.results, passed_results(signature)).is_ok()
}

fn passed_arguments(signature: &Signature) -> impl Iterator<Item = Passed> {
    let extension = |index: usize| signature.parameters[index].extension.map(|it| it.op);
    (signature.parts()).map(move |(index, part)| passed(part.ty, extension(index)))
}

fn passed_results(signature: &Signature) -> impl Iterator<Item = Passed> {
    let extension = signature.result_extension.map(|it| it.op);
    (signature.results.iter()).map(move |ty| passed(*ty, extension))
}

/// Lowers the library calls that rules have made, if there are any.
pub fn library_calls(
    module: &Module,
    old: &Function,
    settings: &Settings,
    layout: &mut Layout,
) -> Result<Option<Function>, Error> {
    let machine = &settings.description.machine;
    let is_library =
        |op: Op| op.class() == OpClass::Declared && machine.library_symbol(op).is_some();
    if machine.library.is_empty() || !any_node(old, |op, _| is_library(op)) {
        return Ok(None);
    }
    let mut walk = Rebuild::new(old);
    let Some(first) = walk.live_nodes().find(|it| is_library(old[*it].op)) else {
        return Ok(None);
    };
    let calls = Calls::new(module, old, settings).filter(|_| settings.stack().is_some());
    let mut calls = calls.ok_or_else(|| {
        let name = settings.description.op_name(old[first].op);
        Error::at(
            old,
            first,
            format!("this needs a call of `{name}`, and no `CallingConv` has a `StackPointer`"),
        )
    })?;
    while let Some(node) = walk.next_node() {
        if !(calls.node(&mut walk, node, &mut layout.calls))
            .map_err(|why| Error::at(old, node, why))?
        {
            walk.copy(node);
        }
    }
    Ok(Some(walk.finish()))
}

/// Leaves `gap` bytes free before the frame.
fn lower(
    module: &Module,
    old: &Function,
    settings: &Settings,
    gap: u32,
) -> Result<(Function, Layout), Error> {
    let (mut lowering, mut walk) = Lowering::new(module, old, settings)?;
    lowering.placement.layout.frame.size += gap;
    lowering.placement.place_local_variables(&walk)?;
    lowering.receive_arguments(&mut walk);
    while let Some(node) = walk.next_node() {
        lowering
            .node(&mut walk, node)
            .map_err(|why| Error::at(old, node, why))?;
    }
    let (mut new, layout) = (walk.finish(), lowering.placement.layout);
    if layout.results.is_some() {
        let signature = new.signature_mut();
        (signature.results, signature.result_extension) = (Vec::new(), None);
    }
    Ok((new, layout))
}

struct Lowering<'a> {
    module: &'a Module,
    settings: &'a Settings,
    convention: Option<&'a CallingConv>,
    parts: Vec<(usize, Part)>,
    placement: Placement<'a>,
    addresses: Addresses<'a>,
    calls: Option<Calls<'a>>,
    types: TypeLowering<'a>,
    /// The value of each part that has arrived in a register or on the stack.
    arguments: Vec<Option<NodeId>>,
    samplers: Option<(Op, &'a LiteralSamplers)>,
}

impl<'a> Lowering<'a> {
    fn new(
        module: &'a Module,
        old: &'a Function,
        settings: &'a Settings,
    ) -> Result<(Self, Rebuild<'a>), Error> {
        let (description, types) = (&settings.description, TypeLowering::new(settings));
        let walk = types.walk(old);
        let samplers = description
            .machine
            .samplers
            .iter()
            .rfind(|it| it.processors.has(settings.processor));
        let mut lowering = Lowering {
            module,
            settings,
            convention: settings.convention(old),
            parts: old.signature.parts().collect(),
            placement: Placement::new(module, old, settings),
            addresses: Addresses::new(&walk, settings),
            calls: Calls::new(module, old, settings),
            types,
            arguments: Vec::new(),
            samplers: samplers
                .and_then(|it| Some((description.operation_for(SAMPLER_SYMBOL)?.0, it))),
        };
        if let Some(convention) = lowering.convention {
            lowering.assign_places(old, convention)?;
        }
        if let Some(memory) = settings
            .memory(Space::PRIVATE)
            .filter(|it| it.size.is_some())
        {
            let layout = &mut lowering.placement.layout;
            let is_taken = |word: &_| {
                (layout.arguments.iter().flat_map(Passing::registers))
                    .any(|it| description.overlap(it, *word))
            };
            let taken = memory
                .registers
                .iter()
                .rposition(is_taken)
                .map_or(0, |last| last as u32 + 1);
            layout.frame.size = memory.start.max(WORD * taken);
        }
        Ok((lowering, walk))
    }

    fn assign_places(&mut self, old: &Function, convention: &CallingConv) -> Result<(), Error> {
        let signature = &old.signature;
        let fault = |what: &str, index: usize, why| {
            Error::in_function(old, format!("cannot {what} {}: {why}", index + 1))
        };
        match &convention.arguments {
            Arguments::InParam {
                launch,
                implicit_align,
            } => self.placement.place_parameters(launch, *implicit_align)?,
            Arguments::ByRules(rules) => {
                let passing = assign(self.settings, rules, passed_arguments(signature));
                let passing = passing
                    .map_err(|(part, why)| fault("receive argument", self.parts[part].0, why))?;
                self.placement.layout.arguments = Some(passing);
            }
        }
        if !convention.results.is_empty() {
            let passing = assign(
                self.settings,
                &convention.results,
                passed_results(signature),
            );
            self.placement.layout.results =
                Some(passing.map_err(|(index, why)| fault("return result", index, why))?);
        }
        Ok(())
    }

    fn receive_arguments(&mut self, walk: &mut Rebuild) {
        let (old, layout) = (walk.old, &mut self.placement.layout);
        let Some(passing) = &layout.arguments else {
            return;
        };
        let mut is_used = vec![false; self.parts.len()];
        for node in walk.live_nodes().filter(|it| old[*it].op == Op::ARG) {
            is_used[old[node].payload as usize] = true;
        }
        let stack = |new: &mut Builder| {
            let stack = self.convention?.stack.as_ref()?;
            let slot = new.new_slot(StackSlot {
                size: passing.stack_size.into(),
                align: stack.alignment.into(),
            });
            layout.incoming = Some(slot);
            Some(StackArea {
                address: new.frame_address(self.settings.description[stack.pointer].ty, slot),
                align: stack.alignment,
                space: self.settings.stack_space(),
            })
        };
        walk.new.set_line(old.signature.line);
        let is_uniform = old.signature.is_kernel();
        self.arguments = transfer::receive(
            &mut walk.new,
            passing,
            |part| is_used[part],
            stack,
            is_uniform,
        );
    }

    #[inline]
    fn node(&mut self, walk: &mut Rebuild, node: NodeId) -> Result<(), String> {
        if let Some(calls) = &mut self.calls
            && calls.node(walk, node, &mut self.placement.layout.calls)?
        {
            return Ok(());
        }
        let value = self.replacement(walk, node)?;
        match value.or_else(|| self.types.replacement(walk, node)) {
            Some(value) => walk.define(node, value),
            None => walk.copy(node),
        }
        Ok(())
    }

    /// What replaces `node`, if the convention says anything about it.
    #[inline]
    fn replacement(&mut self, walk: &mut Rebuild, node: NodeId) -> Result<Option<NodeId>, String> {
        let (function, old) = (walk.old, walk.old[node]);
        let layout = &self.placement.layout;
        Ok(match old.op {
            op if let Some(index) = op.address_index() => {
                let access = self.addresses.access(walk, node, index)?;
                access.map(|(it, operands)| self.types.access(&mut walk.new, node, it, &operands))
            }
            Op::ARG if layout.arguments.is_some() => self.arguments[old.payload as usize],
            Op::ARG if self.convention.is_some() => {
                let part = self.parts[old.payload as usize];
                // No flat address leads to the argument itself.
                if function.signature.parameters[part.0].kind
                    == ParameterKind::Indirect(Space::CONSTANT)
                    && self.addresses.conversions(Space::PRIVATE).is_some()
                {
                    return Err("an argument cannot be passed in the constant space".into());
                }
                let load =
                    |new: &mut Builder, it, address| self.types.access(new, node, it, &[address]);
                let value = self.placement.argument(&mut walk.new, part, load)?;
                Some(match function.signature.parameters[part.0].kind {
                    ParameterKind::Indirect(Space::PRIVATE) => {
                        self.addresses.pointer(&mut walk.new, Space::PRIVATE, value)
                    }
                    ParameterKind::Indirect(Space::CONSTANT)
                        if let Some((op, _)) =
                            self.settings.description.operation_for(FLAT_PARAM_SYMBOL) =>
                    {
                        let offset = walk
                            .new
                            .constant(Type::I32, self.placement.layout.parameters[part.0].into());
                        walk.new
                            .add(NewNode::new(op, old.ty).effects(Effects::Pure), &[offset])
                    }
                    ParameterKind::Pointer(space) => {
                        self.addresses.argument(&mut walk.new, space, value)
                    }
                    _ => value,
                })
            }
            Op::RET if let Some(passing) = &layout.results => {
                let values = walk.operands(node);
                let pieces = transfer::pieces(&mut walk.new, passing, &values);
                transfer::send(&mut walk.new, passing, &pieces, None);
                Some(walk.new.node(Op::RET, Type::VOID, &[]))
            }
            Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS => {
                let space = match old.op {
                    Op::GLOBAL_ADDRESS => self.variable_space(old.payload as usize)?,
                    _ => Space::PRIVATE,
                };
                let mut offset = self.placement.address(&mut walk.new, node)?;
                if let Some(memory) = self
                    .settings
                    .memory(space)
                    .filter(|it| it.conversions.is_some())
                {
                    self.addresses.narrower(memory, old.ty)?;
                    offset = Some(walk.new.add(function.template(node), &[]));
                }
                offset.map(|offset| self.addresses.pointer(&mut walk.new, space, offset))
            }
            Op::IMPLICIT_ARGS
                if layout.arguments.is_none()
                    && self
                        .settings
                        .memory(Space::PARAM)
                        .is_some_and(|it| it.size.is_some()) =>
            {
                Some(walk.new.constant(old.ty, layout.implicit_args.into()))
            }
            op if op.tests_address() => self.addresses.test(walk, node),
            op if op.class() == OpClass::WorkItem && old.ty == Type::I32 => {
                let dimension = function
                    .operand(node, 0)
                    .and_then(|it| function.constant(it));
                let address = self
                    .placement
                    .launch_word(op, dimension.unwrap_or(0) as u32);
                address.map(|it| load_param(&mut walk.new, Type::I32, it))
            }
            op if let Some((_, samplers)) = self.samplers.filter(|it| it.0 == op) => {
                Some(self.sampler(walk, node, samplers)?)
            }
            _ => None,
        })
    }

    fn variable_space(&self, index: usize) -> Result<Space, String> {
        let global = &self.module.globals[index];
        let (name, space) = (&global.name, global.space);
        if self
            .settings
            .memory(space)
            .is_some_and(|it| !it.has_variables)
        {
            let processor = &self.settings.description[self.settings.processor].name;
            return Err(format!(
                "`@{name}` is in the {space} space, where {processor} has no variables"
            ));
        }
        // Each function lays out its own variables from address 0.
        if self.settings.places(space) && self.convention.is_some_and(|it| it.stack.is_some()) {
            return Err(format!(
                "`@{name}` is in the {space} space, which only a kernel and the functions inlined into it can name"
            ));
        }
        if space == Space::LOCAL && self.addresses.conversions(space).is_some() {
            placement::require_no_value(global)?;
        }
        Ok(space)
    }

    /// The handle of a sampler that is named by its `CLK_` bits.
    fn sampler(
        &mut self,
        walk: &mut Rebuild,
        node: NodeId,
        samplers: &LiteralSamplers,
    ) -> Result<NodeId, String> {
        let bits = walk
            .old
            .operand(node, 0)
            .and_then(|it| walk.old.constant(it));
        let bits = bits.ok_or("a sampler's `CLK_` bits must be a constant")? as u32;
        let (known, most) = (&mut self.placement.layout.samplers, samplers.most);
        if !known.contains(&bits) {
            known.push(bits);
        }
        let index = known.iter().take(most).position(|it| *it == bits);
        let index = index.ok_or(format!("a kernel has at most {most} samplers"))?;
        let handle = samplers.handle.evaluate(&[bits.into(), index as u64]);
        let (handle, _) = handle.ok_or("the target has no handle for this sampler")?;
        Ok(walk.new.constant(walk.old[node].ty, handle))
    }
}
