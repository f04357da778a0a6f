//! Chooses the rule, if any, that rewrites a node.

use super::host::Host;
use super::overlay::{FAR, Value};
use super::recipes::{Rule, Task};
use super::walk::{Stage, Walk};
use crate::graph::Graph;
use crate::ir::{Flags, NewNode, NodeId, Op, Operands, Type};
use crate::matcher::Matcher;
use crate::selector::is_structural;
use crate::table::legality::Selectable;
use crate::table::{Phase, Site};

impl<H: Host + ?Sized> Walk<'_, '_, H> {
    /// The best rule for a node, which is then the last one. If none matches, this records how deep
    /// the rules looked, and the use counts and flags that they read.
    #[inline(never)]
    pub fn choose(
        &mut self,
        (id, is_new): (NodeId, bool),
        combines: bool,
        expands: Option<Selectable>,
    ) -> Option<Rule> {
        // The matcher needs a root whose id is above all others.
        let root = if is_new {
            id
        } else {
            let copy = self.graph.with_state(id);
            self.graph.push_copy(id, copy)
        };
        self.matcher.clear_use_reads();
        let mut found = combines
            .then(|| self.search(Phase::Combine, root, false))
            .flatten();
        while let Some(site) = found {
            if self.stage == Stage::Combining || self.makes_selectable_nodes((Phase::Combine, site))
            {
                return Some((Phase::Combine, site));
            }
            found = self.search(Phase::Combine, root, true);
        }
        if let Some(selectable) = expands
            && let Some(site) = self.search(Phase::Expand, root, false)
            && !self.is_selectable(root, selectable)
        {
            return Some((Phase::Expand, site));
        }
        for &node in self.matcher.use_reads.iter().filter(|it| **it <= root) {
            let seen = self.uses_and_flags(node);
            (self.lists.reads).push((if node == root { id } else { node }, seen));
        }
        if root != id {
            self.graph.pop();
        }
        let depth = &mut self.graph.states[id.index()].match_depth;
        *depth = self.matcher.depth.clamp((*depth).into(), FAR.into()) as u8;
        None
    }

    pub fn last(&self) -> NodeId {
        NodeId(self.graph.next_id().0 - 1)
    }

    /// What a rule can read of a node, and what may still change after the walk has passed it.
    pub fn uses_and_flags(&self, node: NodeId) -> (u32, Flags) {
        (self.graph.use_count(node).min(2), self.graph.flags(node))
    }

    #[inline(always)]
    fn search(&mut self, phase: Phase, root: NodeId, resume: bool) -> Option<Site> {
        let (graph, since) = (&self.graph, self.after_last_effect);
        // A node that has no place yet belongs to a rule on trial.
        let can_sink = |node: NodeId, _| !(1..since).contains(&graph.states[node.index()].place);
        let mut search = self.selector.search(phase, graph, &can_sink);
        search.root = root;
        let matcher: &mut Matcher = match phase {
            Phase::Select => self.probe,
            _ => self.matcher,
        };
        match resume {
            true => matcher.find_next(&search),
            false => matcher.find(&search),
        }
    }

    /// Whether a `Pat` matches. If it takes a search, the match depth becomes unbounded, since a
    /// change at any depth may change the facts that the `Pat` reads.
    #[inline(never)]
    fn is_selectable(&mut self, root: NodeId, selectable: Selectable) -> bool {
        if selectable != Selectable::Sometimes {
            return selectable == Selectable::Always;
        }
        self.probe.clear_use_reads();
        let found = self.search(Phase::Select, root, false);
        self.matcher.use_reads.append(&mut self.probe.use_reads);
        self.matcher.depth = FAR.into();
        found.is_some()
    }

    /// Whether `Pat` rules can select all the nodes that a rule would make. It adds them
    /// unsimplified, tests each, and removes them again.
    #[inline(never)]
    fn makes_selectable_nodes(&mut self, rule: Rule) -> bool {
        let (root, first_value) = (self.last(), self.lists.values.len());
        let far_count = self.graph.far_operands.len();
        let verdict = self.try_recipe(rule, root).is_some();
        while self.last() > root {
            let operands = self.graph.load(self.last()).operands;
            operands.for_each(&self.graph.far_operands, |it| {
                let uses = &mut self.graph.states[it.index()].uses;
                *uses = uses.wrapping_sub(1);
            });
            self.graph.pop();
        }
        self.graph.far_operands.truncate(far_count);
        self.lists.values.truncate(first_value);
        verdict
    }

    fn try_recipe(&mut self, rule: Rule, root: NodeId) -> Option<()> {
        let task = Task {
            root_uses: 1,
            ..self.open(rule)?
        };
        for index in task.recipe.captures.clone() {
            let slot = self.matcher.slots[self.lists.recipes.captures[index as usize].0];
            let constant = NewNode::new(Op::CONSTANT, slot.ty).payload(slot.bits);
            let node = slot.node(root).filter(|node| *node < root);
            let node = node.unwrap_or_else(|| self.graph.push(constant.at(0, Operands::default())));
            self.lists.values.push(Value::of(node));
        }
        for step in task.recipe.steps.clone() {
            let (node, _) = self.node_of_step(&task, step)?;
            let id = self.graph.push(node);
            node.operands.for_each(&self.graph.far_operands, |it| {
                let uses = &mut self.graph.states[it.index()].uses;
                *uses = uses.wrapping_add(1);
            });
            self.lists.values.push(Value::of(id));
            let first = (self.graph.operands(id).next()).map_or(Type::VOID, |it| self.graph.ty(it));
            let kind = self.selector.table.legality.kind(node.op, node.ty, first);
            let selectable = kind.selectable(|it| self.selector.conditions.has(it));
            (node.op == Op::CONSTANT
                || is_structural(node.op)
                || self.is_selectable(id, selectable))
            .then_some(())?;
        }
        Some(())
    }
}
