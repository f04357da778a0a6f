//! Writes a kernel `@stress(%out, %in)` that has one right result for any input.
//!
//! Each operation is guarded so that it is never undefined or poison and never leaves a NaN's
//! payload open. Two runs can then be compared bit for bit.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use fastrand::Rng;

use super::types::{Element, Type, Value};
use crate::launch::{Buffers, Launch};

const BOOL: Element = Element::Int(1);
const QUIET_NAN: u64 = 0x7fc0_0000;

#[derive(Default)]
pub struct Kernel {
    /// What the module needs beside the kernel: intrinsics and variables.
    globals: BTreeSet<String>,
    body: String,
    registers: usize,
    inputs: Layout,
    outputs: Layout,
    /// Absent for one.
    work_items: Option<u32>,
}

/// The values in a buffer, each at its offset.
#[derive(Default)]
struct Layout {
    slots: Vec<(u32, Value)>,
    bytes: u32,
}

impl Layout {
    fn place(&mut self, value: Value) -> u32 {
        let offset = self.bytes.next_multiple_of(value.ty.bytes());
        self.bytes = offset + value.ty.bytes();
        self.slots.push((offset, value));
        offset
    }
}

impl Kernel {
    pub fn global(&mut self, declaration: String) {
        self.globals.insert(declaration);
    }

    pub fn line(&mut self, text: impl Display) {
        _ = writeln!(self.body, "  {text}");
    }

    /// A name that nothing has yet, for a register or a block.
    pub fn fresh(&mut self, prefix: &str) -> String {
        self.registers += 1;
        format!("{prefix}{}", self.registers)
    }

    /// Adds an instruction as it is, with no guard.
    pub fn define(&mut self, ty: Type, instruction: impl Display) -> Value {
        let register = self.fresh("%v");
        self.line(format_args!("{register} = {instruction}"));
        ty.value(register)
    }

    /// The operand that points `offset` bytes past `base`, in the address space `space`.
    pub fn address(&mut self, space: u32, base: &str, offset: &Value) -> String {
        let (register, ty) = (self.fresh("%p"), format!("ptr addrspace({space})"));
        self.line(format_args!(
            "{register} = getelementptr i8, {ty} {base}, {offset}"
        ));
        format!("{ty} {register}")
    }

    pub fn load(&mut self, ty: Type, address: &str, align: u32) -> Value {
        let stored = ty.in_memory();
        let loaded = self.define(
            stored,
            format_args!("load {stored}, {address}, align {align}"),
        );
        self.cast("trunc", &loaded, ty)
    }

    pub fn store(&mut self, value: &Value, address: &str, align: u32) {
        let stored = self.cast("zext", value, value.ty.in_memory());
        self.line(format_args!("store {stored}, {address}, align {align}"));
    }

    /// A value that each launch chooses anew.
    pub fn input(&mut self, ty: Type) -> Value {
        let offset = self.inputs.place(ty.splat(0));
        let address = self.address(1, "%in", &Type::I32.splat(offset.into()));
        self.load(ty, &address, ty.bytes())
    }

    /// Makes a value part of the result.
    pub fn observe(&mut self, value: &Value) {
        let offset = self.outputs.place(value.clone());
        let address = self.address(1, "%out", &Type::I32.splat(offset.into()));
        self.store(value, &address, value.ty.bytes());
    }

    /// Makes it run in one group of `work_items`, each of which stores `bytes` of the result itself.
    pub fn spread(&mut self, work_items: u32, bytes: u32) {
        (self.work_items, self.outputs.bytes) = (Some(work_items), work_items * bytes);
    }

    pub fn binary(&mut self, op: &str, a: &Value, b: &Value) -> Value {
        let b = match op {
            "shl" | "lshr" | "ashr" => self.below(b, a.ty.element.bits()),
            "udiv" | "urem" | "sdiv" | "srem" => self.divisor(b, op.starts_with('s')),
            _ => b.clone(),
        };
        // The only signed divisor of one bit is -1, and dividing by it can overflow.
        let op = match op {
            "sdiv" | "srem" if a.ty.element == BOOL => "udiv",
            _ => op,
        };
        let result = self.define(a.ty, format_args!("{op} {a}, {}", b.text));
        self.with_one_nan(result)
    }

    /// `predicate` includes the instruction, as in `icmp eq`.
    pub fn compare(&mut self, predicate: &str, a: &Value, b: &Value) -> Value {
        self.define(a.ty.of(BOOL), format_args!("{predicate} {a}, {}", b.text))
    }

    pub fn select(&mut self, condition: &Value, a: &Value, b: &Value) -> Value {
        self.define(a.ty, format_args!("select {condition}, {a}, {b}"))
    }

    /// Gives `value` itself if it has the type `to` already.
    pub fn cast(&mut self, op: &str, value: &Value, to: Type) -> Value {
        let value = match op {
            _ if value.ty == to => return value.clone(),
            "fptoui" => self.within(value, 0.0, to.element.bits()),
            "fptosi" => self.within(value, -1.0, to.element.bits() - 1),
            _ => value.clone(),
        };
        self.define(to, format_args!("{op} {value} to {to}"))
    }

    /// Calls an intrinsic that is named after the type of its first argument.
    pub fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let name = format!("{result} @llvm.{name}.{}", arguments[0].ty.suffix());
        let list =
            |show: fn(&Value) -> String| arguments.iter().map(show).collect::<Vec<_>>().join(", ");
        self.global(format!(
            "declare {name}({})",
            list(|value| value.ty.to_string())
        ));
        let result = self.define(
            result,
            format_args!("call {name}({})", list(Value::to_string)),
        );
        self.with_one_nan(result)
    }

    pub fn extract(&mut self, vector: &Value, index: &Value) -> Value {
        let index = self.below(index, vector.ty.count());
        let ty = Type::scalar(vector.ty.element);
        self.define(ty, format_args!("extractelement {vector}, {index}"))
    }

    pub fn insert(&mut self, vector: &Value, element: &Value, index: &Value) -> Value {
        let index = self.below(index, vector.ty.count());
        self.define(
            vector.ty,
            format_args!("insertelement {vector}, {element}, {index}"),
        )
    }

    pub fn shuffle(&mut self, a: &Value, b: &Value, mask: &Value) -> Value {
        self.define(
            mask.ty.of(a.ty.element),
            format_args!("shufflevector {a}, {b}, {mask}"),
        )
    }

    /// An integer less than `limit`. A constant stays a constant, since selectors treat it apart.
    fn below(&mut self, value: &Value, limit: u32) -> Value {
        let limit = u64::from(limit);
        match value.text.parse::<u64>() {
            Ok(constant) => value.ty.splat(constant % limit),
            Err(_) if limit.is_power_of_two() => {
                self.binary("and", value, &value.ty.splat(limit - 1))
            }
            Err(_) => self.define(
                value.ty,
                format_args!("urem {value}, {}", value.ty.splat(limit).text),
            ),
        }
    }

    /// `value`, but 1 in place of 0 and, if `signed`, of -1.
    fn divisor(&mut self, value: &Value, signed: bool) -> Value {
        let (zero, one) = (value.ty.splat(0), value.ty.splat(1));
        let is_bad = if signed && value.ty.element != BOOL {
            let next = self.binary("add", value, &one);
            self.compare("icmp ule", &next, &one)
        } else {
            self.compare("icmp eq", value, &zero)
        };
        self.select(&is_bad, &one, value)
    }

    /// The float `value` if it is in `low * 2^bits .. 2^bits`, or else 0.
    fn within(&mut self, value: &Value, low: f32, bits: u32) -> Value {
        let bound = |factor: f32| {
            value
                .ty
                .splat((factor * (1_u128 << bits) as f32).to_bits().into())
        };
        let above = self.compare("fcmp oge", value, &bound(low));
        let below = self.compare("fcmp olt", value, &bound(1.0));
        let inside = self.binary("and", &above, &below);
        self.select(&inside, value, &bound(0.0))
    }

    fn with_one_nan(&mut self, value: Value) -> Value {
        if !value.ty.is_float() {
            return value;
        }
        let is_nan = self.compare("fcmp uno", &value, &value);
        self.select(&is_nan, &value.ty.splat(QUIET_NAN), &value)
    }

    /// The module's text.
    pub fn to_ir(&self) -> String {
        let globals: String = self.globals.iter().flat_map(|line| [line, "\n"]).collect();
        format!(
            "target triple = \"r600--\"\n{globals}\n\
             define amdgpu_kernel void @stress(ptr addrspace(1) %out, ptr addrspace(1) %in) {{\n\
             entry:\n{}  ret void\n}}\n",
            self.body
        )
    }

    /// A launch on random inputs.
    pub fn launch(&self, rng: &mut Rng) -> Launch {
        let mut bytes = Vec::new();
        for (offset, Value { ty, .. }) in &self.inputs.slots {
            bytes.resize(*offset as usize, 0);
            let size = Type::scalar(ty.element).bytes() as usize;
            for _ in 0..ty.count() {
                bytes.extend(&ty.element.sample(rng).to_le_bytes()[..size]);
            }
        }
        // Hardware that moves whole words needs buffers of whole words.
        let padded = |layout: &Layout| layout.bytes.max(1).next_multiple_of(4) as usize;
        bytes.resize(padded(&self.inputs), 0);
        let bytes: Vec<_> = bytes.iter().map(u8::to_string).collect();
        Launch {
            kernel: "stress".to_owned(),
            global: vec![self.work_items.unwrap_or(1).into()],
            local: None,
            offset: None,
            args: vec![
                format!("u8[{}]", padded(&self.outputs)),
                format!("u8[]:{}", bytes.join(",")),
            ],
        }
    }

    /// Names the first observed value in which two results differ, if they differ at all.
    pub fn difference(&self, expected: &Buffers, actual: &Buffers) -> Option<String> {
        let first = self.outputs.slots.iter().find_map(|(offset, value)| {
            let range = *offset as usize..(offset + value.ty.bytes()) as usize;
            let [wanted, got] = [expected, actual]
                .map(|buffers| buffers.get(0).get(range.clone()).unwrap_or_default());
            (wanted != got).then(|| format!("{value} has the bytes {got:02x?}, not {wanted:02x?}"))
        });
        first.or_else(|| (expected != actual).then(|| "other bytes differ".to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_difference_names_its_value() {
        let mut kernel = Kernel::default();
        kernel.observe(&Type::parse("i8").unwrap().value("%a"));
        kernel.observe(&Type::parse("i16").unwrap().value("%b"));
        let buffers = |out: [u8; 4]| serde_json::from_value(json!([out, []])).unwrap();
        let difference = |out| kernel.difference(&buffers([1, 0, 2, 3]), &buffers(out));
        assert_eq!(difference([1, 0, 2, 3]), None);
        assert_eq!(
            difference([1, 0, 2, 4]).unwrap(),
            "i16 %b has the bytes [02, 04], not [02, 03]"
        );
        assert_eq!(difference([1, 9, 2, 3]).unwrap(), "other bytes differ");
    }
}
