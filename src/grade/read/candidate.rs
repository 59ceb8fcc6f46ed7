//! A square of values that may be one of the program's boards.

use std::ops::RangeInclusive;

use super::{Reading, likeness, shapes};
use crate::grade::read::{Board, Note};

/// A square with a longer side than this is no accident, so the time to measure it is saved.
pub const MAX_DOUBTED_SIDE: usize = 64;

/// A square of values, and the evidence that it is a board.
pub struct Candidate {
    pub reading: Reading,
    /// The numbers of the lines that it stands on.
    pub lines: RangeInclusive<usize>,
    /// Whether its layout alone says that it is a board, whatever its values are.
    pub is_set_apart: bool,
    /// How many of its cells are in trominoes. A large square gets credit for all.
    pub covered: usize,
}

impl Candidate {
    /// A candidate that has only its values to speak for it.
    pub fn new(mut board: Board, lines: RangeInclusive<usize>, mut notes: Vec<Note>) -> Self {
        if let Some(numbered) = shapes::renumbered(&board) {
            board = numbered;
            notes.push(Note::ShapeLabels);
        }
        let is_large = board.size().shorter_side() as usize > MAX_DOUBTED_SIDE;
        let covered = if is_large { board.labels().len() } else { likeness::covered_cells(&board) };
        Self { reading: Reading::of_grid(board, notes), lines, is_set_apart: false, covered }
    }

    /// How many rows it has.
    pub fn side(&self) -> usize {
        self.reading.board.size().rows as usize
    }

    /// Whether trominoes cover all of it but at most one cell.
    pub fn is_whole(&self) -> bool {
        self.covered + 1 >= self.reading.board.labels().len()
    }

    /// Whether trominoes cover at least half of it.
    pub fn is_mostly_covered(&self) -> bool {
        2 * self.covered >= self.reading.board.labels().len()
    }

    /// Whether nothing has been placed on it.
    pub fn is_bare(&self) -> bool {
        likeness::is_bare(&self.reading.board)
    }
}
