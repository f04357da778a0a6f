//! What the verifier asks of each instruction, worked out when the instruction is first seen.

use std::sync::{Arc, Mutex, OnceLock};

use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, InstructionId, ProcessorId,
};
use dagsel_runtime::machine::Operand;

use super::flowchart::Flowchart;

#[derive(Clone, Debug)]
pub struct Checklist {
    pub fields: Vec<FieldCheck>,
    pub results: usize,
    /// How many fields have no default.
    pub required: usize,
    /// Whether the fields with defaults are the last ones, hold immediates that fit, and mean
    /// nothing to the guard. Then they need no check unless a rule overrides them.
    pub has_harmless_defaults: bool,
    /// A processor that has the instruction, likely the one that is asked about.
    pub processor: Option<ProcessorId>,
    pub has_guard: bool,
    /// The guard, if it is simple.
    pub flowchart: Option<Arc<Flowchart>>,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldCheck {
    pub kind: FieldKind,
    /// Present if it takes a register.
    pub class: Option<ClassId>,
    /// The greatest immediate that fits, if it takes one.
    pub limit: Option<u64>,
    pub default: Option<Operand>,
}

impl FieldCheck {
    fn new(field: &Field) -> FieldCheck {
        let (class, limit) = match field.kind {
            FieldKind::Register(class) => (Some(class), None),
            FieldKind::RegisterOrImmediate(class) => (Some(class), Some(u64::MAX)),
            FieldKind::Immediate => (None, Some(field.ty.mask() as u64)),
            FieldKind::Block | FieldKind::Form(_) => (None, None),
        };
        FieldCheck {
            kind: field.kind,
            class,
            limit,
            default: field.default,
        }
    }

    pub fn takes(&self, immediate: u64) -> bool {
        self.limit.is_some_and(|limit| immediate <= limit)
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
        description
            .fields(id)
            .for_each(|it| fields.push(FieldCheck::new(it)));
        let flowchart = self.flowchart(description, id);
        let required = fields.iter().filter(|it| it.default.is_none()).count();
        let is_harmless = |it: &FieldCheck| matches!(it.default, Some(Operand::Immediate(bits)) if it.takes(bits));
        let ignores_defaults =
            (flowchart.as_ref()).map_or(described.guard.is_none(), |it| it.field_count <= required);
        Checklist {
            results: described.outputs.len(),
            required,
            has_harmless_defaults: ignores_defaults && fields[required..].iter().all(is_harmless),
            processor: Some(processor).filter(|it| described.processors.contains(it)),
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
