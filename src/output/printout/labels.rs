//! The labels of a printout's trominoes, which count from 1, from either engine.

use super::Printout;
use crate::board::chessboard::Solution;
use crate::board::rectangle::Covering;
use crate::board::tiling::{Cell, Numbering, Tromino, Window};

/// Gives `visit` each tromino that is shown and may reach into `band`, with its label.
#[inline]
pub fn each_within(printout: &Printout, band: Window, mut visit: impl FnMut(Tromino, u128)) {
    let Printout { order, step, numbering, .. } = *printout;
    match &printout.solution {
        Solution::Square(tiling) => {
            for sub in tiling.within(band).filter(|sub| sub.step(order) <= step) {
                visit(sub.tromino(), numbering.label(&sub));
            }
        }
        Solution::Rectangle(covering) => {
            for (label, index) in (1..).zip(by_label(covering, numbering)) {
                if covering.step_of(index, order) as u128 <= step {
                    visit(covering.pieces()[index].tromino(), label);
                }
            }
        }
    }
}

/// The indices of a rectangle's trominoes, in the order of their labels.
fn by_label(covering: &Covering, numbering: Numbering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..covering.pieces().len()).collect();
    if numbering == Numbering::Rows {
        indices.sort_by_key(|&index| covering.pieces()[index].tromino().cells()[0]);
    }
    indices
}

/// A label that none in the printout's window exceeds, unless the board has no trominoes.
pub fn bound(printout: &Printout) -> Option<u128> {
    let tiling = match &printout.solution {
        Solution::Square(tiling) if tiling.k() == 0 => return None,
        Solution::Square(tiling) => tiling,
        Solution::Rectangle(covering) => return Some(covering.pieces().len() as u128),
    };
    let Window { origin, height, width } = printout.window;
    let last = tiling.side() - 1;
    // Labels grow towards the bottom right: by sub-boards, or else by whole rows.
    let bottom_right = match printout.numbering {
        Numbering::Tiles | Numbering::Calls => {
            Cell::new(origin.row + height - 1, origin.col + width - 1)
        }
        Numbering::Rows => Cell::new((origin.row + height).min(last), last),
    };
    Some(printout.numbering.label(&tiling.whole().descendant(bottom_right, 1)))
}
