//! What a table did with one function.

use std::collections::BTreeMap;

use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::constrain::{ConstraintError, Routes, constrain};
use dagsel_runtime::description::{Description, ProcessorId, RuleId};
use dagsel_runtime::ir::{Function, NodeId, Op};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode};
use dagsel_runtime::rewrite::Rewrite;
use dagsel_runtime::select::{Scratch, Selector, Unselectable};
use dagsel_runtime::term::TermKind;

use crate::explain::{Attempt, Explainer, Subject};

pub struct Trace {
    /// The graph that selection was given.
    pub function: Function,
    facts: Analysis,
    processor: ProcessorId,
    /// Those that made `function`, in the order in which they applied.
    pub rewrites: Vec<(Rewrite, RuleId)>,
    /// The earlier selections, each with only the tiles that then became branches.
    pub branched: Vec<Trace>,
    /// The root of each tile, with its rule.
    pub tiles: BTreeMap<NodeId, RuleId>,
    pub code: Result<MachineFunction, Unselectable>,
    /// Why `code` could not be constrained. It is then as the rules gave it.
    pub violation: Option<ConstraintError>,
}

/// The rules that the last rewriting in `scratch` applied.
pub fn rewrites(selector: &Selector, scratch: &Scratch) -> Vec<(Rewrite, RuleId)> {
    let with_rule = |it: &Rewrite| Some((*it, selector.rule_of_rewrite(it)?));
    scratch.rewrites().iter().filter_map(with_rule).collect()
}

impl Trace {
    /// Applies the `Pat` rules to `function`.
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
        let code = selector.select_values(&graph, scratch);
        Trace {
            rewrites: Vec::new(),
            branched: Vec::new(),
            tiles: selector.tiles(scratch).collect(),
            processor: selector.processor(),
            function,
            facts,
            code,
            violation: None,
        }
    }

    /// Gives the code its register classes and its copies.
    pub fn constrain(&mut self, description: &Description) {
        let Ok(code) = &self.code else { return };
        let graph = self.subject(NodeId(0)).graph;
        match constrain(description, self.processor, &graph, code.clone()) {
            Ok(constrained) => self.code = Ok(constrained),
            Err(violation) => self.violation = Some(violation),
        }
    }

    /// Keeps only the tiles that have an instruction with `ExpandsToBranch`.
    pub fn keep_branches(&mut self, description: &Description) {
        let branches = self.instructions().filter(
            |it| matches!(it.opcode, Opcode::Target(id) if description[id].expands_to_branch),
        );
        let tiles = branches.filter_map(|it| Some((it.node, *self.tiles.get(&it.node)?)));
        self.tiles = tiles.collect();
    }

    pub fn instructions(&self) -> impl Iterator<Item = &MachineInstruction> {
        self.code.iter().flat_map(MachineFunction::instructions)
    }

    /// The `Copy` record that gives an instruction, or that a plain copy is written as.
    pub fn copy_rule(
        &self,
        explainer: &Explainer,
        instruction: &MachineInstruction,
    ) -> Option<RuleId> {
        let routes = Routes {
            description: &explainer.set.description,
            processor: self.processor,
        };
        let mover = match instruction.opcode {
            Opcode::Target(id) if instruction.site.is_none() => id,
            Opcode::Generic(Op::COPY) => routes.mover(self.code.as_ref().ok()?, instruction)?,
            _ => return None,
        };
        let found = explainer.set.copies.iter().rfind(|rule| {
            rule.processors.contains(&self.processor)
                && (rule.terms.iter()).any(|(_, it)| it.kind == TermKind::Instruction(mover))
        });
        found.map(|rule| rule.source)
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
        let mut fired = Vec::from_iter(self.rewrites.iter().map(|it| it.1));
        for round in self.branched.iter().chain([self]) {
            let alternatives = round.replay(explainer).flat_map(|it| it.1.alternatives);
            fired.extend(round.tiles.values());
            fired.extend(alternatives.map(|it| it.rule.source));
        }
        let copies = self.instructions();
        fired.extend(copies.filter_map(|it| self.copy_rule(explainer, it)));
        fired
    }
}
