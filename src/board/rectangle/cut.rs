//! Cutting a part of the board in four, as the textbook does, but not always in the middle.

use super::obstacle::has_tiling;
use crate::board::tiling::{Cell, Quadrant, Tromino, Window};

/// One cut across a part and one down it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The first cell below the one cut and to the right of the other.
    pub crossing: Cell,
    /// Whether a cut that is nearer to the middle would leave a part with no tiling.
    pub is_displaced: bool,
}

impl Cut {
    /// The cut nearest to the middle of `window` that leaves four parts with tilings, if any does.
    #[inline]
    pub fn find(window: Window, hole: Cell) -> Option<Self> {
        let at =
            |rows: u64, cols: u64| Cell::new(window.origin.row + rows, window.origin.col + cols);
        // Nearly always the nearest cut works, and trying it alone saves trying thousands.
        let nearest = at(nearest_split(window.height)?, nearest_split(window.width)?);
        if leaves_tilings(window, hole, nearest) {
            return Some(Self { crossing: nearest, is_displaced: false });
        }
        let crossings = splits(window.height)
            .flat_map(|rows| splits(window.width).map(move |cols| at(rows, cols)));
        let unevenness = |crossing: Cell| {
            window.height.abs_diff(2 * (crossing.row - window.origin.row))
                + window.width.abs_diff(2 * (crossing.col - window.origin.col))
        };
        let crossing = crossings
            .filter(|&crossing| leaves_tilings(window, hole, crossing))
            .min_by_key(|&crossing| unevenness(crossing))?;
        Some(Self { crossing, is_displaced: unevenness(crossing) > unevenness(nearest) })
    }

    /// The tromino where the cuts cross, which leaves alone the part that has `hole`.
    #[inline]
    pub fn tromino(self, hole: Cell) -> Tromino {
        Tromino {
            block: Cell::new(self.crossing.row - 1, self.crossing.col - 1),
            orientation: Quadrant::about(self.crossing, hole),
        }
    }

    /// The hole of the part in `quadrant`: `hole` itself, or a cell of the tromino.
    #[inline]
    pub fn hole_in(self, quadrant: Quadrant, hole: Cell) -> Cell {
        let tromino = self.tromino(hole);
        if quadrant == tromino.orientation() { hole } else { tromino.block.towards(quadrant, 1) }
    }
}

#[inline]
fn leaves_tilings(window: Window, hole: Cell, crossing: Cell) -> bool {
    let cut = Cut { crossing, is_displaced: false };
    Quadrant::ALL
        .into_iter()
        .all(|quadrant| has_tiling(window.cut_at(crossing, quadrant), cut.hole_in(quadrant, hole)))
}

/// The lengths that can be cut off a side of `length`, so that all four parts have 3n + 1 cells.
///
/// For that, both pieces of both sides must leave the same remainder by 3. So a side that leaves 1
/// is cut into two that leave 2, and the other way round.
fn splits(length: u64) -> impl Iterator<Item = u64> {
    (3 - length % 3..length).step_by(3)
}

/// The one of the [`splits`] that is nearest to half of `length`, or the shorter of two such.
#[inline]
fn nearest_split(length: u64) -> Option<u64> {
    // Half of an even length is a split. An odd one has two pieces that differ by 3.
    let shorter = if length.is_multiple_of(2) { length / 2 } else { length.checked_sub(3)? / 2 };
    (shorter > 0).then_some(shorter)
}
