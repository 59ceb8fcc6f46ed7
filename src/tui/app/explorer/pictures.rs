//! The scenes that the explorer's panes show.

use ratatui::layout::Rect;

use super::Explorer;
use crate::board::tiling::Cell;
use crate::board::tiling::{BoardSize, Window};
use crate::replay::FramePath;
use crate::replay::{Emphasis, Numbers, SceneRequest};
use crate::scene::{Colouring, FrameKind, Ink, Scene, View};
use crate::tui::app::transition::Keyframe;
use crate::tui::app::{Framing, Transition};
use crate::tui::layout::{Painter, SharedPane};

impl Explorer {
    /// What the Board pane sees.
    pub fn board_view(&self, pane: Rect, painter: Painter) -> View {
        self.board_camera.view(painter.detail(pane))
    }

    /// How the Board pane is shared. Only an overview or a view of a part needs insets.
    pub fn share_board_pane(&self, pane: Rect, painter: Painter) -> SharedPane {
        let view = self.board_view(pane, painter);
        if view.is_overview() || view.window() != self.board.window() {
            SharedPane::new(pane, view.size(), painter)
        } else {
            SharedPane::unshared(pane)
        }
    }

    /// What the Replay pane sees.
    pub fn replay_framing(&self, pane: Rect, painter: Painter) -> Framing {
        // What a mistake has made of the board is best seen whole, beside the right one.
        let is_result = self.is_recorded() && self.replay.is_finished();
        if self.playback.is_racing() || is_result {
            Framing::whole(&self.replay, pane, painter)
        } else {
            Framing::following(&self.replay, pane, painter)
        }
    }

    /// The Replay pane's motion, while it is under way.
    pub fn transition(&self) -> Option<&Transition> {
        self.director.transition()
    }

    /// Brings the cameras up to date with the replay and the room in `body`.
    pub(in crate::tui::app) fn aim_cameras(
        &mut self,
        body: Rect,
        painter: Painter,
        may_move: bool,
    ) {
        let areas = self.areas(body);
        self.aim_at(areas.board, areas.replay, painter, may_move);
    }

    /// The same, for panes that someone else has laid out.
    pub(in crate::tui::app) fn aim_at(
        &mut self,
        board: Option<Rect>,
        replay: Option<Rect>,
        painter: Painter,
        may_move: bool,
    ) {
        if let Some(pane) = board {
            self.board_camera.fit(painter.sight(pane, self.board.size()), self.board.defect());
        }
        let shot = |pane| Keyframe::new(&self.replay, self.replay_framing(pane, painter), pane);
        let shot = replay.map(shot);
        self.director.cut_to(shot, may_move && self.playback.has_time_for(FramePath::TIME));
    }

    /// The part of the board that the replay is at: what the Replay pane has moved in on, or else
    /// the current sub-board. The whole board is no place in particular.
    pub fn replay_place(&self) -> Option<Window> {
        let whole = self.board.window();
        let moved_in =
            self.director.framing().filter(|framing| framing.stage != whole && self.has_steps());
        moved_in
            .map(|framing| framing.view.window())
            .or(self.current_window())
            .filter(|&place| place != whole)
    }

    /// The finished board, with a frame where the replay is.
    pub fn board_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let mut scene = self.finished_scene(view, colouring, numbers);
        if let Some(window) = self.replay_place() {
            scene.frame(window, FrameKind::Locator);
            // A frame around one small square is easily missed.
            let is_speck = window.in_blocks(view.block_level()).size().longer_side() <= 2;
            if view.is_overview() && is_speck && view.spot(window.middle()) != scene.defect() {
                scene.tint(window.middle(), Ink::Current);
            }
        }
        scene
    }

    pub fn emphasis(&self) -> Emphasis {
        if self.playback.is_racing() { Emphasis::Undimmed } else { Emphasis::Full }
    }

    /// The finished sub-board of `level` around the defect, so that a move shows at any k.
    pub fn close_up_scene(&self, level: u32, colouring: Colouring) -> Scene {
        let board = self.board.size();
        let origin = self.board.defect().aligned(level);
        let beyond = BoardSize { rows: board.rows - origin.row, cols: board.cols - origin.col };
        let window = Window { origin, ..beyond.within(BoardSize::of_k(level)).window() };
        self.finished_scene(View::of_cells(window), colouring, Numbers::None)
    }

    /// The whole board, with the part that is `seen`, the place of the replay, and the defect.
    pub fn map_scene(&self, detail: u32, seen: Window) -> Scene {
        let mut scene = Scene::new(View::fitting(self.board.window(), detail), Ink::BARE);
        scene.tint_bare(seen, Ink::Divider);
        if let Some(window) = self.current_window() {
            scene.tint(window.middle(), Ink::Current);
        }
        scene.tint(self.board.defect(), Ink::Defect);
        scene
    }

    fn finished_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let request = SceneRequest {
            old_defect: self.old_defect,
            numbers,
            marks_impossible_defects: true,
            ..SceneRequest::finished(view, colouring)
        };
        let mut scene = self.right_run().scene(&request);
        scene.point_at(self.pointed_cells());
        scene
    }

    pub fn pointed_cells(&self) -> impl Iterator<Item = Cell> {
        self.points.iter().copied().chain(self.visited)
    }

    fn current_window(&self) -> Option<Window> {
        self.replay.focus().map(|call| call.window)
    }
}
