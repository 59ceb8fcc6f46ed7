//! The sentences that follow from a board alone.

use super::notation::Notation;
use super::{Phrase, Term};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;

impl Phrase {
    /// How many trominoes cover `board`, or that none do.
    pub fn outcome(board: Chessboard, notation: Notation) -> Self {
        if board.has_tiling() {
            Self::TrominoCount { count: notation.number(board.tromino_count()) }
        } else {
            Self::Named { name: Term::NoTiling }
        }
    }

    /// The proof that `obstacle` leaves `board` no tiling, in a sentence that needs no picture.
    pub fn proof(board: Chessboard, obstacle: Obstacle, notation: Notation) -> Self {
        match obstacle {
            Obstacle::TooThin => Self::ProofTooThin,
            Obstacle::Count => {
                let cells = board.cell_count() - 1;
                Self::ProofCount { cells, threes: cells / 3, rest: cells % 3 }
            }
            Obstacle::Gate { gate, before } => {
                let cells = before.size().cell_count();
                Self::ProofGate { gate: notation.cell(gate), cells, with_gate: cells + 1 }
            }
            Obstacle::NineCells => {
                let places = [0, 2, 4].map(|place| notation.base.show(place).to_string());
                Self::ProofNineCells { places: places.join(", ") }
            }
            Obstacle::StrandedCorner { edge, corners: [one, other] } => Self::ProofCorner {
                edge: notation.cell(edge),
                one: notation.cell(one),
                other: notation.cell(other),
            },
        }
    }
}
