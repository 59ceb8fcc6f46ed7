//! The top and bottom rows of the screen. The header describes the board. The footer shows the key
//! hints, or the prompt or a notice in their place.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use self::HeaderPart::{Count, Essential, LevelOrder, Name, Size};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::Order;
use crate::check::CheckedBoard;
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::{App, Hint, Key, Mode, Prompt};
use crate::tui::ui::kit::{Look, Prose};

/// If numbers are cut to this many digits or fewer, the gaps between the header's parts narrow too.
const MAX_DIGITS_WITH_NARROW_GAPS: usize = 11;
/// A long notice grows upwards from the footer, to at most this many rows.
const MAX_NOTICE_ROWS: u16 = 6;
const HINT_GAP: &str = "  ";

/// A part of the header. On a narrow screen, parts are dropped in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HeaderPart {
    Name,
    Size,
    Count,
    LevelOrder,
    Essential,
}

/// Draws the top row: the task in a sentence, or if that is too long, k, the size, the defect and
/// the count.
pub fn draw_header(look: Look, mode: &Mode, area: Rect, buffer: &mut Buffer) {
    let line = match mode {
        Mode::Explorer(explorer) => {
            let board = explorer.board();
            let task = task_line(look, board, area.width)
                .filter(|_| explorer.replay.order() == Order::Depth);
            task.unwrap_or_else(|| fitted_line(look, mode, board, area.width))
        }
        // Any fact about the board might answer an open question.
        Mode::Lesson(lesson) if !lesson.shows_picture() || lesson.is_asking() => {
            Line::styled("tromino", look.strong())
        }
        Mode::Lesson(lesson) => fitted_line(look, mode, lesson.explorer().board(), area.width),
        Mode::Quiz(quiz) => fitted_line(look, mode, quiz.board(), area.width),
        Mode::Puzzle(puzzle) => fitted_line(look, mode, puzzle.board(), area.width),
        Mode::Review(review) => review_line(look, review.checked()),
    };
    line.render(area, buffer);
}

/// The task as a full sentence, if there is room for it.
fn task_line(look: Look, board: Chessboard, width: u16) -> Option<Line<'static>> {
    if !board.has_tiling() || board.tromino_count() < 2 {
        return None;
    }
    let task = look.say(Phrase::Task {
        size: Notation::dimensions(board.size()),
        cell: look.full_notation().cell(board.defect()),
        count: board.tromino_count(),
    });
    let with_gap = |gap| {
        Line::from(vec![
            Span::styled("tromino", look.strong()),
            board.size().k().map_or(String::new(), |k| format!("{gap}k = {k}")).into(),
            format!("{gap}{task}").into(),
        ])
    };
    ["   ", "  "].into_iter().map(with_gap).find(|line| line.width() <= width.into())
}

/// Returns the header with as many parts as fit, and its numbers shortened only as needed.
fn fitted_line(look: Look, mode: &Mode, board: Chessboard, width: u16) -> Line<'static> {
    let fits = |line: &Line| line.width() <= width.into();
    let from = |first_kept| {
        let write = |notation| line(look, mode, board, notation, first_kept);
        Notation::fitting(look.settings.base, write, fits)
    };
    [Name, Size, Count, LevelOrder, Essential].into_iter().map(from).find(fits).unwrap_or_default()
}

/// The header without the parts that come before `first_kept`.
fn line(
    look: Look,
    mode: &Mode,
    board: Chessboard,
    notation: Notation,
    first_kept: HeaderPart,
) -> Line<'static> {
    let mut parts = vec![(Name, Span::styled("tromino", look.strong()))];
    parts.extend(board.size().k().map(|k| (Essential, format!("k = {k}").into())));
    // Where there is no k, nothing else says how large the board is.
    let size_part = if board.size().k().is_some() { Size } else { Essential };
    parts.extend([
        (size_part, Notation::dimensions(board.size()).into()),
        (Essential, look.say(Phrase::DefectAt { cell: notation.cell(board.defect()) }).into()),
    ]);
    // The count is the answer to one of the quiz's questions.
    if !matches!(mode, Mode::Quiz(_)) {
        parts.push((Count, look.say(Phrase::outcome(board, notation)).into()));
    }
    if matches!(mode, Mode::Explorer(explorer) if explorer.replay.order() == Order::Level) {
        parts.push((LevelOrder, Span::styled(look.term(Term::LevelOrder), look.key())));
    }
    let gap = if notation.digits <= MAX_DIGITS_WITH_NARROW_GAPS { "  " } else { "   " };
    let kept = parts.into_iter().filter(|(part, _)| *part >= first_kept);
    Line::from_iter(kept.flat_map(|(_, span)| [Span::raw(gap), span]).skip(1))
}

/// The header for a checked board, which may have any size and may lack a defect.
fn review_line(look: Look, checked: &CheckedBoard) -> Line<'static> {
    let size = Notation::dimensions(checked.board.size());
    let defect = checked
        .defect
        .map(|cell| look.say(Phrase::DefectAt { cell: look.full_notation().cell(cell) }));
    let facts = format!("   {size}   {}", defect.unwrap_or_default());
    Line::from(vec![Span::styled("tromino check", look.strong()), facts.into()])
}

/// The bottom row. It shows the first of these that exists: the prompt, a notice, a problem with a
/// file, or the key hints.
pub struct Footer<'a> {
    pub look: Look,
    pub app: &'a App,
    pub hints: Vec<Hint>,
    /// Whether the page lists the mode's own keys, which leaves the footer only the general ones.
    pub own_keys_are_listed: bool,
}

impl Widget for Footer<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { look, app, .. } = self;
        if let Some(prompt) = app.prompt() {
            return self.prompt_line(prompt, area.width).render(area, buffer);
        }
        let mut hints_area = area;
        let mut notice_bottom = area.bottom();
        if let Some(key) = app.shared.last_key.filter(|_| app.settings.show_keys) {
            let badge = self.key_badge(key);
            let columns = Layout::horizontal([Fill(1), Length(badge.width() as u16)]);
            let [rest, badge_area] = columns.areas(area);
            badge.render(badge_area, buffer);
            hints_area.width = rest.width.saturating_sub(HINT_GAP.len() as u16);
            notice_bottom = area.top();
        }
        // The puzzle shows its notices in its own pane.
        let remark =
            app.shared.notice.as_ref().filter(|_| !matches!(app.shared.mode, Mode::Puzzle(_)));
        let (words, style) = match (app.own_notice().or(remark), app.file_problem()) {
            (Some(notice), _) => (look.say(notice.clone()), look.key()),
            (None, Some(problem)) => (look.say(problem), look.alarm()),
            (None, None) => return self.hints(hints_area.width).render(hints_area, buffer),
        };
        // Put the message beside the badge of the last key if it fits, and otherwise above it.
        if text::width(&words) <= hints_area.width.into() {
            return Line::styled(words, style).render(hints_area, buffer);
        }
        let mut prose = Prose::new(area.width);
        prose.paragraph(&words, style);
        let height = prose.height().min(MAX_NOTICE_ROWS);
        let rows = Rect { y: notice_bottom - height, height, ..area };
        Clear.render(Rect { x: 0, width: buffer.area.width, ..rows }, buffer);
        prose.render(rows, buffer);
    }
}

impl Footer<'_> {
    /// The `:` prompt with the text that has been typed.
    fn prompt_line<'a>(&self, prompt: &'a Prompt, width: u16) -> Line<'a> {
        let look = self.look;
        // Show the end of a long text, where the typing is, with room for the colon and cursor.
        let mut tails = prompt.text.char_indices().map(|(start, _)| &prompt.text[start..]);
        let shown = tails.find(|tail| text::width(tail) + 2 <= width.into()).unwrap_or_default();
        let cursor = Span::styled(" ", look.strong().reversed());
        Line::from(vec![Span::styled(":", look.key()), Span::raw(shown), cursor])
    }

    /// The badge of `--show-keys`: the key's name, with its hint if the footer has one.
    fn key_badge(&self, key: Key) -> Line<'static> {
        let look = self.look;
        let mut badge =
            Line::from(Span::styled(format!(" {} ", key.name()), look.strong().reversed()));
        let hint = self.hints.iter().find(|hint| hint.keys.contains(&key));
        let word = hint.map(|hint| match hint.word {
            // The footer names what the next press would do, which for this key is the opposite
            // of what the last press did.
            Term::HintPlay | Term::HintPause => {
                format!(" {}/{}", look.term(Term::HintPlay), look.term(Term::HintPause))
            }
            word => format!(" {}", look.term(word)),
        });
        badge.extend(word.map(|word| Span::styled(word, look.strong())));
        badge
    }

    /// Returns as many hints as fit. The mode's own are dropped first, starting from the end.
    fn hints(&self, width: u16) -> Line<'static> {
        let mut hints = self.hints.clone();
        hints.retain(|hint| hint.is_general || !self.own_keys_are_listed);
        loop {
            let line = self.hint_line(&hints);
            if line.width() <= width.into() {
                return line;
            }
            hints
                .remove(hints.iter().rposition(|hint| !hint.is_general).unwrap_or(hints.len() - 1));
        }
    }

    fn hint_line(&self, hints: &[Hint]) -> Line<'static> {
        let spans = hints.iter().flat_map(|hint| {
            let keys = Span::styled(Key::names(&hint.keys), self.look.key());
            [Span::raw(HINT_GAP), keys, Span::raw(" "), Span::raw(self.look.term(hint.word))]
        });
        // The first hint needs no gap before it.
        Line::from_iter(spans.skip(1))
    }
}
