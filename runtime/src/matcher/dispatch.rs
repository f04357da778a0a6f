//! Dispatches each step through a table of functions. Each function is [`Matcher::step`],
//! specialized for one opcode.
//!
//! In a single loop with a `match`, the rare steps would take the CPU registers that the common
//! ones need.

use super::Matcher;
use super::search::Search;
use crate::graph::Graph;
use crate::table::code::{ESCAPE, FIRST_PACKED, Step};
use crate::table::{Cursor, Site, Window, window};

/// A position outside any code.
pub(super) const STOP: u32 = u32::MAX;

/// Executes the step at a position, and returns the next position.
type Handler<G> = fn(&mut Matcher, &Search<G>, &Window, u32) -> u32;

impl Matcher {
    #[inline(always)]
    pub(super) fn run<G: Graph>(&mut self, search: &Search<G>, mut position: u32) -> Option<Site> {
        let (code, handlers) = (search.program.code, const { &handlers::<G>() });
        self.has_matched = false;
        while let Some(window) = window(code, position) {
            position = handlers[usize::from(window[0])](self, search, window, position);
        }
        self.has_matched.then_some(self.site)
    }

    #[inline(always)]
    pub(super) fn stop(&mut self) -> u32 {
        self.has_matched = true;
        STOP
    }
}

fn handle<G: Graph, const HEAD: u8>(
    matcher: &mut Matcher,
    search: &Search<G>,
    window: &Window,
    start: u32,
) -> u32 {
    let step = Cursor::new(window, start, HEAD & ESCAPE == ESCAPE);
    let Some(next) = matcher.step::<G, HEAD>(search, step) else {
        return matcher.backtrack();
    };
    match const { Step::from_byte(HEAD) } {
        Step::BeginLikeRoot | Step::BeginAndJump => {
            expect::<G, { Step::Push.head() }>(matcher, search, next)
        }
        Step::Push => expect::<G, { Step::Finish.head() }>(matcher, search, next),
        _ => next,
    }
}

/// Goes straight on to the step that usually follows, if it is there. That saves an indirect call.
#[inline(always)]
fn expect<G: Graph, const HEAD: u8>(matcher: &mut Matcher, search: &Search<G>, next: u32) -> u32 {
    match window(search.program.code, next) {
        Some(window) if first_alike(window[0]) == HEAD => {
            handle::<G, HEAD>(matcher, search, window, next)
        }
        _ => next,
    }
}

/// Maps an opcode byte with a packed operand to the first byte of its range, so that the range
/// shares one handler.
const fn first_alike(head: u8) -> u8 {
    match head < FIRST_PACKED || head & ESCAPE == ESCAPE {
        true => head,
        false => head & !ESCAPE,
    }
}

const fn handlers<G: Graph>() -> [Handler<G>; 256] {
    macro_rules! rows {
        ($($row:literal)*) => {
            [$(rows!($row; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*]
        };
        ($row:literal; $($column:literal)*) => {
            [$(handle::<G, { first_alike(16 * $row + $column) }>),*]
        };
    }
    let rows: [[Handler<G>; 16]; 16] = rows!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    *rows.as_flattened().first_chunk().expect("16 rows of 16")
}
