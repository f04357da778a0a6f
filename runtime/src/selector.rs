//! A table that is fixed to one processor. Rewriting and selection both run on one.

use crate::description::ProcessorId;
use crate::ir::{NodeId, Op};
use crate::matcher::Search;
use crate::table::{Conditions, Phase, Table, TableError};

/// How to choose among the rules that match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cover {
    /// Maximal munch: at each node the rule of the highest rank.
    #[default]
    Greedy,
    /// The least sum of costs: exactly on a tree, and on a DAG never more than greedy's.
    Optimal,
}

/// A table, fixed to one processor. It is cheap to make, and threads can share it.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'t> {
    pub(crate) table: Table<'t>,
    pub(crate) processor: ProcessorId,
    pub(crate) conditions: Conditions<'t>,
    pub(crate) cover: Cover,
}

impl<'t> Selector<'t> {
    pub fn new(table: Table<'t>, processor: &str) -> Result<Selector<'t>, TableError> {
        if table.hooks.len() < table.counts.hooks as usize {
            return Err(TableError::MissingHooks);
        }
        let position = table.processors().position(|name| name == processor);
        let processor = ProcessorId::new(position.ok_or(TableError::UnknownProcessor)?);
        Ok(Selector {
            table,
            processor,
            conditions: table.conditions(processor),
            cover: Cover::default(),
        })
    }

    #[must_use]
    pub fn with_cover(self, cover: Cover) -> Selector<'t> {
        Selector { cover, ..self }
    }

    pub fn cover(&self) -> Cover {
        self.cover
    }

    pub fn table(&self) -> &Table<'t> {
        &self.table
    }

    pub fn processor(&self) -> ProcessorId {
        self.processor
    }

    pub(crate) fn id(&self) -> SelectorId {
        let bytes = self.table.as_bytes();
        SelectorId {
            place: (bytes.as_ptr().addr(), bytes.len()),
            header: bytes.first_chunk().copied(),
            processor: self.processor,
        }
    }

    #[inline(always)]
    pub(crate) fn search<'a, G>(
        &'a self,
        phase: Phase,
        graph: &'a G,
        can_sink: &'a dyn Fn(NodeId, NodeId) -> bool,
    ) -> Search<'a, G> {
        Search {
            table: &self.table,
            program: self.table.program(phase),
            conditions: self.conditions,
            graph,
            root: NodeId(0),
            can_sink,
        }
    }
}

/// Tells selectors apart. Even a table that takes another's place in memory has its own checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SelectorId {
    place: (usize, usize),
    header: Option<[u8; 16]>,
    processor: ProcessorId,
}

/// Whether this operation needs no rule.
#[doc(hidden)]
pub fn is_structural(op: Op) -> bool {
    matches!(
        op,
        Op::ARG
            | Op::PHI
            | Op::RESULT
            | Op::FREEZE
            | Op::BR
            | Op::BRCOND
            | Op::RET
            | Op::UNREACHABLE
            | Op::COPY_FROM_REG
            | Op::COPY_TO_REG
            | Op::BR_TABLE
    )
}
