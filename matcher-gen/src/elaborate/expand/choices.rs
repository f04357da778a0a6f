//! Enumerates the alternatives of the `PatFrags` of a left side.

/// The term that each `PatFrags` of a left side stands for in one expansion.
#[derive(Default)]
pub(in crate::elaborate) struct Choices {
    /// For each `PatFrags` in order of use, the chosen term and the number of terms.
    made: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    pub(super) fn choose(&mut self, options: usize) -> usize {
        if self.next == self.made.len() {
            self.made.push((0, options));
        }
        self.next += 1;
        self.made[self.next - 1].0
    }

    /// The choices for the next expansion of the same rule, if any are left.
    pub fn advance(mut self) -> Option<Choices> {
        loop {
            let (choice, options) = self.made.pop()?;
            if choice + 1 < options {
                self.made.push((choice + 1, options));
                return Some(Choices { next: 0, ..self });
            }
        }
    }
}
