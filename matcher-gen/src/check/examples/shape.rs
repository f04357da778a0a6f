//! The graph of a left side, with the condition under which its rule wins there.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Fact, TermId};

use crate::check::precedence::preempting_rules;
use crate::check::symbolic::{Entry, Graph, Id, Instance, Kind, Match, Matcher, Model};
use crate::rules::{Rule, RuleKind};

/// A mask for `is_fpclass` that gives different answers for neighbouring classes.
const EVERY_OTHER_CLASS: u16 = 0x155;

/// An alternative's left side, in place of one term of another rule.
#[derive(Clone, Copy)]
pub struct Graft<'a> {
    pub term: TermId,
    pub alternative: &'a Entry<'a>,
}

pub struct Shape<'a> {
    pub rule: &'a Rule,
    /// Operands first, and the root last.
    pub nodes: Vec<Id>,
    pub condition: Id,
    /// What makes a better example, such as no needless use, or an access aligned to its size.
    pub plain: Vec<Id>,
    /// The preferences: each is the condition that some other rule does not match first.
    pub preferences: Vec<Id>,
    /// Whether another rule matches the root first, whatever the model is.
    pub is_hidden: bool,
}

impl<'a> Shape<'a> {
    pub fn new(matcher: &mut Matcher<'a>, entry: &'a Entry<'a>, graft: Option<Graft<'a>>) -> Self {
        let (rule, graph) = (entry.rule, &mut matcher.graph);
        let grafted = graft.map(|it| (it, Instance::most_general(graph, it.alternative).root()));
        let (mut by_term, mut plain) = (vec![Id::FALSE; rule.terms.len()], Vec::new());
        for (id, term) in rule.terms.iter().filter(|it| entry.is_left(it.0)) {
            let operands: Vec<_> = term.operands.iter().map(|it| by_term[it.index()]).collect();
            by_term[id.index()] = match grafted {
                Some((graft, node)) if graft.term == id => node,
                _ if is_class_mask(rule, id) => {
                    let mask = graph.symbol(term.ty);
                    plain.push(graph.compare(Op::SETEQ, mask, EVERY_OTHER_CLASS));
                    mask
                }
                _ => graph.any_match(rule, term, &operands),
            };
        }
        let root = by_term[rule.left.index()];
        let mut shape = Shape {
            plain,
            ..Shape::around(graph, rule, root, Id::TRUE)
        };
        shape.let_win(matcher, entry, root);
        if let Some((graft, node)) = grafted {
            shape.let_win(matcher, graft.alternative, node);
        }
        if rule.kind != RuleKind::Pat {
            shape.keep_variables(&mut matcher.graph);
            shape.keep_operands(matcher);
        }
        shape.keep_plain(&mut matcher.graph);
        shape
    }

    /// Any graph whose root a rule matches.
    pub fn around(graph: &Graph, rule: &'a Rule, root: Id, condition: Id) -> Self {
        Shape {
            rule,
            nodes: below(graph, root),
            condition,
            plain: Vec::new(),
            preferences: Vec::new(),
            is_hidden: false,
        }
    }

    pub fn root(&self) -> Id {
        self.nodes[self.nodes.len() - 1]
    }

    /// The constants whose values are unknown.
    pub fn constants(&self, graph: &Graph) -> impl Iterator<Item = Id> {
        let is_unknown = |id: &Id| matches!(graph[*id].kind, Kind::Symbol(_));
        self.nodes.iter().copied().filter(is_unknown)
    }

    /// A copy of the model in which every constant is `bits`.
    pub fn with_all_constants(&self, graph: &Graph, model: &Model, bits: u128) -> Model {
        model.changed(
            self.constants(graph)
                .map(|it| (it, bits & graph[it].ty.mask())),
        )
    }

    /// How many uses a node has in the smallest function around the shape.
    pub fn least_uses(&self, graph: &Graph, node: Id) -> u32 {
        if node == self.root() {
            return (!self.rule.results.is_empty() && graph[node].ty != Type::VOID).into();
        }
        let operands = self.nodes.iter().flat_map(|user| &graph[*user].operands);
        operands.filter(|it| **it == node).count() as u32
    }

    fn let_win(&mut self, matcher: &mut Matcher<'a>, entry: &'a Entry<'a>, node: Id) {
        let (kind, matches) = (entry.rule.kind, matcher.matches(entry, node));
        let holds = matcher.graph.any(matches.iter().map(Match::condition));
        self.condition = matcher.graph.and(self.condition, holds);

        let rivals = matcher.rivals(kind, node);
        let position = rivals.iter().position(|it| std::ptr::eq(it, entry));
        let earlier = &rivals[..position.unwrap_or(0)];
        let mut taken = Vec::from_iter(
            preempting_rules(matcher, kind, earlier, node)
                .into_iter()
                .map(|it| it.1),
        );
        if kind == RuleKind::Expand {
            let combines = matcher.rivals(RuleKind::Combine, node);
            taken.extend(
                preempting_rules(matcher, RuleKind::Combine, combines, node)
                    .iter()
                    .map(|it| it.1),
            );
        }
        self.is_hidden |= node == self.root() && taken.contains(&Id::TRUE);
        self.wish_none(&mut matcher.graph, taken);
        if kind == RuleKind::Combine {
            let matches = earlier.iter().flat_map(|it| matcher.matches(it, node));
            let taken: Vec<_> = matches.map(|it| it.condition()).collect();
            self.wish_none(&mut matcher.graph, taken);
        }
    }

    /// A value whose bits are all known would be rewritten to a constant.
    fn keep_variables(&mut self, graph: &mut Graph) {
        for &node in &self.nodes {
            let ty = graph[node].ty;
            if matches!(graph[node].kind, Kind::Value(None, _)) && ty.is_scalar_int() {
                let known = [Fact::KnownZeros, Fact::KnownOnes].map(|it| graph.fact(it, ty, node));
                let known = graph.compute(Op::OR, ty, &known);
                self.preferences
                    .push(graph.compare(Op::SETNE, known, ty.mask()));
            }
        }
    }

    /// Rewriting reaches the operands before the root, so no rule should match them.
    fn keep_operands(&mut self, matcher: &mut Matcher<'a>) {
        for index in 0..self.nodes.len() - 1 {
            let node = self.nodes[index];
            if matcher.graph[node].traits().is_some() {
                let matches = matcher.best(RuleKind::Combine, node);
                self.wish_none(&mut matcher.graph, matches.iter().map(Match::condition));
            }
        }
    }

    fn keep_plain(&mut self, graph: &mut Graph) {
        for node in self.nodes.clone() {
            if graph[node].is_constant() {
                continue;
            }
            let (uses, least) = (
                graph.fact(Fact::UseCount, Type::I32, node),
                self.least_uses(graph, node),
            );
            let spare = graph.combine(Op::SUB, uses, least);
            let is_possible = graph.compare(Op::SETULE, spare, 1u8);
            self.condition = graph.and(self.condition, is_possible);
            self.plain.push(graph.compare(Op::SETEQ, spare, 0u8));
            if let Kind::Operation(op, traits) = graph[node].kind
                && let Some(access) = traits.access
            {
                let ty = match graph[node].ty {
                    Type::VOID => graph[graph[node].operands[0]].ty,
                    ty => ty,
                };
                let size = op.access_size(ty);
                let is_natural = graph.compare(Op::SETEQ, access.align_log2, size.max(1).ilog2());
                self.plain.push(is_natural);
            }
        }
    }

    fn wish_none(&mut self, graph: &mut Graph, conditions: impl IntoIterator<Item = Id>) {
        self.preferences
            .extend(conditions.into_iter().map(|it| graph.not(it)));
    }
}

/// Whether a term is a variable for the mask of `is_fpclass`, which is always a constant.
fn is_class_mask(rule: &Rule, id: TermId) -> bool {
    let mut tests = (rule.terms.iter()).filter(|it| rule.required_op(it.0) == Some(Op::IS_FPCLASS));
    rule.required_op(id).is_none() && tests.any(|(_, test)| test.operands[1] == id)
}

fn below(graph: &Graph, root: Id) -> Vec<Id> {
    let (mut nodes, mut next) = (vec![root], 0);
    while let Some(&node) = nodes.get(next) {
        let fresh = graph[node].operands.iter().filter(|it| !nodes.contains(it));
        nodes.extend(Vec::from_iter(fresh));
        next += 1;
    }
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
