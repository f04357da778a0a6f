//! What each step of the byte code does.

use super::Query;
use super::search::Search;
use super::slot::Slot;
use super::state::{Matcher, Retry};
use crate::graph::Graph;
use crate::ir::{Access, Flags, Op, Spaces, Type};
use crate::table::code::{Limits, Step};
use crate::table::{Cursor, FewCases, SortedCases};

impl Matcher {
    /// Executes a step whose first byte is `HEAD`. Returns the next position, or `None` if the step
    /// fails.
    #[inline(always)]
    pub(super) fn step<G: Graph, const HEAD: u8>(
        &mut self,
        search: &Search<G>,
        mut step: Cursor,
    ) -> Option<u32> {
        let (code, graph) = (search.program.code, search.graph);
        macro_rules! slot {
            () => {
                slot!(step.small())
            };
            ($number:expr) => {
                self.slot($number.into())
            };
        }
        macro_rules! node {
            ($($number:expr)?) => {
                slot!($($number)?).node(search.root)?
            };
        }
        macro_rules! check {
            ($holds:expr) => {
                $holds.then_some(step.position())?
            };
        }
        macro_rules! try_if {
            ($holds:expr) => {
                match ($holds, step.near()) {
                    (true, other) => self.fork(step.position(), step.after(other)),
                    (false, other) => step.after(other),
                }
            };
        }
        macro_rules! switch {
            ($key:expr, $cases:ident) => {{
                let key = $key;
                let case = $cases::read(code, &mut step)?.find(key)?;
                step.after(case)
            }};
        }

        Some(match const { Step::from_byte(HEAD) } {
            Step::Fail => return None,

            Step::Try => {
                let other = step.short();
                self.fork(step.position(), step.after(other))
            }
            Step::TryOp => try_if!(slot!().op.0 == step.near() as u16),
            Step::TryProcessor => try_if!(search.conditions.has(step.small())),
            Step::TryGuard => try_if!(self.holds(search, step.short())),
            Step::TryEither => self.try_either(code, step)?,
            Step::TrySwitchOp => {
                let (op, other) = (slot!().op, step.far());
                match FewCases::read(code, &mut step)?.find(op.0) {
                    Some(case) => self.fork(step.after(case), step.after(other)),
                    None => step.after(other),
                }
            }
            Step::Commute => {
                let pair = self.frame.base.wrapping_add(step.byte());
                self.push_choice(step.position(), Retry::Swapped(pair));
                step.position()
            }

            Step::Screen => {
                let (first, ops) = (step.byte(), step.word());
                let has = |slot: &Slot| ops & slot.op.screen_bit() != 0;
                let passes = has(slot!(first)) || has(slot!(first.wrapping_add(1)));
                let other = step.far();
                step.after(if passes { 0 } else { other })
            }
            Step::Jump => {
                let distance = step.short();
                step.after(distance)
            }
            Step::SwitchOp => switch!(slot!().op.0, FewCases),
            Step::SwitchType => switch!(slot!().ty.code(), FewCases),
            Step::SwitchSpace => switch!(slot!(step.byte()).space().into(), FewCases),
            Step::Bisect => switch!(slot!(step.byte()).key(step.byte()), SortedCases),

            Step::Op => check!(slot!().op.0 == step.near() as u16),
            Step::IsConstant => check!(slot!().op == Op::CONSTANT),
            Step::Type => check!(slot!(step.byte()).ty.code() == step.number() as u16),
            Step::IsI32 => check!(slot!().ty == Type::I32),
            Step::IsF32 => check!(slot!().ty == Type::F32),
            Step::Bits => check!(slot!().bits == step.number()),
            Step::Constant => check!(slot!().op == Op::CONSTANT && slot!().bits == step.number()),
            Step::Within => check!(slot!(step.byte()).bits & !step.number() == 0),
            Step::Same => {
                self.queries.compares_nodes = true;
                check!(slot!(step.byte()).is_same_as(slot!(step.byte())))
            }
            Step::Flags => {
                let (node, flags) = (node!(step.byte()), Flags(step.number() as u16));
                check!(
                    graph
                        .flags(self.record_use_read(Query::Flags, node))
                        .contains(flags)
                )
            }
            Step::Access => {
                let access = Access::from_payload(slot!(step.byte()).bits);
                let (spaces, limits) =
                    (Spaces(step.number() as u32), Limits::decode(step.number()));
                check!(
                    (spaces == Spaces::NONE || spaces.contains(access.space))
                        && access.align_log2 >= limits.align_log2
                        && (access.is_plain() || limits.maybe_volatile)
                        && !(access.atomic && limits.not_atomic)
                        && access.consistency.is_met_by(limits.consistency)
                )
            }
            Step::Arity => check!(graph.operand_count(node!(step.byte())) as u64 == step.number()),
            Step::OneUse => {
                let node = node!();
                check!(graph.use_count(self.record_use_read(Query::HasOneUse, node)) == 1)
            }
            Step::Foldable => check!(self.fold(search, node!(step.byte()))),
            Step::Processor => check!(search.conditions.has(step.small())),
            Step::Guard => check!(self.holds(search, step.short())),
            Step::Fits => check!(self.fits(search, step.short())),

            Step::Open => {
                self.open_below(graph, node!());
                step.position()
            }
            Step::OpenOp => {
                let next = check!(slot!().op.0 == step.near() as u16);
                self.open_below(graph, node!());
                next
            }
            Step::Compute => {
                let bits = self.evaluate(search, step.short())?;
                self.add_slot(Slot::made(
                    Op::CONSTANT,
                    Type::from_table(step.number()),
                    bits,
                ));
                step.position()
            }
            Step::Physical => {
                let register = step.number();
                self.add_slot(Slot::made(Slot::PHYSICAL, Type::VOID, register));
                check!(register < search.table.counts.registers.into())
            }

            Step::Begin => check!(self.begin(search, &mut step, None)),
            Step::BeginLikeRoot => check!(self.begin(search, &mut step, Some(self.slots[0].ty))),
            Step::BeginAndJump => {
                check!(self.begin(search, &mut step, Some(self.slots[0].ty)));
                let distance = step.far();
                step.after(distance)
            }
            Step::Define => {
                self.define(Type::from_table(step.number()));
                step.position()
            }
            Step::Push => self.push_operands(search, step)?,
            Step::Override => {
                self.draft.overridden = step.number();
                step.position()
            }
            Step::End => {
                self.end();
                step.position()
            }

            Step::Form => {
                self.call_form(search, [step.small(), step.near()], false, step.position())?
            }
            Step::SharedForm => self.call_form(
                search,
                [step.byte().into(), step.number()],
                true,
                step.position(),
            )?,
            Step::Return => {
                self.push_operands(search, step)?;
                self.leave_form()?
            }
            Step::Bind => {
                self.bind_outputs(search, step.byte(), step.byte())?;
                step.position()
            }

            Step::Rewrite => {
                self.site = search.site(&step);
                self.stop()
            }
            Step::Accept => self.accept(search.site(&step), step.byte())?,
            kind @ (Step::Finish | Step::FinishIfFits) => {
                check!((kind == Step::Finish || self.fits(search, step.short())));
                self.close();
                self.finish()?
            }
        })
    }

    /// Tries each order of two commutative operands in which the tested slot has the wanted
    /// operation.
    #[inline(always)]
    fn try_either<'a>(&mut self, code: &'a [u8], mut step: Cursor<'a>) -> Option<u32> {
        let pair = self.frame.base.wrapping_add(step.small() as u8);
        let ops = [pair, pair.wrapping_add(1)].map(|slot| self.slots[slot].op);
        // These steps come in long chains, so one call loops over a whole chain.
        let (op, link) = loop {
            let (op, link) = (Op(step.near() as u16), step.near());
            // One branch, where `||` would give two that are hard to predict.
            if u32::from(op.0 ^ ops[0].0) * u32::from(op.0 ^ ops[1].0) == 0 {
                break (op, link);
            }
            let other = (link > 1).then_some(step.after(link / 2))?;
            match step.alike_at(code, other) {
                Some(next) => step = next,
                None => return Some(other),
            }
        };
        self.push_choice_if(link > 1, step.after(link / 2), Retry::Unchanged);
        if ops[0] == ops[1] {
            self.push_choice(step.position(), Retry::Swapped(pair));
        } else {
            self.swap_if((op == ops[0]) == (link % 2 == 1), pair);
        }
        Some(step.position())
    }
}
