//! Finds the cell that stands for the defect.
//!
//! Programs mark the defect in many ways, so the search goes by elimination. The defect is a
//! *loose* cell (one that is in no tromino), and has the most mark-like label of the loose cells.

use super::cause::BoardPattern;
use super::pieces::{LabelKind, Pieces, Role};
use crate::board::tiling::{Cell, Quadrant, Window};
use crate::check::read::{Board, Label};
use crate::replay::program::Slip;

/// If more labels than this are equally likely to be the defect's mark, none is taken for it.
const MAX_LIKELY_LABELS: usize = 64;
/// For these k, `best_fit` also tests each candidate cell by running programs with common slips.
const SIZES_FOR_SLIPS: std::ops::RangeInclusive<u32> = 3..=5;
/// A guess follows at most this many sub-boards that fit equally well.
const MAX_TIES: usize = 256;

/// The outcome of the search for the defect.
#[derive(Clone, Copy)]
pub struct MarkedDefect {
    /// The cell that is taken for the defect; `None` if no cell looks like one.
    pub cell: Option<Cell>,
    /// How many cells could have been the defect.
    pub candidates: usize,
}

/// Finds the defect of `board`. Among equally likely cells, the `expected` one is preferred.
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
        4 => likely_cells().filter(|&cell| leaves_a_tiling(board, cell)).collect(),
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

/// Whether `cell` is probably the last cell of an overwritten tromino, and not a mark. That is
/// assumed if its number is in the trominoes' range, unless the rest of the board is a tiling.
fn is_remnant(board: &Board, cell: Cell) -> bool {
    let Some(number) = board.at(cell).number().filter(|number| number.is_positive()) else {
        return false;
    };
    board.labels().iter().any(|label| label.number() > Some(number))
        && !leaves_a_tiling(board, cell)
}

/// How likely a label is to be the defect's mark. The lowest rank is the likeliest, and the fields
/// are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MarkRank {
    /// A plain word or a positive number is the mark only if nothing else could be.
    is_like_tromino_label: bool,
    /// The number of loose cells with the label. The rarest mark wins, as others are bare cells.
    cells: usize,
    kind: LabelKind,
}

/// The labels of loose cells that are most like a mark, in ascending order.
fn likeliest_labels(board: &Board, roles: &[Role]) -> Vec<Label> {
    let labels_where = |is_tromino: bool| {
        let labelled = board.labels().iter().zip(roles);
        labelled.filter(move |(_, role)| role.is_tromino() == is_tromino).map(|(&label, _)| label)
    };
    // If most cells are loose, counting labels by sorting takes far less time and memory than a
    // map.
    let mut loose: Vec<_> = labels_where(false).collect();
    loose.sort_unstable();
    // An ordinary label can be the mark only if it is on a single cell. A stray cell with some
    // tromino's label means that the defect was covered.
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

/// Whether the rest of the board is a tiling if `defect` is taken as the defect. This settles the
/// four candidates that arise when the defect touches a tromino with the same label, as 0 can at
/// the centre or X among letters.
fn leaves_a_tiling(board: &Board, defect: Cell) -> bool {
    let roles = Pieces::roles(board, Some(defect));
    roles.iter().all(|&role| role.is_tromino() || role == Role::Defect)
}

/// Guesses where the program took the defect to be, when no single cell shows it. Returns the
/// candidate that best fits the trominoes on `board`, whose side is 2^`k`.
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

/// Picks a candidate by the centre trominoes: in the recursion, the centre tromino of each
/// sub-board that holds the defect leaves out the defect's quadrant. Larger sub-boards take
/// priority, and a tie goes to the first candidate.
fn by_centres(board: &Board, k: u32, is_candidate: impl Fn(Cell) -> bool) -> Cell {
    // The top-left cells of the sub-boards that may still hold the defect.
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
    let weight = |label| if LabelKind::of(board, label) == LabelKind::Ordinary { 2 } else { 1 };
    let score = |one, other| if one == other { weight(one) } else { 0 };
    score(a, b) + score(b, c) + score(a, c)
}
