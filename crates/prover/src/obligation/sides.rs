//! Runs the two sides of a rule, and its guards, on what it matches.

use dagsel_model::rules::{Rule, RuleKind};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::{Term, TermId, TermKind};

use super::scenario::{Places, Scenario};
use super::{effects_of_inputs, is_reread, matched, reassociation};
use crate::formula::{FALSE, Formula, Node, Role};
use crate::refine::Behaviour;
use crate::symbolic::{
    Chooser, FlagSet, Freedom, Lane, Lanes, Machine, MatchContext, Modelled, carrier, result,
};

pub(super) struct Sides<'a> {
    f: &'a Formula,
    rule: &'a Rule,
    description: &'a Description,
    pub is_left: Vec<bool>,
    is_constant: Vec<bool>,
    variables: Vec<Lanes>,
    /// For each term, whether its node is poison even though its operands are not.
    hidden_poison: Vec<Node>,
    places: Places,
    root_flags: FlagSet,
}

impl<'a> Sides<'a> {
    pub fn new(
        f: &'a Formula,
        rule: &'a Rule,
        description: &'a Description,
        scenario: &Scenario,
    ) -> Self {
        Sides {
            f,
            rule,
            description,
            is_left: rule.left_terms(),
            is_constant: rule.constant_terms(),
            variables: matched::variables(f, rule),
            hidden_poison: matched::hidden_poison(f, rule),
            places: Places::new(f, rule, &scenario.placement),
            root_flags: matched::root_flags(f, rule, scenario.root_flags),
        }
    }

    pub fn context(&self, (id, term): (TermId, &Term), values: &[Vec<Lanes>]) -> MatchContext {
        let TermKind::Operation(op, stated) = term.kind else {
            return MatchContext::default();
        };
        let is_left = self.is_left[id.index()];
        let mut flags = match stated.same_flags || id == self.rule.left {
            true => self.root_flags.clone(),
            false => FlagSet::default(),
        };
        flags.certain |= stated.flags;
        flags.accuracy = stated.accuracy;
        let may_fuse = matches!(op, Op::FADD | Op::FSUB) && stated.flags.contains(Flags::CONTRACT);
        let mut operands = term.operands.iter().enumerate().filter(|_| may_fuse);
        let product = operands.find_map(|(at, &it)| Some((at, self.factors(it, values)?)));
        let place = match is_left {
            true => self.places.left(id),
            false => op
                .accesses_memory()
                .then(|| self.places.right(self.f, self.rule, op, term)),
        };
        MatchContext {
            flags,
            place,
            product,
            consistency: stated.consistency,
            is_observable: self.rule.observable.contains(&id),
        }
    }

    /// The factors of a multiplication that may be contracted, looking through a negation or an
    /// extension.
    fn factors(&self, id: TermId, values: &[Vec<Lanes>]) -> Option<[Lanes; 2]> {
        let term = &self.rule.terms[id];
        let applied = |op, factor: &Lanes| {
            Lanes::from_fn(term.ty, |lane| {
                Lane::plain(self.f.op(op, carrier(term.ty), &[factor.lane(lane).bits]))
            })
        };
        match term.kind {
            TermKind::Operation(Op::FMUL, it) if it.flags.contains(Flags::CONTRACT) => {
                Some([0, 1].map(|at| values[term.operands[at].index()][0].clone()))
            }
            TermKind::Operation(Op::FNEG, _) => {
                let [a, b] = self.factors(term.operands[0], values)?;
                Some([applied(Op::FNEG, &a), b])
            }
            TermKind::Operation(Op::FPEXTEND, _) => {
                let factors = self.factors(term.operands[0], values)?;
                Some(factors.map(|it| applied(Op::FPEXTEND, &it)))
            }
            _ => None,
        }
    }

    fn run(
        &self,
        machine: &mut Machine,
        id: TermId,
        values: &[Vec<Lanes>],
    ) -> Modelled<Vec<Lanes>> {
        let term = &self.rule.terms[id];
        let value = |of: TermId, index| result(Some(&values[of.index()]), index);
        Ok(match term.kind {
            TermKind::Variable(number) => vec![self.variables[number as usize].clone()],
            TermKind::Result(index) => {
                vec![machine.read_as(&value(term.operands[0], index.into())?, term.ty)]
            }
            TermKind::Fact(fact) => vec![Lanes::scalar(
                term.ty,
                Lane::plain(matched::fact(self.f, &self.places, fact, term, values)),
            )],
            _ => {
                let operands: Vec<_> = term
                    .operands
                    .iter()
                    .map(|&it| value(it, 0))
                    .collect::<Modelled<_>>()?;
                machine.rule_term((id, term), &operands, &self.context((id, term), values))?
            }
        })
    }

    pub fn left(
        &self,
        freedom: &mut Freedom,
        chooser: Chooser,
    ) -> Modelled<(Behaviour, Vec<Vec<Lanes>>)> {
        let mut machine = Machine::new(self.f, self.description, freedom, chooser);
        let mut values = vec![Vec::new(); self.rule.terms.len()];
        for (id, _) in self
            .rule
            .terms
            .iter()
            .filter(|(id, _)| self.is_left[id.index()])
        {
            let mut results = self.run(&mut machine, id, &values)?;
            for lane in results.iter_mut().flat_map(|it| &mut it.lanes) {
                *lane = lane.poisoned_if(self.f, self.hidden_poison[id.index()]);
            }
            if reassociation::is_group(self.rule, id) {
                for (index, lane) in (0..).zip(&mut results[0].lanes) {
                    let group = reassociation::group(self.f, self.rule, id, &values, index);
                    *lane = machine.reassociate(*lane, group);
                }
            }
            values[id.index()] = results;
        }
        let is_used =
            !self.rule.results.is_empty() || matches!(self.rule.kind, RuleKind::Alternative(_));
        let results = if is_used {
            values[self.rule.left.index()].clone()
        } else {
            Vec::new()
        };
        let effects = machine.effects;
        Ok((Behaviour { results, effects }, values))
    }

    /// Returns the right side's behaviour, the condition under which the rule matches, and the
    /// value of each term as the right side sees it.
    pub fn right(
        &self,
        freedom: &mut Freedom,
        matched: &[Vec<Lanes>],
    ) -> Modelled<(Behaviour, Node, Vec<Vec<Lanes>>)> {
        let (f, rule) = (self.f, self.rule);
        let mut machine = Machine::new(f, self.description, freedom, Chooser::Right);
        let mut values = matched.to_vec();
        let right_terms = || {
            rule.terms
                .iter()
                .filter(|(id, _)| !self.is_left[id.index()])
        };
        machine.is_exact = true;
        for (id, term) in right_terms().filter(|(id, _)| self.is_constant[id.index()]) {
            values[id.index()] = self.constant(&mut machine, (id, term), &values)?;
        }
        machine.is_exact = false;
        let first = |id: &TermId| values[id.index()][0].lane(0);
        let emitted = right_terms().filter(|(id, _)| !self.is_constant[id.index()]);
        let needed = emitted
            .clone()
            .flat_map(|(_, it)| &it.operands)
            .chain(&rule.results)
            .chain(&rule.guards);
        let has_value = needed
            .filter(|it| self.is_constant[it.index()])
            .map(|it| f.not(first(it).is_poison));
        let matches = f.all(has_value.chain(rule.guards.iter().map(|it| first(it).bits)));

        let is_selection = matches!(rule.kind, RuleKind::Pat | RuleKind::Alternative(_));
        if is_selection {
            // The register of a poison value holds arbitrary bits. A variable's bits are already
            // arbitrary.
            for (id, term) in rule.terms.iter().filter(|it| self.is_left[it.0.index()]) {
                let is_variable = matches!(term.kind, TermKind::Variable(_));
                for lane in values[id.index()].iter_mut().flat_map(|it| &mut it.lanes) {
                    *lane = Lane::plain(match is_variable || lane.is_poison == FALSE {
                        true => lane.bits,
                        false => {
                            let any = f.unknown(f.ty(lane.bits), Role::Value);
                            f.select(lane.is_poison, any, lane.bits)
                        }
                    });
                }
            }
        }
        for id in effects_of_inputs(rule, self.description) {
            self.run(&mut machine, id, matched)?;
        }
        for id in evaluation_order(rule) {
            if !self.is_left[id.index()] && !self.is_constant[id.index()] {
                let operands = if is_reread(rule, id) {
                    matched
                } else {
                    &values
                };
                values[id.index()] = self.run(&mut machine, id, operands)?;
            }
        }
        let results = rule
            .results
            .iter()
            .map(|it| result(Some(&values[it.index()]), 0));
        let mut results: Vec<_> = results.collect::<Modelled<_>>()?;
        if let RuleKind::Alternative(form) = rule.kind {
            let form = &self.description[form];
            results =
                machine.described(&form.name, form.semantics.as_ref(), &form.outputs, &results)?;
        }
        let wanted = &matched[rule.left.index()];
        let results = results
            .iter()
            .zip(wanted)
            .map(|(it, wanted)| machine.read_as(it, wanted.ty))
            .collect();
        let effects = machine.effects;
        Ok((Behaviour { results, effects }, matches, values))
    }

    /// A term that is evaluated while matching. Where it has no value, it is poison.
    fn constant(
        &self,
        machine: &mut Machine,
        (id, term): (TermId, &Term),
        values: &[Vec<Lanes>],
    ) -> Modelled<Vec<Lanes>> {
        let f = self.f;
        let mut results = self.run(machine, id, values)?;
        let lane = &mut results[0].lanes[0];
        *lane = lane.poisoned_if(
            f,
            std::mem::replace(&mut machine.effects.is_undefined, FALSE),
        );
        if let (TermKind::Operation(op @ (Op::AND | Op::OR), _), Type::I1) = (term.kind, term.ty) {
            let first = values[term.operands[0].index()][0].lane(0);
            let decides = f.equal(first.bits, f.truth(op == Op::OR));
            lane.is_poison = f.select(decides, first.is_poison, lane.is_poison);
        }
        Ok(results)
    }
}

/// The terms that the effects and then the results use, each after its operands.
pub(crate) fn evaluation_order(rule: &Rule) -> Vec<TermId> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; rule.terms.len()]);
    let roots = rule.effects.iter().chain(&rule.results);
    let mut open: Vec<_> = roots.rev().map(|&it| (it, false)).collect();
    while let Some((id, has_operands)) = open.pop() {
        if has_operands {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id.index()], true) {
            open.push((id, true));
            open.extend(rule.terms[id].operands.iter().rev().map(|&it| (it, false)));
        }
    }
    order
}
