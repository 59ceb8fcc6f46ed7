//! The review: a checked board beside the correct tiling.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Widget;

use crate::scene::{GridSize, View};
use crate::text::{Phrase, Term};
use crate::tui::app::Review;
use crate::tui::layout::{Bands, Placement, halves};
use crate::tui::ui::kit::{Look, PaneBorder, Prose};
use crate::tui::ui::painters::Picture;
use crate::tui::ui::panes::view_title;

const MAX_CELLS_SHOWN: usize = 64;
/// The lower and upper limits on the label width, in characters, that cells are sized for.
const MIN_LABEL_WIDTH: usize = 3;
const MAX_LABEL_WIDTH: usize = 8;

/// Draws the boards, and the diagnosis or the current fault below them.
pub fn draw(look: Look, review: &Review, bands: Bands, buffer: &mut Buffer) {
    let page = bands.page();
    let checked = review.checked();
    let colouring = look.settings.colouring;
    let style = if checked.is_correct() { look.good() } else { look.strong() };
    let mut prose = Prose::new(bands.narration.width);
    for phrase in review.describe(look.full_notation()) {
        prose.paragraph(&look.say(phrase), style);
    }
    // A long diagnosis takes its rows from the boards.
    let text_height = prose.height().min(page.height / 2).max(bands.below_body().height);
    let [body, text] = Layout::vertical([Fill(1), Length(text_height)]).areas(page);
    prose.render(Rect { y: text.y, height: text.height, ..bands.narration }, buffer);

    let both_panes = halves(body).filter(|_| checked.comparison.is_some());
    let given_pane = both_panes.map_or(body, |[given, _]| given);
    let view = largest_view(look, review, given_pane);

    let mut border = PaneBorder::new(look, look.term(Term::YourBoard));
    if let Some(index) = review.fault_index() {
        border = border
            .status(look.say(Phrase::FaultOf { number: index + 1, count: checked.fault_count }));
    }
    border.render(given_pane, buffer);
    Picture::new(look, &review.given_scene(view, colouring)).render(given_pane, buffer);
    if let (Some([_, pane]), Some(scene)) = (both_panes, review.right_scene(view, colouring)) {
        let name = look.term(Term::DivideAndConquer);
        let title = view_title(look, name, view, checked.board.size(), pane);
        PaneBorder::new(look, &title).render(pane, buffer);
        Picture::new(look, &scene).render(pane, buffer);
    }
}

/// Returns the largest view whose cells have room for their labels, which the student compares.
fn largest_view(look: Look, review: &Review, pane: Rect) -> View {
    let board = &review.checked().board;
    // Programs count upwards, so the last label is about the longest.
    let label_width = board.labels().last().map_or(1, |&label| board.show(label).len());
    let has_room = |cells: usize, width: usize| {
        let placement = Placement::in_pane(pane, GridSize::square(cells), look.settings.painter());
        placement.is_some_and(|at| at.metrics.pitch > width)
    };
    // Accept narrower cells if that shows the whole board.
    let side = board.size().longer_side() as usize;
    if side <= MAX_CELLS_SHOWN && has_room(side, label_width.max(MIN_LABEL_WIDTH - 1)) {
        return review.view(side as u64);
    }
    let width = label_width.clamp(MIN_LABEL_WIDTH, MAX_LABEL_WIDTH);
    let most = (1..=MAX_CELLS_SHOWN).take_while(|&cells| has_room(cells, width)).last();
    review.view(most.unwrap_or(1) as u64)
}
