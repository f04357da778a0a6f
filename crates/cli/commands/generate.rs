//! `dagsel gen`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_matcher_gen::{files_on_disk, rust};

use crate::patterns::PatternFile;
use crate::{Result, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// A Rust module if it ends in `.rs`, and else a binary table [default: Rust, to standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also write a Makefile rule that lists the files that OUT depends on
    #[arg(short, long, value_name = "DEPFILE", requires = "output")]
    depfile: Option<PathBuf>,
    /// Leave OUT untouched if it would not change
    #[arg(long, requires = "output")]
    write_if_changed: bool,
    /// Leave out names and semantics, which only printers and the simulator need
    #[arg(long)]
    strip: bool,
    /// Only compile, without the checks of `dagsel check` and without testing the rules
    #[arg(long)]
    no_check: bool,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let (set, checked) = match options.no_check {
        true => (options.patterns.rules(sources)?, None),
        false => (options.patterns.checked(sources)).map(|it| (it.rules, Some(it.table)))?,
    };
    let table = match checked {
        _ if options.strip => encode(&set, Details::Strip)?,
        Some(table) => table,
        None => encode(&set, Details::Keep)?,
    };
    let Some(path) = options.output.as_deref() else {
        return output::print(rust::module(&set, &table));
    };
    let bytes = match path.extension() {
        Some(extension) if extension == "rs" => rust::module(&set, &table).into_bytes(),
        _ if path == "-" && std::io::stdout().is_terminal() => {
            return Err("a binary table is not written to a terminal".into());
        }
        _ => table,
    };
    if !options.write_if_changed || std::fs::read(path).ok().as_ref() != Some(&bytes) {
        output::write(Some(path), bytes)?;
    }
    match &options.depfile {
        Some(depfile) => output::write_file(depfile, make_rule(path, sources)),
        None => Ok(()),
    }
}

fn make_rule(target: &Path, sources: &Sources) -> String {
    let files = Vec::from_iter(files_on_disk(sources).into_iter().map(escape_for_make));
    let target = escape_for_make(&target.to_string_lossy()).replace('%', "\\%");
    format!("{target}: {}\n", files.join(" "))
}

fn escape_for_make(name: &str) -> String {
    let mut escaped = String::new();
    for c in name.chars() {
        match c {
            '$' => escaped += "$$",
            // Make looks for these characters before it expands variables, and a backslash does not
            // escape them.
            '=' => escaped += "$(if ,,=)",
            ';' => escaped += "$(if ,,\\;)",
            ' ' | '\t' | '#' | ':' | '|' | '*' | '?' | '[' => {
                let backslashes = escaped.len() - escaped.trim_end_matches('\\').len();
                escaped.extend(std::iter::repeat_n('\\', backslashes + 1).chain([c]));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
