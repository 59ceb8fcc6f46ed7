//! Which rectangles have no tiling, and why.
//!
//! That there are no other obstacles than these is the theorem of Chu and Johnsonbaugh, which Ash
//! and Golomb completed.

use crate::board::tiling::{BoardSize, Cell, Window};

/// The reason why a board has no tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The board is a single row or column, into which no L fits.
    TooThin,
    /// The number of cells to cover is no multiple of 3.
    Count,
    /// The board is two cells thick, so only `gate` joins the cells `before` the defect to the
    /// rest. They are no multiple of 3, with it or without it.
    Gate { gate: Cell, before: Window },
    /// On a 5×5 board, the nine cells in even rows and columns each need an L of their own.
    NineCells,
    /// The board is five cells thick, and an L over `edge` cuts off one of the `corners`.
    StrandedCorner { edge: Cell, corners: [Cell; 2] },
}

impl Obstacle {
    /// What keeps a board of `size` that lacks `defect` from being covered, if anything does.
    #[inline]
    pub fn of(size: BoardSize, defect: Cell) -> Option<Self> {
        if size.rows <= size.cols {
            Self::of_wide_board(size, defect)
        } else {
            Self::of_wide_board(size.transposed(), defect.transposed()).map(Self::transposed)
        }
    }

    /// Whether any cell of a board of `size`, as the defect, leaves no tiling.
    pub fn is_met_somewhere(size: BoardSize) -> bool {
        // A board that has any such cell has one within three rows and columns of its corner.
        let corner = size.within(BoardSize::square(3));
        corner.window().cells().any(|defect| Self::of(size, defect).is_some())
    }

    /// Whether it stands in the way wherever the defect is.
    pub fn is_in_the_size(self) -> bool {
        matches!(self, Self::TooThin | Self::Count)
    }

    /// The obstacle on a board that has no more rows than columns.
    #[inline]
    fn of_wide_board(size: BoardSize, defect: Cell) -> Option<Self> {
        let Cell { row, col } = defect;
        // The sides are reduced first, because their product may overflow.
        let cells_beyond_threes = (size.rows % 3) * (size.cols % 3) % 3;
        match (size.rows, size.cols) {
            (1, 2..) => Some(Self::TooThin),
            _ if cells_beyond_threes != 1 => Some(Self::Count),
            (2, _) if col % 3 == 2 => Some(Self::Gate {
                gate: Cell::new(1 - row, col),
                before: BoardSize { rows: 2, cols: col }.window(),
            }),
            (5, 5) if row % 2 == 1 || col % 2 == 1 => Some(Self::NineCells),
            (5, cols) if row == 2 && (col == 1 || col == cols - 2) => {
                let end = if col == 1 { 0 } else { cols - 1 };
                let corners = [Cell::new(0, end), Cell::new(4, end)];
                Some(Self::StrandedCorner { edge: Cell::new(2, end), corners })
            }
            _ => None,
        }
    }

    /// The same obstacle on the board that has rows and columns swapped.
    fn transposed(self) -> Self {
        match self {
            Self::Gate { gate, before } => {
                Self::Gate { gate: gate.transposed(), before: before.transposed() }
            }
            Self::StrandedCorner { edge, corners } => Self::StrandedCorner {
                edge: edge.transposed(),
                corners: corners.map(Cell::transposed),
            },
            Self::TooThin | Self::Count | Self::NineCells => self,
        }
    }
}

/// Whether the part of a board in `window` can be covered, all but `hole`, which lies in it.
#[inline]
pub fn has_tiling(window: Window, hole: Cell) -> bool {
    Obstacle::of(window.size(), window.inside(hole)).is_none()
}
