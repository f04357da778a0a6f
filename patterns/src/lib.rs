//! The prelude and the shipped pattern files of dagsel.
//!
//! ```
//! let prelude = dagsel_patterns::file("prelude/rules.td").unwrap();
//! assert!(prelude.contains("class Pat<"));
//! ```
#![no_std]

/// Each file's text, under the name that an `include` finds it by.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The text of a built-in file, such as `dagsel.td`.
pub fn file(name: &str) -> Option<&'static str> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    Some(text)
}
