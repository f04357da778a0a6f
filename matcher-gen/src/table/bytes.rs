//! Writes the numbers of a table.

use dagsel_runtime::table::code::{ESCAPE, FIRST_PACKED, Reference, Step};
use smallvec::SmallVec;

/// A buffer for code or for a section. Most hold one step, which fits without an allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub SmallVec<[u8; 16]>);

impl Bytes {
    pub fn of(bytes: &[u8]) -> Bytes {
        Bytes(SmallVec::from_slice(bytes))
    }

    pub fn step(step: Step) -> Bytes {
        Bytes::of(&[step.head()])
    }

    /// A head with a small first operand.
    pub fn small(head: u8, operand: impl Into<u128>) -> Bytes {
        match operand.into() {
            operand if head < FIRST_PACKED => Bytes::of(&[head]).number(operand),
            operand if operand < ESCAPE.into() => Bytes::of(&[head | operand as u8]),
            operand => Bytes::of(&[head | ESCAPE]).number(operand),
        }
    }

    /// A step whose first operand is a slot or a count.
    pub fn on(step: Step, operand: u8) -> Bytes {
        match step.head() {
            FIRST_PACKED.. => Bytes::small(step.head(), operand),
            head => Bytes::of(&[head, operand]),
        }
    }

    /// A step with a short first operand.
    pub fn short(step: Step, operand: usize) -> Bytes {
        Bytes::small(step.head(), operand as u64 >> 8).byte(operand as u8)
    }

    /// Appends one-byte operands to a step that so far has only a head or a short operand.
    #[must_use]
    pub fn near(self, operands: &[u64]) -> Bytes {
        self.sized(operands, 1)
    }

    /// Appends one operand of two bytes, as [`Bytes::near`] does.
    #[must_use]
    pub fn far(self, operand: usize) -> Bytes {
        self.sized(&[operand as u64], 2)
    }

    /// If an operand does not fit `width`, the head gets the escape, and all operands are written
    /// as LEB128.
    fn sized(mut self, operands: &[u64], width: usize) -> Bytes {
        let packed = self.0[0] & ESCAPE;
        if packed != ESCAPE {
            if operands.iter().all(|it| width_of(*it) <= width) {
                return (operands.iter()).fold(self, |code, it| code.fixed(*it, width));
            }
            self.0[0] |= ESCAPE;
            self.0.insert(1, packed);
        }
        operands.iter().fold(self, |code, it| code.number(*it))
    }

    /// The step that this code starts with.
    pub fn kind(&self) -> Step {
        Step::from_byte(self.0[0])
    }

    /// The bytes of the first head, with its escape.
    pub fn head_length(&self) -> usize {
        match self.0[0] & ESCAPE {
            ESCAPE => 2 + self.0[1..].iter().take_while(|it| **it >= 0x80).count(),
            _ => 1,
        }
    }

    /// If this is a packed `plain` step, a `fused` step with the same operands.
    pub fn fused(&self, plain: Step, fused: Step) -> Option<Bytes> {
        let head = (self.kind() == plain).then(|| fused.head() | self.0[0] & ESCAPE)?;
        Some(Bytes::of(&[head]).append(&self.0[1..]))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[must_use]
    pub fn byte(mut self, byte: u8) -> Bytes {
        self.0.push(byte);
        self
    }

    /// LEB128.
    #[must_use]
    pub fn number(mut self, number: impl Into<u128>) -> Bytes {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.byte(rest as u8)
    }

    #[must_use]
    pub fn index(self, index: usize) -> Bytes {
        self.number(index as u64)
    }

    #[must_use]
    pub fn reference(self, kind: Reference, number: u64) -> Bytes {
        self.number(u128::from(number) << 2 | kind as u128)
    }

    #[must_use]
    pub fn fixed(self, number: u64, width: usize) -> Bytes {
        self.append(&number.to_le_bytes()[..width])
    }

    #[must_use]
    pub fn append(mut self, bytes: &[u8]) -> Bytes {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Appends the length of `bytes`, and then the bytes.
    #[must_use]
    pub fn section(self, bytes: &[u8]) -> Bytes {
        self.index(bytes.len()).append(bytes)
    }
}

/// The bytes that [`Bytes::fixed`] needs for numbers up to `largest`.
pub fn width_of(largest: u64) -> usize {
    largest.max(1).ilog2() as usize / 8 + 1
}

/// A pool of byte strings, which stores each distinct string once.
#[derive(Debug, Default)]
pub struct Pool {
    pub bytes: Vec<u8>,
    positions: rustc_hash::FxHashMap<Bytes, usize>,
}

impl Pool {
    pub fn position(&mut self, item: Bytes) -> usize {
        *self.positions.entry(item).or_insert_with_key(|item| {
            self.bytes.extend_from_slice(&item.0);
            self.bytes.len() - item.len()
        })
    }
}
