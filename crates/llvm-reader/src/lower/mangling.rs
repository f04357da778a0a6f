//! The names of OpenCL's built-in functions, as the Itanium ABI mangles them.

use dagsel_runtime::ir::Type;

use crate::ast::Operation;
use crate::layout::Layouts;

/// What a parameter is, holds or points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
}

/// One parameter of a mangled name.
#[derive(Clone, Copy, Default)]
struct Parameter {
    /// Absent for a named type, and for one that repeats an earlier type.
    number: Option<(Number, Type)>,
    is_pointer: bool,
}

/// Splits `_Z4sqrtf` into `sqrt` and `f`.
pub fn split(symbol: &str) -> Option<(&str, &str)> {
    counted_name(symbol.strip_prefix("_Z")?)
}

fn counted_name(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

pub fn first_number(mut parameters: &str) -> Option<Number> {
    Some(next_parameter(&mut parameters)?.number?.0)
}

fn next_parameter(text: &mut &str) -> Option<Parameter> {
    let (mut parameter, mut lanes) = (Parameter::default(), 1);
    loop {
        let (letter, rest) = text.split_at_checked(if text.starts_with('D') { 2 } else { 1 })?;
        let (number, element) = match letter {
            "P" | "V" | "K" => {
                parameter.is_pointer |= letter == "P";
                *text = rest;
                continue;
            }
            "U" => {
                *text = counted_name(rest)?.1;
                continue;
            }
            "Dv" => {
                let (count, rest) = rest.split_once('_')?;
                (lanes, *text) = (count.parse().ok()?, rest);
                continue;
            }
            "a" | "c" => (Number::Signed, Type::I8),
            "s" => (Number::Signed, Type::I16),
            "i" => (Number::Signed, Type::I32),
            "l" => (Number::Signed, Type::I64),
            "h" => (Number::Unsigned, Type::I8),
            "t" => (Number::Unsigned, Type::I16),
            "j" => (Number::Unsigned, Type::I32),
            "m" => (Number::Unsigned, Type::I64),
            "Dh" => (Number::Float, Type::F16),
            "f" => (Number::Float, Type::F32),
            "d" => (Number::Float, Type::F64),
            _ => {
                let repeated = rest.split_once('_').filter(|_| letter == "S");
                *text = repeated.or_else(|| counted_name(text))?.1;
                return Some(parameter);
            }
        };
        *text = rest;
        parameter.number = element.with_lanes(lanes).map(|ty| (number, ty));
        return Some(parameter);
    }
}

/// Whether a call passes each number that `symbol` names as that type. The calling convention of a
/// CPU packs a small vector into an integer, and passes a large one by its address.
pub fn fits(symbol: &str, layouts: &Layouts, call: &Operation) -> bool {
    let Some((name, mut parameters)) = split(symbol) else {
        return true;
    };
    let value = |ty| layouts.of(ty, call.span).ok().and_then(|it| it.value);
    let mut operands = call.operands.iter();
    while let Some(parameter) = next_parameter(&mut parameters) {
        let operand = operands.next().map(|it| it.ty);
        let is_right = match (parameter.number, operand) {
            (_, None) => false,
            (None, _) => true,
            (Some((_, ty)), _) if name.starts_with("vload") && parameter.is_pointer => {
                value(call.ty).is_some_and(|it| it.is_vector() && it.element() == ty)
            }
            (_, Some(given)) if parameter.is_pointer => {
                layouts.types.address_space(given).is_some()
            }
            (Some((_, ty)), Some(given)) => {
                value(given) == Some(ty) && layouts.types.address_space(given).is_none()
            }
        };
        if !is_right {
            return false;
        }
    }
    operands.next().is_none()
}
