//! The functions of an input file that a command works on.

use std::cell::RefCell;
use std::collections::HashSet;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_passes::Cause;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_targets::{Compiler, Error};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::progress::Progress;
use crate::{Result, input};

/// With fewer nodes than this, starting a thread and filling its caches takes as long as the work.
const NODES_PER_THREAD: usize = 750;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A module, and which of its functions to select.
pub struct Functions<'a> {
    pub module: Module,
    wanted: Vec<usize>,
    file: FileId,
    sources: &'a Sources,
}

impl<'a> Functions<'a> {
    /// Reads a module. If `names` is empty, all of the target's entry points are selected.
    pub fn read(
        file: FileId,
        sources: &'a Sources,
        compiler: &Compiler,
        names: &[String],
    ) -> Result<Functions<'a>> {
        let declared = &compiler.description.operations;
        let reading = input::read_module(file, sources, declared, Some(compiler))?;
        let is_named = |name: &String| names.is_empty() || names.contains(name);
        let refused = reading
            .refused
            .into_iter()
            .filter(|refusal| is_named(&refusal.name));
        let mut errors = dagsel_llvm_reader::distinct_errors(refused);
        let module = reading.module;
        if errors.is_empty() {
            let missing = names.iter().filter(|name| module.function(name).is_none());
            errors.extend(
                missing.map(|name| Diagnostic::error(format!("there is no function `{name}`"))),
            );
        }
        if !errors.is_empty() {
            return Err(errors.into());
        }
        let is_wanted = match names.is_empty() {
            true => compiler.entry_points(&module).collect(),
            false => compiler.needed_for(&module, names),
        };
        let wanted = (0..is_wanted.len()).filter(|it| is_wanted[*it]).collect();
        Ok(Functions {
            module,
            wanted,
            file,
            sources,
        })
    }

    /// Processes each function, in parallel if the module is large enough. On failure, returns the
    /// errors of all functions.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(&Function, &mut Scratch) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>> {
        self.each_noting(work, |error, _| error)
    }

    /// Like [`Functions::each`], with a step that adds to a "cannot select" error.
    pub fn each_noting<T: Send>(
        &self,
        work: impl Fn(&Function, &mut Scratch) -> Result<T, Error> + Sync,
        add_notes: impl Fn(Diagnostic, &Function) -> Diagnostic,
    ) -> Result<Vec<T>> {
        let functions = &self.module.functions;
        let wanted = Vec::from_iter(self.wanted.iter().map(|index| &functions[*index]));
        let nodes: usize = wanted.iter().map(|it| it.node_count()).sum();
        let progress = Progress::new(nodes);
        let work = |it| {
            let outcome = SCRATCH.with_borrow_mut(|scratch| work(it, scratch));
            let outcome = progress.count(it, outcome);
            outcome.map_err(|error| (error, it))
        };
        let outcomes: Vec<_> = if nodes < 2 * NODES_PER_THREAD || wanted.len() == 1 {
            wanted.into_iter().map(work).collect()
        } else {
            // This thread works too. The call fails only if another step has started the pool.
            let _ = ThreadPoolBuilder::new().use_current_thread().build_global();
            let least = wanted.len() * NODES_PER_THREAD / nodes;
            wanted
                .into_par_iter()
                .with_min_len(least)
                .map(work)
                .collect()
        };
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(result) => results.push(result),
                Err(error) => errors.push(error),
            }
        }
        errors.dedup_by(|a, b| a.0 == b.0);
        let mut told = HashSet::new();
        errors.retain(|(it, _)| {
            it.cause != Some(Cause::UnknownCallee) || told.insert(it.message.clone())
        });
        let diagnose =
            |(error, function): (Error, _)| match error.cause == Some(Cause::Unselectable) {
                true => add_notes(self.diagnose(error), function),
                false => self.diagnose(error),
            };
        match errors.is_empty() {
            true => Ok(results),
            false => Err(Vec::from_iter(errors.into_iter().map(diagnose)).into()),
        }
    }

    pub fn text(&self) -> &'a str {
        self.sources.text(self.file)
    }

    pub fn diagnose(&self, error: Error) -> Diagnostic {
        input::diagnose(error, self.file, self.sources)
    }
}
