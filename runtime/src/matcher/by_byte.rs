//! An array that a byte indexes, so that no index is out of bounds.

use core::ops::{Index, IndexMut};

/// An array of 256 items, indexed by `u8`.
#[derive(Debug)]
pub(crate) struct ByByte<T>(pub [T; 256]);

impl<T: Copy + Default> Default for ByByte<T> {
    fn default() -> Self {
        ByByte([T::default(); _])
    }
}

impl<T> Index<u8> for ByByte<T> {
    type Output = T;

    fn index(&self, index: u8) -> &T {
        &self.0[usize::from(index)]
    }
}

impl<T> IndexMut<u8> for ByByte<T> {
    fn index_mut(&mut self, index: u8) -> &mut T {
        &mut self.0[usize::from(index)]
    }
}
