//! Opens the copies of a shipped target that were stored before pattern files described machines.
//!
//! In release 0.1.0, the name of a `Target` chose a calling convention and a printer. Such a table
//! or pattern file gets the machine of the shipped target of that name, with each id replaced by
//! that of the record of the same name.

use dagsel_runtime::description::{
    Arguments, Availability, CcAction, ClassId, Description, Entries, FormId, Pass, PassSetting,
    ProcessorId, RegisterId,
};
use dagsel_runtime::ir::Op;

/// Whether a description has nothing of `dagsel-machine.td`.
pub fn may_be_old(description: &Description) -> bool {
    description.machine.control.is_none()
}

pub fn adopt_machine(old: &mut Description, shipped: &Description) {
    // A processor that the user added gets the machine of the most similar one.
    let models = Vec::from_iter(old.processors.iter().map(|own| {
        let distance = |it: &usize| {
            let other = &shipped.processors[*it];
            let lacking =
                |a: &[String], b: &[String]| a.iter().filter(|it| !b.contains(it)).count();
            (
                other.name != own.name,
                lacking(&own.features, &other.features) + lacking(&other.features, &own.features),
            )
        };
        ProcessorId::new(
            (0..shipped.processors.len())
                .min_by_key(distance)
                .unwrap_or(0),
        )
    }));
    let processors = |it: &mut Availability| {
        let own = (0..)
            .map(ProcessorId)
            .zip(&models)
            .filter(|(_, model)| it.has(**model));
        *it = Availability::only(own.map(|it| it.0).collect());
    };
    let ids = adopt_registers(old, shipped);
    let registers = |list: &mut [RegisterId]| list.iter_mut().for_each(|it| *it = ids[it.index()]);
    for index in 0..old.classes.len() {
        let Some(model) = shipped
            .classes
            .iter()
            .find(|it| it.name == old.classes[index].name)
        else {
            continue;
        };
        let mut storage = model.storage.clone();
        processors(&mut storage.processors);
        registers(&mut storage.members);
        let earlier = |it: ClassId| {
            old.classes[..index]
                .iter()
                .position(|own| own.name == shipped[it].name)
        };
        storage.super_class = storage.super_class.and_then(earlier).map(ClassId::new);
        old.classes[index].storage = storage;
    }

    let mut machine = shipped.machine.clone();
    (machine.control, machine.movers, machine.library) = Default::default();
    machine.subroutines.clear();
    machine.halved_phis.clear();
    machine.per_lane_operations.clear();
    machine.vector_operations.clear();
    machine.uniform_operations.clear();
    for memory in &mut machine.memories {
        processors(&mut memory.processors);
        registers(&mut memory.registers);
    }
    for convention in &mut machine.conventions {
        processors(&mut convention.processors);
        if let Arguments::ByRules(rules) = &mut convention.arguments {
            for rule in rules {
                if let CcAction::Register {
                    registers: list, ..
                } = &mut rule.action
                {
                    registers(list);
                }
            }
        }
    }
    machine.unsupported.retain_mut(|it| {
        processors(&mut it.processors);
        let own = |op: &Op| {
            old.operations
                .iter()
                .position(|it| it.name == shipped.op_name(*op))
        };
        let operations = it
            .operations
            .iter()
            .map(|op| op.name().map(|_| *op).or_else(|| own(op).map(Op::declared)));
        operations
            .collect::<Option<_>>()
            .map(|own| it.operations = own)
            .is_some()
    });
    machine.spellings.retain_mut(|it| {
        processors(&mut it.processors);
        let model = &shipped[it.form];
        let form = (old.forms.iter())
            .position(|own| own.name == model.name && own.outputs.len() == model.outputs.len());
        form.map(|form| it.form = FormId::new(form)).is_some()
    });
    for syntax in &mut machine.syntaxes {
        processors(&mut syntax.processors);
        syntax
            .options
            .iter_mut()
            .for_each(|it| processors(&mut it.1));
    }
    machine
        .samplers
        .iter_mut()
        .for_each(|it| processors(&mut it.processors));
    old.machine = machine;

    if shipped.has_pass(Pass::TraceConstants) {
        let name = Pass::NAMED[Pass::TraceConstants as usize].1.into();
        old.passes.push(PassSetting {
            name,
            arguments: Vec::new(),
        });
    }
}

/// Adds the registers that `old` lacks, and gives the id there of each shipped one.
fn adopt_registers(old: &mut Description, shipped: &Description) -> Vec<RegisterId> {
    let mut own = Vec::from_iter(old.registers.iter().cloned());
    let mut ids: Vec<RegisterId> = Vec::new();
    for model in shipped.registers.iter() {
        let index = own
            .iter()
            .position(|it| it.name == model.name)
            .unwrap_or(own.len());
        if index == own.len() {
            own.push(model.clone());
        }
        own[index].is_live_in = model.is_live_in;
        own[index].asm_name = model.asm_name.clone();
        own[index].parts = model.parts.iter().map(|it| ids[it.index()]).collect();
        ids.push(RegisterId::new(index));
    }
    old.registers = Entries::from_iter(own);
    ids
}
