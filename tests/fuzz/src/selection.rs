//! What must hold of selected code: the verifiers accept it, and it refines its input.

use std::fmt;
use std::iter::zip;

use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_targets::{Compiled, Compiler, Error, Format};
use dagsel_verify::simulate::{self, Launch, Outcome};
use dagsel_verify::value::Lane;

use crate::freedom::{moved, poisoned};
use crate::launches::launches;

/// How many steps a rewritten function may take for one of its input's.
const GROWTH: u64 = 2000;

/// What is wrong with selected code.
#[derive(Debug)]
pub enum Fault {
    /// The verifier of machine code, or that of vISA, rejects it.
    IllFormed(Error),
    /// It does what its input cannot.
    Changed { function: String, how: String },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::IllFormed(error) => error.fmt(f),
            Fault::Changed { function, how } => write!(f, "once `@{function}` is selected, {how}"),
        }
    }
}

/// Selects, prints and runs each function that `compiler` does not refuse. Gives the number of
/// bytes and lanes that had only one right value.
pub fn select(compiler: &Compiler, module: &Module) -> Result<usize, Fault> {
    let scratch = &mut Scratch::default();
    let poisoned = poisoned(module, compiler.processor().flushes_denormals);
    let inputs = [module, &poisoned, &moved(&poisoned)];
    let (mut functions, mut compared) = (Vec::new(), 0);
    for (index, function) in module.functions.iter().enumerate() {
        let Some(compiled) = unless_refused(compiler.compile(module, function, scratch))? else {
            continue;
        };
        for launch in launches(function) {
            let required = required(inputs, index, &launch);
            let count = compare(compiler, module, &compiled, &launch, required);
            compared += count.map_err(|how| changed(function, how))?;
        }
        functions.push(compiled);
    }
    for format in [Format::Listing, Format::Dot, Format::Mir, Format::Visa] {
        unless_refused(compiler.emit(format, module, &functions))?;
    }
    let json = compiler.emit(Format::Json, module, &functions).unwrap();
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
    Ok(compared)
}

fn changed(function: &Function, how: String) -> Fault {
    let function = function.signature.name.clone();
    Fault::Changed { function, how }
}

/// Any error but a verifier's says that the target cannot take this input, which is no fault.
fn unless_refused<T>(result: Result<T, Error>) -> Result<Option<T>, Fault> {
    match result {
        Err(error) if error.message.contains("` is ill-formed: ") => Err(Fault::IllFormed(error)),
        result => Ok(result.ok()),
    }
}

/// The part of an outcome that a lane or a byte belongs to, and its position there.
type Place = (&'static str, usize, usize);

fn observations(outcome: &Outcome) -> Vec<(Place, Lane)> {
    let mut all = Vec::new();
    for (index, result) in outcome.results.iter().enumerate() {
        all.extend(zip(0.., result.lanes()).map(|(at, it)| (("result", index, at), it)));
    }
    for (index, buffer) in outcome.buffers.iter().enumerate() {
        let bytes = buffer.iter().flat_map(|it| &it.bytes);
        all.extend(zip(0.., bytes).map(|(at, it)| (("argument", index, at), it.map(u128::from))));
    }
    all
}

/// What each right translation leaves behind. `None` if it may do anything, or may show an address.
fn required(
    [input, poisoned, moved]: [&Module; 3],
    function: usize,
    launch: &Launch,
) -> Option<Vec<(Place, Lane)>> {
    let run = |module: &Module, launch| {
        let outcome = simulate::run(module, &module.functions[function], launch);
        outcome.ok().as_ref().map(observations)
    };
    let longer = &longer(launch);
    let (values, settled) = (run(input, launch)?, run(poisoned, longer)?);
    // The values come from the input itself, which no code of the passes has touched.
    let required = zip(values, &settled).map(|((place, value), it)| (place, it.1.and(value)));
    (run(moved, longer)? == settled).then(|| required.collect())
}

fn compare(
    compiler: &Compiler,
    module: &Module,
    compiled: &Compiled,
    launch: &Launch,
    required: Option<Vec<(Place, Lane)>>,
) -> Result<usize, String> {
    let run = |launch| simulate::run_selected(module, compiler.selected(compiled), launch);
    let Some(required) = required else {
        // Even so, the simulator must not panic.
        _ = run(launch);
        return Ok(0);
    };
    let found = match run(&longer(launch)) {
        Ok(outcome) => observations(&outcome),
        Err(error) if error.is_unmodelled => return Ok(0),
        Err(error) => return Err(format!("it fails: {error}")),
    };
    if found.len() != required.len() {
        return Err("its results have other types".into());
    }
    for (((part, index, at), required), (_, found)) in zip(&required, found) {
        if let Some(required) = required.filter(|&it| found != Some(it)) {
            let found = found.map_or("poison".into(), |it| format!("{it:#x}"));
            return Err(format!(
                "{part} {index} has {found} at {at}, not {required:#x}"
            ));
        }
    }
    Ok(required.iter().filter(|it| it.1.is_some()).count())
}

fn longer(launch: &Launch) -> Launch {
    Launch {
        step_limit: launch.step_limit * GROWTH,
        ..launch.clone()
    }
}
