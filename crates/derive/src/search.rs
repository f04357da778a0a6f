//! Finds the cheapest right sides for a left side whose constants are known.
//!
//! The search builds trees of instructions bottom-up, in order of cost. It indexes them by their
//! values on some test inputs, and builds only on the first tree that has those values.

use dagsel_runtime::ir::{Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encoding::Constants;
use crate::lists::{distinct, product};
use crate::machine::Machine;
use crate::operator::Operator;
use crate::tree::{Head, MOST_VARIABLES, Tree, Values, mask};
use crate::{samples, terms};

/// The inputs that index a tree.
const TESTS: usize = 24;
/// The inputs that a solution must pass.
const CONFIRMATIONS: usize = 256;
const MOST_SOLUTIONS: usize = 8;
/// The ways in which an instruction that loads a constant may say where its immediate goes.
pub const POSITIONS: [u64; 6] = [1, 2, 3, 16, 32, 48];

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The highest cost of a solution.
    pub cost: u32,
    /// How many trees of one cost it may try.
    pub trees: usize,
}

impl Effort {
    /// For one of many graphs that may have better code.
    pub fn brief(cost: u32) -> Effort {
        Effort {
            cost,
            trees: 1 << 20,
        }
    }

    /// For an operation that a promise needs.
    pub fn thorough(cost: u32) -> Effort {
        Effort {
            cost,
            trees: 1 << 28,
        }
    }
}

/// A tree, with what its register holds on each test. An immediate has no types.
struct Entry<'a> {
    tree: Tree,
    types: &'a [Type],
    /// A bit for each variable that it reads.
    variables: u8,
    images: [u64; TESTS],
}

/// An operator, with the entries that each of its inputs ranges over.
struct Job<'a> {
    operator: &'a Operator,
    operands: Vec<Vec<u32>>,
    size: usize,
}

struct Search<'a> {
    machine: &'a Machine,
    left: &'a Tree,
    inputs: &'a [(Values, u64)],
    entries: Vec<Entry<'a>>,
    /// The entries in registers, by cost.
    levels: Vec<Vec<u32>>,
    immediates: FxHashMap<Type, Vec<u32>>,
    seen: FxHashSet<(&'a [Type], Type, [u64; TESTS])>,
    /// The variables of the left side, all of which a solution reads.
    variables: u8,
    /// Whether some job was too large.
    is_partial: bool,
}

/// The bits of a left side's value that are specified.
pub fn specified_bits(left: &Tree) -> u64 {
    match left.op() {
        Some(Op::ANYEXT) => mask(left.operands[0].ty),
        _ => mask(left.ty),
    }
}

/// Some of the cheapest right sides for `left` with these `constants`. Their immediates are literals.
pub fn solve(machine: &Machine, left: &Tree, constants: &Values, effort: Effort) -> Vec<Tree> {
    let mut inputs = samples::inputs(&mut samples::seeded(), left, constants, CONFIRMATIONS);
    // A `Combine` should turn a graph that always has one value into that.
    if inputs.len() < TESTS || left.op().is_some() && inputs.iter().all(|it| it.1 == inputs[0].1) {
        return Vec::new();
    }
    // The first tests get different results, so that few trees pass them.
    let mut counts = FxHashMap::<u64, usize>::default();
    inputs.sort_by_cached_key(|it| *counts.entry(it.1).and_modify(|it| *it += 1).or_default());

    let matched = left.constants();
    let mut best: Vec<Tree> = Vec::new();
    // Computed immediates make some jobs too large, so a second search goes without them.
    for is_computing in [true, false] {
        let mut search = Search::new(machine, left, &inputs);
        for ty in distinct(
            machine
                .operators
                .iter()
                .flat_map(|it| &it.inputs)
                .map(|it| it.ty),
        ) {
            let mut terms = terms::immediates(&matched, ty, &machine.fields);
            terms.retain(|it| is_computing || it.size == 1);
            let values = terms.iter().filter_map(|it| it.evaluate(constants));
            let widths = left
                .nodes()
                .map(|it| u64::from(it.ty.width()))
                .filter(|it| *it > 1);
            let widths = distinct(widths)
                .into_iter()
                .flat_map(|it| [it, it - 1])
                .filter(|_| is_computing);
            let plain = [0, 1, u64::MAX].into_iter().chain(widths);
            let plain = plain.chain(POSITIONS.into_iter().filter(|_| left.size == 1));
            search.add_immediates(
                ty,
                values.chain(plain.take(if ty.is_float() { 1 } else { usize::MAX })),
            );
        }
        let cost = best.first().and_then(|it| machine.cost(it));
        let cost = cost.map_or(effort.cost, |it| it.saturating_sub(1));
        let found = search.run(Effort { cost, ..effort });
        if !found.is_empty() {
            best = found;
        }
        if !search.is_partial {
            break;
        }
    }
    // Of equal trees, the best has the instruction that is meant for the operation.
    best.sort_by_key(|right| {
        let meaning = machine.operator(right.head).map_or(right, |it| &it.meaning);
        let is_alike = |it: &Tree| it.op() == left.op() && it.ty == left.ty;
        let registers = right
            .nodes()
            .filter(|it| matches!(it.head, Head::Register(_)));
        (!meaning.nodes().any(is_alike), registers.count())
    });
    best
}

impl<'a> Search<'a> {
    fn new(machine: &'a Machine, left: &'a Tree, inputs: &'a [(Values, u64)]) -> Search<'a> {
        let mut search = Search {
            machine,
            left,
            inputs,
            entries: Vec::new(),
            levels: vec![Vec::new()],
            immediates: FxHashMap::default(),
            seen: FxHashSet::default(),
            variables: 0,
            is_partial: false,
        };
        for tree in distinct(left.nodes()) {
            if let Head::Value(number) = tree.head {
                search.variables |= 1 << number;
                let bits = inputs.iter().map(|it| Some(it.0[number]));
                search.keep(
                    tree.clone(),
                    std::slice::from_ref(&tree.ty),
                    1 << number,
                    bits,
                );
            }
        }
        for (tree, bits) in &machine.registers {
            let types = std::slice::from_ref(&tree.ty);
            search.keep(tree.clone(), types, 0, std::iter::repeat(Some(*bits)));
        }
        search
    }

    fn add_immediates(&mut self, ty: Type, values: impl Iterator<Item = u64>) {
        let inputs = self.machine.operators.iter().flat_map(|it| &it.inputs);
        let defaults = inputs.filter_map(|it| match it.constants {
            Constants::Default(bits) if it.ty == ty => Some(bits),
            _ => None,
        });
        for bits in distinct(values.chain(defaults).map(|it| it & mask(ty))) {
            (self.immediates.entry(ty).or_default()).push(self.entries.len() as u32);
            self.entries.push(Entry {
                tree: Tree::literal(bits, ty),
                types: &[],
                variables: 0,
                images: [bits; TESTS],
            });
        }
    }

    /// Adds a tree to the last level, unless it gives poison or an earlier one has its values.
    fn keep(
        &mut self,
        tree: Tree,
        types: &'a [Type],
        variables: u8,
        bits: impl Iterator<Item = Option<u64>>,
    ) {
        let mut values = [0; TESTS];
        for (value, bits) in values.iter_mut().zip(bits) {
            let Some(bits) = bits else { return };
            *value = bits;
        }
        // A tree such as `x & 0` is no way to load a constant.
        let is_roundabout =
            variables != 0 && tree.size > 1 && values.iter().all(|it| *it == values[0]);
        if !is_roundabout && self.seen.insert((types, tree.ty, values)) {
            let id = self.entries.len() as u32;
            let noise = |test| u64::from(id) << 40 | (test as u64) << 20 | u64::from(id);
            let images =
                std::array::from_fn(|it| self.machine.image(tree.ty, values[it], noise(it)));
            self.levels.last_mut().expect("there is a level").push(id);
            self.entries.push(Entry {
                tree,
                types,
                variables,
                images,
            });
        }
    }

    fn run(&mut self, effort: Effort) -> Vec<Tree> {
        let free = self.levels[0]
            .iter()
            .map(|&it| &self.entries[it as usize].tree);
        let found = Vec::from_iter(free.filter(|it| self.is_right(it)).cloned());
        if !found.is_empty() {
            return found;
        }
        for cost in 1..=effort.cost {
            let jobs = self.jobs(cost);
            let found = self
                .affordable(&jobs, effort.trees)
                .flat_map(|it| self.solutions(it));
            let found = Vec::from_iter(found.take(MOST_SOLUTIONS));
            let size = jobs
                .iter()
                .fold(0, |sum: usize, it| sum.saturating_add(it.size));
            self.is_partial |=
                size > effort.trees || cost < effort.cost && size > effort.trees / TESTS;
            if !found.is_empty() || cost == effort.cost {
                return found;
            }
            self.levels.push(Vec::new());
            for job in Vec::from_iter(self.affordable(&jobs, effort.trees / TESTS)) {
                self.grow(job);
            }
        }
        Vec::new()
    }

    /// The smallest jobs, up to so many trees in all, in the order of the pattern file.
    fn affordable<'j>(
        &self,
        jobs: &'j [Job<'a>],
        trees: usize,
    ) -> impl Iterator<Item = &'j Job<'a>> + use<'a, 'j> {
        let mut sizes = Vec::from_iter(jobs.iter().enumerate().map(|(n, it)| (it.size, n)));
        sizes.sort_unstable();
        let mut left_over = Some(trees);
        let last = sizes.into_iter().take_while(|it| {
            left_over = left_over.and_then(|trees| trees.checked_sub(it.0));
            left_over.is_some()
        });
        let last = last.last();
        let jobs = jobs.iter().enumerate();
        jobs.filter(move |(n, it)| Some((it.size, *n)) <= last)
            .map(|it| it.1)
    }

    /// Each way to make a tree of this cost from the cheaper ones.
    fn jobs(&self, cost: u32) -> Vec<Job<'a>> {
        let units = slow_units(self.left);
        let mut lists = FxHashMap::<(&[Type], usize), Vec<u32>>::default();
        let mut jobs = Vec::new();
        for operator in &self.machine.operators {
            let Some(spare) = cost.checked_sub(operator.cost) else {
                continue;
            };
            // A constant may be loaded by an instruction that moves floats.
            if slow_units(&operator.meaning) & !units != 0 && self.variables != 0 {
                continue;
            }
            // An input has a level of entries, or else the immediates.
            let choices = operator.inputs.iter().map(|input| {
                let levels = (0..=spare as usize).filter(|_| !input.types.is_empty());
                let immediates = (input.constants != Constants::None).then_some(None);
                Vec::from_iter(levels.map(Some).chain(immediates))
            });
            for choice in product(&Vec::from_iter(choices)) {
                let given = operator
                    .inputs
                    .iter()
                    .zip(&choice)
                    .filter(|it| !it.0.is_default());
                let is_constant = given.clone().all(|it| it.1.is_none());
                if choice.iter().flatten().sum::<usize>() != spare as usize
                    || is_constant && given.count() > if self.variables == 0 { 2 } else { 1 }
                {
                    continue;
                }
                let operands = operator.inputs.iter().zip(choice).map(|(input, level)| {
                    let entry = |id: &u32| &self.entries[*id as usize];
                    let Some(level) = level else {
                        let all = self.immediates[&input.ty].iter();
                        return all
                            .filter(|it| input.takes(entry(it).images[0]))
                            .copied()
                            .collect();
                    };
                    let fits =
                        |id: &&u32| entry(id).types.iter().any(|it| input.types.contains(it));
                    let list = || self.levels[level].iter().filter(fits).copied().collect();
                    lists
                        .entry((&input.types, level))
                        .or_insert_with(list)
                        .clone()
                });
                let operands: Vec<Vec<u32>> = operands.collect();
                let size = operands
                    .iter()
                    .fold(1, |size: usize, it| size.saturating_mul(it.len()));
                jobs.extend((size > 0).then_some(Job {
                    operator,
                    operands,
                    size,
                }));
            }
        }
        jobs
    }

    fn solutions(&self, job: &Job<'a>) -> Vec<Tree> {
        let (mut found, operator, ty) = (Vec::new(), job.operator, self.left.ty);
        if !operator.types.contains(&ty) {
            return found;
        }
        let (from, specified) = (operator.meaning.ty, specified_bits(self.left));
        let passes = |ids: &[u32], test: usize| {
            let image = self
                .machine
                .image(from, self.apply(operator, ids, test)?, test as u64);
            let bits = self.machine.read(image, from, ty)?;
            ((bits ^ self.inputs[test].1) & specified == 0).then_some(())
        };
        each_choice(&job.operands, |ids| {
            if found.len() < MOST_SOLUTIONS
                && self.variables_of(ids) == self.variables
                && (0..TESTS).all(|test| passes(ids, test).is_some())
            {
                found.extend(Some(self.tree(operator, ids)).filter(|it| self.is_right(it)));
            }
        });
        found
    }

    fn grow(&mut self, job: &Job<'a>) {
        let operator = job.operator;
        each_choice(&job.operands, |ids| {
            let entries = ids.iter().map(|&it| &self.entries[it as usize]);
            let mut immediates = Values::default();
            for (immediate, entry) in immediates.iter_mut().zip(entries.clone()) {
                *immediate = entry.tree.bits().unwrap_or(0);
            }
            // A constant is loaded by one instruction.
            let variables = self.variables_of(ids);
            let is_useful = variables != 0 || entries.clone().all(|it| it.tree.size == 1);
            if is_useful && operator.encodes(&immediates) {
                let bits: [_; TESTS] = std::array::from_fn(|test| self.apply(operator, ids, test));
                self.keep(
                    self.tree(operator, ids),
                    &operator.types,
                    variables,
                    bits.into_iter(),
                );
            }
        });
    }

    #[inline]
    fn variables_of(&self, ids: &[u32]) -> u8 {
        ids.iter()
            .fold(0, |all, &it| all | self.entries[it as usize].variables)
    }

    #[inline]
    fn apply(&self, operator: &Operator, ids: &[u32], test: usize) -> Option<u64> {
        let mut values = Values::default();
        for ((value, input), &id) in values.iter_mut().zip(&operator.inputs).zip(ids) {
            let entry = &self.entries[id as usize];
            *value = match input.ty {
                Type::I1 => self
                    .machine
                    .read(entry.images[test], entry.tree.ty, Type::I1)?,
                _ => entry.images[test],
            };
        }
        operator.meaning.evaluate(&values)
    }

    fn tree(&self, operator: &Operator, ids: &[u32]) -> Tree {
        let operands = ids.iter().map(|&it| self.entries[it as usize].tree.clone());
        Tree::new(operator.head, operator.meaning.ty, operands.collect())
    }

    fn is_right(&self, right: &Tree) -> bool {
        let (ty, specified) = (self.left.ty, specified_bits(self.left));
        (!right.operands.is_empty() || self.machine.shares_register(right.ty, ty))
            && self.inputs.iter().all(|(values, expected)| {
                let found = self.machine.run(right, ty, values);
                found.is_ok_and(|bits| (bits ^ expected) & specified == 0)
            })
    }
}

/// A bit each for floats, multiplication and division. Most files give every instruction one cost,
/// so the search keeps these for left sides that have them.
fn slow_units(tree: &Tree) -> u8 {
    tree.nodes().fold(0, |units, it| {
        units
            | u8::from(it.ty.is_float())
            | match it.op() {
                Some(Op::MUL | Op::MULHS | Op::MULHU) => 0b010,
                Some(Op::SDIV | Op::UDIV | Op::SREM | Op::UREM) => 0b110,
                _ => 0,
            }
    })
}

/// Visits each way to take one item from every list. No list is empty.
fn each_choice(lists: &[Vec<u32>], mut visit: impl FnMut(&[u32])) {
    let (mut positions, mut choice) = (
        [0; MOST_VARIABLES],
        Vec::from_iter(lists.iter().map(|it| it[0])),
    );
    loop {
        visit(&choice);
        let Some(next) = (0..lists.len()).rfind(|&it| positions[it] + 1 < lists[it].len()) else {
            return;
        };
        positions[next] += 1;
        positions[next + 1..].fill(0);
        for index in next..lists.len() {
            choice[index] = lists[index][positions[index]];
        }
    }
}
