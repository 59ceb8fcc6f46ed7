//! Finds the cell that stands for the defect.

use std::collections::{HashMap, HashSet};

use super::pieces::{Mark, Pieces, Role};
use crate::formats::{Board, Label};
use crate::tiling::{Cell, Quadrant};

pub struct Found {
    pub cell: Option<Cell>,
    /// How many cells could have been it.
    pub candidates: usize,
}

pub fn find(board: &Board, expected: Option<Cell>) -> Found {
    let roles = Pieces::new(board, None).roles;
    let loose = || {
        board
            .window()
            .cells()
            .zip(&roles)
            .filter(|(_, role)| !matches!(role, Role::Tromino(_)))
            .map(|(cell, _)| cell)
    };
    let mut counts: HashMap<Label, usize> = HashMap::new();
    loose().for_each(|cell| *counts.entry(board.at(cell)).or_default() += 1);
    // A stray cell of some tromino's label is a covered defect, not a mark.
    let mut reused = HashSet::new();
    for (label, role) in board.labels().iter().zip(&roles) {
        if matches!(role, Role::Tromino(_)) && counts.contains_key(label) {
            reused.insert(*label);
        }
    }
    // The rarest mark, since the others are bare cells. Failing that, any label that stands alone.
    let rank = |label: Label| match (counts[&label], Mark::of(board, label)) {
        (count, Mark::Ordinary) if count > 1 || reused.contains(&label) => None,
        (count, mark) => Some((
            mark == Mark::Ordinary && label.number().is_none_or(i64::is_positive),
            count,
            mark,
        )),
    };
    let best = counts.keys().filter_map(|&label| rank(label)).min();
    let mut candidates: Vec<_> =
        loose().filter(|&cell| best.is_some() && rank(board.at(cell)) == best).collect();
    if expected.is_some_and(|expected| candidates.contains(&expected)) {
        return Found { cell: expected, candidates: 1 };
    }
    // The defect may touch a tromino with its own label, as 0 can at the centre or X among letters.
    if candidates.len() == 4 {
        let leaves_tromino = |&cell: &Cell| {
            Pieces::new(board, Some(cell))
                .roles
                .iter()
                .all(|role| matches!(role, Role::Tromino(_) | Role::Defect))
        };
        let perfect: Vec<_> = candidates.iter().copied().filter(leaves_tromino).collect();
        if !perfect.is_empty() {
            candidates = perfect;
        }
    }
    let cell = match candidates[..] {
        [_, _, ..] if board.side().is_power_of_two() => {
            Some(best_fit(board, board.side().ilog2(), candidates.iter().copied()))
        }
        _ => candidates.first().copied(),
    };
    Found { cell, candidates: candidates.len() }
}

/// The candidate whose way down the recursion the centre trominoes best bear out, the largest
/// sub-boards first. Of equals, the first.
pub fn best_fit(board: &Board, k: u32, candidates: impl Iterator<Item = Cell>) -> Cell {
    let mut left: Vec<_> = candidates.collect();
    for level in (1..=k).rev() {
        let agreement = |cell: &Cell| {
            let block = cell.aligned(level).towards(Quadrant::BottomRight, (1 << (level - 1)) - 1);
            let [a, b, c] = Quadrant::of(*cell, level)
                .others()
                .map(|quadrant| board.at(block.towards(quadrant, 1)));
            let is_marked = |label| Mark::of(board, label) == Mark::Ordinary;
            [(a, b), (b, c), (a, c)]
                .into_iter()
                .map(|(one, other)| u8::from(one == other) * (1 + u8::from(is_marked(one))))
                .sum::<u8>()
        };
        let best = left.iter().map(agreement).max();
        left.retain(|cell| Some(agreement(cell)) == best);
    }
    left.first().copied().unwrap_or_default()
}
