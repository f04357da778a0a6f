//! The order of the passes.

use std::borrow::Cow;

use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::graph::Analysed;
use dagsel_runtime::ir::{Function, FunctionKind, Module, OpClass, Space, Type, verify};
use dagsel_runtime::machine::MachineFunction;
use dagsel_runtime::select::{Scratch, Selector};

use crate::control::{bind, flatten, inline, rejoin, structure, switch};
use crate::memory::{atomics, bulk, fences, generic, realign, slots, split};
use crate::rebuild::{drop_needless_phis, tidy};
use crate::types::{arguments, halve, phis, promote, results, scalarize, wide};
use crate::{Error, Pass, Settings, groups, lanes};

/// A target's calling convention: it lowers arguments, globals and frames. It is given values
/// and accesses of any type, and may make more.
pub type Abi<'a> = &'a dyn Fn(&Module, &Function) -> Result<Function, Error>;

/// Each round undoes one level of nested joins, and of slots that point to slots. The bound keeps
/// the whole linear.
const SIMPLIFYING_ROUNDS: usize = 8;

/// A function after the passes and the rules.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The graph that `code` was selected from.
    pub function: Function,
    pub code: MachineFunction,
}

/// Takes a function through the passes, rewriting and selection.
#[inline(never)]
pub fn run(
    module: &Module,
    function: &Function,
    selector: &Selector,
    settings: &Settings,
    abi: Option<Abi>,
    scratch: &mut Scratch,
) -> Result<Selection, Error> {
    let function = prepare(module, function, settings, abi)?;
    let facts = Analysis::default();
    let function = rewrite(function, selector, settings, &facts, scratch)?;
    let facts = facts_for_selection(&function, settings, facts);
    let graph = Analysed {
        function: &function,
        facts: &facts,
    };
    match selector.select_function(&graph, scratch) {
        Ok(code) => {
            let code = lanes::after_selection(&function, code, selector, settings, scratch)?;
            Ok(Selection { function, code })
        }
        Err(failure) => {
            let (node, processor) = (failure.culprit(&graph), selector.processor());
            Err(Error::unselectable(
                module,
                &function,
                node,
                &settings.description,
                processor,
            ))
        }
    }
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

/// Runs the passes that `settings` turn on, and `abi`: all that comes before the rules.
/// `module` must be well-formed. The result may have dead nodes.
pub fn prepare(
    module: &Module,
    function: &Function,
    settings: &Settings,
    abi: Option<Abi>,
) -> Result<Function, Error> {
    let mut work = Work {
        function: Cow::Borrowed(function),
        settings,
    };
    if settings.has(Pass::Inline) {
        work.replace(inline::run(module, function, settings)?);
    }
    work.replace(bind::run(module, &work.function, &settings.description)?);
    if !settings.has(Pass::ShortGroups) {
        work.replace(groups::make_uniform(&work.function));
    }
    work.lower_control();
    work.lower_accesses(module);
    work.run(Pass::LowerSwitch, switch::run);
    work.structurize()?;
    // A convention lays out a kernel's arguments as the source has them.
    if abi.is_none() || function.signature.kind != FunctionKind::Kernel {
        work.run(Pass::SplitArguments, |old| arguments::run(old, settings));
    }
    work.replace(results::extend(&work.function, settings));
    work.run(Pass::SplitResults, |old| results::run(old, settings));
    if let Some(abi) = abi {
        // The convention may move constants to a space whose loads cannot share their pieces.
        if reads_constants(&work.function) {
            work.lower_types();
        }
        work.tidy_blocks();
        work.replace(Some(abi(module, &work.function)?));
    }
    work.lower_types();
    work.tidy_blocks();
    Ok(work.function.into_owned())
}

fn reads_constants(function: &Function) -> bool {
    let mut nodes = function.node_list().iter();
    nodes.any(|node| node.op.class() == OpClass::Load && node.access().space == Space::CONSTANT)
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
        let dispatches = self.settings.has(Pass::DispatchGeneric);
        self.run(Pass::InferSpaces, |old| {
            generic::run(module, old, dispatches)
        });
        self.run(Pass::InsertFences, fences::run);
        self.run(Pass::ExpandAtomics, atomics::run);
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
        if self.function.block_count() > 1 {
            self.replace(Some(tidy(&self.function)));
        }
    }

    fn lower_types(&mut self) {
        let settings = self.settings;
        self.run(Pass::Scalarize, scalarize::run);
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
