//! Finds the `Unsupported` record that explains why selection has failed.

use dagsel_runtime::description::Unsupported;
use dagsel_runtime::ir::{Effects, Function, NodeId, Op, OpClass, Spaces, Type};

use crate::error::{Cause, Error};
use crate::settings::Settings;

/// `function` is as the passes left it, since rules may have taken its nodes apart. `lines` are
/// those of the nodes that could not be selected.
pub fn explain(function: &Function, lines: &[u32], settings: &Settings) -> Option<Error> {
    let (description, uses) = (&settings.description, function.live_uses());
    let records = description.machine.unsupported.iter();
    let records =
        records.filter(|it| it.processors.has(settings.processor) && it.callees.is_empty());
    function.nodes().find_map(|id| {
        let (node, is_used) = (&function[id], uses[id.index()] > 0);
        ((is_used || node.effects == Effects::Ordered) && lines.binary_search(&node.line).is_ok())
            .then_some(())?;
        let record =
            (records.clone()).find(|it| (is_used || !it.if_used) && describes(it, function, id))?;
        let space = node
            .op
            .accesses_memory()
            .then(|| node.access().space.to_string());
        let reason = reason(record, description.op_name(node.op), settings)
            .replace("{space}", &space.unwrap_or_default());
        let cause = record
            .arithmetic_on
            .first()
            .copied()
            .map(Cause::NoArithmetic);
        Some(Error {
            cause,
            ..Error::at(function, id, reason)
        })
    })
}

/// The reason that a record gives for refusing calls of the undefined function `name`.
pub fn callee(name: &str, settings: &Settings) -> Option<String> {
    let record = settings.description.machine.unsupported.iter().find(|it| {
        it.processors.has(settings.processor) && it.callees.iter().any(|it| name.starts_with(it))
    })?;
    Some(reason(record, name, settings))
}

fn reason(record: &Unsupported, operation: &str, settings: &Settings) -> String {
    let cpu = &settings.description[settings.processor].name;
    (record.reason.replace("{cpu}", cpu)).replace("{operation}", operation)
}

fn describes(record: &Unsupported, function: &Function, id: NodeId) -> bool {
    let node = &function[id];
    (record.operations.is_empty() || record.operations.contains(&node.op))
        && (record.results.is_empty() || record.results.contains(&node.ty))
        && (record.spaces == Spaces::NONE
            || node.op.accesses_memory() && record.spaces.contains(node.access().space))
        && (record.arithmetic_on.is_empty() || computes_with(function, id, &record.arithmetic_on))
}

/// Whether a node does more with a value of one of these types than move it or change its sign.
fn computes_with(function: &Function, node: NodeId, types: &[Type]) -> bool {
    let op = function[node].op;
    let has_type = |it: &NodeId| types.contains(&function[*it].ty.element());
    matches!(
        op.class(),
        OpClass::Lanewise | OpClass::Compare | OpClass::Convert
    ) && !matches!(
        op,
        Op::SELECT | Op::FREEZE | Op::FNEG | Op::FABS | Op::FCOPYSIGN
    ) && (has_type(&node) || function.operands(node).iter().any(has_type))
}
