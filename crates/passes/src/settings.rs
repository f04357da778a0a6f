//! What a pattern file tells the passes: which of them run, and what the target can hold.

use std::sync::Arc;

use dagsel_runtime::description::{Description, PassSetting};
use dagsel_runtime::ir::{Space, Spaces, Type};

use crate::Error;

/// A pass that a pattern file can turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Inline,
    Simplify,
    LowerSwitch,
    Structurize,
    ExpandBulk,
    InferSpaces,
    DispatchGeneric,
    InsertFences,
    ExpandAtomics,
    ShortGroups,
    SplitArguments,
    SplitResults,
    Scalarize,
    RealignLoads,
    SplitAccesses,
    UnalignedWords,
    PromoteWidths,
    SplitPhis,
    LockStep,
    FitRegisters,
    RemovePhis,
    NumberBlocks,
}

impl Pass {
    /// Each pass with its name in pattern files.
    pub const NAMED: [(Pass, &str); 22] = [
        (Pass::Inline, "inline"),
        (Pass::Simplify, "simplify"),
        (Pass::LowerSwitch, "lower-switch"),
        (Pass::Structurize, "structurize"),
        (Pass::ExpandBulk, "expand-bulk"),
        (Pass::InferSpaces, "infer-spaces"),
        (Pass::DispatchGeneric, "dispatch-generic"),
        (Pass::InsertFences, "insert-fences"),
        (Pass::ExpandAtomics, "expand-atomics"),
        (Pass::ShortGroups, "short-groups"),
        (Pass::SplitArguments, "split-arguments"),
        (Pass::SplitResults, "split-results"),
        (Pass::Scalarize, "scalarize"),
        (Pass::RealignLoads, "realign-loads"),
        (Pass::SplitAccesses, "split-accesses"),
        (Pass::UnalignedWords, "unaligned-words"),
        (Pass::PromoteWidths, "promote-widths"),
        (Pass::SplitPhis, "split-phis"),
        (Pass::LockStep, "lock-step"),
        (Pass::FitRegisters, "fit-registers"),
        (Pass::RemovePhis, "remove-phis"),
        (Pass::NumberBlocks, "number-blocks"),
    ];
}

/// The bytes of a word, which every address space is taken to access at once.
pub(crate) const WORD: u32 = 4;

/// The `Pass` records of a pattern file, checked.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) description: Arc<Description>,
    enabled: [bool; Pass::NAMED.len()],
    /// The types that some register holds, once each.
    held: Vec<Type>,
    /// The most nodes that inlining may add to one function.
    pub(crate) inline_limit: usize,
    /// The most operations of one block that may run when the source would skip them.
    pub(crate) speculation_limit: usize,
    /// The most registers that live values should take. One has a word for each of the fewest lanes.
    pub(crate) register_limit: usize,
    /// The spaces in which any word may be read that holds a byte of an object.
    pub(crate) realigned_spaces: Spaces,
    widest_accesses: Vec<(Space, u32)>,
    /// The spaces in which up to a word may lie at any address.
    unaligned_spaces: Spaces,
}

impl Settings {
    pub fn new(description: impl Into<Arc<Description>>) -> Result<Settings, Error> {
        let description = description.into();
        let mut settings = Settings {
            description: description.clone(),
            enabled: [false; _],
            held: Vec::new(),
            inline_limit: 1_000_000,
            speculation_limit: 16,
            register_limit: 0,
            realigned_spaces: Spaces::NONE,
            widest_accesses: Vec::new(),
            unaligned_spaces: Spaces::NONE,
        };
        for class in &description.classes {
            for ty in &class.types {
                if !settings.is_legal(*ty) {
                    settings.held.push(*ty);
                }
            }
        }
        for setting in &description.passes {
            settings.read(setting).map_err(Error::in_patterns)?;
        }
        Ok(settings)
    }

    fn read(&mut self, PassSetting { name, arguments }: &PassSetting) -> Result<(), String> {
        let Some(&(pass, _)) = Pass::NAMED.iter().find(|known| known.1 == name) else {
            let known = Pass::NAMED.map(|known| known.1).join(", ");
            return Err(format!("there is no pass `{name}`; the passes are {known}"));
        };
        self.enabled[pass as usize] = true;
        let takes = |what| format!("the pass `{name}` takes {what}, not {arguments:?}");
        let space = |code: i64| Space::from_code(code.try_into().ok()?);
        let spaces = |so_far: Spaces| {
            let add = |spaces: Spaces, code: &i64| Some(spaces.with(space(*code)?));
            let spaces = arguments.iter().try_fold(so_far, add);
            spaces.ok_or_else(|| takes("address spaces"))
        };
        match (pass, &arguments[..]) {
            (Pass::DispatchGeneric, []) => self.enabled[Pass::InferSpaces as usize] = true,
            (_, []) => {}
            (Pass::Inline, &[limit @ (0..)]) => self.inline_limit = limit as usize,
            (Pass::Simplify, &[limit @ (0..)]) => self.speculation_limit = limit as usize,
            (Pass::FitRegisters, &[limit @ (0..)]) => self.register_limit = limit as usize,
            (Pass::Inline | Pass::Simplify | Pass::FitRegisters, _) => {
                return Err(takes("one count"));
            }
            (Pass::RealignLoads, _) => self.realigned_spaces = spaces(self.realigned_spaces)?,
            (Pass::UnalignedWords, _) => {
                self.unaligned_spaces = spaces(self.unaligned_spaces)?;
                self.enabled[Pass::SplitAccesses as usize] = true;
            }
            (Pass::SplitAccesses, _) => {
                let read = |pair: &[i64]| match *pair {
                    [code, bytes @ 4..=256] => Some((space(code)?, bytes as u32)),
                    _ => None,
                };
                let wanted = "pairs of an address space and a size from 4 to 256";
                for pair in arguments.chunks(2) {
                    self.widest_accesses
                        .push(read(pair).ok_or_else(|| takes(wanted))?);
                }
            }
            _ => return Err(takes("no arguments")),
        }
        Ok(())
    }

    pub fn has(&self, pass: Pass) -> bool {
        self.enabled[pass as usize]
    }

    pub(crate) fn is_legal(&self, ty: Type) -> bool {
        self.held.contains(&ty)
    }

    /// Of the integers that a register holds, the narrowest with so many bits, or else the widest.
    pub(crate) fn integer_for(&self, bits: u32) -> Option<Type> {
        let integers = [Type::I8, Type::I16, Type::I32, Type::I64].into_iter();
        let mut integers = integers.filter(|ty| self.is_legal(*ty));
        let wider = integers.clone().find(|ty| ty.width() >= bits);
        wider.or_else(|| integers.next_back())
    }

    /// The integer that fills the narrowest register with room for the integer `ty`, if that is
    /// wider than `ty`.
    pub(crate) fn whole_register(&self, ty: Type) -> Option<Type> {
        let is_scalar_int = |it: &&Type| it.is_int() && !it.is_vector() && **it != Type::I1;
        let widest = self.description.classes.iter().filter_map(|class| {
            class
                .types
                .iter()
                .filter(is_scalar_int)
                .max_by_key(|it| it.width())
        });
        let whole = widest
            .filter(|it| it.width() >= ty.width())
            .min_by_key(|it| it.width());
        whole.copied().filter(|whole| *whole != ty)
    }

    /// The integers in which a function receives or returns a value, unless that can stay whole.
    pub(crate) fn carrier(&self, ty: Type) -> Option<Type> {
        let is_whole = ty.is_opaque() || self.is_legal(ty);
        self.integer_for(ty.size_in_bits()).filter(|_| !is_whole)
    }

    /// The type of the largest access to `space` that has at most `size` bytes and needs at most
    /// `align`. It is made of `element` if registers can hold that, and else of integers.
    pub(crate) fn access_type(&self, space: Space, size: u64, align: u64, element: Type) -> Type {
        if align < WORD.into() && self.unaligned_spaces.contains(space) {
            return self.access_type(space, size.min(WORD.into()), WORD.into(), element);
        }
        let widest = self.widest_accesses.iter().find(|known| known.0 == space);
        let size = size.min(widest.map_or(WORD, |known| known.1).into()) as u32;
        let unit = 1 << u64::from(size).min(align).ilog2();
        let fallback = match unit {
            1 => Type::I8,
            2 => Type::I16,
            _ => Type::I32,
        };
        // Narrow lanes travel packed in words.
        if unit < WORD && !element.is_float() {
            return fallback;
        }
        // No larger access fits, and of those as large, one of `element` is preferred.
        if let Some(whole) = element.with_lanes(8 * size / element.width().max(1))
            && element.width() / 8 <= unit
            && element.width() >= 8 * WORD
            && whole.size_in_bytes() == size
            && self.is_legal(whole)
        {
            return whole;
        }
        let fits = |ty: &Type| {
            let lane = ty.width() / 8;
            (ty.element() == element || ty.element() == fallback)
                && (fallback.size_in_bytes()..=unit).contains(&lane)
                && ty.size_in_bytes() <= size
                && (lane >= WORD || !ty.is_vector())
        };
        let best = (self.held.iter().copied().filter(fits))
            .max_by_key(|ty| (ty.size_in_bytes(), ty.element() == element));
        best.unwrap_or(fallback)
    }
}
