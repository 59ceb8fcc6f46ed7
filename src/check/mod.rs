//! Judges someone else's board: is it a tiling, and if not, where did it go wrong?

mod culprit;
mod defect;
mod fault;
mod label_kind;
mod pieces;
mod recursion;
mod scheme;
#[cfg(test)]
pub mod tests;

use std::collections::HashSet;

use crate::formats::{Board, Label, Reading};
use crate::tiling::{Cell, Tiling};
pub use culprit::Culprit;
pub use fault::Fault;
use label_kind::LabelKind;
use pieces::Pieces;
pub use pieces::Role;
pub use recursion::Comparison;
pub use scheme::LabelScheme;

/// Faults beyond this many are only counted.
const MAX_KEPT_FAULTS: usize = 1000;

/// Everything that can be said of a board.
#[derive(Debug)]
pub struct Verdict {
    /// The board that was judged.
    pub board: Board,
    /// What each cell is, in reading order.
    pub roles: Vec<Role>,
    /// Where the defect is; `None` on a board that needs none, or where nothing suggests one.
    pub defect: Option<Cell>,
    /// How many cells looked equally like the defect.
    pub defect_candidates: usize,
    /// How many sound trominoes the board has.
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
}

/// The trominoes that have the label of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReusedLabel {
    /// A cell of the first of them.
    pub cell: Cell,
    /// How many of them there are.
    pub repeats: usize,
}

impl Verdict {
    /// Judges a board. `expected` is where the defect should be, and must be on the board.
    pub fn new(reading: Reading, expected: Option<Cell>) -> Self {
        let Reading { board, overlaps, outside, .. } = reading;
        let marked = defect::find(&board, expected);
        let defect = expected.or(marked.cell);
        let pieces = Pieces::new(&board, marked.cell);
        let comparison = compare_with_recursion(&board, &pieces.roles, defect);

        let mut all_faults = defect_fault(&board, marked.cell, expected, comparison.as_ref())
            .into_iter()
            .chain(outside.into_iter().map(Fault::SticksOut))
            .chain(overlaps.into_iter().map(Fault::CoveredTwice))
            .chain(pieces.faults(&board));
        let faults: Vec<_> = all_faults.by_ref().take(MAX_KEPT_FAULTS).collect();
        let fault_count = faults.len() + all_faults.count();

        Self {
            defect,
            defect_candidates: marked.candidates,
            trominoes: pieces.trominoes.len(),
            faults,
            fault_count,
            reused_label: find_reused_label(&board, &pieces.trominoes),
            zero_is_tromino: pieces.trominoes.iter().any(|&cell| board.at(cell) == Label::ZERO),
            comparison,
            roles: pieces.roles,
            board,
        }
    }

    /// The defect's label, if that is none of the usual marks.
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

    /// The call at which a wrong board left the recursion.
    pub fn culprit(&self) -> Option<Culprit> {
        if self.is_correct() {
            return None;
        }
        self.comparison.as_ref()?.culprit
    }
}

/// Holds `board` against the recursion's tiling, if it has a size that the recursion can cover.
fn compare_with_recursion(
    board: &Board,
    roles: &[Role],
    defect: Option<Cell>,
) -> Option<Comparison> {
    let k = board.size().k()?;
    // With no cell marked, the trominoes may still show where the program thought the defect was.
    let defect = defect.unwrap_or_else(|| defect::best_fit(board, k, board.window().cells()));
    Some(Comparison::new(board, roles, Tiling::clamped(k, defect)))
}

/// What is wrong with the defect, given the cell that is `marked` as it and the one `expected`.
fn defect_fault(
    board: &Board,
    marked: Option<Cell>,
    expected: Option<Cell>,
    comparison: Option<&Comparison>,
) -> Option<Fault> {
    let needs_defect = !board.size().cell_count().is_multiple_of(3);
    match (marked, expected) {
        (Some(found), Some(expected)) if found != expected => {
            Some(Fault::DefectElsewhere { found, expected })
        }
        (None, Some(expected)) => Some(Fault::DefectCovered(expected)),
        (None, None) if needs_defect => match comparison {
            // The guess at the defect is worth naming only on a board that follows the recursion.
            Some(comparison) if comparison.is_near() => {
                Some(Fault::DefectCovered(comparison.tiling.defect()))
            }
            _ => Some(Fault::NoDefect),
        },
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
