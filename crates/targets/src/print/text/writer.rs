//! The templates of one output file, and what is cached while they are evaluated.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dagsel_passes::Error;
use dagsel_runtime::description::InstructionId;
use dagsel_runtime::machine::{MachineFunction, Selected};
use dagsel_runtime::template::Piece;
use rustc_hash::FxHashMap;

use super::line::{Position, Shape};
use crate::print::facts::Facts;
use crate::print::spell::Spelled;

pub type Fallible<T = ()> = Result<T, String>;

pub struct Writer<'a> {
    pub facts: Facts<'a>,
    pub functions: &'a [Selected<'a>],
    pub templates: FxHashMap<&'a str, Vec<Piece<'a>>>,
    pub field: Option<&'a str>,
    pub keeps_copies: bool,
    pub shapes: Vec<OnceCell<Box<Fallible<Shape<'a>>>>>,
    /// For each class and for none, as a use and as a definition.
    pub affixes: Vec<[OnceCell<Option<Affixes>>; 2]>,
    pub physical: Vec<OnceCell<String>>,
    pub spelled: RefCell<SpellingCache<'a>>,
    /// The positions at which `last` holds.
    pub last: RefCell<BTreeMap<FieldInFunction, BTreeSet<Position>>>,
    pub steps: Cell<usize>,
    /// The error of the instruction that could not be written.
    pub failure: RefCell<Option<Error>>,
}

/// The text around the number of a virtual register.
#[derive(Clone)]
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
