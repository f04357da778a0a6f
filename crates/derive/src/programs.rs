//! The user's programs: what their code costs, and the groups of instructions in it.

use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::ir::{Function, NodeId, Op};
use dagsel_runtime::machine::{MachineFunction, Opcode};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::term::Qualifiers;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::candidate::Example;
use crate::lists::{OrderedMap, product};
use crate::machine::Machine;
use crate::selection::Selection;
use crate::tree::{Head, Tree, is_word};

const MOST_OPERATIONS: usize = 5;
const MOST_VALUES: usize = 3;
const MOST_CONSTANTS: usize = 3;

/// A function as selection gets it, after the passes and the rewriting.
pub struct Program {
    pub processor: ProcessorId,
    pub function: Function,
    /// For each node, whether all lanes have the same value.
    pub is_uniform: Vec<bool>,
}

impl Program {
    fn select(&self, selection: &Selection, scratch: &mut Scratch) -> Option<MachineFunction> {
        let facts = Analysis::with_uniform(self.is_uniform.clone());
        let graph = Analysed {
            function: &self.function,
            facts: &facts,
        };
        selection
            .selector(self.processor)?
            .select_values(&graph, scratch)
            .ok()
    }
}

/// What a table makes of a program.
pub struct Code {
    pub cost: u64,
    pub rules: FxHashSet<RuleId>,
}

/// The code of each program. `None` if one cannot be selected.
pub fn select_all(programs: &[&Program], selection: &Selection) -> Option<Vec<Code>> {
    let all = programs
        .par_iter()
        .map_init(Scratch::default, |scratch, program| {
            let code = program.select(selection, scratch)?;
            let costs = code
                .instructions()
                .iter()
                .map(|it| selection.cost(program.processor, it));
            let selector = selection.selector(program.processor)?;
            Some(Code {
                cost: costs.map(u64::from).sum(),
                rules: selector.tiles(scratch).map(|it| it.1).collect(),
            })
        });
    all.collect()
}

/// The graphs that take several instructions, those that weigh most in the programs first.
pub fn groups(programs: &[Program], machines: &[Machine], selection: &Selection) -> Vec<Example> {
    let found = programs
        .par_iter()
        .map_init(Scratch::default, |scratch, program| {
            let code = program.select(selection, scratch);
            let machine = &machines[program.processor.index()];
            code.map_or(Counts::default(), |code| {
                Tiling::new(program, &code, machine, selection, scratch).groups()
            })
        });
    let mut groups = Counts::default();
    for (example, count) in found.collect::<Vec<_>>().into_iter().flatten() {
        *groups.entry(example).or_default() += count;
    }
    // A small group is the likeliest to have a rule, and makes the larger ones around it needless.
    groups.sort_by_key(|example, count| {
        std::cmp::Reverse((count << 16) >> example.graph.operation_count())
    });
    groups.into_keys().collect()
}

/// How often each group occurs.
type Counts = OrderedMap<Example, u64>;

/// How the nodes of a function were selected.
struct Tiling<'a> {
    program: &'a Program,
    /// For each node that is the root of a tile, its cost.
    costs: Vec<Option<u32>>,
    /// The roots whose instructions the search cannot stand in for.
    is_special: Vec<bool>,
}

impl<'a> Tiling<'a> {
    fn new(
        program: &'a Program,
        code: &MachineFunction,
        machine: &Machine,
        selection: &Selection,
        scratch: &Scratch,
    ) -> Self {
        let nodes = program.function.node_count();
        let (mut costs, mut is_special) = (vec![None; nodes], vec![false; nodes]);
        let selector = selection.selector(program.processor);
        for (root, _) in selector.iter().flat_map(|it| it.tiles(scratch)) {
            costs[root.index()] = Some(0);
        }
        for instruction in code.instructions() {
            let root = instruction.node.index();
            *costs[root].get_or_insert(0) += selection.cost(program.processor, instruction);
            is_special[root] |= match instruction.opcode {
                Opcode::Target(id) => machine.operator(Head::Instruction(id)).is_none(),
                Opcode::Generic(_) => true,
            };
        }
        Tiling {
            program,
            costs,
            is_special,
        }
    }

    fn groups(&self) -> Counts {
        let mut groups = Counts::default();
        for root in self
            .program
            .function
            .nodes()
            .filter(|it| self.costs[it.index()].is_some())
        {
            for (graph, cost) in self.cuts(root, root, MOST_OPERATIONS) {
                let Some((shape, constants)) =
                    graph.commuted().abstracted(|_| false).filter(|_| cost > 1)
                else {
                    continue;
                };
                let matched = shape.constants().len();
                if matched > MOST_CONSTANTS
                    || !(1..=MOST_VALUES).contains(&(shape.variables().len() - matched))
                {
                    continue;
                }
                let example = Example {
                    processor: self.program.processor,
                    graph: shape.instantiate(&constants),
                    cost: Some(cost),
                };
                *groups.entry(example).or_default() += 1;
            }
        }
        groups
    }

    /// The trees of at most so many `operations` that start at `id` and consist of whole tiles,
    /// with their costs. A variable has the number of its node.
    fn cuts(&self, root: NodeId, id: NodeId, operations: usize) -> Vec<(Tree, u32)> {
        let function = &self.program.function;
        let (node, cost) = (&function[id], self.costs[id.index()]);
        if !is_word(node.ty) {
            return Vec::new();
        }
        if node.op == Op::CONSTANT {
            return vec![(Tree::literal(node.payload, node.ty), 0)];
        }
        let is_arithmetic = node.op.is_scalar_function() && !self.is_special[id.index()];
        let is_folded = cost.is_none() && is_arithmetic;
        let mut cuts = Vec::from_iter(
            (id != root && !is_folded).then(|| (Tree::value(id.index(), node.ty), 0)),
        );
        let is_own = node.uses == 1 && function.block_of(id) == function.block_of(root);
        if is_arithmetic && operations > 0 && (id == root || is_folded || is_own) {
            let operands = function
                .operands(id)
                .iter()
                .map(|it| self.cuts(root, *it, operations - 1));
            let qualifiers = Qualifiers {
                one_use: id != root && !is_folded,
                ..Qualifiers::default()
            };
            for choice in product(&Vec::from_iter(operands)) {
                let (operands, costs): (Vec<_>, Vec<u32>) = choice.into_iter().unzip();
                let tree = Tree::new(Head::Operation(node.op, qualifiers), node.ty, operands);
                if tree.operation_count() <= operations {
                    cuts.push((tree, cost.unwrap_or(0) + costs.iter().sum::<u32>()));
                }
            }
        }
        cuts
    }
}
