//! Finds the cell that stands for the defect.
//!
//! Programs mark it in many ways, so the search goes by elimination. The defect is one of the
//! *loose* cells, which are in no tromino, and of those it has the label most like a mark.

use std::collections::HashMap;

use super::label_kind::LabelKind;
use super::pieces::{Pieces, Role};
use crate::formats::{Board, Label};
use crate::tiling::{Cell, Quadrant};

/// The outcome of the search for the defect.
pub struct MarkedDefect {
    /// The cell that is taken for it; `None` if no cell looks like it.
    pub cell: Option<Cell>,
    /// How many cells could have been it.
    pub candidates: usize,
}

/// Finds the defect of `board`. Of cells that look equally like it, it prefers the `expected` one.
pub fn find(board: &Board, expected: Option<Cell>) -> MarkedDefect {
    let candidates = likeliest_cells(board);
    if expected.is_some_and(|expected| candidates.contains(&expected)) {
        return MarkedDefect { cell: expected, candidates: 1 };
    }
    let candidates = narrowed_if_beside_own_label(board, candidates);
    let cell = match board.size().k() {
        Some(k) if candidates.len() > 1 => Some(best_fit(board, k, candidates.iter().copied())),
        _ => candidates.first().copied(),
    };
    MarkedDefect { cell, candidates: candidates.len() }
}

/// How a label that is on some loose cell is used.
#[derive(Default)]
struct LabelUse {
    loose_cells: usize,
    is_also_on_tromino: bool,
}

/// How much a label is like the mark for the defect. The least rank is the likeliest, and the
/// fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MarkRank {
    /// A plain word or a positive number is the mark only if nothing else could be.
    is_like_tromino_label: bool,
    /// The rarest mark is the defect, since the others are bare cells.
    cells: usize,
    kind: LabelKind,
}

impl MarkRank {
    /// The rank of `label`; `None` if it cannot be the mark.
    fn of(board: &Board, label: Label, usage: &LabelUse) -> Option<Self> {
        let kind = LabelKind::of(board, label);
        let is_ordinary = kind == LabelKind::Ordinary;
        // An ordinary label must stand alone. A stray cell of some tromino's label is a covered
        // defect, not a mark.
        if is_ordinary && (usage.loose_cells > 1 || usage.is_also_on_tromino) {
            return None;
        }
        let is_like_tromino_label = is_ordinary && label.number().is_none_or(i64::is_positive);
        Some(Self { is_like_tromino_label, cells: usage.loose_cells, kind })
    }
}

/// The loose cells whose labels are most like a mark, in reading order.
fn likeliest_cells(board: &Board) -> Vec<Cell> {
    let roles = Pieces::new(board, None).roles;
    let uses = uses_of_loose_labels(board, &roles);
    let rank = |label: Label| MarkRank::of(board, label, &uses[&label]);
    let Some(best) = uses.keys().copied().filter_map(rank).min() else {
        return Vec::new();
    };
    let cells = board.window().cells().zip(&roles);
    let loose = cells.filter(|(_, role)| !role.is_tromino()).map(|(cell, _)| cell);
    loose.filter(|&cell| rank(board.at(cell)) == Some(best)).collect()
}

fn uses_of_loose_labels(board: &Board, roles: &[Role]) -> HashMap<Label, LabelUse> {
    let labelled_roles = || board.labels().iter().zip(roles);
    let mut uses: HashMap<Label, LabelUse> = HashMap::new();
    for (&label, _) in labelled_roles().filter(|(_, role)| !role.is_tromino()) {
        uses.entry(label).or_default().loose_cells += 1;
    }
    for (label, _) in labelled_roles().filter(|(_, role)| role.is_tromino()) {
        if let Some(usage) = uses.get_mut(label) {
            usage.is_also_on_tromino = true;
        }
    }
    uses
}

/// The defect may touch a tromino with its own label, as 0 can at the centre or X among letters.
/// That makes four candidates, of which this keeps those that leave a whole tiling, if any do.
fn narrowed_if_beside_own_label(board: &Board, candidates: Vec<Cell>) -> Vec<Cell> {
    if candidates.len() != 4 {
        return candidates;
    }
    let leaves_tiling = |&defect: &Cell| {
        let roles = Pieces::new(board, Some(defect)).roles;
        roles.iter().all(|&role| role.is_tromino() || role == Role::Defect)
    };
    let narrowed: Vec<_> = candidates.iter().copied().filter(leaves_tiling).collect();
    if narrowed.is_empty() { candidates } else { narrowed }
}

/// The candidate that the board's trominoes point to, on a board of side 2^`k`.
///
/// In the recursion, the tromino at the centre of each sub-board around the defect leaves out the
/// defect's quadrant. The largest sub-boards count first, and of equal candidates the first wins.
pub fn best_fit(board: &Board, k: u32, candidates: impl Iterator<Item = Cell>) -> Cell {
    let mut remaining: Vec<_> = candidates.collect();
    for level in (1..=k).rev() {
        let best = remaining.iter().map(|&cell| centre_agreement(board, cell, level)).max();
        remaining.retain(|&cell| Some(centre_agreement(board, cell, level)) == best);
    }
    remaining.first().copied().unwrap_or_default()
}

/// A score for how well the centre of the sub-board of `level` around `defect` shows the tromino
/// that the recursion would put there.
fn centre_agreement(board: &Board, defect: Cell, level: u32) -> u8 {
    let half_side = 1 << (level - 1);
    let centre_block = defect.aligned(level).towards(Quadrant::BottomRight, half_side - 1);
    let quadrants = Quadrant::of(defect, level).others();
    let [a, b, c] = quadrants.map(|quadrant| board.at(centre_block.towards(quadrant, 1)));
    // Two equal marks are weaker evidence than two equal labels, since they may just be bare cells.
    let score = |one: Label, other: Label| {
        if one != other {
            0
        } else if LabelKind::of(board, one) == LabelKind::Ordinary {
            2
        } else {
            1
        }
    };
    score(a, b) + score(b, c) + score(a, c)
}
