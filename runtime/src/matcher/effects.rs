//! Decides whether a rule may fold a node with side effects into its own instructions.

use super::search::Search;
use super::{EffectFold, Matcher, Query};
use crate::graph::Graph;
use crate::ir::{Effects, NodeId};

impl Matcher {
    /// Whether the match includes the ordered node before its root.
    #[inline(always)]
    pub fn folds_effect(&self) -> bool {
        self.frame.effect != EffectFold::None
    }

    /// Only the root may use a folded node that is not pure, or its effects would happen twice.
    #[inline(never)]
    pub(super) fn fold<G: Graph>(&mut self, search: &Search<G>, node: NodeId) -> bool {
        self.queries.mark_incomplete();
        let effects = search.graph.effects(node);
        if effects == Effects::Pure || node == search.root {
            return true;
        }
        let is_in_form = self.frame.caller != 0;
        let folds = !(is_in_form && self.frame.is_shared)
            && self.only_the_root_reaches(search, node).is_some()
            && (search.can_sink)(node, search.root);
        if folds && effects == Effects::Ordered {
            self.frame.effect = match is_in_form {
                true => EffectFold::ByForm,
                false => EffectFold::ByRule,
            };
        }
        folds
    }

    /// Follows single uses up to the root. The user of a matched node is in a slot too, because the
    /// matcher reached the node through it.
    fn only_the_root_reaches<G: Graph>(
        &mut self,
        search: &Search<G>,
        mut node: NodeId,
    ) -> Option<()> {
        let Search { graph, root, .. } = *search;
        for _ in 0..self.frame.top {
            if node == root {
                break;
            }
            let held = self.slots.0[..self.frame.top.into()].iter();
            let mut nodes = held.filter_map(|slot| slot.node(root));
            let user = nodes.find(|user| graph.operands(*user).any(|operand| operand == node));
            node = user
                .filter(|_| graph.use_count(self.record_use_read(Query::HasOneUse, node)) == 1)?;
        }
        (node == root).then_some(())
    }
}
