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
            for cell in cells {
                let writes = self.log.own_writes(call);
                let scores = writes.map(|write| equal_axes(self.place(write), place_of(cell)));
                score += scores.max().unwrap_or(0);
            }
            let values = cells.map(|cell| board[self.tiling.size().index_of(cell)]);
            score += usize::from(values.iter().all(|value| value.is_some() && *value == values[0]));
            // What is passed to a 1×1 does not matter.
            for quadrant in Quadrant::ALL.into_iter().filter(|_| sub.level() > 1) {
                let quadrant = sub.child(quadrant);
                let scored = |&child: &usize| {
                    (score_of_call(self.roles.task(&self.log.calls[child]), quadrant), child)
                };
                if let Some((points, child)) = call.children.iter().map(scored).max() {
                    score += points;
                    waiting.extend((points == FULL_SCORE_OF_CALL).then_some((child, quadrant)));
                }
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
