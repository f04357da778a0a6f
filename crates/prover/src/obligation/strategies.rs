//! The choices of unspecified bits that the prover tries for a left side, in search of one that the
//! right side refines.

use dagsel_model::rules::{Rule, RuleKind};
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Fact, TermKind};

use super::scenario::qualifiers;
use crate::formula::Formula;
use crate::refine::Behaviour;
use crate::symbolic::{Freedom, Strategy, Wide};

/// With at most this many binary choices, the prover tries every combination.
const MAX_SWITCHES: u32 = 3;

pub(super) fn strategies(freedom: &Freedom, f: &Formula, right: &Behaviour) -> Vec<Strategy> {
    if !freedom.has_choices() {
        return Vec::new();
    }
    let switches: Vec<u64> = match freedom.switches {
        count @ ..=MAX_SWITCHES => (0..1 << count).collect(),
        _ => vec![0, u64::MAX],
    };
    let mut wide = vec![Wide::Zeros];
    if freedom.wide + freedom.errors > 0 {
        wide.push(Wide::Same);
    }
    if freedom.errors > 0 {
        wide.extend(right.lanes().take(1).map(|it| Wide::Near(it.bits)));
    }
    if freedom.wide > 0 {
        wide.extend([Wide::Sign, Wide::Natural]);
        let stored = right
            .effects
            .accesses
            .iter()
            .find(|it| (1..=16).contains(&it.written.len()));
        let stored = stored.and_then(|it| {
            let ty = Type::int(8 * it.size)?;
            let placed = (0..)
                .zip(&it.written)
                .map(|(at, byte)| f.with(Op::SHL, f.resize(byte.bits, ty), 8 * at));
            placed.reduce(|a, b| f.or(a, b))
        });
        let given = right.results.first().map(|it| it.lane(0).bits);
        wide.extend(
            given
                .into_iter()
                .chain(stored)
                .flat_map(|it| [Wide::Low(it), Wide::High(it)]),
        );
    }
    let mut strategies = Vec::new();
    for keeps_denormals in [false, true]
        .into_iter()
        .take(1 + usize::from(freedom.flushes_denormals && freedom.meets_denormals))
    {
        for &switches in &switches {
            strategies.extend(wide.iter().map(|&wide| Strategy {
                switches,
                wide,
                keeps_denormals,
            }));
        }
    }
    strategies
}

/// For each term of the left side, whether its unspecified bits are fixed because something else
/// also reads its value.
pub(super) fn pinned(rule: &Rule) -> Vec<bool> {
    let is_left = rule.left_terms();
    let mut pinned = vec![false; rule.terms.len()];
    for result in &rule.results {
        pinned[result.index()] = true;
    }
    // A rewritten root is replaced for all its users, but the root of an alternative may still have
    // other users.
    let mut is_shared = vec![false; rule.terms.len()];
    is_shared[rule.left.index()] = matches!(rule.kind, RuleKind::Alternative(_));
    for (id, term) in rule.terms.iter().rev() {
        is_shared[id.index()] |=
            is_left[id.index()] && id != rule.left && !qualifiers(term).one_use;
        for operand in &term.operands {
            is_shared[operand.index()] |= is_shared[id.index()];
        }
        // All users of these see the same bits, those outside the rule too.
        if let TermKind::Operation(Op::FREEZE | Op::ANYEXT, _) = term.kind {
            pinned[id.index()] |= is_shared[id.index()];
        }
        let reads = !matches!(
            term.kind,
            TermKind::Fact(Fact::UseCount | Fact::Alignment | Fact::IsUniform)
        );
        if reads && (pinned[id.index()] || !is_left[id.index()]) {
            for operand in &term.operands {
                pinned[operand.index()] = true;
            }
        }
    }
    pinned
}

/// The rule with `one_use` on each operation, if that gives its left side more choices.
pub(crate) fn without_sharing(rule: &Rule) -> Option<Rule> {
    let terms = rule.terms.iter().map(|(_, term)| {
        let mut term = term.clone();
        if let TermKind::Operation(_, qualifiers) = &mut term.kind {
            qualifiers.one_use = true;
        }
        term
    });
    let alone = Rule {
        terms: terms.collect(),
        ..rule.clone()
    };
    (pinned(&alone) != pinned(rule)).then_some(alone)
}
