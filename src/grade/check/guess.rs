//! Guesses where a program took the defect to be, when no one cell shows it.

use super::label_kind::LabelKind;
use super::reproduction::Target;
use crate::board::tiling::{Cell, Quadrant, Window};
use crate::grade::read::Board;
use crate::replay::program::Slip;

/// On boards of these sizes, each slip is tried with each defect.
const SIZES_FOR_SLIPS: std::ops::RangeInclusive<u32> = 3..=5;
/// At most this many sub-boards that fit equally well are looked into.
const MAX_TIES: usize = 256;

/// The candidate that the board's trominoes point to, on a board of side 2^`k`.
pub fn best_fit(board: &Board, k: u32, is_candidate: impl Fn(Cell) -> bool) -> Cell {
    let by_centres = by_centres(board, k, &is_candidate);
    if !SIZES_FOR_SLIPS.contains(&k) {
        return by_centres;
    }
    // These slips spoil the centres that the guess relies on, so the whole board is compared too.
    let programs = [Slip::GreaterThan, Slip::OffByOne, Slip::OldHole].map(Slip::program);
    let target = Target::new(board, k);
    let mut candidates =
        [by_centres].into_iter().chain(board.window().cells().filter(|&cell| is_candidate(cell)));
    candidates
        .find(|&cell| programs.iter().any(|program| target.is_printed_by(program, cell)))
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
