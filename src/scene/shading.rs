//! Shades trominoes one by one, so that no two neighbours have the same.

use crate::board::tiling::{BoardSize, Cell, Tromino};

/// The shades that have been given out on a board. A shade is a number below 16.
pub struct Shading {
    /// The board has an empty cell all round it, so that every cell has four neighbours.
    stride: usize,
    /// Each cell that is shaded holds the bit of its shade.
    bits: Vec<u16>,
}

impl Shading {
    pub fn new(size: BoardSize) -> Self {
        let stride = size.cols as usize + 2;
        Self { stride, bits: vec![0; (size.rows as usize + 2) * stride] }
    }

    /// Gives `tromino` the first of the `wanted` shades that no neighbour has. Where all are taken,
    /// a neighbour changes its shade, and if none can, the tromino is left without.
    #[inline]
    pub fn add(&mut self, tromino: Tromino, wanted: &[usize]) {
        let places = tromino.cells().map(|cell| self.place_of(cell));
        let shade = self.first_free(&places, wanted).or_else(|| {
            wanted.iter().copied().find(|&shade| self.clear_beside(&places, shade, wanted))
        });
        if let Some(shade) = shade {
            self.paint(&places, shade);
        }
    }

    pub fn shade_of(&self, tromino: Tromino) -> Option<usize> {
        self.bits[self.place_of(tromino.corner())].checked_ilog2().map(|shade| shade as usize)
    }

    fn place_of(&self, cell: Cell) -> usize {
        (cell.row as usize + 1) * self.stride + cell.col as usize + 1
    }

    fn around(&self, place: usize) -> [usize; 4] {
        [place - 1, place + 1, place - self.stride, place + self.stride]
    }

    fn paint(&mut self, places: &[usize], shade: usize) {
        for &place in places {
            self.bits[place] = 1 << shade;
        }
    }

    /// The first of `shades` that no cell beside `places` has.
    #[inline]
    fn first_free(&self, places: &[usize], shades: &[usize]) -> Option<usize> {
        let mut taken = 0;
        for &place in places {
            for beside in self.around(place) {
                taken |= self.bits[beside];
            }
        }
        shades.iter().copied().find(|&shade| taken & 1 << shade == 0)
    }

    /// Gives another of `shades` to each piece beside `places` that has `shade`, if they all can
    /// have one.
    #[cold]
    fn clear_beside(&mut self, places: &[usize], shade: usize, shades: &[usize]) -> bool {
        let beside: Vec<_> = places.iter().flat_map(|&place| self.around(place)).collect();
        for place in beside {
            if self.bits[place] == 1 << shade {
                let piece = self.piece_at(place);
                let Some(other) = self.first_free(&piece, shades) else { return false };
                self.paint(&piece, other);
            }
        }
        true
    }

    /// The places of the piece at `place`, which are all that hang together with its shade.
    fn piece_at(&self, place: usize) -> Vec<usize> {
        let mut piece = vec![place];
        // No cell of an L is more than two steps from another.
        for _ in 0..2 {
            let beside: Vec<_> = piece.iter().flat_map(|&own| self.around(own)).collect();
            piece.extend(beside.into_iter().filter(|&next| self.bits[next] == self.bits[place]));
        }
        piece
    }
}
