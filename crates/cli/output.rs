//! Writes results and diagnostics.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use serde_json::{Value, json};

use crate::Result;

/// Writes to standard error. If that fails there is nobody to tell, and the exit code still holds.
///
/// With `DAGSEL_MESSAGE_FORMAT=json` in the environment, each diagnostic is one line of JSON.
pub fn report(diagnostics: &[Diagnostic], sources: &Sources) {
    let is_json = std::env::var_os("DAGSEL_MESSAGE_FORMAT").is_some_and(|it| it == "json");
    for diagnostic in diagnostics {
        let text = match is_json {
            true => to_json(diagnostic, sources).to_string(),
            false => diagnostic.render(sources),
        };
        let _ = writeln!(io::stderr(), "{text}");
    }
}

/// A diagnostic as `--message-format json` prints it. Each tag is a further field.
pub fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let label = |(span, message): (Span, &str)| {
        let (line, column) = sources.line_column(span);
        let (end_line, end_column) = sources.line_column(Span {
            start: span.end,
            ..span
        });
        json!({
            "file": sources.name(span.file), "message": message,
            "line": line, "column": column, "end_line": end_line, "end_column": end_column,
        })
    };
    let footers = |wanted| {
        let footers = diagnostic.footers().filter(|(kind, _)| *kind == wanted);
        Value::from_iter(footers.map(|(_, text)| text))
    };
    let mut object = json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "message": diagnostic.message(),
        "labels": Value::from_iter(diagnostic.labels().map(label)),
        "notes": footers("note"),
        "help": footers("help"),
        "rendered": diagnostic.render(sources),
    });
    for (key, value) in diagnostic.tags() {
        object[key] = value.into();
    }
    object
}

/// Writes to standard output. A reader that stops early, such as `head`, is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Writes to the file if there is one, and else to standard output.
pub fn write(path: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    match path {
        Some(path) if path != "-" => write_file(path, bytes),
        _ => print(bytes),
    }
}

/// Replaces a file atomically, so that a failure leaves the old contents.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = match fs::metadata(path) {
        // Write directly to a pipe or a device, since a rename would replace it with a regular
        // file.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(old) => fs::canonicalize(path)
            .and_then(|it| replace(&it, bytes.as_ref(), Some(old.permissions()))),
        Err(_) => replace(path, bytes.as_ref(), None),
    };
    written.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // Use default permissions, since a temporary file would be readable only by its owner.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
