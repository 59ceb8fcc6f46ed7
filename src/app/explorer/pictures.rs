//! The scenes that the explorer's panes show.

use ratatui::layout::Rect;

use super::Explorer;
use super::camera::{PaneDetail, ReplayCamera};
use crate::layout::{Painter, SharedPane};
use crate::run::{Emphasis, Numbers, Recipe, Run};
use crate::scene::{Colouring, FrameKind, Ink, Scene, View};
use crate::tiling::{Cell, Window};

/// At this pitch a cell is two columns wide, which is comfortable to read.
const COMFORTABLE_PITCH: usize = 2;

impl Explorer {
    /// What the Board pane sees, in at most 2^`detail` squares each way.
    pub fn board_view(&self, detail: u32) -> View {
        self.board_camera.view(detail)
    }

    /// How the Board pane is shared. Only an overview or a zoomed view needs insets.
    pub fn share_board_pane(&self, pane: Rect, painter: Painter) -> SharedPane {
        let view = self.board_view(painter.detail(pane));
        if view.is_overview() || self.zoom() > 0 {
            SharedPane::new(pane, view.size(), painter)
        } else {
            SharedPane::unshared(pane)
        }
    }

    /// What the Replay pane sees, in at most 2^`detail` squares each way.
    pub fn replay_view(&self, detail: u32) -> View {
        if self.playback.is_racing() {
            ReplayCamera::whole(self.tiling.size()).view(detail)
        } else {
            self.replay_camera.view(detail)
        }
    }

    /// Brings the Replay pane's camera up to date with the replay and the room in `body`.
    pub(in crate::app) fn aim_replay_camera(&mut self, body: Rect, painter: Painter) {
        let Some(pane) = self.areas(body).replay else { return };
        let comfortable = painter.detail_at_pitch(pane, COMFORTABLE_PITCH);
        let at_most = painter.detail(pane);
        // A line of code names single cells, which need room for a glyph.
        let max_whole = if self.replay.is_by_line() { comfortable } else { at_most };
        let detail = PaneDetail { at_most, comfortable, max_whole };
        self.replay_camera.follow(self.tiling.size(), self.current_window(), detail);
    }

    /// The finished board, with a frame where the replay is unless that is the whole board.
    pub fn board_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let mut scene = self.finished_scene(view, colouring, numbers);
        if let Some(window) = self.current_window().filter(|&window| window != self.tiling.window())
        {
            scene.frame(window, FrameKind::Plain);
        }
        scene
    }

    /// The board as far as the replay has got.
    pub fn replay_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let emphasis = if self.playback.is_racing() { Emphasis::Undimmed } else { Emphasis::Full };
        let recipe = Recipe { numbers, ..self.replay.recipe(view, colouring, emphasis) };
        self.replay.run().scene(&recipe)
    }

    /// The finished sub-board of `level` around the defect, so that a move shows at any k.
    pub fn close_up_scene(&self, level: u32, colouring: Colouring) -> Scene {
        let level = level.min(self.tiling.k());
        let window = Window::square(self.tiling.defect().aligned(level), 1 << level);
        self.finished_scene(View::of_cells(window), colouring, Numbers::None)
    }

    /// The whole board, with the part that is `seen`, the place of the replay, and the defect.
    pub fn map_scene(&self, detail: u32, seen: Window) -> Scene {
        let mut scene = Scene::new(View::fitting(self.tiling.window(), detail), Ink::SUBJECT);
        scene.tint_bare(seen, Ink::Frame);
        if let Some(Window { origin, height, width }) = self.current_window() {
            scene.tint(Cell::new(origin.row + height / 2, origin.col + width / 2), Ink::Current);
        }
        scene.tint(self.tiling.defect(), Ink::Defect);
        scene
    }

    fn finished_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let recipe =
            Recipe { old_defect: self.old_defect, numbers, ..Recipe::finished(view, colouring) };
        self.right_run().scene(&recipe)
    }

    fn current_window(&self) -> Option<Window> {
        self.replay.focus().map(|call| call.window)
    }
}
