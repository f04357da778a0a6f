//! What a pattern file tells the passes: which of them run, and what the target can hold.

use std::sync::Arc;

use dagsel_runtime::description::{
    CallingConv, Description, Memory, Pass, PassArguments, ProcessorId, Stack,
};
use dagsel_runtime::ir::{Function, FunctionKind, NodeId, Op, OpClass, Space, Spaces, Type};
use rustc_hash::FxHashSet;

use crate::Error;
use crate::mask_ops::MaskOps;

/// The bytes of a word, which every address space is taken to access at once.
pub(crate) const WORD: u32 = 4;

/// What the passes need to know about one processor.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) description: Arc<Description>,
    pub(crate) processor: ProcessorId,
    /// For each address space, the index of its `Memory` record.
    memories: Vec<Option<usize>>,
    enabled: [bool; Pass::NAMED.len()],
    /// The types that some register holds, once each.
    held: Vec<Type>,
    /// The vector operations that rules take, each with its type and that of its first operand.
    vector_operations: Vec<(Op, Type, Type)>,
    /// The vector types that some of them compute with. Other legal ones only carry data.
    computed_vectors: Vec<Type>,
    /// The kinds of node that a rule can leave in a uniform bank.
    uniform_operations: FxHashSet<(Op, Type, Type)>,
    /// Present if the pass `mask-branches` is on.
    pub(crate) mask_ops: Option<MaskOps>,
    /// The most nodes that inlining may add to one function.
    pub(crate) inline_limit: usize,
    /// The most operations of one block that may run when the source would skip them.
    pub(crate) speculation_limit: usize,
    /// The most registers that live values should take. One has a word for each of the fewest lanes.
    pub(crate) register_limit: usize,
    /// The spaces in which any word may be read that holds a byte of an object.
    pub(crate) realigned_spaces: Spaces,
    /// The spaces in which neighbouring loads become one.
    pub(crate) merged_spaces: Spaces,
    /// The spaces in which a load from a uniform address is made once for all lanes.
    pub(crate) uniform_spaces: Spaces,
    /// For each address space, the bytes of its widest access, if the pattern file says.
    widest_accesses: Vec<Option<u32>>,
    /// The spaces in which up to a word may lie at any address.
    unaligned_spaces: Spaces,
}

impl Settings {
    /// Those of the first processor.
    pub fn new(description: impl Into<Arc<Description>>) -> Result<Settings, Error> {
        Settings::for_processor(description.into(), ProcessorId(0))
    }

    pub fn for_processor(
        description: Arc<Description>,
        processor: ProcessorId,
    ) -> Result<Settings, Error> {
        let mut settings = Settings {
            description: description.clone(),
            processor,
            enabled: [false; _],
            held: Vec::new(),
            vector_operations: Vec::new(),
            computed_vectors: Vec::new(),
            uniform_operations: (description.machine.uniform_operations.iter())
                .filter(|it| it.processors.has(processor))
                .map(|it| (it.op, it.ty, it.operand))
                .collect(),
            mask_ops: (description
                .has_pass(Pass::MaskBranches)
                .then(|| MaskOps::of(&description)))
            .transpose()?,
            memories: Vec::new(),
            inline_limit: 1_000_000,
            speculation_limit: 16,
            register_limit: 0,
            realigned_spaces: Spaces::NONE,
            merged_spaces: Spaces::NONE,
            uniform_spaces: Spaces::NONE,
            widest_accesses: vec![None; Space::all().count()],
            unaligned_spaces: Spaces::NONE,
        };
        for ty in description
            .classes_of(processor)
            .flat_map(|(_, class)| &class.types)
        {
            if !settings.is_legal(*ty) {
                settings.held.push(*ty);
            }
        }
        for it in &description.machine.vector_operations {
            if it.processors.has(processor) {
                settings.vector_operations.push((it.op, it.ty, it.operand));
                for ty in [it.ty, it.operand] {
                    let only_moves = it.op.class() == OpClass::Reshape || it.op == Op::FREEZE;
                    let computes = ty.is_vector() && !only_moves;
                    if computes && !settings.computes_with(ty) {
                        settings.computed_vectors.push(ty);
                    }
                }
            }
        }
        for setting in &description.passes {
            let (pass, arguments) = setting.read().map_err(Error::in_patterns)?;
            settings.turn_on(pass, arguments);
        }
        for space in Space::all() {
            let mut memories = description.machine.memories.iter();
            let index = memories.rposition(|it| it.is_for(processor, space));
            settings.memories.push(index);
            let Some(memory) = index.map(|it| &description.machine.memories[it]) else {
                continue;
            };
            settings.widest_accesses[usize::from(space.code())].get_or_insert(memory.widest);
            for (is_on, pass) in [
                (memory.is_unaligned, Pass::UnalignedWords),
                (memory.reads_whole_words, Pass::RealignLoads),
            ] {
                if is_on {
                    settings.turn_on(pass, PassArguments::Spaces(vec![space]));
                }
            }
        }
        Ok(settings)
    }

    fn turn_on(&mut self, pass: Pass, arguments: PassArguments) {
        self.enabled[pass as usize] = true;
        let with = |known: Spaces, more: Vec<Space>| more.into_iter().fold(known, Spaces::with);
        match (pass, arguments) {
            (Pass::DispatchGeneric, _) => self.enabled[Pass::InferSpaces as usize] = true,
            (Pass::LeadingFences, _) => self.enabled[Pass::InsertFences as usize] = true,
            (Pass::Inline, PassArguments::Count(limit)) => self.inline_limit = limit,
            (Pass::Simplify, PassArguments::Count(limit)) => self.speculation_limit = limit,
            (Pass::FitRegisters, PassArguments::Count(limit)) => self.register_limit = limit,
            (Pass::RealignLoads, PassArguments::Spaces(spaces)) => {
                self.realigned_spaces = with(self.realigned_spaces, spaces)
            }
            (Pass::MergeLoads, PassArguments::Spaces(spaces)) => {
                self.merged_spaces = with(self.merged_spaces, spaces)
            }
            (Pass::LockStep, PassArguments::Spaces(spaces)) => {
                self.uniform_spaces = with(self.uniform_spaces, spaces)
            }
            (Pass::UnalignedWords, PassArguments::Spaces(spaces)) => {
                self.unaligned_spaces = with(self.unaligned_spaces, spaces);
                self.enabled[Pass::SplitAccesses as usize] = true;
            }
            (_, PassArguments::Widths(widths)) => {
                for (space, widest) in widths {
                    self.widest_accesses[usize::from(space.code())].get_or_insert(widest);
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub(crate) fn memory(&self, space: Space) -> Option<&Memory> {
        let index = (*self.memories.get(usize::from(space.code()))?)?;
        Some(&self.description.machine.memories[index])
    }

    /// The space in which the stack is accessed.
    pub(crate) fn stack_space(&self) -> Space {
        self.memory(Space::PRIVATE)
            .map_or(Space::PRIVATE, |it| it.space)
    }

    pub(crate) fn convention(&self, function: &Function) -> Option<&CallingConv> {
        (self.description.machine).convention(self.processor, function.signature.kind)
    }

    /// That of the convention for calls, if there are any.
    pub(crate) fn stack(&self) -> Option<&Stack> {
        let convention = (self.description.machine).convention(self.processor, FunctionKind::Plain);
        convention?.stack.as_ref()
    }

    /// The convention of a function that stays a call, if any can.
    pub(crate) fn callee_convention(&self) -> Option<&CallingConv> {
        let kind = match self.stack() {
            Some(_) => FunctionKind::Plain,
            None => FunctionKind::Subroutine,
        };
        self.description.machine.convention(self.processor, kind)
    }

    pub(crate) fn has_subroutines(&self) -> bool {
        (self.callee_convention()).is_some_and(|it| it.stack.is_none())
    }

    /// Whether each kernel gives the variables of `space` constant addresses of its own.
    pub(crate) fn places(&self, space: Space) -> bool {
        self.memory(space).is_some_and(|it| it.size.is_some())
    }

    /// Whether the processor launches kernels, and so has no operating system to report to.
    pub(crate) fn has_kernels(&self) -> bool {
        self.description.machine.has_kernels(self.processor)
    }

    pub fn has(&self, pass: Pass) -> bool {
        self.enabled[pass as usize]
    }

    pub(crate) fn is_legal(&self, ty: Type) -> bool {
        self.held.contains(&ty)
    }

    pub(crate) fn halves_phis(&self) -> bool {
        (self.description.machine.halved_phis.iter()).any(|it| it.has(self.processor))
    }

    /// Whether the processor has arithmetic on the vector type `ty`.
    pub(crate) fn computes_with(&self, ty: Type) -> bool {
        self.computed_vectors.contains(&ty)
    }

    /// Whether a rule takes `op` whole, if it gives `ty` and its first operand has type `operand`.
    pub(crate) fn has_vector_operation(&self, op: Op, ty: Type, operand: Type) -> bool {
        (self.computes_with(ty) || self.computes_with(operand))
            && self.vector_operations.contains(&(op, ty, operand))
    }

    /// Whether a rule can leave a node of this kind in a uniform bank.
    pub(crate) fn has_uniform_rule(&self, function: &Function, node: NodeId) -> bool {
        let operand = function
            .operand(node, 0)
            .map_or(Type::VOID, |it| function[it].ty);
        (self.uniform_operations).contains(&(function[node].op, function[node].ty, operand))
    }

    /// The longest vector with arithmetic that `ty` divides into, or else its element.
    pub(crate) fn vector_part(&self, ty: Type) -> Type {
        let divides =
            |it: &Type| it.element() == ty.element() && ty.lanes().is_multiple_of(it.lanes());
        let parts = self.computed_vectors.iter().copied().filter(divides);
        parts.max_by_key(|it| it.lanes()).unwrap_or(ty.element())
    }

    /// Of the integers that a register holds, the narrowest with so many bits, or else the widest.
    pub(crate) fn integer_for(&self, bits: u32) -> Option<Type> {
        let integers = [Type::I8, Type::I16, Type::I32, Type::I64].into_iter();
        let mut integers = integers.filter(|ty| self.is_legal(*ty));
        let wider = integers.clone().find(|ty| ty.width() >= bits);
        wider.or_else(|| integers.next_back())
    }

    /// The integer that fills the narrowest register with room for the integer `ty`, if that is
    /// wider than `ty`.
    pub(crate) fn whole_register(&self, ty: Type) -> Option<Type> {
        let is_scalar_int = |it: &&Type| it.is_scalar_int() && **it != Type::I1;
        let widest = self
            .description
            .classes_of(self.processor)
            .filter_map(|(_, class)| {
                class
                    .types
                    .iter()
                    .filter(is_scalar_int)
                    .max_by_key(|it| it.width())
            });
        let whole = widest
            .filter(|it| it.width() >= ty.width())
            .min_by_key(|it| it.width());
        whole.copied().filter(|whole| *whole != ty)
    }

    /// The integers in which a function receives or returns a value, unless that can stay whole.
    pub(crate) fn carrier(&self, ty: Type) -> Option<Type> {
        let is_whole = ty.is_opaque() || self.is_legal(ty);
        self.integer_for(ty.size_in_bits()).filter(|_| !is_whole)
    }

    /// The type of the largest access to `space` that has at most `size` bytes and needs at most
    /// `align`. It is made of `element` if registers can hold that, and else of integers.
    pub(crate) fn access_type(&self, space: Space, size: u64, align: u64, element: Type) -> Type {
        let widest = self.widest_accesses.get(usize::from(space.code()));
        let widest = widest.copied().flatten().unwrap_or(WORD);
        let is_one_element =
            u64::from(element.width()) == 8 * size && size <= align.min(widest.into());
        if is_one_element
            && (matches!(element, Type::I8 | Type::I16 | Type::I32)
                || size >= WORD.into() && self.is_legal(element))
        {
            return element;
        }
        if align < WORD.into() && self.unaligned_spaces.contains(space) {
            return self.access_type(space, size.min(WORD.into()), WORD.into(), element);
        }
        let mut size = size.min(widest.into()) as u32;
        if self.memory(space).is_some_and(|it| it.aligns_vectors) {
            size = 1 << u64::from(size).min(align).ilog2();
        }
        let unit = 1 << u64::from(size).min(align).ilog2();
        let fallback = match unit {
            1 => Type::I8,
            2 => Type::I16,
            _ => Type::I32,
        };
        // A `Memory` accesses a word only at an aligned address, whatever lanes it has.
        let is_aligned = self.memory(space).is_none() || unit >= size.min(WORD);
        if element.width() >= 8
            && element.width() / 8 <= unit
            && is_aligned
            && let Some(whole) = element.with_lanes(8 * size / element.width())
            && self.computes_with(whole)
        {
            return whole;
        }
        // Other narrow lanes travel packed in words.
        if unit < WORD && !element.is_float() {
            return fallback;
        }
        // No larger access fits, and of those as large, one of `element` is preferred.
        if let Some(whole) = element.with_lanes(8 * size / element.width().max(1))
            && element.width() / 8 <= unit
            && element.width() >= 8 * WORD
            && whole.size_in_bytes() == size
            && self.is_legal(whole)
        {
            return whole;
        }
        let fits = |ty: &Type| {
            let lane = ty.width() / 8;
            let is_limb = *ty == Type::I64 && element.is_int() && element.width() > ty.width();
            (ty.element() == element || ty.element() == fallback || is_limb)
                && (fallback.size_in_bytes()..=unit).contains(&lane)
                && ty.size_in_bytes() <= size
                && (lane >= WORD || !ty.is_vector())
        };
        let best = (self.held.iter().copied().filter(fits))
            .max_by_key(|ty| (ty.size_in_bytes(), ty.element() == element));
        best.unwrap_or(fallback)
    }
}
