//! The typing rule of each generic operation. A declared operation may have any types.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use crate::ir::{Access, Function, NewNode, NodeId, Op, OpClass, Space, Type};

type Checked = Result<(), String>;

/// Checks one node, which need not be in `function` yet, against its operands, which are.
pub(crate) fn check_node(function: &Function, node: NewNode, operands: &[NodeId]) -> Checked {
    let NewNode { op, ty, .. } = node;
    let typing = Typing {
        function,
        node,
        operands,
    };
    if let Some(arity) = op.arity() {
        typing.count(arity)?;
    }
    for (index, operand) in operands.iter().enumerate() {
        let is_target = match op {
            Op::BR | Op::BR_TABLE => true,
            Op::BRCOND => index > 0,
            Op::SWITCH => index % 2 == 1,
            _ => false,
        };
        let operand = &function[*operand];
        match is_target {
            true => typing.operand_must(index, "a block", operand.op == Op::BB),
            false => typing.operand_must(index, "a value", operand.ty != Type::VOID),
        }?;
    }
    match op.class() {
        OpClass::Leaf => typing.leaf(),
        OpClass::Structure => typing.structure(),
        OpClass::Lanewise | OpClass::Overflow => typing.lanewise(),
        OpClass::Compare => typing.compare(),
        OpClass::Convert => typing.convert(),
        OpClass::Reshape => typing.reshape(),
        OpClass::Load | OpClass::Store | OpClass::Atomic | OpClass::Bulk => typing.memory(),
        OpClass::WorkItem if op.tests_address() => {
            typing.result(Type::I1)?;
            typing.operand_must(0, "a scalar integer", typing.ty(0).is_scalar_int())
        }
        OpClass::WorkItem => {
            let is_dimension = |node: &NodeId| function.constant(*node).is_some_and(|n| n < 3);
            typing.result_must("a scalar integer", ty.is_scalar_int())?;
            typing.operands_from(0, Type::I32)?;
            typing.operand_must(0, "0, 1 or 2", operands.iter().all(is_dimension))
        }
        OpClass::SubGroup => {
            let wanted = match op {
                Op::ANY_LANE => Type::I1,
                _ if op >= Op::REDUCE_FADD => Type::F32,
                _ => Type::I32,
            };
            typing.result(wanted).and(typing.operands_from(0, wanted))
        }
        OpClass::Effect if op == Op::CALL => Ok(()),
        OpClass::Effect if op == Op::COPY_FROM_REG => {
            typing.result_must("a value", ty != Type::VOID)
        }
        OpClass::Effect => typing.result(Type::VOID),
        OpClass::Terminator => typing.terminator(),
        OpClass::Declared if op.declared_index().is_some() => Ok(()),
        OpClass::Declared => Err(format!("no operation has the number {}", op.0)),
    }
}

struct Typing<'a> {
    function: &'a Function,
    node: NewNode,
    operands: &'a [NodeId],
}

impl Typing<'_> {
    fn leaf(&self) -> Checked {
        let NewNode { ty, payload, .. } = self.node;
        match self.node.op {
            Op::CONSTANT => {
                self.result_must("a scalar", ty.width() > 0 && !ty.is_vector())?;
                self.require("has bits beyond its type", u128::from(payload) <= ty.mask())
            }
            Op::ARG => match self.function.signature.parts().nth(payload as usize) {
                Some((_, part)) => self.result(part.ty),
                None => self.require("is past the last parameter", false),
            },
            Op::BB => self.result(Type::VOID),
            Op::FRAME_ADDRESS if payload >= self.function.slots.len() as u64 => {
                self.require("is past the last slot", false)
            }
            _ => self.result_must("a scalar integer", ty.is_scalar_int()),
        }
    }

    fn structure(&self) -> Checked {
        let NewNode { ty, payload, .. } = self.node;
        self.result_must("a value", ty != Type::VOID)?;
        self.require("belongs only in selected code", self.node.op != Op::COPY)?;
        if self.node.op == Op::PHI {
            return self.operands_from(0, ty);
        }
        let source = &self.function[self.operands[0]];
        let has_result = match source.op.class() {
            OpClass::Overflow => {
                self.result(source.ty.with_element(Type::I1))?;
                payload == 1
            }
            class => payload > 0 && (class == OpClass::Declared || source.op == Op::CALL),
        };
        self.require("asks for a later result that its operand lacks", has_result)
    }

    fn lanewise(&self) -> Checked {
        let NewNode { op, ty, .. } = self.node;
        match op {
            Op::SELECT | Op::FREEZE => {}
            _ if (Op::FADD..=Op::FPOW).contains(&op) => {
                self.result_must("a float", ty.is_float())?
            }
            _ => self.result_must("an integer", ty.is_int())?,
        }
        match op {
            Op::SELECT if self.ty(0) == Type::I1 => self.operands_from(1, ty),
            Op::SELECT => (self.operand(0, ty.with_element(Type::I1)))
                .and_then(|()| self.operands_from(1, ty)),
            Op::FLDEXP => (self.operand(0, ty)).and(self.operand(1, ty.with_element(Type::I32))),
            Op::BSWAP if !ty.width().is_multiple_of(16) => {
                self.result_must("an even number of bytes", false)
            }
            _ => self.operands_from(0, ty),
        }
    }

    fn compare(&self) -> Checked {
        let (op, compared) = (self.node.op, self.ty(0));
        match op {
            _ if op <= Op::SETGE => self.operand_must(0, "an integer", compared.is_int()),
            _ if op <= Op::SETUGE => self.operand_must(0, "a number", compared.width() > 0),
            _ => self.operand_must(0, "a float", compared.is_float()),
        }?;
        self.result(compared.with_element(Type::I1))?;
        if op == Op::IS_FPCLASS {
            self.operand(1, Type::I32)?;
            return self.operand_must(1, "a constant", self.constant(1).is_some());
        }
        self.operand(1, compared)
    }

    fn convert(&self) -> Checked {
        let (op, to, from) = (self.node.op, self.node.ty, self.ty(0));
        let to_float = matches!(op, Op::SINT_TO_FP | Op::UINT_TO_FP);
        let from_float = (Op::FPROUND..=Op::FP_TO_UINT_SAT).contains(&op);
        match from_float {
            true => self.operand_must(0, "a float", from.is_float()),
            false => self.operand_must(0, "an integer", from.is_int()),
        }?;
        match to_float || matches!(op, Op::FPROUND | Op::FPEXTEND) {
            true => self.result_must("a float", to.is_float()),
            false => self.result_must("an integer", to.is_int()),
        }?;
        self.operands_from(1, from)?;
        let (relation, holds) = match op {
            _ if to.lanes() != from.lanes() => ("as many lanes as", false),
            Op::TRUNC | Op::FPROUND => ("fewer bits than", to.width() < from.width()),
            Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::FPEXTEND => {
                ("more bits than", to.width() > from.width())
            }
            Op::BUILD_PAIR => ("twice the bits of", to.width() == 2 * from.width()),
            Op::LOW_HALF | Op::HIGH_HALF => ("half the bits of", 2 * to.width() == from.width()),
            _ => return Ok(()),
        };
        self.result_must(format_args!("a type with {relation} {from}"), holds)
    }

    fn reshape(&self) -> Checked {
        let ty = self.node.ty;
        match self.node.op {
            Op::BITCONVERT => {
                let same_size = ty.width() > 0 && ty.size_in_bits() == self.ty(0).size_in_bits();
                self.result_must("as many bits as it takes", same_size)
            }
            Op::BUILD_VECTOR => {
                self.result_must("a vector", ty.is_vector())?;
                self.count(ty.lanes() as usize)?;
                self.operands_from(0, ty.element())
            }
            op => {
                let vector = self.ty(0);
                self.operand_must(0, "a vector", vector.is_vector())?;
                self.operand(self.operands.len() - 1, Type::I32)?;
                match op {
                    Op::EXTRACTELT => self.result(vector.element()),
                    _ => self.result(vector).and(self.operand(1, vector.element())),
                }
            }
        }
    }

    fn memory(&self) -> Checked {
        let NewNode { op, ty, .. } = self.node;
        let access = Access::from_payload(self.node.payload);
        let is_space = |access: Access| Space::from_code(access.space.code()).is_some();
        let source = Access::source_from_payload(self.node.payload);
        self.require("has no address space", is_space(access) && is_space(source))?;
        let writes_constant = op.class() != OpClass::Load && access.space.is_read_only();
        self.require("writes to a read-only space", !writes_constant)?;
        let integer =
            |index| self.operand_must(index, "a scalar integer", self.ty(index).is_scalar_int());
        let is_data = |data: Type| match op.narrow_access_size() {
            Some(size) => data.is_scalar_int() && data.width() > 8 * size,
            None => data != Type::VOID,
        };
        let data = match op.narrow_access_size() {
            Some(_) => "a scalar integer wider than the memory",
            None => "a value",
        };
        integer(usize::from(op.class() == OpClass::Store))?;
        match op.class() {
            OpClass::Load => self.result_must(data, is_data(ty)),
            OpClass::Store => {
                self.result(Type::VOID)
                    .and(self.operand_must(0, data, is_data(self.ty(0))))
            }
            OpClass::Bulk if op == Op::MEMSET => {
                (self.result(Type::VOID).and(self.operand(1, Type::I8))).and(integer(2))
            }
            OpClass::Bulk => self.result(Type::VOID).and(integer(1)).and(integer(2)),
            _ => {
                match op {
                    Op::ATOMIC_SWAP | Op::ATOMIC_CMP_SWAP => Ok(()),
                    _ if op >= Op::ATOMIC_LOAD_FADD => self.result_must("a float", ty.is_float()),
                    _ => self.result_must("an integer", ty.is_int()),
                }?;
                self.operands_from(1, ty)
            }
        }
    }

    fn terminator(&self) -> Checked {
        self.result(Type::VOID)?;
        match self.node.op {
            Op::BRCOND => self.operand(0, Type::I1),
            Op::RET => {
                let results = &self.function.signature.results;
                self.count(results.len())?;
                (results.iter().enumerate()).try_for_each(|(index, ty)| self.operand(index, *ty))
            }
            Op::SWITCH => self.switch(),
            Op::BR_IF => self.require("belongs only in an instruction's semantics", false),
            _ => Ok(()),
        }
    }

    fn switch(&self) -> Checked {
        let count = self.operands.len();
        let fault = "takes a value, a default block, and a constant and a block for each case";
        self.require(fault, count >= 2 && count.is_multiple_of(2))?;
        self.operand_must(0, "a scalar integer", self.ty(0).is_scalar_int())?;
        let mut cases = Vec::new();
        for index in (2..count).step_by(2) {
            self.operand(index, self.ty(0))?;
            self.operand_must(index, "a constant", self.constant(index).is_some())?;
            cases.push(self.constant(index));
        }
        cases.sort_unstable();
        self.require("has a case twice", cases.is_sorted_by(|a, b| a < b))
    }

    #[inline(always)]
    fn ty(&self, index: usize) -> Type {
        self.function[self.operands[index]].ty
    }

    fn constant(&self, index: usize) -> Option<u64> {
        self.function.constant(self.operands[index])
    }

    #[inline(always)]
    fn require(&self, fault: &str, holds: bool) -> Checked {
        check(holds, move || format!("`{:?}` {fault}", self.node.op))
    }

    #[inline(always)]
    fn count(&self, wanted: usize) -> Checked {
        let (op, given) = (self.node.op, self.operands.len());
        check(given == wanted, move || {
            let plural = if wanted == 1 { "" } else { "s" };
            format!("`{op:?}` takes {wanted} operand{plural}, not {given}")
        })
    }

    #[inline(always)]
    fn result_must(&self, wanted: impl Display, holds: bool) -> Checked {
        check(holds, move || {
            let NewNode { op, ty, .. } = self.node;
            format!("`{op:?}` must give {wanted}, not {ty}")
        })
    }

    #[inline(always)]
    fn result(&self, wanted: Type) -> Checked {
        self.result_must(wanted, self.node.ty == wanted)
    }

    #[inline(always)]
    fn operand_must(&self, index: usize, wanted: impl Display, holds: bool) -> Checked {
        check(holds, move || self.operand_fault(index, &wanted))
    }

    fn operand_fault(&self, index: usize, wanted: &dyn Display) -> String {
        let operand = &self.function[self.operands[index]];
        let found = match operand.op {
            Op::BB => "a block".into(),
            Op::CONSTANT if operand.ty.is_int() => format!("{} {}", operand.ty, operand.payload),
            _ => format!("{}", operand.ty),
        };
        let (number, op) = (index + 1, self.node.op);
        format!("operand {number} of `{op:?}` must be {wanted}, but is {found}")
    }

    #[inline(always)]
    fn operand(&self, index: usize, wanted: Type) -> Checked {
        self.operand_must(index, wanted, self.ty(index) == wanted)
    }

    #[inline(always)]
    fn operands_from(&self, first: usize, wanted: Type) -> Checked {
        for index in first..self.operands.len() {
            self.operand(index, wanted)?;
        }
        Ok(())
    }
}

/// Builds the message only on failure, so that well-typed nodes do not pay for it.
#[inline(always)]
fn check(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds {
        return Ok(());
    }
    core::hint::cold_path();
    Err(fault())
}
