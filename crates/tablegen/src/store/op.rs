//! The bang operators: their spellings and how many operands each takes.

use std::ops::RangeInclusive;

const MANY: usize = usize::MAX;

macro_rules! operators {
    ($($op:ident $name:literal $arity:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(clippy::enum_variant_names, reason = "the variants spell the operators")]
        pub(crate) enum Op {
            $($op,)*
            /// `list[index]`.
            Element,
            /// `list[indices]`.
            Slice,
            /// `first...last` inside a slice.
            Through,
        }

        impl Op {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn named(name: &str) -> Option<(Op, RangeInclusive<usize>)> {
                match name {
                    $($name => Some((Op::$op, $arity)),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Op::$op => $name,)*
                    Op::Element | Op::Slice => "[]",
                    Op::Through => "...",
                }
            }
        }
    };
}

operators! {
    Add          "!add"          2..=MANY,
    And          "!and"          2..=MANY,
    Cast         "!cast"         1..=1,
    Con          "!con"          2..=MANY,
    Cond         "!cond"         2..=MANY,
    Dag          "!dag"          3..=3,
    Div          "!div"          2..=2,
    Empty        "!empty"        1..=1,
    Eq           "!eq"           2..=2,
    Exists       "!exists"       1..=1,
    Filter       "!filter"       3..=3,
    Find         "!find"         2..=3,
    Foldl        "!foldl"        5..=5,
    Foreach      "!foreach"      3..=3,
    Ge           "!ge"           2..=2,
    GetDagArg    "!getdagarg"    2..=2,
    GetDagName   "!getdagname"   2..=2,
    GetDagOp     "!getdagop"     1..=1,
    GetDagOpName "!getdagopname" 1..=1,
    Gt           "!gt"           2..=2,
    Head         "!head"         1..=1,
    If           "!if"           3..=3,
    Initialized  "!initialized"  1..=1,
    Instances    "!instances"    0..=1,
    Interleave   "!interleave"   2..=2,
    IsA          "!isa"          1..=1,
    Le           "!le"           2..=2,
    ListConcat   "!listconcat"   2..=MANY,
    ListFlatten  "!listflatten"  1..=1,
    ListRemove   "!listremove"   2..=2,
    ListSplat    "!listsplat"    2..=2,
    LogTwo       "!logtwo"       1..=1,
    Lt           "!lt"           2..=2,
    Match        "!match"        2..=2,
    Mul          "!mul"          2..=MANY,
    Ne           "!ne"           2..=2,
    Not          "!not"          1..=1,
    Or           "!or"           2..=MANY,
    Range        "!range"        1..=3,
    Repr         "!repr"         1..=1,
    SetDagArg    "!setdagarg"    3..=3,
    SetDagName   "!setdagname"   3..=3,
    SetDagOp     "!setdagop"     2..=2,
    SetDagOpName "!setdagopname" 2..=2,
    Shl          "!shl"          2..=2,
    Size         "!size"         1..=1,
    Sra          "!sra"          2..=2,
    Srl          "!srl"          2..=2,
    StrConcat    "!strconcat"    2..=MANY,
    Sub          "!sub"          2..=2,
    Subst        "!subst"        3..=3,
    Substr       "!substr"       2..=3,
    Tail         "!tail"         1..=1,
    ToLower      "!tolower"      1..=1,
    ToUpper      "!toupper"      1..=1,
    Xor          "!xor"          2..=MANY,
}

impl Op {
    /// Whether it takes any number of operands, which group to the right.
    pub fn is_associative(self) -> bool {
        use Op::*;
        matches!(
            self,
            Add | And | Con | ListConcat | Mul | Or | StrConcat | Xor
        )
    }

    /// Whether it is always written `!op<type>(...)`.
    pub fn needs_type(self) -> bool {
        use Op::*;
        matches!(self, Cast | IsA | Exists | Instances | GetDagArg)
    }

    /// Whether its result must suit the type that is expected where it starts. The others may
    /// leave that to a suffix or a paste: `string s = !size(l) # "x"`.
    pub fn looks_at_expected_type(self) -> bool {
        use Op::*;
        self.is_associative()
            || matches!(
                self,
                Sub | Div | Shl | Sra | Srl | Eq | Ne | Lt | Le | Gt | Ge
            )
            || matches!(self, Find | Interleave | ListSplat | Match | Substr)
            || matches!(self, GetDagArg | GetDagName | SetDagOp | SetDagOpName)
    }

    /// Whether it is one of those with three operands.
    pub fn is_ternary(self) -> bool {
        use Op::*;
        matches!(
            self,
            Dag | Filter | Find | Foreach | If | Range | SetDagArg | SetDagName | Subst | Substr
        )
    }
}
