//! The functions of an input file, each selected when a launch first needs it.

use std::collections::{HashMap, HashSet};

use dagsel_diagnostics::{Diagnostic, FileId, Sources, nearest};
use dagsel_llvm_reader::Reading;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::Function;
use dagsel_runtime::select::Scratch;
use dagsel_targets::{Compiled, Compiler};
use dagsel_verify::batch::Failed;
use dagsel_verify::simulate::{self, Launch, Outcome};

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
    Unreadable(Diagnostic),
    /// With the name of the function, which may be one that the kernel calls.
    Unselectable(String, Box<Diagnostic>),
    Simulated(simulate::Error),
}

impl<'a> Program<'a> {
    pub fn read(
        file: FileId,
        sources: &'a mut Sources,
        (tables, compiler): (&Tables, Option<&'a Compiler<'a>>),
        description: &'a Description,
        simd: SimdOption,
    ) -> Result<Program<'a>> {
        // Unselected code is read as selection would read it.
        let processors = description.processors.iter().filter(|_| compiler.is_none());
        let mut given = processors.filter_map(|it| tables.compiler(&it.name).ok());
        let linker = given.find(Compiler::has_calls);
        let (declared, reader) = (&description.operations, compiler.or(linker.as_ref()));
        let mut reading = input::read_module(file, sources, declared, reader)?;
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
        self.function(kernel)?;
        let (mut names, mut next) = (vec![kernel], 0);
        let mut seen = HashSet::from([kernel]);
        while let Some(&name) = names.get(next) {
            if !self.compiled.contains_key(name) {
                let compiled = self.compile(compiler, self.function(name)?);
                self.compiled.insert(name.to_owned(), compiled);
            }
            let compiled = self.compiled[name].as_ref().map_err(Clone::clone)?;
            let callees = simulate::callees(module, &compiled.layout).into_iter();
            names.extend((callees.map(|it| &*it.signature.name)).filter(|it| seen.insert(it)));
            next += 1;
        }
        let compiled = names.iter().flat_map(|name| &self.compiled[*name]);
        let selected = Vec::from_iter(compiled.map(|it| compiler.selected(it)));
        simulate::run_with_callees(module, selected[0], &selected[1..], launch)
            .map_err(Error::Simulated)
    }

    fn function(&self, name: &str) -> Result<&Function, Error> {
        let Reading { module, refused } = &self.reading;
        if let Some(refusal) = refused.iter().find(|refusal| refusal.name == name) {
            return Err(Error::Unreadable(refusal.diagnostic.clone()));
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
            let name = function.signature.name.clone();
            Error::Unselectable(
                name,
                Box::new(input::diagnose(error, self.file, self.sources)),
            )
        })
    }

    /// The error with the source line that it is about.
    pub fn diagnose(&self, error: Error, tables: &Tables) -> Diagnostic {
        let simulate::Error {
            message,
            place,
            is_unmodelled,
            ..
        } = match error {
            Error::Unselectable(name, error)
                if let (Some(compiler), Ok(function)) = (self.compiler, self.function(&name)) =>
            {
                return misses::add_to(*error, (tables, compiler), &self.reading.module, function);
            }
            Error::Unreadable(error) => return error,
            Error::Unselectable(_, error) => return *error,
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
        let (stage, diagnostic) = match error {
            Error::Simulated(error) => return error.to_string().into(),
            Error::Unreadable(diagnostic) => ("read", diagnostic),
            Error::Unselectable(_, diagnostic) => ("select", *diagnostic),
        };
        let line = diagnostic.span().map(|it| self.sources.line_column(it).0);
        let place = line.map(|line| format!(" (line {line})"));
        let (message, place) = (diagnostic.message(), place.unwrap_or_default());
        let cause = diagnostic.tags().find(|it| it.0 == "cause");
        Failed {
            error: format!("cannot {stage} the kernel: {message}{place}"),
            cause: cause.map(|it| it.1.to_owned()),
        }
    }
}
