//! The graphs that a processor may have good code for.

use dagsel_matcher_gen::Subject;
use dagsel_runtime::ir::{self, Op, OpClass, Type};
use dagsel_runtime::term::Qualifiers;

use crate::encoding::{Constants, readers};
use crate::lists::{distinct, product};
use crate::machine::Machine;
use crate::operator::{Input, Operator};
use crate::search::{Effort, solve};
use crate::selection::function_of;
use crate::tree::{Head, Tree, Values, mask};

/// A graph with more operations is too rare to have a rule.
const MOST_OPERATIONS: usize = 8;
/// The constants that an instruction's operands are fixed to. The first are nothing special.
const FIXED: [[u64; 3]; 3] = [[3, 5, 7], [7, 5, 3], [0, 0, 0]];

pub fn subject_of(graph: &Tree) -> Subject {
    let op = graph.op().unwrap_or(Op::CONSTANT);
    Subject::new(op, graph.ty, graph.operands.first().map(|it| it.ty))
}

/// Each arithmetic operation at each of some types, with variables as its operands.
pub fn operations(types: &[Type]) -> Vec<Tree> {
    let mut graphs = Vec::new();
    let is_wanted = |op: &Op| op.is_scalar_function() || op.class() == OpClass::Overflow;
    for op in
        Op::all_generic().filter(|it| is_wanted(it) && ![Op::FREEZE, Op::IS_FPCLASS].contains(it))
    {
        for [ty, from] in types
            .iter()
            .flat_map(|&ty| types.iter().map(move |&from| [ty, from]))
        {
            let operand = |n| {
                Tree::value(
                    n,
                    if (op, n) == (Op::SELECT, 0) {
                        Type::I1
                    } else {
                        from
                    },
                )
            };
            let graph =
                Tree::operation(op, ty, (0..op.arity().unwrap_or(0)).map(operand).collect());
            let is_identity = op == Op::BITCONVERT && ty == from;
            let function = function_of(&graph);
            if !is_identity && ir::verify(&function).is_ok() {
                graphs.push(graph);
            }
        }
    }
    graphs
}

/// The shared rules turn all other work on `i1` into logic and extensions.
pub fn is_usual(operation: &Tree) -> bool {
    let ops = [Op::AND, Op::OR, Op::XOR, Op::ZEXT, Op::SEXT, Op::ANYEXT];
    operation.operands.iter().any(|it| it.ty != Type::I1) || ops.map(Some).contains(&operation.op())
}

/// An integer operation with a constant wherever programs often have one.
pub fn with_constants(graph: &Tree, fields: &[u32]) -> Vec<Tree> {
    let mut graphs = Vec::new();
    let is_ordered =
        |op: Op| op == Op::SUB || op.class() == OpClass::Compare && !op.is_commutative();
    let first = usize::from(!graph.op().is_some_and(is_ordered));
    // The shared combines know what these are for 0, 1 and -1.
    if matches!(graph.op(), Some(Op::MULHS | Op::MULHU)) {
        return graphs;
    }
    for operand in graph
        .operands
        .iter()
        .skip(first)
        .filter(|it| it.ty.is_int())
    {
        let mut values = vec![13, -300, 3, 0, 1, -1];
        for bits in fields
            .iter()
            .chain(&[8, 16])
            .filter(|it| **it < operand.ty.width())
        {
            let power = 1i64 << bits;
            values.extend([
                power / 4 + 77,
                power * 3 / 4 + 1,
                power - 1,
                -power,
                power / 2 - 1,
                power * 5,
            ]);
        }
        let values = distinct(values.into_iter().map(|it| it as u64 & mask(operand.ty)));
        let with = |bits| graph.replace(operand, &Tree::literal(bits, operand.ty));
        graphs.extend(
            values
                .into_iter()
                .map(with)
                .filter(|it| it.op().is_some() && it.size > 2),
        );
    }
    graphs
}

/// The graphs of several operations that one instruction computes.
pub fn of_instruction(machine: &Machine, operator: &Operator) -> Vec<Tree> {
    let has_zero = |input: &Input| {
        input.constants == Constants::Any || machine.registers.iter().any(|it| it.1 == 0)
    };
    let mut graphs = Vec::new();
    for meaning in at_narrower_types(machine, &operator.meaning) {
        let variables = meaning.variables();
        // An amount or a mask is often a constant, and data seldom is.
        let is_decoded = |n| {
            let variable = variables.iter().find(|it| it.variable() == Some(n));
            variable.is_some_and(|it| readers(&meaning, it) != [it.clone()])
        };
        for (meaning, fixed) in [meaning.clone(), without_masks(&meaning)]
            .iter()
            .flat_map(|it| FIXED.map(|fixed| (it, fixed)))
        {
            let choices = operator.inputs.iter().enumerate().map(|(n, input)| {
                let variable = variables.iter().find(|it| it.variable() == Some(n));
                let ty = variable.map_or(input.ty, |it| it.ty);
                let constants = match input.constants {
                    Constants::Default(bits) if ty == Type::I1 => vec![bits, bits ^ 1],
                    Constants::Default(bits) => vec![bits],
                    _ if ty.is_float() && !input.types.is_empty() => Vec::new(),
                    _ if input.types.is_empty() => vec![fixed[n % fixed.len()]],
                    _ if fixed[0] == 0 => Vec::from_iter(has_zero(input).then_some(0)),
                    _ if is_decoded(n) => vec![fixed[n % fixed.len()]],
                    _ => Vec::new(),
                };
                let register = variable.filter(|_| !input.types.is_empty()).cloned();
                let constants = constants.into_iter().map(|it| Tree::literal(it, ty));
                let all = Vec::from_iter(register.into_iter().chain(constants));
                if all.is_empty() {
                    vec![Tree::literal(0, ty)]
                } else {
                    all
                }
            });
            let all = product(&Vec::from_iter(choices)).into_iter();
            graphs.extend(all.map(|it| meaning.substitute(&it).simplified()));
        }
        graphs.extend(shortest_equivalents(&meaning));
    }
    let is_legal = |it: &Tree| it.nodes().all(|it| machine.legal.contains(&it.ty));
    graphs.retain(|it| (2..=MOST_OPERATIONS).contains(&it.operation_count()) && is_legal(it));
    distinct(graphs)
}

/// The semantics, and the same without the conversions that a register makes for free.
pub fn at_narrower_types(machine: &Machine, meaning: &Tree) -> Vec<Tree> {
    let is_free = |it: &Tree| machine.shares_register(it.ty, it.operands[0].ty);
    let narrow = meaning.rebuild(&mut |it| {
        let number = it.operands.first()?.variable()?;
        (it.op() == Some(Op::TRUNC) && is_free(it) && it.ty != Type::I1)
            .then(|| Tree::value(number, it.ty))
    });
    let numbers = Vec::from_iter(narrow.variables().iter().map(Tree::variable));
    let meaning = if distinct(numbers.clone()) == numbers {
        narrow
    } else {
        meaning.clone()
    };
    match meaning.op() {
        Some(Op::SEXT | Op::ZEXT) if is_free(&meaning) => {
            vec![meaning.operands[0].clone(), meaning]
        }
        _ => vec![meaning],
    }
}

/// Drops the masks on the amounts of shifts, which are poison beyond the width anyway.
fn without_masks(meaning: &Tree) -> Tree {
    meaning.rebuild(&mut |it| match (it.op()?, &it.operands[..]) {
        (Op::SHL | Op::SRL | Op::SRA, [value, amount]) if amount.op() == Some(Op::AND) => {
            let is_mask = amount.operands[1].bits() == Some(it.width() as u64 - 1);
            is_mask.then(|| it.with_operands(vec![value.clone(), amount.operands[0].clone()]))
        }
        _ => None,
    })
}

/// The shortest ways to write some logic and addition. Programs have those, whichever way the
/// semantics is written.
fn shortest_equivalents(meaning: &Tree) -> Vec<Tree> {
    const OPS: [Op; 5] = [Op::AND, Op::OR, Op::XOR, Op::ADD, Op::SUB];
    let (ty, cost) = (meaning.ty, meaning.operation_count() as u32);
    let is_plain = |it: &Tree| {
        it.op().is_none_or(|op| OPS.contains(&op)) && it.bits().is_none_or(|it| it == mask(ty))
    };
    if cost < 2 || !meaning.nodes().all(is_plain) {
        return Vec::new();
    }
    let operator = |op| {
        let input = |constants| Input {
            ty,
            types: vec![ty],
            constants,
        };
        Operator {
            head: Head::Operation(op, Qualifiers::default()),
            cost: 1,
            inputs: vec![input(Constants::None), input(Constants::Any)],
            meaning: Tree::value(0, ty).binary(op, &Tree::value(1, ty)),
            types: vec![ty],
            guards: Vec::new(),
        }
    };
    let machine = Machine {
        operators: OPS.map(operator).into(),
        ..Machine::default()
    };
    solve(
        &machine,
        meaning,
        &Values::default(),
        Effort::brief(cost.min(3)),
    )
}
