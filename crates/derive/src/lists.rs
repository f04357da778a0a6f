//! Lists and maps in a fixed order, which keeps the printed rules the same on every run.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// A map in the order of insertion.
pub type OrderedMap<K, V> = IndexMap<K, V, FxBuildHasher>;

/// The items without repetitions, in their order.
pub fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    Vec::from_iter(IndexSet::<T, FxBuildHasher>::from_iter(items))
}

/// Each way to take one item from every list.
pub fn product<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |prefixes, list| {
        let longer = prefixes.iter().flat_map(|prefix| {
            (list.iter()).map(move |it| [&prefix[..], std::slice::from_ref(it)].concat())
        });
        longer.collect()
    })
}
