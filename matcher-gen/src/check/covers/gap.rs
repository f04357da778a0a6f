//! Finds why a promise is broken, from the condition under which it holds.

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::Op;
use dagsel_runtime::term::TermKind;
use rustc_hash::FxHashMap;

use super::legalize::{Legalizer, distinct};
use super::survey::Case;
use crate::check::fault::Subject;
use crate::check::symbolic::{Answer, Example, Graph, Id, Kind, Model, solve};
use crate::rules::{Rule, RuleKind};

pub struct Gap<'a> {
    pub promise: &'a Rule,
    pub processors: Vec<ProcessorId>,
    pub cause: Cause,
    /// The rules that lead from the promise to the gap, in order.
    pub path: Vec<&'a Rule>,
    /// The rules that have the culprit's shape, but do not always apply.
    pub partial: Vec<&'a Rule>,
    /// Whether an input is known to fail.
    pub is_certain: bool,
    pub notes: Vec<String>,
}

/// The cause of a gap. One change closes all gaps that have the same cause.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    /// No rule matches this node. For an access, the array has its space and whether it is volatile
    /// and atomic.
    Node(Subject, Option<[Option<u128>; 3]>),
    /// Rewriting never ends, starting from this node.
    Endless(Subject),
}

impl Subject {
    fn of_node(graph: &Graph, id: Id) -> Subject {
        let node = &graph[id];
        let first = node.operands.first().filter(|_| !node.is_constant());
        Subject::new(
            node.op().unwrap_or_default(),
            node.ty,
            first.map(|&it| graph[it].ty),
        )
    }
}

impl<'a> Gap<'a> {
    /// `root` is that of the promise, if the case is one. The processors are left to the caller.
    pub fn find(
        legalizer: &mut Legalizer<'_, 'a>,
        case: &Case<'a>,
        root: Option<Id>,
        holds: Id,
    ) -> Option<Gap<'a>> {
        let graph = &mut legalizer.matcher.graph;
        let fails = graph.not(holds);
        let (mut model, is_confirmed) = match solve(graph, fails) {
            Answer::Never => return None,
            Answer::Example(model) => (model, true),
            Answer::Perhaps(model) => (model, false),
        };
        let conditions = blame(graph, &mut model, holds);
        let culprit = graph[*conditions.last().expect("only blame is false")].operands[0];
        let detours = conditions
            .iter()
            .filter_map(|it| legalizer.detours_taken.get(it));
        let mut detours: Vec<_> = detours.copied().collect();
        let rules = [case.trail.clone(), legalizer.path(culprit)].concat();
        let path = distinct(
            rules
                .into_iter()
                .chain(detours.iter().map(|it| it.rule))
                .collect(),
        );
        let partial = legalizer.partial_rules(culprit);

        let matcher = &*legalizer.matcher;
        let (graph, description) = (&matcher.graph, &matcher.ranking.set.description);
        let has_detours = !detours.is_empty();
        let witness = match detours.first() {
            Some(first) if Some(first.node) == root => Some(detours.remove(0).input),
            _ => root,
        };
        let is_gone = |it: &&Id| {
            matcher
                .gone
                .get(it)
                .is_some_and(|&it| model.holds(graph, it))
        };
        let lost = graph[culprit].operands.iter().find(is_gone).copied();
        let access = graph[culprit].traits().and_then(|it| it.access);
        let access = access
            .map(|it| [it.space, it.is_volatile, it.is_atomic].map(|it| model.value(graph, it)));
        let mut show = |id, is_alone| match Example::new(graph, description, &mut model) {
            example if is_alone => example.show_alone(id),
            example => example.show(id, []).0,
        };

        let is_endless = legalizer.endless.contains(&culprit);
        // The real analyses may know more about the results of rules than the model does.
        let reads_facts = |it: &&Rule| {
            it.terms
                .iter()
                .any(|it| matches!(it.1.kind, TermKind::Fact(_)))
        };
        let is_doubtful = is_endless
            || legalizer.has_guessed_too_much()
            || !path.is_empty() && partial.iter().any(reads_facts);
        let is_shown = is_confirmed && detours.is_empty() && !is_doubtful;
        let lead = match is_confirmed {
            true if is_shown => "it fails on",
            false if !has_detours => "no guard is shown to hold for every input like",
            _ => "it can fail on an input like",
        };
        let mut notes = Vec::from_iter(witness.map(|it| format!("{lead} {}", show(it, false))));
        for detour in &detours {
            let name = &description[detour.rule.source].name;
            notes.push(format!("`{name}` applies to {}", show(detour.input, false)));
        }
        let lead = match path.last().map(|it| it.kind) {
            _ if is_endless => None,
            _ if let Some(&from) = legalizer.folded_from.get(&culprit) => {
                Some(format!("{} folds to", show(from, false)))
            }
            _ if legalizer.lesser.contains(&culprit) => {
                Some("sharing with a node that has other flags makes".to_owned())
            }
            Some(RuleKind::Expand) => Some("expansion makes".to_owned()),
            Some(RuleKind::Combine) => Some("combining makes".to_owned()),
            _ if Some(culprit) == witness => None,
            _ => Some("a register must hold".to_owned()),
        };
        let fault = match legalizer.is_library_call(culprit) {
            true => "a library call, but no `CallingConv` has a `StackPointer`",
            false => "which no rule takes",
        };
        notes.extend(lead.map(|it| format!("{it} {}, {fault}", show(culprit, true))));
        notes.extend(lost.map(|it| {
            let reason = match legalizer.has_effects(it) {
                true => "has another user, or is not next to this one",
                false => "is rewritten, folded or shared first",
            };
            format!(
                "no rule takes both at once if the operand {} {reason}",
                show(it, true)
            )
        }));
        Some(Gap {
            promise: case.promise,
            processors: Vec::new(),
            cause: match Subject::of_node(
                graph,
                if is_endless {
                    root.unwrap_or(culprit)
                } else {
                    culprit
                },
            ) {
                subject if is_endless => Cause::Endless(subject),
                subject => Cause::Node(subject, access),
            },
            path,
            partial,
            is_certain: is_shown && witness.is_some() && lost.is_none(),
            notes,
        })
    }

    pub fn is_endless(&self) -> bool {
        matches!(self.cause, Cause::Endless(_))
    }
}

/// Traces a false condition of the legalizer down to a [`Kind::Blame`]. It first follows the values
/// of the model, and then other branches, since the model may be unconfirmed.
fn blame(graph: &Graph, model: &mut Model, condition: Id) -> Vec<Id> {
    let (mut pending, mut users) = (vec![(condition, None)], FxHashMap::default());
    while let Some((id, user)) = pending.pop() {
        if users.contains_key(&id) {
            continue;
        }
        users.insert(id, user);
        let (first, second, is_first) = match (graph[id].kind, &graph[id].operands[..]) {
            (Kind::Blame, _) => {
                let mut parts = Vec::from_iter(std::iter::successors(Some(id), |it| users[it]));
                parts.reverse();
                return parts;
            }
            (Kind::Computed(Op::SELECT, _), &[guard, then, otherwise]) => {
                (then, otherwise, model.holds(graph, guard))
            }
            (Kind::Computed(Op::AND, _), &[a, b]) => (a, b, !model.holds(graph, a)),
            _ => continue,
        };
        let order = if is_first {
            [second, first]
        } else {
            [first, second]
        };
        pending.extend(order.map(|it| (it, Some(id))));
    }
    Vec::new()
}
