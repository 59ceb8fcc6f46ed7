//! Which part of a board a scene shows, and at what scale.

use crate::board::tiling::{BoardSize, Cell, Window};

/// A square's row and column within a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub row: usize,
    pub col: usize,
}

impl Spot {
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    pub const fn right(self) -> Self {
        Self::new(self.row, self.col + 1)
    }

    pub const fn below(self) -> Self {
        Self::new(self.row + 1, self.col)
    }
}

/// How many rows and columns of squares a scene has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSize {
    pub rows: usize,
    pub cols: usize,
}

impl GridSize {
    pub const fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    pub fn contains(self, spot: Spot) -> bool {
        spot.row < self.rows && spot.col < self.cols
    }

    pub fn longer_side(self) -> usize {
        self.rows.max(self.cols)
    }
}

/// A rectangular part of a board, seen as a grid of squares.
///
/// A square stands for one cell, or in an overview for a block of cells whose side is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The row and column of the top-left block, in block coordinates.
    corner: Cell,
    size: GridSize,
    block_level: u32,
}

impl View {
    /// A view of `window` with a square for each cell.
    pub fn of_cells(window: Window) -> Self {
        Self::in_blocks(window, 0)
    }

    /// Whether a board of `size` still looks like a tiling when shown in blocks, which is true only
    /// of a square of side 2^k. On any other board, blocks can only show which area is covered.
    pub fn has_overview(size: BoardSize) -> bool {
        size.k().is_some()
    }

    /// A view of `window` in the smallest blocks that give at most 2^`detail` squares each way.
    pub fn fitting(window: Window, detail: u32) -> Self {
        let level = window.height.max(window.width).next_power_of_two().ilog2();
        Self::in_blocks(window, level.saturating_sub(detail))
    }

    /// A view of `window` in the smallest blocks whose rows and columns fit within `sight`.
    pub fn within(window: Window, sight: BoardSize) -> Self {
        let fits = |&level: &u32| window.in_blocks(level).size().fits_in(sight);
        Self::in_blocks(window, (0..u64::BITS - 1).find(fits).unwrap_or(u64::BITS - 1))
    }

    /// A view of the blocks that hold some part of `window`.
    pub fn in_blocks(window: Window, block_level: u32) -> Self {
        let blocks = window.in_blocks(block_level);
        let size = GridSize { rows: blocks.height as usize, cols: blocks.width as usize };
        Self { corner: blocks.origin, size, block_level }
    }

    /// The top-left cell.
    pub fn origin(self) -> Cell {
        self.cell(Spot::new(0, 0))
    }

    pub fn size(self) -> GridSize {
        self.size
    }

    /// Returns the scale: each square stands for a block of side 2^`block_level`.
    pub fn block_level(self) -> u32 {
        self.block_level
    }

    /// Whether a square stands for more than one cell.
    pub fn is_overview(self) -> bool {
        self.block_level > 0
    }

    /// The cells that are in view.
    pub fn window(self) -> Window {
        Window {
            origin: self.origin(),
            height: (self.size.rows as u64) << self.block_level,
            width: (self.size.cols as u64) << self.block_level,
        }
    }

    /// The square that shows `cell`, if it is in view.
    #[inline]
    pub fn spot(self, cell: Cell) -> Option<Spot> {
        let block = cell.block(self.block_level);
        let row = usize::try_from(block.row.checked_sub(self.corner.row)?).ok()?;
        let col = usize::try_from(block.col.checked_sub(self.corner.col)?).ok()?;
        Some(Spot { row, col }).filter(|&spot| self.size.contains(spot))
    }

    /// The top-left cell of the square at `spot`.
    pub fn cell(self, spot: Spot) -> Cell {
        Cell::new(
            (self.corner.row + spot.row as u64) << self.block_level,
            (self.corner.col + spot.col as u64) << self.block_level,
        )
    }

    /// The squares that show some part of `window`, in reading order.
    pub fn spots_in(self, window: Window) -> impl Iterator<Item = Spot> {
        let span = |start: u64, length: u64, corner: u64, squares: usize| {
            let index = |block: u64| block.saturating_sub(corner).min(squares as u64) as usize;
            let end_block = (start + length).div_ceil(1 << self.block_level);
            index(start >> self.block_level)..index(end_block)
        };
        let rows = span(window.origin.row, window.height, self.corner.row, self.size.rows);
        let cols = span(window.origin.col, window.width, self.corner.col, self.size.cols);
        rows.flat_map(move |row| cols.clone().map(move |col| Spot { row, col }))
    }
}

/// A view of a fixed size that moves over a board.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    rows: ViewportAxis,
    cols: ViewportAxis,
}

/// A viewport's lengths along one axis, in cells: of the whole board, and of the visible part.
#[derive(Clone, Copy, Debug)]
struct ViewportAxis {
    whole: u64,
    seen: u64,
    /// The view starts at a multiple of this, so it does not scroll for every small movement.
    grain: u64,
}

impl Viewport {
    /// Creates a viewport on as much of `board` as fits in `sight`. It scrolls in steps of a
    /// quarter of its size, so that its edges cut through few sub-boards.
    pub fn new(board: BoardSize, sight: BoardSize) -> Self {
        let seen = board.within(sight);
        let axis = |whole, seen: u64| ViewportAxis { whole, seen, grain: (seen / 4).max(1) };
        Self { rows: axis(board.rows, seen.rows), cols: axis(board.cols, seen.cols) }
    }

    /// Returns the same viewport with a scroll step of `cells`.
    pub fn moving_by(self, cells: u64) -> Self {
        let axis = |axis: ViewportAxis| ViewportAxis { grain: cells.min(axis.seen), ..axis };
        Self { rows: axis(self.rows), cols: axis(self.cols) }
    }

    /// Returns the position of the viewport whose middle is nearest to `centre`.
    pub fn around(self, centre: Cell) -> Window {
        let start =
            |axis: ViewportAxis, place: u64| (place + axis.grain / 2).saturating_sub(axis.seen / 2);
        self.starting_near(Cell::new(start(self.rows, centre.row), start(self.cols, centre.col)))
    }

    /// Returns the position of the viewport that starts nearest to `origin` and contains `kept`.
    pub fn keeping(self, kept: Cell, origin: Cell) -> Window {
        let start = |axis: ViewportAxis, kept: u64, wanted: u64| {
            let first = (kept + 1).saturating_sub(axis.seen).next_multiple_of(axis.grain);
            wanted.clamp(first, kept)
        };
        let row = start(self.rows, kept.row, origin.row);
        self.starting_near(Cell::new(row, start(self.cols, kept.col, origin.col)))
    }

    fn starting_near(self, wanted: Cell) -> Window {
        let start = |axis: ViewportAxis, wanted: u64| {
            (wanted / axis.grain * axis.grain).min(axis.whole - axis.seen)
        };
        let origin = Cell::new(start(self.rows, wanted.row), start(self.cols, wanted.col));
        Window { origin, height: self.rows.seen, width: self.cols.seen }
    }
}
