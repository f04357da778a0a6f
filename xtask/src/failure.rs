//! A failure of the thing under test, as opposed to an error of the harness.
//!
//! Both travel in `anyhow::Error`, so that a check is written with `?`. [`attempt`] parts them:
//! a [`Failure`] becomes a verdict, and anything else (a missing tool, a full disk) ends the run.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The one program whose crashes a list of exceptions may hold.
pub const LLC: &str = "llc-22";

/// How something failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// An orderly error: a message and exit code 1.
    Refused,
    /// It ran to the end, and the result is not the expected one.
    Wrong,
    /// A panic, a signal, or any other exit.
    Crashed,
    TimedOut,
}

/// The causes of an error that dagsel names, and that some suite treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The processor has no arithmetic on `double`.
    NoDouble,
    /// The fault is in the code that dagsel made or in printing it, and not in the input.
    BadOutput,
    /// A `--filter` matches no rule.
    NoSuchRule,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: Kind,
    /// The program at fault, without its folder.
    pub tool: String,
    /// One line that is the same for all failures of one cause, as far as we can tell.
    pub cause: String,
    /// Only dagsel names a cause, and only for some errors.
    pub named_cause: Option<Cause>,
    /// What is particular to this failure; may be empty.
    pub detail: String,
    /// A shell command that shows the failure again.
    pub command: String,
}

impl Failure {
    /// Whether a list of exceptions may hold this. llc may crash or hang; dagsel may not.
    pub fn is_excusable(&self) -> bool {
        matches!(self.kind, Kind::Refused | Kind::Wrong) || self.tool == LLC
    }

    #[must_use]
    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { detail, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.tool, self.cause)?;
        if !self.detail.is_empty() {
            write!(f, " ({})", self.detail)?;
        }
        write!(f, "\n    {}", self.command)
    }
}

impl std::error::Error for Failure {}

/// What came of a check that the harness was able to carry out.
pub type Verdict<T = ()> = Result<T, Failure>;

/// Parts a failure of the thing under test (inner) from an error of the harness (outer).
pub fn attempt<T>(result: Result<T>) -> Result<Verdict<T>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(error) => error.downcast().map(Err),
    }
}
