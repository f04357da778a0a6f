//! The hash table for value numbering: it finds an existing pure node that equals a new one.
//!
//! The table is open-addressed and holds only node ids. Rewriting often removes a node right after
//! adding it, which here costs one store. A stale id is harmless, since it fails the comparison.
//!
//! A node's first probe lands near those of the nodes around it, so that a huge function stays in
//! the CPU's cache. Later probes are scattered, so that many users of one value do not form a
//! cluster.

use alloc::vec::Vec;

use super::{Function, Node, NodeId, Op};

/// Marks an empty bucket. No node has this id.
const VACANT: NodeId = NodeId(u32::MAX);

const BUCKETS_PER_NODE: usize = 4;
/// The number of buckets over which the first probes of one value's users are spread.
const NEIGHBOURHOOD: usize = 1 << 12;

#[derive(Debug)]
pub(super) struct ValueTable {
    /// The length is a power of two.
    buckets: Vec<NodeId>,
    /// How many more buckets may be filled before the table grows.
    vacancies: usize,
    /// The bucket that was filled last.
    newest: usize,
}

/// The bucket of a node: it holds an equal one, or it is vacant.
#[derive(Clone, Copy)]
pub(super) struct Bucket {
    index: usize,
    pub equal: Option<NodeId>,
}

impl ValueTable {
    pub fn with_capacity(nodes: usize) -> ValueTable {
        let count = (BUCKETS_PER_NODE * nodes).next_power_of_two().max(64);
        ValueTable {
            buckets: alloc::vec![VACANT; count],
            vacancies: count / 2,
            newest: 0,
        }
    }

    /// Looks for a node of `nodes` that equals `node`. The comparison ignores flags, and the order
    /// of commutative operands.
    #[inline(always)]
    pub fn find(&self, nodes: &[Node], far: &[NodeId], node: &Node) -> Bucket {
        let mask = self.buckets.len() - 1;
        let (place, hash) = place_and_hash(far, node);
        let mut index = (place.wrapping_mul(BUCKETS_PER_NODE))
            .wrapping_add(hash as usize % NEIGHBOURHOOD)
            & mask;
        loop {
            let id = self.buckets[index];
            if id == VACANT {
                return Bucket { index, equal: None };
            }
            if let Some(other) = nodes.get(id.index())
                && (other.op, other.ty, other.payload) == (node.op, node.ty, node.payload)
                && have_equal_operands(far, other, node)
            {
                let equal = Some(id);
                return Bucket { index, equal };
            }
            index = index.wrapping_add((hash >> 32) as usize | 1) & mask;
        }
    }

    /// `function` has the node already.
    #[inline(always)]
    pub fn fill(&mut self, bucket: Bucket, node: NodeId, function: &Function) {
        self.buckets[bucket.index] = node;
        if bucket.equal.is_none() {
            (self.newest, self.vacancies) = (bucket.index, self.vacancies - 1);
            if self.vacancies == 0 {
                self.grow(function);
            }
        }
    }

    /// Removes the newest entry. No probe sequence passes through its bucket yet, so no tombstone
    /// is needed.
    #[inline(always)]
    pub fn withdraw(&mut self, last: NodeId) {
        if let Some(newest) = self.buckets.get_mut(self.newest).filter(|it| **it == last) {
            (*newest, self.vacancies) = (VACANT, self.vacancies + 1);
        }
    }

    #[cold]
    fn grow(&mut self, function: &Function) {
        let old = core::mem::replace(self, ValueTable::with_capacity(self.buckets.len()));
        let is_there = |id: &NodeId| id.index() < function.node_count();
        for id in old.buckets.into_iter().filter(is_there) {
            let bucket = self.find(&function.nodes, &function.far_operands, &function[id]);
            if bucket.equal.is_none_or(|equal| equal < id) {
                self.buckets[bucket.index] = id;
                self.vacancies -= usize::from(bucket.equal.is_none());
            }
        }
        self.newest = usize::MAX;
    }
}

#[inline(always)]
fn have_equal_operands(far: &[NodeId], one: &Node, other: &Node) -> bool {
    match (one.operands.near(), other.operands.near()) {
        (Some([a, b, c]), Some(near)) => {
            one.operands.count() == other.operands.count()
                && (near == [a, b, c] || (near == [b, a, c] && one.op.is_commutative()))
        }
        (None, None) => are_equal(one.op, one.operands.list(far), other.operands.list(far)),
        _ => false,
    }
}

#[inline(never)]
fn are_equal(op: Op, these: &[NodeId], those: &[NodeId]) -> bool {
    match (these, those) {
        ([a, b, these @ ..], [c, d, those @ ..]) => {
            ((a, b) == (c, d) || ((a, b) == (d, c) && op.is_commutative()))
                && these.iter().eq(those)
        }
        _ => false,
    }
}

/// The base of the first probe, and a hash. The base follows the later operand, or a payload such
/// as a label. Neither depends on the order of the first two operands.
#[inline(always)]
fn place_and_hash(far: &[NodeId], node: &Node) -> (usize, u64) {
    let [a, b, c] = match node.operands.near() {
        Some(near) => near.map(|id| id.0),
        None => digest(node.operands.list(far)),
    };
    let pair = u64::from(a.max(b)) << 32 | u64::from(a.min(b));
    let rest = u64::from(c) << 32 | u64::from(node.ty.code()) << 16 | u64::from(node.op.0);
    (
        (a.max(b) ^ node.payload as u32) as usize,
        mix(pair ^ node.payload, rest),
    )
}

/// The first two of many operands, and a hash of the others.
#[inline(never)]
fn digest(operands: &[NodeId]) -> [u32; 3] {
    let later = (operands[2..].iter()).fold(0, |hash, it| mix(hash, it.0.into()));
    [operands[0].0, operands[1].0, later as u32]
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0xf135_7aea_2e62_a9c5) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}
