//! Where included files come from. This is the crate's only access to the file system.

use std::path::{Path, PathBuf};

/// Finds the files that `include` names.
pub trait Loader {
    /// The path and text of the file `name`, which the file at path `from` includes.
    ///
    /// Returns `Ok(None)` if there is no such file, and the reason if it cannot be read.
    fn load(&mut self, name: &str, from: Option<&str>) -> Result<Option<(String, String)>, String>;

    /// Whether the file at this path comes with the program. Other files may declare its names again.
    fn is_built_in(&self, _path: &str) -> bool {
        false
    }
}

/// Looks for a file beside the one that includes it, then in a list of directories.
#[derive(Clone, Debug, Default)]
pub struct DirectoryLoader {
    directories: Vec<PathBuf>,
}

impl DirectoryLoader {
    /// A loader that searches `directories` in order.
    pub fn new(directories: Vec<PathBuf>) -> Self {
        DirectoryLoader { directories }
    }
}

impl Loader for DirectoryLoader {
    fn load(&mut self, name: &str, from: Option<&str>) -> Result<Option<(String, String)>, String> {
        let beside = from.and_then(|from| Path::new(from).parent());
        let found = std::iter::once(beside.unwrap_or(Path::new("")))
            .chain(self.directories.iter().map(PathBuf::as_path))
            .map(|directory| directory.join(name))
            .find(|path| path.is_file());
        let Some(path) = found else { return Ok(None) };
        let shown = path.display().to_string();
        let bytes =
            dagsel_diagnostics::read_file(&path).map_err(|error| format!("{shown}: {error}"))?;
        let text =
            dagsel_diagnostics::decode(bytes).map_err(|error| format!("{shown}: {error}"))?;
        Ok(Some((shown, text)))
    }
}
