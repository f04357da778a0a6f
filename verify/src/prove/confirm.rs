//! Replays a counterexample on the evaluator, which shares no code with the formulas. What a
//! refutation shows is what the evaluator saw.

use std::collections::BTreeMap;

use dagsel_matcher_gen::rules::{Rule, RuleKind};
use dagsel_runtime::description::{Description, RegisterId};
use dagsel_runtime::ir::{Effects, Flags, Op, OpClass, Space, Type};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind};

use super::formula::{Assignment, Function};
use super::obligation::{Obligation, evaluation_order};
use super::refine::Claim;
use super::symbolic::{answer_type, carrier, permitted_error};
use crate::evaluate::{Environment, Evaluation, Evaluator, Fault, atomic_update};
use crate::value::Value;

/// Inputs on which a rule is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// What goes wrong.
    pub failure: &'static str,
    /// Each variable and fact with its value, and the flags of the root.
    pub inputs: Vec<String>,
    /// What each side does, and then what it gives.
    pub left: Vec<String>,
    pub right: Vec<String>,
}

/// What stands in for the bits that an instruction's semantics leaves open.
const FILLS: [u128; 4] = [0, u128::MAX, u128::MAX / 3, u128::MAX / 3 * 2];

/// `None` if the evaluator finds nothing wrong.
pub(super) fn confirm(
    rule: &Rule,
    description: &Description,
    obligation: &Obligation,
    assignment: &Assignment,
) -> Option<Counterexample> {
    let replay = Replay {
        rule,
        description,
        obligation,
        assignment,
        is_left: rule.left_terms(),
    };
    let mut variables = vec![Value::VOID; rule.variables.len()];
    let mut inputs = Vec::new();
    for (id, term) in rule.terms.iter() {
        let name = match term.kind {
            TermKind::Variable(number) => {
                variables[number as usize] = replay.modelled(id);
                format!("${}", rule.variables[number as usize].name)
            }
            TermKind::Fact(_) => rule.display_term(description, id).to_string(),
            _ => continue,
        };
        inputs.push(format!("{name} = {}", show(&replay.modelled(id))));
    }
    let flags = replay.root_flags();
    if flags != Flags::NONE {
        inputs.push(format!(
            "the root has {}",
            flags.names().collect::<Vec<_>>().join(" ")
        ));
    }
    let left = replay.left(&variables)?;
    let &(claim, _) = obligation
        .claims
        .iter()
        .find(|it| !assignment.holds(it.1))?;
    let mut rights = FILLS
        .into_iter()
        .filter_map(|fill| replay.right(&variables, &left, fill));
    let right = rights.find(|right| fails(claim, &left, right))?;
    Some(Counterexample {
        failure: claim.failure(),
        inputs,
        left: left.story(),
        right: right.story(),
    })
}

fn show(value: &Value) -> String {
    match value.ty() {
        Type::VOID => format!("block {}", value.bits().unwrap_or_default()),
        _ => value.to_string(),
    }
}

fn fails(claim: Claim, left: &Run, right: &Run) -> bool {
    let differs =
        |a: &Value, b: &Value| a.lanes().zip(b.lanes()).any(|(a, b)| a.is_some() && a != b);
    let (a, b) = (&left.world, &right.world);
    match claim {
        Claim::Defined => right.fault.is_some(),
        Claim::Results => left
            .results
            .iter()
            .zip(&right.results)
            .any(|(a, b)| differs(a, b)),
        Claim::Branch => a.target != b.target,
        Claim::Events | Claim::Footprint | Claim::Kept => a.log != b.log,
        Claim::Memory => (a.written.keys().chain(b.written.keys()))
            .any(|&at| a.byte(at).is_some() && a.byte(at) != b.byte(at)),
    }
}

struct Replay<'a> {
    rule: &'a Rule,
    description: &'a Description,
    obligation: &'a Obligation,
    assignment: &'a Assignment,
    is_left: Vec<bool>,
}

struct Run<'a> {
    world: World<'a>,
    results: Vec<Value>,
    fault: Option<String>,
}

impl Run<'_> {
    fn story(self) -> Vec<String> {
        let mut story = self.world.log;
        story.extend(self.fault.map(|fault| format!("undefined: {fault}")));
        story.extend(self.results.iter().map(show));
        if story.is_empty() {
            story.push("nothing".to_owned());
        }
        story
    }
}

impl<'a> Replay<'a> {
    fn modelled(&self, id: TermId) -> Value {
        let first = self.obligation.values[id.index()].first();
        first.map_or(Value::VOID, |it| it.concrete(self.assignment))
    }

    fn root_flags(&self) -> Flags {
        let flags = &self.obligation.circumstances[self.rule.left.index()].flags;
        let possible = flags
            .possible
            .iter()
            .filter(|it| self.assignment.holds(it.1));
        possible.fold(flags.certain, |all, it| all | it.0)
    }

    fn world(&self, fill: u128) -> World<'a> {
        World {
            description: self.description,
            assignment: self.assignment,
            fill,
            place: None,
            events: 0,
            written: BTreeMap::new(),
            target: None,
            log: Vec::new(),
        }
    }

    /// Whether the rule leaves a term's value open, so that only the counterexample can say it.
    fn is_open(&self, id: TermId) -> bool {
        let it = &self.obligation.circumstances[id.index()];
        match self.rule.terms[id].kind {
            TermKind::Operation(op, _) => {
                let has_nsz = it.flags.certain.contains(Flags::NSZ)
                    || (it.flags.possible.iter())
                        .any(|&(flag, has)| flag == Flags::NSZ && self.assignment.holds(has));
                matches!(
                    op,
                    Op::ANYEXT | Op::FREEZE | Op::FMULADD | Op::FMINNUM | Op::FMAXNUM
                ) || has_nsz
                    || it.product.is_some()
                    || permitted_error(op, it.flags.certain).is_some()
            }
            kind => matches!(kind, TermKind::Fact(_)),
        }
    }

    fn step(
        &self,
        evaluation: &mut Evaluation,
        id: TermId,
        world: &mut World,
    ) -> Result<Value, Fault> {
        if self.is_open(id) {
            evaluation.bind(id, self.modelled(id));
        }
        let place = self.obligation.circumstances[id.index()].place;
        world.place = place.map(|it| (it.space, self.assignment.value(it.zero_bits) + 1));
        evaluation.value(id, world)
    }

    fn left(&self, variables: &[Value]) -> Option<Run<'a>> {
        let (rule, mut world) = (self.rule, self.world(0));
        // The root has the flags that the right side copies.
        let terms = rule.terms.iter().map(|(id, term)| {
            let mut term = term.clone();
            if let (TermKind::Operation(_, qualifiers), true) = (&mut term.kind, id == rule.left) {
                qualifiers.flags = self.root_flags();
            }
            term
        });
        let terms = terms.collect();
        let mut evaluation = Evaluator::new(self.description).terms(&terms, variables);
        let mut results = Vec::new();
        for (id, _) in rule.terms.iter().filter(|(id, _)| self.is_left[id.index()]) {
            results = vec![self.step(&mut evaluation, id, &mut world).ok()?];
        }
        results
            .extend((1..).map_while(|number| evaluation.later_result(rule.left, number).cloned()));
        results.truncate(self.obligation.left.results.len());
        Some(Run {
            world,
            results,
            fault: None,
        })
    }

    /// `None` if the rule does not match, or the evaluator cannot run it.
    fn right(&self, variables: &[Value], left: &Run, fill: u128) -> Option<Run<'a>> {
        let (rule, evaluator, mut world) = (
            self.rule,
            Evaluator::new(self.description),
            self.world(fill),
        );
        let mut evaluation = evaluator
            .terms(&rule.terms, variables)
            .with_root_flags(self.root_flags());
        let is_constant = rule.constant_terms();
        for (id, term) in rule.terms.iter() {
            if self.is_left[id.index()] {
                let seen = self.obligation.seen[id.index()].first();
                evaluation.bind(
                    id,
                    seen.map_or(Value::VOID, |it| it.concrete(self.assignment)),
                );
            } else if is_constant[id.index()] {
                let decided = match (term.kind, term.ty) {
                    (TermKind::Operation(op @ (Op::AND | Op::OR), _), Type::I1) => {
                        let first = evaluation.value(term.operands[0], &mut world).ok();
                        first.filter(|it| it.bits() == Some((op == Op::OR).into()))
                    }
                    _ => None,
                };
                let value = decided.or_else(|| self.step(&mut evaluation, id, &mut world).ok());
                evaluation.bind(id, value.unwrap_or(Value::poison(term.ty)));
            }
        }
        for &guard in &rule.guards {
            evaluation
                .value(guard, &mut world)
                .ok()
                .filter(|it| it.bits() == Some(1))?;
        }
        let mut run = || {
            for id in evaluation_order(rule)
                .into_iter()
                .filter(|it| !self.is_left[it.index()])
            {
                self.step(&mut evaluation, id, &mut world)?;
            }
            let results = rule
                .results
                .iter()
                .map(|&it| evaluation.value(it, &mut world));
            let mut results: Vec<_> = results.collect::<Result<_, _>>()?;
            if let RuleKind::Alternative(form) = rule.kind {
                world.place = None;
                results = vec![evaluator.form(form, &results, &mut world)?];
            }
            let pairs = results.into_iter().zip(&left.results);
            Ok(pairs
                .map(|(it, wanted)| evaluator.read_as(it, wanted.ty(), &mut world))
                .collect())
        };
        let (results, fault) = match run() {
            Ok(results) => (results, None),
            Err(Fault::Undefined(reason)) => (Vec::new(), Some(reason)),
            Err(Fault::Unmodelled(_)) => return None,
        };
        Some(Run {
            world,
            results,
            fault,
        })
    }
}

/// A space, a number of events and an address.
type Location = (Space, usize, u128);

struct World<'a> {
    description: &'a Description,
    assignment: &'a Assignment,
    fill: u128,
    /// The space and the alignment of the rule's own access, while that is performed.
    place: Option<(Space, u128)>,
    events: usize,
    written: BTreeMap<Location, Option<u8>>,
    target: Option<u128>,
    log: Vec<String>,
}

impl World<'_> {
    fn byte(&self, at @ (space, events, address): Location) -> Option<u8> {
        let events = if space.is_read_only() { 0 } else { events };
        let initial = || {
            self.assignment
                .apply(Function::Memory { space, events }, Type::I8, vec![address])
        };
        self.written
            .get(&at)
            .copied()
            .unwrap_or_else(|| Some(initial() as u8))
    }

    fn access(
        &mut self,
        op: Op,
        qualifiers: Qualifiers,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value, Fault> {
        let stated = qualifiers.spaces.iter().next().unwrap_or_default();
        let (space, align) = self
            .place
            .unwrap_or((stated, qualifiers.align.unwrap_or(1).into()));
        let is_store = op.class() == OpClass::Store;
        let address = &operands[usize::from(is_store)];
        let start = address
            .bits()
            .ok_or(Fault::Undefined("the address is poison".to_owned()))?;
        if start % align != 0 {
            return Err(Fault::Undefined(format!(
                "{start:#x} is not aligned to {align} bytes"
            )));
        }
        let narrow = op
            .narrow_access_size()
            .and_then(|bytes| Type::int(8 * bytes));
        let stored_ty = narrow.unwrap_or(if is_store { operands[0].ty() } else { ty });
        let events = self.events;
        let location =
            |index: usize| (space, events, (start + index as u128) & address.ty().mask());
        let old = Value::from_bytes(stored_ty, |index| self.byte(location(index)));
        let new = match op.class() {
            OpClass::Load => None,
            OpClass::Store => Some(operands[0].bitcast(stored_ty, 0)),
            _ => Some(atomic_update(op, &old, &operands[1..])?),
        };
        self.log.push(match &new {
            None => format!("reads {old} from {space} {start:#x}"),
            Some(new) if is_store => format!("writes {new} to {space} {start:#x}"),
            Some(new) => format!("replaces {old} with {new} at {space} {start:#x}"),
        });
        if new.is_some() && space.is_read_only() {
            return Err(Fault::Undefined(format!("{space} memory is read-only")));
        }
        for (index, byte) in new.iter().flat_map(Value::bytes).enumerate() {
            self.written.insert(location(index), byte);
        }
        Ok(match op {
            _ if is_store => Value::VOID,
            Op::SEXTLOADI8 | Op::SEXTLOADI16 => {
                Value::from_fn(ty, |_| Some(stored_ty.signed(old.bits()?) as u128))
            }
            _ => old.bitcast(ty, 0),
        })
    }

    fn branch(&mut self, op: Op, operands: &[Value]) -> Result<Value, Fault> {
        let holds = || {
            operands[0]
                .bits()
                .ok_or(Fault::Undefined("it branches on poison".to_owned()))
        };
        let target = match op {
            Op::BR => operands.first(),
            _ if holds()? != 0 => operands.get(1),
            _ => operands.get(2),
        };
        if let Some(target) = target {
            self.target = target.bits();
            self.log.push(format!("branches to {}", show(target)));
        }
        Ok(Value::VOID)
    }

    fn call(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let declared = op
            .declared_index()
            .map(|it| self.description.operations[it].effects);
        let mut events = 0;
        if declared.unwrap_or(op.effects(0)) != Effects::Pure {
            self.events += 1;
            events = self.events;
            let operands: Vec<_> = operands.iter().map(show).collect();
            self.log.push(format!(
                "{}({})",
                self.description.op_name(op),
                operands.join(", ")
            ));
        }
        let arguments: Option<Vec<_>> = operands.iter().flat_map(Value::lanes).collect();
        let answer = answer_type(op, ty);
        Value::from_fn(ty, |lane| {
            let function = Function::Operation {
                op,
                ty: answer,
                lane,
                events,
            };
            Some(
                self.assignment
                    .apply(function, carrier(answer), arguments.clone()?),
            )
        })
    }
}

impl Environment for World<'_> {
    fn perform(
        &mut self,
        op: Op,
        qualifiers: Qualifiers,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value, Fault> {
        match op {
            _ if self.target.is_some() => Ok(Value::new(ty, 0)),
            _ if op.accesses_memory() => self.access(op, qualifiers, ty, operands),
            Op::BR | Op::BR_IF | Op::BRCOND => self.branch(op, operands),
            Op::UNREACHABLE => Err(Fault::Undefined("it reaches `unreachable`".to_owned())),
            _ => Ok(self.call(op, ty, operands)),
        }
    }

    fn register(&mut self, register: RegisterId) -> Option<Value> {
        let ty = self.description[register].ty;
        let lane = |lane| {
            self.assignment.apply(
                Function::Register { register, lane },
                carrier(ty),
                Vec::new(),
            )
        };
        Some(Value::from_fn(ty, |index| Some(lane(index))))
    }

    fn any_bits(&mut self) -> u128 {
        self.fill
    }
}
