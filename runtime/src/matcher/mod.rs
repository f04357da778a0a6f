//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! Rules lie in the code in order of rank, so the first to match wins. A `Pat` drafts its
//! instructions as it goes, and going back to a choice drops them. Jumps lead forward, forms do
//! not nest and backtracking is bounded, so it stops on any bytes.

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
use crate::table::{FewCases, Program, Reader, Site, SortedCases, Table, meets};
use state::{Choice, Frame};

/// After so many dead ends at one root, nothing matches. Twenty nested swaps take a quarter.
const MAX_BACKTRACKS: u32 = 1 << 22;

/// What one search reads.
pub(crate) struct Search<'a, G> {
    pub table: &'a Table<'a>,
    pub program: &'a Program<'a>,
    /// A bit for each set of processors: whether ours is in it.
    pub conditions: &'a [u8],
    pub graph: &'a G,
    pub root: NodeId,
    /// Whether a node that is not pure may move down to the root.
    pub can_sink: &'a dyn Fn(NodeId, NodeId) -> bool,
}

impl<G> Search<'_, G> {
    #[inline(always)]
    fn has_processor(&self, condition: u64) -> bool {
        meets(self.conditions, condition)
    }
}

/// How a rule has matched.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Match {
    /// A `Combine` or an `Expand`, whose operands are at this site.
    Rewrite(Site),
    /// A `Pat`, whose results are those of its last instruction.
    Finish,
    /// A `Pat`, whose results are so many last operands.
    Accept(u8),
}

impl Matcher {
    /// The best rule for the root.
    #[inline(always)]
    pub fn find<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        let root = Slot::of(search.graph, search.root);
        let start = search.program.root(root.op)?;
        self.slots[0] = root;
        (self.choice_count, self.patience) = (0, MAX_BACKTRACKS);
        self.frame = Frame {
            top: self.open(search.graph, search.root, 1),
            ..Frame::default()
        };
        self.run(search, Reader::from_end(search.program.code, start))
    }

    /// The next best after the last one found.
    pub fn find_next<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        self.run(search, Reader::default())
    }

    #[inline(never)]
    fn run<'a, G: Graph>(&mut self, search: &Search<'a, G>, mut code: Reader<'a>) -> Option<Match> {
        loop {
            let Some(head) = code.head() else {
                code = Reader::from_end(search.program.code, self.go_back()?);
                continue;
            };
            macro_rules! slot {
                () => {
                    slot!(code.small(head))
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
            macro_rules! skip {
                ($distance:expr) => {
                    $distance.map(|distance| code.skip(distance)).is_some()
                };
            }
            macro_rules! try_if {
                ($test:expr) => {
                    match ($test, code.number()) {
                        (true, other) => self.leave_choice(code.remaining_after(other), false),
                        (false, other) => skip!(Some(other)),
                    }
                };
            }

            let holds = match Step::from_byte(head) {
                Step::Fail => false,

                Step::Try => {
                    let other = code.short(head);
                    self.leave_choice(code.remaining_after(other), false)
                }
                Step::TryOp => try_if!(slot!().op.0 == code.number() as u16),
                Step::TryProcessor => try_if!(search.has_processor(code.small(head))),
                Step::TrySwitchOp => {
                    let (op, other) = (slot!().op, code.number());
                    match FewCases::read(&mut code).find(op.0) {
                        None => skip!(Some(other)),
                        case => {
                            self.leave_choice(code.remaining_after(other), false) && skip!(case)
                        }
                    }
                }
                Step::Screen => {
                    let (first, ops) = (code.byte(), code.word());
                    let has = |slot: &Slot| ops & slot.op.screen_bit() != 0;
                    let other = code.number();
                    has(slot!(first)) || has(slot!(first.wrapping_add(1))) || skip!(Some(other))
                }
                Step::Jump => skip!(Some(code.short(head))),
                Step::SwitchOp => {
                    let op = slot!().op;
                    skip!(FewCases::read(&mut code).find(op.0))
                }
                Step::SwitchType => {
                    let ty = slot!().ty;
                    skip!(FewCases::read(&mut code).find(ty.code()))
                }
                Step::Bisect => {
                    let slot = slot!(code.number());
                    let keys = [slot.op.0.into(), slot.ty.code().into(), slot.bits];
                    let key = keys[usize::from(code.byte()).min(2)];
                    skip!(SortedCases::read(&mut code).find(key))
                }

                Step::Op => slot!().op.0 == code.number() as u16,
                Step::IsConstant => slot!().op == Op::CONSTANT,
                Step::Type => slot!().ty.code() == code.number() as u16,
                Step::IsI32 => slot!().ty == Type::I32,
                Step::IsF32 => slot!().ty == Type::F32,
                Step::Bits => slot!().bits == code.number(),
                Step::Same => slot!().is_same_as(slot!(code.number())),
                Step::Flags => {
                    let (node, flags) = (node!(), Flags(code.number() as u16));
                    node.is_some_and(|node| search.graph.flags(self.ask(node)).contains(flags))
                }
                Step::Access => {
                    let access = Access::from_payload(slot!().bits);
                    let (spaces, limits) = (Spaces(code.number() as u32), code.byte());
                    (spaces == Spaces::NONE || spaces.contains(access.space))
                        && access.align_log2 >= limits >> 1
                        && (access.is_plain() || limits & 1 != 0)
                }
                Step::Arity => {
                    let (node, count) = (node!(code.number()), code.number() as usize);
                    node.is_some_and(|node| search.graph.operand_count(node) == count)
                }
                Step::OneUse => {
                    node!().is_some_and(|node| search.graph.use_count(self.ask(node)) == 1)
                }
                Step::Foldable => node!(code.number()).is_some_and(|it| self.fold(search, it)),
                Step::Processor => search.has_processor(code.small(head)),
                Step::Guard => self.evaluate(search, code.short(head)) == Some(1),
                Step::Fits => {
                    let guard = code.short(head);
                    self.special_forms < 2 || self.evaluate(search, guard) == Some(1)
                }

                Step::Open => node!().is_some_and(|node| {
                    self.frame.top = self.open(search.graph, node, self.frame.top);
                    true
                }),
                Step::Commute => {
                    let first = code.small(head) as u8;
                    self.add_slot(*slot!(first));
                    self.add_slot(*slot!(first.wrapping_add(1)));
                    self.leave_choice(code.remaining(), true)
                }
                Step::Compute => {
                    let value = self.evaluate(search, code.short(head));
                    let ty = Type::from_table(code.number());
                    value.is_some_and(|bits| self.add_slot(Slot::made(Op::CONSTANT, ty, bits)))
                }
                Step::Physical => {
                    let register = Slot::made(Slot::PHYSICAL, Type::VOID, code.number());
                    register.bits < search.table.counts.registers.into() && self.add_slot(register)
                }

                Step::Begin => self.begin(search, head, &mut code),
                Step::BeginLikeRoot => {
                    self.begin(search, head, &mut code) && self.define(self.slots[0].ty)
                }
                Step::Define => self.define(Type::from_table(code.number())),
                Step::Push => self.push_operands(search, code.small(head) as u8, &mut code),
                Step::Override => {
                    self.last_draft().overridden = code.number();
                    true
                }
                Step::End => self.end(),

                Step::Form => self.call_form(search, code.small(head) as u8, false, &mut code),
                Step::SharedForm => self.call_form(search, code.small(head) as u8, true, &mut code),
                Step::Return => {
                    let pushed = self.push_operands(search, code.small(head) as u8, &mut code);
                    let frame = &mut self.frame;
                    code = Reader::from_end(search.program.code, frame.caller);
                    (frame.caller, frame.base, frame.top) = (0, 0, frame.limit);
                    pushed
                }
                Step::Bind => self.bind_outputs(search, code.number()).is_some(),

                Step::Rewrite => return Some(Match::Rewrite(Site(code.remaining()))),
                Step::Finish => {
                    self.last_draft().end_operand = self.frame.operand_count;
                    return Some(Match::Finish);
                }
                Step::Accept => {
                    let count = code.small(head) as u8;
                    if self.push_operands(search, count, &mut code) {
                        return Some(Match::Accept(count));
                    }
                    false
                }
            };
            if !holds {
                code = Reader::from_end(search.program.code, self.go_back()?);
            }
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

    #[inline(always)]
    fn leave_choice(&mut self, next: u32, swaps: bool) -> bool {
        let frame = self.frame;
        self.choices[self.choice_count] = Choice { frame, next, swaps };
        self.choice_count = self.choice_count.wrapping_add(1);
        true
    }

    /// Restores the latest choice, and says where its code goes on.
    #[inline(always)]
    fn go_back(&mut self) -> Option<u32> {
        self.choice_count = self.choice_count.checked_sub(1)?;
        self.patience = self.patience.checked_sub(1)?;
        let choice = &self.choices[self.choice_count];
        (self.frame, self.special_forms) = (choice.frame, 2);
        if choice.swaps {
            let [a, b] = [1, 2].map(|depth| self.frame.top.wrapping_sub(depth));
            (self.slots[a], self.slots[b]) = (self.slots[b], self.slots[a]);
        }
        Some(choice.next)
    }

    /// Puts a node's operands in the slots from `top` on, and gives the first that stays free.
    #[inline(always)]
    fn open(&mut self, graph: &impl Graph, node: NodeId, top: u8) -> u8 {
        self.depth = self.depth.wrapping_add(1);
        graph.operands(node).fold(top, |top, operand| {
            self.slots[top] = Slot::of(graph, operand);
            top.wrapping_add(1)
        })
    }

    #[inline(always)]
    fn add_slot(&mut self, slot: Slot) -> bool {
        self.slots[self.frame.top] = slot;
        self.frame.top = self.frame.top.wrapping_add(1);
        true
    }
}
