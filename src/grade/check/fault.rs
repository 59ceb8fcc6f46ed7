//! The things that can keep a board from being a tiling.

use crate::board::tiling::{BoardSize, Cell};
use crate::grade::read::Board;
use crate::text::Phrase;
use crate::text::notation::Notation;

/// One thing that keeps a board from being a tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The board should have another size.
    WrongBoardSize { expected: BoardSize },
    /// Nothing covers this cell.
    Bare(Cell),
    /// The piece at `cell` has `size` cells, and not three.
    WrongSize { cell: Cell, size: usize },
    /// The piece at this cell has three cells, but they make no L.
    WrongShape(Cell),
    /// Two trominoes of a list cover this cell.
    CoveredTwice(Cell),
    /// The tromino on this line of a list is not wholly on the board.
    SticksOut(usize),
    /// This cell should be the defect, but a piece covers it.
    DefectCovered(Cell),
    /// The defect is marked, but not where it should be.
    DefectElsewhere { found: Cell, expected: Cell },
    /// The board needs a defect, and nothing shows where it is.
    NoDefect,
}

impl Fault {
    /// The cell at which to show the fault, if it has one.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Bare(cell)
            | Self::WrongSize { cell, .. }
            | Self::WrongShape(cell)
            | Self::CoveredTwice(cell)
            | Self::DefectCovered(cell)
            | Self::DefectElsewhere { found: cell, .. } => Some(cell),
            Self::WrongBoardSize { .. } | Self::SticksOut(_) | Self::NoDefect => None,
        }
    }

    /// A sentence about this fault of `board`.
    pub fn describe(self, board: &Board, notation: Notation) -> Phrase {
        let label = |cell| board.show(board.at(cell));
        let name = |cell| notation.cell(cell);
        match self {
            Self::Bare(cell) => Phrase::BareCell { cell: name(cell) },
            Self::WrongSize { cell, size } => {
                Phrase::WrongSize { label: label(cell), cell: name(cell), count: size }
            }
            Self::WrongShape(cell) => Phrase::WrongShape { label: label(cell), cell: name(cell) },
            Self::CoveredTwice(cell) => Phrase::CoveredTwice { cell: name(cell) },
            Self::SticksOut(line) => Phrase::SticksOut { line },
            Self::DefectCovered(cell) => {
                Phrase::DefectCovered { cell: name(cell), label: label(cell) }
            }
            Self::DefectElsewhere { found, expected } => {
                Phrase::DefectElsewhere { found: name(found), expected: name(expected) }
            }
            Self::NoDefect => Phrase::NoDefect,
            Self::WrongBoardSize { expected } => {
                Phrase::WrongBoardSize { size: Notation::dimensions(expected) }
            }
        }
    }
}
