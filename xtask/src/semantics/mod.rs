//! What an instruction's `Semantics` allow, for the suites that hold them against an outside judge.

pub mod values;

use std::fmt;

use dagsel_runtime::description::{Description, Semantics};
use dagsel_runtime::eval::float_to_f64;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::Qualifiers;
use dagsel_verify::evaluate::{Environment, Evaluator, Fault};
use dagsel_verify::value::Value;

/// The first result, with each approximate operation as far off as it may be in either direction.
pub struct Allowed {
    least: Value,
    greatest: Value,
}

impl Allowed {
    /// `lane` is the answer to `lane_id`.
    pub fn new(
        description: &Description,
        semantics: Option<&Semantics>,
        operands: &[Value],
        lane: u32,
    ) -> Result<Allowed, Fault> {
        let evaluator = Evaluator::new(description);
        let extreme = |error| {
            let environment = &mut Erring { error, lane };
            let results = evaluator.semantics("the instruction", semantics, operands, environment);
            Ok(results?.swap_remove(0))
        };
        Ok(Allowed {
            least: extreme(i128::MIN)?,
            greatest: extreme(i128::MAX)?,
        })
    }

    pub fn has_poison(&self) -> bool {
        self.least.has_poison() || self.greatest.has_poison()
    }

    /// Poison allows any value, and a NaN allows any NaN.
    pub fn contains(&self, found: &Value) -> bool {
        let ty = found.ty().element();
        let is_allowed = |lane| match [&self.least, found, &self.greatest].map(|it| it.lane(lane)) {
            [Some(least), Some(found), Some(greatest)] if ty.is_float() => {
                let [low, number, high] = [least, found, greatest].map(|it| float_to_f64(ty, it));
                match (least == greatest, low.is_nan()) {
                    (true, true) => number.is_nan(),
                    (true, false) => found == least,
                    (false, is_unbounded) => is_unbounded || (low..=high).contains(&number),
                }
            }
            [exact, found, _] => exact.is_none() || exact == found,
        };
        (0..found.ty().lanes()).all(is_allowed)
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.least == self.greatest {
            true => write!(f, "{}", self.least),
            false => write!(f, "{} to {}", self.least, self.greatest),
        }
    }
}

struct Erring {
    error: i128,
    lane: u32,
}

impl Environment for Erring {
    fn error(&mut self, _: &dyn Fn() -> [u128; 2]) -> i128 {
        self.error
    }

    fn perform(&mut self, op: Op, _: Qualifiers, ty: Type, _: &[Value]) -> Result<Value, Fault> {
        match op {
            Op::LANE_ID => Ok(Value::new(ty, self.lane.into())),
            _ => Err(Fault::Unmodelled(format!("`{op:?}` has no meaning here"))),
        }
    }
}
