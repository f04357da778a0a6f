//! Arguments for a function that is known only by its signature.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Function, Parameter, ParameterKind, Type};
use dagsel_verify::simulate::{Argument, Launch};
use dagsel_verify::value::Value;
use fastrand::Rng;

const BUFFER_WORDS: usize = 64;
const LARGEST_VALUE: u32 = 1024;

type Bits = fn(&mut Rng, Type) -> u128;

/// Small numbers, which keep indices in bounds and loops short, and then any bits. One work-item
/// runs, since several could race.
pub fn launches(function: &Function) -> [Launch; 3] {
    let small: Bits = |random, ty| match ty.is_float() {
        true => float_from_f64(ty.element(), f64::from(random.i8(..)) / 8.0),
        false => random.u128(1..8),
    };
    let any: Bits = |random, _| random.u128(..);
    let random = &mut Rng::with_seed(0);
    [small, any, any].map(|bits| {
        let parameters = function.signature.parameters.iter();
        Launch {
            step_limit: 500,
            ..Launch::new(parameters.map(|it| argument(it, bits, random)).collect())
        }
    })
}

fn argument(parameter: &Parameter, bits: Bits, random: &mut Rng) -> Argument {
    if let ParameterKind::Pointer(_) = parameter.kind {
        return Argument::words(&[(); BUFFER_WORDS].map(|()| bits(random, Type::I32) as u32));
    }
    let mut bytes = vec![1; parameter.size.min(LARGEST_VALUE) as usize];
    for part in &parameter.parts {
        let value = Value::from_fn(part.ty, |_| Some(bits(random, part.ty)));
        let place = bytes.iter_mut().skip(part.offset as usize);
        place
            .zip(value.bytes().flatten())
            .for_each(|(old, new)| *old = new);
    }
    Argument::Value(bytes)
}
