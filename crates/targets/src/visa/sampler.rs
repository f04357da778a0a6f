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

#[derive(Clone, Copy)]
pub struct Sampler(pub u32);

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
