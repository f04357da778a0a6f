//! Reads the entries of older tables.

use serde::{Deserialize, Deserializer};

/// Reads a field that a later version added at the end of an entry. An older entry ends before it.
pub(super) fn added<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(T::deserialize(deserializer).unwrap_or_default())
}
