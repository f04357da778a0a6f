//! Prints the selection DAGs of LLVM IR files: `cargo run --example ll2dag -- FILE.ll...`

use std::error::Error;
use std::process::ExitCode;

use dagsel_diagnostics::{Sources, decode};
use dagsel_llvm_reader::{Options, read_each};
use dagsel_runtime::text;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        let mut sources = Sources::default();
        let file = sources.add(&path, decode(std::fs::read(&path)?)?);
        let errors = match read_each(&sources, file, Options::default()) {
            Ok(reading) => {
                print!("{}", text::print(&reading.module, &[]));
                reading
                    .refused
                    .into_iter()
                    .map(|it| it.diagnostic)
                    .collect()
            }
            Err(errors) => errors,
        };
        for error in errors {
            eprintln!("{}", error.render(&sources));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
