//! Reads a pattern file and whatever it includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_tablegen::{DirectoryLoader, Loader, Records};

use crate::elaborate::elaborate;
use crate::rules::RuleSet;

/// What the name of a built-in file starts with in [`Sources`]. No such file is on disk.
pub const BUILT_IN: &str = "<dagsel>/";

/// How to read a pattern file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Searched after the folder of the including file, and before the built-in files.
    pub include_directories: Vec<PathBuf>,
    /// The macros that `#ifdef` finds defined.
    pub defines: Vec<String>,
}

/// The typed rules of the pattern file `root`. The files that it includes are added to `sources`.
pub fn read(
    sources: &mut Sources,
    root: FileId,
    options: &Options,
) -> Result<RuleSet, Vec<Diagnostic>> {
    let records = records(sources, root, options)?;
    elaborate(&records.with_built_in_names(), sources, root)
}

/// The records of the TableGen file `root`, which need not be a pattern file.
///
/// Fields that dagsel does not read are kept, so an encoder can come from the selector's files:
///
/// ```
/// use dagsel_matcher_gen::{Options, diagnostics::Sources, records};
///
/// let text = r#"
///     include "dagsel.td"
///     class Encoded<bits<2> opcode> : Instruction {
///       bits<2> dst;
///       bits<4> Word = { opcode, dst };
///     }
///     def CLEAR : Encoded<2>;
/// "#;
/// let mut sources = Sources::default();
/// let root = sources.add("isa.td", text);
/// let records = records(&mut sources, root, &Options::default()).unwrap();
///
/// let clear = records.derived_from("Instruction").next().unwrap();
/// let bits: Vec<_> = clear.field("Word").unwrap().as_bits().unwrap().collect();
/// assert_eq!(bits[1].as_field_bit(), Some(("dst", 1)));
/// assert_eq!(bits[3].as_int(), Some(1));
/// ```
pub fn records(
    sources: &mut Sources,
    root: FileId,
    options: &Options,
) -> Result<Records, Vec<Diagnostic>> {
    dagsel_tablegen::evaluate(sources, root, &mut loader(options), &options.defines)
}

/// Finds included files on disk, and then among the built-in ones.
pub fn loader(options: &Options) -> impl Loader + use<> {
    PatternLoader(DirectoryLoader::new(options.include_directories.clone()))
}

struct PatternLoader(DirectoryLoader);

impl Loader for PatternLoader {
    fn load(&mut self, name: &str, from: Option<&str>) -> Result<Option<(String, String)>, String> {
        let beside = from
            .and_then(|from| from.strip_prefix(BUILT_IN))
            .and_then(|from| built_in(&format!("{from}/../{name}")));
        if beside.is_some() {
            return Ok(beside);
        }
        let mut found = self.0.load(name, from)?;
        if let (None, Some(prelude)) = (&found, from.and_then(prelude_above)) {
            found = self.0.load(name, prelude.to_str())?;
        }
        Ok(found.or_else(|| built_in(name)))
    }

    fn is_built_in(&self, path: &str) -> bool {
        path.starts_with(BUILT_IN)
    }
}

/// Finds the prelude of the on-disk copy of the built-in files that contains `file`. Includes
/// within that copy resolve there, so that an edited file wins over the built-in text.
fn prelude_above(file: &str) -> Option<PathBuf> {
    let folders = Path::new(file).ancestors().skip(1);
    (folders.map(|it| it.join("dagsel.td"))).find(|it| !file.starts_with('<') && it.is_file())
}

fn built_in(path: &str) -> Option<(String, String)> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    let name = parts.join("/");
    let text = dagsel_patterns::file(&name)?;
    Some((format!("{BUILT_IN}{name}"), text.to_owned()))
}

/// The files that were read and are not built in, each once.
pub fn files_on_disk(sources: &Sources) -> BTreeSet<&str> {
    let names = sources.files().map(|file| sources.name(file));
    names.filter(|name| !name.starts_with('<')).collect()
}
