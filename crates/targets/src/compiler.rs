//! A table with its target's conventions: all that turns a function into checked code.

use std::cell::Cell;
use std::sync::Arc;

use dagsel_passes::{Error, Settings, pipeline};
use dagsel_runtime::description::{Description, Processor};
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::MachineFunction;
use dagsel_runtime::select::{Cover, Scratch, Selector};
use dagsel_runtime::table::{Table, TableError};

use crate::verify::{Checklists, verify_with};
use crate::{Selected, Target, intel, r600};

/// `cargo xtask gen` writes these.
const SHIPPED: [&[u8]; 2] = [
    include_bytes!("../tables/r600.bin"),
    include_bytes!("../tables/intel.bin"),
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
    pub target: Target,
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
        let description = Arc::new(table.description()?);
        Ok(Compiler {
            selector: Selector::new(table, processor)?,
            target: Target::of(&description),
            settings: Settings::new(description.clone()),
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

    pub fn processor(&self) -> &Processor {
        &self.description[self.selector.processor()]
    }

    /// Those of the passes, unless the table names one that does not exist.
    pub fn settings(&self) -> Result<&Settings, Error> {
        self.settings.as_ref().map_err(Error::clone)
    }

    /// The bits of an address, where the processor fixes them.
    pub fn pointer_width(&self) -> Option<u32> {
        match self.target {
            Target::Default => None,
            Target::R600 => Some(32),
            Target::Intel => intel::pointer_width(self.processor()),
        }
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
        let (selection, layout) =
            self.with_abi(|abi| pipeline::run(module, function, selector, settings, abi, scratch))?;
        let pipeline::Selection { function, code } = selection;
        verify_with(
            (&self.description, &self.checklists),
            self.selector.processor(),
            &function,
            &code,
        )?;
        Ok(Compiled {
            function,
            code,
            layout,
        })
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

    /// The graph that the rules would be given.
    pub fn prepare(&self, module: &Module, function: &Function) -> Result<Function, Error> {
        let prepare =
            |abi: Option<pipeline::Abi>| pipeline::prepare(module, function, self.settings()?, abi);
        Ok(self.with_abi(prepare)?.0)
    }

    /// The graph that selection would be given.
    pub fn legalize(
        &self,
        module: &Module,
        function: &Function,
        scratch: &mut Scratch,
    ) -> Result<Function, Error> {
        let function = self.prepare(module, function)?;
        pipeline::rewrite(
            function,
            &self.selector,
            self.settings()?,
            &Default::default(),
            scratch,
        )
    }

    fn with_abi<T>(
        &self,
        run: impl FnOnce(Option<pipeline::Abi>) -> Result<T, Error>,
    ) -> Result<(T, Layout), Error> {
        let layout = Cell::default();
        let lower = |module: &Module, function: &Function| {
            let lowered = match self.target {
                Target::Default => return Ok(function.clone()),
                Target::R600 => r600::lower(module, function, self.processor())?,
                Target::Intel => {
                    intel::lower(module, function, &self.description, self.processor())?
                }
            };
            layout.set(lowered.layout);
            Ok(lowered.function)
        };
        let result = run((self.target != Target::Default).then_some(&lower))?;
        Ok((result, layout.take()))
    }
}
