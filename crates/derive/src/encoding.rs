//! Which constants an instruction can encode.

use dagsel_matcher_gen::rules::RuleSet;
use dagsel_runtime::description::InstructionId;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::TermKind;

use crate::lists::distinct;
use crate::samples;
use crate::tree::{MOST_VARIABLES, Tree, mask};

/// The constants that an input takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constants {
    None,
    Any,
    Signed(u32),
    Unsigned(u32),
    Default(u64),
}

impl Constants {
    /// The field that `meaning` reads of the immediate `input`. An encoding has no room for the
    /// bits above.
    pub fn read_by(meaning: &Tree, input: &Tree) -> Constants {
        let [reader] = &readers(meaning, input)[..] else {
            return Constants::Any;
        };
        let read = |bits| reader.evaluate(&[bits; MOST_VARIABLES]);
        let samples = samples::constants(input.ty);
        let matters = |bit: &u32| samples.iter().any(|it| read(*it) != read(it ^ 1 << bit));
        match (0..input.ty.width()).rfind(matters).map(|top| top + 1) {
            Some(bits) if bits == input.ty.width() || input.ty.is_float() => Constants::Any,
            Some(bits) if read((1 << bits) - 1) == Some(mask(reader.ty)) => Constants::Signed(bits),
            Some(bits) => Constants::Unsigned(bits),
            None => Constants::Any,
        }
    }

    pub fn has(self, bits: u64, ty: Type) -> bool {
        match self {
            Constants::None => false,
            Constants::Any => true,
            Constants::Signed(width) => matches!(ty.signed(bits.into()) >> (width - 1), -1 | 0),
            Constants::Unsigned(width) => bits >> width == 0,
            Constants::Default(default) => bits == default || ty == Type::I1,
        }
    }

    /// The test that a term is such a constant, if it may not be.
    pub fn test(self, term: &Tree) -> Option<Tree> {
        match self {
            Constants::Signed(bits) => Some(term.fits_signed(bits)),
            Constants::Unsigned(bits) => Some(term.fits_unsigned(bits)),
            _ => None,
        }
    }
}

/// The test that a constant is one that the file's own rules put into an immediate, unless they
/// put any there or there are none. Many files say only in their rules what an instruction can
/// encode. The constant is `input`.
pub fn written_by(set: &RuleSet, id: InstructionId, input: &Tree) -> Option<Tree> {
    let mut tests = Vec::new();
    for rule in &set.rules {
        let uses = rule
            .terms
            .iter()
            .filter(|it| it.1.kind == TermKind::Instruction(id));
        for (_, instruction) in uses {
            let tree = |term| Tree::of_term(&rule.terms, term);
            let operand = tree(instruction.operands[input.variable()?]);
            let guards = |operand: &Tree| {
                let guards = rule
                    .guards
                    .iter()
                    .map(|it| tree(*it).filter(|it| it.variables() == [operand.clone()]));
                let guards = guards
                    .map(|it| Some(it?.replace(operand, input)))
                    .collect::<Option<Vec<_>>>()?;
                Some(guards.into_iter().reduce(|a, b| a.binary(Op::AND, &b)))
            };
            tests.push(match operand {
                Some(literal) if literal.bits().is_some() => input.binary(Op::SETEQ, &literal),
                Some(matched)
                    if matched.variable().is_some()
                        && let Some(guard) = guards(&matched) =>
                {
                    guard?
                }
                _ => Tree::literal(0, Type::I1),
            });
        }
    }
    distinct(tests)
        .into_iter()
        .reduce(|a, b| a.binary(Op::OR, &b).simplified())
}

/// The largest parts of `meaning` that depend on `input` alone.
pub fn readers(meaning: &Tree, input: &Tree) -> Vec<Tree> {
    match meaning.variables() {
        only if only == [input.clone()] && meaning.is_arithmetic() => vec![meaning.clone()],
        _ => distinct(meaning.operands.iter().flat_map(|it| readers(it, input))),
    }
}
