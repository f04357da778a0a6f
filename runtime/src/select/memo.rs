//! Remembers tiles by what the interpreter asked to find them.
//!
//! Most tiles look like an earlier one. The memo is a decision tree that grows as they are met: a
//! vertex holds a query, an edge an answer, and a leaf a tile. It gives exactly
//! what the interpreter would, and asks nothing twice.
//!
//! A tile may depend on which of its nodes are the same, as that of `x * x` does. Such tiles have a
//! second tree, whose answers also say under which number a node was met before.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::emit::Emitter;
use super::trial::Trial;
use crate::graph::Graph;
use crate::ir::NodeId;
use crate::matcher::{Matcher, Query, Tile};

/// The edges are hashed into so many places, of which half stay free.
const PLACES: usize = 1 << 12;
/// Nodes are numbered as they are met, from the root on.
const MOST_NODES: usize = 16;
/// No edge has this index.
const FREE: u16 = PLACES as u16;

/// A vertex is named by the index of the edge that leads to it.
type VertexId = usize;

/// The roots of the two trees.
const STARTS: [VertexId; 2] = [PLACES, PLACES + 1];

/// An answer, with the vertex that asked in the low 16 bits of the first word.
type Key = [u64; 2];

#[derive(Clone, Copy, Debug)]
enum Vertex {
    Unknown,
    /// About the node with this number.
    Query(Query, u8),
    /// An index into the tiles.
    Tile(usize),
}

#[derive(Debug)]
pub(super) struct Memo {
    places: Box<[u16; PLACES]>,
    edges: Vec<(Key, Vertex)>,
    /// Their reads have the number of a node in place of its id.
    tiles: Vec<Tile<'static>>,
    /// The nodes that the last lookup has met.
    nodes: [NodeId; MOST_NODES],
    trial: Trial,
}

impl Default for Memo {
    fn default() -> Memo {
        Memo {
            places: (alloc::vec![FREE; PLACES].try_into()).expect("it has that length"),
            edges: Vec::with_capacity(PLACES / 2 + 256),
            tiles: Vec::with_capacity(PLACES / 8),
            nodes: Default::default(),
            trial: Trial::default(),
        }
    }
}

/// All that a slot holds of a node that is one of so many operands, and where it is among the
/// `earlier` nodes.
#[inline(always)]
fn describe(graph: &impl Graph, node: NodeId, siblings: usize, earlier: &[NodeId]) -> Key {
    let kind = u64::from(graph.op(node).0) | u64::from(graph.ty(node).code()) << 16;
    let number = earlier.iter().position(|it| *it == node).unwrap_or(0);
    let place = number << 8 | siblings.min(0xff);
    [kind << 32 | (place as u64) << 16, graph.payload(node)]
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
    pub fn start_function(&mut self, graph: &impl Graph) {
        if self.trial.start(graph.node_count()) {
            self.edges.clear();
            self.tiles.clear();
            self.places.fill(FREE);
        }
    }

    /// Emits the best tile at a root if one like it has been remembered, and says whether it did.
    #[inline(always)]
    pub fn recall(&mut self, graph: &impl Graph, root: NodeId, emitter: &mut Emitter) -> bool {
        if self.trial.is_paused() {
            return false;
        }
        let found = self.look_up::<false>(graph, root);
        let Some(tile) = found.or_else(|| self.look_up_by_identity(graph, root)) else {
            return false;
        };
        let node_of = |number: NodeId| self.nodes[number.index() % MOST_NODES];
        emitter.tile(root, &self.tiles[tile], node_of);
        self.trial.hits += 1;
        true
    }

    #[inline(never)]
    fn look_up_by_identity(&mut self, graph: &impl Graph, root: NodeId) -> Option<usize> {
        self.look_up::<true>(graph, root)
    }

    #[inline(always)]
    fn look_up<const BY_IDENTITY: bool>(
        &mut self,
        graph: &impl Graph,
        root: NodeId,
    ) -> Option<usize> {
        let start = STARTS[usize::from(BY_IDENTITY)];
        let mut vertex = self.find(start, describe(graph, root, 0, &[])).ok()?;
        let (mut count, mut opened) = (1, root);
        self.nodes[0] = root;
        loop {
            let siblings = graph.operand_count(opened);
            for operand in graph.operands(opened) {
                let earlier = if BY_IDENTITY {
                    self.nodes.get(..count)?
                } else {
                    &[]
                };
                vertex = self
                    .find(vertex, describe(graph, operand, siblings, earlier))
                    .ok()?;
                self.nodes[count % MOST_NODES] = operand;
                count += 1;
            }
            opened = loop {
                let node = |number: usize| self.nodes[number % MOST_NODES];
                match self.edges[vertex].1 {
                    Vertex::Unknown => return None,
                    Vertex::Query(Query::Operands, number) => break node(number.into()),
                    Vertex::Query(query, number) => {
                        let answer = answer(graph, query, node(number.into()));
                        vertex = self.find(vertex, answer).ok()?;
                    }
                    Vertex::Tile(tile) => return Some(tile),
                }
            };
        }
    }

    /// Remembers the tile that the matcher has just found, if its queries tell all that it read.
    #[inline(always)]
    pub fn remember(&mut self, graph: &impl Graph, root: NodeId, matcher: &Matcher) {
        if self.edges.len() >= PLACES / 2 {
            self.trial.misses += 1;
        } else if !self.trial.is_paused() && self.add::<false>(graph, root, matcher).is_none() {
            self.add::<true>(graph, root, matcher);
        }
    }

    #[inline(never)]
    fn add<const BY_IDENTITY: bool>(
        &mut self,
        graph: &impl Graph,
        root: NodeId,
        matcher: &Matcher,
    ) -> Option<()> {
        let queries = matcher.queries.complete()?;
        (BY_IDENTITY || !matcher.queries.compares_nodes).then_some(())?;
        let mut met = Met::<BY_IDENTITY> {
            nodes: [root; _],
            count: 1,
        };
        let mut vertex = self.follow(
            STARTS[usize::from(BY_IDENTITY)],
            describe(graph, root, 0, &[]),
        );
        vertex = self.follow_operands(vertex, graph, root, &mut met)?;
        for (index, &(query, node)) in queries.iter().enumerate() {
            let number = met.number(node)?;
            if queries[..index].contains(&(query, node)) {
                continue;
            }
            let next = match query {
                Query::Operands => self.follow_operands(vertex, graph, node, &mut met)?,
                _ => self.follow(vertex, answer(graph, query, node)),
            };
            // A node without operands gives no edge.
            (next != vertex).then_some(())?;
            self.edges[vertex].1 = Vertex::Query(query, number);
            vertex = next;
        }
        let tile = matcher.tile();
        let mut reads = tile.reads.into_owned();
        for read in &mut reads {
            read.node = NodeId(met.number(read.node)?.into());
        }
        self.edges[vertex].1 = Vertex::Tile(self.tiles.len());
        self.tiles.push(Tile {
            operands: tile.operands.into_owned().into(),
            reads: reads.into(),
            instructions: tile.instructions.into_owned().into(),
            site: tile.site,
            first_result: tile.first_result,
        });
        Some(())
    }

    #[inline(always)]
    fn follow_operands<const BY_IDENTITY: bool>(
        &mut self,
        mut vertex: VertexId,
        graph: &impl Graph,
        node: NodeId,
        met: &mut Met<BY_IDENTITY>,
    ) -> Option<VertexId> {
        let siblings = graph.operand_count(node);
        for operand in graph.operands(node) {
            *met.nodes.get_mut(met.count).filter(|_| operand < node)? = operand;
            let earlier = &met.nodes[..if BY_IDENTITY { met.count } else { 0 }];
            vertex = self.follow(vertex, describe(graph, operand, siblings, earlier));
            met.count += 1;
        }
        Some(vertex)
    }

    /// Adds the edge unless it is there.
    #[inline(always)]
    fn follow(&mut self, from: VertexId, answer: Key) -> VertexId {
        self.find(from, answer).unwrap_or_else(|(place, key)| {
            self.places[place] = self.edges.len() as u16;
            self.edges.push((key, Vertex::Unknown));
            self.edges.len() - 1
        })
    }

    /// Where an edge leads, or else the place where it belongs, with its key.
    #[inline(always)]
    fn find(&self, from: VertexId, [low, high]: Key) -> Result<VertexId, (usize, Key)> {
        let key = [low | from as u64, high];
        let hash = (high.wrapping_mul(0x2545_f491) ^ key[0]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut place = (hash >> (64 - PLACES.ilog2())) as usize;
        loop {
            let vertex = usize::from(self.places[place]);
            let ([first, second], _) = *self.edges.get(vertex).ok_or((place, key))?;
            if first == key[0] && second == key[1] {
                return Ok(vertex);
            }
            core::hint::cold_path();
            place = (place + 1) % PLACES;
        }
    }
}

/// The nodes that a search has met.
struct Met<const BY_IDENTITY: bool> {
    nodes: [NodeId; MOST_NODES],
    count: usize,
}

impl<const BY_IDENTITY: bool> Met<BY_IDENTITY> {
    /// In the first tree, a node that was met on two paths has no number, since another root may
    /// keep those apart.
    #[inline(always)]
    fn number(&self, node: NodeId) -> Option<u8> {
        let mut numbers = (0..)
            .zip(&self.nodes[..self.count])
            .filter(|it| *it.1 == node);
        let (number, _) = numbers.next()?;
        (BY_IDENTITY || numbers.next().is_none()).then_some(number)
    }
}
