//! Changing the explorer's board: its defect and its size.

use super::own_program::Landing;
use super::{Explorer, Subject};
use crate::board::chessboard::{Chessboard, Growth, Resize};
use crate::board::tiling::{BoardSize, Cell};
use crate::grade::convention;
use crate::replay;
use crate::replay::program::Slip;
use crate::text::Phrase;
use crate::tui::app::Playback;
use crate::tui::app::action::Direction;

/// A leap moves the defect by one part in this many of the side.
const LEAPS_PER_SIDE: u64 = 8;

impl Explorer {
    pub(super) fn shift_defect(&mut self, direction: Direction, distance: u64) {
        let board = self.intended_board();
        self.move_defect(direction.from(board.defect(), distance, board.size()));
    }

    pub(super) fn leap(&mut self, direction: Direction) {
        let side = match direction {
            Direction::Up | Direction::Down => self.board.size().rows,
            Direction::Left | Direction::Right => self.board.size().cols,
        };
        self.shift_defect(direction, (side / LEAPS_PER_SIDE).max(1));
    }

    pub(super) fn move_defect(&mut self, defect: Cell) {
        let board = self.intended_board();
        if self.own_program().is_some() {
            // The mouse and the prompt go by the board on show, which may be about to shrink.
            if board.size().contains(defect) {
                self.await_run(board.with_defect(defect), Landing::Usual);
            }
        } else if defect != board.defect() {
            self.show_defect(defect);
        }
    }

    pub(super) fn show_defect(&mut self, defect: Cell) {
        let had_tiling = self.replay.board().has_tiling();
        let step = self.replay.step();
        self.old_defect = Some(self.board.defect());
        self.board = self.board.with_defect(defect);
        self.right_run = replay::on(self.board);
        self.replay.switch_run(self.new_run());
        self.board_camera.follow(defect);
        match (had_tiling, self.replay.board().has_tiling()) {
            (true, false) => {
                self.step_on_hold = Some(step);
                self.playback.pause();
            }
            (false, true) => self.replay.seek(self.step_on_hold.take().unwrap_or(1)),
            _ => {}
        }
    }

    /// Goes on to the next larger or smaller size, if there is one.
    pub(super) fn step_size(&mut self, resize: Resize) -> Option<Phrase> {
        self.change_size(self.growth.next(self.intended_board().size(), resize)?)
    }

    /// Goes to a size that the user has named, which also settles what `+` and `-` do from there.
    pub(super) fn resize(&mut self, size: BoardSize) -> Option<Phrase> {
        if self.own_program().is_none() {
            self.growth = Growth::of(size);
        }
        self.change_size(size)
    }

    fn change_size(&mut self, size: BoardSize) -> Option<Phrase> {
        if self.own_program().is_some() {
            if !size.k().is_some_and(|k| (1..=convention::MAX_K).contains(&k)) {
                return Some(Phrase::TraceSizes { max: convention::MAX_K });
            }
            self.await_run(self.intended_board().resized(size), Landing::Usual);
            None
        } else if size == self.board.size() {
            None
        } else {
            self.start_on(self.board.resized(size))
        }
    }

    /// Starts over on `board`, and keeps how the user has set things up. It says so if the slip
    /// cannot be kept.
    pub(super) fn start_on(&mut self, board: Chessboard) -> Option<Phrase> {
        let mut resized = Self {
            growth: self.growth,
            playback: Playback::paused(self.playback.speed),
            panes: self.panes,
            side_pane: self.side_pane,
            points: if board.size() == self.board.size() {
                self.points.clone()
            } else {
                Vec::new()
            },
            history: std::mem::take(&mut self.history),
            ..Self::new(board)
        };
        resized.replay.set_order(self.replay.order());
        resized.zoom_to(self.zoom());
        let keeps_slip = match &self.subject {
            Subject::Textbook => true,
            Subject::Slip(slip) => resized.set_slip(Some(*slip)).is_ok(),
            own @ Subject::Own(_) => {
                resized.set_subject(own.clone());
                true
            }
        };
        *self = resized;
        (!keeps_slip).then_some(Phrase::SlipDropped { max: Slip::MAX_K })
    }
}
