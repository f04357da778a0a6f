//! The byte code: the matcher's steps, and the operations of expressions.
//!
//! Each starts with a head byte. From [`FIRST_PACKED`] on, the head's low three bits hold the first
//! operand if it is [small](super::Cursor::small), the top bits of a [short](super::Cursor::short)
//! one, or the length of a [sized](super::Cursor::sized) one.
//! Other operands are LEB128, unless [`Step`] says otherwise.
//! Distances count forward from the end of their step, so no path loops.

use crate::ir::Consistency;

macro_rules! heads {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $first:literal $(..= $last:literal)?,)* }
     else $default:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            #[inline(always)]
            pub const fn from_byte(byte: u8) -> $name {
                // A lookup, so that a `match` on the result is one jump.
                const HEADS: [$name; 256] = {
                    let (mut heads, mut byte) = ([$name::$default; 256], 0);
                    while byte < 256 {
                        $(if matches!(byte, $first $(..= $last)?) {
                            assert!(matches!(heads[byte], $name::$default), "a head has two meanings");
                            heads[byte] = $name::$variant;
                        })*
                        byte += 1;
                    }
                    heads
                };
                HEADS[byte as usize]
            }

            /// Its first head.
            pub const fn head(self) -> u8 {
                match self { $($name::$variant => $first,)* }
            }
        }
    };
}

/// The number of zero bytes after the code and after the expressions, so that a window always fits.
pub const PADDING: usize = 31;
/// A phase's section is shorter than this.
pub const MAX_CODE: u32 = 1 << 30;
/// The first head that holds an operand.
pub const FIRST_PACKED: u8 = 24;
/// In a head's low bits: the packed operand does not fit, and follows as LEB128. No other head has
/// these bits.
pub const ESCAPE: u8 = 7;
/// In place of a number's size: the operand is popped from the stack.
pub const POPPED: u8 = 6;

heads! {
    /// What the matcher does next. A step that fails goes back to the latest choice.
    ///
    /// In a packed head, a slot, a count or a condition is small, and anything else is short.
    /// A slot that is not packed is one byte, as is the count of a `Bind` or an `Accept`.
    ///
    /// After a packed head, an operation, a form, a reference or a distance is
    /// [near](super::Cursor::near). The distance of a `TrySwitchOp`, a `BeginAndJump` or a `Screen`
    /// is [far](super::Cursor::far).
    Step {
        Fail = 0,
        /// `slot key cases`: goes to one of the [`SortedCases`](super::SortedCases), by the slot's
        /// operation, type, payload or address space for a key of 0 to 3.
        Bisect = 1,
        /// `slot cases`: goes to one of a [`FewCases`](super::FewCases), by the node's address space.
        SwitchSpace = 2,
        /// `slot ops distance`: goes there unless this slot or the next has one of the operations,
        /// which are 64 [bits](crate::ir::Op::screen_bit). Only older tables have it.
        Screen = 3,
        /// `slot type`
        Type = 4,
        /// `slot slot`: both hold one value.
        Same = 5,
        /// `slot flags`: the node has all of them.
        Flags = 6,
        /// `slot spaces limits`: the node, an access or a fence, is within these [`Limits`].
        Access = 8,
        /// `slot count`: the node has `count` operands.
        Arity = 9,
        /// `slot`: the node's side effect can be moved down to the root.
        Foldable = 10,
        /// `slot`: pushes a choice point that swaps the slot with the next.
        Commute = 11,
        /// `register`: a physical register goes into a new slot.
        Physical = 12,
        /// `type`: gives the instruction a result.
        Define = 13,
        /// `mask`: says which of its default operands the instruction was given.
        Override = 14,
        /// Ends the instruction. Its results take the place of the slots of its forms, and their
        /// choices are dropped.
        End = 16,
        /// Like `Form`, for a value that the rule uses again, so that no effect may be folded.
        SharedForm = 17,
        /// `slot count`: moves `count` outputs of a form into the slots from `slot` on.
        Bind = 18,
        /// Ends the instruction, whose results are those of the `Pat`.
        Finish = 19,
        /// `count`: a `Pat` has matched, and its results are the last `count` operands.
        Accept = 20,
        /// A `Combine` or an `Expand` has matched; see [`recipe`](crate::rewrite::recipe).
        Rewrite = 21,
        /// `slot mask`: its payload has no other bits.
        Within = 22,
        /// `distance`: pushes a choice point that resumes there, and continues with the next step.
        Try = 24..=31,
        /// `slot op distance`: a `Try` and an `Op`, which leaves no choice if the check fails.
        TryOp = 32..=39,
        /// `slot op distance`: a `Try`, a `Commute` and an `Op`. The distance is doubled, plus 1
        /// if the slot after this one is tested. A distance of 0 leaves out the `Try`.
        TryEither = 40..=47,
        /// `condition distance`: a `Try` and a `Processor`.
        TryProcessor = 48..=55,
        /// `slot distance cases`: a `Try` and a `SwitchOp`.
        TrySwitchOp = 56..=63,
        /// `expression distance`: a `Try` and a `Guard`.
        TryGuard = 64..=71,
        /// `distance`
        Jump = 72..=79,
        /// `slot cases`: goes to one of a [`FewCases`](super::FewCases).
        SwitchOp = 80..=87,
        SwitchType = 88..=95,
        /// `slot op`
        Op = 96..=103,
        /// `slot`: short for an `Op`.
        IsConstant = 104..=111,
        /// `slot payload`
        Bits = 112..=119,
        /// `slot payload`: an `IsConstant` and a `Bits`.
        Constant = 120..=127,
        /// `slot`: short for a `Type`.
        IsI32 = 128..=135,
        IsF32 = 136..=143,
        /// `slot`
        OneUse = 144..=151,
        /// `condition`: the processor is in this set.
        Processor = 152..=159,
        /// `expression`: it is true.
        Guard = 160..=167,
        /// `slot`: the node's operands go into new slots. The root's are there from the start.
        Open = 168..=175,
        /// `slot op`: an `Op` and an `Open`.
        OpenOp = 176..=183,
        /// `expression type`: a constant goes into a new slot.
        Compute = 184..=191,
        /// `instruction`: starts to build that instruction.
        Begin = 192..=199,
        /// `instruction`: a `Begin`, and a `Define` with the root's type.
        BeginLikeRoot = 200..=207,
        /// `instruction distance`: a `BeginLikeRoot` and a `Jump`.
        BeginAndJump = 208..=215,
        /// `count references`: gives the instruction operands.
        Push = 216..=223,
        /// `slot form`: calls the form on the slot's value, and gives the instruction its outputs.
        Form = 224..=231,
        /// `count references`: ends an alternative of a form, with its outputs.
        Return = 232..=239,
        /// `expression`: a `Guard` of the instruction that holds whenever at most one of its forms
        /// is not plain.
        Fits = 240..=247,
        /// `expression`: a `Fits` and a `Finish`.
        FinishIfFits = 248..=255,
    } else Fail
}

/// The conditions that an `Access` step checks. They are packed into one number in this order, from
/// bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub maybe_volatile: bool,
    /// Six bits.
    pub align_log2: u8,
    /// The strongest that matches. Ten bits.
    pub consistency: Consistency,
    pub not_atomic: bool,
}

impl Limits {
    /// The limits that every access meets.
    pub const NONE: Limits = Limits::decode(1);

    #[inline(always)]
    pub const fn decode(number: u64) -> Limits {
        Limits {
            maybe_volatile: number & 1 != 0,
            align_log2: (number >> 1 & 0x3f) as u8,
            consistency: Consistency::from_code((number >> 7) as u16),
            not_atomic: number >> 17 & 1 != 0,
        }
    }

    pub fn encode(self) -> u64 {
        u64::from(self.maybe_volatile)
            | u64::from(self.align_log2) << 1
            | u64::from(self.consistency.code()) << 7
            | u64::from(self.not_atomic) << 17
    }
}

/// The low two bits of a reference to an operand. The others are its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// The number is the constant.
    Number,
    /// The register that will hold a slot's value.
    Value,
    /// The constant, block or address in a slot.
    Immediate,
    /// The number is a physical register.
    Physical,
}

impl Reference {
    #[inline(always)]
    pub fn from_low_bits(reference: u8) -> Reference {
        match reference & 3 {
            0 => Reference::Number,
            1 => Reference::Value,
            2 => Reference::Immediate,
            _ => Reference::Physical,
        }
    }
}

heads! {
    /// An operation of an expression, on an accumulator and a stack. Poison is a flag beside the
    /// accumulator, which stays set.
    ///
    /// From `Equal` to `Disjoint`, an operation has the accumulator on its left and a sized number on its
    /// right. With [`POPPED`] for a size, it has a popped value on its left instead, and the
    /// accumulator on its right. Other packed operands are small.
    Operation {
        Poison = 0,
        /// The accumulator is the result.
        Done = 1,
        Push = 2,
        /// The accumulator and its poison become the next shared value.
        Share = 3,
        /// Turns poison into 0.
        Freeze = 4,
        /// `op type`: the last operand is the accumulator, and the others are popped.
        Apply = 5,
        /// `flags operand-type`, then as `Apply`.
        Convert = 6,
        /// `hook count`: calls a Rust block with `count` popped arguments.
        Rust = 8,
        /// `slot`: its node's number.
        Node = 9,
        /// `low high`: 64 bits each.
        Wide = 10,
        /// `distance`
        Skip = 11,
        SkipIfFalse = 12,
        SkipIfTrue = 13,
        /// `width`, a byte: shifts a popped value by the accumulator.
        ShiftLeft = 14,
        ShiftRight = 16,
        /// `bits`, sized.
        Number = 24..=31,
        /// `width`: the number whose low `width` bits are set.
        Ones = 32..=39,
        /// `slot`: its bits.
        Slot = 40..=47,
        /// `index`: that operand of the instruction that is being made.
        Field = 48..=55,
        /// `index`: that shared value.
        Shared = 56..=63,
        /// `slot fact`
        Fact = 64..=71,
        /// A comparison starts with a byte: twice a distance to skip, plus the result that skips.
        Equal = 72..=79,
        Unequal = 80..=87,
        /// These four are unsigned.
        Below = 88..=95,
        NotBelow = 96..=103,
        Above = 104..=111,
        NotAbove = 112..=119,
        And = 120..=127,
        Or = 128..=135,
        Xor = 136..=143,
        /// These two wrap around at 128 bits.
        Add = 144..=151,
        Subtract = 152..=159,
        /// A comparison: no bit is set on both sides.
        Disjoint = 160..=167,
        /// `slot`: the bits that are not known to be 0.
        MaybeOnes = 168..=175,
        /// `slot`: the bits that are not known to be 1.
        MaybeZeros = 176..=183,
    } else Poison
}

/// How many matched nodes, computed constants and results one rule may hold.
pub const MAX_SLOTS: usize = 256;
/// How many instructions one rule may emit, and how many choices may be open at once.
pub const MAX_PENDING: usize = 255;
/// An exclusive bound on the instructions, operands and results of one rule together.
pub const MAX_PIECES: usize = 1024;
