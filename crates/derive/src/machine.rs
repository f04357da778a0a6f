//! One processor as the search sees it: its arithmetic instructions, and what its registers hold.

use std::collections::BTreeSet;

use dagsel_matcher_gen::Records;
use dagsel_matcher_gen::rules::RuleSet;
use dagsel_runtime::description::{InstructionId, ProcessorId, Register, RegisterId};
use dagsel_runtime::ir::Type;

use crate::encoding::Constants;
use crate::lists::distinct;
use crate::operator::{Operator, operator};
use crate::tree::{Head, Tree, Values, is_word, mask};

#[derive(Default)]
pub struct Machine {
    pub processor: ProcessorId,
    pub operators: Vec<Operator>,
    /// The registers that always hold one constant, with its bits.
    pub registers: Vec<(Tree, u64)>,
    /// The scalar types that a register holds, the narrowest first.
    pub legal: Vec<Type>,
    /// The bit positions at which its immediates and its types split a number, from the lowest.
    pub fields: Vec<u32>,
    /// The types of each register class.
    pub classes: Vec<Vec<Type>>,
    pub true_is_all_ones: bool,
}

/// Why a right side gives no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoResult {
    /// A constant term is poison, so the matcher would not apply the rule.
    Declined,
    /// An immediate does not fit, or an instruction gives poison.
    Wrong,
}

impl Machine {
    pub fn new(set: &RuleSet, records: &Records, processor: ProcessorId) -> Machine {
        let description = &set.description;
        let classes = description.classes_of(processor);
        let mut legal = distinct(classes.clone().flat_map(|it| it.1.types.iter().copied()));
        legal.retain(|it| is_word(*it));
        legal.sort_by_key(|it| (it.width(), it.is_float()));

        let ids = (0..description.instructions.len()).map(InstructionId::new);
        let mut operators =
            Vec::from_iter(ids.filter_map(|id| operator(set, records, processor, id)));
        // Of two instructions that do the same, the search takes the first.
        operators.sort_by_key(|it| it.inputs.iter().filter(|it| !it.is_default()).count());
        let constant = |id| {
            let register: &Register = &description[id];
            let semantics = register.semantics.as_ref()?;
            let bits = Tree::of_term(&semantics.terms, *semantics.results.first()?)?.bits()?;
            let is_here = (classes.clone()).any(|it| description.is_member(id, it.0));
            is_here.then(|| (Tree::new(Head::Register(id), register.ty, Vec::new()), bits))
        };
        let registers =
            (0..description.registers.len()).filter_map(|it| constant(RegisterId::new(it)));

        let inputs = operators.iter().flat_map(|it| &it.inputs);
        let fields = inputs.flat_map(|it| match it.constants {
            Constants::Unsigned(16) => vec![16, 32, 48],
            Constants::Signed(bits @ 8..32) | Constants::Unsigned(bits @ 8..32) => {
                vec![bits, 32 - bits]
            }
            _ => Vec::new(),
        });
        let widths = legal.iter().map(|it| it.width()).filter(|it| *it >= 8);
        Machine {
            processor,
            fields: BTreeSet::from_iter(fields.chain(widths))
                .into_iter()
                .collect(),
            registers: registers.collect(),
            operators,
            legal,
            classes: classes.clone().map(|it| it.1.types.clone()).collect(),
            true_is_all_ones: description.true_is_all_ones,
        }
    }

    pub fn operator(&self, head: Head) -> Option<&Operator> {
        self.operators.iter().find(|it| it.head == head)
    }

    pub fn shares_register(&self, a: Type, b: Type) -> bool {
        self.classes
            .iter()
            .any(|it| it.contains(&a) && it.contains(&b))
    }

    /// The cost of a right side, if this processor can run it.
    pub fn cost(&self, right: &Tree) -> Option<u32> {
        let cost = |node: &Tree| match node.head {
            Head::Instruction(_) => Some(self.operator(node.head)?.cost),
            Head::Register(_) => self.registers.iter().any(|it| it.0 == *node).then_some(0),
            _ => Some(0),
        };
        distinct(right.nodes()).into_iter().map(cost).sum()
    }

    /// Whether the matcher can compute the immediates of a right side.
    pub fn encodes(&self, right: &Tree, constants: &Values) -> bool {
        self.run(right, right.ty, constants) != Err(NoResult::Declined)
    }

    /// What a register holds once `bits` of type `ty` are written to it. `noise` picks the
    /// unspecified bits.
    #[inline]
    pub fn image(&self, ty: Type, bits: u64, noise: u64) -> u64 {
        match ty {
            Type::I1 if self.true_is_all_ones => bits.wrapping_neg(),
            Type::I1 => bits,
            _ => bits | (bits ^ noise).wrapping_mul(0x9e37_79b9_7f4a_7c15) & !mask(ty),
        }
    }

    /// The register `image`, which was written as `from`, read as `ty`.
    #[inline]
    pub fn read(&self, image: u64, from: Type, ty: Type) -> Option<u64> {
        let is_truth =
            || [0, self.image(Type::I1, 1, 0) & mask(from)].contains(&(image & mask(from)));
        (ty != Type::I1 || is_truth()).then_some(image & mask(ty))
    }

    /// The register that a right side computes. `noise` changes with each use.
    fn compute(&self, right: &Tree, values: &Values, noise: &mut u64) -> Result<u64, NoResult> {
        *noise = noise.wrapping_mul(0x2545_f491_4f6c_dd1d).wrapping_add(1);
        let own_noise = *noise;
        let bits = match right.head {
            Head::Register(_) => self
                .registers
                .iter()
                .find(|it| it.0 == *right)
                .map(|it| it.1),
            Head::Value(_) => right.evaluate(values),
            _ => {
                let operator = self.operator(right.head).ok_or(NoResult::Wrong)?;
                let (mut inputs, mut immediates) = (Values::default(), Values::default());
                for (n, (input, operand)) in operator.inputs.iter().zip(&right.operands).enumerate()
                {
                    inputs[n] = if operand.is_constant() {
                        immediates[n] = operand.evaluate(values).ok_or(NoResult::Declined)?;
                        Some(immediates[n]).filter(|it| input.takes(*it))
                    } else {
                        self.read(self.compute(operand, values, noise)?, operand.ty, input.ty)
                    }
                    .ok_or(NoResult::Wrong)?;
                }
                if !operator.encodes(&immediates) {
                    return Err(NoResult::Wrong);
                }
                operator.meaning.evaluate(&inputs)
            }
        };
        Ok(self.image(right.ty, bits.ok_or(NoResult::Wrong)?, own_noise))
    }

    /// The value of a right side, read as `ty`.
    pub fn run(&self, right: &Tree, ty: Type, values: &Values) -> Result<u64, NoResult> {
        let image = self.compute(right, values, &mut (values[0] ^ values[1].rotate_left(9)))?;
        self.read(image, right.ty, ty).ok_or(NoResult::Wrong)
    }
}
