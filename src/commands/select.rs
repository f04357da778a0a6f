//! `dagsel select`.

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_passes::Error;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::print::{self, Names};
use dagsel_targets::{Compiled, Compiler, Target, intel, r600};
use rayon::prelude::*;

use crate::processor::TableOptions;
use crate::simd::SimdOption;
use crate::{Result, input, output};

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
    /// Select only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "OUT")]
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
    /// LLVM's machine IR, which `llc` finishes (R600 only)
    Mir,
    /// The input of Intel's finalizer (Gen8 and later)
    Visa,
    /// The graph that selection is given
    Dag,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let tables = options.table.load(sources)?;
    let compiler = tables.compiler(&options.cpu)?;
    if options.emit == Emit::Mir && compiler.target != Target::R600 {
        return Err(format!("the target `{}` has no MIR", compiler.description.target).into());
    }
    if options.emit == Emit::Visa {
        let lack = match compiler.target {
            Target::Intel => intel::lacks_visa(compiler.processor()),
            _ => Some(format!(
                "the target `{}` has no vISA",
                compiler.description.target
            )),
        };
        lack.map_or(Ok(()), Err)?;
    }
    let file = input::read_text(&options.file, sources)?;
    let mut input = Input::read(file, sources, &compiler, &options.functions)?;
    (options.simd).apply(&mut input.module, Some(&compiler), file, sources)?;
    let (module, description) = (&input.module, &compiler.description);

    if options.emit == Emit::Dag {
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
    }
    let compiled = input.each(|function, scratch| compiler.compile(module, function, scratch))?;
    let functions: Vec<_> = compiled.iter().map(Compiled::as_selected).collect();
    let names = Names {
        description,
        module,
    };
    let text = match options.emit {
        Emit::Listing | Emit::Dag => print::listing(names, &functions),
        Emit::Json => format!("{}\n", print::json(names, &compiler.selector, &functions)),
        Emit::Visa => intel::visa(description, compiler.processor(), module, &functions)
            .map_err(|error| input.diagnose(error))?,
        Emit::Dot => print::dot(names, &functions),
        Emit::Mir => {
            r600::mir(description, module, &functions).map_err(|error| input.diagnose(error))?
        }
    };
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

    /// Does each function, in parallel. Fails with every function's error.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(&Function, &mut Scratch) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>> {
        let functions = &self.module.functions;
        let outcomes = (self.wanted.par_iter()).map_init(Scratch::default, |scratch, index| {
            work(&functions[*index], scratch)
        });
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for outcome in outcomes.collect::<Vec<_>>() {
            match outcome {
                Ok(result) => results.push(result),
                Err(error) => errors.push(error),
            }
        }
        errors.dedup();
        match errors.is_empty() {
            true => Ok(results),
            false => {
                Err(Vec::from_iter(errors.into_iter().map(|error| self.diagnose(error))).into())
            }
        }
    }

    pub fn diagnose(&self, error: Error) -> Diagnostic {
        input::diagnose(error, self.file, self.sources)
    }
}
