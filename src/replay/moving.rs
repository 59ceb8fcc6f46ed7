//! A position in a run, and all the ways to move it.

use std::sync::Arc;

use super::{Call, Emphasis, Focus, LinePlace, Moment, Numbers, Progress, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Order, Statement};
use crate::replay::program::Listing;
use crate::scene::{Colouring, View};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// A run, and how far it has been shown.
#[derive(Clone, Debug)]
pub struct Replay {
    run: Arc<dyn Run>,
    progress: Progress,
}

impl Replay {
    /// A replay at `step`, or at the last step if there are fewer.
    pub fn new(run: Arc<dyn Run>, step: u128, order: Order) -> Self {
        let step = step.min(run.last_step());
        Self { run, progress: Progress::Step { step, order } }
    }

    pub fn run(&self) -> &dyn Run {
        &*self.run
    }

    pub fn board(&self) -> Chessboard {
        self.run.board()
    }

    pub fn last_step(&self) -> u128 {
        self.run.last_step()
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn step(&self) -> u128 {
        self.progress.step()
    }

    pub fn order(&self) -> Order {
        self.progress.order()
    }

    pub fn is_by_line(&self) -> bool {
        matches!(self.progress, Progress::Line { .. })
    }

    /// Whether the run has a program, through whose lines it can be stepped.
    pub fn has_lines(&self) -> bool {
        self.run.source().is_some()
    }

    pub fn is_at_last_step(&self) -> bool {
        self.step() == self.last_step()
    }

    /// Whether the replay is at the last step, and is not stepping by line.
    pub fn is_finished(&self) -> bool {
        self.is_at_last_step() && !self.is_by_line()
    }

    /// Returns the call that a picture should focus on, or `None` on the bare board.
    pub fn focus(&self) -> Option<Call> {
        self.moment().call()
    }

    /// Returns the program's counter, or `None` on the bare board. At a whole step, the counter is
    /// the number of the current tromino.
    pub fn current_number(&self) -> Option<u128> {
        let moment = self.moment();
        moment.call().is_some().then_some(moment.counter)
    }

    pub fn moment(&self) -> Moment {
        self.run.moment(self.progress)
    }

    pub fn narrate(&self, notation: Notation, listing: Listing) -> Vec<Phrase> {
        self.run.narrate(self.progress, notation, listing)
    }

    /// Builds the request for a picture of the current position, with the current call in focus.
    pub fn scene_request(
        &self,
        view: View,
        colouring: Colouring,
        emphasis: Emphasis,
    ) -> SceneRequest {
        let moment = self.moment();
        // At the end the whole board is the result, so no call stack is drawn on it.
        let emphasis = if self.is_finished() { Emphasis::Slight } else { emphasis };
        SceneRequest {
            progress: self.progress,
            focus: moment.call().map(|call| Focus::with(call, emphasis)),
            named_cell: moment.line.and_then(|line| line.named_cell),
            numbers: if self.is_by_line() { Numbers::OnEveryCell } else { Numbers::OnOneCell },
            ..SceneRequest::finished(view, colouring)
        }
    }

    /// Goes to the whole step `step`, or to the last step if there are fewer.
    pub fn seek(&mut self, step: u128) {
        let step = step.min(self.last_step());
        self.progress = Progress::Step { step, order: self.order() };
    }

    /// Goes to `progress`, or to the nearest whole step if this run has no such place.
    pub fn go_to(&mut self, progress: Progress) {
        self.progress = progress;
        let has_line = matches!(progress, Progress::Line { step, index } if index < self.run.lines(step).len());
        if !has_line {
            self.seek(progress.step());
        }
    }

    /// Stops stepping by line, and shows the current step whole.
    pub fn leave_lines(&mut self) {
        self.progress = Progress::Step { step: self.step(), order: self.order() };
    }

    /// Returns the step nearest to the fraction `part / whole` of the replay.
    pub fn step_at(&self, part: u16, whole: u16) -> u128 {
        let count = self.last_step();
        let part = u128::from(part);
        let whole = u128::from(whole.max(1));
        // The count is divided first, because `count * part` would overflow.
        count / whole * part + (count % whole * part + whole / 2) / whole
    }

    /// Changes the order, and moves to the step at which the new order places the current tromino.
    pub fn set_order(&mut self, order: Order) {
        if order == self.order() {
            return;
        }
        // A call on a single cell has no tromino, so use the last tromino that was placed.
        let last_placed = Progress::Step { step: self.step(), order: self.order() };
        let cell = self.moment().placed_cell.or_else(|| self.run.moment(last_placed).placed_cell);
        let step = cell.and_then(|cell| self.run.step_covering(cell, order));
        self.progress = Progress::Step { step: step.unwrap_or(0), order };
    }

    /// Shows another run on a board of the same size, at the same step, call and line.
    pub fn switch_run(&mut self, run: Arc<dyn Run>) {
        // A faulty run may have more or fewer steps. A finished replay must stay at the end.
        if self.is_finished() || self.step() > run.last_step() {
            self.progress = Progress::Step { step: run.last_step(), order: self.order() };
        }
        if let Progress::Line { step, index } = self.progress {
            let old = self.run.lines(step)[index];
            let lines = run.lines(step);
            let find = |is_like: &dyn Fn(LinePlace) -> bool| {
                lines.iter().position(|line| line.window == old.window && is_like(line.place))
            };
            let same = find(&|place| place.is_like(old.place));
            // If the quadrant holds the hole in the new run, it is not marked, so go to its test.
            let test = || match old.place.statement()? {
                Statement::Mark(quadrant) => {
                    find(&|place| place.statement() == Some(Statement::TestHole(quadrant)))
                }
                _ => None,
            };
            self.progress = match same.or_else(test) {
                None if lines.is_empty() => Progress::at_step(step),
                index => Progress::Line { step, index: index.unwrap_or(0) },
            };
        }
        self.run = run;
    }

    /// When stepping by line, how many lines have run since the current step was reached.
    pub fn line_number(&self) -> Option<usize> {
        match self.progress {
            Progress::Step { .. } => None,
            Progress::Line { step, index } => Some(first_line_number(step) + index),
        }
    }

    /// The [number](Self::line_number) of the current step's last line. The run must
    /// [have lines](Self::has_lines), here and in the three methods below.
    pub fn last_line_number(&self) -> usize {
        (first_line_number(self.step()) + self.run.lines(self.step()).len()).saturating_sub(1)
    }

    /// Goes to line `number` of the current step, or to the step's last line if there are fewer.
    pub fn seek_nearest_line(&mut self, number: usize) {
        let step = self.step();
        self.progress =
            match number.min(self.last_line_number()).checked_sub(first_line_number(step)) {
                Some(index) => Progress::Line { step, index },
                None => Progress::BARE,
            };
    }

    /// Runs one more line. The replay must be in depth order.
    pub fn next_line(&mut self) {
        let number = self.line_number().unwrap_or(0);
        if number < self.last_line_number() {
            self.seek_nearest_line(number + 1);
        } else if !self.is_at_last_step() {
            self.progress = Progress::Line { step: self.step() + 1, index: 0 };
        }
    }

    /// Goes back one line. The replay must be in depth order.
    pub fn previous_line(&mut self) {
        self.progress = match self.progress {
            Progress::Line { step, index: index @ 1.. } => {
                Progress::Line { step, index: index - 1 }
            }
            _ => {
                let last_of = |step| {
                    Some(Progress::Line { step, index: self.run.lines(step).len().checked_sub(1)? })
                };
                self.step().checked_sub(1).and_then(last_of).unwrap_or(Progress::BARE)
            }
        };
    }

    /// Goes to the first step after the current call, or in level order after the current level.
    pub fn skip(&mut self) {
        let moment = self.moment();
        self.seek(match (moment.call(), self.order()) {
            (None, _) => 1,
            (Some(call), Order::Depth) => call.step_after(),
            (Some(_), Order::Level) => self.first_step_at_depth(moment.stack.len()),
        });
    }

    /// Goes to the previous sibling call that places a tromino, or else to the caller. In level
    /// order, goes to the start of this level, or if already there, to the start of the level
    /// before.
    pub fn skip_back(&mut self) {
        let moment = self.moment();
        let Some((call, caller)) = moment.call().zip(moment.caller()) else {
            return self.seek(0);
        };
        self.seek(match self.order() {
            Order::Depth => {
                let earlier =
                    self.run.children(&caller).into_iter().take_while(|sibling| *sibling != call);
                earlier.filter(|sibling| sibling.trominoes > 0).last().unwrap_or(caller).number
            }
            Order::Level => {
                let depth = moment.stack.len() - 1;
                let start = self.first_step_at_depth(depth);
                if self.step() > start { start } else { self.first_step_at_depth(depth - 1) }
            }
        });
    }

    /// Goes to the first step after the call that made the current one.
    pub fn step_out(&mut self) {
        self.seek(self.moment().caller().map_or(u128::MAX, |caller| caller.step_after()));
    }

    /// In level order, the step at which the calls of `depth` begin.
    fn first_step_at_depth(&self, depth: usize) -> u128 {
        1 + self.run.depths().iter().take(depth).map(|above| above.trominoes).sum::<u128>()
    }
}

/// Returns 1 for step 0 and otherwise 0: line 0 takes the step's number, and step 0 takes none.
fn first_line_number(step: u128) -> usize {
    usize::from(step == 0)
}
