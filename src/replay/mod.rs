//! A run of an algorithm on a board, behind one interface for all the code that displays it.
//!
//! A [`Run`] answers queries with plain data: for any [`Progress`], a [`Moment`], a scene and a
//! narration. It may compute the answers or look them up in a recording. A [`Replay`] is a run with
//! a current position, and moves through every kind of run in the same way.

mod code;
mod frame_path;
mod moment;
mod moving;
pub mod program;
pub mod recorded;
mod rectangle;
mod recursion;
mod refutation;
mod request;
mod setup;
mod slipped;
mod speed;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

pub use code::{Code, CodeName, Source, SourceLine};
pub use frame_path::{FramePath, Leg};
pub use moment::{Call, CodeLine, DepthCount, LinePlace, Moment, Progress};
pub use moving::Replay;
use program::Listing;
pub use recorded::RecordedRun;
pub use recursion::{Recursion, hue_of};
pub use request::{Emphasis, Focus, Numbers, SceneRequest};
pub use setup::{Panes, Setup, SidePane};
pub use speed::Speed;
pub use tree::{CallBox, CallState, Cost, DiagramLine, DiagramRequest, LINES_PER_DEPTH};

use crate::board::chessboard::{Chessboard, Solution};
use crate::board::tiling::{Cell, Order};
use crate::scene::{Colouring, Hue, Scene};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// Returns the correct run on `board`: its tiling, or else the proof that it has none.
pub fn on(board: Chessboard) -> Arc<dyn Run> {
    match board.solve() {
        Ok(Solution::Square(tiling)) => Arc::new(Recursion(tiling)),
        Ok(Solution::Rectangle(covering)) => Arc::new(rectangle::RectangleRun::new(covering)),
        Err(obstacle) => Arc::new(refutation::Refutation { board, obstacle }),
    }
}

/// One run of an algorithm, from the bare board to its last step.
pub trait Run: std::fmt::Debug + Send + Sync {
    /// The board that is being covered.
    fn board(&self) -> Chessboard;

    /// Returns how many trominoes the run places. A faulty program may place too many or too few.
    fn last_step(&self) -> u128 {
        self.board().tromino_count()
    }

    /// The program that is run, if there is a listing of it.
    fn source(&self) -> Option<&dyn Source> {
        None
    }

    /// The call on the whole board. A board with no tiling has one too, as the root of its tree.
    fn outermost(&self) -> Call {
        Call::new(self.board().window(), self.board().defect(), 1, self.last_step())
    }

    /// How many calls and steps there are at each depth, the outermost first.
    fn depths(&self) -> Vec<DepthCount>;

    /// Returns the total number of calls, and how that grows with the board.
    fn cost(&self) -> Cost;

    /// Returns the lines run during `step`: from the line that takes its number until just before
    /// the next number is taken. Step 0 has the lines before the first number. The result is empty
    /// if the run has no program.
    fn lines(&self, _step: u128) -> Vec<CodeLine> {
        Vec::new()
    }

    /// The state of the algorithm at `progress`.
    fn moment(&self, progress: Progress) -> Moment;

    /// The calls that `call` makes, in the order in which it makes them.
    fn children(&self, call: &Call) -> Vec<Call>;

    /// The hue of the tromino of `call`, or `None` if it places none.
    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue>;

    /// The step that covers `cell`, or `None` if none does.
    fn step_covering(&self, cell: Cell, order: Order) -> Option<u128>;

    /// Returns the first line at which a mistake in the program has a harmful effect, if any.
    fn first_harm(&self) -> Option<Progress> {
        None
    }

    /// Counts the trominoes that the tiling for `old_defect` lacks, if the two can be compared.
    fn turned_since(&self, _old_defect: Cell) -> Option<u128> {
        None
    }

    /// A picture of the board.
    fn scene(&self, request: &SceneRequest) -> Scene;

    /// Explains in a sentence or two what happens at `progress`, and why.
    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase>;
}
