//! Reduces register pressure, by rescheduling and then by lowering the SIMD width.
//!
//! Code that fits is left as it is.

use dagsel_runtime::ir::Function;

use super::code::{Code, Item};
use super::{pressure, schedule};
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
    let peak = |items: &[&Item], width| pressure::peak(items, code, function, description, width);

    let given = Vec::from_iter(code.blocks.iter().flatten());
    let before = peak(&given, usual);
    if before <= room {
        return usual;
    }
    let order = schedule::order(code, function, description);
    let scheduled = Vec::from_iter(order.iter().map(|position| given[*position]));
    let gains = peak(&scheduled, usual) < before;
    let best = if gains { &scheduled } else { &given };

    let mut allowed = widths.iter().copied().filter(|it| *it <= usual);
    let width = match function.signature.simd {
        Some(required) => required,
        None => allowed.rfind(|it| peak(best, *it) <= room).unwrap_or(least),
    };
    if gains {
        let scheduled = Vec::from_iter(scheduled.into_iter().cloned());
        for (place, item) in code.blocks.iter_mut().flatten().zip(scheduled) {
            *place = item;
        }
    }
    width
}
