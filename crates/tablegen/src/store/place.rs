//! Places in the source, small enough to keep in every value.

/// A span, in four bytes. The default is no place at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place(pub(super) u32);

impl Place {
    /// Where an argument was written, given the place of its dag.
    pub fn of_dag_arg(self, index: usize) -> Place {
        Place(self.0 + 1 + index as u32)
    }
}
