//! What a running work-item can do besides compute. Nodes and instruction semantics share it.

use dagsel_runtime::ir::{Access, BlockId, Flags, Op, OpClass, Space, StackSlot, Type};
use dagsel_runtime::term::Qualifiers;

use super::grid::{Grid, Position};
use super::launch::UNSPECIFIED_BITS;
use super::load::Image;
use super::memory::reached;
use crate::evaluate::{Environment, Fault, atomic_update, pure_operation};
use crate::value::Value;

/// A value as a machine holds it.
pub(super) fn without_poison(value: Value) -> Value {
    if value.has_poison() {
        value.frozen(|| UNSPECIFIED_BITS)
    } else {
        value
    }
}

/// Where control goes, if not to the next instruction.
#[derive(Debug)]
pub(super) enum Transfer {
    Jump(BlockId),
    Barrier,
    /// Nowhere yet: the instruction runs again once the other lanes have offered too. It has a value
    /// for each of its sub-group operations, of which none may depend on another.
    Exchange(Vec<Value>),
    Return(Vec<Value>),
}

#[derive(Debug)]
pub(super) struct WorkItem<'a> {
    pub image: &'a mut Image,
    pub grid: &'a Grid,
    pub position: Position,
    pub lane: u32,
    pub simd: u32,
    /// What each lane offered, if the current instruction runs after an exchange.
    pub offers: Option<&'a [Option<Vec<Value>>]>,
    /// How many of each lane's offers the instruction has read.
    pub exchanges: usize,
    /// What the current instruction has asked for.
    pub transfer: Option<Transfer>,
}

impl WorkItem<'_> {
    /// Makes room for a stack slot, and gives its address.
    pub fn allocate_slot(&mut self, slot: StackSlot) -> Result<u64, Fault> {
        let (memory, name) = (&mut self.image.memory, "a stack slot".into());
        (memory.allocate(Space::PRIVATE, name, slot.size, slot.align)).map_err(Fault::Undefined)
    }

    /// Performs a generic operation that is not arithmetic. `payload` is as a node has it.
    pub fn execute(
        &mut self,
        op: Op,
        payload: u64,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value, Fault> {
        self.image.record(op, payload, ty, operands);
        let space = Access::from_payload(payload).space;
        let narrow = op.narrow_access_size().and_then(|size| Type::int(8 * size));
        match (op.class(), operands) {
            (OpClass::Load, [address]) => {
                let loaded = self.load(space, address, narrow.unwrap_or(ty))?;
                return Ok(match op {
                    Op::LOAD => loaded,
                    Op::ZEXTLOADI8 | Op::ZEXTLOADI16 | Op::ZEXTLOADI32 => {
                        Value::from_fn(ty, |_| loaded.bits())
                    }
                    _ => Value::from_fn(ty, |_| Some(loaded.ty().signed(loaded.bits()?) as u128)),
                });
            }
            (OpClass::Store, [value, address]) => match narrow {
                Some(narrow) => self.store(space, address, &value.bitcast(narrow, 0))?,
                None => self.store(space, address, value)?,
            },
            (OpClass::Atomic, [address, operands @ ..]) => {
                let old = self.load(space, address, ty)?;
                self.store(space, address, &atomic_update(op, &old, operands)?)?;
                return Ok(old);
            }
            (OpClass::Bulk, [destination, source, length]) => {
                self.bulk(op, payload, destination, source, length)?;
            }
            (OpClass::WorkItem, [address]) if op.tests_address() => {
                let wanted = if op == Op::IS_LOCAL_ADDRESS {
                    Space::LOCAL
                } else {
                    Space::PRIVATE
                };
                let is_there = |bits| u128::from(reached(Space::GENERIC, bits as u64) == wanted);
                return Ok(Value::from_fn(ty, |_| address.bits().map(is_there)));
            }
            (OpClass::WorkItem, _) => return Ok(Value::new(ty, self.ask(op, operands)?.into())),
            (OpClass::SubGroup, [offer, lane @ ..]) => return self.exchange(op, offer, lane),
            _ if Some(op) == self.image.any_value => {
                return Ok(Value::from_fn(ty, |_| Some(self.image.unspecified_bits)));
            }
            _ => self.control(op, operands)?,
        }
        Ok(Value::VOID)
    }

    pub fn load(&mut self, space: Space, address: &Value, ty: Type) -> Result<Value, Fault> {
        let address = defined(address, "address")?;
        let bytes = (self.image.memory).read(space, address, ty.size_in_bytes().into())?;
        Ok(Value::from_bytes(ty, |at| bytes[at]))
    }

    pub fn store(&mut self, space: Space, address: &Value, value: &Value) -> Result<(), Fault> {
        let (address, size) = (defined(address, "address")?, value.ty().size_in_bytes());
        let bytes = self.image.memory.write(space, address, size.into())?;
        for (byte, new) in bytes.iter_mut().zip(value.bytes()) {
            *byte = new;
        }
        Ok(())
    }

    fn bulk(
        &mut self,
        op: Op,
        payload: u64,
        destination: &Value,
        source: &Value,
        length: &Value,
    ) -> Result<(), Fault> {
        let length = defined(length, "length")?;
        if length == 0 {
            return Ok(());
        }
        let memory = &mut self.image.memory;
        let space = Access::from_payload(payload).space;
        let destination = defined(destination, "address")?;
        if op == Op::MEMSET {
            let byte = source.bits().map(|bits| bits as u8);
            memory.write(space, destination, length)?.fill(byte);
        } else {
            let source_space = Access::source_from_payload(payload).space;
            let source = defined(source, "address")?;
            let bytes = memory.read(source_space, source, length)?.to_vec();
            (memory.write(space, destination, length)?).copy_from_slice(&bytes);
        }
        Ok(())
    }

    fn exchange(&mut self, op: Op, offer: &Value, lane: &[Value]) -> Result<Value, Fault> {
        let ty = offer.ty();
        let Some(offers) = self.offers else {
            if let Transfer::Exchange(own) =
                self.transfer.get_or_insert(Transfer::Exchange(Vec::new()))
            {
                own.push(offer.clone());
            }
            return Ok(Value::new(ty, 0));
        };
        let turn = self.exchanges;
        self.exchanges += 1;
        let of_lane = |it: &Option<Vec<Value>>| it.as_ref()?.get(turn).cloned();
        let Some(fold) = op.reduced() else {
            let lane = lane.first().and_then(Value::bits);
            let offered = lane.and_then(|lane| of_lane(offers.get(lane as usize)?));
            return Ok(offered.unwrap_or(Value::new(ty, UNSPECIFIED_BITS & ty.mask())));
        };
        let mut offered = offers.iter().filter_map(of_lane);
        let first = offered.next().unwrap_or(Value::VOID);
        offered.try_fold(first, |folded, next| {
            pure_operation(fold, Flags::NONE, ty, &[folded, next], self)
        })
    }

    fn ask(&self, op: Op, operands: &[Value]) -> Result<u32, Fault> {
        let dimension = match operands {
            _ if op == Op::IMPLICIT_ARGS => return Ok(self.image.implicit_args),
            _ if op == Op::LANE_ID => return Ok(self.lane),
            _ if op == Op::SIMD_SIZE => return Ok(self.simd),
            [dimension] => defined(dimension, "dimension")?,
            _ => 0,
        };
        let answer = self.grid.answer(op, dimension as usize, self.position);
        answer.ok_or_else(|| Fault::Undefined(format!("a grid has no dimension {dimension}")))
    }

    fn control(&mut self, op: Op, operands: &[Value]) -> Result<(), Fault> {
        let holds = |condition| defined(condition, "branch condition").map(|bits| bits != 0);
        let jump = |block| defined(block, "target").map(|id| Transfer::Jump(BlockId(id as u32)));
        let transfer = match (op, operands) {
            // Work-items take turns, so every write is seen at once.
            (Op::FENCE, _) => return Ok(()),
            (Op::LANE_BARRIER, _) if self.offers.is_some() => return Ok(()),
            (Op::LANE_BARRIER, _) => Transfer::Exchange(Vec::new()),
            (Op::BARRIER, _) => Transfer::Barrier,
            (Op::RET, _) => Transfer::Return(operands.to_vec()),
            (Op::BR_IF, [condition, _]) if !holds(condition)? => return Ok(()),
            (Op::BRCOND, [condition, block, _]) if holds(condition)? => jump(block)?,
            (Op::BR | Op::BR_IF | Op::BRCOND, [.., block]) => jump(block)?,
            (Op::SWITCH, [value, default, cases @ ..]) => {
                holds(value)?;
                let case = cases.chunks_exact(2).find(|case| case[0] == *value);
                jump(case.map_or(default, |case| &case[1]))?
            }
            (Op::UNREACHABLE, _) => return Err(Fault::Undefined("unreachable code ran".into())),
            _ if Some(op) == self.image.trap => return Err(trap()),
            _ => return Err(Fault::Unmodelled("nothing says what this does".into())),
        };
        self.transfer.get_or_insert(transfer);
        Ok(())
    }

    /// In open memory, an access must be as aligned as it says.
    pub fn check_alignment(&self, op: Op, align: u64, operands: &[Value]) -> Result<(), Fault> {
        if !op.accesses_memory() || !self.image.memory.is_open() {
            return Ok(());
        }
        let address = operands[usize::from(op.class() == OpClass::Store)].bits();
        match address.is_some_and(|it| it % u128::from(align) != 0) {
            true => Err(Fault::Undefined("the address is not aligned".into())),
            false => Ok(()),
        }
    }
}

impl Environment for WorkItem<'_> {
    fn perform(
        &mut self,
        op: Op,
        qualifiers: Qualifiers,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value, Fault> {
        self.check_alignment(op, qualifiers.align.unwrap_or(1).into(), operands)?;
        let mut spaces = qualifiers.spaces.iter();
        let mut access = Access::new(spaces.next().unwrap_or(Space::GENERIC), 1);
        access.consistency = qualifiers.consistency;
        self.execute(op, Access::copy_payload(access, access), ty, operands)
    }

    fn any_bits(&mut self) -> u128 {
        self.image.unspecified_bits
    }

    fn flushes_denormals(&self) -> bool {
        self.image.flushes_denormals
    }

    /// Errors of each order of magnitude are as likely, so most are at a bound.
    fn error(&mut self, _bounds: &dyn Fn() -> [u128; 2]) -> i128 {
        self.image.errors.as_mut().map_or(0, |random| {
            let most = 1 << random.u32(..32).saturating_sub(8);
            random.i128(-most..=most)
        })
    }
}

pub(super) fn trap() -> Fault {
    Fault::Unmodelled("the kernel has trapped".into())
}

pub(super) fn defined(value: &Value, role: &str) -> Result<u64, Fault> {
    let bits = value.bits().map(|bits| bits.try_into().unwrap_or(u64::MAX));
    bits.ok_or_else(|| Fault::Undefined(format!("the {role} is poison")))
}
