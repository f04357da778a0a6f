//! The conditions under which the nodes of an expanded graph are selected.

use dagsel_runtime::ir::Op;
use dagsel_runtime::select::is_structural;
use smallvec::SmallVec;

use super::legalize::{Legalizer, Outcome};
use super::wrapper::{is_wrapper, wrapper};
use crate::check::symbolic::{Id, Match, Node, deeper};
use crate::rules::RuleKind;

impl Legalizer<'_, '_> {
    pub(super) fn completes(&mut self, outcome: &Outcome) -> Id {
        outcome.values.iter().fold(outcome.holds, |all, &value| {
            let is_settled = self.settles(value);
            self.and(all, is_settled)
        })
    }

    /// The condition that a value is in a register, or wraps values that are.
    pub(super) fn settles(&mut self, id: Id) -> Id {
        match &self.matcher.graph[id] {
            node if node.is_constant() && wrapper(self.matcher, node.ty).is_some() => {
                // Its users make constants of other types from it.
                match self.has_constants(node.ty) {
                    true => Id::TRUE,
                    false => self.blame(id),
                }
            }
            node if is_wrapper(self.matcher, id) => {
                self.completes(&Outcome::from(SmallVec::from_slice(&node.operands)))
            }
            _ => self.select(id),
        }
    }

    /// A node that is replaced needs no rule. Its replacement is checked where it is made.
    pub(super) fn select(&mut self, id: Id) -> Id {
        let is_selected = self.select_as_it_is(id);
        match self.matcher.gone.get(&id) {
            Some(&is_gone) => self.matcher.graph.select(is_gone, Id::TRUE, is_selected),
            None => is_selected,
        }
    }

    /// The condition that some `Pat` matches a node, and that the operands of the winning one can
    /// be selected.
    fn select_as_it_is(&mut self, id: Id) -> Id {
        if let Some(&known) = self.selections.get(&id) {
            return known;
        }
        let node: Node = self.matcher.graph[id].clone();
        // Whichever `Pat` wins, it needs only parts of the operands.
        if self.matcher.always_has_pat(id) && self.select_all(&node.operands) == Id::TRUE {
            self.selections.insert(id, Id::TRUE);
            return Id::TRUE;
        }
        let pats = self.matcher.best(RuleKind::Pat, id);
        let mut holds = match node.op() {
            _ if pats.last().is_some_and(|it| it.condition() == Id::TRUE) => Id::TRUE,
            None | Some(Op::BB) => Id::TRUE,
            Some(op) if is_structural(op) => self.select_all(&node.operands),
            Some(_) => {
                let has_no_rule = pats.is_empty() && !is_wrapper(self.matcher, id);
                self.first_without_rule = self.first_without_rule.or(has_no_rule.then_some(id));
                self.blame(id)
            }
        };
        for pat in pats.iter().rev() {
            let all = self.select_registers(pat);
            holds = self.matcher.graph.select(pat.condition(), all, holds);
        }
        self.selections.insert(id, holds);
        holds
    }

    pub(super) fn select_registers(&mut self, pat: &Match) -> Id {
        let mut all = Id::TRUE;
        for ways in &pat.encodings {
            // If the rule matches, one of its encodings applies.
            let mut any = None;
            for way in ways.iter().rev() {
                let here = self.select_all(&way.registers);
                let graph = &mut self.matcher.graph;
                any = Some(graph.select(way.condition, here, any.unwrap_or(here)));
            }
            all = self.and(all, any.unwrap_or(Id::TRUE));
        }
        all
    }

    pub(super) fn select_all(&mut self, nodes: &[Id]) -> Id {
        nodes.iter().fold(Id::TRUE, |all, &node| {
            let is_selected = deeper(|| self.select(node));
            self.and(all, is_selected)
        })
    }
}
