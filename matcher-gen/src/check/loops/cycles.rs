//! Finds the rules that can lead back to their own root, judging only by operations and types.

use dagsel_runtime::ir::{Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::symbolic::Entry;

type Head = (Option<Op>, Type);

pub fn that_may_recur<'a>(entries: &[&'a Entry<'a>]) -> Vec<&'a Entry<'a>> {
    let mut makers = FxHashMap::<Head, FxHashSet<Head>>::default();
    for entry in entries {
        for head in made(entry) {
            makers.entry(head).or_default().insert(root(entry));
        }
    }
    let mut origins = FxHashMap::default();
    let may_recur = |entry: &&Entry| {
        let origins = origins.entry(root(entry)).or_insert_with_key(|&head| {
            let (mut pending, mut seen) = (vec![head], FxHashSet::default());
            while let Some(head) = pending.pop() {
                if seen.insert(head) {
                    pending.extend(makers.get(&head).into_iter().flatten());
                }
            }
            seen
        });
        made(entry).any(|it| origins.contains(&it))
    };
    entries.iter().copied().filter(may_recur).collect()
}

/// The nodes of a right side that are neither constants nor parts of the left.
pub fn made(entry: &Entry) -> impl Iterator<Item = Head> {
    let terms = entry.rule.terms.iter();
    let made = terms.filter(|it| !entry.is_left(it.0) && !entry.is_constant(it.0));
    made.map(|(id, term)| (entry.rule.required_op(id), term.ty))
}

fn root(entry: &Entry) -> Head {
    let rule = entry.rule;
    (rule.required_op(rule.left), rule.terms[rule.left].ty)
}
