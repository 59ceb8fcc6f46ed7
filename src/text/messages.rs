//! Errors and facts about a board that both the screen and the command line show. Each becomes a
//! [`Phrase`], so that it can be translated.

use super::notation::Notation;
use super::{Phrase, Term};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;

/// What is wrong with something that was typed at the prompt, or given as an option.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Phrase::from(self.clone()))]
pub enum InputError {
    BadK { text: String, max: u32 },
    NotACell { text: String },
    OffBoard { text: String, first: u64, last: u64 },
    OffRectangle { text: String, first: u64, last_row: u64, last_col: u64 },
    NotASize { text: String },
    BadSize { text: String, max: u64, max_k: u32 },
    BadStep { text: String, last: u128 },
    BadZoom { text: String, max: u32 },
    IsTheDefect { cell: String },
    UnknownCommand { text: String },
    NeverCovered { cell: String },
}

/// A slip, the quiz or the puzzle does not support the current board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Phrase::from(*self))]
#[expect(clippy::enum_variant_names, reason = "each reads on from the name of the type")]
pub enum UnsuitableBoard {
    ForSlip { max: u32 },
    ForQuiz,
    ForPuzzle { max_side: u64, max_cells: u64 },
}

impl From<InputError> for Phrase {
    fn from(error: InputError) -> Self {
        Self::BadInput(error)
    }
}

impl From<UnsuitableBoard> for Phrase {
    fn from(board: UnsuitableBoard) -> Self {
        Self::Unsuitable(board)
    }
}

impl Phrase {
    /// A phrase that says how many trominoes cover `board`, or that it has no tiling.
    pub fn outcome(board: Chessboard, notation: Notation) -> Self {
        if board.has_tiling() {
            Self::TrominoCount { count: notation.number(board.tromino_count()) }
        } else {
            Self::Named { name: Term::NoTiling }
        }
    }

    /// A one-sentence proof, needing no picture, that `obstacle` leaves `board` without a tiling.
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
