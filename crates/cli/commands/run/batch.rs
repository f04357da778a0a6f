//! Many launches of one file. A launch that fails does not stop the others.

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_verify::simulate::{Argument, Grid, Launch, Outcome};
use serde::Deserialize;

use super::program::Program;
use super::reply::{Failed, Reply};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    kernel: String,
    #[serde(default)]
    global: Vec<u32>,
    local: Option<Vec<u32>>,
    offset: Option<Vec<u32>>,
    dynamic_local: Option<u32>,
    #[serde(default)]
    args: Vec<String>,
}

pub fn read(file: FileId, sources: &Sources) -> Result<Vec<Case>, Diagnostic> {
    serde_json::from_str(sources.text(file)).map_err(|error| {
        let place = sources.span_at(file, error.line() as u32, error.column() as u32);
        Diagnostic::error(format!("cannot read the batch: {error}")).label(place, "")
    })
}

/// Returns a JSON array with one line for each case's reply. Each case runs with the limits of
/// `settings`.
pub fn run(cases: &[Case], program: &mut Program<'_>, settings: &Launch) -> String {
    let reply = |case: &Case| match case.run(program, settings) {
        Ok(outcome) => Reply::finished(&outcome).to_string(),
        Err(failed) => Reply::Failed(failed).to_string(),
    };
    let replies: Vec<_> = cases.iter().map(reply).collect();
    format!("[{}]", replies.join(",\n "))
}

impl Case {
    fn run(&self, program: &mut Program<'_>, settings: &Launch) -> Result<Outcome, Failed> {
        let [local, offset] =
            [&self.local, &self.offset].map(|list| list.as_deref().unwrap_or(&[]));
        let arguments = self.args.iter().enumerate().map(|(index, text)| {
            (text.parse::<Argument>()).map_err(|error| format!("argument {index}: {error}"))
        });
        let launch = Launch {
            grid: Grid::new(&self.global, local, offset)?,
            arguments: arguments.collect::<Result<_, _>>()?,
            dynamic_local: self.dynamic_local.unwrap_or(settings.dynamic_local),
            ..*settings
        };
        let outcome = program.run(&self.kernel, &launch);
        outcome.map_err(|error| program.summarize(error))
    }
}
