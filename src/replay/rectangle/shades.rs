//! Shades for the trominoes of a rectangle, such that no two neighbours have the same.
//!
//! On a square of side 2^k the smallest trominoes alternate like a chessboard. Uneven cuts and
//! bricks upset that, so here they are shaded one by one, and three spare shades help out. That they
//! are always enough is tested, and not proved.

use crate::board::rectangle::{Covering, Piece};
use crate::board::tiling::{Cell, Quadrant, Tromino};
use crate::scene::{Shade, Shading};

/// The shades for trominoes that are not major.
const FINE: [Shade; 5] =
    [Shade::FineEven, Shade::FineOdd, Shade::FirstSpare, Shade::SecondSpare, Shade::ThirdSpare];

/// A shade for each tromino, in the order of the calls.
pub fn of(covering: &Covering) -> Vec<Shade> {
    let mut shading = Shading::new(covering.whole().window.size());
    // Major trominoes never touch each other, so they share a shade that the others do not use.
    for piece in covering.pieces().iter().filter(|piece| !piece.is_major) {
        let tromino = piece.tromino();
        // The first choice goes by place alone, so that a move of the defect changes few shades.
        let is_even = Shade::alternating(tromino.corner().block(1)) == FINE[0];
        shading.add(tromino, if is_even { &[0, 1, 2, 3, 4] } else { &[1, 0, 2, 3, 4] });
    }
    let shade_of = |piece: &Piece| shading.shade_of(piece.tromino());
    covering
        .pieces()
        .iter()
        .map(|piece| shade_of(piece).map_or(Shade::Coarse, |index| FINE[index]))
        .collect()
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
