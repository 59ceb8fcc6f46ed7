//! Which part of a board a scene shows, and at what scale.

use super::Spot;
use crate::tiling::{Cell, Window};

/// A square part of a board, seen in blocks of 2^`zoom` × 2^`zoom` cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The top-left block, counted in blocks.
    corner: Cell,
    squares: usize,
    zoom: u32,
}

impl View {
    /// `side` cells each way from `origin`, one square for each.
    pub fn of_cells(origin: Cell, side: usize) -> Self {
        Self { corner: origin, squares: side.max(1), zoom: 0 }
    }

    /// 2^`level` cells each way from `origin`, in at most 2^`detail` squares each way.
    pub fn fitting(origin: Cell, level: u32, detail: u32) -> Self {
        let zoom = level.saturating_sub(detail);
        Self { corner: origin.block(zoom), squares: 1 << (level - zoom), zoom }
    }

    /// The top-left cell.
    pub fn origin(self) -> Cell {
        self.cell((0, 0))
    }

    /// Squares along one edge.
    pub fn squares(self) -> usize {
        self.squares
    }

    pub fn zoom(self) -> u32 {
        self.zoom
    }

    pub fn window(self) -> Window {
        Window::square(self.origin(), (self.squares as u64) << self.zoom)
    }

    /// The square that shows `cell`.
    #[inline]
    pub fn spot(self, cell: Cell) -> Option<Spot> {
        let block = cell.block(self.zoom);
        let (row, col) =
            (block.row.wrapping_sub(self.corner.row), block.col.wrapping_sub(self.corner.col));
        (row.max(col) < self.squares as u64).then_some((row as usize, col as usize))
    }

    /// The top-left cell of the square at `spot`.
    pub fn cell(self, (row, col): Spot) -> Cell {
        Cell::new(
            (self.corner.row + row as u64) << self.zoom,
            (self.corner.col + col as u64) << self.zoom,
        )
    }
}
