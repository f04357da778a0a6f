//! The pass `mask-branches`, for hardware that runs divergent code under an execution mask.
//!
//! A uniform branch stays a jump. A divergent one narrows the mask, and a later block restores it.
//! `prelude/divergence.td` has the operations that say so:
//!
//! ```text
//! a:     brcond %c, then, else    a:     %m = enter_if %c;     brcond %m, then, flow
//! then:  br join                  then:  br flow
//!                                 flow:  %n = enter_else %m;   brcond %n, else, end
//! else:  br join                  else:  br end
//! join:                           end:   reconverge %n
//! ```

mod mark;
mod regions;
mod uniform;

use dagsel_runtime::description::{ANY_VALUE_SYMBOL, Description};
use dagsel_runtime::ir::{Function, Op};

pub use self::uniform::in_uniform_banks;
use crate::control::structure::{self, Style, build};
use crate::{Error, Settings};

/// The operations of `prelude/divergence.td`.
#[derive(Clone, Copy, Debug)]
pub struct MaskOps {
    enter_if: Op,
    enter_else: Op,
    enter_loop: Op,
    leave_loop: Op,
    reconverge: Op,
    keep_mask: Op,
    keep_word: Op,
    any_value: Op,
}

impl MaskOps {
    pub fn of(description: &Description) -> Result<MaskOps, Error> {
        let find = |symbol: &str| {
            let found = description.operation_for(symbol);
            found.map(|it| it.0).ok_or_else(|| {
                Error::in_patterns("the pass `mask-branches` needs `prelude/divergence.td`".into())
            })
        };
        Ok(MaskOps {
            enter_if: find("dagsel.enter_if")?,
            enter_else: find("dagsel.enter_else")?,
            enter_loop: find("dagsel.enter_loop")?,
            leave_loop: find("dagsel.leave_loop")?,
            reconverge: find("dagsel.reconverge")?,
            keep_mask: find("dagsel.keep_mask")?,
            keep_word: find("dagsel.keep_word")?,
            any_value: find(ANY_VALUE_SYMBOL)?,
        })
    }
}

pub fn has_divergent_branch(function: &Function, settings: &Settings) -> bool {
    function.block_count() > 1 && uniform::divergent_branches(function, settings).contains(&true)
}

/// Gives nothing if `function` is as structured as [`run`] needs it.
pub fn structurize(function: &Function, ops: MaskOps) -> Result<Option<Function>, Error> {
    let any_value = Some(ops.any_value);
    structure::run(
        function,
        Style {
            has_no_break: true,
            any_value,
        },
    )
}

pub fn run(function: &Function, ops: MaskOps, settings: &Settings) -> Function {
    let (plan, marks) = regions::plan(function, &uniform::divergent_branches(function, settings));
    let routed = build::run(function, &plan, Some(ops.any_value));
    mark::run(&routed, &marks, ops, settings)
}
