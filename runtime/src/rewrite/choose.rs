//! Chooses the rule, if any, that rewrites a node that was just made.

use super::cache::RuleMatch;
use super::history::UNBOUNDED;
use super::sweep::{Origin, Stage, Sweep};
use crate::facts::Facts;
use crate::graph::Analysed;
use crate::ir::NodeId;
use crate::matcher::{Match, Matcher};
use crate::table::Phase;

impl Sweep<'_> {
    /// The best rule for the last node. If none matches, the history records what the failure
    /// depends on.
    #[inline(always)]
    pub(super) fn choose_rule(&mut self, root: NodeId, origin: Origin) -> Option<RuleMatch> {
        let sees_change = origin.change <= origin.match_depth.min(UNBOUNDED - 1).into();
        let combines = sees_change || self.stage == Stage::Combining;
        if !combines && self.stage == Stage::Revisiting {
            self.history.set_match_depth(root, origin.match_depth);
            return None;
        }
        self.matcher.clear_use_reads();
        let mut found = if combines { self.combine(root) } else { None };
        if found.is_none() && self.stage != Stage::Combining && !self.is_always_selectable(root) {
            found = self.expansion(root);
        }
        if found.is_some() {
            return found;
        }
        let Matcher {
            depth, use_reads, ..
        } = &*self.matcher;
        for node in use_reads.iter().filter(|node| **node <= root) {
            self.history.record_read(&self.builder.function, *node);
        }
        let earlier = if combines { 0 } else { origin.match_depth };
        (self.history).set_match_depth(root, earlier.max((*depth).min(UNBOUNDED.into()) as u8));
        None
    }

    #[inline(never)]
    fn combine(&mut self, root: NodeId) -> Option<RuleMatch> {
        let mut found = self.search(Phase::Combine, root, false)?;
        while self.stage != Stage::Combining && !self.makes_selectable_nodes(found, root) {
            found = self.search(Phase::Combine, root, true)?;
        }
        Some(found)
    }

    #[inline(never)]
    fn expansion(&mut self, root: NodeId) -> Option<RuleMatch> {
        let found = self.search(Phase::Expand, root, false)?;
        (!self.is_selectable(root)).then_some(found)
    }

    #[inline(always)]
    fn search(&mut self, phase: Phase, root: NodeId, resume: bool) -> Option<RuleMatch> {
        match self.run_matcher((phase, self.facts), root, resume)? {
            Match::Rewrite(site) => Some(RuleMatch { phase, site }),
            _ => None,
        }
    }

    /// `Pat` rules run on a second matcher, so that the first keeps the match of a `Combine` or an
    /// `Expand`.
    #[inline(always)]
    pub(super) fn run_matcher(
        &mut self,
        (phase, facts): (Phase, &dyn Facts),
        root: NodeId,
        resume: bool,
    ) -> Option<Match> {
        let graph = Analysed {
            function: &self.builder.function,
            facts,
        };
        let can_sink = |node, _| node >= self.after_last_effect;
        let mut search = self.selector.search(phase, &graph, &can_sink);
        search.root = root;
        let matcher = match phase {
            Phase::Select => &mut *self.scratch.probe,
            _ => &mut *self.matcher,
        };
        match resume {
            true => matcher.find_next(&search),
            false => matcher.find(&search),
        }
    }
}
