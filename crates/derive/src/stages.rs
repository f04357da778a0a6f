//! The stages of a run. Each proposes rules in rounds, so that a later round sees the costs that the
//! earlier ones have reached. An error means that the solver failed.

use dagsel_matcher_gen::{Records, Subject};
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::rewrite::Stages;
use rayon::prelude::*;

use crate::candidate::{Candidate, Example};
use crate::direct::Restater;
use crate::draft::Draft;
use crate::improve::{families, improve};
use crate::lists::distinct;
use crate::machine::Machine;
use crate::request::Request;
use crate::search::Effort;
use crate::tree::Tree;
use crate::{constants, expansions, programs, shapes};

/// How many shapes of groups are searched in all, and before each admission.
const MOST_GROUPS: usize = 3000;
const GROUPS_AT_ONCE: usize = 300;
/// How many of a shape's sets of constants are searched.
const MOST_MEMBERS: usize = 3;

pub struct Run<'a> {
    pub request: &'a Request<'a>,
    pub records: &'a Records,
    pub machines: &'a [Machine],
    pub draft: Draft<'a>,
}

/// How to look for a rule that a promise needs. A search goes up to some cost.
#[derive(Clone, Copy)]
enum Remedy {
    Expand,
    /// For every operation on the way to the gap.
    SearchPath(u32),
    SearchCulprit(u32),
}

const REMEDIES: [Remedy; 5] = [
    Remedy::Expand,
    Remedy::SearchPath(2),
    Remedy::SearchCulprit(3),
    Remedy::SearchCulprit(4),
    Remedy::SearchPath(3),
];

impl Run<'_> {
    pub fn all(&mut self) -> Result<(), String> {
        if !self.request.programs.is_empty() {
            return self.groups();
        }
        self.basics()?;
        self.promises()?;
        self.missing()?;
        for cost in [1, 2] {
            self.immediates(cost)?;
        }
        for cost in [1, 2] {
            self.compounds(cost)?;
        }
        self.sequences()
    }

    /// Constants, operand forms, effects, and the operations that are one instruction.
    fn basics(&mut self) -> Result<(), String> {
        let selection = &self.draft.selection();
        let restater = Restater {
            selection,
            records: self.records,
            machines: self.machines,
        };
        let mut rules = [restater.alternatives(), restater.instructions()].concat();
        rules.extend(self.on_each_processor("constants", |it| constants::rules(it, selection)));
        self.draft.admit(rules)?;
        let rules = self.search("operations", self.operations(), Effort::brief(1));
        self.draft.admit(rules).map(drop)
    }

    /// Tries ever dearer remedies, and starts again after each success.
    fn promises(&mut self) -> Result<(), String> {
        let mut next = 0;
        while next < REMEDIES.len() && self.draft.broken_promises().next().is_some() {
            let mut examples = self.needed(matches!(REMEDIES[next], Remedy::SearchPath(_)));
            let rules = match REMEDIES[next] {
                Remedy::Expand => self.expansions(&examples),
                Remedy::SearchPath(cost) | Remedy::SearchCulprit(cost) => {
                    // It is better expanded into the wider comparison, which a branch can fold.
                    let all = examples.clone();
                    let can_wait =
                        |it: &Example| all.iter().any(|wide| is_wider_comparison(wide, it));
                    examples.retain(|it| cost > 2 || !can_wait(it));
                    self.search("promises", examples, Effort::thorough(cost))
                }
            };
            next = if self.draft.admit(rules)? {
                0
            } else {
                next + 1
            };
        }
        Ok(())
    }

    /// The operations that two instructions can do, though no promise needs them.
    fn missing(&mut self) -> Result<(), String> {
        let mut examples = self.operations();
        examples.retain(|it| it.cost.is_none());
        let rules = self.search("operations", examples, Effort::brief(2));
        self.draft.admit(rules).map(drop)
    }

    /// The operations that have a `Pat`, with a constant operand.
    fn immediates(&mut self, cost: u32) -> Result<(), String> {
        let selection = self.draft.selection();
        let mut examples = self.examples(|machine| {
            let mut graphs = shapes::operations(&machine.legal);
            graphs.retain(shapes::is_usual);
            // An instruction may exist only with an immediate.
            graphs.retain(|it| {
                selection
                    .price(machine.processor, it, Some(Stages::All))
                    .map_or(cost == 1 && it.operands.len() == 2, |it| !it.is_rewritten)
            });
            let graphs = graphs
                .iter()
                .flat_map(|it| shapes::with_constants(it, &machine.fields));
            graphs.collect()
        });
        examples.retain(|it| it.graph.operation_count() == 1);
        let rules = self.search("immediates", examples, Effort::brief(cost));
        self.draft.admit(rules).map(drop)
    }

    /// The instructions that do several operations.
    fn compounds(&mut self, cost: u32) -> Result<(), String> {
        let emitted = self.draft.selection().emitted();
        let mut examples = self.examples(|machine| {
            let graphs = machine.operators.par_iter().flat_map_iter(|operator| {
                // Such semantics spell out the corner cases of an operation that has its rule.
                let has_cases = operator.meaning.operation_count() > 2
                    && operator
                        .meaning
                        .nodes()
                        .any(|it| it.op() == Some(Op::SELECT));
                match has_cases && emitted.contains(&operator.head) {
                    true => Vec::new(),
                    false => shapes::of_instruction(machine, operator),
                }
            });
            graphs.collect()
        });
        examples.retain(|it| it.graph.operation_count() > 1);
        let mut rules = self.search("instructions", examples, Effort::brief(cost));
        // Only the loading of constants may come on top of the instruction.
        let is_given = |it: &Tree| it.operands.is_empty() || it.variables() == it.constants();
        rules.retain(|it| it.right.operands.iter().all(is_given));
        self.draft.admit(rules).map(drop)
    }

    /// Two instructions, or a wider operation, in place of a dearer expansion.
    fn sequences(&mut self) -> Result<(), String> {
        let selectable = |run: &Self| {
            let mut examples = run.operations();
            examples.retain(|it| it.cost.is_some() && !is_comparison(it));
            examples
        };
        let rules = self.search("sequences", selectable(self), Effort::brief(2));
        self.draft.admit(rules)?;
        let (selection, machines) = (self.draft.selection(), self.machines);
        let widened =
            |it: Example| expansions::widened(&machines[it.processor.index()], &selection, &it);
        let mut rules = Vec::from_iter(selectable(self).into_iter().filter_map(widened));
        rules.extend(
            machines
                .iter()
                .flat_map(|it| expansions::in_two_steps(it, &selection)),
        );
        self.draft.admit(rules).map(drop)
    }

    /// Groups of instructions in the user's programs.
    fn groups(&mut self) -> Result<(), String> {
        let Request {
            programs, observer, ..
        } = *self.request;
        let groups = programs::groups(programs, self.machines, &self.draft.selection());
        let mut families = families(groups, |_| false);
        families.truncate(MOST_GROUPS);
        let batches = families.len().div_ceil(GROUPS_AT_ONCE);
        for (number, batch) in (1..).zip(families.chunks_mut(GROUPS_AT_ONCE)) {
            let selection = self.draft.selection();
            batch
                .iter_mut()
                .for_each(|it| it.update(MOST_MEMBERS, &selection));
            observer.begin(&format!("groups, part {number} of {batches}"), batch.len());
            let mut rules = improve(self.machines, batch, Effort::brief(2), observer);
            rules.iter_mut().for_each(|it| it.saving = Some(0));
            self.draft.admit(rules)?;
        }
        Ok(())
    }

    fn on_each_processor<T: Send>(
        &self,
        stage: &str,
        work: impl Fn(&Machine) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let (observer, machines) = (self.request.observer, self.machines.par_iter());
        observer.begin(stage, self.machines.len());
        let results = machines.with_max_len(1).flat_map_iter(|machine| {
            let results = work(machine);
            observer.advance();
            results
        });
        results.collect()
    }

    /// Some graphs for each processor, as the combines leave them.
    fn examples(&self, graphs: impl Fn(&Machine) -> Vec<Tree> + Sync) -> Vec<Example> {
        let selection = self.draft.selection();
        self.on_each_processor("selecting", |machine| {
            let graphs = distinct(graphs(machine)).into_iter();
            let examples = graphs.filter_map(|it| selection.example(machine.processor, &it));
            examples.filter(|it| it.graph.op().is_some()).collect()
        })
    }

    fn operations(&self) -> Vec<Example> {
        let mut examples = self.examples(|machine| shapes::operations(&machine.legal));
        examples.retain(|it| it.graph.operation_count() == 1 && shapes::is_usual(&it.graph));
        examples
    }

    /// The operations at legal types that broken promises lack, or also those on the way there.
    fn needed(&self, has_path: bool) -> Vec<Example> {
        let mut wanted = rustc_hash::FxHashSet::<(ProcessorId, Subject)>::default();
        for gap in self.draft.broken_promises() {
            let path = gap.path.iter().map(|it| it.1).chain([gap.promised]);
            for subject in path.filter(|_| has_path).chain([gap.culprit]) {
                wanted.extend(gap.processors.iter().map(|it| (*it, subject)));
            }
        }
        let selection = self.draft.selection();
        self.on_each_processor("selecting", |machine| {
            let processor = machine.processor;
            let is_needed = |it: &Tree| {
                let is_canonical =
                    || selection.rewritten(processor, it, Stages::Early).as_ref() == Some(it);
                wanted.contains(&(processor, shapes::subject_of(it)))
                    && selection.price(processor, it, Some(Stages::All)).is_none()
                    && (!has_path || shapes::is_usual(it) && is_canonical())
            };
            let graphs = shapes::operations(&machine.legal)
                .into_iter()
                .filter(is_needed);
            Vec::from_iter(graphs.map(|graph| Example {
                processor,
                graph,
                cost: None,
            }))
        })
    }

    fn expansions(&self, examples: &[Example]) -> Vec<Candidate> {
        let selection = self.draft.selection();
        self.on_each_processor("expansions", |machine| {
            let (mut rules, mut open) = (Vec::new(), Vec::new());
            for example in examples
                .iter()
                .filter(|it| it.processor == machine.processor)
            {
                match expansions::widened(machine, &selection, example) {
                    Some(rule) => rules.push(rule),
                    None => open.push(example.clone()),
                }
            }
            if !open.is_empty() {
                rules.extend(expansions::shared(machine, &selection, &open));
            }
            rules
        })
    }

    fn search(&self, stage: &str, mut examples: Vec<Example>, effort: Effort) -> Vec<Candidate> {
        examples.retain(|it| it.graph.is_arithmetic());
        // In a graph of several operations, these numbers come from the semantics.
        let is_structural = |it: &Tree| [1, -1, it.width() - 1].map(|n| it.number(n)).contains(it);
        let families = match examples.iter().any(|it| it.graph.operation_count() > 1) {
            true => families(examples, is_structural),
            false => families(examples, |_| false),
        };
        self.request.observer.begin(stage, families.len());
        let mut rules = improve(self.machines, &families, effort, self.request.observer);
        rules.retain(|it| !self.has_sample(it));
        rules
    }

    /// Whether a rule is a trick for one of the test constants, which programs seldom have.
    fn has_sample(&self, rule: &Candidate) -> bool {
        let operator = self
            .machines
            .iter()
            .find_map(|it| it.operator(rule.right.head));
        let is_meant = |it: &Tree| {
            [0, 1, -1].map(|n| it.number(n)).contains(it)
                || operator.is_some_and(|own| own.meaning.nodes().any(|node| node == it))
        };
        rule.left
            .nodes()
            .any(|it| it.bits().is_some() && !is_meant(it))
    }
}

fn is_comparison(example: &Example) -> bool {
    example.graph.op().map(Op::class) == Some(OpClass::Compare)
}

fn is_wider_comparison(wide: &Example, narrow: &Example) -> bool {
    let [a, b] = [wide, narrow].map(|it| it.graph.operands[0].ty);
    is_comparison(wide)
        && (wide.processor, wide.graph.op()) == (narrow.processor, narrow.graph.op())
        && a.is_int()
        && b.is_int()
        && a.width() > b.width()
}
