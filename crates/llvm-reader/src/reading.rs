//! The options and the result of reading a file.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Module, Signature};

use crate::error::Result;

/// Settings for what a file does not specify.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// 32 or 64: the bits in a pointer, if nothing in the file tells which target it is for.
    pub pointer_width: u32,
    /// Whether the code will be linked with other modules, as on a target that has calls. It may
    /// then use their variables, take the addresses of functions and call through pointers. Every
    /// variable that other modules can name is kept.
    pub is_linked: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            pointer_width: 64,
            is_linked: false,
        }
    }
}

/// What the reader knows about the machine that will run a file.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub options: Options,
    pub has_kernels: bool,
    /// The most lanes that a sub-group can have.
    pub widest_sub_group: u32,
    description: Option<&'a Description>,
}

impl<'a> Target<'a> {
    pub fn any(options: Options) -> Target<'a> {
        Target {
            options,
            has_kernels: false,
            widest_sub_group: Signature::MAX_SIMD,
            description: None,
        }
    }

    pub fn of(description: &'a Description, processor: ProcessorId) -> Target<'a> {
        let machine = &description.machine;
        let pointer_width = machine.pointer_width(processor);
        Target {
            options: Options {
                pointer_width: pointer_width.unwrap_or(Options::default().pointer_width),
                is_linked: machine.has_calls(processor),
            },
            has_kernels: machine.has_kernels(processor),
            widest_sub_group: (description[processor].simd_widths.last())
                .map_or(Signature::MAX_SIMD, |it| *it),
            description: Some(description),
        }
    }

    /// Whether it has its own operation for one of a GPU's intrinsics. The generic operations can
    /// only approximate some of those.
    pub fn binds(self, name: &str) -> bool {
        (name.starts_with("llvm.nvvm.") || name.starts_with("llvm.amdgcn."))
            && self.has_operation(name)
    }

    pub fn has_operation(self, symbol: &str) -> bool {
        (self.description).is_some_and(|it| it.operation_for(symbol).is_some())
    }
}

/// The functions of a file that could be read, and those that could not.
#[derive(Debug)]
pub struct Reading {
    /// It passes the verifier, and none of its functions calls a refused one.
    pub module: Module,
    /// In the file's order.
    pub refused: Vec<Refusal>,
}

impl Reading {
    /// The module if no function was refused, and else each distinct error.
    pub fn complete(self) -> Result<Module, Vec<Diagnostic>> {
        if self.refused.is_empty() {
            return Ok(self.module);
        }
        Err(distinct_errors(self.refused))
    }
}

/// A function or a variable that was left out.
#[derive(Debug)]
pub struct Refusal {
    /// Its name, without the `@`.
    pub name: String,
    /// Its first error, which is that of a function it calls if it has none of its own.
    pub diagnostic: Diagnostic,
    /// The callee, if the error is that no function has that name.
    pub unknown_callee: Option<String>,
}

/// The errors of some refused functions: one for each place, and one for each unknown callee.
pub fn distinct_errors(refused: impl IntoIterator<Item = Refusal>) -> Vec<Diagnostic> {
    let mut seen = rustc_hash::FxHashSet::default();
    let is_new = |it: &Refusal| seen.insert(it.unknown_callee.clone().ok_or(it.diagnostic.span()));
    let distinct = refused.into_iter().filter(is_new);
    distinct.map(|refusal| refusal.diagnostic).collect()
}
