//! Rules that load constants.
//!
//! The search finds those of one instruction. A longer rule splits the constant into two numbers
//! that one instruction joins again, and loads those with shorter rules.

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::ir::Op;

use crate::candidate::{Candidate, Example};
use crate::encoding::Constants;
use crate::generalize::encodings;
use crate::improve::families;
use crate::lists::{distinct, product};
use crate::machine::Machine;
use crate::operator::Operator;
use crate::samples::{self, Subset};
use crate::search::{Effort, POSITIONS};
use crate::selection::Selection;
use crate::tree::{MOST_NODES, MOST_VARIABLES, Tree, Values};

const MOST_COST: u32 = 8;
/// The highest cost of a loader that is only a part of others.
const MOST_PART_COST: u32 = 3;
/// A rule of several instructions must be the cheapest for one in this many samples.
const RARITY: usize = 30;

/// A rule for the constants of one type, in terms of variable 0.
#[derive(Clone)]
struct Loader {
    left: Tree,
    guards: Vec<Tree>,
    right: Tree,
    cost: u32,
    /// The samples that it loads.
    loads: Subset,
    /// Whether it becomes a rule.
    is_chosen: bool,
}

/// An instruction that gives the constant. Its variable `n + 1` is a register that holds `parts[n]`.
struct Step {
    condition: Option<Tree>,
    parts: Vec<Tree>,
    right: Tree,
}

struct Loaders<'a> {
    machine: &'a Machine,
    constant: Tree,
    samples: Vec<Values>,
}

/// The rules that make some constant cheaper on a processor.
pub fn rules(machine: &Machine, selection: &Selection) -> Vec<Candidate> {
    let (mut types, mut all, mut rules) = (machine.legal.clone(), Vec::new(), Vec::new());
    types.sort_by_key(|it| it.is_float());
    for ty in types {
        let samples = Vec::from_iter(
            samples::constants(ty)
                .into_iter()
                .map(|it| [it; MOST_VARIABLES]),
        );
        let example = |values: &Values| {
            let (processor, graph) = (machine.processor, Tree::literal(values[0], ty));
            let cost = selection.price(processor, &graph, None).map(|it| it.cost);
            Example {
                processor,
                graph,
                cost,
            }
        };
        let examples = Vec::from_iter(samples.iter().map(example));
        let loaders = Loaders {
            machine,
            constant: Tree::leaf(Op::CONSTANT, 0, ty),
            samples,
        };
        let start = all.len();
        loaders.extend(&mut all);

        let chosen = Vec::from_iter(all[start..].iter().filter(|it| it.is_chosen));
        let mut open = Subset::from_iter(examples.iter().map(|_| true));
        for (position, loader) in chosen.iter().enumerate() {
            let mut rule = Candidate::new(
                RuleKind::Pat,
                loader.left.clone(),
                loader.guards.clone(),
                loader.right.clone(),
            );
            // At one rank the cheaper rule wins, so only equal costs need a rank between them.
            let is_tie = |pair: &&[&Loader]| {
                pair[0].cost == pair[1].cost && pair[0].loads.and(&pair[1].loads).count() > 0
            };
            let (later, last) = (&chosen[position..], chosen.len() - 1);
            rule.added_complexity = later.windows(2).filter(is_tie).count() as i64;
            rule.added_complexity += i64::from(loader.guards.is_empty() && position < last);
            for (n, example) in examples.iter().enumerate() {
                if open.has(n)
                    && loader.loads.has(n)
                    && example.cost.is_none_or(|old| loader.cost < old)
                {
                    rule.add_example(example.clone(), loader.cost);
                }
            }
            open = open.without(&loader.loads);
            rules.extend((!rule.examples.is_empty()).then_some(rule));
        }
    }
    rules
}

impl Loaders<'_> {
    /// Adds the loaders of this type to those of the earlier types, the cheapest first.
    fn extend(&self, all: &mut Vec<Loader>) {
        let (steps, mut open) = (self.steps(), self.subset(|_| true));
        for cost in 0..=MOST_COST {
            let mut fresh = if cost <= 2 {
                self.single(cost, &open)
            } else {
                Vec::new()
            };
            fresh.extend(steps.iter().flat_map(|step| self.apply(step, cost, all)));
            let gain = |it: &Loader, open: &Subset| it.loads.and(open).count();
            loop {
                let rank = |(n, it): &(usize, &Loader)| {
                    let size = it
                        .guards
                        .iter()
                        .chain([&it.right])
                        .map(|it| it.size)
                        .sum::<u32>();
                    (
                        gain(it, &open),
                        it.guards.is_empty() && it.loads.count() == self.samples.len(),
                        std::cmp::Reverse((size, *n)),
                    )
                };
                let Some((best, loader)) = fresh.iter().enumerate().max_by_key(rank) else {
                    break;
                };
                let gain = gain(loader, &open);
                let is_worthy = cost <= u32::from(gain > 1)
                    || gain == open.count()
                    || gain * RARITY >= self.samples.len();
                if gain == 0 || !is_worthy {
                    break;
                }
                open = open.without(&loader.loads);
                all.push(Loader {
                    is_chosen: true,
                    ..fresh.remove(best)
                });
            }
            if open.count() == 0 {
                return;
            }
            for loader in fresh
                .into_iter()
                .filter(|it| cost <= MOST_PART_COST && it.left.bits().is_none())
            {
                if !all
                    .iter()
                    .any(|it| it.left == loader.left && it.loads == loader.loads)
                {
                    all.push(loader);
                }
            }
        }
    }

    fn subset(&self, has: impl FnMut(&Values) -> bool) -> Subset {
        self.samples.iter().map(has).collect()
    }

    fn loader(&self, left: Tree, guards: Vec<Tree>, right: Tree) -> Option<Loader> {
        let loads = self.subset(|values| {
            left.evaluate(values) == Some(values[0])
                && guards.iter().all(|it| it.holds(values))
                && self.machine.run(&right, left.ty, values) == Ok(values[0])
        });
        let cost = self.machine.cost(&right)?;
        (loads.count() > 0).then_some(Loader {
            left,
            guards,
            right,
            cost,
            loads,
            is_chosen: false,
        })
    }

    /// The loaders of at most one instruction.
    fn single(&self, cost: u32, open: &Subset) -> Vec<Loader> {
        let samples = self.samples.iter().enumerate().filter(|it| open.has(it.0));
        let examples = samples.map(|(_, values)| Example {
            processor: self.machine.processor,
            graph: Tree::literal(values[0], self.constant.ty),
            cost: None,
        });
        let mut costs = self.machine.operators.iter().map(|it| it.cost);
        if cost > 1 && (open.count() < self.samples.len() || !costs.any(|it| it == cost)) {
            return Vec::new();
        }
        let effort = Effort::brief(cost);
        let rules = families(examples, |_| false)
            .into_iter()
            .flat_map(|it| it.rules(&|_| self.machine, effort));
        rules
            .filter_map(|it| self.loader(it.left, it.guards, it.right))
            .collect()
    }

    /// The ways to take the constant apart.
    fn splits(&self) -> Vec<Vec<Tree>> {
        let c = &self.constant;
        let legal = self
            .machine
            .legal
            .iter()
            .filter(|it| it.is_int() && it.width() > 1);
        if c.ty.is_float() {
            return legal
                .flat_map(|it| c.conversions(*it))
                .map(|it| vec![it])
                .collect();
        }
        let (zeros, spare) = (c.unary(Op::CTTZ), c.unary(Op::CTLZ));
        let mut splits = vec![
            vec![c.binary(Op::SRA, &zeros), zeros],
            vec![
                c.binary(Op::SHL, &spare)
                    .binary(Op::OR, &spare.ones_below()),
                spare,
            ],
        ];
        for &bits in self.machine.fields.iter().filter(|it| **it < c.ty.width()) {
            let mut pairs = vec![[c.by(Op::SRA, bits.into()), c.number(bits.into())]];
            pairs.extend(
                [c.low_signed(bits), c.low_unsigned(bits)]
                    .map(|low| [c.binary(Op::SUB, &low), low]),
            );
            // An instruction may put a field above the bits that are loaded.
            let above = c.by(Op::SRL, bits.into());
            let widths = self
                .machine
                .fields
                .iter()
                .filter(|it| bits + **it < c.ty.width() && bits % **it == 0);
            let parts = [above.clone()]
                .into_iter()
                .chain(widths.map(|it| above.low_unsigned(*it)));
            pairs.extend(parts.map(|part| [c.low_unsigned(bits), part]));
            for [rest, part] in pairs {
                let narrower = legal.clone().filter(|it| it.width() < c.ty.width());
                let rests = [rest.clone()]
                    .into_iter()
                    .chain(narrower.map(|it| rest.convert(Op::TRUNC, *it)));
                splits.extend(rests.map(|rest| vec![rest, part.clone()]));
            }
        }
        splits
    }

    /// For each split, the first instruction that joins it with an immediate, and the first that
    /// does so from registers.
    fn steps(&self) -> Vec<Step> {
        let c = &self.constant;
        let narrower = self
            .machine
            .legal
            .iter()
            .map(|it| it.width())
            .filter(|it| (8..c.ty.width()).contains(it));
        let tests = narrower.flat_map(|it| [c.fits_signed(it), c.ends_in_zeros(it)]);
        let fields = self
            .machine
            .fields
            .iter()
            .filter(|it| **it < c.ty.width() && **it % 16 == 0);
        let tests = tests
            .chain(fields.rev().map(|it| c.fits_unsigned(*it)))
            .filter(|_| c.ty.is_int());
        let conditions = Vec::from_iter([None].into_iter().chain(tests.map(Some)));
        let mut steps = Vec::new();
        for split in self.splits() {
            for parts in distinct([1, split.len()])
                .into_iter()
                .map(|count| &split[..count])
            {
                let rights = self.joins(&split, parts.len());
                let mut tries = conditions
                    .iter()
                    .flat_map(|it| rights.iter().map(move |right| (it, right)));
                let found = tries.find(|(condition, right)| {
                    let mut verdicts = self.samples.iter().filter_map(|sample| {
                        let mut values = *sample;
                        for (value, part) in values[1..].iter_mut().zip(&split) {
                            *value = part.evaluate(sample)?;
                        }
                        let applies = condition.as_ref().is_none_or(|it| it.holds(sample));
                        applies.then(|| self.machine.run(right, c.ty, &values) == Ok(sample[0]))
                    });
                    verdicts.next() == Some(true) && verdicts.all(|it| it)
                });
                steps.extend(found.map(|(condition, right)| Step {
                    condition: condition.clone(),
                    parts: parts.to_vec(),
                    right: right.clone(),
                }));
            }
        }
        steps
    }

    /// The instructions that take the parts of a split in order, the first `registers` in registers.
    fn joins(&self, split: &[Tree], registers: usize) -> Vec<Tree> {
        let operators = self
            .machine
            .operators
            .iter()
            .filter(|it| it.types.contains(&self.constant.ty));
        let join = |operator: &Operator| {
            let mut parts = split.iter().enumerate();
            let operands = operator.inputs.iter().map(|input| {
                let literals =
                    |all: &[u64]| Vec::from_iter(all.iter().map(|it| Tree::literal(*it, input.ty)));
                if let Constants::Default(bits) = input.constants {
                    return literals(&[bits]);
                }
                match parts.next() {
                    Some((n, part)) if n < registers => Vec::from_iter(
                        input
                            .types
                            .contains(&part.ty)
                            .then(|| Tree::value(n + 1, part.ty)),
                    ),
                    Some((_, part)) => Vec::from_iter(
                        part.conversions(input.ty)
                            .first()
                            .map(|it| it.clone().folded()),
                    ),
                    None if input.types.is_empty() && operator.inputs.len() == split.len() + 1 => {
                        literals(&POSITIONS)
                    }
                    None => Vec::new(),
                }
            });
            let mut choices = product(&Vec::from_iter(operands));
            choices.retain(|_| parts.len() == 0);
            Vec::from_iter(
                choices
                    .into_iter()
                    .map(|it| Tree::new(operator.head, operator.meaning.ty, it)),
            )
        };
        let mut joins = Vec::from_iter(operators.flat_map(join));
        joins.sort_by_key(|it| self.machine.cost(it));
        joins
    }

    /// The loaders of this cost that end in a step.
    fn apply(&self, step: &Step, cost: u32, known: &[Loader]) -> Vec<Loader> {
        let mut guards = encodings(self.machine, &step.right);
        guards.extend(step.condition.clone());
        guards.retain(|it| !self.is_certain(it));
        let mut partial = vec![(
            guards,
            step.right.clone(),
            self.machine.cost(&step.right).unwrap_or(0),
        )];
        for (n, part) in step.parts.iter().enumerate() {
            let (register, at) = (Tree::value(n + 1, part.ty), std::slice::from_ref(part));
            let loaders = known
                .iter()
                .filter(|it| it.left.ty == part.ty && it.left.bits().is_none());
            // A float has the rules of its bits. Other rules build on parts only for the last constants.
            let loaders = loaders
                .filter(|it| it.is_chosen || self.constant.ty.is_int() && step.parts.len() == 2);
            let is_last = n + 1 == step.parts.len();
            let mut longer = Vec::new();
            for ((guards, right, so_far), loader) in partial
                .iter()
                .flat_map(|it| loaders.clone().map(move |loader| (it, loader)))
            {
                let total = so_far + loader.cost;
                if total == cost || total < cost && !is_last {
                    let own = loader
                        .guards
                        .iter()
                        .map(|it| it.substitute(at).simplified());
                    let own = own.filter(|it| !self.is_certain(it));
                    // Of two loaders, each must take whatever it gets.
                    let guards = distinct(guards.iter().cloned().chain(own));
                    if step.parts.len() == 1 || guards.is_empty() {
                        longer.push((
                            guards,
                            right.replace(&register, &loader.right.substitute(at).simplified()),
                            total,
                        ));
                    }
                }
            }
            partial = longer;
        }
        let small = partial
            .into_iter()
            .filter(|it| it.1.size <= MOST_NODES && it.0.iter().all(|it| it.size <= MOST_NODES));
        let loader = |(guards, right, _)| self.loader(self.constant.clone(), guards, right);
        small.filter_map(loader).collect()
    }

    fn is_certain(&self, test: &Tree) -> bool {
        self.samples.iter().all(|it| test.holds(it))
    }
}
