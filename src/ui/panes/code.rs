//! The Code pane: the program, with the line that has just run.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Span, Text};
use ratatui::widgets::Widget;

use crate::run::{CodeLine, quadrant_term};
use crate::text::{self, Term};
use crate::tiling::Statement;
use crate::ui::kit::{Look, PaneBorder};

const LISTING: [&str; 10] = [
    "cover(board, hole):",
    "  if side == 1: return",
    "  count += 1; t = count",
    "  for q in quadrants(board):",
    "    if hole in q:",
    "      cover(q, hole)",
    "    else:",
    "      mark inner(q) with t",
    "      cover(q, inner(q))",
    "  return",
];

pub struct CodePane {
    pub look: Look,
    pub line: Option<CodeLine>,
}

impl CodePane {
    pub const FULL_HEIGHT: u16 = LISTING.len() as u16 + 2;
}

impl Widget for CodePane {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, line } = self;
        let status = match line.map(|line| line.statement) {
            Some(Statement::TestHole(q) | Statement::Mark(q) | Statement::Recurse(q)) => {
                format!("q = {}", look.term(quadrant_term(q)))
            }
            _ => String::new(),
        };
        PaneBorder::new(look, look.term(Term::Code)).status(status).render(pane, buffer);
        Listing { look, line }.render(PaneBorder::inside(pane), buffer);
    }
}

/// The code alone. It scrolls if it has to, to keep the current line in sight.
pub struct Listing {
    pub look: Look,
    pub line: Option<CodeLine>,
}

impl Widget for Listing {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let styles = self.look.styles;
        let current = self.line.map(row_of);
        let first = current.map_or(0, |row| (row + 1).saturating_sub(area.height.into()));
        let rows = LISTING.iter().enumerate().skip(first).map(|(row, code)| {
            if current == Some(row) {
                Span::styled(text::pad(&format!("►{code}"), area.width.into()), styles.highlight())
            } else {
                Span::styled(format!(" {code}"), styles.plain())
            }
        });
        Text::from_iter(rows).render(area, buffer);
    }
}

fn row_of(line: CodeLine) -> usize {
    match line.statement {
        Statement::TestSize => 1,
        Statement::TakeNumber => 2,
        Statement::TestHole(_) => 4,
        Statement::Recurse(_) if line.holds_hole => 5,
        Statement::Mark(_) => 7,
        Statement::Recurse(_) => 8,
        Statement::Return => 9,
    }
}
