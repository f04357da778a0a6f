//! The passes for targets on which the work-items of a sub-group are the lanes of one thread.
//!
//! `lock-step` prepares the graph before selection, and marks the uniform registers after it. The
//! other passes work on selected code: `fit-registers` reschedules it, and `remove-phis` and
//! `number-blocks` take it out of SSA form.

mod code;
mod fit;
mod loops;
mod numbers;
mod order;
mod phis;
mod pressure;
mod schedule;
mod uniform;

use dagsel_runtime::description::{Processor, ProcessorId};
use dagsel_runtime::ir::{Effects, Function, Op, OpClass, Signature, verify};
use dagsel_runtime::layout::Selection;
use dagsel_runtime::machine::VirtualRegister;
use dagsel_runtime::select::{Scratch, Selector};

use self::code::Code;
pub use self::uniform::role_in;
use crate::rebuild::{Rebuild, any_node};
use crate::{Error, Pass, Settings};

/// Fixes the SIMD width if the function can observe it, and lays out the blocks so that diverged
/// lanes reconverge.
pub fn before_rules(
    mut function: Function,
    processor: ProcessorId,
    settings: &Settings,
) -> Result<Function, Error> {
    if !settings.has(Pass::LockStep) {
        let later = [Pass::FitRegisters, Pass::RemovePhis, Pass::NumberBlocks];
        if later.into_iter().any(|pass| settings.has(pass)) {
            let message =
                "the passes `fit-registers`, `remove-phis` and `number-blocks` need `lock-step`";
            return Err(Error::in_patterns(message.into()));
        }
    }
    let (description, is_in_lock_step) = (&settings.description, settings.has(Pass::LockStep));
    let has_one_width = description[processor].simd_widths.len() == 1 && settings.has_kernels();
    if !is_in_lock_step && !has_one_width {
        return Ok(function);
    }
    let width = width(&function, &description[processor])?;
    if !is_in_lock_step || any_node(&function, |op, _| may_tell_width(op, settings)) {
        function.signature_mut().simd = Some(width);
    }
    if any_node(&function, |op, _| op == Op::SIMD_SIZE) {
        function = Rebuild::new(&function).map(|walk, node| {
            let node = walk.old[node];
            (node.op == Op::SIMD_SIZE).then(|| walk.new.constant(node.ty, width.into()))
        });
    }
    let ordered = is_in_lock_step.then(|| order::run(&function));
    let function = ordered.flatten().unwrap_or(function);
    debug_assert_eq!(verify(&function), Ok(()), "ordering the blocks broke them");
    Ok(function)
}

/// Whether `op` can observe the SIMD width. One that involves other lanes is never pure.
fn may_tell_width(op: Op, settings: &Settings) -> bool {
    let Some(index) = op.declared_index() else {
        return op.class() == OpClass::SubGroup || op == Op::LANE_ID || op == Op::SIMD_SIZE;
    };
    let machine = &settings.description.machine;
    let is_call = machine.control.is_some_and(|it| it.call_direct == op);
    settings.description.operations[index].effects != Effects::Pure
        && !machine.per_lane_operations.contains(&op)
        && !(is_call && settings.has_subroutines())
}

/// The width that the function requires, or else the processor's width nearest to the default.
fn width(function: &Function, processor: &Processor) -> Result<u32, Error> {
    let (name, widths) = (&processor.name, &processor.simd_widths);
    let nearest = (widths.iter()).min_by_key(|width| width.abs_diff(Signature::DEFAULT_SIMD));
    match (function.signature.simd, nearest) {
        (_, None) => Err(Error::in_patterns(format!(
            "the pass `lock-step` needs {name} to have a feature with a `SimdWidth`, such as `simd16`"
        ))),
        (None, Some(nearest)) => Ok(*nearest),
        (Some(wanted), _) if widths.contains(&wanted) => Ok(wanted),
        (Some(wanted), _) => {
            let widths: Vec<_> = widths.iter().map(u32::to_string).collect();
            let widths = widths.join(", ");
            let message = format!("{name} has no SIMD{wanted}; its widths are {widths}");
            Err(Error::in_function(function, message))
        }
    }
}

/// Runs the passes on a root and its subroutines, which were selected after [`before_rules`].
pub fn after_selection(
    all: &mut [Selection],
    selector: &Selector,
    settings: &Settings,
    scratch: &mut Scratch,
) -> Result<(), Error> {
    if !settings.has(Pass::LockStep) {
        return Ok(());
    }
    let (description, processor) = (&*settings.description, selector.processor());
    let mut width = width(&all[0].function, &description[processor])?;
    let pools = Vec::from_iter(all.iter_mut().map(|it| std::mem::take(&mut it.code)));
    let codes = all.iter().zip(pools).map(|(selection, pool)| Code {
        description,
        processor,
        function: &selection.function,
        layout: &selection.layout,
        blocks: pool.blocks().map(|it| pool.block(it).to_vec()).collect(),
        uniform: uniform::registers(settings, &selection.function, &pool),
        renamed: Vec::from_iter((0..pool.register_count()).map(VirtualRegister::new)),
        pool,
    });
    let (mut codes, mut finished) = (Vec::from_iter(codes), Vec::new());
    if settings.has(Pass::FitRegisters) {
        width = fit::run(&mut codes, width, settings);
    }
    for mut code in codes {
        if settings.has(Pass::RemovePhis) {
            phis::run(&mut code)?;
        }
        if settings.has(Pass::NumberBlocks) {
            numbers::run(&mut code, selector, scratch)?;
        }
        code.drop_jumps_to_next_block();
        finished.push(code.finish(width));
    }
    (all.iter_mut().zip(finished)).for_each(|(selection, code)| selection.code = code);
    Ok(())
}
