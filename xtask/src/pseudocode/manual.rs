//! The pseudocode of one family of processors, read as text from tinygrad's `str_pcode.py`.

use std::collections::HashMap;
use std::fs;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};

use super::parse::{Statement, parse};
use crate::setup;

pub struct Manual(HashMap<String, Entry>);

/// It is parsed on first use, since the parser lacks what only memory instructions need.
struct Entry {
    text: String,
    code: OnceLock<Result<Vec<Statement>>>,
}

impl Manual {
    pub fn installed(family: &str) -> Result<Manual> {
        let path = setup::amd_pseudocode()?.join(family).join("str_pcode.py");
        let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let manual = Manual::new(&text);
        ensure!(!manual.0.is_empty(), "{} has no entries", path.display());
        Ok(manual)
    }

    pub fn new(python: &str) -> Manual {
        Manual(python.lines().filter_map(entry).collect())
    }

    pub fn code(&self, instruction: &str) -> Result<&[Statement]> {
        // Rules choose the long encoding where there is one.
        let entry = ["_E64", "", "_E32"]
            .iter()
            .find_map(|encoding| self.0.get(&format!("{instruction}{encoding}")))
            .with_context(|| format!("there is no pseudocode for {instruction}"))?;
        let code = entry.code.get_or_init(|| parse(&entry.text)).as_deref();
        code.map_err(|error| anyhow!("{error}, in the pseudocode for {instruction}"))
    }
}

/// Reads `Encoding.NAME: 'text',`.
fn entry(line: &str) -> Option<(String, Entry)> {
    let (key, literal) = line.strip_suffix(',')?.split_once(": ")?;
    let quotes = ['\'', '"'];
    let text = literal.strip_prefix(quotes)?.strip_suffix(quotes)?;
    let entry = Entry {
        text: text.replace("\\n", "\n").replace("\\'", "'"),
        code: OnceLock::new(),
    };
    Some((key.split_once('.')?.1.to_owned(), entry))
}
