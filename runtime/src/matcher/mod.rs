//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! Rules lie in the code in order of rank, so the first to match wins. A `Pat` drafts its
//! instructions as it goes, and going back to a choice drops them. Jumps lead forward, forms do
//! not nest and backtracking is bounded, so it stops on any bytes.

mod expression;
mod state;

pub(crate) use state::{Draft, Matcher, Piece, Slot};

use crate::description::{InstructionId, RegisterId, RuleId};
use crate::graph::Graph;
use crate::ir::{Access, Effects, Flags, NodeId, Op, Spaces, Type};
use crate::machine::{Opcode, Operand};
use crate::table::code::{Reader, Reference, Step};
use crate::table::{Phase, Program, Table};
use state::{Choice, Frame};

/// After so many dead ends at one root, nothing matches. Twenty nested swaps take a quarter.
const MAX_BACKTRACKS: u32 = 1 << 22;

/// What one search reads.
pub(crate) struct Search<'a, G, F> {
    pub table: &'a Table<'a>,
    pub phase: Phase,
    pub program: &'a Program<'a>,
    /// A bit for each set of processors: whether ours is in it.
    pub conditions: &'a [u8],
    pub graph: &'a G,
    pub root: NodeId,
    /// Whether a node that is not pure may move down to the root.
    pub can_sink: F,
}

/// A rule that has matched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub phase: Phase,
    pub rule: RuleId,
    /// For a `Pat`, how many of the last pieces are its results.
    pub result_count: u8,
    pub folds_effect: bool,
    /// For other rules, where the recipe is.
    pub position: usize,
}

impl Matcher {
    /// The best rule for the root. With `resume`, the next best after the last one found.
    #[inline(always)]
    pub fn find<G: Graph>(
        &mut self,
        search: &Search<G, impl Fn(NodeId) -> bool>,
        resume: bool,
    ) -> Option<Match> {
        let mut start = search.program.code.len();
        if !resume {
            start = search.program.root(search.graph.op(search.root))?;
            self.slots[0] = Slot::of(search.graph, search.root, 0);
            self.choices.clear();
        }
        self.run(search, start)
    }

    #[inline(always)]
    fn run<G: Graph>(
        &mut self,
        search: &Search<G, impl Fn(NodeId) -> bool>,
        start: usize,
    ) -> Option<Match> {
        let Search { graph, table, .. } = *search;
        let (piece_count, draft_count) = (self.pieces.len(), self.drafts.len());
        let mut code = Reader::new(search.program.code, start);
        let mut frame = Frame {
            top: 1,
            ..Frame::default()
        };
        let mut rule = 0;
        let mut backtracks = 0;

        macro_rules! slot_number {
            () => {
                frame.base.wrapping_add(code.byte())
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

        loop {
            let holds = match Step::from_byte(code.byte()) {
                Step::Fail => false,
                Step::Try => self.leave_choice(frame, code.target(), false),
                Step::TryOp => {
                    let is_match = u64::from(slot!().op.0) == code.number();
                    let other = code.target();
                    if is_match {
                        self.leave_choice(frame, other, false)
                    } else {
                        go_to!(Some(other))
                    }
                }
                Step::Jump => go_to!(Some(code.target())),
                Step::SwitchOp => {
                    let key = slot!().op.0.into();
                    go_to!(code.switch().find(key))
                }
                Step::SwitchType => {
                    let key = slot!().ty.code().into();
                    go_to!(code.switch().find(key))
                }
                Step::SwitchBits => {
                    let key = slot!().bits;
                    go_to!(code.switch().find(key))
                }
                Step::Op => u64::from(slot!().op.0) == code.number(),
                Step::Type => u64::from(slot!().ty.code()) == code.number(),
                Step::Bits => slot!().bits == code.number(),
                Step::Same => slot!().is_same_as(slot!()),
                Step::Flags => {
                    let (node, flags) = (slot!().node(), Flags(code.number() as u16));
                    node.is_some_and(|node| graph.flags(node).contains(flags))
                }
                Step::Access => {
                    let access = Access::from_payload(slot!().bits);
                    let (spaces, limits) = (Spaces(code.number() as u32), code.byte());
                    (spaces == Spaces::NONE || spaces.contains(access.space))
                        && access.align_log2 >= limits >> 1
                        && (access.is_plain() || limits & 1 != 0)
                }
                Step::OneUse => (slot!().node()).is_some_and(|node| graph.use_count(node) == 1),
                Step::Foldable => {
                    let effects = self.foldable_effects(search, slot_number!());
                    frame.folds_effect |= effects == Some(Effects::Ordered);
                    effects.is_some()
                }
                Step::Processor => {
                    let condition = code.number() as usize;
                    let bits = search.conditions.get(condition / 8);
                    bits.is_some_and(|bits| bits >> (condition % 8) & 1 != 0)
                }
                Step::Guard => self.evaluate(search, frame.base, code.number()) == Some(1),
                Step::Open => {
                    let (user, count) = (slot_number!(), usize::from(code.byte()));
                    let node = self.slots[user].node;
                    let fits = node != Slot::NO_NODE && graph.operand_count(node) == count;
                    for index in 0..if fits { count } else { 0 } {
                        self.add_slot(
                            &mut frame,
                            Slot::of(graph, graph.operand(node, index), user),
                        );
                    }
                    fits
                }
                Step::Commute => {
                    let first = slot_number!();
                    self.add_slot(&mut frame, self.slots[first]);
                    self.add_slot(&mut frame, self.slots[first.wrapping_add(1)]);
                    self.leave_choice(frame, code.position, true)
                }
                Step::Compute => {
                    let ty = Type::from_table(code.number());
                    let value = self.evaluate(search, frame.base, code.number());
                    value.is_some_and(|bits| {
                        self.add_slot(&mut frame, Slot::made(Op::CONSTANT, ty, bits as u64))
                    })
                }
                Step::Physical => {
                    let register = code.number();
                    register < table.counts.registers.into()
                        && self
                            .add_slot(&mut frame, Slot::made(Slot::PHYSICAL, Type::VOID, register))
                }
                Step::Rule => {
                    rule = code.number() as u32;
                    true
                }
                Step::Begin => {
                    let instruction = InstructionId(code.number() as u32);
                    self.begin(Opcode::Target(instruction), frame.top);
                    instruction.0 < table.counts.instructions
                }
                Step::Define => {
                    let ty = match Type::from_table(code.number()) {
                        Type::VOID => self.slots[0].ty,
                        ty => ty,
                    };
                    let temporary = Slot::made(Slot::TEMPORARY, ty, frame.top.into());
                    self.define(frame.top, ty) && self.add_slot(&mut frame, temporary)
                }
                Step::Push => self.push_operands(search, frame.base, &mut code).is_some(),
                step @ (Step::Form | Step::SharedForm) => {
                    let start = search.program.form(code.number() as usize);
                    let mut value = *slot!();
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
                    let pushed = self.push_operands(search, frame.base, &mut code);
                    code.position = core::mem::take(&mut frame.caller) as usize;
                    (frame.base, frame.top) = (0, frame.limit);
                    pushed.is_some() && code.position != 0
                }
                Step::Bind => {
                    let first = self.pieces.len().checked_sub(code.byte().into());
                    first
                        .filter(|first| *first >= piece_count)
                        .is_some_and(|first| {
                            for index in first..self.pieces.len() {
                                self.add_slot(&mut frame, Slot::holding(graph, self.pieces[index]));
                            }
                            self.pieces.truncate(first);
                            true
                        })
                }
                Step::Override => {
                    let mask = code.number();
                    (self.drafts.last_mut())
                        .map(|draft| draft.overridden = mask)
                        .is_some()
                }
                Step::End => self.end().map(|top| frame.top = top).is_some(),
                step @ (Step::Accept | Step::Rewrite) => {
                    let results = match step {
                        Step::Accept => self.push_operands(search, 0, &mut code),
                        _ => Some(0),
                    };
                    if let Some(result_count) = results.filter(|_| rule < table.counts.rules) {
                        return Some(Match {
                            phase: search.phase,
                            rule: RuleId(rule),
                            result_count,
                            folds_effect: frame.folds_effect,
                            position: code.position,
                        });
                    }
                    false
                }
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

    /// The effects of a slot's node, if the rule may do them itself. Then nothing else may reach
    /// the node, or they would happen twice.
    fn foldable_effects<G: Graph>(
        &self,
        search: &Search<G, impl Fn(NodeId) -> bool>,
        mut slot: u8,
    ) -> Option<Effects> {
        let node = self.slots[slot].node()?;
        let effects = search.graph.effects(node);
        if effects == Effects::Pure || node == search.root {
            return Some(Effects::Pure);
        }
        while self.slots[slot].node != search.root {
            let held = &self.slots[slot];
            if held.user >= slot || search.graph.use_count(held.node()?) != 1 {
                return None;
            }
            slot = held.user;
        }
        (search.can_sink)(node).then_some(effects)
    }

    #[inline(always)]
    pub fn begin(&mut self, opcode: Opcode, first_slot: u8) {
        self.drafts.push(Draft {
            opcode,
            overridden: 0,
            first_piece: self.pieces.len() as u32,
            end_piece: self.pieces.len() as u32,
            result_count: 0,
            first_slot,
            choice_count: self.choices.len() as u32,
        });
    }

    #[inline(always)]
    pub fn define(&mut self, slot: u8, ty: Type) -> bool {
        self.pieces.push(Piece::Definition(slot, ty));
        let draft = self.drafts.last_mut();
        draft
            .map(|it| it.result_count = it.result_count.wrapping_add(1))
            .is_some()
    }

    /// Gives the first slot after the instruction's results.
    #[inline(always)]
    pub fn end(&mut self) -> Option<u8> {
        let draft = self.drafts.last_mut()?;
        draft.end_piece = self.pieces.len() as u32;
        self.choices.truncate(draft.choice_count as usize);
        Some(draft.first_slot.wrapping_add(draft.result_count))
    }

    /// Reads a list of references into pieces, and gives their number.
    #[inline(always)]
    fn push_operands<G, F>(
        &mut self,
        search: &Search<G, F>,
        base: u8,
        code: &mut Reader,
    ) -> Option<u8> {
        let count = code.byte();
        for _ in 0..count {
            let reference = code.number();
            let number = reference >> 2;
            let slot = &self.slots[base.wrapping_add(number as u8)];
            let piece = match Reference::from_byte(reference as u8 & 3) {
                Reference::Number => Piece::Fixed(Operand::Immediate(number)),
                // The root cannot be its own operand.
                Reference::Value if slot.node == search.root => return None,
                Reference::Value => slot.value()?,
                Reference::Immediate => slot.immediate()?,
                Reference::Physical if number >= search.table.counts.registers.into() => {
                    return None;
                }
                Reference::Physical => Piece::Fixed(Operand::Physical(RegisterId(number as u32))),
            };
            self.pieces.push(piece);
        }
        Some(count)
    }
}
