//! A board of any supported size with its defect, and the sizes through which it grows and shrinks.

use super::rectangle::{Covering, MAX_SIDE, Method, Obstacle, Part};
use super::tiling::{BoardSize, Cell, MAX_K, Order, Tiling, Tromino, Window};

/// A square of side 2^k or a smaller rectangle, with its defect. It may have no tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessboard {
    size: BoardSize,
    defect: Cell,
}

/// The tiling of a board: computed on demand for a square of side 2^k, and stored for any other.
#[derive(Clone, Debug)]
pub enum Solution {
    Square(Tiling),
    Rectangle(Covering),
}

impl Solution {
    /// The board that this solves.
    pub fn board(&self) -> Chessboard {
        match self {
            Self::Square(tiling) => Chessboard::from(*tiling),
            Self::Rectangle(covering) => Chessboard::from(covering),
        }
    }

    /// Every tromino, in the order in which it is placed.
    pub fn in_order(&self, order: Order) -> Box<dyn Iterator<Item = Tromino> + '_> {
        match self {
            Self::Square(tiling) => Box::new(tiling.in_order(order).map(|sub| sub.tromino())),
            Self::Rectangle(covering) => {
                let mut indices: Vec<_> = (0..covering.pieces().len()).collect();
                indices.sort_by_key(|&index| covering.step_of(index, order));
                Box::new(indices.into_iter().map(|index| covering.pieces()[index].tromino()))
            }
        }
    }
}

impl From<&Covering> for Chessboard {
    fn from(covering: &Covering) -> Self {
        let whole = covering.whole();
        Self { size: whole.window.size(), defect: whole.hole }
    }
}

impl From<Tiling> for Chessboard {
    fn from(tiling: Tiling) -> Self {
        Self { size: tiling.size(), defect: tiling.defect() }
    }
}

impl Chessboard {
    /// Creates the board of `size` that lacks `defect`. The defect is clamped to the board.
    pub fn new(size: BoardSize, defect: Cell) -> Self {
        let defect = Cell::new(defect.row.min(size.rows - 1), defect.col.min(size.cols - 1));
        Self { size, defect }
    }

    /// Creates a board with the default defect, a third of the way down and two thirds across. The
    /// defect moves by one cell if the board would have no tiling, or if only [`Method::Search`]
    /// could tile it, which would leave no recursion to watch.
    pub fn with_usual_defect(size: BoardSize) -> Self {
        let defect = Cell::new(size.rows / 3, (2 * u128::from(size.cols) / 3) as u64);
        let usual = Self::new(size, defect);
        let needs_search =
            |board: &Self| Part::whole(size, board.defect).method() == Method::Search;
        usual.nearby_with_tilings().min_by_key(needs_search).unwrap_or(usual)
    }

    /// Returns the numbers of rows and columns.
    pub fn size(self) -> BoardSize {
        self.size
    }

    /// The missing cell.
    pub fn defect(self) -> Cell {
        self.defect
    }

    /// Returns the whole board as a window.
    pub fn window(self) -> Window {
        self.size.window()
    }

    /// The same size of board with another defect, which is clamped to the board.
    pub fn with_defect(self, defect: Cell) -> Self {
        Self::new(self.size, defect)
    }

    /// The textbook's tiling, if the board is a square of side 2^k.
    pub fn tiling(self) -> Option<Tiling> {
        self.size.k().map(|k| Tiling::clamped(k, self.defect))
    }

    /// Returns why the board has no tiling, or `None` if it has one.
    pub fn obstacle(self) -> Option<Obstacle> {
        Obstacle::of(self.size, self.defect)
    }

    /// Whether trominoes can cover the board.
    pub fn has_tiling(self) -> bool {
        self.obstacle().is_none()
    }

    /// Whether a board of this size has no tiling for at least one place of the defect.
    pub fn has_impossible_defects(self) -> bool {
        Obstacle::is_met_somewhere(self.size)
    }

    /// Returns the board's tiling, or the reason why there is none.
    pub fn solve(self) -> Result<Solution, Obstacle> {
        match self.tiling() {
            Some(tiling) => Ok(Solution::Square(tiling)),
            None => Covering::new(self.size, self.defect).map(Solution::Rectangle),
        }
    }

    /// Returns the number of cells other than the defect, divided by 3 and rounded down.
    pub fn tromino_count(self) -> u128 {
        (self.cell_count() - 1) / 3
    }

    /// Returns the number of cells, including the defect.
    pub fn cell_count(self) -> u128 {
        u128::from(self.size.rows) * u128::from(self.size.cols)
    }

    /// The board scaled to `size`. The defect keeps its relative place, or moves by one cell if
    /// that place has no tiling.
    pub fn resized(self, size: BoardSize) -> Self {
        if let Some((tiling, k)) = self.tiling().zip(size.k()) {
            return tiling.resized(k).into();
        }
        // Scale the middle of the cell, so that growing and then shrinking returns to the same
        // cell.
        let scale = |place: u64, old: u64, new: u64| {
            ((2 * u128::from(place) + 1) * u128::from(new) / (2 * u128::from(old))) as u64
        };
        let row = scale(self.defect.row, self.size.rows, size.rows);
        let col = scale(self.defect.col, self.size.cols, size.cols);
        let scaled = Self::new(size, Cell::new(row, col));
        scaled.nearby_with_tilings().next().unwrap_or(scaled)
    }

    /// The board scaled to the square of side 2^`k`.
    pub fn as_square(self, k: u32) -> Tiling {
        Tiling::clamped(k, self.resized(BoardSize::of_k(k)).defect)
    }

    /// Iterates over this board and those with the defect moved one cell left, up or both, skipping
    /// any with no tiling. The result is empty only if no board of this size has a tiling.
    fn nearby_with_tilings(self) -> impl Iterator<Item = Self> {
        let Cell { row, col } = self.defect;
        let above = row.saturating_sub(1);
        let left = col.saturating_sub(1);
        let nearby = [[row, col], [row, left], [above, col], [above, left]];
        let boards = nearby.map(|[row, col]| self.with_defect(Cell::new(row, col)));
        boards.into_iter().filter(|board| board.obstacle().is_none())
    }
}

/// Whether the program accepts `size`: any square of side 2^k, or a rectangle up to [`MAX_SIDE`].
pub fn is_allowed(size: BoardSize) -> bool {
    size.k().is_some() || is_small_enough_to_store(size)
}

/// Whether `size` is within the limits for a board that is not a square of side 2^k.
fn is_small_enough_to_store(size: BoardSize) -> bool {
    [size.rows, size.cols].iter().all(|side| (1..=MAX_SIDE).contains(side))
}

/// The direction in which a board's size changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resize {
    Grow,
    Shrink,
}

/// Which sizes `+` and `-` go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// The squares of side 2^k.
    Doubling,
    /// Every size that has tilings. Reaching 8×8 does not start doubling: 7×7, 8×8, 10×10.
    Gradual,
}

impl Growth {
    /// Chooses the growth for a user who started on a board of `size`.
    pub fn of(size: BoardSize) -> Self {
        if size.k().is_some() { Self::Doubling } else { Self::Gradual }
    }

    /// Returns the next larger or smaller size, or `None` if `size` is already at the limit.
    pub fn next(self, size: BoardSize, resize: Resize) -> Option<BoardSize> {
        if self == Self::Gradual
            && is_small_enough_to_store(size)
            && let Some(nearest) = nearest_with_tilings(size, resize)
        {
            return Some(nearest);
        }
        let k = match (size.k(), resize) {
            (Some(MAX_K) | None, Resize::Grow) | (Some(0), Resize::Shrink) => return None,
            (Some(k), Resize::Grow) => k + 1,
            (Some(k), Resize::Shrink) => k - 1,
            // The board is a single row or column, and the only such size with a tiling is 1×1.
            (None, Resize::Shrink) => 0,
        };
        Some(BoardSize::of_k(k))
    }
}

/// Returns the nearest larger or smaller size with tilings, changing both sides equally if it can.
fn nearest_with_tilings(size: BoardSize, resize: Resize) -> Option<BoardSize> {
    // Whether a size has tilings depends on its sides modulo 3, so changes of up to 3 are enough.
    let changes = (0..=3).flat_map(|rows| (0..=3).map(move |cols| BoardSize { rows, cols }));
    let changed = |change: BoardSize| match resize {
        Resize::Grow => BoardSize { rows: size.rows + change.rows, cols: size.cols + change.cols },
        Resize::Shrink => BoardSize {
            rows: size.rows.saturating_sub(change.rows),
            cols: size.cols.saturating_sub(change.cols),
        },
    };
    // If the board has a tiling for any defect, it has one for a defect in the corner.
    let has_tilings = |new: BoardSize| {
        is_small_enough_to_store(new) && Obstacle::of(new, Cell::default()).is_none()
    };
    changes
        .filter(|&change| changed(change) != size && has_tilings(changed(change)))
        .min_by_key(|change| (change.rows != change.cols, change.rows + change.cols))
        .map(changed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::notation::read_size;

    fn path(start: &str, resize: Resize, steps: usize) -> String {
        let start = read_size(start).unwrap();
        let sizes =
            std::iter::successors(Some(start), |&size| Growth::of(start).next(size, resize));
        let names = sizes.skip(1).take(steps).map(|size| format!("{}x{}", size.rows, size.cols));
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_next_size_has_tilings_and_keeps_the_shape_where_it_can() {
        assert_eq!(path("8", Resize::Grow, 2), "16x16 32x32");
        assert_eq!(path("6", Resize::Grow, 4), "7x7 8x8 10x10 11x11");
        assert_eq!(path("7", Resize::Shrink, 9), "5x5 4x4 2x2 1x1");
        assert_eq!(path("5x8", Resize::Grow, 2), "7x10 8x11");
        assert_eq!(path("5x8", Resize::Shrink, 3), "4x7 2x5 2x2");
        assert_eq!(path("1x40", Resize::Shrink, 2), "1x1");
        assert_eq!(path("5x6", Resize::Grow, 1), "5x8");
        assert_eq!(path("253x256", Resize::Grow, 2), "256x256 512x512");
    }
}
