//! What the verifier asks of each instruction, worked out when the instruction is first seen.

use std::sync::{Arc, Mutex, OnceLock};

use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, InstructionId, ProcessorId,
};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;

use super::flowchart::Flowchart;

#[derive(Clone, Debug)]
pub struct Checklist {
    pub fields: Vec<FieldCheck>,
    /// How many fields have no default.
    pub required: usize,
    /// What an instruction has that needs only its stored operands and its guard checked.
    pub plain: Option<Outline>,
    pub has_guard: bool,
    /// The guard, if it is simple.
    pub flowchart: Option<Arc<Flowchart>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    pub processor: ProcessorId,
    pub results: usize,
    pub operands: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldCheck {
    pub usual: Usual,
    pub kind: FieldKind,
    pub ty: Type,
    pub default: Option<Operand>,
}

/// The class and the type of a virtual register, as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort(u32);

impl Sort {
    /// That of a register which needs a closer look.
    pub const UNUSUAL: Sort = Sort(u32::MAX);
    /// That of no register.
    const NONE: Sort = Sort(u32::MAX - 1);

    pub fn new(class: ClassId, ty: Type) -> Option<Sort> {
        (class.0 < u16::MAX.into()).then(|| Sort(class.0 << 16 | u32::from(ty.code())))
    }
}

/// The operands that plainly fit a field. Others may fit too.
#[derive(Clone, Copy, Debug)]
pub struct Usual {
    /// The field's class, with each of its first types.
    sorts: [Sort; 4],
    immediates_below: u64,
}

impl Usual {
    fn new(description: &Description, field: &Field) -> Usual {
        let (class, immediates_below) = match field.kind {
            FieldKind::Register(class) => (Some(class), 0),
            FieldKind::RegisterOrImmediate(class) => (Some(class), u64::MAX),
            FieldKind::Immediate => (None, (field.ty.mask() as u64).saturating_add(1)),
            FieldKind::Block | FieldKind::Form(_) => (None, 0),
        };
        let mut sorts = [Sort::NONE; _];
        if let Some(class) = class {
            for (sort, ty) in sorts.iter_mut().zip(&description[class].types) {
                *sort = Sort::new(class, *ty).unwrap_or(Sort::NONE);
            }
        }
        Usual {
            sorts,
            immediates_below,
        }
    }

    /// `sorts` has that of each virtual register.
    #[inline]
    pub fn has(&self, operand: &Operand, sorts: &[Sort]) -> bool {
        match *operand {
            Operand::Virtual(it) => sorts
                .get(it.index())
                .is_some_and(|it| self.sorts.contains(it)),
            Operand::Immediate(bits) => bits < self.immediates_below,
            _ => false,
        }
    }
}

/// Those of one description. Threads can share it.
#[derive(Debug)]
pub struct Checklists {
    lists: Vec<OnceLock<Box<Checklist>>>,
    /// An instruction for each distinct guard so far. Most instructions share a few.
    guarded: Mutex<Vec<Guarded>>,
}

#[derive(Debug)]
struct Guarded {
    instruction: InstructionId,
    flowchart: Option<Arc<Flowchart>>,
}

impl Checklists {
    pub fn new(description: &Description) -> Checklists {
        Checklists {
            lists: Vec::from_iter((0..description.instructions.len()).map(|_| OnceLock::new())),
            guarded: Mutex::default(),
        }
    }

    #[inline]
    pub fn get(
        &self,
        description: &Description,
        id: InstructionId,
        processor: ProcessorId,
    ) -> &Checklist {
        self.lists[id.index()].get_or_init(|| Box::new(self.make(description, id, processor)))
    }

    fn make(
        &self,
        description: &Description,
        id: InstructionId,
        processor: ProcessorId,
    ) -> Checklist {
        let (described, mut fields) = (&description[id], Vec::with_capacity(16));
        description.fields(id).for_each(|field| {
            fields.push(FieldCheck {
                usual: Usual::new(description, field),
                kind: field.kind,
                ty: field.ty,
                default: field.default,
            });
        });
        let flowchart = self.flowchart(description, id);
        let required = fields.iter().filter(|it| it.default.is_none()).count();
        // Defaults need no check if they come last, fit, and mean nothing to the guard.
        let fits = |field: &FieldCheck| field.default.is_some_and(|it| field.usual.has(&it, &[]));
        let is_plain = fields[required..].iter().all(fits)
            && (flowchart.as_ref())
                .map_or(described.guard.is_none(), |it| it.field_count <= required)
            && described.processors.contains(&processor);
        Checklist {
            required,
            plain: is_plain.then_some(Outline {
                processor,
                results: described.outputs.len(),
                operands: required,
            }),
            has_guard: described.guard.is_some(),
            flowchart: flowchart.filter(|it| it.field_count <= fields.len()),
            fields,
        }
    }

    fn flowchart(&self, description: &Description, id: InstructionId) -> Option<Arc<Flowchart>> {
        let guard = description[id].guard.as_ref()?;
        let mut guarded = self.guarded.lock().ok()?;
        // Terms that differ are decoded to be compared, so the results come first.
        let is_same = |it: &&Guarded| {
            let other = description[it.instruction].guard.as_ref();
            other.is_some_and(|it| it.results == guard.results && it == guard)
        };
        if let Some(same) = guarded.iter().find(is_same) {
            return same.flowchart.clone();
        }
        let flowchart = Flowchart::new(guard).map(Arc::new);
        guarded.push(Guarded {
            instruction: id,
            flowchart: flowchart.clone(),
        });
        flowchart
    }
}
