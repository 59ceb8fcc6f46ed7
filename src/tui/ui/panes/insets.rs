//! Small pictures in a board's pane, for what its main picture cannot show.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Flex, Layout, Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::scene::{GridSize, Scene, View};
use crate::text::Term;
use crate::tui::app::Explorer;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::{Look, PaneBorder};
use crate::tui::ui::painters::Picture;

/// The room that an inset takes where it has to lie over the main picture.
const OVERLAY_SIZE: Size = Size::new(15, 8);
/// The close-up is 8×8 if its cells can have this pitch, and 4×4 otherwise.
const MIN_CLOSE_UP_PITCH: usize = 4;
const MAX_MAP_DETAIL: u32 = 4;

/// The cells around the defect, so that a move of one cell shows at any k.
pub struct CloseUp<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
}

/// With no room to spare, an inset covers the corner of `pane` that is furthest from the defect.
pub fn clear_corner(explorer: &Explorer, main_view: View, pane: Rect, buffer: &mut Buffer) -> Rect {
    let defect = main_view.spot(explorer.board().defect()).unwrap_or_default();
    let away =
        |place: usize, length: usize| if place < length / 2 { Flex::End } else { Flex::Start };
    let rows = Layout::vertical([Length(OVERLAY_SIZE.height)])
        .flex(away(defect.row, main_view.size().rows));
    let columns = Layout::horizontal([Length(OVERLAY_SIZE.width)])
        .flex(away(defect.col, main_view.size().cols));
    let [band] = rows.areas(PaneBorder::inside(pane));
    let [corner] = columns.areas(band);
    Clear.render(corner, buffer);
    corner
}

impl Widget for CloseUp<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { look, explorer } = self;
        let has_room = pitch_in(look, area, 8) >= Some(MIN_CLOSE_UP_PITCH);
        let scene = explorer.close_up_scene(if has_room { 3 } else { 2 }, look.settings.colouring);
        render_inset(look, &scene, Term::AtTheDefect, area, buffer);
    }
}

/// The whole board, with the part that a zoomed view shows and the place of the replay.
pub struct Map<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    pub main_view: View,
}

impl Widget for Map<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, main_view } = self;
        let detail =
            (1..=MAX_MAP_DETAIL).rfind(|detail| pitch_in(look, area, 1 << detail).is_some());
        let scene = explorer.map_scene(detail.unwrap_or(1), main_view.window());
        render_inset(look, &scene, Term::WholeBoard, area, buffer);
    }
}

/// An inset's area is a row for its caption, and the rest for its picture.
fn caption_and_picture(area: Rect) -> [Rect; 2] {
    Layout::vertical([Length(1), Fill(1)]).areas(area)
}

/// The pitch that a picture of `side` squares would have in the inset at `area`.
fn pitch_in(look: Look, area: Rect, side: usize) -> Option<usize> {
    let [_, room] = caption_and_picture(area);
    Placement::filling(room, GridSize::square(side), look.settings.painter())
        .map(|placement| placement.metrics.pitch)
}

fn render_inset(look: Look, scene: &Scene, caption: Term, area: Rect, buffer: &mut Buffer) {
    let [caption_row, room] = caption_and_picture(area);
    let Some(mut placement) = Placement::filling(room, scene.size(), look.settings.painter())
    else {
        return;
    };
    placement.area.x += (room.width - placement.area.width) / 2;
    Line::from(Span::styled(look.term(caption), look.styles.plain()))
        .centered()
        .render(caption_row, buffer);
    Picture::new(look, scene).paint(placement, buffer);
}
