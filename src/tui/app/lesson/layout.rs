//! Divides the screen between a lesson's picture, text and caption, and places the text.

use std::sync::Arc;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::Lesson;
use super::rows::{self, TextRow};
use crate::board::chessboard::Chessboard;
use crate::lesson::{Block, Click, Figure, MultipleChoice, StyledText, TextStyle};
use crate::scene::GridSize;
use crate::text::notation::Notation;
use crate::text::{self, Language};
use crate::tui::app::Settings;
use crate::tui::layout::{Bands, PANE_MARGIN, Placement, board_and_text, tree_width};

/// Longer lines of prose than this are hard to read.
const MAX_TEXT_WIDTH: u16 = 72;
/// On a page with no picture, even a short text has a column this wide.
const MIN_SLIDE_WIDTH: u16 = 48;
/// The width, with its border, to which the text pane may shrink if that enlarges the picture.
const NARROW_TEXT_PANE: u16 = 36;
/// The least width that a listing or table leaves the picture's pane: enough for an 8×8 with gaps.
const MIN_PICTURE_PANE: u16 = 22;
/// A pane for a question has at least this many rows, with its border.
const MIN_PANE_FOR_QUESTION: u16 = 6;
/// The columns of a pane's top border that its title cannot use.
const TITLE_MARGINS: usize = 6;
/// The columns of the bottom row taken by the page number, the clicks and the note on hidden rows.
const BESIDE_TITLE: usize = 58;

/// The areas of the screen for one click, and the text wrapped to fit them.
#[derive(Debug, Default)]
pub struct LessonLayout {
    pub picture: Option<Rect>,
    /// The code or the tree, if the scene has either open.
    pub side: Option<Rect>,
    /// The pane that has the text, if the text stands beside a picture.
    pub text_pane: Option<Rect>,
    pub title_place: TitlePlace,
    pub text_area: Rect,
    pub rows: Vec<TextRow>,
    /// The index of the first visible row before any scrolling.
    pub start: usize,
    pub caption_area: Rect,
    /// The rows of the caption, if the click has one.
    pub caption: Option<Vec<Vec<StyledText>>>,
}

/// Where the page's title is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TitlePlace {
    /// In the first rows of the text.
    #[default]
    AboveText,
    InBorder,
    BesidePageNumber,
}

impl LessonLayout {
    /// Returns the index of the first visible row when the text is scrolled to its end.
    pub fn last_start(&self) -> usize {
        self.rows.len().saturating_sub(self.text_area.height.into())
    }

    /// How far a click scrolls. One row stays in sight, so that the reader keeps their place.
    pub fn rows_per_turn(&self) -> usize {
        usize::from(self.text_area.height).saturating_sub(1).max(1)
    }

    /// How many clicks it takes to scroll through the text.
    pub fn turns(&self) -> usize {
        (self.last_start() - self.start).div_ceil(self.rows_per_turn())
    }
}

/// The cache key of a layout: everything that it depends on, within one version of a lesson.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LayoutKey {
    bands: Bands,
    settings: Settings,
    page_and_click: [usize; 2],
    board: Chessboard,
    questions: Vec<MultipleChoice>,
}

/// A page's text, with its placeholders filled in.
struct PageText<'a> {
    title: &'a str,
    blocks: Vec<Block>,
    caption: Option<Vec<StyledText>>,
    /// The questions that have been asked so far.
    questions: Vec<MultipleChoice>,
    language: Language,
}

impl PageText<'_> {
    /// Wraps the text of all the page's clicks into rows, after the title if that goes above them.
    fn rows(&self, width: u16, title_place: TitlePlace) -> Vec<TextRow> {
        let mut lines = Vec::new();
        if title_place == TitlePlace::AboveText && !self.title.is_empty() {
            let title = StyledText::new(self.title, TextStyle::Title);
            lines = rows::wrap(&[title], width.into());
            lines.extend([vec![StyledText::faint("─".repeat(width.into()))], Vec::new()]);
        }
        let heading = lines.into_iter().map(|words| TextRow { words, ..TextRow::default() });
        let mut rows = heading.chain(rows::rows(&self.blocks, width.into())).collect();
        rows::add_votes(&mut rows, &self.blocks, &self.questions, width.into(), self.language);
        rows
    }

    fn caption_rows(&self, width: u16) -> Option<Vec<Vec<StyledText>>> {
        self.caption.as_ref().map(|words| rows::wrap(words, width.into()))
    }

    /// Returns the width that the page's listings and tables need.
    fn needed_width(&self) -> u16 {
        rows::needed_width(&self.blocks).try_into().unwrap_or(u16::MAX)
    }

    /// Returns a column centred in `area`: as wide as prose may be, or wider if a listing needs it.
    fn column_in(&self, area: Rect) -> Rect {
        area.centered_horizontally(Length(MAX_TEXT_WIDTH.max(self.needed_width())))
    }
}

impl Lesson {
    /// Returns the layout of the current click within `bands`. Wrapping a long page is slow, so the
    /// cached layout is reused while only the scroll position changes.
    pub fn arrange(&self, bands: Bands, settings: &Settings) -> Arc<LessonLayout> {
        let is_current = self.layout_key == Some(self.key_of_layout(bands, settings));
        if is_current { Arc::clone(&self.layout) } else { Arc::new(self.lay_out(bands, settings)) }
    }

    pub(super) fn key_of_layout(&self, bands: Bands, settings: &Settings) -> LayoutKey {
        LayoutKey {
            bands,
            settings: *settings,
            page_and_click: [self.page_index, self.click_index],
            board: self.explorer.board(),
            questions: self.questions_on_show().map(|index| self.question(index)).collect(),
        }
    }

    fn lay_out(&self, bands: Bands, settings: &Settings) -> LessonLayout {
        let page = self.page(settings.language);
        let click = &page.clicks[self.click_index];
        let text = PageText {
            title: &page.title,
            blocks: self.blocks(settings),
            caption: self.styled_caption(settings),
            questions: self.questions_on_show().map(|index| self.question(index)).collect(),
            language: settings.language,
        };
        let mut layout = self.divide(bands, &text, settings);
        let mut rows = text.rows(layout.text_area.width, layout.title_place);
        // A side pane leaves little room, so show only the text added since the scene was set.
        let first_block = if layout.side.is_some() { click.blocks_before_scene } else { 0 };
        if layout.side.is_none() {
            // Place the whole page a little above the middle, so text stays put as clicks add more.
            let above =
                (usize::from(layout.text_area.height).saturating_sub(rows.len()) / 3) as u16;
            layout.text_area.y += above;
            layout.text_area.height -= above;
        }
        keep_blocks(&mut rows, first_block..click.blocks_shown);

        let is_new = |row: &TextRow| row.block.is_some_and(|block| block >= click.blocks_before);
        let first_new_row =
            rows.iter().position(is_new).filter(|_| click.blocks_before > first_block).unwrap_or(0);
        let last_start = rows.len().saturating_sub(layout.text_area.height.into());
        // Older text scrolls off the top, but new text is shown from its first row. A click with no
        // new text stays at the end.
        let before = page.clicks[..self.click_index].last();
        let has_new_text = before.is_none_or(|before| before.blocks_shown < click.blocks_shown);
        let start = if has_new_text { last_start.min(first_new_row) } else { last_start };
        // The bars of a vote stay in view, even if new text follows them.
        let just_revealed = before.and_then(Click::open_question);
        let mut in_question = click.open_question().into_iter().chain(just_revealed);
        let voted = in_question.find(|&index| !text.questions[index].rounds.is_empty());
        let is_voted_choice = |row: &TextRow| {
            voted.is_some() && row.block.is_some_and(|block| text.blocks[block].question() == voted)
        };
        let start = match rows.iter().position(is_voted_choice) {
            Some(first_choice) if voted == click.open_question() => last_start.min(first_choice),
            Some(first_choice) => start.min(first_choice),
            None => start,
        };
        let caption = text.caption_rows(layout.caption_area.width);
        LessonLayout { rows, start, caption, ..layout }
    }

    /// Divides the screen into areas. The layout that it returns has no text yet.
    fn divide(&self, bands: Bands, text: &PageText, settings: &Settings) -> LessonLayout {
        let whole = bands.body.union(bands.narration);
        // A long caption takes its rows from the panes.
        let caption_rows = text.caption_rows(bands.narration.width).map_or(0, |rows| rows.len());
        let caption_height = (caption_rows as u16).max(bands.narration.height);
        let [body, under] = Layout::vertical([Fill(1), Length(caption_height)]).areas(whole);
        let caption_area = under.inner(Margin::new(1, 0));
        let short_title = text.title.is_empty()
            || text::width(text.title) + BESIDE_TITLE <= bands.timeline.width.into();
        let no_text = LessonLayout {
            picture: Some(body),
            title_place: if short_title {
                TitlePlace::BesidePageNumber
            } else {
                TitlePlace::AboveText
            },
            caption_area,
            ..LessonLayout::default()
        };
        let needed_pane = text.needed_width().saturating_add(2 * PANE_MARGIN.horizontal);
        // A picture inherited from an earlier page is dropped if a wide listing needs the room.
        let gives_way =
            self.page(settings.language).clicks.iter().all(|click| click.is_scene_inherited)
                && text.caption.is_none()
                && needed_pane > body.width.saturating_sub(MIN_PICTURE_PANE);
        if !self.has_picture() || gives_way {
            slide(whole, text)
        } else if self.has_side_pane() {
            self.text_above_panes(body, text, no_text, settings)
        } else if text.blocks.is_empty() && short_title {
            no_text
        } else {
            let [mut left, mut right] = board_and_text(body);
            let mut caption_area = caption_area;
            let mut text_area = None;
            if left.height == body.height && needed_pane > right.width {
                let width = needed_pane.min(body.width - MIN_PICTURE_PANE);
                [left, right] = Layout::horizontal([Fill(1), Length(width)]).areas(body);
            } else if let Some([large, narrow]) = self.larger_picture(left, whole, settings) {
                // Enlarge the picture and move the caption into the text pane, if that pane has
                // room for both the caption and the whole page.
                let area = text.column_in(narrow.inner(PANE_MARGIN));
                let height = text.caption_rows(area.width).map(|rows| rows.len());
                let height = height.unwrap_or_else(|| self.narration_height(area.width, settings));
                let rows = text.rows(area.width, title_place_in(narrow, text)).len();
                if rows + height < area.height.into() && needed_pane <= narrow.width {
                    let [above, below] =
                        Layout::vertical([Fill(1), Length(height as u16)]).areas(area);
                    (text_area, caption_area) = (Some(above), below);
                    [left, right] = [large, narrow];
                }
            }
            // On a tiny screen, a question's choices matter more than its picture.
            let is_crowded = right.height < MIN_PANE_FOR_QUESTION && !text.questions.is_empty();
            let right = if is_crowded { body } else { right };
            LessonLayout {
                picture: Some(left).filter(|_| !is_crowded),
                text_pane: Some(right),
                title_place: title_place_in(right, text),
                text_area: text_area.unwrap_or(text.column_in(right.inner(PANE_MARGIN))),
                caption_area,
                ..LessonLayout::default()
            }
        }
    }

    /// Puts the picture beside the code or the tree, and the text above in as few rows as it needs.
    fn text_above_panes(
        &self,
        body: Rect,
        text: &PageText,
        layout: LessonLayout,
        settings: &Settings,
    ) -> LessonLayout {
        let click = &self.page(settings.language).clicks[self.click_index];
        let mut rows = text.rows(layout.caption_area.width, layout.title_place);
        keep_blocks(&mut rows, click.blocks_before_scene..click.blocks_shown);
        let height = rows.len().min(usize::from(body.height / 4)) as u16;
        let [above, panes] = Layout::vertical([Length(height), Fill(1)]).areas(body);
        let [picture, side] = board_and_text(panes);
        let text_area = above.inner(Margin::new(1, 0));
        LessonLayout { picture: Some(picture), side: Some(side), text_area, ..layout }
    }

    /// Splits `whole` into a picture pane and a narrow text pane, both of full height. Returns
    /// `None` unless the picture would then be larger than in the `usual` pane.
    fn larger_picture(&self, usual: Rect, whole: Rect, settings: &Settings) -> Option<[Rect; 2]> {
        let board = self.explorer.board();
        let painter = settings.painter();
        let mut size = GridSize {
            rows: board.size().rows.try_into().ok()?,
            cols: board.size().cols.try_into().ok()?,
        };
        let mut has_rulers = true;
        match (self.figure(), board.tiling()) {
            (Some(Figure::Tree { .. }), _) => {
                return widened(usual, whole, |pane| {
                    tree_width(pane.inner(PANE_MARGIN).width).into()
                });
            }
            (Some(Figure::Drawn(drawn)), Some(tiling)) => {
                size = drawn.scene(&tiling, settings.colouring, &[]).size();
                has_rulers = drawn.has_rulers();
            }
            _ => {}
        }
        let place = if has_rulers { Placement::in_pane } else { Placement::without_rulers };
        widened(usual, whole, |pane| place(pane, size, painter).map_or(0, |at| at.metrics.pitch))
    }

    fn narration_height(&self, width: u16, settings: &Settings) -> usize {
        let sentences = self.narrate(Notation::full(settings.base), settings.listing);
        sentences
            .iter()
            .map(|phrase| text::wrap(&settings.language.say(phrase), width.into()).len())
            .sum()
    }
}

/// Splits `whole` into the narrowest picture pane that maximises `scale_in`, and a text pane.
/// Returns `None` if the scale is no larger than in the `usual` pane.
fn widened(usual: Rect, whole: Rect, scale_in: impl Fn(Rect) -> usize) -> Option<[Rect; 2]> {
    let with_width = |width| Layout::horizontal([Length(width), Fill(1)]).areas::<2>(whole);
    let widest = whole.width.checked_sub(NARROW_TEXT_PANE).filter(|&width| width >= usual.width)?;
    let best = scale_in(with_width(widest)[0]);
    let narrowest =
        (usual.width..=widest).map(with_width).find(|&[pane, _]| scale_in(pane) == best);
    narrowest.filter(|_| best > scale_in(usual))
}

/// Lays out a page with no picture: one column, centred in `area` and as wide as the text.
fn slide(area: Rect, text: &PageText) -> LessonLayout {
    let prose = rows::widest(&text.blocks).max(text::width(text.title));
    let prose = prose.clamp(MIN_SLIDE_WIDTH.into(), MAX_TEXT_WIDTH.into()) as u16;
    let below_header =
        Rect { y: area.y + 1, height: area.height - 1, ..area.inner(Margin::new(1, 0)) };
    let text_area = below_header.centered_horizontally(Length(prose.max(text.needed_width())));
    LessonLayout { text_area, ..LessonLayout::default() }
}

fn title_place_in(pane: Rect, text: &PageText) -> TitlePlace {
    let fits = text::width(text.title) + TITLE_MARGINS <= pane.width.into();
    if fits { TitlePlace::InBorder } else { TitlePlace::AboveText }
}

/// Keeps the title's rows and those of `blocks`, with the gaps between them.
fn keep_blocks(rows: &mut Vec<TextRow>, blocks: std::ops::Range<usize>) {
    let heading = rows.iter().take_while(|row| row.block.is_none()).count();
    let is_kept = |row: &TextRow| row.block.is_some_and(|block| blocks.contains(&block));
    rows.truncate(rows.iter().rposition(is_kept).map_or(heading, |last| last + 1));
    rows.drain(heading..rows.iter().position(is_kept).unwrap_or(heading));
}
