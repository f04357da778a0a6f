//! Finds the pattern file that includes a given one.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::{Files, identity};

/// The limit on directory entries that are visited below one folder.
const MOST_ENTRIES: usize = 20_000;
/// The limit on TableGen files that are tried as the root.
const MOST_CANDIDATES: usize = 500;

/// The nearest file that includes `file` and has a `Target`. If several are equally near, the one
/// that includes the most files wins. The search goes up to the folder `top`. If it finds none,
/// `file` is its own root.
pub fn find(files: &Files, file: &Path, top: &Path) -> PathBuf {
    let mut tried = BTreeSet::new();
    let folders = file.ancestors().skip(1);
    for folder in folders.take_while(|it| it.starts_with(top)) {
        let room = MOST_CANDIDATES - tried.len();
        let candidates = tablegen_files(folder).filter(|it| tried.insert(it.clone()));
        let mut includers: Vec<_> = (candidates.take(room))
            .filter_map(|it| Some((Reverse(count_if_including(files, &it, file)?), it)))
            .collect();
        includers.sort();
        if let Some((_, root)) = includers.into_iter().find(|it| has_target(files, &it.1)) {
            return root;
        }
    }
    file.to_owned()
}

fn tablegen_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    // Build tools mark their output with this file.
    let is_source = |entry: &DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let is_output = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_output)
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    (entries.filter_entry(is_source).take(MOST_ENTRIES).flatten())
        .filter(|it| it.path().extension().is_some_and(|it| it == "td"))
        .map(|it| identity(it.path()))
}

/// How many files `root` includes, counting itself, if `file` is one of them.
fn count_if_including(mut files: &Files, root: &Path, file: &Path) -> Option<usize> {
    let ((mut sources, root), defines) = (files.start(root), &files.options.defines);
    dagsel_tablegen::load_includes(&mut sources, root, &mut files, defines);
    let includes = sources.files().any(|it| file == sources.name(it));
    includes.then_some(sources.files().len())
}

fn has_target(mut files: &Files, root: &Path) -> bool {
    let ((mut sources, root), defines) = (files.start(root), &files.options.defines);
    let records = dagsel_tablegen::analyze(&mut sources, root, &mut files, defines).records;
    records.derived_from("Target").next().is_some()
}
