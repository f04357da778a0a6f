//! The recipes that have applied so far, decoded. Reading one costs more than following it.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::recipe::{Ingredient, Matched, Uses, read_node};
use crate::ir::{NewNode, Node, NodeId, Op, Operands, Type};
use crate::selector::Selector;
use crate::table::{Phase, Reader, Site};

/// A rule that matches the overlay's last node.
pub(super) type Rule = (Phase, Site);

/// Its parts, as ranges of the lists in [`Recipes`].
#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub captures: Range<u32>,
    pub steps: Range<u32>,
    pub results: Range<u32>,
}

/// A rule whose right side is being built.
#[derive(Clone, Debug)]
pub(super) struct Task {
    /// The steps are those that remain.
    pub recipe: Recipe,
    pub first_value: usize,
    pub root_uses: u32,
}

#[derive(Debug, Default)]
pub(super) struct Recipes {
    known: HashMap<(u64, u64), Recipe, FxBuildHasher>,
    /// Each has a slot.
    pub captures: Vec<(u8, Uses)>,
    /// In place of an operand or a result, these have the number of an earlier value.
    pub steps: Vec<(Node, Uses)>,
    pub far_operands: Vec<NodeId>,
    pub results: Vec<u32>,
}

impl Recipes {
    /// `matched` gives what the nodes may copy, from the slot of the first access. `None` means that
    /// the table is damaged.
    #[inline]
    pub fn get(
        &mut self,
        selector: &Selector,
        (phase, site): Rule,
        matched: impl Fn(u8) -> Matched,
    ) -> Option<Recipe> {
        let program = selector.table.program(phase);
        let mut head = Reader::from_end(program.code, site.0);
        let (position, matched) = (head.number(), matched(head.byte()));
        let key = (
            u64::from(site.0) << 32 | (phase as u64) << 16 | u64::from(matched.flags.0),
            matched.access,
        );
        if let Some(recipe) = self.known.get(&key) {
            return Some(recipe.clone());
        }
        let recipe = self.decode(
            head,
            Reader::new(program.expressions, position as usize),
            matched,
        )?;
        self.known.insert(key, recipe.clone());
        Some(recipe)
    }

    #[cold]
    fn decode(&mut self, mut head: Reader, mut code: Reader, matched: Matched) -> Option<Recipe> {
        let lengths =
            |it: &Self| [it.captures.len(), it.steps.len(), it.results.len()].map(|it| it as u32);
        let starts = lengths(self);
        let mut values = Vec::from_iter(0..head.byte().into());
        (self.captures).extend(values.iter().map(|_| (head.byte(), Uses(code.number()))));
        let (captured, first_step) = (values.len() as u32, self.steps.len());
        for _ in 0..code.number() {
            let mut operands = Operands::default();
            let (ingredient, uses) = read_node(&mut code, matched, |value| {
                operands.push(NodeId(*values.get(value)?), &mut self.far_operands);
                Some(())
            })?;
            let mut add = |node: NewNode, operands, uses| {
                self.steps.push((node.at(0, operands), uses));
                NodeId(captured + (self.steps.len() - first_step - 1) as u32)
            };
            let constant = |ty, bits: u128| NewNode::new(Op::CONSTANT, ty).payload(bits as u64);
            values.push(
                match ingredient {
                    Ingredient::Node(node) => add(node, operands, uses),
                    Ingredient::Constant(ty, bits) if (bits & ty.mask()) >> 64 == 0 => {
                        add(constant(ty, bits & ty.mask()), operands, uses)
                    }
                    // A payload has 64 bits, so a wider value is a pair.
                    Ingredient::Constant(ty, bits) => {
                        let (once, far) = (Uses::new(1, 0), &mut Vec::new());
                        let half = |it| add(constant(Type::I64, it), operands, once);
                        let halves = Operands::new(&[bits, bits >> 64].map(half), far);
                        let pair = NewNode::new(Op::BUILD_PAIR, Type::I128);
                        if ty == Type::I128 {
                            add(pair, halves, uses)
                        } else {
                            let pair = Operands::new(&[add(pair, halves, once)], far);
                            add(NewNode::new(Op::TRUNC, ty), pair, uses)
                        }
                    }
                }
                .0,
            );
        }
        for _ in 0..code.byte() {
            self.results.push(*values.get(code.number() as usize)?);
        }
        let ends = lengths(self);
        let [captures, steps, results] = [0, 1, 2].map(|index| starts[index]..ends[index]);
        Some(Recipe {
            captures,
            steps,
            results,
        })
    }
}
