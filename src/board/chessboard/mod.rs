//! The problem as it is set: a board of any size that is allowed, and the cell that it lacks.

mod sizes;

pub use sizes::{Growth, Resize, is_allowed};

use crate::board::rectangle::{Covering, Method, Obstacle, Part};
use crate::board::tiling::{BoardSize, Cell, Order, Tiling, Tromino, Window};

/// A square of side 2^k or a smaller rectangle, with its defect. It may have no tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessboard {
    size: BoardSize,
    defect: Cell,
}

/// The tiling of a board, from whichever engine serves its size.
#[derive(Clone, Debug)]
pub enum Solution {
    Square(Tiling),
    Rectangle(Covering),
}

impl Solution {
    pub fn board(&self) -> Chessboard {
        match self {
            Self::Square(tiling) => Chessboard::from(*tiling),
            Self::Rectangle(covering) => Chessboard::from(covering),
        }
    }

    /// Every tromino, by step.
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
    /// The board of `size` that lacks `defect`, or the cell of the board that is nearest to it.
    pub fn new(size: BoardSize, defect: Cell) -> Self {
        let defect = Cell::new(defect.row.min(size.rows - 1), defect.col.min(size.cols - 1));
        Self { size, defect }
    }

    /// The board whose defect is a third down and two thirds across, or a cell away from there if
    /// that place has no tiling, or would show nothing but a search.
    pub fn with_usual_defect(size: BoardSize) -> Self {
        let defect = Cell::new(size.rows / 3, (2 * u128::from(size.cols) / 3) as u64);
        let usual = Self::new(size, defect);
        let needs_search =
            |board: &Self| Part::whole(size, board.defect).method() == Method::Search;
        usual.nearby_with_tilings().min_by_key(needs_search).unwrap_or(usual)
    }

    pub fn size(self) -> BoardSize {
        self.size
    }

    pub fn defect(self) -> Cell {
        self.defect
    }

    pub fn window(self) -> Window {
        self.size.window()
    }

    pub fn with_defect(self, defect: Cell) -> Self {
        Self::new(self.size, defect)
    }

    /// The textbook's tiling, if the board is a square of side 2^k.
    pub fn tiling(self) -> Option<Tiling> {
        self.size.k().map(|k| Tiling::clamped(k, self.defect))
    }

    pub fn obstacle(self) -> Option<Obstacle> {
        Obstacle::of(self.size, self.defect)
    }

    pub fn has_tiling(self) -> bool {
        self.obstacle().is_none()
    }

    /// Whether some cell of it, as the defect, leaves no tiling.
    pub fn has_impossible_defects(self) -> bool {
        Obstacle::is_met_somewhere(self.size)
    }

    pub fn solve(self) -> Result<Solution, Obstacle> {
        match self.tiling() {
            Some(tiling) => Ok(Solution::Square(tiling)),
            None => Covering::new(self.size, self.defect).map(Solution::Rectangle),
        }
    }

    /// How many whole trominoes its cells would make.
    pub fn tromino_count(self) -> u128 {
        (self.cell_count() - 1) / 3
    }

    pub fn cell_count(self) -> u128 {
        u128::from(self.size.rows) * u128::from(self.size.cols)
    }

    /// The same picture at another size. The defect keeps its place, as near as has a tiling.
    pub fn resized(self, size: BoardSize) -> Self {
        if let Some((tiling, k)) = self.tiling().zip(size.k()) {
            return tiling.resized(k).into();
        }
        // It is the middle of the cell that is scaled, so that growing and shrinking again comes back.
        let scale = |place: u64, old: u64, new: u64| {
            ((2 * u128::from(place) + 1) * u128::from(new) / (2 * u128::from(old))) as u64
        };
        let row = scale(self.defect.row, self.size.rows, size.rows);
        let col = scale(self.defect.col, self.size.cols, size.cols);
        let scaled = Self::new(size, Cell::new(row, col));
        scaled.nearby_with_tilings().next().unwrap_or(scaled)
    }

    /// The same picture on the square of side 2^`k`.
    pub fn as_square(self, k: u32) -> Tiling {
        Tiling::clamped(k, self.resized(BoardSize::of_k(k)).defect)
    }

    /// Those that have a tiling, of this board and the ones with the defect to its left or above.
    /// There is always one, unless the size itself is in the way.
    fn nearby_with_tilings(self) -> impl Iterator<Item = Self> {
        let Cell { row, col } = self.defect;
        let above = row.saturating_sub(1);
        let left = col.saturating_sub(1);
        let nearby = [[row, col], [row, left], [above, col], [above, left]];
        let boards = nearby.map(|[row, col]| self.with_defect(Cell::new(row, col)));
        boards.into_iter().filter(|board| board.obstacle().is_none())
    }
}
