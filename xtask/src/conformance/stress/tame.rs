//! Turns a function of `llvm-stress` into a kernel whose results can be compared.
//!
//! As written, nearly every such function stores out of bounds, computes poison or loops for ever,
//! and most of its values are dead. The kernel keeps its arithmetic, casts and vector operations,
//! in a straight line, and observes each. What they take from anything else becomes an input.

use std::collections::HashMap;

use super::kernel::Kernel;
use super::types::{Type, Value};

pub fn tame(function: &str) -> Kernel {
    let mut tamer = Tamer::default();
    for (name, instruction) in function
        .lines()
        .filter_map(|line| line.trim().split_once(" = "))
    {
        if let Some(value) = tamer.instruction(instruction) {
            tamer.kernel.observe(&value);
            tamer.values.insert(name, value);
        }
    }
    tamer.kernel
}

#[derive(Default)]
struct Tamer<'a> {
    kernel: Kernel,
    values: HashMap<&'a str, Value>,
}

impl Tamer<'_> {
    /// `None` for an instruction that is left out.
    fn instruction(&mut self, text: &str) -> Option<Value> {
        let (op, rest) = text.split_once(' ')?;
        if let Some((value, to)) = rest.split_once(" to ") {
            let (to, value) = (Type::parse(to)?, self.typed(value)?);
            return Some(self.kernel.cast(op, &value, to));
        }
        Some(match (op, &operands(rest)[..]) {
            ("alloca" | "load", _) => return None,
            ("icmp" | "fcmp", [a, b]) => {
                let (predicate, a) = a.split_once(' ')?;
                let a = self.typed(a)?;
                let b = self.untyped(a.ty, b);
                self.kernel.compare(&format!("{op} {predicate}"), &a, &b)
            }
            ("select", [condition, a, b]) => {
                let (a, b, condition) = (self.typed(a)?, self.typed(b)?, self.typed(condition)?);
                self.kernel.select(&condition, &a, &b)
            }
            ("extractelement", [vector, index]) => {
                let (vector, index) = (self.typed(vector)?, self.typed(index)?);
                self.kernel.extract(&vector, &index)
            }
            ("insertelement", [vector, element, index]) => {
                let (vector, element) = (self.typed(vector)?, self.typed(element)?);
                let index = self.typed(index)?;
                self.kernel.insert(&vector, &element, &index)
            }
            ("shufflevector", [a, b, mask]) => {
                let (a, b, (ty, lanes)) = (self.typed(a)?, self.typed(b)?, split_type(mask)?);
                let mask = match lanes {
                    "poison" => ty.splat(0),
                    _ => ty.value(lanes.replace("poison", "0")),
                };
                self.kernel.shuffle(&a, &b, &mask)
            }
            (_, [a, b]) => {
                let a = self.typed(a)?;
                let b = self.untyped(a.ty, b);
                self.kernel.binary(op, &a, &b)
            }
            _ => return None,
        })
    }

    fn typed(&mut self, operand: &str) -> Option<Value> {
        let (ty, text) = split_type(operand)?;
        Some(self.untyped(ty, text))
    }

    fn untyped(&mut self, ty: Type, text: &str) -> Value {
        // Most vector operands are zero, which would leave little to select.
        let is_input =
            text.starts_with('%') || matches!(text, "zeroinitializer" | "undef" | "poison");
        match self.values.get(text) {
            Some(value) => value.clone(),
            None if is_input => self.kernel.input(ty),
            None => ty.value(text),
        }
    }
}

/// Splits at the commas that are outside a vector constant.
fn operands(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    };
    list.split(separates).map(str::trim).collect()
}

fn split_type(operand: &str) -> Option<(Type, &str)> {
    let end = if operand.starts_with('<') { "> " } else { " " };
    let (ty, value) = operand.split_once(end)?;
    Some((Type::parse(ty)?, value))
}

#[cfg(test)]
mod tests {
    #[test]
    fn arithmetic_is_kept_guarded_and_observed() {
        let function = "define void @f(ptr %0) {
              %L = load <2 x i8>, ptr %0, align 2
              %D = fadd double 1.0, 2.0
              %B = shl <2 x i8> <i8 0, i8 -1>, %L
              %E = extractelement <2 x i8> %B, i32 39241
              ret void
            }";
        let ir = super::tame(function).to_ir();
        let lines = ir.lines().skip_while(|&line| line != "entry:").skip(1);
        let lines: Vec<_> = lines
            .filter(|line| !line.contains("getelementptr"))
            .map(str::trim)
            .collect();
        let expected = [
            "%v2 = load <2 x i8>, ptr addrspace(1) %p1, align 2",
            "%v3 = and <2 x i8> %v2, <i8 7, i8 7>",
            "%v4 = shl <2 x i8> <i8 0, i8 -1>, %v3",
            "store <2 x i8> %v4, ptr addrspace(1) %p5, align 2",
            "%v6 = extractelement <2 x i8> %v4, i32 1",
            "store i8 %v6, ptr addrspace(1) %p7, align 1",
            "ret void",
            "}",
        ];
        assert_eq!(lines, expected);
    }
}
