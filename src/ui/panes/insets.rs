//! Small pictures in the corners of a board's pane, for what its main picture cannot show.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Clear, Widget};

use crate::app::Explorer;
use crate::layout::Placement;
use crate::scene::{FrameKind, GridSize, PixelSize, Scene, View};
use crate::text::Term;
use crate::ui::kit::{Look, PaneBorder};
use crate::ui::painters;

/// The least room for each inset, and the room from which the close-up is 8×8, in pixels.
const MIN_CLOSE_UP_ROOM: usize = 14;
const LARGE_CLOSE_UP_ROOM: usize = 26;
const MIN_MAP_ROOM: usize = 10;
const MAX_MAP_DETAIL: u32 = 4;

/// The cells around the defect, so that a move of one cell shows at any k.
pub struct CloseUp<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    pub main_view: View,
}

impl Widget for CloseUp<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, main_view } = self;
        let room = room(pane).max(MIN_CLOSE_UP_ROOM);
        let level = if room >= LARGE_CLOSE_UP_ROOM { 3 } else { 2 };
        let scene = explorer.close_up_scene(level, look.settings.colouring);
        let corner = Corner::away_from_defect(explorer, main_view);
        Inset { look, scene, corner, room, caption: Term::AtTheDefect }.render(pane, buffer);
    }
}

/// The whole board, with the part that a zoomed view shows and the place of the replay.
pub struct Map<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    pub main_view: View,
}

impl Widget for Map<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, main_view } = self;
        let room = (room(pane) * 2 / 3).max(MIN_MAP_ROOM);
        let fits = |detail: &u32| {
            look.settings
                .painter()
                .metrics(GridSize::square(1 << detail), PixelSize::square(room))
                .is_some()
        };
        let detail = (1..=MAX_MAP_DETAIL).rfind(fits).unwrap_or(1);
        let scene = explorer.map_scene(detail, main_view.window());
        // It goes above or below the close-up.
        let close_up = Corner::away_from_defect(explorer, main_view);
        let corner = Corner { is_low: !close_up.is_low, ..close_up };
        Inset { look, scene, corner, room, caption: Term::WholeBoard }.render(pane, buffer);
    }
}

#[derive(Clone, Copy)]
struct Corner {
    is_low: bool,
    is_right: bool,
}

impl Corner {
    fn away_from_defect(explorer: &Explorer, view: View) -> Self {
        let defect = view.spot(explorer.replay.board().defect).unwrap_or_default();
        Self {
            is_low: defect.row < view.size().rows / 2,
            is_right: defect.col < view.size().cols / 2,
        }
    }
}

/// An inset may take two fifths of the pane, or what is free beside the board if that is more.
fn room(pane: Rect) -> usize {
    let width = usize::from(pane.width);
    let height = 2 * usize::from(pane.height);
    let beside_board = width.saturating_sub(height + 10) / 2;
    (width.min(height) * 2 / 5 - 1).max(beside_board.min(height / 2))
}

struct Inset {
    look: Look,
    scene: Scene,
    corner: Corner,
    room: usize,
    caption: Term,
}

impl Widget for Inset {
    fn render(mut self, pane: Rect, buffer: &mut Buffer) {
        let inside = PaneBorder::inside(pane);
        let space = Rect {
            width: inside.width.min(self.room as u16),
            height: inside.height.saturating_sub(1),
            ..inside
        };
        let painter = self.look.settings.painter();
        let Some(mut placement) = Placement::filling(space, self.scene.size(), painter) else {
            return;
        };
        let area = &mut placement.area;
        if self.corner.is_right {
            area.x = inside.right() - area.width;
        }
        if self.corner.is_low {
            area.y = inside.bottom() - area.height;
        }
        let caption_y = if self.corner.is_low { area.y - 1 } else { area.bottom() };
        let caption_row = Rect { y: caption_y, height: 1, ..*area };
        self.scene.frame(self.scene.view().window(), FrameKind::Plain);
        painters::paint(self.look, &self.scene, placement, buffer);
        Clear.render(caption_row, buffer);
        self.look.term(self.caption).render(caption_row, buffer);
    }
}
