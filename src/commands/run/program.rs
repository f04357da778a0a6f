//! The functions of an input file, ready to be launched.

use dagsel_diagnostics::{Diagnostic, FileId, Sources, nearest};
use dagsel_llvm_reader::Reading;
use dagsel_runtime::ir::Function;
use dagsel_verify::simulate::{self, Launch, Outcome};

use crate::{Result, input};

pub struct Program<'a> {
    sources: &'a Sources,
    file: FileId,
    reading: Reading,
}

/// Why a launch has no outcome.
pub enum Error {
    /// The kernel did not get past a stage: "read" or "select".
    Refused(&'static str, Diagnostic),
    Simulated(simulate::Error),
}

impl<'a> Program<'a> {
    pub fn read(file: FileId, sources: &'a Sources, cpu: &str) -> Result<Program<'a>> {
        if cpu != "generic" {
            return Err(format!("unknown processor `{cpu}`").into());
        }
        Ok(Program {
            sources,
            file,
            reading: input::read_module(file, sources, &[], Default::default())?,
        })
    }

    pub fn run(&mut self, kernel: &str, launch: &Launch) -> Result<Outcome, Error> {
        let function = self.function(kernel)?;
        simulate::run(&self.reading.module, function, launch).map_err(Error::Simulated)
    }

    fn function(&self, name: &str) -> Result<&Function, Error> {
        let Reading { module, refused } = &self.reading;
        if let Some(refusal) = refused.iter().find(|refusal| refusal.name == name) {
            return Err(Error::Refused("read", refusal.diagnostic.clone()));
        }
        module.function(name).ok_or_else(|| {
            let file = self.sources.name(self.file);
            let names = module.functions.iter().map(|it| it.signature.name.as_str());
            let hint = nearest(name, names).map(|name| format!("; did you mean `{name}`?"));
            let hint = hint.unwrap_or_default();
            Error::Simulated(format!("{file} has no function `{name}`{hint}").into())
        })
    }

    /// The error with the source line that it is about.
    pub fn diagnose(&self, error: Error) -> Diagnostic {
        let simulate::Error { message, place } = match error {
            Error::Refused(_, diagnostic) => return diagnostic,
            Error::Simulated(error) => error,
        };
        let diagnostic = Diagnostic::error(message);
        match place {
            None => diagnostic,
            Some(place) if place.line == 0 => diagnostic.note(place.to_string()),
            Some(place) => {
                let line = self.sources.span_at(self.file, place.line, 1).range();
                let text = &self.sources.text(self.file)[line];
                let indent = text.chars().take_while(|it| it.is_whitespace()).count();
                let span = self
                    .sources
                    .span_at(self.file, place.line, indent as u32 + 1);
                diagnostic.label(span, simulate::Place { line: 0, ..place }.to_string())
            }
        }
    }

    /// The error on one line.
    pub fn summarize(&self, error: Error) -> String {
        match error {
            Error::Simulated(error) => error.to_string(),
            Error::Refused(stage, diagnostic) => {
                let line = diagnostic
                    .span()
                    .map(|span| self.sources.line_column(span).0);
                let place = line.map(|line| format!(" (line {line})"));
                let (message, place) = (diagnostic.message(), place.unwrap_or_default());
                format!("cannot {stage} the kernel: {message}{place}")
            }
        }
    }
}
