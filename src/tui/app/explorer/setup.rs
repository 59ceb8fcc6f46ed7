//! How an explorer is set up, as plain data from which it can be opened again on any board.

use super::Explorer;
use crate::board::chessboard::{Chessboard, Growth};
use crate::board::tiling::{Cell, Order};
use crate::replay::program::Slip;
use crate::tui::app::Speed;
use crate::tui::layout::{Panes, SidePane};

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub board: Chessboard,
    pub growth: Growth,
    pub slip: Option<Slip>,
    pub points: Vec<Cell>,
    /// The last step is kept as `u128::MAX`, so that it is the last on any board.
    step: u128,
    line: Option<usize>,
    order: Order,
    panes: Panes,
    side_pane: Option<SidePane>,
    zoom: u32,
    pan: Option<Cell>,
    speed: Speed,
    is_playing: bool,
}

impl Setup {
    pub fn of(explorer: &Explorer) -> Self {
        let replay = &explorer.replay;
        // On a board of one cell the last step is also the first, and that is what is meant.
        let is_last = replay.is_finished() && explorer.board.size().longer_side() > 1;
        Self {
            board: explorer.board,
            growth: explorer.growth,
            slip: explorer.slip(),
            points: explorer.points.clone(),
            step: if is_last { u128::MAX } else { replay.step() },
            line: replay.line_number(),
            order: replay.order(),
            panes: explorer.panes,
            side_pane: explorer.side_pane,
            zoom: explorer.zoom(),
            pan: explorer.pan(),
            speed: explorer.playback.speed,
            is_playing: explorer.playback.is_playing(),
        }
    }

    /// The explorer on `board`, at the nearest place that its replay has.
    pub fn open_on(&self, board: Chessboard) -> Explorer {
        let mut explorer = Explorer::new(board);
        explorer.growth = self.growth;
        // On a board that is too large for the slip, the correct program stands in.
        let _ = explorer.set_slip(self.slip);
        explorer.replay.set_order(self.order);
        explorer.seek(self.step);
        if let Some(line) = self.line.filter(|_| explorer.replay.has_lines())
            && let Err(refusal) = explorer.replay.seek_line(line)
        {
            let _ = explorer.replay.seek_line(refusal.last_line);
        }
        explorer.points.clone_from(&self.points);
        explorer.panes = self.panes;
        explorer.side_pane = self.side_pane;
        explorer.zoom_to(self.zoom);
        if let Some(origin) = self.pan.filter(|_| board.size() == self.board.size()) {
            explorer.pan_to(origin);
        }
        explorer.playback.speed = self.speed;
        if self.is_playing {
            explorer.play();
        }
        explorer
    }
}

impl Explorer {
    /// Takes the place of `old` on the screen, so that the frame travels from where that had it.
    pub(in crate::tui::app) fn follow_on_from(&mut self, old: &mut Self) {
        self.director = std::mem::take(&mut old.director);
    }
}
