//! The errors that the screen shows as well as the command line, and so every language must say.

use super::Phrase;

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

/// A part of the program cannot take the board that it was offered.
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
