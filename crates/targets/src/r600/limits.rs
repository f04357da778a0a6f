//! Refuses what no rule could help with, in better words than "cannot select".

use dagsel_passes::{Error, Rebuild};
use dagsel_runtime::description::Processor;
use dagsel_runtime::ir::{Consistency, Function, Module, NodeId, Op, OpClass, Space, Type};

use crate::placement::computes_double;

pub fn check(module: &Module, walk: &Rebuild, processor: &Processor) -> Result<(), Error> {
    let function = walk.old;
    let has_doubles = (function.node_list().iter()).any(|it| it.ty.element() == Type::F64);
    walk.live_nodes().try_for_each(|node| {
        let fault = match function[node].op {
            Op::GLOBAL_ADDRESS => variable_fault(module, function, node),
            Op::FRAME_ADDRESS => None,
            Op::FENCE
                if !is_enough_to_keep_order(Consistency::from_payload(function[node].payload)) =>
            {
                Some(ACQUIRE.into())
            }
            op if matches!(op.class(), OpClass::Load | OpClass::Store | OpClass::Atomic) => {
                access_fault(function, node, walk.is_used(node), processor)
            }
            _ if has_doubles && computes_double(function, node) => Some(DOUBLE.into()),
            _ => return Ok(()),
        };
        let fault = fault.or_else(|| has_wide_address(function, node).then(|| WIDE_ADDRESS.into()));
        fault.map_or(Ok(()), |why| Err(Error::at(function, node, why)))
    })
}

const DOUBLE: &str = "the R600 target has no arithmetic on `double`";
const ACQUIRE: &str =
    "the R600 target cannot acquire what another work-group has written to global memory";
const WIDE_ADDRESS: &str = "the R600 target has 32-bit addresses; compile for `r600--`";

/// Whether a fence needs no cache to be invalidated, for which llc has no instruction.
fn is_enough_to_keep_order(fence: Consistency) -> bool {
    let enough = [
        Consistency::RELEASE,
        Consistency::WORK_GROUP,
        Consistency::NO_GLOBAL | Consistency::NO_IMAGE,
    ];
    enough.into_iter().any(|it| fence.is_met_by(it))
}

fn has_wide_address(function: &Function, node: NodeId) -> bool {
    let op = function[node].op;
    let address = match op.address_index() {
        Some(index) => function.operands(node)[index],
        _ if matches!(op, Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS) => node,
        _ => return false,
    };
    function[address].ty != Type::I32
}

fn variable_fault(module: &Module, function: &Function, node: NodeId) -> Option<String> {
    let global = &module.globals[function[node].payload as usize];
    (!matches!(global.space, Space::LOCAL | Space::CONSTANT)).then(|| {
        format!(
            "`@{}` is in the {} space, but the R600 target has only local and constant variables",
            global.name, global.space
        )
    })
}

fn access_fault(
    function: &Function,
    node: NodeId,
    is_used: bool,
    processor: &Processor,
) -> Option<String> {
    let access = &function[node];
    let (space, class) = (access.access().space, access.op.class());
    if matches!(space, Space::GLOBAL | Space::LOCAL) && !processor.has("evergreen") {
        let name = &processor.name;
        return Some(format!(
            "{name} has no {space} memory; that takes Evergreen or later"
        ));
    }
    let fault = match class {
        _ if space == Space::GENERIC => {
            "the R600 target needs to know which address space this pointer is in"
        }
        OpClass::Atomic if access.ty.width() != 32 => "the R600 target's atomics have 32 bits",
        OpClass::Atomic if is_used && space == Space::GLOBAL => {
            "the R600 target cannot return the old value of an atomic in global memory"
        }
        _ => return None,
    };
    Some(fault.into())
}
