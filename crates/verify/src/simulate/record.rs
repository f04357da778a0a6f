//! The accesses of a run, for tests of what another work-item could observe.

use dagsel_runtime::ir::{Access, Op, OpClass, Type};

use super::memory::Byte;
use super::work_item::WorkItem;
use crate::value::Value;

/// One load, store or atomic operation. A read-modify-write is one access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedAccess {
    pub class: OpClass,
    /// `Semantics` state only its space and its consistency.
    pub access: Access,
    pub address: u64,
    /// Each byte that it touches, as it was before.
    pub found: Vec<Byte>,
}

impl WorkItem<'_> {
    /// Notes an operation that is about to run, if it is an access and the launch asks for those.
    pub(super) fn record(&mut self, op: Op, payload: u64, ty: Type, operands: &[Value]) {
        let (Some(accesses), Some(index)) = (&mut self.image.accesses, op.address_index()) else {
            return;
        };
        let (class, access) = (op.class(), Access::from_payload(payload));
        let ty = match class {
            OpClass::Store => operands[0].ty(),
            _ => ty,
        };
        let size = op.narrow_access_size().unwrap_or(ty.size_in_bytes());
        // With a bad address, the access itself stops the launch.
        if let Some(address) = operands[index].bits().map(|bits| bits as u64)
            && let Ok(found) = self.image.memory.read(access.space, address, size.into())
        {
            accesses.push(RecordedAccess {
                class,
                access,
                address,
                found: found.to_vec(),
            });
        }
    }
}
