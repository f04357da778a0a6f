//! What a run reports while it works.

/// Several threads call it.
pub trait Observer: Sync {
    /// A stage of so many steps begins.
    fn begin(&self, stage: &str, steps: usize);

    /// One step is done.
    fn advance(&self);

    /// `text` has all rules so far. They are valid together, as those of a finished run are.
    fn found(&self, text: &str);
}
