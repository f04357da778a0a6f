//! Puts a module's globals and a launch's arguments into memory.

use dagsel_runtime::ir::{
    Extension, Function, GlobalId, GlobalKind, Module, Op, Parameter, ParameterKind, Space, Type,
};
use dagsel_runtime::layout::{LaunchWord, Layout};

use super::argument::{Argument, Buffer, Element};
use super::grid::Position;
use super::launch::{Launch, RecordedAccess, UNSPECIFIED_BITS};
use super::memory::{MAX_BYTES, Memory, Protection};
use super::specialize::Specializations;
use crate::evaluate::Fault;
use crate::value::{Byte, Value};

/// The state before the first instruction.
#[derive(Debug)]
pub(super) struct Image {
    pub memory: Memory,
    /// Those so far, if the launch records them.
    pub accesses: Option<Vec<RecordedAccess>>,
    /// The address of each global.
    pub globals: Vec<u64>,
    /// The value of each part of the signature.
    pub arguments: Vec<Value>,
    pub implicit_args: u32,
    pub unspecified_bits: u128,
    pub specializations: Specializations,
    pub flushes_denormals: bool,
    /// Picks the errors of approximate operations.
    pub errors: Option<fastrand::Rng>,
    /// The declared operation that stops a launch.
    pub trap: Option<Op>,
    /// The declared operation that gives unspecified bits.
    pub any_value: Option<Op>,
    /// For each argument, where its buffer is if it outlives the launch.
    buffers: Vec<Option<Placed>>,
}

#[derive(Clone, Copy, Debug)]
struct Placed {
    element: Element,
    space: Space,
    address: u64,
    size: u64,
}

pub(super) fn load(
    module: &Module,
    function: &Function,
    layout: &Layout,
    launch: &Launch,
) -> Result<Image, String> {
    let (name, parameters) = (&function.signature.name, &function.signature.parameters);
    if parameters.len() != launch.arguments.len() {
        let (wanted, given) = (parameters.len(), launch.arguments.len());
        let plural = if wanted == 1 { "" } else { "s" };
        return Err(format!(
            "`{name}` takes {wanted} argument{plural}, not {given}"
        ));
    }
    if !function.signature.is_non_uniform {
        launch.grid.require_uniform()?;
    }
    let mut image = Image {
        accesses: launch.records_accesses.then(Vec::new),
        memory: Memory::new(launch.has_open_memory),
        unspecified_bits: launch.unspecified_bits,
        globals: Vec::new(),
        arguments: Vec::new(),
        implicit_args: layout.implicit_args,
        specializations: Specializations::default(),
        flushes_denormals: false,
        errors: launch.error_seed.map(fastrand::Rng::with_seed),
        trap: None,
        any_value: None,
        buffers: Vec::new(),
    };
    image.load_layout(layout, parameters, launch)?;
    image.load_globals(module, layout, launch.dynamic_local.into())?;
    // Passes may have widened a parameter, but its argument is given as the input wants it.
    let original = module.function(name).map(|it| &it.signature.parameters);
    for (index, (parameter, argument)) in parameters.iter().zip(&launch.arguments).enumerate() {
        let written = original.and_then(|it| it.get(index)).unwrap_or(parameter);
        // A convention's rules place the parts that the input has.
        let lowered = layout.arguments.as_ref().map_or(parameter, |_| written);
        let bytes = image.load_argument(module, index, (written, lowered), argument)?;
        if let Some(address) = layout.parameters.get(index) {
            (image.memory).initialize(Space::PARAM, (*address).into(), &bytes)?;
        }
    }
    Ok(image)
}

impl Image {
    /// The buffers as they are now.
    pub fn read_buffers(&mut self) -> Vec<Option<Buffer>> {
        let read = |placed: &Option<Placed>| {
            let placed = (*placed)?;
            let bytes = self.memory.read(placed.space, placed.address, placed.size);
            Some(Buffer {
                element: placed.element,
                // Only an empty buffer cannot be read.
                bytes: bytes.unwrap_or_default().to_vec(),
            })
        };
        self.buffers.iter().map(read).collect()
    }

    /// The name of the function that a pointer points to.
    pub fn function_at<'m>(&self, module: &'m Module, address: u64) -> Result<&'m str, Fault> {
        let mut globals = module.globals.iter().zip(&self.globals);
        match globals.find(|(it, at)| it.kind == GlobalKind::Function && **at == address) {
            Some((function, _)) => Ok(&function.name),
            None => Err(Fault::Undefined(format!(
                "call of {address:#x}, which is not the address of a function"
            ))),
        }
    }

    fn load_layout(
        &mut self,
        layout: &Layout,
        parameters: &[Parameter],
        launch: &Launch,
    ) -> Result<(), String> {
        let offsets = (0..3).map(|dimension| (Op::GLOBAL_OFFSET, dimension));
        let implicit = [(Op::WORK_DIM, 0)].into_iter().chain(offsets).zip(0..);
        let implicit = implicit.map(|((op, dimension), index)| LaunchWord {
            address: layout.implicit_args + 4 * index,
            op,
            dimension,
        });
        let words = implicit.chain(layout.launch_words.iter().copied());
        let sizes = parameters.iter().map(|parameter| parameter.size);
        let spans = (layout.parameters.iter().copied().zip(sizes))
            .chain(words.clone().map(|word| (word.address, 4)));
        let ends = spans.map(|(address, size)| u64::from(address) + u64::from(size));

        let memory = &mut self.memory;
        memory.allocate_start(Space::PARAM, "the argument block", ends.max().unwrap_or(0))?;
        memory.allocate_start(
            Space::LOCAL,
            "the local variables",
            if layout.local.addresses.is_empty() {
                layout.local.size.into()
            } else {
                u64::from(layout.local.size) + u64::from(launch.dynamic_local)
            },
        )?;
        memory.allocate_start(Space::PRIVATE, "the frame", layout.frame.size.into())?;
        for word in words {
            let answer = launch
                .grid
                .answer(word.op, word.dimension as usize, Position::default());
            let bytes = answer.unwrap_or(0).to_le_bytes().map(Some);
            memory.initialize(Space::PARAM, word.address.into(), &bytes)?;
        }
        Ok(())
    }

    fn load_globals(
        &mut self,
        module: &Module,
        layout: &Layout,
        dynamic_bytes: u64,
    ) -> Result<(), String> {
        let mut dynamic_address = None;
        for (index, global) in module.globals.iter().enumerate() {
            let name = format!("`@{}`", global.name).into();
            let address = match layout.local.address(GlobalId::new(index)) {
                Some(address) => address.into(),
                None if global.is_dynamic() => match dynamic_address {
                    Some(address) => address,
                    None => *dynamic_address.insert(self.memory.allocate(
                        global.space,
                        name,
                        dynamic_bytes,
                        global.align,
                    )?),
                },
                None => (self.memory).allocate(global.space, name, global.size, global.align)?,
            };
            self.globals.push(address);
        }
        for (global, address) in module.globals.iter().zip(&self.globals) {
            let data: Vec<_> = global.data.iter().copied().map(Some).collect();
            self.memory.initialize(global.space, *address, &data)?;
            for relocation in &global.relocations {
                let byte = |at| data.get(relocation.offset as usize + at).copied().flatten();
                let addend = Value::from_bytes(relocation.ty, |at| byte(at).or(Some(0)));
                let target = u128::from(self.globals[relocation.target.index()]);
                let pointer = Value::from_fn(relocation.ty, |_| Some(target + addend.bits()?));
                let bytes: Vec<_> = pointer.bytes().collect();
                (self.memory).initialize(global.space, address + relocation.offset, &bytes)?;
            }
            let protection = match global.kind {
                // Local variables may share an allocation.
                _ if global.space == Space::LOCAL => continue,
                GlobalKind::Variable => continue,
                GlobalKind::Constant => Protection::ReadOnly,
                GlobalKind::External => Protection::Opaque("is defined in another module"),
                GlobalKind::Function => Protection::Opaque("is a function"),
            };
            self.memory.protect(global.space, *address, protection);
        }
        Ok(())
    }

    /// Passes one argument, and gives the bytes that an argument block holds for it. `lowered` is
    /// what the passes have made of `parameter`.
    fn load_argument(
        &mut self,
        module: &Module,
        index: usize,
        (parameter, lowered): (&Parameter, &Parameter),
        argument: &Argument,
    ) -> Result<Vec<Byte>, String> {
        let name = match parameter.name.as_str() {
            name if name.bytes().all(|byte| byte.is_ascii_digit()) => format!("argument {index}"),
            name => format!("argument {index} (`{name}`)"),
        };
        if u64::from(parameter.size) > MAX_BYTES {
            return Err(format!("{name} has more than {} MiB", MAX_BYTES >> 20));
        }
        let mut place = |space, bytes: &[Byte]| {
            let (size, align) = (bytes.len() as u64, parameter.align.into());
            let address = (self.memory).allocate(space, name.as_str().into(), size, align)?;
            self.memory.initialize(space, address, bytes)?;
            Ok::<_, String>(address)
        };
        let mut placed = None;
        let mut block = match (parameter.kind, argument) {
            (ParameterKind::Pointer(space), Argument::Null) => {
                pointer_bytes(module.null(space).unwrap_or(0) as u64)
            }
            (ParameterKind::Pointer(space), Argument::Buffer(buffer)) => {
                let address = place(space, &buffer.bytes)?;
                placed = (![Space::LOCAL, Space::PRIVATE].contains(&space)).then_some(Placed {
                    element: buffer.element,
                    space,
                    address,
                    size: buffer.bytes.len() as u64,
                });
                pointer_bytes(address)
            }
            (ParameterKind::Pointer(_), _) => {
                return Err(format!(
                    "{name} is a pointer: give it a buffer, such as `u32[]:1,2` or `u32[2]`"
                ));
            }
            (_, Argument::Value(bytes)) if fits(parameter, bytes.len()) => {
                bytes.iter().copied().map(Some).collect()
            }
            (_, Argument::Value(bytes)) => {
                let (wanted, given) = (parameter.size, bytes.len());
                return Err(format!("{name} has a size of {wanted}, not {given}"));
            }
            _ => {
                return Err(format!(
                    "{name} is passed by value: give it numbers, such as `u32:7`"
                ));
            }
        };
        block.resize(parameter.size as usize, Some(0));
        let passed = match parameter.kind {
            ParameterKind::Indirect(Space::GENERIC) => {
                &pointer_bytes(place(Space::PRIVATE, &block)?)
            }
            ParameterKind::Indirect(space) => &pointer_bytes(place(space, &block)?),
            _ => &block,
        };
        // A part that legalization widened has anything above the bytes that were passed.
        let byte = |at: usize| {
            passed
                .get(at)
                .copied()
                .unwrap_or(Some(UNSPECIFIED_BITS as u8))
        };
        for part in &lowered.parts {
            let read = |ty| Value::from_bytes(ty, |at| byte(part.offset as usize + at));
            self.arguments.push(match lowered.extension {
                Some(Extension { op: Op::SEXT, from }) => {
                    Value::from_fn(part.ty, |_| Some(from.signed(read(from).bits()?) as u128))
                }
                Some(Extension { from, .. }) => Value::from_fn(part.ty, |_| read(from).bits()),
                None => read(part.ty),
            });
        }
        self.buffers.push(placed);
        Ok(block)
    }
}

/// Whether `size` bytes are the parameter, with or without the padding at its end.
fn fits(parameter: &Parameter, size: usize) -> bool {
    let ends = (parameter.parts.iter()).map(|part| part.offset + part.ty.size_in_bytes());
    let unpadded = ends
        .max()
        .filter(|_| parameter.kind == ParameterKind::Value);
    size == parameter.size as usize || unpadded.is_some_and(|end| size == end as usize)
}

fn pointer_bytes(address: u64) -> Vec<Byte> {
    Value::new(Type::I64, address.into()).bytes().collect()
}
