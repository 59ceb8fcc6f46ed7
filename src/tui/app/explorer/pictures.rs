//! The scenes that the explorer's panes show.

use ratatui::layout::Rect;

use super::Explorer;
use super::camera::{self, PaneDetail, ReplayCamera};
use crate::board::tiling::{BoardSize, Window};
use crate::replay::{Emphasis, Moment, Numbers, SceneRequest};
use crate::scene::{Colouring, FrameKind, Ink, Scene, View};
use crate::tui::layout::{COMFORTABLE_PITCH, Painter, SharedPane};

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
    pub fn replay_view(&self, pane: Rect, painter: Painter) -> View {
        let size = self.board.size();
        if !View::has_overview(size) {
            let moment =
                if self.replay.is_finished() { Moment::default() } else { self.replay.moment() };
            camera::scrolled_view(size, painter.sight(pane, size), &moment, self.board.defect())
        } else if self.playback.is_racing() {
            ReplayCamera::whole(size).view(painter.detail(pane))
        } else {
            self.replay_camera.view(painter.detail(pane))
        }
    }

    /// Brings the cameras up to date with the replay and the room in `body`.
    pub(in crate::tui::app) fn aim_cameras(&mut self, body: Rect, painter: Painter) {
        let size = self.board.size();
        let areas = self.areas(body);
        if let Some(pane) = areas.board {
            self.board_camera.fit(painter.sight(pane, size), self.board.defect());
        }
        let Some(pane) = areas.replay.filter(|_| View::has_overview(size)) else { return };
        let comfortable = painter.detail_at_pitch(pane, COMFORTABLE_PITCH);
        let at_most = painter.detail(pane);
        // A line of code names single cells, which need room for a glyph.
        let max_whole = if self.replay.is_by_line() { comfortable } else { at_most };
        let detail = PaneDetail { at_most, comfortable, max_whole };
        self.replay_camera.follow(size, self.current_window(), detail);
    }

    /// The finished board, with a frame where the replay is unless that is the whole board.
    pub fn board_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let mut scene = self.finished_scene(view, colouring, numbers);
        if let Some(window) = self.current_window().filter(|&window| window != self.board.window())
        {
            scene.frame(window, FrameKind::Plain);
        }
        scene
    }

    /// The board as far as the replay has got.
    pub fn replay_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let emphasis = if self.playback.is_racing() { Emphasis::Undimmed } else { Emphasis::Full };
        let request =
            SceneRequest { numbers, ..self.replay.scene_request(view, colouring, emphasis) };
        self.replay.run().scene(&request)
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
        let mut scene = Scene::new(View::fitting(self.board.window(), detail), Ink::SUBJECT);
        scene.tint_bare(seen, Ink::Frame);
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
        self.right_run().scene(&request)
    }

    fn current_window(&self) -> Option<Window> {
        self.replay.focus().map(|call| call.window)
    }
}
