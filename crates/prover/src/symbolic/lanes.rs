//! Symbolic values: bits and poison for each lane.

use dagsel_runtime::ir::{Op, Type};

use crate::formula::{Assignment, FALSE, Formula, Node, TRUE, class};
use dagsel_model::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub bits: Node,
    pub is_poison: Node,
    /// The lane is a NaN from arithmetic, so any other NaN refines it.
    pub is_any_nan: Node,
    /// That NaN must be quiet.
    pub is_quiet: Node,
}

impl Lane {
    pub fn plain(bits: Node) -> Lane {
        Lane::new(bits, FALSE)
    }

    pub fn new(bits: Node, is_poison: Node) -> Lane {
        Lane {
            bits,
            is_poison,
            is_any_nan: FALSE,
            is_quiet: FALSE,
        }
    }

    #[must_use]
    pub fn poisoned_if(self, f: &Formula, condition: Node) -> Lane {
        let is_poison = f.or(self.is_poison, condition);
        Lane { is_poison, ..self }
    }

    pub fn select(f: &Formula, condition: Node, on_true: Lane, on_false: Lane) -> Lane {
        Lane {
            bits: f.select(condition, on_true.bits, on_false.bits),
            is_poison: f.select(condition, on_true.is_poison, on_false.is_poison),
            is_any_nan: f.select(condition, on_true.is_any_nan, on_false.is_any_nan),
            is_quiet: f.select(condition, on_true.is_quiet, on_false.is_quiet),
        }
    }

    /// Whether `other` is quiet, if this lane must be. A NaN from arithmetic counts as quiet.
    pub fn is_quiet_enough(self, f: &Formula, other: Lane) -> Node {
        if self.is_quiet == FALSE {
            return TRUE;
        }
        let signals = f.is_class(other.bits, class::SIGNALLING);
        f.implies(f.and(self.is_quiet, signals), other.is_any_nan)
    }

    /// Whether `other` refines this lane.
    pub fn is_refined_by(self, f: &Formula, other: Lane) -> Node {
        let (a, b) = (self.bits, other.bits);
        let is_cast = |it| f.operands_of::<1>(Op::BITCONVERT, it).is_some();
        let are_bits = self.is_any_nan == FALSE && is_cast(a) && is_cast(b);
        let is_same = if a == b {
            TRUE
        } else if f.ty(a).is_float() && !are_bits {
            // Comparing the values as floats saves the solver from reasoning about their bit
            // encoding.
            let signs = [a, b].map(|it| f.is_class(it, class::NEGATIVE));
            let is_same_number = f.and(f.binary(Op::SETOEQ, a, b), f.equal(signs[0], signs[1]));
            let is_same_nan = match self.is_any_nan {
                is_any if is_any == f.is_nan(a) => is_any,
                is_any => f.or(is_any, f.equal(a, b)),
            };
            let is_same_nan = f.and(is_same_nan, self.is_quiet_enough(f, other));
            f.or(is_same_number, f.and(f.is_nan(b), is_same_nan))
        } else {
            f.equal(a, b)
        };
        f.or(self.is_poison, f.and(f.not(other.is_poison), is_same))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    pub ty: Type,
    pub lanes: Vec<Lane>,
}

/// The type of the bits of one lane. A block or an opaque value is some number.
pub(crate) fn carrier(ty: Type) -> Type {
    if ty.width() == 0 {
        Type::I32
    } else {
        ty.element()
    }
}

impl Lanes {
    pub fn from_fn(ty: Type, lane: impl FnMut(u32) -> Lane) -> Lanes {
        let lanes = (0..ty.lanes()).map(lane).collect();
        Lanes { ty, lanes }
    }

    pub fn scalar(ty: Type, lane: Lane) -> Lanes {
        Lanes::from_fn(ty, |_| lane)
    }

    /// One lane. A scalar returns itself for every index.
    pub fn lane(&self, index: u32) -> Lane {
        self.lanes[index as usize % self.lanes.len()]
    }

    pub fn is_refined_by(&self, f: &Formula, other: &Lanes) -> Node {
        if self.ty != other.ty {
            return FALSE;
        }
        f.all((self.lanes.iter().zip(&other.lanes)).map(|(a, &b)| a.is_refined_by(f, b)))
    }

    pub fn concrete(&self, assignment: &Assignment) -> Value {
        Value::from_fn(self.ty, |index| {
            let lane = self.lane(index);
            (!assignment.holds(lane.is_poison)).then(|| assignment.value(lane.bits))
        })
    }
}

/// Concatenates equally wide pieces, the first lowest, and splits the result into `count` lanes of
/// type `element`. Bits past the end are zero.
pub(super) fn recut(f: &Formula, pieces: &[Lane], element: Type, count: u32) -> Vec<Lane> {
    let (piece_width, width) = (f.ty(pieces[0].bits).width(), element.width());
    let lane = |index: u32| {
        let mut lane = Lane::plain(f.constant(element.to_int(), 0));
        let mut filled = 0;
        while filled < width
            && let position = index * width + filled
            && let Some(piece) = pieces.get((position / piece_width) as usize)
        {
            let skipped = position % piece_width;
            let rest = f.resize(
                f.with(Op::SRL, f.bits(piece.bits), skipped.into()),
                element.to_int(),
            );
            lane.bits = f.or(lane.bits, f.with(Op::SHL, rest, filled.into()));
            lane = lane.poisoned_if(f, piece.is_poison);
            filled += piece_width - skipped;
        }
        Lane::new(f.resize(lane.bits, element), lane.is_poison)
    };
    (0..count).map(lane).collect()
}
