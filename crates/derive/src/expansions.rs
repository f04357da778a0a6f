//! `Expand` rules, for an operation whose parts a processor can select.

use std::fmt::Write;

use dagsel_matcher_gen::diagnostics::Sources;
use dagsel_matcher_gen::rules::RuleKind;
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass, Type};
use dagsel_runtime::rewrite::Stages;

use crate::candidate::{Candidate, Example};
use crate::machine::Machine;
use crate::selection::Selection;
use crate::tree::{Head, Tree, Values};
use crate::{samples, shapes};

const TESTS: usize = 256;

/// The cheapest way to compute an example at a wider type, if that improves it.
pub fn widened(machine: &Machine, selection: &Selection, example: &Example) -> Option<Candidate> {
    let left = &example.graph;
    let (op, narrow) = (left.op()?, left.operands.last()?.ty);
    let is_compare = op.class() == OpClass::Compare;
    if !narrow.is_int() || narrow == Type::I1 || !is_compare && op.class() != OpClass::Lanewise {
        return None;
    }
    let inputs = samples::inputs(&mut samples::seeded(), left, &Values::default(), TESTS);
    let wider = machine
        .legal
        .iter()
        .filter(|it| it.is_int() && it.width() > narrow.width());
    let rights = wider.flat_map(|&wide| {
        [Op::SEXT, Op::ZEXT].map(|extend| {
            let operands = left.operands.iter().map(|it| {
                if it.ty == narrow {
                    it.convert(extend, wide)
                } else {
                    it.clone()
                }
            });
            let operands = Vec::from_iter(operands);
            let result = match op {
                _ if is_compare => return left.with_operands(operands),
                Op::MULHS | Op::MULHU => {
                    Tree::operation(Op::MUL, wide, operands).by(Op::SRL, narrow.width().into())
                }
                _ => Tree::operation(op, wide, operands),
            };
            result.convert(Op::TRUNC, narrow)
        })
    });
    let rights = rights.filter(|it| {
        inputs
            .iter()
            .all(|(values, expected)| it.evaluate(values) == Some(*expected))
    });
    rights
        .filter_map(|it| priced(selection, example, it))
        .min_by_key(|it| it.examples[0].1)
}

/// Extends an illegal type by way of a legal one, where that improves on the shared rules.
pub fn in_two_steps(machine: &Machine, selection: &Selection) -> Vec<Candidate> {
    let words = Vec::from_iter(
        machine
            .legal
            .iter()
            .copied()
            .filter(|it| it.is_int() && it.width() > 16),
    );
    let [word, wide, ..] = words[..] else {
        return Vec::new();
    };
    let narrow = [Type::I8, Type::I16]
        .into_iter()
        .filter(|it| !machine.legal.contains(it));
    let extensions = narrow.flat_map(|ty| [Op::SEXT, Op::ZEXT, Op::ANYEXT].map(|op| (ty, op)));
    let rule = |(ty, op)| {
        let sides = |operand: Tree| {
            (
                operand.convert(op, wide),
                operand.convert(op, word).convert(op, wide),
            )
        };
        // In a graph, a value of an illegal type is the `trunc` of a legal one.
        let (graph, right) = sides(Tree::value(0, word).convert(Op::TRUNC, ty));
        let processor = machine.processor;
        let cost = Some(selection.price(processor, &graph, Some(Stages::Late))?.cost);
        let rule = priced(
            selection,
            &Example {
                processor,
                graph,
                cost,
            },
            right,
        )?;
        let (left, right) = sides(Tree::value(0, ty));
        Some(Candidate {
            left,
            right,
            ..rule
        })
    };
    extensions.filter_map(rule).collect()
}

/// What the shared rules make of some examples on one processor, where all of that can be selected.
pub fn shared(machine: &Machine, selection: &Selection, examples: &[Example]) -> Vec<Candidate> {
    let mut sources = Sources::default();
    let root = sources.add("<stand-in>", stand_in(machine, selection));
    let Ok(set) = dagsel_matcher_gen::read(&mut sources, root, &Default::default()) else {
        return Vec::new();
    };
    let Ok(table) = encode(&set, Details::Keep) else {
        return Vec::new();
    };
    let stand_in = Selection::new(&set, &table);
    let rule = |example: &Example| {
        let right = stand_in.rewritten(ProcessorId::new(0), &example.graph, Stages::All)?;
        priced(selection, example, right)
    };
    examples.iter().filter_map(rule).collect()
}

/// A target with the shared rules, and a `Pat` for each operation that this processor can select.
fn stand_in(machine: &Machine, selection: &Selection) -> String {
    let types = Vec::from_iter(machine.legal.iter().map(Type::to_string)).join(", ");
    let doubles = if machine.legal.contains(&Type::F64) {
        "#define GENERIC_F64"
    } else {
        ""
    };
    let mut text = format!(
        "{doubles}
         include \"generic/generic.td\"
         def : Target<\"stand-in\">;
         def : Processor<\"stand-in\", []>;
         def Held : RegisterClass<[{types}]>;
         def ANY : Instruction {{ let OutOperandList = (outs Held:$d); let InOperandList = (ins Held:$a); }}\n"
    );
    for graph in shapes::operations(&machine.legal) {
        let op = graph
            .op()
            .filter(|it| it.class() != OpClass::Overflow)
            .and_then(Op::name);
        if let Some(op) = op.filter(|_| {
            selection
                .price(machine.processor, &graph, Some(Stages::All))
                .is_some()
        }) {
            let operands = graph
                .operands
                .iter()
                .enumerate()
                .map(|(n, it)| format!("{}:$v{n}", it.ty));
            let operands = Vec::from_iter(operands).join(", ");
            _ = writeln!(
                text,
                "def : Pat<({} ({op} {operands})), (ANY $v0)>;",
                graph.ty
            );
        }
    }
    text
}

fn priced(selection: &Selection, example: &Example, right: Tree) -> Option<Candidate> {
    let parts = match right.head {
        Head::List("results") => &right.operands[..],
        _ => std::slice::from_ref(&right),
    };
    let is_generic =
        |it: &Tree| it.operands.is_empty() || it.op().is_some_and(|op| op.name().is_some());
    let price = |it: &Tree| {
        let is_new = it.nodes().all(|it| is_generic(it) && *it != example.graph);
        Some(
            selection
                .price(example.processor, is_new.then_some(it)?, Some(Stages::Late))?
                .cost,
        )
    };
    let cost: u32 = parts.iter().map(price).sum::<Option<_>>()?;
    let mut rule = Candidate::new(
        RuleKind::Expand,
        example.graph.clone(),
        Vec::new(),
        right.clone(),
    );
    rule.add_example(example.clone(), cost);
    example.cost.is_none_or(|old| cost < old).then_some(rule)
}
