//! `load TABLE`: the time to make a selector for the last processor of a binary table.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use dagsel_runtime::select::Selector;
use dagsel_runtime::table::Table;

const ROUNDS: usize = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: load TABLE")?)?;
    let table = Table::new(&bytes)?;
    let processor = table.processors().last().ok_or("no processor")?;
    Selector::new(table, processor)?;
    println!(
        "{processor}: {:.1} µs to check the table's {} bytes, {:.2} µs to make a selector; \
         {:.0} µs more to decode names and semantics",
        microseconds(|| Table::new(black_box(&bytes))),
        bytes.len(),
        microseconds(|| Selector::new(table, black_box(processor))),
        microseconds(|| black_box(table).description()),
    );
    Ok(())
}

/// The least of many times.
fn microseconds<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        let _kept = black_box(work());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..ROUNDS).map(time).fold(f64::INFINITY, f64::min)
}
