//! Converts between an explorer and its [`Setup`], and keeps the undo history for Backspace.

use super::{Explorer, ReplayedProgram};
use crate::board::chessboard::Chessboard;
use crate::lesson::{self, LessonScene};
use crate::replay::Setup;
use crate::text::Phrase;

/// How many changes Backspace can undo.
const MAX_HISTORY: usize = 200;

impl Explorer {
    /// Creates an explorer that shows `setup`, as closely as the board allows.
    pub fn open(setup: &Setup) -> Self {
        let mut explorer = Self::new(setup.board);
        explorer.apply(setup);
        explorer
    }

    /// Creates an explorer for a lesson's `scene` on `board`, advanced by `advance` lines or steps.
    pub fn of_scene(scene: &LessonScene, board: Chessboard, advance: usize) -> Self {
        let mut setup = scene.setup.on(board);
        setup.slip.take_if(|_| scene.figure.is_some_and(|figure| !figure.can_show_slip()));
        let mut explorer = Self::open(&setup);
        match scene.figure {
            Some(figure) => figure.place(&mut explorer.replay, advance),
            None => lesson::move_on(&mut explorer.replay, advance),
        }
        if explorer.replay.is_by_line() {
            explorer.stop_here();
        }
        explorer
    }

    /// Describes what the explorer currently shows.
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

    /// Applies everything in `setup` except its board, which must already be on show.
    pub(super) fn apply(&mut self, setup: &Setup) {
        if !matches!(self.program, ReplayedProgram::Own(_)) {
            // If the board is too large for the slip, replay the correct program instead.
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
            self.board_camera.pan(self.board.defect(), origin);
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

    /// Runs `change`, and records it in the undo history if it changed anything.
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

    /// Undoes the last change, or returns a notice that there is nothing to undo.
    pub(super) fn take_back(&mut self) -> Option<Phrase> {
        let Some(earlier) = self.history.pop_back() else { return Some(Phrase::NothingToUndo) };
        let Setup { speed, panes, side_pane, .. } = self.setup();
        self.show(Setup { speed, panes, side_pane, ..earlier })
    }

    /// Takes over the animator and the close-up camera of `old`, the explorer being replaced. So
    /// the frame moves on from its old position, and a close-up holds still.
    pub(in crate::tui::app) fn follow_on_from(&mut self, old: &mut Self) {
        self.animator = std::mem::take(&mut old.animator);
        if old.board.size() == self.board.size() {
            self.close_up_camera = old.close_up_camera;
            self.close_up_camera.follow(self.board.defect());
        }
    }
}
