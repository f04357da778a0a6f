//! `dagsel records`.

use dagsel_diagnostics::Sources;

use crate::patterns::PatternFile;
use crate::{Result, output};

pub fn run(file: PatternFile, sources: &mut Sources) -> Result<()> {
    let mut json = serde_json::to_vec(&file.records(sources)?).expect("every key is a string");
    json.push(b'\n');
    output::print(json)
}
