//! Where on a board a view goes, when it cannot show all of it.

use crate::board::tiling::{BoardSize, Cell, Window};

/// A view of a fixed size that moves over a board.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    rows: Axis,
    cols: Axis,
}

/// The same along the rows or the columns. All three lengths are in cells.
#[derive(Clone, Copy, Debug)]
struct Axis {
    whole: u64,
    seen: u64,
    /// The view starts at a multiple of this, so it holds still while its subject moves a little.
    grain: u64,
}

impl Viewport {
    /// A view of as much of `board` as `sight` has room for. It moves by quarters of its own size,
    /// so it cuts few sub-boards.
    pub fn new(board: BoardSize, sight: BoardSize) -> Self {
        let seen = board.within(sight);
        let axis = |whole, seen: u64| Axis { whole, seen, grain: (seen / 4).max(1) };
        Self { rows: axis(board.rows, seen.rows), cols: axis(board.cols, seen.cols) }
    }

    /// The same view, moving by `cells` at a time.
    pub fn moving_by(self, cells: u64) -> Self {
        let axis = |axis: Axis| Axis { grain: cells.min(axis.seen), ..axis };
        Self { rows: axis(self.rows), cols: axis(self.cols) }
    }

    /// The place that has `centre` nearest to its middle.
    pub fn around(self, centre: Cell) -> Window {
        let start = |axis: Axis, place: u64| (place + axis.grain / 2).saturating_sub(axis.seen / 2);
        self.starting_near(Cell::new(start(self.rows, centre.row), start(self.cols, centre.col)))
    }

    /// The place that starts nearest to `origin`, of those that have `kept` in them.
    pub fn keeping(self, kept: Cell, origin: Cell) -> Window {
        let start = |axis: Axis, kept: u64, wanted: u64| {
            let first = (kept + 1).saturating_sub(axis.seen).next_multiple_of(axis.grain);
            wanted.clamp(first, kept)
        };
        let row = start(self.rows, kept.row, origin.row);
        self.starting_near(Cell::new(row, start(self.cols, kept.col, origin.col)))
    }

    fn starting_near(self, wanted: Cell) -> Window {
        let start = |axis: Axis, wanted: u64| {
            (wanted / axis.grain * axis.grain).min(axis.whole - axis.seen)
        };
        let origin = Cell::new(start(self.rows, wanted.row), start(self.cols, wanted.col));
        Window { origin, height: self.rows.seen, width: self.cols.seen }
    }
}
