//! Reduces register pressure, by rescheduling and then by lowering the SIMD width.
//!
//! Code that fits is left as it is.

use super::code::Code;
use super::pressure::Lives;
use super::schedule;
use crate::Settings;
use crate::settings::WORD;

/// Reschedules `code`, which is in SSA form, if that is needed and helps. Returns the SIMD width to
/// use: `usual`, or a narrower one of the processor's.
pub fn run(code: &mut Code, usual: u32, settings: &Settings) -> u32 {
    let widths = &code.description[code.processor].simd_widths;
    let room = (settings.register_limit as u64).saturating_mul((WORD * widths[0]).into());
    let mut lives = Lives::new(code, &code.blocks);
    let before = lives.peak(code, usual);
    if before <= room {
        return usual;
    }
    let scheduled = schedule::blocks(code);
    let scheduled_lives = Lives::new(code, &scheduled);
    if scheduled_lives.peak(code, usual) < before {
        (code.blocks, lives) = (scheduled, scheduled_lives);
    }
    let fits = |width: &u32| *width <= usual && lives.peak(code, *width) <= room;
    let widest = || widths.iter().copied().rfind(fits).unwrap_or(widths[0]);
    code.function.signature.simd.unwrap_or_else(widest)
}
