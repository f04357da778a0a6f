//! The instructions of tiles. Tiles that differ only in their inputs can share one shape.

use alloc::vec::Vec;

use super::lists::USUAL_NODES;
use crate::matcher::Piece;
use crate::table::Site;

crate::dense_id! {
    /// An index into [`Shapes`].
    ShapeId
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// Where its rule matched.
    pub site: Site,
    /// The position of the tile's first result among its operands.
    pub first_result: u16,
    piece_count: u16,
    first_piece: u32,
}

#[derive(Debug)]
pub(super) struct Shapes {
    all: Vec<Shape>,
    pieces: Vec<Piece>,
}

impl Default for Shapes {
    fn default() -> Shapes {
        Shapes {
            all: Vec::with_capacity(USUAL_NODES),
            pieces: Vec::with_capacity(USUAL_NODES),
        }
    }
}

impl Shapes {
    #[inline]
    pub fn add(&mut self, site: Site, first_result: u16, pieces: &[Piece]) -> ShapeId {
        self.all.push(Shape {
            site,
            first_result,
            piece_count: pieces.len() as u16,
            first_piece: self.pieces.len() as u32,
        });
        self.pieces.extend_from_slice(pieces);
        ShapeId::new(self.all.len() - 1)
    }

    /// The inputs among the pieces are those of the first tile that had the shape.
    #[inline]
    pub fn get(&self, id: ShapeId) -> (Shape, &[Piece]) {
        let shape = self.all[id.index()];
        let first = shape.first_piece as usize;
        (
            shape,
            &self.pieces[first..first + usize::from(shape.piece_count)],
        )
    }

    /// Keeps only so many.
    pub fn truncate(&mut self, count: usize) {
        if let Some(first_dropped) = self.all.get(count) {
            self.pieces.truncate(first_dropped.first_piece as usize);
        }
        self.all.truncate(count);
    }
}
