//! `dagsel select`.

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_runtime::ir::Module;
use dagsel_runtime::text;
use dagsel_targets::Format;

use crate::cover::CoverOption;
use crate::job::Job;
use crate::{Result, misses, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    cover: CoverOption,
    /// Select only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Print in this `Syntax` of the pattern file
    #[arg(long, value_name = "NAME", conflicts_with = "emit")]
    syntax: Option<String>,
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
    /// Assembly text over virtual registers
    Asm,
    /// LLVM's machine IR, which `llc` finishes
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
            Emit::Asm => Format::Asm,
            Emit::Mir => Format::Mir,
            Emit::Visa => Format::Visa,
            Emit::Dag => return None,
        })
    }
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let job = &options.job;
    let tables = job.table.load(sources)?;
    let compiler = options.cover.apply(tables.compiler(&job.cpu)?);
    let format = options.emit.format();
    if let Some(format) = format {
        (compiler.supports(format))
            .map_err(|error| Diagnostic::error(error.message).tag("cause", "bad-output"))?;
    }
    let input = job.functions(&compiler, &options.functions, sources)?;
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
    let text = match &options.syntax {
        Some(name) => compiler.emit_syntax(name, module, &compiled),
        None => compiler.emit(format, module, &compiled),
    };
    let text = text.map_err(|error| input.diagnose(error))?;
    // The process is about to exit, which frees these much faster than their destructors would.
    std::mem::forget((compiled, input, compiler));
    output::write(options.output.as_deref(), text)
}
