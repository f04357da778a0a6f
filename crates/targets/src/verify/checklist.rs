//! What the verifier asks of each instruction, worked out when the instruction is first seen.

use std::sync::{Arc, Mutex, OnceLock};

use dagsel_runtime::description::{Description, FieldKind, InstructionId, ProcessorId};
use dagsel_runtime::machine::Operand;

use super::circuit::Circuit;

#[derive(Clone, Debug)]
pub struct Checklist {
    pub fields: Vec<FieldCheck>,
    /// How many fields have no default.
    pub required: usize,
    /// Whether the fields with defaults are the last ones, hold immediates that fit, and mean
    /// nothing to the guard. Then they need no check unless a rule overrides them.
    pub has_harmless_defaults: bool,
    /// A processor that has the instruction, likely the one that is asked about.
    pub processor: Option<ProcessorId>,
    /// The guard, if there is one and it is simple.
    pub circuit: Option<Arc<Circuit>>,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldCheck {
    pub kind: FieldKind,
    /// The greatest immediate that fits.
    pub limit: u64,
    pub default: Option<Operand>,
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
    circuit: Option<Arc<Circuit>>,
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
        self.lists[id.index()].get_or_init(|| {
            let mut fields = Vec::with_capacity(16);
            description.fields(id).for_each(|field| {
                fields.push(FieldCheck {
                    kind: field.kind,
                    limit: field.ty.mask() as u64,
                    default: field.default,
                });
            });
            let circuit = self.circuit(description, id);
            let required = fields.iter().filter(|it| it.default.is_none()).count();
            let is_harmless = |it: &FieldCheck| matches!((it.kind, it.default), (FieldKind::Immediate, Some(Operand::Immediate(bits))) if bits <= it.limit);
            let ignores_defaults = (circuit.as_ref()).map_or(description[id].guard.is_none(), |it| it.reads_only_below(required));
            Box::new(Checklist {
                required,
                has_harmless_defaults: ignores_defaults && fields[required..].iter().all(is_harmless),
                processor: Some(processor).filter(|it| description[id].processors.contains(it)),
                circuit: circuit.filter(|it| it.reads_only_below(fields.len())),
                fields,
            })
        })
    }

    fn circuit(&self, description: &Description, id: InstructionId) -> Option<Arc<Circuit>> {
        let guard = description[id].guard.as_ref()?;
        let mut guarded = self.guarded.lock().ok()?;
        let is_same = |it: &&Guarded| description[it.instruction].guard.as_ref() == Some(guard);
        if let Some(same) = guarded.iter().find(is_same) {
            return same.circuit.clone();
        }
        let circuit = Circuit::new(guard).map(Arc::new);
        guarded.push(Guarded {
            instruction: id,
            circuit: circuit.clone(),
        });
        circuit
    }
}
