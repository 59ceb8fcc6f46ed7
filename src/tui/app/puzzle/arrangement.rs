//! The pieces that the player has placed, and what can come of them.

use super::stranded::stranded;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::{Covering, Obstacle, Piece};
use crate::board::solver::PartialBoard;
use crate::board::tiling::{Cell, Tromino};

/// A board and the player's pieces, in the order in which they were placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub board: Chessboard,
    pub pieces: Vec<Tromino>,
}

/// Whether an arrangement can still be completed.
#[derive(Clone, Debug)]
pub enum Outlook {
    /// Here is one way to do it, and on a small board how many there are.
    Open {
        completion: Vec<Tromino>,
        ways: Option<u64>,
    },
    /// No completion is left, and these cells show why.
    Stuck {
        stranded: Vec<Cell>,
    },
    Won,
    /// Even the bare board has no completion.
    Impossible(Obstacle),
}

impl Arrangement {
    pub fn bare(board: Chessboard) -> Self {
        Self { board, pieces: Vec::new() }
    }

    /// The defect, and the cells under the first `piece_count` pieces.
    fn taken(&self, piece_count: usize) -> impl Iterator<Item = Cell> {
        let covered = self.pieces[..piece_count].iter().flat_map(|piece| piece.cells());
        covered.chain([self.board.defect()])
    }

    fn board_after(&self, piece_count: usize) -> PartialBoard {
        PartialBoard::new(self.board.size(), self.taken(piece_count))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken(self.pieces.len()).any(|taken| taken == cell)
    }

    pub fn outlook(&self) -> Outlook {
        let recursion = match Covering::new(self.board.size(), self.board.defect()) {
            Ok(covering) => covering,
            Err(obstacle) => return Outlook::Impossible(obstacle),
        };
        let board = self.board_after(self.pieces.len());
        // While the player agrees with the recursion, hints teach it.
        match self.rest_of(&recursion).or_else(|| board.complete()) {
            None => {
                let free =
                    self.board.window().cells().filter(|&cell| !self.is_taken(cell)).collect();
                Outlook::Stuck { stranded: stranded(self.board.size(), &free) }
            }
            Some(completion) if completion.is_empty() => Outlook::Won,
            Some(completion) => Outlook::Open { completion, ways: board.count_completions() },
        }
    }

    /// The recursion's trominoes that are still to be placed, if all of the player's are its own.
    fn rest_of(&self, recursion: &Covering) -> Option<Vec<Tromino>> {
        let all = recursion.pieces().iter().copied().map(Piece::tromino);
        let (placed, rest): (Vec<_>, Vec<_>) = all.partition(|piece| self.pieces.contains(piece));
        (placed.len() == self.pieces.len()).then_some(rest)
    }

    /// The first piece after which the board could not be completed. Call it only when stuck.
    pub fn first_mistake(&self) -> Tromino {
        let counts: Vec<_> = (1..self.pieces.len()).collect();
        let sound_pieces =
            counts.partition_point(|&count| self.board_after(count).complete().is_some());
        self.pieces[sound_pieces]
    }
}
