//! Typed terms: the one language of patterns, guards and instruction semantics.
//!
//! Terms live in an arena in which operands come before their users. A subterm that is written
//! once and named is one entry, so it is computed, and has its effect, once.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Index;

use once_cell::race::OnceBox;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::id::{FormId, InstructionId, RegisterId};
use crate::ir::{Consistency, Flags, Op, Spaces, Type, eval};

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
#[derive(Clone)]
pub struct Terms(Arena);

#[derive(Clone)]
enum Arena {
    Built(Vec<Term>),
    /// The bytes from a table. Selection needs few of its terms, so they are decoded when they are
    /// first read. Damaged ones give no terms.
    Stored(Box<[u8]>, OnceBox<Vec<Term>>),
}

impl Terms {
    #[inline]
    fn list(&self) -> &[Term] {
        match &self.0 {
            Arena::Built(terms) => terms,
            Arena::Stored(bytes, terms) => {
                terms.get_or_init(|| Box::new(postcard::from_bytes(bytes).unwrap_or_default()))
            }
        }
    }

    pub fn push(&mut self, term: Term) -> TermId {
        match &mut self.0 {
            Arena::Built(terms) => terms.push(term),
            Arena::Stored(..) => *self = self.list().iter().cloned().chain([term]).collect(),
        }
        TermId::new(self.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.list().len()
    }

    pub fn is_empty(&self) -> bool {
        self.list().is_empty()
    }

    /// All terms, operands first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (TermId, &Term)> + Clone {
        let terms = self.list().iter().enumerate();
        terms.map(|(index, term)| (TermId::new(index), term))
    }

    /// Evaluates a guard, or other arithmetic on immediates. `values` receives the bits of each
    /// term, or `None` for poison.
    pub fn evaluate(&self, variable: impl Fn(u32) -> Option<u128>, values: &mut Vec<Option<u128>>) {
        values.clear();
        for term in self.list() {
            values.push(match term.kind {
                TermKind::Variable(number) => variable(number),
                _ => self.evaluate_term(term, |operand| *values.get(operand.index())?),
            });
        }
    }

    /// The bits of a constant or an operation in a guard, given those of its operands. `None` is
    /// poison, which `freeze` turns into 0.
    #[inline]
    pub fn evaluate_term(
        &self,
        term: &Term,
        value: impl Fn(TermId) -> Option<u128>,
    ) -> Option<u128> {
        let operand = |index: usize| value(*term.operands.get(index)?);
        match term.kind {
            TermKind::Constant(bits) => Some(bits),
            TermKind::Operation(Op::FREEZE, _) => operand(0).or(Some(0)),
            TermKind::Operation(op, Qualifiers { flags, .. }) => {
                let first = self.list().get(term.operands.first()?.index())?;
                eval::short_circuiting(op, flags, term.ty, first.ty, operand)
            }
            _ => None,
        }
    }
}

impl Default for Terms {
    fn default() -> Terms {
        Terms(Arena::Built(Vec::new()))
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Terms {
        Terms(Arena::Built(terms.into_iter().collect()))
    }
}

impl Index<TermId> for Terms {
    type Output = Term;

    #[inline]
    fn index(&self, id: TermId) -> &Term {
        &self.list()[id.index()]
    }
}

impl PartialEq for Terms {
    fn eq(&self, other: &Terms) -> bool {
        matches!((&self.0, &other.0), (Arena::Stored(a, _), Arena::Stored(b, _)) if a == b)
            || self.list() == other.list()
    }
}

impl Eq for Terms {}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.list().hash(state);
    }
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list().fmt(f)
    }
}

impl Serialize for Terms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_allocvec(self.list()).map_err(serde::ser::Error::custom)?;
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Terms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Terms, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(Terms(Arena::Stored(bytes.into(), OnceBox::new())))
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
#[serde(from = "StoredQualifiers", into = "StoredQualifiers")]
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
    /// Left side: an atomic load or store does not match, though a volatile one may. In a
    /// semantics: the access is not atomic.
    pub not_atomic: bool,
    /// Left side: the node is at most so strong. A right side's accesses have that of the left
    /// side's first.
    pub consistency: Consistency,
    /// The error of a float operation, in place of what its flags permit.
    pub accuracy: Option<Accuracy>,
}

/// How far a float result may be from the exact one, and for which operands.
///
/// The error is less than `ulps + growth * |x|` units in the last place, plus `absolute`, where `x`
/// is the last operand. If `|x|` is below `least` or above `most`, the result is any value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    pub ulps: f32,
    pub growth: f32,
    pub absolute: f32,
    pub least: f32,
    pub most: f32,
}

impl Accuracy {
    /// This relative error, for all operands.
    pub const fn ulps(ulps: f32) -> Accuracy {
        Accuracy {
            ulps,
            growth: 0.0,
            absolute: 0.0,
            least: 0.0,
            most: f32::INFINITY,
        }
    }

    /// Whether `other` permits each result that this does.
    pub fn is_within(self, other: Accuracy) -> bool {
        let slack = |it: Accuracy| [it.ulps, it.growth, it.absolute, it.least, -it.most];
        core::iter::zip(slack(self), slack(other)).all(|(ours, theirs)| ours <= theirs)
    }
}

/// No pattern file gives a NaN here.
impl Eq for Accuracy {}

impl Hash for Accuracy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ulps.to_bits().hash(state);
    }
}

/// The fields in a table's order. The flags, the consistency and `not_atomic` share the first number.
#[derive(Serialize, Deserialize)]
struct StoredQualifiers(u32, bool, bool, Spaces, Measure, bool);

/// No operation has both.
#[derive(Serialize, Deserialize)]
enum Measure {
    None,
    Align(u32),
    Accuracy(Accuracy),
}

const NOT_ATOMIC_BIT: u32 = 26;

impl From<Qualifiers> for StoredQualifiers {
    fn from(it: Qualifiers) -> StoredQualifiers {
        let shared = u32::from(it.flags.0)
            | u32::from(it.consistency.code()) << u16::BITS
            | u32::from(it.not_atomic) << NOT_ATOMIC_BIT;
        StoredQualifiers(
            shared,
            it.same_flags,
            it.one_use,
            it.spaces,
            (it.align.map(Measure::Align))
                .or(it.accuracy.map(Measure::Accuracy))
                .unwrap_or(Measure::None),
            it.maybe_volatile,
        )
    }
}

impl From<StoredQualifiers> for Qualifiers {
    fn from(stored: StoredQualifiers) -> Qualifiers {
        let StoredQualifiers(shared, same_flags, one_use, spaces, measure, maybe_volatile) = stored;
        let (align, accuracy) = match measure {
            Measure::None => (None, None),
            Measure::Align(bytes) => (Some(bytes), None),
            Measure::Accuracy(accuracy) => (None, Some(accuracy)),
        };
        Qualifiers {
            flags: Flags(shared as u16),
            same_flags,
            one_use,
            spaces,
            align,
            accuracy,
            maybe_volatile,
            not_atomic: shared >> NOT_ATOMIC_BIT & 1 != 0,
            consistency: Consistency::from_code((shared >> u16::BITS) as u16),
        }
    }
}

/// Something known about a value while matching. Each answer errs on the safe side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fact {
    /// A mask, of the value's type, of bits that are zero unless the value is poison.
    KnownZeros,
    /// Likewise for bits that are one.
    KnownOnes,
    /// A lower bound on the number of equal leading bits, unless the value is poison. An `i32`, at
    /// least 1.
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
