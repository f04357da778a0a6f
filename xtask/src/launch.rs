//! The JSON that `dagsel run --batch` reads and writes.

use serde::{Deserialize, Serialize};

/// One launch of a kernel. `global` has an entry per dimension.
#[derive(Serialize)]
pub struct Launch {
    pub kernel: String,
    pub global: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<Vec<u64>>,
    /// Written as for `--arg`, in unsigned types only.
    pub args: Vec<String>,
}

/// What came of a launch: an error, or else the arguments.
#[derive(Deserialize)]
pub struct Reply {
    pub args: Option<Buffers>,
    pub error: Option<String>,
}

/// The arguments after a launch.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Buffers(Vec<Option<Vec<u64>>>);

impl Buffers {
    /// The contents of an argument; empty if it is no buffer.
    pub fn get(&self, index: usize) -> &[u64] {
        self.0.get(index).and_then(Option::as_deref).unwrap_or(&[])
    }
}
