//! Caches what rewriting learns about one selector's rules, from function to function.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::recipe::{self, Draft, Uses};
use crate::ir::{NodeId, Operands};
use crate::selector::Selector;
use crate::selector::SelectorId;
use crate::table::{Phase, Reader, Site};

/// A rule that has matched.
#[derive(Clone, Copy)]
pub(super) struct RuleMatch {
    pub phase: Phase,
    pub site: Site,
}

#[derive(Debug, Default)]
pub(super) struct RuleCache {
    owner: Option<SelectorId>,
    /// For an operation and its types, whether some `Pat` matches whatever the operands are.
    pub(super) is_always_selectable: BoolCache,
    recipes: HashMap<u64, Recipe, FxBuildHasher>,
    /// This list and the next ones hold the parts of all recipes. A [`Span`] selects those of one.
    pub(super) captures: Vec<(u8, Uses)>,
    pub(super) steps: Vec<RecipeNode>,
    pub(super) far_references: Vec<NodeId>,
    pub(super) results: Vec<u32>,
}

/// A direct-mapped cache of booleans. A key is not 0, and has at most 63 bits.
#[derive(Debug)]
pub(super) struct BoolCache(Box<[u64; BoolCache::COUNT]>);

impl Default for BoolCache {
    fn default() -> BoolCache {
        BoolCache(Box::new([0; _]))
    }
}

impl BoolCache {
    const COUNT: usize = 512;

    #[inline(always)]
    fn place(key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BoolCache::COUNT.ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<bool> {
        let entry = self.0[BoolCache::place(key)];
        (entry >> 1 == key).then_some(entry & 1 != 0)
    }

    pub fn insert(&mut self, key: u64, answer: bool) {
        self.0[BoolCache::place(key)] = key << 1 | u64::from(answer);
    }
}

/// A range in one of the cache's lists.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    fn from<T>(start: usize, list: &[T]) -> Span {
        Span {
            start: start as u32,
            end: list.len() as u32,
        }
    }

    #[inline(always)]
    pub fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.start as usize..self.end as usize]
    }
}

/// A decoded [recipe]. Each of its references names an earlier value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    /// The slot of the left side's first access.
    pub source: u8,
    pub captures: Span,
    pub steps: Span,
    pub results: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RecipeNode {
    pub draft: Draft,
    pub uses: Uses,
    /// The node's operands, as indices into the recipe's values.
    pub references: Operands,
}

impl RuleCache {
    /// Clears the cache if it was filled for another selector.
    pub(super) fn bind_to(&mut self, selector: &Selector) {
        let owner = Some(selector.id());
        if self.owner != owner {
            *self = RuleCache {
                owner,
                ..RuleCache::default()
            };
        }
    }

    /// `None` means that the table is damaged.
    #[inline(always)]
    pub(super) fn recipe(&mut self, selector: &Selector, found: RuleMatch) -> Option<Recipe> {
        let key = u64::from(found.site.0) << 2 | found.phase as u64;
        if let Some(recipe) = self.recipes.get(&key) {
            return Some(*recipe);
        }
        let recipe = self.decode(selector, found)?;
        self.recipes.insert(key, recipe);
        Some(recipe)
    }

    #[cold]
    fn decode(&mut self, selector: &Selector, found: RuleMatch) -> Option<Recipe> {
        let program = selector.table().program(found.phase);
        let mut head = Reader::from_end(program.code, found.site.0);
        let code = &mut Reader::new(program.expressions, head.number() as usize);
        let starts = (self.captures.len(), self.steps.len(), self.results.len());
        let (source, mut values) = (head.byte(), usize::from(head.byte()));
        (self.captures).extend((0..values).map(|_| (head.byte(), Uses(code.number()))));
        for _ in 0..code.number() {
            let mut references = Operands::default();
            let (draft, uses) = recipe::read_draft(code, |value| {
                references.push(NodeId::new(value), &mut self.far_references);
                (value < values).then_some(())
            })?;
            self.steps.push(RecipeNode {
                draft,
                uses,
                references,
            });
            values += 1;
        }
        for _ in 0..code.byte() {
            let value = code.number();
            (self.results).push((value < values as u64).then_some(value as u32)?);
        }
        Some(Recipe {
            source,
            captures: Span::from(starts.0, &self.captures),
            steps: Span::from(starts.1, &self.steps),
            results: Span::from(starts.2, &self.results),
        })
    }
}
