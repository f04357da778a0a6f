//! One call from a pattern file to a table, for build scripts and other tools.

use std::fmt;
use std::path::{Path, PathBuf};

use dagsel_diagnostics::{Diagnostic, Sources, decode};

use crate::rules::RuleSet;
use crate::table::{Details, encode};
use crate::{Options, files_on_disk, read, rust};

/// A compiled pattern file.
#[derive(Clone, Debug)]
pub struct Generated {
    pub rules: RuleSet,
    pub table: Vec<u8>,
    /// Rendered with their source lines.
    pub warnings: Vec<String>,
}

/// Why a pattern file does not compile, rendered with its source lines.
#[derive(Clone)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// This is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// Compiles the pattern file at `path`.
pub fn generate(path: impl AsRef<Path>, options: &Options) -> Result<Generated, Error> {
    generate_from(&mut Sources::default(), path.as_ref(), options)
}

/// For a `build.rs`: compiles `NAME.td` into `NAME.rs` in `OUT_DIR`, and has Cargo run the script
/// again when any file that it includes changes.
///
/// ```no_run
/// fn main() -> Result<(), dagsel_matcher_gen::build::Error> {
///     dagsel_matcher_gen::build::build("rules.td", &Default::default())
/// }
/// ```
#[allow(clippy::needless_doctest_main)]
pub fn build(path: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
    let (path, mut sources) = (path.as_ref(), Sources::default());
    let generated = generate_from(&mut sources, path, options);
    for file in files_on_disk(&sources) {
        println!("cargo::rerun-if-changed={file}");
    }
    let generated = generated?;
    for line in generated
        .warnings
        .iter()
        .flat_map(|warning| warning.lines())
    {
        println!("cargo::warning={line}");
    }
    let folder = std::env::var_os("OUT_DIR").ok_or(Error(
        "OUT_DIR is not set; call this from a build script".into(),
    ))?;
    let out = PathBuf::from(folder).join(path.with_extension("rs").file_name().unwrap_or_default());
    let written = std::fs::write(&out, rust::module(&generated.rules, &generated.table));
    written.map_err(|error| Error(format!("cannot write {}: {error}", out.display())))
}

fn generate_from(
    sources: &mut Sources,
    path: &Path,
    options: &Options,
) -> Result<Generated, Error> {
    let cannot_read =
        |error: &dyn fmt::Display| Error(format!("cannot read {}: {error}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| cannot_read(&error))?;
    let text = decode(bytes).map_err(|error| cannot_read(&error))?;
    let root = sources.add(path.display().to_string(), text);
    let compiled =
        read(sources, root, options).and_then(|rules| Ok((encode(&rules, Details::Keep)?, rules)));
    let render = |all: &[Diagnostic]| all.iter().map(|it| it.render(sources)).collect::<Vec<_>>();
    let (table, rules) = compiled.map_err(|errors| Error(render(&errors).join("\n")))?;
    Ok(Generated {
        warnings: render(&rules.warnings),
        rules,
        table,
    })
}
