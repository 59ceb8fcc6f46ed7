//! The lesson: a few sentences beside a live board.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::app::Lesson;
use crate::layout::{Bands, board_and_text};
use crate::notation::Notation;
use crate::run::{Moment, Replay};
use crate::text::{Phrase, Term};
use crate::ui::kit::{Look, PaneBorder, Prose};
use crate::ui::painters::Picture;
use crate::ui::panes::{Listing, Narration, ProgressBar};

/// Longer lines than this are hard to read.
const MAX_TEXT_WIDTH: u16 = 72;
/// The longest text takes this many rows at 80 columns. With more, a blank row can go above it.
const MAX_TEXT_HEIGHT: u16 = 16;
/// The columns beside the progress bar, for the page's number and for its beats.
const PAGE_NUMBER_WIDTH: u16 = 15;
const BEATS_WIDTH: u16 = 21;

pub struct LessonPage<'a> {
    pub look: Look,
    pub lesson: &'a Lesson,
    pub bands: Bands,
}

impl Widget for LessonPage<'_> {
    fn render(self, _page: Rect, buffer: &mut Buffer) {
        let Self { look, lesson, bands } = self;
        let [board_pane, text_pane] = board_and_text(bands.body);
        PaneBorder::new(look, look.term(Term::Board)).render(board_pane, buffer);
        let scene = lesson.scene(look.settings.colouring);
        Picture::new(look, &scene).rulers(lesson.has_rulers()).render(board_pane, buffer);

        let mut area = PaneBorder::text_area(text_pane);
        area.width = area.width.min(MAX_TEXT_WIDTH);
        let text = Prose::new(area.width).with(&look.say(lesson.text()), look.styles.plain());
        let mut border = PaneBorder::new(look, look.term(lesson.title()));
        if let Some(replay) = lesson.code() {
            border = border.footnote(self.variables(&replay.moment()));
        } else if text.height() > area.height {
            border = border.footnote(look.say(Phrase::NeedsRoom));
        }
        border.render(text_pane, buffer);
        match lesson.code() {
            Some(replay) => self.render_code(&replay, text, area, buffer),
            None => self.render_text(text, area, buffer),
        }
        self.render_progress(bands.timeline, buffer);
    }
}

impl LessonPage<'_> {
    fn render_text(&self, text: Prose, area: Rect, buffer: &mut Buffer) {
        let gap = u16::from(area.height > MAX_TEXT_HEIGHT);
        let [_, below_gap] = Layout::vertical([Length(gap), Fill(1)]).areas(area);
        text.render(below_gap, buffer);
        if let Some(caption) = self.lesson.caption(self.look.settings.device) {
            let area = self.bands.narration;
            Prose::new(area.width)
                .with(&self.look.say(caption), self.look.styles.strong())
                .render(area, buffer);
        }
    }

    fn render_code(&self, replay: &Replay, text: Prose, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let [text_area, code_area] =
            Layout::vertical([Length(text.height() + 1), Fill(1)]).areas(area);
        text.render(text_area, buffer);
        Listing { look, line: replay.moment().line }.render(code_area, buffer);
        let sentences = |notation| replay.narrate(notation);
        Narration { look, sentences, current_number: None }.render(self.bands.narration, buffer);
    }

    /// The counter, and each call's own `t`.
    fn variables(&self, moment: &Moment) -> String {
        let mut said = self.look.say(Phrase::Counter { count: moment.counter.to_string() });
        for call in moment.numbered_calls() {
            said += &format!("  {}: t = {}", Notation::dimensions(call.window.size()), call.number);
        }
        said
    }

    fn render_progress(&self, area: Rect, buffer: &mut Buffer) {
        let Self { look, lesson, .. } = *self;
        let page = lesson.page_index();
        let number = look.say(Phrase::PageOf { page: page + 1, pages: Lesson::PAGE_COUNT });
        Line::raw(number).render(area, buffer);
        let [_, bar, _] =
            Layout::horizontal([Length(PAGE_NUMBER_WIDTH), Fill(1), Length(BEATS_WIDTH)])
                .areas(area);
        ProgressBar { look, done: page as u128, total: Lesson::PAGE_COUNT as u128 - 1 }
            .render(bar, buffer);
        let beats = (0..lesson.beat_count()).map(|beat| {
            if beat <= lesson.beat() {
                Span::styled("●", look.styles.progress())
            } else {
                Span::styled("○", look.styles.muted())
            }
        });
        Line::from_iter(beats).right_aligned().render(area, buffer);
    }
}
