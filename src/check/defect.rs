//! Finds the cell that stands for the defect.

use std::collections::HashMap;

use super::pieces::{Pieces, Role};
use crate::formats::{Board, Label};
use crate::tiling::{Cell, Quadrant};

pub struct Found {
    pub cell: Option<Cell>,
    /// How many cells could have been it.
    pub candidates: usize,
}

/// How much a label looks like a defect's mark; the less, the more.
fn unlikeliness(board: &Board, label: Label) -> u8 {
    match (label.number(), board.word(label)) {
        _ if label == Label::NOTHING => 2,
        (Some(0), _) => 1,
        (Some(-1), _) | (_, Some("X" | "x")) => 0,
        (_, Some(word)) if !word.contains(char::is_alphanumeric) => 0,
        _ => 3,
    }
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
    // Of the usual marks, the rarest: the others are bare cells. Failing those, any label that stands alone.
    let rank = |label: Label| match (unlikeliness(board, label), counts[&label]) {
        (3, 1) => Some((true, 1, 3)),
        (3, _) => None,
        (unlikeliness, count) => Some((false, count, unlikeliness)),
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
            let is_marked = |label| unlikeliness(board, label) == 3;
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
