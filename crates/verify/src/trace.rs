//! What a table did with one function.

use std::collections::BTreeMap;

use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::graph::Analysed;
use dagsel_runtime::ir::{Function, NodeId};
use dagsel_runtime::machine::MachineFunction;
use dagsel_runtime::rewrite::Rewrite;
use dagsel_runtime::select::{Scratch, Selector, Unselectable};

use crate::explain::{Attempt, Explainer, Subject};

pub struct Trace {
    /// The graph that selection was given.
    pub function: Function,
    facts: Analysis,
    processor: ProcessorId,
    /// In the order in which they applied.
    pub rewrites: Vec<(Rewrite, RuleId)>,
    /// The root of each tile, with its rule.
    pub tiles: BTreeMap<NodeId, RuleId>,
    pub code: Result<MachineFunction, Unselectable>,
}

impl Trace {
    /// Selects `function`. `scratch` has the rewrites that made it, if there were any.
    pub fn new(
        selector: &Selector,
        function: Function,
        facts: Analysis,
        scratch: &mut Scratch,
    ) -> Trace {
        let graph = Analysed {
            function: &function,
            facts: &facts,
        };
        let code = selector.select_function(&graph, scratch);
        let rewrites = scratch.rewrites().iter();
        let rewrites = rewrites.filter_map(|it| Some((*it, selector.rule_of_rewrite(it)?)));
        Trace {
            rewrites: rewrites.collect(),
            tiles: selector.tiles(scratch).collect(),
            processor: selector.processor(),
            function,
            facts,
            code,
        }
    }

    pub fn subject(&self, root: NodeId) -> Subject<'_> {
        Subject {
            graph: Analysed {
                function: &self.function,
                facts: &self.facts,
            },
            root,
            processor: self.processor,
        }
    }

    /// The node to blame, if selection failed.
    pub fn culprit(&self) -> Option<Subject<'_>> {
        let failure = self.code.as_ref().err()?;
        Some(self.subject(failure.culprit(&self.subject(NodeId(0)).graph)))
    }

    /// How the rule of each tile matches.
    pub fn replay<'a>(
        &self,
        explainer: &Explainer<'a>,
    ) -> impl Iterator<Item = (NodeId, Attempt<'a>)> {
        let tiles = self.tiles.iter();
        tiles.filter_map(|(&root, &rule)| Some((root, explainer.replay(rule, self.subject(root))?)))
    }

    /// Each application of a rule. A table does not name alternatives, so the explainer finds them.
    pub fn fired(&self, explainer: &Explainer) -> Vec<RuleId> {
        let alternatives = self.replay(explainer).flat_map(|it| it.1.alternatives);
        (self.rewrites.iter().map(|it| it.1))
            .chain(self.tiles.values().copied())
            .chain(alternatives.map(|it| it.rule.source))
            .collect()
    }
}
