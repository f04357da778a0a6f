//! The byte code: the matcher's steps, and the nodes of expressions.
//!
//! Each starts with a head byte. From 16 on, the head's low three bits hold the first operand if
//! it is [small](super::Reader::small), or the top bits of a [short](super::Reader::short) one.
//! Other operands are LEB128. Distances count forward from their own end, so no path loops.

macro_rules! heads {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $first:literal $(..= $last:literal)?,)* }
     else $default:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant = $first,)* }

        impl $name {
            #[inline(always)]
            pub fn from_byte(byte: u8) -> $name {
                match byte {
                    $($first $(..= $last)? => $name::$variant,)*
                    _ => $name::$default,
                }
            }
        }
    };
}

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
        /// `slot cases`: goes to the case for the slot's payload; see [`Cases`](super::Cases).
        SwitchBits = 1,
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
        /// An `End`, and an `Accept` of the instruction's results.
        Finish = 9,
        /// A `Combine` or an `Expand` has matched; see [`recipe`](crate::rewrite::recipe).
        Rewrite = 10,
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
        /// `slot cases`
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
        /// `slot slot`: both hold one value.
        Same = 120..=127,
        /// `slot flags`: the node has all of them.
        Flags = 128..=135,
        /// `slot spaces limits`: the last is twice the log of the alignment, plus 1 if the access
        /// may be volatile.
        Access = 136..=143,
        /// `slot`
        OneUse = 144..=151,
        /// `condition`: the processor is in this set.
        Processor = 152..=159,
        /// `expression`: it is true.
        Guard = 160..=167,
        /// `slot`: the node's operands go into new slots.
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
        /// Like `Form`, for a value that the rule uses again, so that no effect may be folded.
        SharedForm = 224..=231,
        /// `count references`: ends an alternative of a form, with its outputs.
        Return = 232..=239,
        /// `count references`: a `Pat` has matched, with these results.
        Accept = 240..=247,
    } else Fail
}

heads! {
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

heads! {
    /// A node of an expression, followed by its subtrees. First operands are small.
    Expression {
        Poison = 0,
        /// `value body`: the value becomes the next shared one.
        Let = 1,
        /// `a`, an `i1`.
        Not = 2,
        /// `a b`
        Equal = 3,
        Unequal = 4,
        /// `a b`, unsigned.
        Below = 5,
        NotBelow = 6,
        /// `a b`, bit by bit.
        BitAnd = 7,
        BitOr = 8,
        BitXor = 9,
        /// `length length condition a b`, with the lengths of `a` and `b`.
        Select = 10,
        /// `hook count`, then a tree for each argument.
        Rust = 11,
        /// `slot`: its node's number.
        Node = 12,
        /// `op type`, then a tree for each operand, which have that type too.
        Apply = 13,
        /// `flags operand-type`, then as `Apply`.
        Convert = 14,
        /// `bits`
        Number = 16..=23,
        /// `slot`: its bits.
        Slot = 24..=31,
        /// `index`: that operand of the instruction that is being made.
        Field = 32..=39,
        /// `index bits`: whether that operand has these bits.
        FieldIs = 40..=47,
        /// `index`: that shared value.
        Shared = 48..=55,
        /// `slot fact`
        Fact = 56..=63,
        /// `length a b`: `b`, which has that length, is skipped if `a` is false.
        And = 64..=71,
        /// Likewise, if `a` is true.
        Or = 72..=79,
        /// `width`: so many low bits are set.
        Ones = 80..=87,
    } else Poison
}

/// How deep an expression may nest, not counting the bodies of `Let`s.
pub const MAX_EXPRESSION_DEPTH: usize = 128;
/// How many matched nodes, computed constants and results one rule may hold.
pub const MAX_SLOTS: usize = 256;
