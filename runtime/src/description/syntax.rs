//! Text formats. `prelude/syntax.td` explains each field.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::availability::Availability;
use super::semantics::Listing;
use crate::id::{FormId, ProcessorId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Syntax {
    pub processors: Availability,
    pub name: String,
    /// The field of an instruction that has its template.
    pub field: Option<String>,
    /// The name of the printer that writes it, if templates do not.
    pub printer: Option<String>,
    /// Settings for that printer.
    pub options: Vec<(String, Availability)>,
    /// Each with its name.
    pub templates: Vec<(String, String)>,
}

impl Syntax {
    pub fn has_option(&self, processor: ProcessorId, name: &str) -> bool {
        (self.options.iter()).any(|(own, processors)| own == name && processors.has(processor))
    }
}

/// How a template writes an operand form in one style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spelling {
    pub processors: Availability,
    pub form: FormId,
    pub style: String,
    pub text: Listing,
}
