//! Checks a board that someone's program printed: is it a tiling, and if not, how does it differ
//! from the textbook's? Nothing here runs that program, so every finding is about the board alone.
//!
//! [`read`] finds the boards in the output. `defect` finds the cell that stands for the defect, and
//! `pieces` sorts the other cells into trominoes and faults, which decides whether the board is
//! correct. For a wrong board, `recursion` names a sub-board whose centre differs from the
//! textbook's, and `cause` looks for a mistake that makes the textbook's program print the same
//! board. [`report`] writes the results as text and JSON.

mod cause;
mod defect;
mod pieces;
pub mod read;
mod recursion;
pub mod report;
#[cfg(test)]
pub mod tests;

use std::collections::HashSet;
use std::sync::OnceLock;

pub use cause::Cause;
pub use pieces::Role;
use pieces::{LabelKind, Pieces};
use read::{Board, Label, Reading};
pub use recursion::{Comparison, Culprit, LabelScheme};

use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Faults beyond this many are only counted.
const MAX_KEPT_FAULTS: usize = 1000;

/// The size and the defect that a board should have, where they are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expected {
    pub size: Option<BoardSize>,
    pub defect: Option<Cell>,
}

impl From<Tiling> for Expected {
    fn from(tiling: Tiling) -> Self {
        Self { size: Some(tiling.size()), defect: Some(tiling.defect()) }
    }
}

/// The result of checking a board: whether it is a tiling, its faults and other findings.
#[derive(Debug)]
pub struct CheckedBoard {
    /// The board that was judged.
    pub board: Board,
    /// The role of each cell, in reading order.
    pub roles: Vec<Role>,
    /// The defect's cell; `None` if the board needs no defect, or if no cell looks like one.
    pub defect: Option<Cell>,
    /// How many cells were equally likely to be the defect.
    pub defect_candidates: usize,
    /// How many valid trominoes the board has.
    pub trominoes: usize,
    /// The first [`MAX_KEPT_FAULTS`] of the faults.
    pub faults: Vec<Fault>,
    /// How many faults there are in all.
    pub fault_count: usize,
    /// Whether separate trominoes share a label, which is worth a warning but is no fault.
    pub reused_label: Option<ReusedLabel>,
    /// Whether the centre tromino is labelled 0, which could also mean that it is missing.
    pub zero_is_tromino: bool,
    /// How the board differs from the recursion's; `None` unless it is a square of side 2^k.
    pub comparison: Option<Comparison>,
    /// Whether the board was written as a list of trominoes. Each label is then the tromino's
    /// position in the list.
    pub is_list: bool,
    /// The decisions that the reader made about the input.
    pub notes: Vec<Phrase>,
    /// The search for the cause is slow, so it is made only when [`Self::cause`] is called.
    cause: OnceLock<Option<Cause>>,
}

/// The trominoes that repeat the label of an earlier tromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReusedLabel {
    /// A cell of the first tromino that repeats a label.
    pub cell: Cell,
    /// How many trominoes repeat a label.
    pub repeats: usize,
}

impl CheckedBoard {
    /// Judges a board. If its size is wrong it is still judged, but the expected defect is ignored.
    pub fn new(reading: Reading, expected: Expected) -> Self {
        let Reading { board, overlaps, outside, is_list, notes, defect: stated, .. } = reading;
        let missed_size = expected.size.filter(|&size| size != board.size());
        let expected = expected
            .defect
            .filter(|&cell| missed_size.is_none() && board.size().contains(cell))
            .or(stated);
        let marked = defect::find(&board, expected);
        let defect = expected.or(marked.cell);
        let pieces = Pieces::new(&board, marked.cell);
        // A board of the wrong size may be a part of the right one, so its calls cannot be judged.
        let comparison =
            compare_with_recursion(&board, &pieces.roles, defect).filter(|_| missed_size.is_none());

        let mut all_faults = missed_size
            .map(|expected| Fault::WrongBoardSize { expected })
            .into_iter()
            .chain(defect_fault(&board, marked.cell, expected))
            .chain(outside.into_iter().map(Fault::SticksOut))
            .chain(overlaps.into_iter().map(Fault::CoveredTwice))
            .chain(pieces.faults(&board));
        let faults: Vec<_> = all_faults.by_ref().take(MAX_KEPT_FAULTS).collect();
        let fault_count = faults.len() + all_faults.count() + pieces.unlisted_count();

        Self {
            defect,
            defect_candidates: if expected.is_some() { 1 } else { marked.candidates },
            trominoes: pieces.trominoes.len(),
            faults,
            fault_count,
            reused_label: find_reused_label(&board, &pieces.trominoes),
            zero_is_tromino: pieces.trominoes.iter().any(|&cell| board.at(cell) == Label::ZERO),
            comparison,
            is_list,
            notes,
            cause: OnceLock::new(),
            roles: pieces.roles,
            board,
        }
    }

    /// Returns the defect's label if it is an ordinary label such as 99, rather than a usual mark
    /// such as 0, -1 or X.
    pub fn odd_mark(&self) -> Option<Label> {
        let defect = self.defect?;
        let label = self.board.at(defect);
        let is_marked = self.roles[self.board.index(defect)] == Role::Defect;
        (is_marked && LabelKind::of(&self.board, label) == LabelKind::Ordinary).then_some(label)
    }

    /// Whether the board is a tiling, by whatever method it was made.
    pub fn is_correct(&self) -> bool {
        self.fault_count == 0
    }

    /// Returns the mistake that makes the textbook's program print this board, if only one does.
    pub fn cause(&self) -> Option<&Cause> {
        self.cause.get_or_init(|| Cause::find(self)).as_ref()
    }

    /// For a wrong board, returns the outermost call whose tromino differs from the recursion's.
    pub fn culprit(&self) -> Option<Culprit> {
        let comparison = self.comparison.filter(|_| !self.is_correct())?;
        match self.cause() {
            // With these causes, every call placed the right tromino for its arguments.
            Some(Cause::NumbersRepeat | Cause::SwappedCoordinates) => None,
            Some(_) => comparison.culprit,
            None => comparison.culprit.filter(|_| comparison.is_near),
        }
    }

    /// Returns the defect that the diagnosis assumes, if it had to be guessed because it was
    /// neither given nor marked on exactly one cell.
    pub fn guessed_defect(&self) -> Option<Cell> {
        let is_guess = self.defect.is_none() || self.defect_candidates > 1;
        self.comparison
            .filter(|_| is_guess && self.culprit().is_some())
            .map(|comparison| comparison.tiling.defect())
    }

    /// Says where the board differs from the textbook's, and what mistake would cause that.
    pub fn diagnosis(&self, notation: Notation) -> Vec<Phrase> {
        let guess =
            self.guessed_defect().map(|cell| Phrase::DefectIsGuessed { cell: notation.cell(cell) });
        let call =
            self.culprit().into_iter().flat_map(|culprit| culprit.describe(&self.board, notation));
        let cause = self.cause().into_iter().flat_map(Cause::describe);
        guess.into_iter().chain(call).chain(cause).collect()
    }
}

/// Compares `board` with the recursion's tiling, if it is a square of side 2^k.
fn compare_with_recursion(
    board: &Board,
    roles: &[Role],
    defect: Option<Cell>,
) -> Option<Comparison> {
    let k = board.size().k()?;
    // With no cell marked, the trominoes may still show where the program thought the defect was.
    let defect = defect.unwrap_or_else(|| defect::best_fit(board, k, |_| true));
    Some(Comparison::new(board, roles, Tiling::clamped(k, defect)))
}

/// Returns the defect's fault, if any, given the `marked` cell and the `expected` cell.
fn defect_fault(board: &Board, marked: Option<Cell>, expected: Option<Cell>) -> Option<Fault> {
    let needs_defect = !board.size().cell_count().is_multiple_of(3);
    match (marked, expected) {
        (Some(found), Some(expected)) if found != expected => {
            Some(Fault::DefectElsewhere { found, expected })
        }
        (None, Some(expected)) => Some(Fault::DefectCovered(expected)),
        (None, None) if needs_defect => Some(Fault::NoDefect),
        _ => None,
    }
}

/// Looks for repeated labels among `trominoes`, which are given by one cell each.
fn find_reused_label(board: &Board, trominoes: &[Cell]) -> Option<ReusedLabel> {
    let mut seen = HashSet::with_capacity(trominoes.len());
    let mut reused = None;
    for &cell in trominoes {
        let is_new = seen.insert(board.at(cell));
        if !is_new {
            reused.get_or_insert(ReusedLabel { cell, repeats: 0 }).repeats += 1;
        }
    }
    reused
}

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
    /// The wrong cell is left uncovered.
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

    /// Describes this fault of `board` in one sentence.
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
