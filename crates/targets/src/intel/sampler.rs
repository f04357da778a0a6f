//! A sampler that a kernel names by OpenCL's `CLK_` bits.

use std::fmt;

const NORMALIZED: u32 = 0x1;
const ADDRESSING: u32 = 0xe;
const LINEAR: u32 = 0x20;
const ADDRESSING_MODES: [&str; 5] = [
    "NONE",
    "CLAMP_TO_EDGE",
    "CLAMP",
    "REPEAT",
    "MIRRORED_REPEAT",
];
const CLAMP: u32 = 0x4;

/// Set in a handle if negative coordinates must be moved to -1; see `images.td`.
const SNAPS: u32 = 1 << 8;

#[derive(Clone, Copy)]
pub struct Sampler(pub u32);

impl Sampler {
    /// What `image_sample` takes for it, if it has this entry in the table of samplers.
    pub fn handle(self, index: u32) -> u32 {
        match self.0 & (NORMALIZED | ADDRESSING | LINEAR) {
            CLAMP => index | SNAPS,
            _ => index,
        }
    }
}

impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let normalized = if self.0 & NORMALIZED != 0 {
            "TRUE"
        } else {
            "FALSE"
        };
        let mode = ADDRESSING_MODES
            .get((self.0 & ADDRESSING) as usize / 2)
            .unwrap_or(&"NONE");
        let filter = if self.0 & LINEAR != 0 {
            "LINEAR"
        } else {
            "NEAREST"
        };
        write!(
            f,
            "CLK_NORMALIZED_COORDS_{normalized} | CLK_ADDRESS_{mode} | CLK_FILTER_{filter}"
        )
    }
}
