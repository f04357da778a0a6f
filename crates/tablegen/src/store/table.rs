//! Global names. The built-in files and a user's files may each declare the same one, so that a new
//! built-in name breaks no file. Each side then sees its own.

use rustc_hash::FxHashMap;

use super::Symbol;

/// Whose file something is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    #[default]
    User,
    BuiltIn,
}

impl Side {
    /// Where a name is looked up from this side.
    pub fn search_order(self) -> [Side; 2] {
        match self {
            Side::User => [Side::User, Side::BuiltIn],
            Side::BuiltIn => [Side::BuiltIn, Side::User],
        }
    }
}

pub(crate) struct Table<T>(FxHashMap<Symbol, [Option<T>; 2]>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table(FxHashMap::default())
    }
}

impl<T> Table<T> {
    /// What `name` means on this side.
    pub fn get(&self, name: Symbol, side: Side) -> Option<&T> {
        let entries = self.0.get(&name)?;
        (side.search_order().into_iter()).find_map(|side| entries[side as usize].as_ref())
    }

    /// What this side itself has declared.
    pub fn declared(&self, name: Symbol, side: Side) -> Option<&T> {
        self.0.get(&name)?[side as usize].as_ref()
    }

    pub fn contains(&self, name: Symbol) -> bool {
        self.0.contains_key(&name)
    }

    pub fn insert(&mut self, name: Symbol, side: Side, value: T) -> Option<T> {
        self.0.entry(name).or_default()[side as usize].replace(value)
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.0.keys().copied()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values().flatten().flatten()
    }
}
