//! Scores how closely a trace matches the textbook's run. If a function has several mistakes, the
//! score shows whether a change has fixed one of them.

use super::Trace;
use super::log::{LoggedCall, Place};
use super::roles::{Task, place_of};
use crate::board::tiling::{Quadrant, SubBoard};

/// A call scores this much if its side, and both numbers of its origin and its hole, are right.
const FULL_SCORE_OF_CALL: usize = 5;

impl Trace {
    /// Adds up the points of every call that was given the right sub-board. A call earns points for
    /// its writes and its calls, and one more if its tromino is intact on the final board.
    pub(super) fn likeness(&self) -> usize {
        let board = self.board();
        let mut score = 0;
        let mut waiting = vec![(0, self.tiling.whole())];
        while let Some((call, sub)) = waiting.pop() {
            let call = &self.log.calls[call];
            let cells = sub.tromino().cells();
            let values = cells.map(|cell| board[self.tiling.size().index_of(cell)]);
            score += usize::from(values.iter().all(|value| value.is_some() && *value == values[0]));
            score += self.score_of_writes(call, cells.map(place_of));
            // What is passed to a 1×1 does not matter.
            if sub.level() > 1 {
                score += self.score_of_calls(call, sub, &mut waiting);
            }
        }
        score
    }

    /// Scores a point for each right row and column among the writes of `call`, and one more if it
    /// writes only to `cells`.
    fn score_of_writes(&self, call: &LoggedCall, cells: [Place; 3]) -> usize {
        let written = self.log.own_writes(call).map(|write| self.place(write));
        let (right, stray): (Vec<_>, Vec<_>) = written.partition(|place| cells.contains(place));
        let score_at = |cell: &Place| {
            let meant = right.iter().filter(|&place| place == cell).chain(&stray);
            meant.map(|&place| equal_axes(place, *cell)).max().unwrap_or(0)
        };
        cells.iter().map(score_at).sum::<usize>() + usize::from(stray.is_empty())
    }

    /// Scores a point for each right argument in the calls that `call` makes on the quadrants of
    /// `sub`. Calls whose arguments are all right are added to `sound`.
    fn score_of_calls(
        &self,
        call: &LoggedCall,
        sub: SubBoard,
        sound: &mut Vec<(usize, SubBoard)>,
    ) -> usize {
        let quadrants = Quadrant::ALL.map(|quadrant| sub.child(quadrant));
        let score_of = |child, quadrant| score_of_call(self.task_of(child), quadrant);
        let is_stray = |&child: &usize| {
            quadrants.iter().all(|&quadrant| score_of(child, quadrant) < FULL_SCORE_OF_CALL)
        };
        let children = || call.children.iter().copied();
        let mut score = 0;
        for quadrant in quadrants {
            let right = children().find(|&child| score_of(child, quadrant) == FULL_SCORE_OF_CALL);
            sound.extend(right.map(|child| (child, quadrant)));
            let meant = right.into_iter().chain(children().filter(is_stray));
            score += meant.map(|child| score_of(child, quadrant)).max().unwrap_or(0);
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
