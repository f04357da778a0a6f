//! Smallest inputs for rules.
//!
//! The symbolic matcher says on which constants, flags and facts a rule wins. It knows nothing of
//! what the analyses find or the builder folds, so an input is only a candidate: the caller runs it
//! through the table, and asks for the next if the rule does not fire.

mod build;
mod choice;
mod shape;

use dagsel_runtime::description::{FieldKind, FormId, ProcessorId, RuleId};
use dagsel_runtime::ir::Module;
use dagsel_runtime::term::{TermId, TermKind};

use super::symbolic::{Entry, Graph, Id, Matcher, Ranking};
use crate::rules::{Rule, RuleKind, RuleSet};
use build::{Disguise, build};
use choice::Choice;
use shape::{Graft, Shape};

/// So many pairs of a rule and an alternative are tried for either.
const GRAFTS: usize = 12;
/// So many other constants are tried once every wish is granted or refused.
const VARIATIONS: u32 = 6;

pub struct Examples<'a> {
    ranking: Ranking<'a>,
}

impl<'a> Examples<'a> {
    pub fn new(set: &'a RuleSet) -> Examples<'a> {
        Examples {
            ranking: Ranking::new(set),
        }
    }

    /// Offers modules of one function on which a rule may fire, the smallest first, until `accept`
    /// takes one.
    pub fn search(
        &self,
        source: RuleId,
        processor: ProcessorId,
        accept: &mut dyn FnMut(Module) -> bool,
    ) {
        let mut matcher = Matcher::new(&self.ranking);
        matcher.ask(&mut vec![processor], |matcher| {
            let instances = self
                .entries(processor)
                .filter(|it| it.rule.source == source);
            let mut layouts = instances.flat_map(|entry| self.layouts(entry, processor));
            layouts.any(|(host, graft)| {
                let shape = Shape::new(matcher, host, graft);
                offer(&mut matcher.graph, self.ranking.set, &shape, accept)
            })
        });
    }

    fn entries(&self, processor: ProcessorId) -> impl Iterator<Item = &Entry<'a>> {
        let entries = self.ranking.contests().flatten();
        entries.filter(move |entry| entry.rule.processors.contains(&processor))
    }

    /// The left sides to try for a rule, each with an alternative in one of its operands or not.
    fn layouts<'s>(
        &'s self,
        entry: &'s Entry<'a>,
        processor: ProcessorId,
    ) -> Vec<(&'s Entry<'s>, Option<Graft<'s>>)> {
        let fitting = |host: &'s Entry<'s>, alternative: &'s Entry<'s>| {
            let sockets = sockets(self.ranking.set, host).into_iter();
            let sockets = sockets.filter(move |it| fits(host.rule, *it, alternative.rule));
            sockets.map(move |(term, _)| (host, Some(Graft { term, alternative })))
        };
        if let RuleKind::Alternative(_) = entry.rule.kind {
            let hosts = self
                .entries(processor)
                .filter(|it| it.rule.kind == RuleKind::Pat);
            let mut layouts: Vec<_> = hosts.flat_map(|host| fitting(host, entry)).collect();
            layouts.sort_by_key(|(host, _)| host.rule.rank.complexity);
            layouts.truncate(GRAFTS);
            // The plain alternative may be taken only beside another.
            if let (Some(&(host, _)), None) =
                (layouts.first(), entry.rule.required_op(entry.rule.left))
            {
                layouts.extend(self.layouts(host, processor));
            }
            return layouts;
        }
        // A rule may win only where an operand is not plain.
        let is_special = |rule: &Rule| {
            matches!(rule.kind, RuleKind::Alternative(_)) && rule.required_op(rule.left).is_some()
        };
        let alternatives = self.entries(processor).filter(|it| is_special(it.rule));
        let mut layouts = vec![(entry, None)];
        layouts.extend(alternatives.flat_map(|alternative| fitting(entry, alternative)));
        layouts.sort_by_key(|(_, graft)| graft.map(|it| it.alternative.rule.rank.complexity));
        layouts.truncate(GRAFTS);
        layouts
    }
}

/// The terms of a rule's left side that are matched against the alternatives of a form.
fn sockets(set: &RuleSet, entry: &Entry) -> Vec<(TermId, FormId)> {
    let mut sockets = Vec::new();
    for (id, term) in entry.rule.terms.iter() {
        match term.kind {
            TermKind::Form(form) if entry.is_left(id) => sockets.push((id, form)),
            TermKind::Instruction(instruction) => {
                for (input, &operand) in set.description[instruction]
                    .inputs
                    .iter()
                    .zip(&term.operands)
                {
                    if let FieldKind::Form(form) = input.kind
                        && entry.is_left(operand)
                    {
                        sockets.push((operand, form));
                    }
                }
            }
            _ => {}
        }
    }
    sockets
}

fn fits(host: &Rule, (term, form): (TermId, FormId), alternative: &Rule) -> bool {
    let is_open = matches!(
        host.terms[term].kind,
        TermKind::Variable(_) | TermKind::Form(_)
    );
    let root = alternative.required_op(alternative.left);
    is_open
        && alternative.kind == RuleKind::Alternative(form)
        && host.required_op(term).is_none_or(|leaf| Some(leaf) == root)
        && host.terms[term].ty == alternative.terms[alternative.left].ty
}

/// Solving for all that a rule must escape is slow, so a wish joins the condition only once an input
/// that ignores it has failed.
fn offer(
    graph: &mut Graph,
    set: &RuleSet,
    shape: &Shape,
    accept: &mut dyn FnMut(Module) -> bool,
) -> bool {
    if shape.condition == Id::FALSE {
        return false;
    }
    let mut choice = Choice::new(graph, shape);
    let (mut wishes, mut offered, mut variations) = (shape.wishes.clone(), Vec::new(), 0);
    while variations <= VARIATIONS {
        for disguise in Disguise::ALL {
            if let Some(module) = build(graph, set, shape, &mut choice.model, disguise)
                && !offered.contains(&module)
            {
                offered.push(module.clone());
                if accept(module) {
                    return true;
                }
            }
        }
        if shape.is_hidden {
            break;
        }
        match wishes.iter().position(|it| !choice.model.holds(graph, *it)) {
            Some(ignored) => choice.grant(graph, wishes.remove(ignored)),
            None => {
                choice.vary(graph);
                variations += 1;
            }
        }
    }
    false
}
