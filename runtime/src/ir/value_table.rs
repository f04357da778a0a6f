//! Value numbering: finds an existing pure node that equals a new one.
//!
//! Most nodes are the first user of their latest operand. They are filed under that operand, which
//! needs no hash and keeps a huge function's lookups in the CPU's cache. The other nodes go into an
//! open-addressed hash table. An entry that has gone stale fails the comparison.
//!
//! Each hash has one bucket, so the stale entries of a node that is rewritten again and again do not
//! pile up. If two different nodes have the same 31 bits of hash, the later displaces the earlier,
//! which at worst leaves a duplicate.

use alloc::vec::Vec;

use super::{Node, NodeId};

#[derive(Debug)]
pub(crate) struct ValueTable {
    /// For each node, the first one that had it as its latest operand.
    first_users: Vec<NodeId>,
    /// Each has a hash, or 0 if it is vacant. The length is a power of two.
    buckets: Vec<(u32, NodeId)>,
    filled: usize,
}

impl ValueTable {
    pub fn with_capacity(nodes: usize) -> ValueTable {
        ValueTable {
            first_users: alloc::vec![NodeId::NONE; 2 * nodes],
            buckets: alloc::vec![(0, NodeId(0)); (nodes + 32).next_power_of_two()],
            filled: 0,
        }
    }

    /// The entry for nodes like `node`. It holds an equal node, or else [`NodeId::NONE`]. The
    /// comparison ignores flags, and the order of commutative operands.
    #[inline(always)]
    pub fn entry(
        &mut self,
        node: Node,
        far: &[NodeId],
        stored: impl Fn(NodeId) -> Option<Node>,
    ) -> &mut NodeId {
        let [a, b, c] = (node.operands.near()).unwrap_or_else(|| digest(node.operands.far(far)));
        if (1..=3).contains(&node.operands.count()) {
            let latest = a.max(b).max(c).index();
            if latest >= self.first_users.len() {
                self.first_users.resize(2 * latest + 64, NodeId::NONE);
            }
            if self.first_users[latest] == NodeId::NONE
                || are_equal(far, stored(self.first_users[latest]), node)
            {
                return &mut self.first_users[latest];
            }
        }
        if 2 * self.filled >= self.buckets.len() {
            self.grow();
        }
        let swaps = a < b && node.op.is_commutative();
        let pair = (u64::from(a.0) << 32 | u64::from(b.0)).rotate_left(32 * u32::from(swaps));
        let rest = u64::from(c.0) << 32 | u64::from(node.ty.code()) << 16 | u64::from(node.op.0);
        let hash = mix(
            pair ^ node.payload.wrapping_mul(0x2545_f491_4f6c_dd1d),
            rest,
        ) as u32
            | 1 << 31;
        let index = self.probe(hash);
        let (stored_hash, id) = &mut self.buckets[index];
        self.filled += usize::from(*stored_hash == 0);
        if *stored_hash == 0 || !are_equal(far, stored(*id), node) {
            (*stored_hash, *id) = (hash, NodeId::NONE);
        }
        id
    }

    /// The bucket that has `hash`, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u32) -> usize {
        let mut index = hash as usize;
        loop {
            index &= self.buckets.len() - 1;
            if [0, hash].contains(&self.buckets[index].0) {
                return index;
            }
            index += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = alloc::vec![(0, NodeId(0)); 4 * self.buckets.len()];
        let old = core::mem::replace(&mut self.buckets, larger);
        for bucket in old.into_iter().filter(|bucket| bucket.0 != 0) {
            let index = self.probe(bucket.0);
            self.buckets[index] = bucket;
        }
    }
}

#[inline(always)]
fn are_equal(far: &[NodeId], one: Option<Node>, other: Node) -> bool {
    let Some(one) = one else { return false };
    (one.op, one.ty, one.payload) == (other.op, other.ty, other.payload)
        && one.operands.count() == other.operands.count()
        && match (one.operands.near(), other.operands.near()) {
            (Some([a, b, c]), Some(near)) => {
                near == [a, b, c] || (near == [b, a, c] && one.op.is_commutative())
            }
            _ => one.operands.far(far) == other.operands.far(far),
        }
}

/// The first two of many operands, and a hash of the others.
#[inline(never)]
fn digest(operands: &[NodeId]) -> [NodeId; 3] {
    let later = (operands[2..].iter()).fold(0, |hash, it| mix(hash, it.0.into()));
    [operands[0], operands[1], NodeId(later as u32)]
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0xf135_7aea_2e62_a9c5) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}
