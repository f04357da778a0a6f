//! The LLVM IR that heads a MIR file: the program's constants, and an empty body for each function
//! to carry its calling convention.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use dagsel_runtime::ir::{FunctionKind, Global, Module, ShaderStage};
use dagsel_runtime::machine::Operand;

use crate::Selected;

pub fn write(out: &mut impl Write, module: &Module, functions: &[Selected]) -> fmt::Result {
    writeln!(out, "--- |\n  target triple = \"r600--\"")?;
    for index in used_globals(module, functions) {
        write_global(out, module, &module.globals[index])?;
    }
    for selected in functions {
        let signature = &selected.function.signature;
        let convention = match signature.kind {
            FunctionKind::Plain => "ccc",
            FunctionKind::Kernel => "amdgpu_kernel",
            FunctionKind::Shader(ShaderStage::Vertex) => "amdgpu_vs",
            FunctionKind::Shader(ShaderStage::Geometry) => "amdgpu_gs",
            FunctionKind::Shader(ShaderStage::Pixel) => "amdgpu_ps",
            FunctionKind::Shader(ShaderStage::Compute) => "amdgpu_cs",
        };
        write!(
            out,
            "  define {convention} void {}()",
            Name(&signature.name)
        )?;
        if selected.layout.local.size > 0 {
            write!(
                out,
                " \"amdgpu-lds-size\"=\"{}\"",
                selected.layout.local.size
            )?;
        }
        writeln!(out, " {{ ret void }}")?;
    }
    writeln!(out, "...")
}

fn used_globals(module: &Module, functions: &[Selected]) -> BTreeSet<usize> {
    let mut pending = Vec::new();
    for Selected { code, .. } in functions.iter().filter(|_| !module.globals.is_empty()) {
        for operand in code.instructions().iter().flat_map(|it| code.inputs(it)) {
            if let Operand::Global(global) = operand {
                pending.push(global.index());
            }
        }
    }
    let mut used = BTreeSet::new();
    while let Some(index) = pending.pop() {
        if used.insert(index) {
            let relocations = &module.globals[index].relocations;
            pending.extend(relocations.iter().map(|it| it.target.index()));
        }
    }
    used
}

/// A packed structure of the runs of bytes and the pointers between them.
fn write_global(out: &mut impl Write, module: &Module, global: &Global) -> fmt::Result {
    const POINTER: &str = "ptr addrspace(4)";
    let mut relocations = global.relocations.clone();
    relocations.sort_by_key(|relocation| relocation.offset);
    let data = |at: u64| global.data.get(at as usize).copied().unwrap_or(0);
    // The zeros past the data may be gigabytes, so they are only counted.
    let run = |start: u64, end: u64| {
        let stored = [start.min(end), end].map(|at| at.min(global.data.len() as u64) as usize);
        let bytes = &global.data[stored[0]..stored[1]];
        let zeros = end.saturating_sub(start) - bytes.len() as u64;
        let parts = [
            (bytes.len() as u64, format!("c{}", Quoted(bytes))),
            (zeros, "zeroinitializer".into()),
        ];
        let parts = parts.into_iter().filter(|(length, _)| *length > 0);
        parts.map(|(length, value)| (format!("[{length} x i8]"), value))
    };
    let (mut fields, mut done) = (Vec::new(), 0);
    for relocation in relocations {
        let at = relocation.offset;
        let addend = i32::from_le_bytes([0, 1, 2, 3].map(|byte| data(at.saturating_add(byte))));
        let target = Name(&module.globals[relocation.target.index()].name);
        fields.extend(run(done, at));
        fields.push((
            POINTER.into(),
            format!("getelementptr (i8, {POINTER} {target}, i32 {addend})"),
        ));
        done = at.saturating_add(4);
    }
    fields.extend(run(done, global.size));

    let types: Vec<_> = fields.iter().map(|(ty, _)| ty.as_str()).collect();
    let values: Vec<_> = (fields.iter().map(|(ty, value)| format!("{ty} {value}"))).collect();
    writeln!(
        out,
        "  {} = internal addrspace(4) constant <{{ {} }}> <{{ {} }}>, align {}",
        Name(&global.name),
        types.join(", "),
        values.join(", "),
        global.align.max(1)
    )
}

/// The name of a function or a variable, as IR and MIR write it.
pub struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", Quoted(self.0.as_bytes()))
    }
}

/// YAML allows no raw control characters, and takes two others for line breaks.
pub fn yaml_string(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            ' '..='~' => quoted.push(c),
            _ => quoted += &format!("\\U{:08X}", u32::from(c)),
        }
    }
    quoted + "\""
}

struct Quoted<'a>(&'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0 {
            if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
                f.write_char(char::from(*byte))?;
            } else {
                write!(f, "\\{byte:02X}")?;
            }
        }
        f.write_char('"')
    }
}
