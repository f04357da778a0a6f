//! LLVM's R600 back end, cut before and after its selector. Every command prints its result.

use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection};

use crate::tool::Tool;

/// The processors that piglit's programs are selected for: one VLIW5 and one VLIW4.
pub const COMPUTE_CPUS: [&str; 2] = ["cypress", "cayman"];

fn llc(input: &Path, cpu: &str) -> Tool {
    Tool::new("llc-22")
        .args(["-mtriple=r600", &format!("-mcpu={cpu}"), "-o", "-"])
        .arg(input)
}

/// Runs the IR passes. [`embedded_ir`] of the result is what the selector would receive.
pub fn prepare(ir: &Path, cpu: &str) -> Tool {
    llc(ir, cpu).arg("-stop-before=amdgpu-isel")
}

/// Runs the IR passes and the selector, and gives MIR.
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

/// The bytes of code in an object.
pub fn text_size(object: &[u8]) -> Result<u64> {
    let file = object::File::parse(object)?;
    Ok(file.section_by_name(".text").map_or(0, |text| text.size()))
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
