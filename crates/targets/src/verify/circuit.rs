//! An instruction's guard as a straight list of gates. Nearly every instruction has a guard, and
//! nearly every guard only combines and compares bits.

use dagsel_runtime::description::Semantics;
use dagsel_runtime::ir::{Flags, Op};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::TermKind;

/// The value of each term.
type Wires = [u64; 256];

/// Runs circuits. The lanes of a vector give runs of instructions with the same immediates, for
/// which it keeps its last answer.
pub struct Bench<'a> {
    wires: Wires,
    last: Option<(&'a Circuit, bool)>,
}

impl<'a> Bench<'a> {
    pub fn new() -> Bench<'a> {
        Bench {
            wires: [0; _],
            last: None,
        }
    }

    /// `fields` has all that the circuit reads.
    #[inline]
    pub fn holds(&mut self, circuit: &'a Circuit, fields: &[Operand]) -> bool {
        let (mut set_bits, mut changed_bits) = (0, 0);
        for &(wire, field) in &circuit.fields {
            let bits = Operand::as_number(&fields[field]);
            changed_bits |= bits ^ std::mem::replace(&mut self.wires[usize::from(wire)], bits);
            set_bits |= bits;
        }
        let holds = match self.last {
            _ if set_bits == 0 => circuit.holds_for_zeros,
            Some((last, holds)) if changed_bits == 0 && std::ptr::eq(last, circuit) => holds,
            _ => circuit.run(&mut self.wires),
        };
        self.last = Some((circuit, holds));
        holds
    }
}

/// Operations that never give poison.
#[derive(Clone, Copy, Debug)]
enum GateKind {
    And,
    Or,
    Xor,
    Equal,
    Unequal,
    Below,
    NotBelow,
}

#[derive(Clone, Copy, Debug)]
struct Gate {
    kind: GateKind,
    inputs: [u8; 2],
    output: u8,
    mask: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Circuit {
    constants: Vec<(u8, u64)>,
    fields: Vec<(u8, usize)>,
    gates: Vec<Gate>,
    result: u8,
    /// The answer where all fields that it reads are zero, as they are for plain registers.
    holds_for_zeros: bool,
}

impl Circuit {
    /// `None` if the guard needs more than gates.
    pub fn new(guard: &Semantics) -> Option<Circuit> {
        let mut circuit = Circuit {
            result: guard.results.first()?.0.try_into().ok()?,
            ..Circuit::default()
        };
        for (id, term) in guard.terms.iter() {
            let output = id.0.try_into().ok()?;
            match (term.kind, &term.operands[..]) {
                (TermKind::Constant(bits), []) => {
                    circuit.constants.push((output, bits.try_into().ok()?));
                }
                (TermKind::Variable(field), []) => {
                    circuit.fields.push((output, field as usize));
                }
                // A flag such as `disjoint` can make the result poison.
                (TermKind::Operation(op, qualifiers), &[a, b])
                    if qualifiers.flags == Flags::NONE && guard.terms[a].ty.is_int() =>
                {
                    let (kind, inputs) = match op {
                        Op::AND => (GateKind::And, [a, b]),
                        Op::OR => (GateKind::Or, [a, b]),
                        Op::XOR => (GateKind::Xor, [a, b]),
                        Op::SETEQ => (GateKind::Equal, [a, b]),
                        Op::SETNE => (GateKind::Unequal, [a, b]),
                        Op::SETULT => (GateKind::Below, [a, b]),
                        Op::SETUGT => (GateKind::Below, [b, a]),
                        Op::SETUGE => (GateKind::NotBelow, [a, b]),
                        Op::SETULE => (GateKind::NotBelow, [b, a]),
                        _ => return None,
                    };
                    circuit.gates.push(Gate {
                        kind,
                        inputs: inputs.map(|input| input.0 as u8),
                        output,
                        mask: term.ty.mask().try_into().ok()?,
                    });
                }
                _ => return None,
            }
        }
        circuit.holds_for_zeros = circuit.run(&mut [0; _]);
        Some(circuit)
    }

    pub fn reads_only_below(&self, field_count: usize) -> bool {
        self.fields.iter().all(|(_, field)| *field < field_count)
    }

    fn run(&self, wires: &mut Wires) -> bool {
        for &(wire, bits) in &self.constants {
            wires[usize::from(wire)] = bits;
        }
        for gate in &self.gates {
            let [a, b] = gate.inputs.map(|wire| wires[usize::from(wire)]);
            wires[usize::from(gate.output)] = match gate.kind {
                GateKind::And => a & b & gate.mask,
                GateKind::Or => (a | b) & gate.mask,
                GateKind::Xor => (a ^ b) & gate.mask,
                GateKind::Equal => (a == b).into(),
                GateKind::Unequal => (a != b).into(),
                GateKind::Below => (a < b).into(),
                GateKind::NotBelow => (a >= b).into(),
            };
        }
        wires[usize::from(self.result)] == 1
    }
}

#[cfg(test)]
mod tests {
    use dagsel_runtime::description::InstructionId;
    use dagsel_runtime::ir::{GlobalId, Type};
    use dagsel_runtime::term::{Qualifiers, Term, Terms};

    use super::*;

    #[test]
    fn circuits_agree_with_the_evaluator_on_the_shipped_guards() {
        let values = [0, 0, 0, 1, 2, 8, 36, 0x3f80_0000].map(Operand::Immediate);
        let values = [&values[..], &[Operand::Global(GlobalId(1))]].concat();
        let (mut rng, mut answers) = (fastrand::Rng::with_seed(0), [0, 0]);
        for description in crate::shipped_tables().map(|table| table.description().unwrap()) {
            for (id, instruction) in description.instructions.iter().enumerate() {
                let count = description.fields(InstructionId::new(id)).count();
                let guard = instruction.guard.as_ref();
                let Some((guard, circuit)) = guard.and_then(|it| Some((it, Circuit::new(it)?)))
                else {
                    continue;
                };
                let mut bench = Bench::new();
                for _ in 0..100 {
                    let fields =
                        Vec::from_iter((0..count).map(|_| values[rng.usize(..values.len())]));
                    let expected =
                        guard.evaluate(&Vec::from_iter(fields.iter().map(Operand::as_number)));
                    let holds = bench.holds(&circuit, &fields);
                    assert_eq!(Some(holds.into()), expected.map(|it| it.0), "{fields:?}");
                    assert_eq!(bench.holds(&circuit, &fields), holds);
                    answers[usize::from(holds)] += 1;
                }
            }
        }
        assert!(answers.iter().all(|count| *count > 100), "{answers:?}");
    }

    #[test]
    fn a_flagged_term_is_left_to_the_evaluator() {
        let circuit = |flags| {
            let mut terms = Terms::default();
            let mut push = |kind, operands| {
                terms.push(Term {
                    kind,
                    ty: Type::I1,
                    operands,
                })
            };
            let inputs = [0, 1].map(|it| push(TermKind::Variable(it), vec![]));
            let qualifiers = Qualifiers {
                flags,
                ..Qualifiers::default()
            };
            let results = vec![push(TermKind::Operation(Op::OR, qualifiers), inputs.into())];
            Circuit::new(&Semantics {
                terms,
                results,
                effects: vec![],
            })
        };
        assert!(circuit(Flags::NONE).is_some());
        assert!(circuit(Flags::DISJOINT).is_none());
    }
}
