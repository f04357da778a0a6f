//! Runs `scalarize`, `realign-loads` and `split-accesses` in one walk, which the calling convention
//! can share.

use dagsel_runtime::ir::{Builder, Function, NewNode, NodeId, Op, OpClass};

use super::scalarize;
use crate::memory::split::Splitter;
use crate::rebuild::Rebuild;
use crate::{Pass, Settings};

pub struct TypeLowering<'a> {
    settings: &'a Settings,
    scalarizes: bool,
    splitter: Splitter<'a>,
}

pub fn run(old: &Function, settings: &Settings) -> Function {
    let mut types = TypeLowering::new(settings);
    types
        .walk(old)
        .map(|walk, node| types.replacement(walk, node))
}

impl<'a> TypeLowering<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        TypeLowering {
            settings,
            scalarizes: settings.has(Pass::Scalarize),
            splitter: Splitter::new(settings),
        }
    }

    /// A walk that splits vector phis.
    pub fn walk(&self, old: &'a Function) -> Rebuild<'a> {
        let settings = self.settings;
        match self.scalarizes {
            true => Rebuild::new(old).splitting_phis(move |ty| settings.vector_part(ty)),
            false => Rebuild::new(old),
        }
    }

    /// What replaces `node`, unless a copy does.
    #[inline]
    pub fn replacement(&mut self, walk: &mut Rebuild, node: NodeId) -> Option<NodeId> {
        let old = walk.old;
        let is_vector = |node: &NodeId| old[*node].ty.is_vector();
        if matches!(old[node].op.class(), OpClass::Load | OpClass::Store) {
            let operands = walk.operands(node);
            Some(self.access(&mut walk.new, node, old.template(node), &operands))
        } else if self.scalarizes && (is_vector(&node) || old.operands(node).iter().any(is_vector))
        {
            scalarize::node(walk, node, self.settings)
        } else {
            self.splitter.field(walk, node)
        }
    }

    /// Makes an access in place of the old `node`.
    pub fn access(
        &mut self,
        new: &mut Builder,
        node: NodeId,
        access: NewNode,
        operands: &[NodeId],
    ) -> NodeId {
        if let Some(value) = self.splitter.access(new, node, access, operands) {
            return value;
        }
        let stores_vector = access.op == Op::STORE && new.function()[operands[0]].ty.is_vector();
        match self.scalarizes && (access.ty.is_vector() || stores_vector) {
            true => scalarize::unsplit(new, access, operands, self.settings),
            false => new.add(access, operands),
        }
    }
}
