//! Prints the records of a file as JSON: `records FILE [INCLUDE_DIRECTORY]...`.

use std::process::ExitCode;

use dagsel_diagnostics::{Sources, decode};
use dagsel_tablegen::{DirectoryLoader, evaluate};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: records FILE [INCLUDE_DIRECTORY]...")?;
    let mut loader = DirectoryLoader::new(arguments.map(Into::into).collect());
    let mut sources = Sources::default();
    let root = sources.add(&path, decode(std::fs::read(&path)?)?);
    match evaluate(&mut sources, root, &mut loader, &[]) {
        Ok(records) => {
            serde_json::to_writer(std::io::BufWriter::new(std::io::stdout().lock()), &records)?
        }
        Err(errors) => {
            errors
                .iter()
                .for_each(|error| eprintln!("{}", error.render(&sources)));
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}
