//! An instruction's guard as comparisons that branch to each other. Nearly every guard only
//! combines and compares bits, and most operands leave it at the first comparison.

use dagsel_runtime::description::Semantics;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::{TermId, TermKind, Terms};

/// A shared term is translated at each of its uses, so the work needs a limit.
const MOST_VISITS: usize = 512;

#[derive(Debug)]
pub struct Flowchart {
    tests: Vec<Test>,
    start: Next,
    /// It reads only the fields below this one.
    pub field_count: usize,
}

#[derive(Clone, Copy, Debug)]
enum Next {
    Answer(bool),
    /// Always an earlier test.
    Test(u32),
}

/// Whether `left` equals `right`, or else whether it is below it.
#[derive(Debug)]
struct Test {
    left: Number,
    right: Number,
    is_equality: bool,
    yes: Next,
    no: Next,
}

#[derive(Debug)]
enum Number {
    Constant(u64),
    Field(usize),
    Bitwise(Box<Bitwise>),
}

#[derive(Debug)]
struct Bitwise {
    apply: fn(u64, u64) -> u64,
    inputs: [Number; 2],
    mask: u64,
}

impl Flowchart {
    /// `None` if the guard needs more than that, or can be poison.
    pub fn new(guard: &Semantics) -> Option<Flowchart> {
        let mut builder = Builder {
            terms: &guard.terms,
            tests: Vec::new(),
            field_count: 0,
            visits_left: MOST_VISITS,
        };
        let result = *guard.results.first()?;
        Some(Flowchart {
            start: builder.branch(result, Next::Answer(true), Next::Answer(false))?,
            tests: builder.tests,
            field_count: builder.field_count,
        })
    }

    pub fn holds(&self, fields: &[Operand]) -> bool {
        let mut next = self.start;
        loop {
            let test = match next {
                Next::Answer(holds) => return holds,
                Next::Test(index) => &self.tests[index as usize],
            };
            let (left, right) = (test.left.value(fields), test.right.value(fields));
            let holds = if test.is_equality {
                left == right
            } else {
                left < right
            };
            next = if holds { test.yes } else { test.no };
        }
    }
}

impl Number {
    #[inline]
    fn value(&self, fields: &[Operand]) -> u64 {
        match self {
            Number::Constant(bits) => *bits,
            Number::Field(field) => fields[*field].as_number(),
            Number::Bitwise(bitwise) => bitwise.value(fields),
        }
    }
}

impl Bitwise {
    #[inline(never)]
    fn value(&self, fields: &[Operand]) -> u64 {
        let [a, b] = &self.inputs;
        (self.apply)(a.value(fields), b.value(fields)) & self.mask
    }
}

struct Builder<'a> {
    terms: &'a Terms,
    tests: Vec<Test>,
    field_count: usize,
    visits_left: usize,
}

impl Builder<'_> {
    /// Adds tests that go on to `yes` if a condition holds and else to `no`, and returns the first.
    fn branch(&mut self, condition: TermId, yes: Next, no: Next) -> Option<Next> {
        let (op, a, b) =
            (self.binary(condition)).filter(|_| self.terms[condition].ty == Type::I1)?;
        let (is_equality, left, right, yes, no) = match op {
            Op::AND => return self.branch(b, yes, no).and_then(|b| self.branch(a, b, no)),
            Op::OR => return self.branch(b, yes, no).and_then(|b| self.branch(a, yes, b)),
            Op::XOR if self.terms[b].kind == TermKind::Constant(1) => {
                return self.branch(a, no, yes);
            }
            Op::SETEQ => (true, a, b, yes, no),
            Op::SETNE => (true, a, b, no, yes),
            Op::SETULT => (false, a, b, yes, no),
            Op::SETUGE => (false, a, b, no, yes),
            Op::SETUGT => (false, b, a, yes, no),
            Op::SETULE => (false, b, a, no, yes),
            _ => return None,
        };
        let (left, right) = (self.number(left)?, self.number(right)?);
        self.tests.push(Test {
            left,
            right,
            is_equality,
            yes,
            no,
        });
        Some(Next::Test(self.tests.len() as u32 - 1))
    }

    fn number(&mut self, id: TermId) -> Option<Number> {
        let term = &self.terms[id];
        match term.kind {
            TermKind::Constant(bits) => bits.try_into().ok().map(Number::Constant),
            TermKind::Variable(field) => {
                self.field_count = self.field_count.max(field as usize + 1);
                Some(Number::Field(field as usize))
            }
            _ => {
                let (op, a, b) = self.binary(id)?;
                let apply = match op {
                    Op::AND => |a, b| a & b,
                    Op::OR => |a, b| a | b,
                    Op::XOR => |a, b| a ^ b,
                    _ => return None,
                };
                Some(Number::Bitwise(Box::new(Bitwise {
                    apply,
                    inputs: [self.number(a)?, self.number(b)?],
                    mask: term.ty.mask().try_into().ok()?,
                })))
            }
        }
    }

    /// An operation on two integers. A flag such as `disjoint` could make its result poison.
    fn binary(&mut self, id: TermId) -> Option<(Op, TermId, TermId)> {
        self.visits_left = self.visits_left.checked_sub(1)?;
        let term = &self.terms[id];
        let (TermKind::Operation(op, qualifiers), &[a, b]) = (term.kind, &term.operands[..]) else {
            return None;
        };
        (qualifiers.flags == Flags::NONE && self.terms[a].ty.is_int()).then_some((op, a, b))
    }
}

#[cfg(test)]
mod tests {
    use dagsel_runtime::description::InstructionId;
    use dagsel_runtime::ir::GlobalId;
    use dagsel_runtime::term::{Qualifiers, Term};

    use super::*;

    #[test]
    fn flowcharts_agree_with_the_evaluator_on_the_shipped_guards() {
        let values = [0, 0, 0, 1, 2, 8, 36, 0x3f80_0000].map(Operand::Immediate);
        let values = [&values[..], &[Operand::Global(GlobalId(1))]].concat();
        let (mut rng, mut answers) = (fastrand::Rng::with_seed(0), [0, 0]);
        for description in crate::shipped_tables().map(|table| table.description().unwrap()) {
            for (id, instruction) in description.instructions.iter().enumerate() {
                let count = description.fields(InstructionId::new(id)).count();
                let guard = instruction.guard.as_ref();
                let Some((guard, flowchart)) = guard.and_then(|it| Some((it, Flowchart::new(it)?)))
                else {
                    continue;
                };
                for _ in 0..100 {
                    let fields =
                        Vec::from_iter((0..count).map(|_| values[rng.usize(..values.len())]));
                    let expected =
                        guard.evaluate(&Vec::from_iter(fields.iter().map(Operand::as_number)));
                    let holds = flowchart.holds(&fields);
                    assert_eq!(Some(holds.into()), expected.map(|it| it.0), "{fields:?}");
                    answers[usize::from(holds)] += 1;
                }
            }
        }
        assert!(answers.iter().all(|count| *count > 100), "{answers:?}");
    }

    #[test]
    fn a_flagged_term_is_left_to_the_evaluator() {
        let flowchart = |flags| {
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
            let either = push(TermKind::Operation(Op::OR, qualifiers), inputs.into());
            let equals = TermKind::Operation(Op::SETEQ, Qualifiers::default());
            let results = vec![push(equals, vec![either, inputs[0]])];
            Flowchart::new(&Semantics {
                terms,
                results,
                effects: vec![],
            })
        };
        assert!(flowchart(Flags::NONE).is_some());
        assert!(flowchart(Flags::DISJOINT).is_none());
    }
}
