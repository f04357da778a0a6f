//! Prints selected kernels as vISA, the input of Intel's finalizer.
//!
//! Each instruction's `Format` says what it is in vISA, and `docs/visa.md` lists the placeholders.
//! This module gives registers their storage, repeats statements until all lanes are covered, and
//! checks what the finalizer does not.

mod body;
mod boundary;
mod check;
mod expand;
mod fields;
mod format;
mod input;
mod payload;
mod region;
mod sampler;
mod shape;
mod statement;
mod storage;
mod text;
mod written;

use std::fmt::Write;

use dagsel_passes::{Cause, Error};
use dagsel_runtime::description::Syntax;
use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::Opcode;
use dagsel_runtime::text::write_name;

use self::body::{BYTES_PER_INSTRUCTION, Body};
use self::check::Hardware;
use self::expand::Buffers;
use self::format::Formats;
use self::input::Input;
use self::shape::{CACHE_LANES, Shape};
use self::storage::Storage;
use crate::Selected;
use crate::printer::Printer;

/// Keeps denormals of all three float types, as the instructions' semantics do.
const SET_FLOAT_MODE: &str = "or (M1_NM, 1) %cr0(0,0)<1> %cr0(0,0)<0;1,0> 0x4c0:ud";

/// The printer named `visa`.
#[derive(Debug)]
pub struct Visa;

impl Printer for Visa {
    fn name(&self) -> &str {
        "visa"
    }

    fn print(
        &self,
        syntax: &Syntax,
        module: &Module,
        kernels: &[Selected],
    ) -> Result<String, Error> {
        let instructions = kernels.iter().map(|it| it.code.instructions().len());
        let mut out = String::with_capacity(instructions.sum::<usize>() * BYTES_PER_INSTRUCTION);
        out += ".version 4.1\n";
        let mut formats = None;
        for (number, kernel) in kernels.iter().enumerate() {
            // Without this, the finalizer writes every kernel over the same files.
            let path = (kernels.len() > 1).then(|| format!("kernel{number}.asm"));
            let formats = formats.get_or_insert_with(|| Formats::new(kernel.description));
            write_kernel(&mut out, syntax, formats, module, *kernel, path)?;
        }
        Ok(out)
    }
}

fn write_kernel(
    out: &mut String,
    syntax: &Syntax,
    formats: &Formats,
    module: &Module,
    kernel: Selected,
    assembly_path: Option<String>,
) -> Result<(), Error> {
    let Selected {
        description,
        processor,
        function,
        code,
        layout,
    } = kernel;
    let hardware = Hardware {
        name: &description[processor].name,
        has: &|option| syntax.has_option(processor, option),
    };
    let Some(lanes) = &code.lanes else {
        let message = "vISA needs the passes `lock-step` and `remove-phis`";
        return Err(Error::in_patterns(message.into()));
    };
    let shape = Shape {
        simd: lanes.width,
        register: if (hardware.has)("grf64") { 64 } else { 32 },
        has_qwords: (hardware.has)("int64"),
        has_short_messages: (hardware.has)("lsc") && lanes.width < CACHE_LANES,
    };
    let indexes_arguments = code
        .instructions()
        .iter()
        .any(|it| matches!(it.opcode, Opcode::Target(id) if formats.get(id).indexes_arguments));
    let block = Input::Arguments(payload::argument_bytes(layout));
    let mut storage = Storage::new(shape, indexes_arguments.then_some(block));
    let names = (layout.subroutines.iter()).map(|it| it.function.signature.name.as_str());
    let (subroutines, mut text) = (names.zip(0..).collect(), String::new());
    for (number, selected) in (0u32..).zip(kernel.with_subroutines()) {
        let _ = match number.checked_sub(1) {
            None => writeln!(text, ".function \"main\"\nmain:\n    {SET_FLOAT_MODE}"),
            Some(number) => {
                let name = write_name('@', &selected.function.signature.name);
                writeln!(
                    text,
                    "\n.function \"subroutine{number}\" // {name}\nsubroutine{number}:"
                )
            }
        };
        let body = Body::new(&mut storage, &subroutines, hardware, selected.code);
        write_function(&mut text, body, formats, selected)?;
    }

    let _ = writeln!(out, "\n.kernel {}", quoted(&function.signature.name));
    storage.declare(out);
    payload::declare(&storage, module, layout, out);
    if let Some(path) = assembly_path {
        let _ = writeln!(out, ".kernel_attr OutputAsmPath={}", quoted(&path));
    }
    out.push_str(&text);
    Ok(())
}

fn write_function(
    out: &mut String,
    mut body: Body,
    formats: &Formats,
    selected: Selected,
) -> Result<(), Error> {
    let (Selected { function, code, .. }, mut buffers) = (selected, Buffers::default());
    for block in code.blocks() {
        body.start_block(block);
        for instruction in code.block(block) {
            body.node = instruction.node;
            let expanded = match instruction.opcode {
                Opcode::Target(id) => expand::expand(
                    formats.get(id),
                    &selected,
                    instruction,
                    &mut body,
                    &mut buffers,
                ),
                Opcode::Generic(op) => boundary::expand(op, &selected, instruction, &mut body),
            };
            expanded
                .map_err(|fault| Error::at(function, body.node, fault).because(Cause::BadOutput))?;
        }
    }
    body.verdict().map_err(|(node, fault)| {
        match node {
            Some(node) => Error::at(function, node, fault),
            None => Error::in_function(function, fault),
        }
        .because(Cause::BadOutput)
    })?;
    body.finish(out);
    Ok(())
}

/// A string whose every byte the finalizer reads back as it is.
fn quoted(name: &str) -> String {
    let mut quoted = String::from('"');
    for byte in name.bytes() {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => quoted.push(byte.into()),
            _ => quoted += &format!("\\{byte:03o}"),
        }
    }
    quoted + "\""
}
