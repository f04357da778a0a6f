//! The byte code: the matcher's steps, and the operations of expressions.
//!
//! Each starts with a head byte. From 16 on, the head's low three bits hold the first operand if
//! it is [small](super::Cursor::small), the top bits of a [short](super::Cursor::short) one, or
//! the length of a [sized](super::Cursor::sized) one.
//! Other operands are LEB128. Distances count forward from the end of their step, so no path loops.

macro_rules! heads {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $first:literal $(..= $last:literal)?,)* }
     else $default:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            #[inline(always)]
            pub fn from_byte(byte: u8) -> $name {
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
                HEADS[usize::from(byte)]
            }

            /// Its first head.
            pub const fn head(self) -> u8 {
                match self { $($name::$variant => $first,)* }
            }
        }
    };
}

/// How many zeros follow the code, and the expressions.
pub const PADDING: usize = 15;
/// A phase's section is shorter than this.
pub const MAX_CODE: u32 = 1 << 30;
/// The first head that holds an operand.
pub const FIRST_PACKED: u8 = 16;
/// In a head's low bits: the operand follows as LEB128.
pub const ESCAPE: u8 = 7;

heads! {
    /// What the matcher does next. A step that fails goes back to the latest choice.
    ///
    /// Slots, counts and conditions are small. A first operand of another kind is short.
    Step {
        Fail = 0,
        /// `slot key cases`: goes to one of the [`SortedCases`](super::SortedCases), by the slot's
        /// operation, type, payload or address space for a key of 0 to 3.
        Bisect = 1,
        /// `slot`: the node can be done at the root instead of where it stands.
        Foldable = 2,
        /// `slot count`: the node has so many operands.
        Arity = 3,
        /// `register`: a physical register goes into a new slot.
        Physical = 4,
        /// `type`: gives the instruction a result, which also goes into a new slot.
        Define = 5,
        /// `count`: moves so many outputs of a form into new slots.
        Bind = 6,
        /// `mask`: says which of its default operands the instruction was given.
        Override = 7,
        /// Ends the instruction, and drops the choices and the slots of its forms.
        End = 8,
        /// Ends the instruction, whose results are those of the `Pat`.
        Finish = 9,
        /// A `Combine` or an `Expand` has matched; see [`recipe`](crate::rewrite::recipe).
        Rewrite = 10,
        /// `slot slot`: both hold one value.
        Same = 14,
        /// `slot flags`: the node has all of them.
        Flags = 12,
        /// Like `Form`, for a value that the rule uses again, so that no effect may be folded.
        SharedForm = 13,
        /// `slot cases`: goes to one of a [`FewCases`](super::FewCases), by the node's address space.
        SwitchSpace = 15,
        /// `slot ops distance`: goes there unless this slot or the next has one of the operations,
        /// which are 64 [bits](crate::ir::Op::screen_bit). The slot is one byte.
        Screen = 11,
        /// `distance`: goes on, and leaves a choice to go there instead.
        Try = 16..=23,
        /// `slot op distance`: a `Try` and an `Op`, which leaves no choice if the check fails.
        TryOp = 24..=31,
        /// `condition distance`: likewise with a `Processor`.
        TryProcessor = 32..=39,
        /// `slot distance cases`: likewise with a `SwitchOp`.
        TrySwitchOp = 40..=47,
        /// `distance`
        Jump = 48..=55,
        /// `slot cases`: goes to one of a [`FewCases`](super::FewCases).
        SwitchOp = 56..=63,
        SwitchType = 64..=71,
        /// `slot op`
        Op = 72..=79,
        /// `slot`: short for an `Op`.
        IsConstant = 80..=87,
        /// `slot type`
        Type = 88..=95,
        /// `slot`: short for a `Type`.
        IsI32 = 96..=103,
        IsF32 = 104..=111,
        /// `slot payload`
        Bits = 112..=119,
        /// `expression distance`: a `Try` and a `Guard`.
        TryGuard = 120..=127,
        /// `instruction distance`: a `BeginLikeRoot` and a `Jump`.
        BeginAndJump = 128..=135,
        /// `slot spaces limits`: the last is twice the log of the alignment, plus 1 if the access
        /// may be volatile.
        Access = 136..=143,
        /// `slot`
        OneUse = 144..=151,
        /// `condition`: the processor is in this set.
        Processor = 152..=159,
        /// `expression`: it is true.
        Guard = 160..=167,
        /// `slot`: the node's operands go into new slots. The root's are there from the start.
        Open = 168..=175,
        /// `slot`: copies it and the next into new slots, and leaves a choice to swap the copies.
        Commute = 176..=183,
        /// `expression type`: a constant goes into a new slot.
        Compute = 184..=191,
        /// `instruction`: starts one.
        Begin = 192..=199,
        /// `instruction`: a `Begin`, and a `Define` with the root's type.
        BeginLikeRoot = 200..=207,
        /// `count references`: gives the instruction operands.
        Push = 208..=215,
        /// `slot form`: gives it a form's outputs for the slot's value.
        Form = 216..=223,
        /// `expression`: a `Fits` and a `Finish`.
        FinishIfFits = 224..=231,
        /// `count references`: ends an alternative of a form, with its outputs.
        Return = 232..=239,
        /// `count references`: a `Pat` has matched, with these results.
        Accept = 240..=247,
        /// `expression`: a `Guard` of the instruction that holds whenever at most one of its forms
        /// is not plain.
        Fits = 248..=255,
    } else Fail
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
    /// A comparison or a bitwise operation has the accumulator on its left and a sized number on
    /// its right. With the escape for a size, it has a popped value on its left instead, and the
    /// accumulator on its right. Other first operands are small.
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
        /// `hook count`: calls Rust with so many popped arguments.
        Rust = 7,
        /// `slot`: its node's number.
        Node = 8,
        /// `bits`, of up to 128.
        Wide = 9,
        /// `bits`, sized.
        Number = 16..=23,
        /// `width`: so many low bits are set.
        Ones = 24..=31,
        /// `slot`: its bits.
        Slot = 32..=39,
        /// `index`: that operand of the instruction that is being made.
        Field = 40..=47,
        /// `index`: that shared value.
        Shared = 48..=55,
        /// `slot fact`
        Fact = 56..=63,
        /// `distance`
        Skip = 64..=71,
        SkipIfFalse = 72..=79,
        SkipIfTrue = 80..=87,
        Equal = 88..=95,
        Unequal = 96..=103,
        /// These four are unsigned.
        Below = 104..=111,
        NotBelow = 112..=119,
        Above = 120..=127,
        NotAbove = 128..=135,
        And = 136..=143,
        Or = 144..=151,
        Xor = 152..=159,
    } else Poison
}

/// How many matched nodes, computed constants and results one rule may hold.
pub const MAX_SLOTS: usize = 256;
/// How many instructions one rule may emit, and how many choices may be open at once.
pub const MAX_PENDING: usize = 255;
/// How many operands the instructions of one rule may have together.
pub const MAX_OPERANDS: usize = 1024;
