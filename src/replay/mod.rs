//! A run of an algorithm on a board, as everything that shows it sees it.
//!
//! A [`Run`] answers in plain data: a [`Moment`] for any [`Progress`], a scene, and the words for
//! them. It may compute those answers or look them up in a recording. A [`Replay`] is a run with a
//! place in it, and moves through any run in the same way.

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

/// The correct run on `board`: its tiling, or else the proof that it has none.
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

    /// How many trominoes it places. A program with a mistake may place more or fewer than it should.
    fn last_step(&self) -> u128 {
        self.board().tromino_count()
    }

    /// The program that is run, if there is a listing of it.
    fn source(&self) -> Option<&dyn Source> {
        None
    }

    /// The call on the whole board.
    fn outermost(&self) -> Call;

    /// How many calls and steps there are at each depth, the outermost first.
    fn depths(&self) -> Vec<DepthCount>;

    /// What its calls add up to.
    fn cost(&self) -> Cost;

    /// The lines that run from the one at which `step` takes its number up to that of the next step.
    /// Those of step 0 are the lines before the first number is taken. A run with no program has none.
    fn lines(&self, _step: u128) -> Vec<CodeLine> {
        Vec::new()
    }

    /// The state of the algorithm at `progress`.
    fn moment(&self, progress: Progress) -> Moment;

    /// The calls that `call` makes, in the order in which it makes them.
    fn children(&self, call: &Call) -> Vec<Call>;

    /// The step at which `call` places its first tromino, or `None` if it places none.
    fn step_of(&self, call: &Call, order: Order) -> Option<u128>;

    /// The hue of the tromino of `call`, or `None` if it places none.
    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue>;

    /// The step that covers `cell`, or `None` if none does.
    fn step_covering(&self, cell: Cell, order: Order) -> Option<u128>;

    /// The first line at which a mistake in the program does harm, if any does.
    fn first_harm(&self) -> Option<Progress> {
        None
    }

    /// How many of its trominoes the tiling for `old_defect` lacks, if the two can be compared.
    fn turned_since(&self, _old_defect: Cell) -> Option<u128> {
        None
    }

    /// A picture of the board.
    fn scene(&self, request: &SceneRequest) -> Scene;

    /// A sentence or two on what happens at `progress`, and why.
    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase>;
}
