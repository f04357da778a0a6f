//! Interned text: names and the contents of strings.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    /// This name's bit in a 64-bit summary of a set of variables. Several names share each bit.
    pub fn mask(self) -> u64 {
        1 << (self.0 % 64)
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    text: String,
    ranges: Vec<(u32, u32)>,
    table: HashTable<Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        let Symbols {
            text,
            ranges,
            table,
        } = self;
        let entry = table.entry(
            FxBuildHasher.hash_one(name),
            |&it| slice(text, ranges, it) == name,
            |&it| FxBuildHasher.hash_one(slice(text, ranges, it)),
        );
        let entry = entry.or_insert_with(|| {
            ranges.push((text.len() as u32, (text.len() + name.len()) as u32));
            text.push_str(name);
            Symbol(ranges.len() as u32 - 1)
        });
        *entry.get()
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        let hash = FxBuildHasher.hash_one(name);
        (self.table.find(hash, |&it| self.text(it) == name)).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        slice(&self.text, &self.ranges, symbol)
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.ranges.len() * 16
    }
}

fn slice<'a>(text: &'a str, ranges: &[(u32, u32)], symbol: Symbol) -> &'a str {
    let (start, end) = ranges[symbol.0 as usize];
    &text[start as usize..end as usize]
}
