//! The bar that a terminal shows while a long input is selected.

use std::time::Duration;

use dagsel_runtime::ir::Function;
use indicatif::{ProgressBar, ProgressStyle};

/// An input with fewer nodes finishes before anyone could read a progress bar.
const LONG_INPUT_NODES: usize = 50_000;
/// Redraw at this interval, so that the clock advances even during one large function.
const TICK: Duration = Duration::from_millis(100);

/// Draws on standard error if that is a terminal, and clears its line when dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// A bar for functions that have `nodes` nodes in total.
    pub fn new(nodes: usize) -> Progress {
        let bar = (nodes >= LONG_INPUT_NODES).then(|| ProgressBar::new(nodes as u64));
        let bar = bar.filter(|bar| !bar.is_hidden());
        Progress(bar.inspect(|bar| {
            let style = ProgressStyle::with_template("selecting {wide_bar} {percent}% {elapsed}");
            bar.set_style(style.expect("the template is well-formed"));
            bar.enable_steady_tick(TICK);
        }))
    }

    /// Counts a function as done, and returns `outcome` unchanged.
    pub fn count<T>(&self, function: &Function, outcome: T) -> T {
        if let Some(bar) = &self.0 {
            bar.inc(function.node_count() as u64);
        }
        outcome
    }
}
