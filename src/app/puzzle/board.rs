//! A position in the puzzle, and what can come of it.

use crate::solver::PartialBoard;
use crate::tiling::{Cell, Tiling, Tromino};

/// A board and the player's pieces, in the order in which they were placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub tiling: Tiling,
    pub pieces: Vec<Tromino>,
}

impl Board {
    pub fn bare(tiling: Tiling) -> Self {
        Self { tiling, pieces: Vec::new() }
    }

    fn taken(&self, pieces: usize) -> impl Iterator<Item = Cell> {
        self.pieces[..pieces].iter().flat_map(|piece| piece.cells()).chain([self.tiling.defect()])
    }

    /// The position after the first `pieces` of them.
    fn position(&self, pieces: usize) -> PartialBoard {
        PartialBoard::new(self.tiling.size(), self.taken(pieces))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken(self.pieces.len()).any(|taken| taken == cell)
    }

    pub fn outlook(&self) -> Outlook {
        let recursion: Vec<_> =
            self.tiling.within(self.tiling.window()).map(|sub| sub.tromino()).collect();
        let position = self.position(self.pieces.len());
        // While the player agrees with the recursion, hints teach it.
        let completion = match self.pieces.iter().all(|piece| recursion.contains(piece)) {
            true => {
                Some(recursion.into_iter().filter(|piece| !self.pieces.contains(piece)).collect())
            }
            false => position.complete(),
        };
        match completion {
            None => Outlook::Stuck,
            Some(completion) if completion.is_empty() => Outlook::Won,
            Some(completion) => Outlook::Open { completion, ways: position.count_completions() },
        }
    }

    /// The first piece after which the board could not be completed. Call it only when stuck.
    pub fn first_mistake(&self) -> Tromino {
        let counts: Vec<_> = (1..self.pieces.len()).collect();
        self.pieces[counts.partition_point(|&pieces| self.position(pieces).complete().is_some())]
    }
}

#[derive(Clone, Debug)]
pub enum Outlook {
    Open { completion: Vec<Tromino>, ways: Option<u64> },
    Stuck,
    Won,
}
