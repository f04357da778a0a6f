//! LLVM's R600 back end, cut after its selector. Every command prints its result.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::failure::LLC;
use crate::tool::Tool;

/// The processors that piglit's programs are selected for: one VLIW5 and one VLIW4.
pub const COMPUTE_CPUS: [&str; 2] = ["cypress", "cayman"];

pub fn llc(input: &Path, cpu: &str) -> Tool {
    Tool::new(LLC)
        .args(["-mtriple=r600", &format!("-mcpu={cpu}"), "-o", "-"])
        .arg(input)
        .limit_memory()
        .time_limit(Duration::from_secs(300))
}

/// Runs the IR passes and the selector, and gives MIR. Its [`embedded_ir`] is what the selector
/// received.
pub fn select(ir: &Path, cpu: &str) -> Tool {
    llc(ir, cpu).arg("-stop-after=finalize-isel")
}

/// Runs all that follows the selector, and gives an object.
pub fn finish(mir: &Path, cpu: &str) -> Tool {
    llc(mir, cpu).args(["-start-after=finalize-isel", "-filetype=obj"])
}

/// The IR module of a MIR file, which is its first YAML document, indented by two.
pub fn embedded_ir(mir: &str) -> String {
    let document = mir.lines().skip(1).take_while(|&line| line != "...");
    let lines = document.map(|line| line.strip_prefix("  ").unwrap_or(line));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// What matters of an object file.
pub struct Code {
    /// The size of `.text`.
    pub bytes: u64,
    /// The sizes of its functions, added up.
    pub function_bytes: u64,
    /// The symbols that it defines.
    pub symbols: Vec<String>,
}

impl Code {
    pub fn read(object: &[u8]) -> Result<Self> {
        let file = object::File::parse(object)?;
        let defined = file.symbols().filter(|symbol| !symbol.is_undefined());
        let functions = file.symbols().filter(|it| it.kind() == SymbolKind::Text);
        let names = defined.map(|symbol| Ok(symbol.name()?.to_owned()));
        Ok(Self {
            bytes: file.section_by_name(".text").map_or(0, |text| text.size()),
            function_bytes: functions.map(|symbol| symbol.size()).sum(),
            symbols: names.collect::<Result<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_module_is_cut_out_of_mir() {
        let mir = "--- |\n  define void @f() {\n    ret void\n  }\n...\n---\nname: f\n...\n";
        assert_eq!(
            super::embedded_ir(mir),
            "define void @f() {\n  ret void\n}\n"
        );
    }
}
