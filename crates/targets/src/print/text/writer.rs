//! The templates of one output file, and what is cached while they are evaluated.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dagsel_passes::Error;
use dagsel_runtime::description::{ClassId, InstructionId};
use dagsel_runtime::machine::{MachineFunction, Selected};
use dagsel_runtime::template::{self, Piece};
use rustc_hash::FxHashMap;

use super::line::{Hole, Position, Shape};
use super::stencil::Stencils;
use crate::print::facts::Facts;
use crate::print::spell::Spelled;

pub type Fallible<T = ()> = Result<T, String>;

pub struct Writer<'a> {
    pub facts: Facts<'a>,
    pub functions: &'a [Selected<'a>],
    pub templates: FxHashMap<&'a str, Template<'a>>,
    pub field: Option<&'a str>,
    pub keeps_copies: bool,
    pub shapes: RefCell<FxHashMap<InstructionId, Shape<'a>>>,
    pub stencils: RefCell<Stencils>,
    /// Those of the line that was evaluated last.
    pub holes: RefCell<Vec<Hole>>,
    /// For a class or none, as a use or as a definition.
    pub affixes: RefCell<FxHashMap<(Option<ClassId>, bool), Affixes>>,
    pub spelled: RefCell<SpellingCache<'a>>,
    /// The positions at which `last` holds.
    pub last: RefCell<BTreeMap<FieldInFunction, BTreeSet<Position>>>,
    pub steps: Cell<usize>,
    /// The error of the instruction that could not be written.
    pub failure: RefCell<Option<Error>>,
}

/// A template of the syntax, which is parsed at its first use.
pub struct Template<'a> {
    text: &'a str,
    pieces: OnceCell<Fallible<Vec<Piece<'a>>>>,
    /// Whether a value has the same name, and so hides the template in some scopes.
    pub can_be_hidden: bool,
}

impl<'a> Template<'a> {
    pub fn new(name: &str, text: &'a str) -> Template<'a> {
        Template {
            text,
            pieces: OnceCell::new(),
            can_be_hidden: can_name_value(name) && template::NAMES.contains(&name),
        }
    }

    pub fn pieces(&self) -> Fallible<&[Piece<'a>]> {
        let pieces = self.pieces.get_or_init(|| template::parse(self.text));
        pieces.as_deref().map_err(String::clone)
    }
}

/// Only templates have names with a capital.
pub fn can_name_value(name: &str) -> bool {
    !name.as_bytes().first().is_some_and(u8::is_ascii_uppercase)
}

/// The text around the number of a virtual register.
pub struct Affixes {
    pub before: String,
    pub after: String,
}

#[derive(Default)]
pub struct SpellingCache<'a> {
    /// The key is the address of a listing, followed by its variables.
    pub known: FxHashMap<Vec<u64>, Rc<[Spelled<'a>]>>,
    /// Reused, so that a hit allocates nothing.
    pub key: Vec<u64>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldInFunction {
    pub code: *const MachineFunction,
    pub instruction: InstructionId,
    pub field: usize,
}
