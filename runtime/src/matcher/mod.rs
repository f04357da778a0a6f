//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! Rules lie in the code in order of rank, so the first to match wins. A `Pat` drafts its
//! instructions as it goes, and going back to a choice drops them. Jumps lead forward, forms do
//! not nest and backtracking is bounded, so it stops on any bytes.

mod choices;
mod draft;
mod effects;
mod expression;
mod pending;
mod state;

pub(crate) use pending::Pending;
pub(crate) use state::{Draft, Matcher, Slot};

use crate::graph::Graph;
use crate::ir::{Access, Flags, NodeId, Op, Spaces, Type};
use crate::table::code::Step;
use crate::table::{Conditions, Cursor, FewCases, Program, Site, SortedCases, Table};
use state::{Frame, Retry};

/// What one search reads.
pub(crate) struct Search<'a, G> {
    pub table: &'a Table<'a>,
    pub program: &'a Program<'a>,
    pub conditions: Conditions<'a>,
    pub graph: &'a G,
    pub root: NodeId,
    /// Whether a node that is not pure may move down to the root.
    pub can_sink: &'a dyn Fn(NodeId, NodeId) -> bool,
}

/// How a rule has matched.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Match {
    /// A `Combine` or an `Expand`, whose operands are at this site.
    Rewrite(Site),
    /// A `Pat`, whose results are those of its last instruction, which has all the last operands.
    Finish,
    /// A `Pat`, whose results are so many last operands.
    Accept(u8, Site),
}

impl Matcher {
    /// The best rule for the root.
    #[inline(always)]
    pub fn find<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        let root = Slot::of(search.graph, search.root);
        let start = search.program.root(root.op)?;
        self.slots[0] = root;
        self.forget_choices();
        self.frame = Frame {
            top: self.open(search.graph, search.root, 1),
            ..Frame::default()
        };
        self.run(search, search.program.position(start))
    }

    /// The next best after the last one found.
    #[inline(never)]
    pub fn find_next<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        let position = self.go_back()?;
        self.run(search, position)
    }

    #[inline(always)]
    fn run<G: Graph>(&mut self, search: &Search<G>, mut position: u32) -> Option<Match> {
        let (code, graph) = (search.program.code, search.graph);
        loop {
            let Some(mut step) = Cursor::at(code, position) else {
                position = self.go_back()?;
                continue;
            };
            macro_rules! slot {
                () => {
                    slot!(step.small())
                };
                ($number:expr) => {
                    &self.slots[self.frame.base.wrapping_add($number as u8)]
                };
            }
            macro_rules! node {
                ($($number:expr)?) => {
                    slot!($($number)?).node(search.root)
                };
            }
            macro_rules! jump {
                ($distance:expr) => {
                    match $distance {
                        Some(distance) => step.after(distance),
                        None => self.go_back()?,
                    }
                };
            }
            macro_rules! check {
                ($holds:expr) => {
                    jump!($holds.then_some(0))
                };
            }
            macro_rules! try_if {
                ($holds:expr) => {
                    match ($holds, step.number()) {
                        (true, other) => self.go_on(step.position(), step.after(other)),
                        (false, other) => step.after(other),
                    }
                };
            }
            macro_rules! switch {
                ($key:expr) => {{
                    let key = $key;
                    jump!(FewCases::read(&mut step).find(key))
                }};
            }

            position = match Step::from_byte(step.head()) {
                Step::Fail => self.go_back()?,

                Step::Try => {
                    let other = step.short();
                    self.go_on(step.position(), step.after(other))
                }
                Step::TryOp => try_if!(slot!().op.0 == step.number() as u16),
                Step::TryProcessor => try_if!(search.conditions.has(step.small())),
                Step::TryGuard => try_if!(self.holds(search, step.short())),
                Step::TrySwitchOp => {
                    let (op, other) = (slot!().op, step.number());
                    match FewCases::read(&mut step).find(op.0) {
                        Some(case) => self.go_on(step.after(case), step.after(other)),
                        None => step.after(other),
                    }
                }
                Step::Screen => {
                    let (first, ops) = (step.byte(), step.word());
                    let has = |slot: &Slot| ops & slot.op.screen_bit() != 0;
                    let passes = has(slot!(first)) || has(slot!(first.wrapping_add(1)));
                    let other = step.number();
                    step.after(if passes { 0 } else { other })
                }
                Step::Jump => jump!(Some(step.short())),
                Step::SwitchOp => switch!(slot!().op.0),
                Step::SwitchType => switch!(slot!().ty.code()),
                Step::SwitchSpace => switch!(slot!(step.number()).space().into()),
                Step::Bisect => {
                    let slot = slot!(step.number());
                    let key = match step.byte() {
                        0 => slot.op.0.into(),
                        1 => slot.ty.code().into(),
                        2 => slot.bits,
                        _ => slot.space().into(),
                    };
                    jump!(step.list(SortedCases::read).find(key))
                }

                Step::Op => check!(slot!().op.0 == step.number() as u16),
                Step::IsConstant => check!(slot!().op == Op::CONSTANT),
                Step::Type => check!(slot!().ty.code() == step.number() as u16),
                Step::IsI32 => check!(slot!().ty == Type::I32),
                Step::IsF32 => check!(slot!().ty == Type::F32),
                Step::Bits => check!(slot!().bits == step.number()),
                Step::Same => check!(slot!(step.number()).is_same_as(slot!(step.number()))),
                Step::Flags => {
                    let (node, flags) = (node!(step.number()), Flags(step.number() as u16));
                    check!(node.is_some_and(|node| graph.flags(self.ask(node)).contains(flags)))
                }
                Step::Access => {
                    let access = Access::from_payload(slot!().bits);
                    let (spaces, limits) = (Spaces(step.number() as u32), step.byte());
                    check!(
                        (spaces == Spaces::NONE || spaces.contains(access.space))
                            && access.align_log2 >= limits >> 1
                            && (access.is_plain() || limits & 1 != 0)
                    )
                }
                Step::Arity => {
                    let (node, count) = (node!(step.number()), step.number() as usize);
                    check!(node.is_some_and(|node| graph.operand_count(node) == count))
                }
                Step::OneUse => {
                    check!(node!().is_some_and(|node| graph.use_count(self.ask(node)) == 1))
                }
                Step::Foldable => {
                    check!(node!(step.number()).is_some_and(|node| self.fold(search, node)))
                }
                Step::Processor => check!(search.conditions.has(step.small())),
                Step::Guard => check!(self.holds(search, step.short())),
                Step::Fits => check!(self.fits(search, step.short())),

                Step::Open => {
                    let top = node!().map(|node| self.open(graph, node, self.frame.top));
                    check!(top.map(|top| self.frame.top = top).is_some())
                }
                Step::Commute => {
                    let first = step.small() as u8;
                    self.add_slot(*slot!(first));
                    self.add_slot(*slot!(first.wrapping_add(1)));
                    self.leave_choice(step.position(), Retry::Swapped);
                    step.position()
                }
                Step::Compute => {
                    let value = self.evaluate(search, step.short());
                    let ty = Type::from_table(step.number());
                    let constant = value.map(|bits| Slot::made(Op::CONSTANT, ty, bits));
                    check!(constant.map(|constant| self.add_slot(constant)).is_some())
                }
                Step::Physical => {
                    let register = step.number();
                    self.add_slot(Slot::made(Slot::PHYSICAL, Type::VOID, register));
                    check!(register < search.table.counts.registers.into())
                }

                Step::Begin => check!(self.begin(search, &mut step, None)),
                Step::BeginLikeRoot => {
                    check!(self.begin(search, &mut step, Some(self.slots[0].ty)))
                }
                Step::BeginAndJump => {
                    let has_begun = self.begin(search, &mut step, Some(self.slots[0].ty));
                    jump!(has_begun.then(|| step.number()))
                }
                Step::Define => {
                    self.define(Type::from_table(step.number()));
                    step.position()
                }
                Step::Push => check!(self.push_operands(search, &mut step)),
                Step::Override => {
                    self.last_draft().overridden = step.number();
                    step.position()
                }
                Step::End => {
                    self.end();
                    step.position()
                }

                Step::Form => self.call_form(search, step.small() as u8, false, step)?,
                Step::SharedForm => self.call_form(search, step.number() as u8, true, step)?,
                Step::Return => match self.push_operands(search, &mut step) {
                    true => self.leave_form()?,
                    false => self.go_back()?,
                },
                Step::Bind => check!(self.bind_outputs(search, step.number()).is_some()),

                Step::Rewrite => return Some(Match::Rewrite(Site(step.remaining()))),
                Step::Finish => return Some(Match::Finish),
                Step::FinishIfFits => match self.fits(search, step.short()) {
                    true => return Some(Match::Finish),
                    false => self.go_back()?,
                },
                Step::Accept => {
                    let (site, count) = (Site(step.remaining()), step.clone().small() as u8);
                    match self.push_operands(search, &mut step) {
                        true => return Some(Match::Accept(count, site)),
                        false => self.go_back()?,
                    }
                }
            };
        }
    }

    #[inline(always)]
    pub fn forget_questions(&mut self) {
        self.depth = 0;
        self.asked.clear();
    }

    #[inline(always)]
    fn ask(&mut self, node: NodeId) -> NodeId {
        self.asked.push(node);
        node
    }

    /// Puts a node's operands in the slots from `top` on, and gives the first that stays free.
    #[inline(always)]
    fn open(&mut self, graph: &impl Graph, node: NodeId, mut top: u8) -> u8 {
        self.depth = self.depth.wrapping_add(1);
        for operand in graph.operands(node) {
            self.slots[top] = Slot::of(graph, operand);
            top = top.wrapping_add(1);
        }
        top
    }

    #[inline(always)]
    fn add_slot(&mut self, slot: Slot) {
        self.slots[self.frame.top] = slot;
        self.frame.top = self.frame.top.wrapping_add(1);
    }
}
