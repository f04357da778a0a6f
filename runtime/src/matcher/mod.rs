//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! Rules lie in the code in order of rank, so the first to match wins. A `Pat` drafts its
//! instructions as it goes, and going back to a choice drops them. Jumps lead forward, forms do
//! not nest and backtracking is bounded, so it stops on any bytes.

mod draft;
mod expression;
mod state;

pub(crate) use state::{Matcher, Piece, Slot};

use crate::description::InstructionId;
use crate::graph::Graph;
use crate::ir::{Access, Effects, Flags, NodeId, Op, Spaces, Type};
use crate::machine::Opcode;
use crate::table::code::Step;
use crate::table::{Program, Reader, Site, Table};
use state::{Choice, Frame};

/// After so many dead ends at one root, nothing matches. Twenty nested swaps take a quarter.
const MAX_BACKTRACKS: u32 = 1 << 22;

/// What one search reads.
pub(crate) struct Search<'a, G, F> {
    pub table: &'a Table<'a>,
    pub program: &'a Program<'a>,
    /// A bit for each set of processors: whether ours is in it.
    pub conditions: &'a [u8],
    pub graph: &'a G,
    pub root: NodeId,
    /// Whether a node that is not pure may move down to the root.
    pub can_sink: F,
}

impl<G, F> Search<'_, G, F> {
    #[inline(always)]
    fn has_processor(&self, condition: u64) -> bool {
        let bits = self.conditions.get(condition as usize / 8);
        bits.is_some_and(|bits| bits >> (condition % 8) & 1 != 0)
    }
}

/// A rule that has matched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    /// That of its last step, which is where a `Rewrite` has its operands.
    pub site: Site,
    /// For a `Pat`, how many of the last pieces are its results.
    pub result_count: u8,
    pub folds_effect: bool,
}

impl Matcher {
    /// The best rule for the root. With `resume`, the next best after the last one found.
    #[inline(always)]
    pub fn find<G: Graph>(
        &mut self,
        search: &Search<G, impl Fn(NodeId) -> bool>,
        resume: bool,
    ) -> Option<Match> {
        let Search {
            graph, root, table, ..
        } = *search;
        let mut code = Reader::new(search.program.code, search.program.code.len());
        if !resume {
            code.position = search.program.root(graph.op(root))?;
            self.slots[0] = Slot::of(graph, root, 0);
            self.choices.clear();
        }
        let (piece_count, draft_count) = (self.pieces.len(), self.drafts.len());
        let mut frame = Frame {
            top: 1,
            ..Frame::default()
        };
        let mut backtracks = 0;

        loop {
            let head = code.byte();
            let site = Site(code.position as u32);
            macro_rules! slot_number {
                () => {
                    frame.base.wrapping_add(code.small(head) as u8)
                };
            }
            macro_rules! slot {
                () => {
                    &self.slots[slot_number!()]
                };
            }
            macro_rules! go_to {
                ($target:expr) => {
                    $target.map(|target| code.position = target).is_some()
                };
            }
            macro_rules! switch {
                ($key:expr) => {{
                    let key = u64::from($key);
                    go_to!(code.cases().and_then(|cases| cases.find(key)))
                }};
            }
            macro_rules! try_if {
                ($test:expr) => {
                    match ($test, code.target()) {
                        (true, other) => self.leave_choice(frame, other, false),
                        (false, other) => go_to!(Some(other)),
                    }
                };
            }
            let found = |result_count| Match {
                site,
                result_count,
                folds_effect: frame.folds_effect,
            };

            let holds = match Step::from_byte(head) {
                Step::Fail => false,

                Step::Try => {
                    let distance = code.short(head);
                    self.leave_choice(frame, code.ahead(distance), false)
                }
                Step::TryOp => try_if!(u64::from(slot!().op.0) == code.number()),
                Step::TryProcessor => try_if!(search.has_processor(code.small(head))),
                Step::TrySwitchOp => {
                    let (op, other) = (slot!().op, code.target());
                    match code.cases().and_then(|cases| cases.find(op.0.into())) {
                        Some(case) => go_to!(Some(case)) && self.leave_choice(frame, other, false),
                        None => go_to!(Some(other)),
                    }
                }
                Step::Jump => {
                    let distance = code.short(head);
                    go_to!(Some(code.ahead(distance)))
                }
                Step::SwitchOp => switch!(slot!().op.0),
                Step::SwitchType => switch!(slot!().ty.code()),
                Step::SwitchBits => switch!(slot!().bits),

                Step::Op => u64::from(slot!().op.0) == code.number(),
                Step::IsConstant => slot!().op == Op::CONSTANT,
                Step::Type => u64::from(slot!().ty.code()) == code.number(),
                Step::IsI32 => slot!().ty == Type::I32,
                Step::IsF32 => slot!().ty == Type::F32,
                Step::Bits => slot!().bits == code.number(),
                Step::Same => {
                    slot!().is_same_as(&self.slots[frame.base.wrapping_add(code.number() as u8)])
                }
                Step::Flags => {
                    let (node, flags) = (slot!().node(root), Flags(code.number() as u16));
                    node.is_some_and(|node| graph.flags(node).contains(flags))
                }
                Step::Access => {
                    let access = Access::from_payload(slot!().bits);
                    let (spaces, limits) = (Spaces(code.number() as u32), code.byte());
                    (spaces == Spaces::NONE || spaces.contains(access.space))
                        && access.align_log2 >= limits >> 1
                        && (access.is_plain() || limits & 1 != 0)
                }
                Step::Arity => {
                    slot!()
                        .node(root)
                        .map(|node| graph.operand_count(node) as u64)
                        == Some(code.number())
                }
                Step::OneUse => slot!().node(root).map(|node| graph.use_count(node)) == Some(1),
                Step::Foldable => {
                    let effects = self.foldable_effects(search, slot_number!());
                    frame.folds_effect |= effects == Some(Effects::Ordered);
                    effects.is_some()
                }
                Step::Processor => search.has_processor(code.small(head)),
                Step::Guard => self.evaluate(search, frame.base, code.short(head)) == Some(1),

                Step::Open => {
                    let user = slot_number!();
                    self.slots[user].node(root).is_some_and(|node| {
                        (0..graph.operand_count(node)).all(|index| {
                            self.add_slot(
                                &mut frame,
                                Slot::of(graph, graph.operand(node, index), user),
                            )
                        })
                    })
                }
                Step::Commute => {
                    let first = slot_number!();
                    self.add_slot(&mut frame, self.slots[first]);
                    self.add_slot(&mut frame, self.slots[first.wrapping_add(1)]);
                    self.leave_choice(frame, code.position, true)
                }
                Step::Compute => {
                    let value = self.evaluate(search, frame.base, code.short(head));
                    let ty = Type::from_table(code.number());
                    value.is_some_and(|bits| {
                        self.add_slot(&mut frame, Slot::made(Op::CONSTANT, ty, bits as u64))
                    })
                }
                Step::Physical => {
                    let register = Slot::made(Slot::PHYSICAL, Type::VOID, code.number());
                    register.bits < table.counts.registers.into()
                        && self.add_slot(&mut frame, register)
                }

                step @ (Step::Begin | Step::BeginLikeRoot) => {
                    let instruction = InstructionId(code.short(head) as u32);
                    self.begin(Opcode::Target(instruction), site, frame.top);
                    instruction.0 < table.counts.instructions
                        && (step == Step::Begin || self.add_result(&mut frame, self.slots[0].ty))
                }
                Step::Define => self.add_result(&mut frame, Type::from_table(code.number())),
                Step::Push => self
                    .push_operands(search, frame.base, head, &mut code)
                    .is_some(),
                Step::Override => self
                    .drafts
                    .last_mut()
                    .map(|draft| draft.overridden = code.number())
                    .is_some(),
                Step::End => self
                    .end()
                    .map(|(first, count)| frame.top = first.wrapping_add(count))
                    .is_some(),

                step @ (Step::Form | Step::SharedForm) => {
                    let (mut value, start) =
                        (*slot!(), search.program.form(code.number() as usize));
                    if step == Step::SharedForm {
                        value.user = Slot::NO_USER;
                    }
                    let is_nested = frame.caller != 0;
                    (frame.caller, frame.base) = (code.position as u32, frame.top);
                    !is_nested && go_to!(start) && {
                        frame.limit = frame.top.wrapping_add(code.byte());
                        self.add_slot(&mut frame, value)
                    }
                }
                Step::Return => {
                    let pushed = self.push_operands(search, frame.base, head, &mut code);
                    code.position = core::mem::take(&mut frame.caller) as usize;
                    (frame.base, frame.top) = (0, frame.limit);
                    pushed.is_some() && code.position != 0
                }
                Step::Bind => self.bind_outputs(graph, &mut frame, code.number(), piece_count),

                Step::Rewrite => return Some(found(0)),
                Step::Accept => match self.push_operands(search, 0, head, &mut code) {
                    Some(count) => return Some(found(count)),
                    None => false,
                },
                Step::Finish => match self.end() {
                    Some((first, count)) => {
                        (0..count).for_each(|it| {
                            self.pieces.push(Piece::Temporary(first.wrapping_add(it)))
                        });
                        return Some(found(count));
                    }
                    None => false,
                },
            };
            if holds {
                continue;
            }

            backtracks += 1;
            let Some(choice) = self.choices.pop().filter(|_| backtracks < MAX_BACKTRACKS) else {
                self.pieces.truncate(piece_count);
                self.drafts.truncate(draft_count);
                return None;
            };
            (frame, code.position) = (choice.frame, choice.position as usize);
            self.pieces.truncate(choice.piece_count as usize);
            self.drafts.truncate(choice.draft_count as usize);
            if choice.swaps {
                let (a, b) = (frame.top.wrapping_sub(1), frame.top.wrapping_sub(2));
                (self.slots[a], self.slots[b]) = (self.slots[b], self.slots[a]);
            }
        }
    }

    #[inline(always)]
    fn leave_choice(&mut self, frame: Frame, position: usize, swaps: bool) -> bool {
        self.choices.push(Choice {
            frame,
            position: position as u32,
            piece_count: self.pieces.len() as u32,
            draft_count: self.drafts.len() as u32,
            swaps,
        });
        true
    }

    #[inline(always)]
    fn add_slot(&mut self, frame: &mut Frame, slot: Slot) -> bool {
        self.slots[frame.top] = slot;
        frame.top = frame.top.wrapping_add(1);
        true
    }

    #[inline(always)]
    fn add_result(&mut self, frame: &mut Frame, ty: Type) -> bool {
        let temporary = Slot::made(Slot::TEMPORARY, ty, frame.top.into());
        self.define(frame.top, ty).is_some() && self.add_slot(frame, temporary)
    }

    /// Moves the last pieces into slots. Those before `floor` belong to other roots.
    #[inline(always)]
    fn bind_outputs(
        &mut self,
        graph: &impl Graph,
        frame: &mut Frame,
        count: u64,
        floor: usize,
    ) -> bool {
        let Some(first) = self
            .pieces
            .len()
            .checked_sub(count as usize)
            .filter(|first| *first >= floor)
        else {
            return false;
        };
        for index in first..self.pieces.len() {
            self.add_slot(frame, Slot::holding(graph, self.pieces[index]));
        }
        self.pieces.truncate(first);
        true
    }

    /// The effects of a slot's node, if the rule may do them itself. Then nothing else may reach
    /// the node, or they would happen twice.
    fn foldable_effects<G: Graph>(
        &self,
        search: &Search<G, impl Fn(NodeId) -> bool>,
        mut slot: u8,
    ) -> Option<Effects> {
        let Search { graph, root, .. } = *search;
        let node = self.slots[slot].node(root)?;
        let effects = graph.effects(node);
        if effects == Effects::Pure || node == root {
            return Some(Effects::Pure);
        }
        while self.slots[slot].node != root {
            let held = &self.slots[slot];
            if held.user >= slot || graph.use_count(held.node(root)?) != 1 {
                return None;
            }
            slot = held.user;
        }
        (search.can_sink)(node).then_some(effects)
    }
}
