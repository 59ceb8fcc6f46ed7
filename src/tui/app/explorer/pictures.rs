//! What the explorer's two panes show, and what a click in them does.

use ratatui::layout::{Position, Rect};

use super::Explorer;
use super::camera::CLOSEST_LEVEL;
use crate::board::tiling::{BoardSize, Cell, Window};
use crate::replay::{Emphasis, Focus, FramePath, Leg, Numbers, SceneRequest};
use crate::scene::{Colouring, FrameKind, Scene, View};
use crate::tui::app::framing::WANTED_PITCH;
use crate::tui::app::playback::Keyframe;
use crate::tui::app::{Framing, Pointer};
use crate::tui::layout::{Bands, Painter, PaneAreas, Placement};

/// A rectangle that would be fewer blocks across than this is too thin to be useful as a map.
const MIN_SQUARES_OF_MAP: usize = 8;

/// In a picture of blocks, a frame's side is at least 2 to this power, in blocks. Only the smallest
/// trominoes lie along the edge of such a sub-board, so no larger tromino hides the frame.
const MIN_FRAME_LEVEL: u32 = 2;

impl Explorer {
    /// Returns the areas of the panes as drawn. If there is no Board pane, and the Replay pane
    /// could not show the defect's move, a close-up takes the Replay pane's place.
    pub fn shown_areas(&self, body: Rect, painter: Painter) -> PaneAreas {
        let areas = self.areas(body);
        let hides_move = |&pane: &Rect| {
            let view = self.replay_framing(pane, painter).view;
            view.is_overview() || view.spot(self.board.defect()).is_none()
        };
        let pane = areas.replay.filter(|&pane| self.shows_close_up(pane, painter));
        match pane.filter(hides_move) {
            Some(pane) if areas.board.is_none() => {
                PaneAreas { board: Some(pane), replay: None, ..areas }
            }
            _ => areas,
        }
    }

    /// Returns the part of the board that the Board pane shows.
    pub fn board_view(&self, pane: Rect, painter: Painter) -> View {
        if self.shows_close_up(pane, painter) {
            return View::of_cells(self.close_up_camera.window());
        }
        if View::has_overview(self.board.size()) {
            return painter.view_of(pane, self.board_camera.window());
        }
        // A large rectangle scrolls with the defect, but as a map it is shown whole.
        let whole = painter.view_of(pane, self.board.window());
        let is_sliver = whole.size().rows.min(whole.size().cols) < MIN_SQUARES_OF_MAP;
        if self.needs_map() && !self.wants_close_up && self.zoom() == 0 && !is_sliver {
            whole
        } else {
            View::of_cells(self.board_camera.window())
        }
    }

    /// Whether the Board pane shows a close-up of the cells around the defect, instead of blocks.
    pub fn shows_close_up(&self, pane: Rect, painter: Painter) -> bool {
        self.wants_close_up
            && View::has_overview(self.board.size())
            && painter.view_of(pane, self.board_camera.window()).is_overview()
    }

    /// Returns the part of the board that the Replay pane shows, and what it frames.
    pub fn replay_framing(&self, pane: Rect, painter: Painter) -> Framing {
        let is_result = self.has_steps() && self.replay.is_finished();
        if self.playback.is_racing() || is_result {
            Framing::whole(&self.replay, pane, painter)
        } else {
            Framing::following(&self.replay, pane, painter)
        }
    }

    /// Returns the position of the Replay pane's frame during an animation.
    pub fn moving_frame(&self) -> Option<Leg> {
        self.animator.moving_frame()
    }

    /// Updates the cameras for the current position in the replay and the areas of the two panes.
    pub(in crate::tui::app) fn aim_cameras(
        &mut self,
        board: Option<Rect>,
        replay: Option<Rect>,
        painter: Painter,
        may_move: bool,
    ) {
        let size = self.board.size();
        match board {
            Some(pane) if View::has_overview(size) => {
                let side = painter.sight_at(pane, WANTED_PITCH).shorter_side();
                let sight = size.within(BoardSize::of_k(side.ilog2().max(CLOSEST_LEVEL)));
                self.close_up_camera.fit(sight, self.board.defect());
            }
            Some(pane) => self.board_camera.fit(painter.sight(pane, size), self.board.defect()),
            None => {}
        }
        let keyframe = replay
            .map(|pane| Keyframe::new(&self.replay, self.replay_framing(pane, painter), pane));
        self.animator.go_to(keyframe, may_move && self.playback.has_time_for(FramePath::TIME));
    }

    /// The part of the board that the Replay pane shows, if that is less than the whole. With no
    /// Replay pane, it is the current sub-board.
    fn replay_place(&self) -> Option<Window> {
        let place = match self.animator.framing() {
            Some(framing) => framing.view.window(),
            None => self.replay.focus()?.window,
        };
        let whole = self.board.window();
        let is_whole = place.origin == whole.origin && whole.size().fits_in(place.size());
        (self.has_steps() && !is_whole).then_some(place)
    }

    /// Whether the Replay pane shows only part of the board, and replays the Board pane's own run.
    fn needs_map(&self) -> bool {
        self.animator.framing().is_some() && self.replay_place().is_some() && !self.is_recorded()
    }

    /// Whether the Board pane is a map of the replay, and not the finished board.
    pub fn board_is_map(&self, pane: Rect, painter: Painter) -> bool {
        self.needs_map() && !self.shows_close_up(pane, painter)
    }

    /// The picture in the Board pane, with a frame around the [replay's place](Self::replay_place).
    pub fn board_scene(
        &self,
        pane: Rect,
        painter: Painter,
        colouring: Colouring,
        numbers: Numbers,
    ) -> Scene {
        let mut request = SceneRequest {
            old_defect: self.old_defect,
            numbers,
            marks_impossible_defects: true,
            ..SceneRequest::finished(self.board_view(pane, painter), colouring)
        };
        if self.board_is_map(pane, painter) {
            request.focus = self.replay.focus().map(|call| Focus::with(call, Emphasis::Map));
            request.progress = self.replay.progress();
        }
        let mut scene = self.right_run.scene(&request);
        if let Some(window) = self.frame_on_board(request.view) {
            scene.frame(window, FrameKind::Plain);
        }
        scene.point_at(self.pointed_cells());
        scene
    }

    /// Returns the area to frame in a Board pane that shows `view`.
    fn frame_on_board(&self, view: View) -> Option<Window> {
        let place = self.replay_place()?;
        // If the Replay pane's frame is moving outside that pane's view, animate it here too.
        let is_inside =
            |part: Window| place.contains(part.origin) && part.size().fits_in(place.size());
        let leg = self.moving_frame().filter(|leg| !is_inside(leg.from) || !is_inside(leg.to));
        let framed = leg.map_or(place, Leg::in_cells);
        let min_level = view.block_level() + MIN_FRAME_LEVEL;
        let is_too_small = View::has_overview(self.board.size())
            && view.is_overview()
            && framed.width.ilog2() < min_level;
        Some(if is_too_small {
            Window::square(framed.origin.aligned(min_level), 1 << min_level)
        } else {
            framed
        })
    }

    /// The picture in the Replay pane, which shows `framing`.
    pub fn replay_scene(&self, framing: Framing, colouring: Colouring, numbers: Numbers) -> Scene {
        let emphasis = if self.playback.is_racing() { Emphasis::Slight } else { Emphasis::Full };
        let mut request = self.replay.scene_request(framing.view, colouring, emphasis);
        request.numbers = numbers;
        request.focus =
            request.focus.zip(framing.framed).map(|(focus, framed)| Focus { framed, ..focus });
        let mut scene = self.replay.run().scene(&request);
        scene.point_at(self.pointed_cells());
        scene
    }

    pub fn pointed_cells(&self) -> impl Iterator<Item = Cell> {
        self.points.iter().copied().chain(self.visited)
    }
}

/// What a held mouse button is dragging.
#[derive(Clone, Copy, Debug)]
pub enum Grab {
    /// The defect. The view is saved at the click, so the board cannot scroll under the pointer.
    Defect {
        placement: Placement,
        view: View,
    },
    Timeline {
        bar: Rect,
    },
}

impl Explorer {
    pub(in crate::tui::app) fn point(&mut self, pointer: Pointer, bands: &Bands, painter: Painter) {
        if self.dialog.is_some() {
            return;
        }
        match pointer {
            Pointer::Click(position) => {
                self.grab = self.grab_at(position, bands, painter);
                self.undoably(|explorer| explorer.drag(position));
            }
            Pointer::Drag(position) => self.drag(position),
        }
    }

    fn grab_at(&self, position: Position, bands: &Bands, painter: Painter) -> Option<Grab> {
        let in_picture = |area: Rect, view: View| {
            let placement = Placement::in_pane(area, view.size(), painter)?;
            placement.area.contains(position).then_some(Grab::Defect { placement, view })
        };
        let in_board = |pane| in_picture(pane, self.board_view(pane, painter));
        let in_replay = |pane| in_picture(pane, self.replay_framing(pane, painter).view);
        let areas = self.shown_areas(bands.body, painter);
        let bar = Bands::timeline_bar(bands.timeline);
        (areas.board.and_then(in_board))
            .or_else(|| areas.replay.and_then(in_replay))
            .or_else(|| bar.contains(position).then_some(Grab::Timeline { bar }))
    }

    fn drag(&mut self, position: Position) {
        match self.grab {
            Some(Grab::Defect { placement, view }) => {
                self.move_defect(view.cell(placement.spot_near(position)));
            }
            Some(Grab::Timeline { bar }) => {
                let last_column = bar.width - 1;
                let column = position.x.saturating_sub(bar.x).min(last_column);
                self.seek(self.replay.step_at(column, last_column));
            }
            None => {}
        }
    }
}
