//! Shades for the trominoes of a rectangle, such that no two neighbours have the same.
//!
//! On a square of side 2^k the smallest trominoes alternate like a chessboard. Uneven cuts and
//! bricks upset that, so here they are shaded one by one, and three spare shades help out. Where all
//! are taken, a neighbour changes its shade. That this always works is tested, and not proved.

use crate::board::rectangle::{Covering, Piece};
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};
use crate::scene::Shade;

/// The shades for trominoes that are not major.
const FINE: [Shade; 5] =
    [Shade::FineEven, Shade::FineOdd, Shade::FirstSpare, Shade::SecondSpare, Shade::ThirdSpare];

/// A shade for each tromino, in the order of the calls.
pub fn of(covering: &Covering) -> Vec<Shade> {
    let mut canvas = Canvas::new(covering.whole().window.size());
    for piece in covering.pieces() {
        let places = piece.tromino().cells().map(|cell| canvas.place_of(cell));
        // A major tromino is placed before all its neighbours, and none of those is major.
        let shade = if piece.is_major { None } else { canvas.choose(&places, piece.tromino()) };
        canvas.paint(&places, shade.unwrap_or(Shade::Coarse));
    }
    let shade_of = |piece: &Piece| canvas.shade_at(canvas.place_of(piece.tromino().corner()));
    covering.pieces().iter().map(shade_of).collect()
}

/// The board, with an empty cell all round it so that every cell has four neighbours.
struct Canvas {
    stride: usize,
    /// Each cell that is covered holds the [`bit`] of its shade.
    bits: Vec<u8>,
}

fn bit(shade: Shade) -> u8 {
    1 << shade as u8
}

impl Canvas {
    fn new(size: BoardSize) -> Self {
        let stride = size.cols as usize + 2;
        Self { stride, bits: vec![0; (size.rows as usize + 2) * stride] }
    }

    fn place_of(&self, cell: Cell) -> usize {
        (cell.row as usize + 1) * self.stride + cell.col as usize + 1
    }

    fn around(&self, place: usize) -> [usize; 4] {
        [place - 1, place + 1, place - self.stride, place + self.stride]
    }

    fn shade_at(&self, place: usize) -> Shade {
        FINE.into_iter().find(|&shade| self.bits[place] == bit(shade)).unwrap_or(Shade::Coarse)
    }

    fn paint(&mut self, places: &[usize], shade: Shade) {
        for &place in places {
            self.bits[place] = bit(shade);
        }
    }

    /// The first of `shades` that no cell beside `places` has.
    #[inline]
    fn first_free(&self, places: &[usize], shades: [Shade; 5]) -> Option<Shade> {
        let mut taken = 0;
        for &place in places {
            for beside in self.around(place) {
                taken |= self.bits[beside];
            }
        }
        shades.into_iter().find(|&shade| taken & bit(shade) == 0)
    }

    /// A shade for `tromino`, which is about to cover `places`.
    #[inline]
    fn choose(&mut self, places: &[usize], tromino: Tromino) -> Option<Shade> {
        // The first choice goes by place alone, so that a move of the defect changes few shades.
        let mut shades = FINE;
        if Shade::alternating(tromino.corner().block(1)) != shades[0] {
            shades.swap(0, 1);
        }
        self.first_free(places, shades)
            .or_else(|| FINE.into_iter().find(|&shade| self.clear_beside(places, shade)))
    }

    /// Gives another shade to each piece beside `places` that has `shade`, if they all can have one.
    #[cold]
    fn clear_beside(&mut self, places: &[usize], shade: Shade) -> bool {
        let beside: Vec<_> = places.iter().flat_map(|&place| self.around(place)).collect();
        for place in beside {
            if self.bits[place] == bit(shade) {
                let piece = self.piece_at(place);
                let Some(other) = self.first_free(&piece, FINE) else { return false };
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

/// One of three shades, such that two neighbours of the same orientation never have the same.
///
/// Number the diagonals that run through both ends of such an L. Two that face the same way and
/// touch are one or two diagonals apart, and never three.
pub fn among_its_like(tromino: Tromino) -> Shade {
    let Cell { row, col } = tromino.block;
    let diagonal = match tromino.orientation() {
        Quadrant::TopLeft | Quadrant::BottomRight => row + col,
        // Modulo 3, twice the column is the same as its negative.
        Quadrant::TopRight | Quadrant::BottomLeft => row + 2 * col,
    };
    Shade::OF_SQUARES[(diagonal % 3) as usize]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::rectangle::tests::any_covering;
    use crate::board::tiling::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_shades_never_run_out(covering in any_covering()) {
            let mut shaded = covering.pieces().iter().zip(of(&covering));
            prop_assert!(shaded.all(|(piece, shade)| piece.is_major == (shade == Shade::Coarse)));
        }
    }
}
