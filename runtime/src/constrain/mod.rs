//! Makes selected code meet the constraints of its machine.
//!
//! Rules treat every operand as a value. This pass gives each virtual register a class, inserts
//! the copies between classes and banks, and puts pinned operands, such as flags, into their
//! physical registers. It also shares the results of equal instructions that have several.

mod classes;
mod dead;
mod leave_ssa;
mod needs;
mod routes;
mod walk;

use alloc::string::String;

pub use self::leave_ssa::leave_ssa;
pub(crate) use self::needs::KnownNeeds;
#[doc(hidden)]
pub use self::routes::{Route, Routes};
use crate::description::{Description, ProcessorId};
use crate::graph::Graph;
use crate::ir::NodeId;
use crate::machine::MachineFunction;

/// A value that cannot get where an instruction needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstraintError {
    pub node: NodeId,
    pub message: String,
}

/// `code` is in SSA form, and was selected from `graph`.
pub fn constrain(
    description: &Description,
    processor: ProcessorId,
    graph: &impl Graph,
    code: MachineFunction,
) -> Result<MachineFunction, ConstraintError> {
    KnownNeeds::default().constrain(description, processor, graph, code)
}

impl KnownNeeds {
    pub(crate) fn constrain(
        &mut self,
        description: &Description,
        processor: ProcessorId,
        graph: &impl Graph,
        code: MachineFunction,
    ) -> Result<MachineFunction, ConstraintError> {
        let routes = Routes {
            description,
            processor,
        };
        let (values, unsettled) = classes::assign(routes, self, graph, &code);
        walk::run(routes, self, graph, code, values, &unsettled)
            .map_err(|(node, message)| ConstraintError { node, message })
    }
}
