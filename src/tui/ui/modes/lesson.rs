//! The lesson: a few sentences beside a live board, the code or the tree.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::replay::{Emphasis, Replay};
use crate::text::{Phrase, Term};
use crate::tui::app::Framing;
use crate::tui::app::{Beat, Exhibit, Lesson, Settings};
use crate::tui::layout::{Bands, board_and_text};
use crate::tui::ui::kit::{Look, PaneBorder, Prose};
use crate::tui::ui::painters::Picture;
use crate::tui::ui::panes::replay_numbers;
use crate::tui::ui::panes::{Narration, ProgressBar, SideColumn, Tree};

/// Longer lines than this are hard to read.
const MAX_TEXT_WIDTH: u16 = 72;
/// The columns beside the progress bar, for the page's number and for its beats.
const PAGE_NUMBER_WIDTH: u16 = 15;
const BEATS_WIDTH: u16 = 11;

pub struct LessonPage<'a> {
    pub look: Look,
    pub lesson: &'a Lesson,
    pub bands: Bands,
}

impl Widget for LessonPage<'_> {
    fn render(self, _page: Rect, buffer: &mut Buffer) {
        let Self { look, lesson, bands } = self;
        let beat = lesson.beat(&look.settings);
        // The quadrants need the caption's rows too when they are pulled apart.
        let is_tall = matches!(&beat.exhibit, Exhibit::Board { illustration, .. } if illustration.is_pulled_apart());
        let [left, right] =
            board_and_text(if is_tall { bands.body.union(bands.narration) } else { bands.body });
        match &beat.exhibit {
            Exhibit::Board { illustration, tiling } => {
                let scene = illustration.scene(tiling, look.settings.colouring);
                let picture = Picture::new(look, &scene).rulers(illustration.has_rulers());
                self.render_board(picture.gaps(illustration.needs_gaps()), left, buffer);
                self.render_text(&beat, right, buffer);
            }
            Exhibit::Rectangle(replay) => {
                self.render_replay(replay, &beat, look, left, buffer);
                self.render_text(&beat, right, buffer);
            }
            Exhibit::Code { replay, listing } => {
                let look = Look::new(Settings { listing: *listing, ..look.settings });
                self.render_replay(replay, &beat, look, left, buffer);
                SideColumn::of_code(look, replay).render(right, buffer);
            }
            Exhibit::Tree { replay, depths } => {
                PaneBorder::new(look, look.term(Term::RecursionTree)).render(left, buffer);
                let height = Tree::full_height(replay.run().depths().len() as u16);
                let tree = Tree { look, replay, depths: Some(*depths), total: None };
                tree.render(
                    PaneBorder::text_area(left).centered_vertically(Length(height)),
                    buffer,
                );
                self.render_text(&beat, right, buffer);
            }
        }
        if let Some(caption) = beat.caption {
            Prose::new(bands.narration.width)
                .with(&look.say(caption), look.styles.strong())
                .render(bands.narration, buffer);
        }
        self.render_progress(bands.timeline, buffer);
    }
}

impl LessonPage<'_> {
    fn render_board(&self, picture: Picture, pane: Rect, buffer: &mut Buffer) {
        PaneBorder::new(self.look, self.look.term(Term::Board)).render(pane, buffer);
        picture.render(pane, buffer);
    }

    /// The board of `replay`, and its narration unless the beat has words of its own.
    fn render_replay(
        &self,
        replay: &Replay,
        beat: &Beat,
        look: Look,
        pane: Rect,
        buffer: &mut Buffer,
    ) {
        let framing = Framing::following(replay, pane, look.settings.painter());
        let numbers = replay_numbers(look, replay, framing.view, pane);
        let scene = framing.scene(replay, look.settings.colouring, Emphasis::Full, numbers);
        self.render_board(Picture::new(look, &scene), pane, buffer);
        if beat.caption.is_none() {
            let sentences = |notation| replay.narrate(notation, look.settings.listing);
            Narration { look, sentences, current_number: None }
                .render(self.bands.narration, buffer);
        }
    }

    /// The paragraphs that are out, with the newest in bold. On a short screen the oldest make way.
    fn render_text(&self, beat: &Beat, pane: Rect, buffer: &mut Buffer) {
        let look = self.look;
        PaneBorder::new(look, look.term(self.lesson.title())).render(pane, buffer);
        let mut area = PaneBorder::text_area(pane);
        area.width = area.width.min(MAX_TEXT_WIDTH);
        let text = look.say(self.lesson.text());
        let paragraphs: Vec<_> = text.split("\n\n").take(beat.paragraphs).collect();
        let from = |first: usize| {
            let mut prose = Prose::new(area.width);
            for (index, paragraph) in paragraphs.iter().enumerate().skip(first) {
                prose.gap((index > first).into());
                let is_newest = index + 1 == paragraphs.len();
                prose.paragraph(
                    paragraph,
                    if is_newest { look.styles.strong() } else { look.styles.plain() },
                );
            }
            prose
        };
        let newest = paragraphs.len() - 1;
        let fitting = (0..newest).map(from).find(|prose| prose.height() <= area.height);
        fitting.unwrap_or_else(|| from(newest)).render(area, buffer);
    }

    fn render_progress(&self, area: Rect, buffer: &mut Buffer) {
        let Self { look, lesson, .. } = *self;
        let page = lesson.page_index();
        let [number, bar, beats] =
            Layout::horizontal([Length(PAGE_NUMBER_WIDTH), Fill(1), Length(BEATS_WIDTH)])
                .areas(area);
        Line::raw(look.say(Phrase::PageOf { page: page + 1, pages: Lesson::PAGE_COUNT }))
            .render(number, buffer);
        ProgressBar { look, done: page as u128, total: Lesson::PAGE_COUNT as u128 - 1 }
            .render(bar, buffer);
        let played = lesson.beat_index() + 1;
        let count = lesson.beat_count();
        let line = if count < BEATS_WIDTH.into() {
            Line::from(vec![
                Span::styled("●".repeat(played), look.styles.progress()),
                Span::styled("○".repeat(count - played), look.styles.muted()),
            ])
        } else {
            Line::raw(format!("{played}/{count}"))
        };
        line.right_aligned().render(beats, buffer);
    }
}
