//! Boards as text: writing every textbook format, and reading what programs really print.

mod board;
mod fast_grid;
mod read;
#[cfg(test)]
pub mod tests;
mod write;

pub use board::{Board, Label};
pub use read::{Reading, read};
pub use write::Printout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Right-aligned columns.
    Grid,
    Csv,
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
