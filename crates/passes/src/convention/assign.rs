//! Applies the actions of a `CallingConv` to a list of values.

use dagsel_runtime::description::{CcAction, CcCondition, CcRule, RegisterId};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::layout::{Location, Passing, Place};

use crate::settings::Settings;

/// An argument or a result.
#[derive(Clone, Copy, Debug)]
pub struct Passed {
    pub ty: Type,
    /// `zext` or `sext`.
    pub extension: Option<Op>,
    /// Whether it is one of the arguments that `...` stands for.
    pub is_variadic: bool,
}

/// A value, or some of its bits, on the way through the actions.
#[derive(Clone, Copy)]
struct Piece {
    value: usize,
    passed: Passed,
    first_bit: u32,
    ty: Type,
    starts_split: bool,
}

struct Assignment<'a> {
    settings: &'a Settings,
    taken: Vec<RegisterId>,
    passing: Passing,
}

/// Where each value goes, or the position of one that has no place and the reason.
pub fn assign(
    settings: &Settings,
    rules: &[CcRule],
    values: impl IntoIterator<Item = Passed>,
) -> Result<Passing, (usize, String)> {
    let mut assignment = Assignment {
        settings,
        taken: Vec::new(),
        passing: Passing::default(),
    };
    for (value, passed) in values.into_iter().enumerate() {
        assignment.passing.types.push(passed.ty);
        let piece = Piece {
            value,
            passed,
            first_bit: 0,
            ty: rounded(passed.ty),
            starts_split: false,
        };
        assignment.place(rules, piece).map_err(|why| (value, why))?;
    }
    Ok(assignment.passing)
}

/// An integer of an odd width travels as the next usual one.
fn rounded(ty: Type) -> Type {
    let is_odd = ty.is_scalar_int() && ty != Type::I1;
    (Type::int(ty.width().next_power_of_two().max(8)).filter(|_| is_odd)).unwrap_or(ty)
}

impl Assignment<'_> {
    fn place(&mut self, rules: &[CcRule], mut piece: Piece) -> Result<(), String> {
        for (index, rule) in rules.iter().enumerate() {
            let holds = |condition: &CcCondition| match condition {
                CcCondition::Type(types) => types.contains(&piece.ty),
                CcCondition::Split => piece.starts_split,
                CcCondition::Variadic(wanted) => *wanted == piece.passed.is_variadic,
            };
            if !rule.conditions.iter().all(holds) {
                continue;
            }
            let (ty, bits) = (piece.ty, piece.ty.size_in_bits());
            match &rule.action {
                CcAction::Promote(to) if ty.is_scalar_int() && bits <= to.width() => piece.ty = *to,
                CcAction::BitConvert(to) if bits == to.size_in_bits() => piece.ty = *to,
                CcAction::Split(to) if bits > 0 => {
                    let mut starts = (0..bits).step_by(to.size_in_bits() as usize);
                    return starts.try_for_each(|start| {
                        let part = Piece {
                            first_bit: piece.first_bit + start,
                            ty: *to,
                            starts_split: start == 0 && bits > to.size_in_bits(),
                            ..piece
                        };
                        self.place(&rules[index + 1..], part)
                    });
                }
                CcAction::Promote(to) | CcAction::BitConvert(to) | CcAction::Split(to) => {
                    return Err(format!("the calling convention cannot make {to} of {ty}"));
                }
                CcAction::Register { registers, shadows } => {
                    let description = &self.settings.description;
                    let is_free = |it: &RegisterId| {
                        !self
                            .taken
                            .iter()
                            .any(|taken| description.overlap(*taken, *it))
                    };
                    let Some(free) = registers.iter().position(is_free) else {
                        continue;
                    };
                    let register = &description[registers[free]];
                    if !self.settings.is_legal(ty) || bits > register.ty.size_in_bits() {
                        let name = &register.name;
                        return Err(format!(
                            "the calling convention puts {ty} in {name}, which cannot hold it"
                        ));
                    }
                    self.taken.push(registers[free]);
                    self.taken.extend(shadows.get(free));
                    self.add(piece, Place::Register(registers[free]));
                    return Ok(());
                }
                CcAction::Stack { size, .. } if ty.size_in_bytes() > *size || bits == 0 => {
                    return Err(format!(
                        "the calling convention gives {ty} only {size} bytes of the stack"
                    ));
                }
                CcAction::Stack {
                    size,
                    align,
                    shadows,
                } => {
                    let offset = self.passing.stack_size.checked_next_multiple_of(*align);
                    let end = offset
                        .and_then(|it| it.checked_add(*size))
                        .filter(|it| *it < 1 << 30);
                    let end = end.ok_or("the arguments take more than 1 GiB of the stack")?;
                    self.passing.stack_size = end;
                    self.taken.extend(shadows);
                    self.add(piece, Place::Stack(end - size));
                    return Ok(());
                }
            }
        }
        Err(format!(
            "the calling convention has no place left for {}",
            piece.passed.ty
        ))
    }

    fn add(&mut self, piece: Piece, place: Place) {
        self.passing.locations.push(Location {
            value: piece.value,
            first_bit: piece.first_bit,
            ty: piece.ty,
            extension: piece.passed.extension.unwrap_or(Op::ANYEXT),
            place,
        });
    }
}
