//! Lists the defs that derive from a class: `derived CLASS FILE [INCLUDE_DIRECTORY]...`.

use std::error::Error;
use std::process::ExitCode;

use dagsel_diagnostics::{Sources, decode};
use dagsel_tablegen::{DirectoryLoader, evaluate};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, class, path, directories @ ..] = &arguments[..] else {
        return Err("usage: derived CLASS FILE [INCLUDE_DIRECTORY]...".into());
    };
    let mut loader = DirectoryLoader::new(directories.iter().map(Into::into).collect());
    let mut sources = Sources::default();
    let root = sources.add(path, decode(std::fs::read(path)?)?);
    match evaluate(&mut sources, root, &mut loader, &[]) {
        Ok(records) => {
            for def in records.derived_from(class) {
                println!("{}", def.name());
            }
            Ok(ExitCode::SUCCESS)
        }
        Err(errors) => {
            for error in errors {
                eprintln!("{}", error.render(&sources));
            }
            Ok(ExitCode::FAILURE)
        }
    }
}
