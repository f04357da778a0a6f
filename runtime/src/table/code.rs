//! The byte code: its steps, its expressions, and how numbers are written.
//!
//! In the comments, a `slot` and a `count` are one byte each, and other operands are LEB128.
//! Distances are counted forward from the end of the step, so no path through the code loops.

macro_rules! byte_enum {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $byte:literal,)* }
     else $default:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant = $byte,)* }

        impl $name {
            #[inline(always)]
            pub fn from_byte(byte: u8) -> $name {
                match byte {
                    $($byte => $name::$variant,)*
                    _ => $name::$default,
                }
            }
        }
    };
}

byte_enum! {
    /// What the matcher does next. A step that fails goes back to the latest choice.
    Step {
        Fail = 0,
        /// `distance`: goes on, and leaves a choice to go there instead.
        Try = 1,
        /// `slot op distance`: a `Try` and an `Op`, which leaves no choice if the check fails.
        TryOp = 2,
        /// `distance`
        Jump = 3,
        /// `slot cases`: goes to the case for the slot's operation; see [`Reader::switch`].
        SwitchOp = 4,
        SwitchType = 5,
        SwitchBits = 6,
        /// `slot op`
        Op = 7,
        /// `slot type`
        Type = 8,
        /// `slot payload`
        Bits = 9,
        /// `slot slot`: both hold one value.
        Same = 10,
        /// `slot flags`: the node has all of them.
        Flags = 11,
        /// `slot spaces byte`: the byte is twice the log of the alignment, plus 1 for maybe volatile.
        Access = 12,
        /// `slot`
        OneUse = 13,
        /// `slot`: the node can be done at the root instead of where it stands.
        Foldable = 14,
        /// `condition`: the processor is in this set.
        Processor = 15,
        /// `expression`: it is true.
        Guard = 16,
        /// `slot count`: the node has so many operands, which go into new slots.
        Open = 17,
        /// `slot`: copies it and the next into new slots, and leaves a choice to swap the copies.
        Commute = 18,
        /// `type expression`: a constant goes into a new slot.
        Compute = 19,
        /// `register`: a physical register goes into a new slot.
        Physical = 20,
        /// `rule`: what follows is its right side.
        Rule = 21,
        /// `instruction`: starts one.
        Begin = 22,
        /// `type`: gives it a result, also put in a new slot. Void stands for the root's type.
        Define = 23,
        /// `count references`: gives it operands.
        Push = 24,
        /// `form slot`: gives it the form's outputs for the slot's value.
        Form = 25,
        /// Like `Form`, for a value that the rule uses again, so that no effect may be folded.
        SharedForm = 26,
        /// `count references`: ends an alternative of a form, with its outputs.
        Return = 27,
        /// `count`: moves so many outputs of a form into new slots.
        Bind = 28,
        /// `mask`: says which of its default operands it was given.
        Override = 29,
        /// Ends the instruction, and drops the choices and the slots of its forms.
        End = 30,
        /// `count references`: a `Pat` has matched, with these results.
        Accept = 31,
        /// A `Combine` or an `Expand` has matched. Its [recipe](crate::rewrite::recipe) follows.
        Rewrite = 32,
    } else Fail
}

byte_enum! {
    /// The low two bits of a reference to an operand. The others are its number.
    Reference {
        /// The register that will hold a slot's value.
        Value = 0,
        /// The constant, block or address in a slot.
        Immediate = 1,
        /// The number is the constant.
        Number = 2,
        /// The number is a physical register.
        Physical = 3,
    } else Value
}

byte_enum! {
    /// A node of an expression, followed by its operands.
    ///
    /// An expression is a number `n`, then `n` trees whose values are shared, then its own tree.
    Expression {
        Poison = 0,
        /// `bits`
        Number = 1,
        /// `slot`: its bits.
        Slot = 2,
        /// `index`: that operand of the instruction that is being made.
        Field = 3,
        /// `index`: that shared value.
        Shared = 4,
        /// `fact slot`
        Fact = 5,
        /// `hook count`, then a tree for each argument.
        Rust = 6,
        /// `slot`: its node's number.
        Node = 7,
        /// `length a b`: `b`, which has that length, is skipped if `a` is false.
        And = 8,
        /// Likewise, if `a` is true.
        Or = 9,
        /// `length length condition a b`, with the lengths of `a` and `b`.
        Select = 10,
        /// `a b`
        Equal = 11,
        Unequal = 12,
        /// `op type operand-type`, then a tree for each operand.
        Apply = 13,
        /// `flags`, then as `Apply`.
        ApplyFlagged = 14,
    } else Poison
}

/// How deep an expression may nest.
pub const MAX_EXPRESSION_DEPTH: usize = 128;
/// How many matched nodes, computed constants and results one rule may hold.
pub const MAX_SLOTS: usize = 256;

/// A cursor in code. Past the end it reads zeros, which mean failure wherever they stand.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Reader { bytes, position }
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.position >= self.bytes.len()
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        match self.bytes.get(self.position) {
            Some(byte) => {
                self.position += 1;
                *byte
            }
            None => 0,
        }
    }

    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        let first = self.byte();
        if first < 0x80 {
            return first.into();
        }
        let second = self.byte();
        let low = u64::from(first & 0x7f) | u64::from(second & 0x7f) << 7;
        if second < 0x80 {
            return low;
        }
        let (high, position) = leb128(self.bytes, self.position);
        self.position = position;
        low | (high as u64) << 14
    }

    /// A number of up to 128 bits.
    #[inline(always)]
    pub fn wide_number(&mut self) -> u128 {
        let first = self.byte();
        if first < 0x80 {
            return first.into();
        }
        let (high, position) = leb128(self.bytes, self.position);
        self.position = position;
        u128::from(first & 0x7f) | high << 7
    }

    /// Reads a distance, and gives the position that it leads to.
    #[inline(always)]
    pub fn target(&mut self) -> usize {
        let distance = self.number();
        self.position.saturating_add(distance as usize)
    }

    #[inline(always)]
    pub fn skip(&mut self, length: u64) {
        self.position = self.position.saturating_add(length as usize);
    }

    /// The next `length` bytes.
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.position..)?;
        let taken = rest.get(..usize::try_from(length).ok()?)?;
        self.position += taken.len();
        Some(taken)
    }

    /// Reads the cases of a switch: their number, a byte with the width of a key and, in its high
    /// half, that of a distance, then a key and a distance for each, sorted by key.
    #[inline(always)]
    pub fn switch(&mut self) -> Cases<'a> {
        let count = self.number() as u32 as usize;
        let widths = usize::from(self.byte());
        let (key_width, distance_width) = (widths & 0xf, widths >> 4);
        let start = self.position;
        self.skip(count as u64 * (key_width + distance_width) as u64);
        Cases {
            bytes: self.bytes,
            start,
            end: self.position,
            count,
            key_width,
            distance_width,
        }
    }
}

fn leb128(bytes: &[u8], position: usize) -> (u128, usize) {
    let mut reader = Reader::new(bytes, position);
    let mut value = 0;
    for shift in (0..128).step_by(7) {
        let byte = reader.byte();
        value |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    (value, reader.position)
}

/// A little-endian number of 1 to 8 bytes. Code is padded, so that 8 can always be loaded.
#[inline(always)]
pub(crate) fn fixed(bytes: &[u8], position: usize, width: usize) -> u64 {
    let word = bytes.get(position..).and_then(<[u8]>::first_chunk);
    let unused = 64u32.wrapping_sub(8 * width as u32);
    word.map_or(0, |word| {
        u64::from_le_bytes(*word) & u64::MAX.wrapping_shr(unused)
    })
}

/// The cases of a switch.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'a> {
    bytes: &'a [u8],
    start: usize,
    end: usize,
    count: usize,
    key_width: usize,
    distance_width: usize,
}

impl Cases<'_> {
    #[inline(always)]
    fn key(&self, index: usize) -> u64 {
        fixed(self.bytes, self.entry(index), self.key_width)
    }

    #[inline(always)]
    fn target(&self, index: usize) -> usize {
        let position = self.entry(index).wrapping_add(self.key_width);
        let distance = fixed(self.bytes, position, self.distance_width);
        self.end.saturating_add(distance as usize)
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> usize {
        let offset = index.wrapping_mul(self.key_width + self.distance_width);
        self.start.wrapping_add(offset)
    }

    /// Where the case for `key` starts.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low + (high - low) / 2;
            match self.key(middle).cmp(&key) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Some(self.target(middle)),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Each key, with where its case starts.
    pub fn iter(self) -> impl Iterator<Item = (u64, usize)> {
        (0..self.count.min(self.bytes.len()))
            .map(move |index| (self.key(index), self.target(index)))
    }
}
