//! Weighs what a faulty program prints for and against each meaning of its input.

use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::{Role, Verdict};
use crate::grade::judge::every_board;

/// What one board says for the meaning under which it was asked for, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Nothing = 0,
    RightSize = 1,
    /// The cell that was named was left uncovered.
    DefectInPlace = 2,
    /// It is just what the textbook's program prints with one mistake in it.
    Explained = 3,
    Correct = 4,
}

/// A meaning is clearly right only with this much support in all, which is nearly a defect in place
/// on each of the [`probes`].
const MIN_CLEAR_TOTAL: usize = 36;
/// It must also lead every other by as much as two wrong boards that have become correct.
const MIN_CLEAR_LEAD: usize = 6;
/// The board's own numbers are more often wrong than the most common meaning is, so any other
/// needs this further lead.
const EXTRA_LEAD_OF_UNCOMMON: usize = 4;

impl Support {
    pub fn of(verdict: &Verdict, tiling: &Tiling) -> Self {
        if verdict.board.size() != tiling.size() {
            Self::Nothing
        } else if verdict.is_correct() {
            Self::Correct
        } else if verdict.is_explained() {
            Self::Explained
        } else if verdict.roles[verdict.board.index(tiling.defect())] == Role::Defect {
            Self::DefectInPlace
        } else {
            Self::RightSize
        }
    }
}

/// The boards on which meanings are compared: one defect on each size, in all of its turns and
/// mirror images. So every meaning with one base is asked with the same numbers.
pub fn probes() -> Vec<Tiling> {
    let images = |k: u32, near: u64, far: u64| {
        let from_edge = move |place: u64| place.min((1 << k) - 1 - place);
        every_board(k).into_iter().filter(move |tiling| {
            let Cell { row, col } = tiling.defect();
            [[near, far], [far, near]].contains(&[from_edge(row), from_edge(col)])
        })
    };
    images(1, 0, 0).chain(images(2, 0, 1)).chain(images(3, 1, 3)).collect()
}

/// Which meaning the evidence favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub index: usize,
    pub total: usize,
    pub is_clear: bool,
}

impl Choice {
    /// `totals` has the support for each meaning, the most common first. Where none is clearly
    /// right, it is the most common of those that come close to the best.
    pub fn among(totals: &[usize]) -> Self {
        let best = totals.iter().copied().max().unwrap_or(0);
        let index = totals.iter().position(|total| total + MIN_CLEAR_LEAD > best).unwrap_or(0);
        let lead = MIN_CLEAR_LEAD + if index > 0 { EXTRA_LEAD_OF_UNCOMMON } else { 0 };
        let rivals = totals.iter().filter(|&total| total + lead > totals[index]).count() - 1;
        Self { index, total: best, is_clear: rivals == 0 && best >= MIN_CLEAR_TOTAL }
    }
}
