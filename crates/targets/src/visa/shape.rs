//! The SIMD width of a kernel and the register size of its processor.

/// What storage depends on.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub simd: u32,
    /// The bytes of a hardware register.
    pub register: u32,
    pub has_qwords: bool,
    /// Whether messages to the load/store cache have fewer lanes than [`CACHE_LANES`].
    pub has_short_messages: bool,
}

/// The lanes that a payload of the load/store cache has room for, at least. An option of the
/// finalizer halves that for a message of eight lanes, so no message may depend on it.
pub const CACHE_LANES: u32 = 16;

impl Shape {
    /// The most lanes of one statement: as many dwords as two registers have.
    pub fn most_lanes(self) -> u32 {
        self.simd.min(self.register / 2)
    }

    /// The bytes from one component of a message to the next, if a lane has `size`.
    pub fn component(self, size: u32) -> u32 {
        (size * self.most_lanes()).max(self.register)
    }
}
