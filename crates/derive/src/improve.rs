//! Finds rules that make some examples cheaper.

use dagsel_runtime::description::ProcessorId;
use rayon::prelude::*;

use crate::candidate::{Candidate, Example};
use crate::generalize::generalize;
use crate::lists::OrderedMap;
use crate::machine::Machine;
use crate::observer::Observer;
use crate::search::{Effort, solve};
use crate::selection::Selection;
use crate::tree::{Head, Tree, Values};

/// Examples that differ only in their constants and processors.
pub struct Family {
    shape: Tree,
    members: Vec<(Values, Example)>,
}

/// Sorts examples into families, in order of first appearance. A family's members share their
/// `kept` literals.
pub fn families(
    examples: impl IntoIterator<Item = Example>,
    kept: fn(&Tree) -> bool,
) -> Vec<Family> {
    let mut families = OrderedMap::<_, Vec<_>>::default();
    for example in examples {
        let Some((shape, constants)) = example.graph.commuted().abstracted(kept) else {
            continue;
        };
        let graph = shape.instantiate(&constants);
        let members = families.entry(shape).or_default();
        members.push((constants, Example { graph, ..example }));
    }
    let family = |(shape, members)| Family { shape, members };
    families.into_iter().map(family).collect()
}

/// Searches on all cores. `machines` has every processor, in order.
pub fn improve(
    machines: &[Machine],
    families: &[Family],
    effort: Effort,
    observer: &dyn Observer,
) -> Vec<Candidate> {
    let rules = families.par_iter().with_max_len(1).flat_map_iter(|family| {
        let rules = family.rules(&|it| &machines[it.index()], effort);
        observer.advance();
        rules
    });
    rules.collect()
}

impl Family {
    /// Keeps so many members, and lowers their costs to what the latest rules reach.
    pub fn update(&mut self, members: usize, selection: &Selection) {
        self.members.truncate(members);
        for (_, example) in &mut self.members {
            let price = selection.price(example.processor, &example.graph, None);
            example.cost = example
                .cost
                .into_iter()
                .chain(price.map(|it| it.cost))
                .min();
        }
    }

    pub fn rules<'a>(
        &self,
        machine_of: &dyn Fn(ProcessorId) -> &'a Machine,
        effort: Effort,
    ) -> Vec<Candidate> {
        let mut rules: Vec<Candidate> = Vec::new();
        let has_values = self
            .shape
            .nodes()
            .any(|it| matches!(it.head, Head::Value(_)));
        for (constants, example) in &self.members {
            let machine = machine_of(example.processor);
            let cost_with = |rule: &Candidate| {
                let applies = rule.left.instantiate(constants) == example.graph
                    && rule.guards.iter().all(|it| it.holds(constants))
                    && machine.encodes(&rule.right, constants);
                machine.cost(&rule.right).filter(|_| applies)
            };
            let known = rules
                .iter()
                .enumerate()
                .filter_map(|(n, it)| Some((cost_with(it)?, n)));
            let mut best = known
                .min()
                .filter(|it| example.cost.is_none_or(|old| it.0 < old));
            let bound = best
                .map(|it| it.0)
                .or(example.cost)
                .map_or(Some(effort.cost), |it| it.checked_sub(1));
            if let Some(cost) = bound.map(|it| it.min(effort.cost)) {
                let found = solve(machine, &self.shape, constants, Effort { cost, ..effort });
                let cost = found.first().and_then(|it| machine.cost(it));
                // An identity such as `x + 0` is for a `Combine` to remove.
                let is_identity =
                    cost == Some(0) && has_values && !self.shape.constants().is_empty();
                if let Some(cost) = cost.filter(|_| !is_identity) {
                    best = Some((cost, rules.len()));
                    rules.push(generalize(machine, &self.shape, constants, &found));
                }
            }
            if let Some((cost, position)) = best {
                rules[position].add_example(example.clone(), cost);
            }
        }
        rules
    }
}
