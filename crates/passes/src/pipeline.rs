//! The order of the passes.

use std::borrow::Cow;

use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::graph::Analysed;
use dagsel_runtime::ir::{Function, FunctionKind, Module, Type, verify};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::MachineFunction;
use dagsel_runtime::select::{Scratch, Selector};

use crate::control::{bind, flatten, inline, rejoin, search, selects, structure, switch};
#[doc(hidden)]
pub use crate::convention::entry_layout;
use crate::memory::{alignment, atomics, bulk, constants, fences, generic, realign, slots, split};
use crate::rebuild::{drop_needless_phis, has_needless_blocks, tidy};
use crate::types::{arguments, halve, phis, promote, results, scalarize, wide};
use crate::{Error, Pass, Settings, convention, groups, lanes, unsupported};

/// A host's own calling convention, in place of the pattern file's: it lowers arguments, globals and frames. It is given values
/// and accesses of any type, and may make more.
pub type Abi<'a> = &'a dyn Fn(&Module, &Function) -> Result<Function, Error>;

/// Each round undoes one level of nested joins, and of slots that point to slots. The bound keeps
/// the whole linear.
const SIMPLIFYING_ROUNDS: usize = 8;

/// A rule may give a library call, whose arguments need rules again.
const LIBRARY_ROUNDS: usize = 4;

/// A function after the passes and the rules.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The graph that `code` was selected from.
    pub function: Function,
    pub code: MachineFunction,
    pub layout: Layout,
}

/// Takes a function through the passes, rewriting and selection.
#[inline(never)]
pub fn run(
    module: &Module,
    input: &Function,
    selector: &Selector,
    settings: &Settings,
    abi: Option<Abi>,
    scratch: &mut Scratch,
) -> Result<Selection, Error> {
    let (description, processor) = (&settings.description, selector.processor());
    if settings.processor != processor {
        let settings = Settings::for_processor(description.clone(), processor)?;
        return run(module, input, selector, &settings, abi, scratch);
    }
    let (function, mut layout) = lower(module, input, settings, abi)?;
    let (mut function, mut facts) = legalize(
        module,
        function,
        &mut layout,
        (selector, settings),
        scratch,
        |_| (),
    )?;
    let code = loop {
        facts = facts_for_selection(&function, settings, facts);
        let graph = Analysed {
            function: &function,
            facts: &facts,
        };
        let code = selector.select_values(&graph, scratch).map_err(|failure| {
            let mut lines = Vec::from_iter(failure.nodes.iter().map(|it| function[*it].line));
            lines.sort_unstable();
            let prepared = prepare(module, input, settings, abi).ok();
            let explained = prepared.and_then(|it| unsupported::explain(&it, &lines, settings));
            let culprit = failure.culprit(&graph);
            explained.unwrap_or_else(|| {
                Error::unselectable(module, &function, culprit, description, processor)
            })
        })?;
        // Each round leaves fewer selects.
        match expand_selects(&function, &code, settings)? {
            Some(branched) => (function, facts) = (branched, Analysis::default()),
            None => break selector.constrain(description, &graph, code, scratch),
        }
    };
    let code = code.map_err(|it| Error::at(&function, it.node, it.message))?;
    let code = lanes::after_selection(&function, code, selector, settings, scratch)?;
    Ok(Selection {
        function,
        code,
        layout,
    })
}

/// Gives nothing if no instruction of `code` has `ExpandsToBranch`. Else the result needs selecting
/// again.
#[doc(hidden)]
pub fn expand_selects(
    function: &Function,
    code: &MachineFunction,
    settings: &Settings,
) -> Result<Option<Function>, Error> {
    let branched = selects::run(function, code, &settings.description)?;
    (branched.map(|it| lanes::before_rules(it, settings.processor, settings))).transpose()
}

/// Applies the `Combine` and `Expand` rules, and lowers the library calls that they make. Also
/// gives the analysis that the rules have read. `observe` is called after each round of rules.
#[doc(hidden)]
pub fn legalize(
    module: &Module,
    mut function: Function,
    layout: &mut Layout,
    (selector, settings): (&Selector, &Settings),
    scratch: &mut Scratch,
    mut observe: impl FnMut(&Scratch),
) -> Result<(Function, Analysis), Error> {
    for _ in 0..LIBRARY_ROUNDS {
        let facts = Analysis::default();
        function = rewrite(function, selector, settings, &facts, scratch)?;
        observe(scratch);
        match lower_library_calls(module, &function, settings, layout)? {
            Some(lowered) => function = lowered,
            None => return Ok((function, facts)),
        }
    }
    Err(Error::in_function(
        &function,
        "passing the arguments of a library call needs another one, without end",
    ))
}

/// Gives nothing if `function` has no library call. Else the result needs the rules again.
fn lower_library_calls(
    module: &Module,
    function: &Function,
    settings: &Settings,
    layout: &mut Layout,
) -> Result<Option<Function>, Error> {
    Ok(
        convention::library_calls(module, function, settings, layout)?.map(|lowered| {
            let mut work = Work {
                function: Cow::Owned(lowered),
                settings,
            };
            work.lower_types();
            work.function.into_owned()
        }),
    )
}

/// The analysis that `Pat` rules read. `so_far` is empty, or from rewriting `function`.
#[doc(hidden)]
pub fn facts_for_selection(function: &Function, settings: &Settings, so_far: Analysis) -> Analysis {
    match settings.has(Pass::LockStep) {
        true => Analysis::in_lock_step(function),
        false => so_far,
    }
}

/// Fixes what depends on the processor's lanes, and applies the `Combine` and `Expand` rules.
pub fn rewrite(
    function: Function,
    selector: &Selector,
    settings: &Settings,
    facts: &Analysis,
    scratch: &mut Scratch,
) -> Result<Function, Error> {
    let function = lanes::before_rules(function, selector.processor(), settings)?;
    let signature = function.signature.clone();
    let rewritten = selector.rewrite(function, facts, scratch);
    rewritten
        .map_err(|error| Error::in_rewriting(signature.name.clone(), error, &settings.description))
}

/// Runs the passes that `settings` turn on, and the calling convention: all that comes before the
/// rules. `module` must be well-formed. The result may have dead nodes.
pub fn prepare(
    module: &Module,
    function: &Function,
    settings: &Settings,
    abi: Option<Abi>,
) -> Result<Function, Error> {
    Ok(lower(module, function, settings, abi)?.0)
}

/// Like [`prepare`], and also says where the pattern file's convention has put everything.
pub fn lower(
    module: &Module,
    function: &Function,
    settings: &Settings,
    abi: Option<Abi>,
) -> Result<(Function, Layout), Error> {
    let machine = &settings.description.machine;
    let mut work = Work {
        function: Cow::Borrowed(function),
        settings,
    };
    if settings.has(Pass::Inline) {
        work.replace(inline::run(module, function, settings)?);
    }
    work.replace(bind::run(module, &work.function, settings)?);
    if !settings.has(Pass::ShortGroups) {
        work.replace(groups::make_uniform(&work.function));
    }
    work.run(Pass::InferAlignment, |old| alignment::run(module, old));
    work.lower_control();
    work.lower_accesses(module);
    match machine
        .switches
        .iter()
        .rfind(|it| it.processors.has(settings.processor))
    {
        Some(lowering) if !settings.has(Pass::Structurize) && !settings.has(Pass::LockStep) => work
            .run(Pass::LowerSwitch, |old| {
                search::run(old, lowering, settings)
            }),
        _ => work.run(Pass::LowerSwitch, switch::run),
    };
    work.structurize()?;

    // A convention takes arguments and results as the source has them.
    let convention = settings.convention(function).filter(|_| abi.is_none());
    if convention.is_none() && (abi.is_none() || function.signature.kind != FunctionKind::Kernel) {
        work.run(Pass::SplitArguments, |old| arguments::run(old, settings));
    }
    if convention.is_none_or(|it| it.results.is_empty()) {
        work.replace(results::extend(&work.function, settings));
        work.run(Pass::SplitResults, |old| results::run(old, settings));
    }
    let moves_constants = abi.is_some() || settings.has(Pass::TraceConstants);
    if moves_constants
        && work
            .function
            .node_list()
            .iter()
            .any(constants::is_constant_load)
    {
        // Their pieces can be shared only while the loads are pure.
        work.lower_types();
        if settings.has(Pass::TraceConstants) {
            work.replace(Some(constants::run(module, &work.function)?));
        }
    }
    let mut layout = Layout::default();
    if abi.is_some()
        || !machine.conventions.is_empty()
        || !machine.memories.is_empty()
        || !machine.samplers.is_empty()
    {
        work.tidy_blocks();
        let lowered;
        (lowered, layout) = match abi {
            Some(abi) => (abi(module, &work.function)?, layout),
            None => convention::run(module, &work.function, settings)?,
        };
        work.replace(Some(lowered));
    }
    work.lower_types();
    work.tidy_blocks();
    Ok((work.function.into_owned(), layout))
}

/// A function on its way through the passes.
struct Work<'a> {
    function: Cow<'a, Function>,
    settings: &'a Settings,
}

impl Work<'_> {
    fn lower_control(&mut self) {
        let settings = self.settings;
        self.run(Pass::ExpandBulk, |old| bulk::run(old, settings));
        let limit = settings.speculation_limit;
        for _ in 0..SIMPLIFYING_ROUNDS {
            let changes = [
                self.run(Pass::Simplify, slots::run),
                self.run(Pass::Simplify, drop_needless_phis),
                self.run(Pass::Simplify, rejoin::run),
                self.run(Pass::Simplify, |old| flatten::run(old, limit)),
            ];
            if !changes.contains(&true) {
                break;
            }
        }
    }

    fn lower_accesses(&mut self, module: &Module) {
        let settings = self.settings;
        self.run(Pass::InferSpaces, |old| generic::run(module, old, settings));
        self.run(Pass::InsertFences, |old| fences::run(old, settings));
        self.run(Pass::ExpandAtomics, |old| atomics::run(old, settings));
    }

    fn structurize(&mut self) -> Result<(), Error> {
        if !self.settings.has(Pass::Structurize) || self.function.block_count() == 1 {
            return Ok(());
        }
        // A branch that is never taken needs no guard.
        self.tidy_blocks();
        if self.replace(structure::run(&self.function)?) {
            for _ in 0..SIMPLIFYING_ROUNDS {
                self.replace(drop_needless_phis(&self.function));
            }
        }
        Ok(())
    }

    /// Joins and drops blocks. Dead nodes alone are not worth a copy, since every walk skips them.
    fn tidy_blocks(&mut self) {
        // What a pass has made has its blocks in order, and none that is never reached.
        let is_tidy = matches!(&self.function, Cow::Owned(it) if !has_needless_blocks(it));
        if self.function.block_count() > 1 && !is_tidy {
            self.replace(Some(tidy(&self.function)));
        }
    }

    fn lower_types(&mut self) {
        let settings = self.settings;
        self.run(Pass::Scalarize, |old| scalarize::run(old, settings));
        self.run(Pass::RealignLoads, |old| realign::run(old, settings));
        self.run(Pass::SplitAccesses, |old| split::run(old, settings));
        self.run(Pass::PromoteWidths, promote::run);
        if !settings.is_legal(Type::I128) {
            self.run(Pass::PromoteWidths, wide::run);
            self.run(Pass::PromoteWidths, halve::run);
        }
        self.run(Pass::SplitPhis, |old| phis::run(old, settings));
    }

    /// Runs `step` if `pass` is on, and says whether it found anything to do.
    fn run(&mut self, pass: Pass, step: impl FnOnce(&Function) -> Option<Function>) -> bool {
        self.settings.has(pass) && self.replace(step(&self.function))
    }

    fn replace(&mut self, new: Option<Function>) -> bool {
        let Some(new) = new else { return false };
        debug_assert_eq!(verify(&new), Ok(()), "a pass made an ill-formed function");
        self.function = Cow::Owned(new);
        true
    }
}
