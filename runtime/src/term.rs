//! Typed terms: the one language of patterns, guards and instruction semantics.
//!
//! Terms live in an arena in which operands come before their users. A subterm that is written
//! once and named is one entry, so it is computed, and has its effect, once.

use alloc::vec::Vec;
use core::ops::Index;

use serde::{Deserialize, Serialize};

use crate::description::{FormId, InstructionId, RegisterId};
use crate::ir::{Flags, Op, Spaces, Type};

crate::dense_id! {
    /// An entry of a [`Terms`] arena.
    #[derive(Serialize, Deserialize)]
    TermId
}

crate::dense_id! {
    /// A block of Rust in a pattern file, numbered in order of first use.
    #[derive(Serialize, Deserialize)]
    HookId
}

/// An arena of terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms(Vec<Term>);

impl Terms {
    pub fn push(&mut self, term: Term) -> TermId {
        self.0.push(term);
        TermId::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All terms, operands first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (TermId, &Term)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(index, term)| (TermId::new(index), term))
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Terms {
        Terms(terms.into_iter().collect())
    }
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.0[id.index()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Term {
    pub kind: TermKind,
    /// The type of the first result; void for a block, and for an operation without a result.
    pub ty: Type,
    pub operands: Vec<TermId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TermKind {
    /// An input, numbered by whatever owns the arena.
    Variable(u32),
    /// The bits of a scalar.
    Constant(u128),
    Operation(Op, Qualifiers),
    /// A later result of its one operand, counted from 1.
    Result(u8),
    /// What an analysis knows about its one operand.
    Fact(Fact),
    /// One operand for each of the instruction's inputs, defaults included.
    Instruction(InstructionId),
    /// The value that a form's semantics gives for these outputs.
    Form(FormId),
    /// A physical register.
    Register(RegisterId),
    /// A block of Rust, called with its operands.
    Rust(HookId),
}

/// On a left side, what a node must have. Elsewhere, what the operation has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Qualifiers {
    pub flags: Flags,
    /// Right side: it also has the flags of the matched root.
    pub same_flags: bool,
    /// Left side: the node has no other user.
    pub one_use: bool,
    /// If empty, a left side takes any space, and a right side has that of the left side's first
    /// memory operation.
    pub spaces: Spaces,
    /// Bytes. If absent, a left side takes any alignment, and a right side has the lesser of its
    /// own size and the alignment of the left side's first memory operation.
    pub align: Option<u32>,
    /// Left side: volatile and atomic accesses match too. A right side's accesses are volatile or
    /// atomic if the left side's first one is.
    pub maybe_volatile: bool,
}

/// Something known about a value while matching. Each answer errs on the safe side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fact {
    /// A mask, of the value's type, of bits that are zero unless the value is poison.
    KnownZeros,
    /// Likewise for bits that are one.
    KnownOnes,
    /// At least so many leading bits are equal, unless the value is poison. An `i32`, from 1.
    SignBits,
    /// How many operands refer to the node. An `i32`.
    UseCount,
    /// The alignment in bytes of a memory operation. An `i32`.
    Alignment,
    /// Whether all work-items that run together have the same value. An `i1`.
    IsUniform,
}

impl Fact {
    /// Each fact with its name in pattern files. The position is its number in a table.
    pub const NAMED: [(Fact, &'static str); 6] = [
        (Fact::KnownZeros, "known_zeros"),
        (Fact::KnownOnes, "known_ones"),
        (Fact::SignBits, "sign_bits"),
        (Fact::UseCount, "use_count"),
        (Fact::Alignment, "alignment"),
        (Fact::IsUniform, "is_uniform"),
    ];
}
