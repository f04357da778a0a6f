//! Structurizes control flow, for hardware that has `if`, `else`, `loop` and `break` but no jump.
//!
//! Afterwards a loop has one edge into it, its exits all lead to one block, and if it has any, it has
//! one back edge, from a block that also exits. The arms of a branch meet in one block.
//!
//! No code is duplicated. An edge that breaks these rules is routed through a new block, a *guard*,
//! which branches on a value that names the edge's original target:
//!
//! ```text
//! a:  brcond %p, b, then       a:      brcond %p, b, guard
//! b:  brcond %q, then, else    b:      %bound = select %q, THEN, ELSE
//!                                      br guard
//!                              guard:  %next = phi [a: THEN], [b: %bound]
//!                                      brcond (seteq %next, THEN), then, else
//! ```
//!
//! A function that is already structured is left as it is.

pub(crate) mod build;
pub(crate) mod plan;
mod route;

use dagsel_runtime::ir::{Function, Op};

use crate::Error;

/// The limit on irreducible loops, each of which costs one walk over the function.
const MOST_LOOPS_WITH_SEVERAL_ENTRIES: usize = 100;

/// What the hardware makes of structured code.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Whether only the latch may leave a loop.
    pub has_no_break: bool,
    /// The operation that a guard is given for a value that it does not need, in place of zero.
    pub any_value: Option<Op>,
}

/// `old` has no `switch`.
pub fn run(old: &Function, style: Style) -> Result<Option<Function>, Error> {
    let mut reducible = None;
    for _ in 0..=MOST_LOOPS_WITH_SEVERAL_ENTRIES {
        let function = reducible.as_ref().unwrap_or(old);
        match route::through_one_entry(function) {
            Some(plan) => reducible = Some(build::run(function, &plan, style.any_value)),
            None => {
                let plan = route::nested(function, style.has_no_break);
                return Ok(plan
                    .map(|plan| build::run(function, &plan, style.any_value))
                    .or(reducible));
            }
        }
    }
    let message =
        format!("more than {MOST_LOOPS_WITH_SEVERAL_ENTRIES} loops can be entered in the middle");
    Err(Error::in_function(old, message))
}
