//! What differs between the targets that clang compiles OpenCL for.

use dagsel_runtime::ir::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Amd,
    Nvptx,
    Spir,
    /// Any other target, or none. Its address spaces are read as AMD numbers them.
    Other,
}

/// The OpenCL rule that a vector is aligned to its size rounded up to a power of two is LLVM's
/// default, so these layouts need not spell it out.
const NVPTX_LAYOUT: &str = "p:32:32-i64:64-i128:128";
const NVPTX64_LAYOUT: &str = "p6:32:32-i64:64-i128:128";
const AMDGCN_LAYOUT: &str = "p3:32:32-p5:32:32-i64:64";
const LAYOUT_32: &str = "p:32:32-i64:64";
const LAYOUT_64: &str = "p:64:64-i64:64";

impl Flavour {
    pub fn of_triple(triple: &str) -> Flavour {
        match architecture(triple) {
            "r600" | "amdgcn" => Flavour::Amd,
            "nvptx" | "nvptx64" => Flavour::Nvptx,
            name if name.starts_with("spir") => Flavour::Spir,
            _ => Flavour::Other,
        }
    }

    /// The flavour that a calling convention or an intrinsic of this name belongs to.
    pub fn of_name(name: &str) -> Option<Flavour> {
        let prefixes = [
            ("amdgpu_", Flavour::Amd),
            ("llvm.r600.", Flavour::Amd),
            ("ptx_", Flavour::Nvptx),
            ("llvm.nvvm.", Flavour::Nvptx),
            ("spir_", Flavour::Spir),
        ];
        let found = prefixes.iter().find(|(prefix, _)| name.starts_with(prefix));
        found.map(|(_, flavour)| *flavour)
    }

    /// The data layout of a file that states none.
    pub fn default_layout(self, triple: Option<&str>, pointer_width: u32) -> &'static str {
        match (triple.map(architecture), self) {
            (Some("r600"), _) | (None, Flavour::Amd) => LAYOUT_32,
            (Some("spir" | "spirv32"), _) => LAYOUT_32,
            (Some("amdgcn"), _) => AMDGCN_LAYOUT,
            (Some("nvptx"), _) => NVPTX_LAYOUT,
            (Some("nvptx64"), _) | (None, Flavour::Nvptx) => NVPTX64_LAYOUT,
            (None, _) if pointer_width == 32 => LAYOUT_32,
            _ => LAYOUT_64,
        }
    }

    /// The null pointer of the address space that has `number`.
    pub fn null(self, number: u32) -> i64 {
        match (self, self.space(number)) {
            (Flavour::Amd, Some(Space::LOCAL | Space::PRIVATE)) => -1,
            _ => 0,
        }
    }

    /// The address space that has `number` in this flavour.
    pub fn space(self, number: u32) -> Option<Space> {
        use Flavour::{Amd, Nvptx, Other, Spir};
        Some(match (self, number) {
            (_, 1) => Space::GLOBAL,
            (_, 3) => Space::LOCAL,
            (Spir, 0) => Space::PRIVATE,
            (Spir, 2) => Space::CONSTANT,
            (Spir, 4) => Space::GENERIC,
            (Spir, _) => return None,
            (_, 0) => Space::GENERIC,
            (_, 4) => Space::CONSTANT,
            (_, 5) => Space::PRIVATE,
            (Nvptx, 101) | (Amd | Other, 7) => Space::PARAM,
            (Amd | Other, 8..=23) => Space::constant_buffer(number as u8 - 8)?,
            _ => return None,
        })
    }
}

fn architecture(triple: &str) -> &str {
    triple.split('-').next().unwrap_or(triple)
}
