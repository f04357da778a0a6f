//! The text of each file: the editor's if it is open, and else that on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use dagsel_diagnostics::{FileId, Sources, decode, read_file};
use dagsel_matcher_gen::{BUILT_IN, Loader, Options, loader};
use tempfile::TempDir;

pub struct Files {
    pub options: Options,
    pub open: BTreeMap<PathBuf, String>,
    /// A copy of the built-in files, since an editor can only jump into what is on disk.
    built_in: TempDir,
}

/// The canonical path of a file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Files {
    pub fn new(options: Options) -> io::Result<Files> {
        let built_in = TempDir::with_prefix("dagsel-")?;
        for (name, text) in dagsel_patterns::FILES {
            let path = built_in.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(built_in.path()))?;
            fs::write(path, text)?;
        }
        Ok(Files {
            options,
            open: BTreeMap::new(),
            built_in,
        })
    }

    pub fn is_built_in(&self, path: &Path) -> bool {
        path.starts_with(identity(self.built_in.path()))
    }

    /// Sources that start with this file. One that cannot be read is empty.
    pub fn start(&self, path: &Path) -> (Sources, FileId) {
        let on_disk = || decode(read_file(path).ok()?).ok();
        let text = self.open.get(path).cloned().or_else(on_disk);
        let mut sources = Sources::default();
        let root = sources.add(path.display().to_string(), text.unwrap_or_default());
        (sources, root)
    }
}

impl Loader for &Files {
    fn load(&mut self, name: &str, from: Option<&str>) -> Result<Option<(String, String)>, String> {
        let found = loader(&self.options).load(name, from)?;
        Ok(found.map(|(name, text)| {
            let path = match name.strip_prefix(BUILT_IN) {
                Some(name) => identity(&self.built_in.path().join(name)),
                None => identity(Path::new(&name)),
            };
            let text = self.open.get(&path).cloned().unwrap_or(text);
            (path.display().to_string(), text)
        }))
    }

    fn is_built_in(&self, path: &str) -> bool {
        Files::is_built_in(self, Path::new(path))
    }
}
