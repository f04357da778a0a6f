//! The pass `mask-branches`, for hardware that runs divergent code under an execution mask.
//!
//! A uniform branch stays a jump. A divergent one narrows the mask, and a later block restores it.
//! `prelude/divergence.td` has the operations that say so:
//!
//! ```text
//! a:     brcond %c, then, else    a:     %m = enter_if %c;     brcond (under_mask %m), then, flow
//! then:  br join                  then:  br flow
//!                                 flow:  %n = enter_else %m;   brcond (under_mask %n), else, end
//! else:  br join                  else:  br end
//! join:                           end:   reconverge %n
//! ```

mod mark;
mod regions;
mod uniform;

use dagsel_runtime::ir::Function;

pub use self::uniform::in_uniform_banks;
use crate::control::structure::{self, Style, build};
use crate::mask_ops::MaskOps;
use crate::{Error, Settings};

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
