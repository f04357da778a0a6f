//! Gives each virtual register its class, and finds the instructions that need more than that.

use alloc::vec::Vec;

use super::needs::{KnownNeeds, has, result_class};
use super::routes::Routes;
use crate::description::{ClassId, Description};
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{Effects, NodeId, Op, OpClass, Type};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand};

/// What is known about a virtual register of the selected code.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    /// Absent if no class of several registers holds its type.
    pub class: Option<ClassId>,
    /// The index of the instruction that defines it.
    pub definition: u32,
    pub uses: u32,
    /// Whether it keeps its class and its register, whatever comes between it and its users.
    is_stable: bool,
}

pub(super) fn is_uniform(graph: &impl Graph, node: NodeId) -> bool {
    graph.fact(Fact::IsUniform, node) == Some(1)
}

/// Whether the instructions of an operation come after the copies for the next block's phis.
#[inline]
pub(super) fn ends_block(description: &Description, op: Op) -> bool {
    op.class() == OpClass::Terminator
        || (description.machine.control.as_ref()).is_some_and(|it| it.brind == op)
}

#[inline]
pub(super) fn is_call(description: &Description, op: Op) -> bool {
    (description.machine.control.as_ref()).is_some_and(|it| it.is_call(op))
}

/// Also lists the unsettled instructions. A settled one reads and writes only stable values, which
/// are in the classes that it needs or fit on the bus. If any is listed, so are the calls and the
/// ends of blocks, and whatever may overwrite a pinned value.
pub(super) fn assign(
    routes: Routes,
    known: &mut KnownNeeds,
    graph: &impl Graph,
    code: &MachineFunction,
) -> (Vec<Value>, Vec<usize>) {
    let description = routes.description;
    let has_uniform_bank = description.machine.banks.iter().any(|it| it.is_uniform);
    let mut values = alloc::vec![Value::default(); code.register_count()];
    let (mut unsettled, mut barriers) = (Vec::with_capacity(code.instructions().len()), Vec::new());
    let (mut clobbering, mut may_have_pinned, mut has_phis) = (Vec::new(), false, false);
    let bus = description.machine.bus(routes.processor);
    let can_ride = |class| bus.is_some_and(|it| description.can_ride(it, class));
    for (index, instruction) in code.instructions().iter().enumerate() {
        let (results, inputs) = code.results_and_inputs(instruction);
        let is_settled = if let Opcode::Target(id) = instruction.opcode
            && let needs = known.of(routes, id, instruction.overridden)
            && !needs.has_pinned
            && results.len() < 2
        {
            if let [Operand::Virtual(result)] = results {
                let value = &mut values[result.index()];
                (value.class, value.is_stable) = (needs.result, true);
                value.definition = index as u32;
            }
            let mut riders = 0;
            let all_fit = (needs.inputs.iter()).fold(true, |all, &(position, class)| {
                let fits = |own| {
                    own == class || {
                        let rides = has(needs.reads_bus, position) && can_ride(own);
                        riders += usize::from(rides);
                        rides || description.is_within(own, class)
                    }
                };
                all & (inputs.get(position)).is_none_or(|it| count_use(&mut values, it, fits))
            });
            let is_literal = |it: &&usize| inputs.get(**it) != Some(&Operand::Immediate(0));
            let literals = || needs.literals.iter().filter(is_literal).count();
            let is_settled = all_fit && (riders == 0 || riders + literals() <= needs.bus_room);
            clobbering.extend((is_settled && needs.clobbers).then_some(index));
            is_settled
        } else {
            may_have_pinned |= matches!(instruction.opcode, Opcode::Target(_));
            has_phis |= instruction.opcode == Opcode::Generic(Op::PHI);
            let is_uniform = || has_uniform_bank && is_uniform(graph, instruction.node);
            define(routes, code, index, &is_uniform, &mut values);
            let takes_any = results.is_empty() && matches!(instruction.opcode, Opcode::Generic(_));
            (inputs.iter()).fold(takes_any, |all, it| {
                all & count_use(&mut values, it, |_| true)
            })
        };
        if !is_settled {
            unsettled.push(index);
        } else if graph.effects(instruction.node) == Effects::Ordered
            && let op = graph.op(instruction.node)
            && (ends_block(description, op) || is_call(description, op))
        {
            barriers.push(index);
        }
    }
    if has_uniform_bank && has_phis {
        demote_phis(routes, code, &mut values);
    }
    // An unused condition may overwrite another.
    let is_condition = |class: ClassId| {
        description[class].types == [Type::I1] && description[class].pinned().is_none()
    };
    if (values.iter()).any(|it| it.uses == 0 && it.class.is_some_and(is_condition)) {
        return (values, (0..code.instructions().len()).collect());
    }
    unsettled.retain(|index| !is_settled_phi(code, &code.instructions()[*index], &values));
    if !unsettled.is_empty() {
        unsettled.append(&mut barriers);
        unsettled.extend(clobbering.into_iter().filter(|_| may_have_pinned));
        unsettled.sort();
        unsettled.dedup();
    }
    (values, unsettled)
}

/// Also says whether the operand can stay as it is.
#[inline]
fn count_use(values: &mut [Value], operand: &Operand, fits: impl FnOnce(ClassId) -> bool) -> bool {
    match operand {
        Operand::Virtual(register) if let Some(value) = values.get_mut(register.index()) => {
            value.uses += 1;
            value.is_stable && value.class.is_some_and(fits)
        }
        _ => !matches!(operand, Operand::Physical(_)),
    }
}

fn is_settled_phi(code: &MachineFunction, phi: &MachineInstruction, values: &[Value]) -> bool {
    let stable_class = |operand: &Operand| match operand {
        Operand::Virtual(it) => values.get(it.index()).filter(|it| it.is_stable)?.class,
        _ => None,
    };
    phi.opcode == Opcode::Generic(Op::PHI)
        && stable_class(&code.results(phi)[0]).is_some_and(|own| {
            (code.inputs(phi).iter().step_by(2)).all(|it| stable_class(it) == Some(own))
        })
}

/// Gives the results of any instruction their classes.
#[inline(never)]
fn define(
    routes: Routes,
    code: &MachineFunction,
    index: usize,
    is_uniform: &dyn Fn() -> bool,
    values: &mut [Value],
) {
    let (description, instruction) = (routes.description, &code.instructions()[index]);
    for (position, result) in code.results(instruction).iter().enumerate() {
        let Operand::Virtual(register) = *result else {
            continue;
        };
        let (ty, value) = (code.register_type(register), &mut values[register.index()]);
        value.definition = index as u32;
        value.class = match (instruction.opcode, code.inputs(instruction)) {
            (Opcode::Target(id), _) => result_class(description, id, position),
            (Opcode::Generic(Op::COPY), [Operand::Physical(from)]) => {
                routes.class_around(*from, ty)
            }
            _ => routes.default_class(ty, is_uniform()),
        };
        // Several results may be shared with an equal instruction, and a uniform phi may be demoted.
        let stays = |it: ClassId| description[it].pinned().is_none() && !description.is_uniform(it);
        value.is_stable = instruction.result_count == 1 && value.class.is_some_and(stays);
    }
}

/// A uniform phi stays in a uniform bank only if all its inputs are there.
fn demote_phis(routes: Routes, code: &MachineFunction, values: &mut [Value]) {
    let is_phi = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::PHI);
    let mut users = alloc::vec![Vec::new(); values.len()];
    for phi in code.instructions().iter().filter(is_phi) {
        for input in code.inputs(phi) {
            if let (Operand::Virtual(input), [Operand::Virtual(phi)]) = (input, code.results(phi))
                && let Some(users) = users.get_mut(input.index())
            {
                users.push(*phi);
            }
        }
    }
    let is_shared = |it: &Value| it.class.is_some_and(|it| routes.description.is_uniform(it));
    let mut pending = Vec::from_iter((0..values.len()).filter(|it| !is_shared(&values[*it])));
    while let Some(input) = pending.pop() {
        for phi in &users[input] {
            if is_shared(&values[phi.index()])
                && let Some(class) = routes.default_class(code.register_type(*phi), false)
            {
                values[phi.index()].class = Some(class);
                pending.push(phi.index());
            }
        }
    }
}
