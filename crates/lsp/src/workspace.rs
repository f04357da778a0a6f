//! The open files, and the project that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dagsel_diagnostics::decode;

use crate::files::Files;
use crate::project::Project;
use crate::roots;

pub struct Workspace {
    pub files: Files,
    /// The folders that the editor has open.
    folders: Vec<PathBuf>,
    /// The root of each open file, once it is found.
    roots: BTreeMap<PathBuf, PathBuf>,
    /// By root.
    projects: BTreeMap<PathBuf, Project>,
    /// The files that have changed since the projects were checked.
    changed: Vec<PathBuf>,
}

impl Workspace {
    pub fn new(files: Files, folders: Vec<PathBuf>) -> Workspace {
        Workspace {
            files,
            folders,
            roots: BTreeMap::new(),
            projects: BTreeMap::new(),
            changed: Vec::new(),
        }
    }

    pub fn edit(&mut self, path: PathBuf, text: &str) {
        // An editor that sends a byte-order mark counts it as a column.
        let text = (text.strip_prefix('\u{feff}')).map_or(text.to_owned(), |it| format!(" {it}"));
        // What looks like a binary file is left for the parser to refuse.
        let text = decode(text.clone().into_bytes()).unwrap_or(text);
        self.files.open.insert(path.clone(), text);
        self.changed.push(path);
    }

    pub fn close(&mut self, path: PathBuf) {
        self.files.open.remove(&path);
        self.roots.remove(&path);
        self.changed.push(path);
    }

    /// Discards the cached roots and projects, because any file on disk, and so any include, may
    /// have changed.
    pub fn forget(&mut self) {
        self.roots.clear();
        self.projects.clear();
    }

    /// Checks each project that is new or out of date.
    pub fn refresh(&mut self) {
        let changed = std::mem::take(&mut self.changed);
        let is_current = |it: &Project| changed.iter().all(|path| it.file(path).is_none());
        self.projects.retain(|_, project| is_current(project));
        let known: Vec<_> = self.roots.values().cloned().collect();
        known.iter().for_each(|root| self.check(root));
        for path in Vec::from_iter(self.files.open.keys().cloned()) {
            if !self.roots.contains_key(&path) {
                let root = self.find_root(&path);
                self.check(&root);
                self.roots.insert(path, root);
            }
        }
        let is_needed = |root: &PathBuf| self.roots.values().any(|it| it == root);
        self.projects.retain(|root, _| is_needed(root));
    }

    fn check(&mut self, root: &Path) {
        let project = self.projects.entry(root.to_owned());
        project.or_insert_with(|| Project::check(&self.files, root));
    }

    fn find_root(&self, path: &Path) -> PathBuf {
        if let Some((root, _)) = self.projects.iter().find(|it| it.1.file(path).is_some()) {
            return root.clone();
        }
        let folder = self.folders.iter().find(|it| path.starts_with(it));
        let top = folder.map(PathBuf::as_path).or(path.parent());
        roots::find(&self.files, path, top.unwrap_or(path))
    }

    /// As of the last [`Self::refresh`].
    pub fn project(&self, path: &Path) -> Option<&Project> {
        self.projects.get(self.roots.get(path)?)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values()
    }
}
