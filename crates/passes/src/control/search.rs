//! Lowers each `switch` to a binary search, with a jump table wherever the cases are dense.

use dagsel_runtime::description::{ControlOps, SwitchLowering};
use dagsel_runtime::ir::{Access, BlockId, Effects, Function, NewNode, NodeId, Op, Space, Type};

use super::switch::cases;
use crate::bits::Bits;
use crate::rebuild::{Rebuild, is_dead_end};
use crate::settings::Settings;

/// So many ranges are tested one after another.
const MOST_IN_A_CHAIN: usize = 3;

/// Consecutive cases of one block. The numbers are signed, so that those around zero are dense.
#[derive(Clone, Copy)]
struct Range {
    first: i128,
    last: i128,
    target: BlockId,
}

struct Search<'a> {
    lowering: &'a SwitchLowering,
    /// The operations of a jump table, and the type of its entries.
    tables: Option<(ControlOps, Type)>,
    table_count: u64,
}

pub fn run(old: &Function, lowering: &SwitchLowering, settings: &Settings) -> Function {
    let pointer = settings.memory(Space::CONSTANT).and_then(|it| it.pointer);
    let mut search = Search {
        lowering,
        tables: (settings.description.machine.control.zip(pointer))
            .filter(|_| lowering.min_entries > 0),
        table_count: 0,
    };
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        match old[node].op {
            Op::SWITCH if walk.only_successor(node).is_none() => search.lower(&mut walk, node),
            _ => walk.copy(node),
        }
    }
    walk.finish()
}

impl Search<'_> {
    fn lower(&mut self, walk: &mut Rebuild, switch: NodeId) {
        let (default, mut cases) = cases(walk.old, switch);
        let ty = walk.old[walk.old.operands(switch)[0]].ty;
        cases.retain(|(_, target)| *target != default && !is_dead_end(walk.old, *target));
        let mut cases = Vec::from_iter(
            cases
                .iter()
                .map(|(value, target)| (ty.signed((*value).into()), *target)),
        );
        cases.sort_unstable();
        let runs = cases.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1);
        let ranges = Vec::from_iter(runs.map(|run| Range {
            first: run[0].0,
            last: run[run.len() - 1].0,
            target: run[0].1,
        }));
        let default = Some(default).filter(|it| !is_dead_end(walk.old, *it));

        let mut pending = vec![(None, &ranges[..])];
        while let Some((label, ranges)) = pending.pop() {
            label.into_iter().for_each(|it| walk.new.start_block(it));
            let tested = walk.operand(switch, 0);
            if let Some(tables) = self.tables.filter(|_| self.is_dense(ranges)) {
                self.table(walk, tables, tested, ranges, default);
            } else if ranges.len() <= MOST_IN_A_CHAIN {
                chain(walk, tested, ranges, default);
            } else {
                let (low, high) = ranges.split_at(ranges.len() / 2);
                let is_low = walk
                    .new
                    .with_constant(Op::SETLT, tested, bits(ty, high[0].first));
                let labels = [walk.new.new_block(), walk.new.new_block()];
                walk.new.branch(is_low, labels[0], labels[1]);
                pending.extend([(Some(labels[1]), high), (Some(labels[0]), low)]);
            }
        }
    }

    fn is_dense(&self, ranges: &[Range]) -> bool {
        let cases: i128 = ranges.iter().map(|it| it.last - it.first + 1).sum();
        ranges.len() >= self.lowering.min_entries
            && ranges.iter().any(|it| it.target != ranges[0].target)
            && 100 * cases
                >= i128::from(self.lowering.min_density.max(1))
                    * (ranges[ranges.len() - 1].last - ranges[0].first + 1)
    }

    fn table(
        &mut self,
        walk: &mut Rebuild,
        (ops, pointer): (ControlOps, Type),
        tested: NodeId,
        ranges: &[Range],
        default: Option<BlockId>,
    ) {
        let (ty, first, last) = (
            walk.new.type_of(tested),
            ranges[0].first,
            ranges[ranges.len() - 1].last,
        );
        let index = walk.new.offset_by(Op::SUB, tested, bits(ty, first) as u64);
        if let Some(default) = default {
            let is_outside = walk
                .new
                .with_constant(Op::SETUGT, index, bits(ty, last - first));
            leave_if(walk, is_outside, default);
        }
        let (new, number) = (&mut walk.new, self.table_count);
        self.table_count += 1;
        let (index, size) = (
            new.resize(Op::ZEXT, index, pointer),
            pointer.size_in_bytes(),
        );
        let offset = new.with_constant(Op::SHL, index, size.ilog2().into());
        let table = new.constant(Type::I32, number.into());
        let table = new.node(ops.jump_table, pointer, &[table]);
        let entry = new.binary(Op::ADD, table, offset);
        let address = new.load(pointer, entry, Access::new(Space::CONSTANT, size.into()));
        new.add(
            NewNode::new(ops.brind, Type::VOID).effects(Effects::Ordered),
            &[address],
        );
        let mut entries = Vec::new();
        for range in ranges {
            entries.resize(
                (range.first - first) as usize,
                default.unwrap_or(range.target),
            );
            entries.resize((range.last - first) as usize + 1, range.target);
        }
        let entries = Vec::from_iter(entries.into_iter().map(|it| walk.edge(it)));
        walk.new.add(
            NewNode::new(Op::BR_TABLE, Type::VOID).payload(number),
            &entries,
        );
    }
}

fn bits(ty: Type, number: i128) -> u128 {
    number as u128 & ty.mask()
}

fn chain(walk: &mut Rebuild, tested: NodeId, mut ranges: &[Range], default: Option<BlockId>) {
    let last = default.or_else(|| Some(ranges.split_off_last()?.target));
    let ty = walk.new.type_of(tested);
    for range in ranges {
        let is_within = match range.last - range.first {
            0 => walk
                .new
                .with_constant(Op::SETEQ, tested, bits(ty, range.first)),
            length => {
                let distance = walk
                    .new
                    .offset_by(Op::SUB, tested, bits(ty, range.first) as u64);
                walk.new
                    .with_constant(Op::SETULE, distance, bits(ty, length))
            }
        };
        leave_if(walk, is_within, range.target);
    }
    let target = walk.edge(last.expect("a switch with several successors has a case"));
    walk.new.node(Op::BR, Type::VOID, &[target]);
}

/// Branches to the old block `target`, and else goes on in a new one.
fn leave_if(walk: &mut Rebuild, condition: NodeId, target: BlockId) {
    let (taken, next) = (walk.edge(target), walk.new.new_block());
    let otherwise = walk.new.target(next);
    walk.new
        .node(Op::BRCOND, Type::VOID, &[condition, taken, otherwise]);
    walk.new.start_block(next);
}
