//! Which of the explorer's panes are on screen.

use ratatui::layout::Rect;

use super::Explorer;
use crate::tui::app::Situation;
use crate::tui::layout::{PaneAreas, Panes, SidePane};

impl Explorer {
    pub fn areas(&self, body: Rect) -> PaneAreas {
        PaneAreas::new(body, self.panes, self.side_pane, self.board.size())
    }

    /// What is on screen that has keys of its own, the most pressing first.
    pub fn situations(&self) -> Vec<Situation> {
        let shows_code = self.side_pane == Some(SidePane::Code) && self.replay.has_lines();
        let situations = [
            self.playback.is_playing().then_some(Situation::Playing),
            shows_code.then_some(Situation::Code),
            (shows_code && self.own_program().is_none()).then_some(Situation::Listing),
            self.side_pane.map(|_| Situation::SidePane),
            self.slip().map(|_| Situation::Slip),
            self.is_recorded().then_some(Situation::Recording),
        ];
        situations.into_iter().flatten().collect()
    }

    pub(super) fn toggle(&mut self, pane: SidePane) {
        if self.side_pane == Some(pane) {
            self.close_side_pane();
        } else {
            self.side_pane = Some(pane);
        }
    }

    /// Closes the pane that was asked for. While stepping by line, the code lies under any other.
    pub(super) fn close_side_pane(&mut self) {
        let covers_code = self.side_pane.is_some_and(|pane| pane != SidePane::Code);
        if covers_code && self.replay.is_by_line() {
            self.side_pane = Some(SidePane::Code);
        } else {
            self.close_side_panes();
        }
    }

    pub(super) fn close_side_panes(&mut self) {
        self.side_pane = None;
        self.replay.leave_lines();
    }

    /// Goes on to the next choice of boards. The side panes give way where they would hide that.
    pub(super) fn cycle_panes(&mut self, body: Rect) {
        let before = self.areas(body);
        self.panes = match self.panes {
            Panes::Both => Panes::Replay,
            Panes::Replay => Panes::Board,
            Panes::Board => Panes::Both,
        };
        if self.panes == Panes::Board || self.areas(body) == before {
            self.close_side_panes();
        }
    }

    /// Makes room for the Board pane if it is not shown: beside the replay, or else in its place.
    pub(super) fn reveal_board(&mut self, body: Rect) {
        for panes in [Panes::Both, Panes::Board] {
            if self.areas(body).board.is_none() {
                self.panes = panes;
                self.close_side_panes();
            }
        }
    }
}
