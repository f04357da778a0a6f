//! The stages of a run. Each proposes rules in rounds, so that a later round sees the costs that the
//! earlier ones have reached.

use dagsel_matcher_gen::{Records, Subject};
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass, Type};
use rayon::prelude::*;

use crate::candidate::{Candidate, Example};
use crate::direct::Restater;
use crate::draft::Draft;
use crate::improve::{families, improve};
use crate::machine::Machine;
use crate::request::Request;
use crate::search::Effort;
use crate::shapes::subject_of;
use crate::tree::{Tree, distinct};
use crate::{constants, expansions, programs, shapes};

/// The most trees of one cost for an improvement, and for an operation that a promise needs.
const FEW_TREES: usize = 1 << 22;
const MANY_TREES: usize = 1 << 28;
/// How many shapes of groups are searched in all, and before each admission.
const MOST_GROUPS: usize = 3000;
const GROUPS_AT_ONCE: usize = 300;
/// How many of a group's sets of constants are searched.
const MOST_MEMBERS: usize = 4;

pub struct Run<'a> {
    pub request: &'a Request<'a>,
    pub records: &'a Records,
    pub machines: &'a [Machine],
    pub draft: Draft<'a>,
}

/// How to look for a rule that a promise needs.
#[derive(Clone, Copy)]
enum Remedy {
    Expand,
    /// For every operation on the way to the gap.
    SearchPath(u32),
    SearchCulprit(u32),
}

impl Run<'_> {
    /// Constants, operand forms, and the operations that are one instruction.
    pub fn basics(&mut self) -> Result<(), String> {
        let (set, records, machines) = (&self.draft.checked.rules, self.records, self.machines);
        let restater = Restater {
            set,
            selection: &self.draft.selection(),
            records,
            machines,
        };
        let mut rules = [restater.alternatives(), restater.instructions()].concat();
        rules.extend(self.on_each_processor("constants", |it| {
            constants::rules(it, &self.draft.selection())
        }));
        self.draft.admit(rules)?;
        // The shared rules turn all arithmetic on `i1` into logic.
        let is_usual = |it: &Tree| {
            it.operands.iter().any(|it| it.ty != Type::I1)
                || it.ty != Type::I1
                || [Op::AND, Op::OR, Op::XOR].map(Some).contains(&it.op())
        };
        let examples = self.examples(|machine| {
            shapes::operations(&machine.legal)
                .into_iter()
                .filter(is_usual)
                .collect()
        });
        self.search(
            "operations",
            examples,
            Effort {
                cost: 1,
                trees: FEW_TREES,
            },
        )?;
        Ok(())
    }

    /// Tries ever dearer remedies, and starts again after each success.
    pub fn promises(&mut self) -> Result<(), String> {
        use Remedy::{Expand, SearchCulprit, SearchPath};
        const REMEDIES: [Remedy; 5] = [
            Expand,
            SearchPath(2),
            SearchCulprit(3),
            SearchCulprit(4),
            SearchPath(3),
        ];
        let mut next = 0;
        while let Some(&remedy) = REMEDIES
            .get(next)
            .filter(|_| self.draft.broken_promises().next().is_some())
        {
            let mut examples = self.needed(matches!(remedy, SearchPath(_)));
            let has_helped = match remedy {
                Expand => self.expand(&examples)?,
                SearchPath(cost) | SearchCulprit(cost) => {
                    // An expansion into a wider comparison lets a branch fold it.
                    let all = examples.clone();
                    examples.retain(|it| {
                        cost > 2 || !all.iter().any(|other| is_wider_comparison(other, it))
                    });
                    self.search(
                        "promises",
                        examples,
                        Effort {
                            cost,
                            trees: MANY_TREES,
                        },
                    )?
                }
            };
            next = if has_helped { 0 } else { next + 1 };
        }
        Ok(())
    }

    /// Immediates, instructions of several operations, and short sequences that beat an expansion.
    pub fn improvements(&mut self) -> Result<(), String> {
        for cost in [1, 2] {
            let selection = self.draft.selection();
            let is_one_tile = |machine: &Machine, it: &Tree| {
                selection
                    .price(machine.processor, it, true)
                    .map(|it| !it.is_rewritten)
            };
            let mut examples = self.examples(|machine| {
                let mut graphs = shapes::operations(&machine.legal);
                graphs.retain(|it| is_one_tile(machine, it) == Some(true) && it.operands.len() > 1);
                graphs
                    .iter()
                    .flat_map(|it| shapes::with_constants(it, &machine.fields))
                    .collect()
            });
            examples
                .retain(|it| it.graph.operation_count() == 1 && (it.cost.is_some() || cost == 1));
            let mut compound = self.examples(|machine| {
                machine
                    .operators
                    .par_iter()
                    .flat_map_iter(|it| shapes::of_instruction(machine, it))
                    .collect()
            });
            compound.retain(|it| it.graph.operation_count() > 1);
            let effort = Effort {
                cost,
                trees: FEW_TREES,
            };
            let mut rules = self.candidates("immediates", examples, effort);
            let mut compound = self.candidates("instructions", compound, effort);
            // Only the loading of constants may come on top of the instruction.
            compound.retain(|it| {
                it.right.operands.iter().all(|it| {
                    it.instructions().next().is_none() || it.variables() == it.constants()
                })
            });
            rules.extend(compound);
            self.draft.admit(rules)?;
        }
        let mut examples = self.examples(|machine| shapes::operations(&machine.legal));
        examples.retain(|it| {
            it.cost.is_some()
                && it.graph.operation_count() == 1
                && !is_comparison(it)
                && it.graph.ty != Type::I1
        });
        self.search(
            "sequences",
            examples.clone(),
            Effort {
                cost: 2,
                trees: FEW_TREES,
            },
        )?;
        let selection = self.draft.selection();
        let examples = examples
            .iter()
            .filter_map(|it| selection.example(it.processor, &it.graph));
        let rules = examples.filter_map(|it| {
            expansions::widened(&self.machines[it.processor.index()], &selection, &it)
        });
        self.draft.admit(rules.collect())?;
        Ok(())
    }

    /// Groups of instructions in the user's programs.
    pub fn groups(&mut self) -> Result<(), String> {
        let mut families = families(
            programs::groups(
                self.request.programs,
                self.machines,
                &self.draft.selection(),
            ),
            |_| false,
        );
        families.truncate(MOST_GROUPS);
        let batches = families.len().div_ceil(GROUPS_AT_ONCE);
        for (number, batch) in families.chunks_mut(GROUPS_AT_ONCE).enumerate() {
            batch
                .iter_mut()
                .for_each(|it| it.update(MOST_MEMBERS, &self.draft.selection()));
            self.request.observer.begin(
                &format!("groups, part {} of {batches}", number + 1),
                batch.len(),
            );
            let mut rules = improve(
                self.machines,
                batch,
                Effort {
                    cost: 3,
                    trees: FEW_TREES,
                },
                self.request.observer,
            );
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
        self.request.observer.begin(stage, self.machines.len());
        let results = self
            .machines
            .par_iter()
            .with_max_len(1)
            .flat_map_iter(|machine| {
                let results = work(machine);
                self.request.observer.advance();
                results
            });
        results.collect()
    }

    /// Some graphs for each processor, as the combines leave them.
    fn examples(&self, graphs: impl Fn(&Machine) -> Vec<Tree> + Sync) -> Vec<Example> {
        let selection = self.draft.selection();
        self.on_each_processor("selecting", |machine| {
            let examples = distinct(graphs(machine))
                .into_iter()
                .filter_map(|it| selection.example(machine.processor, &it));
            examples.filter(|it| it.graph.op().is_some()).collect()
        })
    }

    /// The operations that broken promises lack, at legal types.
    fn needed(&self, has_path: bool) -> Vec<Example> {
        let mut wanted = Vec::<(ProcessorId, Subject)>::new();
        for gap in self.draft.broken_promises() {
            let path = gap
                .path
                .iter()
                .map(|it| it.1)
                .chain([gap.promised])
                .filter(|_| has_path);
            let subjects = Vec::from_iter(path.chain([gap.culprit]));
            wanted.extend(
                gap.processors
                    .iter()
                    .flat_map(|&processor| subjects.iter().map(move |it| (processor, *it))),
            );
        }
        let selection = self.draft.selection();
        self.on_each_processor("selecting", |machine| {
            let processor = machine.processor;
            let mut graphs = shapes::operations(&machine.legal);
            graphs.retain(|it| {
                wanted.contains(&(processor, subject_of(it)))
                    && selection.price(processor, it, true).is_none()
            });
            // What a rule rewrites into one other operation needs a rule only for that.
            let is_renamed = |it: &Tree| {
                let rewritten =
                    selection.rewritten(processor, it, dagsel_runtime::rewrite::Stages::All);
                rewritten.is_some_and(|other| other != *it && other.operation_count() <= 1)
            };
            graphs.retain(|it| {
                !has_path || !is_renamed(it) && (it.ty != Type::I1 || it.operands[0].ty != Type::I1)
            });
            graphs
                .into_iter()
                .map(|graph| Example {
                    processor,
                    graph,
                    cost: None,
                })
                .collect()
        })
    }

    fn expand(&mut self, examples: &[Example]) -> Result<bool, String> {
        let selection = self.draft.selection();
        let rules = self.on_each_processor("expansions", |machine| {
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
        });
        self.draft.admit(rules)
    }

    fn candidates(
        &self,
        stage: &str,
        mut examples: Vec<Example>,
        effort: Effort,
    ) -> Vec<Candidate> {
        examples.retain(|it| it.graph.is_arithmetic());
        // In a graph of several operations, these numbers come from the semantics.
        let (compound, plain): (Vec<_>, Vec<_>) = examples
            .into_iter()
            .partition(|it| it.graph.operation_count() > 1);
        let is_structural = |it: &Tree| [1, -1, it.width() - 1].map(|n| it.number(n)).contains(it);
        let families = Vec::from_iter(
            families(plain, |_| false)
                .into_iter()
                .chain(families(compound, is_structural)),
        );
        self.request.observer.begin(stage, families.len());
        improve(self.machines, &families, effort, self.request.observer)
    }

    fn search(
        &mut self,
        stage: &str,
        examples: Vec<Example>,
        effort: Effort,
    ) -> Result<bool, String> {
        self.draft.admit(self.candidates(stage, examples, effort))
    }
}

fn is_comparison(example: &Example) -> bool {
    example
        .graph
        .op()
        .is_some_and(|it| it.class() == OpClass::Compare)
}

fn is_wider_comparison(wide: &Example, narrow: &Example) -> bool {
    let [a, b] = [wide, narrow].map(|it| it.graph.operands[0].ty);
    is_comparison(wide)
        && (wide.processor, wide.graph.op()) == (narrow.processor, narrow.graph.op())
        && a.is_int()
        && b.is_int()
        && a.width() > b.width()
}
