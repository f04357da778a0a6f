//! One instruction as the target's templates write it, and what its `Semantics` say of it.
//!
//! The PTX around the instruction is written here, so that it owes nothing to the rules.

use std::fmt::Write;

use anyhow::{Context, Result};
use dagsel_runtime::description::{Description, Field, FieldKind, InstructionId};
use dagsel_runtime::ir::{Module, NodeId, OpClass, Type};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::{Compiled, Compiler, Format};
use dagsel_verify::evaluate::{Evaluator, Fault, NoEffects, is_arithmetic};
use dagsel_verify::value::Value;
use fastrand::Rng;

use crate::semantics::{Allowed, values};

/// The room for one operand or result in a buffer.
pub const CELL_BYTES: usize = 16;

/// Whether the results depend only on the operands. The conversions of addresses do not: their
/// `Semantics` leave out where a window is.
pub fn is_pure(description: &Description, id: InstructionId) -> bool {
    let instruction = &description[id];
    let machine = &description.machine;
    let conversions = machine.memories.iter().filter_map(|it| it.conversions);
    let moves = Vec::from_iter(
        conversions.flat_map(|it| [Some(it.to_generic), Some(it.from_generic), it.from_argument]),
    );
    let mut operations = instruction.semantics.iter().flat_map(|it| it.operations());
    !instruction.outputs.is_empty()
        && operations.all(|op| match op.declared_index() {
            Some(index) => {
                !moves.contains(&Some(op)) && description.operations[index].semantics.is_some()
            }
            None => is_arithmetic(op) || op.class() == OpClass::Leaf,
        })
}

/// Makes probes for one processor.
pub struct Prober<'c> {
    compiler: &'c Compiler<'c>,
    module: Module,
    empty: Compiled,
    /// What a module starts with, and the declarations that a function starts with.
    header: String,
    declarations: String,
}

/// An instruction with fixed immediates.
pub struct Probe<'c> {
    description: &'c Description,
    id: InstructionId,
    pub text: String,
    /// For each input field, its immediate.
    immediates: Vec<Option<Value>>,
    pub inputs: Vec<Register>,
    pub result: Register,
}

pub struct Register {
    pub name: String,
    pub ty: Type,
}

impl<'c> Prober<'c> {
    pub fn new(compiler: &'c Compiler<'c>) -> Result<Prober<'c>> {
        let module = text::parse("kernel @empty() {\n  ret\n}", &[])?;
        let empty = compiler.compile(&module, &module.functions[0], &mut Scratch::default())?;
        let mut prober = Prober {
            compiler,
            module,
            empty,
            header: String::new(),
            declarations: String::new(),
        };
        let mut roomy = MachineFunction::default();
        (0..16).for_each(|_| _ = roomy.new_register(Type::I32));
        let text = prober.emit(roomy)?;
        prober.header = text
            .split_once("\n\n")
            .context("a module has no header")?
            .0
            .to_owned();
        prober.declarations = lines(&text, |it| it.starts_with("\t.reg"));
        Ok(prober)
    }

    fn emit(&self, code: MachineFunction) -> Result<String> {
        let function = Compiled {
            code,
            ..self.empty.clone()
        };
        Ok(self.compiler.emit(Format::Asm, &self.module, &[function])?)
    }

    /// With `has_immediates`, each operand that can be an immediate is one half of the time.
    pub fn probe(
        &self,
        id: InstructionId,
        has_immediates: bool,
        rng: &mut Rng,
    ) -> Result<Probe<'c>> {
        let description = &*self.compiler.description;
        let (mut code, mut registers) = (MachineFunction::default(), Vec::new());
        let (mut operands, mut immediates) = (Vec::new(), Vec::<Option<Value>>::new());
        for field in description.fields(id) {
            let class = match field.kind {
                FieldKind::RegisterOrImmediate(_) if has_immediates && rng.bool() => None,
                FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) => Some(class),
                _ => None,
            };
            let immediate = class.is_none().then(|| match immediates.last() {
                // This field of a float source says whether the one before is an immediate.
                Some(value) if field.name == "constant" => {
                    Value::new(field.ty, value.is_some().into())
                }
                _ => values::draw(field.ty, rng),
            });
            operands.push(match (class, immediate.as_ref().and_then(Value::bits)) {
                (Some(class), _) => {
                    let register = code.new_register_in(field.ty, Some(class));
                    let name = format!("{}{}", description[class].asm_name(), register.0);
                    registers.push(Register { name, ty: field.ty });
                    Operand::Virtual(register)
                }
                (None, bits) => Operand::Immediate(bits.unwrap_or(0) as u64),
            });
            immediates.push(immediate);
        }
        code.start_block();
        code.push(
            MachineInstruction::new(Opcode::Target(id), NodeId(0)),
            &operands[..1],
            &operands[1..],
        );
        let text = self.emit(code)?;
        let body = text
            .rsplit_once("\n{\n")
            .context("a function has no body")?
            .1;
        Ok(Probe {
            description,
            id,
            text: lines(body, |it| it.starts_with('\t') && !it.starts_with("\t.reg")),
            immediates: immediates.split_off(1),
            result: registers.remove(0),
            inputs: registers,
        })
    }

    /// A module with one kernel for each body, named `k0` and on. `%in` and `%out` are their parameters.
    pub fn module(&self, bodies: impl IntoIterator<Item = String>) -> String {
        let mut text = format!("{}\n", self.header);
        for (number, body) in bodies.into_iter().enumerate() {
            let declarations = &self.declarations;
            _ = write!(
                text,
                ".visible .entry k{number}(.param .u64 %pin, .param .u64 %pout) {{\n{declarations}\
                 \t.reg .b64 %in, %out;\n\t.reg .b32 %w<4>;\n\t.reg .b64 %l<2>;\n\
                 \tld.param.u64 %in, [%pin];\n\tld.param.u64 %out, [%pout];\n{body}\tret;\n}}\n"
            );
        }
        text
    }
}

fn lines(text: &str, is_kept: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n')
        .filter(|it| is_kept(it))
        .collect()
}

impl Register {
    pub fn words(&self) -> usize {
        self.ty.size_in_bits().div_ceil(32) as usize
    }

    /// Sets it from `%w0` and on.
    fn pack(&self) -> String {
        let name = &self.name;
        match (self.ty.size_in_bits(), self.ty.width()) {
            (1, _) => format!("\tsetp.ne.b32 {name}, %w0, 0;\n"),
            (16, _) => format!("\tcvt.u16.u32 {name}, %w0;\n"),
            (32, _) => format!("\tmov.b32 {name}, %w0;\n"),
            (64, _) => format!("\tmov.b64 {name}, {{%w0, %w1}};\n"),
            (_, 32) => format!("\tmov.v4.b32 {name}, {{%w0, %w1, %w2, %w3}};\n"),
            _ => format!("\tmov.b64 {name}.x, {{%w0, %w1}};\n\tmov.b64 {name}.y, {{%w2, %w3}};\n"),
        }
    }

    /// Writes it to `%out`, a word at a time.
    fn store(&self) -> String {
        let name = &self.name;
        let mut text = match (self.ty.size_in_bits(), self.ty.width()) {
            (1, _) => format!("\tselp.b32 %w0, 1, 0, {name};\n"),
            (16, _) => format!("\tcvt.u32.u16 %w0, {name};\n"),
            (32, _) => format!("\tmov.b32 %w0, {name};\n"),
            (64, _) => format!("\tmov.b64 {{%w0, %w1}}, {name};\n"),
            (_, 32) => format!("\tmov.v4.b32 {{%w0, %w1, %w2, %w3}}, {name};\n"),
            _ => format!("\tmov.b64 {{%w0, %w1}}, {name}.x;\n\tmov.b64 {{%w2, %w3}}, {name}.y;\n"),
        };
        for word in 0..self.words() {
            _ = writeln!(
                text,
                "\tst.volatile.global.b32 [%out+{}], %w{word};",
                4 * word
            );
        }
        text
    }
}

/// The bytes of a value, padded with zeros.
pub fn cell(value: &Value) -> [u8; CELL_BYTES] {
    let mut bytes = value.bytes();
    std::array::from_fn(|_| bytes.next().flatten().unwrap_or(0))
}

impl Probe<'_> {
    pub fn name(&self) -> &str {
        &self.description[self.id].name
    }

    pub fn draw(&self, rng: &mut Rng) -> Vec<Value> {
        self.inputs
            .iter()
            .map(|it| values::draw(it.ty, rng))
            .collect()
    }

    /// A kernel's body that applies the instruction to constants.
    pub fn on_constants(&self, inputs: &[Value]) -> String {
        let cells = Vec::from_iter(inputs.iter().map(cell));
        self.body(|input, word| {
            let bits = u32::from_le_bytes(cells[input].as_chunks().0[word]);
            format!("mov.b32 %w{word}, {bits:#x}")
        })
    }

    /// A kernel's body in which each thread has its own cells: its inputs in `%in`, and its result in `%out`.
    pub fn on_memory(&self) -> String {
        let stride = CELL_BYTES * self.inputs.len();
        let own = format!(
            "\tmov.u32 %w0, %tid.x;\n\tmad.wide.u32 %in, %w0, {stride}, %in;\n\
             \tmad.wide.u32 %out, %w0, {CELL_BYTES}, %out;\n"
        );
        own + &self.body(|input, word| {
            format!(
                "ld.global.b32 %w{word}, [%in+{}]",
                CELL_BYTES * input + 4 * word
            )
        })
    }

    fn body(&self, read: impl Fn(usize, usize) -> String) -> String {
        let mut text = String::new();
        for (input, register) in self.inputs.iter().enumerate() {
            (0..register.words()).for_each(|word| _ = writeln!(text, "\t{};", read(input, word)));
            text += &register.pack();
        }
        text + &self.text + &self.result.store()
    }

    /// Says how the result in `found` departs from the `Semantics`, if those define one.
    pub fn judge(&self, inputs: &[Value], found: &[u8]) -> Result<(), String> {
        let found = Value::from_bytes(self.result.ty, |at| Some(found[at]));
        let Some(wanted) = self.allowed(inputs).filter(|it| !it.contains(&found)) else {
            return Ok(());
        };
        let inputs = Vec::from_iter(
            self.inputs
                .iter()
                .zip(inputs)
                .map(|(it, value)| format!("{} = {value}", it.name)),
        );
        let text = Vec::from_iter(self.text.split_whitespace()).join(" ");
        Err(format!(
            "`{text}` with {} gives {found}, not {wanted}",
            inputs.join(", ")
        ))
    }

    fn allowed(&self, inputs: &[Value]) -> Option<Allowed> {
        let evaluator = Evaluator::new(self.description);
        let mut inputs = inputs.iter().cloned();
        let mut fields = self
            .immediates
            .iter()
            .filter_map(|it| it.clone().or_else(|| inputs.next()));
        let mut operand = |input: &Field| {
            let own = Vec::from_iter(fields.by_ref().take(self.description.spread(input).len()));
            match input.kind {
                FieldKind::Form(form) => evaluator.form(form, &own, &mut NoEffects).ok(),
                _ => own.into_iter().next(),
            }
        };
        let instruction = &self.description[self.id];
        let operands: Vec<_> = instruction
            .inputs
            .iter()
            .map(&mut operand)
            .collect::<Option<_>>()?;
        let semantics = instruction.semantics.as_ref();
        match Allowed::new(self.description, semantics, &operands, 0) {
            Ok(allowed) => Some(allowed),
            Err(Fault::Undefined(_)) => None,
            Err(fault) => panic!("`{}` is pure, but {fault}", instruction.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(instruction: &str, inputs: &[u32], found: u32) -> Result<(), String> {
        let compiler = Compiler::shipped("sm_90").unwrap();
        let id = crate::ptx::instructions(&compiler)
            .find(|it| compiler.description[*it].name == instruction);
        let (prober, mut rng) = (Prober::new(&compiler).unwrap(), Rng::with_seed(0));
        let mut probes =
            std::iter::repeat_with(|| prober.probe(id.unwrap(), false, &mut rng).unwrap());
        let probe = probes.find(|it| it.text.lines().count() == 1).unwrap();
        let values = probe
            .inputs
            .iter()
            .zip(inputs)
            .map(|(it, bits)| Value::new(it.ty, (*bits).into()));
        probe.judge(&Vec::from_iter(values), &found.to_le_bytes())
    }

    #[test]
    fn only_what_the_semantics_allow_passes() {
        assert_eq!(judge("SHL_B32", &[1, 32], 0), Ok(()));
        let fault = judge("SHL_B32", &[1, 32], 1).unwrap_err();
        assert!(
            fault.starts_with("`shl.b32 %r0, %r1, %r2;` with"),
            "{fault}"
        );
        assert_eq!(judge("DIV_U32", &[1, 0], 77), Ok(()));

        let [one, two, nan] = [1.0, 2.0, f32::NAN].map(f32::to_bits);
        assert!(judge("ADD_F32", &[one, one], two + 1).is_err());
        assert!(
            judge("ADD_F32", &[one, nan], u32::MAX).is_ok()
                && judge("ADD_F32", &[one, nan], one).is_err()
        );
        assert!(
            judge("EX2_APPROX", &[one], two + 2).is_ok()
                && judge("EX2_APPROX", &[one], two + 3).is_err()
        );
    }
}
