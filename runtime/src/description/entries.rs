//! A list whose entries can stay in a table until they are read.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Index;

use once_cell::race::OnceBox;

type Decode<T> = dyn Fn(usize) -> Option<T> + Send + Sync;

/// A list of a [`Description`](crate::description::Description). A program uses few of a target's
/// instructions, so each entry of an [embedded](crate::table::Table::embedded) table is decoded
/// when it is first read.
#[derive(Clone)]
pub struct Entries<T> {
    cells: Vec<OnceBox<T>>,
    decode: Option<Arc<Decode<T>>>,
}

impl<T> Entries<T> {
    pub(crate) fn deferred(
        count: usize,
        decode: impl Fn(usize) -> Option<T> + Send + Sync + 'static,
    ) -> Entries<T> {
        Entries {
            cells: (0..count).map(|_| OnceBox::new()).collect(),
            decode: Some(Arc::new(decode)),
        }
    }

    /// Whether every entry can be decoded. After that, no read fails.
    pub(crate) fn decode_all(&self) -> bool {
        (0..self.len()).all(|index| self.get(index).is_some())
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.cells.get(index)?.get().or_else(|| self.decode(index))
    }

    #[cold]
    fn decode(&self, index: usize) -> Option<&T> {
        let entry = self.decode.as_ref()?(index)?;
        Some(self.cells[index].get_or_init(|| Box::new(entry)))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn replace(&mut self, index: usize, entry: T) {
        self.cells[index] = OnceBox::with_value(Box::new(entry));
    }

    pub fn push(&mut self, entry: T) {
        self.cells.push(OnceBox::with_value(Box::new(entry)));
    }
}

impl<T> Index<usize> for Entries<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("an id names an entry")
    }
}

impl<T> FromIterator<T> for Entries<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Entries<T> {
        let cells = entries.into_iter().map(Box::new).map(OnceBox::with_value);
        Entries {
            cells: cells.collect(),
            decode: None,
        }
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Entries<T> {
        Entries {
            cells: Vec::new(),
            decode: None,
        }
    }
}

impl<T: PartialEq> PartialEq for Entries<T> {
    fn eq(&self, other: &Entries<T>) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: fmt::Debug> fmt::Debug for Entries<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
