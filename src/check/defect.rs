//! Finds the cell that stands for the defect.
//!
//! Programs mark it in many ways, so the search goes by elimination. The defect is one of the
//! *loose* cells, which are in no tromino, and of those it has the label most like a mark.

use super::cause::BoardPattern;
use super::pieces::{LabelKind, Pieces, Role};
use crate::board::tiling::{Cell, Quadrant, Window};
use crate::check::read::{Board, Label};
use crate::replay::program::Slip;

/// Where more labels than this look equally like the mark, none of them is.
const MAX_LIKELY_LABELS: usize = 64;
/// For these k, a guess at the defect also tries each candidate with some slips.
const SIZES_FOR_SLIPS: std::ops::RangeInclusive<u32> = 3..=5;
/// A guess follows at most this many sub-boards that fit equally well.
const MAX_TIES: usize = 256;

/// The outcome of the search for the defect.
#[derive(Clone, Copy)]
pub struct MarkedDefect {
    /// The cell that is taken for it; `None` if no cell looks like it.
    pub cell: Option<Cell>,
    /// How many cells could have been it.
    pub candidates: usize,
}

/// Finds the defect of `board`. Of cells that look equally like it, it prefers the `expected` one.
pub fn find(board: &Board, expected: Option<Cell>) -> MarkedDefect {
    let roles = Pieces::roles(board, None);
    let labels = likeliest_labels(board, &roles);
    let is_likely = |cell: Cell| {
        !roles[board.index(cell)].is_tromino() && labels.binary_search(&board.at(cell)).is_ok()
    };
    if expected.is_some_and(is_likely) {
        return MarkedDefect { cell: expected, candidates: 1 };
    }
    let likely_cells = || board.window().cells().filter(|&cell| is_likely(cell));
    let narrowed = match likely_cells().count() {
        4 => leaving_a_tiling(board, likely_cells()),
        _ => Vec::new(),
    };
    let is_candidate =
        |cell| if narrowed.is_empty() { is_likely(cell) } else { narrowed.contains(&cell) };
    let mut candidates = likely_cells().filter(|&cell| is_candidate(cell));
    let first = candidates.next();
    let count = usize::from(first.is_some()) + candidates.count();
    let cell = match board.size().k() {
        Some(k) if count > 1 => Some(best_fit(board, k, is_candidate)),
        _ => first,
    };
    if cell.is_some_and(|cell| is_remnant(board, cell)) {
        return MarkedDefect { cell: None, candidates: 0 };
    }
    MarkedDefect { cell, candidates: count }
}

/// Whether `cell` is probably the last cell of an overwritten tromino, and not a mark. It is if its
/// number is in the range of the trominoes' numbers, unless the rest of the board is a tiling.
fn is_remnant(board: &Board, cell: Cell) -> bool {
    let Some(number) = board.at(cell).number().filter(|number| number.is_positive()) else {
        return false;
    };
    board.labels().iter().any(|label| label.number() > Some(number))
        && leaving_a_tiling(board, [cell].into_iter()).is_empty()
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

/// The labels of loose cells that are most like a mark, in ascending order.
fn likeliest_labels(board: &Board, roles: &[Role]) -> Vec<Label> {
    let labels_where = |is_tromino: bool| {
        let labelled = board.labels().iter().zip(roles);
        labelled.filter(move |(_, role)| role.is_tromino() == is_tromino).map(|(&label, _)| label)
    };
    // Sorting counts them in far less time and memory than a map would, where most cells are loose.
    let mut loose: Vec<_> = labels_where(false).collect();
    loose.sort_unstable();
    // An ordinary label must stand alone. A stray cell of some tromino's label is a covered defect.
    let mut is_on_tromino = vec![false; loose.len()];
    for label in labels_where(true) {
        if let Ok(index) = loose.binary_search(&label) {
            is_on_tromino[index] = true;
        }
    }
    let ranked = || {
        let mut end = 0;
        let is_on_tromino = &is_on_tromino;
        loose.chunk_by(|a, b| a == b).filter_map(move |run| {
            end += run.len();
            let label = run[0];
            let kind = LabelKind::of(board, label);
            let is_ordinary = kind == LabelKind::Ordinary;
            let is_like_tromino_label = is_ordinary && label.number().is_none_or(i64::is_positive);
            let can_be_mark = !is_ordinary || (run.len() == 1 && !is_on_tromino[end - 1]);
            can_be_mark
                .then_some((label, MarkRank { is_like_tromino_label, cells: run.len(), kind }))
        })
    };
    let best = ranked().map(|(_, rank)| rank).min();
    let likeliest = ranked().filter(|&(_, rank)| Some(rank) == best).map(|(label, _)| label);
    let labels: Vec<_> = likeliest.take(MAX_LIKELY_LABELS + 1).collect();
    if labels.len() > MAX_LIKELY_LABELS { Vec::new() } else { labels }
}

/// The defect may touch a tromino with its own label, as 0 can at the centre or X among letters.
/// That makes four candidates, of which this gives those that leave a whole tiling.
fn leaving_a_tiling(board: &Board, candidates: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let leaves_tiling = |&defect: &Cell| {
        let roles = Pieces::roles(board, Some(defect));
        roles.iter().all(|&role| role.is_tromino() || role == Role::Defect)
    };
    candidates.filter(leaves_tiling).collect()
}

/// Guesses where the program took the defect to be, when no single cell shows it. Returns the
/// candidate that the trominoes of the board, of side 2^`k`, point to.
pub fn best_fit(board: &Board, k: u32, is_candidate: impl Fn(Cell) -> bool) -> Cell {
    let by_centres = by_centres(board, k, &is_candidate);
    if !SIZES_FOR_SLIPS.contains(&k) {
        return by_centres;
    }
    // These slips spoil the centres that the guess relies on, so the whole board is compared too.
    let programs = [Slip::GreaterThan, Slip::OffByOne, Slip::OldHole].map(Slip::program);
    let pattern = BoardPattern::new(board, k);
    let mut candidates =
        [by_centres].into_iter().chain(board.window().cells().filter(|&cell| is_candidate(cell)));
    candidates
        .find(|&cell| programs.iter().any(|program| pattern.is_printed_by(program, cell)))
        .unwrap_or(by_centres)
}

/// In the recursion, the tromino at the centre of each sub-board around the defect leaves out the
/// defect's quadrant. The largest sub-boards count first, and of equal candidates the first wins.
fn by_centres(board: &Board, k: u32, is_candidate: impl Fn(Cell) -> bool) -> Cell {
    // The top-left cells of the sub-boards that are still in the running.
    let mut origins = vec![Cell::default()];
    for level in (1..=k).rev() {
        let half_side = 1 << (level - 1);
        origins = origins
            .iter()
            .flat_map(|origin| Quadrant::ALL.map(|quadrant| origin.towards(quadrant, half_side)))
            .filter(|&origin| Window::square(origin, half_side).cells().any(&is_candidate))
            .collect();
        let best = origins.iter().map(|&origin| centre_agreement(board, origin, level)).max();
        origins.retain(|&origin| Some(centre_agreement(board, origin, level)) == best);
        origins.sort();
        origins.truncate(MAX_TIES);
    }
    origins.first().copied().unwrap_or_default()
}

/// A score for how well the centre of the sub-board of `level` around `defect` shows the tromino
/// that the recursion would put there.
fn centre_agreement(board: &Board, defect: Cell, level: u32) -> u8 {
    let half_side = 1 << (level - 1);
    let centre_block = defect.aligned(level).towards(Quadrant::BottomRight, half_side - 1);
    let quadrants = Quadrant::of(defect, level).others();
    let [a, b, c] = quadrants.map(|quadrant| board.at(centre_block.towards(quadrant, 1)));
    // Two equal marks are weaker evidence than two equal labels, since they may just be bare cells.
    let score = |one, other| {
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
