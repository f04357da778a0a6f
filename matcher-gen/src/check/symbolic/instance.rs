//! A rule whose left side is bound to nodes: the condition under which it applies, and its result.

use dagsel_runtime::description::Semantics;
use dagsel_runtime::ir::{Consistency, Flags, Op, OpClass, Space, Spaces, Type};
use dagsel_runtime::term::{Fact, Qualifiers, Term, TermId, TermKind};
use smallvec::{SmallVec, smallvec};

use super::graph::{Access, Traits};
use super::{Entry, Graph, Id, Kind};
use crate::rules::{Rule, VariableKind};
use crate::table::first_access;

pub struct Instance<'a> {
    pub entry: &'a Entry<'a>,
    /// The node of each term.
    nodes: Vec<Id>,
    /// The condition that the qualifiers and the guards hold, and that no computed constant is
    /// poison.
    pub condition: Id,
}

impl Graph {
    /// Any node that a left-side term could match, given the nodes of its operands.
    pub fn any_match(&mut self, rule: &Rule, term: &Term, operands: &[Id]) -> Id {
        match term.kind {
            TermKind::Variable(number) => match rule.variables[number as usize].kind {
                kind if kind.is_constant() => self.symbol(term.ty),
                VariableKind::Leaf(op) => self.value(Some(op), term.ty),
                _ => self.value(None, term.ty),
            },
            TermKind::Constant(bits) => self.literal(term.ty, bits),
            TermKind::Operation(op, _) => {
                let traits = self.any_traits(op);
                self.push(Kind::Operation(op, traits), term.ty, operands)
            }
            TermKind::Result(index) => self.push(Kind::Result(index), term.ty, operands),
            _ => self.value(None, term.ty),
        }
    }
}

impl<'a> Instance<'a> {
    /// Instantiates the rule on a graph that stands for every input that it matches.
    pub fn most_general(graph: &mut Graph, entry: &'a Entry<'a>) -> Instance<'a> {
        Instance::with_swaps(graph, entry, &[])
    }

    /// Like [`Self::most_general`], with the first two operands of the terms in `swaps` exchanged.
    pub fn with_swaps(graph: &mut Graph, entry: &'a Entry<'a>, swaps: &[TermId]) -> Instance<'a> {
        let mut nodes = vec![Id::FALSE; entry.rule.terms.len()];
        for (id, term) in entry.rule.terms.iter().filter(|it| entry.is_left(it.0)) {
            let mut operands: Vec<_> = term.operands.iter().map(|it| nodes[it.index()]).collect();
            if swaps.contains(&id) {
                operands.swap(0, 1);
            }
            nodes[id.index()] = graph.any_match(entry.rule, term, &operands);
        }
        Instance::new(graph, entry, nodes, Id::TRUE)
    }

    /// `nodes` has the nodes of the left side, whose shapes match under `condition`.
    pub fn new(graph: &mut Graph, entry: &'a Entry<'a>, nodes: Vec<Id>, condition: Id) -> Self {
        let mut instance = Instance {
            entry,
            nodes,
            condition,
        };
        let rule = entry.rule;
        // For each term, whether the constants that it is made of are not poison.
        let mut is_defined: SmallVec<[Id; 32]> = smallvec![Id::TRUE; rule.terms.len()];
        for (id, term) in rule.terms.iter() {
            if !entry.is_left(id) {
                let (node, defined) = instance.evaluate(graph, id, &is_defined);
                (instance.nodes[id.index()], is_defined[id.index()]) = (node, defined);
            } else if let TermKind::Operation(op, qualifiers) = term.kind {
                instance.qualify(graph, instance.node(id), op, qualifiers);
            }
            if instance.condition == Id::FALSE {
                return instance;
            }
        }
        for root in rule.guards.iter().chain(&rule.effects).chain(&rule.results) {
            instance.require(graph, is_defined[root.index()]);
        }
        for &guard in &rule.guards {
            instance.require(graph, instance.node(guard));
        }
        instance
    }

    pub fn node(&self, term: TermId) -> Id {
        self.nodes[term.index()]
    }

    pub fn root(&self) -> Id {
        self.node(self.entry.rule.left)
    }

    pub fn results(&self) -> impl Iterator<Item = Id> {
        self.entry.rule.results.iter().map(|&it| self.node(it))
    }

    pub fn effects(&self) -> impl Iterator<Item = Id> {
        self.entry.rule.effects.iter().map(|&it| self.node(it))
    }

    /// Whether the left side asks for the operation of a node below its root.
    pub fn looks_into(&self, node: Id) -> bool {
        self.entry.rule.terms.iter().any(|(id, term)| {
            matches!(term.kind, TermKind::Operation(..))
                && self.entry.is_left(id)
                && self.node(id) == node
        })
    }

    pub fn require(&mut self, graph: &mut Graph, condition: Id) {
        self.condition = graph.and(self.condition, condition);
    }

    fn qualify(&mut self, graph: &mut Graph, node: Id, op: Op, wanted: Qualifiers) {
        let traits = graph[node].traits().expect("an operation matched it");
        let mut demands = SmallVec::<[Id; 5]>::new();
        if wanted.flags != Flags::NONE {
            let present = graph.combine(Op::AND, traits.flags, wanted.flags.0);
            demands.push(graph.compare(Op::SETEQ, present, wanted.flags.0));
        }
        if wanted.one_use {
            let uses = graph.fact(Fact::UseCount, Type::I32, node);
            demands.push(graph.compare(Op::SETEQ, uses, 1u8));
        }
        if let Some(consistency) = traits.consistency
            && wanted.consistency != Consistency::STRONGEST
        {
            let given_up = graph.combine(Op::AND, consistency, wanted.consistency.code());
            demands.push(graph.compare(Op::SETEQ, given_up, wanted.consistency.code()));
            if matches!(op.class(), OpClass::Load | OpClass::Store) {
                demands.extend(traits.access.map(|it| it.is_atomic));
            }
        }
        if let Some(access) = traits.access {
            if wanted.spaces != Spaces::NONE {
                let is_in = |space: Space| graph.compare(Op::SETEQ, access.space, space.code());
                let each: Vec<_> = wanted.spaces.iter().map(is_in).collect();
                demands.push(graph.any(each));
            }
            if let Some(bytes @ 2..) = wanted.align {
                demands.push(graph.compare(Op::SETUGE, access.align_log2, bytes.ilog2()));
            }
            if !wanted.maybe_volatile && op.class() != OpClass::Atomic {
                demands.push(graph.not(access.is_volatile));
            }
            if wanted.not_atomic {
                demands.push(graph.not(access.is_atomic));
            }
        }
        demands.into_iter().for_each(|it| self.require(graph, it));
    }

    /// The node of a term of a guard or of the right side, and whether it is defined.
    fn evaluate(&self, graph: &mut Graph, id: TermId, is_defined: &[Id]) -> (Id, Id) {
        let term = &self.entry.rule.terms[id];
        let operands: SmallVec<[Id; 4]> = term.operands.iter().map(|&it| self.node(it)).collect();
        let defined = term.operands.iter().map(|it| is_defined[it.index()]);
        let node = match term.kind {
            TermKind::Operation(op, it) if self.entry.is_constant(id) => {
                let defined: SmallVec<[Id; 4]> = defined.collect();
                return compute(graph, op, it.flags, term.ty, &operands, &defined);
            }
            TermKind::Operation(op, it) => {
                let traits = self.traits(graph, id, op, it);
                graph.add(Kind::Operation(op, traits), term.ty, &operands)
            }
            TermKind::Constant(bits) => graph.literal(term.ty, bits),
            TermKind::Fact(fact) => graph.fact(fact, term.ty, operands[0]),
            TermKind::Rust(hook) => graph.push(Kind::Rust(hook), term.ty, &operands),
            TermKind::Result(index) => graph.push(Kind::Result(index), term.ty, &operands),
            kind => graph.push(Kind::Machine(kind), term.ty, &operands),
        };
        (node, defined.fold(Id::TRUE, |all, it| graph.and(all, it)))
    }

    /// The traits of an operation that the right side makes.
    fn traits(&self, graph: &mut Graph, id: TermId, op: Op, given: Qualifiers) -> Traits {
        let (rule, root) = (self.entry.rule, graph[self.root()].traits());
        Traits {
            flags: match root.filter(|_| given.same_flags) {
                Some(root) if given.flags == Flags::NONE => root.flags,
                Some(root) => graph.combine(Op::OR, root.flags, given.flags.0),
                None => graph.literal(Type::I16, given.flags.0),
            },
            uses: root.filter(|_| rule.results == [id]).and_then(|it| it.uses),
            access: (op.accesses_memory()).then(|| self.access(graph, id, op, given)),
            consistency: op.has_consistency().then(|| {
                let matched = first_access(rule).filter(|_| !op.is_fence());
                let inherited = matched.and_then(|it| graph[self.node(it)].traits()?.consistency);
                inherited.unwrap_or_else(|| graph.literal(Type::I16, given.consistency.code()))
            }),
        }
    }

    fn access(&self, graph: &mut Graph, id: TermId, op: Op, given: Qualifiers) -> Access {
        let (rule, zero) = (self.entry.rule, graph.literal(Type::I8, 0u8));
        let matched = first_access(rule).and_then(|it| graph[self.node(it)].traits()?.access);
        let matched = matched.unwrap_or(Access {
            space: zero,
            align_log2: zero,
            is_volatile: Id::FALSE,
            is_atomic: Id::FALSE,
        });
        let size = op.access_size(accessed_type(rule, id));
        Access {
            space: (given.spaces.iter().next())
                .map_or(matched.space, |it| graph.literal(Type::I8, it.code())),
            align_log2: match given.align {
                Some(bytes) => graph.literal(Type::I8, bytes.ilog2()),
                None => graph.combine(Op::UMIN, matched.align_log2, size.max(1).ilog2()),
            },
            ..matched
        }
    }

    /// Assumes that each access which states no alignment is aligned to the size of a lane.
    pub fn assume_alignment(&mut self, graph: &mut Graph) {
        let rule = self.entry.rule;
        for (id, term) in rule.terms.iter() {
            if let TermKind::Operation(op, Qualifiers { align: None, .. }) = term.kind
                && let Some(access) = graph[self.node(id)].traits().and_then(|it| it.access)
            {
                let lane = accessed_type(rule, id).element().size_in_bytes();
                let log = op.narrow_access_size().unwrap_or(lane).max(1).ilog2();
                let is_aligned = graph.compare(Op::SETUGE, access.align_log2, log);
                self.require(graph, is_aligned);
            }
        }
    }
}

fn accessed_type(rule: &Rule, access: TermId) -> Type {
    match &rule.terms[access] {
        store if store.ty == Type::VOID => rule.terms[store.operands[0]].ty,
        other => other.ty,
    }
}

/// Whether an instruction's guard holds for these fields.
pub(super) fn compute_guard(graph: &mut Graph, guard: &Semantics, fields: &[Id]) -> Id {
    let mut values: Vec<(Id, Id)> = Vec::new();
    for (_, term) in guard.terms.iter() {
        let (operands, defined): (SmallVec<[Id; 4]>, SmallVec<[Id; 4]>) =
            term.operands.iter().map(|it| values[it.index()]).unzip();
        values.push(match term.kind {
            TermKind::Operation(op, it) => {
                compute(graph, op, it.flags, term.ty, &operands, &defined)
            }
            TermKind::Variable(number) => (graph.cast(fields[number as usize], term.ty), Id::TRUE),
            TermKind::Constant(bits) => (graph.literal(term.ty, bits), Id::TRUE),
            _ => (graph.symbol(term.ty), Id::TRUE),
        });
    }
    let (holds, is_defined) = values[guard.results[0].index()];
    graph.and(is_defined, holds)
}

/// A constant and whether it is defined. `and`, `or` and `select` skip what they do not need.
fn compute(
    graph: &mut Graph,
    op: Op,
    flags: Flags,
    ty: Type,
    operands: &[Id],
    defined: &[Id],
) -> (Id, Id) {
    if op == Op::FREEZE {
        let zero = graph.literal(ty, 0u8);
        return (graph.select(defined[0], operands[0], zero), Id::TRUE);
    }
    let node = graph.compute_with(op, flags, ty, operands);
    let rest = match (op, ty) {
        (Op::SELECT, _) => graph.select(operands[0], defined[1], defined[2]),
        (Op::AND, Type::I1) => graph.select(operands[0], defined[1], Id::TRUE),
        (Op::OR, Type::I1) => graph.select(operands[0], Id::TRUE, defined[1]),
        _ => {
            let own = graph.is_defined(node);
            (defined[1..].iter()).rfold(own, |all, &it| graph.and(it, all))
        }
    };
    (node, graph.and(defined[0], rest))
}
