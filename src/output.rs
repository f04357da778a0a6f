//! Writes results.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::Result;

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

/// Writes a file whole, or leaves it as it was.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        // Created like any other file, since a temporary one is private to its owner.
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(folder, create)?;
        file.write_all(bytes.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
