//! OpenCL for 64-bit addresses, compiled as `docs/llvm-ir.md` tells users to.

use std::hash::Hash;
use std::path::Path;

use anyhow::Result;

use super::{Artifact, Corpus};
use crate::tool::Tool;

/// The functions that libclc defines for NVIDIA's machines only, or with more work than OpenCL asks
/// for. dagsel knows them itself.
const KNOWN_FUNCTIONS: &str = "^_Z[0-9]+(get_|isinf|barrier|.*mem_fence|atomic_.*_explicit|native_|m(ad|ul)24|(clamp|f?min|f?max|sqrt|pow|sin|cos|(exp|log)(2|10)?)(Dv[0-9]+_)?f)";
const EXTENSIONS: &str = "-cl-ext=+all";
/// Several of LLVM's passes drop the `!fpmath` of a division.
const KEEP_ACCURACY: &str = "-Xclang -default-function-attr -Xclang fpmath=2.5";
const WITHOUT_DOUBLE: &str = ",-cl_khr_fp64,-__opencl_c_fp64";

/// An OpenCL file, and how to compile it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub options: &'a [String],
    pub has_double: bool,
}

impl Corpus {
    /// The IR of `source`, which is kept under `name` until the command or `contents` change.
    pub fn by_recipe(&self, name: &str, source: Source, contents: impl Hash) -> Result<Artifact> {
        let extract = Tool::new("llvm-extract-22")
            .args(["--delete", &format!("--rfunc={KNOWN_FUNCTIONS}"), "-o", "-"])
            .arg(&self.nvptx_library.path);
        let inputs = (extract.to_string(), self.nvptx_library.hash);
        let library = self.cached("libclc.bc", inputs, || extract.run())?;
        let unwanted = if source.has_double {
            ""
        } else {
            WITHOUT_DOUBLE
        };
        let clang = Tool::new("clang-22")
            .args(["-x", "cl", "-O2", "-target", "nvptx64--nvidiacl"])
            .args(["-Xclang", &format!("{EXTENSIONS}{unwanted}")])
            .args(KEEP_ACCURACY.split(' '))
            .args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"])
            .arg(&library.path)
            .args(source.options)
            .args(["-S", "-emit-llvm", "-o", "-"])
            .arg(source.path);
        let inputs = (clang.to_string(), library, contents);
        self.cached(&format!("{name}.ll"), inputs, || clang.run())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_and_the_errors_give_this_recipe() {
        use super::*;
        let manual = include_str!("../../../docs/llvm-ir.md");
        assert!(manual.contains(&format!("{EXTENSIONS}{WITHOUT_DOUBLE}")));
        for text in [manual, include_str!("../../../crates/cli/recipe.rs")] {
            assert!(
                [KNOWN_FUNCTIONS, EXTENSIONS, KEEP_ACCURACY]
                    .iter()
                    .all(|it| text.contains(it))
            );
        }
    }
}
