//! The interface through which the interpreter reads a host compiler's IR.

mod import;

use core::ops::Range;

use crate::facts::Fact;
use crate::ir::{BlockId, Effects, Flags, Function, NodeId, Op, Type};
pub use import::import;

/// A read-only view of one function, which is all that rules need.
///
/// Nodes are numbered from 0, block after block. A block starts with its phis and ends with its
/// terminator. An operand has a lower number than its user, unless the user is a phi. Operands and
/// payloads are as [`Op`] describes them: a constant, an argument and a branch's target are nodes
/// too. Selection trusts all this, and [`import()`] checks it.
///
/// ```
/// use dagsel_runtime::graph::{Graph, import};
/// use dagsel_runtime::ir::{NodeId, Op, Signature, Type};
///
/// /// Each step's operation, operands and constant.
/// struct Steps(Vec<(Op, Vec<u32>, u64)>);
///
/// impl Graph for Steps {
///     fn node_count(&self) -> usize { self.0.len() }
///     fn op(&self, node: NodeId) -> Op { self.0[node.index()].0 }
///     fn ty(&self, node: NodeId) -> Type {
///         if self.op(node) == Op::RET { Type::VOID } else { Type::I32 }
///     }
///     fn operand_count(&self, node: NodeId) -> usize { self.0[node.index()].1.len() }
///     fn operand(&self, node: NodeId, index: usize) -> NodeId {
///         NodeId(self.0[node.index()].1[index])
///     }
///     fn payload(&self, node: NodeId) -> u64 { self.0[node.index()].2 }
/// }
///
/// let steps = vec![(Op::CONSTANT, vec![], 6), (Op::MUL, vec![0, 0], 0), (Op::RET, vec![1], 0)];
/// let signature = Signature { results: vec![Type::I32], ..Signature::default() };
/// let function = import(&Steps(steps), signature, &[]).unwrap();
/// let ret = function.nodes().last().unwrap();
/// assert_eq!(function.constant(function.operands(ret)[0]), Some(36));
/// ```
pub trait Graph {
    /// The number of nodes in all blocks.
    fn node_count(&self) -> usize;

    /// A generic operation, or one from the generated module's `operation`.
    fn op(&self, node: NodeId) -> Op;

    /// The type of the first result, or [`Type::VOID`].
    fn ty(&self, node: NodeId) -> Type;

    fn operand_count(&self, node: NodeId) -> usize;

    fn operand(&self, node: NodeId, index: usize) -> NodeId;

    /// All operands. A host can override this with something faster.
    #[inline]
    fn operands(&self, node: NodeId) -> impl Iterator<Item = NodeId>
    where
        Self: Sized,
    {
        (0..self.operand_count(node)).map(move |index| self.operand(node, index))
    }

    /// A constant's bits, zero-extended, an [`Access`](crate::ir::Access) or an id. Otherwise 0.
    fn payload(&self, node: NodeId) -> u64;

    /// The numbers of a block's nodes, or `None` after the last block. By default there is one.
    fn block(&self, block: BlockId) -> Option<Range<u32>> {
        (block.0 == 0).then(|| 0..self.node_count() as u32)
    }

    /// The predecessor that an operand of a phi comes from.
    fn phi_block(&self, _phi: NodeId, _index: usize) -> BlockId {
        BlockId(0)
    }

    fn flags(&self, _node: NodeId) -> Flags {
        Flags::NONE
    }

    /// A host must answer this for a declared operation that is not pure, or it may be dropped.
    /// The generated module's `effects` has the answer.
    fn effects(&self, node: NodeId) -> Effects {
        self.op(node).effects(self.payload(node))
    }

    /// An upper bound on the number of operands that refer to the node. With the default, no load
    /// is folded.
    fn use_count(&self, _node: NodeId) -> u32 {
        u32::MAX
    }

    /// What the host knows about a scalar of up to 64 bits: its known zeros, known ones, sign bits or
    /// uniformity. An answer must not depend on a node's flags, because value numbering can remove
    /// them.
    fn fact(&self, _fact: Fact, _node: NodeId) -> Option<u64> {
        None
    }
}

/// The methods of [`Graph`] that read a function of the bundled DAG.
macro_rules! bundled_graph {
    ($self:ident => $function:expr) => {
        #[inline]
        fn node_count(&$self) -> usize {
            $function.nodes.len()
        }

        #[inline]
        fn op(&$self, node: NodeId) -> Op {
            $function[node].op
        }

        #[inline]
        fn ty(&$self, node: NodeId) -> Type {
            $function[node].ty
        }

        #[inline]
        fn operand_count(&$self, node: NodeId) -> usize {
            Function::operands($function, node).len()
        }

        #[inline]
        fn operand(&$self, node: NodeId, index: usize) -> NodeId {
            Function::operands($function, node)[index]
        }

        #[inline]
        fn operands(&$self, node: NodeId) -> impl Iterator<Item = NodeId> {
            Function::operands($function, node).iter().copied()
        }

        #[inline]
        fn payload(&$self, node: NodeId) -> u64 {
            $function[node].payload
        }

        #[inline]
        fn block(&$self, block: BlockId) -> Option<Range<u32>> {
            (block.index() < $function.block_count()).then(|| $function.block_range(block))
        }

        fn phi_block(&$self, phi: NodeId, index: usize) -> BlockId {
            $function.phi_blocks(phi)[index]
        }

        #[inline]
        fn flags(&$self, node: NodeId) -> Flags {
            $function[node].flags
        }

        #[inline]
        fn effects(&$self, node: NodeId) -> Effects {
            $function[node].effects
        }

        #[inline]
        fn use_count(&$self, node: NodeId) -> u32 {
            $function[node].uses
        }
    };
}

pub(crate) use bundled_graph;

/// This graph has no facts.
impl Graph for Function {
    bundled_graph!(self => self);
}

/// Each block with the numbers of its nodes.
pub(crate) fn blocks(graph: &(impl Graph + ?Sized)) -> impl Iterator<Item = (BlockId, Range<u32>)> {
    (0..).map_while(|number| Some((BlockId(number), graph.block(BlockId(number))?)))
}
