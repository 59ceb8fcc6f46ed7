//! Cells, quadrants, windows and the L shape.

/// A square of the board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows above this cell.
    pub row: u64,
    /// Columns to the left of this cell.
    pub col: u64,
}

impl Cell {
    /// The cell at `row` and `col`.
    pub const fn new(row: u64, col: u64) -> Self {
        Self { row, col }
    }

    /// The block of side 2^`level` that holds this cell, counted in such blocks.
    pub(crate) const fn block(self, level: u32) -> Self {
        Self::new(self.row >> level, self.col >> level)
    }

    /// The top-left cell of the sub-board of `level` that holds this cell.
    pub(crate) const fn aligned(self, level: u32) -> Self {
        Self::new(self.row >> level << level, self.col >> level << level)
    }

    /// The cell `distance` away, towards `quadrant` of a square that starts here.
    pub(crate) const fn towards(self, quadrant: Quadrant, distance: u64) -> Self {
        let index = quadrant as u64;
        Self::new(self.row + index / 2 * distance, self.col + index % 2 * distance)
    }
}

/// A quarter of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quadrant {
    /// The upper half of the left half.
    TopLeft,
    /// The upper half of the right half.
    TopRight,
    /// The lower half of the left half.
    BottomLeft,
    /// The lower half of the right half.
    BottomRight,
}

impl Quadrant {
    /// All four, in the order in which the recursion visits them.
    pub const ALL: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomLeft, Self::BottomRight];

    /// Where `cell` lies in the sub-board of `level` (1 or more) that holds it.
    pub(crate) const fn of(cell: Cell, level: u32) -> Self {
        let half = cell.block(level - 1);
        Self::ALL[(half.row % 2 * 2 + half.col % 2) as usize]
    }

    pub(crate) const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub(crate) const fn clockwise(self) -> Self {
        match self {
            Self::TopLeft => Self::TopRight,
            Self::TopRight => Self::BottomRight,
            Self::BottomRight => Self::BottomLeft,
            Self::BottomLeft => Self::TopLeft,
        }
    }

    /// The other three, in reading order.
    pub(crate) const fn others(self) -> [Self; 3] {
        use Quadrant::*;
        match self {
            TopLeft => [TopRight, BottomLeft, BottomRight],
            TopRight => [TopLeft, BottomLeft, BottomRight],
            BottomLeft => [TopLeft, TopRight, BottomRight],
            BottomRight => [TopLeft, TopRight, BottomLeft],
        }
    }
}

/// How many rows and columns a board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoardSize {
    pub rows: u64,
    pub cols: u64,
}

impl BoardSize {
    pub const fn square(side: u64) -> Self {
        Self { rows: side, cols: side }
    }

    /// The k of a square whose side is 2^k, and `None` for any other board.
    pub fn k(self) -> Option<u32> {
        (self.rows == self.cols && self.rows.is_power_of_two()).then(|| self.rows.ilog2())
    }

    /// The whole board, as a window.
    pub const fn window(self) -> Window {
        Window { origin: Cell::new(0, 0), height: self.rows, width: self.cols }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its top-left cell.
    pub origin: Cell,
    /// How many rows it has.
    pub height: u64,
    /// How many columns it has.
    pub width: u64,
}

impl Window {
    pub(crate) const fn square(origin: Cell, side: u64) -> Self {
        Self { origin, height: side, width: side }
    }

    pub(crate) const fn size(self) -> BoardSize {
        BoardSize { rows: self.height, cols: self.width }
    }

    /// Whether `cell` lies inside.
    pub fn contains(self, cell: Cell) -> bool {
        self.meets(Self::square(cell, 1))
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        // Differences, because a start plus a length may overflow.
        let overlap = |a: u64, a_length: u64, b: u64, b_length: u64| {
            if a <= b { b - a < a_length && b_length > 0 } else { a - b < b_length && a_length > 0 }
        };
        overlap(self.origin.row, self.height, other.origin.row, other.height)
            && overlap(self.origin.col, self.width, other.origin.col, other.width)
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let Cell { row, col } = self.origin;
        (row..row + self.height)
            .flat_map(move |row| (col..col + self.width).map(move |col| Cell::new(row, col)))
    }
}

/// An L of three cells: a 2×2 block that lacks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tromino {
    pub(crate) block: Cell,
    pub(crate) orientation: Quadrant,
}

impl Tromino {
    /// The cell of its 2×2 block that it lacks.
    pub const fn orientation(self) -> Quadrant {
        self.orientation
    }

    /// Its three cells, in reading order.
    pub fn cells(self) -> [Cell; 3] {
        self.orientation.others().map(|quadrant| self.block.towards(quadrant, 1))
    }

    /// The cell that touches both of the others.
    pub const fn corner(self) -> Cell {
        self.block.towards(self.orientation.opposite(), 1)
    }

    /// The L made of `cells`, if they make one.
    pub(crate) fn from_cells(mut cells: [Cell; 3]) -> Option<Self> {
        cells.sort_unstable();
        let block = Cell::new(cells[0].row, cells.iter().map(|cell| cell.col).min()?);
        Quadrant::ALL
            .into_iter()
            .map(|orientation| Self { block, orientation })
            .find(|shape| shape.cells() == cells)
    }
}
