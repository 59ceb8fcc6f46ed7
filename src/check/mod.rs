//! Judges someone else's board: is it a tiling, and if not, where did it go wrong?

mod defect;
mod pieces;
mod recursion;
#[cfg(test)]
pub mod tests;

use std::collections::HashSet;

use crate::formats::{Board, Label, Reading};
use crate::notation::Notation;
use crate::text::Phrase;
use crate::tiling::{Cell, Tiling};
pub use pieces::Role;
use pieces::{Broken, Mark, Pieces};
pub use recursion::{Comparison, Culprit, Naming};

/// Faults beyond this many are only counted.
const MOST_KEPT: usize = 1000;

/// One thing that keeps a board from being a tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Bare(Cell),
    /// A piece, by one of its cells, that does not have three.
    WrongSize(Cell, usize),
    WrongShape(Cell),
    CoveredTwice(Cell),
    /// The tromino on this line of a list.
    SticksOut(usize),
    DefectCovered(Cell),
    DefectElsewhere {
        found: Cell,
        expected: Cell,
    },
    NoDefect,
}

impl Fault {
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Bare(cell)
            | Self::WrongSize(cell, _)
            | Self::WrongShape(cell)
            | Self::CoveredTwice(cell) => Some(cell),
            Self::DefectCovered(cell) | Self::DefectElsewhere { found: cell, .. } => Some(cell),
            Self::SticksOut(_) | Self::NoDefect => None,
        }
    }

    pub fn describe(self, board: &Board, notation: Notation) -> Phrase {
        let (label, name) = (|cell| board.show(board.at(cell)), |cell| notation.cell(cell));
        match self {
            Self::Bare(cell) => Phrase::BareCell { cell: name(cell) },
            Self::WrongSize(cell, size) => {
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
        }
    }
}

/// Everything that can be said of a board.
#[derive(Debug)]
pub struct Verdict {
    pub board: Board,
    /// What each cell is, in reading order.
    pub roles: Vec<Role>,
    /// `None` on a board that needs none, or where nothing suggests one.
    pub defect: Option<Cell>,
    /// How many cells looked equally like the defect.
    pub defect_candidates: usize,
    pub trominoes: usize,
    /// The first of the faults.
    pub faults: Vec<Fault>,
    pub fault_count: usize,
    /// A tromino whose label an earlier one has, and how many such there are.
    pub reused_label: Option<(Cell, usize)>,
    /// The centre tromino is labelled 0, which could also mean that it is missing.
    pub zero_is_tromino: bool,
    /// `None` unless the side is a power of two.
    pub comparison: Option<Comparison>,
}

impl Verdict {
    /// Judges a board. `expected` is where the defect should be, and must be on the board.
    pub fn new(reading: Reading, expected: Option<Cell>) -> Self {
        let Reading { board, overlaps, outside, .. } = reading;
        let found = defect::find(&board, expected);
        let pieces = Pieces::new(&board, found.cell);
        let k = board.side().is_power_of_two().then(|| board.side().ilog2());
        // With no cell marked, the trominoes may still show where the program thought it was.
        let defect = expected
            .or(found.cell)
            .or_else(|| k.map(|k| defect::best_fit(&board, k, board.window().cells())));
        let comparison = k
            .zip(defect)
            .map(|(k, defect)| Comparison::new(&board, &pieces.roles, Tiling::clamped(k, defect)));

        let of_defect = match (found.cell, expected) {
            (Some(found), Some(expected)) if found != expected => {
                Some(Fault::DefectElsewhere { found, expected })
            }
            (None, Some(expected)) => Some(Fault::DefectCovered(expected)),
            (None, None) if board.side() % 3 != 0 => Some(
                defect
                    .filter(|_| comparison.as_ref().is_some_and(Comparison::is_near))
                    .map_or(Fault::NoDefect, Fault::DefectCovered),
            ),
            _ => None,
        };
        let of_pieces = pieces.broken.iter().map(|&Broken { cell, size }| {
            if size == 3 { Fault::WrongShape(cell) } else { Fault::WrongSize(cell, size) }
        });
        let bare = board
            .window()
            .cells()
            .zip(&pieces.roles)
            .filter(|(_, role)| **role == Role::Bare)
            .map(|(cell, _)| Fault::Bare(cell));
        let mut all = (of_defect.into_iter().chain(outside.into_iter().map(Fault::SticksOut)))
            .chain(overlaps.into_iter().map(Fault::CoveredTwice))
            .chain(of_pieces)
            .chain(bare);
        let faults: Vec<_> = all.by_ref().take(MOST_KEPT).collect();
        let fault_count = faults.len() + all.count();

        let (mut labels, mut reused) =
            (HashSet::<Label>::with_capacity(pieces.trominoes.len()), None);
        for &cell in pieces.trominoes.iter().filter(|&&cell| !labels.insert(board.at(cell))) {
            reused.get_or_insert((cell, 0)).1 += 1;
        }
        Self {
            defect: expected.or(found.cell),
            defect_candidates: found.candidates,
            trominoes: pieces.trominoes.len(),
            faults,
            fault_count,
            reused_label: reused,
            zero_is_tromino: labels.contains(&Label::ZERO),
            comparison,
            roles: pieces.roles,
            board,
        }
    }

    /// The defect's label, if that is none of the usual marks.
    pub fn odd_mark(&self) -> Option<Label> {
        let marked = self.defect.filter(|&cell| self.roles[self.board.index(cell)] == Role::Defect);
        marked
            .map(|cell| self.board.at(cell))
            .filter(|&label| Mark::of(&self.board, label) == Mark::Ordinary)
    }

    pub fn is_correct(&self) -> bool {
        self.fault_count == 0
    }

    /// The call at which a wrong board left the recursion.
    pub fn culprit(&self) -> Option<Culprit> {
        self.comparison.as_ref()?.culprit.filter(|_| !self.is_correct())
    }
}
