//! Turning bytes into source text, and finding the name that a user meant.

use std::fmt;

/// Why a file is not source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// The file is LLVM bitcode.
    Bitcode,
    /// The file is a SPIR-V binary.
    SpirV,
    /// The file is a binary table.
    Table,
    /// The file starts with a UTF-16 byte-order mark.
    Utf16,
    /// The file holds bytes that are not UTF-8.
    InvalidUtf8 {
        /// The line of the first such byte, from 1.
        line: usize,
    },
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bitcode => f.write_str("the file is LLVM bitcode; `llvm-dis` turns it into text"),
            Self::SpirV => f.write_str(
                "the file is SPIR-V; `llvm-spirv -r` and then `llvm-dis` turn it into LLVM IR",
            ),
            Self::Table => f.write_str("the file is a binary table, and text is needed here"),
            Self::Utf16 => f.write_str("the file is UTF-16; save it as UTF-8"),
            Self::InvalidUtf8 { line } => {
                write!(f, "invalid UTF-8 at line {line}; save the file as UTF-8")
            }
        }
    }
}

impl std::error::Error for DecodeError {}

/// Reads UTF-8, drops a byte-order mark, and makes a line feed of each lone carriage return.
pub fn decode(bytes: Vec<u8>) -> Result<String, DecodeError> {
    // Check for SPIR-V first, since its bytes may happen to be valid UTF-8.
    if let [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] = bytes[..] {
        return Err(DecodeError::SpirV);
    }
    let mut text = String::from_utf8(bytes).map_err(|error| match error.as_bytes() {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => DecodeError::Bitcode,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => DecodeError::Utf16,
        bytes if bytes.starts_with(b"dagsel") && bytes.get(7) == Some(&0) => DecodeError::Table,
        bytes => {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            DecodeError::InvalidUtf8 {
                line: valid.split(|&byte| byte == b'\n').count(),
            }
        }
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        let lines: Vec<_> = text
            .split("\r\n")
            .map(|it| it.replace('\r', "\n"))
            .collect();
        text = lines.join("\r\n");
    }
    Ok(text)
}

/// The candidate that `name` most likely misspells, if any is close enough to suggest.
///
/// Ties go to the first in alphabetical order, so the order of `candidates` does not matter.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody types a longer name.
    const LONGEST_NAME: usize = 200;
    let tolerance = (name.len() / 3).max(1);
    let folded = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|&other| other != name && other.len() <= LONGEST_NAME)
        .filter(|other| other.len().abs_diff(name.len()) <= tolerance)
        .map(|other| (strsim::osa_distance(&folded, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, other)| other)
}
