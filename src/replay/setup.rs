//! The one plain value that describes what the explorer shows.
//!
//! The command line, a lesson's scenes, exports, Backspace and the line that `q` prints all convert
//! to or from a [`Setup`].

use super::Speed;
use super::program::Slip;
use crate::board::chessboard::{Chessboard, Growth};
use crate::board::tiling::{Cell, Order};

/// Which boards the user wants to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panes {
    #[default]
    Both,
    Replay,
    Board,
}

/// A pane that the user can ask to have beside the boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SidePane {
    /// The code, with the call stack below it.
    Code,
    Tree,
}

/// A board, a place in its replay, and how the two are shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub board: Chessboard,
    /// The sizes that `+` and `-` go through.
    pub growth: Growth,
    pub slip: Option<Slip>,
    /// The cells that are marked.
    pub points: Vec<Cell>,
    /// A step beyond the last, such as [`Self::LAST_STEP`], stands for the last.
    pub step: u128,
    /// When stepping by line, how many lines of the code have run since the step.
    pub line: Option<usize>,
    pub order: Order,
    pub is_playing: bool,
    pub speed: Speed,
    pub panes: Panes,
    pub side_pane: Option<SidePane>,
    /// How many times the Board pane is zoomed in.
    pub zoom: u32,
    /// The top-left cell of the zoomed view, or `None` to centre the view on the defect.
    pub pan: Option<Cell>,
}

impl Setup {
    /// The last step on any board.
    pub const LAST_STEP: u128 = u128::MAX;

    /// Creates the default setup for `board`: its first step, paused.
    pub fn new(board: Chessboard) -> Self {
        Self {
            board,
            growth: Growth::of(board.size()),
            slip: None,
            points: Vec::new(),
            step: 1,
            line: None,
            order: Order::Depth,
            is_playing: false,
            speed: Speed::DEFAULT,
            panes: Panes::default(),
            side_pane: None,
            zoom: 0,
            pan: None,
        }
    }

    /// Returns this setup on another `board`. If the size differs, `points` and `pan` are cleared.
    pub fn on(&self, board: Chessboard) -> Self {
        let mut moved = Self { board, ..self.clone() };
        if board.size() != self.board.size() {
            moved.points.clear();
            moved.pan = None;
        }
        moved
    }
}
