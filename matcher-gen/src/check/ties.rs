//! Finds inputs on which two rules of equal rank give different results, so that only their order
//! in the file decides.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::ir::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Fault;
use super::precedence::preempting_rules;
use super::report::{Report, label_rule, processor_names};
use super::rivals::{Inputs, Rivals};
use super::symbolic::{Answer, Entry, Example, Graph, Id, Kind, Match, Matcher, is_never, solve};
use super::unify::Pair;
use crate::rules::{RuleKind, RuleSet};

/// An input, and what the winner and the loser make of it.
type Tie = (String, [String; 2]);

/// Each rule in the text is reported once, with the first rule that it ties with.
pub fn check(matcher: &mut Matcher, dead: &FxHashSet<RuleId>, report: &mut Report) {
    let mut exempt = dead.clone();
    let meant = report.annotations.rules.iter().filter(|it| it.may_tie);
    exempt.extend(meant.filter_map(|it| it.source));
    let mut reported = FxHashSet::default();
    for entries in matcher.ranking.contests() {
        let rivals = Rivals::new(report.set, entries, Inputs::Any);
        let mut equals_from = 0;
        for (last, loser) in entries.iter().map(|it| it.rule).enumerate() {
            if loser.rank != entries[equals_from].rule.rank {
                equals_from = last;
            }
            if reported.contains(&loser.span) || exempt.contains(&loser.source) {
                continue;
            }
            let equals = rivals.meeting(rivals.region(last), equals_from..last);
            let mut equals = equals.filter(|&first| {
                let winner = entries[first].rule;
                winner.source != loser.source
                    && !exempt.contains(&winner.source)
                    && !(report.is_shared_rule(winner) && report.is_shared_rule(loser))
            });
            let tie = equals.find_map(|first| Some((first, find(matcher, &rivals, first, last)?)));
            if let Some((first, (tie, processors))) = tie {
                reported.insert(loser.span);
                let pair = [&entries[first], &entries[last]];
                report
                    .faults
                    .push(Fault::Tie(pair.map(|it| it.rule.source)));
                report.add(explain(pair, tie, &processors, report));
            }
        }
    }
}

fn find<'a>(
    matcher: &mut Matcher<'a>,
    rivals: &Rivals<'a>,
    first: usize,
    last: usize,
) -> Option<(Tie, Vec<ProcessorId>)> {
    let pair = [first, last].map(|it| &rivals.entries[it]);
    let (set, rules) = (matcher.ranking.set, pair.map(|it| it.rule));
    matcher.release_nodes();
    for root in (Pair { set, rules }).common_graphs(&mut matcher.graph) {
        let mut processors = rules[0].processors.clone();
        processors.retain(|it| rules[1].processors.contains(it));
        while !processors.is_empty() {
            let earlier = rivals.before(rivals.region(last), first);
            let (tie, alike) = matcher.ask(&mut processors, |it| tie_at(it, earlier, pair, root));
            if let Some(tie) = tie {
                return Some((tie, alike));
            }
        }
    }
    None
}

fn tie_at<'a>(
    matcher: &mut Matcher<'a>,
    earlier: impl Iterator<Item = &'a Entry<'a>>,
    pair: [&'a Entry<'a>; 2],
    root: Id,
) -> Option<Tie> {
    let set = matcher.ranking.set;
    let matches = pair.map(|entry| matcher.matches(entry, root));
    let [first, second] = matches
        .each_ref()
        .map(|it| outcomes(&mut matcher.graph, it));
    let mut differ = Id::FALSE;
    for (a, b) in first
        .iter()
        .flat_map(|a| second.iter().map(move |b| (a, b)))
    {
        let graph = &mut matcher.graph;
        let (both, same) = (graph.and(a.0, b.0), same_lists(graph, set, &a.1, &b.1));
        let here = graph.unless(both, same);
        differ = graph.or(differ, here);
    }
    if is_never(&matcher.graph, differ) {
        return None;
    }
    // Before expansion, the first `Combine` that matches always applies.
    let kind = Some(pair[0].rule.kind).filter(|&it| it == RuleKind::Expand);
    let preempting = preempting_rules(matcher, kind.unwrap_or(RuleKind::Pat), earlier, root);
    let graph = &mut matcher.graph;
    let taken = graph.any(preempting.iter().map(|it| it.1));
    let ties = graph.unless(differ, taken);
    let Answer::Example(mut model) = solve(graph, ties) else {
        return None;
    };
    let [first, second] = [first, second].map(|outcomes| {
        let found = outcomes.into_iter().find(|it| model.holds(graph, it.0));
        found.map(|it| it.1)
    });
    Some(Example::new(graph, &set.description, &mut model).show(root, [&first?, &second?]))
}

/// The right side of each match of a rule, with the condition that no match before it holds.
fn outcomes(graph: &mut Graph, matches: &[Match]) -> Vec<(Id, Vec<Id>)> {
    let mut before = Id::FALSE;
    let outcome = |found: &Match| {
        let is_first = graph.unless(found.condition(), before);
        before = graph.or(before, found.condition());
        (
            is_first,
            found
                .instance
                .effects()
                .chain(found.instance.results())
                .collect(),
        )
    };
    matches.iter().map(outcome).collect()
}

fn same_lists(graph: &mut Graph, set: &RuleSet, a: &[Id], b: &[Id]) -> Id {
    let mut comparison = Comparison {
        graph,
        set,
        known: Default::default(),
    };
    comparison.lists(a, b)
}

/// Finds the condition under which right sides are the same, up to the order of operands.
struct Comparison<'a> {
    graph: &'a mut Graph,
    set: &'a RuleSet,
    known: FxHashMap<[Id; 2], Id>,
}

impl Comparison<'_> {
    fn lists(&mut self, a: &[Id], b: &[Id]) -> Id {
        let have_one_length = self.graph.literal(Type::I1, a.len() == b.len());
        a.iter().zip(b).fold(have_one_length, |all, (&a, &b)| {
            let same = self.nodes(a, b);
            self.graph.and(all, same)
        })
    }

    fn nodes(&mut self, a: Id, b: Id) -> Id {
        if let Some(&known) = self.known.get(&[a, b]) {
            return known;
        }
        let (first, mut second) = (self.graph[a].clone(), self.graph[b].clone());
        let same = match (first.kind, second.kind) {
            _ if a == b => Id::TRUE,
            _ if first.ty != second.ty || first.op() != second.op() => Id::FALSE,
            _ if first.is_constant() => self.graph.same(a, b),
            (Kind::Operation(op, _), _) if self.set.is_commutative(op) => {
                let as_written = self.lists(&first.operands, &second.operands);
                second.operands.swap(0, 1);
                let swapped = self.lists(&first.operands, &second.operands);
                self.graph.or(as_written, swapped)
            }
            (Kind::Operation(..), _) => self.lists(&first.operands, &second.operands),
            (own, other) if own == other => self.lists(&first.operands, &second.operands),
            _ => Id::FALSE,
        };
        self.known.insert([a, b], same);
        same
    }
}

fn explain(pair: [&Entry; 2], tie: Tie, processors: &[ProcessorId], report: &Report) -> Diagnostic {
    let ([winner, loser], (input, results)) = (pair.map(|it| it.rule), tie);
    let [first, second] = [winner, loser].map(|it| report.name(it));
    let warning = Diagnostic::warning(format!(
        "the rules `{first}` and `{second}` have the same rank and overlap"
    ));
    let warning = label_rule(warning, loser, "the loser", "this loses");
    let description = &report.set.description;
    let place = match processors.len() == description.processors.len() {
        true => String::new(),
        false => format!("on {}, ", processor_names(description, processors)),
    };
    label_rule(warning, winner, "the winner", "this wins, only because it comes first")
        .note(format!("{place}both match {input}"))
        .note(format!("the winner gives {}", results[0]))
        .note(format!("the loser gives {}", results[1]))
        .help("choose with `let AddedComplexity = ...`, or accept the order with `let MayTie = true` on either")
}
