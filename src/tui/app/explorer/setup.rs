//! The one plain value that describes what the explorer shows, and the history of such values.
//!
//! The command line, a lesson's scenes, exports, Backspace and the line that `q` prints all convert
//! to or from a [`Setup`].

use super::{Explorer, ReplayedProgram};
use crate::board::chessboard::{Chessboard, Growth};
use crate::board::tiling::{Cell, Order};
use crate::replay::program::Slip;
use crate::text::Phrase;
use crate::tui::app::Speed;
use crate::tui::layout::{Panes, SidePane};

/// How many changes Backspace can take back.
const MAX_HISTORY: usize = 200;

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
    /// Where the zoomed view starts, unless it is centred on the defect.
    pub pan: Option<Cell>,
}

impl Setup {
    /// The last step on any board.
    pub const LAST_STEP: u128 = u128::MAX;

    /// What is shown when only the board is given: its first step, paused.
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

    /// The same on another `board`. Cells that were named mean nothing at another size.
    pub fn on(&self, board: Chessboard) -> Self {
        let mut moved = Self { board, ..self.clone() };
        if board.size() != self.board.size() {
            moved.points.clear();
            moved.pan = None;
        }
        moved
    }

    /// The explorer that shows this, or the nearest to it that the board allows.
    pub fn open(&self) -> Explorer {
        let mut explorer = Explorer::new(self.board);
        explorer.apply(self);
        explorer
    }
}

impl Explorer {
    /// What is on show.
    pub fn setup(&self) -> Setup {
        Setup {
            board: self.board,
            growth: self.growth,
            slip: self.slip(),
            points: self.points.clone(),
            step: self.replay.step(),
            line: self.replay.line_number(),
            order: self.replay.order(),
            is_playing: self.playback.is_playing(),
            speed: self.playback.speed,
            panes: self.panes,
            side_pane: self.side_pane,
            zoom: self.zoom(),
            pan: self.pan(),
        }
    }

    /// Sets all that `setup` says but the board, which must be the one on show.
    pub(super) fn apply(&mut self, setup: &Setup) {
        if !matches!(self.program, ReplayedProgram::Own(_)) {
            // On a board that is too large for the slip, the correct program stands in.
            let slip = setup.slip.filter(|_| self.ensure_board_suits_slips().is_ok());
            self.set_program(slip.map_or(ReplayedProgram::Textbook, ReplayedProgram::Slip));
        }
        if !self.is_recorded() {
            self.replay.set_order(setup.order);
        }
        self.growth = setup.growth;
        self.points.clone_from(&setup.points);
        self.panes = setup.panes;
        self.side_pane = setup.side_pane;
        self.playback.speed = setup.speed;
        self.zoom_to(setup.zoom);
        if let Some(origin) = setup.pan {
            self.pan_to(origin);
        }
        self.replay.seek(setup.step);
        if let Some(line) = setup.line.filter(|_| self.replay.has_lines()) {
            self.replay.seek_nearest_line(line);
        }
        self.stop_here();
        if setup.is_playing {
            self.play();
        }
    }

    /// The part of the setup that Backspace restores. The panes and the speed stay as they are.
    fn history_entry(&self) -> Setup {
        let board = self.intended_board();
        let Setup { is_playing, speed, panes, side_pane, .. } = Setup::new(board);
        Setup { board, is_playing, speed, panes, side_pane, ..self.setup() }
    }

    /// Makes a `change` that Backspace can take back, if it changes anything.
    pub(in crate::tui::app) fn undoably<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.history_entry();
        let result = change(self);
        if self.history_entry() != before {
            if self.history.len() == MAX_HISTORY {
                self.history.pop_front();
            }
            self.history.push_back(before);
        }
        result
    }

    /// Goes back to before the last change, or says that there was none.
    pub(super) fn take_back(&mut self) -> Option<Phrase> {
        let Some(earlier) = self.history.pop_back() else { return Some(Phrase::NothingToUndo) };
        let Setup { speed, panes, side_pane, .. } = self.setup();
        self.show(Setup { speed, panes, side_pane, ..earlier })
    }

    /// Takes the place of `old` on the screen, so that the frame travels from where `old` had it,
    /// and a close-up holds still.
    pub(in crate::tui::app) fn follow_on_from(&mut self, old: &mut Self) {
        self.animator = std::mem::take(&mut old.animator);
        if old.board.size() == self.board.size() {
            self.close_up_camera = old.close_up_camera;
            self.close_up_camera.follow(self.board.defect());
        }
    }
}
