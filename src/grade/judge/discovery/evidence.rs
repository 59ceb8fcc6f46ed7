//! Weighs what a faulty program prints for and against each meaning of its input.

use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::{self, Role, Verdict};
use crate::grade::convention::every_board;

/// What one board says for the meaning under which it was asked for, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    Nothing = 0,
    RightSize = 1,
    /// The cell that was named was left uncovered.
    DefectInPlace = 2,
    /// Every tromino is in its place, and only their numbers are wrong.
    RightShapes = 3,
    Correct = 4,
}

/// A meaning is clearly right only with this much support in all, which is nearly a defect in place
/// on each of the [`probes`].
const MIN_CLEAR_TOTAL: usize = 36;
/// It must also lead every other by as much as two wrong boards that have become correct.
const MIN_CLEAR_LEAD: usize = 6;
/// Most programs have the most common meaning, so any other needs this further lead.
const EXTRA_LEAD_OF_UNCOMMON: usize = 4;

/// The board that a program printed, if any, when it was asked for one under some meaning.
pub struct Answer {
    pub asked: Tiling,
    pub verdict: Option<Verdict>,
}

impl Answer {
    fn of_right_size(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|verdict| verdict.board.size() == self.asked.size())
    }

    fn support(&self) -> Support {
        let Some(verdict) = self.of_right_size() else { return Support::Nothing };
        if verdict.is_correct() {
            Support::Correct
        } else if verdict.roles[verdict.board.index(self.asked.defect())] != Role::Defect {
            Support::RightSize
        } else if verdict.comparison.is_some_and(|comparison| comparison.has_its_shapes) {
            Support::RightShapes
        } else {
            Support::DefectInPlace
        }
    }
}

/// Whether the textbook's program with one and the same mistake prints all of `answers`.
fn are_explained(answers: &[Answer]) -> bool {
    // The largest boards rule out the most, and a 2×2 has too little in it to compare.
    let telling = answers.iter().rev().filter(|answer| answer.asked.k() > 1);
    let boards = telling.map(|answer| Some((&answer.of_right_size()?.board, answer.asked)));
    boards.collect::<Option<Vec<_>>>().is_some_and(check::one_mistake_prints)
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
#[derive(Clone, Debug)]
pub struct Choice {
    pub index: usize,
    pub total: usize,
    pub certainty: Certainty,
    /// The meanings under which one mistake accounts for every cell of every board.
    pub explained: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Only this meaning is explained.
    Proved,
    Clear,
    Guess,
}

impl Choice {
    /// `answers` has those under each meaning, the most common first. Where none is clearly right,
    /// it is the most common of those that come close to the best.
    pub fn among(answers: &[Vec<Answer>]) -> Self {
        let total_of = |own: &Vec<Answer>| own.iter().map(|answer| answer.support() as usize).sum();
        let totals: Vec<usize> = answers.iter().map(total_of).collect();
        let best = totals.iter().copied().max().unwrap_or(0);
        let explained: Vec<_> =
            (0..answers.len()).filter(|&index| are_explained(&answers[index])).collect();
        if let [index] = explained[..] {
            return Self { index, total: best, certainty: Certainty::Proved, explained };
        }
        let index = totals.iter().position(|total| total + MIN_CLEAR_LEAD > best).unwrap_or(0);
        let lead = MIN_CLEAR_LEAD + if index > 0 { EXTRA_LEAD_OF_UNCOMMON } else { 0 };
        let rivals = totals.iter().filter(|&total| total + lead > totals[index]).count() - 1;
        let is_clear = rivals == 0 && best >= MIN_CLEAR_TOTAL;
        Self {
            index,
            total: best,
            certainty: if is_clear { Certainty::Clear } else { Certainty::Guess },
            explained,
        }
    }
}
