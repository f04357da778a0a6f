//! Why a launch did not finish.

use std::fmt;

/// An instruction and the work-item that ran it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub function: String,
    /// The name of the instruction or the operation.
    pub instruction: String,
    /// The line of the input that it comes from, 0 if there is none.
    pub line: u32,
    /// The work-item's position in the grid, without the offset.
    pub work_item: [u32; 3],
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.work_item;
        write!(f, "`{}` in `{}`", self.instruction, self.function)?;
        if self.line != 0 {
            write!(f, " at line {}", self.line)?;
        }
        write!(f, ", work-item ({x}, {y}, {z})")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub message: String,
    /// Absent if the launch itself is wrong, and nothing ran.
    pub place: Option<Place>,
    /// Whether nothing says what the instruction does, so that other arguments would not help.
    pub is_unmodelled: bool,
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error {
            message,
            place: None,
            is_unmodelled: false,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{}: {place}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
