//! Chooses a printer.

use dagsel_passes::{Error, Pass};
use dagsel_runtime::constrain::leave_ssa;
use dagsel_runtime::description::Syntax;
use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction};

use crate::compiler::{Compiled, Compiler};
use crate::print::{self, Facts, Names};
use crate::printer::Printer;

/// A way to write selected code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Instructions by name, one a line.
    Listing,
    /// Instructions with all their operands and rules.
    Json,
    /// The graph for Graphviz, with a cluster for each tile.
    Dot,
    /// For each function, the sum of its instructions' costs and then its name.
    Cost,
    /// Assembly text over virtual registers.
    Asm,
    /// LLVM's machine IR, which `llc` finishes.
    Mir,
    /// The input of Intel's finalizer, from Gen8 on.
    Visa,
}

impl Format {
    /// The name of its `Syntax`, if it has one.
    fn syntax(self) -> Option<&'static str> {
        match self {
            Format::Asm => Some("asm"),
            Format::Mir => Some("mir"),
            Format::Visa => Some("visa"),
            Format::Listing | Format::Json | Format::Dot | Format::Cost => None,
        }
    }
}

impl Compiler<'_> {
    /// Fails if this processor's code cannot be written in `format`.
    pub fn supports(&self, format: Format) -> Result<(), Error> {
        format
            .syntax()
            .map_or(Ok(()), |name| self.syntax(name).map(drop))
    }

    /// The record of a syntax, and its printer. Assembly text and MIR need neither.
    fn syntax(&self, name: &str) -> Result<(Option<&Syntax>, Option<&dyn Printer>), Error> {
        let (machine, processor) = (&self.description.machine, self.selector.processor());
        let syntax = machine.syntax(processor, name);
        let fault = match syntax.map(|it| &it.printer) {
            Some(Some(wanted)) => match self.printers.iter().rfind(|it| it.name() == wanted) {
                Some(printer) => return Ok((syntax, Some(&**printer))),
                None => format!(
                    "the syntax `{name}` needs the printer `{wanted}`, which only its own program has"
                ),
            },
            None if machine.syntaxes.iter().any(|it| it.name == name) => format!(
                "{} has no syntax `{name}`, which other processors of its target have",
                self.processor().name
            ),
            // MIR is in SSA form, which `remove-phis` leaves.
            None if name != "asm"
                && (name != "mir" || self.description.has_pass(Pass::RemovePhis)) =>
            {
                format!(
                    "the target `{}` has no syntax `{name}`",
                    self.description.target
                )
            }
            _ => return Ok((syntax, None)),
        };
        Err(Error::in_patterns(fault))
    }

    /// Like [`Compiler::emit`], for any `Syntax` of the pattern file.
    pub fn emit_syntax(
        &self,
        name: &str,
        module: &Module,
        functions: &[Compiled],
    ) -> Result<String, Error> {
        let (syntax, printer) = self.syntax(name)?;
        let selected = Vec::from_iter(functions.iter().map(|it| self.selected(it)));
        if let Some((syntax, printer)) = syntax.zip(printer) {
            return printer.print(syntax, module, &selected);
        }
        let mut selected = Vec::from_iter(selected.iter().flat_map(|it| it.with_subroutines()));
        let without_phis = selected.iter().filter(|_| !print::is_ssa(name));
        let without_phis = Vec::from_iter(
            without_phis.map(|it| leave_ssa(&self.description, it.function, it.code)),
        );
        for (selected, code) in selected.iter_mut().zip(&without_phis) {
            selected.code = code;
        }
        print::text(self.facts(module), name, syntax, &selected)
    }

    fn facts<'a>(&'a self, module: &'a Module) -> Facts<'a> {
        Facts {
            description: &self.description,
            processor: self.selector.processor(),
            module,
        }
    }

    /// One instruction of `code`, as a listing has it.
    #[doc(hidden)]
    pub fn spell(
        &self,
        module: &Module,
        code: &MachineFunction,
        instruction: &MachineInstruction,
    ) -> String {
        let description = &self.description;
        Names {
            description,
            module,
        }
        .line(code, instruction)
    }

    /// Writes functions of `module` that this compiler has compiled.
    pub fn emit(
        &self,
        format: Format,
        module: &Module,
        functions: &[Compiled],
    ) -> Result<String, Error> {
        if let Some(name) = format.syntax() {
            return self.emit_syntax(name, module, functions);
        }
        let functions = functions.iter().map(|it| self.selected(it));
        let functions = &Vec::from_iter(functions.flat_map(|it| it.with_subroutines()));
        let description = &self.description;
        let names = Names {
            description,
            module,
        };
        Ok(match format {
            Format::Listing => print::listing(names, functions),
            Format::Json => format!(
                "{}\n",
                print::json(self.facts(module), &self.selector, functions)
            ),
            Format::Dot => print::dot(names, functions),
            _ => print::costs(&self.selector, functions),
        })
    }
}
