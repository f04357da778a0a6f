//! Decides whether the memo pays. One that is full and seldom hits costs more than it saves.

/// A full memo starts afresh after so many tiles that it did not know. Filling it again costs
/// little beside those.
const MOST_MISSES: usize = 1 << 15;
/// After so many misses, a memo that knows under one tile in eight pauses for [`PAUSE`] nodes.
const TRIAL_MISSES: usize = 1 << 12;
const PAUSE: usize = 1 << 19;

#[derive(Debug, Default)]
pub(super) struct Trial {
    /// These two count from when the memo became full.
    pub misses: usize,
    pub hits: usize,
    /// For how many more nodes the memo is not used.
    pause: usize,
}

impl Trial {
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.pause > 0
    }

    /// Starts a function of so many nodes, and says whether the memo should be cleared.
    pub fn start(&mut self, nodes: usize) -> bool {
        let is_futile = self.misses > TRIAL_MISSES.max(7 * self.hits);
        let clears = is_futile || self.misses > MOST_MISSES;
        if clears || self.misses == 0 {
            (self.misses, self.hits) = (0, 0);
        }
        self.pause = match is_futile {
            true => PAUSE,
            false => self.pause.saturating_sub(nodes),
        };
        clears
    }
}
