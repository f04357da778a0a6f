//! Reduces register pressure, by rescheduling and then by lowering the SIMD width.
//!
//! Code that fits is left as it is.

use dagsel_runtime::ir::Function;

use super::code::Code;
use super::pressure::Lives;
use super::schedule;
use crate::Settings;
use crate::settings::WORD;

/// Reschedules `code`, which is in SSA form, if that is needed and helps. Returns the SIMD width to
/// use: `usual`, or a narrower one from `widths`.
pub fn run(
    code: &mut Code,
    function: &Function,
    usual: u32,
    widths: &[u32],
    settings: &Settings,
) -> u32 {
    let (description, least) = (&*settings.description, widths[0]);
    let room = (settings.register_limit as u64).saturating_mul((WORD * least).into());
    let mut lives = Lives::new(code, &code.blocks, function, description);
    let before = lives.peak(code, usual);
    if before <= room {
        return usual;
    }
    let scheduled = schedule::blocks(code, function, description);
    let scheduled_lives = Lives::new(code, &scheduled, function, description);
    if scheduled_lives.peak(code, usual) < before {
        (code.blocks, lives) = (scheduled, scheduled_lives);
    }
    let fits = |width: &u32| *width <= usual && lives.peak(code, *width) <= room;
    (function.signature.simd).unwrap_or_else(|| widths.iter().copied().rfind(fits).unwrap_or(least))
}
