//! `dagsel select`.

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_passes::Error;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::{Compiler, Format};
use rayon::prelude::*;

use crate::cover::CoverOption;
use crate::processor::TableOptions;
use crate::progress::Progress;
use crate::simd::SimdOption;
use crate::{Result, input, misses, output};

/// Fewer nodes are done about as soon as threads have started.
const PARALLEL_NODES: usize = 500;

#[derive(clap::Args)]
pub struct Options {
    /// A `.ll` or `.dag` file; `-` is standard input
    file: PathBuf,
    /// The processor to select for; `dagsel cpus` lists them
    #[arg(long)]
    cpu: String,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    simd: SimdOption,
    #[command(flatten)]
    cover: CoverOption,
    /// Select only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Emit {
    /// Instructions by name, one a line
    #[default]
    Listing,
    /// Instructions with all their operands and rules
    Json,
    /// The graph for Graphviz, with a cluster for each tile
    Dot,
    /// Each function's sum of instruction costs
    Cost,
    /// LLVM's machine IR, which `llc` finishes (R600 only)
    Mir,
    /// The input of Intel's finalizer (Gen8 and later)
    Visa,
    /// The graph that selection is given
    Dag,
}

impl Emit {
    /// Absent if nothing is selected.
    fn format(self) -> Option<Format> {
        Some(match self {
            Emit::Listing => Format::Listing,
            Emit::Json => Format::Json,
            Emit::Dot => Format::Dot,
            Emit::Cost => Format::Cost,
            Emit::Mir => Format::Mir,
            Emit::Visa => Format::Visa,
            Emit::Dag => return None,
        })
    }
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let tables = options.table.load(sources)?;
    let compiler = options.cover.apply(tables.compiler(&options.cpu)?);
    let format = options.emit.format();
    if let Some(format) = format {
        compiler.supports(format).map_err(|error| error.message)?;
    }
    let file = input::read_text(&options.file, sources)?;
    let mut input = Input::read(file, sources, &compiler, &options.functions)?;
    (options.simd).apply(&mut input.module, Some(&compiler), file, sources)?;
    let (module, description) = (&input.module, &compiler.description);

    let Some(format) = format else {
        let functions =
            input.each(|function, scratch| compiler.legalize(module, function, scratch))?;
        let module = Module {
            functions,
            ..input.module
        };
        return output::write(
            options.output.as_deref(),
            text::print(&module, &description.operations),
        );
    };
    let compiled = input.each_noting(
        |function, scratch| compiler.compile(module, function, scratch),
        |error, function| misses::add_to(error, (&tables, &compiler), module, function),
    )?;
    let text = compiler.emit(format, module, &compiled);
    let text = text.map_err(|error| input.diagnose(error))?;
    output::write(options.output.as_deref(), text)
}

/// A module, and which of its functions to select.
pub struct Input<'a> {
    pub module: Module,
    wanted: Vec<usize>,
    file: FileId,
    sources: &'a Sources,
}

impl<'a> Input<'a> {
    /// With no `names`, every function is wanted that the target can call or launch.
    pub fn read(
        file: FileId,
        sources: &'a Sources,
        compiler: &Compiler,
        names: &[String],
    ) -> Result<Input<'a>> {
        let mut options = dagsel_llvm_reader::Options::default();
        options.pointer_width = compiler.pointer_width().unwrap_or(options.pointer_width);
        let reading = input::read_module(file, sources, &compiler.description.operations, options)?;
        let is_named = |name: &String| names.is_empty() || names.contains(name);
        let refused = reading
            .refused
            .into_iter()
            .filter(|refusal| is_named(&refusal.name));
        let mut errors: Vec<_> = refused.map(|refusal| refusal.diagnostic).collect();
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
        let entry_points = compiler.target.entry_points(&module);
        let wanted = (module.functions.iter().zip(entry_points).enumerate())
            .filter(|(_, (it, is_entry))| {
                if names.is_empty() {
                    *is_entry
                } else {
                    is_named(&it.signature.name)
                }
            })
            .map(|(index, _)| index)
            .collect();
        Ok(Input {
            module,
            wanted,
            file,
            sources,
        })
    }

    /// Does each function, in parallel if that pays. Fails with every function's error.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(&Function, &mut Scratch) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>> {
        self.each_noting(work, |error, _| error)
    }

    /// Like [`Input::each`], with a step that adds to the error of a function.
    fn each_noting<T: Send>(
        &self,
        work: impl Fn(&Function, &mut Scratch) -> Result<T, Error> + Sync,
        add_notes: impl Fn(Diagnostic, &Function) -> Diagnostic,
    ) -> Result<Vec<T>> {
        let functions = &self.module.functions;
        let wanted = Vec::from_iter(self.wanted.iter().map(|index| &functions[*index]));
        let nodes: usize = wanted.iter().map(|it| it.node_count()).sum();
        let progress = Progress::new(nodes);
        let work = |scratch: &mut Scratch, it| {
            let outcome = progress.count(it, work(it, scratch));
            outcome.map_err(|error| (error, it))
        };
        let outcomes: Vec<_> = if nodes < PARALLEL_NODES {
            let scratch = &mut Scratch::default();
            wanted.into_iter().map(|it| work(scratch, it)).collect()
        } else {
            (wanted.into_par_iter().map_init(Scratch::default, work)).collect()
        };
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(result) => results.push(result),
                Err(error) => errors.push(error),
            }
        }
        errors.dedup_by(|a, b| a.0 == b.0);
        let diagnose = |(error, function)| add_notes(self.diagnose(error), function);
        match errors.is_empty() {
            true => Ok(results),
            false => Err(Vec::from_iter(errors.into_iter().map(diagnose)).into()),
        }
    }

    pub fn diagnose(&self, error: Error) -> Diagnostic {
        input::diagnose(error, self.file, self.sources)
    }
}
