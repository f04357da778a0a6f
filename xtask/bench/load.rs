//! `load TABLE`: the time to make a selector for the last processor of a binary table.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use dagsel_runtime::select::Selector;
use dagsel_runtime::table::{Table, TableError};

const ROUNDS: usize = 100;

type Loader = fn(&'static [u8]) -> Result<Table<'static>, TableError>;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: load TABLE")?;
    let bytes: &'static [u8] = std::fs::read(path)?.leak();
    let processor = Table::new(bytes)?
        .processors()
        .last()
        .ok_or("no processor")?;
    let loaders: [(&str, Loader); 2] = [("embedded", Table::embedded), ("checked", Table::new)];
    for (name, load) in loaders {
        let table = load(bytes)?;
        Selector::new(table, processor)?;
        println!(
            "{processor}, {} bytes, {name}: {:.2} µs to make a selector, {:.1} µs for the description",
            bytes.len(),
            microseconds(|| Selector::new(load(black_box(bytes))?, processor)),
            microseconds(|| black_box(table).description()),
        );
    }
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
