//! Remembers tiles by what the interpreter asked to find them.
//!
//! Most tiles look like an earlier one. The memo is a decision tree that grows as they are met: a
//! vertex holds a query, an edge an answer, and a leaf the shape of a tile. It gives exactly
//! what the interpreter would, and asks nothing twice.

use alloc::boxed::Box;

use super::shapes::ShapeId;
use crate::graph::Graph;
use crate::ir::NodeId;
use crate::matcher::Query;

/// The edges are hashed into so many places, of which half stay free.
const PLACES: usize = 1 << 12;
/// Nodes are numbered as they are met, from the root on. A number has so many bits.
const NUMBER_BITS: u32 = 4;
const MOST_NODES: usize = 1 << NUMBER_BITS;

/// A vertex is named by the place of the edge that leads to it.
type Place = usize;

const START: Place = PLACES;

/// An answer, with the vertex that asked in the low 16 bits of the first word.
type Key = [u64; 2];

const NO_EDGE: (Key, Vertex) = ([u64::MAX; 2], Vertex::Unknown);

#[derive(Clone, Copy, Debug)]
enum Vertex {
    Unknown,
    /// About the node with this number.
    Query(Query, u8),
    /// With the numbers of its inputs, the last in the lowest bits. The root is never one.
    Tile(ShapeId, u32),
}

#[derive(Debug)]
pub(super) struct Memo {
    edges: Box<[(Key, Vertex); PLACES]>,
    edge_count: usize,
}

impl Default for Memo {
    fn default() -> Memo {
        Memo {
            edges: (alloc::vec![NO_EDGE; PLACES].try_into()).expect("it has that length"),
            edge_count: 0,
        }
    }
}

/// All that a slot holds of a node that is one of so many operands.
#[inline(always)]
fn describe(graph: &impl Graph, node: NodeId, siblings: usize) -> Key {
    let kind = u64::from(graph.op(node).0) | u64::from(graph.ty(node).code()) << 16;
    [
        kind << 32 | u64::from(siblings as u16) << 16,
        graph.payload(node),
    ]
}

/// The answer to a query that is not about operands.
#[inline(always)]
fn answer(graph: &impl Graph, query: Query, node: NodeId) -> Key {
    let answer = match query {
        Query::Operands => None,
        Query::HasOneUse => Some((graph.use_count(node) == 1).into()),
        Query::UseCount => Some(graph.use_count(node).into()),
        Query::Flags => Some(graph.flags(node).0.into()),
        Query::Fact(fact) => graph.fact(fact, node),
    };
    [u64::from(answer.is_some()) << 32, answer.unwrap_or(0)]
}

impl Memo {
    pub fn clear(&mut self) {
        if core::mem::take(&mut self.edge_count) > 0 {
            self.edges.fill(NO_EDGE);
        }
    }

    pub fn is_full(&self) -> bool {
        self.edge_count >= PLACES / 2
    }

    /// The shape of the tile at a root, if one like it has been remembered. `input` is told the
    /// nodes whose registers it reads, from the last to the first.
    #[inline(always)]
    pub fn recall(
        &self,
        graph: &impl Graph,
        root: NodeId,
        mut input: impl FnMut(NodeId),
    ) -> Option<ShapeId> {
        let mut place = self.find(START, describe(graph, root, 0)).ok()?;
        let (mut nodes, mut count, mut opened) = ([NodeId(0); MOST_NODES], 1, root);
        nodes[0] = root;
        loop {
            let siblings = graph.operand_count(opened);
            for operand in graph.operands(opened) {
                place = self.find(place, describe(graph, operand, siblings)).ok()?;
                nodes[count % MOST_NODES] = operand;
                count += 1;
            }
            opened = loop {
                let node = |number: usize| nodes[number % MOST_NODES];
                match self.edges[place % PLACES].1 {
                    Vertex::Unknown => return None,
                    Vertex::Query(Query::Operands, number) => break node(number.into()),
                    Vertex::Query(query, number) => {
                        let answer = answer(graph, query, node(number.into()));
                        place = self.find(place, answer).ok()?;
                    }
                    Vertex::Tile(shape, mut numbers) => {
                        while numbers != 0 {
                            input(node(numbers as usize));
                            numbers >>= NUMBER_BITS;
                        }
                        return Some(shape);
                    }
                }
            };
        }
    }

    /// Remembers the tile that a search found after these queries, unless it is too large. Its inputs
    /// are from the last to the first.
    pub fn remember(
        &mut self,
        graph: &impl Graph,
        root: NodeId,
        queries: &[(Query, NodeId)],
        (shape, inputs): (ShapeId, &[NodeId]),
    ) -> Option<()> {
        let mut met = Met {
            nodes: [root; _],
            count: 1,
        };
        let mut place = self.follow(START, describe(graph, root, 0));
        place = self.follow_operands(place, graph, root, &mut met)?;
        for (index, &(query, node)) in queries.iter().enumerate() {
            let number = met.number(node)?;
            if queries[..index].contains(&(query, node)) {
                continue;
            }
            let next = match query {
                Query::Operands => self.follow_operands(place, graph, node, &mut met)?,
                _ => self.follow(place, answer(graph, query, node)),
            };
            // A node without operands gives no edge.
            (next != place).then_some(())?;
            self.edges[place].1 = Vertex::Query(query, number);
            place = next;
        }
        let mut numbers = 0u32;
        for input in inputs.iter().rev() {
            numbers = numbers.checked_mul(MOST_NODES as u32)? | u32::from(met.number(*input)?);
        }
        self.edges[place].1 = Vertex::Tile(shape, numbers);
        Some(())
    }

    #[inline(always)]
    fn follow_operands(
        &mut self,
        mut place: Place,
        graph: &impl Graph,
        node: NodeId,
        met: &mut Met,
    ) -> Option<Place> {
        let siblings = graph.operand_count(node);
        for operand in graph.operands(node) {
            *met.nodes.get_mut(met.count).filter(|_| operand < node)? = operand;
            met.count += 1;
            place = self.follow(place, describe(graph, operand, siblings));
        }
        Some(place)
    }

    /// Adds the edge unless it is there.
    #[inline(always)]
    fn follow(&mut self, from: Place, answer: Key) -> Place {
        self.find(from, answer).unwrap_or_else(|(place, key)| {
            self.edges[place].0 = key;
            self.edge_count += 1;
            place
        })
    }

    /// The place of an edge, or else where it belongs, with its key.
    #[inline(always)]
    fn find(&self, from: Place, [low, high]: Key) -> Result<Place, (Place, Key)> {
        let key = [low | from as u64, high];
        let hash = (high.wrapping_mul(0x2545_f491) ^ key[0]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut place = (hash >> (64 - PLACES.ilog2())) as Place;
        loop {
            let [first, second] = self.edges[place].0;
            if first == key[0] && second == key[1] {
                return Ok(place);
            }
            core::hint::cold_path();
            if first == NO_EDGE.0[0] {
                return Err((place, key));
            }
            place = (place + 1) % PLACES;
        }
    }
}

/// The nodes that a search has met.
struct Met {
    nodes: [NodeId; MOST_NODES],
    count: usize,
}

impl Met {
    /// A node that was met on two paths has no number, since another root may keep those apart.
    #[inline(always)]
    fn number(&self, node: NodeId) -> Option<u8> {
        let mut numbers = (0..)
            .zip(&self.nodes[..self.count])
            .filter(|it| *it.1 == node);
        let (number, _) = numbers.next()?;
        numbers.next().is_none().then_some(number)
    }
}
