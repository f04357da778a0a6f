//! `dagsel run`: simulates one launch, or a batch of them.

mod program;

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_verify::batch::{self, Case, Reply};
use dagsel_verify::simulate::{Argument, Grid, Launch};

use self::program::Program;
use crate::cover::CoverOption;
use crate::job::Job;
use crate::{Result, input, output};

#[derive(clap::Args)]
#[command(mut_arg("cpu", |it| it.help("The processor to select for; `generic` runs the input unselected")))]
pub struct Options {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    cover: CoverOption,
    /// The function to run
    #[arg(long, value_name = "K", required_unless_present = "batch")]
    kernel: Option<String>,
    /// The number of work-items [default: one work-group]
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', action = clap::ArgAction::Set)]
    global: Vec<u32>,
    /// The size of a work-group [default: the most that divides the grid, up to 256 work-items]
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', action = clap::ArgAction::Set)]
    local: Vec<u32>,
    /// The global offset
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', action = clap::ArgAction::Set)]
    offset: Vec<u32>,
    /// An argument: `u32:7`, a vector `f32:1,2`, a buffer `f32[]:1,2,3`, a zeroed one `u8[64]`, `null`
    #[arg(long = "arg", value_name = "A")]
    arguments: Vec<Argument>,
    /// The size of the local memory that the kernel declares without one
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_local: u32,
    /// Keep `f32` denormals even on a processor that flushes them
    #[arg(long)]
    keep_denormals: bool,
    /// Give each approximate operation a random error within its bound [default: no error]
    #[arg(long, value_name = "SEED")]
    error_seed: Option<u64>,
    /// Run each launch of a JSON array of {kernel, global, local, offset, dynamic_local, args}
    #[arg(long, value_name = "CASES.json", conflicts_with_all = ["kernel", "global", "local", "offset", "arguments"])]
    batch: Option<PathBuf>,
    /// How many instructions one work-group may run
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_STEP_LIMIT)]
    step_limit: u64,
    /// With `--cpu generic`, follow poison: fail where it is used, and list the results that hold it
    #[arg(long)]
    track_poison: bool,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let job = &options.job;
    let file = input::read_text(&job.file, sources)?;
    let cases = match &options.batch {
        Some(path) => Some(read_batch(input::read_text(path, sources)?, sources)?),
        None => None,
    };
    let tables = job.table.load(sources)?;
    let compiler = match job.cpu.as_str() {
        "generic" => None,
        cpu => Some(options.cover.apply(tables.compiler(cpu)?)),
    };
    let description = match &compiler {
        Some(compiler) => &compiler.description,
        None => &tables.given_description()?,
    };
    let mut program = Program::read(
        file,
        sources,
        (&tables, compiler.as_ref()),
        description,
        job.simd,
    )?;
    let launch = Launch {
        grid: Grid::new(&options.global, &options.local, &options.offset)?,
        step_limit: options.step_limit,
        track_poison: options.track_poison,
        dynamic_local: options.dynamic_local,
        keeps_denormals: options.keep_denormals,
        error_seed: options.error_seed,
        ..Launch::new(options.arguments)
    };
    let json = if let Some(cases) = cases {
        batch::run(&cases, &launch, |kernel, launch| {
            (program.run(kernel, launch)).map_err(|error| program.summarize(error))
        })
    } else {
        let kernel = options.kernel.unwrap_or_default();
        let outcome = program.run(&kernel, &launch);
        drop(launch);
        Reply::finished(&outcome.map_err(|error| program.diagnose(error, &tables))?).to_string()
    };
    output::print(json + "\n")
}

fn read_batch(file: FileId, sources: &Sources) -> Result<Vec<Case>, Diagnostic> {
    serde_json::from_str(sources.text(file)).map_err(|error| {
        let place = sources.span_at(file, error.line() as u32, error.column() as u32);
        Diagnostic::error(format!("cannot read the batch: {error}")).label(place, "")
    })
}
