//! The values that the dispatcher gives a thread.

use dagsel_runtime::ir::{GlobalId, Op};

use super::shape::Shape;
use super::text::numbered;

/// Each with the byte of the shared part where its dwords start, one for each dimension.
pub const SIZES: [(Op, u32); 6] = [
    (Op::LOCAL_SIZE, 0),
    (Op::GLOBAL_SIZE, 12),
    (Op::NUM_GROUPS, 24),
    (Op::GLOBAL_OFFSET, 36),
    (Op::WORK_DIM, 48),
    (Op::ENQUEUED_LOCAL_SIZE, 52),
];

/// In the order in which they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    Header,
    LocalId(u32),
    LaneId,
    /// Where the lane's private memory starts in its surface.
    Frame,
    /// An argument of a function that is no kernel, by its number.
    Parameter(u32),
    /// An index into [`SIZES`], and a dimension.
    Size(u32, u32),
    /// Eight bytes of the argument block, by their address.
    Argument(u32),
    /// The whole block instead, by its size, if the kernel computes an address in it.
    Arguments(u32),
    Address(GlobalId),
}

impl Input {
    pub fn name(self) -> String {
        let dimension = |number: u32| ["x", "y", "z"][number as usize];
        match self {
            Input::Header => "header".into(),
            Input::LocalId(number) => format!("local_id_{}", dimension(number)),
            Input::LaneId => "lane_id".into(),
            Input::Frame => "frame".into(),
            Input::Parameter(number) => numbered("parameter", number),
            Input::Size(op, number) => format!("{:?}_{}", SIZES[op as usize].0, dimension(number)),
            Input::Argument(address) => numbered("argument", address),
            Input::Arguments(_) => "arguments".into(),
            Input::Address(global) => numbered("address", global.0),
        }
    }

    pub fn is_per_lane(self) -> bool {
        matches!(self, Input::LocalId(_) | Input::LaneId | Input::Frame)
    }

    /// The bytes of one value.
    pub fn size(self) -> u32 {
        match self {
            Input::LocalId(_) => 2,
            Input::Argument(_) | Input::Address(_) => 8,
            _ => 4,
        }
    }

    /// The bytes of its variable.
    pub fn bytes(self, shape: Shape) -> u32 {
        match self {
            Input::Header => 32,
            Input::Arguments(bytes) => bytes,
            _ if self.is_per_lane() => (self.size() * shape.simd).max(shape.register),
            _ => self.size(),
        }
    }
}
