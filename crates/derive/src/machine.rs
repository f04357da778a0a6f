//! One processor as the search sees it: its arithmetic instructions, and what its registers hold.

use dagsel_matcher_gen::Records;
use dagsel_matcher_gen::rules::{RuleKind, RuleSet};
use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, InstructionId, ProcessorId, Semantics,
};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::Operand;

use crate::samples;
use crate::tree::{Head, MOST_VARIABLES, Tree, Values, distinct, is_word, mask};

#[derive(Default)]
pub struct Machine {
    pub processor: ProcessorId,
    pub operators: Vec<Operator>,
    /// The registers that always hold one constant, with its bits.
    pub registers: Vec<(Tree, u64)>,
    /// The scalar types that a register holds, the narrowest first.
    pub legal: Vec<Type>,
    /// The bit positions at which its immediates and its types split a number.
    pub fields: Vec<u32>,
    /// The types of each register class.
    pub classes: Vec<Vec<Type>>,
    pub true_is_all_ones: bool,
}

/// An instruction with one result and no effect.
pub struct Operator {
    pub head: Head,
    pub cost: u32,
    pub inputs: Vec<Input>,
    /// Variable `n` is input `n`.
    pub meaning: Tree,
    /// The types that a rule may use its result at.
    pub types: Vec<Type>,
    /// The instruction's guard, unless that reads the fields of a form.
    pub guard: Option<Semantics>,
}

pub struct Input {
    pub ty: Type,
    /// The types that it takes in a register.
    pub types: Vec<Type>,
    pub constants: Constants,
}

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
    fn read_by(meaning: &Tree, input: &Tree) -> Constants {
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

    /// The test that a term is such a constant, if it may not be.
    pub fn test(self, term: &Tree) -> Option<Tree> {
        match self {
            Constants::Signed(bits) => Some(term.fits_signed(bits)),
            Constants::Unsigned(bits) => Some(term.by(Op::SETULT, 1 << bits)),
            _ => None,
        }
    }
}

impl Input {
    pub fn takes(&self, bits: u64) -> bool {
        match self.constants {
            Constants::None => false,
            Constants::Any => true,
            Constants::Signed(width) => {
                matches!(self.ty.signed(bits.into()) >> (width - 1), -1 | 0)
            }
            Constants::Unsigned(width) => bits >> width == 0,
            Constants::Default(default) => bits == default || self.ty == Type::I1,
        }
    }

    pub fn is_default(&self) -> bool {
        matches!(self.constants, Constants::Default(_))
    }
}

/// The largest parts of `meaning` that depend on `input` alone.
pub fn readers(meaning: &Tree, input: &Tree) -> Vec<Tree> {
    match meaning.variables() {
        only if only == [input.clone()] && meaning.is_arithmetic() => vec![meaning.clone()],
        _ => distinct(meaning.operands.iter().flat_map(|it| readers(it, input))),
    }
}

/// What each immediate in the operand list `list` of a record holds: `Op::CONSTANT` or an address.
pub fn leaves(records: &Records, record: &str, list: &str) -> Vec<Op> {
    let operands = records.def(record).and_then(|it| it.field(list)?.as_dag());
    let leaf = |operand: dagsel_matcher_gen::DagArg| {
        let node = operand.value.as_record()?.field("Leaf")?.as_record()?;
        Op::from_name(node.field("Opcode")?.as_str()?)
    };
    let operands = operands.into_iter().flat_map(|it| it.args());
    Vec::from_iter(operands.map(|it| leaf(it).unwrap_or(Op::CONSTANT)))
}

pub fn class_of(field: &Field) -> Option<ClassId> {
    match field.kind {
        FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) => Some(class),
        _ => None,
    }
}

/// Why a right side gives no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoResult {
    /// The matcher would not apply the rule.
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
            let register: &dagsel_runtime::description::Register = &description[id];
            let semantics = register.semantics.as_ref()?;
            let bits = Tree::of_term(semantics, *semantics.results.first()?)?.bits()?;
            let is_here = (classes.clone()).any(|it| description.is_member(id, it.0));
            is_here.then(|| (Tree::new(Head::Register(id), register.ty, Vec::new()), bits))
        };
        let registers = (0..description.registers.len())
            .filter_map(|it| constant(dagsel_runtime::description::RegisterId::new(it)));

        let inputs = operators.iter().flat_map(|it| &it.inputs);
        let fields = inputs.flat_map(|it| match it.constants {
            Constants::Signed(bits @ 8..32) | Constants::Unsigned(bits @ 8..32) => {
                vec![bits, 32 - bits]
            }
            _ => Vec::new(),
        });
        let widths = legal.iter().map(|it| it.width()).filter(|it| *it >= 8);
        Machine {
            processor,
            fields: distinct(fields.chain(widths)),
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

    /// Whether the matcher can compute the immediates of a right side, and their guards hold.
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
                    return Err(NoResult::Declined);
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

impl Operator {
    /// Whether the guard accepts these inputs, in which a register is 0.
    pub fn encodes(&self, immediates: &Values) -> bool {
        self.guard.as_ref().is_none_or(|guard| {
            let fields = [&[0], &immediates[..]].concat();
            matches!(guard.evaluate(&fields), Some((1, _)))
        })
    }
}

/// An instruction that becomes a branch counts one more than its `Cost`.
pub fn instruction_cost(set: &RuleSet, processor: ProcessorId, id: InstructionId) -> u32 {
    let (instruction, mut costs) = (&set.description[id], set.processor_costs.iter());
    let own = costs.find(|it| it.instruction == id && it.processors.contains(&processor));
    own.map_or(instruction.cost, |it| it.cost)
        .saturating_add(instruction.expands_to_branch.into())
}

fn operator(
    set: &RuleSet,
    records: &Records,
    processor: ProcessorId,
    id: InstructionId,
) -> Option<Operator> {
    let (description, instruction) = (&set.description, &set.description[id]);
    let semantics = instruction.semantics.as_ref()?;
    let ([output], [result], []) = (
        &instruction.outputs[..],
        &semantics.results[..],
        &semantics.effects[..],
    ) else {
        return None;
    };
    let meaning = Tree::of_term(semantics, *result)?.inlined(description);
    let is_usable = instruction.processors.contains(&processor)
        && !records.def(&instruction.name)?.is_anonymous()
        && instruction.inputs.len() <= MOST_VARIABLES
        && instruction.constraints.implicit_inputs == 0
        && meaning.is_arithmetic();
    if !is_usable {
        return None;
    }
    let leaves = leaves(records, &instruction.name, "InOperandList");
    let input = |(n, field): (usize, &Field)| {
        let (variable, is_number) = (Tree::value(n, field.ty), leaves[n] == Op::CONSTANT);
        let (types, constants) = match (field.default, field.kind) {
            (Some(Operand::Immediate(bits)), _) => (Vec::new(), Constants::Default(bits)),
            (Some(_), _) if meaning.variables().contains(&variable) => return None,
            (Some(_), _) => (Vec::new(), Constants::Default(0)),
            (_, FieldKind::Immediate) if is_number => {
                (Vec::new(), Constants::read_by(&meaning, &variable))
            }
            (_, FieldKind::RegisterOrImmediate(_)) if is_number => {
                (types_of(description, field)?, Constants::Any)
            }
            (_, FieldKind::Form(form)) => {
                let mut alternatives = set.rules.iter().filter(|it| {
                    it.kind == RuleKind::Alternative(form) && it.processors.contains(&processor)
                });
                let has_constants =
                    alternatives.any(|it| it.required_op(it.left) == Some(Op::CONSTANT));
                let register = description[form]
                    .outputs
                    .iter()
                    .find(|it| class_of(it).is_some());
                let constants = if has_constants {
                    Constants::Any
                } else {
                    Constants::None
                };
                (types_of(description, register?)?, constants)
            }
            _ => (types_of(description, field)?, Constants::None),
        };
        let ty = field.ty;
        is_word(ty).then_some(Input {
            ty,
            types,
            constants,
        })
    };
    let has_forms = (instruction.inputs.iter()).any(|it| matches!(it.kind, FieldKind::Form(_)));
    Some(Operator {
        head: Head::Instruction(id),
        cost: instruction_cost(set, processor, id).max(1),
        inputs: instruction
            .inputs
            .iter()
            .enumerate()
            .map(input)
            .collect::<Option<_>>()?,
        types: types_of(description, output)?,
        guard: instruction.guard.clone().filter(|_| !has_forms),
        meaning,
    })
}

/// The types of a register operand, unless only some values can be there.
fn types_of(description: &Description, field: &Field) -> Option<Vec<Type>> {
    let class = class_of(field)?;
    let is_general = !description.is_uniform(class) && description[class].pinned().is_none();
    is_general.then(|| description[class].types.clone())
}
