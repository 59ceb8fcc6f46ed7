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

    /// The same cell, on the board that has rows and columns swapped.
    pub(crate) const fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }

    /// Returns the row and column, in blocks, of the block of side 2^`level` that holds this cell.
    pub(crate) const fn block(self, level: u32) -> Self {
        Self::new(self.row >> level, self.col >> level)
    }

    /// The top-left cell of the sub-board of `level` that holds this cell.
    pub(crate) const fn aligned(self, level: u32) -> Self {
        let block = self.block(level);
        Self::new(block.row << level, block.col << level)
    }

    /// The top-left cell of `quadrant`, in a square that starts at this cell and whose quadrants
    /// are `distance` cells wide.
    pub(crate) const fn towards(self, quadrant: Quadrant, distance: u64) -> Self {
        Self::new(self.row + quadrant.row() * distance, self.col + quadrant.col() * distance)
    }

    /// Returns the four adjacent cells. At the top or left edge, a coordinate wraps to `u64::MAX`.
    pub(crate) fn neighbours(self) -> [Self; 4] {
        let Self { row, col } = self;
        [
            Self::new(row.wrapping_sub(1), col),
            Self::new(row + 1, col),
            Self::new(row, col.wrapping_sub(1)),
            Self::new(row, col + 1),
        ]
    }
}

/// A quarter of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quadrant {
    /// The top-left quarter.
    TopLeft,
    /// The top-right quarter.
    TopRight,
    /// The bottom-left quarter.
    BottomLeft,
    /// The bottom-right quarter.
    BottomRight,
}

impl Quadrant {
    /// All four, in the order in which the recursion visits them.
    pub const ALL: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomLeft, Self::BottomRight];

    /// Returns the quadrant that holds `cell`, within its sub-board of `level` (1 or more).
    pub(crate) const fn of(cell: Cell, level: u32) -> Self {
        // Blocks of a quadrant's size alternate between top and bottom, and between left and right.
        let block = cell.block(level - 1);
        Self::at(block.row % 2, block.col % 2)
    }

    /// The quadrant that holds `cell`, when the dividing lines cross at the top-left corner of
    /// `crossing`.
    pub(crate) const fn about(crossing: Cell, cell: Cell) -> Self {
        Self::at((cell.row >= crossing.row) as u64, (cell.col >= crossing.col) as u64)
    }

    /// Returns the quadrant at `row` and `col`, each of which is 0 or 1.
    pub(crate) const fn at(row: u64, col: u64) -> Self {
        Self::ALL[(2 * row + col) as usize]
    }

    /// How many quadrants the recursion visits before this one: its place in [`Self::ALL`].
    pub(super) const fn visited_before(self) -> u128 {
        self as u128
    }

    /// Returns 0 for a top quadrant, and 1 for a bottom quadrant.
    pub(crate) const fn row(self) -> u64 {
        self as u64 / 2
    }

    /// Returns 0 for a left quadrant, and 1 for a right quadrant.
    pub(crate) const fn col(self) -> u64 {
        self as u64 % 2
    }

    /// The quadrant that the recursion visits after this one, if there is one.
    pub(super) fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    /// The quadrant diagonally across from this one.
    pub(crate) const fn opposite(self) -> Self {
        Self::at(1 - self.row(), 1 - self.col())
    }

    /// Where a quarter turn clockwise takes this quadrant.
    pub(crate) const fn clockwise(self) -> Self {
        match self {
            Self::TopLeft => Self::TopRight,
            Self::TopRight => Self::BottomRight,
            Self::BottomRight => Self::BottomLeft,
            Self::BottomLeft => Self::TopLeft,
        }
    }

    /// Returns the other three quadrants, in reading order.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize {
    pub rows: u64,
    pub cols: u64,
}

impl BoardSize {
    /// The size of a board that is `side` cells each way.
    pub const fn square(side: u64) -> Self {
        Self { rows: side, cols: side }
    }

    /// The size of the square whose side is 2^`k`.
    pub const fn of_k(k: u32) -> Self {
        Self::square(1 << k)
    }

    /// The k of a square whose side is 2^k, and `None` for any other board.
    pub fn k(self) -> Option<u32> {
        (self.rows == self.cols && self.rows.is_power_of_two()).then(|| self.rows.ilog2())
    }

    /// The size with rows and columns swapped.
    pub const fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// The number of rows or of columns, whichever is larger.
    pub fn longer_side(self) -> u64 {
        self.rows.max(self.cols)
    }

    /// The number of rows or of columns, whichever is smaller.
    pub fn shorter_side(self) -> u64 {
        self.rows.min(self.cols)
    }

    /// Returns this size with its rows and columns clamped to those of `limit`.
    pub fn within(self, limit: Self) -> Self {
        Self { rows: self.rows.min(limit.rows), cols: self.cols.min(limit.cols) }
    }

    /// Whether it has no more rows and no more columns than `limit`.
    pub(crate) fn fits_in(self, limit: Self) -> bool {
        self.within(limit) == self
    }

    /// How many cells the board has. This overflows on a board that is too large to be stored.
    pub const fn cell_count(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// The index of `cell` in an array that holds the board row by row.
    pub const fn index_of(self, cell: Cell) -> usize {
        cell.row as usize * self.cols as usize + cell.col as usize
    }

    /// Whether `cell` is on the board.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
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
    /// The square of `side` cells each way whose top-left cell is `origin`.
    pub(crate) const fn square(origin: Cell, side: u64) -> Self {
        Self { origin, height: side, width: side }
    }

    /// Returns the window's height and width.
    pub(crate) const fn size(self) -> BoardSize {
        BoardSize { rows: self.height, cols: self.width }
    }

    /// The same cells, on the board that has rows and columns swapped.
    pub(crate) const fn transposed(self) -> Self {
        Self { origin: self.origin.transposed(), height: self.width, width: self.height }
    }

    /// Returns the centre cell. On an even side, this is the cell just after the centre line.
    pub(crate) const fn middle(self) -> Cell {
        Cell::new(self.origin.row + self.height / 2, self.origin.col + self.width / 2)
    }

    /// Converts `cell`, which must be in the window, to an offset from the window's top-left cell.
    pub(crate) const fn inside(self, cell: Cell) -> Cell {
        Cell::new(cell.row - self.origin.row, cell.col - self.origin.col)
    }

    /// The part in `quadrant`, when the window is cut in four at the top-left corner of `crossing`.
    #[inline]
    pub(crate) const fn cut_at(self, crossing: Cell, quadrant: Quadrant) -> Self {
        let first = self.inside(crossing);
        let mut part = Self { height: first.row, width: first.col, ..self };
        if quadrant.row() == 1 {
            part.origin.row = crossing.row;
            part.height = self.height - first.row;
        }
        if quadrant.col() == 1 {
            part.origin.col = crossing.col;
            part.width = self.width - first.col;
        }
        part
    }

    /// Iterates over the quadrants chosen when descending from this square towards the middle of
    /// `part`, one for each level, until the square is the size of `part`.
    pub(crate) fn quadrants_towards(self, part: Self) -> impl Iterator<Item = Quadrant> {
        let middle = part.middle();
        (part.width.ilog2() + 1..=self.width.ilog2())
            .rev()
            .map(move |level| Quadrant::of(middle, level))
    }

    /// Whether `cell` lies inside.
    pub fn contains(self, cell: Cell) -> bool {
        self.meets(Self::square(cell, 1))
    }

    /// Returns the blocks of side 2^`level` that this window overlaps, in block coordinates.
    pub(crate) const fn in_blocks(self, level: u32) -> Self {
        let origin = self.origin.block(level);
        let height = ((self.origin.row + (self.height - 1)) >> level) - origin.row + 1;
        let width = ((self.origin.col + (self.width - 1)) >> level) - origin.col + 1;
        Self { origin, height, width }
    }

    /// Whether the two windows have a cell in common.
    pub(crate) fn meets(self, other: Self) -> bool {
        spans_overlap(self.origin.row, self.height, other.origin.row, other.height)
            && spans_overlap(self.origin.col, self.width, other.origin.col, other.width)
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let Cell { row, col } = self.origin;
        (row..row + self.height)
            .flat_map(move |row| (col..col + self.width).map(move |col| Cell::new(row, col)))
    }
}

#[inline]
fn spans_overlap(start: u64, length: u64, other_start: u64, other_length: u64) -> bool {
    // This compares the distance between the starts, because a start plus a length may overflow.
    if start <= other_start {
        other_start - start < length && other_length > 0
    } else {
        start - other_start < other_length && length > 0
    }
}

/// An L of three cells: a 2×2 block that lacks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tromino {
    /// The top-left cell of the 2×2 block.
    pub(crate) block: Cell,
    /// The cell of the block that the L lacks.
    pub(crate) orientation: Quadrant,
}

impl Tromino {
    /// The L of `orientation` whose first cell in reading order is `cell`. Returns `None` if it
    /// would reach to the left of column 0.
    pub(crate) fn starting_at(cell: Cell, orientation: Quadrant) -> Option<Self> {
        let left = cell.col.checked_sub(u64::from(orientation == Quadrant::TopLeft))?;
        Some(Self { block: Cell::new(cell.row, left), orientation })
    }

    /// The same L, on the board that has rows and columns swapped.
    pub(crate) const fn transposed(self) -> Self {
        let orientation = Quadrant::at(self.orientation.col(), self.orientation.row());
        Self { block: self.block.transposed(), orientation }
    }

    /// Returns which cell of its 2×2 block the tromino lacks.
    pub const fn orientation(self) -> Quadrant {
        self.orientation
    }

    /// Its three cells, in reading order.
    pub fn cells(self) -> [Cell; 3] {
        self.orientation.others().map(|quadrant| self.block.towards(quadrant, 1))
    }

    /// Returns the cell at the bend of the L, which touches both of the other cells.
    pub const fn corner(self) -> Cell {
        self.block.towards(self.orientation.opposite(), 1)
    }

    /// The L made of `cells`, if they make one.
    pub(crate) fn from_cells(mut cells: [Cell; 3]) -> Option<Self> {
        cells.sort_unstable();
        let shapes = Quadrant::ALL.map(|orientation| Self::starting_at(cells[0], orientation));
        shapes.into_iter().flatten().find(|shape| shape.cells() == cells)
    }
}
