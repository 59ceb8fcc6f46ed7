//! Measures how much of the textbook's run a trace has. Where a function has several mistakes,
//! this shows whether a change has mended one of them.

use super::Trace;
use super::log::Place;
use super::roles::{Task, place_of};
use crate::board::tiling::{Quadrant, SubBoard};

/// A call scores this much if its side, and both numbers of its origin and its hole, are right.
const FULL_SCORE_OF_CALL: usize = 5;

impl Trace {
    /// A point for each right row, column and side in the calls that were given the right
    /// sub-board, and one for each tromino that is whole at the end.
    pub(super) fn likeness(&self) -> usize {
        let board = self.board();
        let mut score = 0;
        let mut waiting = vec![(0, self.tiling.whole())];
        while let Some((call, sub)) = waiting.pop() {
            let call = &self.log.calls[call];
            let cells = sub.tromino().cells();
            let written: Vec<_> =
                self.log.own_writes(call).map(|write| self.place(write)).collect();
            let is_stray = |place: &Place| !cells.map(place_of).contains(place);
            for cell in cells.map(place_of) {
                // A write of another of the three cells shares a row or a column by its nature.
                let meant = written.iter().filter(|&place| *place == cell || is_stray(place));
                score += meant.map(|&place| equal_axes(place, cell)).max().unwrap_or(0);
            }
            let values = cells.map(|cell| board[self.tiling.size().index_of(cell)]);
            score += usize::from(values.iter().all(|value| value.is_some() && *value == values[0]));
            // What is passed to a 1×1 does not matter.
            let quadrants = Quadrant::ALL.into_iter().filter(|_| sub.level() > 1);
            let quadrants: Vec<_> = quadrants.map(|quadrant| sub.child(quadrant)).collect();
            let points_of = |child: usize, quadrant| {
                score_of_call(self.roles.task(&self.log.calls[child]), quadrant)
            };
            let mut unmatched = call.children.clone();
            let mut open = Vec::new();
            for quadrant in quadrants {
                match unmatched
                    .iter()
                    .position(|&child| points_of(child, quadrant) == FULL_SCORE_OF_CALL)
                {
                    Some(index) => {
                        score += FULL_SCORE_OF_CALL;
                        waiting.push((unmatched.remove(index), quadrant));
                    }
                    None => open.push(quadrant),
                }
            }
            for quadrant in open {
                score +=
                    unmatched.iter().map(|&child| points_of(child, quadrant)).max().unwrap_or(0);
            }
        }
        score
    }
}

fn score_of_call(task: Task, quadrant: SubBoard) -> usize {
    let hole = place_of(quadrant.hole());
    usize::from(task.side == quadrant.side() as i64)
        + equal_axes(task.origin, place_of(quadrant.origin()))
        + equal_axes(task.hole.unwrap_or(hole), hole)
}

fn equal_axes(one: Place, other: Place) -> usize {
    one.iter().zip(other).filter(|&(&one, other)| one == other).count()
}
