//! One draw of an instruction's operands, with the result that the pseudocode gives for it.

use anyhow::{Context, Result, bail, ensure};
use dagsel_runtime::description::{Description, Field, Instruction, Semantics};
use dagsel_runtime::ir::Type;
use dagsel_verify::value::Value;
use fastrand::Rng;

use crate::pseudocode::{self, Manual, State, Statement};
use crate::semantics::{Allowed, values};

/// The pseudocode that an instruction is held against.
pub struct Reference<'a> {
    pub manual: &'a Manual,
    /// Moves operands that are not in `S0` to `S2`.
    pub preamble: Vec<Statement>,
    pub code: &'a [Statement],
    /// Conditions under which `code` is known to be wrong.
    pub gaps: Vec<Vec<Statement>>,
}

pub struct Trial {
    operands: Vec<Value>,
    lane: u32,
    result: Value,
    /// The first gap that it lies in.
    pub gap: Option<usize>,
}

impl Reference<'_> {
    pub fn trial(
        &self,
        description: &Description,
        instruction: &Instruction,
        lanes: u32,
        rng: &mut Rng,
    ) -> Result<Trial> {
        let [output] = &instruction.outputs[..] else {
            bail!("only an instruction with one result can be compared");
        };
        let constraints = &instruction.constraints;
        let (operands, lane) = (draw(&instruction.inputs, rng), rng.u32(..lanes));
        let (named, implicit) = operands.split_at(operands.len() - constraints.implicit_inputs);

        let mut state = State::new(self.manual);
        state.set("laneId", pseudocode::Value::unsigned(32, lane.into()));
        for (name, value) in State::SOURCES.into_iter().zip(named) {
            state.set(name, in_register(value, lane, rng));
        }
        if let [condition] = implicit {
            state.set("SCC", pseudocode::Value::truth(condition.bits() == Some(1)));
        }
        state.run(&self.preamble)?;
        let condition = state.get("SCC");
        state.run(self.code)?;
        ensure!(
            state.get("SCC") == condition
                || constraints
                    .defs
                    .iter()
                    .any(|it| description[*it].name == "SCC"),
            "the pseudocode writes SCC, which `Defs` lacks"
        );

        let (register, lowest) = match output.ty {
            _ if constraints.implicit_outputs > 0 => ("SCC", 0),
            Type::I1 => ("D0", lane),
            _ => ("D0", 0),
        };
        let result = state
            .get(register)
            .context("the pseudocode writes no result")?;
        let bytes = (result.bits >> lowest).to_le_bytes();
        let mut gap = None;
        for (number, condition) in self.gaps.iter().enumerate() {
            gap = gap.or(state.evaluate(condition)?.holds()?.then_some(number));
        }
        Ok(Trial {
            operands,
            lane,
            result: Value::from_bytes(output.ty, |at| bytes.get(at).copied()),
            gap,
        })
    }
}

/// The values of the inputs. Those of operand forms are drawn whole, so no modifier takes part.
fn draw(inputs: &[Field], rng: &mut Rng) -> Vec<Value> {
    let mut operands: Vec<Value> = Vec::new();
    for &Field { ref name, ty, .. } in inputs {
        let earlier = operands.last().filter(|it| it.ty() == ty);
        operands.push(match (rng.u8(..8), earlier) {
            _ if name == "clamp" => Value::new(ty, 0),
            // Comparisons need equal operands, and zeros of both signs.
            (0, Some(earlier)) => earlier.clone(),
            (1, Some(earlier)) if ty.is_float() => {
                Value::from_fn(ty, |lane| Some(earlier.lane(lane)? ^ 1 << (ty.width() - 1)))
            }
            // Each byte may be a number of its own: a selector, a factor or the bound of a bit field.
            (2, _) if ty == Type::I32 => Value::new(ty, (rng.u32(..) & 0x0f0f_0f0f).into()),
            (3, _) if ty == Type::I32 => Value::from_fn(ty, |_| {
                (0..4).try_fold(0, |word, _| {
                    Some(word << 8 | values::draw(Type::I8, rng).bits()?)
                })
            }),
            _ => values::draw(ty, rng),
        });
    }
    operands
}

/// A register that holds `value`, and random bits elsewhere. An `i1` is the lane's bit of a mask.
fn in_register(value: &Value, lane: u32, rng: &mut Rng) -> pseudocode::Value {
    let width = value.ty().size_in_bits().min(64);
    let bytes = value.bytes().take(8).flatten().enumerate();
    let bits = bytes.fold(0, |bits, (at, byte)| bits | u128::from(byte) << (8 * at));
    let lowest = if value.ty() == Type::I1 { lane } else { 0 };
    pseudocode::Value::unsigned(64, rng.u128(..))
        .with_part(lowest, pseudocode::Value::unsigned(width, bits))
}

impl Trial {
    /// The hardware gives no poison, so `semantics` must not either.
    pub fn judge(&self, description: &Description, semantics: &Semantics) -> Result<()> {
        let Trial {
            operands,
            lane,
            result,
            ..
        } = self;
        let allowed = Allowed::new(description, Some(semantics), operands, *lane)?;
        ensure!(
            !allowed.has_poison() && allowed.contains(result),
            "{operands:?} in lane {lane} gives {result}, not {allowed}"
        );
        Ok(())
    }
}
