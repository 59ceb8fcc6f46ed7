//! What the explorer's two panes show, and what a click in them does.

use ratatui::layout::{Position, Rect};

use super::Explorer;
use crate::board::tiling::{BoardSize, Cell, Window};
use crate::replay::{Emphasis, FramePath, Leg, Numbers, SceneRequest};
use crate::scene::{Colouring, FrameKind, Scene, View, Viewport};
use crate::tui::app::playback::Keyframe;
use crate::tui::app::{Framing, Pointer};
use crate::tui::layout::{Bands, Painter, Placement};

impl Explorer {
    /// What the Board pane sees.
    pub fn board_view(&self, pane: Rect, painter: Painter) -> View {
        let window = self.board_camera.window;
        if !View::has_overview(self.board.size()) {
            View::of_cells(window)
        } else if self.is_recorded() {
            // A wrong board is compared with this one cell by cell.
            painter.view_of(pane, window)
        } else {
            // Large Ls with gaps show the pattern better than small ones that touch.
            painter.view_with_gaps(pane, window)
        }
    }

    /// What the Replay pane sees.
    pub fn replay_framing(&self, pane: Rect, painter: Painter) -> Framing {
        let is_result = self.has_steps() && self.replay.is_finished();
        if self.playback.is_racing() || is_result {
            Framing::whole(&self.replay, pane, painter)
        } else {
            Framing::following(&self.replay, pane, painter)
        }
    }

    /// Where the Replay pane's frame is, while it is on its way.
    pub fn moving_frame(&self) -> Option<Leg> {
        self.animator.moving_frame()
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
        let keyframe = replay
            .map(|pane| Keyframe::new(&self.replay, self.replay_framing(pane, painter), pane));
        self.animator.go_to(keyframe, may_move && self.playback.has_time_for(FramePath::TIME));
    }

    /// The part of the board that the Replay pane shows, if that is less than the whole. With no
    /// Replay pane, it is the current sub-board.
    pub fn replay_place(&self) -> Option<Window> {
        let place = match self.animator.framing() {
            Some(framing) => framing.view.window(),
            None => self.replay.focus()?.window,
        };
        let whole = self.board.window();
        let is_whole = place.origin == whole.origin && whole.size().fits_in(place.size());
        (self.has_steps() && !is_whole).then_some(place)
    }

    /// The finished board, with a mark on the [replay's place](Self::replay_place).
    pub fn board_scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let mut scene = self.finished_scene(view, colouring, numbers);
        if let Some(window) = self.replay_place() {
            scene.frame(window, FrameKind::Locator);
        }
        scene
    }

    /// How the Replay pane sets off the current call.
    pub fn emphasis(&self) -> Emphasis {
        if self.playback.is_racing() { Emphasis::Slight } else { Emphasis::Full }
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
}

/// The closest view is 2 to this power cells each way.
const CLOSEST_LEVEL: u32 = 2;

/// The Board pane's camera, which the user zooms and which follows the defect.
#[derive(Clone, Copy, Debug)]
pub struct BoardCamera {
    board: BoardSize,
    /// How much of the board is seen before any zooming.
    sight: BoardSize,
    /// How many times the user has zoomed in. Each time halves the longer side of the view.
    zoom: u32,
    window: Window,
}

impl BoardCamera {
    /// A camera that sees the whole board.
    pub fn new(board: BoardSize) -> Self {
        Self { board, sight: board, zoom: 0, window: board.window() }
    }

    pub fn max_zoom(&self) -> u32 {
        self.sight.longer_side().ilog2().saturating_sub(CLOSEST_LEVEL)
    }

    /// This camera, zoomed in `zoom` times or as far as it goes, with `defect` in the middle.
    pub fn zoomed(self, zoom: u32, defect: Cell) -> Self {
        let zoom = zoom.min(self.max_zoom());
        let seen = self.sight.within(BoardSize::square(self.sight.longer_side() >> zoom));
        Self { zoom, window: Viewport::new(self.board, seen).around(defect), ..self }
    }

    /// Tells a camera that scrolls how much of the board its pane has room for.
    pub fn fit(&mut self, sight: BoardSize, defect: Cell) {
        if sight != self.sight && !View::has_overview(self.board) {
            *self = Self { sight, ..*self }.zoomed(self.zoom, defect);
        }
    }

    /// Whether the board is too large to be seen whole.
    pub fn scrolls(&self) -> bool {
        self.sight != self.board
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// The top-left cell of the view.
    pub fn origin(&self) -> Cell {
        self.window.origin
    }

    /// Moves to the place nearest to `origin` at which a view can start and has `defect` in it.
    pub fn pan(&mut self, defect: Cell, origin: Cell) {
        self.window = Viewport::new(self.board, self.window.size()).keeping(defect, origin);
    }

    /// Moves along an axis only when the defect comes within an eighth of the view from its edge.
    pub fn follow(&mut self, defect: Cell) {
        let centred = self.zoomed(self.zoom, defect).window.origin;
        let is_clear_of_edges = |place: u64, start: u64, length: u64| {
            (start + length / 8..start + length - length / 8).contains(&place)
        };
        let Window { origin, height, width } = &mut self.window;
        if !is_clear_of_edges(defect.row, origin.row, *height) {
            origin.row = centred.row;
        }
        if !is_clear_of_edges(defect.col, origin.col, *width) {
            origin.col = centred.col;
        }
    }
}

/// What a held mouse button is dragging.
#[derive(Clone, Copy, Debug)]
pub enum Grab {
    /// The view is that of the click, so the board does not scroll away from under the pointer.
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
        let areas = self.areas(bands.body);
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
