//! The header: what the puzzle is, or where that is too long, its k, size, defect and count.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::board::chessboard::Chessboard;
use crate::board::tiling::Order;
use crate::grade::check::Verdict;
use crate::text::notation::Notation;
use crate::text::{Phrase, Term};
use crate::tui::app::Mode;
use crate::tui::ui::kit::Look;

/// Where numbers must be no longer than this, the gaps between the parts narrow too.
const MAX_DIGITS_WITH_NARROW_GAPS: usize = 11;

/// A part of the header. On a narrow screen they make way for the others in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HeaderPart {
    Name,
    Size,
    Count,
    Order,
    Essential,
}

pub struct Header<'a> {
    pub look: Look,
    pub mode: &'a Mode,
}

impl Widget for Header<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let line = match self.mode {
            Mode::Explorer(explorer) => {
                let board = explorer.board();
                let task = self
                    .task(board, area.width)
                    .filter(|_| explorer.replay.order() == Order::Depth);
                task.unwrap_or_else(|| self.fitted(board, area.width))
            }
            Mode::Lesson(lesson) => self.fitted(lesson.explorer().board(), area.width),
            Mode::Quiz(quiz) => self.fitted(quiz.board(), area.width),
            Mode::Puzzle(puzzle) => self.fitted(puzzle.board(), area.width),
            Mode::Review(review) => self.checked(review.verdict()),
        };
        line.render(area, buffer);
    }
}

impl Header<'_> {
    /// Says what the puzzle is, if there is room for that in full.
    fn task(&self, board: Chessboard, width: u16) -> Option<Line<'static>> {
        if !board.has_tiling() || board.tromino_count() < 2 {
            return None;
        }
        let task = self.look.say(Phrase::Task {
            size: Notation::dimensions(board.size()),
            cell: self.look.full_notation().cell(board.defect()),
            count: board.tromino_count(),
        });
        let with_gap = |gap| {
            Line::from(vec![
                Span::styled("tromino", self.look.styles.strong()),
                board.size().k().map_or(String::new(), |k| format!("{gap}k = {k}")).into(),
                format!("{gap}{task}").into(),
            ])
        };
        ["   ", "  "].into_iter().map(with_gap).find(|line| line.width() <= width.into())
    }

    /// The header with as many parts as fit, and then with the longest numbers that do.
    fn fitted(&self, board: Chessboard, width: u16) -> Line<'static> {
        let fits = |line: &Line| line.width() <= width.into();
        let from = |first_kept| {
            let write = |notation| self.line(board, notation, first_kept);
            Notation::fitting(self.look.settings.base, write, fits)
        };
        let parts = [
            HeaderPart::Name,
            HeaderPart::Size,
            HeaderPart::Count,
            HeaderPart::Order,
            HeaderPart::Essential,
        ];
        parts.into_iter().map(from).find(fits).unwrap_or_default()
    }

    fn line(&self, board: Chessboard, notation: Notation, first_kept: HeaderPart) -> Line<'static> {
        let look = self.look;
        let mut parts = vec![(HeaderPart::Name, Span::styled("tromino", look.styles.strong()))];
        parts.extend(board.size().k().map(|k| (HeaderPart::Essential, format!("k = {k}").into())));
        // Where there is no k, nothing else says how large the board is.
        let size_part =
            if board.size().k().is_some() { HeaderPart::Size } else { HeaderPart::Essential };
        parts.extend([
            (size_part, Notation::dimensions(board.size()).into()),
            (
                HeaderPart::Essential,
                look.say(Phrase::DefectAt { cell: notation.cell(board.defect()) }).into(),
            ),
        ]);
        // The count is the answer to one of the quiz's questions.
        if !matches!(self.mode, Mode::Quiz(_)) {
            parts.push((HeaderPart::Count, look.say(Phrase::outcome(board, notation)).into()));
        }
        if matches!(self.mode, Mode::Explorer(explorer) if explorer.replay.order() == Order::Level)
        {
            parts.push((
                HeaderPart::Order,
                Span::styled(look.term(Term::LevelOrder), look.styles.key()),
            ));
        }
        let gap = if notation.digits <= MAX_DIGITS_WITH_NARROW_GAPS { "  " } else { "   " };
        let kept = parts.into_iter().filter(|(part, _)| *part >= first_kept);
        Line::from_iter(kept.flat_map(|(_, span)| [Span::raw(gap), span]).skip(1))
    }

    /// A checked board may have any size, and no defect.
    fn checked(&self, verdict: &Verdict) -> Line<'static> {
        let look = self.look;
        let size = Notation::dimensions(verdict.board.size());
        let defect = verdict
            .defect
            .map(|cell| look.say(Phrase::DefectAt { cell: look.full_notation().cell(cell) }));
        let facts = format!("   {size}   {}", defect.unwrap_or_default());
        Line::from(vec![Span::styled("tromino check", look.styles.strong()), facts.into()])
    }
}
