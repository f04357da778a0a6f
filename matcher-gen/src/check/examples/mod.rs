//! Generates a smallest input for each rule.
//!
//! The symbolic matcher says for which constants, flags and facts a rule wins. It does not model
//! what the analyses find or what the builder folds, so an input is only a candidate. The caller
//! runs it through the table, and asks for the next one if the rule does not fire.

mod build;
mod choice;
mod shape;

use std::iter::zip;

use dagsel_runtime::description::{FieldKind, FormId, ProcessorId, RuleId};
use dagsel_runtime::ir::{Function, Module, Op, Type};
use dagsel_runtime::term::{Fact, TermId, TermKind};

use super::symbolic::{Entry, Graph, Id, Matcher, Model, Ranking, estimate, parts};
use crate::rules::{Rule, RuleKind, RuleSet};
use build::{FactSource, MOST_USES, build, with_bypass};
use choice::Choice;
use shape::{Graft, Shape};

/// The most pairs of a rule and an alternative that are tried for either of them.
const GRAFTS: usize = 12;
/// The number of other constants that are tried once every preference is met or refused.
const VARIATIONS: u32 = 6;
/// As a last resort, all constants take each of these values, at which the facts of inner nodes
/// tend to change.
const EDGES: [i128; 3] = [0, 1, -1];
/// Constants from which a rule that counts up or down takes many steps.
const FAR_EDGES: [i128; 2] = [0x3579_3579, -0x3579_3579];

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
            let sockets = form_inputs(self.ranking.set, host).into_iter();
            let sockets = sockets.filter(move |it| fits(host, *it, alternative.rule));
            sockets.map(move |(term, _)| (host, Some(Graft { term, alternative })))
        };
        if let RuleKind::Alternative(_) = entry.rule.kind {
            let hosts = self
                .entries(processor)
                .filter(|it| it.rule.kind == RuleKind::Pat);
            let mut layouts = Vec::new();
            for host in hosts {
                layouts.extend(fitting(host, entry));
                if computes_input(self.ranking.set, host, entry.rule) {
                    layouts.push((host, None));
                }
            }
            layouts.sort_by_key(|(host, _)| host.rule.rank.complexity);
            layouts.truncate(GRAFTS);
            // The plain alternative may be chosen only together with another alternative.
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

/// Offers functions that contain a graph whose root a rule matches, and that may meet a condition.
/// Returns the first result of `accept`, with the constants of that function.
pub fn inputs<T>(
    graph: &mut Graph,
    set: &RuleSet,
    (rule, root): (&Rule, Id),
    condition: Id,
    mut accept: impl FnMut(Function) -> Option<T>,
) -> Option<(Model, T)> {
    let shape = Shape::around(graph, rule, root, condition);
    // A node has at least its users in the graph.
    let (mentioned, mut possible) = (parts(graph, condition), condition);
    for &node in &shape.nodes {
        let uses = graph.fact(Fact::UseCount, Type::I32, node);
        if mentioned.contains(&uses) {
            let enough = graph.combine(Op::SETUGE, uses, shape.least_uses(graph, node));
            possible = graph.and(possible, enough);
        }
    }
    let first = estimate(graph, possible)?;
    let others = FAR_EDGES.map(|it| shape.with_all_constants(graph, &first, it as u128));
    // The constants that the rule makes may have other users.
    let literals = rule.terms.iter().filter_map(|(_, term)| match term.kind {
        TermKind::Constant(bits) => Some(graph.literal(term.ty, bits)),
        _ => None,
    });
    let literals: Vec<_> = literals.collect();
    let uses = (literals.iter()).map(|&it| (graph.fact(Fact::UseCount, Type::I32, it), MOST_USES));
    let crowded = first.changed(Vec::from_iter(uses));
    let wider = Shape {
        nodes: [literals, shape.nodes.clone()].concat(),
        ..Shape::around(graph, rule, root, condition)
    };
    let mut offered = Vec::new();
    let models = std::iter::once(first).chain(others).map(|it| (it, &shape));
    models
        .chain([(crowded, &wider)])
        .find_map(|(mut model, shape)| {
            let mut module = build(graph, set, shape, &mut model, FactSource::Masked)?;
            let function = module.functions.pop().filter(|it| !offered.contains(it))?;
            offered.push(function.clone());
            Some((model, accept(function)?))
        })
}

/// The terms of a rule that are matched against the alternatives of a form.
fn form_inputs(set: &RuleSet, entry: &Entry) -> Vec<(TermId, FormId)> {
    let mut found = Vec::new();
    for (id, term) in entry.rule.terms.iter() {
        match term.kind {
            TermKind::Form(form) if entry.is_left(id) => found.push((id, form)),
            TermKind::Instruction(instruction) => {
                for (input, &operand) in zip(&set.description[instruction].inputs, &term.operands) {
                    if let FieldKind::Form(form) = input.kind {
                        found.push((operand, form));
                    }
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether a rule's right side computes a constant that an alternative may take.
fn computes_input(set: &RuleSet, host: &Entry, alternative: &Rule) -> bool {
    let is_taken = |(term, form): (TermId, FormId)| {
        alternative.kind == RuleKind::Alternative(form)
            && !host.is_left(term)
            && host.is_constant(term)
            && host.rule.terms[term].ty == alternative.terms[alternative.left].ty
    };
    alternative.required_op(alternative.left) == Some(Op::CONSTANT)
        && form_inputs(set, host).into_iter().any(is_taken)
}

fn fits(host: &Entry, (term, form): (TermId, FormId), alternative: &Rule) -> bool {
    let (is_left, host) = (host.is_left(term), host.rule);
    let is_open = matches!(
        host.terms[term].kind,
        TermKind::Variable(_) | TermKind::Form(_)
    );
    let root = alternative.required_op(alternative.left);
    is_left
        && is_open
        && alternative.kind == RuleKind::Alternative(form)
        && host.required_op(term).is_none_or(|leaf| Some(leaf) == root)
        && host.terms[term].ty == alternative.terms[alternative.left].ty
}

/// Solving for all competing rules at once is slow. So a preference joins the condition only after
/// an input that ignores it has failed.
fn offer(
    graph: &mut Graph,
    set: &RuleSet,
    shape: &Shape,
    accept: &mut dyn FnMut(Module) -> bool,
) -> bool {
    if shape.condition == Id::FALSE {
        return false;
    }
    let mut offered = Vec::new();
    let mut offer = |graph: &mut Graph, model: &mut Model| {
        FactSource::ALL.into_iter().any(|fact_source| {
            let module = build(graph, set, shape, model, fact_source);
            let Some(module) = module.filter(|it| !offered.contains(it)) else {
                return false;
            };
            offered.push(module.clone());
            accept(module.clone()) || with_bypass(&module).is_some_and(&mut *accept)
        })
    };
    let mut choice = Choice::new(graph, shape);
    let (mut preferences, mut variations) = (shape.preferences.clone(), 0);
    while variations <= VARIATIONS {
        if offer(graph, &mut choice.model) {
            return true;
        }
        if shape.is_hidden {
            return false;
        }
        match preferences
            .iter()
            .position(|it| !choice.model.holds(graph, *it))
        {
            Some(ignored) => choice.prefer(graph, preferences.remove(ignored)),
            None => {
                choice.vary(graph);
                variations += 1;
            }
        }
    }
    EDGES.into_iter().any(|edge| {
        let mut model = shape.with_all_constants(graph, &choice.model, edge as u128);
        offer(graph, &mut model)
    })
}
