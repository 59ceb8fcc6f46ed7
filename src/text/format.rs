//! The ways to write a board as text, which `print` writes and `check` reads.

use crate::board::tiling::Quadrant;

/// A way to write a board as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Right-aligned columns.
    Grid,
    /// Values separated by commas.
    Csv,
    /// An object that holds the rows, with the board's k or size, base and defect.
    Json,
    /// A line for each tromino: its three cells in reading order.
    Cells,
    /// A line for each tromino: its corner cell, and which cell of its block it lacks.
    Corners,
}

impl Format {
    /// Whether it lists trominoes, and does not show cells.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Cells | Self::Corners)
    }
}

/// The number by which [`Format::Corners`] names the cell that a tromino lacks.
pub fn corner_code(lacking: Quadrant) -> u64 {
    match lacking {
        Quadrant::TopLeft => 1,
        Quadrant::TopRight => 2,
        Quadrant::BottomLeft => 3,
        Quadrant::BottomRight => 4,
    }
}
