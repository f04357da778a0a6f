//! The functions of an input file, each selected when it is first launched.

use std::collections::HashMap;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, nearest};
use dagsel_llvm_reader::Reading;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::Function;
use dagsel_runtime::select::Scratch;
use dagsel_targets::{Compiled, Compiler};
use dagsel_verify::simulate::{self, Launch, Outcome};

use super::reply::Failed;
use crate::processor::Tables;
use crate::simd::SimdOption;
use crate::{Result, input, misses, recipe};

pub struct Program<'a> {
    sources: &'a Sources,
    file: FileId,
    reading: Reading,
    /// Absent for the processor `generic`.
    compiler: Option<&'a Compiler<'a>>,
    /// Gives the semantics of declared operations.
    description: &'a Description,
    compiled: HashMap<String, Result<Compiled, Error>>,
}

/// Why a launch has no outcome.
#[derive(Clone)]
pub enum Error {
    /// The kernel did not get past a stage: "read" or "select".
    Refused(&'static str, Diagnostic),
    Simulated(simulate::Error),
}

impl<'a> Program<'a> {
    pub fn read(
        file: FileId,
        sources: &'a mut Sources,
        compiler: Option<&'a Compiler<'a>>,
        description: &'a Description,
        simd: SimdOption,
    ) -> Result<Program<'a>> {
        let mut reading = input::read_module(file, sources, &description.operations, compiler)?;
        simd.apply(&mut reading.module, compiler, file, sources)?;
        Ok(Program {
            reading,
            sources,
            file,
            compiler,
            description,
            compiled: HashMap::new(),
        })
    }

    pub fn run(&mut self, kernel: &str, launch: &Launch) -> Result<Outcome, Error> {
        let module = &self.reading.module;
        let Some(compiler) = self.compiler else {
            let function = self.function(kernel)?;
            return simulate::run_with_operations(module, function, self.description, launch)
                .map_err(Error::Simulated);
        };
        if !self.compiled.contains_key(kernel) {
            let compiled = self.compile(compiler, self.function(kernel)?);
            self.compiled.insert(kernel.to_owned(), compiled);
        }
        let compiled = self.compiled[kernel].as_ref().map_err(Clone::clone)?;
        let selected = compiler.selected(compiled);
        simulate::run_selected(module, selected, launch).map_err(Error::Simulated)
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

    fn compile(&self, compiler: &Compiler, function: &Function) -> Result<Compiled, Error> {
        let compiled = compiler.compile(&self.reading.module, function, &mut Scratch::default());
        compiled.map_err(|error| {
            Error::Refused("select", input::diagnose(error, self.file, self.sources))
        })
    }

    /// The error with the source line that it is about.
    pub fn diagnose(&self, error: Error, kernel: &str, tables: &Tables) -> Diagnostic {
        let simulate::Error {
            message,
            place,
            is_unmodelled,
            ..
        } = match error {
            Error::Refused("select", error)
                if let (Some(compiler), Ok(function)) = (self.compiler, self.function(kernel)) =>
            {
                return misses::add_to(error, (tables, compiler), &self.reading.module, function);
            }
            Error::Refused(_, diagnostic) => return diagnostic,
            Error::Simulated(error) => error,
        };
        let help =
            recipe::for_callee(&message, self.sources.text(self.file)).filter(|_| is_unmodelled);
        let diagnostic = help
            .into_iter()
            .fold(Diagnostic::error(message), Diagnostic::help);
        match place {
            None => diagnostic,
            Some(place) if place.line == 0 => diagnostic.note(place.to_string()),
            Some(place) => diagnostic.label(
                input::line_span(self.file, place.line, self.sources),
                simulate::Place { line: 0, ..place }.to_string(),
            ),
        }
    }

    /// The error on one line.
    pub fn summarize(&self, error: Error) -> Failed {
        match error {
            Error::Simulated(error) => error.to_string().into(),
            Error::Refused(stage, diagnostic) => {
                let line = diagnostic
                    .span()
                    .map(|span| self.sources.line_column(span).0);
                let place = line.map(|line| format!(" (line {line})"));
                let (message, place) = (diagnostic.message(), place.unwrap_or_default());
                let cause = diagnostic.tags().find(|it| it.0 == "cause");
                Failed {
                    error: format!("cannot {stage} the kernel: {message}{place}"),
                    cause: cause.map(|it| it.1.to_owned()),
                }
            }
        }
    }
}
