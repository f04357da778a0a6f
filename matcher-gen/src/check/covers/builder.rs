//! Models what the runtime's builder may do to a node: fold it to a constant, or merge it with an
//! equal node that has other flags.

use dagsel_runtime::ir::{Op, Type};
use smallvec::SmallVec;

use super::legalize::Legalizer;
use super::wrapper::{is_wrapper, wrapper};
use crate::check::symbolic::{Id, Kind, Match, deeper};
use crate::rules::RuleKind;

impl Legalizer<'_, '_> {
    /// The condition under which a value folds to a constant, because the unknown values below it
    /// are constants.
    pub(super) fn folds(&mut self, id: Id) -> Id {
        if let Some(&known) = self.foldings.get(&id) {
            return known;
        }
        let node = self.matcher.graph[id].clone();
        let folds = match node.op() {
            _ if node.is_constant() => Id::TRUE,
            None if self.has_constants(node.ty) => self.matcher.graph.symbol(Type::I1),
            _ if node.can_fold() => node.operands.iter().fold(Id::TRUE, |all, &operand| {
                let folds = deeper(|| self.folds(operand));
                self.and(all, folds)
            }),
            _ => Id::FALSE,
        };
        self.foldings.insert(id, folds);
        folds
    }

    /// The condition that the constant can be selected which a node folds to if its operands are
    /// constants.
    pub(super) fn folded(&mut self, id: Id) -> Id {
        let mut node = self.matcher.graph[id].clone();
        if !node.can_fold() || self.selects_any_constant(node.ty) {
            return Id::TRUE;
        }
        let mut is_possible = Id::TRUE;
        for operand in &mut node.operands {
            if self.has_effects(*operand) {
                return Id::TRUE;
            }
            if !self.matcher.graph[*operand].is_constant() {
                *operand = self.matcher.graph.symbol(self.matcher.graph[*operand].ty);
                let may_exist = self.constant_may_exist(*operand);
                is_possible = self.and(is_possible, may_exist);
            }
        }
        let constant = self.matcher.graph.add(node.kind, node.ty, &node.operands);
        let unfolded = self.matcher.graph.push(node.kind, node.ty, &node.operands);
        self.folded_from.insert(constant, unfolded);
        let outcome = self.legalize(constant);
        let (is_selected, is_defined) = (
            self.completes(&outcome),
            self.matcher.graph.is_defined(constant),
        );
        let is_possible = self.and(is_possible, is_defined);
        self.provided(is_possible, is_selected)
    }

    /// A constant has no wrapper, so a rule that cancels a wrapper does not match it.
    pub(super) fn unwrapped(&mut self, id: Id) -> Id {
        let (node, mut holds) = (self.matcher.graph[id].clone(), Id::TRUE);
        if (node.can_fold() && node.operands.len() == 1) || self.matcher.always_has_pat(id) {
            return holds;
        }
        for (at, &operand) in node.operands.iter().enumerate() {
            let ty = self.matcher.graph[operand].ty;
            if is_wrapper(self.matcher, operand)
                && self.has_constants(ty)
                && [RuleKind::Pat, RuleKind::Expand].into_iter().any(|kind| {
                    let looks_into = |it: &Match| it.instance.looks_into(operand);
                    self.matcher.best(kind, id).iter().any(looks_into)
                })
            {
                let mut operands: SmallVec<[Id; 4]> = node.operands.clone();
                operands[at] = self.any_constant(ty, at);
                let variant = self.matcher.graph.add(node.kind, node.ty, &operands);
                let here = self.selects_late(variant);
                holds = self.and(holds, here);
            }
        }
        holds
    }

    /// Value numbering merges two nodes that differ only in flags, and keeps the flags that both
    /// have.
    pub(super) fn shared(&mut self, id: Id) -> Id {
        let node = self.matcher.graph[id].clone();
        let (Kind::Operation(op, mut traits), Some(survey)) = (node.kind, &self.survey) else {
            return Id::TRUE;
        };
        let (sets, own, mut holds) = (survey.flag_sets(op, node.ty), traits.flags, Id::TRUE);
        if sets.len() < 2
            || self.is_sharing
            || self.has_effects(id)
            || self.matcher.always_has_pat(id)
        {
            return holds;
        }
        self.is_sharing = true;
        for flags in sets {
            let graph = &mut self.matcher.graph;
            let both = [
                graph.literal(Type::I16, flags.0),
                graph.combine(Op::AND, own, flags.0),
            ];
            if !both.contains(&own) {
                let [other, common] = both.map(|flags| {
                    traits.flags = flags;
                    let graph = &mut self.matcher.graph;
                    let variant = graph.push(Kind::Operation(op, traits), node.ty, &node.operands);
                    self.lesser.insert(variant);
                    self.selects_late(variant)
                });
                let here = self.provided(other, common);
                holds = self.and(holds, here);
            }
        }
        self.is_sharing = false;
        holds
    }

    /// An operand can be a constant only if that constant can be selected.
    pub(super) fn constant_may_exist(&mut self, id: Id) -> Id {
        let ty = self.matcher.graph[id].ty;
        match self.has_constants(ty) {
            true if wrapper(self.matcher, ty).is_some() => Id::TRUE,
            true => self.matcher.has_pat(id),
            false => Id::FALSE,
        }
    }

    pub(super) fn has_constants(&mut self, ty: Type) -> bool {
        match wrapper(self.matcher, ty) {
            _ if ty.is_vector() => false,
            Some((_, part, _)) => self.has_constants(part),
            None => {
                let constant = self.any_constant(ty, 0);
                self.matcher.has_pat(constant) != Id::FALSE
            }
        }
    }

    fn selects_any_constant(&mut self, ty: Type) -> bool {
        let constant = self.any_constant(ty, 0);
        let is_selected = self.settles(constant);
        self.always(is_selected)
    }

    /// An unknown constant. Equal arguments give the same one.
    fn any_constant(&mut self, ty: Type, number: usize) -> Id {
        let graph = &mut self.matcher.graph;
        *(self.constants.entry((ty, number))).or_insert_with(|| graph.symbol(ty))
    }
}
