//! The instructions that the search builds with.

use dagsel_matcher_gen::Records;
use dagsel_matcher_gen::rules::{RuleKind, RuleSet};
use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, InstructionId, ProcessorId,
};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::Operand;

use crate::encoding::{Constants, written_by};
use crate::tree::{Head, MOST_VARIABLES, Tree, Values, is_word};

/// An instruction with one result and no effect.
pub struct Operator {
    pub head: Head,
    pub cost: u32,
    pub inputs: Vec<Input>,
    /// Variable `n` is input `n`.
    pub meaning: Tree,
    /// The types that a rule may use its result at.
    pub types: Vec<Type>,
    /// What its immediates must meet, in terms of the same variables.
    pub guards: Vec<Tree>,
}

pub struct Input {
    pub ty: Type,
    /// The types that it takes in a register.
    pub types: Vec<Type>,
    pub constants: Constants,
}

impl Input {
    pub fn takes(&self, bits: u64) -> bool {
        self.constants.has(bits, self.ty)
    }

    pub fn is_default(&self) -> bool {
        matches!(self.constants, Constants::Default(_))
    }
}

impl Operator {
    /// Whether the guards accept these inputs, in which a register is 0.
    pub fn encodes(&self, immediates: &Values) -> bool {
        self.guards.iter().all(|it| it.holds(immediates))
    }
}

/// An instruction that becomes a branch counts one more than its `Cost`.
pub fn instruction_cost(set: &RuleSet, processor: ProcessorId, id: InstructionId) -> u32 {
    let (instruction, mut costs) = (&set.description[id], set.processor_costs.iter());
    let own = costs.find(|it| it.instruction == id && it.processors.contains(&processor));
    own.map_or(instruction.cost, |it| it.cost)
        .saturating_add(instruction.expands_to_branch.into())
}

/// `None` if the search cannot use the instruction on this processor.
pub fn operator(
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
    let meaning = Tree::of_term(&semantics.terms, *result)?.inlined(description);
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
    let inputs: Vec<_> = instruction
        .inputs
        .iter()
        .enumerate()
        .map(input)
        .collect::<Option<_>>()?;
    let variables = Vec::from_iter(
        inputs
            .iter()
            .enumerate()
            .map(|(n, it)| Tree::value(n, it.ty)),
    );
    let has_forms = (instruction.inputs.iter()).any(|it| matches!(it.kind, FieldKind::Form(_)));
    let guards = match &instruction.guard {
        // It reads the fields that the matcher finds, so only the matcher can judge it.
        Some(_) if has_forms => Vec::new(),
        // The output is the first field.
        Some(guard) => vec![
            Tree::of_term(&guard.terms, *guard.results.first()?)?.substitute(&Vec::from_iter(
                variables.first().into_iter().chain(&variables).cloned(),
            )),
        ],
        None => {
            let is_open =
                |n: &usize| inputs[*n].types.is_empty() && inputs[*n].constants == Constants::Any;
            let open = (0..inputs.len()).filter(is_open);
            open.filter_map(|n| written_by(set, id, &variables[n]))
                .collect()
        }
    };
    Some(Operator {
        head: Head::Instruction(id),
        cost: instruction_cost(set, processor, id).max(1),
        inputs,
        types: types_of(description, output)?,
        guards,
        meaning,
    })
}

/// The types of a register operand, unless only some values can be there.
fn types_of(description: &Description, field: &Field) -> Option<Vec<Type>> {
    let class = class_of(field)?;
    let is_general = !description.is_uniform(class) && description[class].pinned().is_none();
    is_general.then(|| description[class].types.clone())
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
