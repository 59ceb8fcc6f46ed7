//! A lesson: its text beside a live board, a figure or the code.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::lesson::{self, BlockKind, Figure, StyledText, TextStyle};
use crate::replay::{Numbers, SceneRequest, SidePane};
use crate::text::{self, Phrase, Term};
use crate::tui::app::{Direction, Lesson, LessonLayout, RowKind, TextRow, TitlePlace};
use crate::tui::layout::Bands;
use crate::tui::ui::kit::{
    Look, PaneBorder, choice_lead, coloured, start_of_comment, style_of_mark, vote_bar,
};
use crate::tui::ui::painters::Picture;
use crate::tui::ui::panes::{
    BoardPane, MenuEntry, ReplayPane, SideColumn, Tree, draw_menu, draw_narration,
    draw_progress_bar, view_title,
};

/// The width of the indicator, beside the progress bar, of the clicks played on this page.
const CLICKS_WIDTH: u16 = 11;

/// Draws the current click, with the list of pages over it if that is open.
pub fn draw(look: Look, lesson: &Lesson, bands: Bands, buffer: &mut Buffer) {
    let explorer = lesson.explorer();
    let layout = lesson.arrange(bands, &look.settings);
    if let Some(pane) = layout.picture {
        draw_picture(look, lesson, pane, buffer);
    }
    match (layout.side, explorer.side_pane) {
        (Some(column), Some(SidePane::Code)) => {
            SideColumn::of_code(look, &explorer.replay).render(column, buffer)
        }
        (Some(column), wanted) => {
            SideColumn::new(look, &explorer.replay, wanted).render(column, buffer)
        }
        (None, _) => {}
    }
    draw_text(look, lesson, &layout, buffer);
    match &layout.caption {
        Some(rows) => {
            let lines = rows.iter().map(|words| styled(look, words, look.strong()));
            Text::from_iter(lines).render(layout.caption_area, buffer);
        }
        None => {
            let sentences = |notation| lesson.narrate(notation, look.settings.listing);
            draw_narration(look, &explorer.replay, sentences, layout.caption_area, buffer);
        }
    }
    draw_progress(look, lesson, &layout, bands.timeline, buffer);
    if let Some(menu) = lesson.contents {
        let pages = (1..).zip(lesson.listed_pages(look.settings.language));
        let entries: Vec<_> = pages
            .map(|(number, page)| MenuEntry { number, name: "", words: &page.title })
            .collect();
        draw_menu(look, Term::Pages, &entries, menu, bands.body, buffer);
    }
}

fn draw_picture(look: Look, lesson: &Lesson, pane: Rect, buffer: &mut Buffer) {
    let explorer = lesson.explorer();
    let replay = &explorer.replay;
    let colouring = look.settings.colouring;
    // The count of steps, or the legend, might answer an open question.
    let has_status = !lesson.is_asking();
    match (lesson.figure(), explorer.board().tiling()) {
        _ if lesson.shows_replay() => {
            ReplayPane { look, explorer, has_status }.render(pane, buffer)
        }
        (Some(Figure::Drawn(drawn)), Some(tiling)) => {
            PaneBorder::new(look, look.term(Term::Board)).render(pane, buffer);
            let scene = drawn.scene(&tiling, colouring, &explorer.points);
            Picture { has_rulers: drawn.has_rulers(), ..Picture::new(look, &scene) }
                .render(pane, buffer);
        }
        (Some(Figure::Tree { depths }), _) => {
            PaneBorder::new(look, look.term(Term::RecursionTree)).render(pane, buffer);
            let area = PaneBorder::text_area(pane);
            let all_depths = replay.run().depths().len() as u16;
            let box_height = Tree::box_height_in(area.height, all_depths);
            let height = Tree::height_with(all_depths, box_height);
            let depths = depths.map(|depths| depths as usize);
            let tree = Tree { look, replay, depths, total: None, box_height };
            tree.render(area.centered_vertically(Length(height)), buffer);
        }
        (Some(_), _) => {
            let board = replay.board();
            let view = look.settings.painter().view_of(pane, board.window());
            let title = view_title(look, look.term(Term::Board), view, board.size(), pane);
            PaneBorder::new(look, &title).render(pane, buffer);
            let numbers =
                Picture::numbers(look, view, pane, Numbers::OnOneCell, replay.last_step());
            let mut scene = replay
                .run()
                .scene(&SceneRequest { numbers, ..SceneRequest::finished(view, colouring) });
            scene.point_at(explorer.pointed_cells());
            Picture::new(look, &scene).render(pane, buffer);
        }
        (None, _) => BoardPane { look, explorer, has_status }.render(pane, buffer),
    }
}

/// Draws the text revealed so far, with the newest in bold and a note about any hidden rows.
fn draw_text(look: Look, lesson: &Lesson, layout: &LessonLayout, buffer: &mut Buffer) {
    if let Some(pane) = layout.text_pane {
        let is_in_border = layout.title_place == TitlePlace::InBorder;
        let title = if is_in_border { &lesson.page(look.settings.language).title } else { "" };
        PaneBorder::new(look, title)
            .footnote(hidden_rows(look, lesson, layout))
            .render(pane, buffer);
    }
    let rows = layout
        .rows
        .iter()
        .skip(lesson.scroll.first_row(layout))
        .take(layout.text_area.height.into());
    Text::from_iter(rows.map(|row| line(look, lesson, row, layout.text_area.width)))
        .render(layout.text_area, buffer);
}

fn line(look: Look, lesson: &Lesson, row: &TextRow, width: u16) -> Line<'static> {
    let page = lesson.page(look.settings.language);
    let Some(index) = row.block else { return styled(look, &row.words, look.plain()) };
    // The first text of a page needs no bold, since there is nothing older to tell it from.
    let is_new = (1..=index).contains(&page.clicks[lesson.click_index()].blocks_before);
    match (&page.blocks[index].kind, row.kind) {
        (_, RowKind::Votes(bar)) => vote_bar(look, bar, "    ", width),
        (_, RowKind::Result(mark)) => styled(look, &row.words, style_of_mark(look, mark).bold()),
        (&BlockKind::Choice { question, index }, kind) => {
            let mark = lesson.question(question).mark(index);
            let mut line = styled(look, &row.words, style_of_mark(look, mark));
            if kind == RowKind::Choice {
                line.spans.splice(..0, choice_lead(look, mark, index));
            }
            line
        }
        (BlockKind::Subtitle, _) => styled(look, &row.words, look.progress()),
        (BlockKind::Code, _) => Line::from(listing_line(&lesson::plain(&row.words), look)),
        _ => styled(look, &row.words, if is_new { look.strong() } else { look.plain() }),
    }
}

/// Returns a note of how many rows are scrolled out of view, and which keys scroll to them.
fn hidden_rows(look: Look, lesson: &Lesson, layout: &LessonLayout) -> Span<'static> {
    let key = |direction| Lesson::key_to_scroll(direction, &look.settings);
    let above = lesson.scroll.first_row(layout);
    let below = lesson.scroll.rows_below(layout);
    let notes = [
        (above > 0).then(|| Phrase::MoreAbove { count: above, key: key(Direction::Up) }),
        (below > 0).then(|| Phrase::MoreBelow { count: below, key: key(Direction::Down) }),
    ];
    Span::styled(notes.into_iter().flatten().map(|note| look.say(note)).join(" "), look.key())
}

fn styled(look: Look, words: &[StyledText], usual: Style) -> Line<'static> {
    let spans = |StyledText { text, style, .. }: &StyledText| match style {
        TextStyle::Plain | TextStyle::Maths => vec![Span::styled(text.clone(), usual)],
        TextStyle::Emphasis => vec![Span::styled(text.clone(), usual.patch(look.emphasis()))],
        TextStyle::Strong => vec![Span::styled(text.clone(), look.stress())],
        TextStyle::Struck => vec![Span::styled(text.clone(), look.muted().crossed_out())],
        TextStyle::Heading => vec![Span::styled(text.clone(), look.strong())],
        TextStyle::Title => vec![Span::styled(text.clone(), look.key())],
        TextStyle::Faint | TextStyle::Image => vec![Span::styled(text.clone(), look.muted())],
        TextStyle::Code => coloured(text, look, look.literal()),
    };
    Line::from_iter(words.iter().flat_map(spans))
}

fn draw_progress(
    look: Look,
    lesson: &Lesson,
    layout: &LessonLayout,
    area: Rect,
    buffer: &mut Buffer,
) {
    let page = lesson.page_index();
    let mut place =
        Line::from(look.say(Phrase::PageOf { page: page + 1, pages: lesson.page_count() }));
    // Without a text pane, the note on hidden rows goes here, and sometimes the title too.
    if layout.text_pane.is_none() {
        let hidden = hidden_rows(look, lesson, layout);
        let room = usize::from(area.width - CLICKS_WIDTH)
            .saturating_sub(place.width() + hidden.width() + 4);
        let is_here = layout.title_place == TitlePlace::BesidePageNumber;
        let title = if is_here { &lesson.page(look.settings.language).title } else { "" };
        let title = text::shortened(title, room);
        place.extend([Span::styled(format!("  {title} "), look.strong()), hidden]);
    }
    let columns = [Length(place.width() as u16 + 2), Fill(1), Length(CLICKS_WIDTH)];
    let [_, bar, clicks] = Layout::horizontal(columns).areas(area);
    draw_progress_bar(look, page as u128, lesson.page_count() as u128 - 1, bar, buffer);
    let played = lesson.click_index() + 1;
    let count = lesson.click_count();
    let line = if count < CLICKS_WIDTH.into() {
        Line::from(vec![
            Span::styled("●".repeat(played), look.progress()),
            Span::styled("○".repeat(count - played), look.muted()),
        ])
    } else {
        Line::raw(format!("{played}/{count}"))
    };
    line.right_aligned().render(clicks, buffer);
    place.render(area, buffer);
}

/// A line of a listing, with its keywords, numbers and comment in their colours.
fn listing_line(line: &str, look: Look) -> Vec<Span<'static>> {
    let is_python_comment = line.trim_start().starts_with("# ");
    let (code, comment) =
        line.split_at(start_of_comment(line, is_python_comment).unwrap_or(line.len()));
    let mut spans = coloured(code, look, look.plain());
    spans.push(Span::styled(comment.to_owned(), look.muted()));
    spans
}
