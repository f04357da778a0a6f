//! Simulates a small function before and after rewriting and selection, and compares the results.

use std::iter::zip;

use dagsel_runtime::description::Description;
use dagsel_runtime::eval::{float_from_f64, float_to_f64};
use dagsel_runtime::ir::{Flags, Function, Module, Op, Type};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::Selected;
use dagsel_runtime::select::Selector;
use fastrand::Rng;

use crate::random::interesting_bits;
use crate::simulate::{self, Argument, Error, Grid, Launch, Outcome};
use crate::trace::Trace;
use crate::value::{Value, is_within_ulps};

/// Arguments are drawn until `COMPARED` sets have given a defined result, or `DRAWN` sets in all.
const COMPARED: usize = 12;
const DRAWN: usize = 200;

/// How far apart floats may be if the function allows approximation. The prover checks the exact
/// bound; this only catches a wrong formula.
const TOLERANCE: f64 = 1.0 / 128.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    Differs(String),
    NotRun(Obstacle),
}

/// Why a function never had a result to compare with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub reason: String,
    /// Whether the function has an operation without semantics.
    pub is_unmodelled: bool,
}

/// `trace` comes from the one function of `module`.
pub(super) fn run(
    description: &Description,
    selector: &Selector,
    module: &Module,
    trace: &Trace,
) -> Agreement {
    let before = &module.functions[0];
    let is_loose = is_loose(before);
    let ulps = before
        .node_list()
        .iter()
        .filter_map(|it| it.op.permitted_ulps())
        .sum();
    let (mut random, mut compared) = (Rng::with_seed(0), 0);
    let mut obstacle = Obstacle {
        reason: "its result is always poison".to_owned(),
        is_unmodelled: false,
    };
    for draw in 0..DRAWN {
        let types = before.signature.parts().map(|(_, part)| part.ty);
        let values = types.map(|ty| argument(&mut random, ty, is_loose, draw >= 2 * COMPARED));
        let values: Vec<_> = values.collect();
        let launch = launch(&values);
        // Bits that differ between these two runs are not specified.
        let expected = [0, u128::MAX].map(|unspecified_bits| {
            let launch = Launch {
                unspecified_bits,
                ..launch.clone()
            };
            simulate::run_with_operations(module, before, description, &launch)
        });
        let expected = match expected {
            [Ok(low), Ok(high)] => Expected {
                low,
                high,
                is_loose,
                ulps,
            },
            [Err(error), _] | [_, Err(error)] => {
                (obstacle.reason, obstacle.is_unmodelled) = (error.message, error.is_unmodelled);
                match error.is_unmodelled {
                    true => break,
                    false => continue,
                }
            }
        };
        for (stage, actual) in after(description, selector, module, trace, &launch) {
            let difference = match actual {
                Ok(actual) => expected.difference(&actual),
                Err(error) if error.is_unmodelled => {
                    let reason = error.message;
                    return Agreement::NotRun(Obstacle {
                        reason,
                        is_unmodelled: true,
                    });
                }
                Err(error) => Some(error.message),
            };
            if let Some(difference) = difference {
                return Agreement::Differs(format!("once {stage}, on {values:?}: {difference}"));
            }
        }
        // Poison may become any value, so such a run shows only that the code does not fault.
        let results = &expected.low.results;
        compared += usize::from(results.is_empty() || !results.iter().all(Value::has_poison));
        if compared == COMPARED {
            break;
        }
    }
    match compared {
        0 => Agreement::NotRun(obstacle),
        _ => Agreement::Agrees,
    }
}

/// Runs each stage that the trace has.
fn after(
    description: &Description,
    selector: &Selector,
    module: &Module,
    trace: &Trace,
    launch: &Launch,
) -> Vec<(&'static str, Result<Outcome, Error>)> {
    let (function, mut outcomes) = (&trace.function, Vec::new());
    if !trace.rewrites.is_empty() {
        let outcome = simulate::run_with_operations(module, function, description, launch);
        outcomes.push(("rewritten", outcome));
    }
    if let Ok(code) = &trace.code {
        let selected = Selected {
            description,
            processor: selector.processor(),
            function,
            code,
            layout: &Layout::default(),
        };
        outcomes.push(("selected", simulate::run_selected(module, selected, launch)));
    }
    outcomes
}

/// Whether a function has several correct results, apart from the payloads of NaNs.
fn is_loose(function: &Function) -> bool {
    const OPEN: [Op; 3] = [Op::FMULADD, Op::FMINNUM, Op::FMAXNUM];
    const INTEGER_FLAGS: [Flags; 5] = [
        Flags::NSW,
        Flags::NUW,
        Flags::EXACT,
        Flags::DISJOINT,
        Flags::NNEG,
    ];
    let strict = INTEGER_FLAGS.iter().fold(0, |all, it| all | it.0);
    let mut nodes = function.nodes().map(|id| &function[id]);
    nodes.any(|node| node.flags.0 & !strict != 0 || OPEN.contains(&node.op))
}

/// Draws an argument. `is_picky` is set after many draws gave no defined result, which suggests
/// that the function needs aligned addresses or small shift amounts.
fn argument(random: &mut Rng, ty: Type, is_loose: bool, is_picky: bool) -> Value {
    Value::from_fn(ty, |_| {
        let bits = match (ty.is_float(), random.u8(..4)) {
            (true, _) if is_loose => {
                let size = f64::from(random.u8(1..100)) / 32.0;
                float_from_f64(ty.element(), if random.bool() { size } else { -size })
            }
            (false, 0) if is_picky => random.u128(..3),
            (false, 1..) if is_picky => 64 * random.u128(..4096),
            _ => interesting_bits(random, ty),
        };
        Some(bits & ty.element().mask())
    })
}

fn launch(values: &[Value]) -> Launch {
    let argument = |value: &Value| Argument::Value(value.bytes().flatten().collect());
    Launch {
        grid: Grid::new(&[1; 3], &[1; 3], &[3, 5, 7]).expect("one work-item is a grid"),
        has_open_memory: true,
        keeps_denormals: true,
        ..Launch::new(values.iter().map(argument).collect())
    }
}

/// The outcomes with all unspecified bits clear, and with all set.
struct Expected {
    low: Outcome,
    high: Outcome,
    is_loose: bool,
    /// The error that its transcendental functions may have.
    ulps: u32,
}

impl Expected {
    fn difference(&self, actual: &Outcome) -> Option<String> {
        let expected = zip(&self.low.results, &self.high.results);
        for (index, (low, high)) in expected.enumerate() {
            let Some(found) = actual.results.get(index) else {
                return Some(format!("result {index} is missing"));
            };
            if !self.allows(low, high, found) {
                return Some(format!("result {index} is {found}, not {low}"));
            }
        }
        let mut places = self.low.changes.keys().chain(actual.changes.keys());
        let (space, address) = places.find(|place| {
            let [low, high, found] =
                [&self.low, &self.high, actual].map(|it| it.changes.get(place));
            low == high && low != Some(&None) && low != found
        })?;
        Some(format!("the byte at {space} address {address:#x} differs"))
    }

    fn allows(&self, low: &Value, high: &Value, found: &Value) -> bool {
        let ty = low.ty().element();
        zip(zip(low.lanes(), high.lanes()), found.lanes()).all(|lanes| match lanes {
            ((Some(low), Some(high)), Some(found)) => {
                (found ^ low) & !(low ^ high) == 0
                    || (ty.is_float() && self.is_near(ty, low, found))
            }
            ((Some(_), Some(_)), None) => false,
            _ => true,
        })
    }

    fn is_near(&self, ty: Type, expected: u128, found: u128) -> bool {
        let is_within = is_within_ulps(ty, expected, found, self.ulps);
        let [expected, found] = [expected, found].map(|bits| float_to_f64(ty, bits));
        is_within
            || (self.is_loose && (expected - found).abs() <= TOLERANCE * expected.abs().max(1.0))
    }
}
