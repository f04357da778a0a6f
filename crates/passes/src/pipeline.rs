//! The order of the passes.

use std::borrow::Cow;
use std::cell::OnceCell;

use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::ir::{Function, Module, Op, Space, Type, verify};
use dagsel_runtime::layout::Layout;
pub use dagsel_runtime::layout::Selection;
use dagsel_runtime::machine::MachineFunction;
use dagsel_runtime::select::{Scratch, Selector};

use crate::census::Census;
use crate::control::keep::Kept;
use crate::control::{bind, flatten, inline, rejoin, search, selects, structure, switch};
#[doc(hidden)]
pub use crate::convention::entry_layout;
use crate::mask_ops::MaskOps;
use crate::memory::{
    alignment, atomics, bulk, constants, fences, forward, generic, merge, slots, split,
};
use crate::rebuild::{drop_needless_phis, has_needless_blocks, tidy};
use crate::types::{arguments, halve, lower, phis, promote, results, wide};
use crate::{
    Error, Pass, Settings, assembly, convention, groups, lanes, masks, subroutines, unsupported,
};

/// A host's own calling convention, in place of the pattern file's: it lowers arguments, globals and frames. It is given values
/// and accesses of any type, and may make more.
pub type Abi<'a> = &'a dyn Fn(&Module, &Function) -> Result<Function, Error>;

/// Each round undoes one level of nested joins, and of slots that point to slots. The bound keeps
/// the whole linear.
const SIMPLIFYING_ROUNDS: usize = 8;

/// A rule may give a library call, whose arguments need rules again.
const LIBRARY_ROUNDS: usize = 4;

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
    if settings.processor != selector.processor() {
        let settings = Settings::for_processor(settings.description.clone(), selector.processor())?;
        return run(module, input, selector, &settings, abi, scratch);
    }
    let kept = kept_by(module, input, settings, abi);
    let mut all = subroutines::select_all((input, &kept), settings, |function, taken| {
        let unit = Unit {
            module,
            function,
            kept: &kept,
            taken,
        };
        select(unit, (selector, settings), abi, scratch)
    })?;
    lanes::after_selection(&mut all, selector, settings, scratch)?;
    Ok(subroutines::join(all))
}

/// A function, and what it must know of the root that it is compiled for.
#[derive(Clone, Copy)]
struct Unit<'a> {
    module: &'a Module,
    function: &'a Function,
    kept: &'a Kept<'a>,
    /// The bytes of the frame that its callers use, if it is a subroutine.
    taken: u32,
}

/// A host's own convention knows nothing of subroutines.
fn kept_by<'a>(
    module: &'a Module,
    root: &'a Function,
    settings: &'a Settings,
    abi: Option<Abi>,
) -> Kept<'a> {
    match abi.is_some() && settings.has_subroutines() {
        true => Kept::default(),
        false => Kept::by(module, root, settings),
    }
}

fn select(
    unit: Unit,
    (selector, settings): (&Selector, &Settings),
    abi: Option<Abi>,
    scratch: &mut Scratch,
) -> Result<Selection, Error> {
    let (module, description, processor) = (unit.module, &settings.description, settings.processor);
    let (function, mut layout) = lower_unit(unit, settings, abi)?;
    let mut function = legalize(
        module,
        function,
        &mut layout,
        (selector, settings),
        scratch,
        |_| (),
    )?;
    let code = loop {
        let facts = facts_for_selection(&function, settings);
        let graph = Analysed {
            function: &function,
            facts: &facts,
        };
        let code = selector.select_values(&graph, scratch).map_err(|failure| {
            let mut lines = Vec::from_iter(failure.nodes.iter().map(|it| function[*it].line));
            lines.sort_unstable();
            let prepared = lower_unit(unit, settings, abi).ok();
            let explained = prepared.and_then(|it| unsupported::explain(&it.0, &lines, settings));
            let culprit = failure.culprit(&graph);
            explained.unwrap_or_else(|| {
                Error::unselectable(module, &function, culprit, description, processor)
            })
        })?;
        // Each round leaves fewer selects.
        match expand_selects(&function, &code, settings)? {
            Some(branched) => function = branched,
            None => break selector.constrain(description, &graph, code, scratch),
        }
    };
    let code = code.map_err(|it| Error::at(&function, it.node, it.message))?;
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

/// Applies the `Combine` and `Expand` rules, and lowers the library calls that they make. `observe`
/// is called after each round of rules.
#[doc(hidden)]
pub fn legalize(
    module: &Module,
    mut function: Function,
    layout: &mut Layout,
    (selector, settings): (&Selector, &Settings),
    scratch: &mut Scratch,
    mut observe: impl FnMut(&Scratch),
) -> Result<Function, Error> {
    for _ in 0..LIBRARY_ROUNDS {
        function = rewrite(function, selector, settings, scratch)?;
        observe(scratch);
        match lower_library_calls(module, &function, settings, layout)? {
            Some(lowered) => function = lowered,
            None if let Some(ops) = settings.mask_ops => {
                return mask_branches(function, ops, (selector, settings), scratch, observe);
            }
            None => return Ok(function),
        }
    }
    Err(Error::in_function(
        &function,
        "passing the arguments of a library call needs another one, without end",
    ))
}

/// Only the rules settle which branches are divergent. The blocks that structuring adds need the
/// rules again.
fn mask_branches(
    mut function: Function,
    ops: MaskOps,
    (selector, settings): (&Selector, &Settings),
    scratch: &mut Scratch,
    mut observe: impl FnMut(&Scratch),
) -> Result<Function, Error> {
    if !masks::has_divergent_branch(&function, settings) {
        return Ok(function);
    }
    if let Some(structured) = masks::structurize(&function, ops)? {
        let mut work = Work::new(Cow::Owned(structured), settings);
        work.drop_needless_phis();
        work.lower_types(true);
        function = rewrite(work.function.into_owned(), selector, settings, scratch)?;
        observe(scratch);
    }
    Ok(masks::run(&function, ops, settings))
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
            let mut work = Work::new(Cow::Owned(lowered), settings);
            work.lower_types(true);
            work.function.into_owned()
        }),
    )
}

/// The analysis that `Pat` rules read.
#[doc(hidden)]
pub fn facts_for_selection(function: &Function, settings: &Settings) -> Analysis {
    if settings.has(Pass::MaskBranches) {
        Analysis::with_uniform(masks::in_uniform_banks(function, settings))
    } else if settings.has(Pass::LockStep) {
        Analysis::in_lock_step(function)
    } else {
        Analysis::default()
    }
}

/// Fixes what depends on the processor's lanes, and applies the `Combine` and `Expand` rules.
fn rewrite(
    function: Function,
    selector: &Selector,
    settings: &Settings,
    scratch: &mut Scratch,
) -> Result<Function, Error> {
    let function = lanes::before_rules(function, selector.processor(), settings)?;
    let rewritten = selector.rewrite(&function, scratch);
    rewritten.map_err(|error| Error::in_rewriting(&function, error, &settings.description))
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
    let unit = Unit {
        module,
        function,
        kept: &kept_by(module, function, settings, abi),
        taken: 0,
    };
    lower_unit(unit, settings, abi)
}

fn lower_unit(
    unit: Unit,
    settings: &Settings,
    abi: Option<Abi>,
) -> Result<(Function, Layout), Error> {
    let (module, function, machine) = (unit.module, unit.function, &settings.description.machine);
    let mut work = Work::new(Cow::Borrowed(function), settings);
    let has_inlined = settings.has(Pass::Inline)
        && work.census().has(&[Op::CALL])
        && work.replace(inline::run(module, (function, unit.kept), settings)?);
    if work.census().has(&[Op::CALL]) {
        work.replace(bind::run(module, &work.function, settings)?);
    }
    let is_non_uniform = function.signature.is_non_uniform;
    if !settings.has(Pass::ShortGroups)
        && (is_non_uniform || work.census().has(&[Op::ENQUEUED_LOCAL_SIZE]))
    {
        work.replace(groups::make_uniform(&work.function));
    }
    if settings.has(Pass::InferAlignment) {
        work.replace(alignment::run(module, &work.function));
    }
    work.lower_control();
    // The front end has done this within each function.
    if has_inlined && settings.has(Pass::Simplify) && work.census().has(&[Op::LOAD]) {
        let has_generic = work.census().accesses(Space::GENERIC);
        work.replace(forward::run(&work.function, has_generic));
    }
    work.lower_accesses(module);
    // Up to here, inline assembly is a call, which may give a pointer into any space.
    let mut statements = Vec::new();
    if work.census().has(&[Op::CALL]) {
        let lowered = assembly::run(module, &work.function, settings, &mut statements)?;
        work.replace(lowered);
    }
    let search = (machine
        .switches
        .iter()
        .rfind(|it| it.processors.has(settings.processor)))
    .filter(|_| {
        ![Pass::Structurize, Pass::LockStep, Pass::MaskBranches]
            .into_iter()
            .any(|it| settings.has(it))
    });
    work.run(
        Pass::LowerSwitch,
        |it| it.has(&[Op::SWITCH]),
        |old| match search {
            Some(lowering) => search::run(old, lowering, settings),
            None => switch::run(old),
        },
    );
    work.structurize()?;

    // A convention takes arguments and results as the source has them.
    let convention = settings.convention(function).filter(|_| abi.is_none());
    let is_left_to_abi = abi.is_some() && function.signature.is_kernel();
    if settings.has(Pass::SplitArguments) && convention.is_none() && !is_left_to_abi {
        work.replace(arguments::run(&work.function, settings));
    }
    if convention.is_none_or(|it| it.results.is_empty()) {
        work.replace(results::extend(&work.function, settings));
        if settings.has(Pass::SplitResults) {
            work.replace(results::run(&work.function, settings));
        }
    }
    if (abi.is_some() || settings.has(Pass::TraceConstants))
        && work.census().accesses(Space::CONSTANT)
    {
        // Their pieces can be shared only while the loads are pure.
        work.lower_types(true);
        if settings.has(Pass::TraceConstants) {
            work.replace(constants::run(module, &work.function)?);
        }
    }
    let mut layout = Layout::default();
    let has_convention = !machine.conventions.is_empty()
        || !machine.subroutines.is_empty()
        || !machine.memories.is_empty()
        || !machine.samplers.is_empty();
    if abi.is_some() || has_convention {
        work.tidy_blocks();
        let lowered;
        (lowered, layout) = match abi {
            Some(abi) => (abi(module, &work.function)?, layout),
            None => convention::run(module, (&work.function, unit.taken), settings)?,
        };
        work.replace(lowered);
    }
    // A convention has cut all accesses but its own to the stack.
    match abi.is_some() || !has_convention {
        true => work.lower_types(true),
        false if layout.calls.is_empty() && layout.incoming.is_none() => work.lower_widths(),
        false => work.lower_types(false),
    }
    work.tidy_blocks();
    work.run(
        Pass::MergeLoads,
        |it| it.has(&[Op::LOAD]),
        |old| merge::run(old, settings),
    );
    layout.assembly = statements;
    Ok((work.function.into_owned(), layout))
}

/// A function on its way through the passes.
struct Work<'a> {
    function: Cow<'a, Function>,
    census: OnceCell<Census>,
    settings: &'a Settings,
}

impl<'a> Work<'a> {
    fn new(function: Cow<'a, Function>, settings: &'a Settings) -> Self {
        let census = OnceCell::new();
        Work {
            function,
            census,
            settings,
        }
    }

    fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::of(&self.function))
    }

    fn lower_control(&mut self) {
        let settings = self.settings;
        let has_bulk = |it: &Census| it.has(&[Op::MEMCPY, Op::MEMMOVE, Op::MEMSET]);
        self.run(Pass::ExpandBulk, has_bulk, |old| bulk::run(old, settings));
        let limit = settings.speculation_limit;
        let branches = |it: &Census| it.has(&[Op::BRCOND, Op::SWITCH]);
        for _ in 0..SIMPLIFYING_ROUNDS {
            let changes = [
                self.run(
                    Pass::Simplify,
                    |it| it.has(&[Op::FRAME_ADDRESS]),
                    slots::run,
                ),
                self.run(Pass::Simplify, |it| it.has(&[Op::PHI]), drop_needless_phis),
                self.run(Pass::Simplify, branches, rejoin::run),
                self.run(Pass::Simplify, branches, |old| flatten::run(old, limit)),
            ];
            if !changes.contains(&true) {
                break;
            }
        }
    }

    fn lower_accesses(&mut self, module: &Module) {
        let (settings, has_atomics) = (self.settings, |it: &Census| it.has_atomics);
        self.run(
            Pass::InferSpaces,
            |it| it.accesses(Space::GENERIC),
            |old| generic::run(module, old, settings),
        );
        self.run(Pass::InsertFences, has_atomics, |old| {
            fences::run(old, settings)
        });
        self.run(Pass::ExpandAtomics, has_atomics, |old| {
            atomics::run(old, settings)
        });
    }

    fn structurize(&mut self) -> Result<(), Error> {
        if !self.settings.has(Pass::Structurize) || self.function.block_count() == 1 {
            return Ok(());
        }
        // A branch that is never taken needs no guard.
        self.tidy_blocks();
        if !self.census().has(&[Op::SWITCH])
            && self.replace(structure::run(&self.function, Default::default())?)
        {
            self.drop_needless_phis();
        }
        Ok(())
    }

    fn drop_needless_phis(&mut self) {
        for _ in 0..SIMPLIFYING_ROUNDS {
            self.replace(drop_needless_phis(&self.function));
        }
    }

    /// Joins and drops blocks. Dead nodes alone are not worth a copy, since every walk skips them.
    fn tidy_blocks(&mut self) {
        if self.function.block_count() > 1 && has_needless_blocks(&self.function) {
            self.replace(tidy(&self.function));
        }
    }

    /// Unless it `has_vector_work`, a walk has already lowered the function's vectors.
    fn lower_types(&mut self, has_vector_work: bool) {
        let settings = self.settings;
        if (has_vector_work && settings.has(Pass::Scalarize) && self.census().has_vectors)
            || split::is_needed(&self.function, settings)
        {
            self.replace(lower::run(&self.function, settings));
        }
        self.lower_widths();
    }

    fn lower_widths(&mut self) {
        let settings = self.settings;
        self.run(Pass::PromoteWidths, |it| it.has_odd_widths, promote::run);
        if !settings.is_legal(Type::I128) {
            self.run(Pass::PromoteWidths, |it| it.has_i128, wide::run);
            self.run(Pass::PromoteWidths, |it| it.has_i128, halve::run);
        }
        if settings.has(Pass::SplitPhis) {
            self.replace(phis::run(&self.function, settings));
        }
    }

    /// Runs `step` if `pass` is on and the function may need it, and says whether it did anything.
    fn run<T: Into<Option<Function>>>(
        &mut self,
        pass: Pass,
        is_needed: impl FnOnce(&Census) -> bool,
        step: impl FnOnce(&Function) -> T,
    ) -> bool {
        self.settings.has(pass) && is_needed(self.census()) && self.replace(step(&self.function))
    }

    fn replace(&mut self, new: impl Into<Option<Function>>) -> bool {
        let Some(new) = new.into() else { return false };
        debug_assert_eq!(verify(&new), Ok(()), "a pass made an ill-formed function");
        *self = Work::new(Cow::Owned(new), self.settings);
        true
    }
}
