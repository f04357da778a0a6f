//! What a table makes of a small graph.

use dagsel_matcher_gen::rules::RuleSet;
use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::ir::{
    Builder, Function, NodeId, Op, OpClass, Parameter, ParameterKind, Signature, Type,
};
use dagsel_runtime::machine::{MachineInstruction, Opcode};
use dagsel_runtime::rewrite::Stages;
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::table::Table;
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashSet;

use crate::candidate::Example;
use crate::operator::instruction_cost;
use crate::tree::{Head, MOST_NODES, Tree};

/// What a call of a library routine counts as.
const CALL_COST: u32 = 100;

pub struct Selection<'a> {
    pub set: &'a RuleSet,
    table: Table<'a>,
}

/// The code for a graph.
pub struct Price {
    pub cost: u32,
    /// The rule that took the root: the first `Expand` or `Combine` that applied, or else a `Pat`.
    pub rule: Option<RuleId>,
    pub is_rewritten: bool,
}

impl<'a> Selection<'a> {
    /// `table` is made from `set`.
    pub fn new(set: &'a RuleSet, table: &'a [u8]) -> Selection<'a> {
        let table = Table::new(table).expect("the table has just been made");
        Selection { set, table }
    }

    /// `None` if the rules have Rust blocks.
    pub fn selector(&self, processor: ProcessorId) -> Option<Selector<'a>> {
        Selector::new(self.table, &self.set.description[processor].name).ok()
    }

    /// A graph after some stages of rewriting. Several results make a `results` list.
    pub fn rewritten(&self, processor: ProcessorId, graph: &Tree, stages: Stages) -> Option<Tree> {
        let selector = self.selector(processor)?;
        let function = selector
            .rewrite_in(stages, &function_of(graph), &mut Scratch::default())
            .ok()?;
        let mut trees: Vec<Option<Tree>> = Vec::new();
        for id in function.nodes() {
            let (node, operands) = (&function[id], function.operands(id).iter());
            let operands: Option<Vec<_>> = operands.map(|it| trees[it.index()].clone()).collect();
            let tree = operands.map(|mut operands| match node.op {
                Op::ARG => Tree::value(node.payload as usize, node.ty),
                Op::CONSTANT => Tree::literal(node.payload, node.ty),
                Op::RESULT => Tree::new(Head::List("result1"), node.ty, operands),
                Op::RET if operands.len() == 1 => operands.remove(0),
                Op::RET => Tree::new(Head::List("results"), graph.ty, operands),
                op => Tree::operation(op, node.ty, operands),
            });
            trees.push(tree.filter(|it| it.size <= MOST_NODES));
        }
        trees.pop()?
    }

    /// A graph in the shape that the combines give it, with its present cost.
    pub fn example(&self, processor: ProcessorId, graph: &Tree) -> Option<Example> {
        let graph = self
            .rewritten(processor, graph, Stages::Early)
            .filter(Tree::is_arithmetic)?;
        let cost = self
            .price(processor, &graph, Some(Stages::All))
            .map(|it| it.cost);
        Some(Example {
            processor,
            graph,
            cost,
        })
    }

    /// The code for a graph after some stages of rewriting. `None` if it cannot be selected.
    pub fn price(
        &self,
        processor: ProcessorId,
        graph: &Tree,
        stages: Option<Stages>,
    ) -> Option<Price> {
        let (selector, scratch) = (self.selector(processor)?, &mut Scratch::default());
        let mut function = function_of(graph);
        if let Some(stages) = stages {
            function = selector.rewrite_in(stages, &function, scratch).ok()?;
        }
        let at_root = scratch
            .rewrites()
            .iter()
            .find(|it| Some(it.op) == graph.op());
        let rewrite = at_root.and_then(|it| selector.rule_of_rewrite(it));
        let library = &self.set.description.machine.library;
        let is_call = |id: NodeId| library.iter().any(|it| it.0 == function[id].op);
        let (mut cost, mut tile) = (CALL_COST, None);
        if !function.nodes().any(is_call) {
            let graph = Analysed {
                function: &function,
                facts: &Analysis::default(),
            };
            let code = selector.select_values(&graph, scratch).ok()?;
            let body = code
                .instructions()
                .iter()
                .filter(|it| function[it.node].op != Op::RET);
            cost = body.map(|it| self.cost(processor, it)).sum();
            let root = function.operands(function.nodes().next_back()?)[0];
            tile = selector
                .tiles(scratch)
                .find(|it| it.0 == root)
                .map(|it| it.1);
        }
        Some(Price {
            cost,
            rule: rewrite.or(tile),
            is_rewritten: rewrite.is_some(),
        })
    }

    /// The instructions that some rule or copy emits.
    pub fn emitted(&self) -> FxHashSet<Head> {
        let terms = self.set.provable().flatten().flat_map(|it| it.terms.iter());
        let instructions = terms.filter_map(|(_, term)| match term.kind {
            TermKind::Instruction(id) => Some(Head::Instruction(id)),
            _ => None,
        });
        instructions.collect()
    }

    pub fn cost(&self, processor: ProcessorId, instruction: &MachineInstruction) -> u32 {
        match instruction.opcode {
            Opcode::Target(id) => instruction_cost(self.set, processor, id),
            Opcode::Generic(_) => 0,
        }
    }
}

/// A function that returns a graph's results. Variable `n` is argument `n`.
pub fn function_of(graph: &Tree) -> Function {
    fn add(builder: &mut Builder, tree: &Tree) -> NodeId {
        let operands = Vec::from_iter(tree.operands.iter().map(|it| add(builder, it)));
        match tree.head {
            Head::Value(number) => builder.argument(number),
            Head::Literal(bits) => builder.constant(tree.ty, bits.into()),
            Head::Operation(op, _) => builder.node(op, tree.ty, &operands),
            head => unreachable!("a graph has no {head:?}"),
        }
    }
    let mut types = Vec::new();
    for (number, ty) in graph.nodes().filter_map(|it| Some((it.variable()?, it.ty))) {
        types.resize(types.len().max(number + 1), ty);
        types[number] = ty;
    }
    let has_flag = graph.op().is_some_and(|it| it.class() == OpClass::Overflow);
    let parameter = |(n, ty)| Parameter::new(format!("p{n}"), ParameterKind::Value, ty);
    let mut builder = Builder::new(Signature {
        name: "example".into(),
        parameters: types.into_iter().enumerate().map(parameter).collect(),
        results: [graph.ty]
            .into_iter()
            .chain(has_flag.then_some(Type::I1))
            .collect(),
        ..Signature::default()
    });
    let entry = builder.new_block();
    builder.start_block(entry);
    let mut results = vec![add(&mut builder, graph)];
    if has_flag {
        let flag = dagsel_runtime::ir::NewNode::new(Op::RESULT, Type::I1).payload(1);
        results.push(builder.add(flag, &results));
    }
    builder.node(Op::RET, Type::VOID, &results);
    builder.finish()
}
