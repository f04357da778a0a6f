//! Lowers inline assembly to the operations of `prelude/assembly.td`.

use std::ops::Range;

use dagsel_runtime::description::{ASSEMBLY_SYMBOL, AsmConstraint};
use dagsel_runtime::ir::{
    Assembly, Builder, Effects, Function, Module, NewNode, NodeId, Op, Prototype, SymbolId, Type,
};
use dagsel_runtime::layout::{AsmOperand, AsmRegisters, AsmStatement};
use rustc_hash::FxHashMap;

use crate::bits::Bits;
use crate::rebuild::Rebuild;
use crate::{Error, Settings};

/// Gives nothing if `old` has no inline assembly.
pub fn run(
    module: &Module,
    old: &Function,
    settings: &Settings,
    statements: &mut Vec<AsmStatement>,
) -> Result<Option<Function>, Error> {
    if old.nodes().all(|it| module.assembly(&old[it]).is_none()) {
        return Ok(None);
    }
    let mut lowering = Lowering {
        settings,
        statements,
        temporaries: 0,
    };
    let mut results = FxHashMap::<NodeId, Vec<NodeId>>::default();
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        let (call, index) = match old[node].op {
            Op::RESULT => (old.operands(node)[0], old[node].payload as usize),
            _ => (node, 0),
        };
        let Some(assembly) = module.assembly(&old[call]) else {
            walk.copy(node);
            continue;
        };
        if call == node {
            let prototype = module.prototype(SymbolId(old[node].payload as u32));
            let (types, inputs) = (result_types(prototype, old[node].ty), walk.operands(node));
            let values = lowering.statement(&mut walk.new, assembly, &types, &inputs);
            results.insert(node, values.map_err(|why| Error::at(old, node, why))?);
        }
        match results[&call].get(index) {
            Some(value) if walk.new.type_of(*value) == old[node].ty => walk.define(node, *value),
            _ if old[node].ty == Type::VOID => {}
            _ => return Err(Error::at(old, node, "the call has no such result")),
        }
    }
    Ok(Some(walk.finish()))
}

fn result_types(prototype: &Prototype, first: Type) -> Vec<Type> {
    match &prototype.results[..] {
        [] => Vec::from_iter((first != Type::VOID).then_some(first)),
        stated => stated.to_vec(),
    }
}

struct Lowering<'a> {
    settings: &'a Settings,
    statements: &'a mut Vec<AsmStatement>,
    temporaries: u32,
}

/// An output that waits for its statement.
struct Output {
    fetch: Op,
    hand_over: Op,
    registers: AsmRegisters,
    ty: Type,
}

impl Lowering<'_> {
    /// Returns the values of the outputs, which have these `types`.
    fn statement(
        &mut self,
        new: &mut Builder,
        assembly: &Assembly,
        types: &[Type],
        inputs: &[NodeId],
    ) -> Result<Vec<NodeId>, String> {
        let Some((op, _)) = self.settings.description.operation_for(ASSEMBLY_SYMBOL) else {
            return Err(format!(
                "inline assembly is not supported on {}",
                self.cpu()
            ));
        };
        let miscounted = || "the statement's values do not match its constraints".to_owned();
        let (mut types, mut inputs) = (types.iter(), inputs.iter());
        let (mut operands, mut outputs, mut clobbers_memory) = (Vec::new(), Vec::new(), false);
        for constraint in assembly.constraints.split_terminator(',') {
            let operand = if constraint == "~{memory}" {
                clobbers_memory = true;
                continue;
            } else if let Some(code) = constraint.strip_prefix('~') {
                self.clobber(code)
            } else if let Some(code) = constraint.strip_prefix('=') {
                let ty = types.next().filter(|_| outputs.len() == operands.len());
                self.output(code, *ty.ok_or_else(miscounted)?, &mut outputs)
            } else {
                let value = inputs.next().ok_or_else(miscounted)?;
                self.input(new, constraint, *value, &outputs)
            };
            let shown = constraint.escape_debug();
            operands.push(operand.map_err(|why| format!("the constraint `{shown}` {why}"))?);
        }
        if types.len() + inputs.len() > 0 {
            return Err(miscounted());
        }
        step(new, op, Type::VOID, self.statements.len() as u32, None);
        self.statements.push(AsmStatement {
            text: assembly.text.clone(),
            is_volatile: assembly.is_volatile,
            clobbers_memory,
            operands,
        });
        let fetch = |it: &Output| {
            let value = step(
                new,
                it.fetch,
                self.carrier(it.ty)?,
                it.registers.temporary,
                None,
            );
            Ok(retype(new, value, it.ty))
        };
        outputs.iter().map(fetch).collect()
    }

    fn output(
        &mut self,
        code: &str,
        ty: Type,
        outputs: &mut Vec<Output>,
    ) -> Result<AsmOperand, String> {
        let early = code.strip_prefix('&');
        let (registers, [hand_over, fetch]) = self.registers(early.unwrap_or(code), ty)?;
        outputs.push(Output {
            fetch,
            hand_over,
            registers: registers.clone(),
            ty,
        });
        Ok(AsmOperand::Output {
            registers,
            is_early: early.is_some(),
        })
    }

    fn input(
        &mut self,
        new: &mut Builder,
        code: &str,
        value: NodeId,
        outputs: &[Output],
    ) -> Result<AsmOperand, String> {
        // `%` only permits swapping two inputs.
        let (code, ty) = (code.trim_start_matches('%'), new.type_of(value));
        if letters(code).any(|it| matches!(it, "i" | "n")) {
            match new.function().constant(value) {
                Some(bits) if ty == Type::I1 => return Ok(AsmOperand::Immediate(bits as i64)),
                Some(bits) if ty.is_scalar_int() => {
                    return Ok(AsmOperand::Immediate(ty.signed(bits.into()) as i64));
                }
                _ if code.len() == 1 => return Err("needs an integer constant".into()),
                _ => {}
            }
        }
        let (tied, carrier) = (code.parse::<usize>().ok(), self.carrier(ty)?);
        let (registers, hand_over) = match tied.map(|it| outputs.get(it)) {
            None => self.registers(code, ty).map(|(it, [op, _])| (it, op))?,
            Some(Some(output)) if output.registers.bits == carrier.size_in_bits() => {
                let registers = AsmRegisters {
                    fixed: None,
                    temporary: self.new_temporary(),
                    ..output.registers.clone()
                };
                (registers, output.hand_over)
            }
            Some(_) => return Err("names no output of the input's size".into()),
        };
        let value = retype(new, value, carrier);
        step(new, hand_over, Type::VOID, registers.temporary, Some(value));
        Ok(AsmOperand::Input { registers, tied })
    }

    fn clobber(&self, code: &str) -> Result<AsmOperand, String> {
        match self.constraint(code)? {
            (found, Some(numbers)) => Ok(AsmOperand::Clobber {
                name: found.name.clone(),
                numbers,
            }),
            _ => Err("names no register".into()),
        }
    }

    /// Where a value of type `ty` goes, and the operations that move it in and out.
    fn registers(&mut self, code: &str, ty: Type) -> Result<(AsmRegisters, [Op; 2]), String> {
        let ((found, fixed), bits) = (self.constraint(code)?, self.carrier(ty)?.size_in_bits());
        let transfers = found.transfers.ok_or("can only be a clobber")?;
        if let (Some(each), Some(numbers)) = (found.register_bits, &fixed)
            && numbers.len().max(1) as u64 * u64::from(each) != bits.into()
        {
            return Err(format!("names registers of another size than {ty}"));
        }
        let registers = AsmRegisters {
            name: found.name.clone(),
            fixed,
            bits,
            temporary: self.new_temporary(),
        };
        Ok((registers, transfers))
    }

    /// The record for some letters, or for fixed registers, with their numbers.
    fn constraint(&self, code: &str) -> Result<(&AsmConstraint, Option<Range<u32>>), String> {
        let register = code.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        let fixed = |it: &AsmConstraint| match (register, it.register_bits) {
            // The operand of `*` is the address of the value.
            (None, None) if !code.starts_with('*') => letters(code)
                .any(|letter| letter == it.code)
                .then_some(None),
            (Some(name), Some(_)) => {
                numbers(name.strip_prefix(&it.code)?, it.register_count).map(Some)
            }
            _ => None,
        };
        let records = self.settings.description.machine.asm_constraints.iter();
        (records.filter(|it| it.processors.has(self.settings.processor)))
            .rev()
            .find_map(|it| Some((it, fixed(it)?)))
            .ok_or_else(|| format!("is not supported on {}", self.cpu()))
    }

    /// The type in which a value of type `ty` is handed over: an integer or a vector of words.
    fn carrier(&self, ty: Type) -> Result<Type, String> {
        let bits = ty.size_in_bits().next_multiple_of(u32::BITS);
        let integer = self.settings.integer_for(bits);
        let words = Type::I32.with_lanes(bits / u32::BITS);
        // A condition may be a mask of lanes, and not a number.
        let is_bits = !ty.is_opaque() && ty.element() != Type::I1;
        (integer.into_iter().chain(words))
            .find(|it| is_bits && it.size_in_bits() >= bits && self.settings.is_legal(*it))
            .ok_or_else(|| format!("has no registers for a value of type {ty}"))
    }

    fn new_temporary(&mut self) -> u32 {
        self.temporaries += 1;
        self.temporaries - 1
    }

    fn cpu(&self) -> &str {
        &self.settings.description[self.settings.processor].name
    }
}

/// The alternatives of a constraint. `^` starts one of two letters.
fn letters(mut code: &str) -> impl Iterator<Item = &str> {
    code = if code.starts_with('{') { "" } else { code };
    std::iter::from_fn(move || {
        let letter;
        (letter, code) = match code.strip_prefix('^') {
            Some(rest) => rest.split_at_checked(2)?,
            None => code.split_at_checked(1)?,
        };
        Some(letter)
    })
}

/// Reads the `7` of `v7` or the `[4:7]` of `v[4:7]`, where there are `count` such registers.
fn numbers(text: &str, count: u32) -> Option<Range<u32>> {
    if count == 0 {
        return text.is_empty().then_some(0..0);
    }
    let (first, last) = match text.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(both) => both.split_once(':').unwrap_or((both, both)),
        None => (text, text),
    };
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last && last < count).then(|| first..last + 1)
}

fn step(new: &mut Builder, op: Op, ty: Type, number: u32, value: Option<NodeId>) -> NodeId {
    let number = new.constant(Type::I32, number.into());
    let operands = Vec::from_iter([number].into_iter().chain(value));
    new.add(NewNode::new(op, ty).effects(Effects::Ordered), &operands)
}

/// The low bits of `value`, or all of them and then more. As in LLVM, those are zeros, except that
/// they are unspecified above a float.
fn retype(new: &mut Builder, value: NodeId, ty: Type) -> NodeId {
    match new.type_of(value) {
        own if own == ty => value,
        own if own.is_float() && !own.is_vector() && ty.is_scalar_int() => {
            new.take_apart(value, ty)[0]
        }
        _ => {
            let lanes = new.lanes(value);
            new.slice(&lanes, 0, ty)
        }
    }
}
