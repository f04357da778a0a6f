//! The processors that something is for.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::id::ProcessorId;

/// A set of processors. The default has all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Availability(Option<Vec<ProcessorId>>);

impl Availability {
    pub fn only(processors: Vec<ProcessorId>) -> Availability {
        Availability(Some(processors))
    }

    pub fn has(&self, processor: ProcessorId) -> bool {
        (self.0.as_ref()).is_none_or(|listed| listed.contains(&processor))
    }
}
