//! The target-independent passes that a pattern file can turn on.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::ir::Space;

macro_rules! passes {
    ($($pass:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass { $($pass),* }

        impl Pass {
            /// Each pass with its name in pattern files.
            pub const NAMED: &[(Pass, &str)] = &[$((Pass::$pass, $name)),*];
        }
    };
}

passes! {
    Inline = "inline",
    Simplify = "simplify",
    LowerSwitch = "lower-switch",
    Structurize = "structurize",
    ExpandBulk = "expand-bulk",
    InferSpaces = "infer-spaces",
    DispatchGeneric = "dispatch-generic",
    TraceConstants = "trace-constants",
    InferAlignment = "infer-alignment",
    InsertFences = "insert-fences",
    LeadingFences = "leading-fences",
    ExpandAtomics = "expand-atomics",
    ShortGroups = "short-groups",
    SplitArguments = "split-arguments",
    SplitResults = "split-results",
    Scalarize = "scalarize",
    RealignLoads = "realign-loads",
    SplitAccesses = "split-accesses",
    UnalignedWords = "unaligned-words",
    PromoteWidths = "promote-widths",
    SplitPhis = "split-phis",
    LockStep = "lock-step",
    FitRegisters = "fit-registers",
    RemovePhis = "remove-phis",
    NumberBlocks = "number-blocks",
    MaskBranches = "mask-branches",
    MergeLoads = "merge-loads",
}

/// A `Pass` record of the pattern file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassSetting {
    pub name: String,
    pub arguments: Vec<i64>,
}

/// The arguments of a [`PassSetting`], as its pass reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PassArguments {
    None,
    Count(usize),
    Spaces(Vec<Space>),
    /// The widest access of each space, in bytes.
    Widths(Vec<(Space, u32)>),
}

impl PassSetting {
    /// The pass and its arguments, or what is wrong with them.
    #[doc(hidden)]
    pub fn read(&self) -> Result<(Pass, PassArguments), String> {
        let PassSetting { name, arguments } = self;
        let Some(&(pass, _)) = Pass::NAMED.iter().find(|known| known.1 == name) else {
            let known = Vec::from_iter(Pass::NAMED.iter().map(|known| known.1)).join(", ");
            return Err(format!("there is no pass `{name}`; the passes are {known}"));
        };
        let space = |code: &i64| Space::from_code((*code).try_into().ok()?);
        let width = |pair: &[i64]| match *pair {
            [code, bytes @ 4..=256] => Some((space(&code)?, bytes as u32)),
            _ => None,
        };
        let (read, wanted) = match (pass, &arguments[..]) {
            (_, []) => return Ok((pass, PassArguments::None)),
            (Pass::Inline | Pass::Simplify | Pass::FitRegisters, all) => match *all {
                [count @ (0..)] => return Ok((pass, PassArguments::Count(count as usize))),
                _ => (None, "one count"),
            },
            (
                Pass::RealignLoads | Pass::UnalignedWords | Pass::LockStep | Pass::MergeLoads,
                all,
            ) => {
                let spaces: Option<_> = all.iter().map(space).collect();
                (spaces.map(PassArguments::Spaces), "address spaces")
            }
            (Pass::SplitAccesses, all) => {
                let widths: Option<_> = all.chunks(2).map(width).collect();
                let wanted = "pairs of an address space and a size from 4 to 256";
                (widths.map(PassArguments::Widths), wanted)
            }
            _ => (None, "no arguments"),
        };
        let fault = || format!("the pass `{name}` takes {wanted}, not {arguments:?}");
        Ok((pass, read.ok_or_else(fault)?))
    }
}
