//! Works out how a program numbers its trominoes.

use std::cmp::Reverse;

use crate::board::tiling::{Numbering, SubBoard};
use crate::grade::read::Label;

/// The numbers that programs give their first tromino, the most common first.
const FIRST_NUMBERS: [i64; 3] = [1, 0, 2];

/// A known numbering, and the number that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LabelScheme {
    pub numbering: Numbering,
    pub first: i64,
}

impl LabelScheme {
    /// The number that this scheme gives the tromino of `sub`.
    pub fn number(self, sub: &SubBoard) -> i64 {
        self.first + distance_from_first(self.numbering, sub)
    }
}

/// How far the number of the tromino of `sub` is from that of the first tromino.
fn distance_from_first(numbering: Numbering, sub: &SubBoard) -> i64 {
    numbering.label(sub) as i64 - 1
}

/// The scheme that most of a board's cells follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SchemeFit {
    pub scheme: LabelScheme,
    /// Whether every cell but the defect follows it.
    pub is_exact: bool,
}

/// A scheme, and how many cells have the number that it gives them.
#[derive(Clone, Copy)]
struct SchemeVotes {
    scheme: LabelScheme,
    cells: u128,
}

/// A vote of the cells among all the known schemes.
pub struct SchemePoll {
    /// There is a row for each of [`FIRST_NUMBERS`], and in it an entry for each of [`Numbering::ALL`].
    votes: [[SchemeVotes; Numbering::ALL.len()]; FIRST_NUMBERS.len()],
    /// How many cells have voted.
    voters: u128,
}

impl SchemePoll {
    /// A poll in which no cell has voted yet.
    pub fn new() -> Self {
        let votes = FIRST_NUMBERS.map(|first| {
            Numbering::ALL
                .map(|numbering| SchemeVotes { scheme: LabelScheme { numbering, first }, cells: 0 })
        });
        Self { votes, voters: 0 }
    }

    /// Counts the votes of the `labels` that stand where the tromino of `sub` belongs.
    pub fn add(&mut self, sub: &SubBoard, labels: [Label; 3]) {
        // These are the costly part, so all the first numbers share them.
        let distances = Numbering::ALL.map(|numbering| distance_from_first(numbering, sub));
        for row in &mut self.votes {
            for (votes, distance) in row.iter_mut().zip(distances) {
                let expected = Some(votes.scheme.first + distance);
                votes.cells +=
                    labels.iter().filter(|label| label.number() == expected).count() as u128;
            }
        }
        self.voters += 3;
    }

    /// The scheme with the most votes, if over two thirds of the voters follow it. Of equals, the
    /// more common one wins. The whole board has `tromino_count` trominoes.
    pub fn winner(&self, tromino_count: u128) -> Option<SchemeFit> {
        let best = self.votes.iter().flatten().min_by_key(|votes| Reverse(votes.cells))?;
        let is_exact = best.cells == 3 * tromino_count;
        (3 * best.cells > 2 * self.voters).then_some(SchemeFit { scheme: best.scheme, is_exact })
    }
}
