//! The pieces that the player has placed, and what can come of them.

use super::stranded::stranded;
use crate::solver::PartialBoard;
use crate::tiling::{Cell, Tiling, Tromino};

/// A board and the player's pieces, in the order in which they were placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub tiling: Tiling,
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
}

impl Arrangement {
    pub fn bare(tiling: Tiling) -> Self {
        Self { tiling, pieces: Vec::new() }
    }

    /// The defect, and the cells under the first `piece_count` pieces.
    fn taken(&self, piece_count: usize) -> impl Iterator<Item = Cell> {
        let covered = self.pieces[..piece_count].iter().flat_map(|piece| piece.cells());
        covered.chain([self.tiling.defect()])
    }

    fn board_after(&self, piece_count: usize) -> PartialBoard {
        PartialBoard::new(self.tiling.size(), self.taken(piece_count))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken(self.pieces.len()).any(|taken| taken == cell)
    }

    pub fn outlook(&self) -> Outlook {
        let board = self.board_after(self.pieces.len());
        // While the player agrees with the recursion, hints teach it.
        match self.rest_of_recursion().or_else(|| board.complete()) {
            None => {
                let free =
                    self.tiling.window().cells().filter(|&cell| !self.is_taken(cell)).collect();
                Outlook::Stuck { stranded: stranded(self.tiling.size(), &free) }
            }
            Some(completion) if completion.is_empty() => Outlook::Won,
            Some(completion) => Outlook::Open { completion, ways: board.count_completions() },
        }
    }

    /// The recursion's trominoes that are still to be placed, if all of the player's are its own.
    fn rest_of_recursion(&self) -> Option<Vec<Tromino>> {
        let all = self.tiling.within(self.tiling.window()).map(|sub| sub.tromino());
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
