//! Reads the files that commands are given.

use std::io::{self, Read};
use std::path::Path;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, decode};
use dagsel_llvm_reader::{Options, Reading, read_each};
use dagsel_runtime::description::Operation;
use dagsel_runtime::text;

use crate::Result;

/// Adds a text file to `sources`. The path `-` is standard input.
pub fn read_text(path: &Path, sources: &mut Sources) -> Result<FileId> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        let read = io::stdin().read_to_end(&mut bytes);
        ("<stdin>".to_owned(), read.map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let cannot_read = |error: &dyn std::error::Error| format!("cannot read {name}: {error}");
    let bytes = bytes.map_err(|error| cannot_read(&error))?;
    let text = decode(bytes).map_err(|error| cannot_read(&error))?;
    Ok(sources.add(name, text))
}

/// Reads LLVM IR, or a `.dag` file, which may use the `declared` operations.
pub fn read_module(
    file: FileId,
    sources: &Sources,
    declared: &[Operation],
    options: Options,
) -> Result<Reading> {
    if !is_dag(sources.name(file), sources.text(file)) {
        return Ok(read_each(sources, file, options)?);
    }
    let module = text::parse(sources.text(file), declared).map_err(|error| {
        Diagnostic::error(error.message).label(sources.span_at(file, error.line, error.column), "")
    })?;
    Ok(Reading {
        module,
        refused: Vec::new(),
    })
}

/// Standard input has no name, so the first word decides.
fn is_dag(name: &str, text: &str) -> bool {
    const FIRST_WORDS: [&str; 8] = [
        "dag", "global", "function", "kernel", "vertex", "geometry", "pixel", "compute",
    ];
    let code = text.lines().filter_map(|line| line.split(';').next());
    let first_word = code.flat_map(str::split_whitespace).next();
    name.ends_with(".dag") || first_word.is_some_and(|word| FIRST_WORDS.contains(&word))
}
