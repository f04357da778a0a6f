//! Chooses the SIMD width from the register pressure, and reschedules code where that allows a
//! greater one.

use dagsel_runtime::ir::LaunchBound;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::pressure::Lives;
use super::schedule;
use crate::Settings;
use crate::settings::WORD;

/// `codes` are a root and its subroutines, in SSA form and callers first. `usual` is the width that
/// they keep if one of them requires it.
pub fn run(codes: &mut [Code], usual: u32, settings: &Settings) -> u32 {
    let (root, widths) = (
        &codes[0].function.signature,
        &settings.description[settings.processor].simd_widths,
    );
    let room = (settings.register_limit as u64).saturating_mul((WORD * widths[0]).into());
    let is_pinned = codes.iter().any(|it| it.function.signature.simd.is_some());
    // Lanes beyond the end of a work-group would idle.
    let group = root.bounds.get(&LaunchBound::GroupSize);
    let items = group.map(|it| it.iter().fold(1, |a: u32, b| a.saturating_mul(*b)));
    let most = match root.is_kernel() {
        true => items.unwrap_or(u32::MAX).max(usual),
        false => usual,
    };
    let mut candidates = Vec::from_iter(widths.iter().copied().filter(|it| *it <= most));
    if is_pinned {
        candidates = vec![usual];
    }

    // For each subroutine, the bytes that it needs at each candidate.
    let (mut needs, mut peaks) = (FxHashMap::<&str, Vec<u64>>::default(), Vec::new());
    for code in codes.iter_mut().rev() {
        // The finalizer does not always merge an argument's register with the copy of it.
        let arguments = (code.layout.arguments.as_ref()).map_or(0, |it| it.registers().count());
        let peaks_of = |lives: &Lives| {
            let peak = |(index, width): (usize, &u32)| {
                lives.peak(*width, |it| needs.get(it).map_or(0, |it| it[index]))
                    + arguments as u64 * u64::from(WORD * width)
            };
            Vec::from_iter(candidates.iter().enumerate().map(peak))
        };
        peaks = peaks_of(&Lives::new(code, &code.blocks));
        if peaks.last() > Some(&room) {
            let scheduled = schedule::blocks(code);
            let lower = peaks_of(&Lives::new(code, &scheduled));
            if lower.last() < peaks.last() {
                (code.blocks, peaks) = (scheduled, lower);
            }
        }
        needs.insert(&code.function.signature.name, peaks.clone());
    }
    candidates[peaks.iter().rposition(|it| *it <= room).unwrap_or(0)]
}
