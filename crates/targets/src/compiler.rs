//! A table for one processor: all that turns a function into checked code.

use std::sync::Arc;

use dagsel_passes::{Error, Pass, Settings, pipeline};
use dagsel_runtime::description::{Description, Processor};
use dagsel_runtime::ir::{Function, FunctionKind, Module};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::{MachineFunction, Selected};
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::{Table, TableError};

use crate::migrate;
use crate::printer::Printer;
use crate::verify::{Checklists, verify_with};
use crate::visa::Visa;

/// `cargo xtask gen` writes these.
const SHIPPED: [&[u8]; 4] = [
    include_bytes!("../tables/r600.bin"),
    include_bytes!("../tables/intel.bin"),
    include_bytes!("../tables/nvptx.bin"),
    include_bytes!("../tables/amdgcn.bin"),
];

/// The table of each shipped target.
pub fn shipped_tables() -> impl Iterator<Item = Table<'static>> {
    SHIPPED
        .into_iter()
        .filter_map(|bytes| Table::embedded(bytes).ok())
}

/// The shipped table that has a processor.
pub fn shipped_table(processor: &str) -> Option<Table<'static>> {
    shipped_tables().find(|table| table.processors().any(|name| name == processor))
}

/// Selects for one processor. Threads can share it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiler<'t> {
    pub selector: Selector<'t>,
    pub description: Arc<Description>,
    pub(crate) printers: Vec<Arc<dyn Printer>>,
    settings: Result<Settings, Error>,
    checklists: Arc<Checklists>,
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Compiler>();
};

/// A selected function.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// What `code` was selected from.
    pub function: Function,
    pub code: MachineFunction,
    pub layout: Layout,
}

impl Compiler<'static> {
    /// A compiler for a processor of a shipped target, such as `cypress` or `tgllp`.
    pub fn shipped(processor: &str) -> Result<Compiler<'static>, TableError> {
        let table = shipped_table(processor).ok_or(TableError::UnknownProcessor)?;
        Compiler::new(table, processor)
    }
}

impl<'t> Compiler<'t> {
    /// A compiler for a processor of `table`, which must not be stripped.
    pub fn new(table: Table<'t>, processor: &str) -> Result<Compiler<'t>, TableError> {
        let (mut description, selector) = (table.description()?, Selector::new(table, processor)?);
        if migrate::may_be_old(&description) {
            let mut shipped = shipped_tables().filter_map(|it| it.description().ok());
            if let Some(shipped) = shipped.find(|it| it.target == description.target) {
                migrate::adopt_machine(&mut description, &shipped);
            }
        }
        let description = Arc::new(description);
        Ok(Compiler {
            selector,
            printers: vec![Arc::new(Visa)],
            settings: Settings::for_processor(description.clone(), selector.processor()),
            checklists: Arc::new(Checklists::new(&description)),
            description,
        })
    }

    /// Sets how to choose among the rules that match.
    #[must_use]
    pub fn with_cover(self, cover: Cover) -> Compiler<'t> {
        let selector = self.selector.with_cover(cover);
        Compiler { selector, ..self }
    }

    /// Adds a printer that a `Syntax` can name. It replaces an earlier one of its name.
    #[must_use]
    pub fn with_printer(mut self, printer: impl Printer + 'static) -> Compiler<'t> {
        self.printers.push(Arc::new(printer));
        self
    }

    pub fn processor(&self) -> &Processor {
        &self.description[self.selector.processor()]
    }

    /// Those of the passes, unless the table names one that does not exist.
    pub fn settings(&self) -> Result<&Settings, Error> {
        self.settings.as_ref().map_err(Error::clone)
    }

    /// The bits of an address, where the processor fixes them.
    pub fn pointer_width(&self) -> Option<u32> {
        (self.description.machine).pointer_width(self.selector.processor())
    }

    /// Whether functions can call each other, and those of other modules.
    pub fn has_calls(&self) -> bool {
        self.description
            .machine
            .has_calls(self.selector.processor())
    }

    /// Runs the passes, the calling convention and the rules, and verifies the result.
    ///
    /// `module` must pass [`verify_module`](dagsel_runtime::ir::verify_module), as all do that a
    /// reader returns.
    pub fn compile(
        &self,
        module: &Module,
        function: &Function,
        scratch: &mut Scratch,
    ) -> Result<Compiled, Error> {
        let (selector, settings) = (&self.selector, self.settings()?);
        let pipeline::Selection {
            function,
            code,
            layout,
        } = pipeline::run(module, function, selector, settings, None, scratch)?;
        let compiled = Compiled {
            function,
            code,
            layout,
        };
        for it in self.selected(&compiled).with_subroutines() {
            let target = (&*self.description, &*self.checklists);
            verify_with(target, it.processor, it.function, it.code)?;
        }
        Ok(compiled)
    }

    /// The view of a compiled function that the simulator takes.
    pub fn selected<'a>(&'a self, compiled: &'a Compiled) -> Selected<'a> {
        Selected {
            description: &self.description,
            processor: self.selector.processor(),
            function: &compiled.function,
            code: &compiled.code,
            layout: &compiled.layout,
        }
    }

    /// For each function of a module, whether it is selected on its own. On a target that launches
    /// kernels and has no calls, a plain function beside a kernel or a shader is only inlined. With
    /// calls and the pass `inline`, so is an internal function, unless some call of it must stay.
    pub fn entry_points(&self, module: &Module) -> impl Iterator<Item = bool> {
        let (machine, processor) = (&self.description.machine, self.selector.processor());
        let only_launches = machine.has_kernels(processor) && !machine.has_calls(processor);
        let is_launched = |function: &Function| function.signature.kind != FunctionKind::Plain;
        let takes_all = !only_launches || !module.functions.iter().any(is_launched);
        let is_inlined = match self.inlining_among_calls() {
            Some(settings) => dagsel_passes::only_inlined(module, settings),
            None => vec![!takes_all; module.functions.len()],
        };
        (module.functions.iter().zip(is_inlined))
            .map(move |(it, is_inlined)| !is_inlined || is_launched(it))
    }

    /// For each function of a module, whether it has one of these names or is a callee of such a
    /// function that the pass `inline` [keeps](dagsel_passes::with_kept).
    pub fn needed_for(&self, module: &Module, names: &[String]) -> Vec<bool> {
        let is_named = |it: &Function| names.contains(&it.signature.name);
        match self.inlining_among_calls() {
            Some(settings) => {
                let roots = module.functions.iter().filter(|it| is_named(it));
                dagsel_passes::with_kept(module, roots.collect(), settings)
            }
            None => module.functions.iter().map(is_named).collect(),
        }
    }

    fn inlining_among_calls(&self) -> Option<&Settings> {
        (self.settings.as_ref().ok()).filter(|it| self.has_calls() && it.has(Pass::Inline))
    }

    /// The graph that the rules would be given.
    pub fn prepare(&self, module: &Module, function: &Function) -> Result<Function, Error> {
        pipeline::prepare(module, function, self.settings()?, None)
    }

    /// The graph that selection would be given.
    pub fn legalize(
        &self,
        module: &Module,
        function: &Function,
        scratch: &mut Scratch,
    ) -> Result<Function, Error> {
        let settings = self.settings()?;
        let (function, mut layout) = pipeline::lower(module, function, settings, None)?;
        pipeline::legalize(
            module,
            function,
            &mut layout,
            (&self.selector, settings),
            scratch,
            |_| (),
        )
    }
}
