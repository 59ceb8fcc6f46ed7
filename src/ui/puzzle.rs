//! The puzzle: the player's board beside how it stands.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::{Context, Key, Puzzle};
use crate::layout::board_and_text;
use crate::text::{self, Phrase, Term};

pub fn draw(canvas: &mut Canvas, puzzle: &Puzzle, notice: Option<&Phrase>, page: Rect) {
    let [board, pane] = board_and_text(page);
    canvas.pane(board, canvas.term(Term::Board), "");
    canvas.board(board, &puzzle.scene());

    let placed = Phrase::OutOf {
        part: puzzle.placed().to_string(),
        whole: puzzle.tiling().tromino_count().to_string(),
    };
    let mut area = canvas.pane(pane, canvas.term(Term::Puzzle), canvas.say(placed));
    let gap = u16::from(area.height >= 12);
    if gap > 0 {
        area = below(
            canvas.paragraph(area, &canvas.say(Phrase::PuzzleRules), canvas.theme.plain()),
            gap,
        );
    }
    let style = match puzzle.status() {
        Phrase::Stuck { .. } => canvas.theme.alarm(),
        Phrase::Won => canvas.theme.good(),
        _ => canvas.theme.strong(),
    };
    area = below(canvas.paragraph(area, &canvas.say(puzzle.status()), style), gap);
    if let Some(notice) = notice {
        area = canvas.paragraph(area, &canvas.say(notice.clone()), canvas.theme.key());
    }
    // The footer has no room for them all at 80 columns.
    let keys: Vec<_> =
        Context::Puzzle.hints().into_iter().filter(|hint| !hint.is_general).collect();
    if let Some(spare) = area.height.checked_sub(keys.len() as u16) {
        for (row, hint) in (spare..).zip(keys) {
            let names = Span::styled(text::pad(&Key::names(hint.keys), 7), canvas.theme.key());
            canvas.line(below(area, row), vec![names, Span::raw(canvas.term(hint.word))]);
        }
    }
}
