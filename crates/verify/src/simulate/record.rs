//! The accesses of a run, for tests of what another work-item could observe.

use dagsel_runtime::ir::{Access, Op, OpClass, Type};

use super::launch::RecordedAccess;
use super::load::Image;
use crate::value::Value;

impl Image {
    /// Notes an operation that is about to run, if it is an access and the launch asks for those.
    pub(super) fn record(&mut self, op: Op, payload: u64, ty: Type, operands: &[Value]) {
        let (Some(accesses), Some(index)) = (&mut self.accesses, op.address_index()) else {
            return;
        };
        let (class, access) = (op.class(), Access::from_payload(payload));
        let ty = match class {
            OpClass::Store => operands[0].ty(),
            _ => ty,
        };
        let size = op.access_size(ty);
        // With a bad address, the access itself stops the launch.
        if let Some(address) = operands[index].bits().map(|bits| bits as u64)
            && let Ok(found) = self.memory.read(access.space, address, size.into())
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
