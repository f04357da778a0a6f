//! Counts through the alternatives of the `PatFrags` of a left side.

/// Which term each `PatFrags` of a left side stands for. It counts through all combinations.
#[derive(Default)]
pub(in crate::elaborate) struct Choices {
    /// In order of use: the choice, and how many there are.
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
