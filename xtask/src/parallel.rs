//! Spreads runs of outside programs over the cores. `RAYON_NUM_THREADS` limits how many.

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

/// `work` of each item, in the items' order, with a progress bar on a terminal.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let progress = ProgressBar::new(items.len() as u64);
    // One item can take a thousand times as long as the next, so none are handed out in bunches.
    let results = items.par_iter().with_max_len(1).map(&work);
    let results = results.inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}

/// [`map`], where each item gives several results.
pub fn flat_map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<Vec<R>> + Sync,
) -> Result<Vec<R>> {
    Ok(map(items, work)?.into_iter().flatten().collect())
}
