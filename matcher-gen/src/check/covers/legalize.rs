//! Expands and selects a graph as the compiler does, for all values of its symbols at once.
//!
//! Where the symbols decide between rules, each choice is followed to its end, and the users get
//! an unknown value. So the work grows with the sum of the choices, not with their product.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Effects, Op, Type};
use dagsel_runtime::select::is_structural;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::check::symbolic::{Id, Kind, Match, Matcher, Node, deeper};
use crate::limits;
use crate::rules::{Rule, RuleKind};

/// What a node becomes.
#[derive(Clone)]
struct Outcome {
    values: SmallVec<[Id; 2]>,
    /// All that is not left to the users of the values can be selected.
    holds: Id,
}

/// An `Expand` that has applied, within the one at index `outer`.
struct Step<'a> {
    rule: &'a Rule,
    outer: Option<usize>,
}

pub struct Legalizer<'m, 'a> {
    pub matcher: &'m mut Matcher<'a>,
    outcomes: FxHashMap<Id, Outcome>,
    selections: FxHashMap<Id, Id>,
    steps: Vec<Step<'a>>,
    step: Option<usize>,
    depth: usize,
    made_in: FxHashMap<Id, usize>,
    endless: FxHashSet<Id>,
}

impl<'m, 'a> Legalizer<'m, 'a> {
    pub fn new(matcher: &'m mut Matcher<'a>) -> Self {
        Legalizer {
            matcher,
            outcomes: FxHashMap::default(),
            selections: FxHashMap::default(),
            steps: Vec::new(),
            step: None,
            depth: 0,
            made_in: FxHashMap::default(),
            endless: FxHashSet::default(),
        }
    }

    /// The condition under which a node is selected. It is false only through a [`Kind::Blame`].
    pub fn selects(&mut self, node: Id) -> Id {
        let outcome = self.legalize(node);
        self.completes(&outcome)
    }

    pub fn is_endless(&self, node: Id) -> bool {
        self.endless.contains(&node)
    }

    /// The `Expand` rules that made a node, each once.
    pub fn path(&self, node: Id) -> Vec<&'a Rule> {
        let steps =
            std::iter::successors(self.made_in.get(&node).copied(), |&it| self.steps[it].outer);
        let mut rules: Vec<_> = steps.map(|it| self.steps[it].rule).collect();
        rules.reverse();
        distinct(rules)
    }

    /// The rules that match a node under some condition.
    pub fn partial_rules(&mut self, node: Id) -> Vec<&'a Rule> {
        let matches = [RuleKind::Pat, RuleKind::Expand].map(|kind| self.matcher.best(kind, node));
        let partial = matches
            .iter()
            .flat_map(|it| it.iter())
            .filter(|it| it.condition() != Id::TRUE);
        distinct(partial.map(|it| it.instance.entry.rule).collect())
    }

    fn description(&self) -> &'a Description {
        &self.matcher.ranking.set.description
    }

    fn and(&mut self, a: Id, b: Id) -> Id {
        self.matcher.graph.and(a, b)
    }

    fn blame(&mut self, node: Id) -> Id {
        self.matcher.graph.push(Kind::Blame, Type::I1, &[node])
    }

    fn legalize(&mut self, id: Id) -> Outcome {
        let node = self.matcher.graph[id].clone();
        if node.is_constant() {
            self.note_origin(id);
            return Outcome::of(id);
        }
        if let Some(known) = self.outcomes.get(&id) {
            return known.clone();
        }
        let (mut operands, mut holds) = (SmallVec::<[Id; 4]>::new(), Id::TRUE);
        for &operand in &node.operands {
            let outcome = deeper(|| self.legalize(operand));
            holds = self.and(holds, outcome.holds);
            if let Kind::Result(index) = node.kind
                && let Some(&value) = outcome.values.get(usize::from(index))
            {
                let values = smallvec![value];
                return Outcome { values, holds };
            }
            operands.push(outcome.values[0]);
        }
        let mut outcome = match node.kind {
            Kind::Value(None, _) => self.wrap(id),
            _ if operands == node.operands => self.rewrite(id),
            kind => {
                let rebuilt = self.matcher.graph.add(kind, node.ty, &operands);
                self.legalize(rebuilt)
            }
        };
        outcome.holds = self.and(holds, outcome.holds);
        self.outcomes.insert(id, outcome.clone());
        outcome
    }

    fn note_origin(&mut self, id: Id) {
        if let Some(step) = self.step {
            self.made_in.entry(id).or_insert(step);
        }
    }

    /// An unknown value, as the passes and the rules leave one of its type.
    fn wrap(&mut self, value: Id) -> Outcome {
        let (description, graph) = (self.description(), &mut self.matcher.graph);
        let ty = graph[value].ty;
        let Some((op, part, count)) = wrapper(description, ty) else {
            return Outcome::of(value);
        };
        let kind = Kind::Operation(op, graph.plain_traits());
        let parts: Vec<_> = (0..count).map(|_| self.unknown(part)).collect();
        let wrapped = self.matcher.graph.push(kind, ty, &parts);
        self.outcomes.insert(wrapped, Outcome::of(wrapped));
        Outcome::of(wrapped)
    }

    fn unknown(&mut self, ty: Type) -> Id {
        let value = self.matcher.graph.value(None, ty);
        self.wrap(value).values[0]
    }

    /// Applies `Expand` rules to a node whose operands are final.
    fn rewrite(&mut self, id: Id) -> Outcome {
        self.note_origin(id);
        let expands = self.matcher.best(RuleKind::Expand, id);
        let has_pat = match expands.is_empty() {
            true => Id::TRUE,
            false => self.matcher.has_pat(id),
        };
        match (has_pat, &expands[..]) {
            (Id::TRUE, _) => return self.keep(id),
            _ if self.depth == limits::EXPANSION_DEPTH
                || self.steps.len() >= limits::EXPANSIONS =>
            {
                self.endless.insert(id);
                let holds = self.blame(id);
                let values = smallvec![self.unknown(self.matcher.graph[id].ty)];
                return Outcome { values, holds };
            }
            (Id::FALSE, [only]) if only.condition() == Id::TRUE => return self.follow(id, only),
            _ => {}
        }
        let kept = self.keep(id);
        let stays = self.completes(&kept);
        let (mut holds, mut types) = (stays, SmallVec::<[Type; 2]>::new());
        for expand in expands.iter().rev() {
            let outcome = self.follow(id, expand);
            types = outcome
                .values
                .iter()
                .map(|&it| self.matcher.graph[it].ty)
                .collect();
            let completes = self.completes(&outcome);
            holds = self
                .matcher
                .graph
                .select(expand.condition(), completes, holds);
        }
        holds = self.matcher.graph.select(has_pat, stays, holds);
        let values = types.into_iter().map(|ty| self.unknown(ty)).collect();
        Outcome { values, holds }
    }

    /// No user is sure to fold a node that has effects, so that needs a rule of its own.
    fn keep(&mut self, id: Id) -> Outcome {
        let has_effects = self.matcher.graph[id]
            .op()
            .is_some_and(|op| match op.declared_index() {
                Some(index) => self.description().operations[index].effects != Effects::Pure,
                None => op.effects(0) != Effects::Pure,
            });
        let holds = if has_effects {
            self.select(id)
        } else {
            Id::TRUE
        };
        Outcome {
            holds,
            ..Outcome::of(id)
        }
    }

    fn follow(&mut self, root: Id, expand: &Match<'a>) -> Outcome {
        let (instance, outer) = (&expand.instance, self.step);
        let rule = instance.entry.rule;
        self.step = Some(self.steps.len());
        self.steps.push(Step { rule, outer });
        self.depth += 1;
        let (mut values, mut holds) = (SmallVec::new(), Id::TRUE);
        for (index, node) in instance.effects().chain(instance.results()).enumerate() {
            let outcome = deeper(|| self.legalize(node));
            holds = self.and(holds, outcome.holds);
            values.extend((index >= rule.effects.len()).then_some(outcome.values[0]));
        }
        if values.is_empty() {
            // Nothing uses it, so any will do.
            values.push(self.unknown(self.matcher.graph[root].ty));
        }
        (self.step, self.depth) = (outer, self.depth - 1);
        Outcome { values, holds }
    }

    fn completes(&mut self, outcome: &Outcome) -> Id {
        outcome.values.iter().fold(outcome.holds, |all, &value| {
            let is_settled = self.settles(value);
            self.and(all, is_settled)
        })
    }

    /// Whether a value is in a register, or is the wrapper of values that are.
    fn settles(&mut self, id: Id) -> Id {
        let (description, graph) = (self.description(), &self.matcher.graph);
        let node = graph[id].clone();
        let is_wrapper =
            |(op, part, _)| node.op() == Some(op) && graph[node.operands[0]].ty == part;
        match wrapper(description, node.ty) {
            Some(_) if node.is_constant() => Id::TRUE,
            Some(wrapper) if is_wrapper(wrapper) => self.completes(&Outcome {
                values: node.operands.iter().copied().collect(),
                holds: Id::TRUE,
            }),
            _ => self.select(id),
        }
    }

    /// Whether the `Pat` that wins at a node exists, and finds its operands selected.
    fn select(&mut self, id: Id) -> Id {
        if let Some(&known) = self.selections.get(&id) {
            return known;
        }
        let node: Node = self.matcher.graph[id].clone();
        let pats = self.matcher.best(RuleKind::Pat, id);
        let mut holds = match node.op() {
            _ if pats.last().is_some_and(|it| it.condition() == Id::TRUE) => Id::TRUE,
            None | Some(Op::BB) => Id::TRUE,
            Some(op) if is_structural(op) => self.select_all(&node.operands),
            Some(_) => self.blame(id),
        };
        for pat in pats.iter().rev() {
            let mut all = Id::TRUE;
            for ways in &pat.encodings {
                // If the rule matches, one of the ways does.
                let mut any = None;
                for way in ways.iter().rev() {
                    let here = self.select_all(&way.registers);
                    any = Some(
                        self.matcher
                            .graph
                            .select(way.condition, here, any.unwrap_or(here)),
                    );
                }
                all = self.and(all, any.unwrap_or(Id::TRUE));
            }
            holds = self.matcher.graph.select(pat.condition(), all, holds);
        }
        self.selections.insert(id, holds);
        holds
    }

    fn select_all(&mut self, nodes: &[Id]) -> Id {
        nodes.iter().fold(Id::TRUE, |all, &node| {
            let is_selected = deeper(|| self.select(node));
            self.and(all, is_selected)
        })
    }
}

impl Outcome {
    fn of(value: Id) -> Outcome {
        Outcome {
            values: smallvec![value],
            holds: Id::TRUE,
        }
    }
}

/// How a type that no register holds is made of others: the operation, the type of its operands
/// and their number.
fn wrapper(description: &Description, ty: Type) -> Option<(Op, Type, u32)> {
    if description.is_legal(ty) || ty.width() == 0 {
        return None;
    }
    let held = description.classes.iter().flat_map(|class| &class.types);
    let integers = held.copied().filter(|it| it.is_int() && !it.is_vector());
    let wider = integers.clone().filter(|it| it.width() > ty.width());
    match wider.min_by_key(|&it| (it != Type::I32, it.width())) {
        _ if ty.is_vector() => Some((Op::BUILD_VECTOR, ty.element(), ty.lanes())),
        _ if ty.is_float() => Some((Op::BITCONVERT, ty.to_int(), 1)),
        Some(wider) => Some((Op::TRUNC, wider, 1)),
        None if integers.count() == 0 => None,
        None => Some((Op::BUILD_PAIR, Type::int(ty.width() / 2)?, 2)),
    }
}

fn distinct(mut rules: Vec<&Rule>) -> Vec<&Rule> {
    let mut seen = FxHashSet::default();
    rules.retain(|rule| seen.insert(rule.span));
    rules
}
