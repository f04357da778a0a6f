//! The conditions under which a rule wins over the rules that are tried before it.

use dagsel_runtime::select::is_structural;
use dagsel_runtime::term::TermKind;

use super::symbolic::{Entry, Id, Match, Matcher, Outline};
use crate::rules::{Rule, RuleKind};

/// The rules that match a node before a rule of `kind` is tried, each with its condition.
pub fn preempting_rules<'a>(
    matcher: &mut Matcher<'a>,
    kind: RuleKind,
    earlier: impl IntoIterator<Item = &'a Entry<'a>>,
    node: Id,
) -> Vec<(&'a Rule, Id)> {
    let pats = match kind {
        RuleKind::Expand => matcher.rivals(RuleKind::Pat, node),
        _ => &[],
    };
    let (mut preempting, outline) = (Vec::new(), Outline::of_node(&matcher.graph, node));
    let rivals = pats.iter().chain(earlier);
    for entry in rivals.filter(|it| it.outline.is_within(outline)) {
        for found in matcher.matches(entry, node) {
            let condition = match kind {
                RuleKind::Combine => applies_late(matcher, &found),
                _ => found.condition(),
            };
            preempting.push((entry.rule, condition));
            if condition == Id::TRUE {
                return preempting;
            }
        }
    }
    preempting
}

/// The matches of a rule, each with the condition that it holds and that no other rule wins.
pub fn firings<'a>(
    matcher: &mut Matcher<'a>,
    entry: &'a Entry<'a>,
    node: Id,
) -> Vec<(Match<'a>, Id)> {
    let (kind, matches) = (entry.rule.kind, matcher.matches(entry, node));
    let rivals = matcher.rivals(kind, node).iter();
    let earlier = match kind {
        _ if matches.is_empty() => Vec::new(),
        // A guard may reject an earlier alternative, so that does not preempt this one.
        RuleKind::Alternative(_) => Vec::new(),
        _ => preempting_rules(
            matcher,
            kind,
            rivals.take_while(|it| !std::ptr::eq(*it, entry)),
            node,
        ),
    };
    let taken = matcher.graph.any(earlier.iter().map(|it| it.1));
    let fire = |found: Match<'a>| {
        let fires = matcher.graph.unless(found.condition(), taken);
        (found, fires)
    };
    matches.into_iter().map(fire).collect()
}

/// The condition under which a `Combine` applies after expansion: it matches, and each node that it
/// makes can be selected.
pub fn applies_late(matcher: &mut Matcher, found: &Match) -> Id {
    let (instance, mut condition) = (&found.instance, found.condition());
    for (id, term) in instance.entry.rule.terms.iter() {
        let is_made = !instance.entry.is_left(id) && !instance.entry.is_constant(id);
        if is_made && matches!(term.kind, TermKind::Operation(op, _) if !is_structural(op)) {
            let has_pat = matcher.has_pat(instance.node(id));
            condition = matcher.graph.and(condition, has_pat);
        }
    }
    condition
}
