//! The memory, registers and unknown functions that an assignment describes, and a log of what one
//! side does to them.

use std::collections::BTreeMap;

use dagsel_model::evaluate::{Environment, Fault, atomic_update};
use dagsel_model::value::Value;
use dagsel_runtime::description::{Description, RegisterId};
use dagsel_runtime::ir::{Effects, Op, OpClass, Space, Type};
use dagsel_runtime::term::Qualifiers;

use crate::formula::{Assignment, Function};
use crate::obligation::Obligation;
use crate::symbolic::{answer_type, carrier};

/// A space, a number of events and an address.
pub(super) type Location = (Space, usize, u128);

pub(super) fn show(value: &Value) -> String {
    match value.ty() {
        Type::VOID => format!("block {}", value.bits().unwrap_or_default()),
        _ => value.to_string(),
    }
}

pub(super) struct World<'a> {
    description: &'a Description,
    assignment: &'a Assignment,
    fill: u128,
    flushes_denormals: bool,
    /// Set for terms that are evaluated at match time, which have no error and keep denormals.
    pub is_exact: bool,
    /// The errors that are still to be injected, each keyed by the bounds of its operation.
    pub errors: Vec<([u128; 2], i128)>,
    /// The space and the alignment of the rule's own access, while that is performed.
    pub place: Option<(Space, u128)>,
    events: usize,
    pub written: BTreeMap<Location, Option<u8>>,
    pub target: Option<u128>,
    pub log: Vec<String>,
}

impl<'a> World<'a> {
    /// `fill` is the value for the unspecified bits in an instruction's semantics.
    pub fn new(
        description: &'a Description,
        obligation: &Obligation,
        assignment: &'a Assignment,
        fill: u128,
    ) -> Self {
        World {
            description,
            assignment,
            fill,
            flushes_denormals: obligation.flushes_denormals,
            is_exact: false,
            errors: Vec::new(),
            place: None,
            events: 0,
            written: BTreeMap::new(),
            target: None,
            log: Vec::new(),
        }
    }

    pub fn byte(&self, at @ (space, events, address): Location) -> Option<u8> {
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
            Op::SEXTLOADI8 | Op::SEXTLOADI16 | Op::SEXTLOADI32 => {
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

    fn flushes_denormals(&self) -> bool {
        self.flushes_denormals && !self.is_exact
    }

    fn error(&mut self, bounds: &dyn Fn() -> [u128; 2]) -> i128 {
        let found = self.errors.iter().position(|it| it.0 == bounds());
        found.map_or(0, |index| self.errors.remove(index).1)
    }
}
