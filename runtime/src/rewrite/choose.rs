//! Which rule, if any, rewrites a node that was just made.

use super::history::FAR;
use super::recipe::{self, Ingredient};
use super::sweep::{Origin, Stage, Sweep, Value};
use super::task::Task;
use crate::graph::Analysed;
use crate::ir::{NewNode, NodeId, Op, Operands};
use crate::matcher::{Match, Matcher};
use crate::select::{Scratch, is_structural};
use crate::table::{Phase, Site};

/// A rule that has matched.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub phase: Phase,
    pub site: Site,
}

impl Sweep<'_> {
    /// The best rule for the last node. If there is none, the history notes why.
    #[inline(always)]
    pub(super) fn choose_rule(&mut self, root: NodeId, origin: Origin) -> Option<Found> {
        let sees_change = origin.change <= origin.sight.min(FAR - 1).into();
        let combines = sees_change || self.stage == Stage::Combining;
        if !combines && self.stage == Stage::Settling {
            self.history.set_sight(root, origin.sight);
            return None;
        }
        self.scratch.matcher.forget_questions();
        let mut found = if combines { self.combine(root) } else { None };
        if found.is_none() && self.stage != Stage::Combining {
            found = self.expansion(root);
        }
        if found.is_some() {
            return found;
        }
        let Matcher { depth, asked, .. } = &*self.scratch.matcher;
        for node in asked.iter().filter(|node| **node <= root) {
            self.history.note_answer(&self.builder.function, *node);
        }
        let earlier = if combines { 0 } else { origin.sight };
        (self.history).set_sight(root, earlier.max((*depth).min(FAR.into()) as u8));
        None
    }

    #[inline(never)]
    fn combine(&mut self, root: NodeId) -> Option<Found> {
        let mut found = self.search(Phase::Combine, root, false)?;
        while self.stage != Stage::Combining
            && self.makes_selectable_nodes(found, root) != Some(true)
        {
            found = self.search(Phase::Combine, root, true)?;
        }
        Some(found)
    }

    #[inline(never)]
    fn expansion(&mut self, root: NodeId) -> Option<Found> {
        let found = self.search(Phase::Expand, root, false)?;
        (!self.is_selectable(root)).then_some(found)
    }

    #[inline(always)]
    fn search(&mut self, phase: Phase, root: NodeId, resume: bool) -> Option<Found> {
        match self.run_matcher(phase, root, resume)? {
            Match::Rewrite(site) => Some(Found { phase, site }),
            _ => None,
        }
    }

    /// Any change below the node, however deep, may change the facts that its `Pat` reads.
    #[inline(never)]
    fn is_selectable(&mut self, root: NodeId) -> bool {
        self.scratch.probe.forget_questions();
        let found = self.run_matcher(Phase::Select, root, false);
        let Scratch { matcher, probe, .. } = &mut *self.scratch;
        if !probe.asked.is_empty() {
            matcher.asked.append(&mut probe.asked);
        }
        self.scratch.matcher.depth = FAR.into();
        found.is_some()
    }

    /// `Pat` rules have a matcher of their own, so that the other keeps its match.
    #[inline(always)]
    fn run_matcher(&mut self, phase: Phase, root: NodeId, resume: bool) -> Option<Match> {
        let graph = Analysed {
            function: &self.builder.function,
            facts: self.facts,
        };
        let can_sink = |node, _| node >= self.quiet_from;
        let mut search = self.selector.search(phase, &graph, &can_sink);
        search.root = root;
        let matcher = match phase {
            Phase::Select => &mut self.scratch.probe,
            _ => &mut self.scratch.matcher,
        };
        match resume {
            true => matcher.find_next(&search),
            false => matcher.find(&search),
        }
    }

    /// Appends a recipe's nodes as they are written, asks for a `Pat` for each, and drops them.
    #[inline(never)]
    fn makes_selectable_nodes(&mut self, found: Found, root: NodeId) -> Option<bool> {
        let (mut task, mut captures) = self.open_recipe(found, root);
        let first_new = self.next_node();
        let mut verdict = Some(true);
        for _ in 0..captures.byte() {
            task.code.number();
            let slot = self.scratch.matcher.slots[captures.byte()];
            let constant = NewNode::new(Op::CONSTANT, slot.ty).payload(slot.bits);
            let node = slot.node(root).filter(|node| *node < root);
            let node = node.unwrap_or_else(|| self.builder.push(constant, Operands::default()));
            self.values.push(Value::changed(node));
        }
        let mut nodes_left = task.code.number();
        while nodes_left > 0 && verdict == Some(true) {
            nodes_left -= 1;
            verdict = self.try_next_node(&mut task);
        }
        self.values.truncate(task.first_value);
        self.builder.drop_unshared_from(first_new);
        self.facts.forget_from(first_new);
        verdict
    }

    fn try_next_node(&mut self, task: &mut Task) -> Option<bool> {
        let values = &self.values[task.first_value..];
        let mut operands = Operands::default();
        let far = &mut self.builder.function.far_operands;
        let (ingredient, uses) = recipe::read_node(&mut task.code, task.matched, |reference| {
            operands.push(values.get(reference)?.node, far);
            Some(())
        })?;
        let node = match ingredient {
            Ingredient::Constant(ty, bits) => NewNode::new(Op::CONSTANT, ty).payload(bits as u64),
            Ingredient::Node(node) => node,
        };
        let id = (self.builder).push(node.with_generic_effects(), operands);
        self.values.push(Value::changed(id));
        self.builder.function.hold(id, uses.given(1));
        let needs_no_rule = node.op == Op::CONSTANT || is_structural(node.op);
        Some(needs_no_rule || self.is_selectable(id))
    }
}
